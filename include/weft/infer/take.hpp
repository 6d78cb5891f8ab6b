// Rules for NumPy's and ONNX's indexing: take, the _along_axis and _nd forms, their inverses, and compress.
#pragma once

#include "weft/infer/checker.hpp"
#include "weft/infer/index_map.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr index_map take_map(checker& check, const dims& x, const dims& indices, index given_axis)
{
    const std::size_t axis = check.axis(given_axis, x.size());
    index_map map;
    map.start_axes.push_back(static_cast<index>(axis));
    for (std::size_t i = 0; i < axis; ++i) map.add_window_axis(x[i], i);
    for (std::size_t i = 0; i < indices.size(); ++i) map.add_position_axis(indices[i], i);
    for (std::size_t i = axis + 1; i < x.size(); ++i) map.add_window_axis(x[i], i);
    check.shape(map.shape);
    return map;
}

constexpr index_map along_axis_map(checker& check, const dims& x, const dims& indices, index given_axis, bool reading)
{
    if (indices.size() != x.size())
        return check.fail(rank_mismatch, "indices have shape {}, but need the rank of shape {}", {indices, x});
    const std::size_t axis = check.axis(given_axis, x.size());
    index_map map;
    map.start_axes.push_back(static_cast<index>(axis));
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        if (i == axis || (reading && x[i] == 1)) map.add_position_axis(indices[i], i);
        else if (indices[i] == 1) map.add_window_axis(x[i], i);
        else if (indices[i] <= x[i]) map.add_batching_axis(indices[i], i, i);
        else return check.fail(shape_mismatch, "indices of shape {} exceed shape {} on axis {}", {indices, x, i});
    }
    check.shape(map.shape);
    return map;
}

constexpr index_map nd_map(checker& check, const dims& x, const dims& indices, index batch_dims)
{
    if (indices.empty()) return check.fail(rank_mismatch, "indices need a last axis that holds the index vectors");
    const std::size_t positions = indices.size() - 1;
    if (batch_dims < 0 || at(batch_dims) > positions || at(batch_dims) > x.size())
        return check.fail(invalid_argument, "batch_dims {} does not suit shape {} and indices of shape {}",
                          {batch_dims, x, indices});
    const std::size_t batches = at(batch_dims);
    if (at(indices.back()) > x.size() - batches)
        return check.fail(shape_mismatch, "index vectors of {} entries are too long for shape {} with batch_dims {}",
                          {indices.back(), x, batches});
    index_map map;
    map.vector_axis = static_cast<index>(positions);
    for (std::size_t i = 0; i < positions; ++i)
    {
        if (i >= batches) map.add_position_axis(indices[i], i);
        else if (indices[i] == x[i]) map.add_batching_axis(x[i], i, i);
        else
            return check.fail(shape_mismatch, "batch axis {} differs in shape {} and the indices' {}", {i, x, indices});
    }
    for (std::size_t i = batches; i < x.size(); ++i)
    {
        if (i < batches + at(indices.back())) map.start_axes.push_back(static_cast<index>(i));
        else map.add_window_axis(x[i], i);
    }
    check.shape(map.shape);
    return map;
}

/// The shape of an operand that takes `updates`, broadcast to the windows of `map`.
constexpr dims updated(checker& check, const dims& x, const dims& updates, const index_map& map)
{
    check.fills("updates", updates, map.shape);
    return x;
}

/// How many entries of the condition count, and the axis that they select along.
struct selection
{
    std::size_t axis = 0;
    index length = 0;
};

constexpr selection selection_of(checker& check, const dims& x, const dims& condition, index given_axis)
{
    if (condition.size() != 1) check.fail(rank_mismatch, "the condition has shape {}, but must be 1-D", {condition});
    const std::size_t axis = check.axis(given_axis, x.size());
    if (check.failed()) return {};
    return {axis, smaller(condition[0], x[axis])};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> take(const dims& x, const dims& indices, detail::integer axis)
{
    return detail::inferred("take", {&x, &indices},
                            [&](detail::checker& check) { return take_map(check, x, indices, axis).shape; });
}

/// A bare integer is one index, not a shape. As with any index, its range is for the operation to check.
template <std::integral Index>
constexpr result<dims> take(const dims& x, Index /*index*/, detail::integer axis)
{
    return infer::take(x, dims{}, axis);
}

constexpr result<dims> take_along_axis(const dims& x, const dims& indices, detail::integer axis)
{
    return detail::inferred("take_along_axis", {&x, &indices}, [&](detail::checker& check) {
        return along_axis_map(check, x, indices, axis, true).shape;
    });
}

constexpr result<dims> gather_nd(const dims& x, const dims& indices, detail::integer batch_dims = 0)
{
    return detail::inferred("gather_nd", {&x, &indices},
                            [&](detail::checker& check) { return nd_map(check, x, indices, batch_dims).shape; });
}

constexpr result<dims> put(const dims& x, const dims& indices, const dims& updates, detail::integer axis)
{
    const auto rule = [&](detail::checker& check) {
        return updated(check, x, updates, take_map(check, x, indices, axis));
    };
    return detail::inferred("put", {&x, &indices, &updates}, rule);
}

template <std::integral Index>
constexpr result<dims> put(const dims& x, Index /*index*/, const dims& updates, detail::integer axis)
{
    return infer::put(x, dims{}, updates, axis);
}

constexpr result<dims> put_along_axis(const dims& x, const dims& indices, const dims& updates, detail::integer axis)
{
    const auto rule = [&](detail::checker& check) {
        return updated(check, x, updates, along_axis_map(check, x, indices, axis, false));
    };
    return detail::inferred("put_along_axis", {&x, &indices, &updates}, rule);
}

constexpr result<dims> scatter_nd(const dims& x, const dims& indices, const dims& updates)
{
    const auto rule = [&](detail::checker& check) {
        check.same_shape("updates", updates, nd_map(check, x, indices, 0).shape);
        return x;
    };
    return detail::inferred("scatter_nd", {&x, &indices, &updates}, rule);
}

/// The result's extent depends on the data, so the caller says how many entries are `kept`.
constexpr result<dims> compress(const dims& x, const dims& condition, detail::integer kept, detail::integer axis)
{
    const auto rule = [&](detail::checker& check) -> dims {
        const detail::selection chosen = selection_of(check, x, condition, axis);
        if (kept.value < 0 || kept.value > chosen.length)
            check.fail(error_kind::invalid_argument, "{} of {} entries cannot be kept", {kept.value, chosen.length});
        dims shape = x;
        if (!check.failed()) shape[chosen.axis] = kept;
        return shape;
    };
    return detail::inferred("compress", {&x, &condition}, rule);
}

constexpr result<dims> compress(const dims& x, const dims& condition, detail::integer kept)
{
    result<dims> flat =
        detail::inferred("compress", {&x}, [&](detail::checker&) { return dims{detail::element_count(x)}; });
    if (!flat) return flat;
    return infer::compress(*flat, condition, kept, 0);
}
}  // namespace weft::infer::inline WEFT_ISA
