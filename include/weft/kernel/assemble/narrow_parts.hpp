// Concatenating parts so narrow that one vector of the target holds a whole row of each.
#pragma once

#include "weft/kernel/copy/pattern.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The parts as pieces of the target's rows.
struct narrow_parts
{
    pattern::piece_list pieces;  ///< none if the parts are not narrow
    const byte* base = nullptr;  ///< what their offsets count from
    index pitch = 0;
    index rows = 0;
    const width_kernels* kernels;

    narrow_parts(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
        : kernels(kernels_for(to, to))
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
        return byte_shuffle::moves_bytes && kernels != nullptr && !pieces.empty()
               && tables.plan(*kernels, pieces, pitch, rows, tuning::interleaved_parts);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
