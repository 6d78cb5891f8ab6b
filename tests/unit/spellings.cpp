// The short spellings of calls, and the operations that are a few others put together.
#include <cstdint>
#include <optional>
#include <vector>

#include <xtensor/containers/xtensor.hpp>
#include <xtensor/misc/xmanipulation.hpp>

#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("spellings");

TEST_CASE_TEMPLATE("a bare integer stands for a list of one", I, int, std::uint8_t, std::size_t)
{
    namespace infer = weft::infer;
    constexpr I zero = 0, one = 1, two = 2;
    const auto x = counting({2, 3});
    CHECK(text_of(weft::flip(x, one)) == "[2, 3] 3 2 1 6 5 4");
    CHECK(text_of(weft::reverse(x, zero)) == "[2, 3] 4 5 6 1 2 3");
    CHECK(weft::expand_dims(x, zero).extents() == dims{1, 2, 3});
    CHECK(weft::squeeze(counting({1, 2, 1}), zero).extents() == dims{2, 1});
    CHECK(text_of(weft::roll(x, two, one)) == "[2, 3] 2 3 1 5 6 4");
    CHECK(text_of(weft::roll(x, one, {0, 1})) == "[2, 3] 6 4 5 3 1 2");
    const auto out = writable_with<float>({2, 3});
    weft::roll_into(out, x, one, zero);
    CHECK(text_of(out) == "[2, 3] 4 5 6 1 2 3");

    static_assert(*infer::flip({2, 3}, one) == *infer::reverse({2, 3}, zero));
    static_assert(*infer::squeeze(*infer::expand_dims({1, 2}, two), zero) == dims{2, 1});
    static_assert(*infer::roll({2, 3}, two, zero) == dims{2, 3});
}

TEST_CASE("a literal 0 is an axis, empty braces are none, and a huge unsigned axis does not count from the end")
{
    const auto x = counting({2, 2});
    CHECK(text_of(weft::flip(x, 0)) == "[2, 2] 3 4 1 2");
    CHECK(text_of(weft::flip(x, -1)) == "[2, 2] 2 1 4 3");
    CHECK(text_of(weft::flip(x, {})) == "[2, 2] 1 2 3 4");
    CHECK(text_of(weft::flip(x, std::vector<short>{0, 1})) == "[2, 2] 4 3 2 1");
    CHECK(WEFT_REFUSAL(weft::flip(x, SIZE_MAX)).starts_with("axis_out_of_range"));
}

TEST_CASE("xtensor's functions of the same names are still chosen where both are found")
{
    using xt::flatten, xt::flip, xt::split, weft::flatten, weft::flip, weft::split;
    const xt::xarray<float> x{{1, 2}, {3, 4}};
    static_assert(std::same_as<decltype(flatten(x)), decltype(xt::flatten(x))>);
    static_assert(std::same_as<decltype(flip(x, 1)), decltype(xt::flip(x, 1))>);
    static_assert(std::same_as<decltype(split(x, 2, 0)), decltype(xt::split(x, 2, 0))>);
    const auto v = counting({2, 2});
    static_assert(std::same_as<decltype(flatten(v)), decltype(xt::flatten(v))>);
    CHECK(flip(x, 1)(1, 0) == 4);
}

TEST_CASE("a bare index drops its axis, and a braced one keeps it")
{
    const auto x = counting({2, 3});
    CHECK(text_of(weft::take(x, 1, 0)) == "[3] 4 5 6");
    CHECK(text_of(weft::take(x, {1}, 0)) == "[1, 3] 4 5 6");
    CHECK(text_of(weft::take(x, std::int8_t{-1}, 1)) == "[2] 3 6");
    CHECK(text_of(weft::take(counting({3}), 0, 0)) == "[] 1");
    CHECK(text_of(weft::take(x, SIZE_MAX, 1, weft::bounds::drop)) == "[2] 0 0");
    CHECK(WEFT_REFUSAL(weft::take(x, 3, 1))
          == "index_out_of_range, weft::take: index 3 is outside -3 to 2, the range for axis 1 of shape [2, 3]");
    const auto out = writable_with<float>({2});
    weft::take_into(out, x, 1U, 1);
    CHECK(text_of(out) == "[2] 2 5");
    CHECK(text_of(weft::put(x, 0, out, 1)) == "[2, 3] 2 2 3 5 5 6");
    weft::put_inplace(out, -1, 10, 0, weft::combine::add);
    CHECK(text_of(out) == "[2] 2 15");

    static_assert(*weft::infer::take({2, 3}, 1, 0) == dims{3} && *weft::infer::take({2, 3}, {1}, 0) == dims{1, 3});
    static_assert(*weft::infer::put({2, 3}, 0, {2}, 1) == dims{2, 3});
}

