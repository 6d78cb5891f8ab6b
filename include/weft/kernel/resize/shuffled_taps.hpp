// Filtering along rows where they lie. Each step shuffles the taps of a few neighbouring pixels into the lanes of their
// outputs. That beats turning the rows when the taps are few, and it never reads the pixels between them.
#pragma once

#include "weft/kernel/resize/tap_tables.hpp"
#include "weft/kernel/resize/weighted_rows.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The steps that make a row. Each stores a whole vector, and the next one overwrites what it did not fill.
struct tap_steps
{
    static constexpr index size = width_of<byte_shuffle::bytes>;

    index taps = 0;
    index outputs = 0;
    index pixel_bytes = 0;            ///< in the working type
    index stored_bytes = 0;           ///< of a pixel in the rows: the same, or half for bytes that the shuffles widen
    index pixels = 0;                 ///< in each step
    bool shares_loads = false;        ///< whether all the taps of a step have the same offset
    std::int32_t* offsets = nullptr;  ///< in a row, for each step and tap
    byte* vectors = nullptr;          ///< for each tap, a line of shuffles and then one of weights

    index count() const noexcept { return ceil_div(outputs, pixels); }
    index line_bytes() const noexcept { return (count() + 1) * size; }
    index room() const noexcept { return room_for<std::int32_t>(count() * taps) + 2 * taps * line_bytes(); }

    /// Lowers `pixels` until each tap of each step lies within one vector.
    void fit(const tap_table& table) noexcept
    {
        for (;; --pixels)
            for (const bool shares : {true, false})
            {
                shares_loads = shares;
                if (fits(table)) return;
            }
    }

    /// A row holds `inputs`, and is at least a vector long.
    void tabulate(byte* memory, const tap_table& table, interval inputs) noexcept
    {
        using bytes = byte_shuffle::bytes;
        std::uint8_t ramp[size];
        for (index i = 0; i < size; ++i)
            ramp[i] = static_cast<std::uint8_t>(stored_bytes == pixel_bytes ? i : i % 2 == 0 ? 0x80 : i / 2);
        const index last_offset = larger(inputs.count * stored_bytes - size, 0);
        offsets = carve<std::int32_t>(memory, count() * taps);
        vectors = memory;
        const tap_steps steps = *this;  // a copy, which the stores cannot be taken to change
        const tap_table given = table;
        const index line = line_bytes();
        for (index tap = 0; tap < steps.taps; ++tap)
            for (index step = 0, first = 0; first < steps.outputs; ++step, first += steps.pixels)
            {
                const auto offset_of = [&](index place) { return (place - inputs.first) * steps.stored_bytes; };
                const index offset = tap > 0 && steps.shares_loads
                                         ? steps.offsets[step * steps.taps]
                                         : smaller(offset_of(steps.reach(given, first, tap).first), last_offset);
                steps.offsets[step * steps.taps + tap] = static_cast<std::int32_t>(offset);

                // Each pixel fills a whole vector too.
                byte* to = steps.vectors + 2 * tap * line + step * size;
                for (index i = first; i < smaller(first + steps.pixels, steps.outputs); ++i, to += steps.pixel_bytes)
                {
                    const index entry = i * steps.taps + tap;
                    const auto shift = static_cast<std::uint8_t>(offset_of(given.places[entry]) - offset);
                    store_at(to, load<bytes>(ramp) + bytes(shift));
                    if (tap > 0) store_at(to + line, given.weight_lanes<bytes>(entry));
                }
            }
    }

private:
    /// The inputs that one load of a step has to hold.
    interval reach(const tap_table& table, index first, index tap) const noexcept
    {
        const index end = smaller(first + pixels, outputs) * taps;
        index low = INT32_MAX;
        index high = 0;
        for (index entry = first * taps + (shares_loads ? 0 : tap); entry < end; entry += shares_loads ? 1 : taps)
        {
            low = smaller(low, table.places[entry]);
            high = larger(high, table.places[entry]);
        }
        return {low, high + 1 - low};
    }

    bool fits(const tap_table& table) const noexcept
    {
        for (index first = 0; first < outputs; first += pixels)
            for (index tap = 0; tap < (shares_loads ? 1 : taps); ++tap)
                if (reach(table, first, tap).count * stored_bytes > size) return false;
        return true;
    }
};

/// Filters `tuning::shuffled_band` rows, which share the loads of the tables. Returns false if an output may not be
/// finite.
using band_loop = bool (*)(const tap_steps& steps, byte* const* to, byte* const* from);

template <class Working>
bool filter_band(const tap_steps& given, byte* const* to, byte* const* from) noexcept
{
    using bytes = byte_shuffle::bytes;
    using values = batch<Working, typename bytes::arch_type>;
    constexpr index band = tuning::shuffled_band;
    const auto each_row = [](const auto& f) WEFT_INLINE_LAMBDA { unrolled<band>(f); };
    byte* targets[band];
    const byte* sources[band];
    each_row([&](std::size_t r) {
        targets[r] = to[r];
        sources[r] = from[r];
    });
    const index taps = given.taps;
    const index line = given.line_bytes();
    const index row_bytes = given.outputs * given.pixel_bytes;
    const index step_bytes = given.pixels * given.pixel_bytes;
    const std::int32_t* offsets = given.offsets;
    const byte* vectors = given.vectors;
    values total(Working{0});
    for (index at = 0; at < row_bytes; at += step_bytes, offsets += taps, vectors += tap_steps::size)
    {
        const auto read = [&](std::size_t r, index tap) WEFT_INLINE_LAMBDA {
            return xsimd::bitwise_cast<Working>(byte_shuffle::merge(bytes(0), load<bytes>(sources[r] + offsets[tap]),
                                                                    load<bytes>(vectors + 2 * tap * line), UINT64_MAX));
        };
        values bases[band];
        values sums[band];
        each_row([&](std::size_t r) WEFT_INLINE_LAMBDA { sums[r] = bases[r] = read(r, 0); });
        add_terms<band>([&](std::size_t r) -> values& { return sums[r]; }, 1, taps,
                        [&](index tap) WEFT_INLINE_LAMBDA {
                            const auto weight = load<values>(vectors + (2 * tap + 1) * line);
                            each_row([&](std::size_t r) WEFT_INLINE_LAMBDA {
                                add_weighted(sums[r], read(r, tap) - bases[r], weight);
                            });
                        });
        const index left = row_bytes - at;
        each_row([&](std::size_t r) WEFT_INLINE_LAMBDA {
            if (left >= tap_steps::size) store_at(targets[r] + at, sums[r]);
            else store_first(targets[r] + at, sums[r], left);
            if (r > 0) sums[0] = if_finite(sums[0], sums[r]);
        });
        total = if_finite(total, sums[0]);
    }
    return are_finite(total);
}
}  // namespace weft::kernel::inline WEFT_ISA
