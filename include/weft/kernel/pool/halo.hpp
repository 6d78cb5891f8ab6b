// A tile of a pool's output as a pool of its own, over the input that its windows reach.
#pragma once

#include "weft/kernel/box/spatial_tiles.hpp"
#include "weft/kernel/copy/plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The tiled kernels take this many spatial axes. More are rare enough to be visited window by window.
inline constexpr std::size_t max_tiled_axes = 6;

/// Tiles are cut as `infer::pool_partition` cuts them, unless they are told to take the ends of their rows too.
struct tile_geometry
{
    window_geometry windows;
    plane_tile input;
    bool reads_nothing = false;

    /// Moves on to `output`, and returns whether the plan for the last tile will not do. With `row_ends`, the input
    /// takes in the elements that lie past the last window of a row; `output` must then span the last axis.
    WEFT_NOINLINE bool move_to(const plane_tile& output, const window_geometry& whole, bool row_ends = false) noexcept
    {
        bool differs = windows.empty() || input.planes.count != output.planes.count;
        input = output;
        windows.truncate(whole.size());
        reads_nothing = false;
        for (std::size_t i = 0; i < whole.size(); ++i)
        {
            const bool is_whole = row_ends && i + 1 == whole.size();
            const window_axis part = is_whole ? whole[i] : whole[i].part(output.box[i]);
            differs = differs || part != windows[i];
            windows[i] = part;
            input.box[i] = is_whole ? interval{0, part.extent} : whole[i].reach(output.box[i]);
            reads_nothing = reads_nothing || part.extent == 0;
        }
        return differs;
    }
};

/// For a tile whose windows read nothing.
WEFT_NOINLINE inline void fill_tile(const plane_tile& tile, const strided& whole, const void* value) noexcept
{
    const strided box = tile.of(whole);
    copy_here(box, box.filled_with(value));
}

/// Whether no window reaches into the padding.
inline bool is_inside(const window_axis& axis) noexcept
{
    return axis.before == 0 && axis.start(axis.outputs - 1) + axis.span() <= axis.extent;
}

/// How many places, padding included, `outputs` windows cover.
inline double covered(const window_axis& axis, index outputs) noexcept
{
    return static_cast<double>(outputs - 1) * static_cast<double>(axis.stride) + static_cast<double>(axis.span());
}

/// How many times wider than its halo a tile of `outputs` is.
inline double halo_ratio(const window_axis& axis, index outputs) noexcept
{
    return static_cast<double>(outputs) * static_cast<double>(axis.stride)
           / static_cast<double>(larger(axis.span() - axis.stride, 1));
}

/// Whether tiles can hold these windows at a cost in proportion to the elements that they read.
inline bool suits_tiles(const window_geometry& windows) noexcept
{
    for (const window_axis& axis : windows)
        if (axis.span() / tuning::padding_ratio > axis.extent) return false;
    return windows.size() <= max_tiled_axes;
}
}  // namespace weft::kernel::inline WEFT_ISA
