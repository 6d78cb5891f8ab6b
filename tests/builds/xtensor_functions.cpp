// xtensor's functions give the same values for a view as for one of xtensor's own expressions.
//
// CMakeLists.txt builds this with weft included before and after the calls are defined, and in both default layouts.
#if defined(WEFT_BY_COLUMNS) && !defined(XTENSOR_DEFAULT_LAYOUT)
#define XTENSOR_DEFAULT_LAYOUT ::xt::layout_type::column_major
#endif
#ifdef WEFT_FIRST
#include <weft/weft.hpp>
#endif

#include <algorithm>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xvectorize.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/io/xcsv.hpp>
#include <xtensor/io/xio.hpp>
#include <xtensor/io/xnpy.hpp>
#include <xtensor/misc/xcomplex.hpp>
#include <xtensor/misc/xhistogram.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/misc/xpad.hpp>
#include <xtensor/misc/xset_operation.hpp>
#include <xtensor/misc/xsort.hpp>
#include <xtensor/reducers/xnorm.hpp>
#include <xtensor/views/xdynamic_view.hpp>
#include <xtensor/views/xindex_view.hpp>
#include <xtensor/views/xstrided_view.hpp>
#include <xtensor/views/xview.hpp>

namespace
{
using array = xt::xarray<double>;
using results = std::map<std::string, std::string>;  // by the text of the call

/// The shape, and then the elements in row-major order.
template <class Values>
std::string text_of(const Values& x)
{
    std::ostringstream text;
    if constexpr (requires { x.shape(); })
        for (const auto extent : x.shape()) text << extent << " by ";
    if constexpr (requires { x.begin(); })
        for (const auto& value : x) text << value << ' ';
    else text << x;
    return text.str();
}

template <class X, class Print>
std::string printed(const X& x, Print print)
{
    std::ostringstream text;
    print(text, x);
    return text.str();
}

#define WEFT_RECORD(...) all[#__VA_ARGS__] = text_of(__VA_ARGS__)

/// The calls that a lazy expression allows, on a cube of shape [2, 3, 4], a matrix of [3, 4] and a list of [5].
template <class X>
results of_any_expression(const X& cube, const X& matrix, const X& list)
{
    results all;
    WEFT_RECORD(xt::sum(cube, {0, 2}));
    WEFT_RECORD(xt::sum(cube, {1}, xt::evaluation_strategy::immediate));
    WEFT_RECORD(xt::amax(cube, {1}, xt::keep_dims));
    WEFT_RECORD(xt::mean(cube));
    WEFT_RECORD(xt::variance(matrix, {1}));
    WEFT_RECORD(xt::average(list, list));
    WEFT_RECORD(xt::norm_l1(cube, {2}));
    WEFT_RECORD(xt::count_nonzero(cube));
    WEFT_RECORD(xt::cumsum(cube));
    WEFT_RECORD(xt::cumsum(cube, 1));
    WEFT_RECORD(xt::trapz(matrix));
    WEFT_RECORD(xt::interp(list, array{0, 30}, array{1, 2}));
    WEFT_RECORD(xt::convolve(list, list, xt::convolve_mode::full()));
    WEFT_RECORD(xt::cov(list, list));

    WEFT_RECORD(xt::where(cube > 9, cube, matrix));
    WEFT_RECORD(xt::clip(cube, 3, 9));
    WEFT_RECORD(xt::allclose(cube, cube));
    WEFT_RECORD(xt::nonzero(cube > 9)[1]);
    WEFT_RECORD(xt::from_indices(xt::argwhere(cube)));
    WEFT_RECORD(xt::real(cube));
    WEFT_RECORD(xt::imag(cube));

    WEFT_RECORD(xt::argmax(cube));
    WEFT_RECORD(xt::argmin(matrix, 0));
    WEFT_RECORD(xt::argmin(matrix, 1));
    WEFT_RECORD(xt::sort(cube, xt::xnone()));
    WEFT_RECORD(xt::partition(cube, 5, xt::xnone()));
    WEFT_RECORD(xt::median(cube));
    WEFT_RECORD(xt::quantile(cube, {0.25, 0.5}));
    WEFT_RECORD(xt::unique(cube));
    WEFT_RECORD(xt::setdiff1d(cube, list));
    WEFT_RECORD(xt::isin(matrix, list));
    WEFT_RECORD(xt::searchsorted(array{1, 5, 9}, list));
    WEFT_RECORD(xt::digitize(list, array{1, 5, 9}));

    WEFT_RECORD(xt::transpose(cube));
    WEFT_RECORD(xt::flatten(cube));
    WEFT_RECORD(xt::ravel<xt::layout_type::column_major>(cube));
    WEFT_RECORD(xt::reshape_view(cube, {4, 6}));
    WEFT_RECORD(xt::reshape_view<xt::layout_type::column_major>(cube, {4, 6}));
    WEFT_RECORD(xt::expand_dims(cube, 1));
    WEFT_RECORD(xt::atleast_3d(matrix));
    WEFT_RECORD(xt::trim_zeros(list));
    WEFT_RECORD(xt::split(cube, 2, 2)[1]);
    WEFT_RECORD(xt::hsplit(matrix, 2)[1]);
    WEFT_RECORD(xt::roll(cube, 5));
    WEFT_RECORD(xt::roll(cube, 1, 1));
    WEFT_RECORD(xt::broadcast(matrix, {2, 3, 4}));
    WEFT_RECORD(xt::view(cube, 1, xt::range(2, 0, -1), xt::newaxis(), xt::keep(3, 0)));
    WEFT_RECORD(xt::row(matrix, 1));
    WEFT_RECORD(xt::col(matrix, -1));
    WEFT_RECORD(xt::strided_view(cube, {xt::ellipsis(), xt::range(3, 0, -2)}));
    WEFT_RECORD(xt::strided_view(cube, xt::svector<std::size_t>{3, 2}, xt::svector<std::ptrdiff_t>{5, 2}, 1));
    WEFT_RECORD(xt::dynamic_view(cube, {1, xt::keep(2, 0)}));
    WEFT_RECORD(xt::filter(cube, cube > 9));

    WEFT_RECORD(xt::concatenate(xt::xtuple(cube, cube), 1));
    WEFT_RECORD(xt::stack(xt::xtuple(matrix, matrix)));
    WEFT_RECORD(xt::vstack(xt::xtuple(list, list)));
    WEFT_RECORD(xt::diag(list));
    WEFT_RECORD(xt::diagonal(cube, 0, 1, 2));
    WEFT_RECORD(xt::tril(matrix));
    WEFT_RECORD(std::get<1>(xt::meshgrid(list, list)));
    WEFT_RECORD(xt::full_like(cube, 2));
    WEFT_RECORD(xt::eval(cube));
    WEFT_RECORD(xt::as_strided(cube));

    WEFT_RECORD(cube.flat(7));
    WEFT_RECORD((cube * 2).flat(7));
    WEFT_RECORD(cube.data_element(9));
    WEFT_RECORD(std::vector(cube.linear_begin(), cube.linear_end()));
    WEFT_RECORD(std::vector(cube.linear_crbegin(), cube.linear_crend()));
    WEFT_RECORD(std::vector(matrix.begin(cube.shape()), matrix.end(cube.shape())));
    WEFT_RECORD(cube.periodic(-1, 4, 5));
    WEFT_RECORD(cube.back());
    WEFT_RECORD(xt::dump_npy(cube));
    WEFT_RECORD(printed(cube, [](auto& out, const auto& x) { out << x; }));
    WEFT_RECORD(printed(matrix, [](auto& out, const auto& x) { xt::dump_csv(out, x); }));
    return all;
}

/// Those that a lazy expression does not allow, or gets wrong, but an array and a view do. `thin` has shape [3, 1, 4].
template <class X>
results of_strided_expression(const X& cube, const X& matrix, const X& list, const X& thin)
{
    results all;
    WEFT_RECORD(xt::transpose(list));
    WEFT_RECORD(xt::transpose(thin));
    WEFT_RECORD(xt::transpose(matrix, {1, 0}));
    for (std::vector<std::size_t> order{0, 1, 2}; std::next_permutation(order.begin(), order.end());)
        all["transpose " + text_of(order)] = text_of(xt::transpose(cube, order)) + text_of(xt::transpose(thin, order));
    WEFT_RECORD(xt::transpose(cube, {0, 1, 2}, xt::check_policy::full()));
    WEFT_RECORD(xt::transpose(xt::transpose(cube), {1, 0, 2}));
    WEFT_RECORD(xt::swapaxes(cube, 0, -2));
    WEFT_RECORD(xt::moveaxis(cube, 0, 2));
    WEFT_RECORD(xt::squeeze(thin));
    WEFT_RECORD(xt::squeeze(thin, 1));
    WEFT_RECORD(xt::cov(matrix));
    WEFT_RECORD(xt::cov(list));
    for (const int axis : {0, 1, 2}) all["sort " + text_of(axis)] = text_of(xt::sort(cube, axis));
    WEFT_RECORD(xt::median(cube, 1));
    WEFT_RECORD(xt::diff(cube, 1, 1));
    WEFT_RECORD(xt::quantile(matrix, {0.25, 0.5}, 1));
    WEFT_RECORD(xt::pad(matrix, 1, xt::pad_mode::reflect));
    WEFT_RECORD(xt::tile(matrix, 2));
    WEFT_RECORD(xt::repeat(matrix, 2, 1));
    return all;
}

#undef WEFT_RECORD
}  // namespace

