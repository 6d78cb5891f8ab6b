// Concatenation, tiling, repetition and rotation, as boxes of strided copy.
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
    box_batch boxes(to, shared, static_cast<index>(count));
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

inline void replicate(const strided& to, const strided& from, bool adjacent)
{
    strided target{to.origin, to.width};
    strided source{from.origin, from.width};
    const auto add_axis = [&](index extent, index unit, index to_stride, index from_stride) {
        if (extent == 1) return;
        target.axes.push_back({extent, unit * to_stride});
        source.axes.push_back({extent, from_stride});
    };
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        const auto [extent, stride] = from.axes[axis];
        const index times = to.axes[axis].extent / extent;
        add_axis(times, adjacent ? 1 : extent, to.axes[axis].stride, 0);
        add_axis(extent, adjacent ? times : 1, to.axes[axis].stride, stride);
    }
    copy(target, source);
}

/// Rolls by shuffles, or returns false if they cannot do it: the axes that turn must lie within many short rows,
/// which one thread is to do.
WEFT_NOINLINE inline bool try_rolling_rows(const strided& to, const strided& from, const dims& offsets) noexcept
{
    std::size_t first = 0;
    while (first < to.rank() && offsets[first] == 0) ++first;
    if (first == to.rank() || detail::workers_for(to.bytes(), to.count()) > 1) return false;
    nest<2> outer;
    index count = 1;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
        if (axis < first) add_inner(outer, {to.axes[axis].extent, {to.axes[axis].stride, from.axes[axis].stride}});
        else count *= to.axes[axis].extent;
    const auto source_of = [&](index i) {
        index offset = 0;
        for (std::size_t axis = to.rank(); axis-- > first; i /= to.axes[axis].extent)
            offset += detail::floor_mod(i - offsets[axis], to.axes[axis].extent) * from.axes[axis].stride;
        return offset;
    };
    const loop<2> rows = take_inner(outer);
    row_shuffle tables;
    if (rows.extent < tuning::shuffled_copy_rows || count * to.width > tuning::near_step || !to.is_packed(first)
        || !tables.plan(source_of, count, to.width, rows))
        return false;
    walk(outer, {to.origin, from.origin}, [&](std::array<byte*, 2> at) { tables.run(at[0], at[1]); });
    return true;
}

inline void roll(const strided& to, const strided& from, const dims& offsets)
{
    if (try_rolling_rows(to, from, offsets)) return;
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
