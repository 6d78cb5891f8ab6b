// What each operation does with a pipeline, and what a pipeline promises.
#include <ranges>
#include <sstream>
#include <vector>

#include <xtensor/core/xnoalias.hpp>
#include <xtensor/core/xvectorize.hpp>
#include <xtensor/views/xview.hpp>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("pipelines");

TEST_CASE("random chains give what the eager calls give")
{
    CHECK(run_trials(drive::pipeline_chain, {.bytes = 1024, .fenced = true}, 3000).matched == 3000);
    CHECK(run_trials(drive::pipeline_chain, {.bytes = 16384}, 300, 10000).matched == 300);
    CHECK(run_trials(drive::pipeline_chain, {.bytes = i64{1} << 21, .large = true}, 12, 20000).matched == 12);
}

namespace
{
template <class T, class Borrows>
[[gnu::noinline]] std::string text_of_run(const weft::pipeline<T, Borrows>& result)
{
    return text_of(weft::eval(result));
}

weft::pipeline<float> doubled(const weft::pipeline<float>& x) { return x * 2.0F; }
}  // namespace

/// `x` is a view in the first call, and a pipeline in the second, which must return one.
#define WEFT_CHECK_PIPED(input, ...)                                                                                   \
    {                                                                                                                  \
        const auto call = [&](const auto& x) { return __VA_ARGS__; };                                                  \
        CHECK(text_of_run(call(weft::lazy(input))) == text_of(call(input)));                                           \
    }

TEST_CASE("every view operation takes a pipeline")
{
    const auto a = counting({2, 1, 3});
    WEFT_CHECK_PIPED(a, weft::reverse(weft::permute_dims(weft::swapaxes(x, 0, 2), {1, 0, 2}), -1));
    WEFT_CHECK_PIPED(a, weft::flip(weft::moveaxis(weft::transpose(x), 0, 1)));
    WEFT_CHECK_PIPED(a, weft::slice_axes(weft::slice(x, {0, 0, 1}, {2, 1, 3}), {0}, {1}, {}));
    WEFT_CHECK_PIPED(a, weft::expand_dims(weft::squeeze(weft::squeeze(x, 1)), 0));
    WEFT_CHECK_PIPED(a, weft::broadcast_in_dim(weft::broadcast(x, {2, 2, 3}), {2, 2, 3, 2}, {0, 1, 2}));
    WEFT_CHECK_PIPED(a, weft::flatten(weft::reshape_view(x, {3, 2})));
    WEFT_CHECK_PIPED(a, weft::dynamic_slice(x, {1, 0, 5}, {1, 1, 2}));
    WEFT_CHECK_PIPED(a, weft::split(x, 2, -1).at(1));
    WEFT_CHECK_PIPED(a, weft::unstack(x, 0).at(1));
    CHECK(text_of_run(weft::transpose(weft::select(weft::lazy(a) + 1.0F, 1, 0))) == "[3, 2] 2 5 3 6 4 7");
}

TEST_CASE("so do the operations without a box rule")
{
    const auto a = floats({2, 3}, {4, 0, 6, 1, 5, 0});
    const auto at = positions({2, 1}, {1, 0});
    const auto flags = holding<bool>({3}, {true, false, true});
    const weft::gather_dims rows{{1}, {0}, {0}, 1, {1, 3}};
    WEFT_CHECK_PIPED(a, weft::gather(x, at, rows));
    WEFT_CHECK_PIPED(a, weft::gather_nd(x, {1, 1}));
    WEFT_CHECK_PIPED(a, weft::take_along_axis(x, at, 1));
    WEFT_CHECK_PIPED(a, weft::scatter(x, at, a, {{1}, {0}, {0}, 1}, weft::combine::add));
    WEFT_CHECK_PIPED(a, weft::scatter_nd(a, at, x));
    WEFT_CHECK_PIPED(a, weft::put(x, -1, 9, 1));
    WEFT_CHECK_PIPED(a, weft::put_along_axis(x, at, 9, 1, weft::bounds::clamp));
    WEFT_CHECK_PIPED(a, weft::dynamic_update_slice(x, floats({1, 2}, {8, 9}), {1, 1}));
    WEFT_CHECK_PIPED(a, weft::compress(x, flags, 1));
    WEFT_CHECK_PIPED(a, weft::nonzero(x));
    WEFT_CHECK_PIPED(a, weft::top_k(x, 2, 1).values);
    WEFT_CHECK_PIPED(a, weft::bottom_k(x, 2, 1).indices);
    WEFT_CHECK_PIPED(a, weft::col2im(weft::expand_dims(x, 0), {4}, {.block_shape = {2}}));
    WEFT_CHECK_PIPED(positions({1, 1, 2}, {1, 2}), weft::max_unpool(counting({1, 1, 2}), x, {{2}, {2}}));
    WEFT_CHECK_PIPED(flags, weft::compress(a, x));
}

