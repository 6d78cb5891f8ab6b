// The pools of each element type: their vector loops, and the loop for windows that those cannot take.
#pragma once

#include "weft/kernel/pool/api.hpp"
#include "weft/kernel/pool/job.hpp"
#include "weft/kernel/pool/labelled_job.hpp"
#include "weft/kernel/pool/sliding.hpp"
#include "weft/kernel/pool/squares.hpp"
#include "weft/kernel/pool/whole_rows.hpp"
#include "weft/kernel/pool/window_by_window.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// These pool with vectors, or return false. The front defines them.
bool try_tiles(const strided& out, const strided& x, const window_geometry& windows, const pool_kernels& op);
bool try_tiles(const strided& values, const strided& indices, const strided& x, const window_geometry& windows,
               const dims& index_steps, const argmax_kernels& op);
bound_kernel bind_tiles(const strided& out, const strided& x, const window_geometry& windows, const pool_kernels& op,
                        state_memory memory);

template <class T, extreme Which>
constexpr pool_kernels extreme_kernels() noexcept
{
    using greatest = maximum<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;
    using op = std::conditional_t<Which == extreme::greatest, greatest, minimum<greatest, !std::is_integral_v<T>>>;
    return {width_of<T>,
            Which == extreme::greatest ? &least<T> : &utmost<T>,
            sliding_loops<op>::kernel_for,
            square_kernel_for<op>,
            join_whole_rows<op>,
            running_rows<op>::run};
}

template <class T, class Working = std::conditional_t<detail::half<T>, float, T>>
pool_kernels average_kernels(bool counts_padding) noexcept
{
    static constexpr Working nothing = 0;
    using op = sum<Working>;
    return {width_of<Working>,
            &nothing,
            sliding_loops<op>::kernel_for,
            square_kernel_for<op>,
            join_whole_rows<op>,
            running_rows<op>::run,
            conversion<Working, T>(),
            conversion<T, Working>(),
            count_windows<Working>,
            counts_padding};
}

template <class T, extreme Which>
bound_kernel bind_extreme_pool(const strided& out, const strided& x, const window_geometry& windows,
                               state_memory memory)
{
    return bind_tiles(out, x, windows, extreme_kernels<T, Which>(), memory);
}

template <class T>
bound_kernel bind_average_pool(const strided& out, const strided& x, const window_geometry& windows,
                               bool counts_padding, state_memory memory)
{
    return bind_tiles(out, x, windows, average_kernels<T>(counts_padding), memory);
}

template <class T, extreme Which>
void extreme_pool(const strided& out, const strided& x, const window_geometry& windows)
{
    if (!try_tiles(out, x, windows, extreme_kernels<T, Which>()))
        for_each_window(
            out, x, windows, dims::filled(x.rank(), 0), [&](const plane_tile& place, const window_contents& window) {
                store_at(place.origin_in(out), first_extreme < T, Which == extreme::greatest > (window).first);
            });
}

template <class T>
void max_pool_with_indices(const strided& values, const strided& indices, const strided& x,
                           const window_geometry& windows, const dims& index_steps)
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
    if (!try_tiles(values, indices, x, windows, index_steps, how))
        for_each_window(values, x, windows, index_steps, [&](const plane_tile& place, const window_contents& window) {
            const auto [value, number] = first_extreme<T, true>(window);
            store_at(place.origin_in(values), value);
            store_at(place.origin_in(indices), number);
        });
}

template <class T>
void average_pool(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding)
{
    if (!try_tiles(out, x, windows, average_kernels<T>(counts_padding)))
        for_each_window(
            out, x, windows, dims::filled(x.rank(), 0), [&](const plane_tile& place, const window_contents& window) {
                long_sum<double> total;
                window.for_each([&](const byte* element, index) { total.add(static_cast<double>(load<T>(element))); });
                const double count =
                    counts_padding ? window.padded_count : static_cast<double>(window.elements.count());
                store_at(place.origin_in(out), static_cast<T>(total.value() / (count > 1 ? count : 1)));
            });
}
}  // namespace weft::kernel::inline WEFT_ISA
