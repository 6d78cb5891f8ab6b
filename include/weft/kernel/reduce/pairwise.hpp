// Running a plan. The leaves of each tile are joined as a binary tree, which keeps sums accurate in every layout.
// Workers take whole subtrees, so their number changes no bit.
#pragma once

#include <bit>

#include "weft/kernel/reduce/short_rows.hpp"
#include "weft/kernel/reduce/staged_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One worker's stack of partial results, and its ways to read a leaf and to write a tile.
class reduce_worker
{
public:
    /// The bytes in one tile's partial results.
    static index slot_bytes(const reduce_job& job, const reduce_plan& plan) noexcept
    {
        return capacity(plan) * (job.op.total_width + (job.op.locates ? 2 * job.op.width : 0));
    }

    static index bytes_for(const reduce_job& job, const reduce_plan& plan) noexcept
    {
        return slots(plan) * slot_bytes(job, plan) + folding_bytes(job, plan)
               + (plan.is_staged() ? room_for<leaf_stage>() + leaf_stage::bytes_for(job, plan) : 0);
    }

    reduce_worker(const reduce_job& job, const reduce_plan& plan, byte* memory) noexcept
        : job_(job), plan_(plan), readable_(addresses_of(job.x())), slot_bytes_(slot_bytes(job, plan)), spare_(memory),
          stack_(memory + slot_bytes_), folding_(memory + slots(plan) * slot_bytes_)
    {
        memory = folding_ + folding_bytes(job, plan);
        if (plan.is_staged()) stage_ = &emplace<leaf_stage>(memory, job, plan, memory + room_for<leaf_stage>());
    }

    /// Joins `count` partial results of a tile, which `make(to, i)` writes, and returns where their total is.
    /// As in a binary counter, two subtrees are joined as soon as they are the same size.
    byte* join(const reduce_piece& tile, index count, function_ref<void(byte*, index)> make) const
    {
        byte* top = stack_;
        for (index i = 0;; top += slot_bytes_)
        {
            make(top, i);
            for (index carry = i; carry % 2 == 1; carry /= 2) merge(top -= slot_bytes_, tile);
            if (++i == count || (job_.op.are_settled != nullptr && job_.op.are_settled(top, tile.elements))) break;
        }
        while (top != stack_) merge(top -= slot_bytes_, tile);
        return stack_;
    }

    byte* join_leaves(const reduce_piece& tile, index first, index count) const
    {
        if (count == 1) return reduce_leaf(stack_, tile, plan_.leaves[first]), stack_;
        return join(tile, count, [&](byte* to, index i) { reduce_leaf(to, tile, plan_.leaves[first + i]); });
    }

    /// Whether the job is one call of a loop on the input where it lies, whose results need only be adjusted and
    /// stored. If so, that is set up.
    reduce_loop as_one_call(reduce_block& block) const noexcept
    {
        const reduce_kernels& op = job_.op;
        if (plan_.tiles.count > 1 || plan_.leaves.count > 1 || plan_.is_staged() || plan_.fold > 1
            || op.promote != nullptr || op.leave != nullptr || op.locates || !job_.out().is_packed())
            return nullptr;
        block = empty_block();
        block.readable = readable_;
        read_in_place(block, plan_.tiles[0], plan_.leaves[0]);
        return plan_.runs_along() ? loop_along(block) : op.across;
    }

    /// Whether that call stores nothing after its results.
    bool ends_exactly(const reduce_block& block) const noexcept
    {
        return !plan_.runs_along() && block.length % vector_bytes == 0;
    }

    byte* totals() const noexcept { return stack_; }

    /// For a job whose input has moved so many bytes.
    void follow(index distance) noexcept
    {
        readable_.first += static_cast<std::uintptr_t>(distance);
        readable_.end += static_cast<std::uintptr_t>(distance);
    }

    /// Turns a tile's totals into results.
    WEFT_NOINLINE void write(const reduce_piece& tile, byte* totals) noexcept
    {
        const reduce_kernels& op = job_.op;
        const index bytes = tile.elements * op.total_width;
        if (tile.length != planned_length_) plan_write(tile);
        byte* const place = job_.out().origin + plan_.tiles.offset(job_.out(), tile);
        byte* const to = is_packed_ ? place : spare_;
        if (op.adjust != nullptr) op.adjust(op.leave != nullptr ? totals : to, totals, bytes, job_.terms);
        if (op.leave != nullptr) op.leave(to, totals, tile.elements);
        else if (op.adjust == nullptr) std::memcpy(to, totals, static_cast<std::size_t>(bytes));
        if (!is_packed_) copy_.run(place, spare_);
    }

private:
    /// With room for the last vector to overhang, and in whole cache lines for any width.
    static index capacity(const reduce_plan& plan) noexcept
    {
        return round_up(plan.tiles.most_elements() + vector_bytes, cache_line);
    }

    /// One for each level of the tree, and a spare one.
    static index slots(const reduce_plan& plan) noexcept
    {
        return 65 - std::countl_zero(static_cast<std::uint64_t>(plan.leaves.count));
    }

    reduce_block empty_block() const noexcept
    {
        return {.flipped_bits = job_.op.flipped_bits, .capacity = capacity(plan_)};
    }

