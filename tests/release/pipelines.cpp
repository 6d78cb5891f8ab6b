// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Pipelines and prepared plans.

#include <weft/weft.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <xtensor/core/xmath.hpp>

#include <doctest/doctest.h>

#include "release/common.hpp"

namespace
{
/// Whether `piped` is a pipeline, and runs to the result of the eager call.
template <class T, weft::tensor X>
bool runs_to(const weft::pipeline<T>& piped, const X& eager)
{
    return weft::eval(piped) == weft::eval(eager);
}

weft::pipeline<float> softmax(const weft::pipeline<float>& x)
{
    const auto powers = weft::lazy(xt::exp(x - weft::amax(x, -1, weft::keep_dims)));
    return powers / weft::sum(powers, -1, weft::keep_dims);
}
}  // namespace

// Holds an operation on a pipeline of `x` against the same call on `x`. The second macro does so for its `_into` form
// too.
#define CHECK_PIPED(name, x, ...) CHECK(runs_to(weft::name(weft::lazy(x), __VA_ARGS__), weft::name(x, __VA_ARGS__)))
#define CHECK_PIPED_INTO(name, x, ...)                                                                                 \
    {                                                                                                                  \
        const auto eager = weft::name(x, __VA_ARGS__);                                                                 \
        CHECK(runs_to(weft::name(weft::lazy(x), __VA_ARGS__), eager));                                                 \
        auto out = eager;                                                                                              \
        out.fill(1);                                                                                                   \
        weft::name##_into(out, weft::lazy(x), __VA_ARGS__);                                                            \
        CHECK(out == eager);                                                                                           \
    }

