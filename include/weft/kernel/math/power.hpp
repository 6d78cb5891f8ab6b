// The power function. xsimd's own is `exp(y * log(x))`, which multiplies the logarithm's error by the result's
// exponent.
#pragma once

#include "weft/kernel/math/exponential.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A number as the sum of two doubles, the second below the last place of the first.
struct double_pair
{
    batch<double> high;
    batch<double> low;
};

template <class Values>
WEFT_INLINE inline double_pair exact_product(const Values& a, const Values& b) noexcept
{
    // Halves of 26 bits multiply exactly, whether or not the compiler fuses the steps. Masking splits them.
    const auto upper = [](const Values& x) {
        const auto bits = xsimd::bitwise_cast<std::uint64_t>(x) + (std::uint64_t{1} << 26);
        return xsimd::bitwise_cast<double>(bits & batch<std::uint64_t>(~std::uint64_t{0} << 27));
    };
    const Values a_high = upper(a);
    const Values b_high = upper(b);
    return {a_high * b_high, a_high * (b - b_high) + (a - a_high) * b};
}

/// `y * log(x)` for a positive, normal `x`, to about 58 bits. The parts may overlap.
template <class Values>
WEFT_INLINE inline double_pair scaled_logarithm(const Values& x, const Values& y) noexcept
{
    // x is m * 2^e with m within a factor of sqrt 2 from 1, and log m is 2 atanh s for s = (m - 1) / (m + 1).
    using words = batch<std::uint64_t>;
    const words root = xsimd::bitwise_cast<std::uint64_t>(Values(0x1.6a09e667f3bcdp-1));
    const words shifter = xsimd::bitwise_cast<std::uint64_t>(Values(0x1p52));
    const words moved = xsimd::bitwise_cast<std::uint64_t>(x) + (xsimd::bitwise_cast<std::uint64_t>(Values(1)) - root);
    const Values e = xsimd::bitwise_cast<double>((moved >> 52) | shifter) - (0x1p52 + 1023);
    const Values f = xsimd::bitwise_cast<double>((moved & words((std::uint64_t{1} << 52) - 1)) + root) - 1;
    const Values inverse = 1 / (f + 2);
    const Values s = f * inverse;
    const double_pair sf = exact_product(s, f);
    const Values s_low = (((f - 2 * s) - sf.high) - sf.low) * inverse;

    const Values z = s * s;
    Values series(2.0 / 23);
    unrolled<10>(
        [&](std::size_t i) { series = xsimd::fma(series, z, Values(2.0 / (21 - 2 * static_cast<double>(i)))); });
    const Values whole = e * 0x1.62e42feep-1;
    const Values high = whole + 2 * s;
    const Values low = ((whole - high) + 2 * s) + (e * 0x1.a39ef35793c76p-33 + 2 * s_low * (1 + z) + series * z * s);
    const double_pair product = exact_product(high + low, y);
    return {product.high, product.low + ((high - (high + low)) + low) * y};
}

/// Sets `is_right` where the result can be used: elsewhere it may overflow, or has too large an exponent to be
/// accurate.
template <class Result, class Values>
WEFT_INLINE inline Values plain_pow(const Values& x, const Values& y,
                                    xsimd::batch_bool<double, arch>& is_right) noexcept
{
    const Values size = xsimd::abs(x);
    const auto is_zero = (size == 0) & (y > 0);
    const Values base = xsimd::select(is_zero, Values(1), size);
    Values power;
    Values exponent;
    if constexpr (sizeof(Result) == 4) power = any_exp<double, 1>({exponent = y * xsimd::log(base)})[0];
    else
    {
        const double_pair parts = scaled_logarithm(base, y);
        exponent = parts.high + parts.low;
        power = plain_exp<double, 1>({exponent})[0];
        power = xsimd::fma(power, (parts.high - exponent) + parts.low, power);
    }

    const auto is_whole = xsimd::trunc(y) == y;
    const auto is_odd = is_whole & (xsimd::trunc(y * 0.5) * 2 != y);
    is_right = (base >= (std::numeric_limits<double>::min)()) & (base <= (std::numeric_limits<double>::max)())
               & (xsimd::abs(y) < 0x1p51) & (xsimd::abs(exponent) < (sizeof(Result) == 4 ? 700 : 48))
               & (is_whole | (x >= 0));
    return xsimd::select(is_zero, Values(0), power) | xsimd::select(is_odd, xsimd::bitofsign(x), Values(0));
}
}  // namespace weft::kernel::inline WEFT_ISA
