// Calls made inside a parallel_scope.
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("threads");

namespace
{
/// Starts a thread for each task, the last task first.
struct thread_executor
{
    std::size_t concurrency() const { return threads; }

    template <class F>
    void parallel_for(std::size_t count, const F& f)
    {
        ++jobs;
        std::vector<std::thread> running;
        for (std::size_t i = count; i-- > 0;) running.emplace_back([&f, i] { f(i); });
        for (std::thread& one : running) one.join();
    }

    std::size_t threads;
    int jobs = 0;
};

/// Runs the tasks backwards on the calling thread, which exposes a dependence on their order every time.
struct backwards_executor
{
    static std::size_t concurrency() { return 7; }

    template <class F>
    void parallel_for(std::size_t count, const F& f) const
    {
        ++*jobs;
        while (count > 0) f(--count);
    }

    int* jobs;
};

constexpr settings large_tensors{.bytes = i64{3} << 18, .large = true};

void copy_a_megabyte() { weft::assign(writable_with<float>({512, 512}), weft::transpose(floats({512, 512}))); }
}  // namespace

TEST_CASE("results are bit-identical for every thread count")
{
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        // Each run is held against the reference, which settles every bit except for sums and maxima.
        const bool has_freedom =
            std::string_view(operation.name).find("pool") != std::string_view::npos || operation.run == drive::col2im
            || operation.run == drive::sum || operation.run == drive::mean || operation.run == drive::amax_and_amin
            || operation.run == drive::correlate || operation.run == drive::gaussian_blur
            || operation.run == drive::warp || operation.run == drive::grid_sample || operation.run == drive::roi_align
            || operation.run == drive::yuv_to_rgb || operation.run == drive::softmax || operation.run == drive::norm
            || operation.run == drive::spread || operation.run == drive::cumsum
            || operation.run == drive::resize_interpolating;
        const auto digest = [&] { return run_trials(operation.run, large_tensors, 4, 50000).digest; };
        const std::size_t alone = has_freedom ? digest() : 0;
        thread_executor executor{3};
        const weft::parallel_scope threaded{executor};
        const std::size_t shared = digest();
        if (!has_freedom) continue;
        int jobs = 0;
        const weft::parallel_scope backwards{backwards_executor{&jobs}};
        CHECK(shared == alone);
        CHECK(digest() == alone);
    }
}

TEST_CASE("a pipeline's tiles are shared, and no bit depends on it")
{
    const auto digest = [] { return run_trials(drive::pipeline_chain, large_tensors, 16, 50000).digest; };
    const std::size_t alone = digest();
    thread_executor executor{3};
    const weft::parallel_scope threaded{executor};
    CHECK(digest() == alone);

    const auto x = weft::lazy(counting({1024, 512})) + 1.0F;
    const auto out = writable_with<float>({1024, 512});
    const auto plan = weft::prepare([&] { return x / weft::sum(x, 1, weft::keep_dims); }, out);
    executor.jobs = 0;
    plan(out);
    CHECK(executor.jobs == 0);
    weft::assign(out, x / weft::sum(x, 1, weft::keep_dims));
    CHECK(executor.jobs == 1);
}

TEST_CASE("each kind of large job uses the executor")
{
    const auto x = counting({4, 4, 128, 256});
    const auto rows = weft::reshape_view(x, {2048, 256});
    const auto indices = positions({2048});
    const auto out = writable_with<float>({2048, 256});
    thread_executor executor{2};
    const weft::parallel_scope scope{executor};
    const auto uses_threads = [&](callback<void()> call) {
        const int before = executor.jobs;
        call();
        return executor.jobs > before;
    };
    CHECK(uses_threads([&] { weft::assign(out, weft::flip(rows)); }));
    CHECK(uses_threads([&] { weft::assign(out, rows + rows); }));
    CHECK(uses_threads([&] { weft::take_into(out, rows, indices, 0); }));
    CHECK(uses_threads([&] { weft::put_inplace(out, indices, rows, 0, weft::combine::add); }));
    CHECK(uses_threads([&] { static_cast<void>(weft::max_pool(x, {.kernel_shape = {3, 3}})); }));
    CHECK(uses_threads([&] {
        static_cast<void>(weft::max_pool(weft::reshape_view(x, {1, 1, 2048, 256}), {.kernel_shape = {3, 3}}));
    }));
    CHECK(uses_threads([&] { static_cast<void>(weft::average_pool(x, {.kernel_shape = {3, 3}})); }));
    CHECK(uses_threads([&] {
        static_cast<void>(weft::col2im(weft::reshape_view(x, {4, 4, -1}), {129, 257}, {.block_shape = {2, 2}}));
    }));
}

