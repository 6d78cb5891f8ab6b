// The entry points for boxes that may overlap each other, or themselves.
#pragma once

#include <cstring>

#include "weft/kernel/copy/buffering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Whether two elements of a non-empty box share an address. Tangled axes need not collide, as strides {3, 2} over
/// shape {2, 3} show, so those are tried element by element.
WEFT_NOINLINE WEFT_KERNEL bool has_collisions(const strided& given)
{
    strided box = given;
    simplify({&box, 1});
    const std::size_t tangled = tangled_axes(box);
    if (tangled == 0) return false;
    while (box.rank() > tangled) box.axes.take(0);
    const address_range range = addresses_of(box);
    const auto places = static_cast<index>(range.end - range.first) / box.width;
    if (box.axes.back().stride == 0 || box.count() > places) return true;
    const scratch taken(places / 8 + 1);
    std::memset(taken.data(), 0, static_cast<std::size_t>(places / 8 + 1));
    bool collides = false;
    walk(loops_of(box, box), {box.origin, box.origin}, [&](std::array<byte*, 2> at) {
        const index place = (at[0] - box.origin) / box.width;
        const byte bit = byte{1} << (place % 8);
        collides = collides || (taken.data()[place / 8] & bit) != byte{};
        taken.data()[place / 8] |= bit;
    });
    return collides;
}

WEFT_NOINLINE WEFT_KERNEL void detach(strided& source, byte* memory)
{
    const strided distinct = distinct_elements(source);
    const strided copied = distinct.packed(memory, source.width);
    copy(copied, distinct);
    source.origin = copied.origin;
    for (std::size_t axis = 0; axis < source.rank(); ++axis)
        if (source.axes[axis].stride != 0) source.axes[axis].stride = copied.axes[axis].stride;
}

WEFT_KERNEL void copy_overlapping(std::span<strided, 2> boxes)
{
    if (!may_overlap(boxes[0], boxes[1])) return copy(boxes[0], boxes[1]);
    simplify(boxes);
    const scratch detached = detach_if_smaller(boxes);
    if (detached.data() != nullptr) return copy(boxes[0], boxes[1]);
    const safe_order order = order_for(boxes);
    if (order == safe_order::any) return;  // every element is its own source
    write_through_buffer(boxes, order, [](std::span<strided> blocks) { copy(blocks[0], blocks[1]); });
}
}  // namespace weft::kernel::inline WEFT_ISA