    void merge(byte* earlier, const reduce_piece& tile) const noexcept
    {
        reduce_block both = empty_block();
        both.from = earlier;
        both.rows = {2, slot_bytes_};
        both.length = tile.elements * job_.op.total_width;
        job_.op.merge(earlier, both);
    }

    void read_in_place(reduce_block& block, const reduce_piece& tile, const reduce_piece& leaf) const noexcept
    {
        const strided& x = job_.x();
        const dimension kept{tile.length, x.axes[plan_.tiles.axis].stride};
        const bool is_along = plan_.runs_along();
        const bool has_planes = plan_.tiles.axis + 1 < job_.kept_axes;
        block.from = x.origin + plan_.tiles.offset(x, tile) + plan_.leaves.offset(x, leaf);
        block.input_bytes = static_cast<index>(readable_.end - readable_.first);
        block.rows = is_along ? kept : dimension{leaf.length, job_.last_reduced().stride};
        block.length = (is_along ? leaf.length : has_planes ? plan_.tiles.inner : tile.length) * x.width;
        if (has_planes) block.planes = kept;
    }

    reduce_loop loop_along(const reduce_block& block) const noexcept
    {
        return plan_.strategy != reduce_strategy::along_rows && is_short_row(block.length) ? job_.op.along_short
                                                                                           : job_.op.along;
    }

    WEFT_NOINLINE void reduce_leaf(byte* to, const reduce_piece& tile, const reduce_piece& leaf) const
    {
        const reduce_kernels& op = job_.op;
        reduce_block block = empty_block();
        block.readable = readable_;
        block.first_place = leaf.start;
        if (stage_ != nullptr) stage_->read(block, tile, leaf);
        else read_in_place(block, tile, leaf);

        byte* const results = op.promote != nullptr ? spare_ : to;
        if (!plan_.runs_along()) reduce_folded(results, block, op.across, plan_.fold, folding_);
        else loop_along(block)(results, block);
        if (op.promote != nullptr) op.promote(to, spare_, tile.elements);
    }

    WEFT_NOINLINE void plan_write(const reduce_piece& tile) noexcept
    {
        planned_length_ = tile.length;
        strided part = job_.out();
        plan_.tiles.narrow(part, tile);
        is_packed_ = part.is_packed();
        if (!is_packed_) copy_.plan(part, part.packed(spare_, part.width));
    }

    const reduce_job& job_;
    const reduce_plan& plan_;
    address_range readable_;
    index slot_bytes_;
    byte* spare_;
    byte* stack_;
    byte* folding_;
    leaf_stage* stage_ = nullptr;
    index planned_length_ = 0;  ///< of the tiles that `copy_` is for
    bool is_packed_ = false;
    copy_plan copy_;
};

/// How many leaves of a tile make one task: all of them, or a power of two if the tiles are too few to share.
inline index leaves_per_task(const reduce_plan& plan, index workers) noexcept
{
    const index tasks_per_tile = workers == 1 ? 1 : ceil_div(tuning::reduction_tasks * workers, plan.tiles.count);
    if (tasks_per_tile == 1) return plan.leaves.count;
    index leaves = 1;
    while (2 * leaves <= plan.leaves.count / tasks_per_tile) leaves *= 2;
    return leaves;
}

WEFT_NOINLINE inline void reduce_pairwise(const reduce_job& job, const reduce_plan& plan)
{
    const index workers = detail::workers_for(job.input_bytes(), plan.tiles.count * plan.leaves.count);
    const index leaves = leaves_per_task(plan, workers);
    const index subtrees = ceil_div(plan.leaves.count, leaves);
    const index tasks = plan.tiles.count * subtrees;
    const index slot_bytes = reduce_worker::slot_bytes(job, plan);
    const index worker_bytes = room_for<reduce_worker>() + reduce_worker::bytes_for(job, plan);
    const scratch memory(workers * worker_bytes + (subtrees > 1 ? tasks * slot_bytes : 0));
    byte* const subtotals = memory.data() + workers * worker_bytes;
    const auto start = [&](index number) -> reduce_worker& {
        byte* own = memory.data() + number * worker_bytes;
        return emplace<reduce_worker>(own, job, plan, own + room_for<reduce_worker>());
    };

    detail::share(workers, tasks, [&](index number, index first, index last) {
        reduce_worker& worker = start(number);
        for (index task = first; task < last; ++task)
        {
            const reduce_piece tile = plan.tiles[task / subtrees];
            const index leaf = task % subtrees * leaves;
            byte* const totals = worker.join_leaves(tile, leaf, smaller(leaves, plan.leaves.count - leaf));
            if (subtrees == 1) worker.write(tile, totals);
            else std::memcpy(subtotals + task * slot_bytes, totals, static_cast<std::size_t>(slot_bytes));
        }
    });
    if (subtrees == 1) return;

    reduce_worker& worker = start(0);
    for (index number = 0; number < plan.tiles.count; ++number)
    {
        const auto fetch = [&](byte* to, index i) {
            std::memcpy(to, subtotals + (number * subtrees + i) * slot_bytes, static_cast<std::size_t>(slot_bytes));
        };
        worker.write(plan.tiles[number], worker.join(plan.tiles[number], subtrees, fetch));
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
