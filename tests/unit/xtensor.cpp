// A weft view where xtensor expects one of its own expressions.
#include <algorithm>
#include <iterator>
#include <ranges>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

#include <xtensor/core/xmath.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/io/xio.hpp>
#include <xtensor/io/xnpy.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/views/xstrided_view.hpp>
#include <xtensor/views/xview.hpp>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("xtensor");

namespace
{
/// {{3, 6}, {2, 5}, {1, 4}}, with strides of both signs.
weft::view<float> turned_view() { return weft::reverse(weft::transpose(writable_counting({2, 3})), {0}); }

xt::xarray<float> turned_array() { return {{3, 6}, {2, 5}, {1, 4}}; }

std::string values_of(const xt::xarray<float>& x) { return text_of(x); }
}  // namespace

TEST_CASE("a view can be reduced")
{
    const auto v = turned_view();
    CHECK(values_of(xt::sum(v, {0})) == "[2] 6 15");
    CHECK(xt::amax(v)() == 6);
}

TEST_CASE("xt::view and xt::strided_view read and write through a view")
{
    auto v = turned_view();
    CHECK(values_of(xt::view(v, xt::range(1, 3), 1)) == "[2] 5 4");
    CHECK(values_of(xt::strided_view(v, {xt::range(0, 3, 2), xt::all()})) == "[2, 2] 3 6 1 4");
    xt::view(v, xt::range(1, 3), 1) = xt::view(v, xt::range(0, 2), 1);
    CHECK(text_of(v) == "[3, 2] 3 6 2 6 1 5");
}

TEST_CASE("a view can be sorted")
{
    auto v = turned_view();
    CHECK(values_of(xt::sort(v, 0)) == "[3, 2] 1 4 2 5 3 6");
    std::sort(v.begin(), v.end());
    CHECK(text_of(v) == "[3, 2] 1 2 3 4 5 6");
}

TEST_CASE("xtensor's permutations of a view follow its strides")
{
    const auto v = turned_view();
    CHECK(values_of(xt::transpose(v)) == "[2, 3] 3 2 1 6 5 4");
    CHECK(values_of(xt::transpose(v, {1, 0})) == "[2, 3] 3 2 1 6 5 4");
    CHECK(values_of(xt::transpose(v, std::vector<std::size_t>{0, 1})) == "[3, 2] 3 6 2 5 1 4");
    CHECK(values_of(xt::transpose(xt::transpose(v), {1, 0})) == "[3, 2] 3 6 2 5 1 4");
    CHECK(values_of(xt::swapaxes(v, 0, -1)) == "[2, 3] 3 2 1 6 5 4");
    CHECK(values_of(xt::moveaxis(v, 1, 0)) == "[2, 3] 3 2 1 6 5 4");
    CHECK_THROWS_AS(xt::transpose(v, {0, 0}), weft::error);
    CHECK_THROWS_AS(xt::transpose(counting({2, 3, 4}), {2, 1, 1}), weft::error);
}

TEST_CASE("xtensor's permutations of a view are views of the same elements")
{
    const auto v = turned_view();
    static_assert(std::same_as<decltype(xt::transpose(v)), weft::view<float>>);
    static_assert(std::same_as<decltype(xt::moveaxis(counting({2}), 0, 0)), weft::view<const float>>);
    CHECK(xt::transpose(v, {1, 0}).owner() == v.owner());
    xt::transpose(v)(0, 2) = 9;
    CHECK(v(2, 0) == 9);
    CHECK(xt::transpose(counting({2, 0, 3}), {1, 2, 0}).extents() == dims{0, 3, 2});
    CHECK(text_of(xt::transpose(weft::broadcast(counting({2}), {2, 2, 2}), {2, 0, 1})) == "[2, 2, 2] 1 1 1 1 2 2 2 2");
}

TEST_CASE("a view can be filled")
{
    const auto v = turned_view();
    weft::select(v, 1, 0).fill(7);
    CHECK(text_of(v) == "[3, 2] 7 6 7 5 7 4");
    v.fill({});
    CHECK(text_of(v) == "[3, 2] 0 0 0 0 0 0");
}