TEST_CASE("without combine the last update wins, and bounds keeps its default")
{
    const auto x = counting({3});
    const auto updates = floats({3}, {7, 8, 9});
    const auto inside = positions({3}, {0, 2, 0});
    const auto stray = positions({3}, {0, 5, 0});
    const auto vectors = [](const weft::view<const i64>& list) { return weft::expand_dims(list, 1); };
    const weft::scatter_dims points{
        .inserted_window_dims = {0}, .scatter_dims_to_operand_dims = {0}, .index_vector_dim = 1};
    const auto both_give = [&](const std::string& want, const xt::xarray<float>& returned,
                               callback<void(const weft::view<float>&)> inplace) {
        const auto y = writable_counting({3});
        inplace(y);
        return text_of(returned) == want && text_of(y) == want;
    };
    using target = const weft::view<float>&;
    constexpr auto clamp = weft::bounds::clamp;
    const std::string all = "[3] 9 2 8";
    CHECK(
        both_give(all, weft::put(x, inside, updates, 0), [&](target y) { weft::put_inplace(y, inside, updates, 0); }));
    CHECK(both_give(all, weft::put(x, stray, updates, 0, clamp),
                    [&](target y) { weft::put_inplace(y, stray, updates, 0, clamp); }));
    CHECK(both_give(all, weft::put_along_axis(x, inside, updates, 0),
                    [&](target y) { weft::put_along_axis_inplace(y, stray, updates, 0, clamp); }));
    CHECK(both_give(all, weft::scatter_nd(x, vectors(stray), updates, clamp),
                    [&](target y) { weft::scatter_nd_inplace(y, vectors(inside), updates); }));
    CHECK(both_give(all, weft::scatter(x, stray, updates, points, clamp),
                    [&](target y) { weft::scatter_inplace(y, stray, updates, points, clamp); }));
    CHECK(WEFT_REFUSAL(weft::scatter(x, stray, updates, points)).starts_with("index_out_of_range"));
    CHECK(WEFT_REFUSAL(weft::put(x, stray, updates, 0)).starts_with("index_out_of_range"));
    CHECK(WEFT_REFUSAL(weft::put_along_axis(x, stray, updates, 0)).starts_with("index_out_of_range"));
    CHECK(WEFT_REFUSAL(weft::scatter_nd(x, vectors(stray), updates)).starts_with("index_out_of_range"));
}

TEST_CASE("dynamic_update_slice treats bounds as a scatter of one window does")
{
    using enum weft::bounds;
    const weft::scatter_dims one_window{
        .update_window_dims = {0, 1}, .scatter_dims_to_operand_dims = {0, 1}, .index_vector_dim = 0};
    const auto update = counting({2, 3});
    const dims starts{INT64_MIN, -3, -2, -1, 0, 1, 2, 3, 4, 5, INT64_MAX};
    for (const weft::bounds outside : {error, clamp, drop, trim})
        for (const i64 row : starts)
            for (const i64 column : starts)
            {
                const auto x = writable_with<float>({3, 4});
                tensor want = elements_of(x).read();
                const bool is_refused = outside == error && (row < 0 || row > 1 || column < 0 || column > 1);
                if (!is_refused)
                    want = reference::scatter(want, elements_of(positions({2}, {row, column})).read(),
                                              elements_of(update).read(), one_window, combiner::replace, outside);
                if (!is_refused)
                    CHECK(text_of(weft::dynamic_update_slice(x, update, {row, column}, outside)) == text_of(want));
                CHECK(WEFT_REFUSAL(weft::dynamic_update_slice_inplace(x, update, {row, column}, outside))
                          .starts_with(is_refused ? "index_out_of_range" : "accepted"));
                CHECK(text_of(x) == text_of(want));
            }
}

