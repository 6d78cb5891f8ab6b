// The shapes of an element-wise pass's tiles. Boxes have been through `simplify`, and have at least two axes.
#pragma once

#include "weft/kernel/box/tile_grid.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The cuts of the boxes. Within a tile, the axes from `first_row_axis` on are run as one row.
struct map_plan
{
    tile_grid grid;
    std::size_t first_row_axis;
};

inline bool is_constant(const strided& box, std::size_t first_axis) noexcept
{
    for (std::size_t axis = first_axis; axis < box.rank(); ++axis)
        if (box.axes[axis].stride != 0) return false;
    return true;
}

/// How many elements a tile may have, when the operands that are not contiguous from `first_axis` on are staged.
inline index tile_elements(std::span<const strided> boxes, std::size_t first_axis, index block) noexcept
{
    index buffered = 0;
    index moving = 0;
    for (const strided& box : boxes)
    {
        if (box.is_packed(first_axis)) continue;
        buffered += box.width;
        if (!is_constant(box, first_axis)) moving += box.width;
    }
    if (buffered == 0) return detail::max_size;
    return larger(smaller(tuning::first_level_cache / buffered, tuning::resident_tile / larger(moving, 1)), 2 * block);
}

inline index whole_blocks(index elements, index block) noexcept
{
    return elements < block ? elements : elements - elements % block;
}

/// A tile is several axes, run as one row.
inline void plan_joined_rows(map_plan& plan, std::span<const strided> boxes, index block) noexcept
{
    const strided& target = boxes[0];
    index room = smaller(tile_elements(boxes, 0, block), target.count());
    std::size_t first = target.rank() - 1;
    for (; first > 0 && 2 * target.axes[first].extent <= room; --first) room /= target.axes[first].extent;
    for (std::size_t axis = 0; axis < first; ++axis) plan.grid.cuts.push_back({axis, 0, 0, 1});
    plan.grid.cuts.push_back({first, 0, 0, whole_blocks(room, block)});
    plan.first_row_axis = first;
}

/// A tile is a stack of up to `height` rows along the last axis but one, or more if the rows are short.
inline void plan_rows(map_plan& plan, std::span<const strided> boxes, index block, index height) noexcept
{
    const std::size_t inner = plan.first_row_axis = boxes[0].rank() - 1;
    const index room = tile_elements(boxes, inner, block);
    const index length = smaller(whole_blocks(larger(room / height, block), block), boxes[0].axes[inner].extent);
    for (std::size_t axis = 0; axis + 1 < inner; ++axis) plan.grid.cuts.push_back({axis, 0, 0, 1});
    plan.grid.cuts.push_back({inner - 1, 0, 0, room / length});
    plan.grid.cuts.push_back({inner, 0, 0, length});
}

/// The axis along which the first transposed operand is contiguous, or the last axis if there is no such operand.
inline std::size_t transposed_axis(std::span<const strided> boxes) noexcept
{
    const std::size_t inner = boxes[0].rank() - 1;
    for (const strided& box : boxes)
        for (std::size_t axis = 0; axis < inner; ++axis)
            if (magnitude(box.axes[axis].stride) == box.width && magnitude(box.axes[inner].stride) > box.width)
                return axis;
    return inner;
}

/// The rows are stacked along that axis, which moves next to them in every box.
inline void plan_transposed_rows(map_plan& plan, std::span<strided> boxes, index block) noexcept
{
    const std::size_t stack = transposed_axis(boxes);
    const index height = smaller(boxes[0].axes[stack].extent, tuning::transpose_tile);
    for (strided& box : boxes)
    {
        const dimension moved = box.axes.take(stack);
        box.axes.insert(box.rank() - 1, moved);
    }
    plan_rows(plan, boxes, block, height);
}
}  // namespace weft::kernel::inline WEFT_ISA
