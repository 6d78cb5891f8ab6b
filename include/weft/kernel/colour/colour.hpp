// The front of yuv_to_rgb. A few rows at a time become planes in the cache, which the copy engine delivers.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/colour/yuv_row.hpp"
#include "weft/kernel/copy/plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The samples of a row that go with every second pixel from `column` on, of so many `columns`.
inline sample_run run_of(const strided& plane, subsampling down, subsampling along, index row, index column,
                         index columns) noexcept
{
    const index first = (column + along.phase) >> along.shift;
    return {displaced(plane.origin,
                      ((row + down.phase) >> down.shift) * plane.axes[0].stride + first * plane.axes[1].stride),
            plane.axes[1].stride * (2 >> along.shift), (columns - column + 1) / 2};
}

template <class Void>
void yuv_to_rgb(const strided& out, const yuv_planes& planes, yuv_options options)
{
    const yuv_converter<std::enable_if_t<std::is_void_v<Void>, std::int16_t>> colours(options);
    const index rows = out.axes[0].extent;
    const index columns = out.axes[1].extent;
    const index strip = smaller(columns, tuning::resident_tile / 4);
    const index pitch = round_up(strip + vector_bytes, cache_line);
    const index band = clamped(tuning::resident_tile / 3 / pitch, 1, rows);
    const index strips = ceil_div(columns, strip);
    const index items = ceil_div(rows, band) * strips;
    const index workers = detail::workers_for(out.bytes(), items);
    const index room = room_for<copy_plan>() + room_for<byte>(3 * band * pitch);
    const scratch memory(workers * room);
    detail::share(workers, items, [&](index worker, index item, index end) {
        byte* buffer = memory.data() + worker * room;
        auto& delivery = emplace<copy_plan>(buffer);
        for (std::pair<index, index> planned; item < end; ++item)
        {
            const index top = item / strips * band;
            const index left = item % strips * strip;
            const std::pair size(smaller(band, rows - top), smaller(strip, columns - left));
            for (index row = 0; row < size.first; ++row)
            {
                const auto convert = [&](index first, index last) {
                    const auto runs = [&](const strided& plane, subsampling down, subsampling along) {
                        return std::array{run_of(plane, down, along, top + row, left + first, left + last),
                                          run_of(plane, down, along, top + row, left + first + 1, left + last)};
                    };
                    colours.convert(buffer + row * pitch + first, band * pitch,
                                    {runs(planes.y, {}, {}), runs(planes.u, planes.rows, planes.columns),
                                     runs(planes.v, planes.rows, planes.columns)});
                };
                const index unpaired = planes.columns.phase;  // a first pixel whose partner lies outside the box
                if (unpaired != 0) convert(0, 1);
                convert(unpaired, size.second);
            }
            byte* const target = out.origin + top * out.axes[0].stride + left * out.axes[1].stride;
            if (std::exchange(planned, size) != size)
            {
                strided to = out.placed_at(target);
                to.narrow(0, 0, size.first);
                to.narrow(1, 0, size.second);
                strided from = to.placed_at(buffer);
                from.axes = {{size.first, pitch}, {size.second, 1}, {3, band * pitch}};
                delivery.plan(to, from);
            }
            delivery.run(target, buffer);
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
