// Sorting a list of vectors by a bitonic network, whose steps do not depend on the keys.
//
// Each merge first compares one half with the mirror image of the other, so that every comparison puts the lesser key
// first. Padding with the greatest key then stays at the end, and whole parts of it are passed over.
#pragma once

#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <int Bits>
constexpr int partner_pick(int i, int /*count*/) noexcept
{
    return i ^ Bits;
}

/// The first vector's lane where its number lacks `Bit`, and otherwise the second's.
template <int Bit>
constexpr int upper_pick(int i, int count) noexcept
{
    return (i & Bit) == 0 ? i : i + count;
}

/// No key is NaN. The number of rows is a power of two, and at least `least_rows`.
template <class Key>
class sorting_network
{
public:
    using keys = batch<Key>;
    static constexpr index least_rows = 8;

    /// Sorts each lane by itself. The rows from `used` on are padding.
    static void sort_lanes(keys* rows, index count, index used) noexcept
    {
        if (used <= count / 2 && count > least_rows) return sort_lanes(rows, count / 2, used);
        if (count > cached_rows)
        {
            sort_lanes(rows, count / 2, count / 2);
            sort_lanes(rows + count / 2, count / 2, used - count / 2);
            pass<3, true>(rows, count, count);
            for (index first = 0; first < used; first += count / 8) finish(rows + first, count / 8, count / 8);
            return;
        }
        sort_eights(rows, used);
        for (index size = 16; size <= count; size *= 2)
        {
            pass<3, true>(rows, used - size / 2, size);
            finish(rows, used, size / 8);
        }
    }

    /// Merges sorted lanes, so that all of each comes before the next.
    template <int Span = 2>
    static void merge_lanes(keys* rows, index count) noexcept
    {
        if constexpr (Span <= lanes_of<Key>)
        {
            for (keys *low = rows, *high = rows + count - 1; low < high; ++low, --high)
            {
                const keys mirrored = partners<Span - 1>(*high);
                const keys lesser = (xsimd::min)(*low, mirrored);
                const keys greater = (xsimd::max)(*low, mirrored);
                *low = within<Span / 4>(shuffled<width, upper_pick<Span / 2>>(lesser, greater));
                *high = within<Span / 4>(partners<Span - 1>(shuffled<width, upper_pick<Span / 2>>(greater, lesser)));
            }
            finish(rows, count, count);
            merge_lanes<2 * Span>(rows, count);
        }
    }

private:
    static constexpr index width = width_of<Key>;
    static constexpr index cached_rows = tuning::resident_tile / vector_bytes;

    template <int Bits>
    WEFT_INLINE static keys partners(const keys& row) noexcept
    {
        return shuffled<width, partner_pick<Bits>>(row, row);
    }

    /// The steps between lanes that are `Distance` apart, and then closer.
    template <int Distance>
    WEFT_INLINE static keys within(const keys& row) noexcept
    {
        if constexpr (Distance == 0) return row;
        else
        {
            const keys other = partners<Distance>(row);
            return within<Distance / 2>(
                shuffled<width, upper_pick<Distance>>((xsimd::min)(row, other), (xsimd::max)(row, other)));
        }
    }

    /// Orders each vector with the one whose number differs in `Bits`.
    template <std::size_t Bits, std::size_t Count>
    WEFT_INLINE static void step(keys (&v)[Count]) noexcept
    {
        unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            if (i > (i ^ Bits)) return;
            const keys lesser = (xsimd::min)(v[i], v[i ^ Bits]);
            v[i ^ Bits] = (xsimd::max)(v[i], v[i ^ Bits]);
            v[i] = lesser;
        });
    }

    WEFT_NOINLINE static void sort_eights(keys* rows, index used) noexcept
    {
        for (index first = 0; first < used; first += 8)
        {
            keys v[8];
            unrolled<8>([&](std::size_t i) { v[i] = (rows + first)[i]; });
            step<1>(v), step<3>(v), step<1>(v), step<7>(v), step<2>(v), step<1>(v);
            unrolled<8>([&](std::size_t i) { (rows + first)[i] = v[i]; });
        }
    }

    /// The first `Levels` steps of a merge, for each part of `size` rows that begins before `end`.
    template <int Levels, bool Mirrors>
    WEFT_NOINLINE static void pass(keys* rows, index end, index size) noexcept
    {
        constexpr std::size_t count = 1U << Levels;
        const index distance = size >> Levels;
        for (index first = 0; first < end; first += size)
            for (index i = 0; i < distance; ++i)
            {
                const auto row = [&](std::size_t k) -> keys& {
                    return rows[first + static_cast<index>(k) * distance
                                + (Mirrors && k >= count / 2 ? distance - 1 - i : i)];
                };
                keys v[count];
                unrolled<count>([&](std::size_t k) { v[k] = row(k); });
                step<Mirrors ? count - 1 : count / 2>(v);
                if constexpr (Levels > 1) step<count / 4>(v);
                if constexpr (Levels > 2) step<count / 8>(v);
                unrolled<count>([&](std::size_t k) { row(k) = v[k]; });
            }
    }

    /// All the steps that are left of a merge, for the same parts. A large one is finished while it is in the cache.
    static void finish(keys* rows, index end, index size) noexcept
    {
        if (size > cached_rows)
        {
            pass<3, false>(rows, end, size);
            for (index first = 0; first < end; first += size / 8) finish(rows + first, size / 8, size / 8);
            return;
        }
        for (; size >= 8; size /= 8) pass<3, false>(rows, end, size);
        if (size == 4) pass<2, false>(rows, end, size);
        if (size == 2) pass<1, false>(rows, end, size);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
