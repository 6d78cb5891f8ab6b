// Concatenating parts so narrow that one vector of the target holds a whole row of each.
#pragma once

#include "weft/kernel/copy/copy.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The parts as pieces of the target's rows.
struct narrow_parts
{
    pattern::piece_list pieces;  ///< none if the parts are not narrow
    const byte* base = nullptr;  ///< what their offsets count from
    index pitch = 0;
    index rows = 0;

    narrow_parts(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
    {
        pitch = to.width;
        for (std::size_t inner = axis; inner < to.rank(); ++inner) pitch *= to.axes[inner].extent;
        rows = to.bytes() / pitch;
        if (pitch > pattern::size || rows == 1 || !to.is_packed()) return;
        index place = 0;
        for (std::size_t i = 0; i < count; ++i)
        {
            strided part = part_at(i);
            const index width = part.bytes() / rows;
            if (width == 0) continue;
            const bool has_whole_rows = part.is_packed(axis);
            part.axes.truncate(axis);
            fuse_axes({&part, 1});
            if (!has_whole_rows || part.rank() != 1)
            {
                pieces.truncate(0);
                return;
            }
            if (base == nullptr) base = part.origin;
            const auto offset = reinterpret_cast<std::uintptr_t>(part.origin) - reinterpret_cast<std::uintptr_t>(base);
            pieces.push_back(
                {std::exchange(place, place + width), width, static_cast<index>(offset), part.axes[0].stride});
        }
    }

    /// Whether one pattern interleaves them, which only making its `tables` shows.
    bool fit(pattern& tables) const noexcept
    {
        return byte_shuffle::moves_bytes && !pieces.empty()
               && tables.plan(pieces, pitch, rows, tuning::interleaved_parts);
    }

    /// Whether they are contiguous planes of one width.
    bool are_planes() const noexcept
    {
        for (const piece& plane : pieces)
            if (plane.width != pieces[0].width || plane.step != plane.width) return false;
        return !pieces.empty();
    }
};

/// Interleaves planes that lie anywhere, by copying strips of them side by side first.
inline void interleave_planes(byte* to, const narrow_parts& planes)
{
    const auto count = static_cast<index>(planes.pieces.size());
    const index width = planes.pieces[0].width;
    const index strip = tuning::resident_tile / planes.pitch;
    const scratch buffer(tuning::resident_tile);
    for (index first = 0; first < planes.rows; first += strip)
    {
        const index length = smaller(strip, planes.rows - first);
        for (index i = 0; i < count; ++i)
            std::memcpy(buffer.data() + i * strip * width,
                        displaced(planes.base, planes.pieces[static_cast<std::size_t>(i)].offset + first * width),
                        static_cast<std::size_t>(length * width));
        strided source{buffer.data(), width};
        source.axes = {{length, width}, {count, strip * width}};
        copy_here(source.packed(to + first * planes.pitch, width), source);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
