// Cutting boxes into tiles of one shape, so that a plan made for the first tile serves them all.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `count` tiles of `size` elements along an axis, from element `first` on.
struct cut
{
    std::size_t axis;
    index first;
    index count;
    index size;
};

struct tile_grid
{
    fixed_list<cut> cuts;

    index tiles() const noexcept
    {
        index total = 1;
        for (const cut& along : cuts) total *= along.count;
        return total;
    }

    WEFT_NOINLINE strided first_tile(strided box) const noexcept
    {
        for (const cut& along : cuts) box.narrow(along.axis, along.first, along.size);
        return box;
    }

    /// How far from its origin a tile of `box` begins. Tiles are numbered with the last cut running fastest.
    index offset(const strided& box, index tile) const noexcept
    {
        index place = 0;
        for (std::size_t i = cuts.size(); i-- > 0;)
        {
            const cut& along = cuts[i];
            index position = 0;
            if (along.count > 1)
            {
                position = tile % along.count;
                tile /= along.count;
            }
            place += (along.first + position * along.size) * box.axes[along.axis].stride;
        }
        return place;
    }
};

/// Covers `box` with grids: one of whole tiles, and one more for each way of taking the ragged edges.
/// In `grid`, only each cut's axis and size are given.
inline void for_each_grid(const strided& box, tile_grid& grid, function_ref<void(const tile_grid&)> visit,
                          std::size_t next = 0)
{
    for (; next < grid.cuts.size(); ++next)
    {
        cut& along = grid.cuts[next];
        const index extent = box.axes[along.axis].extent;
        const index size = clamped(along.size, 1, extent);
        along = {along.axis, 0, extent / size, size};
        if (extent % size == 0) continue;
        const cut whole = along;
        for_each_grid(box, grid, visit, next + 1);
        along = {along.axis, whole.count * size, 1, extent % size};
        for_each_grid(box, grid, visit, next + 1);
        along = whole;
        return;
    }
    visit(grid);
}
}  // namespace weft::kernel::inline WEFT_ISA
