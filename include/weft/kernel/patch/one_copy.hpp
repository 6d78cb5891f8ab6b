// im2col without padding, as one copy from a view of the sliding windows.
#pragma once

#include "weft/kernel/copy/copy.hpp"
#include "weft/kernel/patch/columns.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline bool can_unfold_at_once(const window_geometry& windows) noexcept
{
    for (const window_axis& axis : windows)
        if (axis.before > 0 || axis.after > 0) return false;
    return 2 + 2 * windows.size() <= max_rank;
}

[[gnu::noinline]] inline void unfold_at_once(const tap_columns& columns, const strided& image,
                                             const window_geometry& windows)
{
    strided to = columns.first;
    strided from = image;
    for (std::size_t i = 0; i < windows.size(); ++i)
    {
        const window_axis& axis = windows[i];
        to.axes.push_back(columns.taps.axes[i]);
        from.axes.push_back({axis.kernel, axis.kernel > 1 ? axis.dilation * image.axes[i + 2].stride : 0});
        from.narrow(i + 2, 0, axis.outputs, axis.stride);
    }
    copy(to, from);
}
}  // namespace weft::kernel::inline WEFT_ISA
