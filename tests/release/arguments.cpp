// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// The other forms that an argument may take, and what is meant when one is left out.

#include <weft/weft.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <sstream>
#include <vector>

#include <doctest/doctest.h>

#include "release/common.hpp"

TEST_CASE("0.1.0: making and editing dims")
{
    dims list(counting({2, 3}).shape());
    list.insert(list.begin() + 1, 5);
    list.erase(list.begin());
    std::ostringstream text;
    text << list;
    CHECK(text.str() == "[5, 3]");
    CHECK(dims(longs{5, 3}) == list);
}

TEST_CASE("0.1.0: one integer in place of a list")
{
    const floats x = counting({2, 3});
    const floats row{7, 8, 9};
    CHECK(is(weft::reverse(x, 1), {2, 3}, {2, 1, 0, 5, 4, 3}));
    CHECK(is(weft::flip(x, std::size_t{0}), {2, 3}, {3, 4, 5, 0, 1, 2}));
    CHECK(is(weft::expand_dims(row, -1), {3, 1}, {7, 8, 9}));
    CHECK(is(weft::squeeze(counting({1, 2, 1}), 0), {2, 1}, {0, 1}));
    CHECK(is(weft::split(x, 2, 1).at(0), {2, 2}, {0, 1, 3, 4}));
    CHECK(is(weft::split(x, 2, 1).at(1), {2, 1}, {2, 5}));
    CHECK(both_are(weft::roll(x, -1, 1), [&](floats& out) { weft::roll_into(out, x, -1, 1); }, {2, 3},
                   {1, 2, 0, 4, 5, 3}));
    CHECK(is(weft::roll(x, 1, {0, 1}), {2, 3}, {5, 3, 4, 2, 0, 1}));
    CHECK(both_are(weft::take(x, 1, 0), [&](floats& out) { weft::take_into(out, x, 1, 0); }, {3}, {3, 4, 5}));
    CHECK(both_are(weft::put(x, -1, row, 0), [&](floats& out) { weft::put_inplace(out, -1, row, 0); }, {2, 3},
                   {0, 1, 2, 7, 8, 9}));

    static_assert(*infer::reverse({2}, 0) == dims{2} && *infer::flip({2}, 0) == dims{2});
    static_assert(*infer::expand_dims({2}, 0) == dims{1, 2} && *infer::squeeze({1, 2, 1}, 0) == dims{2, 1});
    static_assert(*infer::roll({3}, 1, 0) == dims{3});
    static_assert(*infer::take({2, 3}, 1, 0) == dims{3} && *infer::put({2, 3}, 1, {3}, 0) == dims{2, 3});
    CHECK(*infer::split({5}, 4, 0) == std::vector<dims>{{2}, {2}, {1}, {0}});
}

TEST_CASE("0.1.0: tensors as indices and starts")
{
    const floats x{1, 2, 3};
    const longs start{1};
    CHECK(is(weft::take(x, floats{1.9F, -0.5F}, 0), {2}, {2, 1}));
    CHECK(is(weft::dynamic_slice(x, start, {2}), {2}, {2, 3}));
    CHECK(is(weft::dynamic_update_slice(x, counting({2}), start), {3}, {1, 0, 1}));
}

