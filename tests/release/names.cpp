// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// The basic types, and the operations that move, index and pool elements, with their shape rules.

#include <weft/weft.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include <doctest/doctest.h>

#include "release/common.hpp"

#if WEFT_VERSION_MAJOR == 0 && WEFT_VERSION_MINOR < 1 || WEFT_VERSION_PATCH < 0
#error "the version macros are missing"
#endif

namespace
{
struct in_turn
{
    std::size_t* jobs;

    std::size_t concurrency() const { return 2; }

    template <class F>
    void parallel_for(std::size_t count, const F& f) const
    {
        ++*jobs;
        for (std::size_t i = 0; i < count; ++i) f(i);
    }
};
}  // namespace

TEST_CASE("0.1.0: dims")
{
    static_assert(std::same_as<dims::value_type, std::int64_t> && std::same_as<dims::size_type, std::size_t>);
    static_assert(weft::max_rank == 64 && dims::filled(2, 7) == dims{7, 7U} && dims().empty());
    dims list(std::vector<int>{1, 2});
    list.push_back(3);
    list[1] = 5;
    // NOLINTNEXTLINE(misc-misplaced-const): the name is the test
    const dims::iterator first = list.begin();
    const dims::const_iterator last = list.cend();
    CHECK((list.size() == 3 && list.front() == 1 && list.back() == 3 && list.data()[1] == 5));
    CHECK((last - first == 3 && dims(list.cbegin(), list.end()) == list && list != dims{1}));
    CHECK(weft::to_string(list) == "[1, 5, 3]");
}

TEST_CASE("0.1.0: element types")
{
    using weft::dtype;
    const std::pair<dtype, std::string_view> names[] = {
        {dtype::boolean, "bool"},    {dtype::int8, "int8"},           {dtype::int16, "int16"},
        {dtype::int32, "int32"},     {dtype::int64, "int64"},         {dtype::uint8, "uint8"},
        {dtype::uint16, "uint16"},   {dtype::uint32, "uint32"},       {dtype::uint64, "uint64"},
        {dtype::float16, "float16"}, {dtype::bfloat16, "bfloat16"},   {dtype::float32, "float32"},
        {dtype::float64, "float64"}, {dtype::complex64, "complex64"}, {dtype::complex128, "complex128"}};
    for (const auto& [type, name] : names)
    {
        CHECK(weft::to_string(type) == name);
        CHECK(weft::dispatch(type, []<class T>(std::type_identity<T>) { return weft::dtype_of<T>; }) == type);
    }
    static_assert(weft::size_of(weft::dtype_of<std::complex<double>>) == 16);

    weft::float16 half = 1;
    CHECK(half.bits() == 0x3c00);
    half += 3;
    half -= 1;
    half *= 4;
    half /= 2;
    CHECK(static_cast<float>(weft::bfloat16(half)) == 6);
    CHECK(static_cast<float>(weft::bfloat16::from_bits(0x3f80)) == 1);
    CHECK(static_cast<float>(std::numeric_limits<weft::float16>::max()) == 65504);
    static_assert(std::same_as<std::common_type_t<weft::bfloat16, int>, float>);
}

TEST_CASE("0.1.0: errors and results")
{
    using weft::error_kind;
    CHECK(weft::to_string(error_kind::rank_mismatch) == "rank_mismatch");
    CHECK(weft::to_string(error_kind::shape_mismatch) == "shape_mismatch");
    CHECK(weft::to_string(error_kind::axis_out_of_range) == "axis_out_of_range");
    CHECK(weft::to_string(error_kind::index_out_of_range) == "index_out_of_range");
    CHECK(weft::to_string(error_kind::invalid_argument) == "invalid_argument");
    CHECK(weft::to_string(error_kind::too_large) == "too_large");

    static_assert(std::derived_from<weft::error, std::runtime_error>);
    const weft::error made(error_kind::too_large, "op", "text");
    CHECK((made.kind() == error_kind::too_large && made.op() == "op" && made.what() == std::string("text")));
    CHECK_THROWS_AS(static_cast<void>(weft::take(counting({3}), {3}, 0)), weft::error);

    const weft::error_handler handler = [](const weft::error&) {};
    const weft::error_handler before = weft::set_error_handler(handler);
    CHECK(weft::set_error_handler(before) == handler);

    const weft::result<dims> good = infer::transpose({2, 3});
    CHECK((good && good.has_value() && good.value() == *good && good->size() == 2));
    const weft::result<dims> bad = infer::squeeze({2}, {1});
    const weft::refusal& why = bad.error();
    CHECK((!bad && why.kind() == error_kind::axis_out_of_range && why.op() == "squeeze"));
    CHECK(why.message().starts_with("weft::squeeze: "));
    CHECK_THROWS_AS(why.raise(), weft::error);
}

