// The entry point of the element-wise kernels.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// Sets `boxes[0]` to `function` of the others, as if they had been read first. All have been through `simplify`.
WEFT_ENTRY(map, void(std::span<strided> boxes, const row_function& function))
}  // namespace weft::kernel
