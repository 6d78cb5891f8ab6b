// What pipelines and plans refer to, and for how long.
#include <thread>
#include <vector>

#include <xtensor/containers/xadapt.hpp>
#include <xtensor/core/xvectorize.hpp>
#include <xtensor/generators/xrandom.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("lifetimes");

namespace
{
using array = xt::xarray<float, xt::layout_type::row_major>;
using float_pipeline = weft::pipeline<float>;

template <class X>
std::string values_of(const X& x)
{
    return text_of(weft::eval(x));
}

/// Puts `values` in `x`, at another address. The old elements stay readable, so a stale read gives a wrong value.
template <class Container>
Container moved_to(Container& x, Container values)
{
    std::swap(x, values);
    return values;
}

template <class X>
constexpr bool escapes = std::is_convertible_v<X, weft::pipeline<typename std::remove_cvref_t<X>::value_type>>;
}  // namespace

TEST_CASE("a pipeline follows a named container, through views of both")
{
    array x{{1, 2}, {3, 4}};
    const float_pipeline turned = weft::flip(weft::transpose(weft::lazy(x)), 1);
    const float_pipeline row = xt::view(x, 1);
    const auto both = weft::lazy(turned + xt::broadcast(x, {2, 2}));
    const array old = moved_to(x, {{10, 20}, {30, 40}});
    CHECK(values_of(turned) == "[2, 2] 30 10 40 20");
    CHECK(values_of(row) == "[2] 30 40");
    CHECK(values_of(both) == "[2, 2] 40 30 70 60");
}

TEST_CASE("a pipeline follows a vector, under an adaptor or as indices, and a tensor of starts")
{
    std::vector<float> memory{1, 2, 3};
    std::vector<int> picks{0, 1};
    xt::xarray<int> start{0};
    const float_pipeline adapted = [&] {
        auto named = xt::adapt(memory);
        return weft::lazy(named);
    }();
    const auto taken = weft::take(adapted, picks, 0);
    const auto window = weft::dynamic_slice(adapted, start, {2});
    const auto old = std::tuple(moved_to(memory, {4, 5, 6}), moved_to(picks, {2, 0}), moved_to(start, {1}));
    CHECK(values_of(taken) == "[2] 6 4");
    CHECK(values_of(window) == "[2] 5 6");
    picks.push_back(1);
    CHECK(WEFT_REFUSAL(weft::eval(taken)).starts_with("shape_mismatch, weft::assign: a container that the pipeline"));
}

TEST_CASE("a pipeline and a plan refuse a container that has changed its shape or been moved from")
{
    array x{1, 2};
    array out{7, 7};
    const float_pipeline doubled = weft::lazy(x) * 2.0F;
    const auto plan = weft::prepare([&] { return doubled; }, out);
    x = array{1, 2, 3};
    CHECK(
        WEFT_REFUSAL(weft::assign(out, doubled))
        == "shape_mismatch, weft::assign: a container that the pipeline borrows now has shape [3] and strides [1], but "
           "had shape [2] and strides [1] when the pipeline was built");
    CHECK(WEFT_REFUSAL(plan(out)).starts_with("shape_mismatch, weft::prepare: a container that the pipeline borrows"));
    CHECK(values_of(out) == "[2] 7 7");

    x = array{3, 4};
    plan(out);
    CHECK(values_of(out) == "[2] 6 8");
    const array taken = std::move(x);
    CHECK(WEFT_REFUSAL(plan(out)).ends_with("has been emptied or moved from"));
}

TEST_CASE("a plan follows the containers that its job borrows, also into its destination, and allocates nothing")
{
    array weights{1, 2, 3};
    array out{0, 0, 0};
    const array x{1, 1, 1};
    const auto plan = weft::prepare([&](auto in) { return in + weft::flip(weft::lazy(weights)); }, out, x);
    const array old = moved_to(weights, {10, 20, 30});
    const allocation_watch counted;
    plan(out, x);
    plan(weights, x);
    CHECK(counted.count() == 0);
    CHECK(values_of(out) == "[3] 31 21 11");
    CHECK(values_of(weights) == "[3] 31 21 11");
}

TEST_CASE("a plan keeps a temporary job, whose captures it may borrow")
{
    array out{0, 0};
    const auto alive = std::make_shared<int>();
    const auto plan = weft::prepare([alive, gain = array{2, 3}](auto in) { return in * weft::lazy(gain); }, out, out);
    CHECK(alive.use_count() == 2);
    plan(out, array{1, 1});
    CHECK(values_of(out) == "[2] 2 3");
}

