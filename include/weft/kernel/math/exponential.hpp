// The exponential and what is built on it. xsimd's own flushes tiny results to 0, and takes twice the instructions.
//
// Each step waits for the one before it, so these take `N` vectors through every step together.
#pragma once

#include <array>
#include <limits>

#include "weft/kernel/math/rounding.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T, std::size_t N>
using vectors = std::array<strict_batch<T>, N>;

/// `{f(0), ..., f(N - 1)}`.
template <std::size_t N, class F>
WEFT_INLINE inline auto side_by_side(const F& f) noexcept
{
    std::array<decltype(f(0)), N> results;
    unrolled<N>([&](std::size_t i) WEFT_INLINE_LAMBDA { results[i] = f(i); });
    return results;
}

/// `(exp(r) - 1 - r) / r^2` for `r` within `ln 2 / 2` of 0, from the highest power down: a minimax fit, and Taylor's.
inline constexpr float float_exp_terms[] = {0.00138825178F, 0.00836653821F, 0.0416672006F, 0.166665435F, 0.49999997F};
inline constexpr double double_exp_terms[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
                                              1.0 / 362880,     1.0 / 40320,     1.0 / 5040,     1.0 / 720,
                                              1.0 / 120,        1.0 / 24,        1.0 / 6,        0.5};

/// `exp(x)` as `scale * (1 + r + r^2 * curve)`, where `scale` is a power of 2 that must be a normal number.
template <class T, std::size_t N>
struct split_exponential
{
    // ln 2 in two parts. The first is short enough to be multiplied exactly.
    static constexpr T high = static_cast<T>(sizeof(T) == 4 ? 0x1.62e4p-1 : 0x1.62e42feep-1);
    static constexpr T low = static_cast<T>(sizeof(T) == 4 ? 0x1.7f7d1cf79abcap-20 : 0x1.a39ef35793c76p-33);

    vectors<T, N> minus_k;  ///< x is k * ln 2 + r
    vectors<T, N> r;
    vectors<T, N> scale;
    vectors<T, N> curve;

    WEFT_INLINE explicit split_exponential(const vectors<T, N>& x) noexcept
    {
        using values = strict_batch<T>;
        using integer = std::make_signed_t<unsigned_of<width_of<T>>>;
        constexpr int stored_digits = std::numeric_limits<T>::digits - 1;
        const auto each = [](const auto& f) WEFT_INLINE_LAMBDA { return side_by_side<N>(f); };

        // Adding the shifter leaves k, and the exponent's bias, in the low bits.
        const values shifter(
            static_cast<T>((integer{3} << (stored_digits - 1)) + std::numeric_limits<T>::max_exponent - 1));
        const auto shifted =
            each([&](std::size_t i) { return fma(x[i], values(static_cast<T>(0x1.71547652b82fep0)), shifter); });
        minus_k = each([&](std::size_t i) { return shifter - shifted[i]; });
        scale = each([&](std::size_t i) {
            return xsimd::bitwise_cast<T>(xsimd::bitwise_cast<integer>(shifted[i]) << stored_digits);
        });
        r = each([&](std::size_t i) { return fma(minus_k[i], values(high), x[i]); });
        r = each([&](std::size_t i) { return fma(minus_k[i], values(low), r[i]); });

        const auto sum_terms = [&]<std::size_t Count>(const T(&terms)[Count]) WEFT_INLINE_LAMBDA {
            curve.fill(terms[0]);
            unrolled<Count - 1>([&](std::size_t term) WEFT_INLINE_LAMBDA {
                curve = each([&](std::size_t i) { return fma(curve[i], r[i], values(terms[term + 1])); });
            });
        };
        if constexpr (sizeof(T) == 4) sum_terms(float_exp_terms);
        else sum_terms(double_exp_terms);
    }

    WEFT_INLINE strict_batch<T> rest(std::size_t i) const noexcept { return fma(curve[i], r[i] * r[i], r[i]); }

    /// Unfused, `rest * scale` could be subnormal, and -ffast-math has the processor flush those to 0.
    WEFT_INLINE strict_batch<T> value(std::size_t i) const noexcept
    {
        if constexpr (has_fma) return fma(rest(i), scale[i], scale[i]);
        else return (rest(i) + 1) * scale[i];
    }

    WEFT_INLINE strict_batch<T> less_one(std::size_t i) const noexcept { return fma(rest(i), scale[i], scale[i] - 1); }
};

/// The arguments whose exponential, and its `2^k`, are normal numbers lie within this of 0.
template <class T>
inline constexpr T plain_exponent = sizeof(T) == 4 ? 87 : 708;

/// With fused steps, that of floats is a power of two, which takes fewer. Unless it `IsExact` it takes one fewer still,
/// and its error grows to 1e-6 at the ends of the range.
template <class T, std::size_t N, bool IsExact = true>
WEFT_INLINE inline vectors<T, N> plain_exp(const vectors<T, N>& x) noexcept
{
    using values = strict_batch<T>;
    const auto each = [](const auto& f) WEFT_INLINE_LAMBDA { return side_by_side<N>(f); };
    if constexpr (sizeof(T) != 4 || !has_fma)
    {
        const split_exponential<T, N> parts(x);
        return each([&](std::size_t i) { return parts.value(i); });
    }
    else
    {
        static constexpr T terms[] = {0.00132647272F, 0.00967151281F, 0.0555073374F,
                                      0.240222421F,   0.693146978F,   1};  // a minimax fit
        const values log2_e(0x1.715476p0F);
        const values shifter((3 << 22) + 127);  // it leaves the whole part, and the exponent's bias, in the low bits
        const auto shifted = each([&](std::size_t i) { return fma(x[i], log2_e, shifter); });
        auto rest = each([&](std::size_t i) { return fma(x[i], log2_e, shifter - shifted[i]); });
        if constexpr (IsExact) rest = each([&](std::size_t i) { return fma(x[i], values(0x1.4ae0cp-26F), rest[i]); });
        auto sum = each([&](std::size_t /*i*/) { return values(terms[0]); });
        unrolled<5>([&](std::size_t term) WEFT_INLINE_LAMBDA {
            sum = each([&](std::size_t i) { return fma(sum[i], rest[i], values(terms[term + 1])); });
        });
        return each([&](std::size_t i) {
            return sum[i] * xsimd::bitwise_cast<T>(xsimd::bitwise_cast<std::uint32_t>(shifted[i]) << 23);
        });
    }
}

