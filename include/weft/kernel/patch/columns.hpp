// The columns of im2col and col2im, [N, C * taps, blocks], taken apart.
#pragma once

#include "weft/kernel/box/spatial_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct tap_columns
{
    strided first;  ///< the first tap's: [N, C, blocks along each axis...]
    strided taps;   ///< where each tap's begin

    WEFT_NOINLINE tap_columns(const strided& columns, index channels, const window_geometry& windows) noexcept
        : first(columns.alike(columns.origin)), taps(first)
    {
        for (const window_axis& axis : windows)
        {
            first.axes.push_back({axis.outputs, 0});
            taps.axes.push_back({axis.kernel, 0});
        }
        first = first.packed(columns.origin, columns.axes[2].stride);
        taps = taps.packed(columns.origin, columns.axes[1].stride);
        first.width = taps.width = columns.width;
        first.axes.insert(0, {channels, channels > 1 ? taps.count() * columns.axes[1].stride : 0});
        first.axes.insert(0, columns.axes[0]);
    }
};

/// An image and its columns, with N and C joined where both allow it.
struct patch_job
{
    tap_columns parts;
    strided image;

    WEFT_NOINLINE patch_job(const strided& columns, const strided& given, const window_geometry& windows) noexcept
        : parts(columns, given.axes[1].extent, windows)
    {
        strided boxes[] = {given, parts.first};
        join_planes(boxes);
        image = boxes[0];
        parts.first = boxes[1];
    }
};

/// Calls `copy(to, from)` to fill `image` from rows kept as [phase, place in the phase]: first for the rounds in which
/// every phase has an element, and then for the phases that have one more, if any do.
WEFT_NOINLINE inline void for_each_round_of_phases(const strided& image, const strided& buffer,
                                                   function_ref<void(const strided&, const strided&)> copy)
{
    const std::size_t last = image.rank() - 1;
    const auto [length, stride] = image.axes[last];
    const index phases = buffer.axes[last].extent;
    for (const interval rounds : {interval{0, length / phases}, interval{length / phases, 1}})
    {
        const index present = rounds.first == 0 ? phases : length % phases;
        if (present == 0) return;
        strided to = image.part(last, rounds.first * phases, present);
        to.axes.push_back({rounds.count, rounds.count > 1 ? phases * stride : 0});
        strided from = buffer.part(last, 0, present);
        from.narrow(last + 1, rounds.first, rounds.count);
        copy(to, from);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
