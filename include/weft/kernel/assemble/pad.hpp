// Padding, as one box for the source and a few for the borders.
#pragma once

#include "weft/infer/pad.hpp"
#include "weft/kernel/copy/box_batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The source's elements that survive the cropping, and where they land.
struct pad_job
{
    const strided& to;
    const detail::padding& plan;
    pad_mode mode;
    const void* value;
    strided from;
    strided core;
    detail::axis_set unpadded;
    index borders = 0;
    bool has_gaps = false;

    pad_job(const strided& target, const strided& source, const detail::padding& padding, pad_mode how,
            const void* filler) noexcept
        : to(target), plan(padding), mode(how), value(filler), from(source), core(target)
    {
        for (std::size_t axis = 0; axis < to.rank(); ++axis)
        {
            const detail::padded_axis& kept = plan.axes[axis];
            from.narrow(axis, kept.source, kept.count);
            core.narrow(axis, kept.target, kept.count, kept.step);
            has_gaps = has_gaps || kept.step > 1;
            if (kept.count == to.axes[axis].extent) unpadded.add(axis);
            else borders += 2;
        }
    }
};

/// For the constant mode: fills everything, and then puts the source's elements in.
WEFT_NOINLINE inline void pad_filled_first(box_batch& boxes, const pad_job& job)
{
    byte filler[filler_bytes]{};
    const bool joins_gaps = job.to.count() > tuning::unplanned_moves && job.to.is_packed();
    for (index i = 0; joins_gaps && i < filler_bytes; ++i)
        filler[i] = i < job.to.width ? static_cast<const byte*>(job.value)[i] : filler[i - job.to.width];
    boxes.add(job.to, job.to.filled_with(job.value));
    boxes.add(job.core, job.from, joins_gaps ? filler : nullptr);
    boxes.finish();
}

/// Fills `line` along `axis` from element `known` on, given that the elements before it are written and that the last
/// `extent` of those are the source's.
WEFT_NOINLINE inline void extend(box_batch& boxes, const strided& line, std::size_t axis, index known, index extent,
                                 pad_mode mode, const void* value)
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

/// Each axis extends all that the axes before it have written, so the corners need no boxes of their own.
inline void pad_borders(box_batch& boxes, pad_job& job)
{
    strided& known = job.core;
    boxes.add(known, job.from);
    for (std::size_t axis = known.rank(); axis-- > 0;)
    {
        const detail::padded_axis& kept = job.plan.axes[axis];
        const auto [extent, stride] = known.axes[axis] = job.to.axes[axis];
        known.origin -= kept.target * stride;
        extend(boxes, known, axis, kept.target + kept.count, kept.count, job.mode, job.value);
        extend(boxes, known.part(axis, extent - 1, extent, -1), axis, extent - kept.target, kept.count, job.mode,
               job.value);
    }
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