TEST_CASE("0.1.0: threads and build information")
{
    static_assert(weft::executor<in_turn> && !weft::executor<int>);
    std::size_t jobs = 0;
    in_turn named{&jobs};
    const weft::parallel_scope borrowing{named};
    const weft::parallel_scope keeping{in_turn{&jobs}};
    const floats large = xt::ones<float>({2048, 1024});
    CHECK(weft::eval(weft::flip(large))(2047, 1023) == 1);
    CHECK(jobs > 0);
    CHECK(!weft::instruction_set().empty());
}

TEST_CASE("0.1.0: view")
{
    using view = weft::view<float>;
    static_assert(weft::tensor<view> && weft::tensor<floats&> && !weft::tensor<float>);
    static_assert(std::same_as<view::value_type, float> && std::same_as<view::reference, float&>
                  && std::same_as<view::const_reference, const float&> && std::same_as<view::pointer, float*>
                  && std::same_as<view::const_pointer, const float*> && std::same_as<view::size_type, std::size_t>
                  && std::same_as<view::difference_type, std::ptrdiff_t>);
    floats x = counting({2, 3});
    view v;
    CHECK(v.extents() == dims{0});
    v = weft::as_view(x);
    const view::shape_type& shape = v.shape();
    const std::array<std::size_t, 2> place{1, 1};
    CHECK((v.origin() == x.data() && v.strides() == dims{3, 1} && v.owner() == nullptr));
    CHECK((shape[0] == 2 && v.shape(1) == 3 && v.dimension() == 2 && v.size() == 6));
    CHECK((v(1, 2) == 5 && v.unchecked(1, 0) == 3 && v.at(0, 1) == 1 && v[{0, 2}] == 2));
    CHECK((v.element(place.begin(), place.end()) == 4 && *v.rbegin() == 5 && v.cend() - v.cbegin() == 6));
    CHECK(v.layout() == xt::layout_type::row_major);
    static_assert(std::same_as<decltype(v.is_contiguous()), bool>);

    weft::select(v, 0, 0) = 9.0F;
    weft::assign(weft::select(v, 0, 1), weft::select(v, 0, 1) + 1.0F);
    CHECK(is(weft::eval(v), {2, 3}, {9, 9, 9, 4, 5, 6}));
    x = weft::transpose(x);
    CHECK(is(x, {3, 2}, {9, 4, 9, 5, 9, 6}));

    int number = 1;
    const weft::view<int> one = weft::wrap(&number, {1});
    one += 9;
    one -= 2;
    one *= 6;
    one /= 2;
    one %= 13;
    one &= 14;
    one |= 1;
    one ^= 2;
    CHECK(number == 9);

    const auto owned = std::make_shared<values>(values{1, 2, 3});
    CHECK(is(weft::wrap(owned->data(), {2}, {2}), {2}, {1, 3}));
    CHECK(weft::wrap(owned->data(), {2}, {2}, owned).owner() == owned);
}

