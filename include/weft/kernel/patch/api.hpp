// The entry points of the patch kernels.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
using detail::window_geometry;

/// The source may be empty.
WEFT_ENTRY(im2col, void(const strided& columns, const strided& image, const window_geometry& windows))
WEFT_TYPED_ENTRY(col2im, (numeric<T> && !std::is_same_v<T, bool>),
                 void(const strided& image, const strided& columns, const window_geometry& windows))
}  // namespace weft::kernel
