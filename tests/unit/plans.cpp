// Prepared plans.
#include <thread>
#include <vector>

#include "../examples/04_decoder.hpp"
#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("plans");

TEST_CASE("plans of random chains give what the eager calls give, and allocate nothing")
{
    CHECK(run_trials(drive::prepared_chain, {.bytes = 1024, .fenced = true}, 1500).matched == 1500);
    CHECK(run_trials(drive::prepared_chain, {.bytes = 16384}, 150, 10000).matched == 150);
    CHECK(run_trials(drive::prepared_chain, {.bytes = i64{1} << 21, .large = true}, 8, 20000).matched == 8);
}

namespace
{
const auto lookup = [](auto table, auto tokens, auto bias) { return weft::take(table, tokens, 0) + bias; };

weft::prepared_plan<float, float, i64, float> lookup_plan()
{
    // These tensors die here, and their indices are not valid.
    return weft::prepare(lookup, writable_with<float>({2, 2}), floats({3, 2}), positions({2}, {99, 99}), floats({2}));
}
}  // namespace

TEST_CASE("a plan runs on tensors or pointers, with indices among them")
{
    const auto plan = lookup_plan();
    xt::xarray<float, xt::layout_type::row_major> out = xt::zeros<float>({2, 2});
    plan(out, counting({3, 2}), positions({2}, {2, 0}), floats({2}, {10, 20}));
    CHECK(text_of(weft::as_view(out)) == "[2, 2] 15 26 11 22");
    const i64 tokens[] = {1, -1};
    plan(out.data(), counting({3, 2}).origin(), tokens, floats({2}));
    CHECK(text_of(weft::as_view(out)) == "[2, 2] 3 4 5 6");
}

TEST_CASE("a plan refuses another layout, a null pointer and a bad index, and writes nothing")
{
    const auto plan = lookup_plan();
    const auto out = writable_with<float>({2, 2});
    const auto table = counting({3, 2});
    const auto tokens = positions({2});
    const auto bias = floats({2});
    CHECK(WEFT_REFUSAL(plan(out, counting({4, 2}), tokens, bias))
          == "shape_mismatch, weft::prepare: input 0 has shape [4, 2] and strides [2, 1], but the plan was prepared "
             "for shape [3, 2] and strides [2, 1]");
    CHECK(WEFT_REFUSAL(plan(weft::transpose(out), table, tokens, bias))
          == "invalid_argument, weft::prepare: the destination has shape [2, 2] and strides [1, 2], but the plan was "
             "prepared for shape [2, 2] and strides [2, 1]");
    CHECK(WEFT_REFUSAL(plan(out, table, tokens, floats({1, 2})))
              .starts_with("rank_mismatch, weft::prepare: input 2 has"));
    CHECK(WEFT_REFUSAL(plan(out, table, nullptr, bias))
          == "invalid_argument, weft::prepare: the pointer to input 1 is null");
    CHECK(WEFT_REFUSAL(plan(out, table, positions({2}, {0, 3}), bias))
              .starts_with("index_out_of_range, weft::take: index 3"));
    CHECK(WEFT_REFUSAL(decltype(lookup_plan())()(out, table, tokens, bias))
          == "invalid_argument, weft::prepare: this plan is empty, or has been moved from");
    CHECK(text_of(out) == "[2, 2] 0 0 0 0");
    CHECK(WEFT_REFUSAL(weft::prepare(lookup, writable_with<float>({3}), table, tokens, bias))
              .starts_with("rank_mismatch, weft::prepare:"));
}

TEST_CASE("the transformer tutorial's decoding step allocates nothing")
{
    const auto cache = writable_with<float>({8, 16, 64});
    const Decoder decoder(counting({100, 512}), cache);
    const float angles[64] = {};
    const allocation_watch watch;
    for (i64 position = 0; position < 16; ++position) decoder.step(99 - position, position, angles);
    const std::size_t allocations = watch.count();
    CHECK(allocations == 0);
    CHECK(cache(7, 15, 63) == doctest::Approx(1.0059).epsilon(1e-4));
}

TEST_CASE("a plan allocates nothing for the buffers of a transposition or a flat compress")
{
    for (const i64 side : {i64{256}, long_side + 1})
    {
        const auto x = counting({side, side});
        const auto out = writable_with<float>({side, side});
        const auto plan = weft::prepare([](auto a) { return weft::transpose(a); }, out, x);
        CHECK(bytes_allocated_by([&] { plan(out, x); }) == 0);
        CHECK(out(0, 1) == static_cast<float>(side + 1));
    }
    const auto x = counting({100, 100});
    const auto keep = holding<bool>({3}, {true, false, true});
    const auto kept = writable_with<float>({2});
    const auto plan = weft::prepare([&](auto a) { return weft::compress(weft::transpose(a), keep); }, kept, x);
    CHECK(bytes_allocated_by([&] { plan(kept, x); }) == 0);
    CHECK(text_of(kept) == "[2] 1 201");
}