TEST_CASE("0.1.0: lazy operations")
{
    const floats x = counting({2, 3});
    const values same{0, 1, 2, 3, 4, 5};
    const values transposed{0, 3, 1, 4, 2, 5};
    CHECK(is(weft::slice(x, {0, 1}, {1, 3}), {1, 2}, {1, 2}));
    CHECK(is(weft::slice(x, {0, 0}, {2, 3}, {1, 2}), {2, 2}, {0, 2, 3, 5}));
    CHECK(is(weft::slice_axis(x, 1, 2, std::nullopt), {2, 1}, {2, 5}));
    CHECK(is(weft::slice_axis(x, 1, {}, {}, -2), {2, 2}, {2, 0, 5, 3}));
    CHECK(is(weft::select(x, 1, -1), {2}, {2, 5}));
    CHECK(is(weft::dynamic_slice(x, {7, -1}, {1, 2}), {1, 2}, {3, 4}));
    CHECK(is(weft::split(x, {1, 2}, 1).at(1), {2, 2}, {1, 2, 4, 5}));
    CHECK(weft::split(x, {3}, 1).size() == 1);
    CHECK(is(weft::unstack(x, 0).at(1), {3}, {3, 4, 5}));
    CHECK(is(weft::sliding_windows(x, {1}, {2}), {2, 2, 2}, {0, 1, 1, 2, 3, 4, 4, 5}));
    CHECK(is(weft::sliding_windows(x, {1}, {1}, {2}), {2, 2, 1}, {0, 2, 3, 5}));

    CHECK(is(weft::transpose(x), {3, 2}, transposed));
    CHECK(is(weft::transpose(x, {1, 0}), {3, 2}, transposed));
    CHECK(is(weft::permute_dims(x, {1, 0}), {3, 2}, transposed));
    CHECK(is(weft::swapaxes(x, 0, 1), {3, 2}, transposed));
    CHECK(is(weft::moveaxis(x, 0, -1), {3, 2}, transposed));
    CHECK(is(weft::moveaxis(x, {0}, {1}), {3, 2}, transposed));
    CHECK(is(weft::reverse(x, {1}), {2, 3}, {2, 1, 0, 5, 4, 3}));
    CHECK(is(weft::flip(x, {0}), {2, 3}, {3, 4, 5, 0, 1, 2}));
    CHECK(is(weft::flip(x, {}), {2, 3}, same));
    CHECK(is(weft::flip(x), {2, 3}, {5, 4, 3, 2, 1, 0}));

    CHECK(is(weft::reshape(x, {-1}), {6}, same));
    CHECK(is(weft::reshape(x, {6}, weft::order::column_major), {6}, transposed));
    CHECK(is(weft::reshape_view(x, {3, 2}), {3, 2}, same));
    CHECK(is(weft::reshape_view(x, {6}, weft::order::row_major), {6}, same));
    CHECK(is(weft::expand_dims(x, {0}), {1, 2, 3}, same));
    CHECK(is(weft::squeeze(counting({1, 6, 1})), {6}, same));
    CHECK(is(weft::squeeze(counting({1, 6, 1}), {0}), {6, 1}, same));
    CHECK(is(weft::squeeze(counting({1, 6, 1}), {}), {1, 6, 1}, same));

    const floats row = counting({2});
    CHECK(is(weft::broadcast(row, {2, 2}), {2, 2}, {0, 1, 0, 1}));
    CHECK(is(weft::broadcast_in_dim(row, {2, 2}, {0}), {2, 2}, {0, 0, 1, 1}));
    CHECK(is(weft::broadcast_along_axis(row, 1, 2), {2, 2}, {0, 0, 1, 1}));
}

