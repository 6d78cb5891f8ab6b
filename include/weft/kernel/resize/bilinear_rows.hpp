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
    index from_step;
    const tap_table* down;
    index entry;
};

/// Returns false if an output may not be finite.
using bilinear_loop = bool (*)(const tap_steps& steps, const bilinear_row& row);

/// `Working` is `T`, or fixed point for bytes.
template <class T, class Working, bool SharesLoads = true>
bool filter_bilinear(const tap_steps& steps, const bilinear_row& row) noexcept
{
    if (SharesLoads && !steps.shares_loads) return filter_bilinear<T, Working, false>(steps, row);
    using bytes = byte_shuffle::bytes;
    using values = batch<Working, typename bytes::arch_type>;
    constexpr bool widens = !std::is_same_v<T, Working>;
    constexpr index stored = widens ? tap_steps::size / 2 : tap_steps::size;
    const byte* const nearer = row.from + row.down->places[row.entry] * row.from_step;
    const byte* const further = row.from + row.down->places[row.entry + 1] * row.from_step;
    const auto further_weight = row.down->weight_lanes<values>(row.entry + 1);
    const index line = steps.line_bytes();
    const index step_bytes = steps.pixels * steps.stored_bytes;
    const std::int32_t* offsets = steps.offsets;
    const byte* vectors = steps.vectors;
    byte* to = row.to;
    values total(Working{0});
    for (index left = steps.outputs * steps.stored_bytes; left > 0; left -= step_bytes)
    {
        const auto column = [&](index tap) __attribute__((always_inline)) {
            const auto read = [&](const byte* from) __attribute__((always_inline)) {
                const bytes picked = byte_shuffle::merge(bytes(0), load<bytes>(from + offsets[SharesLoads ? 0 : tap]),
                                                         load<bytes>(vectors + 2 * tap * line),
                                                         widens ? 0xaaaaaaaaaaaaaaaaU : UINT64_MAX);
                using upper = std::conditional_t<std::is_signed_v<T>, Working, std::uint16_t>;
                if constexpr (widens)
                    return xsimd::bitwise_cast<Working>(xsimd::bitwise_cast<upper>(picked) >> (8 - fraction_bits));
                else return xsimd::bitwise_cast<Working>(picked);
            };
            values sum = read(nearer);
            add_weighted(sum, read(further) - sum, further_weight);
            return sum;
        };
        values sum = column(0);
        add_weighted(sum, column(1) - sum, load<values>(vectors + 3 * line));
        total += sum;
        if constexpr (widens)
        {
            // Every sum lies between its taps, so none needs to be saturated.
            const values whole = times_fraction(sum, values(1 << (15 - fraction_bits)));
            sum = unzip<1, 0>(whole, whole);
        }

        // A store that is no longer than it has to be straddles fewer cache lines.
        if (stored > lane_bytes && step_bytes <= lane_bytes && left >= lane_bytes) std::memcpy(to, &sum, lane_bytes);
        else if (left >= stored) std::memcpy(to, &sum, stored);
        else store_first(to, sum, left);
        to = displaced(to, step_bytes);
        offsets += 2;
        vectors += tap_steps::size;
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
        index rest = first;
        for (std::size_t axis = row_axis; axis-- > 0; rest /= job.axes[axis].outputs)
            box[axis] = {rest % job.axes[axis].outputs, 1};
        for (; first < last; ++first)
        {
            bilinear_row row{out, x, job.axes[down].from_stride, tables + down, 2 * box[down].first};
            for (std::size_t axis = 0; axis < row_axis; ++axis)
            {
                row.to += box[axis].first * job.axes[axis].to_stride;
                if (axis != down) row.from += box[axis].first * job.axes[axis].from_stride;
            }
            if (!loop(steps, row)) element_walker(job, exact, out, x).repair(box);
            for (std::size_t axis = row_axis; axis-- > 0 && ++box[axis].first == job.axes[axis].outputs;)
                box[axis].first = 0;
        }
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
