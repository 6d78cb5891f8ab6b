// The entry points of the pools.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
using detail::window_geometry;

enum class extreme : std::uint8_t
{
    greatest,
    least
};

WEFT_VARIED_ENTRY(extreme_pool, extreme::least, detail::real<T>,
                  void(const strided& out, const strided& x, const window_geometry& windows))
WEFT_TYPED_ENTRY(average_pool, detail::floating<T>,
                 void(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding))

/// These decline a pool that must rearrange its elements, which only larger tiles repay. They prefetch as much as their
/// input has.
WEFT_VARIED_ENTRY(bind_extreme_pool, extreme::least, detail::real<T>,
                  bound_kernel(const strided& out, const strided& x, const window_geometry& windows,
                               state_memory memory))
WEFT_TYPED_ENTRY(bind_average_pool, detail::floating<T>,
                 bound_kernel(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding,
                              state_memory memory))

/// `index_steps` are those of an index along each axis of `x`.
WEFT_TYPED_ENTRY(max_pool_with_indices, detail::real<T>,
                 void(const strided& values, const strided& indices, const strided& x, const window_geometry& windows,
                      const dims& index_steps))
}  // namespace weft::kernel
