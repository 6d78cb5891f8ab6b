// Each maths function on a vector, and the arguments for which that is within four units in the last place of the
// standard library's result, and has its sign. benchmarks/accuracy.cpp measures both.
#pragma once

#include "weft/kernel/math/error_function.hpp"
#include "weft/kernel/math/functions.hpp"
#include "weft/kernel/math/power.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
struct vector_result
{
    batch<T> values;
    xsimd::batch_bool<T, arch> is_right{true};
};

/// Whether the float form of a function is its double form, rounded. xsimd's float one is too far off.
constexpr bool needs_double(math_function f) noexcept
{
    return f == math_function::pow || f == math_function::erfc || f == math_function::lgamma;
}

/// `a - b * c`, rounded once if the processor `has_fma`.
template <class T>
WEFT_INLINE inline batch<T> less_product(const batch<T>& a, const batch<T>& b, const batch<T>& c) noexcept
{
    return plus_product(a, -b, c);
}

/// Whether a function has a vector form. xsimd's lgamma of doubles is too far off.
constexpr bool has_vector_form(math_function f, index width) noexcept
{
    if (f == math_function::fmod || f == math_function::remainder) return has_fma;
    return width == 4 || f != math_function::lgamma;
}

/// Whether the processor rounds by itself. xsimd's stand-ins lose the sign of zero.
inline constexpr bool has_rounding = std::is_base_of_v<xsimd::sse4_1, lane_arch>;

template <math_function F, class T>
WEFT_INLINE inline batch<T> rounded(const batch<T>& x) noexcept
{
    using enum math_function;
    if constexpr (F == floor) return xsimd::floor(x);
    else if constexpr (F == ceil) return xsimd::ceil(x);
    else if constexpr (F == trunc) return xsimd::trunc(x);
    else if constexpr (F == nearbyint) return xsimd::nearbyint(x);
    else
    {
        const batch<T> size = xsimd::abs(x);
        const batch<T> whole = xsimd::trunc(size);
        return xsimd::select(size - whole >= T{0.5}, whole + 1, whole);
    }
}

