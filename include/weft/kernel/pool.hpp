// The pools, by element type. Outputs are not empty, and overlap nothing.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/argmax_pool.hpp"
#include "weft/kernel/separable_pool.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One window's elements, padding left out.
struct window_contents
{
    strided elements;
    index first_index;
    extent_list index_steps;
    double padded_count;

    /// Calls `visit(address, index)` in row-major order.
    template <class Visit>
    void for_each(const Visit& visit) const
    {
        if (elements.count() == 0) return;
        strided rows = elements;
        const dimension row = rows.axes.take(rows.rank() - 1);
        extent_list position;
        while (position.size() < rows.rank()) position.push_back(0);
        do
        {
            const byte* place = rows.origin;
            index number = first_index;
            for (std::size_t axis = 0; axis < rows.rank(); ++axis)
            {
                place += position[axis] * rows.axes[axis].stride;
                number += position[axis] * index_steps[axis];
            }
            for (index i = 0; i < row.extent; ++i) visit(place + i * row.stride, number + i * index_steps.back());
        } while (advance(position, rows));
    }
};

/// Visits the windows one by one, for those that no tile can hold: the work is bounded by the elements they read,
/// however large their attributes are.
[[gnu::noinline]] inline void for_each_window(const strided& out, const strided& x, const window_geometry& windows,
                                              const dims& index_steps,
                                              function_ref<void(const plane_tile&, const window_contents&)> visit)
{
    tile_shape single{1, {}, 0};
    while (single.extents.size() < windows.size()) single.extents.push_back(1);
    const auto work = [&](tile_cursor& tiles, byte* /*memory*/) {
        while (tiles.next())
        {
            plane_tile plane = tiles.tile();
            plane.box.truncate(0);
            window_contents window{
                plane.of(x), plane.entry * index_steps[0] + plane.planes.first * index_steps[1], {}, 1};
            window.elements.axes.take(0);
            for (std::size_t i = 0; i < windows.size(); ++i)
            {
                const index output = tiles.tile().box[i].first;
                const interval taps = windows[i].taps_of(output);
                const index first = taps.count > 0 ? windows[i].position(output, taps.first) : 0;
                window.elements.narrow(i, first, taps.count, windows[i].dilation);
                window.first_index += first * index_steps[i + 2];
                window.index_steps.push_back(taps.count > 1 ? windows[i].dilation * index_steps[i + 2] : 0);
                window.padded_count *= static_cast<double>(windows[i].padded_taps_of(output));
            }
            visit(tiles.tile(), window);
        }
    };
    share_tiles(out, single, larger(x.bytes(), out.bytes()), 0, work);
}

/// The first greatest element, or the first NaN, and its index.
template <class T>
std::pair<T, index> first_maximum(const window_contents& window) noexcept
{
    std::pair<T, index> best{least<T>, -1};
    window.for_each([&](const byte* place, index number) {
        const auto value = load<T>(place);
        const bool holds_nan = best.first != best.first;
        if (best.second < 0 || (!(value <= best.first) && !holds_nan)) best = {value, number};
    });
    return best;
}

/// The type that xsimd knows `T` as, which is the same for `long` and `long long`, or `bool` and `std::uint8_t`.
template <class T>
using plain = std::conditional_t<
    !std::is_integral_v<T>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_of<width_of<T>>>, unsigned_of<width_of<T>>>>;

/// The converter from `From` to `To`, or null if none is needed.
template <class To, class From>
constexpr converter conversion() noexcept
{
    if constexpr (std::is_same_v<To, From>) return nullptr;
    else return convert<To, From>;
}

template <class T>
void max_pool(const strided& out, const strided& x, const window_geometry& windows)
{
    const reduction how{width_of<T>, &least<T>, reduce_loops<maximum<T>>::kernel_for, square_kernel_for<maximum<T>>};
    if (pool_separably(out, x, windows, how)) return;
    for_each_window(out, x, windows, dims::filled(x.rank(), 0),
                    [&](const plane_tile& place, const window_contents& window) {
                        store_at(place.origin_in(out), first_maximum<T>(window).first);
                    });
}

template <class T>
void max_pool_with_indices(const strided& values, const strided& indices, const strided& x,
                           const window_geometry& windows, const dims& index_steps)
{
    using working = std::conditional_t<sizeof(T) < 4, float, T>;
    static constexpr auto lowest = static_cast<working>(least<T>);
    const argmax_reduction how{width_of<working>,
                               &lowest,
                               &least<T>,
                               argmax_loops<working>::run,
                               argmax_loops<working>::resolve,
                               conversion<working, T>(),
                               conversion<T, working>()};
    if (pool_with_labels({values, indices, x}, windows, index_steps, how)) return;
    for_each_window(values, x, windows, index_steps, [&](const plane_tile& place, const window_contents& window) {
        const auto [value, number] = first_maximum<T>(window);
        store_at(place.origin_in(values), value);
        store_at(place.origin_in(indices), number);
    });
}

template <class T>
void count_windows(const strided& divisors, const window_geometry& windows, std::size_t plane_axis,
                   bool with_padding) noexcept
{
    const auto term = [&](std::size_t axis, index output) {
        if (axis == plane_axis) return T{1};
        const window_axis& window = windows[plane_axis == 0 ? axis - 1 : axis];
        return static_cast<T>(larger(with_padding ? window.padded_taps_of(output) : window.taps_of(output).count, 1));
    };
    tabulate(divisors, T{1}, term, [](T a, T b) { return a * b; });
}

template <class T>
void average_pool(const strided& out, const strided& x, const window_geometry& windows, bool counts_padding)
{
    using working = std::conditional_t<detail::half<T>, float, T>;
    static constexpr working nothing = 0;
    const reduction how{width_of<working>,
                        &nothing,
                        reduce_loops<sum<working>>::kernel_for,
                        square_kernel_for<sum<working>>,
                        conversion<working, T>(),
                        conversion<T, working>(),
                        count_windows<working>,
                        counts_padding};
    if (pool_separably(out, x, windows, how)) return;
    for_each_window(
        out, x, windows, dims::filled(x.rank(), 0), [&](const plane_tile& place, const window_contents& window) {
            double total = 0;
            window.for_each([&](const byte* element, index) { total += static_cast<double>(load<T>(element)); });
            const double count = counts_padding ? window.padded_count : static_cast<double>(window.elements.count());
            store_at(place.origin_in(out), static_cast<T>(count > 0 ? total / count : 0));
        });
}
}  // namespace weft::kernel::inline WEFT_ISA
