// The entry point of the element-wise kernels.
#pragma once

#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// Sets `boxes[0]` to `function` of the others, as if they had been read first. All have been through `simplify`.
WEFT_ENTRY(map, void(std::span<strided> boxes, const row_function& function))

/// The same for any boxes that do not overlap. `function` must outlive the kernel.
WEFT_ENTRY(bind_map, bound_kernel(std::span<const strided> boxes, const row_function& function, state_memory memory))
}  // namespace weft::kernel
