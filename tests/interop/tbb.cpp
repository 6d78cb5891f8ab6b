#include <doctest/doctest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_group.h>
#include <weft/interop/tbb.hpp>

#include "executor_checks.hpp"

namespace
{
template <class Test>
void with_three_threads(const Test& test)
{
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 3);
    tbb::task_arena(3).execute(test);
}
}  // namespace

TEST_CASE("the oneTBB executor runs each task once") { check_runs_each_task_once(weft::tbb_executor{}); }

TEST_CASE("the oneTBB executor takes its concurrency from the caller's arena")
{
    with_three_threads([] { CHECK(weft::tbb_executor{}.concurrency() == 3); });
    tbb::task_arena(1).execute([] { CHECK(weft::tbb_executor{}.concurrency() == 1); });
}

TEST_CASE("weft's work goes through the oneTBB executor")
{
    with_three_threads([] { check_transposes_in_parallel(weft::tbb_executor{}); });
}

TEST_CASE("a call that has begun finishes even in a cancelled task group")
{
    tbb::task_group group;
    const auto status = group.run_and_wait([&] {
        group.cancel();
        check_runs_each_task_once(weft::tbb_executor{});
    });
    CHECK(status == tbb::canceled);
}
