// Rounding to whole numbers and to fewer bits, and capping.
#pragma once

#include <limits>

#include "weft/kernel/math/functions.hpp"
#include "weft/kernel/simd/strict.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether the processor rounds by itself. xsimd's stand-ins convert to integers, which is invalid for large numbers.
inline constexpr bool has_rounding = std::is_base_of_v<xsimd::sse4_1, lane_arch>;

/// `F` is one of the five rounding functions.
template <math_function F, class T>
WEFT_INLINE inline strict_batch<T> rounded(const strict_batch<T>& x) noexcept
{
    using enum math_function;
    const strict_batch<T> size = xsimd::abs(x);
    const strict_batch<T> sign = xsimd::bitofsign(x);
    const auto one_if = [](const strict_mask<T>& condition) { return strict_batch<T>(condition); };
    if constexpr (F == round)
    {
        const strict_batch<T> whole = rounded<trunc>(size);
        return (whole + one_if(size - whole >= T{0.5})) | sign;
    }
    else if constexpr (!has_rounding)
    {
        // From this size on, every number is whole.
        const strict_batch<T> shifter(1 / std::numeric_limits<T>::epsilon());
        const strict_batch<T> shift = xsimd::select(size < shifter, shifter, strict_batch<T>(0));
        const strict_batch<T> nearest = (size + shift) - shift;
        if constexpr (F == floor) return (nearest | sign) - one_if((nearest | sign) > x);
        else if constexpr (F == ceil) return ((nearest | sign) + one_if((nearest | sign) < x)) | sign;
        else if constexpr (F == trunc) return (nearest - one_if(nearest > size)) | sign;
        else return nearest | sign;
    }
    else if constexpr (F == floor) return xsimd::floor(x);
    else if constexpr (F == ceil) return xsimd::ceil(x);
    else if constexpr (F == trunc) return xsimd::trunc(x);
    else return xsimd::nearbyint(x);
}

/// `x` rounded to `Bits` significant bits. Products of such numbers are exact while their bits fit.
template <int Bits, class T>
WEFT_INLINE inline strict_batch<T> shortened(const strict_batch<T>& x) noexcept
{
    using word = unsigned_of<width_of<T>>;
    constexpr word unit = word{1} << (std::numeric_limits<T>::digits - Bits);
    return xsimd::bitwise_cast<T>((xsimd::bitwise_cast<word>(x) + unit / 2) & strict_batch<word>(~(unit - 1)));
}

/// The lesser of the two, or NaN. The fence keeps clang from computing the next step first, which might overflow.
template <class T>
WEFT_INLINE inline strict_batch<T> at_most(const strict_batch<T>& x, std::type_identity_t<T> limit) noexcept
{
    return fenced(xsimd::select(x > limit, strict_batch<T>(limit), x));
}
}  // namespace weft::kernel::inline WEFT_ISA
