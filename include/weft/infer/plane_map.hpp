// The geometry of a warp: from the result's pixels to places in the input.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "weft/infer/border.hpp"
#include "weft/infer/resize_axis.hpp"

namespace weft::detail
{
/// A row-major 3 by 3 matrix that takes `(column, row, 1)` to a multiple of `(x, y, 1)`.
using plane_map = std::array<double, 9>;
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
/// Nothing if the determinant is within its own rounding error of 0, or the inverse is not finite.
constexpr std::optional<plane_map> inverted(const plane_map& m) noexcept
{
    plane_map inverse{};
    double determinant = 0;
    double size = 0;
    const auto entry = [&](std::size_t row, std::size_t column) { return m[row % 3 * 3 + column % 3]; };
    for (std::size_t row = 0; row < 3; ++row)
        for (std::size_t column = 0; column < 3; ++column)
        {
            const double a = rounded_product(entry(row + 1, column + 1), entry(row + 2, column + 2));
            const double b = rounded_product(entry(row + 1, column + 2), entry(row + 2, column + 1));
            inverse[column * 3 + row] = a - b;
            if (row < 2) continue;
            determinant += entry(row, column) * (a - b);
            size += absolute(entry(row, column)) * (absolute(a) + absolute(b));
        }
    if (!is_finite(size) || absolute(determinant) <= 0x1p-50 * size) return std::nullopt;
    for (double& value : inverse)
        if (value /= determinant; !is_finite(value)) return std::nullopt;
    return inverse;
}

/// The box rule: the rows and the columns of an input, of those `extents`, that some outputs can read.
constexpr std::array<interval, 2> warped_reach(const plane_map& m, interval rows, interval columns,
                                               std::array<index, 2> extents, pad_mode border) noexcept
{
    constexpr double limit = 0x1p40;
    std::array<double, 2> low{limit, limit};
    std::array<double, 2> high{-limit, -limit};
    int ahead = 0;
    bool is_tame = true;
    for (const index row : {rows.first, rows.end() - 1})
        for (const index column : {columns.first, columns.end() - 1})
        {
            const auto line = [&](std::size_t first, auto term) {
                return term(m[first] * static_cast<double>(column)) + term(m[first + 1] * static_cast<double>(row))
                       + term(m[first + 2]);
            };
            const auto same = [](double value) { return value; };
            const double depth = line(6, same);
            ahead += depth > 0 ? 1 : -1;

            // Where terms cancel, a kernel's rounding could move a place by more than the margin below.
            is_tame = is_tame && is_finite(depth) && absolute(depth) > 0x1p-10 * line(6, absolute);
            for (std::size_t axis = 0; axis < 2 && is_tame; ++axis)
            {
                is_tame =
                    is_finite(line(3 - 3 * axis, absolute)) && line(3 - 3 * axis, absolute) * 0x1p-32 < absolute(depth);
                const double place = is_tame ? line(3 - 3 * axis, same) / depth : 0;
                low[axis] = (std::min)(low[axis], place);
                high[axis] = (std::max)(high[axis], place);
            }
        }
    std::array<interval, 2> reach{{{0, extents[0]}, {0, extents[1]}}};
    for (std::size_t axis = 0; axis < 2 && is_tame && magnitude(ahead) == 4; ++axis)
    {
        // A cubic reads two pixels on each side, and at an edge the kernel for bytes reads the last two.
        const interval places = hull({floor_of(low[axis]) - 2, 1}, {floor_of(high[axis]) + 3, 1});
        reach[axis] = bordered_reach(places, extents[axis], border);
        if (reach[axis].count == 1 && extents[axis] > 1)
            reach[axis] = {smaller(reach[axis].first, extents[axis] - 2), 2};
    }
    return reach;
}
}  // namespace weft::detail::inline WEFT_ISA