/// `Result` is the type that the values will be rounded to.
template <math_function F, class Result, class T>
WEFT_INLINE inline vector_result<T> vector_form(const batch<T>& x, [[maybe_unused]] const batch<T>& y) noexcept
{
    using enum math_function;
    using limits = std::numeric_limits<T>;
    constexpr bool is_float = sizeof(Result) == 4;
    const batch<T> size = xsimd::abs(x);
    const auto below = [&](double limit) { return size < static_cast<T>(limit); };
    const auto odd = [&](const batch<T>& of_size) { return of_size ^ xsimd::bitofsign(x); };
    [[maybe_unused]] const auto is_normal = (size >= (limits::min)()) & (size <= (limits::max)());
    [[maybe_unused]] const auto is_positive = (x >= (limits::min)()) & (x <= (limits::max)());

    if constexpr (F == sqrt) return {square_root(x)};
    else if constexpr (F == cbrt) return {xsimd::cbrt(x), is_normal};
    else if constexpr (F == exp) return {far_exp(x)};
    else if constexpr (F == exp2) return {xsimd::exp2(x), below(limits::max_exponent - 3)};
    else if constexpr (F == expm1) return {xsimd::expm1(x) | xsimd::bitofsign(x), below(plain_exponent<T>)};
    else if constexpr (F == log) return {xsimd::log(x), is_positive};
    else if constexpr (F == log2) return {xsimd::log2(x), is_positive};
    else if constexpr (F == log10) return {xsimd::log10(x), is_positive};
    else if constexpr (F == log1p) return {xsimd::log1p(x) | xsimd::bitofsign(x), below(1e37) & (x > -1)};
    else if constexpr (F == sin || F == cos || F == tan)
    {
        // Next to a multiple of pi / 2, xsimd's reduction of the argument keeps too few bits.
        const batch<T> safe = xsimd::select(below(is_float ? 200 : 4e5), size, batch<T>(1));
        batch<T> values;
        if constexpr (F == sin) values = odd(xsimd::sin(safe));
        else if constexpr (F == cos) values = xsimd::cos(safe);
        else values = odd(xsimd::tan(safe));
        const batch<T> least = size * static_cast<T>(is_float ? 0x1p-16 : 0x1p-30);
        auto is_right = below(is_float ? 200 : 4e5) & (xsimd::abs(values) >= least);
        if constexpr (F == tan) is_right = is_right & (xsimd::abs(values) * least <= 1);
        return {values, is_right};
    }
    else if constexpr (F == asin) return {odd(xsimd::asin(size)), size <= 1};
    else if constexpr (F == acos) return {xsimd::acos(x), size <= 1};
    else if constexpr (F == atan) return {odd(xsimd::atan(size)), size <= (limits::max)()};
    else if constexpr (F == sinh) return {odd(xsimd::sinh(size)), below(plain_exponent<T>)};
    else if constexpr (F == cosh) return {xsimd::cosh(x), below(plain_exponent<T>)};
    else if constexpr (F == tanh && is_float) return {any_tanh<T, 1>({x})[0]};
    else if constexpr (F == tanh) return {odd(xsimd::tanh(size))};
    else if constexpr (F == asinh && is_float)
    {
        const batch<T> square = size * size;
        return {odd(xsimd::log1p(size + quotient(square, 1 + square_root(1 + square)))), below(1e18)};
    }
    else if constexpr (F == asinh) return {odd(xsimd::asinh(size)), below(1e37)};
    else if constexpr (F == acosh) return {xsimd::acosh(x), below(1e37) & (x >= 1)};
    else if constexpr (F == atanh) return {odd(xsimd::atanh(size)), size < 1};
    else if constexpr (F == erf && is_float) return {odd(xsimd::erf(size)), below(1e30)};
    else if constexpr (F == erf) return {odd(erf_of_size(size))};
    else if constexpr (F == erfc && is_float) return {xsimd::erfc(x), below(20)};
    else if constexpr (F == erfc) return {1 - odd(erf_of_size(size)), x < 0.6};
    else if constexpr (F == lgamma)
    {
        // xsimd loops once for each unit of a negative argument, so those are kept from it.
        const auto is_right = (x > 1e-8) & below(1e30) & (x != 1) & (x != 2);
        return {xsimd::lgamma(xsimd::select(is_right, x, batch<T>(3.5))), is_right};
    }
    else if constexpr (F >= floor && F <= nearbyint && has_rounding && F != round) return {rounded<F>(x)};
    else if constexpr (F < pow) return {xsimd::abs(rounded<F>(x)) | xsimd::bitofsign(x), size <= (limits::max)()};
    else if constexpr (F == pow)
    {
        vector_result<T> result;
        result.values = plain_pow<Result>(x, y, result.is_right);
        return result;
    }
    else if constexpr (F == hypot)
    {
        const batch<T> squares = xsimd::fma(x, x, y * y);
        const auto is_right = (squares >= (limits::min)() / limits::epsilon()) & (squares <= (limits::max)());
        return {square_root(squares), is_right | ((x == 0) & (y == 0))};
    }
    else if constexpr (F == atan2)
    {
        const batch<T> slope = xsimd::abs(quotient(x, y));
        const batch<T> angle = xsimd::atan(slope);
        const batch<T> half_turn(static_cast<T>(0x1.921fb54442d18p1));
        return {odd(xsimd::select(y < 0, half_turn - angle, angle)), slope <= (limits::max)()};
    }
    else if constexpr (F == fmod || F == remainder)
    {
        // The rest is exact. Rounding the quotient can only make it one too many, or pick the wrong side of a half.
        const batch<T> divisor = xsimd::abs(y);
        const batch<T> times = rounded<(F == fmod ? trunc : nearbyint)>(quotient(size, divisor));
        const batch<T> rest = less_product(size, times, divisor);
        const auto is_right = (times < T{0.25} / limits::epsilon()) & (divisor <= (limits::max)());
        if constexpr (F == fmod) return {odd(xsimd::select(rest < 0, rest + divisor, rest)), is_right};
        else return {odd(rest), is_right & (xsimd::abs(rest + rest) < divisor)};
    }
    else if constexpr (F == fmax) return {xsimd::select((x < y) | xsimd::isnan(x), y, x)};
    else if constexpr (F == fmin) return {xsimd::select((y < x) | xsimd::isnan(x), y, x)};
    else return {xsimd::select(x <= y, batch<T>(0), x - y)};
}
}  // namespace weft::kernel::inline WEFT_ISA
