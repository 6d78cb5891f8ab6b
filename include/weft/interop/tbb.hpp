// An executor that runs weft's work on oneTBB's threads. Link to oneTBB (CMake: TBB::tbb).
#pragma once

#include <cstddef>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "weft/core/executor.hpp"

namespace weft
{
/// Uses the task arena that the calling thread is in.
///
///     weft::parallel_scope scope{weft::tbb_executor{}};
struct tbb_executor
{
    std::size_t concurrency() const { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

    template <class F>
    void parallel_for(std::size_t count, const F& f) const
    {
        // Cancelling the caller's task group must not leave a result half written.
        tbb::task_group_context uncancelled(tbb::task_group_context::isolated);

        // While it waits, this thread must not pick up an unrelated task and so enter weft a second time.
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, f, uncancelled); });
    }
};
}  // namespace weft
