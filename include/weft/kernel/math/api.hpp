// The entry point of the maths functions.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/math/functions.hpp"

namespace weft::kernel
{
/// One function of `count` packed floats or doubles. `to` may be either argument; a function of one is given it twice.
/// `lead` is as in `operand_rows`.
WEFT_VARIED_ENTRY(apply_math, math_function::fdim, std::is_floating_point_v<T>,
                  void(byte* to, const byte* first, const byte* second, index count, index lead) noexcept)

/// The same, with no use for `second`.
WEFT_VARIED_ENTRY(apply_activation, activation::gelu_tanh, std::is_floating_point_v<T>,
                  void(byte* to, const byte* first, const byte* second, index count, index lead) noexcept)
}  // namespace weft::kernel
