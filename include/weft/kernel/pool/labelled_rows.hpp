// Max pooling with indices, with vectors that run along padded copies of the rows.
#pragma once

#include "weft/kernel/pool/labelled_job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The steps that take one tile, [planes, spatial...], from input to values and indices.
class argmax_along_rows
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

    argmax_along_rows(const argmax_job& job, byte* memory) noexcept
        : job_(job), op_(job.op), taps_(reinterpret_cast<indexed_tap*>(memory)),
          memory_(memory + room_for<indexed_tap>(job.taps)), pitch_(buffer_pitch(job.shape.bytes))
    {
        // Spare lanes read past the rows, and are compared and converted with the rest, so they must find numbers.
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

    WEFT_NOINLINE void run(byte* values, byte* indices, byte* x, index base) const noexcept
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

    WEFT_NOINLINE void plan_input(const strided& x, const window_geometry& windows) noexcept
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
    WEFT_NOINLINE strided plan_search(const strided& values, const window_geometry& windows) noexcept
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

    WEFT_NOINLINE void plan_store(copy_plan& store, const strided& to, const strided& shape,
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
}  // namespace weft::kernel::inline WEFT_ISA
