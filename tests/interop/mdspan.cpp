#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>
#include <version>

#include <doctest/doctest.h>
#include <weft/interop/mdspan.hpp>
#include <weft/weft.hpp>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/views/xview.hpp>

#include "refusal.hpp"

// The standard library's own is the stricter test, above all libc++'s with hardening on.
#if defined(__cpp_lib_mdspan)
#include <mdspan>
namespace md = std;
#else
#include <experimental/mdspan>
namespace md = std::experimental;
#endif

namespace
{
template <class Layout, class Index = int, class T = float>
using matrix = md::mdspan<T, md::dextents<Index, 2>, Layout>;
using strided = matrix<md::layout_stride>;

std::vector<float> numbers(std::size_t count)
{
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return values;
}

template <class Mdspan>
bool same_places(const Mdspan& span, const weft::view<const float>& x)
{
    if (x.extents() != weft::dims{span.extent(0), span.extent(1)}) return false;
    for (int i = 0; i < span.extent(0); ++i)
        for (int j = 0; j < span.extent(1); ++j)
            if (&span[std::array{i, j}] != &x(i, j)) return false;
    return true;
}

template <class Mdspan>
std::string refusal(const weft::view<typename Mdspan::element_type>& x)
{
    return refusal_from([&] { return weft::to_mdspan<Mdspan>(x); });
}
}  // namespace

TEST_CASE("from_mdspan views the same elements in every standard layout")
{
    auto memory = numbers(40);
    const matrix<md::layout_right> right(memory.data(), 3, 4);
    const matrix<md::layout_left> left(memory.data(), 3, 4);
    const strided gaps(memory.data(), {md::dextents<int, 2>(3, 4), std::array{2, 10}});
    const md::mdspan<const float, md::extents<int, 3, 4>> fixed(memory.data());
    CHECK(same_places(right, weft::from_mdspan(right)));
    CHECK(same_places(left, weft::from_mdspan(left)));
    CHECK(same_places(gaps, weft::from_mdspan(gaps)));
    CHECK(same_places(fixed, weft::from_mdspan(fixed)));

    static_assert(std::is_same_v<decltype(weft::from_mdspan(right)), weft::view<float>>);
    static_assert(std::is_same_v<decltype(weft::from_mdspan(fixed)), weft::view<const float>>);
}

TEST_CASE("to_mdspan views the same elements")
{
    auto memory = numbers(20);
    const auto x = weft::wrap(memory.data(), {4, 5});
    const auto transposed = weft::transpose(x);
    const auto sparse = weft::slice(x, {1, 0}, {4, 4}, {1, 2});
    CHECK(same_places(weft::to_mdspan<matrix<md::layout_right>>(x), x));
    CHECK(same_places(weft::to_mdspan<matrix<md::layout_left, int, const float>>(transposed), transposed));
    CHECK(same_places(weft::to_mdspan<md::mdspan<float, md::extents<int, 4, 5>>>(x), x));
    CHECK(same_places(weft::to_mdspan<strided>(sparse), sparse));

    xt::xarray<float> container{{1, 2}, {3, 4}};
    CHECK(same_places(weft::to_mdspan<strided>(container), container));
}

TEST_CASE("rank 0, empty tensors and axes of extent 1 convert")
{
    float value = 7;
    const md::mdspan<float, md::extents<int>> scalar(&value);
    CHECK(weft::from_mdspan(scalar)() == 7);
    CHECK(weft::to_mdspan<md::mdspan<float, md::extents<int>>>(weft::from_mdspan(scalar)).data_handle() == &value);

    CHECK(weft::from_mdspan(matrix<md::layout_right>{}).extents() == weft::dims{0, 0});
    CHECK(weft::to_mdspan<matrix<md::layout_left>>(weft::wrap(&value, {0, 5})).extent(1) == 5);

    // weft gives such an axis stride 0, which layout_stride forbids.
    auto memory = numbers(5);
    const auto row = weft::wrap(memory.data(), {1, 5});
    CHECK(weft::to_mdspan<strided>(row).stride(0) > 0);
    CHECK(same_places(weft::to_mdspan<matrix<md::layout_left>>(row), row));
}

TEST_CASE("unused strides are those of a dense layout, where there is one")
{
    auto memory = numbers(40);
    const auto strides = [&](const weft::dims& shape, const weft::dims& given) {
        const auto span = weft::to_mdspan<md::mdspan<float, md::dextents<int, 3>, md::layout_stride>>(
            weft::wrap(memory.data(), shape, given));
        return weft::dims{span.stride(0), span.stride(1), span.stride(2)};
    };
    CHECK(strides({0, 3, 4}, {0, 0, 0}) == weft::dims{12, 4, 1});
    CHECK(strides({3, 0, 4}, {0, 0, 0}) == weft::dims{4, 4, 1});
    CHECK(strides({3, 4, 0}, {0, 0, 0}) == weft::dims{4, 1, 1});
    CHECK(strides({2, 1, 3}, {3, 0, 1}) == weft::dims{3, 3, 1});
    CHECK(strides({2, 3, 1}, {1, 2, 0}) == weft::dims{1, 2, 6});
    CHECK(strides({2, 1, 3}, {9, 0, 1}) == weft::dims{9, 1, 1});

    const auto row = weft::wrap(memory.data(), {1, 5});
    CHECK(same_places(matrix<md::layout_right>(weft::to_mdspan<strided>(row)), row));
}

