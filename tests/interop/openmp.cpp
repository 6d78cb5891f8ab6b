#include <array>
#include <cstddef>
#include <thread>

#include <doctest/doctest.h>
#include <weft/interop/openmp.hpp>

#include "executor_checks.hpp"
#include "refusal.hpp"

TEST_CASE("the OpenMP executor runs each task once") { check_runs_each_task_once(weft::openmp_executor{3}); }

TEST_CASE("weft's work goes through the OpenMP executor") { check_transposes_in_parallel(weft::openmp_executor{3}); }

TEST_CASE("the OpenMP executor uses the threads that it is asked for")
{
    CHECK(weft::openmp_executor{}.concurrency() == static_cast<std::size_t>(omp_get_max_threads()));

    const weft::openmp_executor two{2};
    std::array<std::thread::id, 2> threads;
    two.parallel_for(2, [&](std::size_t i) { threads.at(i) = std::this_thread::get_id(); });
    CHECK(two.concurrency() == 2);
    CHECK(threads[0] != threads[1]);

    CHECK(refusal_from([] { return weft::openmp_executor{0}; })
          == "invalid_argument: weft::openmp_executor: needs at least 1 thread, not 0");
}
