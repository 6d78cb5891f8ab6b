// Reducing across narrow rows that follow each other without gaps, as the points of a cloud do. Several are taken as
// one row of whole vectors, and only that row's totals are reduced as narrow rows.
#pragma once

#include "weft/kernel/reduce/across_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// How many of `rows` rows of `length` bytes to take as one. Places cannot be folded.
inline index fold_for(const reduce_kernels& op, index rows, index length) noexcept
{
    if (op.locates || length >= tuning::folded_row) return 1;
    index fold = 2;
    while (fold * length < tuning::folded_row || fold * length % vector_bytes != 0) fold *= 2;
    while (fold * length < tuning::long_folded_row && rows >= 2 * fold * tuning::least_folded_rows) fold *= 2;
    return fold;
}

inline index fold_for(const reduce_job& job) noexcept
{
    const auto [rows, step] = job.last_reduced();
    return can_reduce_across(job) && step == job.last_kept().extent * job.op.width ? fold_for(job.op, rows, step) : 1;
}

inline reduce_plan plan_folded_rows(const reduce_job& job) noexcept
{
    const index fold = fold_for(job);
    reduce_plan plan = plan_across_rows(job, fold * most_crossed_rows);
    plan.strategy = reduce_strategy::folded_rows;
    plan.fold = fold;
    return plan;
}

/// Room for one folded row, and for the narrow rows that are left over.
inline index folding_bytes(const reduce_job& job, const reduce_plan& plan) noexcept
{
    const index length = (plan.is_staged() ? plan.tiles.most_elements() : job.last_kept().extent) * job.op.width;
    return plan.fold == 1 ? 0 : round_up(2 * plan.fold * length + vector_bytes, cache_line);
}

inline void reduce_folded(byte* to, const reduce_block& block, reduce_loop across, index fold, byte* spare) noexcept
{
    const index folded_rows = block.rows.extent / fold;
    if (fold == 1 || folded_rows < 2) return across(to, block);
    const index left_over = block.rows.extent - folded_rows * fold;
    reduce_block wide = block;
    wide.planes.extent = 1;
    wide.length = fold * block.length;
    wide.rows = {folded_rows, wide.length};
    const reduce_block narrow{.from = spare,
                              .rows = {fold + left_over, block.length},
                              .length = block.length,
                              .flipped_bits = block.flipped_bits};
    for (index plane = 0; plane < block.planes.extent; ++plane)
    {
        wide.from = block.from + plane * block.planes.stride;
        across(spare, wide);
        std::memcpy(spare + wide.length, wide.from + folded_rows * wide.length,
                    static_cast<std::size_t>(left_over * block.length));
        across(to + plane * block.length, narrow);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
