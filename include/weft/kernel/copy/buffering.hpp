// Writing a box while reading others that overlap it. The smaller side goes through a buffer.
#pragma once

#include "weft/kernel/copy/api.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Detaches the sources that leave `boxes[0]` no safe order, if together they are smaller than it. Returns their
/// memory.
WEFT_NOINLINE inline scratch detach_if_smaller(std::span<strided> boxes)
{
    const auto room = [&](const strided& source) -> index {
        if (!may_overlap(boxes[0], source) || order_between(boxes[0], source) != safe_order::none) return 0;
        return round_up(smaller(distinct_bytes(source), boxes[0].bytes()), cache_line);
    };
    index total = 0;
    for (const strided& source : boxes.subspan(1)) total = smaller(total + room(source), boxes[0].bytes());
    if (total == 0 || total == boxes[0].bytes()) return {};
    scratch memory(total);
    byte* free = memory.data();
    for (strided& source : boxes.subspan(1))
        if (const index bytes = room(source); bytes > 0) detach(source, std::exchange(free, free + bytes));
    return memory;
}

/// Writes `boxes[0]` by way of a buffer: block by block in a safe order, or all at once if there is none.
/// `compute` is given each box's block, with the buffer in the target's place.
WEFT_NOINLINE inline void write_through_buffer(std::span<const strided> boxes, safe_order order,
                                               function_ref<void(std::span<strided>)> compute)
{
    const strided& target = boxes[0];
    const index room = order == safe_order::none ? target.count()
                                                 : clamped(tuning::first_level_cache / target.width, 1, target.count());
    const auto count = static_cast<index>(boxes.size());
    const scratch memory(room_for<strided>(count) + room * target.width);
    byte* buffer = memory.data();
    const std::span blocks(carve<strided>(buffer, count), boxes.size());

    // A block has all of the inner axes, `size` elements of the next, and one of each axis outside that.
    strided grid = target;
    index size = room;
    while (grid.rank() > 0 && grid.axes.back().extent <= size) size /= grid.axes.take(grid.rank() - 1).extent;
    if (grid.rank() > 0) grid.axes.back().extent = ceil_div(grid.axes.back().extent, size);
    for (index turn = 0; turn < grid.count(); ++turn)
    {
        for (std::size_t i = 0; i < boxes.size(); ++i) blocks[i] = boxes[i];
        index rest = order == safe_order::descending ? grid.count() - 1 - turn : turn;
        for (std::size_t axis = grid.rank(); axis-- > 0; rest /= grid.axes[axis].extent)
        {
            const index length = axis + 1 == grid.rank() ? size : 1;
            const index first = rest % grid.axes[axis].extent * length;
            for (strided& block : blocks) block.narrow(axis, first, smaller(length, target.axes[axis].extent - first));
        }
        const strided buffered = blocks[0].packed(buffer, target.width);
        const strided place = std::exchange(blocks[0], buffered);
        compute(blocks);
        copy(place, buffered);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
