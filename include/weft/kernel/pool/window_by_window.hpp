// Visiting a pool's windows one by one, for those that no tile can hold. The work is bounded by the elements that they
// read, however large their attributes are.
#pragma once

#include "weft/kernel/box/spatial_tiles.hpp"
#include "weft/kernel/simd/joins.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One window's elements, padding left out.
struct window_contents
{
    strided elements;
    index first_index;
    extent_list index_steps;
    double padded_count;

    /// Calls `visit(address, index)` in row-major order.
    template <class Visit>
    void for_each(const Visit& visit) const
    {
        if (elements.count() == 0) return;
        strided rows = elements;
        const dimension row = rows.axes.take(rows.rank() - 1);
        extent_list position;
        while (position.size() < rows.rank()) position.push_back(0);
        do
        {
            const byte* place = rows.origin;
            index number = first_index;
            for (std::size_t axis = 0; axis < rows.rank(); ++axis)
            {
                place += position[axis] * rows.axes[axis].stride;
                number += position[axis] * index_steps[axis];
            }
            for (index i = 0; i < row.extent; ++i) visit(place + i * row.stride, number + i * index_steps.back());
        } while (advance(position, rows));
    }
};

WEFT_NOINLINE inline void for_each_window(const strided& out, const strided& x, const window_geometry& windows,
                                          const dims& index_steps,
                                          function_ref<void(const plane_tile&, const window_contents&)> visit)
{
    tile_shape single{1, {}, 0};
    while (single.extents.size() < windows.size()) single.extents.push_back(1);
    const auto work = [&](tile_cursor& tiles, byte* /*memory*/) {
        while (tiles.next())
        {
            plane_tile plane = tiles.tile();
            plane.box.truncate(0);
            window_contents window{
                plane.of(x), plane.entry * index_steps[0] + plane.planes.first * index_steps[1], {}, 1};
            window.elements.axes.take(0);
            for (std::size_t i = 0; i < windows.size(); ++i)
            {
                const index output = tiles.tile().box[i].first;
                const interval taps = windows[i].taps_of(output);
                const index first = taps.count > 0 ? windows[i].position(output, taps.first) : 0;
                window.elements.narrow(i, first, taps.count, windows[i].dilation);
                window.first_index += first * index_steps[i + 2];
                window.index_steps.push_back(taps.count > 1 ? windows[i].dilation * index_steps[i + 2] : 0);
                window.padded_count *= static_cast<double>(windows[i].padded_taps_of(output));
            }
            visit(tiles.tile(), window);
        }
    };
    share_tiles(out, single, larger(x.bytes(), out.bytes()), 0, work);
}

/// The first greatest or least element, or the first NaN, and its index.
template <class T, bool Greatest>
std::pair<T, index> first_extreme(const window_contents& window) noexcept
{
    std::pair<T, index> best{Greatest ? least<T> : utmost<T>, -1};
    window.for_each([&](const byte* place, index number) {
        const auto value = load<T>(place);
        const bool holds_nan = best.first != best.first;
        if (best.second < 0 || (!(Greatest ? value <= best.first : value >= best.first) && !holds_nan))
            best = {value, number};
    });
    return best;
}
}  // namespace weft::kernel::inline WEFT_ISA