TEST_CASE("dynamic_slice can refuse a window that it would have to move")
{
    using enum weft::bounds;
    const auto x = counting({5});
    CHECK(text_of(weft::dynamic_slice(x, {3}, {2}, error)) == "[2] 4 5");
    CHECK(text_of(weft::dynamic_slice(x, {5}, {0}, error)) == "[0]");
    CHECK(WEFT_REFUSAL(weft::dynamic_slice(x, {4}, {2}, error))
          == "index_out_of_range, weft::dynamic_slice: start 4 is outside 0 to 3, where a window of 2 fits axis 0 of "
             "shape [5]; pass weft::bounds::clamp to move it inside, as StableHLO does");
    CHECK(WEFT_REFUSAL(weft::dynamic_slice(x, {-1}, {1}, error)).starts_with("index_out_of_range"));
    for (const weft::bounds outside : {drop, trim})
        CHECK(WEFT_REFUSAL(weft::dynamic_slice(x, {0}, {2}, outside))
              == "invalid_argument, weft::dynamic_slice: a view cannot show zeros outside its tensor, so bounds must "
                 "be error or clamp");
    CHECK(WEFT_REFUSAL(weft::dynamic_slice(x, {0}, {2}, weft::bounds{9}))
          == "invalid_argument, weft::dynamic_slice: 9 is not a bounds mode");
}

TEST_CASE("flatten gives one axis, or ONNX's two")
{
    const auto x = counting({2, 1, 3});
    CHECK(text_of(weft::flatten(x)) == "[6] 1 2 3 4 5 6");
    CHECK(weft::flatten(x, 1).origin() == x.origin());
    CHECK(text_of(weft::flatten(weft::transpose(x), -1)) == "[3, 2] 1 4 2 5 3 6");
    CHECK(text_of(weft::flatten(weft::transpose(x), 0U)) == "[1, 6] 1 4 2 5 3 6");
    CHECK(weft::flatten(x, 3).extents() == dims{6, 1});
    CHECK(weft::flatten(floats({0, 2, 3}), 1).extents() == dims{0, 6});
    CHECK(text_of(weft::flatten(counting({}))) == "[1] 1");
    CHECK(text_of(weft::flatten(counting({}), 0)) == "[1, 1] 1");
    CHECK(WEFT_REFUSAL(weft::flatten(x, 4)) == "axis_out_of_range, weft::flatten: axis 4 is out of range for rank 3");
    CHECK(verdict_of(weft::infer::flatten({2, 1, 3}, -4)) == WEFT_REFUSAL(weft::flatten(x, -4)));
    static_assert(*weft::infer::flatten({2, 3, 4}) == dims{24} && *weft::infer::flatten({2, 3, 4}, -3) == dims{1, 24});
}

TEST_CASE("a split into n parts leaves the last ones short")
{
    const auto parts = [](i64 extent, i64 count) {
        const std::vector<dims> shapes = *weft::infer::split({extent}, count, 0);
        dims sizes;
        for (const auto& piece : weft::split(counting({extent}), count, -1))
        {
            CHECK(piece.extents() == shapes.at(sizes.size()));
            sizes.push_back(piece.extents()[0]);
        }
        return sizes;
    };
    CHECK(parts(6, 3) == dims{2, 2, 2});
    CHECK(parts(10, 3) == dims{4, 4, 2});
    CHECK(parts(5, 4) == dims{2, 2, 1, 0});
    CHECK(parts(0, 2) == dims{0, 0});
    CHECK(text_of(weft::split(counting({2, 3}), 2, 1)[1]) == "[2, 1] 3 6");
    CHECK(weft::split(counting({3}), {3}, 0).size() == 1);
    CHECK(WEFT_REFUSAL(weft::split(counting({3}), 0, 0))
          == "invalid_argument, weft::split: the number of parts is 0, but must be at least 1");
    CHECK(verdict_of(weft::infer::split({3}, huge, 0)).starts_with("too_large"));
    CHECK(verdict_of(weft::infer::split({}, 1, 0)).starts_with("axis_out_of_range"));
}

