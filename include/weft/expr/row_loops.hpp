// The loop that computes rows of an element-wise tree, in blocks of a fixed length that compilers turn into whole
// vectors.
#pragma once

#include <cstring>

#include "weft/core/convert.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/kernel/simd/clones.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The operands are the stages' buffers from the last to the first, the target, and the leaves. A tree is given a
/// pointer to the target's place in that list.
template <index Block, std::size_t Stages, std::size_t Leaves>
struct row_loops
{
    static constexpr std::size_t count = Stages + 1 + Leaves;

    template <class Out, class Tree>
    WEFT_INLINE static void compute(const Tree& shared, const kernel::operand_rows* given, index rows, index length)
    {
        const Tree tree = shared;  // no store can alias a copy, so its scalars stay in registers
        std::byte* start[count] = {};
        std::byte* at[count];
        index step[count];
        bool in_place = false;

        const auto each = [](const auto& f) { kernel::unrolled<index{count}>(f); };
        const auto value = [&](index i) { return detail::converted<Out>(tree(at + Stages, i)); };
        each([&](std::size_t k) {
            start[k] = given[k].first;
            step[k] = given[k].step;
            in_place = in_place || (k != Stages && start[k] == start[Stages]);
        });
        // Each turn of the main loop fills at least two blocks or a cache line, and prefetches once.
        constexpr index bytes = Block * width_of<Out>;
        constexpr index together = bytes >= kernel::cache_line ? 1 : 2;
        const index lead = given[Stages].lead == 0 && together == 1 ? kernel::tuning::store_lead : given[Stages].lead;
        const index turns = length / (together * Block);
        const index last_blocks = length < Block ? 0 : ceil_div(length - turns * together * Block, Block);
        const auto last_start = [&](index number) { return larger(length - (number + 1) * Block, 0); };
        for (index row = 0; row < rows; ++row)
        {
            // The last blocks overlap those before them. If the target is also a leaf, they are held back until the
            // end.
            auto* const out = reinterpret_cast<Out*>(start[Stages]);
            alignas(Out) std::byte last[static_cast<std::size_t>(together)][static_cast<std::size_t>(bytes)];
            WEFT_UNROLL(1)
            for (index number = 0; number < last_blocks; ++number)
            {
                each([&](std::size_t k) { at[k] = start[k] + last_start(number) * step[k]; });
                kernel::generate_block<Block>(reinterpret_cast<Out*>(in_place ? last[number] : at[Stages]), value);
            }
            each([&](std::size_t k) {
                at[k] = std::exchange(start[k], kernel::displaced(start[k], given[k].row_step));
            });
            if (length < Block)
                for (index i = 0; i < length; ++i) out[i] = value(i);
            for (Out* to = out; to != out + turns * together * Block; to += together * Block)
            {
                kernel::prefetch(to, lead, together * bytes);
                kernel::unrolled<together>([&](std::size_t number) WEFT_INLINE_LAMBDA {
                    kernel::generate_block<Block>(to + number * Block, value);
                    each([&](std::size_t k) { at[k] += Block * step[k]; });
                });
            }
            for (index number = 0; in_place && number < last_blocks; ++number)
                std::memcpy(static_cast<void*>(out + last_start(number)), last[number], sizeof last[number]);
        }
    }

    /// Sets the target's one element in each row, of at least a block, to the row's sum or mean. Terms are added in
    /// trees of four blocks.
    template <class Out, bool Averages, class Tree>
    WEFT_INLINE static void add_up(const Tree& shared, const kernel::operand_rows* given, index rows, index length)
    {
        using block = Out[static_cast<std::size_t>(Block)];
        const Tree tree = shared;
        std::byte* start[count];
        std::byte* at[count];
        index step[count];
        const auto each = [](const auto& f) { kernel::unrolled<index{count}>(f); };
        each([&](std::size_t k) { start[k] = given[k].first, step[k] = given[k].step * Block; });
        const auto next_terms = [&](Out* terms) WEFT_INLINE_LAMBDA {
            kernel::generate_block<Block>(terms, [&](index i) { return detail::converted<Out>(tree(at, i)); });
            each([&](std::size_t k) { at[k] += step[k]; });
        };
        const index trees = length / (4 * Block);
        const index singles = ceil_div(length, Block) - 4 * trees;
        const auto overlap = static_cast<int>(round_up(length, Block) - length);
        const std::byte* later = kernel::displaced(given[0].first, given[0].lead);
        for (index row = 0; row < rows; ++row)
        {
            each([&](std::size_t k) {
                at[k] = std::exchange(start[k], kernel::displaced(start[k], given[k].row_step));
            });
            auto* const out = reinterpret_cast<Out*>(at[0]);
            block total;
            block terms[4];
            kernel::generate_block<Block>(total, [](index /*i*/) { return static_cast<Out>(-0.0); });
            WEFT_UNROLL(1)
            for (index left = trees; left > 0; --left, later = kernel::displaced(later, sizeof terms))
            {
                kernel::prefetch(later, 0, sizeof terms);
                kernel::unrolled<4>([&](std::size_t k) WEFT_INLINE_LAMBDA { next_terms(terms[k]); });
                kernel::generate_block<Block>(total, [&](index i) {
                    return total[i] + ((terms[0][i] + terms[1][i]) + (terms[2][i] + terms[3][i]));
                });
            }
            WEFT_UNROLL(1)
            for (index left = singles; left > 0; --left)
            {
                const int repeated = left == 1 ? overlap : 0;  // the last block overlaps the one before it
                each([&](std::size_t k) { at[k] -= repeated * given[k].step; });
                next_terms(terms[0]);
                kernel::generate_block<Block>(total, [&](index i) {
                    return total[i] - zero_unless(static_cast<int>(i) >= repeated, -terms[0][i]);
                });
            }
            *out = Averages ? sum_of<Block>(total) / static_cast<Out>(length) : sum_of<Block>(total);
        }
    }

    template <index Count, class T>
    WEFT_INLINE static T sum_of(const T* terms) noexcept
    {
        if constexpr (Count == 1) return *terms;
        else
        {
            T halves[static_cast<std::size_t>(Count / 2)];
            kernel::generate_block<Count / 2>(halves, [=](index i) { return terms[i] + terms[i + Count / 2]; });
            return sum_of<Count / 2>(halves);
        }
    }

    /// Part of one row, or a few short ones, while their stages are computed. A buffer has no gaps between rows.
    struct strip
    {
        kernel::operand_rows operands[count];
        index rows;
        index length;
        index room;       ///< the elements that a stage's buffer holds
        std::byte* free;  ///< where the next buffer begins

        /// The operand that a tree finds at `place`.
        kernel::operand_rows& operator[](std::ptrdiff_t place) noexcept { return (operands + Stages)[place]; }

        template <class T>
        std::byte* new_buffer() noexcept
        {
            return std::exchange(free, free + room * width_of<T>);
        }

        template <class T>
        kernel::operand_rows rows_in(std::byte* buffer) const noexcept
        {
            return {buffer, length * width_of<T>, width_of<T>};
        }

        template <class Out, class Tree>
        WEFT_INLINE void compute(const kernel::operand_rows& to, const Tree& tree)
        {
            operands[Stages] = to;
            row_loops::compute<Out>(tree, operands, rows, length);
        }
    };
};
}  // namespace weft::detail::inline WEFT_ISA
