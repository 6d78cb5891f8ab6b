// The rule for yuv_to_rgb.
#pragma once

#include "weft/core/vision_options.hpp"
#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr dims rgb_shape(checker& check, const dims& y, const dims& u, const dims& v, yuv_options options)
{
    if (y.size() != 2 || u.size() != 2)
        return check.fail(rank_mismatch, "y has shape {} and u {}, but each needs rows and columns", {y, u});
    for (std::size_t axis = 0; axis < 2; ++axis)
        if (u[axis] != y[axis] && u[axis] != ceil_div(y[axis], 2))
            return check.fail(shape_mismatch,
                              "u has shape {}, but each extent must be that of y, {}, or half of it rounded up",
                              {u, y});
    check.same_shape("v", v, u);
    check.known("yuv_matrix", options.matrix, yuv_matrix::bt2020);
    check.known("yuv_range", options.range, yuv_range::full);
    return check.valid({y[0], y[1], 3});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> yuv_to_rgb(const dims& y, const dims& u, const dims& v, yuv_options options = {})
{
    return detail::inferred("yuv_to_rgb", {&y, &u, &v},
                            [&](detail::checker& check) { return rgb_shape(check, y, u, v, options); });
}
}  // namespace weft::infer::inline WEFT_ISA
