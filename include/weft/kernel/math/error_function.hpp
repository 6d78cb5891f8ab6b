// The error function of doubles. xsimd's is over 20 units in the last place off.
#pragma once

#include "weft/kernel/math/exponential.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Chebyshev fits, from the highest power down: of `erf(x) / x - 1` in `x^2` for `x` up to 1, and of
/// `erfc(x) * exp(x^2)` in `(x - 3) / (x + 3)` from there to 6, where erf rounds to 1.
inline constexpr double near_erf_terms[] = {-7.795898827002142e-10, 1.3720064546777686e-08, -1.6208483801871705e-07,
                                            1.6447424703317362e-06, -1.492473690741966e-05, 0.00012055294904839707,
                                            -0.0008548325975389692, 0.0052239776071164225,  -0.02686617064323777,
                                            0.11283791670945006,    -0.37612638903183543,   0.12837916709551256};
inline constexpr double far_erf_terms[] = {1.2801900862962662e-06, 2.023603179641757e-06, -8.008021319412685e-06,
                                           -1.284889451252353e-05, 6.406182073530546e-05, 4.525472635483354e-05,
                                           -0.0005970623517093284, 0.0007077464443901538, 0.004269136347508256,
                                           -0.024392499318273194,  0.07166583719774874,   -0.15011593650078744,
                                           0.24560380171233195,    -0.32623356004303716,  0.17900115118138996};

template <class Values, std::size_t Count>
WEFT_INLINE inline Values polynomial(const double (&terms)[Count], const Values& x) noexcept
{
    using number = Values::value_type;
    Values sum(static_cast<number>(terms[0]));
    unrolled<Count - 1>([&](std::size_t i) { sum = fma(sum, x, Values(static_cast<number>(terms[i + 1]))); });
    return sum;
}

/// For an argument that is not negative, or NaN.
template <class Values>
WEFT_INLINE inline Values erf_of_size(const Values& size) noexcept
{
    const Values x = at_most(size, 6);
    const Values gain = polynomial(near_erf_terms, x * x);
    const Values nearer = has_fma ? fma(x, gain, x) : x * (gain + 1);  // `x * gain` could be flushed to 0
    const auto is_far = x > 1;
    if (xsimd::none(is_far)) return nearer;
    const Values rest = polynomial(far_erf_terms, (x - 3) / (x + 3)) * plain_exp<double, 1>({-x * x})[0];
    return xsimd::select(is_far, 1 - rest, nearer);
}
}  // namespace weft::kernel::inline WEFT_ISA
