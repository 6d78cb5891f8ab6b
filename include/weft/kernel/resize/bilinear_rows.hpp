// Shrinking two axes by the linear filter in one pass. Each step shuffles the four taps of a few pixels straight out of
// two rows of the input, so nothing is staged, and only those pixels are widened. It rounds as the tiles do.
#pragma once

#include "weft/kernel/resize/element_by_element.hpp"
#include "weft/kernel/resize/shuffled_taps.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A row of the output, and the entries of `down` that name its two rows of the input.
struct bilinear_row
{
    byte* to;
    const byte* from;  ///< where row 0 would be
    index entry;
};

/// Rows that share the loads of the tables.
struct bilinear_band
{
    bilinear_row rows[tuning::shuffled_band / 2];
    index from_step;
    const tap_table* down;
};

/// Returns false if an output may not be finite.
using bilinear_loop = bool (*)(const tap_steps& steps, const bilinear_band& band);

/// `Working` is `T`, or fixed point for bytes.
template <class T, class Working, bool SharesLoads = true>
bool filter_bilinear(const tap_steps& steps, const bilinear_band& band) noexcept
{
    if (SharesLoads && !steps.shares_loads) return filter_bilinear<T, Working, false>(steps, band);
    using bytes = byte_shuffle::bytes;
    using values = batch<Working, typename bytes::arch_type>;
    constexpr bool widens = !std::is_same_v<T, Working>;
    constexpr index stored = widens ? tap_steps::size / 2 : tap_steps::size;
    constexpr std::size_t count = std::extent_v<decltype(band.rows)>;
    byte* to[count];
    const byte* from[count][2];
    values further_weights[count];
    unrolled<count>([&](std::size_t r) {
        const bilinear_row& row = band.rows[r];
        to[r] = row.to;
        for (const index tap : {0, 1}) from[r][tap] = row.from + band.down->places[row.entry + tap] * band.from_step;
        further_weights[r] = band.down->weight_lanes<values>(row.entry + 1);
    });
    const index line = steps.line_bytes();
    const index step_bytes = steps.pixels * steps.stored_bytes;
    const std::int32_t* offsets = steps.offsets;
    const byte* vectors = steps.vectors;
    const index row_bytes = steps.outputs * steps.stored_bytes;
    values total(Working{0});
    for (index at = 0; at < row_bytes; at += step_bytes, offsets += 2, vectors += tap_steps::size)
    {
        const index places[] = {offsets[0], offsets[SharesLoads ? 0 : 1]};
        const bytes tables[] = {load<bytes>(vectors), load<bytes>(vectors + 2 * line)};
        const auto weight = load<values>(vectors + 3 * line);
        const auto read = [&](const byte* row, index tap) WEFT_INLINE_LAMBDA {
            const bytes picked = byte_shuffle::merge(bytes(0), load<bytes>(row + places[tap]), tables[tap],
                                                     widens ? 0xaaaaaaaaaaaaaaaaU : UINT64_MAX);
            using upper = std::conditional_t<std::is_signed_v<T>, Working, std::uint16_t>;
            if constexpr (widens)
                return xsimd::bitwise_cast<Working>(xsimd::bitwise_cast<upper>(picked) >> (8 - fraction_bits));
            else return xsimd::bitwise_cast<Working>(picked);
        };
        const auto column = [&](std::size_t r, index tap) WEFT_INLINE_LAMBDA {
            values sum = read(from[r][0], tap);
            add_weighted(sum, read(from[r][1], tap) - sum, further_weights[r]);
            return sum;
        };
        unrolled<count>([&](std::size_t r) WEFT_INLINE_LAMBDA {
            values sum = column(r, 0);
            add_weighted(sum, column(r, 1) - sum, weight);
            total = if_finite(total, sum);
            if constexpr (widens)
            {
                // Every sum lies between its taps, so none needs to be saturated.
                const values whole = times_fraction(sum, values(1 << (15 - fraction_bits)));
                sum = unzip<1, 0>(whole, whole);
            }

            // A store that is no longer than it has to be straddles fewer cache lines.
            const index left = row_bytes - at;
            if (stored > lane_bytes && step_bytes <= lane_bytes && left >= lane_bytes)
                std::memcpy(to[r] + at, &sum, lane_bytes);
            else if (left >= stored) std::memcpy(to[r] + at, &sum, stored);
            else store_first(to[r] + at, sum, left);
        });
    }
    return are_finite(total);
}

/// The axes before `row_axis` number the rows, and only `down` is resized among them.
template <class Job>
void resample_bilinear(const Job& job, std::size_t row_axis, std::size_t down, bilinear_loop loop,
                       const tap_table* tables, const tap_steps& steps, const element_access& exact, byte* out,
                       const byte* x)
{
    const index rows = job.outputs() / job.outputs(row_axis);
    detail::share(job.workers_for(rows), rows, [&](index /*worker*/, index first, index last) {
        interval box[max_rank];
        for (std::size_t axis = row_axis; axis < job.rank; ++axis) box[axis] = {0, job.axes[axis].outputs};
        const auto locate = [&](index number) {
            bilinear_row row{out, x, 0};
            for (std::size_t axis = row_axis; axis-- > 0; number /= job.axes[axis].outputs)
            {
                box[axis] = {number % job.axes[axis].outputs, 1};
                row.to += box[axis].first * job.axes[axis].to_stride;
                if (axis != down) row.from += box[axis].first * job.axes[axis].from_stride;
            }
            row.entry = 2 * box[down].first;
            return row;
        };
        while (first < last)
        {
            // The spare places of a band repeat a row.
            bilinear_band band{{}, job.axes[down].from_stride, tables + down};
            const index end = smaller(first + std::ssize(band.rows), last);
            for (index i = 0; i < std::ssize(band.rows); ++i) band.rows[i] = locate(smaller(first + i, end - 1));
            for (const bool is_finite = loop(steps, band); !is_finite && first < end; ++first)
            {
                locate(first);
                element_walker(job, exact, out, x).repair(box);
            }
            first = end;
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
