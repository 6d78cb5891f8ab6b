// Patches as a view of the image's sliding windows, which the copy engine moves to or from the columns.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/patch/columns.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline bool has_window_view(const window_geometry& windows) noexcept { return 2 + 2 * windows.size() <= max_rank; }

inline bool is_padded(const window_geometry& windows) noexcept
{
    for (const window_axis& axis : windows)
        if (axis.before > 0 || axis.after > 0) return true;
    return false;
}

/// Gives both boxes, which end in the spatial axes, an axis for the blocks and one for the taps of each. The image has
/// all its padding.
WEFT_NOINLINE inline void view_windows(strided& columns, strided& image, const strided& taps,
                                       const window_geometry& windows) noexcept
{
    const std::size_t first = image.rank() - windows.size();
    for (std::size_t i = 0; i < windows.size(); ++i)
    {
        const window_axis& axis = windows[i];
        columns.axes.push_back(taps.axes[i]);
        image.axes.push_back({axis.kernel, axis.kernel > 1 ? axis.dilation * image.axes[first + i].stride : 0});
        image.narrow(first + i, 0, axis.outputs, axis.stride);
    }
}

/// Without padding.
inline void unfold_at_once(const tap_columns& parts, strided image, const window_geometry& windows)
{
    strided columns = parts.first;
    view_windows(columns, image, parts.taps, windows);
    copy(columns, image);
}

/// Whether each element of the image is in at most one block, and every block lies inside it.
inline bool can_fold_at_once(const window_geometry& windows) noexcept
{
    for (const window_axis& axis : windows)
        if (axis.outputs > 1 && axis.stride < axis.span()) return false;
    return !is_padded(windows) && has_window_view(windows);
}

WEFT_NOINLINE inline void fold_at_once(const strided& image, const tap_columns& parts, const window_geometry& windows)
{
    strided boxes[] = {parts.first, image};
    view_windows(boxes[0], boxes[1], parts.taps, windows);
    if (boxes[1].count() < image.count()) zero(image);
    copy(boxes[1], boxes[0]);
}

inline double padded_plane_bytes(const window_geometry& windows, index width) noexcept
{
    auto bytes = static_cast<double>(width);
    for (const window_axis& axis : windows)
        bytes *= static_cast<double>(axis.before) + static_cast<double>(axis.extent) + static_cast<double>(axis.after);
    return bytes;
}

/// With padding, which a few planes at a time get in a buffer. N and C have been through `join_planes`.
WEFT_NOINLINE inline void unfold_padded_planes(const tap_columns& parts, const strided& image,
                                               const window_geometry& windows)
{
    const auto plane_bytes = static_cast<index>(padded_plane_bytes(windows, image.width));
    tile_shape shape{clamped(tuning::resident_strip / plane_bytes, 1, image.axes[1].extent), {}, 0};
    for (const window_axis& axis : windows) shape.extents.push_back(axis.outputs);
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        auto* const copies = carve<copy_plan>(memory, 2);
        std::memset(memory, 0, static_cast<std::size_t>(shape.planes * plane_bytes));
        byte* inside = nullptr;
        for (index planned = 0; tiles.next();)
        {
            const plane_tile planes{tiles.tile().entry, tiles.tile().planes, {}};
            if (std::exchange(planned, planes.planes.count) != planes.planes.count)
            {
                strided boxes[] = {planes.of(image), planes.of(image)};
                auto& [padded, other] = boxes;
                for (std::size_t i = 0; i < windows.size(); ++i)
                    padded.axes[i + 1].extent += windows[i].before + windows[i].after;
                other = padded = padded.packed(memory, image.width);
                for (std::size_t i = 0; i < windows.size(); ++i)
                    other.narrow(i + 1, windows[i].before, windows[i].extent);
                inside = other.origin;
                copies[0].plan(other, planes.of(image));
                view_windows(other = planes.of(parts.first), padded, parts.taps, windows);
                copies[1].plan(other, padded);
            }
            copies[0].run(inside, planes.origin_in(image));
            copies[1].run(planes.origin_in(parts.first), memory);
        }
    };
    share_tiles(parts.first, shape, parts.first.bytes() * parts.taps.count(),
                room_for<copy_plan>(2) + shape.planes * plane_bytes, work);
}
}  // namespace weft::kernel::inline WEFT_ISA
