// Padding, as one box for the source and a few for each border.
#pragma once

#include "weft/infer/pad.hpp"
#include "weft/kernel/box_batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Fills `line` along `axis` from element `known` on, given that the elements before it are written and that the last
/// `extent` of those are the source's.
inline void extend(box_batch& boxes, const strided& line, std::size_t axis, index known, index extent, pad_mode mode,
                   const void* value)
{
    const index end = line.axes[axis].extent;
    const index first = known - extent;
    const auto add = [&](index count, index source, index step) {
        boxes.add(line.part(axis, known, count), line.part(axis, source, count, step));
        known += count;
    };
    if (known == end) return;
    if (mode == pad_mode::constant)
    {
        const strided border = line.part(axis, known, end - known);
        return boxes.add(border, border.filled_with(value));
    }
    if (mode == pad_mode::edge || extent == 1) return add(end - known, known - 1, 0);

    // After one mirror image every mode is periodic, and what is known can be doubled.
    const index skipped = mode == pad_mode::reflect ? 1 : 0;
    if (mode != pad_mode::wrap) add(smaller(extent - skipped, end - known), known - 1 - skipped, -1);
    while (known < end)
    {
        const index period = mode == pad_mode::wrap ? extent : 2 * (extent - skipped);
        const index distance = (known - first) / period * period;
        add(smaller(distance, end - known), known - distance, 1);
    }
}

/// `to` is not empty and does not overlap `from`.
inline void pad(const strided& to, strided from, const detail::padding& plan, pad_mode mode, const void* value)
{
    strided core = to;
    detail::axis_set shared;
    index borders = 0;
    bool has_gaps = false;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        const detail::padded_axis& kept = plan.axes[axis];
        from.narrow(axis, kept.source, kept.count);
        core.narrow(axis, kept.target, kept.count, kept.step);
        has_gaps = has_gaps || kept.step > 1;
        if (kept.count == to.axes[axis].extent) shared.add(axis);
        else borders += 2;
    }
    if (core.count() == 0) return copy(to, to.filled_with(value));
    box_batch boxes(to, shared, borders + 1);

    // With gaps, or rows so short that their borders are gaps, it is quicker to fill everything first.
    const bool short_rows =
        to.rank() > 1 && !shared.has(to.rank() - 1) && to.axes.back().extent * to.width <= 4 * cache_line;
    if (mode == pad_mode::constant && (has_gaps || short_rows))
    {
        byte filler[pattern::size];
        for (index i = 0; i < pattern::size; ++i) filler[i] = static_cast<const byte*>(value)[i % to.width];
        boxes.add(to, to.filled_with(value));
        boxes.add(core, from, to.is_packed() ? filler : nullptr);
        return boxes.finish();
    }

    // Each axis extends all that the axes before it have written, so the corners need no boxes of their own.
    boxes.add(core, from);
    for (std::size_t axis = to.rank(); axis-- > 0;)
    {
        const detail::padded_axis& kept = plan.axes[axis];
        const index extent = to.axes[axis].extent;
        core.origin -= kept.target * to.axes[axis].stride;
        core.axes[axis] = to.axes[axis];
        extend(boxes, core, axis, kept.target + kept.count, kept.count, mode, value);
        extend(boxes, core.part(axis, extent - 1, extent, -1), axis, extent - kept.target, kept.count, mode, value);
    }
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