TEST_CASE("0.1.0: assembly")
{
    const floats x{1, 2, 3};
    const std::vector<floats> parts{x, x};
    const values twice{1, 2, 3, 1, 2, 3};
    const values doubled{1, 1, 2, 2, 3, 3};
    CHECK(both_are(
        weft::concatenate({x, weft::as_view(x)}, 0),
        [&](floats& out) { weft::concatenate_into(out, {x, weft::as_view(x)}, 0); }, {6}, twice));
    CHECK(
        both_are(weft::concatenate(parts, 0), [&](floats& out) { weft::concatenate_into(out, parts, 0); }, {6}, twice));
    CHECK(both_are(weft::stack({x, x}, 1), [&](floats& out) { weft::stack_into(out, {x, x}, 1); }, {3, 2}, doubled));
    CHECK(both_are(weft::stack(parts, 0), [&](floats& out) { weft::stack_into(out, parts, 0); }, {2, 3}, twice));
    CHECK(both_are(weft::tile(x, {2}), [&](floats& out) { weft::tile_into(out, x, {2}); }, {6}, twice));
    CHECK(both_are(weft::repeat(x, 2, 0), [&](floats& out) { weft::repeat_into(out, x, 2, 0); }, {6}, doubled));
    CHECK(both_are(weft::repeat(x, {2, 0, 1}, 0), [&](floats& out) { weft::repeat_into(out, x, {2, 0, 1}, 0); }, {3},
                   {1, 1, 3}));
    CHECK(both_are(weft::roll(x, {1}, {0}), [&](floats& out) { weft::roll_into(out, x, {1}, {0}); }, {3}, {3, 1, 2}));
    CHECK(is(weft::roll(x, {1}, {}), {3}, {1, 2, 3}));

    const weft::pad_options spread{.low = {1}, .high = {-1}, .interior = {1}, .mode = weft::pad_mode::constant};
    CHECK(spread != weft::pad_options{});
    CHECK(both_are(weft::pad(x, spread, 9), [&](floats& out) { weft::pad_into(out, x, spread, 9); }, {5},
                   {9, 1, 9, 2, 9}));
    CHECK(both_are(weft::pad(x, spread), [&](floats& out) { weft::pad_into(out, x, spread); }, {5}, {0, 1, 0, 2, 0}));
    CHECK(is(weft::pad(x, {.low = {2}, .mode = weft::pad_mode::edge}), {5}, {1, 1, 1, 2, 3}));
    CHECK(is(weft::pad(x, {.low = {2}, .mode = weft::pad_mode::reflect}), {5}, {3, 2, 1, 2, 3}));
    CHECK(is(weft::pad(x, {.low = {2}, .mode = weft::pad_mode::symmetric}), {5}, {2, 1, 1, 2, 3}));
    CHECK(is(weft::pad(x, {.low = {2}, .mode = weft::pad_mode::wrap}), {5}, {2, 3, 1, 2, 3}));
}

TEST_CASE("0.1.0: reading at indices")
{
    const floats x = counting({2, 3});
    const auto column = weft::reshape(xt::xarray<int>{2, 0}, {2, 1});
    const xt::xarray<bool> mask{false, true};
    CHECK(both_are(weft::take(x, {1}, 0), [&](floats& out) { weft::take_into(out, x, {1}, 0); }, {1, 3}, {3, 4, 5}));
    CHECK(both_are(weft::take(x, dims{7}, 1, bounds::clamp),
                   [&](floats& out) { weft::take_into(out, x, std::vector<int>{7}, 1, bounds::clamp); }, {2, 1},
                   {2, 5}));
    CHECK(is(weft::take(x, {7}, 1, bounds::drop), {2, 1}, {0, 0}));
    CHECK(is(weft::take(x, {}, 1), {2, 0}, {}));
    CHECK(both_are(weft::take_along_axis(x, column, 1),
                   [&](floats& out) { weft::take_along_axis_into(out, x, column, 1, bounds::error); }, {2, 1}, {2, 3}));
    CHECK(both_are(weft::gather_nd(x, {1, 2}), [&](floats& out) { weft::gather_nd_into(out, x, {1, 2}); }, {}, {5}));
    CHECK(both_are(weft::gather_nd(x, column, 1, bounds::trim),
                   [&](floats& out) { weft::gather_nd_into(out, x, column, 1, bounds::trim); }, {2}, {2, 3}));
    CHECK(gather_rows != weft::gather_dims{});
    CHECK(both_are(weft::gather(x, column, gather_rows),
                   [&](floats& out) { weft::gather_into(out, x, column, gather_rows); }, {2, 3}, {3, 4, 5, 0, 1, 2}));

    floats room = counting({2, 3});
    floats flat = counting({4});
    CHECK(is(weft::compress(x, mask, 0), {1, 3}, {3, 4, 5}));
    CHECK(is(weft::compress(x, mask), {1}, {1}));
    CHECK(is(weft::compress_into(room, x, mask, 0), {1, 3}, {3, 4, 5}));
    CHECK(is(weft::compress_into(flat, x, mask), {1}, {1}));

    // This form is as often called for its effect alone.
    weft::compress_into(flat, floats{7, 8}, mask);
    CHECK(flat(0) == 8);
}