TEST_CASE("preparing reads no values, so it cannot divide by them")
{
    const auto out = writable_with<int>({5000});
    const auto x = writable_with<int>({5000});
    const auto plan = weft::prepare([](auto a) { return 12 / a; }, out, x);
    x.fill(4);
    plan(out, x);
    CHECK(out(4999) == 3);

    int calls = 0;
    const auto divide = [&calls](int old, int update) { return ++calls, old / update; };
    const auto dividing = weft::prepare([&](auto a) { return weft::put(a, {7}, 2, 0, divide); }, out, x);
    CHECK(calls == 0);
    dividing(out, x);
    CHECK((calls == 1 && out(7) == 2 && out(8) == 4));
}

TEST_CASE("a tensor that the job names is read by every run")
{
    xt::xarray<i64> starts{0};
    const auto out = writable_with<float>({2});
    const auto plan =
        weft::prepare([&](auto x) { return weft::dynamic_slice(x, weft::lazy(starts), {2}); }, out, counting({5}));
    starts(0) = 2;
    plan(out, counting({5}));
    CHECK(text_of(out) == "[2] 3 4");
}

TEST_CASE("a job cannot look at its inputs' values, nor hand them on")
{
    const auto out = writable_with<float>({2});
    const std::string refusal = "this pipeline reads an input of a prepared job, so only that plan can run it";
    CHECK(WEFT_REFUSAL(weft::prepare([](auto x) { return weft::eval(x); }, out, counting({2}))).ends_with(refusal));
    weft::pipeline<float> escaped;
    static_cast<void>(weft::prepare([&](auto x) { return escaped = x; }, out, counting({2})));
    CHECK(WEFT_REFUSAL(weft::prepare([&] { return escaped; }, out)).ends_with(refusal));
    CHECK(WEFT_REFUSAL(weft::nonzero(escaped)).ends_with(refusal));
}

TEST_CASE("a shape that depends on values is that of the example")
{
    const auto out = writable_with<float>({2});
    const auto plan = weft::prepare([](auto x) { return weft::compress(x, x > 0.0F); }, out, floats({3}, {1, 0, 1}));
    plan(out, floats({3}, {0, 7, 8}));
    CHECK(text_of(out) == "[2] 7 8");
    CHECK(WEFT_REFUSAL(plan(out, counting({3})))
              .starts_with("shape_mismatch, weft::compress: the result now has shape [3]"));

    const auto total = weft::prepare([](auto x) { return weft::sum(weft::nonzero(x)); }, out, floats({3}));
    total(out, floats({3}));
    CHECK(text_of(out) == "[2] 0 0");
    CHECK(WEFT_REFUSAL(total(out, counting({3})))
              .starts_with("shape_mismatch, weft::nonzero: the result now has shape [1, 3]"));
}

TEST_CASE("copies of a plan run at once, in place, and a new thread's first run allocates nothing")
{
    const auto job = [](auto x) { return weft::flip(x) + weft::top_k(x, 1, 1).values; };
    const auto plan = weft::prepare(job, writable_with<float>({300, 400}), floats({300, 400}));
    const auto want = weft::eval(job(counting({300, 400})));
    const auto run = [&want](const auto& own, bool& is_right) {
        const auto x = writable_counting({300, 400});
        is_right = bytes_allocated_by([&] { own(x, x); }) == 0 && x == want;
    };
    bool are_right[2] = {};
    std::thread first([&, own = plan] { run(own, are_right[0]); });
    std::thread second([&, own = plan] { run(own, are_right[1]); });
    first.join();
    second.join();
    CHECK((are_right[0] && are_right[1]));
}

TEST_CASE("a long product in a pipeline or a plan is taken again from first to last")
{
    const auto x = counting({1 << 20});
    const auto job = [](auto numbers) { return weft::prod(numbers - 1.0F); };
    CHECK(weft::eval(job(weft::lazy(x)))() == 0);
    const auto out = writable_with<float>({}, {7});
    auto plan = weft::prepare(job, out, x);
    CHECK(bytes_allocated_by([&] { plan(out, x); }) == 0);
    CHECK(out() == 0);
}

TEST_SUITE_END();
}  // namespace support
