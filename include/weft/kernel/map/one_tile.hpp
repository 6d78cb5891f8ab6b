// An element-wise job that is small enough to be one tile, so that there is nothing to plan.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline bool fits_one_tile(std::span<const strided> boxes) noexcept
{
    index widths = 0;
    for (const strided& box : boxes) widths += box.width;
    const index count = boxes[0].count();
    return count <= tuning::resident_tile && count * widths <= tuning::resident_tile;
}

/// Enough working memory for any job that fits.
inline index one_tile_bytes(std::size_t boxes) noexcept
{
    const auto count = static_cast<index>(boxes);
    return room_for<operand_rows>(count) + count * cache_line + tuning::resident_tile;
}

/// A matrix with long rows is run as such, and anything else as one row. Operands that do not lie so are staged whole.
WEFT_NOINLINE inline void map_one_tile(std::span<const strided> boxes, const row_function& function, byte* memory)
{
    const strided& target = boxes[0];
    const bool has_rows = target.rank() == 2 && target.axes[1].extent >= function.block;
    const std::size_t first_row_axis = has_rows ? 1 : 0;
    const index rows = has_rows ? target.axes[0].extent : 1;
    const index length = has_rows ? target.axes[1].extent : target.count();
    auto* const operands = carve<operand_rows>(memory, static_cast<index>(boxes.size()));
    for (std::size_t i = 0; i < boxes.size(); ++i)
    {
        const strided& box = boxes[i];
        if (box.is_packed(first_row_axis))
        {
            operands[i] = {box.origin, has_rows ? box.axes[0].stride : 0, box.width};
            continue;
        }
        operands[i] = {memory, length * box.width, box.width};
        if (i > 0) copy_here(box.packed(memory, box.width), box);
        memory += room_for<byte>(rows * length * box.width);
    }
    function.run(operands, rows, length);
    if (operands[0].first != target.origin) copy_here(target, target.packed(operands[0].first, target.width));
}
}  // namespace weft::kernel::inline WEFT_ISA
