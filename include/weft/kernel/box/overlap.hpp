// Whether boxes share memory, and in which order one can be written while others are read.
#pragma once

#include <numeric>

#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/box/scratch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Of an empty box, both ends are 0.
inline address_range addresses_of(const strided& box) noexcept
{
    const auto origin = reinterpret_cast<std::uintptr_t>(box.origin);
    index below = 0;
    index above = box.width;
    for (const auto& [extent, stride] : box.axes)
    {
        if (extent == 0) return {0, 0};
        if (stride < 0) [[unlikely]]
            below += (extent - 1) * stride;
        else above += (extent - 1) * stride;
    }
    return {origin + static_cast<std::uintptr_t>(below), origin + static_cast<std::uintptr_t>(above)};
}

constexpr bool meet(address_range one, address_range other) noexcept
{
    return one.first < other.end && other.first < one.end;
}

/// Whether the bytes from the lowest to the highest of each box meet. Boxes that only interleave count too.
WEFT_NOINLINE inline bool may_overlap(const strided& a, const strided& b) noexcept
{
    return meet(addresses_of(a), addresses_of(b));
}

/// How many inner axes it takes to include every axis that steps into the ones inside it. With 0, no two elements
/// share an address, and a simplified box's row-major order is the order of the addresses.
inline std::size_t tangled_axes(const strided& box) noexcept
{
    std::size_t tangled = 0;
    index span = box.width;
    for (std::size_t axis = box.rank(); axis-- > 0;)
    {
        const auto [extent, stride] = box.axes[axis];
        if (extent <= 1) continue;
        if (magnitude(stride) < span) tangled = box.rank() - axis;
        span += (extent - 1) * magnitude(stride);
    }
    return tangled;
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

/// The size of the elements, counting a broadcast one once.
inline index distinct_bytes(const strided& box) noexcept
{
    index bytes = box.width;
    for (const auto [extent, stride] : box.axes) bytes *= stride == 0 ? smaller(extent, 1) : extent;
    return bytes;
}

/// The box with one element on each axis along which it is broadcast.
inline strided distinct_elements(strided box) noexcept
{
    for (dimension& axis : box.axes)
        if (axis.stride == 0) axis.extent = smaller(axis.extent, 1);
    return box;
}

/// The order in which a target can be written without spoiling sources that are yet to be read.
enum class safe_order : std::uint8_t
{
    any,
    ascending,
    descending,
    none
};

/// For boxes that have been through `simplify` and may overlap. A source that is the target, shifted, can be read in
/// place as memmove does it.
inline safe_order order_between(const strided& target, const strided& source) noexcept
{
    for (std::size_t axis = 0; axis < target.rank(); ++axis)
        if (source.axes[axis].stride != target.axes[axis].stride) return safe_order::none;
    if (source.width != target.width) return safe_order::none;
    if (source.origin == target.origin) return safe_order::any;
    if (tangled_axes(target) != 0) return safe_order::none;
    return source.origin > target.origin ? safe_order::ascending : safe_order::descending;
}

/// The order that suits every source. `boxes[0]` is the target.
WEFT_NOINLINE inline safe_order order_for(std::span<const strided> boxes) noexcept
{
    const address_range written = addresses_of(boxes[0]);
    safe_order order = safe_order::any;
    for (const strided& source : boxes.subspan(1))
    {
        if (!meet(written, addresses_of(source))) continue;
        const safe_order needed = order_between(boxes[0], source);
        if (needed != safe_order::any) order = order == safe_order::any || order == needed ? needed : safe_order::none;
    }
    return order;
}
}  // namespace weft::kernel::inline WEFT_ISA
