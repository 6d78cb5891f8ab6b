// The sweeps whose vectors run across the windows, so that each output row is some input rows joined lane by lane.
#pragma once

#include "weft/kernel/pool/sweep.hpp"
#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Any window, from its table of taps.
template <class Op>
WEFT_FLATTEN void join_tapped_rows(const sweep& given, byte* to, const byte* from, const byte* divisors) noexcept
{
    using values = Op::values;
    const sweep pass = given;
    const byte* const end = pass.end_of_run(to);
    const auto finished = [&](values value, index divisor) { return Op::leave(divided<Op>(value, divisors, divisor)); };
    pass.for_each_row(to, from, [&](byte* target, const tap_rows& rows, index divisor) {
        if (pass.bytes < vector_bytes || rows.bytes < pass.bytes || pass.start != 0)
        {
            const bool is_short = rows.bytes == pass.bytes && pass.start == 0;
            for (index at = 0; at < pass.bytes; at += vector_bytes)
                store_within(target + at,
                             finished(is_short ? rows.leading<Op>() : rows.column<Op>(pass.start + at), divisor + at),
                             pass.room(target, end) - at);
            return;
        }
        const auto join = [&]<std::size_t Count>(index at) {
            const auto joined = rows.inside<Op, Count>(at);
            unrolled<Count>([&](std::size_t i) {
                const index place = at + static_cast<index>(i) * vector_bytes;
                store_at(target + place, finished(joined[i], divisor + place));
            });
        };

        // The last vector overlaps the one before it.
        index at = 0;
        for (; at + 4 * vector_bytes <= pass.bytes; at += 4 * vector_bytes) join.template operator()<4>(at);
        if (at + 2 * vector_bytes <= pass.bytes) join.template operator()<2>(std::exchange(at, at + 2 * vector_bytes));
        for (; at < pass.bytes; at += vector_bytes) join.template operator()<1>(smaller(at, pass.bytes - vector_bytes));
    });
}

/// A window of stride 1, in three joins for each output whatever its length (van Herk, and Gil and Werman).
///
/// The rows are cut into blocks as long as the window, so each window is the end of one block and the start of the
/// next. One pass up a block leaves its ends in the target, and one down the next joins its starts to them.
template <class Op>
class running_rows
{
public:
    /// Rows are at least a vector long.
    static void run(const sweep& pass, byte* to, const byte* from, const byte* divisors) noexcept
    {
        (pass.window > tuning::uncarried_terms ? run_blocks<Op::divides> : run_blocks<false>)(pass, to, from, divisors);
    }

private:
    using values = Op::values;
    static constexpr index together = 4;

    template <bool Carries>
    WEFT_FLATTEN WEFT_NOINLINE static void run_blocks(const sweep& given, byte* to, const byte* from,
                                                      const byte* divisors) noexcept
    {
        const sweep pass = given;
        for (index plane = 0; plane < pass.planes.extent; ++plane)
            for (index first = 0; first < pass.inner.outputs; first += pass.window)
            {
                const block rows{pass,
                                 to + plane * pass.planes.step[0] + first * pass.inner.step,
                                 from + plane * pass.planes.step[1],
                                 divisors == nullptr
                                     ? nullptr
                                     : divisors + plane * pass.planes.step[2] + first * pass.inner.divisor_step,
                                 first + pass.first_row,
                                 smaller(pass.window, pass.inner.outputs - first)};
                index at = 0;
                for (; at + together * vector_bytes <= pass.bytes; at += together * vector_bytes)
                    rows.template run_strip<together, Carries>(at);
                for (; at < pass.bytes; at += vector_bytes)
                    rows.template run_strip<1, Carries>(smaller(at, pass.bytes - vector_bytes));
            }
    }

    /// What takes the place of a `long_sum` for a maximum or a short window.
    struct joined_so_far
    {
        values so_far;

        void add(const values& next) noexcept { so_far = Op::join(next, so_far); }
        values value() const noexcept { return so_far; }
    };

    struct block
    {
        const sweep& pass;
        byte* to;
        const byte* from;
        const byte* divisors;
        index start;  ///< the first window's first row, which may be in the padding
        index outputs;

        template <std::size_t Count, bool Carries>
        void run_strip(index at) const noexcept
        {
            using running = std::conditional_t<Carries, long_sum<values>, joined_so_far>;
            running joined[Count];
            const auto each = [&](const auto& f) {
                unrolled<Count>([&](std::size_t i) { f(joined[i], at + static_cast<index>(i) * vector_bytes); });
            };
            const auto take_in = [&](index row) {
                if (static_cast<std::uint64_t>(row) >= static_cast<std::uint64_t>(pass.rows.extent)) return;
                const byte* const source = from + row * pass.rows.stride;
                each([&](running& rows, index place) { rows.add(Op::enter(load<values>(source + place))); });
            };
            const auto begin = [](running& rows, index) {
                if constexpr (Carries) rows = {};
                else rows = {Op::identity()};
            };
            each(begin);
            for (index i = pass.window; i-- > 0;)
            {
                take_in(start + i);
                if (i < outputs)
                    each([&](running& rows, index place) { store_at(to + i * pass.inner.step + place, rows.value()); });
            }
            each(begin);
            for (index i = 0; i < outputs; ++i)
            {
                if (i > 0) take_in(start + pass.window - 1 + i);
                each([&](running& rows, index place) {
                    byte* const target = to + i * pass.inner.step + place;
                    const values whole = Op::join(rows.value(), load<values>(target));
                    store_at(target, Op::leave(divided<Op>(whole, divisors, i * pass.inner.divisor_step + place)));
                });
            }
        }
    };
};
}  // namespace weft::kernel::inline WEFT_ISA