TEST_CASE("and the other reductions and pools, in their own result types")
{
    const auto a = holding<std::uint8_t>({2, 3}, {200, 0, 100, 1, 5, 1});
    WEFT_CHECK_PIPED(a, weft::sum(x));
    WEFT_CHECK_PIPED(a, weft::prod(x, 0));
    WEFT_CHECK_PIPED(a, weft::mean(x, {1}, weft::keep_dims));
    WEFT_CHECK_PIPED(a, weft::amin(x, 1));
    WEFT_CHECK_PIPED(a, weft::all(x, 1));
    WEFT_CHECK_PIPED(a, weft::any(x > 100, 1));
    WEFT_CHECK_PIPED(a, weft::argmin(x, 1, weft::ties::last));
    WEFT_CHECK_PIPED(floats({0, 2}), weft::amax(x, 0));
    WEFT_CHECK_PIPED(counting({1, 1, 5}), weft::adaptive_average_pool(x, {3}));
    WEFT_CHECK_PIPED(counting({1, 1, 5}), weft::max_pool_with_indices(x, {{2}}).values);
}

TEST_CASE("indices may be a list, an integer, a range or a pipeline")
{
    const auto a = counting({4});
    std::vector<int> named{3, 0};
    const auto picked = weft::take(weft::lazy(a), named, 0);
    named[1] = 1;
    CHECK(text_of_run(picked) == "[2] 4 2");
    CHECK(text_of_run(weft::take(weft::lazy(a), {-1, 0}, 0)) == "[2] 4 1");
    CHECK(text_of_run(weft::take(weft::lazy(a), std::uint8_t{2}, 0)) == "[] 3");
    CHECK(text_of_run(weft::take(a, weft::lazy(a) - 2.0F, 0)) == "[4] 4 1 2 3");
    CHECK(text_of_run(weft::take(weft::lazy(floats({0})), {5}, 0, weft::bounds::drop)) == "[1] 0");
}

TEST_CASE("lists mix pipelines, expressions and plain tensors")
{
    const auto a = counting({2});
    const auto p = weft::lazy(a);
    CHECK(text_of_run(weft::concatenate({a, -p, xt::xarray<float>{7}}, 0)) == "[5] 1 2 -1 -2 7");
    CHECK(text_of_run(weft::stack(std::vector{p, doubled(p)}, 1)) == "[2, 2] 1 2 2 4");
    const auto out = writable_with<float>({4});
    weft::concatenate_into(out, {p * p, a}, 0);
    CHECK(text_of(out) == "[4] 1 4 1 2");
}

TEST_CASE("a pipeline runs when it is assigned in any way, and reads its inputs then")
{
    xt::xarray<float> x{1, 2};
    const weft::pipeline<float> p = doubled(x);
    x(0) = 5;
    xt::xarray<float> y = p;
    CHECK(text_of(y) == "[2] 10 4");
    y += p;
    xt::noalias(y) -= p + 1.0F;
    CHECK(text_of(y) == "[2] 9 3");

    xt::xarray<double> doubles = xt::zeros<double>({2, 2});
    xt::view(doubles, 1) = p;
    CHECK(text_of(doubles) == "[2, 2] 0 0 10 4");
    weft::assign(doubles, weft::expand_dims(p, {0, 1}));
    CHECK(text_of(doubles) == "[2, 2] 10 4 10 4");
    weft::roll_into(y, p, 1, 0);
    CHECK(text_of(y) == "[2] 4 10");
    weft::cumsum_into(y, p, 0);
    CHECK(text_of(y) == "[2] 10 14");
    CHECK((p.shape(-1) == 2 && p.size() == 2 && weft::pipeline<float>().extents() == dims{0}));
}

