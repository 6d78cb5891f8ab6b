// A layout says where a tensor's elements lie. Every view operation is a rule from one layout to another.
#pragma once

#include <cstddef>

#include "weft/infer/checker.hpp"

namespace weft::detail
{
/// Element `i` is `offset + sum(i[axis] * strides[axis])` elements from the origin.
struct layout
{
    dims shape{};
    dims strides{};
    index offset = 0;

    constexpr std::size_t rank() const noexcept { return shape.size(); }

    WEFT_PER_ISA constexpr void add_axis(index extent, index stride)
    {
        shape.push_back(extent);
        strides.push_back(stride);
    }

    WEFT_PER_ISA constexpr void add_axis_of(const layout& other, std::size_t axis)
    {
        add_axis(other.shape[axis], other.strides[axis]);
    }

    /// Keeps `count` elements of an axis, `step` apart from `first` on. Only offsets of real elements are computed.
    WEFT_PER_ISA constexpr void narrow(std::size_t axis, index first, index count, index step = 1)
    {
        if (count > 0) offset += first * strides[axis];
        strides[axis] = count > 1 ? step * strides[axis] : 0;
        shape[axis] = count;
    }
};
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
constexpr dims row_major_strides(const dims& shape)
{
    dims strides = shape;
    index stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;)
    {
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return strides;
}

/// The axes 0 to `rank - 1`.
constexpr dims all_axes(std::size_t rank)
{
    dims axes;
    while (axes.size() < rank) axes.push_back(static_cast<index>(axes.size()));
    return axes;
}

constexpr dims backwards(const dims& list)
{
    dims reversed;
    for (std::size_t i = list.size(); i-- > 0;) reversed.push_back(list[i]);
    return reversed;
}

/// Foreign memory as the caller describes it, provided that the bytes it spans can be counted.
constexpr layout wrapped(checker& check, const dims& shape, const dims& strides, index width)
{
    if (!check.shape(shape, width) || !check.length("strides", strides, shape.size())) return {};
    checked span = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (shape[axis] > 1) span = span + checked(shape[axis] - 1) * strides[axis] * (strides[axis] < 0 ? -1 : 1);
    if (element_count(shape) > 0 && !(span * width).at_most(max_size))
        return check.fail(too_large, "shape {} with strides {} spans more than {} bytes", {shape, strides, max_size});
    return {shape, strides};
}

/// The shape that a layout rule gives to a tensor of shape `x`.
template <class Rule, class... Arguments>
constexpr result<dims> inferred_view(const char* op, const dims& x, Rule rule, const Arguments&... arguments)
{
    const layout source{x, dims::filled(x.size(), 0)};
    return inferred(op, {&x}, [&](checker& check) { return check.valid(rule(check, source, arguments...).shape); });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> wrap(const dims& shape)
{
    return detail::inferred("wrap", {&shape}, [&](detail::checker&) { return shape; });
}

constexpr result<dims> wrap(const dims& shape, const dims& strides)
{
    return detail::inferred("wrap", {},
                            [&](detail::checker& check) { return wrapped(check, shape, strides, 1).shape; });
}
}  // namespace weft::infer::inline WEFT_ISA
