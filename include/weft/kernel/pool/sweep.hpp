// What a pool's kernels are told of one pass over a tile: the output rows, and tables of the input rows each reads.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/simd/long_sums.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The sums of `Count` vectors at `place` over many taps. Only `part` of each is read.
template <class Values, std::size_t Count>
WEFT_NOINLINE std::array<Values, Count> sum_many_taps(const byte* place, const index* offsets, index count,
                                                      vector_part part, address_range readable) noexcept
{
    Values sums[Count];
    unrolled<Count>([&](std::size_t i) { sums[i] = Values(0); });
    add_terms<Count>([&](std::size_t i) -> Values& { return sums[i]; }, 0, count,
                     [&](index t) WEFT_INLINE_LAMBDA {
                         unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                             const byte* const from =
                                 displaced(place, offsets[t] + static_cast<index>(i) * vector_bytes);
                             sums[i] += Count > 1 ? load<Values>(from) : part.read(from, readable, Values(0));
                         });
                     });
    return std::to_array(sums);
}

/// The input rows of one output row.
struct tap_rows
{
    const byte* first;
    const index* offsets;  ///< from the first row to each
    index count;
    index bytes;  ///< in a row, or 0 if there are no rows
    address_range readable;
    index reach;  ///< no offset is greater

    /// The vector `at` bytes into the rows, joined over all of them. Lanes beyond either end hold `Op`'s identity.
    template <class Op>
    WEFT_INLINE typename Op::values column(index at) const noexcept
    {
        using values = Op::values;
        if constexpr (Op::divides)
            if (count > tuning::uncarried_terms) [[unlikely]]
                return sum_many_taps<values, 1>(displaced(first, at), offsets, count, {at, bytes}, readable)[0];
        if (at >= 0 && at <= bytes - vector_bytes)
            return joined<Op>(at, [](const byte* place) { return load<values>(place); });
        if constexpr (vector_bytes > lane_bytes) return edge<Op>(at);
        else return edge_by_call<Op>(*this, at);
    }

    /// The same for `Count` vectors that lie within the rows.
    template <class Op, std::size_t Count>
    WEFT_INLINE std::array<typename Op::values, Count> inside(index at) const noexcept
    {
        std::array<typename Op::values, Count> value;
        const auto read = [&](std::size_t i, index offset) {
            return Op::enter(load<typename Op::values>(displaced(first, at + offset) + i * vector_bytes));
        };
        const auto join_row = [&](index t) {
            unrolled<Count>(
                [&, offset = offsets[t]](std::size_t i) { value[i] = Op::join(read(i, offset), value[i]); });
        };
        unrolled<Count>([&](std::size_t i) { value[i] = read(i, 0); });
        if (count == 1) return value;
        join_row(1);
        if (count == 2) return value;
        join_row(2);
        if (count == 3) return value;
        if constexpr (Op::divides)
            if (count > tuning::uncarried_terms) [[unlikely]]
                return sum_many_taps<typename Op::values, Count>(displaced(first, at), offsets, count,
                                                                 {0, vector_bytes}, readable);
        WEFT_UNROLL(1)
        for (index t = 3; t < count; ++t) join_row(t);
        return value;
    }

    /// The same for rows shorter than a vector, with anything in the lanes beyond them.
    template <class Op>
    WEFT_INLINE typename Op::values leading() const noexcept
    {
        if constexpr (!has_masked_moves)
            if (const auto last = reinterpret_cast<std::uintptr_t>(first) + static_cast<std::uintptr_t>(reach);
                last + vector_bytes <= readable.end)
                return inside<Op, 1>(0)[0];
        return column<Op>(0);
    }

private:
    template <class Op>
    WEFT_INLINE typename Op::values edge(index at) const noexcept
    {
        if (at >= bytes || at <= -vector_bytes || bytes == 0) return Op::identity();
        const vector_part part(at, bytes);
        return joined<Op>(at, [&](const byte* place) { return part.read(place, readable, Op::leave(Op::identity())); });
    }

    /// A row has many narrow vectors for its two edges, so these are not worth their code at each use.
    template <class Op>
    WEFT_NOINLINE WEFT_FLATTEN static typename Op::values edge_by_call(const tap_rows rows, index at) noexcept
    {
        return rows.edge<Op>(at);
    }

    template <class Op, class Read>
    WEFT_INLINE typename Op::values joined(index at, const Read& read) const noexcept
    {
        const byte* const place = displaced(first, at);
        auto value = Op::enter(read(place));
        WEFT_UNROLL(1)
        for (index t = 1; t < count; ++t) value = Op::join(Op::enter(read(displaced(place, offsets[t]))), value);
        return value;
    }
};

/// The taps of one output along one axis.
struct tap_range
{
    index offset;  ///< of the first, in the input
    index count;
    const index* offsets;  ///< on a sweep's inner axis: these taps, for each of the outer axis's in turn
};

struct swept_axis
{
    index outputs;
    index step;
    index divisor_step;
    const tap_range* taps;
};

/// The output rows of a tile: a plain loop, and inside it two axes with taps. Steps are the target's, the source's and
/// the divisors'.
struct sweep
{
    loop<3> planes;
    swept_axis outer;
    swept_axis inner;
    index bytes;        ///< in an output row
    index input_bytes;  ///< in an input row
    index start;        ///< where the first window begins in an input row; negative in the padding
    address_range readable;

    index reach = 0;  ///< no tap lies further after a window's first

