// The power function. xsimd's own is `exp(y * log(x))`, which multiplies the logarithm's error by the result's
// exponent.
#pragma once

#include "weft/kernel/math/exponential.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A number as the sum of two doubles, the second below the last place of the first.
struct double_pair
{
    strict_batch<double> high;
    strict_batch<double> low;
};

template <class Values>
WEFT_INLINE inline double_pair exact_product(const Values& a, const Values& b) noexcept
{
    const Values a_high = shortened<26>(a);
    const Values b_high = shortened<26>(b);
    return {a_high * b_high, a_high * (b - b_high) + (a - a_high) * b};
}

/// `y * log(x)` for a positive, normal `x`, to about 58 bits. The parts may overlap.
template <class Values>
WEFT_INLINE inline double_pair scaled_logarithm(const Values& x, const Values& y) noexcept
{
    // x is m * 2^e with m within a factor of sqrt 2 from 1, and log m is 2 atanh s for s = (m - 1) / (m + 1).
    using words = strict_batch<std::uint64_t>;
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
    unrolled<10>([&](std::size_t i) { series = fma(series, z, Values(2.0 / (21 - 2 * static_cast<double>(i)))); });
    const Values whole = e * 0x1.62e42feep-1;
    const Values high = whole + 2 * s;
    const Values low = ((whole - high) + 2 * s) + (e * 0x1.a39ef35793c76p-33 + 2 * s_low * (1 + z) + series * z * s);
    const double_pair product = exact_product(high + low, y);
    return {product.high, product.low + ((high - (high + low)) + low) * y};
}

/// `exp(x + tail)`, less than half a unit in the last place off before its last rounding. So a power that a double can
/// hold comes out exactly.
template <class Values>
WEFT_INLINE inline Values precise_exp(const Values& x, const Values& tail) noexcept
{
    using split = split_exponential<double, 1>;
    const split parts({x});
    const Values r = parts.r[0];
    const Values lost = fma(parts.minus_k[0], Values(split::low), fma(parts.minus_k[0], Values(split::high), x) - r);
    const Values head = 1 + r;
    const Values bend = parts.curve[0] * (r * r);
    return (head + (bend + fma(tail + lost, head + bend, (1 - head) + r))) * parts.scale[0];
}

/// For an `x` that is 0 or normal, and a `y` below 2^51 in size. Sets `is_right` where the result can be used:
/// elsewhere it is not finite, or has too large an exponent to be accurate.
template <class Result, class Values>
WEFT_INLINE inline Values plain_pow(const Values& x, const Values& y, strict_mask<double>& is_right) noexcept
{
    const auto is_zero = x == 0;
    const Values base = xsimd::select(is_zero, Values(1), xsimd::abs(x));
    const auto kept_in_range = [&](const Values& exponent) {
        is_right = xsimd::abs(exponent) < (sizeof(Result) == 4 ? 700 : 48);
        return fenced(xsimd::select(is_right, exponent, Values(0)));
    };
    Values power;
    if constexpr (sizeof(Result) == 4) power = plain_exp<double, 1>({kept_in_range(y * xsimd::log(base))})[0];
    else
    {
        const double_pair parts = scaled_logarithm(base, y);
        const Values exponent = parts.high + parts.low;
        power = precise_exp(kept_in_range(exponent), (parts.high - exponent) + parts.low);
    }

    // Adding the shifter rounds y, and leaves its parity in the last bit.
    const Values shifted = y + 0x1.8p52;
    const auto is_whole = shifted - 0x1.8p52 == y;
    const Values sign_if_odd = x & xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(shifted) << 63);
    is_right = is_right & (is_whole | (x >= 0)) & (~is_zero | (y > 0));
    return xsimd::select(is_zero, Values(0), power) | xsimd::select(is_whole, sign_if_odd, Values(0));
}
}  // namespace weft::kernel::inline WEFT_ISA
