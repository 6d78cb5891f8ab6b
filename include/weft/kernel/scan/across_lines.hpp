// Running sums with a line in each lane: a row of the tile is added to the one before it.
#pragma once

#include <array>

#include "weft/kernel/simd/long_sums.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Some rows of a tile, and the two rows of a long sum that they continue and update. `to` may be `from`.
struct scanned_band
{
    byte* to;
    index to_step;
    const byte* from;
    index from_step;
    index rows;
    byte* recent;
    byte* totals;
    bool exclusive;
    bool carries = false;  ///< after the last row

    /// Sums the first `Count` lanes of a batch, from byte `at` of each row on. Only `Long` sums have totals. `Rows`
    /// is their number if the sums are inclusive, or else 0.
    template <bool Long, class Values, std::size_t Count = Values::size, index Rows = 0>
    WEFT_INLINE void sum_columns(index at) const noexcept
    {
        Values sums = get<Values, Count>(recent + at);
        Values carried = Long ? get<Values, Count>(totals + at) : Values(0);
        const auto add = [&](index row) WEFT_INLINE_LAMBDA {
            const Values before = sums;
            sums += get<Values, Count>(from + row * from_step + at);
            if (Rows == 0 && exclusive)
                put<Count>(to + row * to_step + at, Long ? carried + as_computed(before) : before);
            else put<Count>(to + row * to_step + at, Long ? carried + as_computed(sums) : sums);
        };
        if constexpr (Rows > 0)
            unrolled<Rows>([&](std::size_t row) WEFT_INLINE_LAMBDA { add(static_cast<index>(row)); });
        for (index row = 0; Rows == 0 && row < rows; ++row)
        {
            prefetch_line(to + row * to_step + at, tuning::store_lead);
            add(row);
        }
        if constexpr (Long)
            if (carries)
            {
                carry(carried, sums);
                put<Count>(totals + at, carried);
            }
        put<Count>(recent + at, sums);
    }

private:
    template <class Values, std::size_t Count>
    WEFT_INLINE static Values get(const byte* row) noexcept
    {
        using number = Values::value_type;
        using pairs = batch<std::uint64_t, typename Values::arch_type>;
        const auto eight_bytes = [row](std::size_t first) WEFT_INLINE_LAMBDA -> std::uint64_t {
            const byte* const from = row + first * sizeof(number);
            if (first >= Count) return 0;
            if ((Count - first) * sizeof(number) >= 8) return load<std::uint64_t>(from);
            return std::bit_cast<std::uint64_t>(std::array{load<std::uint32_t>(from), 0U});
        };
        if constexpr (Count == Values::size) return load<Values>(row);
        else return xsimd::bitwise_cast<number>(pairs(eight_bytes(0), eight_bytes(Values::size / 2)));
    }

    template <std::size_t Count, class Values>
    WEFT_INLINE static void put(byte* row, const Values& value) noexcept
    {
        using number = Values::value_type;
        if constexpr (Count == Values::size) store_at(row, value);
        else if constexpr (Count < 3) std::memcpy(row, &value, Count * sizeof(number));
        else
        {
            put<2>(row, value);
            put<1>(row + 2 * sizeof(number), zip<8, 1, lane_bytes>(value, value));
        }
    }
};

/// For rows of `bytes` bytes, the first of which is at position `first` of the lines.
template <class Number, bool Long>
void scan_across(const scanned_band tile, index first, index bytes) noexcept
{
    using narrow = batch<Number, lane_arch>;
    const index height = bytes <= tuning::narrow_scan ? tile.rows : tuning::scanned_rows;
    scanned_band band = tile;
    for (index top = 0; top < tile.rows; top += band.rows)
    {
        const index uncarried = Long ? tuning::uncarried_terms - (first + top) % tuning::uncarried_terms : height;
        band.to = tile.to + top * tile.to_step;
        band.from = tile.from + top * tile.from_step;
        band.rows = smaller(smaller(height, uncarried), tile.rows - top);
        band.carries = band.rows == uncarried;
        index at = 0;
        for (constexpr index rows = tuning::scanned_rows;
             band.rows == rows && !band.exclusive && at + cache_line <= bytes; at += cache_line)
        {
            // The hardware does not foresee the jump to the next band.
            unrolled<rows>([&](std::size_t row) WEFT_INLINE_LAMBDA {
                prefetch_line(band.to, (rows + static_cast<index>(row)) * band.to_step + at);
                prefetch_line(band.from, (rows + static_cast<index>(row)) * band.from_step + at);
            });
            unrolled<cache_line / vector_bytes>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                band.sum_columns<Long, batch<Number>, batch<Number>::size, rows>(
                    at + static_cast<index>(i) * vector_bytes);
            });
        }
        for (; at + vector_bytes <= bytes; at += vector_bytes) band.sum_columns<Long, batch<Number>>(at);
        for (; at + lane_bytes <= bytes; at += lane_bytes) band.sum_columns<Long, narrow>(at);

        // The last few columns go together, in the time that one would wait for its own additions.
        const index left = (bytes - at) / width_of<Number>;
        if (left == 1) band.sum_columns<Long, narrow, 1>(at);
        if constexpr (sizeof(Number) == 4)
        {
            if (left == 2) band.sum_columns<Long, narrow, 2>(at);
            if (left == 3) band.sum_columns<Long, narrow, 3>(at);
        }
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
