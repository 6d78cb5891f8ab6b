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
        const bool ragged = length > Block && length % Block != 0;
        for (index row = 0; row < rows; ++row)
        {
            // The last block overlaps the one before it. If the target is also a leaf, it is held back until the end.
            auto* const out = reinterpret_cast<Out*>(start[Stages]);
            alignas(Out) std::byte last[static_cast<std::size_t>(Block) * sizeof(Out)];
            if (ragged)
            {
                each([&](std::size_t k) { at[k] = start[k] + (length - Block) * step[k]; });
                kernel::generate_block<Block>(reinterpret_cast<Out*>(in_place ? last : at[Stages]), value);
            }
            each([&](std::size_t k) {
                at[k] = std::exchange(start[k], kernel::displaced(start[k], given[k].row_step));
            });
            if (length < Block)
                for (index i = 0; i < length; ++i) out[i] = value(i);
            for (index done = 0; done + Block <= length; done += Block)
            {
                if constexpr (constexpr index bytes = Block * width_of<Out>; bytes >= kernel::cache_line)
                    kernel::prefetch(out + done, kernel::tuning::store_lead, bytes);
                kernel::generate_block<Block>(out + done, value);
                each([&](std::size_t k) { at[k] += Block * step[k]; });
            }
            if (ragged && in_place) std::memcpy(static_cast<void*>(out + length - Block), last, sizeof last);
        }
    }

    /// Part of one row, while its stages are computed.
    struct strip
    {
        kernel::operand_rows operands[count];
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

        template <class Out, class Tree>
        WEFT_INLINE void compute(std::byte* to, const Tree& tree)
        {
            operands[Stages] = {to, 0, width_of<Out>};
            row_loops::compute<Out>(tree, operands, 1, length);
        }
    };
};
}  // namespace weft::detail::inline WEFT_ISA
