// Sharing boxes among the threads that the caller has lent.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The axis along which workers should share a box: the outermost that gives each a fair share, or else the longest.
inline std::size_t axis_to_share(const strided& box, index workers) noexcept
{
    std::size_t longest = 0;
    for (std::size_t axis = 0; axis < box.rank(); ++axis)
    {
        if (box.axes[axis].extent % workers == 0 || box.axes[axis].extent >= 8 * workers) return axis;
        if (box.axes[axis].extent > box.axes[longest].extent) longest = axis;
    }
    return longest;
}

/// A cut of boxes of one shape into a part for each worker.
struct box_shares
{
    index workers = 1;
    std::size_t axis = 0;
    index extent = 1;  ///< of that axis

    /// `cost` is the job's size in bytes.
    box_shares(const strided& box, index cost) noexcept : workers(detail::workers_for(cost, box.count()))
    {
        if (workers == 1) return;
        axis = axis_to_share(box, workers);
        extent = box.axes[axis].extent;
        workers = smaller(workers, extent);
    }

    /// Cuts a box down to one worker's part.
    void narrow(strided& box, index worker) const noexcept
    {
        if (workers == 1) return;
        const index first = detail::range_start(extent, workers, worker);
        box.narrow(axis, first, detail::range_start(extent, workers, worker + 1) - first);
    }

    void run(function_ref<void(index worker)> work) const
    {
        detail::share(workers, workers, [&](index worker, index /*first*/, index /*last*/) { work(worker); });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
