// Concatenation, tiling, repetition and rotation, as boxes of strided copy. No target is empty or overlaps a source.
#pragma once

#include "weft/kernel/box_batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Gives part `i` of those to concatenate.
using part_list = function_ref<strided(std::size_t)>;

/// Interleaves contiguous planes of one width that lie anywhere, by copying strips of them side by side first.
inline bool interleave_planes(byte* to, const byte* base, const pattern::piece_list& planes, index pitch,
                              index rows) noexcept
{
    const auto count = static_cast<index>(planes.size());
    const index width = pitch / count;
    for (const piece& plane : planes)
        if (plane.width != width || plane.step != width || width > 2) return false;
    alignas(cache_line) byte buffer[16 << 10];
    const index strip = width_of<decltype(buffer)> / pitch;
    for (index first = 0; first < rows; first += strip)
    {
        const index length = smaller(strip, rows - first);
        for (index i = 0; i < count; ++i)
            std::memcpy(buffer + i * strip * width, base + planes[detail::at(i)].offset + first * width,
                        detail::at(length * width));
        strided source{buffer, width};
        source.axes = {{length, width}, {count, strip * width}};
        copy_here(source.packed(to + first * pitch, width), source);
    }
    return true;
}

/// Parts so narrow that a vector of the target holds a whole row of each are interleaved by one pattern.
inline bool concatenate_narrow(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
{
    strided row = to;
    while (row.rank() > to.rank() - axis) row.axes.take(0);
    const index pitch = row.bytes();
    const index rows = to.bytes() / pitch;
    if (pitch > pattern::size || rows < 64 || !to.is_packed()) return false;

    pattern::piece_list pieces;
    const byte* base = nullptr;
    index place = 0;
    for (std::size_t i = 0; i < count; ++i)
    {
        strided part = part_at(i);
        const index width = part.bytes() / rows;
        if (width == 0) continue;
        if (!part.is_packed(axis)) return false;
        part.axes.truncate(axis);
        fuse_axes({&part, 1});
        if (part.rank() != 1) return false;
        if (base == nullptr) base = part.origin;
        const auto offset = reinterpret_cast<std::uintptr_t>(part.origin) - reinterpret_cast<std::uintptr_t>(base);
        pieces.push_back({std::exchange(place, place + width), width, static_cast<index>(offset), part.axes[0].stride});
    }
    pattern whole;
    if (!byte_shuffle::moves_bytes || !whole.plan(pieces, pitch, rows, 8))
        return interleave_planes(to.origin, base, pieces, pitch, rows);
    whole.run({1, {}}, to.origin, base);
    return true;
}

inline void concatenate(const strided& to, part_list part_at, std::size_t count, std::size_t axis)
{
    if (concatenate_narrow(to, part_at, count, axis)) return;

    // Parts with long runs of their own gain nothing from being cut up.
    const bool long_runs = magnitude(to.axes[axis].stride) * (to.axes[axis].extent / static_cast<index>(count)) >= 4096;
    detail::axis_set shared;
    for (std::size_t other = 0; other < to.rank() && !long_runs; ++other)
        if (other != axis) shared.add(other);
    box_batch boxes(to, shared, static_cast<index>(count));
    index place = 0;
    for (std::size_t i = 0; i < count; ++i)
    {
        const strided part = part_at(i);
        boxes.add(to.part(axis, place, part.axes[axis].extent), part);
        place += part.axes[axis].extent;
    }
    boxes.finish();
}

/// Each axis of `to` is a whole number of times as long as that of `from`. The copies follow each other, or with
/// `adjacent` each element is next to its own.
inline void replicate(const strided& to, const strided& from, bool adjacent)
{
    strided target{to.origin, to.width};
    strided source{from.origin, from.width};
    const auto add_axis = [&](index extent, index unit, index to_stride, index from_stride) {
        if (extent == 1) return;
        target.axes.push_back({extent, unit * to_stride});
        source.axes.push_back({extent, from_stride});
    };
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        const auto [extent, stride] = from.axes[axis];
        const index times = to.axes[axis].extent / extent;
        add_axis(times, adjacent ? 1 : extent, to.axes[axis].stride, 0);
        add_axis(extent, adjacent ? times : 1, to.axes[axis].stride, stride);
    }
    copy(target, source);
}

/// Each axis from `axis` on that turns doubles the boxes: the part that moves up, and the part that wraps round.
inline void add_rolled(box_batch& boxes, const strided& to, const strided& from, const dims& offsets, std::size_t axis)
{
    while (axis < to.rank() && offsets[axis] == 0) ++axis;
    if (axis == to.rank()) return boxes.add(to, from);
    const index wraps = offsets[axis];
    const index stays = to.axes[axis].extent - wraps;
    add_rolled(boxes, to.part(axis, 0, wraps), from.part(axis, stays, wraps), offsets, axis + 1);
    add_rolled(boxes, to.part(axis, wraps, stays), from.part(axis, 0, stays), offsets, axis + 1);
}

inline void roll(const strided& to, const strided& from, const dims& offsets)
{
    detail::axis_set shared;
    index count = 1;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        if (offsets[axis] == 0) shared.add(axis);
        else count *= 2;
    }
    box_batch boxes(to, shared, count);
    add_rolled(boxes, to, from, offsets, 0);
    boxes.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
