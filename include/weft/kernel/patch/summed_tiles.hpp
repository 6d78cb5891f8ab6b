// Summing columns back into an image. Each tile of the image is summed in a cached buffer and written once.
//
// A tap's columns land a stride apart in the image's rows. The buffer keeps each row split into the phases of that
// stride, so that they land side by side; the copy engine interleaves the phases on the way out.
#pragma once

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/patch/columns.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Adds rows of `inner.extent` elements of `width` bytes to the buffer's, which have a vector of room after them.
template <class T>
void add_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const loop<2> rows = loops.rows;
    const index bytes = loops.inner.extent * loops.width;
    const index whole = bytes - bytes % vector_bytes;
    const index last = bytes - vector_bytes;  // a last vector that overlaps the others is summed before they are stored
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const sums = to + row * rows.step[0];
        const byte* const terms = from + row * rows.step[1];
        batch<T> tail(T{0});
        if (!has_masked_moves && whole > 0) tail = load<batch<T>>(sums + last) + load<batch<T>>(terms + last);
        for (index at = 0; at < whole; at += vector_bytes)
            store_at(sums + at, load<batch<T>>(sums + at) + load<batch<T>>(terms + at));
        if constexpr (has_masked_moves)
        {
            if (whole < bytes)
                store_at(sums + whole,
                         load<batch<T>>(sums + whole) + load_first<batch<T>>(terms + whole, bytes - whole));
        }
        else if (whole == 0)
            for (index at = 0; at < bytes; at += width_of<T>)
                store_at(sums + at, static_cast<T>(load<T>(sums + at) + load<T>(terms + at)));
        else if (whole < bytes) store_at(sums + last, tail);
    }
}

/// All that depends on the element type.
struct summation
{
    index width;  ///< of an element in the buffer
    copy_kernel add;
    converter to_working;
    converter from_working;
};

class col2im_tile
{
public:
    static constexpr index buffers = 3;

    col2im_tile(const tap_columns& columns, const window_geometry& windows, const summation& op, byte* memory,
                index pitch) noexcept
        : columns_(columns), windows_(windows), op_(op), sums_(memory), pitch_(pitch)
    {
    }

    /// How a row of `length` elements is kept: as this many phases, each with room for that many elements.
    static std::pair<index, index> phases_of(index length, index stride, index width) noexcept
    {
        const index phases = smaller(stride, length);
        return {phases, ceil_div(length, phases) + (has_masked_moves ? vector_bytes / width : 0)};
    }

    WEFT_NOINLINE void run(const plane_tile& tile, const strided& image) noexcept
    {
        strided buffer = image;
        const auto [phases, room] = phases_of(tile.box.back().count, windows_.back().stride, op_.width);
        buffer.axes.back().extent = phases;
        buffer.axes.push_back({room, 0});
        buffer = buffer.packed(sums_, op_.width);
        std::memset(sums_, 0, static_cast<std::size_t>(buffer.bytes()));

        extent_list tap;
        add_taps(tile, buffer, tap);

        if (op_.from_working != nullptr)
        {
            op_.from_working(staged(), sums_, buffer.count());
            buffer = buffer.packed(staged(), image.width);
        }
        for_each_round_of_phases(image, buffer, [](const strided& to, const strided& from) { copy_here(to, from); });
    }

private:
    byte* staged() const noexcept { return sums_ + pitch_; }
    byte* widened() const noexcept { return sums_ + 2 * pitch_; }

    /// Adds the taps that reach the tile and whose leading coordinates are `tap`, in row-major order.
    void add_taps(const plane_tile& tile, const strided& buffer, extent_list& tap) noexcept
    {
        const std::size_t i = tap.size();
        if (i == windows_.size()) return add_tap(tile, buffer, tap);
        const window_axis& axis = windows_[i];
        const interval box = tile.box[i];
        const index spread = (axis.outputs - 1) * axis.stride;
        const interval in_range =
            detail::steps_inside(spread - axis.before - box.first, axis.dilation, axis.kernel, spread + box.count);
        for (index next = in_range.first; next < in_range.end();)
        {
            // A tile narrower than the stride lies between the places where most taps land.
            const index place = detail::floor_mod(axis.position(0, next) - box.first, axis.stride);
            if (place >= box.count)
            {
                next += smaller(ceil_div(axis.stride - place, axis.dilation), in_range.end() - next);
                continue;
            }
            tap.push_back(next++);
            add_taps(tile, buffer, tap);
            tap.truncate(i);
        }
    }

