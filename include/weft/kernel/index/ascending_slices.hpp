// Taking slices along one axis in ascending order: those that a condition keeps, or each a given number of times.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/index/lists.hpp"
#include "weft/kernel/index/move_windows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Gathers slices of `from` along `axis` into the next places of `to`, a chunk at a time.
class slice_collector
{
public:
    WEFT_NOINLINE slice_collector(const strided& to, const strided& from, std::size_t axis) noexcept
        : list_{from.origin, to.origin, places_, from.axes[axis].stride, to.axes[axis].stride, 0, 0}
    {
        list_.ascends = true;
        plan_.plan(from.part(axis, 0, 1), to.part(axis, 0, 1), to.axes[axis].stride, false);
    }

    void add(index slice, index times)
    {
        for (; times > 0; --times)
        {
            if (list_.count == tuning::local_chunk) finish();
            places_[list_.count++] = slice;
        }
    }

    /// Adds slice `first + i` for each bit `i` that is set.
    void add_marked(index first, std::uint64_t bits)
    {
        if (list_.count + 64 > tuning::local_chunk) finish();
        index* next = places_ + list_.count;
        list_.count += std::popcount(bits);
        for (; bits != 0; bits &= bits - 1) *next++ = first + std::countr_zero(bits);
    }

    void finish()
    {
        if (list_.count == 0) return;
        window_list chunk = list_;
        chunk.known = chunk.count;
        chunk.windows += done_ * chunk.step;
        run_list(plan_, chunk, &gather_windows, true);
        done_ += std::exchange(list_.count, 0);
    }

private:
    window_plan plan_;
    index places_[tuning::local_chunk];
    window_list list_;
    index done_ = 0;
};

WEFT_KERNEL void repeat_each(const strided& to, const strided& from, std::size_t axis, std::span<const index> counts)
{
    slice_collector slices(to, from, axis);
    for (std::size_t i = 0; i < counts.size(); ++i) slices.add(static_cast<index>(i), counts[i]);
    slices.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
