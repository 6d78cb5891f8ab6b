// Rolling short rows, whose two boxes would each be a few bytes wide, as one shuffle of every row.
#pragma once

#include "weft/kernel/copy/row_shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Rolls `from` into `to`, if the axes that turn lie within at least `least_rows` short rows that are packed in `to`,
/// and a shuffle can reach all of a row. Otherwise it writes nothing, and returns false.
WEFT_NOINLINE inline bool try_rolling_rows(const strided& to, const strided& from, const dims& offsets,
                                           index least_rows) noexcept
{
    std::size_t first = 0;
    while (first < to.rank() && offsets[first] == 0) ++first;
    if (first == to.rank()) return false;
    nest<2> outer;
    index count = 1;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
        if (axis < first) add_inner(outer, {to.axes[axis].extent, {to.axes[axis].stride, from.axes[axis].stride}});
        else count *= to.axes[axis].extent;
    const auto source_of = [&](index i) {
        index offset = 0;
        for (std::size_t axis = to.rank(); axis-- > first; i /= to.axes[axis].extent)
            offset += detail::floor_mod(i - offsets[axis], to.axes[axis].extent) * from.axes[axis].stride;
        return offset;
    };
    const loop<2> rows = take_inner(outer);
    row_shuffle tables;
    if (rows.extent < least_rows || count * to.width > tuning::near_step || !to.is_packed(first)
        || !tables.plan(source_of, count, to.width, rows))
        return false;
    walk(outer, {to.origin, from.origin}, [&](std::array<byte*, 2> at) { tables.run(at[0], at[1]); });
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
