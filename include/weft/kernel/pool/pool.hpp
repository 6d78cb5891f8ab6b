// The front of the pools: which strategy takes a job, and the kernels of each element type.
#pragma once

#include "weft/kernel/pool/labelled_planes.hpp"
#include "weft/kernel/pool/labelled_rows.hpp"
#include "weft/kernel/pool/one_sweep.hpp"
#include "weft/kernel/pool/sliding.hpp"
#include "weft/kernel/pool/squares.hpp"
#include "weft/kernel/pool/tile_passes.hpp"
#include "weft/kernel/pool/whole_rows.hpp"
#include "weft/kernel/pool/window_by_window.hpp"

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
inline pool_strategy choose_for_any_window(const pool_job& job, steering<pool_strategy> steer) noexcept
{
    const window_axis& last = job.windows.back();
    const index rows = job.out.count() / job.out.axes[0].extent / last.outputs;
    const bool pays = rows >= job.lanes()
                      && (last.stride > 2 || last.kernel >= tuning::turned_window * last.stride
                          || last.outputs < tuning::turned_row_vectors * job.lanes());
    return steer.picks(pool_strategy::turned_rows, pays) ? pool_strategy::turned_rows : pool_strategy::padded_rows;
}

/// The best strategy whose vectors run along the rows.
inline pool_strategy choose_along_rows(const pool_job& job, steering<pool_strategy> steer) noexcept
{
    using enum pool_strategy;
    const window_axis& last = job.windows.back();
    if (has_square_windows(job.windows))
    {
        const bool pays = (job.windows.size() == 2 || last.stride == 1)
                          && (last.kernel > 3 || last.extent <= tuning::square_row_vectors * job.lanes());
        if (steer.picks(squares, pays) && job.op.square(job.last_window()) != nullptr) return squares;
    }
    if (last.dilation > 1) return choose_for_any_window(job, steer);
    if (steer.picks(whole_rows, last.kernel > 4) && last.outputs == 1) return whole_rows;
    if (steer.picks(sliding) && job.op.sliding(job.last_window()) != nullptr) return sliding;
    return choose_for_any_window(job, steer);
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
    case pool_strategy::padded_rows: return last.extent < (last.stride == 1 ? tuning::dense_row_vectors : 1) * lanes;
    case pool_strategy::squares:
        return last.outputs < ceil_div(lanes, 4)
               || (!has_masked_moves && last.extent <= (last.stride + 1) * smaller(tuning::short_square_row, lanes));
    default: return false;
    }
}

/// Unless the choice is `window_by_window`, the job has been fitted to it.
WEFT_NOINLINE inline pool_strategy choose(pool_job& job, steering<pool_strategy> steer)
{
    using enum pool_strategy;
    if (!suits_tiles(job.windows) || steer.forces(window_by_window)) return window_by_window;
    const pool_strategy along_rows = choose_along_rows(job, steer);
    const bool fills_lanes =
        job.planes() >= (job.channels_are_innermost() && job.windows.back().stride > 2 ? 2 : job.lanes() / 2);
    if (steer.picks(across_planes, fills_lanes && (job.channels_are_innermost() || rows_are_short(job, along_rows)))
        && job.fit(across_planes))
        return across_planes;
    if (job.fit(along_rows)) return along_rows;
    return along_rows == turned_rows && job.fit(pool_strategy::padded_rows) ? pool_strategy::padded_rows
                                                                            : window_by_window;
}

inline pool_strategy choose(argmax_job& job, steering<pool_strategy> steer)
{
    using enum pool_strategy;
    if (steer.picks(labelled_planes, job.planes() >= (job.channels_are_innermost() ? job.lanes() / 2 : job.lanes()))
        && job.fit_planes())
        return labelled_planes;
    return steer.picks(labelled_rows) && job.fit_rows() ? labelled_rows : window_by_window;
}

/// Pools with vectors, unless the choice that it returns is `window_by_window`.
WEFT_NOINLINE inline pool_strategy try_tiles(steering<pool_strategy> steer, const strided& out, const strided& x,
                                             const window_geometry& windows, const pool_kernels& op)
{
    if (const sweep_kernel kernel = one_sweep_kernel(out, x, windows, op);
        kernel != nullptr && steer.picks(pool_strategy::one_sweep))
    {
        pool_in_one_sweep(kernel, out, x, windows, op);
        return pool_strategy::one_sweep;
    }
    const scratch memory(room_for<pool_job>());
    byte* place = memory.data();
    auto& job = emplace<pool_job>(place, out, x, windows, op);
    const pool_strategy chosen = choose(job, steer);
    if (chosen != pool_strategy::window_by_window) pool_in_tiles(job, out.origin, x.origin);
    return chosen;
}

