// col2im of many small planes, by a stencil for each phase of the strides: within one, every tap is a shifted copy of
// its column.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/patch/columns.hpp"
#include "weft/kernel/patch/stencil.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline index phases_along(const window_axis& axis) noexcept { return smaller(axis.stride, axis.extent); }

/// Whether the tables for one plane would be small enough.
inline bool stencils_fit(const tap_columns& columns, const window_geometry& windows) noexcept
{
    const index width = columns.first.width;
    if (columns.first.axes.back().stride != width || columns.taps.count() > tuning::stencil_taps) return false;
    index phases = 1;
    double rows = static_cast<double>(phases_along(windows.back()));
    for (const window_axis& axis : windows)
    {
        if (axis.stride > tuning::stencil_phases || larger(axis.before, axis.span()) > tuning::stencil_tables
            || (phases *= phases_along(axis)) > tuning::stencil_phases)
            return false;
        if (&axis != &windows.back()) rows *= static_cast<double>(axis.extent);
    }
    const auto row = static_cast<double>(ceil_div(windows.back().extent, phases_along(windows.back())) * width);
    const auto words = static_cast<double>(ceil_div(columns.taps.count(), phases) + stencil::first_tap);
    return rows * (row / vector_bytes + 0.5) * words * sizeof(index) <= tuning::stencil_tables;
}

/// Plans `sums`, the elements of one `phase`, [planes, spatial...], from the `columns` of those planes' first tap.
WEFT_NOINLINE inline void plan_phase(stencil& made, const strided& sums, strided columns, const strided& taps,
                                     const window_geometry& windows, const extent_list& phase)
{
    index reaching = 1;
    extent_list tap;
    for (std::size_t i = 0; i < windows.size(); ++i)
    {
        columns.axes[i + 1].extent = sums.axes[i + 1].extent;
        index along = 0;
        for (index t = 0; t < windows[i].kernel; ++t)
            along += (windows[i].position(0, t) - phase[i]) % windows[i].stride == 0 ? 1 : 0;
        reaching *= along;
        tap.push_back(0);
    }
    stencil_writer writer(made, sums, columns, reaching);
    fixed_list<interval> box = writer.whole();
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
        if (reaches) writer.add_tap(offset, box);
    } while (advance(tap, taps));
}

/// The plan for a tile of whole planes. Rows that cannot be written in place go through a buffer, split into phases.
class phase_stencils
{
public:
    /// `writes` has room for two.
    WEFT_NOINLINE phase_stencils(const strided& tile, const strided& columns, const strided& taps,
                                 const window_geometry& windows, copy_plan* writes)
        : writes_(writes)
    {
        const std::size_t last = windows.size();
        const index row_phases = phases_along(windows.back());
        strided sums = tile;
        sums.axes.insert(last, {row_phases, 0});
        sums.axes.back().extent = ceil_div(windows.back().extent, row_phases);
        if (row_phases > 1 || tile.axes[last].stride != tile.width) buffer_bytes = sums.bytes();
        const scratch stand_in(buffer_bytes);  // for the workers' buffers
        if (buffer_bytes > 0)
        {
            sums = sums.packed(stand_in.data(), tile.width);
            for_each_round_of_phases(tile, sums, [&](const strided& to, const strided& from) {
                write_offsets_[write_count_] = {to.origin - tile.origin, from.origin - sums.origin};
                writes_[write_count_++].plan(to, from);
            });
        }
        plan_phases(sums, columns, taps, windows);
    }

    void run(stencil_kernel kernel, byte* image, const byte* columns, byte* buffer) const noexcept
    {
        for (index i = 0; i < count_; ++i)
            kernel(stencils_[i], (buffer_bytes == 0 ? image : buffer) + offsets_[i], columns);
        for (index i = 0; i < write_count_; ++i)
            writes_[i].run(image + write_offsets_[i][0], buffer + write_offsets_[i][1]);
    }

    index buffer_bytes = 0;

private:
    WEFT_NOINLINE void plan_phases(const strided& sums, const strided& columns, const strided& taps,
                                   const window_geometry& windows)
    {
        const std::size_t last = windows.size();
        strided phases;
        extent_list phase;
        for (const window_axis& axis : windows)
        {
            phases.axes.push_back({phases_along(axis), 0});
            phase.push_back(0);
        }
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
            plan_phase(stencils_[count_], part, columns, taps, windows, phase);
            offsets_[count_++] = part.origin - sums.origin;
        } while (advance(phase, phases));
    }

    stencil stencils_[tuning::stencil_phases];
    index offsets_[tuning::stencil_phases];
    index count_ = 0;
    copy_plan* writes_;
    std::array<index, 2> write_offsets_[2];  ///< into the image and the buffer
    index write_count_ = 0;
};

/// N and C have been through `join_planes`.
WEFT_NOINLINE inline void sum_by_stencils(const strided& image, const tap_columns& columns,
                                          const window_geometry& windows, stencil_kernel kernel)
{
    const index planes = image.axes[1].extent;
    const index plane_bytes = image.bytes() / planes / image.axes[0].extent;
    tile_shape shape{clamped(tuning::page / plane_bytes, 1, ceil_div(planes, tuning::stencil_uses)), {}, 0};
    while (planes % shape.planes != 0) --shape.planes;
    for (const window_axis& axis : windows) shape.extents.push_back(axis.extent);

    const scratch off_the_stack(room_for<copy_plan>(2));
    byte* place = off_the_stack.data();
    const plane_tile first{0, {0, shape.planes}, {}};
    const phase_stencils plan(first.of(image), first.of(columns.first), columns.taps, windows,
                              carve<copy_plan>(place, 2));
    const auto work = [&](tile_cursor& tiles, byte* buffer) {
        while (tiles.next())
            plan.run(kernel, tiles.tile().origin_in(image), tiles.tile().origin_in(columns.first), buffer);
    };
    share_tiles(image, shape, larger(columns.first.bytes() * columns.taps.count(), image.bytes()), plan.buffer_bytes,
                work);
}
}  // namespace weft::kernel::inline WEFT_ISA
