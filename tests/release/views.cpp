// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// A view's members, ownership and writes, its use with xtensor, and the operations that regroup axes.

#include <weft/weft.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xeval.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/views/xview.hpp>

#include <doctest/doctest.h>

#include "release/common.hpp"

TEST_CASE("0.1.0: a view's memory")
{
    floats x = counting({2, 3});
    const weft::view<float> row = weft::select(x, 0, 1);
    const std::span<float> elements = row.span();
    CHECK((row.is_dense() && elements.data() == &x(1, 0) && elements.size() == 3));

    weft::view<float> transposed = weft::transpose(x);
    CHECK((!transposed.is_dense() && transposed.shape(-1) == 2));
    CHECK((transposed.flat(1) == 3 && *transposed.linear_begin() == 0));
    CHECK(is_refused(weft::error_kind::invalid_argument, [&] { static_cast<void>(transposed.span()); }));
    CHECK(is_refused(weft::error_kind::axis_out_of_range, [&] { static_cast<void>(transposed.shape(2)); }));
    CHECK_THROWS_AS(transposed.at(3, 0), std::out_of_range);

    const weft::view<float> kept = weft::slice(floats{1, 2, 3}, {1}, {3});
    CHECK((kept.owner() != nullptr && is(kept, {2}, {2, 3})));
    const weft::view<const float> computed = x * 2.0F;
    CHECK((computed.owner() != nullptr && computed(1, 2) == 10));

    static_assert(std::same_as<decltype(weft::flip(std::as_const(x))), weft::view<const float>>);
    static_assert(std::same_as<decltype(weft::broadcast(x, {2, 3})), weft::view<const float>>);
    static_assert(std::same_as<decltype(weft::sliding_windows(x, {0}, {1})), weft::view<const float>>);
    static_assert(std::derived_from<decltype(weft::split(x, 2, 0)), std::vector<weft::view<float>>>);
    static_assert(std::derived_from<decltype(weft::unstack(x, 0)), std::vector<weft::view<float>>>);
}

TEST_CASE("0.1.0: what writes")
{
    floats x = counting({2, 2});
    const floats source{7, 8};
    weft::view<float> row = weft::select(x, 0, 0);
    row.fill(9);
    row(1) = 6;
    row = weft::select(x, 0, 1);
    row.assign(source);
    CHECK(is(x, {2, 2}, {9, 6, 7, 8}));
    xt::noalias(row) = weft::flip(source);
    CHECK(is(x, {2, 2}, {9, 6, 8, 7}));
    weft::assign(weft::transpose(x), source);
    CHECK(is(x, {2, 2}, {7, 7, 8, 8}));
    weft::assign(x, 1);
    weft::reshape(x, {4})(0) = 2;
    weft::flatten(x)(1) = 3;
    weft::reshape_view(row, {2, 1}) += 3.0F;
    CHECK(is(x, {2, 2}, {2, 3, 4, 4}));
    weft::roll_into(weft::select(x, 1, 0), source, 1, 0);
    CHECK(is(x, {2, 2}, {8, 3, 7, 4}));

    values memory(2);
    auto adaptor = xt::adapt(memory);
    weft::roll_into(adaptor, source, 1, 0);
    CHECK(memory == values{8, 7});
}

TEST_CASE("0.1.0: a destination may overlap its inputs")
{
    floats x{1, 2, 3, 4};
    weft::slice(x, {1}, {4}) = weft::slice(x, {0}, {3});
    CHECK(is(x, {4}, {1, 1, 2, 3}));
    x += weft::flip(x);
    CHECK(is(x, {4}, {4, 3, 3, 4}));
    weft::pad_into(x, x, {.low = {1}, .high = {-1}});
    CHECK(is(x, {4}, {0, 4, 3, 3}));
}

