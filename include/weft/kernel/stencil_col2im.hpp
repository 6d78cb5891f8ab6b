// col2im of many small planes, by a stencil for each phase of the strides: within one, every tap is a shifted copy of
// its column.
#pragma once

#include "weft/kernel/im2col.hpp"
#include "weft/kernel/stencil.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The copies, as target and source, that fill `image` from rows kept as [phase, place in the phase]: the rounds in
/// which every phase has an element, and then the phases that have one more, if any do.
[[gnu::noinline]] inline std::array<std::array<strided, 2>, 2> interleaved_phases(const strided& image,
                                                                                  const strided& buffer) noexcept
{
    const std::size_t last = image.rank() - 1;
    const auto [length, stride] = image.axes[last];
    const index phases = buffer.axes[last].extent;
    const index rounds = length / phases;
    strided whole = image.part(last, 0, phases);
    whole.axes.push_back({rounds, rounds > 1 ? phases * stride : 0});
    strided rest = image.part(last, rounds * phases, length % phases);
    rest.axes.push_back({1, 0});
    return {{{whole, buffer.part(last + 1, 0, rounds)},
             {rest, buffer.part(last + 1, rounds, 1).part(last, 0, length % phases)}}};
}

/// Plans `sums`, the elements of one `phase`, [planes, spatial...], from the `columns` of those planes' first tap.
inline void plan_phase(stencil& pass, const strided& sums, strided columns, const strided& taps,
                       const window_geometry& windows, const extent_list& phase)
{
    strided reaching = taps;
    extent_list tap;
    for (std::size_t i = 0; i < windows.size(); ++i)
    {
        columns.axes[i + 1].extent = sums.axes[i + 1].extent;
        reaching.axes[i].extent = 0;
        for (index t = 0; t < windows[i].kernel; ++t)
            reaching.axes[i].extent += (windows[i].position(0, t) - phase[i]) % windows[i].stride == 0 ? 1 : 0;
        tap.push_back(0);
    }
    pass.plan(sums, columns, reaching.count());
    fixed_list<interval> box = pass.whole();
    do
    {
        index offset = 0;
        bool reaches = true;
        for (std::size_t i = 0; i < windows.size(); ++i)
        {
            const index distance = windows[i].position(0, tap[i]) - phase[i];
            const index shift = distance / windows[i].stride;
            reaches = reaches && distance % windows[i].stride == 0;
            offset += tap[i] * taps.axes[i].stride - shift * columns.axes[i + 1].stride;
            box[i + 1] = detail::steps_inside(-shift, 1, sums.axes[i + 1].extent, windows[i].outputs);
        }
        if (reaches) pass.add_tap(offset, box);
    } while (advance(tap, taps));
}

/// Sums `columns` into `image`, if its planes are many and small. N and C have been through `join_planes`.
[[gnu::noinline]] inline bool sum_by_stencils(const strided& image, const tap_columns& columns,
                                              const window_geometry& windows, stencil::kernel kernel)
{
    constexpr index max_phases = 16;
    constexpr index farthest = index{1} << 16;
    const std::size_t last = windows.size();
    if (columns.first.axes.back().stride != image.width || columns.taps.count() > 128) return false;
    strided phases;
    extent_list phase;
    double rows = 1;
    for (const window_axis& axis : windows)
    {
        phases.axes.push_back({smaller(axis.stride, axis.extent), 0});
        phase.push_back(0);
        if (axis.stride > max_phases || phases.count() > max_phases || larger(axis.before, axis.span()) > farthest)
            return false;
        if (&axis != &windows.back()) rows *= static_cast<double>(axis.extent);
    }
    const index row_phases = phases.axes.back().extent;
    const index room = ceil_div(windows.back().extent, row_phases);
    const double taps_per_phase = static_cast<double>(ceil_div(columns.taps.count(), phases.count()));
    const tile_shape shape =
        stencil_tile(image, rows * static_cast<double>(row_phases),
                     static_cast<double>(room) * static_cast<double>(image.width), (1 << 20) / (taps_per_phase + 3));
    if (shape.planes == 0) return false;

    // Rows that are not written in place go through a buffer. Until there is one, any address will do.
    const plane_tile first{0, {0, shape.planes}, {}};
    const strided tile = first.of(image);
    const bool in_place = row_phases == 1 && tile.axes[last].stride == tile.width;
    strided sums = tile;
    sums.axes.insert(last, {row_phases, 0});
    sums.axes.back().extent = room;
    if (!in_place) sums = sums.packed(tile.origin, tile.width);

    stencil passes[max_phases];
    index offsets[max_phases];
    index count = 0;
    do
    {
        strided part = sums;
        part.origin += phase.back() * part.axes.take(last).stride;
        for (std::size_t i = 0; i < last; ++i)
        {
            const index extent = ceil_div(windows[i].extent - phase[i], windows[i].stride);
            if (i + 1 < last) part.narrow(i + 1, phase[i], extent, windows[i].stride);
            else part.narrow(last, 0, extent);
        }
        plan_phase(passes[count], part, first.of(columns.first), columns.taps, windows, phase);
        offsets[count++] = part.origin - sums.origin;
    } while (advance(phase, phases));

    const auto copies = interleaved_phases(tile, sums);
    const std::size_t writes = in_place ? 0 : copies[1][0].count() > 0 ? 2 : 1;
    copy_plan plans[2];
    for (std::size_t i = 0; i < writes; ++i) plans[i].plan(copies[i][0], copies[i][1]);
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        while (tiles.next())
        {
            byte* const target = tiles.tile().origin_in(image);
            const byte* const source = tiles.tile().origin_in(columns.first);
            for (index i = 0; i < count; ++i) kernel(passes[i], (in_place ? target : memory) + offsets[i], source);
            for (std::size_t i = 0; i < writes; ++i)
                plans[i].run(target + (copies[i][0].origin - tile.origin),
                             memory + (copies[i][1].origin - sums.origin));
        }
    };
    share_tiles(image, shape, larger(columns.first.bytes() * columns.taps.count(), image.bytes()),
                in_place ? 0 : sums.bytes(), work);
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
