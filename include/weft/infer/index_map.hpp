// The one description of indexing that every gather and scatter is reduced to.
#pragma once

#include <cstddef>

#include "weft/core/arithmetic.hpp"

namespace weft::detail
{
/// Ties three tensors together: the operand, the indices, and the windows (a gather's result or a scatter's updates).
///
/// A step along an axis of the windows is a step along an axis of the operand (through one window), or of the indices
/// (to the next window), or of both (a batching axis).
struct index_map
{
    static constexpr index none = -1;

    dims shape;                ///< of the windows
    dims operand_axes;         ///< one for each axis of the windows, or `none`
    dims index_axes;           ///< one for each axis of the windows, or `none`
    dims start_axes;           ///< the operand axis that each entry of an index vector moves the window along
    index vector_axis = none;  ///< the indices' axis that holds those entries

    // Spelled out only to mark them: the compiled kernels make maps too.
    WEFT_PER_ISA constexpr index_map() = default;
    WEFT_PER_ISA constexpr index_map(const index_map&) = default;
    WEFT_PER_ISA constexpr index_map(index_map&&) = default;
    WEFT_PER_ISA constexpr index_map& operator=(const index_map&) = default;
    WEFT_PER_ISA constexpr index_map& operator=(index_map&&) = default;
    WEFT_PER_ISA constexpr ~index_map() = default;

    /// How far a window reaches along an operand axis that its start moves along.
    WEFT_PER_ISA constexpr index window_extent(index operand_axis) const noexcept
    {
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            if (operand_axes[axis] == operand_axis) return shape[axis];
        return 1;
    }

    WEFT_PER_ISA constexpr void add_window_axis(index extent, std::size_t operand_axis)
    {
        add_axis(extent, static_cast<index>(operand_axis), none);
    }

    WEFT_PER_ISA constexpr void add_position_axis(index extent, std::size_t index_axis)
    {
        add_axis(extent, none, static_cast<index>(index_axis));
    }

    WEFT_PER_ISA constexpr void add_batching_axis(index extent, std::size_t operand_axis, std::size_t index_axis)
    {
        add_axis(extent, static_cast<index>(operand_axis), static_cast<index>(index_axis));
    }

private:
    WEFT_PER_ISA WEFT_NOINLINE constexpr void add_axis(index extent, index operand_axis, index index_axis)
    {
        shape.push_back(extent);
        operand_axes.push_back(operand_axis);
        index_axes.push_back(index_axis);
    }
};
}  // namespace weft::detail
