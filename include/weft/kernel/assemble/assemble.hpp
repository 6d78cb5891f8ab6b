// The front of the assembly kernels, which build a tensor from whole pieces of others.
#pragma once

#include "weft/kernel/assemble/api.hpp"
#include "weft/kernel/assemble/boxes.hpp"
#include "weft/kernel/assemble/narrow_parts.hpp"
#include "weft/kernel/assemble/pad.hpp"
#include "weft/kernel/assemble/shuffled_rows.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
WEFT_KERNEL void concatenate(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
{
    if (to.count() <= tuning::unplanned_moves && !is_forcing()) return concatenate_boxes(to, part_at, count, axis);
    const narrow_parts parts(to, part_at, count, axis);
    pattern tables;
    const bool has_pattern = picks(join_strategy::pattern, parts.rows >= tuning::interleaved_rows) && parts.fit(tables);
    if (taken(has_pattern ? join_strategy::pattern : join_strategy::boxes) == join_strategy::pattern)
        tables.run({1, {}}, to.origin, parts.base);
    else concatenate_boxes(to, part_at, count, axis);
}

WEFT_KERNEL void roll(const strided& to, const strided& from, const dims& offsets)
{
    using enum roll_strategy;
    const bool has_one_worker = detail::workers_for(to.bytes(), to.count()) == 1;
    const index least_rows = forces(shuffled_rows) ? 1 : tuning::shuffled_copy_rows;
    const bool is_done = picks(shuffled_rows, has_one_worker) && try_rolling_rows(to, from, offsets, least_rows);
    if (taken(is_done ? shuffled_rows : boxes) == boxes) roll_boxes(to, from, offsets);
}

inline pad_strategy choose(const pad_job& job) noexcept
{
    if (job.has_gaps || job.core.count() == 0) return pad_strategy::filled_first;

    // The borders of short rows are hardly more than gaps.
    const std::size_t rank = job.to.rank();
    const bool short_rows =
        rank > 1 && !job.unpadded.has(rank - 1) && job.to.axes.back().extent * job.to.width <= tuning::near_step;
    const bool fills = job.mode == pad_mode::constant && picks(pad_strategy::filled_first, short_rows);
    return fills ? pad_strategy::filled_first : pad_strategy::borders;
}

WEFT_KERNEL void pad(const strided& to, const strided& from, const detail::padding& plan, pad_mode mode,
                     const void* value)
{
    pad_job job(to, from, plan, mode, value);
    box_batch boxes(to, job.unpadded, job.borders + 1);
    if (taken(choose(job)) == pad_strategy::filled_first) pad_filled_first(boxes, job);
    else pad_borders(boxes, job);
}
}  // namespace weft::kernel::inline WEFT_ISA
