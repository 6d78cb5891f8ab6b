// Windows that cover whole rows, as in a global pool. The lanes of a row are joined once, at its end.
#pragma once

#include "weft/kernel/pool/sweep.hpp"
#include "weft/kernel/simd/joins.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The sums of the lanes of many vectors: `count` rows that lie at `offsets` from the first.
template <class Values>
WEFT_NOINLINE Values sum_long_rows(const byte* first, const index* offsets, index count, index bytes,
                                   address_range readable) noexcept
{
    long_sum<Values> lanes;
    const index last = (bytes - 1) / vector_bytes * vector_bytes;
    const vector_part tail(last, bytes);
    for (index t = 0; t < count; ++t)
    {
        const byte* const row = first + offsets[t];
        const auto pair = [row](index at) { return load<Values>(row + at) + load<Values>(row + at + vector_bytes); };
        index at = 0;
        for (; at + 4 * vector_bytes <= last; at += 4 * vector_bytes) lanes.add(pair(at) + pair(at + 2 * vector_bytes));
        Values rest = tail.read(row + last, readable, Values(0));
        for (; at < last; at += vector_bytes) rest += load<Values>(row + at);
        lanes.add(rest);
    }
    return lanes.value();
}

template <class Op>
WEFT_FLATTEN void join_whole_rows(const sweep& given, byte* to, const byte* from, const byte* divisors) noexcept
{
    using values = Op::values;
    using number = values::value_type;
    sweep pass = given;
    const index last = (pass.input_bytes - 1) / vector_bytes * vector_bytes;
    const vector_part tail(last, pass.input_bytes);
    const auto with_row = [&](values value, const byte* row) {
        for (index at = 0; at < last; at += vector_bytes) value = Op::join(Op::enter(load<values>(row + at)), value);
        return Op::join(Op::enter(tail.read(row + last, pass.readable, Op::leave(Op::identity()))), value);
    };

    // The planes are the inner loop, since a global pool has one output in each.
    pass.planes.extent = 1;
    pass.for_each_row(to, from, [&](byte* target, const tap_rows& rows, index divisor) {
        const auto [planes, step] = given.planes;
        const bool is_long = Op::divides && rows.count * (last / vector_bytes + 1) > tuning::uncarried_terms;
        for (index plane = 0; plane < planes; ++plane)
        {
            const byte* const first = rows.first + plane * step[1];
            values value = Op::identity();
            if (!is_long)
                for (index t = 0; t < rows.count; ++t) value = with_row(value, first + rows.offsets[t]);
            else if constexpr (Op::divides)
                value = sum_long_rows<values>(first, rows.offsets, rows.count, pass.input_bytes, pass.readable);
            value = Op::leave(across_lanes<Op>(value));
            store_at(target + plane * step[0],
                     divided<Op>(kernel::load<number>(&value), divisors, divisor + plane * step[2]));
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
