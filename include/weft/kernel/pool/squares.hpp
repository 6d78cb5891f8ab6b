// Pooling with the common square windows. A strip of outputs one vector wide is followed down the plane, so that each
// input row is loaded once, the rows that windows share stay in registers, and the strip's edges are found only once.
#pragma once

#include "weft/kernel/pool/sweep.hpp"
#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Op, index Kernel, index Stride>
class square_loops
{
public:
    WEFT_FLATTEN static void run(const sweep& given, byte* to, const byte* from, const byte* divisors) noexcept
    {
        const sweep pass = given;
        const index rows = pass.inner.outputs;
        const index band = larger(tuning::square_band / (Stride * pass.input_bytes), 4 * Kernel);
        const index bands = larger(rows / band, 1);
        for (index plane = 0; plane < pass.planes.extent; ++plane)
            for (index i = 0; i < bands; ++i)
                for (index next = 0; next < pass.bytes; next += strip_bytes)
                {
                    // The last strip overlaps the one before it, rather than being partly stored.
                    const index at = has_masked_moves ? next : clamped(pass.bytes - strip_bytes, 0, next);
                    run_strip(pass, to + plane * pass.planes.step[0], from + plane * pass.planes.step[1],
                              divisors == nullptr ? nullptr : divisors + plane * pass.planes.step[2], at, i * band,
                              i + 1 == bands ? rows : (i + 1) * band);
                }
    }

private:
    using values = Op::values;
    static constexpr index width = width_of<typename values::value_type>;
    static constexpr index lanes = values::size;

    /// The last windows of a vector reach into one more. With many lanes it is cheaper to give those up.
    static constexpr bool reaches_on = lanes < 16 && Kernel > Stride;
    static constexpr index strip_bytes = vector_bytes - (reaches_on ? 0 : (Kernel - 1) / Stride * width);
    static constexpr index loads = Stride + (reaches_on ? 1 : 0);

    using row_part = std::array<values, static_cast<std::size_t>(loads)>;

    /// The windows along one row.
    static values slid(const row_part& row) noexcept
    {
        if constexpr (Stride == 2)
        {
            const values even = every<0, 2>(row[0], row[1]);
            const values pairs = Op::join(every<1, 2>(row[0], row[1]), even);
            if constexpr (Kernel == 2) return pairs;
            else return Op::join(every<1, 1>(even, reaches_on ? row.back() : even), pairs);
        }
        else
        {
            const values three =
                Op::join(every<2, 1>(row[0], row.back()), Op::join(every<1, 1>(row[0], row.back()), row[0]));
            if constexpr (Kernel == 3) return three;
            else return Op::join(every<4, 1>(row[0], row.back()), Op::join(every<3, 1>(row[0], row.back()), three));
        }
    }

    /// Output rows `first` to before `end`, `at` bytes into them.
    static void run_strip(const sweep& pass, byte* to, const byte* from, const byte* divisors, index at, index first,
                          index end) noexcept
    {
        const index start = pass.start + Stride * at;
        std::array<vector_part, static_cast<std::size_t>(loads)> parts;
        unrolled<loads>([&](std::size_t i) {
            parts[i] = vector_part(start + static_cast<index>(i) * vector_bytes, pass.input_bytes);
        });
        // A strip may run on into the next, and a lone one into the rows below.
        const index room = pass.bytes - at;
        const index spare = pass.bytes <= strip_bytes && pass.inner.step == pass.bytes ? pass.bytes : 0;

        // Strips are read in an order that hardware cannot foresee, so together they prefetch the next band or tile, in
        // its own order. With stride 1 the arithmetic takes longer than the memory anyway.
        const index band = (end - first) * Stride;
        index later = (pass.lead != 0 ? pass.lead : band * pass.rows.stride) + first * Stride * pass.rows.stride
                      + at / strip_bytes * band * Stride * vector_bytes;

        index row = first * Stride + pass.first_row;
        const byte* place = displaced(from, row * pass.rows.stride + start);
        const auto next_row = [&] {
            row_part loaded;
            const bool is_inside = static_cast<std::uint64_t>(row++) < static_cast<std::uint64_t>(pass.rows.extent);
            unrolled<loads>([&](std::size_t i) {
                loaded[i] = is_inside ? Op::enter(parts[i].read(displaced(place, static_cast<index>(i) * vector_bytes),
                                                                pass.readable, Op::leave(Op::identity())))
                                      : Op::identity();
            });
            if constexpr (Stride == 2) prefetch(from, std::exchange(later, later + 2 * vector_bytes), 2 * vector_bytes);
            place = displaced(place, pass.rows.stride);
            return loaded;
        };
        const auto write = [&](index output, values value) {
            value = divided<Op>(value, divisors, output * pass.inner.divisor_step + at);
            store_within(to + output * pass.inner.step + at, Op::leave(value), room + (end - 1 - output) * spare);
        };

        if constexpr (Stride == 2)
        {
            row_part shared;
            if constexpr (Kernel == 3) shared = next_row();
            for (index output = first; output < end; ++output)
            {
                row_part column = next_row();
                const row_part last = next_row();
                unrolled<loads>([&](std::size_t i) {
                    if constexpr (Kernel == 3) column[i] = Op::join(column[i], std::exchange(shared[i], last[i]));
                    column[i] = Op::join(last[i], column[i]);
                });
                write(output, slid(column));
            }
        }
        else
        {
            values open[static_cast<std::size_t>(Kernel - 1)];  // the windows that have begun, oldest first
            unrolled<Kernel - 1>([&](std::size_t i) { open[i] = Op::identity(); });
            for (index output = first - Kernel + 1; output < end; ++output)
            {
                const values newest = slid(next_row());
                if (output >= first) write(output, Op::join(newest, open[0]));
                unrolled<Kernel - 2>([&](std::size_t i) { open[i] = Op::join(newest, open[i + 1]); });
                open[Kernel - 2] = newest;
            }
        }
    }
};

/// The kernel for a window that is the same on the last two axes, or null if it has none.
template <class Op>
sweep_kernel square_kernel_for(slide window) noexcept
{
    if (window == slide{2, 2}) return square_loops<Op, 2, 2>::run;
    if (window == slide{3, 2}) return square_loops<Op, 3, 2>::run;
    if (window == slide{3, 1}) return square_loops<for_many_joins<Op>, 3, 1>::run;
    if constexpr (Op::values::size >= 4)
        if (window == slide{5, 1}) return square_loops<for_many_joins<Op>, 5, 1>::run;
    return nullptr;
}
}  // namespace weft::kernel::inline WEFT_ISA
