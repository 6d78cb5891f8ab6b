// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Reductions and their shape rules.

#include <weft/weft.hpp>

#include <concepts>
#include <cstdint>
#include <limits>

#include <doctest/doctest.h>

#include "release/common.hpp"

// Holds each form of one reduction to its result over all of `x`, and along each of its two rows.
#define CHECK_REDUCTION(name, T, whole, first, second)                                                                 \
    {                                                                                                                  \
        CHECK(is<T>(weft::name(x), {}, {whole}));                                                                      \
        CHECK(is<T>(weft::name(x, weft::keep_dims), {1, 1}, {whole}));                                                 \
        CHECK(is<T>(weft::name(x, -1), {2}, {first, second}));                                                         \
        CHECK(is<T>(weft::name(x, {1}, weft::reduced_axes::keep), {2, 1}, {first, second}));                           \
        auto out = xt::xarray<T>::from_shape({2});                                                                     \
        weft::name##_into(out, x, {1}, weft::reduced_axes::drop);                                                      \
        CHECK(is<T>(out, {2}, {first, second}));                                                                       \
        out = xt::xarray<T>::from_shape({});                                                                           \
        weft::name##_into(out, x);                                                                                     \
        CHECK(is<T>(out, {}, {whole}));                                                                                \
        static_assert(infer::name({2, 3})->empty() && *infer::name({2, 3}, weft::keep_dims) == dims{1, 1});            \
        static_assert(*infer::name({2, 3}, 1) == dims{2} && *infer::name({2, 3}, {1}, weft::keep_dims) == dims{2, 1}); \
    }

TEST_CASE("0.1.0: reductions")
{
    const floats x{{0, 0}, {2, 6}};
    CHECK_REDUCTION(sum, float, 8, 0, 8);
    CHECK_REDUCTION(prod, float, 0, 0, 12);
    CHECK_REDUCTION(mean, float, 2, 0, 4);
    CHECK_REDUCTION(amax, float, 6, 0, 6);
    CHECK_REDUCTION(amin, float, 0, 0, 2);
    CHECK_REDUCTION(any, bool, true, false, true);
    CHECK_REDUCTION(all, bool, false, false, true);

    CHECK(is(weft::sum(x, {}), {2, 2}, {0, 0, 2, 6}));
    CHECK(is(weft::sum(x * x, {0, 1}), {}, {40}));
    CHECK(weft::amax(counting({0}))() == -std::numeric_limits<float>::infinity());
}

#undef CHECK_REDUCTION

TEST_CASE("0.1.0: the types of reductions")
{
    const xt::xarray<std::uint8_t> bytes{200, 100};
    CHECK(weft::mean<float>(bytes)() == 150);
    CHECK(weft::prod<float>(bytes)() == 20000);
    CHECK(weft::sum<float>(bytes)() == 300);
    floats total = counting({});
    weft::sum_into(total, bytes);
    CHECK(total() == 300);
    weft::sum_into<float>(total, counting({3}));
    CHECK(total() == 3);

    static_assert(std::same_as<decltype(weft::sum(bytes)), xt::xarray<std::uint64_t>>);
    static_assert(std::same_as<decltype(weft::sum(xt::xarray<int>())), longs>);
    static_assert(std::same_as<decltype(weft::mean(bytes)), xt::xarray<double>>);
}

TEST_CASE("0.1.0: argmax and argmin")
{
    const floats x{{1, 8, 8, 1}};
    CHECK(is<std::int64_t>(weft::argmax(x, 1), {1}, {1}));
    CHECK(is<std::int64_t>(weft::argmin(x, 1), {1}, {0}));
    CHECK(is<std::int64_t>(weft::argmax(x, 1, weft::ties::last), {1}, {2}));
    CHECK(is<std::int64_t>(weft::argmin(x, 1, weft::ties::last), {1}, {3}));

    longs place{9};
    weft::argmax_into(place, x, 1);
    CHECK(place(0) == 1);
    weft::argmin_into(place, x, 1, weft::ties::last);
    CHECK(place(0) == 3);

    static_assert(*infer::argmax({2, 3}, 0) == dims{3} && *infer::argmax({2, 3}, 1, weft::ties::last) == dims{2});
    static_assert(*infer::argmin({2, 3}, 0) == dims{3} && *infer::argmin({2, 3}, 1, weft::ties::first) == dims{2});
}