TEST_CASE("0.1.0: writing at indices")
{
    const floats x = counting({2, 3});
    const floats row{{7, 8, 9}};
    const auto column = weft::reshape(xt::xarray<int>{2, 0}, {2, 1});
    const auto subtract = [](float old, float update) { return old - update; };
    CHECK(both_are(weft::put(x, {1}, row, 0, combine::replace),
                   [&](floats& out) { weft::put_inplace(out, {1}, row, 0, combine::replace); }, {2, 3},
                   {0, 1, 2, 7, 8, 9}));
    CHECK(both_are(weft::put(x, {0, 5}, 1, 0, subtract, bounds::drop),
                   [&](floats& out) { weft::put_inplace(out, {0, 5}, 1, 0, subtract, bounds::drop); }, {2, 3},
                   {-1, 0, 1, 3, 4, 5}));
    CHECK(both_are(
        weft::put_along_axis(x, column, 2, 1, combine::multiply),
        [&](floats& out) { weft::put_along_axis_inplace(out, column, 2, 1, combine::multiply, bounds::error); }, {2, 3},
        {0, 1, 4, 6, 4, 5}));
    CHECK(both_are(weft::scatter_nd(x, {1, 1}, 2, combine::min),
                   [&](floats& out) { weft::scatter_nd_inplace(out, {1, 1}, 2, combine::min); }, {2, 3},
                   {0, 1, 2, 3, 2, 5}));
    CHECK(both_are(weft::scatter_nd(x, {0, 9}, 8, combine::max, bounds::clamp),
                   [&](floats& out) { weft::scatter_nd_inplace(out, {0, 9}, 8, combine::max, bounds::clamp); }, {2, 3},
                   {0, 1, 8, 3, 4, 5}));
    CHECK(scatter_rows != weft::scatter_dims{});
    CHECK(
        both_are(weft::scatter(x, column, x, scatter_rows, combine::add, bounds::drop),
                 [&](floats& out) { weft::scatter_inplace(out, column, x, scatter_rows, combine::add, bounds::drop); },
                 {2, 3}, {3, 5, 7, 3, 4, 5}));
    CHECK(
        both_are(weft::scatter(x, {4}, row, scatter_rows, combine::add, bounds::clamp),
                 [&](floats& out) { weft::scatter_inplace(out, {4}, row, scatter_rows, combine::add, bounds::clamp); },
                 {2, 3}, {0, 1, 2, 10, 12, 14}));
    CHECK(both_are(weft::dynamic_update_slice(x, row, {9, -1}, bounds::clamp),
                   [&](floats& out) { weft::dynamic_update_slice_inplace(out, row, {9, -1}, bounds::clamp); }, {2, 3},
                   {0, 1, 2, 7, 8, 9}));
}

