// Rules for StableHLO's gather and scatter, whose dimension numbers differ only in name.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/checker.hpp"
#include "weft/infer/index_map.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct named_axes
{
    const char* name;
    const dims& axes;
};

struct dimension_numbers
{
    named_axes window;
    named_axes collapsed;
    named_axes starts;
    named_axes operand_batching;
    named_axes index_batching;
    index vector_axis;
};

WEFT_NOINLINE constexpr dims ascending_axes(checker& check, named_axes given, std::size_t rank)
{
    dims axes = check.axes(given.name, given.axes, rank);
    for (std::size_t i = 1; i < axes.size(); ++i)
        if (axes[i] < axes[i - 1]) check.fail(invalid_argument, "{} {} is not sorted", {given.name, given.axes});
    return axes;
}

WEFT_NOINLINE constexpr void check_disjoint(checker& check, named_axes a, named_axes b)
{
    const axis_set taken(a.axes);
    for (const index axis : b.axes)
        if (taken.has(at(axis))) check.fail(invalid_argument, "{} and {} both name axis {}", {a.name, b.name, axis});
}

/// The indices' axis that holds the index vectors, or `none` when each index is a vector by itself.
constexpr index vector_axis_of(checker& check, const dims& indices, const dimension_numbers& numbers)
{
    const auto rank = static_cast<index>(indices.size());
    const index given = numbers.vector_axis;
    const bool implied = given == rank || (rank == 0 && given == -1);
    if (!implied && (given < -rank || given > rank))
        return check.fail(axis_out_of_range, "index_vector_dim {} is out of range for indices of shape {}",
                          {given, indices});
    const index axis = implied ? index_map::none : given < 0 ? given + rank : given;
    const index length = implied ? 1 : indices[at(axis)];
    if (numbers.starts.axes.size() != at(length))
        check.fail(shape_mismatch,
                   "{} {} has {} entries, but indices of shape {} with index_vector_dim {} have vectors of {}",
                   {numbers.starts.name, numbers.starts.axes, numbers.starts.axes.size(), indices, given, length});
    return axis;
}

/// The map for these dimension numbers, with windows as large as the operand.
constexpr index_map numbered_map(checker& check, const dims& x, const dims& indices, const dimension_numbers& numbers)
{
    index_map map;
    map.vector_axis = vector_axis_of(check, indices, numbers);
    if (check.failed()) return map;
    const std::size_t rank = numbers.window.axes.size() + indices.size() - (map.vector_axis == index_map::none ? 0 : 1);
    const dims window = ascending_axes(check, numbers.window, rank);
    const dims collapsed = ascending_axes(check, numbers.collapsed, x.size());
    const dims batching = ascending_axes(check, numbers.operand_batching, x.size());
    const dims partners = check.axes(numbers.index_batching.name, numbers.index_batching.axes, indices.size());
    map.start_axes = check.axes(numbers.starts.name, numbers.starts.axes, x.size());
    check.length(numbers.index_batching.name, partners, batching.size());
    check_disjoint(check, {numbers.collapsed.name, collapsed}, {numbers.operand_batching.name, batching});
    check_disjoint(check, {numbers.starts.name, map.start_axes}, {numbers.operand_batching.name, batching});
    if (window.size() + collapsed.size() + batching.size() != x.size())
        check.fail(rank_mismatch, "{} {}, {} {} and {} {} do not add up to the rank of shape {}",
                   {numbers.window.name, window, numbers.collapsed.name, collapsed, numbers.operand_batching.name,
                    batching, x});
    if (check.failed()) return map;

    dims partner_of = dims::filled(indices.size(), index_map::none);
    for (std::size_t i = 0; i < batching.size(); ++i)
    {
        if (partners[i] == map.vector_axis)
            check.fail(invalid_argument, "{} {} names index_vector_dim", {numbers.index_batching.name, partners});
        if (x[at(batching[i])] != indices[at(partners[i])])
            check.fail(shape_mismatch, "batching axis {} of shape {} differs from axis {} of the indices' {}",
                       {batching[i], x, partners[i], indices});
        partner_of[at(partners[i])] = batching[i];
    }

    if (check.failed()) return map;
    const axis_set in_window(window);
    const axis_set is_collapsed(collapsed);
    const axis_set is_batching(batching);
    for (std::size_t axis = 0, of_x = 0, of_indices = 0; axis < rank; ++axis)
    {
        if (in_window.has(axis))
        {
            while (is_collapsed.has(of_x) || is_batching.has(of_x)) ++of_x;
            map.add_window_axis(x[of_x], of_x);
            ++of_x;
            continue;
        }
        if (of_indices == at(map.vector_axis)) ++of_indices;
        if (partner_of[of_indices] == index_map::none) map.add_position_axis(indices[of_indices], of_indices);
        else map.add_batching_axis(indices[of_indices], at(partner_of[of_indices]), of_indices);
        ++of_indices;
    }
    return map;
}

