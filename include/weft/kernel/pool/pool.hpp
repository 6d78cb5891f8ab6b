// The front of the pools: which strategy takes a job.
#pragma once

#include "weft/kernel/pool/labelled_planes.hpp"
#include "weft/kernel/pool/labelled_rows.hpp"
#include "weft/kernel/pool/one_sweep.hpp"
#include "weft/kernel/pool/typed.hpp"
#include "weft/kernel/pool/worker.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether the last two axes have the same undilated window, more than once each.
inline bool has_square_windows(const window_geometry& windows) noexcept
{
    if (windows.size() < 2) return false;
    const window_axis& last = windows.back();
    const window_axis& other = windows[windows.size() - 2];
    return other.kernel == last.kernel && other.stride == last.stride && other.dilation == 1 && last.dilation == 1
           && other.outputs > 1 && last.outputs > 1;
}

/// The strategy for a last axis whose window no kernel holds in registers.
inline pool_strategy choose_for_any_window(const pool_job& job) noexcept
{
    const window_axis& last = job.windows.back();
    const index rows = job.out.count() / job.out.axes[0].extent / last.outputs;
    // With one pooled axis, transposing there and back costs more than the pooling.
    const bool pays = job.windows.size() > 1 && rows >= job.lanes()
                      && (last.stride > 2 || last.kernel >= tuning::turned_window * last.stride
                          || last.outputs < tuning::turned_row_vectors * job.lanes());
    return picks(pool_strategy::turned_rows, pays) ? pool_strategy::turned_rows : pool_strategy::padded_rows;
}

/// The best strategy whose vectors run along the rows.
inline pool_strategy choose_along_rows(const pool_job& job) noexcept
{
    using enum pool_strategy;
    const window_axis& last = job.windows.back();
    if (has_square_windows(job.windows))
    {
        const bool pays = (job.windows.size() == 2 || last.stride == 1)
                          && (last.kernel > 3 || last.extent <= tuning::square_row_vectors * job.lanes());
        if (picks(squares, pays) && job.op.square(job.last_window()) != nullptr) return squares;
    }
    if (last.dilation > 1) return choose_for_any_window(job);
    if (picks(whole_rows, last.kernel > 4) && last.outputs == 1) return whole_rows;
    if (picks(sliding) && job.op.sliding(job.last_window()) != nullptr) return sliding;
    return choose_for_any_window(job);
}

/// Whether that strategy would leave so many lanes idle that running across the planes is quicker.
inline bool rows_are_short(const pool_job& job, pool_strategy along_rows) noexcept
{
    const window_axis& last = job.windows.back();
    const index lanes = smaller(job.lanes(), tuning::most_idle_lanes);
    switch (along_rows)
    {
    case pool_strategy::whole_rows: return last.extent < lanes;
    case pool_strategy::sliding: return last.outputs < lanes / 2;
    case pool_strategy::turned_rows:
    case pool_strategy::padded_rows:
        return (job.windows.size() == 1 && last.stride > 2)
               || last.extent < (last.stride == 1 ? tuning::dense_row_vectors : 1) * lanes;
    case pool_strategy::squares:
        return last.outputs < ceil_div(lanes, 4)
               || (!has_masked_moves && last.extent <= (last.stride + 1) * smaller(tuning::short_square_row, lanes));
    default: return false;
    }
}

/// Unless the choice is `window_by_window`, the job has been fitted to it.
WEFT_NOINLINE inline pool_strategy choose(pool_job& job)
{
    using enum pool_strategy;
    if (!suits_tiles(job.windows) || forces(window_by_window)) return window_by_window;
    const pool_strategy along_rows = choose_along_rows(job);
    const bool fills_lanes =
        job.planes() >= (job.channels_are_innermost() && job.windows.back().stride > 2 ? 2 : job.lanes() / 2);
    if (picks(across_planes, fills_lanes && (job.channels_are_innermost() || rows_are_short(job, along_rows)))
        && job.fit(across_planes))
        return across_planes;
    if (job.fit(along_rows)) return along_rows;
    return along_rows == turned_rows && job.fit(pool_strategy::padded_rows) ? pool_strategy::padded_rows
                                                                            : window_by_window;
}

inline pool_strategy choose(argmax_job& job)
{
    using enum pool_strategy;
    if (picks(labelled_planes, job.planes() >= (job.channels_are_innermost() ? job.lanes() / 2 : job.lanes()))
        && job.fit_planes())
        return labelled_planes;
    return picks(labelled_rows) && job.fit_rows() ? labelled_rows : window_by_window;
}

WEFT_NOINLINE WEFT_KERNEL bool try_tiles(const strided& out, const strided& x, const window_geometry& windows,
                                         const pool_kernels& op)
{
    if (const sweep_kernel kernel = one_sweep_kernel(out, x, windows, op);
        kernel != nullptr && picks(pool_strategy::one_sweep))
    {
        pool_in_one_sweep(kernel, out, x, windows, op);
        taken(pool_strategy::one_sweep);
        return true;
    }
    const scratch memory(room_for<pool_job>());
    byte* place = memory.data();
    auto& job = emplace<pool_job>(place, out, x, windows, op);
    const pool_strategy chosen = taken(choose(job));
    if (chosen != pool_strategy::window_by_window) pool_in_tiles(job, out.origin, x.origin);
    return chosen != pool_strategy::window_by_window;
}

WEFT_NOINLINE WEFT_KERNEL bound_kernel bind_tiles(const strided& out, const strided& x, const window_geometry& windows,
                                                  const pool_kernels& op, state_memory memory)
{
    byte* place = memory(room_for<pool_job>());
    auto& job = emplace<pool_job>(place, out, x, windows, op);
    const bool is_tiled = choose(job) != pool_strategy::window_by_window;
    if (!job.in_place(job.x) || !job.in_place(job.out) || job.turns_rows() || job.pads_rows() || !is_tiled) return {};
    return bound<bound_pool>(memory, job, x.origin, memory);
}

WEFT_NOINLINE WEFT_KERNEL bool try_tiles(const strided& values, const strided& indices, const strided& x,
                                         const window_geometry& windows, const dims& index_steps,
                                         const argmax_kernels& op)
{
    const scratch memory(room_for<argmax_job>() + room_for<strided>(3));
    byte* place = memory.data();
    const std::span<strided, 3> boxes(carve<strided>(place, 3), 3);
    boxes[0] = values;
    boxes[1] = indices;
    boxes[2] = x;
    auto& job = emplace<argmax_job>(place, boxes, windows, index_steps, op);
    const pool_strategy chosen = taken(choose(job));
    const std::array origins{values.origin, indices.origin, x.origin};
    if (chosen == pool_strategy::labelled_rows) pool_with_labels<argmax_along_rows>(job, origins);
    if (chosen == pool_strategy::labelled_planes) pool_with_labels<argmax_across_planes>(job, origins);
    return chosen != pool_strategy::window_by_window;
}

}  // namespace weft::kernel::inline WEFT_ISA
