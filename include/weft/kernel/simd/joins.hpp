// The ways in which vectors are joined into a sum or a maximum. They `enter` a form that `join` works on, and `leave`
// it again.
#pragma once

#include <limits>

#include "weft/core/half.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The greater of each pair, or a NaN if either is one.
template <class T>
WEFT_INLINE inline batch<T> greatest(const batch<T>& a, const batch<T>& b) noexcept
{
    if constexpr (std::is_integral_v<T>) return (xsimd::max)(a, b);
    // x86 gives the second operand when either is NaN, so only the first needs a test.
#if defined(WEFT_AVX512)
    else if constexpr (sizeof(T) == 4) return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b);
    else return _mm512_mask_max_pd(a, _mm512_cmp_pd_mask(a, a, _CMP_ORD_Q), a, b);
#elif defined(WEFT_AVX2)
    else if constexpr (sizeof(T) == 4) return _mm256_or_ps(_mm256_max_ps(a, b), _mm256_cmp_ps(a, a, _CMP_UNORD_Q));
    else return _mm256_or_pd(_mm256_max_pd(a, b), _mm256_cmp_pd(a, a, _CMP_UNORD_Q));
#elif defined(WEFT_SSE2)
    else if constexpr (sizeof(T) == 4) return _mm_or_ps(_mm_max_ps(a, b), _mm_cmpunord_ps(a, a));
    else return _mm_or_pd(_mm_max_pd(a, b), _mm_cmpunord_pd(a, a));
#else
    else return xsimd::select((a > b) | xsimd::isnan(a), a, b);
#endif
}

/// `flags`, and the lanes in which `x` is NaN, in one instruction. A sum would show as much, but could overflow.
template <class T>
WEFT_INLINE inline xsimd::batch_bool<T, arch> or_is_nan(const xsimd::batch_bool<T, arch>& flags,
                                                        const batch<T>& x) noexcept
{
#if defined(WEFT_AVX512)
    using mask = xsimd::batch_bool<T, arch>;
    if constexpr (sizeof(T) == 4) return ~mask(_mm512_mask_cmp_ps_mask((~flags).data, x, x, _CMP_ORD_Q));
    else return ~mask(_mm512_mask_cmp_pd_mask((~flags).data, x, x, _CMP_ORD_Q));
#elif defined(WEFT_AVX2)  // a true flag is itself a NaN
    if constexpr (sizeof(T) == 4) return _mm256_cmp_ps(flags, x, _CMP_UNORD_Q);
    else return _mm256_cmp_pd(flags, x, _CMP_UNORD_Q);
#elif defined(WEFT_SSE2)
    if constexpr (sizeof(T) == 4) return _mm_cmpunord_ps(flags, x);
    else return _mm_cmpunord_pd(flags, x);
#else
    return flags | xsimd::isnan(x);
#endif
}

/// What nothing is less than. Minus infinity is given by its bits, as clang warns of the name under -ffast-math.
template <class T>
inline constexpr T least = [] {
    if constexpr (std::numeric_limits<T>::has_infinity) return static_cast<T>(detail::float_of(0xff800000U));
    else return std::numeric_limits<T>::lowest();
}();

template <class T>
inline constexpr T utmost = [] {
    if constexpr (std::numeric_limits<T>::has_infinity) return static_cast<T>(detail::float_of(0x7f800000U));
    else return (std::numeric_limits<T>::max)();
}();

template <class T>
struct as_stored
{
    using values = batch<T>;
    static values enter(const values& stored) noexcept { return stored; }
    static values leave(const values& joined) noexcept { return joined; }
};

template <class T>
struct sum : as_stored<T>
{
    static constexpr bool divides = true;
    static batch<T> identity() noexcept { return T{0}; }
    static batch<T> join(const batch<T>& next, const batch<T>& so_far) noexcept { return so_far + next; }
};

template <class T>
struct maximum : as_stored<T>
{
    static constexpr bool divides = false;
    static batch<T> identity() noexcept { return least<T>; }
    static batch<T> join(const batch<T>& next, const batch<T>& so_far) noexcept { return greatest(next, so_far); }
};

/// The maximum of floats with `Digits` significant bits, compared as integers of the same rank. A negative one is
/// subtracted from infinity, which makes minus infinity the least integer and wraps the negative NaNs round to the top.
template <class Integer, int Digits>
struct ranked_maximum : maximum<Integer>
{
    using values = batch<Integer>;
    static values enter(const values& bits) noexcept { return xsimd::select(bits < values(0), infinity - bits, bits); }
    static values leave(const values& joined) noexcept { return enter(joined); }

private:
    static constexpr Integer infinity = (std::numeric_limits<Integer>::max)() - ((1 << (Digits - 1)) - 1);
};

template <detail::half Half>
struct maximum<Half> : ranked_maximum<std::int16_t, std::numeric_limits<Half>::digits>
{
};

/// A minimum, as the maximum of elements whose order is reversed, by flipping the sign or for integers every bit.
template <class Maximum, bool FlipsSign>
struct minimum : Maximum
{
    using values = Maximum::values;
    static values enter(const values& stored) noexcept { return Maximum::enter(flipped(stored)); }
    static values leave(const values& joined) noexcept { return flipped(Maximum::leave(joined)); }

private:
    static values flipped(const values& x) noexcept
    {
        using bits = unsigned_of<width_of<typename values::value_type>>;
        constexpr bits all = (std::numeric_limits<bits>::max)();
        return xsimd::bitwise_cast<typename values::value_type>(xsimd::bitwise_cast<bits>(x)
                                                                ^ batch<bits>(FlipsSign ? all - all / 2 : all));
    }
};

/// Joins all the lanes, into each of them.
template <class Op, int Distance = Op::values::size / 2>
WEFT_INLINE inline typename Op::values across_lanes(const typename Op::values& value) noexcept
{
    if constexpr (Distance == 0) return value;
    else return across_lanes<Op, Distance / 2>(Op::join(every<Distance, 1>(value, value), value));
}

using ranked_floats = ranked_maximum<std::int32_t, std::numeric_limits<float>::digits>;

/// The same reduction for kernels that join many times for each load. Integers need no test for NaN, but SSE2 has no
/// maximum for them.
template <class Op>
using for_many_joins =
    std::conditional_t<vector_bytes == lane_bytes, Op,
                       std::conditional_t<std::is_same_v<Op, maximum<float>>, ranked_floats,
                                          std::conditional_t<std::is_same_v<Op, minimum<maximum<float>, true>>,
                                                             minimum<ranked_floats, true>, Op>>>;
}  // namespace weft::kernel::inline WEFT_ISA
