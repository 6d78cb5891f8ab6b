// Cutting some axes of a box into numbered pieces.
#pragma once

#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A run of axes in numbered pieces. One axis is cut; a piece has one element of those before it and all of the others.
struct axis_pieces
{
    std::size_t first = 0;
    std::size_t axis = 0;
    index extent = 1;    ///< of the axis that is cut
    index size = 1;      ///< of a whole piece along it
    index per_axis = 1;  ///< pieces along it
    index inner = 1;     ///< elements in the axes after it
    index count = 1;

    axis_pieces() = default;

    /// Pieces of at most `most` elements and `most_axes` axes, from the axes `from` to before `end`.
    WEFT_NOINLINE axis_pieces(const strided& box, std::size_t from, std::size_t end, index most,
                              std::size_t most_axes = max_rank) noexcept
        : first(from), axis(end - 1)
    {
        for (; axis > first && end - axis < most_axes && box.axes[axis].extent <= most / 2; --axis)
        {
            inner *= box.axes[axis].extent;
            most /= box.axes[axis].extent;
        }
        extent = box.axes[axis].extent;
        size = clamped(most, 1, extent);
        if (size < extent && size > vector_bytes) size -= size % vector_bytes;  // whole vectors of any type
        count = per_axis = ceil_div(extent, size);
        for (std::size_t outer = first; outer < axis; ++outer) count *= box.axes[outer].extent;
    }

    index most_elements() const noexcept { return size * inner; }

    /// Where a piece lies along the axis that is cut, and its number among the axes before that.
    struct piece
    {
        index outer;
        index start;
        index length;
        index elements;
    };

    piece operator[](index number) const noexcept
    {
        const index outer = number < per_axis ? 0 : number / per_axis;
        const index start = (number - outer * per_axis) * size;
        const index length = smaller(size, extent - start);
        return {outer, start, length, length * inner};
    }

    index offset(const strided& box, const piece& part) const noexcept
    {
        index bytes = part.start * box.axes[axis].stride;
        index rest = part.outer;
        for (std::size_t outer = axis; rest > 0; rest /= box.axes[outer].extent)
        {
            --outer;
            bytes += rest % box.axes[outer].extent * box.axes[outer].stride;
        }
        return bytes;
    }

    void narrow(strided& box, const piece& part) const noexcept
    {
        box.origin += offset(box, part);
        for (std::size_t outer = first; outer < axis; ++outer) box.axes[outer] = {1, 0};
        box.narrow(axis, 0, part.length);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
