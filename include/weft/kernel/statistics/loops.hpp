// The two loops that the statistics are made of. A fold joins a term of each element into one result for each line, and
// a map writes one. Each is given some numbers for each line. The lines are the rows of a block, or its columns.
#pragma once

#include "weft/kernel/math/exponential.hpp"
#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct block_rows
{
    byte* first = nullptr;
    index step = 0;
    bool is_constant = false;  ///< along each row, which then has only one element in memory
};

/// Part of some lines, in the working type.
struct line_block
{
    block_rows x;
    block_rows out;
    block_rows gain;
    block_rows bias;
    index rows = 0;
    index length = 0;  ///< of a row
    bool across = false;

    // How far the next block lies from this one.
    index next_x = 0;
    index next_out = 0;

    index terms() const noexcept { return across ? rows : length; }
};

template <class T>
WEFT_NOINLINE strict_batch<T> load_short_row(const T* row, index length) noexcept
{
    T lanes[lanes_of<T>];
    generate_block<lanes_of<T>>(lanes, [=](index i) { return row[larger(i + length - lanes_of<T>, 0)]; });
    return load<strict_batch<T>>(lanes);
}

template <class T>
WEFT_NOINLINE void store_short_row(T* row, index length, const strict_batch<T> value) noexcept
{
    T lanes[lanes_of<T>];
    store_at(lanes, value);
    for (index i = 0; i < length; ++i) row[i] = lanes[i + lanes_of<T> - length];
}

/// The vector `at` elements into a row. The `Last` one ends with the row, and so repeats some elements: those of the
/// vector before it, or in a short row the first.
template <class T, bool Last>
struct vector_place
{
    index at;
    index further = 0;  ///< within a group

    WEFT_INLINE strict_batch<T> read(const void* row, index mask = -1) const noexcept
    {
        if (Last && at < 0) return load_short_row(static_cast<const T*>(row), at + lanes_of<T>);
        return load<strict_batch<T>>(static_cast<const T*>(row) + (at & mask) + further);
    }

    WEFT_INLINE void write(void* row, const strict_batch<T>& value) const noexcept
    {
        if (Last && at < 0) store_short_row(static_cast<T*>(row), at + lanes_of<T>, value);
        else store_at(static_cast<T*>(row) + at + further, value);
    }
};

/// Calls `keep(place, compute(place))` for the vectors of a row, and `begin(at)` before each `Group` of them. The last
/// is computed first, so that what is kept may overwrite what is read.
template <class T, index Group, class Begin, class Compute, class Keep>
WEFT_INLINE inline void sweep_row(index length, const Begin& begin, const Compute& compute, const Keep& keep) noexcept
{
    const vector_place<T, true> last{length - lanes_of<T>};
    const auto held = compute(last);
    const auto take = [&](vector_place<T, false> place) WEFT_INLINE_LAMBDA { keep(place, compute(place)); };
    index at = 0;
    for (; at + (Group - 1) * lanes_of<T> < last.at; at += Group * lanes_of<T>)
    {
        begin(at);
        unrolled<Group>([&](std::size_t i) WEFT_INLINE_LAMBDA { take({at, static_cast<index>(i) * lanes_of<T>}); });
    }
    if constexpr (Group > 1)
        for (begin(at); at < last.at; at += lanes_of<T>) take({at});
    keep(last, held);
}

/// Sets `to[i]` to `f(from[i]...)`, a vector at a time while there are enough.
template <class T, class F, class... From>
WEFT_INLINE inline void for_each_line(index lines, T* to, const F& f, const From*... from) noexcept
{
    index at = 0;
    for (; at + lanes_of<T> <= lines; at += lanes_of<T>) store_at(to + at, f(load<strict_batch<T>>(from + at)...));
    for (; at < lines; ++at) to[at] = f(strict_batch<T>(from[at])...).get(0);
}

/// What a fold or a map is given: `N` arrays, each with a number for every line.
template <class T, std::size_t N>
using line_numbers = std::array<const T*, N>;

/// A `Term` has the number of its `inputs`, says whether it is `stored`, and computes several vectors `of` the elements
/// at once. They are joined as in `Term::join`.
template <class T, class Term>
class line_fold
{
public:
    using numbers = line_numbers<T, Term::inputs>;

    /// It prefetches what lies so far from the input, and from the output.
    static void run(const line_block& block, const numbers& given, T* results, index x_lead = 0,
                    index out_lead = 0) noexcept
    {
        (block.across ? across : along)(block, given, results, x_lead, out_lead);
    }

private:
    using values = strict_batch<T>;
    using join = Term::join;
    static constexpr index lanes = lanes_of<T>;
    static constexpr std::size_t group = tuning::math_vectors;

    WEFT_INLINE static values joined(const values& a, const values& b) noexcept
    {
        return fenced(join::join(a.data, b.data)).data;
    }

    template <std::size_t N>
    WEFT_INLINE static values joined(const vectors<T, N>& terms) noexcept
    {
        if constexpr (N == 1) return terms[0];
        else return joined(joined(terms[0], terms[1]), joined(terms[2], terms[3]));
    }