    WEFT_NOINLINE void add_tap(const plane_tile& tile, const strided& buffer, const extent_list& tap) noexcept
    {
        const std::size_t last = windows_.size();
        strided boxes[] = {buffer, columns_.first};
        auto& [sums, terms] = boxes;
        terms.origin += tile.entry * terms.axes.take(0).stride;
        terms.narrow(0, tile.planes.first, tile.planes.count);
        const dimension phases = sums.axes.take(last);
        for (std::size_t i = 0; i < last; ++i)
        {
            const window_axis& axis = windows_[i];
            const index start = axis.position(0, tap[i]) - tile.box[i].first;
            const interval blocks = detail::steps_inside(start, axis.stride, axis.outputs, tile.box[i].count);
            const index place = start + blocks.first * axis.stride;
            terms.origin += tap[i] * columns_.taps.axes[i].stride;
            terms.narrow(i + 1, blocks.first, blocks.count);
            if (i + 1 < last) sums.narrow(i + 1, place, blocks.count, axis.stride);
            else
            {
                sums.origin += place % phases.extent * phases.stride;
                sums.narrow(last, place / phases.extent, blocks.count);
            }
        }
        if (op_.to_working != nullptr || (terms.axes[last].extent > 1 && terms.axes[last].stride != terms.width))
        {
            copy_here(terms.packed(staged(), terms.width), terms);
            if (op_.to_working != nullptr) op_.to_working(widened(), staged(), terms.count());
            terms = terms.packed(op_.to_working != nullptr ? widened() : staged(), op_.width);
        }
        add_rows_of(boxes);
    }

    /// Adds the second box to the first. Their rows are contiguous.
    WEFT_NOINLINE void add_rows_of(strided (&boxes)[2]) const noexcept
    {
        auto& [sums, terms] = boxes;
        const loop<2> inner{sums.axes[windows_.size()].extent, {}};
        for (strided& box : boxes) box.axes.truncate(windows_.size());
        fuse_axes(boxes);
        nest<2> outer = loops_of(sums, terms);
        const copy_loops loops{take_inner(outer), inner, op_.width};
        walk(outer, {sums.origin, terms.origin}, [&](std::array<byte*, 2> at) { op_.add(loops, at[0], at[1]); });
    }

    const tap_columns& columns_;
    const window_geometry& windows_;
    const summation& op_;
    byte* sums_;
    index pitch_;
};

/// N and C have been through `join_planes`.
WEFT_NOINLINE inline void sum_in_tiles(const strided& image, const tap_columns& columns, const window_geometry& windows,
                                       const summation& op)
{
    // A tap reaches one element of the tile in every stride, so the tile grows with the strides to keep taps long.
    double target = tuning::summed_tile;
    for (const window_axis& axis : windows) target *= static_cast<double>(ceil_div(axis.stride, 2));
    const auto plane_bytes = [&](const extent_list& tile) {
        const auto [phases, room] =
            col2im_tile::phases_of(smaller(tile.back(), index{1} << 40), windows.back().stride, op.width);
        auto bytes = static_cast<double>(phases * room * op.width);
        for (std::size_t i = 0; i + 1 < tile.size(); ++i) bytes *= static_cast<double>(tile[i]);
        return bytes;
    };
    const auto slack = [&](std::size_t axis, index extent) {
        return tuning::least_halo_ratio
               + static_cast<double>(extent) / (axis + 1 == windows.size() ? tuning::summed_row_bias : 1);
    };
    const tile_shape shape =
        fit_tile(image, 1, target < tuning::largest_buffer ? target : tuning::largest_buffer, plane_bytes, slack);
    const index pitch = buffer_pitch(shape.bytes);
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        col2im_tile summer(columns, windows, op, memory, pitch);
        while (tiles.next()) summer.run(tiles.tile(), tiles.tile().of(image));
    };
    const dimension row = columns.first.axes.back();
    const bool stages = op.to_working != nullptr || (row.extent > 1 && row.stride != image.width);
    share_tiles(image, shape, larger(columns.first.bytes() * columns.taps.count(), image.bytes()),
                (stages ? col2im_tile::buffers : 1) * pitch, work);
}
}  // namespace weft::kernel::inline WEFT_ISA
