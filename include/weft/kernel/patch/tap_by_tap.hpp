// im2col with each tap of the block as a strided slice of the image, and zeros where it reads padding.
#pragma once

#include "weft/kernel/copy/box_batch.hpp"
#include "weft/kernel/patch/columns.hpp"

namespace weft::kernel::inline WEFT_ISA
{
WEFT_NOINLINE inline void unfold_tap_by_tap(const tap_columns& parts, const strided& image,
                                            const window_geometry& windows)
{
    const scratch memory(room_for<std::array<strided, 3>>() + image.width);
    byte* padding = memory.data();
    auto& [to, from, core] = *carve<std::array<strided, 3>>(padding, 1);
    std::memset(padding, 0, static_cast<std::size_t>(image.width));
    box_batch boxes(parts.first, detail::axis_set({0, 1}), 3 * smaller(parts.taps.count(), tuning::batched_boxes));
    fixed_list<index> tap;
    while (tap.size() < windows.size()) tap.push_back(0);
    do
    {
        to = parts.first;
        from = image;
        for (std::size_t i = 0; i < windows.size(); ++i) to.origin += tap[i] * parts.taps.axes[i].stride;
        fixed_list<interval> inside;
        for (std::size_t i = 0; i < windows.size(); ++i) inside.push_back(windows[i].windows_of(tap[i]));

        core = to;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            const auto [first, count] = inside[i];
            from.narrow(i + 2, count > 0 ? windows[i].position(first, tap[i]) : 0, count, windows[i].stride);
            core.narrow(i + 2, first, count);
        }
        boxes.add(core, from);
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            for (const interval border :
                 {interval{0, inside[i].first}, interval{inside[i].end(), windows[i].outputs - inside[i].end()}})
            {
                core = to;
                core.narrow(i + 2, border.first, border.count);
                boxes.add(core, core.filled_with(padding));
            }
            to.narrow(i + 2, inside[i].first, inside[i].count);
        }
    } while (advance(tap, parts.taps));
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
