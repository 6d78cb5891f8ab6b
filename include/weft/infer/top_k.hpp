// Rules for top_k and bottom_k. The values and the indices have the same shape.
#pragma once

#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr dims ranked_shape(checker& check, const dims& x, index k, index given_axis)
{
    const std::size_t axis = check.axis(given_axis, x.size());
    if (check.failed()) return {};
    if (k < 0 || k > x[axis])
        return check.fail(invalid_argument, "k is {}, but must be from 0 to {}, the extent of axis {} in shape {}",
                          {k, x[axis], axis, x});
    dims shape = x;
    shape[axis] = k;
    return shape;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> top_k(const dims& x, detail::integer k, detail::integer axis)
{
    return detail::inferred("top_k", {&x}, [&](detail::checker& check) { return ranked_shape(check, x, k, axis); });
}

constexpr result<dims> bottom_k(const dims& x, detail::integer k, detail::integer axis)
{
    return detail::inferred("bottom_k", {&x}, [&](detail::checker& check) { return ranked_shape(check, x, k, axis); });
}
}  // namespace weft::infer::inline WEFT_ISA
