// What every executor adapter must do.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <doctest/doctest.h>
#include <weft/weft.hpp>

template <weft::executor Executor>
void check_runs_each_task_once(const Executor& executor)
{
    for (const std::size_t count : {0U, 1U, 2U, 1000U})
    {
        std::vector<std::atomic<int>> runs(count);
        executor.parallel_for(count, [&](std::size_t i) { ++runs[i]; });
        for (const auto& times : runs) REQUIRE(times == 1);
    }
}

/// Passes work on to an adapter, and notes that it was given some.
template <weft::executor Executor>
struct watched
{
    Executor inner;
    std::size_t tasks = 0;

    std::size_t concurrency() const { return inner.concurrency(); }

    template <class F>
    void parallel_for(std::size_t count, const F& f)
    {
        tasks += count;
        inner.parallel_for(count, f);
    }
};

template <weft::executor Executor>
void check_transposes_in_parallel(const Executor& executor)
{
    constexpr std::size_t rows = 700;
    constexpr std::size_t columns = 900;
    std::vector<std::int32_t> x(rows * columns);
    std::vector<std::int32_t> y(x.size());
    std::iota(x.begin(), x.end(), 0);

    watched<Executor> watch{executor};
    const weft::parallel_scope scope{watch};
    weft::assign(weft::wrap(y.data(), {columns, rows}), weft::transpose(weft::wrap(x.data(), {rows, columns})));

    CHECK(watch.tasks > 1);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < y.size(); ++i) wrong += y[i] != x[i % rows * columns + i / rows] ? 1U : 0U;
    CHECK(wrong == 0);
}