constexpr index_map gather_map(checker& check, const dims& x, const dims& indices, const gather_dims& numbers)
{
    index_map map = numbered_map(check, x, indices,
                                 {{"offset_dims", numbers.offset_dims},
                                  {"collapsed_slice_dims", numbers.collapsed_slice_dims},
                                  {"start_index_map", numbers.start_index_map},
                                  {"operand_batching_dims", numbers.operand_batching_dims},
                                  {"start_indices_batching_dims", numbers.start_indices_batching_dims},
                                  numbers.index_vector_dim});
    const dims& sizes = numbers.slice_sizes;
    if (!check.length("slice_sizes", sizes, x.size()) || !check.at_least("slice_sizes", sizes, 0)) return {};
    axis_set in_window;
    for (std::size_t axis = 0; axis < map.shape.size(); ++axis)
    {
        if (map.index_axes[axis] != index_map::none) continue;
        map.shape[axis] = sizes[at(map.operand_axes[axis])];
        in_window.add(at(map.operand_axes[axis]));
    }
    if (!check.shape(map.shape)) return {};
    for (std::size_t axis = 0; axis < x.size(); ++axis)
    {
        if (sizes[axis] > x[axis])
            return check.fail(shape_mismatch, "slice_sizes {} does not fit in shape {}", {sizes, x});
        if (!in_window.has(axis) && sizes[axis] != 1 && (sizes[axis] > 1 || element_count(map.shape) > 0))
            return check.fail(invalid_argument, "slice_sizes {} must be 1 on collapsed or batching axis {}",
                              {sizes, axis});
    }
    return map;
}

constexpr index_map scatter_map(checker& check, const dims& x, const dims& indices, const dims& updates,
                                const scatter_dims& numbers)
{
    index_map map = numbered_map(check, x, indices,
                                 {{"update_window_dims", numbers.update_window_dims},
                                  {"inserted_window_dims", numbers.inserted_window_dims},
                                  {"scatter_dims_to_operand_dims", numbers.scatter_dims_to_operand_dims},
                                  {"input_batching_dims", numbers.input_batching_dims},
                                  {"scatter_indices_batching_dims", numbers.scatter_indices_batching_dims},
                                  numbers.index_vector_dim});
    for (std::size_t axis = 0; axis < map.shape.size() && axis < updates.size(); ++axis)
        if (map.index_axes[axis] == index_map::none) map.shape[axis] = smaller(map.shape[axis], updates[axis]);
    if (updates != map.shape)
        check.fail(updates.size() == map.shape.size() ? shape_mismatch : rank_mismatch,
                   "updates has shape {}, but needs {}, or less on update_window_dims {}",
                   {updates, map.shape, numbers.update_window_dims});
    return map;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> gather(const dims& x, const dims& indices, const gather_dims& numbers)
{
    return detail::inferred("gather", {&x, &indices},
                            [&](detail::checker& check) { return gather_map(check, x, indices, numbers).shape; });
}

constexpr result<dims> scatter(const dims& x, const dims& indices, const dims& updates, const scatter_dims& numbers)
{
    const auto rule = [&](detail::checker& check) {
        scatter_map(check, x, indices, updates, numbers);
        return x;
    };
    return detail::inferred("scatter", {&x, &indices, &updates}, rule);
}
}  // namespace weft::infer::inline WEFT_ISA
