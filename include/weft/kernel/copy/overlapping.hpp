// Writing a box while reading others that overlap it. The smaller side goes through a buffer.
#pragma once

#include <cstring>

#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/copy/copy.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether two elements of a non-empty box share an address. Tangled axes need not collide, as strides {3, 2} over
/// shape {2, 3} show, so those are tried element by element.
WEFT_NOINLINE inline bool has_collisions(const strided& given)
{
    strided box = given;
    simplify({&box, 1});
    const std::size_t tangled = tangled_axes(box);
    if (tangled == 0) return false;
    while (box.rank() > tangled) box.axes.take(0);
    const address_range range = addresses_of(box);
    const auto places = static_cast<index>(range.end - range.first) / box.width;
    if (box.axes.back().stride == 0 || box.count() > places) return true;
    const scratch taken(places / 8 + 1);
    std::memset(taken.data(), 0, static_cast<std::size_t>(places / 8 + 1));
    bool collides = false;
    walk(loops_of(box, box), {box.origin, box.origin}, [&](std::array<byte*, 2> at) {
        const index place = (at[0] - box.origin) / box.width;
        const byte bit = byte{1} << (place % 8);
        collides = collides || (taken.data()[place / 8] & bit) != byte{};
        taken.data()[place / 8] |= bit;
    });
    return collides;
}

WEFT_NOINLINE inline void detach(strided& source, byte* memory)
{
    const strided distinct = distinct_elements(source);
    const strided copied = distinct.packed(memory, source.width);
    copy(copied, distinct);
    source.origin = copied.origin;
    for (std::size_t axis = 0; axis < source.rank(); ++axis)
        if (source.axes[axis].stride != 0) source.axes[axis].stride = copied.axes[axis].stride;
}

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

inline void copy_overlapping(std::span<strided, 2> boxes)
{
    if (!may_overlap(boxes[0], boxes[1])) return copy(boxes[0], boxes[1]);
    simplify(boxes);
    const scratch detached = detach_if_smaller(boxes);
    if (detached.data() != nullptr) return copy(boxes[0], boxes[1]);
    const safe_order order = order_for(boxes);
    if (order == safe_order::any) return;  // every element is its own source
    write_through_buffer(boxes, order, [](std::span<strided> blocks) { copy(blocks[0], blocks[1]); });
}
}  // namespace weft::kernel::inline WEFT_ISA
