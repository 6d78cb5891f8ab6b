// The exponential and what is built on it. xsimd's own flushes tiny results to 0, and takes twice the instructions.
//
// Each step waits for the one before it, so these take `N` vectors through every step together.
#pragma once

#include <array>
#include <limits>

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T, std::size_t N>
using vectors = std::array<batch<T>, N>;

/// `{f(0), ..., f(N - 1)}`.
template <std::size_t N, class F>
WEFT_INLINE inline auto side_by_side(const F& f) noexcept
{
    std::array<decltype(f(0)), N> results;
    unrolled<N>([&](std::size_t i) WEFT_INLINE_LAMBDA { results[i] = f(i); });
    return results;
}

/// A positive `x`, in a form whose steps -ffast-math cannot cancel against later ones.
template <class T>
WEFT_INLINE inline batch<T> kept_apart(const batch<T>& x) noexcept
{
#if defined(__ASSOCIATIVE_MATH__) || defined(__FAST_MATH__)
    return xsimd::abs(x);
#else
    return x;
#endif
}

/// `(exp(r) - 1 - r) / r^2` for `r` within `ln 2 / 2` of 0, from the highest power down: a minimax fit, and Taylor's.
inline constexpr float float_exp_terms[] = {0.00138825178F, 0.00836653821F, 0.0416672006F, 0.166665435F, 0.49999997F};
inline constexpr double double_exp_terms[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
                                              1.0 / 362880,     1.0 / 40320,     1.0 / 5040,     1.0 / 720,
                                              1.0 / 120,        1.0 / 24,        1.0 / 6,        0.5};

/// `exp(x)` as `scale * (1 + rest)`, where `scale` is a power of 2 that must be a normal number.
template <class T, std::size_t N>
struct split_exponential
{
    vectors<T, N> scale;
    vectors<T, N> rest;

    WEFT_INLINE explicit split_exponential(const vectors<T, N>& x) noexcept
    {
        using values = batch<T>;
        using integer = std::make_signed_t<unsigned_of<width_of<T>>>;
        constexpr bool is_float = sizeof(T) == 4;
        constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
        const auto each = [](const auto& f) WEFT_INLINE_LAMBDA { return side_by_side<N>(f); };

        // x is k * ln 2 + r. Adding the shifter leaves k, and the exponent's bias, in the low bits.
        // The first part of ln 2 is short enough to be multiplied exactly.
        const values shifter(
            static_cast<T>((integer{3} << (fraction_bits - 1)) + std::numeric_limits<T>::max_exponent - 1));
        const values high(static_cast<T>(is_float ? 0x1.62e4p-1 : 0x1.62e42feep-1));
        const values low(static_cast<T>(is_float ? 0x1.7f7d1cf79abcap-20 : 0x1.a39ef35793c76p-33));
        const auto shifted =
            each([&](std::size_t i) { return xsimd::fma(x[i], values(static_cast<T>(0x1.71547652b82fep0)), shifter); });
        const auto minus_k = each([&](std::size_t i) { return shifter - kept_apart(shifted[i]); });
        scale = each([&](std::size_t i) {
            return xsimd::bitwise_cast<T>(xsimd::bitwise_cast<integer>(shifted[i]) << fraction_bits);
        });
        auto r = each([&](std::size_t i) { return xsimd::fma(minus_k[i], high, x[i]); });
        r = each([&](std::size_t i) { return xsimd::fma(minus_k[i], low, r[i]); });

        const auto sum_terms = [&]<std::size_t Count>(const T(&terms)[Count]) WEFT_INLINE_LAMBDA {
            rest.fill(terms[0]);
            unrolled<Count - 1>([&](std::size_t term) WEFT_INLINE_LAMBDA {
                rest = each([&](std::size_t i) { return xsimd::fma(rest[i], r[i], values(terms[term + 1])); });
            });
        };
        if constexpr (is_float) sum_terms(float_exp_terms);
        else sum_terms(double_exp_terms);
        rest = each([&](std::size_t i) { return xsimd::fma(rest[i], r[i] * r[i], r[i]); });
    }
};

/// The arguments whose exponential, and its `2^k`, are normal numbers lie within this of 0.
template <class T>
inline constexpr T plain_exponent = sizeof(T) == 4 ? 87 : 708;

template <class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> plain_exp(const vectors<T, N>& x) noexcept
{
    const split_exponential<T, N> parts(x);
    return side_by_side<N>([&](std::size_t i) { return xsimd::fma(parts.rest[i], parts.scale[i], parts.scale[i]); });
}

/// For every argument. A part of a far one is taken off exactly, and its factor put back by one more rounding.
template <class T>
WEFT_NOINLINE WEFT_FLATTEN batch<T> far_exp(batch<T> x) noexcept
{
    const batch<T> limit(plain_exponent<T>);
    const auto is_plain = xsimd::abs(x) <= limit;
    const batch<T> step(sizeof(T) == 4 ? 32 : 64);
    const batch<T> up(static_cast<T>(sizeof(T) == 4 ? 7.896296018268069e13 : 6.235149080811617e27));
    const batch<T> down(static_cast<T>(sizeof(T) == 4 ? 1.2664165549094176e-14 : 1.603810890548638e-28));
    const auto is_high = x > limit;
    const auto is_zero = x < -limit - step;
    const batch<T> nearer = xsimd::select(is_plain, x, xsimd::select(is_high, (xsimd::min)(x - step, limit), x + step));
    const batch<T> factor = xsimd::select(is_plain, batch<T>(1), xsimd::select(is_high, up, down));
    return xsimd::select(is_zero, batch<T>(0),
                         plain_exp<T, 1>({xsimd::select(is_zero, batch<T>(0), nearer)})[0] * factor);
}

/// Masked scores are minus infinity, so the far arguments stay on vectors too.
template <class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> any_exp(const vectors<T, N>& x) noexcept
{
    // As integers, sizes keep their order, and a NaN is the greatest.
    using integer = std::make_signed_t<unsigned_of<width_of<T>>>;
    const auto size_of = [&](std::size_t i) { return xsimd::bitwise_cast<integer>(xsimd::abs(x[i])); };
    batch<integer> size = size_of(0);
    unrolled<N - 1>([&](std::size_t i) { size = (xsimd::max)(size, size_of(i + 1)); });
    if (xsimd::all(xsimd::bitwise_cast<T>(size) <= plain_exponent<T>)) return plain_exp<T, N>(x);
    return side_by_side<N>([&](std::size_t i) { return far_exp(x[i]); });
}

/// `tanh |x|` is `t / (t + 2)` for `t = exp(2 |x|) - 1`, which loses nothing near 0.
template <class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> any_tanh(const vectors<T, N>& x) noexcept
{
    const split_exponential<T, N> parts(side_by_side<N>([&](std::size_t i) {
        const batch<T> doubled = xsimd::abs(x[i] + x[i]);
        return xsimd::select(doubled > 40, batch<T>(40), doubled);
    }));
    return side_by_side<N>([&](std::size_t i) {
        const batch<T> t = xsimd::fma(parts.rest[i], parts.scale[i], parts.scale[i] - 1);
        return quotient(t, t + 2) | xsimd::bitofsign(x[i]);
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
