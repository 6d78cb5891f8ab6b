// The vector types that kernels are written against.
#pragma once

#include <bit>
#include <utility>

#include <xsimd/xsimd.hpp>

#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel::inline WEFT_ISA
{
// `arch` is the widest set that has every integer size; `lane_arch` is the 16-byte one beside it.
#if defined(__SSE4_1__)
using lane_arch = xsimd::sse4_1;
#elif defined(__SSSE3__)
using lane_arch = xsimd::ssse3;
#elif defined(__SSE2__)
using lane_arch = xsimd::sse2;
#elif defined(__aarch64__)
using lane_arch = xsimd::neon64;
#else
using lane_arch = xsimd::default_arch;
#endif

#if defined(WEFT_AVX512)
using arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using arch = xsimd::avx2;
#else
using arch = lane_arch;
#endif

template <class T, class Arch = arch>
using batch = xsimd::batch<T, Arch>;

template <class Arch = arch>
using byte_batch = batch<std::uint8_t, Arch>;

static_assert(width_of<byte_batch<>> == vector_bytes);

/// A batch or a number, from any address.
template <class Value>
[[gnu::always_inline]] inline Value load(const void* from) noexcept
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
[[gnu::always_inline]] inline void store_at(void* to, const Value& value) noexcept
{
    if constexpr (xsimd::is_batch<Value>::value) value.store_unaligned(static_cast<Value::value_type*>(to));
    else std::memcpy(to, &value, sizeof value);
}
}  // namespace weft::kernel::inline WEFT_ISA