TEST_CASE("a pipeline keeps temporaries, scalars and functions")
{
    const auto build = [] {
        const float scale = 10;
        const auto offset = [table = std::vector<float>{100, 200}](float v) { return v + table[v > 20 ? 1 : 0]; };
        const auto p = weft::lazy(xt::xarray<float>{1, 2, 3});
        const auto sum = p * scale + xt::xarray<float>{1};
        return weft::take(xt::vectorize(decltype(offset)(offset))(sum), std::vector<int>{2, 0}, 0);
    };
    const weft::pipeline<float> p = build();
    const std::vector<float> rubbish(64, -1);
    CHECK(text_of_run(p) == "[2] 231 111");
}

TEST_CASE("an expression that a function returns keeps the function's parameters")
{
    const auto affine = [](weft::pipeline<float> x, float scale) { return x * scale + x; };
    const auto first = affine(counting({2}), 2);
    const auto second = affine(floats({2}), 7);
    CHECK(text_of(weft::eval(first + second)) == "[2] 3 6");
}

TEST_CASE("arguments are refused at the call, under the operation's name")
{
    const auto a = counting({2, 3});
    const auto p = weft::lazy(a);
    CHECK(WEFT_REFUSAL(weft::transpose(p, {0, 0})) == WEFT_REFUSAL(weft::transpose(a, {0, 0})));
    CHECK(WEFT_REFUSAL(weft::reshape(p, {4})) == WEFT_REFUSAL(weft::reshape(a, {4})));
    CHECK(WEFT_REFUSAL(weft::max_pool(p, {{2}})) == WEFT_REFUSAL(weft::max_pool(a, {{2}})));
    CHECK(WEFT_REFUSAL(weft::pad(p, {.low = {-9, 0}})) == WEFT_REFUSAL(weft::pad(a, {.low = {-9, 0}})));
    CHECK(WEFT_REFUSAL(weft::tile(p, {huge, huge})) == WEFT_REFUSAL(weft::tile(a, {huge, huge})));
    CHECK(WEFT_REFUSAL(weft::put(p, {0}, a, 1)) == WEFT_REFUSAL(weft::put(a, {0}, a, 1)));
    CHECK(WEFT_REFUSAL(weft::sum(p + floats({2}), 0))
          == "shape_mismatch, weft::sum: operands of shapes [2, 3] and [2] do not broadcast together");
    CHECK(WEFT_REFUSAL(weft::roll_into(writable_with<float>({3}), p, 1, 0))
          == WEFT_REFUSAL(weft::roll_into(writable_with<float>({3}), a, 1, 0)));
}

