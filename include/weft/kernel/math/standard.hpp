// Each maths function as the standard library computes it, for the arguments that its vector form leaves out.
#pragma once

#include <cmath>

#include "weft/core/compiler.hpp"
#include "weft/kernel/math/functions.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `y` counts only for functions of two arguments.
template <math_function F, class T>
T standard(T x, [[maybe_unused]] T y) noexcept
{
#if defined(WEFT_LOOSE_ARITHMETIC)
    // g++ would hand a loop of these calls to glibc's vector functions, which go wrong where subnormals are flushed.
    const volatile T one_at_a_time = x;
    x = one_at_a_time;
#endif
    using enum math_function;
    if constexpr (F == sqrt) return std::sqrt(x);
    else if constexpr (F == cbrt) return std::cbrt(x);
    else if constexpr (F == exp) return std::exp(x);
    else if constexpr (F == exp2) return std::exp2(x);
    else if constexpr (F == expm1) return std::expm1(x);
    else if constexpr (F == log) return std::log(x);
    else if constexpr (F == log2) return std::log2(x);
    else if constexpr (F == log10) return std::log10(x);
    else if constexpr (F == log1p) return std::log1p(x);
    else if constexpr (F == sin) return std::sin(x);
    else if constexpr (F == cos) return std::cos(x);
    else if constexpr (F == tan) return std::tan(x);
    else if constexpr (F == asin) return std::asin(x);
    else if constexpr (F == acos) return std::acos(x);
    else if constexpr (F == atan) return std::atan(x);
    else if constexpr (F == sinh) return std::sinh(x);
    else if constexpr (F == cosh) return std::cosh(x);
    else if constexpr (F == tanh) return std::tanh(x);
    else if constexpr (F == asinh) return std::asinh(x);
    else if constexpr (F == acosh) return std::acosh(x);
    else if constexpr (F == atanh) return std::atanh(x);
    else if constexpr (F == erf) return std::erf(x);
    else if constexpr (F == erfc) return std::erfc(x);
    else if constexpr (F == lgamma) return std::lgamma(x);
    else if constexpr (F == floor) return std::floor(x);
    else if constexpr (F == ceil) return std::ceil(x);
    else if constexpr (F == trunc) return std::trunc(x);
    else if constexpr (F == round) return std::round(x);
    else if constexpr (F == nearbyint) return std::nearbyint(x);
    else if constexpr (F == pow) return std::pow(x, y);
    else if constexpr (F == hypot) return std::hypot(x, y);
    else if constexpr (F == atan2) return std::atan2(x, y);
    else if constexpr (F == fmod) return std::fmod(x, y);
    else if constexpr (F == remainder) return std::remainder(x, y);
    else if constexpr (F == fmax) return std::fmax(x, y);
    else if constexpr (F == fmin) return std::fmin(x, y);
    else return std::fdim(x, y);
}
}  // namespace weft::kernel::inline WEFT_ISA