TEST_CASE("small jobs stay on the calling thread")
{
    thread_executor executor{8};
    const weft::parallel_scope scope{executor};
    for (const drive::named& operation : drive::writing)
    {
        INFO(std::string(operation.name));
        run_trials(operation.run, {.bytes = 256}, 20);
        CHECK(executor.jobs == 0);
    }
}

TEST_CASE("scatter keeps its order of updates")
{
    // Many updates fall on each row, and subtracting the old value makes every one's place in the order count.
    constexpr i64 count = 2000;
    constexpr i64 width = 272;
    const auto updates = counting({count, width});
    const auto indices = writable_with<i64>({count});
    std::vector<float> want(5 * width);
    for (i64 i = 0; i < count; ++i)
    {
        const i64 row = indices.origin()[i] = i * i % 7 % 5;
        for (i64 j = 0; j < width; ++j)
            want[to_size(row * width + j)] = updates.origin()[i * width + j] - want[to_size(row * width + j)];
    }
    const auto is_in_order = [&] {
        const auto got = weft::put(floats({5, width}), weft::view<const i64>(indices), updates, 0,
                                   [](float old, float update) { return update - old; });
        return std::equal(want.begin(), want.end(), got.begin());
    };
    thread_executor executor{4};
    const weft::parallel_scope threaded{executor};
    CHECK(is_in_order());
    int jobs = 0;
    const weft::parallel_scope backwards{backwards_executor{&jobs}};
    CHECK(is_in_order());
    CHECK(jobs > 0);
}

TEST_CASE("an exception from a functor reaches the caller")
{
    const auto x = counting({1024, 512});
    const auto out = writable_with<float>({1024, 512});
    const auto picky = [](float value) { return value == 400000 ? throw std::domain_error("not that one") : value; };
    thread_executor executor{3};
    const weft::parallel_scope scope{executor};
    CHECK_THROWS_WITH_AS(weft::assign(out, xt::make_lambda_xfunction(decltype(picky)(picky), x)), "not that one",
                         std::domain_error);
    CHECK_THROWS_WITH_AS(
        weft::put_inplace(out, positions({1024}), x, 0, [&](float, float update) { return picky(update); }),
        "not that one", std::domain_error);
    CHECK(executor.jobs >= 2);
}

TEST_CASE("a scope lends its executor to one thread until it ends, and scopes nest")
{
    thread_executor outer{2};
    thread_executor inner{2};
    thread_executor single{1};
    {
        const weft::parallel_scope outer_scope{outer};
        {
            const weft::parallel_scope inner_scope{inner};
            copy_a_megabyte();
            const weft::parallel_scope single_scope{single};
            copy_a_megabyte();
        }
        copy_a_megabyte();
        std::thread(copy_a_megabyte).join();
    }
    copy_a_megabyte();
    CHECK(outer.jobs == 1);
    CHECK(inner.jobs == 1);
    CHECK(single.jobs == 0);
}

TEST_CASE("threads may read the same tensors at once")
{
    const auto x = counting({1, 2, 40, 40});
    const auto work = [&] {
        return text_of(weft::max_pool(weft::flip(x), {.kernel_shape = {3, 3}, .strides = {2, 2}}));
    };
    const std::string want = work();
    std::atomic<int> right = 0;
    thread_executor{4}.parallel_for(4, [&](std::size_t) { right += work() == want ? 1 : 0; });
    CHECK(right == 4);
}

TEST_CASE("workers that each own some rows of a scatter apply every update once, and skip those that are dropped")
{
    constexpr i64 rows = 50;
    constexpr i64 length = 100;
    std::vector<i64> indices(5000);
    std::vector<float> totals(rows);
    std::vector<float> updates;
    for (std::size_t i = 0; i < indices.size(); ++i)
    {
        indices[i] = static_cast<i64>(i * i % 53);
        updates.insert(updates.end(), length, static_cast<float>(i % 7));
        if (indices[i] < rows) totals[static_cast<std::size_t>(indices[i])] += updates.back();
    }
    thread_executor executor{3};
    const weft::parallel_scope scope{executor};
    const auto out = writable_with<float>({rows, length});
    weft::put_inplace(out, indices, weft::wrap(updates.data(), {indices.size(), length}), 0, weft::combine::add,
                      weft::bounds::drop);
    CHECK(executor.jobs > 0);
    CHECK(weft::eval(out) == weft::broadcast(weft::wrap(totals.data(), {rows, 1}), {rows, length}));
}

TEST_SUITE_END();
}  // namespace support
