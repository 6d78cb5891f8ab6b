// A max pool that also says where each maximum is, as the tiled strategies see it.
#pragma once

#include "weft/kernel/pool/label_loops.hpp"
#include "weft/kernel/pool/padded_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type. Types under four bytes are compared as floats, to have room for the labels.
struct argmax_kernels
{
    index width;  ///< of the working type
    const void* lowest;
    const void* empty;  ///< the same in the element type
    void (*run)(const argmax_rows&, byte* to, const byte* from);
    void (*resolve)(index*, const byte*, const index*, const index*, index, index);
    void (*across)(const argmax_pixels&, byte* values, byte* indices, const byte* from, index base);
    converter to_working;
    converter from_working;
};

/// Once it has been fitted to a strategy, this is the plan. Its boxes are at null.
struct argmax_job
{
    strided values;
    strided indices;
    strided x;
    window_geometry windows;
    extent_list index_steps;  ///< along each axis of x
    argmax_kernels op;
    tile_shape shape{};
    index taps = 1;

    /// `boxes` are the values, the indices and the input.
    WEFT_NOINLINE argmax_job(std::span<strided, 3> boxes, const window_geometry& geometry, const dims& steps,
                             const argmax_kernels& kernels) noexcept
        : windows(geometry), op(kernels)
    {
        join_planes(boxes);
        values = boxes[0].placed_at(nullptr);
        indices = boxes[1].placed_at(nullptr);
        x = boxes[2].placed_at(nullptr);
        for (const index step : steps) index_steps.push_back(step);
    }

    index lanes() const noexcept { return vector_bytes / op.width; }
    index planes() const noexcept { return x.axes[1].extent; }
    bool channels_are_innermost() const noexcept { return magnitude(x.axes[1].stride) == x.width; }

    /// Whether labels and buffers can hold these windows, with vectors along the rows.
    WEFT_NOINLINE bool fit_rows()
    {
        if (!suits_labels()) return false;
        const auto plane_bytes = [this](const extent_list& tile) {
            double padded =
                padded_rows::row_elements(windows.back(), tile.back(), op.width) * static_cast<double>(op.width);
            double found = (static_cast<double>(tile.back()) + static_cast<double>(lanes())) * sizeof(index);
            for (std::size_t i = 0; i + 1 < tile.size(); ++i)
            {
                padded *= covered(windows[i], tile[i]);
                found *= static_cast<double>(tile[i]);
            }
            return padded > found ? padded : found;
        };
        const auto slack = [this](std::size_t axis, index outputs) {
            return halo_ratio(windows[axis], outputs) / (axis + 1 == windows.size() ? tuning::labelled_row_bias : 1);
        };
        const auto fit_with = [&](index least) {
            shape = fit_tile(values, least, tuning::labelled_tile, plane_bytes, slack);
            return shape.fits(larger(x.bytes(), indices.bytes()));
        };
        if (!(channels_are_innermost() && fit_with(smaller(planes(), cache_line / op.width))) && !fit_with(1))
            return false;
        for (const window_axis& axis : windows) taps *= axis.kernel;
        return true;
    }

    /// The same with vectors across the planes.
    WEFT_NOINLINE bool fit_planes()
    {
        if (!suits_labels() || windows.size() > argmax_pixels::axes) return false;
        const auto fit_with = [this](index least, bool stages) {
            const auto plane_bytes = [=, this](const extent_list& tile) {
                double input = stages ? static_cast<double>(op.width) : 0;
                double found = sizeof(index);
                for (std::size_t i = 0; i < tile.size(); ++i)
                {
                    const double reach = covered(windows[i], tile[i]);
                    input *=
                        reach < static_cast<double>(windows[i].extent) ? reach : static_cast<double>(windows[i].extent);
                    found *= static_cast<double>(tile[i]);
                }
                return input > found ? input : found;
            };
            const auto slack = [=, this](std::size_t axis, index outputs) {
                return (stages ? halo_ratio(windows[axis], outputs) : 1e9)
                       / (axis + 1 == windows.size() ? tuning::labelled_row_bias : 1);
            };
            shape = fit_tile(values, least, tuning::labelled_planes_tile, plane_bytes, slack);
            return shape.fits(larger(x.bytes(), indices.bytes()));
        };
        const bool in_place = x.axes[1].stride == op.width && x.width == op.width && planes() >= lanes();
        return (in_place && fit_with(planes(), false)) || fit_with(2 * lanes(), true) || fit_with(lanes(), true);
    }

private:
    bool suits_labels() const noexcept
    {
        if (!suits_tiles(windows) || x.count() > index{1} << 58) return false;
        double reach = 0;
        double last_label = 0;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            const auto step = static_cast<double>(index_steps[i + 2]);
            reach += (covered(windows[i], windows[i].outputs) + static_cast<double>(windows[i].before)) * step;
            last_label += static_cast<double>(windows[i].span() - 1) * step;
        }
        return reach <= 0x1p55 && (op.width == 8 || last_label <= INT32_MAX);
    }
};

/// Runs a job that fits, on the values, the indices and the input at these places.
template <class Passes>
WEFT_NOINLINE void pool_with_labels(const argmax_job& job, std::array<byte*, 3> origins)
{
    const strided values = job.values.placed_at(origins[0]);
    const strided indices = job.indices.placed_at(origins[1]);
    const strided x = job.x.placed_at(origins[2]);
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        auto& part = emplace<tile_geometry>(memory);
        byte* const buffers = memory + room_for<Passes>();
        auto& passes = emplace<Passes>(memory, job, buffers);
        while (tiles.next())
        {
            const plane_tile& tile = tiles.tile();
            const bool differs = part.move_to(tile, job.windows);
            if (part.reads_nothing)
            {
                static constexpr index nowhere = -1;
                fill_tile(tile, values, job.op.empty);
                fill_tile(tile, indices, &nowhere);
                continue;
            }
            if (differs) passes.plan(tile, values, indices, part, x);
            index base = tile.entry * job.index_steps[0] + tile.planes.first * job.index_steps[1];
            for (std::size_t i = 0; i < job.windows.size(); ++i)
                base += part.input.box[i].first * job.index_steps[i + 2];
            passes.run(tile.origin_in(values), tile.origin_in(indices), part.input.origin_in(x), base);
        }
    };
    const index memory = room_for<tile_geometry>() + room_for<Passes>() + Passes::bytes_for(job);
    share_tiles(values, job.shape, larger(x.bytes(), indices.bytes()), memory, work);
}
}  // namespace weft::kernel::inline WEFT_ISA
