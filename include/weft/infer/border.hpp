// Which element a place outside an axis stands for, in each mode of `pad`.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/region.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// It is -1 in a constant border.
constexpr index folded(index place, index extent, pad_mode border) noexcept
{
    if (place >= 0 && place < extent) return place;
    if (border == pad_mode::constant) return -1;
    if (border == pad_mode::edge || extent == 1) return clamped(place, 0, extent - 1);
    if (border == pad_mode::wrap) return floor_mod(place, extent);
    const index repeats = border == pad_mode::symmetric ? 1 : 0;
    const index mirrored = place < 0 ? -place - repeats : extent - 2 + repeats - (place - extent);
    if (mirrored >= 0 && mirrored < extent) return mirrored;
    const index period = 2 * (extent - 1 + repeats);
    const index phase = floor_mod(place, period);
    return phase < extent ? phase : period - repeats - phase;
}

/// The box rule: at least one element, and all that the places `wanted` stand for.
constexpr interval bordered_reach(interval wanted, index extent, pad_mode border) noexcept
{
    const index low = wanted.first;
    const index high = wanted.end() - 1;
    if (low >= 0 && high < extent) return wanted;
    if (border == pad_mode::constant) border = pad_mode::edge;
    if (border == pad_mode::wrap || (border != pad_mode::edge && (low <= -extent || high - extent >= extent - 1)))
        return {0, extent};
    const interval ends = hull({folded(low, extent, border), 1}, {folded(high, extent, border), 1});
    const interval inside = common_part(wanted, {0, extent});
    return inside.count > 0 ? hull(ends, inside) : ends;
}
}  // namespace weft::detail::inline WEFT_ISA
