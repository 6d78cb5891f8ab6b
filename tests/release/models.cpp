// Guards release 0.2.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Statistics, ordering, vision and operations of a user's own.

#include <weft/weft.hpp>

#include <cstdint>

#include <doctest/doctest.h>

#include "release/common.hpp"

TEST_CASE("0.2.0: statistics and activations")
{
    const floats x{1, 3};
    CHECK(both_are(weft::softmax(x * 0.0F, 0), [&](floats& out) { weft::softmax_into(out, x * 0.0F, 0); }, {2},
                   {0.5, 0.5}));
    CHECK(is(weft::log_softmax(floats{7}, -1), {1}, {0}));
    CHECK(is(weft::logsumexp(floats{7}, 0, weft::keep_dims), {1}, {7}));
    CHECK(is(weft::variance(x, {0}, weft::keep_dims, weft::correction{1}), {1}, {2}));
    CHECK(is(weft::stddev(x), {}, {1}));
    CHECK(is(weft::layer_norm(x, x, 10, {.axes = {0}, .epsilon = 0}), {2}, {9, 13}));
    CHECK(is(weft::rms_norm(floats{-2, 2}, 3, {.epsilon = 0}), {2}, {-3, 3}));

    const floats gate{-200, 200};
    CHECK(is(weft::sigmoid(gate) + weft::silu(gate) + weft::gelu(gate) + weft::gelu_tanh(gate), {2}, {0, 601}));
    CHECK(is(weft::minimum(weft::maximum(gate, 0.0F), x), {2}, {0, 3}));
    CHECK(is<std::int8_t>(weft::saturate_cast<std::int8_t>(gate), {2}, {-128, 127}));
}

TEST_CASE("0.2.0: ordering")
{
    const floats x{5, 2, 5};
    CHECK(both_are(weft::sort(x, 0), [&](floats& out) { weft::sort_into(out, x, 0); }, {3}, {2, 5, 5}));
    CHECK(is<std::int64_t>(weft::argsort(x, 0, weft::sorting::descending), {3}, {0, 2, 1}));
    CHECK(is<std::int64_t>(weft::searchsorted(floats{2, 5}, x, weft::side::right), {3}, {2, 1, 2}));
    CHECK(is(weft::cumprod(x, 0, {.exclusive = true}), {3}, {1, 5, 10}));

    const weft::distinct<float> found = weft::unique(x);
    CHECK((is(found.values, {2}, {2, 5}) && is<std::int64_t>(found.indices, {2}, {1, 0})));
    CHECK((is<std::int64_t>(found.inverse, {3}, {1, 0, 1}) && is<std::int64_t>(found.counts, {2}, {1, 2})));
}

TEST_CASE("0.2.0: vision")
{
    const std::uint8_t grey = 128;
    const auto plane = weft::wrap(&grey, {1, 1});
    CHECK(is<std::uint8_t>(weft::yuv_to_rgb(plane, plane, plane, {.range = weft::yuv_range::full}), {1, 1, 3},
                           {128, 128, 128}));

    const floats image = counting({1, 1, 2, 2});
    const floats shift{{1, 0, 1}, {0, 1, 0}};
    CHECK(is(weft::warp(image, shift, {.sizes = {2, 2}, .value = 9}), {1, 1, 2, 2}, {9, 0, 9, 2}));
    CHECK(is(weft::grid_sample(image, counting({1, 1, 1, 2}), {.align_corners = true}), {1, 1, 1, 1}, {2.5}));
    CHECK(is(weft::roi_align(image, floats{{0, 0, 2, 2}}, {0}, {.sizes = {1, 1}}), {1, 1, 1, 1}, {1.5}));
    CHECK(is(weft::min_pool(image, {.kernel_shape = {1, 2}}), {1, 1, 2, 1}, {0, 2}));
    CHECK(is(weft::resize(image, {.sizes = {1}, .axes = {3}, .mode = weft::resize_mode::area}), {1, 1, 2, 1},
             {0.5, 2.5}));
    CHECK(is(weft::correlate(counting({3}), {1, 0, 2}, 0), {3}, {3, 4, 3}));
    CHECK(is(weft::gaussian_blur(counting({2}), {.sigma = 1, .axes = {0}, .radius = 0}), {2}, {0, 1}));

    const floats boxes{{0, 0, 4, 4}, {0, 0, 4, 3}};
    CHECK(is<std::int64_t>(weft::nms(boxes, floats{1, 2}, {.iou_threshold = 0.5}), {1}, {1}));
    CHECK(is<std::int64_t>(weft::nms(boxes, floats{1, 2}, {0, 1}, {.iou_threshold = 0.5}), {2}, {1, 0}));
}

TEST_CASE("0.2.0: map_tiles")
{
    const auto sums = [](const weft::view<float>& out, const weft::view<const float>& in) {
        for (std::size_t i = 0; i < out.size(); ++i) out(i) = in(i) + in(i + 1);
    };
    const floats x = counting({3});
    CHECK(both_are(weft::map_tiles<float>(sums, {.window = {2}, .name = "sums"}, weft::lazy(x)),
                   [&](floats& out) { weft::map_tiles_into(out, sums, {.window = {2}}, x); }, {2}, {1, 3}));
    CHECK(*infer::map_tiles({.whole_axes = {0}, .whole_sizes = {5}}, {{3}}) == dims{5});
}
