// A max or average pool as the tiled strategies see it, and the shape of tile that each of them needs.
#pragma once

#include "weft/kernel/pool/padded_rows.hpp"
#include "weft/kernel/pool/sweep.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type. Pools are reduced in a working type, which may be another.
struct pool_kernels
{
    index width;        ///< of the working type
    const void* empty;  ///< the result of a window without elements. Padding holds it, in the working type too.
    sweep_kernel (*sliding)(slide);
    sweep_kernel (*square)(slide);
    sweep_kernel whole_rows;
    sweep_kernel running;
    converter to_working = nullptr;
    converter from_working = nullptr;

    // For averages: `count` fills a packed box with each window's divisor, given the axis that holds the planes.
    void (*count)(const strided& divisors, const window_geometry&, std::size_t plane_axis, bool with_padding) = nullptr;
    bool counts_padding = false;
};

/// What `pool_kernels::count` is for averages. A vector of ones follows the box, for the spare lanes of its last row.
template <class T>
void count_windows(const strided& divisors, const window_geometry& windows, std::size_t plane_axis,
                   bool with_padding) noexcept
{
    const auto term = [&](std::size_t axis, index output) {
        if (axis == plane_axis) return T{1};
        const window_axis& window = windows[axis > plane_axis ? axis - 1 : axis];
        return static_cast<T>(larger(with_padding ? window.padded_taps_of(output) : window.taps_of(output).count, 1));
    };
    tabulate(divisors, T{1}, term, [](T a, T b) { return a * b; });
    store_at(divisors.origin + divisors.bytes(), batch<T>(T{1}));
}

/// Once `fit` has accepted a strategy, this is the pool's plan. Its boxes are at null.
struct pool_job
{
    strided out;
    strided x;
    window_geometry windows;
    pool_kernels op;
    pool_strategy strategy = pool_strategy::window_by_window;
    tile_shape shape{};

    WEFT_NOINLINE pool_job(const strided& output, const strided& input, const window_geometry& geometry,
                           const pool_kernels& kernels) noexcept
        : windows(geometry), op(kernels)
    {
        strided boxes[] = {output, input};
        join_planes(boxes);
        out = boxes[0].placed_at(nullptr);
        x = boxes[1].placed_at(nullptr);
        join_whole_axes();
    }

    index lanes() const noexcept { return vector_bytes / op.width; }
    index planes() const noexcept { return x.axes[1].extent; }
    bool channels_are_innermost() const noexcept { return planes() > 1 && magnitude(x.axes[1].stride) == x.width; }

    /// The last axis's window. If there is only one, its stride is free.
    slide last_window() const noexcept
    {
        const window_axis& last = windows.back();
        return {last.kernel, last.outputs == 1 ? last.kernel : last.stride};
    }

    bool is_across_planes() const noexcept { return strategy == pool_strategy::across_planes; }
    bool is_square() const noexcept { return strategy == pool_strategy::squares; }
    bool turns_rows() const noexcept { return strategy == pool_strategy::turned_rows; }
    bool pads_rows() const noexcept { return strategy == pool_strategy::padded_rows; }

    /// What takes the last axis's window in registers, in the strategies that do.
    sweep_kernel row_kernel() const noexcept
    {
        if (strategy == pool_strategy::whole_rows) return op.whole_rows;
        return strategy == pool_strategy::sliding ? op.sliding(last_window()) : nullptr;
    }

    /// Whether a box can be read or written in place: vectors need it contiguous, and in the working type.
    bool in_place(const strided& box) const noexcept
    {
        const dimension& inner = is_across_planes() ? box.axes[1] : box.axes.back();
        return op.to_working == nullptr && (inner.stride == box.width || inner.extent == 1);
    }

    /// Whether a tile of so many `outputs` in a row reads all of each input row, even what no window reaches. Planes
    /// are turned into lanes much more quickly if their rows follow each other without gaps.
    bool reads_whole_rows(index outputs) const noexcept
    {
        const window_axis& last = windows.back();
        return is_across_planes() && !channels_are_innermost() && outputs == last.outputs
               && covered(last, outputs) >= tuning::covered_row_share * static_cast<double>(last.extent);
    }

    /// How many of the spatial axes are reduced by joining rows from a table of taps.
    std::size_t swept_axes() const noexcept { return windows.size() - (is_across_planes() ? 0 : is_square() ? 2 : 1); }

    /// Whether a window is so long and dense that a running one takes fewer joins.
    static bool runs(const window_axis& axis) noexcept
    {
        return axis.stride == 1 && axis.dilation == 1 && axis.kernel >= tuning::running_window
               && axis.outputs >= tuning::running_window;
    }

    /// Where the sweep that begins with `axis` ends. It takes the next axis too unless that would repeat much work.
    std::size_t sweep_end(std::size_t axis) const noexcept
    {
        if (axis + 1 == swept_axes()) return axis + 1;
        const window_axis& next = windows[axis + 1];
        if (runs(windows[axis]) || runs(next)) return axis + 1;

        // A sweep of one axis has the later ones in its rows, which makes them long.
        if (is_across_planes() && planes() < lanes() && next.outputs > 1) return axis + 1;
        const bool is_disjoint = next.kernel <= next.stride || next.outputs == 1;
        const bool has_wide_pixels = channels_are_innermost() && planes() * op.width > tuning::wide_pixel;
        const index limit = is_disjoint && !has_wide_pixels ? tuning::disjoint_taps : tuning::overlapping_taps;
        return axis + (windows[axis].kernel <= limit / next.kernel ? 2 : 1);
    }