TEST_CASE("a last step that is cut short suits only the reference implementation")
{
    auto memory = numbers(20);
    const auto x = weft::wrap(memory.data(), {4, 3}, {5, 2});
#if defined(__cpp_lib_mdspan)
    CHECK(refusal<strided>(x).starts_with(
        "invalid_argument: weft::to_mdspan: shape [4, 3] has strides [5, 2], but std::mdspan"));
#else
    CHECK(same_places(weft::to_mdspan<strided>(x), x));
#endif
}

TEST_CASE("to_mdspan refuses a temporary that alone owns its elements")
{
    using floats = xt::xarray<float>;
    floats x{{1, 2}, {3, 4}};
    const auto verdict = []<class X>(X&& source) {
        return refusal_from(
            [&] { return weft::to_mdspan<matrix<md::layout_stride, int, const float>>(std::forward<X>(source)); });
    };
    const std::string refused = "invalid_argument: weft::to_mdspan: this temporary alone owns its elements, and an "
                                "mdspan owns nothing; give it a name first";
    CHECK(verdict(weft::as_view(floats(x))) == refused);
    CHECK(verdict(weft::transpose(x + 1.0F)) == refused);
    CHECK(verdict(weft::reshape(weft::transpose(x), {1, 4})) == refused);
    CHECK(verdict(weft::transpose(weft::slice_axis(weft::as_view(floats(x)), 0, 0, 1))) == refused);
    CHECK(verdict(weft::broadcast(weft::flatten(floats(x)), {1, 4})) == refused);
    CHECK(verdict(xt::view(floats(x), xt::all(), xt::range(0, 1))) == refused);
    CHECK(verdict(xt::adapt(numbers(4), std::vector<std::size_t>{2, 2})) == refused);

    const auto named = weft::as_view(floats(x));
    auto memory = numbers(4);
    CHECK(verdict(named) == "accepted");
    CHECK(verdict(weft::transpose(weft::transpose(named))) == "accepted");
    CHECK(verdict(weft::transpose(x)) == "accepted");
    CHECK(verdict(xt::view(x, xt::all(), xt::range(0, 1))) == "accepted");
    CHECK(verdict(xt::adapt(memory, std::vector<std::size_t>{2, 2})) == "accepted");
    CHECK(verdict(xt::adapt(memory.data(), 4, xt::no_ownership(), std::vector<std::size_t>{2, 2})) == "accepted");
}

TEST_CASE("to_mdspan refuses what the type cannot describe")
{
    auto memory = numbers(200);
    const auto x = weft::wrap(memory.data(), {10, 20});
    CHECK(refusal<strided>(weft::wrap(memory.data(), {200}))
          == "rank_mismatch: weft::to_mdspan: shape [200] does not have rank 2");
    CHECK(refusal<md::mdspan<float, md::extents<int, 10, 10>>>(x)
          == "shape_mismatch: weft::to_mdspan: shape [10, 20] does not have the static extent 10 on axis 1");
    CHECK(refusal<matrix<md::layout_left>>(x)
          == "invalid_argument: weft::to_mdspan: the strides are [20, 1], but this layout has [1, 10]");

    using tiny = matrix<md::layout_stride, std::int8_t>;
    CHECK(refusal<tiny>(weft::wrap(memory.data(), {1, 200}))
          == "too_large: weft::to_mdspan: shape [1, 200] does not fit the index type");
    CHECK(refusal<md::mdspan<float, md::dextents<int, 3>>>(weft::wrap(memory.data(), {0, 70000, 70000}))
          == "too_large: weft::to_mdspan: shape [0, 70000, 70000] does not fit the index type");
    CHECK(refusal<tiny>(weft::slice_axis(x, 1, 0, 2))
          == "too_large: weft::to_mdspan: a span of 182 elements does not fit the index type");

    for (const weft::dims& strides : {weft::dims{-3, 1}, {0, 1}, {1, 1}, {2, 1}})
        CHECK(refusal<strided>(weft::wrap(&memory[100], {2, 3}, strides))
              == "invalid_argument: weft::to_mdspan: shape [2, 3] has strides " + weft::to_string(strides)
                     + ", but mdspan needs each to be positive and to step over the finer axes");
}
