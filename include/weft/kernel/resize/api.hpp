// The entry points of resizing and the adaptive pools.
#pragma once

#include "weft/infer/resize_axis.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
/// At least one axis is resized, and no output lies outside the input.
using resampling = void(const strided& out, const strided& x, const detail::resize_geometry& geometry);

WEFT_TYPED_ENTRY(resize_nearest, std::is_void_v<T>, resampling)
WEFT_TYPED_ENTRY(interpolate, detail::interpolable<T>, resampling)
WEFT_TYPED_ENTRY(adaptive_average_pool, detail::floating<T>, resampling)
WEFT_TYPED_ENTRY(adaptive_max_pool, detail::real<T>, resampling)
}  // namespace weft::kernel
