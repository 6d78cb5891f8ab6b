// The front of the pools: which strategy takes a job, and the kernels of each element type.
#pragma once

#include "weft/kernel/pool/labelled_tiles.hpp"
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

/// Whether square windows are a maximum of odd side that 5-by-5 ones and a last small one add up to.
inline bool is_series(const pool_job& job) noexcept
{
    const index side = job.windows.back().kernel;
    for (const window_axis& axis : std::span(job.windows.end() - 2, 2))
        if (larger(axis.before, axis.after) > side / 2) return false;
    return job.op.count == nullptr && side > 5 && side <= tuning::longest_series && side % 2 == 1
           && job.op.square({5, job.windows.back().stride}) != nullptr;
}

/// The best strategy whose vectors run along the rows.
inline pool_strategy choose_along_rows(const pool_job& job, steering<pool_strategy> steer) noexcept
{
    using enum pool_strategy;
    const window_axis& last = job.windows.back();
    if (has_square_windows(job.windows))
    {
        const bool pays = (job.windows.size() == 2 || last.stride == 1)
                          && (last.kernel > 3 || last.extent <= tuning::longest_square_row / job.op.width);
        if (steer.picks(squares, pays) && job.op.square(job.last_window()) != nullptr) return squares;
        if (steer.picks(square_series) && is_series(job)) return square_series;
    }
    if (last.dilation > 1) return pool_strategy::padded_rows;
    if (steer.picks(whole_rows, last.kernel > 4) && last.outputs == 1) return whole_rows;
    if (steer.picks(sliding) && job.op.sliding(job.last_window()) != nullptr) return sliding;
    return pool_strategy::padded_rows;
}

/// Whether that strategy would leave so many lanes idle that running across the planes is quicker.
inline bool rows_are_short(const pool_job& job, pool_strategy along_rows) noexcept
{
    const window_axis& last = job.windows.back();
    const index lanes = job.lanes();
    switch (along_rows)
    {
    case pool_strategy::whole_rows: return last.extent < lanes;
    case pool_strategy::sliding: return last.outputs < lanes / 2;
    case pool_strategy::padded_rows: return last.outputs < (last.stride > 2 ? 2 * lanes : lanes - lanes / 4);
    default: return last.outputs < ceil_div(lanes, 4);
    }
}

/// Unless the choice is `window_by_window`, the job has been fitted to it.
[[gnu::noinline]] inline pool_strategy choose(pool_job& job, steering<pool_strategy> steer)
{
    using enum pool_strategy;
    if (!suits_tiles(job.windows) || steer.picks(window_by_window, false)) return window_by_window;
    const pool_strategy along_rows = choose_along_rows(job, steer);
    const bool fills_lanes = job.planes() >= job.lanes() / 2;
    if (steer.picks(across_planes, fills_lanes && (job.channels_are_innermost() || rows_are_short(job, along_rows)))
        && job.fit(across_planes))
        return across_planes;
    return job.fit(along_rows) ? along_rows : window_by_window;
}

inline pool_strategy choose(argmax_job& job, steering<pool_strategy> steer)
{
    return steer.picks(pool_strategy::labelled_tiles) && job.fit() ? pool_strategy::labelled_tiles
                                                                   : pool_strategy::window_by_window;
}

/// Pools with vectors, unless the choice that it returns is `window_by_window`.
[[gnu::noinline]] inline pool_strategy try_tiles(steering<pool_strategy> steer, const strided& out, const strided& x,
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

[[gnu::noinline]] inline pool_strategy try_tiles(steering<pool_strategy> steer, const strided& values,
                                                 const strided& indices, const strided& x,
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
    const pool_strategy chosen = choose(job, steer);
    if (chosen != pool_strategy::window_by_window) pool_with_labels(job, {values.origin, indices.origin, x.origin});
    return chosen;
}

template <class T>
pool_strategy max_pool_by(steering<pool_strategy> steer, const strided& out, const strided& x,
                          const window_geometry& windows)
{
    using op = maximum<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;
    const pool_strategy chosen =
        try_tiles(steer, out, x, windows,
                  {width_of<T>, &least<T>, sliding_loops<op>::kernel_for, square_kernel_for<op>, join_whole_rows<op>});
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
                           conversion<working, T>(),
                           conversion<T, working>(),
                           count_windows<working>,
                           counts_padding};
    const pool_strategy chosen = try_tiles(steer, out, x, windows, how);
    if (chosen == pool_strategy::window_by_window)
        for_each_window(
            out, x, windows, dims::filled(x.rank(), 0), [&](const plane_tile& place, const window_contents& window) {
                double total = 0;
                window.for_each([&](const byte* element, index) { total += static_cast<double>(load<T>(element)); });
                const double count =
                    counts_padding ? window.padded_count : static_cast<double>(window.elements.count());
                store_at(place.origin_in(out), static_cast<T>(count > 0 ? total / count : 0));
            });
    return chosen;
}

template <class T>
void average_pool(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding)
{
    average_pool_by<T>({}, out, x, windows, counts_padding);
}
}  // namespace weft::kernel::inline WEFT_ISA
