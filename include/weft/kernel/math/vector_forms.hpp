// Each maths function on a vector, and the arguments for which that is within four units in the last place of the
// standard library's result, and has its sign. benchmarks/accuracy.cpp measures both.
#pragma once

#include "weft/kernel/math/circular.hpp"
#include "weft/kernel/math/functions.hpp"
#include "weft/kernel/math/power.hpp"
#include "weft/kernel/math/roots.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Some lanes, or by default all. Compilers do not see that a constant mask is full, and would test it for each vector.
template <class T>
struct lane_set
{
    strict_mask<T> lanes{true};
    bool is_full = true;

    lane_set() = default;
    WEFT_INLINE lane_set(const strict_mask<T>& given) noexcept : lanes(given), is_full(xsimd::all(given)) {}
};

template <class T>
struct vector_result
{
    strict_batch<T> values;
    lane_set<T> accurate{};
};

/// Whether the float form of a function is its double form, rounded. xsimd's float one is too far off.
constexpr bool needs_double(math_function f) noexcept
{
    return f == math_function::pow || f == math_function::erfc || f == math_function::lgamma;
}

/// Whether a function has a vector form. xsimd's lgamma of doubles is too far off.
constexpr bool has_vector_form(math_function f, index width) noexcept
{
    if (!has_strict_batches) return false;
    if (f == math_function::fmod || f == math_function::remainder) return has_fma;
    return width == 4 || f != math_function::lgamma;
}

/// The arguments that `vector_form` may be given. It computes both sides of every choice, so with others it could raise
/// an exception that the function itself does not.
template <math_function F, class Result, class T>
WEFT_INLINE inline lane_set<T> in_domain(const strict_batch<T>& x, [[maybe_unused]] const strict_batch<T>& y) noexcept
{
    using enum math_function;
    using limits = std::numeric_limits<T>;
    constexpr bool is_float = sizeof(Result) == 4;
    const strict_batch<T> size = xsimd::abs(x);
    const auto below = [&](double limit) { return size < static_cast<T>(limit); };

    if constexpr (F == cbrt) return (size >= (limits::min)()) & below(is_float ? 1e30 : 1e290);
    else if constexpr (F == exp2) return below(limits::max_exponent - 3);
    else if constexpr (F == expm1 || F == sinh || F == cosh) return below(plain_exponent<T>);
    else if constexpr (F == log || F == log2 || F == log10) return (x >= (limits::min)()) & (x <= (limits::max)());
    else if constexpr (F == log1p) return below(1e37) & (x > -1);
    else if constexpr ((F == sin || F == cos) && is_float && has_fma) return below(plain_angle);
    else if constexpr (F == sin || F == cos || F == tan) return below(is_float ? 200 : 4e5);
    else if constexpr (F == asin || F == acos) return size <= 1;
    else if constexpr (F == atan || F == round || (F == erf && is_float)) return size <= (limits::max)();
    else if constexpr (F == asinh) return below(is_float ? 1e18 : 1e37);
    else if constexpr (F == acosh) return below(is_float ? 1e18 : 1e37) & (x >= 1);
    else if constexpr (F == atanh) return size < 1;
    else if constexpr (F == erfc) return is_float ? below(20) : x < 0.6;
    else if constexpr (F == lgamma) return (x > 1e-8) & below(1e30) & (x != 1) & (x != 2);
    else if constexpr (F == pow)
        return ((size >= (limits::min)()) | (x == 0)) & (size <= (limits::max)()) & (xsimd::abs(y) < 0x1p51);
    else if constexpr (F == hypot)
    {
        constexpr auto limit = static_cast<T>(is_float ? 1e19 : 1e153);
        return (size < limit) & (xsimd::abs(y) < limit);
    }
    else if constexpr (F == atan2) return size * T{0x1p-60} < xsimd::abs(y);
    else if constexpr (F == fmod || F == remainder)
    {
        const strict_batch<T> least((limits::min)() / limits::epsilon());
        const strict_batch<T> divisor = xsimd::abs(y);
        return (size * (4 * limits::epsilon()) < divisor) & (divisor >= least) & (divisor < (limits::max)() / 2);
    }
    else if constexpr (F == fdim) return (size <= (limits::max)()) & (xsimd::abs(y) <= (limits::max)());
    else return {};
}

/// A number in the domain, for both arguments, to take the place of those outside it.
constexpr float stand_in(math_function f) noexcept { return f == math_function::acosh ? 1.5F : 0.5F; }

/// xsimd's atan divides by its argument. Below 2^-30, the angle is the slope.
template <class T>
WEFT_INLINE inline strict_batch<T> angle_of(const strict_batch<T>& slope) noexcept
{
    const strict_batch<T> tiny(T{0x1p-30});
    return (xsimd::min)(xsimd::atan((xsimd::max)(slope, tiny)), slope);
}

/// To the accuracy of a float. xsimd's divides by 0 in lanes from 13 up, so those take Stirling's series here.
template <class Values>
WEFT_INLINE inline Values log_gamma(const Values& x) noexcept
{
    const auto is_small = x < 13;
    Values direct(0);
    if (xsimd::any(is_small)) direct = xsimd::lgamma(fenced(xsimd::select(is_small, x, Values(2.5))));
    if (xsimd::all(is_small)) return direct;
    const Values inverse = 1 / x;
    const Values series = polynomial({1.0 / 1260, -1.0 / 360, 1.0 / 12}, inverse * inverse) * inverse;
    return xsimd::select(is_small, direct, fma(x - 0.5, xsimd::log(x), 0.91893853320467274 - x) + series);
}