TEST_CASE("0.1.0: making and running a pipeline")
{
    static_assert(weft::max_pipeline_depth == 10'000);
    floats x{{{1, -2, 3, -4}}};
    const weft::pipeline<float> peaks = weft::max_pool(xt::abs(weft::lazy(x)), pairs);
    CHECK((peaks.extents() == dims{1, 1, 2} && peaks.shape()[2] == 2 && peaks.dimension() == 3 && peaks.size() == 2));

    floats out = weft::concatenate({peaks, -peaks}, -1);
    CHECK(is(out, {1, 1, 4}, {2, 4, -2, -4}));
    x(0, 0, 0) = 9;
    out = peaks;
    CHECK(is(out, {1, 1, 2}, {9, 4}));
    weft::assign(out, peaks * 2.0F);
    CHECK(is(out, {1, 1, 2}, {18, 8}));
    weft::assign(x, weft::flip(weft::lazy(x)));
    CHECK(is(x, {1, 1, 4}, {-4, 3, -2, 9}));

    const floats scores{{3, 3}, {0, 0}};
    const weft::pipeline<float> kept = softmax(floats(scores));
    CHECK(is(weft::eval(kept), {2, 2}, {0.5, 0.5, 0.5, 0.5}));
    CHECK(weft::eval(softmax(scores)) == weft::eval(kept));
    CHECK(weft::eval(softmax(weft::flip(scores))) == weft::eval(kept));

    // The text may change between releases.
    const std::string text = weft::explain(kept);
    CHECK(!text.empty());
}

TEST_CASE("0.1.0: views of a pipeline")
{
    const floats x = counting({2, 1, 3});
    const weft::pipeline<float> p = weft::lazy(x);
    CHECK_PIPED(slice, x, {0, 0, 0}, {2, 1, 3}, {1, 1, 2});
    CHECK_PIPED(slice_axis, x, 2, 1, std::nullopt);
    CHECK_PIPED(slice_axes, x, {0, 2}, {1, 0}, {2, -1});
    CHECK_PIPED(select, x, 2, -1);
    CHECK_PIPED(dynamic_slice, x, {9, 0, 1}, {1, 1, 2});
    CHECK_PIPED(sliding_windows, x, {2}, {2});
    CHECK_PIPED(transpose, x, {2, 0, 1});
    CHECK_PIPED(permute_dims, x, {2, 0, 1});
    CHECK_PIPED(swapaxes, x, 0, 2);
    CHECK_PIPED(moveaxis, x, 0, 2);
    CHECK_PIPED(reverse, x, 0);
    CHECK_PIPED(flip, x, {2});
    CHECK_PIPED(reshape, x, {-1}, weft::order::column_major);
    CHECK_PIPED(reshape_view, x, {3, 2});
    CHECK_PIPED(flatten, x, 1);
    CHECK_PIPED(squeeze, x, 1);
    CHECK_PIPED(expand_dims, x, 0);
    CHECK_PIPED(broadcast, x, {2, 2, 3});
    CHECK_PIPED(broadcast_in_dim, x, {3, 2, 2}, {2, 1, 0});
    CHECK_PIPED(broadcast_along_axis, x, 1, 2);
    CHECK(runs_to(weft::flatten(weft::transpose(p)), weft::flatten(weft::transpose(x))));
    CHECK(runs_to(weft::squeeze(p), weft::squeeze(x)));
    CHECK(runs_to(weft::split(p, 2, 2).at(1), weft::split(x, 2, 2).at(1)));
    CHECK(runs_to(weft::unstack(p, 0).at(1), weft::unstack(x, 0).at(1)));
}

TEST_CASE("0.1.0: assembly in a pipeline")
{
    const floats x = counting({1, 4, 2, 2});
    const weft::pipeline<float> p = weft::lazy(x);
    CHECK_PIPED_INTO(tile, x, {2});
    CHECK_PIPED_INTO(repeat, x, 2, 1);
    CHECK_PIPED_INTO(repeat, x, {2, 0}, 2);
    CHECK_PIPED_INTO(roll, x, 1, 1);
    CHECK_PIPED_INTO(pad, x, {.low = {0, 0, 1, 0}}, 9);
    CHECK_PIPED_INTO(depth_to_space, x, 2);
    CHECK_PIPED_INTO(space_to_depth, x, 2);
    CHECK(runs_to(weft::stack({p, p}, 1), weft::stack({x, x}, 1)));

    const std::vector<weft::pipeline<float>> parts{p, p};
    CHECK(runs_to(weft::concatenate(parts, 0), weft::concatenate({x, x}, 0)));
    floats out = counting({2, 4, 2, 2});
    weft::concatenate_into(out, parts, 0);
    CHECK(out == weft::concatenate({x, x}, 0));
    out = counting({2, 1, 4, 2, 2});
    weft::stack_into(out, {p, p}, 0);
    CHECK(out == weft::stack({x, x}, 0));
}

TEST_CASE("0.1.0: indexing in a pipeline")
{
    const floats x = counting({2, 3});
    const floats row{{7, 8, 9}};
    const xt::xarray<bool> mask{false, true};
    const auto column = weft::reshape(xt::xarray<int>{1, 0}, {2, 1});
    CHECK_PIPED_INTO(take, x, {1}, 0);
    CHECK_PIPED_INTO(take_along_axis, x, column, 1);
    CHECK_PIPED_INTO(gather_nd, x, column);
    CHECK_PIPED_INTO(gather, x, column, gather_rows);
    CHECK_PIPED(compress, x, weft::as_view(mask), 0);
    CHECK_PIPED(put, x, {1}, weft::as_view(row), 0);
    CHECK_PIPED(put_along_axis, x, column, 2, 1, combine::multiply);
    CHECK_PIPED(scatter_nd, x, {1, 9}, 2, combine::min, bounds::clamp);
    CHECK_PIPED(scatter, x, column, weft::as_view(x), scatter_rows, combine::add);
    CHECK_PIPED(dynamic_update_slice, x, weft::as_view(row), {1, 0});

    // Any argument may be the pipeline, and indices are read and checked at the run.
    longs at{1};
    const weft::pipeline<float> picked = weft::take(weft::as_view(x), weft::lazy(at), 0);
    CHECK(is(weft::eval(picked), {1, 3}, {3, 4, 5}));
    at(0) = 2;
    CHECK(is_refused(weft::error_kind::index_out_of_range, [&] { static_cast<void>(weft::eval(picked)); }));
}

TEST_CASE("0.1.0: windows and resizing in a pipeline")
{
    const floats x = counting({1, 1, 4});
    const floats columns = counting({1, 2, 3});
    CHECK_PIPED_INTO(max_pool, x, pairs);
    CHECK_PIPED_INTO(average_pool, x, pairs);
    CHECK_PIPED_INTO(im2col, x, blocks);
    CHECK_PIPED_INTO(col2im, columns, {4}, blocks);
    CHECK_PIPED_INTO(resize, x, {.sizes = {8}, .axes = {2}});
    CHECK_PIPED_INTO(adaptive_average_pool, x, {2});
    CHECK_PIPED_INTO(adaptive_max_pool, x, {2});

    const weft::indexed_pipelines<float> best = weft::max_pool_with_indices(weft::lazy(x), pairs);
    CHECK(is(weft::eval(best.values), {1, 1, 2}, {1, 3}));
    CHECK(is<std::int64_t>(weft::eval(best.indices), {1, 1, 2}, {1, 3}));
    CHECK(runs_to(weft::max_unpool(best.values, best.indices, pairs), floats{{{0, 1, 0, 3}}}));

    auto [greatest, places] = weft::max_pool_with_indices(counting({1, 1, 2}), {.kernel_shape = {1}});
    weft::max_pool_with_indices_into(greatest, places, weft::lazy(x), pairs);
    CHECK((runs_to(best.values, greatest) && runs_to(best.indices, places)));
}

TEST_CASE("0.1.0: reductions, ranks and scans in a pipeline")
{
    const floats x{{0, 0}, {6, 2}};
    const weft::pipeline<float> p = weft::lazy(x);
    CHECK_PIPED_INTO(sum, x, 1);
    CHECK_PIPED_INTO(prod, x, 1);
    CHECK_PIPED_INTO(mean, x, {1}, weft::keep_dims);
    CHECK_PIPED_INTO(amax, x, weft::keep_dims);
    CHECK_PIPED_INTO(amin, x, 1);
    CHECK_PIPED_INTO(any, x, 1);
    CHECK_PIPED_INTO(all, x, 1);
    CHECK_PIPED_INTO(argmax, x, 1);
    CHECK_PIPED_INTO(argmin, x, 1, weft::ties::first);
    CHECK_PIPED_INTO(cumsum, x, 1, {.reverse = true});
    CHECK(runs_to(weft::sum(p), weft::sum(x)));
    CHECK(runs_to(weft::nonzero(p), weft::nonzero(x)));

    const weft::indexed_pipelines<float> best = weft::top_k(p, 1, 1);
    const auto [least, places] = weft::bottom_k(p, 1, 1);
    CHECK(runs_to(best.values, weft::top_k(x, 1, 1).values));
    CHECK(runs_to(least, weft::bottom_k(x, 1, 1).values));
    CHECK(runs_to(places, weft::bottom_k(x, 1, 1).indices));

    weft::ranked<float> into = weft::bottom_k(x, 1, 1);
    weft::top_k_into(into.values, into.indices, p, 1, 1);
    CHECK((runs_to(best.values, into.values) && runs_to(best.indices, into.indices)));
    weft::bottom_k_into(into.values, into.indices, p, 1, 1);
    CHECK((runs_to(least, into.values) && runs_to(places, into.indices)));
}

#undef CHECK_PIPED
#undef CHECK_PIPED_INTO

TEST_CASE("0.1.0: prepared plans")
{
    const floats table = counting({3, 2});
    longs tokens{0, 0};
    floats scale{10, 10};
    floats out = counting({2, 2});
    const weft::prepared_plan<float, float, std::int64_t> plan = weft::prepare(
        [&](auto rows, auto at) { return weft::take(rows, at, 0) * weft::lazy(scale); }, out, table, tokens);
    CHECK(is(out, {2, 2}, {0, 1, 2, 3}));

    tokens(0) = 2;
    plan(out, table, tokens);
    CHECK(is(out, {2, 2}, {40, 50, 0, 10}));

    scale(1) = 100;
    const std::int64_t next[] = {1, 0};
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the copy is the test
    const auto copy = plan;
    copy(out.data(), table.data(), next);
    CHECK(is(out, {2, 2}, {20, 300, 0, 100}));

    CHECK_THROWS_AS(plan(weft::transpose(out), table, tokens), weft::error);
    tokens(0) = 3;
    CHECK(is_refused(weft::error_kind::index_out_of_range, [&] { plan(out, table, tokens); }));
    CHECK(is(out, {2, 2}, {20, 300, 0, 100}));

    const floats scores{{3, 3}, {0, 0}};
    weft::prepare(softmax, out, scores)(out, scores);
    CHECK(is(out, {2, 2}, {0.5, 0.5, 0.5, 0.5}));
}
