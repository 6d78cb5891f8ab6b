// Patches as columns: each tap of the block is a strided slice of the image, with zeros where it reads padding.
#pragma once

#include <vector>

#include "weft/kernel/box_batch.hpp"
#include "weft/kernel/plane_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Columns [N, C * taps, blocks], taken apart.
struct tap_columns
{
    strided first;  ///< the first tap's: [N, C, blocks along each axis...]
    strided taps;   ///< where each tap's begin

    tap_columns(const strided& columns, index channels, const window_geometry& windows) noexcept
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

/// `columns` is not empty and does not overlap `image`.
inline void im2col(const strided& columns, const strided& image, const window_geometry& windows)
{
    const std::vector<byte> padding(static_cast<std::size_t>(image.width));
    const tap_columns parts(columns, image.axes[1].extent, windows);
    box_batch boxes(parts.first, detail::axis_set({0, 1}), 3 * smaller(parts.taps.count(), 16));
    fixed_list<index> tap;
    while (tap.size() < windows.size()) tap.push_back(0);
    do
    {
        strided to = parts.first;
        strided from = image;
        for (std::size_t i = 0; i < windows.size(); ++i) to.origin += tap[i] * parts.taps.axes[i].stride;
        fixed_list<interval> inside;
        for (std::size_t i = 0; i < windows.size(); ++i) inside.push_back(windows[i].windows_of(tap[i]));

        strided core = to;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            const auto [first, count] = inside[i];
            from.narrow(i + 2, count > 0 ? windows[i].position(first, tap[i]) : 0, count, windows[i].stride);
            core.narrow(i + 2, first, count);
        }
        boxes.add(core, from);
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            for (const strided& border : {to.part(i + 2, 0, inside[i].first),
                                          to.part(i + 2, inside[i].end(), windows[i].outputs - inside[i].end())})
                boxes.add(border, border.filled_with(padding.data()));
            to.narrow(i + 2, inside[i].first, inside[i].count);
        }
    } while (advance(tap, parts.taps));
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