TEST_CASE("a bad index in the last tile leaves the destination as it was")
{
    const auto at = writable_with<i64>({100'000});
    const auto out = writable_with<float>({100'000, 4});
    const auto p = weft::take(weft::lazy(counting({3, 4})), weft::lazy(at) + 1, 0) + 1.0F;
    at(99'999) = 2;
    CHECK(WEFT_REFUSAL(weft::assign(out, p))
          == "index_out_of_range, weft::take: index 3 is outside -3 to 2, the range for axis 0 of shape [3, 4]");
    CHECK(weft::amax(out)() == 0);
}

TEST_CASE("a result whose shape has changed with the values is refused")
{
    const auto x = writable_with<float>({3}, {1, 0, 2});
    const auto p = weft::nonzero(weft::lazy(x));
    x(1) = 5;
    CHECK(WEFT_REFUSAL(weft::eval(p))
          == "shape_mismatch, weft::nonzero: the result now has shape [1, 3], but had [1, 2] when the pipeline was "
             "built");
}

TEST_CASE("so is one that was empty, whatever is made of it")
{
    const auto x = writable_with<float>({3});
    const auto none = weft::compress(weft::lazy(x), weft::lazy(x) > 0.0F);
    const auto image = weft::expand_dims(none, {1, 2, 3});
    const std::pair<weft::pipeline<float>, std::string> uses[] = {
        {none, "[0]"},
        {weft::sum(none * 2.0F), "[] 0"},
        {weft::concatenate({none, counting({2})}, 0), "[2] 1 2"},
        {weft::pad(weft::tile(none, {2}), {.low = {1}}, 7), "[1] 7"},
        {weft::pad(image, {.low = {0, 1, 0, 0}}), "[0, 2, 1, 1]"},
        {weft::depth_to_space(image, 1), "[0, 1, 1, 1]"},
        {weft::im2col(image, {.block_shape = {1, 1}}), "[0, 1, 1]"},
        {weft::resize(image, {.sizes = {2}, .axes = {3}}), "[0, 1, 1, 2]"},
        {xt::cast<float>(weft::argmax(image, 1)), "[0, 1, 1]"},
        {weft::top_k(weft::cumsum(image, 0), 1, 1).values, "[0, 1, 1, 1]"}};
    for (const auto& use : uses) CHECK(text_of_run(use.first) == use.second);
    x(1) = 5;
    for (const auto& use : uses)
        CHECK(WEFT_REFUSAL(weft::eval(use.first))
                  .starts_with("shape_mismatch, weft::compress: the result now has shape [1], but had [0]"));
}

TEST_CASE("a bad index is refused even if the result is empty")
{
    const auto a = floats({3, 0});
    const auto p = weft::lazy(a);
    CHECK(WEFT_REFUSAL(weft::eval(weft::gather_nd(p, {7}))) == WEFT_REFUSAL(weft::gather_nd(a, {7})));
    CHECK(WEFT_REFUSAL(weft::eval(weft::put(p, {7}, 1, 0))) == WEFT_REFUSAL(weft::put(a, {7}, 1, 0)));
    CHECK(WEFT_REFUSAL(weft::eval(weft::sum(weft::take(p, {7}, 0)))) == WEFT_REFUSAL(weft::take(a, {7}, 0)));
    CHECK(text_of_run(weft::put(p, {2}, 1, 0)) == "[3, 0]");
}

TEST_CASE("the destination may be a leaf")
{
    const auto x = writable_counting({600, 600});
    const auto want = weft::eval(weft::roll(x, 300, 0) + weft::transpose(x));
    weft::assign(x, weft::roll(weft::lazy(x), 300, 0) + weft::transpose(weft::lazy(x)));
    CHECK((x == want));
}

TEST_CASE("bytes are resized in tiles to the very values of one call")
{
    auto frame = writable_with<std::uint8_t>({301, 203, 3});
    unsigned next = 1;
    for (std::uint8_t& value : frame) value = static_cast<std::uint8_t>((next = next * 1664525 + 1013904223) >> 24);
    for (const weft::resize_mode mode : {weft::resize_mode::linear, weft::resize_mode::cubic})
    {
        const weft::resize_options options{.sizes = {801, 95}, .axes = {0, 1}, .mode = mode, .antialias = true};
        const auto p = xt::cast<float>(weft::transpose(weft::resize(weft::lazy(frame), options), {2, 0, 1}));
        CHECK(weft::explain(p).find("1 tile of") == std::string::npos);
        CHECK((weft::eval(p) == xt::cast<float>(weft::transpose(weft::resize(frame, options), {2, 0, 1}))));
    }
}

#undef WEFT_CHECK_PIPED

static_assert(!std::ranges::range<weft::pipeline<float>>, "generic code must not try to walk one");
static_assert(!std::is_convertible_v<decltype(weft::pipeline<std::uint8_t>() / 255.0F), weft::pipeline<std::uint8_t>>,
              "or a call that is overloaded on the element type would be ambiguous");

TEST_CASE("a pipeline is assigned to a container that exists")
{
    const weft::pipeline<float> x = xt::xarray<float>{1, 2};
    xt::xarray<float> out{0};
    out = x;
    out += x;
    CHECK(out == xt::xarray<float>{2, 4});
}

TEST_CASE("a pipeline prints its shape and its stages")
{
    const weft::pipeline<float> x = xt::xarray<float>{{1, 2, 3}, {4, 5, 6}};
    const auto text = [](const auto& printed) {
        std::ostringstream out;
        out << printed;
        return out.str();
    };
    CHECK(text(weft::transpose(x)) == "pipeline of shape [3, 2]\n  #0 tensor [2, 3]");
    CHECK(
        text(x - weft::amax(x, 1, weft::keep_dims))
        == "pipeline of shape [2, 3]\n  #0 tensor [2, 3]\n  #1 amax [2, 1] of #0\n  #2 element-wise [2, 3] of #0, #1");
}

TEST_SUITE_END();
}  // namespace support
