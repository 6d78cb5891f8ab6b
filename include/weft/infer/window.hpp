// The geometry of a window that slides along one axis. Pools, patches, their planning and their kernels all use it.
#pragma once

#include "weft/core/fixed_list.hpp"

namespace weft::detail
{
/// The integers from `first` to `first + count - 1`.
struct interval
{
    index first;
    index count;

    constexpr index end() const noexcept { return first + count; }
};

/// Those `i` below `limit` for which `start + i * step` lies from 0 to below `extent`.
WEFT_PER_ISA constexpr interval steps_inside(index start, index step, index limit, index extent) noexcept
{
    if (step == 1) return {clamped(-start, 0, limit), larger(smaller(extent - start, limit) - larger(-start, 0), 0)};
    const index first = clamped(ceil_div(-start, step), 0, limit);
    return {first, larger(smaller(ceil_div(extent - start, step), limit) - first, 0)};
}

/// Tap `t` of window `o` reads element `o * stride + t * dilation - before`, unless that falls outside the extent.
struct window_axis
{
    index extent;
    index kernel;
    index stride;
    index dilation;
    index before;   ///< padding at the start
    index after;    ///< padding at the end; under ceil_mode the last window may overhang it
    index outputs;  ///< the number of windows

    WEFT_PER_ISA friend constexpr bool operator==(const window_axis&, const window_axis&) = default;

    constexpr index span() const noexcept { return dilation * (kernel - 1) + 1; }
    constexpr index start(index window) const noexcept { return window * stride - before; }
    constexpr index position(index window, index tap) const noexcept { return start(window) + tap * dilation; }

    /// The taps of a window that read an element.
    WEFT_PER_ISA constexpr interval taps_of(index window) const noexcept
    {
        return steps_inside(start(window), dilation, kernel, extent);
    }

    /// The taps of a window that read an element or padding.
    WEFT_PER_ISA constexpr index padded_taps_of(index window) const noexcept
    {
        return steps_inside(window * stride, dilation, kernel, before + extent + after).count;
    }

    /// The windows in which a tap reads an element.
    WEFT_PER_ISA constexpr interval windows_of(index tap) const noexcept
    {
        return steps_inside(position(0, tap), stride, outputs, extent);
    }

    /// The elements from the first that these windows reach to the last: their box, halo included.
    WEFT_PER_ISA constexpr interval reach(interval windows) const noexcept
    {
        const index first = clamped(start(windows.first), 0, extent);
        const index last = start(windows.end() - 1);
        return {first, larger(last + smaller(span(), extent - last) - first, 0)};
    }

    /// The geometry of these windows alone, over the box that they reach.
    WEFT_PER_ISA constexpr window_axis part(interval windows) const noexcept
    {
        const interval box = reach(windows);
        const index last = start(windows.end() - 1);
        const index beyond = last + smaller(span(), extent + after - last) - box.end();
        return {box.count, kernel, stride, dilation, box.first - start(windows.first), beyond, windows.count};
    }
};

/// One entry for each spatial axis.
using window_geometry = fixed_list<window_axis>;
}  // namespace weft::detail
