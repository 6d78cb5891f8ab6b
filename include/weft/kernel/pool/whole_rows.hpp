// Windows that cover whole rows, as in a global pool. The lanes of a row are joined once, at its end.
#pragma once

#include "weft/kernel/pool/sweep.hpp"
#include "weft/kernel/simd/joins.hpp"

namespace weft::kernel::inline WEFT_ISA
{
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
        for (index plane = 0; plane < planes; ++plane)
        {
            values value = Op::identity();
            for (index t = 0; t < rows.count; ++t)
                value = with_row(value, rows.first + plane * step[1] + rows.offsets[t]);
            value = Op::leave(across_lanes<Op>(value));
            store_at(target + plane * step[0],
                     divided<Op>(kernel::load<number>(&value), divisors, divisor + plane * step[2]));
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
