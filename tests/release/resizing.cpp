// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Resizing and the adaptive pools, and their shape rules.

#include <weft/weft.hpp>

#include <doctest/doctest.h>

#include "release/common.hpp"

TEST_CASE("0.1.0: resize")
{
    const floats x{{1, 3}, {5, 7}};
    CHECK(both_are(weft::resize(x, {.scales = {1, 2}}),
                   [&](floats& out) { weft::resize_into(out, x, {.scales = {1, 2}}); }, {2, 4},
                   {1, 1, 3, 3, 5, 5, 7, 7}));
    CHECK(is(weft::resize(x, {.sizes = {4}, .axes = {-1}, .mode = weft::resize_mode::linear}), {2, 4},
             {1, 1.5, 2.5, 3, 5, 5.5, 6.5, 7}));

    using policy = weft::keep_aspect_ratio_policy;
    CHECK(*infer::resize({4, 8}, {.sizes = {2, 2}}) == dims{2, 2});
    CHECK(*infer::resize({4, 8}, {.sizes = {2, 2}, .keep_aspect_ratio_policy = policy::not_larger}) == dims{1, 2});
    CHECK(*infer::resize({4, 8}, {.sizes = {2, 2}, .keep_aspect_ratio_policy = policy::not_smaller}) == dims{2, 4});
}

// A linear resize of 0, 1, 2, ... gives the coordinates themselves.
TEST_CASE("0.1.0: resize's coordinates")
{
    using coordinates = weft::coordinate_transformation_mode;
    weft::resize_options options{
        .scales = {0.5}, .mode = weft::resize_mode::linear, .extrapolation_value = -1, .roi = {0.25, 1.5}};
    const auto places = [&](coordinates mode, const dims& shape) {
        options.coordinate_transformation_mode = mode;
        return weft::resize(counting(shape), options);
    };
    CHECK(is(places(coordinates::half_pixel, {2}), {1}, {0.5}));
    CHECK(is(places(coordinates::pytorch_half_pixel, {2}), {1}, {0}));
    CHECK(places(coordinates::half_pixel_symmetric, {5})(0) == doctest::Approx(1));
    CHECK(is(places(coordinates::align_corners, {4}), {2}, {0, 3}));
    CHECK(is(places(coordinates::asymmetric, {4}), {2}, {0, 2}));
    CHECK(is(places(coordinates::tf_crop_and_resize, {4}), {2}, {0.75, -1}));
}

TEST_CASE("0.1.0: resize's filters")
{
    // The outputs lie at 0, 0.25, 0.5, 0.75 and 1.
    const auto nearest = [](weft::nearest_mode mode) {
        return weft::resize(floats{0, 1},
                            {.sizes = {5},
                             .coordinate_transformation_mode = weft::coordinate_transformation_mode::align_corners,
                             .nearest_mode = mode});
    };
    CHECK(is(nearest(weft::nearest_mode::round_prefer_floor), {5}, {0, 0, 0, 1, 1}));
    CHECK(is(nearest(weft::nearest_mode::round_prefer_ceil), {5}, {0, 0, 1, 1, 1}));
    CHECK(is(nearest(weft::nearest_mode::floor), {5}, {0, 0, 0, 0, 1}));
    CHECK(is(nearest(weft::nearest_mode::ceil), {5}, {0, 1, 1, 1, 1}));

    const floats x{0, 0, 32, 0};
    CHECK(weft::resize(x, {.sizes = {1}, .mode = weft::resize_mode::cubic})(0) == doctest::Approx(19));
    CHECK(weft::resize(x, {.sizes = {1}, .mode = weft::resize_mode::cubic, .cubic_coeff_a = -0.5})(0)
          == doctest::Approx(18));
    weft::resize_options smooth{.sizes = {2}, .mode = weft::resize_mode::linear, .antialias = true};
    CHECK(weft::resize(x, smooth)(0) == doctest::Approx(32.0 / 8));
    smooth.exclude_outside = true;
    CHECK(weft::resize(x, smooth)(0) == doctest::Approx(32.0 / 7));
}

TEST_CASE("0.1.0: adaptive pools")
{
    const floats x = counting({1, 1, 3});
    CHECK(both_are(weft::adaptive_average_pool(x, {2}),
                   [&](floats& out) { weft::adaptive_average_pool_into(out, x, {2}); }, {1, 1, 2}, {0.5, 1.5}));
    CHECK(both_are(weft::adaptive_max_pool(x, {2}), [&](floats& out) { weft::adaptive_max_pool_into(out, x, {2}); },
                   {1, 1, 2}, {1, 2}));

    static_assert(*infer::adaptive_average_pool({1, 2, 5}, {3}) == dims{1, 2, 3});
    static_assert(*infer::adaptive_max_pool({1, 2, 5}, {7}) == dims{1, 2, 7});
}