    /// Takes a strategy that can do the windows, and returns whether some tile of it fits in the buffers.
    WEFT_NOINLINE bool fit(pool_strategy chosen)
    {
        strategy = chosen;
        if (is_across_planes())
            return (channels_are_innermost() && fit_planes(planes()))
                   || fit_planes(smaller(planes(), tuning::pooled_pixel / op.width))
                   || fit_planes(smaller(planes(), lanes()));
        if (windows.size() == 1)  // a sweep needs an axis with rows along it
        {
            windows.insert(0, {1, 1, 1, 1, 0, 0, 1});
            x.axes.insert(2, {1, 0});
            out.axes.insert(2, {1, 0});
        }
        return (channels_are_innermost() && planes() < lanes() && fit_planes(planes())) || fit_planes(1);
    }

    index table_bytes() const noexcept
    {
        index bytes = !pads_rows() ? 0 : tap_tables::bytes_for({}, {1, windows.back().kernel});
        const auto axis = [this](std::size_t i) { return tapped_axis{shape.extents[i], most_taps(windows[i])}; };
        if (turns_rows()) bytes += tap_tables::bytes_for({}, axis(windows.size() - 1));
        for (std::size_t first = 0, end = 0; first < swept_axes(); first = end)
        {
            end = sweep_end(first);
            bytes += tap_tables::bytes_for(end > first + 1 ? axis(first) : tapped_axis{}, axis(end - 1));
        }
        return bytes;
    }

    static index most_taps(const window_axis& axis) noexcept
    {
        return smaller(axis.kernel, ceil_div(axis.extent, axis.dilation));
    }

private:
    /// Last axes that one window covers exactly, as in a global pool, make one long row if their memory does.
    void join_whole_axes() noexcept
    {
        const auto is_whole = [](const window_axis& axis) {
            return axis.outputs == 1 && axis.kernel == axis.extent && axis.dilation == 1 && axis.before == 0;
        };
        while (windows.size() > 1 && is_whole(windows.back()) && is_whole(windows[windows.size() - 2])
               && x.is_packed(x.rank() - 2))
        {
            const index length = windows.back().extent * windows[windows.size() - 2].extent;
            windows.truncate(windows.size() - 1);
            windows.back() = {length, length, 1, 1, 0, 0, 1};
            x.axes.take(x.rank() - 1);
            x.axes.back() = {length, x.width};
            out.axes.take(out.rank() - 1);
        }
    }

    /// The largest of one plane's stages, for a tile of these extents.
    double plane_bytes(const extent_list& tile) const noexcept
    {
        const auto stage_bytes = [&](std::size_t done) {
            auto bytes = static_cast<double>(op.width);
            for (std::size_t i = 0; i < windows.size(); ++i)
            {
                const auto extent = static_cast<double>(windows[i].extent);
                const double reach = covered(windows[i], tile[i]);
                if (i < done) bytes *= static_cast<double>(tile[i]);
                else if (done == swept_axes() && (pads_rows() || row_kernel() != nullptr))
                    bytes *= padded_rows::row_elements(windows[i], tile[i], op.width);
                else if (i + 1 == windows.size() && reads_whole_rows(tile[i])) bytes *= extent;
                else bytes *= reach < extent ? reach : extent;
            }
            return bytes;
        };
        const bool is_direct = is_across_planes() && in_place(out) && op.count == nullptr;
        double most = stage_bytes(windows.size()) / (is_direct ? tuning::streamed_tile_factor : 1);
        for (std::size_t done = 0;; done = sweep_end(done))
        {
            const bool is_kept =
                done == 0 ? !in_place(x) : done < swept_axes() || (row_kernel() == nullptr && !is_across_planes());
            if (is_kept && stage_bytes(done) > most) most = stage_bytes(done);
            if (done == swept_axes()) return most;
        }
    }

    /// Whether tiles with at least `least` planes fit in the buffers.
    WEFT_NOINLINE bool fit_planes(index least)
    {
        const auto slack = [this](std::size_t axis, index outputs) {
            // Rows should stay many vectors long. The first axis is reduced from the input itself, so its halo is free,
            // unless its window is a running one or its elements are turned into rows.
            const bool is_last = axis + 1 == windows.size();
            if (axis == 0 && in_place(x) && swept_axes() > 0 && !is_last && !runs(windows[0]) && !turns_rows())
                return 1e9;
            if (is_last && axis > 0 && reads_whole_rows(outputs)) return 0.0;  // a cut would leave gaps
            const double ratio = halo_ratio(windows[axis], outputs);
            const double length =
                static_cast<double>(outputs)
                / static_cast<double>(lanes() * (turns_rows() && !is_last ? 1 : tuning::tile_row_vectors));
            return (is_last || turns_rows()) && !is_across_planes() && length < ratio ? length : ratio;
        };
        const index target = turns_rows() || is_across_planes() ? tuning::turned_tile : tuning::pool_tile;
        shape = fit_tile(
            out, least, static_cast<double>(target), [this](const extent_list& tile) { return plane_bytes(tile); },
            slack);
        return shape.fits(larger(x.bytes(), out.bytes()));
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
