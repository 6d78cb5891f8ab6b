// The maths functions that have a kernel, by the standard library's names.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel
{
enum class math_function : std::uint8_t
{
    sqrt,
    cbrt,
    exp,
    exp2,
    expm1,
    log,
    log2,
    log10,
    log1p,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    sinh,
    cosh,
    tanh,
    asinh,
    acosh,
    atanh,
    erf,
    erfc,
    lgamma,
    floor,
    ceil,
    trunc,
    round,
    nearbyint,

    // These take two arguments.
    pow,
    hypot,
    atan2,
    fmod,
    remainder,
    fmax,
    fmin,
    fdim
};

inline constexpr std::size_t math_function_count = static_cast<std::size_t>(math_function::fdim) + 1;

/// weft's own.
enum class activation : std::uint8_t
{
    sigmoid,
    silu,
    gelu,
    gelu_tanh
};
}  // namespace weft::kernel
