// Rules for the views that show one element many times, by a stride of 0.
#pragma once

#include <initializer_list>
#include <span>

#include "weft/infer/lists.hpp"
#include "weft/infer/reshape.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr layout broadcast_to(checker& check, const layout& x, const dims& shape)
{
    if (!check.shape(shape) || !check.broadcasts("a tensor", x.shape, shape)) return {};
    layout wide{shape, dims::filled(shape.size(), 0), x.offset};
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
        if (x.shape[axis] != 1) wide.strides[shape.size() - x.rank() + axis] = x.strides[axis];
    return wide;
}

constexpr layout broadcast_onto(checker& check, const layout& x, const dims& shape, const dims& given_axes)
{
    if (!check.shape(shape) || !check.length("dims", given_axes, x.rank())) return {};
    const dims axes = check.axes("dims", given_axes, shape.size());
    layout wide{shape, dims::filled(shape.size(), 0), x.offset};
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
    {
        if (x.shape[axis] == 1) continue;
        if (x.shape[axis] != shape[at(axes[axis])])
            return check.fail(shape_mismatch, "axis {} of shape {} does not broadcast to axis {} of {}",
                              {axis, x.shape, axes[axis], shape});
        wide.strides[at(axes[axis])] = x.strides[axis];
    }
    return wide;
}

constexpr layout broadcast_along(checker& check, const layout& x, index given_axis, index extent)
{
    const std::size_t axis = check.axis(given_axis, x.rank() + 1);
    layout wide = expanded(check, x, {axis});
    if (!check.failed()) wide.shape[axis] = extent;
    return wide;
}

/// Widens `shape` to take in `other`, by NumPy's rule.
constexpr void broadcast_together(checker& check, dims& shape, const dims& other)
{
    if (other.empty() || shape == other) return;
    if (shape.empty()) return static_cast<void>(shape = other);
    dims both = shape.size() < other.size() ? other : shape;
    const dims& shorter = shape.size() < other.size() ? shape : other;
    for (std::size_t i = 0; i < shorter.size(); ++i)
    {
        index& extent = both[both.size() - shorter.size() + i];
        if (extent == 1) extent = shorter[i];
        else if (shorter[i] != 1 && shorter[i] != extent)
            check.fail(shape_mismatch, "operands of shapes {} and {} do not broadcast together", {shape, other});
    }
    shape = both;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> broadcast(const dims& x, const dims& shape)
{
    return detail::inferred_view("broadcast", x, detail::broadcast_to, shape);
}

constexpr result<dims> broadcast_in_dim(const dims& x, const dims& shape, const dims& axes)
{
    return detail::inferred_view("broadcast_in_dim", x, detail::broadcast_onto, shape, axes);
}

constexpr result<dims> broadcast_along_axis(const dims& x, detail::integer axis, detail::integer extent)
{
    return detail::inferred_view("broadcast_along_axis", x, detail::broadcast_along, axis, extent);
}

/// The shape that all of `shapes` broadcast to, by NumPy's rule. Of none, it is that of a single value.
constexpr result<dims> broadcast_shapes(std::span<const dims> shapes)
{
    const auto rule = [&](detail::checker& check) {
        dims all;
        for (const dims& shape : shapes)
            if (check.shape(shape)) broadcast_together(check, all, shape);
        return check.valid(all);
    };
    return detail::inferred("broadcast_shapes", {}, rule);
}

template <class Shapes = std::vector<dims>>
constexpr result<dims> broadcast_shapes(std::initializer_list<detail::listed_shape> shapes)
{
    return infer::broadcast_shapes(detail::shapes_in<Shapes>(shapes));
}

constexpr result<dims> broadcast_shapes(const dims& a, const dims& b) { return infer::broadcast_shapes({a, b}); }
}  // namespace weft::infer::inline WEFT_ISA
