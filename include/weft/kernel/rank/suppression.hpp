// Non-maximum suppression. Each candidate is held against the boxes that have been kept, a vector of them at a time.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/rank/api.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Void>
index suppress(index* order, index count, function_ref<ranked_box(index number)> box_of, double threshold, index most)
{
    using values = batch<std::enable_if_t<std::is_void_v<Void>, double>>;
    constexpr index lanes = lanes_of<double>;

    // Spare lanes hold boxes without area.
    const index room = round_up(smaller(count, most), lanes);
    const scratch memory(6 * room * width_of<double>);
    const auto list = [first = reinterpret_cast<double*>(memory.data()), room](index number) {
        return first + number * room;
    };
    index kept = 0;
    for (index next = 0; next < count && kept < most; ++next)
    {
        const ranked_box box = box_of(order[next]);
        const std::array<double, 4>& corners = box.corners;
        const double area = (corners[2] - corners[0]) * (corners[3] - corners[1]);
        bool is_covered = false;
        for (index at = 0; at < kept && !is_covered; at += lanes)
        {
            const auto shared = [&](std::size_t axis) WEFT_INLINE_LAMBDA {
                const values low =
                    (xsimd::max)(load<values>(list(static_cast<index>(axis)) + at), values(corners[axis]));
                const values high =
                    (xsimd::min)(load<values>(list(static_cast<index>(axis) + 2) + at), values(corners[axis + 2]));
                return (xsimd::max)(high - low, values(0));
            };
            const values overlap = fenced(shared(0) * shared(1));
            const values both = fenced(load<values>(list(4) + at) + area) - overlap;

            // Nearly all are so far below the threshold that they need no division.
            const auto is_near = overlap > both * (threshold * 0.999);
            if (xsimd::none(is_near)) continue;
            const auto is_alike = xsimd::batch_bool_cast<double>(load<batch<index>>(list(5) + at) == box.label);
            is_covered = xsimd::any(is_near & is_alike
                                    & (quotient(overlap, xsimd::select(is_near, both, values(1))) > threshold));
        }
        if (is_covered) continue;
        for (index i = 0; kept % lanes == 0 && i < 6; ++i) store_at(list(i) + kept, values(0));
        for (std::size_t i = 0; i < 4; ++i) list(static_cast<index>(i))[kept] = corners[i];
        list(4)[kept] = area;
        store_at(list(5) + kept, box.label);
        order[kept++] = order[next];
    }
    return kept;
}
}  // namespace weft::kernel::inline WEFT_ISA
