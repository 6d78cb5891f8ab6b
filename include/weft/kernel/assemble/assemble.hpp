// The front of the assembly kernels, which build a tensor from whole pieces of others.
#pragma once

#include "weft/kernel/assemble/boxes.hpp"
#include "weft/kernel/assemble/narrow_parts.hpp"
#include "weft/kernel/assemble/pad.hpp"
#include "weft/kernel/assemble/shuffled_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
enum class join_strategy : std::uint8_t
{
    boxes,
    pattern,
    planes
};

/// If the choice is a pattern, its `tables` have been made.
inline join_strategy choose(const narrow_parts& parts, pattern& tables, steering<join_strategy> steer) noexcept
{
    const bool is_long = parts.rows >= tuning::interleaved_rows;
    if (steer.picks(join_strategy::pattern, is_long) && parts.fit(tables)) return join_strategy::pattern;
    if (parts.are_planes() && steer.picks(join_strategy::planes, is_long && parts.pieces[0].width <= 2))
        return join_strategy::planes;
    return join_strategy::boxes;
}

inline join_strategy concatenate_by(steering<join_strategy> steer, const strided& to, part_list part_at,
                                    std::size_t count, std::size_t axis)
{
    const narrow_parts parts(to, part_at, count, axis);
    pattern tables;
    const join_strategy chosen = choose(parts, tables, steer);
    if (chosen == join_strategy::pattern) tables.run({1, {}}, to.origin, parts.base);
    else if (chosen == join_strategy::planes) interleave_planes(to.origin, parts);
    else concatenate_boxes(to, part_at, count, axis);
    return chosen;
}

inline void concatenate(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
{
    if (to.count() <= tuning::unplanned_moves) concatenate_boxes(to, part_at, count, axis);
    else concatenate_by({}, to, part_at, count, axis);
}

enum class roll_strategy : std::uint8_t
{
    boxes,
    shuffled_rows
};

inline roll_strategy roll_by(steering<roll_strategy> steer, const strided& to, const strided& from, const dims& offsets)
{
    using enum roll_strategy;
    const bool has_one_worker = detail::workers_for(to.bytes(), to.count()) == 1;
    const index least_rows = steer.forces(shuffled_rows) ? 1 : tuning::shuffled_copy_rows;
    if (steer.picks(shuffled_rows, has_one_worker) && try_rolling_rows(to, from, offsets, least_rows))
        return shuffled_rows;
    roll_boxes(to, from, offsets);
    return boxes;
}

inline void roll(const strided& to, const strided& from, const dims& offsets) { roll_by({}, to, from, offsets); }

enum class pad_strategy : std::uint8_t
{
    borders,
    filled_first
};

inline pad_strategy choose(const pad_job& job, steering<pad_strategy> steer) noexcept
{
    if (job.has_gaps || job.core.count() == 0) return pad_strategy::filled_first;

    // The borders of short rows are hardly more than gaps.
    const std::size_t rank = job.to.rank();
    const bool short_rows =
        rank > 1 && !job.unpadded.has(rank - 1) && job.to.axes.back().extent * job.to.width <= tuning::near_step;
    const bool fills = job.mode == pad_mode::constant && steer.picks(pad_strategy::filled_first, short_rows);
    return fills ? pad_strategy::filled_first : pad_strategy::borders;
}

inline pad_strategy pad_by(steering<pad_strategy> steer, const strided& to, const strided& from,
                           const detail::padding& plan, pad_mode mode, const void* value)
{
    pad_job job(to, from, plan, mode, value);
    const pad_strategy chosen = choose(job, steer);
    box_batch boxes(to, job.unpadded, job.borders + 1);
    if (chosen == pad_strategy::filled_first) pad_filled_first(boxes, job);
    else pad_borders(boxes, job);
    return chosen;
}

inline void pad(const strided& to, const strided& from, const detail::padding& plan, pad_mode mode, const void* value)
{
    pad_by({}, to, from, plan, mode, value);
}
}  // namespace weft::kernel::inline WEFT_ISA