TEST_CASE("0.1.0: pools and patches")
{
    const floats x = counting({1, 1, 4});
    CHECK(both_are(weft::max_pool(x, pairs), [&](floats& out) { weft::max_pool_into(out, x, pairs); }, {1, 1, 2},
                   {1, 3}));
    CHECK(both_are(weft::average_pool(x, pairs), [&](floats& out) { weft::average_pool_into(out, x, pairs); },
                   {1, 1, 2}, {0.5, 2.5}));
    CHECK(
        is(weft::max_pool(x, {.kernel_shape = {2}, .auto_pad = weft::auto_pad::same_upper}), {1, 1, 4}, {1, 2, 3, 3}));
    CHECK(
        is(weft::max_pool(x, {.kernel_shape = {2}, .auto_pad = weft::auto_pad::same_lower}), {1, 1, 4}, {0, 1, 2, 3}));
    CHECK(is(weft::max_pool(x, {.kernel_shape = {2}, .auto_pad = weft::auto_pad::valid}), {1, 1, 3}, {1, 2, 3}));

    const weft::maxima<float> best = weft::max_pool_with_indices(x, pairs);
    CHECK((is(best.values, {1, 1, 2}, {1, 3}) && best.indices(0, 0, 1) == 3));
    auto [greatest, places] = weft::max_pool_with_indices(floats(-x), pairs);
    weft::max_pool_with_indices_into(greatest, places, x, pairs);
    CHECK((greatest == best.values && places == best.indices));
    CHECK(both_are(weft::max_unpool(best.values, best.indices, pairs),
                   [&](floats& out) { weft::max_unpool_into(out, best.values, best.indices, pairs); }, {1, 1, 4},
                   {0, 1, 0, 3}));
    CHECK(both_are(weft::max_unpool(best.values, best.indices, pairs, {1, 1, 5}),
                   [&](floats& out) { weft::max_unpool_into(out, best.values, best.indices, pairs, {1, 1, 5}); },
                   {1, 1, 5}, {0, 1, 0, 3, 0}));

    const floats columns = weft::im2col(x, blocks);
    CHECK(blocks != weft::patch_options{});
    CHECK(both_are(columns, [&](floats& out) { weft::im2col_into(out, x, blocks); }, {1, 2, 3}, {0, 1, 2, 1, 2, 3}));
    CHECK(both_are(weft::col2im(columns, {4}, blocks),
                   [&](floats& out) { weft::col2im_into(out, columns, {4}, blocks); }, {1, 1, 4}, {0, 2, 4, 3}));
}