TEST_CASE("shape(axis) counts a negative axis from the end, and refuses one that is not there")
{
    const auto v = counting({2, 3, 4});
    CHECK(dims{v.shape(0), v.shape(std::size_t{1}), v.shape(-1), v.shape(i64{-3})} == dims{2, 3, 4, 2});
    CHECK_THROWS_WITH(v.shape(3), "weft::shape: there is no axis 3 in a tensor of rank 3");
    CHECK_THROWS_AS(v.shape(-4), weft::error);
    CHECK_THROWS_AS(v.shape(SIZE_MAX), weft::error);
}

TEST_CASE("only a view that is row-major without gaps is dense, and has a span")
{
    const auto v = writable_counting({2, 3, 4});
    for (const auto& dense : {v, weft::select(v, 0, 1), weft::expand_dims(v, {1}), weft::slice(v, {1, 1, 0}, {2, 3, 4}),
                              weft::transpose(writable_counting({1, 5})), writable_counting({}),
                              weft::slice(weft::flip(v), {0, 0, 0}, {2, 0, 4}), weft::view<float>()})
    {
        CHECK(dense.is_dense());
        CHECK(dense.span().data() == dense.origin());
        CHECK(dense.span().size() == dense.size());
    }
    for (const auto& other : std::vector<weft::view<const float>>{
             weft::transpose(v), weft::flip(v), weft::select(v, 1, 0), weft::broadcast(counting({1}), {3})})
    {
        CHECK_FALSE(other.is_dense());
        CHECK_THROWS_AS(other.span(), weft::error);
    }
}

TEST_CASE("a view of computed values is dense, whatever the default layout")
{
    CHECK(weft::as_view(turned_array() + 1).is_dense());
    CHECK(text_of(weft::reshape_view(turned_array() + 1, {6})) == "[6] 4 7 3 6 2 5");
}

TEST_CASE("a temporary gives a span only if its elements will outlive it")
{
    const auto v = counting({2, 3});
    CHECK(weft::select(v, 0, 1).span()[0] == 4);
    CHECK_THROWS_AS(counting({2, 3}).span(), weft::error);
}

TEST_CASE("a view of a copy of elements that live elsewhere is read-only")
{
    auto v = turned_view();
    const auto copy = weft::flip(xt::view(v, 0));
    static_assert(std::same_as<decltype(copy), const weft::view<const float>>);
    CHECK(text_of(copy) == "[2] 6 3");
}

TEST_CASE("a view iterates in either order and either direction")
{
    using list = std::vector<float>;
    constexpr auto by_columns = xt::layout_type::column_major;
    const auto v = turned_view();
    CHECK(list(v.begin(), v.end()) == list{3, 6, 2, 5, 1, 4});
    CHECK(list(v.rbegin(), v.rend()) == list{4, 1, 5, 2, 6, 3});
    CHECK(list(v.begin<by_columns>(), v.end<by_columns>()) == list{3, 2, 1, 6, 5, 4});
    CHECK(list(v.rbegin<by_columns>(), v.rend<by_columns>()) == list{4, 5, 6, 1, 2, 3});
    CHECK(*(v.begin() + 3) == 5);
    CHECK(*(v.end() - 2) == 1);
}

static_assert(std::random_access_iterator<weft::view<float>::iterator>);
static_assert(std::ranges::random_access_range<const weft::view<float>>);

namespace
{
/// Whether every step and jump among the iterators of `v` lands on the address in `expected`.
template <xt::layout_type Order>
bool walks_through(const weft::view<const float>& v, const std::vector<const float*>& expected)
{
    const auto size = std::ssize(expected);
    const auto is_at = [&](const auto& it, i64 position) {
        return it - v.begin<Order>() == position
               && (position == size ? it == v.end<Order>() : &*it == expected[static_cast<std::size_t>(position)]);
    };
    bool right = true;
    auto forwards = v.begin<Order>();
    auto backwards = v.end<Order>();
    for (i64 from = 0; from <= size; ++from)
    {
        right = right && is_at(forwards, from) && is_at(backwards, size - from);
        for (i64 to = 0; to <= size; ++to)
        {
            auto moved = forwards + (to - from);
            right = right && is_at(moved, to) && is_at(backwards - (size + 3) + (from + to + 3), to);
            if (to < size) right = right && is_at(++moved, to + 1) && is_at(--moved, to);
            if (to > 0) right = right && is_at(--moved, to - 1);
        }
        if (from < size) ++forwards, --backwards;
    }
    return right;
}
}  // namespace

