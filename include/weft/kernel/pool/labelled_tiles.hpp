// Max pooling in tiles that also says where each maximum is.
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
    converter to_working;
    converter from_working;
};

/// Once `fit` has accepted it, this is the plan. Its boxes are at null.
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
    [[gnu::noinline]] argmax_job(std::span<strided, 3> boxes, const window_geometry& geometry, const dims& steps,
                                 const argmax_kernels& kernels) noexcept
        : windows(geometry), op(kernels)
    {
        join_planes(boxes);
        values = boxes[0].placed_at(nullptr);
        indices = boxes[1].placed_at(nullptr);
        x = boxes[2].placed_at(nullptr);
        for (const index step : steps) index_steps.push_back(step);
    }

    /// Whether labels and buffers can hold these windows.
    [[gnu::noinline]] bool fit()
    {
        if (!suits_tiles(windows) || x.count() > index{1} << 58) return false;
        double reach = 0;
        for (std::size_t i = 0; i < windows.size(); ++i)
            reach += (covered(windows[i], windows[i].outputs) + static_cast<double>(windows[i].before))
                     * static_cast<double>(index_steps[i + 2]);
        const auto plane_bytes = [this](const extent_list& tile) {
            const index lanes = vector_bytes / op.width;
            double padded =
                padded_rows::row_elements(windows.back(), tile.back(), op.width) * static_cast<double>(op.width);
            double found = (static_cast<double>(tile.back()) + static_cast<double>(lanes)) * sizeof(index);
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
        const bool interleaved = magnitude(x.axes[1].stride) == x.width;
        const index planes = interleaved ? smaller(x.axes[1].extent, cache_line / op.width) : 1;
        shape = fit_tile(values, planes, tuning::labelled_tile, plane_bytes, slack);
        const index job_bytes = larger(x.bytes(), indices.bytes());
        if (!shape.fits(job_bytes)) shape = fit_tile(values, 1, tuning::labelled_tile, plane_bytes, slack);
        if (!shape.fits(job_bytes) || reach > 0x1p55) return false;
        index last_label = 0;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            taps *= windows[i].kernel;
            last_label += (windows[i].span() - 1) * index_steps[i + 2];
        }
        return op.width == 8 || last_label <= INT32_MAX;
    }
};

/// The steps that take one tile, [planes, spatial...], from input to values and indices.
class argmax_passes
{
public:
    enum buffer : std::uint8_t
    {
        padded,
        best,
        labels,
        starts,
        firsts,
        found,
        phases  ///< only for a long stride
    };

    static index bytes_for(const argmax_job& job) noexcept
    {
        return room_for<indexed_tap>(job.taps)
               + (job.windows.back().stride > 2 ? phases + 1 : phases) * buffer_pitch(job.shape.bytes);
    }

    argmax_passes(const argmax_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), taps_(reinterpret_cast<indexed_tap*>(memory)),
          memory_(memory + room_for<indexed_tap>(job.taps)), pitch_(buffer_pitch(job.shape.bytes))
    {
        // Spare lanes read past the rows and are converted with the rest, so what they find must be in range.
        if (op_.from_working == nullptr) return;
        std::memset(at(padded), 0, static_cast<std::size_t>(pitch_));
        if (job.windows.back().stride > 2) std::memset(at(phases), 0, static_cast<std::size_t>(pitch_));
    }

    void plan(const plane_tile& tile, const strided& values, const strided& indices, const tile_geometry& part,
              const strided& x) noexcept
    {
        plan_input(part.input.of(x), part.windows);
        const strided shape = plan_search(tile.of(values), part.windows);
        plan_store(store_values_, tile.of(values), shape, best);
        plan_store(store_indices_, tile.of(indices), shape, found);
    }

    [[gnu::noinline]] void run(byte* values, byte* indices, byte* x, index base) const noexcept
    {
        if (op_.to_working != nullptr)
        {
            stage_.run(at(best), x);
            op_.to_working(x = at(labels), at(best), input_count_);
        }
        place_.run(elements_, x);
        rows_.prepare();
        walk(loops_, {at(best), rows_.source().origin},
             [&](std::array<byte*, 2> place) { op_.run(pass_, place[0], place[1]); });
        op_.resolve(list(found), at(labels), list(starts), list(firsts), base, output_count_);
        store_indices_.run(indices, at(found));
        if (op_.from_working != nullptr) op_.from_working(at(labels), at(best), output_count_);
        store_values_.run(values, at(op_.from_working != nullptr ? labels : best));
    }

private:
    byte* at(buffer place) const noexcept { return memory_ + place * pitch_; }
    index* list(buffer place) const noexcept { return reinterpret_cast<index*>(at(place)); }