TEST_CASE("only a borrow that is written out converts to a pipeline")
{
    array mean{1, 2};
    std::vector<float> memory{1, 2};
    std::vector<int> picks{1, 0};
    const float_pipeline p = mean;
    const weft::pipeline<int> at = xt::xarray<int>{1, 0};
    const weft::pool_options pool{.kernel_shape = {1}};
    const auto marked = weft::lazy(p - mean);

    static_assert(escapes<array&> && escapes<decltype(xt::view(mean, 0))>);
    static_assert(escapes<decltype(p - weft::lazy(mean))> && escapes<decltype(p - weft::eval(mean))>);
    static_assert(escapes<decltype(p - std::move(mean))> && escapes<decltype(p - weft::flip(mean))>);
    static_assert(escapes<decltype(p - xt::adapt(mean.data(), 2, xt::no_ownership(), mean.shape()))>);
    static_assert(escapes<decltype(weft::take(p, std::span(picks), 0))> && escapes<decltype(weft::take(p, {1}, 0))>);
    static_assert(escapes<decltype(weft::concatenate({p, array{1}}, 0))>);

    static_assert(!escapes<decltype(p - mean)> && !escapes<decltype(mean * 2.0F)> && !escapes<decltype(marked)>);
    static_assert(!escapes<decltype(p - xt::view(mean, 0))> && !escapes<decltype(p - xt::adapt(memory))>);
    static_assert(!escapes<decltype(p - xt::broadcast(mean, {2}))> && !escapes<decltype(marked * 2.0F)>);
    static_assert(!escapes<decltype(p - xt::flatten(mean))>);
    static_assert(!escapes<decltype(weft::take(p, picks, 0))> && !escapes<decltype(weft::take(mean, at, 0))>);
    static_assert(!escapes<decltype(weft::take_along_axis(mean, at, 0))>
                  && !escapes<decltype(weft::put(p, at, mean, 0))>);
    static_assert(!escapes<decltype(weft::dynamic_slice(mean, at, {1}))>);
    static_assert(!escapes<decltype(weft::concatenate({p, mean}, 0))> && !escapes<decltype(weft::stack({marked}, 0))>);
    static_assert(!escapes<decltype(weft::stack(weft::unstack(marked, 0), 0))>);
    static_assert(!escapes<decltype(weft::flip(marked))> && !escapes<decltype(weft::flatten(marked))>);
    static_assert(!escapes<decltype(weft::reshape_view(marked, {2}))> && !escapes<decltype(weft::pad(marked, {}))>);
    static_assert(!escapes<decltype(weft::sum(marked))> && !escapes<decltype(weft::any(marked))>);
    static_assert(!escapes<decltype(weft::amax(marked))> && !escapes<decltype(weft::argmax(marked, 0))>);
    static_assert(!escapes<decltype(weft::cumsum(marked, 0))> && !escapes<decltype(weft::nonzero(marked))>);
    static_assert(!escapes<decltype(weft::top_k(marked, 1, 0).indices)>);
    static_assert(!escapes<decltype(weft::compress(mean, p > 0.0F))>
                  && !escapes<decltype(weft::col2im(marked, {}, {}))>);
    static_assert(!escapes<decltype(weft::max_pool(marked, pool))>
                  && !escapes<decltype(weft::average_pool(marked, pool))>);
    static_assert(!escapes<decltype(weft::max_pool_with_indices(marked, pool).values)>);
    static_assert(!escapes<decltype(weft::max_unpool(mean, at, pool))>);

    auto running = marked;
    running = weft::concatenate({running + p, mean}, 0);
    CHECK(values_of(weft::take(running, picks, 0)) == "[2] 2 1");
}

TEST_CASE("a pipeline copies a named function")
{
    struct scaling
    {
        float gain;
        float operator()(float value) const { return value * gain; }
    };
    scaling f{2};
    const float_pipeline x = array{1, 2};
    const auto expression = xt::make_lambda_xfunction(std::as_const(f), x);
    const float_pipeline of_a_view = xt::make_lambda_xfunction(std::as_const(f), floats({2}, {1, 2}));
    const float_pipeline vectorised = xt::vectorize(f)(x);
    f.gain = 100;
    CHECK(values_of(expression) == "[2] 2 4");
    CHECK(values_of(of_a_view) == "[2] 2 4");
    CHECK(values_of(vectorised) == "[2] 2 4");
}

TEST_CASE("an expression with a pipeline in it copies the views, scalars and generators that it names")
{
    const float_pipeline x = array{1, 2};
    float gain = 2;
    weft::view<const float> seen = floats({2}, {10, 20});
    auto ramp = xt::arange<float>(2);
    auto scaled = -(seen * gain);
    const auto expression = x + xt::abs(seen * gain) + scaled + ramp;
    gain = 100;
    seen = floats({2});
    std::construct_at(&ramp, xt::arange<float>(5, 7));
    CHECK(values_of(expression) == "[2] 1 3");
}

TEST_CASE("a plan reads a span of indices at each run, and keeps a named lambda and a named braced list")
{
    std::vector<int> picks{0, 1};
    array out{0, 0};
    const auto alive = std::make_shared<int>();
    const auto plan = [&] {
        const int last = picks[1];
        const auto swapped = {last, 0};
        const auto job = [&, alive, gain = array{1, 10}](auto in) {
            return weft::take(weft::take(in, std::span(picks), 0), swapped, 0) * weft::lazy(gain);
        };
        return weft::prepare(job, out, out);
    }();
    CHECK(alive.use_count() == 2);
    picks[1] = 0;
    plan(out, array{3, 4});
    CHECK(values_of(out) == "[2] 3 30");
}