TEST_CASE("slice_axes is Python's slice on each axis")
{
    constexpr auto open = std::nullopt;
    const auto x = counting({3, 4});
    CHECK(text_of(weft::slice_axes(x, {0, 1}, {1, open}, {open, -1}, {1, 2})) == "[2, 2] 5 7 9 11");
    CHECK(text_of(weft::slice_axes(x, {-1, 0}, {}, {}, {-3, -2})) == "[2, 2] 12 9 4 1");
    CHECK(text_of(weft::slice_axes(x, {1}, {0}, {1})) == "[3, 1] 1 5 9");
    CHECK(text_of(weft::slice_axes(x, {1, 0}, std::vector<i64>{INT64_MAX, 2}, dims{INT64_MIN, INT64_MAX}, {-1, 1}))
          == "[1, 4] 12 11 10 9");
    CHECK(weft::slice_axes(x, {}, {}, {}).extents() == dims{3, 4});
    static_assert(*weft::infer::slice_axes({3, 4}, {1, 0}, {3, open}, {1, 2}) == dims{2, 0});

    CHECK(WEFT_REFUSAL(weft::slice_axes(x, {0, -2}, {}, {}))
          == "invalid_argument, weft::slice_axes: axes [0, -2] names axis 0 twice");
    CHECK(WEFT_REFUSAL(weft::slice_axes(x, {0, 1}, {1}, {}))
          == "rank_mismatch, weft::slice_axes: starts [1] has 1 entries, but needs 2");
    CHECK(verdict_of(weft::infer::slice_axes({3, 4}, {0, 1}, {}, {1})).starts_with("rank_mismatch"));
    CHECK(verdict_of(weft::infer::slice_axes({3}, {0}, {}, {}, {0}))
          == "invalid_argument, weft::slice_axes: step is 0");
}

TEST_CASE("broadcast_shapes follows NumPy")
{
    using weft::infer::broadcast_shapes;
    static_assert(*broadcast_shapes({2, 1}, {3}) == dims{2, 3});
    static_assert(*broadcast_shapes({{5, 1, 1}, {}, {0}, {4, 1}}) == dims{5, 4, 0});
    CHECK(*broadcast_shapes({}) == dims{});
    CHECK(*broadcast_shapes(std::vector<dims>{{1, 2}, {3, 1}}) == dims{3, 2});
    CHECK(verdict_of(broadcast_shapes({2}, {0}))
          == "shape_mismatch, weft::broadcast_shapes: operands of shapes [2] and [0] do not broadcast together");
    CHECK(verdict_of(broadcast_shapes({-1}, {1})).starts_with("invalid_argument"));
    CHECK(verdict_of(broadcast_shapes({huge, 1}, {huge})).starts_with("too_large"));
}

namespace
{
struct token
{
    static const int padding = 1;  // which has no definition
    unsigned id : 20;
};

struct labelled_ids : std::vector<int>
{
    int kind = 0;
};
}  // namespace

TEST_CASE("a bare index is taken by value, and a range may have any members")
{
    const auto x = writable_counting({3});
    token last{2};
    CHECK(text_of(weft::take(x, token::padding, 0)) == "[] 2");
    CHECK(text_of(weft::eval(weft::take(weft::lazy(x), last.id, 0))) == "[] 3");
    CHECK(text_of(weft::take(x, labelled_ids{{2, 0}}, 0)) == "[2] 3 1");
    CHECK(text_of(weft::put(x, last.id, 7, 0, {})) == "[3] 1 2 7");
    weft::put_inplace(x, token::padding, 7, 0, weft::combine::add, {});
    CHECK(text_of(x) == "[3] 1 9 3");
}

TEST_SUITE_END();
}  // namespace support
