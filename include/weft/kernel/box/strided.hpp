// How kernels see a tensor, and the ways to give several the same simplest shape.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "weft/core/executor.hpp"
#include "weft/core/fixed_list.hpp"
#include "weft/core/isa.hpp"
#include "weft/kernel/tuning.hpp"

namespace weft::kernel
{
using detail::ceil_div;
using detail::clamped;
using detail::fixed_list;
using detail::function_ref;
using detail::index;
using detail::larger;
using detail::magnitude;
using detail::round_up;
using detail::smaller;
using detail::width_of;
using std::byte;
using tuning::cache_line;

struct address_range
{
    std::uintptr_t first;
    std::uintptr_t end;
};

struct dimension
{
    index extent;
    index stride;  ///< in bytes
};

/// A box of `width`-byte elements. Inputs and outputs share this type; each kernel says which argument it writes.
struct strided
{
    byte* origin = nullptr;
    index width = 0;
    const void* narrow_kernels = nullptr;  ///< see copy/widths.hpp; a box that is made from this one must keep them
    fixed_list<dimension> axes;

    WEFT_PER_ISA strided() noexcept {}  // `= default` would let {} zero all the axes
    WEFT_PER_ISA strided(const void* first, index element_width) noexcept
        : origin(static_cast<byte*>(const_cast<void*>(first))), width(element_width)
    {
    }

    WEFT_PER_ISA strided(const strided&) = default;
    WEFT_PER_ISA strided& operator=(const strided&) = default;
    ~strided() = default;

    std::size_t rank() const noexcept { return axes.size(); }

    WEFT_PER_ISA index count() const noexcept
    {
        index elements = 1;
        for (const dimension& axis : axes) elements *= axis.extent;
        return elements;
    }

    WEFT_PER_ISA index bytes() const noexcept { return count() * width; }

    /// Keeps `extent` elements of an axis, `step` apart from `first` on.
    WEFT_PER_ISA void narrow(std::size_t axis, index first, index extent, index step = 1) noexcept
    {
        if (extent > 0) origin += first * axes[axis].stride;
        axes[axis] = {extent, extent > 1 ? axes[axis].stride * step : 0};
    }

    WEFT_PER_ISA WEFT_NOINLINE strided part(std::size_t axis, index first, index extent, index step = 1) const noexcept
    {
        strided box = *this;
        box.narrow(axis, first, extent, step);
        return box;
    }

    /// One such element, at another place.
    WEFT_PER_ISA strided alike(const void* place) const noexcept
    {
        strided box{place, width};
        box.narrow_kernels = narrow_kernels;
        return box;
    }

    /// The same layout at another place. A plan keeps its boxes at null, and is given their origins when it runs.
    WEFT_PER_ISA strided placed_at(const void* place) const noexcept
    {
        strided box = alike(place);
        box.axes = axes;
        return box;
    }

    /// The same extents, row-major and without gaps, at another place.
    WEFT_PER_ISA WEFT_NOINLINE strided packed(const void* place, index element_width) const noexcept
    {
        strided box = alike(place);
        box.width = element_width;
        box.axes = axes;
        for (std::size_t axis = rank(); axis-- > 0; element_width *= axes[axis].extent)
            box.axes[axis].stride = element_width;
        return box;
    }

    /// The same extents, with `*value` everywhere.
    WEFT_PER_ISA WEFT_NOINLINE strided filled_with(const void* value) const noexcept
    {
        strided box = alike(value);
        for (const dimension& axis : axes) box.axes.push_back({axis.extent, 0});
        return box;
    }

    /// Whether the elements from axis `first` on are row-major and without gaps.
    WEFT_PER_ISA bool is_packed(std::size_t first = 0) const noexcept
    {
        index expected = width;
        for (std::size_t axis = rank(); axis-- > first; expected *= axes[axis].extent)
            if (axes[axis].extent != 1 && axes[axis].stride != expected) return false;
        return true;
    }
};

/// Gives box `i` of a list.
using part_list = function_ref<strided(std::size_t)>;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
/// `base + offset`, where that may lie outside the array of `base`: in the padding, in another array, or one step past
/// the last row. Pointer arithmetic may not go there, even if nothing is read.
template <class Byte>
WEFT_INLINE inline Byte* displaced(Byte* base, index offset) noexcept
{
    return reinterpret_cast<Byte*>(reinterpret_cast<std::uintptr_t>(base) + static_cast<std::uintptr_t>(offset));
}

/// Drops the axes of extent 1 from boxes of equal shape, and joins neighbours that every box steps through as one.
/// Elements keep their row-major order.
WEFT_NOINLINE inline void fuse_axes(std::span<strided> boxes) noexcept
{
    std::size_t kept = 0;
    for (std::size_t axis = 0; axis < boxes[0].rank(); ++axis)
    {
        const index extent = boxes[0].axes[axis].extent;
        if (extent == 1) continue;
        bool joins = kept > 0;
        for (auto box = boxes.begin(); joins && box != boxes.end(); ++box)
            joins = box->axes[kept - 1].stride == detail::wide_index{box->axes[axis].stride} * extent;
        if (joins)
            for (strided& box : boxes) box.axes[kept - 1] = {box.axes[kept - 1].extent * extent, box.axes[axis].stride};
        else if (kept++ < axis)
            for (strided& box : boxes) box.axes[kept - 1] = box.axes[axis];
    }
    for (strided& box : boxes) box.axes.truncate(kept);
}

/// Rearranges non-empty boxes of equal shape so that row-major order climbs through the first one's memory, in as few
/// axes as possible. Elements keep their partners.
WEFT_NOINLINE inline void simplify(std::span<strided> boxes) noexcept
{
    const auto& lead = boxes[0].axes;
    for (std::size_t axis = 0; axis < lead.size(); ++axis)
    {
        if (lead[axis].stride < 0)
            for (strided& box : boxes) box.narrow(axis, lead[axis].extent - 1, lead[axis].extent, -1);
        for (std::size_t at = axis; at > 0 && lead[at - 1].stride < lead[at].stride; --at)
            for (strided& box : boxes) std::swap(box.axes[at - 1], box.axes[at]);
    }
    fuse_axes(boxes);
}
}  // namespace weft::kernel::inline WEFT_ISA
