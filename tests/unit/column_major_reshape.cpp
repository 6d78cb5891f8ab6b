// A program of its own, since xtensor's default layout must be the same in every file.
#define XTENSOR_DEFAULT_LAYOUT ::xt::layout_type::column_major

#include <vector>

#include <doctest/doctest.h>
#include <weft/ops/permute.hpp>
#include <weft/ops/reshape.hpp>

namespace
{
std::vector<int> row_by_row(const weft::view<const int>& x)
{
    return {x.begin<xt::layout_type::row_major>(), x.end<xt::layout_type::row_major>()};
}
}  // namespace

TEST_CASE("reshape copies in the order asked for when arrays are column-major by default")
{
    const xt::xarray<int> x{{1, 2, 3}, {4, 5, 6}};
    CHECK(row_by_row(weft::reshape(x, {3, 2})) == std::vector{1, 2, 3, 4, 5, 6});
    CHECK(row_by_row(weft::flatten(x + 1)) == std::vector{2, 3, 4, 5, 6, 7});
    CHECK(row_by_row(weft::reshape(weft::transpose(x), {2, 3}, weft::order::column_major))
          == std::vector{1, 3, 5, 2, 4, 6});
    CHECK(weft::reshape(x, {6}, weft::order::column_major).origin() == x.data());
}
