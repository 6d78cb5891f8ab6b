// A pool so small that tiles would take longer to plan than to run, whose window one kernel takes where it lies.
#pragma once

#include "weft/kernel/pool/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The kernel for a small pool's square or sliding window, or null if it is not small or has none.
inline sweep_kernel one_sweep_kernel(const strided& out, const strided& x, const window_geometry& windows,
                                     const pool_kernels& op) noexcept
{
    const window_axis& last = windows.back();
    const window_axis& first = windows[0];
    if (windows.size() > 2 || op.to_working != nullptr || !out.is_packed(out.rank() - 1) || !x.is_packed(x.rank() - 1))
        return nullptr;
    if (larger(x.bytes(), out.bytes()) > tuning::unplanned_bytes || out.count() > tuning::unplanned_rows * last.outputs)
        return nullptr;
    if (first.kernel != last.kernel || first.stride != last.stride || first.dilation > 1 || last.dilation > 1)
        return nullptr;
    return (windows.size() == 2 ? op.square : op.sliding)({last.kernel, last.stride});
}

/// Writes one plane's divisors to `memory`, or one row's if all are equal. Returns the step from row to row.
inline index tabulate_divisors(byte* memory, const window_geometry& windows, const pool_kernels& op) noexcept
{
    bool are_equal = true;
    strided table{memory, op.width};
    table.axes.push_back({1, 0});
    for (const window_axis& axis : windows)
    {
        are_equal = are_equal && is_inside(axis);
        table.axes.push_back({axis.outputs, 0});
    }
    const index row = windows.back().outputs;
    if (are_equal)
        for (dimension& axis : table.axes) axis.extent = 1;
    op.count(table, windows, 0, op.counts_padding);
    if (!are_equal) return row * op.width;
    const index lanes = vector_bytes / op.width;  // the last vector may begin at the last output
    table.axes = {{round_up(row, lanes) + lanes - 1, op.width}};
    copy_here(table.placed_at(memory + op.width), table.filled_with(memory));
    return 0;
}

WEFT_NOINLINE inline void pool_in_one_sweep(sweep_kernel kernel, const strided& out, const strided& x,
                                            const window_geometry& windows, const pool_kernels& op)
{
    static constexpr tap_range own_row{0, 1, nullptr};
    const window_axis& last = windows.back();
    const bool is_square = windows.size() == 2;
    const scratch divisors =
        op.count == nullptr
            ? scratch()
            : scratch((is_square ? windows[0].outputs : 1) * last.outputs * op.width + 2 * vector_bytes);
    const index divisor_step = op.count == nullptr ? 0 : tabulate_divisors(divisors.data(), windows, op);
    nest<3> planes;
    for (std::size_t axis = 0; axis < 2; ++axis)
        add_inner(planes, {x.axes[axis].extent, {out.axes[axis].stride, x.axes[axis].stride, 0}});
    const sweep rows{.planes = take_inner(planes),
                     .outer = {1, 0, 0, &own_row},
                     .inner = {is_square ? windows[0].outputs : 1, out.axes[2].stride, divisor_step, &own_row},
                     .bytes = last.outputs * op.width,
                     .input_bytes = last.extent * op.width,
                     .start = -last.before * op.width,
                     .readable = x.is_packed() ? addresses_of(x) : address_range{0, 0},
                     .rows = x.axes[2],
                     .first_row = -windows[0].before};
    const loop<3> entries = take_inner(planes);
    for (index i = 0; i < entries.extent; ++i)
        kernel(rows, out.origin + i * entries.step[0], x.origin + i * entries.step[1], divisors.data());
}
}  // namespace weft::kernel::inline WEFT_ISA
