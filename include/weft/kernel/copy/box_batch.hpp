// Many boxes of strided copy into one target, done together so that the target is passed over once.
#pragma once

#include "weft/infer/checker.hpp"
#include "weft/kernel/box/tile_grid.hpp"
#include "weft/kernel/copy/plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Copies boxes in the order in which they are added. Along the `shared` axes every box is whole, so the target can
/// be cut there into cached slabs, each of which gets its part of every box before the next begins. A box may read
/// what earlier ones wrote.
class box_batch
{
public:
    /// `target` must outlive the batch. `expected` is about how many boxes will come.
    box_batch(const strided& target, detail::axis_set shared, index expected, index slab_bytes = tuning::resident_tile)
        : target_(target)
    {
        if (target.bytes() > slab_bytes) cut_slabs(shared, expected, slab_bytes);
    }

    void add(const strided& to, const strided& from, const byte* filler = nullptr)
    {
        if (capacity_ > 0) keep(to, from, filler);
        else if (filler != nullptr) copy_here(to, from, filler);
        else copy(to, from);
    }

    /// Copies whatever is still waiting.
    void finish()
    {
        if (count_ > 0) copy_waiting();
    }

private:
    WEFT_NOINLINE void cut_slabs(detail::axis_set shared, index expected, index slab_bytes)
    {
        const strided& target = target_;
        index bytes = target.bytes();
        while (bytes > slab_bytes)
        {
            std::size_t outer = target.rank();
            for (std::size_t axis = 0; axis < target.rank(); ++axis)
                if (shared.has(axis) && !cut_.has(axis) && (outer == target.rank() || reach(axis) > reach(outer)))
                    outer = axis;
            if (outer == target.rank()) break;
            const index extent = target.axes[outer].extent;
            const index size = clamped(slab_bytes / (bytes / extent), 1, extent);
            if (size * reach(outer) < tuning::page) break;
            slabs_.cuts.push_back({outer, 0, 0, size});
            cut_.add(outer);
            bytes = size > 1 ? 0 : bytes / extent;
        }
        if (slabs_.cuts.empty()) return;
        capacity_ = clamped(expected, 1, tuning::batched_boxes);
        memory_ = scratch(room_for<entry>(capacity_));
        byte* free = memory_.data();
        entries_ = carve<entry>(free, capacity_);
    }

    WEFT_NOINLINE void keep(const strided& to, const strided& from, const byte* filler)
    {
        if (to.count() == 0) return;
        if (count_ == capacity_) copy_waiting();
        entry& next = entries_[count_++];
        next.to = to;
        next.from = from;
        next.filler = filler;
    }

    WEFT_NOINLINE void copy_waiting()
    {
        const std::span waiting(entries_, static_cast<std::size_t>(std::exchange(count_, 0)));
        const auto run_grid = [&](const tile_grid& grid) {
            index bytes = 0;
            for (entry& box : waiting)
            {
                const strided to = grid.first_tile(box.to);
                box.plan.plan(to, grid.first_tile(box.from), box.filler);
                bytes += smaller(to.bytes(), detail::bytes_per_worker);
            }
            const auto run_slabs = [&](index /*worker*/, index first, index last) {
                for (index slab = first; slab < last; ++slab)
                    for (const entry& box : waiting)
                        box.plan.run(box.to.origin + grid.offset(box.to, slab),
                                     box.from.origin + grid.offset(box.from, slab));
            };
            detail::share(detail::workers_for(bytes * smaller(grid.tiles(), detail::bytes_per_worker), grid.tiles()),
                          grid.tiles(), run_slabs);
        };
        for_each_grid(target_, slabs_, run_grid);
    }

    struct entry
    {
        strided to;
        strided from;
        const byte* filler;
        copy_plan plan;
    };

    index reach(std::size_t axis) const noexcept { return magnitude(target_.axes[axis].stride); }

    const strided& target_;
    tile_grid slabs_;
    detail::axis_set cut_;
    scratch memory_;
    entry* entries_ = nullptr;
    index capacity_ = 0;
    index count_ = 0;
};
}  // namespace weft::kernel::inline WEFT_ISA
