// Rules for the views that regroup the same elements into other axes.
#pragma once

#include <optional>

#include "weft/core/options.hpp"
#include "weft/infer/layout.hpp"
#include "weft/infer/lists.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `wanted`, with its -1 worked out from the number of elements in `x`.
constexpr dims resolved_shape(checker& check, const dims& x, const dims& wanted)
{
    if (!check.at_least("shape", wanted, -1)) return {};
    dims shape = wanted;
    std::size_t unknown = shape.size();
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        if (shape[axis] != -1) continue;
        if (unknown < axis) return check.fail(invalid_argument, "shape {} has more than one -1", {wanted});
        unknown = axis;
        shape[axis] = 1;
    }
    if (!check.shape(shape)) return {};
    if (unknown < shape.size())
    {
        const index known = element_count(shape);
        if (known == 0) return check.fail(invalid_argument, "the -1 in shape {} could be anything", {wanted});
        shape[unknown] = element_count(x) / known;
    }
    if (element_count(shape) != element_count(x))
        return check.fail(shape_mismatch, "shape {} has {} elements, which do not fill {}",
                          {x, element_count(x), wanted});
    return shape;
}

/// The strides that lay `shape` over the elements of `x` in the given order, if there are any.
constexpr std::optional<dims> regrouped_strides(const layout& x, const dims& shape, order reading)
{
    dims strides = dims::filled(shape.size(), 0);
    if (element_count(shape) == 0) return strides;
    const auto fastest = [&](std::size_t rank, std::size_t i) {
        return reading == order::row_major ? rank - 1 - i : i;
    };

    // From the fastest axis on, each new axis is cut from a run of `left` elements that lie `stride` apart.
    index left = 1;
    index stride = 0;
    std::size_t used = 0;
    for (std::size_t i = 0; i < shape.size(); ++i)
    {
        const std::size_t axis = fastest(shape.size(), i);
        while (left % shape[axis] != 0)
        {
            const std::size_t old = fastest(x.rank(), used++);
            if (x.shape[old] == 1) continue;
            if (left == 1) stride = x.strides[old];
            else if (x.strides[old] != wide_index{stride} * left) return std::nullopt;
            left *= x.shape[old];
        }
        strides[axis] = stride;
        left /= shape[axis];
        if (left > 1) stride *= shape[axis];
    }
    return strides;
}

constexpr layout reshaped(checker& check, const layout& x, const dims& wanted, order reading)
{
    const dims shape = resolved_shape(check, x.shape, wanted);
    if (check.failed()) return {};
    const std::optional<dims> strides = regrouped_strides(x, shape, reading);
    if (!strides)
        return check.fail(invalid_argument, "shape {} with strides {} cannot become {} without a copy; use reshape",
                          {x.shape, x.strides, shape});
    return {shape, *strides, x.offset};
}

/// One axis of all the elements or, as in ONNX, a matrix whose rows take the axes before `axis`.
constexpr dims flattened(checker& /*check*/, const dims& x) { return {element_count(x)}; }

constexpr dims flattened(checker& check, const dims& x, index axis)
{
    const std::size_t cut = axis == static_cast<index>(x.size()) ? x.size() : check.axis(axis, x.size());
    return {element_count(dims(x.begin(), x.begin() + cut)), element_count(x, cut)};
}

constexpr layout squeezed(checker& check, const layout& x, const dims& axes)
{
    const axis_set dropped(check.axes("axes", axes, x.rank()));
    layout rest{.offset = x.offset};
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
    {
        if (!dropped.has(axis)) rest.add_axis_of(x, axis);
        else if (x.shape[axis] != 1)
            return check.fail(shape_mismatch, "axis {} of shape {} does not have extent 1", {axis, x.shape});
    }
    return rest;
}

constexpr layout squeezed_fully(checker& /*check*/, const layout& x)
{
    layout rest{.offset = x.offset};
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
        if (x.shape[axis] != 1) rest.add_axis_of(x, axis);
    return rest;
}

constexpr layout expanded(checker& check, const layout& x, const dims& axes)
{
    const std::size_t rank = x.rank() + axes.size();
    const axis_set added(check.axes("axes", axes, rank));
    if (check.failed()) return {};
    layout grown{.offset = x.offset};
    for (std::size_t axis = 0, next = 0; axis < rank; ++axis)
    {
        if (added.has(axis)) grown.add_axis(1, 0);
        else grown.add_axis_of(x, next++);
    }
    return grown;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> reshape(const dims& x, const dims& shape, order /*reading*/ = order::row_major)
{
    return detail::inferred("reshape", {&x}, [&](detail::checker& check) { return resolved_shape(check, x, shape); });
}

/// Whether a copy would be needed depends on the strides, which this rule cannot see.
constexpr result<dims> reshape_view(const dims& x, const dims& shape, order reading = order::row_major)
{
    return detail::inferred_view("reshape_view", x, detail::reshaped, shape, reading);
}

constexpr result<dims> flatten(const dims& x)
{
    return detail::inferred("flatten", {&x}, [&](detail::checker& check) { return flattened(check, x); });
}

constexpr result<dims> flatten(const dims& x, detail::integer axis)
{
    return detail::inferred("flatten", {&x}, [&](detail::checker& check) { return flattened(check, x, axis); });
}

constexpr result<dims> squeeze(const dims& x) { return detail::inferred_view("squeeze", x, detail::squeezed_fully); }

constexpr result<dims> squeeze(const dims& x, const detail::one_or_more& axes)
{
    return detail::inferred_view("squeeze", x, detail::squeezed, axes.list);
}

constexpr result<dims> expand_dims(const dims& x, const detail::one_or_more& axes)
{
    return detail::inferred_view("expand_dims", x, detail::expanded, axes.list);
}
}  // namespace weft::infer::inline WEFT_ISA