    // For each output row, so many bytes are prefetched, from `lead` past the input's origin on.
    index lead = 0;
    index prefetched = 0;

    // For square and running windows, which need no table of taps:
    dimension rows{};     ///< the inner axis in the input
    index first_row = 0;  ///< where the first window begins on it
    index window = 0;     ///< the rows in a running one

    /// Where the output rows end, if each follows the one before it; or else null.
    const byte* end_of_run(const byte* to) const noexcept
    {
        index run = bytes;
        for (const auto [extent, step] : {dimension{inner.outputs, inner.step}, dimension{outer.outputs, outer.step},
                                          dimension{planes.extent, planes.step[0]}})
        {
            if (extent > 1 && step != run) return nullptr;
            run *= extent;
        }
        return to + run;
    }

    /// How much may be stored at the start of an output row. It may run on into rows that are yet to be written.
    index room(const byte* row, const byte* end) const noexcept { return end == nullptr ? bytes : end - row; }

    /// Calls `visit(target, rows, divisor_offset)` for each output row.
    template <class Visit>
    WEFT_INLINE void for_each_row(byte* to, const byte* from, const Visit& visit) const noexcept
    {
        index later = lead;
        for (index plane = 0; plane < planes.extent; ++plane)
            for (index i = 0; i < outer.outputs; ++i)
            {
                byte* target = to + plane * planes.step[0] + i * outer.step;
                const byte* const source = from + plane * planes.step[1] + outer.taps[i].offset;
                const index times = outer.taps[i].count;
                index divisor = plane * planes.step[2] + i * outer.divisor_step;
                for (const tap_range& taps : std::span(inner.taps, static_cast<std::size_t>(inner.outputs)))
                {
                    const index count = times * taps.count;
                    prefetch(from, std::exchange(later, later + prefetched), prefetched);
                    visit(target,
                          tap_rows{source + taps.offset, taps.offsets, count, count > 0 ? input_bytes : 0, readable,
                                   reach},
                          divisor);
                    target = displaced(target, inner.step);
                    divisor += inner.divisor_step;
                }
            }
    }
};

/// A window that slides along a row in registers.
struct slide
{
    index kernel;
    index stride;

    friend constexpr bool operator==(const slide&, const slide&) = default;
};

/// Results are divided by the elements of `divisors`, unless that is null.
using sweep_kernel = void (*)(const sweep&, byte* to, const byte* from, const byte* divisors);

/// For an average with `divisors`, the `result` over the one that lies `at` bytes into them. Otherwise the `result`.
template <class Op, class Value>
WEFT_INLINE inline Value divided(const Value& result, const byte* divisors, index at) noexcept
{
    if constexpr (Op::divides)
        if (divisors != nullptr) return quotient(result, load<Value>(divisors + at));
    return result;
}

/// The memory that a vector may reach into from the end of a row of `box`: all of the box, if it has no gaps.
WEFT_NOINLINE inline address_range readable_around(const strided& given) noexcept
{
    strided box = given;
    simplify({&box, 1});
    return box.is_packed() ? addresses_of(box) : address_range{0, 0};
}

/// An axis on which every output has a run of at most `most` taps, `step` bytes apart.
struct tapped_axis
{
    index outputs = 1;
    index most = 1;
    index step = 0;
};

/// Makes the tables of sweeps, in memory that has room for them.
class tap_tables
{
public:
    explicit tap_tables(byte* memory) noexcept : free_(memory) {}

    static index bytes_for(const tapped_axis& outer, const tapped_axis& inner) noexcept
    {
        const index lists = outer.most > 1 ? inner.most : 1;
        return (outer.outputs + inner.outputs) * width_of<tap_range>
               + lists * outer.most * inner.most * width_of<index>;
    }

    template <class Entry>
    Entry* take(index entries) noexcept
    {
        return reinterpret_cast<Entry*>(std::exchange(free_, free_ + entries * width_of<Entry>));
    }

    /// `taps_of(is_inner, output)` gives an output's first byte offset and its number of taps.
    WEFT_NOINLINE void fill(sweep& rows, const tapped_axis& outer, const tapped_axis& inner,
                            function_ref<detail::interval(bool, index)> taps_of) noexcept
    {
        // Fewer outer taps use the start of a list. Fewer inner ones need a list of their own.
        const index length = outer.most * inner.most;
        const index lists = outer.most > 1 ? inner.most : 1;
        auto* const offsets = take<index>(lists * length);
        rows.reach = larger((outer.most - 1) * outer.step, 0) + larger((inner.most - 1) * inner.step, 0);
        for (index list = 0; list < lists; ++list)
        {
            index* next = offsets + list * length;
            for (index i = 0; i < outer.most; ++i)
                for (index j = 0; j < inner.most - list; ++j) *next++ = i * outer.step + j * inner.step;
        }
        for (const bool is_inner : {false, true})
        {
            swept_axis& axis = is_inner ? rows.inner : rows.outer;
            axis.outputs = is_inner ? inner.outputs : outer.outputs;
            auto* const taps = take<tap_range>(axis.outputs);
            for (index output = 0; output < axis.outputs; ++output)
            {
                const auto [offset, count] = taps_of(is_inner, output);
                taps[output] = {offset, count, offsets + clamped(inner.most - count, 0, lists - 1) * length};
            }
            axis.taps = taps;
        }
    }

private:
    byte* free_;
};
}  // namespace weft::kernel::inline WEFT_ISA