TEST_CASE("0.1.0: views with xtensor")
{
    const std::uint8_t pixels[] = {10, 20};
    const floats scaled = xt::cast<float>(weft::wrap(pixels, {2})) * 0.5F;
    CHECK(is(scaled, {2}, {5, 10}));

    const auto v = weft::flip(counting({2, 2}));
    CHECK(is(xt::eval(xt::make_lambda_xfunction([](float a) { return a * a; }, v)), {2, 2}, {9, 4, 1, 0}));
    const xt::xtensor<float, 2> fixed_rank = v;
    CHECK(is(fixed_rank, {2, 2}, {3, 2, 1, 0}));
    CHECK(xt::sum(v)() == 6);
    CHECK(xt::view(v, 0) == floats{3, 2});
    CHECK(xt::sort(v, 1) == floats{{2, 3}, {0, 1}});
    CHECK(xt::transpose(v).strides() == dims{-1, -2});
    CHECK(xt::swapaxes(v, 0, 1).strides() == dims{-1, -2});
    CHECK(xt::moveaxis(v, 0, 1).strides() == dims{-1, -2});
}

TEST_CASE("0.1.0: slice_axes and flatten")
{
    const floats x = counting({3, 3});
    CHECK(is(weft::slice_axes(x, {0, 1}, {1, std::nullopt}, {3, -1}), {2, 2}, {3, 4, 6, 7}));
    CHECK(is(weft::slice_axes(x, {0, 1}, {}, {}, {2, -2}), {2, 2}, {2, 0, 8, 6}));
    CHECK(is(weft::slice_axes(x, {1}, std::vector<int>{1}, dims{2}), {3, 1}, {1, 4, 7}));
    CHECK(is(weft::flatten(weft::transpose(counting({2, 2}))), {4}, {0, 2, 1, 3}));
    CHECK(is(weft::flatten(counting({2, 1, 2}), 2), {2, 2}, {0, 1, 2, 3}));

    static_assert(*infer::slice_axes({3, 3}, {0, 1}, {1, std::nullopt}, {3, -1}) == dims{2, 2});
    static_assert(*infer::slice_axes({3, 3}, {1}, {}, {}, {-2}) == dims{3, 2});
    static_assert(*infer::flatten({2, 3, 4}) == dims{24} && *infer::flatten({2, 3, 4}, 1) == dims{2, 12});
}

TEST_CASE("0.1.0: depth_to_space and space_to_depth")
{
    constexpr weft::depth_mode crd = weft::depth_mode::crd;
    const floats deep = counting({1, 8, 1, 1});
    const floats wide = counting({1, 2, 2, 2});
    const values same{0, 1, 2, 3, 4, 5, 6, 7};
    CHECK(both_are(weft::depth_to_space(deep, 2), [&](floats& out) { weft::depth_to_space_into(out, deep, 2); },
                   {1, 2, 2, 2}, {0, 2, 4, 6, 1, 3, 5, 7}));
    CHECK(both_are(weft::space_to_depth(wide, 2), [&](floats& out) { weft::space_to_depth_into(out, wide, 2); },
                   {1, 8, 1, 1}, {0, 4, 1, 5, 2, 6, 3, 7}));
    CHECK(both_are(
        weft::depth_to_space(deep, 2, crd), [&](floats& out) { weft::depth_to_space_into(out, deep, 2, crd); },
        {1, 2, 2, 2}, same));
    CHECK(both_are(
        weft::space_to_depth(wide, 2, crd), [&](floats& out) { weft::space_to_depth_into(out, wide, 2, crd); },
        {1, 8, 1, 1}, same));

    static_assert(*infer::depth_to_space({1, 4, 1, 1}, 2) == *infer::depth_to_space({1, 4, 1, 1}, 2, crd));
    static_assert(*infer::space_to_depth({1, 1, 2, 2}, 2) == *infer::space_to_depth({1, 1, 2, 2}, 2, crd));
    static_assert(*infer::space_to_depth(*infer::depth_to_space({1, 4, 1, 1}, 2), 2) == dims{1, 4, 1, 1});
}