WEFT_NOINLINE inline pool_strategy try_tiles(steering<pool_strategy> steer, const strided& values,
                                             const strided& indices, const strided& x, const window_geometry& windows,
                                             const dims& index_steps, const argmax_kernels& op)
{
    const scratch memory(room_for<argmax_job>() + room_for<strided>(3));
    byte* place = memory.data();
    const std::span<strided, 3> boxes(carve<strided>(place, 3), 3);
    boxes[0] = values;
    boxes[1] = indices;
    boxes[2] = x;
    auto& job = emplace<argmax_job>(place, boxes, windows, index_steps, op);
    const pool_strategy chosen = choose(job, steer);
    const std::array origins{values.origin, indices.origin, x.origin};
    if (chosen == pool_strategy::labelled_rows) pool_with_labels<argmax_along_rows>(job, origins);
    if (chosen == pool_strategy::labelled_planes) pool_with_labels<argmax_across_planes>(job, origins);
    return chosen;
}

template <class T>
pool_strategy max_pool_by(steering<pool_strategy> steer, const strided& out, const strided& x,
                          const window_geometry& windows)
{
    using op = maximum<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;
    const pool_strategy chosen = try_tiles(steer, out, x, windows,
                                           {width_of<T>, &least<T>, sliding_loops<op>::kernel_for,
                                            square_kernel_for<op>, join_whole_rows<op>, running_rows<op>::run});
    if (chosen == pool_strategy::window_by_window)
        for_each_window(out, x, windows, dims::filled(x.rank(), 0),
                        [&](const plane_tile& place, const window_contents& window) {
                            store_at(place.origin_in(out), first_maximum<T>(window).first);
                        });
    return chosen;
}

template <class T>
void max_pool(const strided& out, const strided& x, const window_geometry& windows)
{
    max_pool_by<T>({}, out, x, windows);
}

template <class T>
pool_strategy max_pool_with_indices_by(steering<pool_strategy> steer, const strided& values, const strided& indices,
                                       const strided& x, const window_geometry& windows, const dims& index_steps)
{
    using working = std::conditional_t<sizeof(T) < 4, float, T>;
    static constexpr auto lowest = static_cast<working>(least<T>);
    const argmax_kernels how{width_of<working>,
                             &lowest,
                             &least<T>,
                             argmax_loops<working>::run,
                             argmax_loops<working>::resolve,
                             argmax_loops<working>::across,
                             conversion<working, T>(),
                             conversion<T, working>()};
    const pool_strategy chosen = try_tiles(steer, values, indices, x, windows, index_steps, how);
    if (chosen == pool_strategy::window_by_window)
        for_each_window(values, x, windows, index_steps, [&](const plane_tile& place, const window_contents& window) {
            const auto [value, number] = first_maximum<T>(window);
            store_at(place.origin_in(values), value);
            store_at(place.origin_in(indices), number);
        });
    return chosen;
}

template <class T>
void max_pool_with_indices(const strided& values, const strided& indices, const strided& x,
                           const window_geometry& windows, const dims& index_steps)
{
    max_pool_with_indices_by<T>({}, values, indices, x, windows, index_steps);
}

template <class T>
pool_strategy average_pool_by(steering<pool_strategy> steer, const strided& out, const strided& x,
                              const window_geometry& windows, bool counts_padding)
{
    using working = std::conditional_t<detail::half<T>, float, T>;
    static constexpr working nothing = 0;
    const pool_kernels how{width_of<working>,
                           &nothing,
                           sliding_loops<sum<working>>::kernel_for,
                           square_kernel_for<sum<working>>,
                           join_whole_rows<sum<working>>,
                           running_rows<sum<working>>::run,
                           conversion<working, T>(),
                           conversion<T, working>(),
                           count_windows<working>,
                           counts_padding};
    const pool_strategy chosen = try_tiles(steer, out, x, windows, how);
    if (chosen == pool_strategy::window_by_window)
        for_each_window(
            out, x, windows, dims::filled(x.rank(), 0), [&](const plane_tile& place, const window_contents& window) {
                long_sum<double> total;
                window.for_each([&](const byte* element, index) { total.add(static_cast<double>(load<T>(element))); });
                const double count =
                    counts_padding ? window.padded_count : static_cast<double>(window.elements.count());
                store_at(place.origin_in(out), static_cast<T>(total.value() / (count > 1 ? count : 1)));
            });
    return chosen;
}

template <class T>
void average_pool(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding)
{
    average_pool_by<T>({}, out, x, windows, counts_padding);
}
}  // namespace weft::kernel::inline WEFT_ISA
