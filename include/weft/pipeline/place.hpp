// Where a box of elements lies while a pipeline runs, said without addresses.
#pragma once

#include "weft/infer/axis_map.hpp"
#include "weft/kernel/box/strided.hpp"

namespace weft::detail::inline WEFT_ISA
{
using kernel::dimension;

/// The memories that a run is given. The inputs of a prepared plan follow.
enum memory_slot : index
{
    absolute_slot,  ///< its offsets are addresses
    destination_slot,
    stored_slot,
    buffer_slot,
    first_input_slot
};

/// Where the first element of a box is, in bytes.
struct location
{
    index slot = absolute_slot;
    index offset = 0;
    index width = 0;

    std::byte* in(std::byte* const* memories) const noexcept { return kernel::displaced(memories[slot], offset); }
};

/// A box in one of those memories. An axis of extent 1 has a stride of 0.
struct place : location
{
    fixed_list<dimension> axes;

    explicit place(const location& first = {}) noexcept : location(first) {}

    place(const location& first, std::span<const dimension> given) noexcept : location(first)
    {
        for (const dimension axis : given) axes.push_back(axis);
    }

    /// Row-major and without gaps.
    place(const location& first, const region& box) noexcept : location(first)
    {
        axes.truncate(box.size());
        index stride = width;
        for (std::size_t axis = box.size(); axis-- > 0; stride *= box[axis].count)
            axes[axis] = {box[axis].count, box[axis].count > 1 ? stride : 0};
    }

    void add_axis(index extent, index stride) noexcept { axes.push_back({extent, extent > 1 ? stride : 0}); }

    /// The place of `part`, if this is that of `whole`.
    place part_of(const region& whole, const region& part) const noexcept
    {
        place inner(static_cast<const location&>(*this));
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
        {
            inner.offset += (part[axis].first - whole[axis].first) * axes[axis].stride;
            inner.add_axis(part[axis].count, axes[axis].stride);
        }
        return inner;
    }

    index count() const noexcept
    {
        index elements = 1;
        for (const dimension axis : axes) elements *= axis.extent;
        return elements;
    }

    bool is_packed() const noexcept
    {
        index stride = width;
        for (std::size_t axis = axes.size(); axis-- > 0; stride *= axes[axis].extent)
            if (axes[axis].extent > 1 && axes[axis].stride != stride) return false;
        return true;
    }
};

/// Describes a place to a kernel. `memory` is that of its slot.
inline void locate(kernel::strided& box, const location& first, std::span<const dimension> axes, std::byte* memory,
                   const void* narrow_kernels) noexcept
{
    box.narrow_kernels = narrow_kernels;
    box.origin = kernel::displaced(memory, first.offset);
    box.width = first.width;
    box.axes.truncate(axes.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
    {
        WEFT_SHORT_LOOP(axis);
        box.axes[axis] = axes[axis];
    }
}

/// Sets `target` to where the `box` that a part of a view reaches must be written, for the part to lie at `wanted`.
/// Returns false if the view skips or repeats elements, or splits an axis that `wanted` keeps apart.
inline bool write_through(place& target, const axis_map& view, const region& box, const place& wanted) noexcept
{
    if (box.count() != wanted.count()) return false;
    target = place(static_cast<const location&>(wanted));
    for (const interval axis : box) target.add_axis(axis.count, 0);
    for (std::size_t axis = 0; axis < wanted.axes.size(); ++axis)
    {
        const auto [extent, stride] = wanted.axes[axis];
        const index step = view.steps[axis];
        if (extent == 1) continue;
        if (step == 0 || (step != 1 && stride % step != 0)) return false;
        const index unit = step == 1 ? stride : stride / step;
        if (const index known = std::exchange(target.axes[at(view.axes[axis])].stride, unit);
            known != 0 && known != unit)
            return false;
        if (step < 0) target.offset += (extent - 1) * stride;
    }
    return true;
}

/// How a place lies in memory: as so many runs of so many bytes each.
struct memory_runs
{
    index count;
    index bytes;
};

/// A run goes on across gaps of up to `gap` bytes.
inline memory_runs runs_of(std::span<const dimension> axes, index width, index gap = 0) noexcept
{
    dimension sorted[max_rank + 2];
    std::size_t rank = 0;
    for (std::size_t axis = axes.size(); axis-- > 0;)
    {
        const dimension next{axes[axis].extent, magnitude(axes[axis].stride)};
        if (next.stride == 0) continue;
        std::size_t slot = rank++;
        for (; slot > 0 && sorted[slot - 1].stride > next.stride; --slot) sorted[slot] = sorted[slot - 1];
        sorted[slot] = next;
    }
    memory_runs runs{1, width};
    for (const auto [extent, stride] : std::span(sorted, rank))
    {
        if (stride - gap <= runs.bytes) runs.bytes += (extent - 1) * stride;
        else runs.count *= extent;
    }
    return runs;
}

/// The bytes from `first` to before `end` of a slot's memory.
struct byte_range
{
    index slot;
    index first;
    index end;

    bool meets(const byte_range& other, std::byte* const* memories) const noexcept
    {
        const auto address = [=](const byte_range& range, index offset) {
            return reinterpret_cast<std::uintptr_t>(kernel::displaced(memories[range.slot], offset));
        };
        return address(*this, first) < address(other, other.end) && address(other, other.first) < address(*this, end);
    }
};

/// From the lowest byte of a place that is not empty to its highest.
inline byte_range bytes_of(const place& box) noexcept
{
    byte_range range{box.slot, box.offset, box.offset + box.width};
    for (const auto [extent, stride] : box.axes) (stride < 0 ? range.first : range.end) += (extent - 1) * stride;
    return range;
}
}  // namespace weft::detail::inline WEFT_ISA