/// The exponential as softmax and the activations need it: of a number that is not positive, and exactly 0 soon
/// after it turns subnormal, which some processors are slow at. A NaN may be lost.
template <bool IsExact, class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> vanishing_exp(const vectors<T, N>& x) noexcept
{
    const strict_batch<T> least(sizeof(T) == 4 ? -88 : -709);  // where the power of 2 has no bits
    const auto held = [&](std::size_t i) WEFT_INLINE_LAMBDA {
        const auto bits = [](const strict_batch<T>& v)
                              WEFT_INLINE_LAMBDA { return xsimd::bitwise_cast<std::uint32_t>(v); };
        if constexpr (sizeof(T) == 4 && has_fma) return xsimd::bitwise_cast<T>((xsimd::min)(bits(x[i]), bits(least)));
        else return (xsimd::max)(x[i], least);
    };
    if constexpr (has_strict_batches) return plain_exp<T, N, IsExact>(side_by_side<N>(held));
    else return side_by_side<N>([&](std::size_t i) { return xsimd::exp(x[i]); });
}

/// For every argument. A part of a far one is taken off exactly, and its factor put back by one more rounding.
/// Some processors take a hundred times as long over a subnormal product, so the least results are counted in units of
/// the least number, which gives their bits.
template <class T>
WEFT_NOINLINE WEFT_FLATTEN strict_batch<T> far_exp(strict_batch<T> x) noexcept
{
    const strict_batch<T> limit(plain_exponent<T>);
    const auto is_plain = xsimd::abs(x) <= limit;
    const strict_batch<T> step(sizeof(T) == 4 ? 32 : 64);
    const strict_batch<T> up(static_cast<T>(sizeof(T) == 4 ? 7.896296018268069e13 : 6.235149080811617e27));
    const strict_batch<T> down(
        static_cast<T>(sizeof(T) == 4 ? 1.2664165549094176e-14 * 0x1p149 : 1.603810890548638e-28 * 0x1p537 * 0x1p537));
    const auto is_high = x > limit;
    const auto is_zero = x < -limit - step;
    const strict_batch<T> nearer =
        xsimd::select(is_plain, x, xsimd::select(is_high, (xsimd::min)(x - step, limit), x + step));
    // Unfenced, clang would multiply the plain lanes too, which can overflow, and choose afterwards.
    const strict_batch<T> factor =
        fenced(xsimd::select(is_plain, strict_batch<T>(1), xsimd::select(is_high, up, down)));
    const strict_batch<T> scaled =
        plain_exp<T, 1>({fenced(xsimd::select(is_zero, strict_batch<T>(0), nearer))})[0] * factor;

    using word = unsigned_of<width_of<T>>;
    constexpr T least_normal = 1 / std::numeric_limits<T>::epsilon();  // in those units
    const auto is_subnormal = scaled < least_normal;
    const auto bits = xsimd::bitwise_cast<word>(
                          scaled + xsimd::select(is_subnormal, strict_batch<T>(least_normal), strict_batch<T>(0)))
                      - std::bit_cast<word>(least_normal);
    const strict_batch<T> low = xsimd::select(is_subnormal, xsimd::bitwise_cast<T>(bits),
                                              xsimd::bitwise_cast<T>(bits + static_cast<word>(least_normal)));
    return xsimd::select(is_zero, strict_batch<T>(0), xsimd::select(x < -limit, low, scaled));
}

/// Masked scores are minus infinity, so the far arguments stay on vectors too.
template <class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> any_exp(const vectors<T, N>& x) noexcept
{
    // As integers, sizes keep their order, and a NaN is the greatest.
    using integer = std::make_signed_t<unsigned_of<width_of<T>>>;
    const auto size_of = [&](std::size_t i) { return xsimd::bitwise_cast<integer>(xsimd::abs(x[i])); };
    strict_batch<integer> size = size_of(0);
    unrolled<N - 1>([&](std::size_t i) { size = (xsimd::max)(size, size_of(i + 1)); });
    if (xsimd::all(xsimd::bitwise_cast<T>(size) <= plain_exponent<T>)) return plain_exp<T, N>(x);
    return side_by_side<N>([&](std::size_t i) { return far_exp(x[i]); });
}

/// `tanh |x|` is `t / (t + 2)` for `t = exp(2 |x|) - 1`, which loses nothing near 0.
template <class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> any_tanh(const vectors<T, N>& x) noexcept
{
    const split_exponential<T, N> parts(side_by_side<N>([&](std::size_t i) {
        const strict_batch<T> size = at_most(xsimd::abs(x[i]), 20);
        return size + size;
    }));
    return side_by_side<N>([&](std::size_t i) {
        const strict_batch<T> t = parts.less_one(i);
        return (t / (t + 2)) | xsimd::bitofsign(x[i]);
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