#ifndef WEFT_FIRST
#include <weft/weft.hpp>
#endif

namespace
{
/// Distinct values in no order, with gaps between them and strides of both signs.
weft::view<const double> scattered(const weft::dims& shape, const weft::dims& strides)
{
    static const std::vector<double> values = [] {
        std::vector<double> made;
        for (int i = 0; i < 101; ++i) made.push_back(i * 37 % 101 * 0.25);
        return made;
    }();
    return weft::wrap(values.data() + 30, shape, strides);
}

/// A copy that relies on nothing of a view but its origin, shape and strides.
array copy_of(const weft::view<const double>& x)
{
    array copy = array::from_shape(x.shape());
    std::int64_t position = 0;
    for (double& value : copy)
    {
        const double* element = x.origin();
        std::int64_t rest = position++;
        for (std::size_t axis = x.dimension(); axis-- > 0; rest /= x.extents()[axis])
            element += rest % x.extents()[axis] * x.strides()[axis];
        value = *element;
    }
    return copy;
}

void check_same(const results& of_views, const results& expected)
{
    for (const auto& entry : expected) CHECK_MESSAGE(of_views.at(entry.first) == entry.second, entry.first);
}

const auto cube = scattered({2, 3, 4}, {1, -9, 2});
const auto matrix = scattered({3, 4}, {-2, 7});
const auto list = scattered({5}, {-3});
const auto thin = scattered({3, 1, 4}, {1, 1, 3});
}  // namespace

TEST_CASE("what takes a lazy expression takes a view, with the same values")
{
    check_same(of_any_expression(cube, matrix, list),
               of_any_expression(copy_of(cube) + 0, copy_of(matrix) + 0, copy_of(list) + 0));
}

TEST_CASE("what follows an array's strides follows a view's")
{
    check_same(of_strided_expression(cube, matrix, list, thin),
               of_strided_expression(copy_of(cube), copy_of(matrix), copy_of(list), copy_of(thin)));
}