TEST_CASE("iterators step and jump to the right element in every layout")
{
    const auto memory = counting({200});
    const std::pair<dims, dims> layouts[] = {
        {{}, {}},
        {{0, 3}, {3, 1}},
        {{7}, {-2}},
        {{2, 3, 4}, {12, 4, 1}},
        {{2, 3, 4}, {1, 2, 6}},
        {{2, 3, 4}, {30, 4, 1}},
        {{2, 3, 4}, {15, 5, 1}},
        {{2, 1, 3, 2, 2}, {-1, 9, 20, -7, 3}},
        {{2, 3, 2}, {0, 1, 0}},
        {{3, 2}, {0, 0}},
    };
    for (const auto& each : layouts)
    {
        CAPTURE(each.second);
        const auto v = weft::wrap(memory.origin() + 100, each.first, each.second);
        std::vector<const float*> expected{v.origin()};
        for (std::size_t axis = 0; axis < each.first.size(); ++axis)
            for (const float* start : std::exchange(expected, {}))
                for (i64 i = 0; i < each.first[axis]; ++i) expected.push_back(start + i * each.second[axis]);
        CHECK(walks_through<xt::layout_type::row_major>(v, expected));
        CHECK(walks_through<xt::layout_type::column_major>(weft::transpose(v), expected));
    }
}

TEST_CASE("indices belong to the last axes, at any rank")
{
    const auto v = counting({2, 1, 2, 1, 2, 1, 2, 3});
    CHECK(v() == 1);
    CHECK(v(1, 2) == 6);
    CHECK(v(1, 0, 1, 0, 1, 2) == 24);
    CHECK(v(1, 0, 1, 0, 1, 0, 1, 2) == 48);
    CHECK(counting({3})(5, 2) == 3);
}

TEST_CASE("a view's elements can be reached one by one")
{
    auto v = turned_view();
    v(2, 1) = 9;
    CHECK(v.at(2, 1) == 9);
    CHECK(v[{1, 0}] == 2);
    CHECK(v.unchecked(0, 1) == 6);
    CHECK_THROWS_AS(v.at(3, 0), std::out_of_range);
}

TEST_CASE("a view prints and dumps as an array of its values does")
{
    std::ostringstream of_view;
    std::ostringstream of_array;
    of_view << turned_view();
    of_array << turned_array();
    CHECK(of_view.str() == of_array.str());
    CHECK(xt::dump_npy(turned_view()) == xt::dump_npy(turned_array()));
}

TEST_CASE("a view compares by shape and values")
{
    const auto v = turned_view();
    const xt::xarray<float> same = turned_array();
    xt::xarray<float> near = same;
    near(1, 1) += 1e-6F;
    CHECK((v == same));
    CHECK((v != near));
    CHECK((v != weft::transpose(v)));
    CHECK(xt::all(xt::isclose(v, near)));
    near(1, 1) = 0;
    CHECK_FALSE(xt::all(xt::isclose(v, near)));
}

TEST_CASE("a generator may read its destination through a view")
{
    xt::xarray<float> x{1, 2, 3, 4};
    x = xt::concatenate(xt::xtuple(weft::slice(x, {2}, {4}), weft::slice(x, {0}, {2})));
    CHECK(text_of(x) == "[4] 3 4 1 2");

    x = {{1, 2}, {3, 4}};
    const auto flipped = weft::flip(x);
    x = xt::triu(flipped);
    CHECK(text_of(x) == "[2, 2] 4 3 0 1");
}

TEST_CASE("an xt::flatten that is not contiguous is an input like any other")
{
    const auto v = turned_view();
    CHECK(text_of(weft::eval(xt::flatten(v))) == "[6] 3 6 2 5 1 4");
}

TEST_CASE("16-bit floats can be classified, and chosen among integers")
{
    const xt::xarray<weft::float16> x{-1.0F, quiet_nan};
    CHECK_FALSE(xt::isnan(x)(0));
    CHECK(xt::isnan(x)(1));
    CHECK(xt::maximum(x, 0U)(0) == 0);
}

TEST_CASE("a view that has been moved from is empty")
{
    auto v = turned_view();
    const auto taken = std::move(v);
    CHECK(text_of(taken) == "[3, 2] 3 6 2 5 1 4");
    CHECK(v.extents() == dims{0});  // NOLINT(*-use-after-move, *.Move)
}

TEST_SUITE_END();
}  // namespace support
