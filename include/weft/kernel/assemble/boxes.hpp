// Concatenation and rotation, as boxes of strided copy.
#pragma once

#include "weft/kernel/copy/box_batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
WEFT_NOINLINE inline void concatenate_boxes(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
{
    // Parts with long runs of their own gain nothing from being cut up.
    const bool long_runs =
        magnitude(to.axes[axis].stride) * (to.axes[axis].extent / static_cast<index>(count)) >= tuning::page;
    detail::axis_set shared;
    for (std::size_t other = 0; other < to.rank() && !long_runs; ++other)
        if (other != axis) shared.add(other);
    const auto parts = static_cast<index>(count);
    box_batch boxes(to, shared, parts, smaller(parts, tuning::joined_strips) * tuning::resident_strip);
    strided room = to;
    for (std::size_t i = 0; i < count; ++i)
    {
        const strided part = part_at(i);
        room.axes[axis].extent = part.axes[axis].extent;
        boxes.add(room, part);
        room.origin = displaced(room.origin, room.axes[axis].extent * room.axes[axis].stride);
    }
    boxes.finish();
}

inline void roll_boxes(const strided& to, const strided& from, const dims& offsets)
{
    detail::axis_set shared;
    index count = 1;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        if (offsets[axis] == 0) shared.add(axis);
        else count *= 2;
    }

    // Each axis that turns doubles the boxes: the part that wraps round, and the part that moves up.
    box_batch boxes(to, shared, count);
    strided target = to;
    strided source = from;
    for (index number = 0; number < count; ++number)
    {
        target.origin = to.origin;
        source.origin = from.origin;
        index bit = count;
        for (std::size_t axis = 0; axis < to.rank(); ++axis)
        {
            if (shared.has(axis)) continue;
            const index wraps = offsets[axis];
            const index stays = to.axes[axis].extent - wraps;
            const bool moves_up = (number & (bit /= 2)) != 0;
            target.axes[axis].extent = source.axes[axis].extent = moves_up ? stays : wraps;
            if (moves_up) target.origin += wraps * to.axes[axis].stride;
            else source.origin += stays * from.axes[axis].stride;
        }
        boxes.add(target, source);
    }
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
