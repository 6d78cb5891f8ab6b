// The entry points of the pools.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
using detail::window_geometry;

WEFT_TYPED_ENTRY(max_pool, detail::real<T>, void(const strided& out, const strided& x, const window_geometry& windows))
WEFT_TYPED_ENTRY(average_pool, detail::floating<T>,
                 void(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding))

/// `index_steps` are those of an index along each axis of `x`.
WEFT_TYPED_ENTRY(max_pool_with_indices, detail::real<T>,
                 void(const strided& values, const strided& indices, const strided& x, const window_geometry& windows,
                      const dims& index_steps))
}  // namespace weft::kernel
