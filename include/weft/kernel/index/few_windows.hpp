// A gather or scatter so small that its loops are taken as they come, with no plan.
#pragma once

#include "weft/infer/index_map.hpp"
#include "weft/kernel/index/arguments.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Runs `kernel` on every window, and returns true, if there are few, each is at most a matrix, and none can be dropped
/// or trimmed.
WEFT_NOINLINE inline bool index_if_few(const detail::index_map& map, const strided& windows, const strided& operand,
                                       const strided& indices, const indexing_mode& mode, const window_kernel& kernel)
{
    if (windows.bytes() > tuning::unplanned_bytes || mode.strayed != nullptr) return false;
    if (!mode.all_plain && (mode.outside == bounds::drop || mode.outside == bounds::trim)) return false;
    const auto stride_of = [](const strided& box, index axis) {
        return axis < 0 ? 0 : box.axes[static_cast<std::size_t>(axis)].stride;
    };
    nest<2> window;     // through the operand and the windows
    nest<3> positions;  // through those and the indices
    index count = 1;
    for (std::size_t axis = 0; axis < windows.rank(); ++axis)
    {
        const auto [extent, step] = windows.axes[axis];
        const index operand_step = stride_of(operand, map.operand_axes[axis]);
        if (map.index_axes[axis] == detail::index_map::none) add_inner(window, {extent, {operand_step, step}});
        else
        {
            add_inner(positions, {extent, {operand_step, step, stride_of(indices, map.index_axes[axis])}});
            count *= extent;
        }
    }
    window_rows shape{{}, windows.width};
    if (!window.empty() && window.back().step[0] == shape.bytes && window.back().step[1] == shape.bytes)
        shape.bytes *= take_inner(window).extent;
    shape.rows = take_inner(window);
    if (!window.empty() || count > tuning::unplanned_windows) return false;

    const loop<3>& line = take_inner(positions);
    index buffer[tuning::unplanned_windows];
    index places[tuning::unplanned_windows];
    walk(positions, {operand.origin, windows.origin, indices.origin}, [&](const std::array<byte*, 3>& at) {
        window_list list{at[0], at[1], places, 1, line.step[1], line.extent, line.extent, 0, 0, true};
        if (mode.all_plain && map.start_axes.size() == 1 && line.step[0] == 0)
        {
            list.places = mode.read(buffer, at[2], line.step[2], line.extent);
            list.scale = stride_of(operand, map.start_axes[0]);
            return kernel(list, shape);
        }
        for (index i = 0; i < line.extent; ++i) places[i] = i * line.step[0];
        const byte* entries = at[2];
        for (const index axis : map.start_axes)
        {
            const auto [extent, stride] = operand.axes[static_cast<std::size_t>(axis)];
            const index limit = extent - map.window_extent(axis);
            const index wrap = mode.wraps ? extent : 0;
            const index* const starts = mode.read(buffer, entries, line.step[2], line.extent);
            for (index i = 0; i < line.extent; ++i)
                places[i] += clamped(starts[i] + (starts[i] < 0 ? wrap : 0), 0, limit) * stride;
            entries = displaced(entries, stride_of(indices, map.vector_axis));
        }
        kernel(list, shape);
    });
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