    WEFT_NOINLINE WEFT_FLATTEN static void along(const line_block& shared, const numbers& given, T* results,
                                                 index x_lead, index out_lead) noexcept
    {
        static constexpr std::int64_t ramp[] = {0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1};
        const line_block block = shared;
        const vector_place<T, true> last{block.length - lanes};
        const auto is_new = load<values>(reinterpret_cast<const T*>(ramp + 8) + (block.length - 1) % lanes + 1 - lanes);
        const values unused = xsimd::bitwise_andnot(values(join::identity().data), is_new);
        for (index row = 0; row < block.rows; ++row)
        {
            const auto* const x = reinterpret_cast<const T*>(block.x.first + row * block.x.step);
            auto* const out = reinterpret_cast<T*>(block.out.first + row * block.out.step);
            const auto own = side_by_side<Term::inputs>([&](std::size_t k) { return values(given[k][row]); });
            const auto take = [&]<std::size_t N>(index at) {
                const auto terms =
                    Term::of(own, side_by_side<N>([&](std::size_t i) { return load<values>(x + at + i * lanes); }));
                if constexpr (Term::stored)
                    unrolled<N>([&](std::size_t i) { store_at(out + at + i * lanes, terms[i]); });
                return joined(terms);
            };
            const values held = Term::of(own, vectors<T, 1>{last.read(x)})[0];
            values total = (held & is_new) | unused;
            index at = 0;
            for (; at + index{group - 1} * lanes < last.at; at += index{group} * lanes)
            {
                if (x_lead != 0) prefetch(x + at, x_lead, index{group} * vector_bytes);
                if (out_lead != 0) prefetch(out + at, out_lead, index{group} * vector_bytes);
                total = joined(take.template operator()<group>(at), total);
            }
            prefetch_line(x + at, x_lead);
            prefetch_line(out + at, out_lead);
            for (; at < last.at; at += lanes) total = joined(take.template operator()<1>(at), total);
            if constexpr (Term::stored) last.write(out, held);
            results[row] = across_lanes<join>(total.data).get(0);
        }
    }

    template <std::size_t N>
    WEFT_INLINE static void take_rows(const line_block& block, const numbers& given, T* results, index row,
                                      index x_lead, index out_lead) noexcept
    {
        const byte* const x = block.x.first + row * block.x.step;
        byte* const out = block.out.first + row * block.out.step;
        const auto ask = [&](index at) WEFT_INLINE_LAMBDA {
            if (at % (cache_line / width_of<T>) != 0) return;
            unrolled<N>([&](std::size_t i) {
                prefetch_line(x, static_cast<index>(i) * block.x.step + at * width_of<T> + x_lead);
                if constexpr (Term::stored)
                    prefetch_line(out, static_cast<index>(i) * block.out.step + at * width_of<T> + out_lead);
            });
        };
        const auto compute = [&](auto place) WEFT_INLINE_LAMBDA {
            const auto terms = Term::of(
                side_by_side<Term::inputs>([&](std::size_t k) { return place.read(given[k]); }),
                side_by_side<N>([&](std::size_t i) { return place.read(x + static_cast<index>(i) * block.x.step); }));
            return std::pair(terms, row == 0 ? joined(terms) : joined(joined(terms), place.read(results)));
        };
        sweep_row<T, 1>(block.length, ask, compute, [&](auto place, const auto& both) WEFT_INLINE_LAMBDA {
            if constexpr (Term::stored)
                unrolled<N>(
                    [&](std::size_t i) { place.write(out + static_cast<index>(i) * block.out.step, both.first[i]); });
            place.write(results, both.second);
        });
    }

    WEFT_NOINLINE WEFT_FLATTEN static void across(const line_block& shared, const numbers& each, T* results,
                                                  index x_lead, index out_lead) noexcept
    {
        const line_block block = shared;
        const numbers given = each;
        index row = 0;
        for (; row + index{group} <= block.rows; row += index{group})
            take_rows<group>(block, given, results, row, x_lead, out_lead);
        for (; row < block.rows; ++row) take_rows<1>(block, given, results, row, x_lead, out_lead);
    }
};

template <class T, class Form, bool Across>
WEFT_NOINLINE WEFT_FLATTEN void map_rows(const line_block block, const line_numbers<T, Form::inputs> given) noexcept
{
    using values = strict_batch<T>;
    constexpr index group = tuning::math_vectors;
    for (index row = 0; row < block.rows; ++row)
    {
        const byte* const x = block.x.first + row * block.x.step;
        byte* const out = block.out.first + row * block.out.step;
        const auto own = side_by_side<Form::inputs>([&](std::size_t k) { return values(given[k][Across ? 0 : row]); });
        T spread[2][group * lanes_of<T>];
        const auto row_of = [&](const block_rows& rows, T* room) -> const void* {
            if (!Form::has_gain || !rows.is_constant) return rows.first + row * rows.step;
            const values same(load<T>(rows.first + row * rows.step));
            unrolled<group>([&](std::size_t i) { store_at(room + i * values::size, same); });
            return room;
        };
        const void* const gain = row_of(block.gain, spread[0]);
        const void* const bias = row_of(block.bias, spread[1]);
        const auto compute = [&](auto place) WEFT_INLINE_LAMBDA {
            const auto numbers =
                side_by_side<Form::inputs>([&](std::size_t k) { return Across ? place.read(given[k]) : own[k]; });
            const values result = Form::of(numbers, place.read(x));
            if constexpr (!Form::has_gain) return result;
            else
                return fma(result, place.read(gain, block.gain.is_constant ? 0 : -1),
                           place.read(bias, block.bias.is_constant ? 0 : -1));
        };
        const auto ask = [&](index at) WEFT_INLINE_LAMBDA {
            prefetch(x, at * width_of<T> + block.next_x, group * vector_bytes);
        };
        sweep_row<T, group>(block.length, ask, compute,
                            [&](auto place, const values& value) WEFT_INLINE_LAMBDA { place.write(out, value); });
    }
}

/// A `Form` has the number of its `inputs`, gives the result `of` one vector, and says whether that then `has_gain` and
/// bias. It prefetches the next block of the input.
template <class T, class Form>
void map_lines(const line_block& block, const line_numbers<T, Form::inputs>& given) noexcept
{
    (block.across ? map_rows<T, Form, true> : map_rows<T, Form, false>)(block, given);
}
}  // namespace weft::kernel::inline WEFT_ISA