TEST_CASE("0.1.0: shape rules")
{
    static_assert(*infer::wrap({2, 3}) == dims{2, 3} && *infer::wrap({2, 3}, {1, 2}) == dims{2, 3});
    static_assert(*infer::slice({5}, {1}, {4}) == dims{3} && *infer::slice({5}, {1}, {4}, {2}) == dims{2});
    static_assert(*infer::slice_axis({5}, 0, 1, std::nullopt) == dims{4});
    static_assert(*infer::slice_axis({5}, 0, {}, {}, -2) == dims{3});
    static_assert(*infer::select({2, 3}, 0, 1) == dims{3});
    static_assert(*infer::dynamic_slice({5}, {1}, {2}) == dims{2});
    static_assert(*infer::dynamic_update_slice({5}, {2}, {1}) == dims{5});
    static_assert(*infer::sliding_windows({5}, {0}, {2}) == dims{4, 2});
    static_assert(*infer::sliding_windows({5}, {0}, {2}, {2}) == dims{2, 2});
    static_assert(*infer::transpose({2, 3}) == dims{3, 2} && *infer::transpose({2, 3}, {1, 0}) == dims{3, 2});
    static_assert(*infer::permute_dims({2, 3}, {1, 0}) == dims{3, 2} && *infer::swapaxes({2, 3}, 0, 1) == dims{3, 2});
    static_assert(*infer::moveaxis({2, 3}, 0, 1) == dims{3, 2} && *infer::moveaxis({2, 3}, {0}, {1}) == dims{3, 2});
    static_assert(*infer::reverse({2}, {0}) == dims{2} && *infer::flip({2}, {0}) == *infer::flip({2}));
    static_assert(*infer::reshape({2, 3}, {-1}) == *infer::reshape({2, 3}, {6}, weft::order::column_major));
    static_assert(*infer::reshape_view({2, 3}, {-1}) == *infer::reshape_view({2, 3}, {6}, weft::order::row_major));
    static_assert(*infer::squeeze({1, 2, 1}) == dims{2} && *infer::squeeze({1, 2, 1}, {0}) == dims{2, 1});
    static_assert(*infer::expand_dims({2}, {0}) == dims{1, 2} && *infer::broadcast({2}, {3, 2}) == dims{3, 2});
    static_assert(*infer::broadcast_in_dim({2}, {2, 3}, {0}) == *infer::broadcast_along_axis({2}, 1, 3));
    static_assert(*infer::tile({2}, {3}) == dims{6} && *infer::roll({2}, {1}, {0}) == dims{2});
    static_assert(*infer::repeat({2}, 3, 0) == dims{6} && *infer::repeat({2}, {1, 2}, 0) == dims{3});
    static_assert(*infer::pad({2}, {.low = {1}}) == dims{3});
    static_assert(*infer::take({2, 3}, {4}, 0) == dims{4, 3} && *infer::take({2, 3}, {}, 0) == dims{3});
    static_assert(*infer::take_along_axis({2, 3}, {2, 1}, 1) == dims{2, 1});
    static_assert(*infer::gather_nd({2, 3}, {4, 1}) == dims{4, 3} && *infer::gather_nd({2, 3}, {2, 1}, 1) == dims{2});
    static_assert(*infer::put({2, 3}, {4}, {3}, 0) == dims{2, 3});
    static_assert(*infer::put_along_axis({2, 3}, {2, 1}, {}, 1) == dims{2, 3});
    static_assert(*infer::scatter_nd({2, 3}, {4, 1}, {4, 3}) == dims{2, 3});
    static_assert(*infer::compress({2, 3}, {2}, 1, 0) == dims{1, 3} && *infer::compress({2, 3}, {6}, 4) == dims{4});

    const std::vector<dims> parts{{2}, {2}};
    CHECK(*infer::concatenate({{2}, {3}}, 0) == dims{5});
    CHECK(*infer::concatenate(std::span<const dims>(parts), 0) == dims{4});
    CHECK(*infer::stack({{3}, {3}}, 0) == dims{2, 3});
    CHECK(*infer::stack(parts, 0) == dims{2, 2});
    CHECK(*infer::split({4}, {2, 2}, 0) == parts);
    CHECK(*infer::unstack({2, 2}, 0) == parts);
    CHECK(*infer::gather({2, 3}, {4, 1}, gather_rows) == dims{4, 3});
    CHECK(*infer::scatter({2, 3}, {4, 1}, {4, 3}, scatter_rows) == dims{2, 3});
    CHECK(*infer::max_pool({1, 1, 4}, pairs) == dims{1, 1, 2});
    CHECK(*infer::max_pool_with_indices({1, 1, 4}, pairs) == dims{1, 1, 2});
    CHECK(*infer::average_pool({1, 1, 4}, pairs) == dims{1, 1, 2});
    CHECK(*infer::max_unpool({1, 1, 2}, {1, 1, 2}, pairs) == dims{1, 1, 4});
    CHECK(*infer::max_unpool({1, 1, 2}, {1, 1, 2}, pairs, {1, 1, 5}) == dims{1, 1, 5});
    CHECK(*infer::im2col({1, 1, 4}, blocks) == dims{1, 2, 3});
    CHECK(*infer::col2im({1, 2, 3}, {4}, blocks) == dims{1, 1, 4});
}

TEST_CASE("0.1.0: planning")
{
    CHECK(*infer::pool_input_shape({1, 1, 2}, pairs) == dims{1, 1, 4});

    const weft::pool_work work = *infer::pool_cost({1, 1, 4}, pairs);
    CHECK(work == weft::pool_work{.compares = 2, .elements_read = 4, .elements_written = 2});
    CHECK(work.cycles(0.5) == 4);

    const weft::pool_tile tile = infer::pool_partition({1, 1, 4}, pairs, 2)->back();
    CHECK((tile.input_offset == dims{0, 0, 2} && tile.input_shape == dims{1, 1, 2}));
    CHECK((tile.output_offset == dims{0, 0, 1} && tile.output_shape == dims{1, 1, 1}));
    CHECK((tile.options == pairs && tile.whole_shape == dims{1, 1, 4} && tile.whole_index(1) == 3));

    CHECK(infer::pool_for_ratio({1, 1, 4}, weft::direction::forward, 0.5)->kernel_shape == dims{3});
    CHECK(infer::pool_for_ratio({1, 1, 4}, weft::direction::backward, 0.5)->pads == dims{1, 1});
}
