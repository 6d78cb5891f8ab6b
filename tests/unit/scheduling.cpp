// What the scheduler tiles, what it stores, and how much work and memory that takes.
#include <atomic>

#include "support/allocations.hpp"
#include "support/stack.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("scheduling");

namespace
{
using floats_piped = weft::pipeline<float>;

/// `x` itself, as a stage that counts the elements that it computes.
floats_piped counted(const floats_piped& x, std::atomic<i64>& count)
{
    return xt::make_lambda_xfunction(
        [&count](float value) { return count.fetch_add(1, std::memory_order_relaxed), value; }, x);
}

/// The most working memory that a run has at once.
template <class T>
std::size_t bytes_to_run(const weft::pipeline<T>& result)
{
    const auto out = writable_with<T>(result.extents());
    const weft::kernel::lent_memory none(nullptr, 0);
    weft::assign(out, result);
    return to_size(none.wanted());
}

bool stores_nothing(const floats_piped& result) { return weft::explain(result).find("stored") == std::string::npos; }

constexpr std::size_t memory_limit = std::size_t{2} << 20;
}  // namespace

TEST_CASE("a tiled chain takes little memory, whatever its size")
{
    const auto x = weft::lazy(weft::broadcast(counting({1, 1, 1, long_side}), {1, 1, long_side, long_side})) + 1.0F;
    const floats_piped image = x;
    const weft::pool_options square{.kernel_shape = {3, 3}, .pads = {1, 1, 1, 1}};
    for (const floats_piped& result : std::initializer_list<floats_piped>{
             weft::max_pool(weft::pad(image, {.low = {0, 0, 5, 5}, .mode = weft::pad_mode::wrap}), square),
             weft::roll(image, {1000, 7}, {2, 3}) + weft::transpose(image, {0, 1, 3, 2}),
             weft::flatten(weft::transpose(image)) * 2.0F, weft::sum(weft::im2col(image, {.block_shape = {2, 2}}), 1),
             weft::resize(weft::repeat(image, 2, 2), {.sizes = {1500, 700}, .axes = {2, 3}}),
             weft::take(image, {5, 1, 2000}, 3), image - weft::amax(image, 2, weft::keep_dims),
             xt::exp(image) / weft::sum(xt::exp(image)), weft::sum(weft::sum(image, 3), 2),
             xt::cast<float>(weft::argmax(weft::flatten(image), 0)), weft::cumsum(image, 3) * 2.0F,
             weft::top_k(image, 900, 3).values, weft::take_along_axis(image, positions({1, 1, 1, 1000}), 3),
             weft::resize(weft::lazy(floats({2'646'000})),
                          {.sizes = {960'000}, .mode = weft::resize_mode::cubic, .antialias = true})})
    {
        INFO(weft::explain(result));
        CHECK(bytes_to_run(result) <= memory_limit);
    }
}

TEST_CASE("a long reduction is done by blocks, with the same result")
{
    const auto x = writable_with<float>({3, 700'001});
    x.fill(1);
    x(1, 5) = x(1, 699'999) = x(2, 300'000) = 4;
    const floats_piped p = weft::lazy(x) * 2.0F;
    CHECK(weft::explain(weft::sum(p, 1)).find("partial results") != std::string::npos);
    CHECK(text_of(weft::eval(weft::sum(p, 1) - 1.4e6F)) == "[3] 2 14 8");
    CHECK(text_of(weft::eval(weft::amax(weft::transpose(p), 0))) == "[3] 2 8 8");
    CHECK(text_of(weft::eval(weft::argmax(p, 1))) == "[3] 0 5 300000");
    CHECK(text_of(weft::eval(weft::argmax(p, 1, weft::ties::last))) == "[3] 700000 699999 300000");
    CHECK(text_of(weft::eval(weft::mean(xt::cast<weft::float16>(p)))) == "[] 2");
    CHECK(text_of(weft::eval(weft::sum(p > 2.0F))) == "[] 3");
}

TEST_CASE("a stage with two readers is computed once")
{
    std::atomic<i64> count = 0;
    const floats_piped x = counted(counting({1024, 512}), count);
    const floats_piped result = x / weft::sum(x, 1, weft::keep_dims);
    CHECK(stores_nothing(result));
    static_cast<void>(weft::eval(result));
    CHECK(count == 1024 * 512);
}

TEST_CASE("so is one with two results")
{
    std::atomic<i64> count = 0;
    const auto [values, indices] = weft::top_k(counted(counting({1024, 512}), count), 2, 1);
    const floats_piped both = values + xt::cast<float>(indices);
    const std::string text = weft::explain(both);
    CHECK(text.find("top_k") == text.rfind("top_k"));
    CHECK(weft::eval(both)(1, 1) == 1023 + 510);
    CHECK(count == 1024 * 512);
}

TEST_CASE("long chains on rows run by strips, through edges and unlike parts, also in a plan")
{
    const weft::view<const float> x = xt::fmod(counting({7, 301, 200}), 61.0F);
    const auto tokens = weft::as_view(xt::cast<i64>(weft::reshape(x, {-1, 10})) - 30);
    const auto check_strips = [&](const auto& job) {
        const floats_piped piped = job(weft::lazy(x));
        INFO(weft::explain(piped));
        CHECK(weft::explain(piped).find(" strips of ") != std::string::npos);
        const auto want = weft::eval(job(x));
        CHECK((weft::eval(piped) == want));
        const auto out = writable_with<float>(piped.extents());
        const auto plan = weft::prepare(job, out, x);
        CHECK(bytes_allocated_by([&] { plan(out, x); }) == 0);
        CHECK((out == want));
    };
    check_strips([](const auto& a) { return a - weft::amax(a * 2.0F, -1, weft::keep_dims); });
    check_strips([](const auto& a) {
        return weft::pad(weft::roll(a * 2.0F, 3, 0), {.low = {2, 0, 0}, .high = {2, 0, 0}}, 5) + 1.0F;
    });
    check_strips([](const auto& a) { return weft::sum(weft::concatenate({a + 1.0F, weft::flip(a, 1) - a}, 0), 2); });
    const weft::pool_options window{.kernel_shape = {3, 3}, .strides = {2, 2}, .pads = {1, 1, 1, 1}};
    check_strips([&](const auto& a) { return weft::max_pool(weft::expand_dims(a, 0) - 9.0F, window); });
    check_strips([&](const auto& a) { return weft::average_pool(weft::expand_dims(a, 0) * 36.0F, window); });
    check_strips([&](const auto& a) {
        return weft::sum(weft::take(weft::slice(weft::select(a, 0, 0), {0, 0}, {31, 24}), tokens, 0), 1);
    });
}

TEST_CASE("the sums of an expression's rows store no terms, at any length")
{
    for (const i64 length : {1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 129, 511, 1000, 1025, 2049})
    {
        CAPTURE(length);
        const weft::view<const float> x = xt::fmod(counting({3, 5, length}), 13.0F);
        const weft::view<const std::uint8_t> bytes = xt::cast<std::uint8_t>(weft::flip(x, 2));
        const auto column = counting({5, 1});
        const auto check_job = [&](const auto& job) {
            const auto want = weft::eval(job(x));
            CHECK(text_of(weft::eval(job(weft::lazy(x)))) == text_of(want));
            const auto out = writable_with<float>(want.shape());
            const auto plan = weft::prepare(job, out, x);
            CHECK(bytes_allocated_by([&] { plan(out, x); }) == 0);
            CHECK((out == want));
        };
        check_job([&](const auto& a) { return weft::sum(a * weft::flip(a, 2) - column, -1); });
        check_job([&](const auto& a) { return weft::mean(a * xt::cast<float>(bytes), 2, weft::keep_dims); });
        CHECK(std::signbit(weft::eval(weft::sum(weft::lazy(x) * -0.0F, -1))(2, 4)));
    }
    const auto rows = weft::lazy(counting({4096, 256}));
    CHECK(weft::explain(weft::sum(rows * rows, 1)).find("no buffers") != std::string::npos);
}

TEST_CASE("a small pipeline computes nothing that its result does not need")
{
    const auto divisors = holding<int>({6}, {0, 1, 2, 3, 4, 0});
    const weft::pipeline<int> ratios = 12 / weft::lazy(divisors);
    const auto part = [&](i64 first) { return weft::slice_axis(ratios, 0, first, first + 3); };
    CHECK(text_of(weft::eval(part(1) + part(2) + part(1))) == "[3] 30 16 11");
}

TEST_CASE("each step of a stencil that wraps round is stored")
{
    floats_piped x = counting({512, 512});
    for (int step = 0; step < 3; ++step)
        x = weft::roll(x, 1, 0) + weft::roll(x, -1, 0) + weft::roll(x, 1, 1) + weft::roll(x, -1, 1);
    CHECK(weft::explain(x).find("too many separate parts") != std::string::npos);
}

TEST_CASE("no strip cuts the windows of a stored gather")
{
    const auto starts = weft::as_view(xt::cast<i64>(xt::fmod(counting({4000, 1}), 11.0F)));
    const weft::gather_dims rows{
        .offset_dims = {0, 2}, .start_index_map = {0}, .index_vector_dim = 1, .slice_sizes = {4, 64}};
    const auto job = [&](const auto& x) {
        return weft::eval(
            weft::dynamic_update_slice(weft::gather(x * 2.0F, starts, rows), floats({1, 1, 1}), {0, 0, 0}));
    };
    CHECK((job(weft::lazy(counting({12, 64}))) == job(counting({12, 64}))));
}

TEST_CASE("tensors far larger than memory cost nothing where little of them is read")
{
    const auto first_rows = counting({2, 8});
    const auto table = weft::wrap(first_rows.origin(), {huge, 8});
    const auto out = writable_with<float>({1, 8});
    const auto plan = weft::prepare([&](auto at) { return weft::take(table, at, 0); }, out, positions({1}));
    plan(out, positions({1}, {1}));
    CHECK(text_of(out) == "[1, 8] 9 10 11 12 13 14 15 16");
    const auto far_apart = weft::slice_axis(table, 0, 0, {}, huge / 4);
    CHECK(WEFT_REFUSAL(weft::prepare([](auto a) { return -a; }, writable_with<float>({4, 8}), far_apart))
          == "accepted");

    const weft::resize_options crop{.sizes = {huge + 1},
                                    .coordinate_transformation_mode =
                                        weft::coordinate_transformation_mode::tf_crop_and_resize,
                                    .extrapolation_value = 9,
                                    .roi = {-1.5, 2.5}};
    const floats_piped tall = weft::resize(weft::lazy(counting({2})), crop);
    CHECK(text_of(weft::eval(weft::slice_axis(tall, 0, huge / 8 * 3 - 1, huge / 8 * 3 + 1))) == "[2] 9 1");
    CHECK(text_of(weft::eval(weft::slice_axis(tall, 0, huge / 8 * 5 - 1, huge / 8 * 5 + 2))) == "[3] 2 2 9");
}

TEST_CASE("a pipeline with a put keeps within the stack's limit" * doctest::skip(!can_measure_stack))
{
    const auto out = writable_with<float>({17});
    const floats_piped result = weft::put(weft::lazy(floats({17})) + 1.0F, positions({3}, {1, 2, 40}), 1.0F, 0,
                                          weft::combine::add, weft::bounds::drop);
    weft::assign(out, result);
    CHECK(stack_used_by([&] { weft::assign(out, result); }) <= 32 << 10);
    CHECK(out(2) == 2);
}

TEST_CASE("a stage that every tile would need is stored instead")
{
    std::atomic<i64> count = 0;
    const floats_piped table = counted(counting({1024, 512}), count);
    for (const floats_piped& result : std::initializer_list<floats_piped>{
             weft::max_pool(weft::lazy(floats({8, 1, 1024, 512})) + weft::amax(table), {{2, 2}}),
             weft::take(weft::flatten(table), positions({1024, 1024}), 0) + 1.0F,
             weft::concatenate({weft::lazy(floats({4'000'000})), weft::broadcast(weft::amax(table), {400'000})}, 0)
                 + 1.0F})
    {
        INFO(weft::explain(result));
        count = 0;
        static_cast<void>(weft::eval(result));
        CHECK(count == 1024 * 512);
    }
}

TEST_CASE("the work of a long chain grows with its length, even if each stage reads the last twice")
{
    const auto work_of = [](callback<floats_piped(const floats_piped&, int)> step) {
        std::atomic<i64> count = 0;
        floats_piped x = floats({1, 1, 256, 512});
        for (int i = 0; i < 200; ++i) x = counted(step(x, i), count);
        static_cast<void>(weft::eval(x));
        return static_cast<double>(count) / (200 * 256 * 512);
    };
    CHECK(work_of([](const floats_piped& x, int) -> floats_piped { return x + x; }) == 1);
    CHECK(work_of([](const floats_piped& x, int) -> floats_piped { return x + weft::flip(x); }) < 2);
    CHECK(work_of([](const floats_piped& x, int i) -> floats_piped { return x + weft::roll(x, {i * i, i}, {2, 3}); })
          < 2);
    CHECK(work_of([](const floats_piped& x, int) -> floats_piped { return x - weft::mean(x); }) < 2);
    CHECK(work_of([](const floats_piped& x, int i) -> floats_piped {
              return x - weft::mean(x, 2 + i % 2, weft::keep_dims);
          })
          < 2);
    CHECK(work_of([](const floats_piped& x, int) { return weft::max_pool(x, {{3, 3}, {}, {1, 1, 1, 1}}); }) < 2);
}

TEST_CASE("the deepest pipeline needs little stack, and a deeper one is refused")
{
    floats_piped x = counting({2});
    for (std::size_t depth = 0; depth < weft::max_pipeline_depth; ++depth) x = x + 1.0F;
    CHECK(WEFT_REFUSAL(weft::roll(x, 1, 0))
          == "too_large, weft::roll: the pipeline would be more than 10000 stages deep; store a part of it with "
             "weft::eval");
    const auto out = writable_with<float>({2});
    const auto run_and_destroy = [&] { weft::assign(out, std::exchange(x, {})); };
    if constexpr (can_measure_stack) CHECK(stack_used_by(run_and_destroy) <= 32 << 10);
    else run_and_destroy();
    CHECK(text_of(out) == "[2] 10001 10002");
}

TEST_CASE("explain lists the stages, and the passes with what they store")
{
    const auto x = weft::lazy(counting({4, 6}));
    CHECK(weft::explain(weft::pad(weft::dynamic_update_slice(-x, x, {0, 0}), {.low = {1, 0}})) == R"(stages
  #0 tensor [4, 6]
  #1 element-wise [4, 6] of #0
  #2 tensor [2]
  #3 dynamic_update_slice [4, 6] of #1, #2, #0
  #4 constant [5, 6]
  #5 pad [5, 6] of #3, #4
  the result [5, 6] of #5
passes
  #1 element-wise: 1 tile of [4, 6], no buffers; stored whole (96 bytes) because its reader cannot run by tiles
  #3 dynamic_update_slice: 1 tile of [4, 6], no buffers; stored whole (96 bytes) because it cannot run by tiles
  the result: 1 tile of [5, 6], no buffers
It is so small that only a plan makes these passes. A run computes each stage whole.
)");
}

TEST_SUITE_END();
}  // namespace support