    [[gnu::noinline]] void plan_input(const strided& x, const window_geometry& windows) noexcept
    {
        const std::size_t last = windows.size();
        strided shape = x;
        for (std::size_t i = 0; i + 1 < last; ++i)
            shape.axes[i + 1].extent = static_cast<index>(covered(windows[i], windows[i].outputs));
        rows_.plan(shape, windows.back(), op_.width, at(padded), at(phases), op_.lowest);
        strided elements = rows_.elements();
        for (std::size_t i = 0; i + 1 < last; ++i) elements.narrow(i + 1, windows[i].before, windows[i].extent);
        elements_ = elements.origin;
        input_count_ = x.count();
        if (op_.to_working != nullptr) stage_.plan(x.packed(at(best), x.width), x);
        place_.plan(elements, op_.to_working != nullptr ? x.packed(at(labels), op_.width) : x);
    }

    /// Returns the shape of the results, which are kept in rows of whole vectors so that every later step is one flat
    /// loop.
    [[gnu::noinline]] strided plan_search(const strided& values, const window_geometry& windows) noexcept
    {
        const std::size_t last = windows.size();
        strided shape = values;
        shape.axes[last].extent = round_up(windows.back().outputs, vector_bytes / op_.width);
        output_count_ = shape.count();
        strided boxes[] = {shape.packed(at(best), op_.width), rows_.source()};
        for (std::size_t i = 0; i + 1 < last; ++i) boxes[1].narrow(i + 1, 0, windows[i].outputs, windows[i].stride);
        for (strided& box : boxes) box.axes.truncate(last);
        fuse_axes(boxes);
        loops_ = loops_of(boxes[0], boxes[1]);
        pass_ = {take_inner(loops_), shape.axes[last].extent * op_.width, pitch_, plan_taps(windows),
                 op_.lowest,         rows_.reads_every_second()};
        plan_indices(shape, windows);
        return shape;
    }

    [[gnu::noinline]] void plan_store(copy_plan& store, const strided& to, const strided& shape,
                                      buffer place) const noexcept
    {
        strided results = shape.packed(at(place), to.width);
        results.narrow(to.rank() - 1, 0, to.axes.back().extent);
        store.plan(to, results);
    }

    std::span<const indexed_tap> plan_taps(const window_geometry& windows) const noexcept
    {
        auto* const taps = taps_;
        for (index number = 0; number < job_.taps; ++number)
        {
            taps[number] = {0, 0};
            index rest = number;
            for (std::size_t i = windows.size(); i-- > 0; rest /= windows[i].kernel)
            {
                const index tap = rest % windows[i].kernel;
                const index place = tap * windows[i].dilation;
                taps[number].offset +=
                    i + 1 == windows.size() ? rows_.tap_offset(tap) : place * rows_.source().axes[i + 1].stride;
                taps[number].label += place * job_.index_steps[i + 2];
            }
        }
        return {taps, static_cast<std::size_t>(job_.taps)};
    }

    void plan_indices(const strided& shape, const window_geometry& windows) const noexcept
    {
        for (const buffer table : {starts, firsts})
        {
            const auto term = [&](std::size_t axis, index i) {
                const index step = job_.index_steps[axis + 1];
                if (axis == 0) return i * step;
                const window_axis& window = windows[axis - 1];
                if (i >= window.outputs) return index{0};
                const interval taps = window.taps_of(i);
                if (table == starts) return window.start(i) * step;
                return taps.count > 0 ? window.position(i, taps.first) * step : -(index{1} << 59);
            };
            tabulate(shape.packed(at(table), width_of<index>), index{0}, term, [](index a, index b) { return a + b; });
        }
    }

    const argmax_job& job_;
    const argmax_kernels& op_;
    indexed_tap* taps_;
    byte* memory_;
    index pitch_;
    byte* elements_ = nullptr;
    index input_count_ = 0;
    index output_count_ = 0;
    copy_plan stage_;
    copy_plan place_;
    padded_rows rows_;
    nest<2> loops_;
    argmax_rows pass_{};
    copy_plan store_values_;
    copy_plan store_indices_;
};

/// Runs a job that fits, on the values, the indices and the input at these places.
[[gnu::noinline]] inline void pool_with_labels(const argmax_job& job, std::array<byte*, 3> origins)
{
    const strided values = job.values.placed_at(origins[0]);
    const strided indices = job.indices.placed_at(origins[1]);
    const strided x = job.x.placed_at(origins[2]);
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        auto& part = emplace<tile_geometry>(memory);
        byte* const buffers = memory + room_for<argmax_passes>();
        auto& passes = emplace<argmax_passes>(memory, job, buffers);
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
    const index memory = room_for<tile_geometry>() + room_for<argmax_passes>() + argmax_passes::bytes_for(job);
    share_tiles(values, job.shape, larger(x.bytes(), indices.bytes()), memory, work);
}
}  // namespace weft::kernel::inline WEFT_ISA
