// Reducing along rows of a few vectors. Several rows go through one loop side by side, and their lanes are joined
// before they leave the registers.
#pragma once

#include "weft/kernel/reduce/along_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One vector in which every `Count` elements are partial results of the `Count` vectors at `totals`.
template <class Op, index Width, index Count>
WEFT_INLINE inline typename Op::values join_side_by_side(const typename Op::values* totals) noexcept
{
    if constexpr (Count == 1) return *totals;
    else
        return join_halves<Op, Width * Count / 2>(join_side_by_side<Op, Width, Count / 2>(totals),
                                                  join_side_by_side<Op, Width, Count / 2>(totals + Count / 2));
}

/// A row has at least one vector. Its last one overlaps the one before it, and is masked.
template <class Op, index Width>
WEFT_FLATTEN WEFT_NOINLINE void reduce_short_rows(byte* to, const reduce_block& given) noexcept
{
    using values = Op::values;
    constexpr index abreast = smaller(tuning::rows_abreast, vector_bytes / Width);
    const reduce_block block = given;
    const Op op(block.flipped_bits);
    const index last = block.length - vector_bytes;
    const index last_row = (block.rows.extent - 1) * block.rows.stride;
    const index repeated = round_up(last, vector_bytes) - last;
    static constexpr std::int64_t ramp[] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0};
    const auto masked = load<values>(reinterpret_cast<const byte*>(ramp + 8) - repeated);
    const values filler = op.leave(Op::identity()) & masked;
    const values wanted = ~masked;
    values joined[packed_rows / abreast + 1];
    for (index first = 0; first < block.rows.extent; first += packed_rows)
    {
        index count = 0;
        for (index next = first; next < smaller(first + packed_rows, block.rows.extent); next += abreast)
        {
            const byte* rows[abreast];
            values totals[abreast];
            unrolled<abreast>([&](std::size_t i) {
                rows[i] = block.from + smaller((next + static_cast<index>(i)) * block.rows.stride, last_row);
                totals[i] = op.enter((load<values>(rows[i] + last) & wanted) | filler);
            });
            for (index at = 0; at < last; at += vector_bytes)
                unrolled<abreast>(
                    [&](std::size_t i) { totals[i] = Op::join(op.enter(load<values>(rows[i] + at)), totals[i]); });
            joined[count++] = join_side_by_side<Op, Width, abreast>(totals);
        }
        store_joined_lanes<Width * abreast>(op, to + first * Width, joined, count);
    }
}

constexpr bool is_short_row(index length) noexcept
{
    return length >= vector_bytes && length <= tuning::longest_chain * vector_bytes;
}

inline bool can_reduce_short_rows(const reduce_job& job) noexcept
{
    return can_reduce_along(job) && is_short_row(job.last_reduced().extent * job.op.width);
}

inline reduce_plan plan_short_rows(const reduce_job& job) noexcept
{
    reduce_plan plan = plan_along_rows(job);
    plan.strategy = reduce_strategy::short_rows;
    return plan;
}
}  // namespace weft::kernel::inline WEFT_ISA
