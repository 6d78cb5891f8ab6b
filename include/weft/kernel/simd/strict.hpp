// Batches whose arithmetic is done as written, whatever flags the user compiles with.
//
// Maths functions depend on where each step rounds: `(x + 2^52) - 2^52` rounds x, and -ffast-math would make it x. A
// pragma cannot reach xsimd's functions, which may have been included already. But they are templates over an
// architecture, so this file gives them one whose every operation is fenced.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
namespace strict
{
struct arch : kernel::arch
{
};
}  // namespace strict

template <class T>
using strict_batch = batch<T, strict::arch>;

template <class T>
using strict_mask = xsimd::batch_bool<T, strict::arch>;

/// False if the flags allow regrouping, and weft has no fence for this compiler or processor.
#if defined(WEFT_LOOSE_ARITHMETIC) && !defined(WEFT_FENCES)
inline constexpr bool has_strict_batches = false;
#else
inline constexpr bool has_strict_batches = true;
#endif
}  // namespace weft::kernel::inline WEFT_ISA

namespace xsimd::types
{
XSIMD_DECLARE_SIMD_REGISTER_ALIAS(weft::kernel::strict::arch, weft::kernel::arch);

template <class T>
struct get_bool_simd_register<T, weft::kernel::strict::arch> : get_bool_simd_register<T, weft::kernel::arch>
{
};
}  // namespace xsimd::types

// xsimd builds its other arithmetic from these four.
#define WEFT_STRICT_OPERATOR(T, name, result)                                                                          \
    template <>                                                                                                        \
    WEFT_INLINE inline auto xsimd::batch<T, weft::kernel::strict::arch>::name(const batch& other) noexcept -> batch&   \
    {                                                                                                                  \
        const weft::kernel::batch<T> a(data);                                                                          \
        const weft::kernel::batch<T> b(other.data);                                                                    \
        data = weft::kernel::fenced(result).data;                                                                      \
        return *this;                                                                                                  \
    }
#define WEFT_STRICT_OPERATORS(T)                                                                                       \
    WEFT_STRICT_OPERATOR(T, operator+=, a + b)                                                                         \
    WEFT_STRICT_OPERATOR(T, operator-=, a - b)                                                                         \
    WEFT_STRICT_OPERATOR(T, operator*=, (a * b))                                                                       \
    WEFT_STRICT_OPERATOR(T, operator/=, weft::kernel::quotient(a, b))
WEFT_STRICT_OPERATORS(float)
WEFT_STRICT_OPERATORS(double)
#undef WEFT_STRICT_OPERATORS
#undef WEFT_STRICT_OPERATOR

// xsimd's functions use these constants on finite lanes too. Under -ffast-math, g++ takes the sign mask for 0, and
// clang takes the others, and any comparison with them, to be undefined. Made from fenced integers, they keep their
// bits.
#if defined(WEFT_FENCES)
#define WEFT_STRICT_CONSTANT(name, T, bits)                                                                            \
    template <class Batch>                                                                                             \
    inline Batch name() noexcept;                                                                                      \
    template <>                                                                                                        \
    WEFT_INLINE inline weft::kernel::strict_batch<T> name() noexcept                                                   \
    {                                                                                                                  \
        using words = weft::kernel::strict_batch<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;    \
        return bitwise_cast<T>(weft::kernel::fenced(words(bits)));                                                     \
    }
namespace xsimd::constants
{
WEFT_STRICT_CONSTANT(infinity, float, 0x7f800000U)
WEFT_STRICT_CONSTANT(infinity, double, 0x7ff0000000000000U)
WEFT_STRICT_CONSTANT(minusinfinity, float, 0xff800000U)
WEFT_STRICT_CONSTANT(minusinfinity, double, 0xfff0000000000000U)
WEFT_STRICT_CONSTANT(nan, float, 0x7fc00000U)
WEFT_STRICT_CONSTANT(nan, double, 0x7ff8000000000000U)
WEFT_STRICT_CONSTANT(signmask, float, 0x80000000U)
WEFT_STRICT_CONSTANT(signmask, double, 0x8000000000000000U)
}  // namespace xsimd::constants
#undef WEFT_STRICT_CONSTANT

#define WEFT_STRICT_ISINF(T)                                                                                           \
    template <>                                                                                                        \
    WEFT_INLINE inline weft::kernel::strict_mask<T> xsimd::isinf(const weft::kernel::strict_batch<T>& x) noexcept      \
    {                                                                                                                  \
        return abs(x) > (std::numeric_limits<T>::max)();                                                               \
    }
WEFT_STRICT_ISINF(float)
WEFT_STRICT_ISINF(double)
#undef WEFT_STRICT_ISINF
#endif

// xsimd's functions find these by argument-dependent lookup, and prefer them to its own.
namespace weft::kernel::inline WEFT_ISA
{
namespace strict
{
template <std::floating_point T>
WEFT_INLINE inline strict_batch<T> fma(const strict_batch<T>& a, const strict_batch<T>& b,
                                       const strict_batch<T>& c) noexcept
{
    if constexpr (has_fma) return fenced(plus_product(batch<T>(c.data), batch<T>(a.data), batch<T>(b.data))).data;
    else return a * b + c;
}

template <std::floating_point T>
WEFT_INLINE inline strict_batch<T> sqrt(const strict_batch<T>& x) noexcept
{
    return fenced(square_root(batch<T>(x.data))).data;
}

/// For integers below 2^51 in size, as exponents and quadrants are. xsimd's conversion is in bare intrinsics.
WEFT_INLINE inline strict_batch<double> fast_cast(const strict_batch<std::int64_t>& x,
                                                  const strict_batch<double>& /*type*/, const arch& /*tag*/) noexcept
{
    const strict_batch<double> shifter(0x1.8p52);
    return xsimd::bitwise_cast<double>(x + xsimd::bitwise_cast<std::int64_t>(shifter)) - shifter;
}
}  // namespace strict
}  // namespace weft::kernel::inline WEFT_ISA
