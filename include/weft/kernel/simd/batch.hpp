// The vector types that kernels are written against.
#pragma once

#include <bit>
#include <utility>

#include <xsimd/xsimd.hpp>

#include "weft/core/builtins.hpp"
#include "weft/kernel/simd/blocks.hpp"

#if defined(WEFT_MICROSOFT_NEON) && XSIMD_VERSION_MAJOR * 100 + XSIMD_VERSION_MINOR < 1402
#error "weft: Microsoft's compiler needs xsimd 14.2 or later on ARM64"
#endif

namespace weft::kernel::inline WEFT_ISA
{
// `arch` is the widest set that has every integer size; `lane_arch` is the 16-byte one beside it.
#if defined(WEFT_SSE4)
using lane_arch = xsimd::sse4_1;
#elif defined(WEFT_SSSE3)
using lane_arch = xsimd::ssse3;
#elif defined(WEFT_SSE2)
using lane_arch = xsimd::sse2;
#elif defined(WEFT_NEON)
using lane_arch = xsimd::neon64;
#else
using lane_arch = xsimd::default_arch;
#endif

#if defined(WEFT_AVX512)
using arch = xsimd::avx512bw;
#elif defined(WEFT_AVX2)
using arch = xsimd::avx2;
#else
using arch = lane_arch;
#endif

/// At most two lanes, for kernels that load or store each lane by itself, and so gain nothing from more.
#if defined(WEFT_AVX2)
using paired_arch = xsimd::avx2;
#else
using paired_arch = lane_arch;
#endif

template <class T, class Arch = arch>
using batch = xsimd::batch<T, Arch>;

template <class Arch = arch>
using byte_batch = batch<std::uint8_t, Arch>;

static_assert(width_of<byte_batch<>> == vector_bytes);

#if defined(WEFT_AVX2_FMA) || defined(WEFT_AVX512) || defined(WEFT_NEON)
inline constexpr bool has_fma = true;
#else
inline constexpr bool has_fma = false;
#endif

/// `a + b * c`, rounded once if the processor `has_fma`. Left to itself, a compiler fuses the two in some loops and not
/// in others; and xsimd's x86 batches do not assume that it can.
template <class T, class Arch>
WEFT_INLINE inline batch<T, Arch> plus_product(const batch<T, Arch>& a, const batch<T, Arch>& b,
                                               const batch<T, Arch>& c) noexcept
{
#if defined(WEFT_AVX2_FMA)
    if constexpr (sizeof a == 16 && sizeof(T) == 4) return _mm_fmadd_ps(b, c, a);
    else if constexpr (sizeof a == 16) return _mm_fmadd_pd(b, c, a);
    else if constexpr (sizeof a == 32 && sizeof(T) == 4) return _mm256_fmadd_ps(b, c, a);
    else if constexpr (sizeof a == 32) return _mm256_fmadd_pd(b, c, a);
    else
#endif
        return xsimd::fma(b, c, a);
}

/// `x`, which even under -ffast-math is computed as written, and not merged with the steps that use it.
template <class T, class Arch>
WEFT_INLINE inline batch<T, Arch> fenced(const batch<T, Arch>& x) noexcept
{
    return detail::fenced_register(x.data);
}

/// `a / b`, correctly rounded. For floats, xsimd only estimates this and the next on NEON, and so does -ffast-math.
template <class T, class Arch>
WEFT_INLINE inline batch<T, Arch> quotient(const batch<T, Arch>& a, const batch<T, Arch>& b) noexcept
{
#if defined(WEFT_NEON)
    if constexpr (std::is_same_v<T, float>) return vdivq_f32(a, fenced(b));
#elif defined(WEFT_FENCES)
    if constexpr (std::is_same_v<T, float>) return detail::divided_floats(a.data, b.data);
#endif
    return a / fenced(b);
}

template <class Number>
WEFT_INLINE inline Number quotient(const Number& a, const Number& b) noexcept
{
    return a / b;
}

template <class T>
WEFT_INLINE inline batch<T> square_root(const batch<T>& x) noexcept
{
#if defined(WEFT_NEON)
    if constexpr (std::is_same_v<T, float>) return vsqrtq_f32(x);
#elif defined(WEFT_FENCES)
    if constexpr (std::is_same_v<T, float>) return detail::rooted_floats(x.data);
#endif
    return xsimd::sqrt(x);
}

/// A batch or a number, from any address.
template <class Value>
WEFT_INLINE inline Value load(const void* from) noexcept
{
    if constexpr (xsimd::is_batch<Value>::value)
        return Value::load_unaligned(static_cast<const Value::value_type*>(from));
    else if constexpr (std::is_same_v<Value, bool>) return element_at(static_cast<const bool*>(from), 0);
    else
    {
        Value value;
        std::memcpy(static_cast<void*>(&value), from, sizeof value);
        return value;
    }
}

template <class Value>
WEFT_INLINE inline void store_at(void* to, const Value& value) noexcept
{
    if constexpr (xsimd::is_batch<Value>::value) value.store_unaligned(static_cast<Value::value_type*>(to));
    else std::memcpy(to, &value, sizeof value);
}
}  // namespace weft::kernel::inline WEFT_ISA
