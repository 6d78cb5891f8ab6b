// Reducing through a buffer that stays in the cache. Each leaf is copied, computed or converted into a matrix whose
// rows suit one of the loops. This takes any strides, any function, and rows too short to fill a vector.
#pragma once

#include "weft/kernel/map/reader.hpp"
#include "weft/kernel/reduce/folded_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A leaf takes the axes that are innermost in memory, and at most `most_terms` terms of each result.
WEFT_NOINLINE inline reduce_plan plan_staged(const reduce_job& job, reduce_strategy strategy,
                                             index most_terms = detail::max_size) noexcept
{
    const strided& x = job.x();
    const index room = tuning::staged_leaf / larger(job.op.width, job.input.width);
    const index widest = smaller(most_results(job.op), room / smaller(job.terms, tuning::least_staged_terms));
    index results = 1;
    index terms = 1;
    for (std::size_t kept = job.kept_axes, reduced = x.rank(); kept > 0 && results < widest;)
    {
        if (reduced > job.kept_axes && job.distance(reduced - 1) < job.distance(kept - 1))
            terms = smaller(terms * x.axes[--reduced].extent, smaller(most_terms, room / results));
        else results = smaller(results * x.axes[--kept].extent, smaller(widest, room / terms));
    }
    const axis_pieces tiles(x, 0, job.kept_axes, results);
    return {strategy, tiles, {x, job.kept_axes, x.rank(), smaller(most_terms, room / tiles.most_elements())}};
}

inline reduce_plan plan_staged_across(const reduce_job& job) noexcept
{
    reduce_plan plan = plan_staged(job, reduce_strategy::staged_across);
    plan.fold = fold_for(job.op, plan.leaves.most_elements(), plan.tiles.most_elements() * job.op.width);
    if (plan.leaves.most_elements() <= plan.fold * most_crossed_rows) return plan;
    return plan_staged(job, reduce_strategy::staged_across, most_crossed_rows);
}

/// One worker's buffers. They are read up to a vector past their contents.
class leaf_stage
{
public:
    static index bytes_for(const reduce_job& job, const reduce_plan& plan) noexcept
    {
        return buffer_bytes(plan, job.input.width) + (job.op.enter == nullptr ? 0 : buffer_bytes(plan, job.op.width))
               + source_reader::bytes_for(job.input);
    }

    leaf_stage(const reduce_job& job, const reduce_plan& plan, byte* memory) noexcept
        : job_(job), plan_(plan), stored_(memory), entered_(stored_ + buffer_bytes(plan, job.input.width)),
          reader_(job.input, entered_ + (job.op.enter == nullptr ? 0 : buffer_bytes(plan, job.op.width)))
    {
    }

    /// Points the block at the leaf's matrix.
    void read(reduce_block& block, const reduce_piece& tile, const reduce_piece& leaf)
    {
        const index count = tile.elements * leaf.elements;
        block.from = job_.input.function != nullptr ? computed(tile, leaf) : copied(tile, leaf);
        if (job_.op.enter != nullptr) job_.op.enter(entered_, std::exchange(block.from, entered_), count);
        if (block.from == stored_ || block.from == entered_) block.readable = {0, UINTPTR_MAX};
        const bool is_along = plan_.runs_along();
        block.length = (is_along ? leaf : tile).elements * job_.op.width;
        block.rows = {(is_along ? tile : leaf).elements, block.length};
    }

private:
    static index buffer_bytes(const reduce_plan& plan, index width) noexcept
    {
        return round_up(plan.leaf_elements() * width + vector_bytes, cache_line);
    }

    std::span<strided> parts_of(const reduce_piece& tile, const reduce_piece& leaf) noexcept
    {
        const std::span<strided> parts = reader_.begin_part();
        for (strided& part : parts)
        {
            plan_.tiles.narrow(part, tile);
            plan_.leaves.narrow(part, leaf);
        }
        return parts;
    }

    /// The buffer, in the shape of `part`.
    strided matrix_for(const strided& part) const noexcept
    {
        strided matrix = part.placed_at(stored_);
        index stride = matrix.width = job_.input.width;
        std::size_t axis = plan_.runs_along() ? part.rank() : job_.kept_axes;
        for (std::size_t done = 0; done < part.rank(); ++done)
        {
            axis = (axis == 0 ? part.rank() : axis) - 1;
            matrix.axes[axis].stride = part.axes[axis].extent == 1 ? 0 : stride;
            stride *= part.axes[axis].extent;
        }
        return matrix;
    }

    const byte* computed(const reduce_piece& tile, const reduce_piece& leaf)
    {
        reader_.read(matrix_for(parts_of(tile, leaf)[0]));
        return stored_;
    }

    /// A leaf that is already such a matrix stays where it is.
    const byte* copied(const reduce_piece& tile, const reduce_piece& leaf) noexcept
    {
        if (tile.length != planned_[0] || leaf.length != planned_[1]) plan_copy(tile, leaf);
        byte* const from = job_.x().origin + plan_.tiles.offset(job_.x(), tile) + plan_.leaves.offset(job_.x(), leaf);
        if (is_in_order_) return from;
        copy_.run(stored_, from);
        return stored_;
    }

    WEFT_NOINLINE void plan_copy(const reduce_piece& tile, const reduce_piece& leaf) noexcept
    {
        planned_ = {tile.length, leaf.length};
        const strided& part = parts_of(tile, leaf)[0];
        const strided matrix = matrix_for(part);
        is_in_order_ = true;
        for (std::size_t axis = 0; axis < part.rank(); ++axis)
            is_in_order_ = is_in_order_ && part.axes[axis].stride == matrix.axes[axis].stride;
        if (!is_in_order_) copy_.plan(matrix, part);
    }

    const reduce_job& job_;
    const reduce_plan& plan_;
    byte* stored_;
    byte* entered_;
    source_reader reader_;
    std::array<index, 2> planned_{};  ///< the lengths of the tile and the leaf that `copy_` is for
    bool is_in_order_ = false;
    copy_plan copy_;
};
}  // namespace weft::kernel::inline WEFT_ISA
