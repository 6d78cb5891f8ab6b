// One pass over a tensor, which filters up to two axes. Each row of the result is first a sum of rows of the input.
// That goes to a line in the cache, which gets its border and is filtered along its length.
#pragma once

#include "weft/infer/border.hpp"
#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/filter/api.hpp"
#include "weft/kernel/filter/weighed_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct filter_axis
{
    filtered_axis window;
    std::size_t number;  ///< in the tensor
    index inputs;
    index outputs;
    index from_stride;
    index to_stride;

    bool is_filtered() const noexcept { return window.extent != 0; }
};

struct filter_taps
{
    const byte* weights;  ///< a 1 follows them
    index weight_width;
    index count;
    pad_mode border;
};

struct filter_sweep
{
    std::span<const filter_axis> outer;  ///< the axes outside `down`, which are not filtered
    filter_axis down;
    filter_axis along;  ///< its elements are pixels without gaps
    index pixel;        ///< in elements
    filter_taps taps;
    index from_width;
    index working_width;
    index to_width;
    weigh_loop first_loop;  ///< it writes the result, unless `along` is filtered
    weigh_loop second_loop;

    WEFT_NOINLINE void run(byte* out, const byte* x) const
    {
        // The rows that a strip reads stay in the first-level cache from one output to the next.
        const index rows = down.is_filtered() ? taps.count : 1;
        const index halo = along.is_filtered() ? taps.count - 1 : 0;
        const index wanted =
            larger(tuning::filtered_rows / (rows * from_width + 2 * working_width), tuning::least_filtered_strip)
            / pixel;
        const index strips = ceil_div(along.outputs, larger(wanted, 4 * halo + 1));
        const index bands = ceil_div(down.outputs, tuning::filtered_band);
        index planes = 1;
        for (const filter_axis& axis : outer) planes *= axis.outputs;

        const index items = planes * bands * strips;
        const index workers = detail::workers_for(planes * down.outputs * along.outputs * pixel * to_width, items);
        const index room = 2 * room_for<const byte*>(taps.count)
                           + room_for<byte>((ceil_div(along.outputs, strips) + halo) * pixel * working_width);
        const scratch memory(workers * room);
        detail::share(workers, items, [&](index worker, index first, index end) {
            for (index item = first; item < end; ++item)
            {
                byte* to = out;
                const byte* from = x;
                index rest = item / strips / bands;
                for (std::size_t axis = outer.size(); axis-- > 0; rest /= outer[axis].outputs)
                {
                    to += rest % outer[axis].outputs * outer[axis].to_stride;
                    from += rest % outer[axis].outputs * outer[axis].from_stride;
                }
                fill(to, from, part(down.outputs, bands, item / strips % bands),
                     part(along.outputs, strips, item % strips), memory.data() + worker * room);
            }
        });
    }

private:
    static detail::interval part(index extent, index parts, index number) noexcept
    {
        const index first = detail::range_start(extent, parts, number);
        return {first, detail::range_start(extent, parts, number + 1) - first};
    }

    /// The taps of one row of the result. Those in a constant border are left out.
    weighing rows_of(index output, const byte* x, const byte** rows) const noexcept
    {
        rows[0] = displaced(x, output * down.from_stride);
        if (!down.is_filtered()) return {nullptr, rows, 0, taps.weights + taps.count * taps.weight_width, 1, 0};
        detail::interval places{down.window.skipped + output - taps.count / 2, taps.count};
        const index unread = taps.border == pad_mode::constant ? larger(-places.first, 0) : 0;
        if (taps.border == pad_mode::constant) places = detail::common_part(places, {0, down.window.extent});
        for (index i = 0; i < places.count; ++i)
            rows[i] = x
                      + (detail::folded(places.first + i, down.window.extent, taps.border) - down.window.first)
                            * down.from_stride;
        return {nullptr, rows, 0, taps.weights + unread * taps.weight_width, places.count, 0};
    }

    /// With nothing to add up or convert first, the middle of a long row is filtered where it lies.
    void fill(byte* out, const byte* x, detail::interval band, detail::interval strip, byte* memory) const noexcept
    {
        const index margin = round_up(taps.count / 2 + 1, vector_bytes / working_width);
        if (!along.is_filtered() || down.is_filtered() || from_width != working_width || strip.count < 16 * margin)
            return fill_by_lines(out, x, band, strip, memory);
        const detail::interval middle =
            detail::common_part(strip, {margin - along.window.skipped, along.window.extent - 2 * margin});
        byte* list = memory;
        auto* const shifted = carve<const byte*>(list, taps.count);
        const index first = along.window.skipped + middle.first - taps.count / 2 - along.window.first;
        for (index i = 0; i < taps.count; ++i) shifted[i] = x + (first + i) * pixel * from_width;
        for (index row = band.first; row < band.end(); ++row)
            second_loop({out + row * down.to_stride + middle.first * pixel * to_width, shifted, row * down.from_stride,
                         taps.weights, taps.count, middle.count * pixel});
        if (middle.first > strip.first) fill_by_lines(out, x, band, {strip.first, middle.first - strip.first}, memory);
        if (middle.end() < strip.end()) fill_by_lines(out, x, band, {middle.end(), strip.end() - middle.end()}, memory);
    }

    void fill_by_lines(byte* out, const byte* x, detail::interval band, detail::interval strip,
                       byte* memory) const noexcept
    {
        auto* const rows = carve<const byte*>(memory, taps.count);
        auto* const shifted = carve<const byte*>(memory, taps.count);
        const index step = pixel * working_width;
        for (index i = 0; along.is_filtered() && i < taps.count; ++i) shifted[i] = memory + i * step;
        const detail::interval places{along.window.skipped + strip.first - taps.count / 2,
                                      strip.count + taps.count - 1};
        const detail::interval inside = detail::common_part(places, {0, along.window.extent});
        const auto line = [&](index place) { return memory + (place - places.first) * step; };
        for (index row = band.first; row < band.end(); ++row)
        {
            byte* const to = out + row * down.to_stride + strip.first * pixel * to_width;
            const weighing sum = rows_of(row, x, rows);
            const auto add_rows = [&](byte* target, index first, index count) {
                first_loop({target, sum.rows, first * pixel * from_width, sum.weights, sum.taps, count * pixel});
            };
            if (!along.is_filtered())
            {
                add_rows(to, strip.first, strip.count);
                continue;
            }
            add_rows(line(inside.first), inside.first - along.window.first, inside.count);
            for (const auto& [first, end] :
                 {std::pair(places.first, inside.first), std::pair(inside.end(), places.end())})
                for (index place = first; place < end; ++place)
                {
                    const index source = detail::folded(place, along.window.extent, taps.border);
                    if (source < 0) std::memset(line(place), 0, static_cast<std::size_t>(step));
                    else if (source >= inside.first && source < inside.end())
                        std::memcpy(line(place), line(source), static_cast<std::size_t>(step));
                    else add_rows(line(place), source - along.window.first, 1);
                }
            second_loop({to, shifted, 0, taps.weights, taps.count, strip.count * pixel});
        }
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
