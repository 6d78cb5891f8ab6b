// Tutorial 11: operations of your own, which run by tiles between weft's.
#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <string>

#include <weft/weft.hpp>

#include "support/check.hpp"
#include "support/numbered.hpp"

namespace
{
using Bytes = weft::pipeline<std::uint8_t>;
using Floats = weft::pipeline<float>;

// You write a plain loop over one tile, and say which inputs an output reads. With a window of 3 by 3, each input tile
// is two rows and two columns larger than its output tile.
void median_of_nine(const weft::view<std::uint8_t>& out, const weft::view<const std::uint8_t>& in)
{
    for (std::size_t i = 0; i < out.shape(0); ++i)
        for (std::size_t j = 0; j < out.shape(1); ++j)
        {
            std::array<std::uint8_t, 9> near{};
            for (std::size_t k = 0; k < near.size(); ++k) near[k] = in(i + k / 3, j + k % 3);
            std::nth_element(near.begin(), near.begin() + 4, near.end());
            out(i, j) = near[4];
        }
}

// The border is one more stage, so the loop needs no edge cases, and the padded image is never stored.
Bytes median_filter(const Bytes& image)
{
    const Bytes padded = weft::pad(image, {.low = {1, 1}, .high = {1, 1}, .mode = weft::pad_mode::edge});
    return weft::map_tiles<std::uint8_t>(median_of_nine, {.window = {3, 3}, .name = "median"}, padded);
}

void a_median_filter()
{
    xt::xarray<std::uint8_t> image = xt::zeros<std::uint8_t>({60, 80});
    weft::slice_axis(image, 1, 40, {}).fill(200);
    const xt::xarray<std::uint8_t> clean = image;
    image(0, 0) = image(30, 20) = 255;
    image(59, 70) = 0;
    check(weft::eval(median_filter(image)) == clean, "the specks go, and the edge stays sharp");
    std::cout << weft::explain(median_filter(image));
}

// Each row of x, times a matrix. The tiles hold whole rows, and every tile sees all of the matrix.
void rows_times_matrix(const weft::view<float>& out, const weft::view<const float>& x,
                       const weft::view<const float>& matrix)
{
    const std::size_t columns = out.shape(2);
    for (std::size_t row = 0; row < out.shape(0); ++row)
    {
        float* const sums = &out(row, 0, 0);  // the last axis of every tile is contiguous
        std::fill_n(sums, columns, 0.0F);
        for (std::size_t k = 0; k < x.shape(2); ++k)
        {
            const float factor = x(row, 0, k);
            const float* const weights = &matrix(row, k, 0);
            for (std::size_t j = 0; j < columns; ++j) sums[j] += factor * weights[j];
        }
    }
}

// The inputs have one rank: here [rows, 1, K] and [1, K, N]. An extent of 1 broadcasts along an axis that may be split.
// On the whole axes each input has its own extents, and whole_sizes gives the result's.
Floats times(const Floats& x, const Floats& matrix)
{
    const weft::tile_options by_rows{.whole_axes = {1, 2}, .whole_sizes = {1, matrix.shape(1)}, .name = "product"};
    const Floats rows = weft::expand_dims(x, {1});
    return weft::select(weft::map_tiles<float>(rows_times_matrix, by_rows, rows, weft::expand_dims(matrix, {0})), 1, 0);
}

void a_matrix_product_for_each_row()
{
    const xt::xarray<float> pixels = numbered({40'000, 3});
    const xt::xarray<float> to_sum_and_difference{{1, 1}, {1, 0}, {1, -1}};
    const Floats mixed = xt::abs(times(weft::lazy(pixels) * 2.0F, to_sum_and_difference));
    const xt::xarray<float> result = mixed;
    check(result(7, 0) == 2 * (pixels(7, 0) + pixels(7, 1) + pixels(7, 2)) && result(7, 1) == 4, "it is the product");

    std::cout << weft::explain(mixed);
    check(weft::explain(mixed).find("stored") == std::string::npos, "all three stages run in one pass");
}
}  // namespace

int main()
{
    a_median_filter();
    a_matrix_product_for_each_row();
}
