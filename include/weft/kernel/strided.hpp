// How kernels see a tensor, and the loops that walk several at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "weft/core/executor.hpp"
#include "weft/core/fixed_list.hpp"
#include "weft/core/isa.hpp"

namespace weft::kernel::inline WEFT_ISA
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

inline constexpr index cache_line = 64;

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
    fixed_list<dimension> axes;

    strided() noexcept {}  // `= default` would let {} zero all the axes
    strided(const void* first, index element_width) noexcept
        : origin(static_cast<byte*>(const_cast<void*>(first))), width(element_width)
    {
    }

    std::size_t rank() const noexcept { return axes.size(); }

    index count() const noexcept
    {
        index elements = 1;
        for (const dimension& axis : axes) elements *= axis.extent;
        return elements;
    }

    index bytes() const noexcept { return count() * width; }

    /// Keeps `extent` elements of an axis, `step` apart from `first` on.
    void narrow(std::size_t axis, index first, index extent, index step = 1) noexcept
    {
        if (extent > 0) origin += first * axes[axis].stride;
        axes[axis] = {extent, extent > 1 ? axes[axis].stride * step : 0};
    }

    [[gnu::noinline]] strided part(std::size_t axis, index first, index extent, index step = 1) const noexcept
    {
        strided box = *this;
        box.narrow(axis, first, extent, step);
        return box;
    }

    /// The same extents, row-major and without gaps, at another place.
    [[gnu::noinline]] strided packed(const void* place, index element_width) const noexcept
    {
        strided box{place, element_width};
        box.axes = axes;
        for (std::size_t axis = rank(); axis-- > 0; element_width *= axes[axis].extent)
            box.axes[axis].stride = element_width;
        return box;
    }

    /// The same extents, with `*value` everywhere.
    [[gnu::noinline]] strided filled_with(const void* value) const noexcept
    {
        strided box{value, width};
        for (const dimension& axis : axes) box.axes.push_back({axis.extent, 0});
        return box;
    }

    /// Whether the elements from axis `first` on are row-major and without gaps.
    bool is_packed(std::size_t first = 0) const noexcept
    {
        index expected = width;
        for (std::size_t axis = rank(); axis-- > first; expected *= axes[axis].extent)
            if (axes[axis].extent != 1 && axes[axis].stride != expected) return false;
        return true;
    }
};

/// Drops the axes of extent 1 from boxes of equal shape, and joins neighbours that every box steps through as one.
/// Elements keep their row-major order.
[[gnu::noinline]] inline void fuse_axes(std::span<strided> boxes) noexcept
{
    std::size_t kept = 0;
    for (std::size_t axis = 0; axis < boxes[0].rank(); ++axis)
    {
        const index extent = boxes[0].axes[axis].extent;
        if (extent == 1) continue;
        bool joins = kept > 0;
        for (const strided& box : boxes)
            joins = joins && box.axes[kept - 1].stride == detail::wide_index{box.axes[axis].stride} * extent;
        for (strided& box : boxes)
        {
            if (joins) box.axes[kept - 1] = {box.axes[kept - 1].extent * extent, box.axes[axis].stride};
            else box.axes[kept] = box.axes[axis];
        }
        if (!joins) ++kept;
    }
    for (strided& box : boxes) box.axes.truncate(kept);
}

/// Rearranges non-empty boxes of equal shape so that row-major order climbs through the first one's memory, in as few
/// axes as possible. Elements keep their partners.
[[gnu::noinline]] inline void simplify(std::span<strided> boxes) noexcept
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

/// One level of a loop over `N` boxes.
template <std::size_t N>
struct loop
{
    index extent;
    std::array<index, N> step;
};

/// Outermost first.
template <std::size_t N>
using nest = fixed_list<loop<N>>;

[[gnu::noinline]] inline nest<2> loops_of(const strided& a, const strided& b) noexcept
{
    nest<2> loops;
    for (std::size_t axis = 0; axis < a.rank(); ++axis)
        loops.push_back({a.axes[axis].extent, {a.axes[axis].stride, b.axes[axis].stride}});
    return loops;
}

[[gnu::noinline]] inline nest<3> loops_of(const std::array<strided, 3>& boxes) noexcept
{
    nest<3> loops;
    for (std::size_t axis = 0; axis < boxes[0].rank(); ++axis)
        loops.push_back({boxes[0].axes[axis].extent,
                         {boxes[0].axes[axis].stride, boxes[1].axes[axis].stride, boxes[2].axes[axis].stride}});
    return loops;
}

/// Removes and returns the innermost loop, or returns a loop of one turn.
template <std::size_t N>
loop<N> take_inner(nest<N>& loops) noexcept
{
    if (loops.empty()) return {1, {}};
    const loop<N> inner = loops.back();
    loops.truncate(loops.size() - 1);
    return inner;
}

/// Calls `visit(places)` for every turn of non-empty loops, in row-major order.
template <std::size_t N, class Visit>
void walk(const nest<N>& loops, std::array<byte*, N> places, const Visit& visit)
{
    fixed_list<index> left;
    for (const loop<N>& level : loops) left.push_back(level.extent);
    for (;;)
    {
        visit(places);
        std::size_t level = loops.size();
        for (; level > 0 && --left[level - 1] == 0; --level)
        {
            const loop<N>& done = loops[level - 1];
            left[level - 1] = done.extent;
            for (std::size_t i = 0; i < N; ++i) places[i] -= (done.extent - 1) * done.step[i];
        }
        if (level == 0) return;
        for (std::size_t i = 0; i < N; ++i) places[i] += loops[level - 1].step[i];
    }
}

/// Moves `position` on by one in row-major order, within `box`. Returns false, back at the start, after the last.
inline bool advance(fixed_list<index>& position, const strided& box) noexcept
{
    for (std::size_t axis = position.size(); axis-- > 0; position[axis] = 0)
        if (++position[axis] < box.axes[axis].extent) return true;
    return false;
}

/// The axis along which workers should share a box: the outermost that gives each a fair share, or else the longest.
inline std::size_t axis_to_share(const strided& box, index workers) noexcept
{
    std::size_t longest = 0;
    for (std::size_t axis = 0; axis < box.rank(); ++axis)
    {
        if (box.axes[axis].extent % workers == 0 || box.axes[axis].extent >= 8 * workers) return axis;
        if (box.axes[axis].extent > box.axes[longest].extent) longest = axis;
    }
    return longest;
}

/// Calls `work(parts)` once for each worker, with that worker's part of every box.
template <std::size_t N, class Work>
void share_boxes(std::array<strided, N>& boxes, const Work& work)
{
    const index bytes = boxes[0].bytes();
    const index workers = detail::workers_for(bytes, boxes[0].count());
    if (workers == 1) return work(boxes);
    const std::size_t axis = axis_to_share(boxes[0], workers);
    const index extent = boxes[0].axes[axis].extent;
    const auto each = [&](index /*worker*/, index first, index last) {
        std::array<strided, N> parts = boxes;
        for (strided& part : parts) part.narrow(axis, first, last - first);
        work(parts);
    };
    detail::share(smaller(workers, extent), extent, each);
}
}  // namespace weft::kernel::inline WEFT_ISA
