// The front of the reductions: which strategy takes a job.
#pragma once

#include "weft/kernel/reduce/pairwise.hpp"
#include "weft/kernel/reduce/typed.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether rows of so many terms leave a loop along them too little to do between one result and the next.
inline bool are_few_terms(const reduce_job& job, index terms) noexcept
{
    if (job.op.locates) return terms < tuning::least_searched_row;
    return terms < smaller(vector_bytes, tuning::least_reduced_row) / job.op.width;
}

/// Whether a loop across rows where they lie has enough to do in each row and each plane.
inline bool crossing_pays(const reduce_job& job, const reduce_plan& plan) noexcept
{
    const index length = smaller(job.last_kept().extent, plan.tiles.most_elements()) * job.op.width;
    const index least_length = plan.leaves.size < most_crossed_rows ? lane_bytes / 2 : vector_bytes / 2;
    return length >= least_length && length * plan.leaves.size >= tuning::least_reduced_plane;
}

/// Returns the plan of the strategy that it chooses.
WEFT_NOINLINE inline reduce_plan choose(const reduce_job& job) noexcept
{
    using enum reduce_strategy;
    const index lanes = vector_bytes / job.op.width;
    const index few = tuning::least_reduced_leaf / job.op.width;
    const bool is_tiny = job.x().count() <= few;
    const auto suits = [&](const reduce_plan& plan, bool fills_lanes) {
        return picks(plan.strategy, is_tiny || (fills_lanes && plan.leaf_elements() >= few));
    };
    if (fold_for(job) > 1)
        if (const reduce_plan plan = plan_folded_rows(job);
            picks(folded_rows, plan.leaves.size >= tuning::joined_vectors * plan.fold))
            return plan;
    const bool has_long_rows = !are_few_terms(job, job.last_reduced().extent);
    if (can_reduce_short_rows(job))
        if (const reduce_plan plan = plan_short_rows(job); suits(plan, has_long_rows)) return plan;
    if (can_reduce_along(job))
        if (const reduce_plan plan = plan_along_rows(job); suits(plan, has_long_rows)) return plan;
    if (can_reduce_across(job))
        if (const reduce_plan plan = plan_across_rows(job); suits(plan, crossing_pays(job, plan))) return plan;

    // A staged leaf keeps the direction that it has in memory, unless that would make its rows short.
    const reduce_plan plan = plan_staged(job, staged_along);
    const index results = plan.tiles.most_elements();
    const index terms = plan.leaves.most_elements();
    const bool is_along_in_memory = job.distance(job.x().rank() - 1) < job.distance(job.kept_axes - 1);
    const bool is_narrow = results == 1 || (job.op.locates && results < lanes);
    const bool crosses = are_few_terms(job, terms) ? results > terms : !is_along_in_memory && !is_narrow;
    return picks(staged_across, crosses) || !picks(staged_along) ? plan_staged_across(job) : plan;
}

WEFT_NOINLINE WEFT_KERNEL void reduce_with(const strided& out, const source& x, const reduce_kernels& op)
{
    const scratch boxes(reduce_job::bytes_for(x));
    const reduce_job job(out, x, op, boxes.data());
    const reduce_plan plan = choose(job);
    taken(plan.strategy);
    reduce_pairwise(job, plan);
}

class bound_reduction
{
public:
    bound_reduction(const strided& out, const source& x, const reduce_kernels& op, state_memory memory)
        : op_(op), job_(out, x, op_, memory(reduce_job::bytes_for(x))), plan_(choose(job_)),
          shifts_{job_.out().origin - out.origin, job_.x().origin - x.boxes[0].origin},
          worker_(job_, plan_, memory(reduce_worker::bytes_for(job_, plan_))), loop_(worker_.as_one_call(block_)),
          bytes_(job_.out().bytes())
    {
    }

    void run(const bound_call& call)
    {
        byte* const first = call.origins[1] + shifts_[1];
        if (loop_ != nullptr) return call_once(call.origins[0] + shifts_[0], first);
        worker_.follow(reinterpret_cast<index>(first) - reinterpret_cast<index>(job_.x().origin));
        job_.place_at(call.origins[0] + shifts_[0], first);
        for (index number = 0; number < plan_.tiles.count; ++number)
        {
            const reduce_piece tile = plan_.tiles[number];
            worker_.write(tile, worker_.join_leaves(tile, 0, plan_.leaves.count));
        }
    }

private:
    void call_once(byte* to, const byte* first) noexcept
    {
        const auto moved = reinterpret_cast<std::uintptr_t>(first) - reinterpret_cast<std::uintptr_t>(block_.from);
        block_.readable = {block_.readable.first + moved, block_.readable.end + moved};
        block_.from = first;
        byte* const totals = worker_.ends_exactly(block_) ? to : worker_.totals();
        loop_(totals, block_);
        if (op_.adjust != nullptr) op_.adjust(to, totals, bytes_, job_.terms);
        else if (totals != to) std::memcpy(to, totals, static_cast<std::size_t>(bytes_));
    }

    reduce_kernels op_;
    reduce_job job_;
    reduce_plan plan_;
    std::array<index, 2> shifts_;  ///< how far the job has moved the origins
    reduce_worker worker_;
    reduce_block block_;
    reduce_loop loop_;  ///< null unless one call of it does everything
    index bytes_;
};

WEFT_NOINLINE WEFT_KERNEL bound_kernel bind_reduce_with(const strided& out, const strided& x, const reduce_kernels& op,
                                                        state_memory memory)
{
    strided box = x;
    return bound<bound_reduction>(memory, out, source{{&box, 1}, nullptr, x.width}, op, memory);
}
}  // namespace weft::kernel::inline WEFT_ISA