/// For arguments that are `in_domain`. `Result` is the type that the values will be rounded to.
template <math_function F, class Result, class T>
WEFT_INLINE inline vector_result<T> vector_form(const strict_batch<T>& x,
                                                [[maybe_unused]] const strict_batch<T>& y) noexcept
{
    using enum math_function;
    using limits = std::numeric_limits<T>;
    using values = strict_batch<T>;
    constexpr bool is_float = sizeof(Result) == 4;
    const values size = xsimd::abs(x);
    const auto odd = [&](const values& of_size) { return of_size ^ xsimd::bitofsign(x); };

    if constexpr (F == sqrt) return {strict::sqrt(x)};
    else if constexpr (F == cbrt) return {cube_root(x)};
    else if constexpr (F == exp) return {any_exp<T, 1>({x})[0]};
    else if constexpr (F == exp2) return {xsimd::exp2(x)};
    else if constexpr (F == expm1) return {xsimd::expm1(x) | xsimd::bitofsign(x)};
    else if constexpr (F == log) return {xsimd::log(x)};
    else if constexpr (F == log2) return {xsimd::log2(x)};
    else if constexpr (F == log10) return {xsimd::log10(x)};
    else if constexpr (F == log1p) return {xsimd::log1p(x) | xsimd::bitofsign(x)};
    else if constexpr (F == sin && is_float && has_fma) return {odd(sine_of<false>(size))};
    else if constexpr (F == cos && is_float && has_fma) return {sine_of<true>(size)};
    else if constexpr (F == sin || F == cos)
    {
        // Next to a multiple of pi / 2, xsimd's reduction of the argument keeps too few bits.
        const values result = F == sin ? odd(xsimd::sin(size)) : xsimd::cos(size);
        return {result, xsimd::abs(result) >= size * static_cast<T>(is_float ? 0x1p-16 : 0x1p-30)};
    }
    else if constexpr (F == tan)
    {
        // The same holds here, and xsimd divides by the tangent. Below 2^-30, that is the angle.
        const values tiny(T{0x1p-30});
        const values result = xsimd::select(size < tiny, size, xsimd::tan((xsimd::max)(size, tiny)));
        const values least = size * static_cast<T>(is_float ? 0x1p-16 : 0x1p-30);
        return {odd(result), (xsimd::abs(result) >= least) & (xsimd::abs(result) * least <= 1)};
    }
    else if constexpr (F == asin) return {odd(xsimd::asin(size))};
    else if constexpr (F == acos) return {xsimd::acos(x)};
    else if constexpr (F == atan) return {odd(angle_of(size))};
    else if constexpr (F == sinh)
    {
        // xsimd's sinh and cosh square the exponential in every lane, which overflows.
        const values t = split_exponential<T, 1>({size}).less_one(0);
        return {odd((t + t / (t + 1)) * T{0.5})};
    }
    else if constexpr (F == cosh)
    {
        const values e = plain_exp<T, 1>({size})[0];
        return {fma(e, values(T{0.5}), T{0.5} / e)};
    }
    else if constexpr (F == tanh && is_float) return {any_tanh<T, 1>({x})[0]};
    else if constexpr (F == tanh) return {odd(xsimd::tanh(at_most(size, 20)))};
    else if constexpr (F == asinh && is_float)
    {
        const values square = size * size;
        return {odd(xsimd::log1p(size + square / (1 + strict::sqrt(1 + square))))};
    }
    else if constexpr (F == asinh) return {odd(xsimd::asinh(size))};
    else if constexpr (F == acosh) return {xsimd::acosh(x)};
    else if constexpr (F == atanh) return {odd(xsimd::atanh(size))};
    else if constexpr (F == erf && is_float) return {odd(xsimd::erf((xsimd::min)(size, values(4))))};
    else if constexpr (F == erf) return {odd(erf_of_size(size))};
    else if constexpr (F == erfc && is_float) return {xsimd::erfc(x)};
    else if constexpr (F == erfc) return {1 - odd(erf_of_size(size))};
    else if constexpr (F == lgamma) return {log_gamma(x)};
    else if constexpr (F < pow) return {rounded<F>(x)};
    else if constexpr (F == pow)
    {
        strict_mask<T> is_right;
        const values power = plain_pow<Result>(x, y, is_right);
        return {power, is_right};
    }
    else if constexpr (F == hypot)
    {
        const values squares = fma(x, x, y * y);
        return {hypotenuse(x, y, squares), (squares >= (limits::min)() / limits::epsilon()) | ((x == 0) & (y == 0))};
    }
    else if constexpr (F == atan2)
    {
        const values angle = angle_of(xsimd::abs(x / y));
        return {odd(xsimd::select(y < 0, static_cast<T>(0x1.921fb54442d18p1) - angle, angle))};
    }
    else if constexpr (F == fmod || F == remainder)
    {
        // The rest is exact. Rounding the quotient can only make it one too many, or pick the wrong side of a half.
        const values divisor = xsimd::abs(y);
        const values rest = fma(-rounded<(F == fmod ? trunc : nearbyint)>(size / divisor), divisor, size);
        if constexpr (F == fmod) return {odd(xsimd::select(rest < 0, rest + divisor, rest))};
        else return {odd(rest), xsimd::abs(rest + rest) < divisor};
    }
    else if constexpr (F == fmax) return {xsimd::select((x < y) | xsimd::isnan(x), y, x)};
    else if constexpr (F == fmin) return {xsimd::select((y < x) | xsimd::isnan(x), y, x)};
    else return {xsimd::abs((xsimd::max)(x, y) - y)};  // where x is less, `x - y` might overflow
}
}  // namespace weft::kernel::inline WEFT_ISA