TEST_CASE("a plan follows the members of a named job that is no lambda")
{
    struct layer
    {
        const int number;
        array weights{1, 1};

        explicit layer(int given) : number(given) {}
        float_pipeline operator()(const float_pipeline& x) const { return x * weft::lazy(weights); }
    };
    layer job(0);
    array out{1, 2};
    const auto plan = weft::prepare(job, out, out);
    job.weights(1) = 5;
    plan(out, out);
    CHECK(values_of(out) == "[2] 1 10");
}

TEST_CASE("prepare refuses whatever a job would compute only once")
{
    array table{{1, 2}, {3, 4}};
    array out{0, 0};
    xt::xarray<int> position = 1;
    const xt::xarray<int> starts{1, 0};
    const auto refusal = [&](const std::function<float_pipeline()>& job) {
        return WEFT_REFUSAL(weft::prepare(job, out));
    };
    const auto blames = [&](const std::string& op, const std::function<float_pipeline()>& job) {
        return refusal(job).starts_with("invalid_argument, weft::prepare: the job's " + op + " is given no pipeline");
    };
    const float_pipeline p = array{1, 1};
    CHECK(blames("take", [&] { return p * weft::take(table, position, 0); }));
    CHECK(blames("sum", [&] { return p / weft::sum(table)(); }));
    CHECK(blames("sum", [&] {
        const float total = weft::sum(table)();
        return p / total + weft::eval(out);
    }));
    CHECK(blames("assign", [&] { return p + array(weft::flip(out) * 2.0F); }));
    CHECK(blames("put", [&] { return weft::put(out, {0}, 1, 0); }));
    CHECK(blames("put", [&] { return weft::put(array{1, 2}, position, 1, 0); }));
    CHECK(blames("select", [&] { return weft::select(table * 2.0F, 0, 0); }));
    CHECK(blames("flatten", [&] { return weft::slice(weft::flatten(weft::transpose(table)), {0}, {2}); }));
    CHECK(blames("dynamic_slice", [&] { return weft::dynamic_slice(table, starts, {1, 2}); }));

    const std::string snapshot =
        "invalid_argument, weft::prepare: an xtensor expression of shape [2], such as xt::random";
    const float_pipeline outside = xt::sum(table, {0});
    CHECK(refusal([&] { return p + xt::random::rand<float>({2}); }).starts_with(snapshot));
    CHECK(refusal([&] { return p + outside; }).starts_with(snapshot));
    CHECK(refusal([&] {
              return weft::put_inplace(out, {0}, 9, 0), p;
          }).starts_with("invalid_argument, weft::put: inside a job this would write once"));
    const weft::view<float> written = out;
    CHECK(refusal([&] { return written += 1.0F, p; }).starts_with("invalid_argument, weft::assign: inside a job"));
    CHECK(refusal([&] { return written.fill(1), p; }).starts_with("invalid_argument, weft::assign: inside a job"));
    CHECK(values_of(out) == "[2] 0 0");
}

TEST_CASE("a job may use constants, and weft::eval for a value that it wants once")
{
    array table{{1, 2}, {3, 4}};
    array out{0, 0};
    const auto job = [&] {
        const float_pipeline constants = xt::ones<float>({2}) * weft::flip(xt::arange<float>(2));
        const float_pipeline live = weft::sum(weft::lazy(table), 0);
        return constants + live + weft::eval(weft::flip(weft::sum(weft::tile(table, {2, 1}), 0)) * 10.0F)
               + weft::eval(weft::lazy(table) * weft::take(table, 0, 0))(0, 0);
    };
    const auto plan = weft::prepare(job, out);
    table(0, 0) += 1000;
    plan(out);
    CHECK(values_of(out) == "[2] 1126 87");
}

TEST_CASE("a plan refuses a second run while one is under way, and runs again afterwards")
{
    array out{0};
    array other{0};
    weft::prepared_plan<float, float> plan;
    std::string second;
    const auto meanwhile = [&](float value) {
        if (value < 0) throw std::domain_error("negative");
        if (second.empty()) std::thread([&] { second = WEFT_REFUSAL(plan(other, other)); }).join();
        return value;
    };
    plan = weft::prepare([&](auto in) { return xt::make_lambda_xfunction(meanwhile, in); }, out, out);
    CHECK_THROWS_AS(plan(out, array{-1}), std::domain_error);
    plan(out, array{5});
    CHECK(second.starts_with("invalid_argument, weft::prepare: this plan is already running"));
    CHECK(values_of(out) == "[1] 5");
}

TEST_SUITE_END();
}  // namespace support