TEST_CASE("0.1.0: an update without combine replaces, and may give bounds")
{
    const floats x = counting({2, 3});
    const floats row{{7, 8, 9}};
    const values same{0, 1, 2, 3, 4, 5};
    const values replaced{0, 1, 2, 7, 8, 9};
    const auto column = weft::reshape(xt::xarray<int>{9, 0}, {2, 1});
    CHECK(both_are(
        weft::put(x, {9}, row, 0, bounds::clamp),
        [&](floats& out) { weft::put_inplace(out, {9}, row, 0, bounds::clamp); }, {2, 3}, replaced));
    CHECK(both_are(weft::put_along_axis(x, column, 7, 1, bounds::drop),
                   [&](floats& out) { weft::put_along_axis_inplace(out, column, 7, 1, bounds::drop); }, {2, 3},
                   {0, 1, 2, 7, 4, 5}));
    CHECK(both_are(
        weft::scatter_nd(x, {9, 0}, 7, bounds::drop),
        [&](floats& out) { weft::scatter_nd_inplace(out, {9, 0}, 7, bounds::drop); }, {2, 3}, same));
    CHECK(both_are(
        weft::scatter(x, {1}, row, scatter_rows),
        [&](floats& out) { weft::scatter_inplace(out, {1}, row, scatter_rows); }, {2, 3}, replaced));
    CHECK(both_are(
        weft::scatter(x, {9}, row, scatter_rows, bounds::trim),
        [&](floats& out) { weft::scatter_inplace(out, {9}, row, scatter_rows, bounds::trim); }, {2, 3}, same));
    CHECK(both_are(
        weft::dynamic_update_slice(x, row, {1, 0}),
        [&](floats& out) { weft::dynamic_update_slice_inplace(out, row, {1, 0}); }, {2, 3}, replaced));
    CHECK(both_are(weft::dynamic_update_slice(x, row, {1, 1}, bounds::trim),
                   [&](floats& out) { weft::dynamic_update_slice_inplace(out, row, {1, 1}, bounds::trim); }, {2, 3},
                   {0, 1, 2, 3, 7, 8}));
    CHECK(is(weft::dynamic_update_slice(x, row, {1, 1}, bounds::drop), {2, 3}, same));

    const auto refuses = [](const std::function<void()>& call) {
        return is_refused(weft::error_kind::index_out_of_range, call);
    };
    floats out = x;
    CHECK(refuses([&] { out = weft::take_along_axis(x, column, 1); }));
    CHECK(refuses([&] { out = weft::gather_nd(x, {9, 0}); }));
    CHECK(refuses([&] { weft::put_inplace(out, {9}, row, 0); }));
    CHECK(refuses([&] { weft::put_along_axis_inplace(out, column, 7, 1); }));
    CHECK(refuses([&] { weft::scatter_nd_inplace(out, {9, 0}, 7); }));
    CHECK(refuses([&] { weft::scatter_inplace(out, {9}, row, scatter_rows, bounds::error); }));
    CHECK(refuses([&] { weft::dynamic_update_slice_inplace(out, row, {1, 1}, bounds::error); }));
    CHECK(refuses([&] { static_cast<void>(weft::dynamic_slice(x, {1, 1}, {1, 3}, bounds::error)); }));
    CHECK(is(out, {2, 3}, same));
}

TEST_CASE("0.1.0: window options")
{
    const floats x = counting({1, 1, 5});
    CHECK(is(weft::max_pool(x, {.kernel_shape = {2}}), {1, 1, 4}, {1, 2, 3, 4}));
    CHECK(is(weft::max_pool(x, {.kernel_shape = {2}, .dilations = {3}}), {1, 1, 2}, {3, 4}));
    CHECK(is(weft::max_pool(x, {.kernel_shape = {2}, .strides = {2}, .ceil_mode = true}), {1, 1, 3}, {1, 3, 4}));
    CHECK(is(weft::im2col(x, {.block_shape = {4}}), {1, 4, 2}, {0, 1, 1, 2, 2, 3, 3, 4}));

    weft::pool_options padded{.kernel_shape = {2}, .strides = {4}, .pads = {0, 1}};
    CHECK(is(weft::average_pool(x, padded), {1, 1, 2}, {0.5, 4}));
    padded.count_include_pad = true;
    CHECK(is(weft::average_pool(x, padded), {1, 1, 2}, {0.5, 2}));

    const auto best = weft::max_pool_with_indices(counting({1, 1, 2, 2}), {.kernel_shape = {1, 2}, .storage_order = 1});
    CHECK(is<std::int64_t>(best.indices, {1, 1, 2, 1}, {2, 3}));
}

TEST_CASE("0.1.0: elements of other types")
{
    struct pixel
    {
        std::uint8_t red, green, blue;
    };
    const pixel pixels[] = {{1, 2, 3}, {4, 5, 6}};
    CHECK(weft::roll(weft::wrap(pixels, {2}), 1, 0)(0).blue == 6);
    CHECK((weft::bfloat16(1).bits() == 0x3f80 && weft::bfloat16(257) == 256.0F));
    CHECK(weft::float16::from_bits(0x3c00) + weft::float16(weft::bfloat16(2)) == 3.0F);
    static_assert(std::numeric_limits<weft::bfloat16>::digits == 8);
}

TEST_CASE("0.1.0: an executor may take a std::function")
{
    struct erased
    {
        std::size_t concurrency() const { return 2; }

        void parallel_for(std::size_t count, const std::function<void(std::size_t)>& f) const
        {
            for (std::size_t i = 0; i < count; ++i) f(i);
        }
    };
    const weft::parallel_scope scope{erased{}};
    CHECK(weft::tile(counting({1000}), {1000})(999'999) == 999);
}
