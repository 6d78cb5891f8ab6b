// The columns of im2col and col2im, [N, C * taps, blocks], taken apart.
#pragma once

#include "weft/kernel/box/spatial_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct tap_columns
{
    strided first;  ///< the first tap's: [N, C, blocks along each axis...]
    strided taps;   ///< where each tap's begin

    [[gnu::noinline]] tap_columns(const strided& columns, index channels, const window_geometry& windows) noexcept
        : first(columns.origin, columns.width), taps(columns.origin, columns.width)
    {
        for (const window_axis& axis : windows)
        {
            first.axes.push_back({axis.outputs, 0});
            taps.axes.push_back({axis.kernel, 0});
        }
        first = first.packed(columns.origin, columns.axes[2].stride);
        taps = taps.packed(columns.origin, columns.axes[1].stride);
        first.width = taps.width = columns.width;
        first.axes.insert(0, {channels, channels > 1 ? taps.count() * columns.axes[1].stride : 0});
        first.axes.insert(0, columns.axes[0]);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
