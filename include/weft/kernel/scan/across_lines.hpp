// Running sums with a line in each lane: a row of the tile is added to the one before it.
#pragma once

#include "weft/kernel/simd/batch.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Some rows of a tile, and the row of totals that they continue and update. `to` may be `from`.
struct scanned_band
{
    byte* to;
    index to_step;
    const byte* from;
    index from_step;
    index rows;
    byte* totals;
    bool exclusive;

    /// Sums `Count` columns of batches or numbers, from byte `at` of each row on.
    template <class Value, index Count = 1>
    WEFT_INLINE void sum_columns(index at) const noexcept
    {
        Value sums[static_cast<std::size_t>(Count)];
        unrolled<Count>([&](std::size_t i) { sums[i] = get<Value>(totals + at, i); });
        for (index row = 0; row < rows; ++row)
        {
            byte* const target = to + row * to_step + at;
            prefetch_line(target, tuning::store_lead);
            unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                const Value before = sums[i];
                sums[i] += get<Value>(from + row * from_step + at, i);
                if (exclusive) put(target, i, before);
                else put(target, i, sums[i]);
            });
        }
        unrolled<Count>([&](std::size_t i) { put(totals + at, i, sums[i]); });
    }

private:
    // A float that is moved by memcpy is kept in an integer register, which doubles the wait for each addition.
    template <class Value>
    WEFT_INLINE static Value get(const byte* row, std::size_t i) noexcept
    {
        if constexpr (std::is_floating_point_v<Value>) return reinterpret_cast<const Value*>(row)[i];
        else return load<Value>(row + i * sizeof(Value));
    }

    template <class Value>
    WEFT_INLINE static void put(byte* row, std::size_t i, const Value& value) noexcept
    {
        if constexpr (std::is_floating_point_v<Value>) reinterpret_cast<Value*>(row)[i] = value;
        else store_at(row + i * sizeof(Value), value);
    }
};

/// For rows of `bytes` bytes.
template <class Number>
void scan_across(const scanned_band tile, index bytes) noexcept
{
    const index height = bytes <= tuning::narrow_scan ? tile.rows : tuning::scanned_rows;
    for (index top = 0; top < tile.rows; top += height)
    {
        scanned_band band = tile;
        band.to += top * tile.to_step;
        band.from += top * tile.from_step;
        band.rows = smaller(height, tile.rows - top);
        index at = 0;
        for (; at + vector_bytes <= bytes; at += vector_bytes) band.sum_columns<batch<Number>>(at);
        for (; at + lane_bytes <= bytes; at += lane_bytes) band.sum_columns<batch<Number, lane_arch>>(at);

        // The last few columns go together, in the time that one would wait for its own additions.
        const index left = (bytes - at) / width_of<Number>;
        if (left == 1) band.sum_columns<Number>(at);
        if constexpr (sizeof(Number) == 4)
        {
            if (left == 2) band.sum_columns<Number, 2>(at);
            if (left == 3) band.sum_columns<Number, 3>(at);
        }
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
