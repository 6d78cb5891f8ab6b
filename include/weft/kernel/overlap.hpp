// Whether boxes share memory, and how to read one safely while writing another.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "weft/kernel/copy.hpp"
#include "weft/kernel/scratch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline address_range addresses_of(const strided& box) noexcept
{
    const auto origin = reinterpret_cast<std::uintptr_t>(box.origin);
    address_range range{origin, origin + static_cast<std::uintptr_t>(box.width)};
    for (const auto [extent, stride] : box.axes)
    {
        if (extent == 0) return {0, 0};
        (stride < 0 ? range.first : range.end) += static_cast<std::uintptr_t>((extent - 1) * stride);
    }
    return range;
}

/// Whether the bytes from the lowest to the highest of each box meet. Boxes that only interleave count too.
[[gnu::noinline]] inline bool may_overlap(const strided& a, const strided& b) noexcept
{
    const address_range one = addresses_of(a);
    const address_range other = addresses_of(b);
    return one.first < other.end && other.first < one.end;
}

/// How many inner axes of a simplified box it takes to include every axis that steps into the ones inside it.
/// With 0, row-major order is the order of the addresses.
inline std::size_t tangled_axes(const strided& box) noexcept
{
    std::size_t tangled = 0;
    index span = box.width;
    for (std::size_t axis = box.rank(); axis-- > 0;)
    {
        if (box.axes[axis].stride < span) tangled = box.rank() - axis;
        span += (box.axes[axis].extent - 1) * box.axes[axis].stride;
    }
    return tangled;
}

/// Whether two elements of a simplified box share an address. Tangled axes need not collide, as strides {3, 2} over
/// shape {2, 3} show, so those are tried element by element.
[[gnu::noinline]] inline bool overlaps_itself(const strided& simplified)
{
    const std::size_t tangled = tangled_axes(simplified);
    if (tangled == 0) return false;
    strided box = simplified;
    while (box.rank() > tangled) box.axes.take(0);
    const address_range range = addresses_of(box);
    const auto places = static_cast<index>(range.end - range.first) / box.width;
    if (box.axes.back().stride == 0 || box.count() > places) return true;
    std::vector<bool> taken(static_cast<std::size_t>(places));
    bool collides = false;
    walk(loops_of(box, box), {box.origin, box.origin}, [&](std::array<byte*, 2> at) {
        auto place = taken[static_cast<std::size_t>((at[0] - box.origin) / box.width)];
        collides = collides || place;
        place = true;
    });
    return collides;
}

/// Whether two non-empty boxes share a byte. Boxes that interleave, as two fields of an array of records do, keep to
/// their own residues of the step that all their strides have in common.
inline bool share_memory(const strided& a, const strided& b) noexcept
{
    if (!may_overlap(a, b)) return false;
    index period = 0;
    for (const strided* box : {&a, &b})
        for (const dimension& axis : box->axes) period = std::gcd(period, axis.stride);
    if (period == 0) return true;
    const index gap = detail::floor_mod(b.origin - a.origin, period);
    return gap < a.width || period - gap < b.width;
}

/// Points `source` at a copy of itself, which the returned memory holds. Broadcast axes stay broadcast.
[[gnu::noinline]] inline scratch detach(strided& source)
{
    strided distinct = source;
    for (dimension& axis : distinct.axes)
        if (axis.stride == 0) axis.extent = smaller(axis.extent, 1);
    scratch memory(distinct.bytes());
    const strided copied = distinct.packed(memory.data(), source.width);
    copy(copied, distinct);
    source.origin = copied.origin;
    for (std::size_t axis = 0; axis < source.rank(); ++axis)
        if (source.axes[axis].stride != 0) source.axes[axis].stride = copied.axes[axis].stride;
    return memory;
}

/// Detaches `source` if writing to `target` could change it.
inline scratch detach_from(const strided& target, strided& source)
{
    return may_overlap(target, source) ? detach(source) : scratch();
}

/// The order in which a target can be written without spoiling sources that are yet to be read.
enum class safe_order : std::uint8_t
{
    any,
    ascending,
    descending,
    none
};

/// `boxes[0]` is the target, and all have been through `simplify`. A source that is the target, shifted, can be read
/// in place as memmove does it.
[[gnu::noinline]] inline safe_order order_for(std::span<const strided> boxes) noexcept
{
    const strided& target = boxes[0];
    safe_order order = safe_order::any;
    for (const strided& source : boxes.subspan(1))
    {
        if (!may_overlap(target, source)) continue;
        for (std::size_t axis = 0; axis < target.rank(); ++axis)
            if (source.axes[axis].stride != target.axes[axis].stride) return safe_order::none;
        if (source.width != target.width) return safe_order::none;
        if (source.origin == target.origin) continue;
        const safe_order needed = source.origin > target.origin ? safe_order::ascending : safe_order::descending;
        if ((order != safe_order::any && order != needed) || tangled_axes(target) != 0) return safe_order::none;
        order = needed;
    }
    return order;
}

/// Writes `boxes[0]` by way of a buffer: block by block in a safe order, or all at once if there is none.
/// `compute` is given `blocks`, which then holds each box's block with the buffer in the target's place.
[[gnu::noinline]] inline void write_through_buffer(std::span<const strided> boxes, std::span<strided> blocks,
                                                   safe_order order, function_ref<void()> compute)
{
    const strided& target = boxes[0];
    const index room =
        order == safe_order::none ? target.count() : clamped((32 << 10) / target.width, 1, target.count());
    const scratch buffer(room * target.width);

    // A block has all of the inner axes, `size` elements of the next, and one of each axis outside that.
    strided grid = target;
    index size = room;
    while (grid.rank() > 0 && grid.axes.back().extent <= size) size /= grid.axes.take(grid.rank() - 1).extent;
    if (grid.rank() > 0) grid.axes.back().extent = ceil_div(grid.axes.back().extent, size);
    for (index turn = 0; turn < grid.count(); ++turn)
    {
        std::copy(boxes.begin(), boxes.end(), blocks.begin());
        index rest = order == safe_order::descending ? grid.count() - 1 - turn : turn;
        for (std::size_t axis = grid.rank(); axis-- > 0; rest /= grid.axes[axis].extent)
        {
            const index length = axis + 1 == grid.rank() ? size : 1;
            const index first = rest % grid.axes[axis].extent * length;
            for (strided& block : blocks) block.narrow(axis, first, smaller(length, target.axes[axis].extent - first));
        }
        const strided place = blocks[0];
        const strided buffered = blocks[0] = place.packed(buffer.data(), place.width);
        compute();
        copy(place, buffered);
    }
}

/// Copies `boxes[1]` to `boxes[0]` as if it had been read first. Both have been through `simplify`.
inline void copy_overlapping(std::array<strided, 2>& boxes)
{
    if (!may_overlap(boxes[0], boxes[1])) return copy_simplified(boxes);
    const safe_order order = order_for(boxes);
    if (order == safe_order::any) return;  // every element is its own source
    std::array<strided, 2> blocks;
    write_through_buffer(boxes, blocks, order, [&] { copy(blocks[0], blocks[1]); });
}
}  // namespace weft::kernel::inline WEFT_ISA
