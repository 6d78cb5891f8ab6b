// For each output of an axis, the rows that it reads and their weights.
#pragma once

#include "weft/kernel/resize/job.hpp"
#include "weft/kernel/resize/row_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The two tables of a `row_pass`, for all the outputs.
struct tap_table
{
    index taps;
    index weight_width;  ///< 0 for windows, which have no weights
    std::int32_t* places;
    byte* weights;

    static index entries_for(const job_axis& axis) noexcept
    {
        return axis.taps.has_weights() ? axis.taps.most_taps() : 2;
    }

    /// One weight, in every lane of its type.
    template <class Values>
    Values weight_lanes(index entry) const noexcept
    {
        const std::uint64_t bits = weight_width == 8 ? load<std::uint64_t>(weights + 8 * entry)
                                                     : load<std::uint32_t>(weights + 4 * entry) * 0x100000001U;
        return xsimd::bitwise_cast<typename Values::value_type>(batch<std::uint64_t, typename Values::arch_type>(bits));
    }

    void aim(row_pass& pass, interval outputs) const noexcept
    {
        pass.outputs = outputs.count;
        pass.taps = taps;
        pass.places = places + outputs.first * taps;
        pass.weights = weights + outputs.first * taps * weight_width;
    }
};

/// The short way to the taps around `shift + x`, for a filter that is not widened. Returns false near an edge, and
/// where `x` is whole or within a rounding error of that: the last tap then lies outside the output's window.
template <index Taps, class Real>
WEFT_INLINE inline bool weigh_inner_taps(std::int32_t* places, Real* weights, const detail::resize_axis& axis, double x,
                                         index shift) noexcept
{
    if (!axis.sums_to_one() || !(x >= 0 && x < INT32_MAX)) return false;
    const auto below = static_cast<index>(x);
    const index first = shift + below + 1 - Taps / 2;
    if (first < 0 || first + Taps > axis.scaling().extent) return false;
    const double fraction = x - static_cast<double>(below);
    if (fraction < 0x1p-20) return false;
    const auto nearest = static_cast<std::size_t>(Taps / 2 - (fraction < 0.5 ? 1 : 0));
    unrolled<Taps>([&](std::size_t i) WEFT_INLINE_LAMBDA {
        const index tap = static_cast<index>(i) + 1 - Taps / 2;
        const std::size_t entry = (i - nearest) % Taps;
        places[entry] = static_cast<std::int32_t>(axis.held(shift + below + tap));
        weights[entry] = static_cast<Real>(axis.filter_at(detail::absolute(static_cast<double>(tap) - fraction)));
    });
    return true;
}

/// Fills in the taps of every output, from the nearest round to the one before it. Spare taps weigh nothing. `Taps` is
/// their number, or 0 for any.
template <index Taps, class Real>
void weigh_taps(std::int32_t* places, Real* weights, const job_axis& along) noexcept
{
    const detail::resize_axis axis = along.taps;
    const auto period = axis.period();
    const index count = Taps == 0 ? axis.most_taps() : Taps;
    const index back = period.outputs * count;

    // An output has the weights of its twin in the first period, so they round alike wherever the box begins.
    const index skipped = axis.scaling().skipped;
    index phase = skipped % period.outputs;
    index shift = skipped / period.outputs * period.inputs;
    for (index output = 0; output < along.outputs; ++output, ++phase, places += count, weights += count)
    {
        if (phase == period.outputs)
        {
            phase = 0;
            shift += period.inputs;
        }
        if (output >= period.outputs && places[-back] >= count && places[-back] + period.inputs + count < along.extent)
        {
            WEFT_UNROLL(4)
            for (index i = 0; i < count; ++i)
            {
                places[i] = places[i - back] + static_cast<std::int32_t>(period.inputs);
                weights[i] = weights[i - back];
            }
            continue;
        }
        const double x = axis.position(phase - skipped);
        if constexpr (Taps > 0)
            if (weigh_inner_taps<Taps>(places, weights, axis, x, shift)) continue;
        const interval taps = axis.taps_around(x);
        double total = 0;
        const index nearest = clamped(detail::floor_of(x + 0.5), -shift, axis.scaling().extent - 1 - shift);
        index tap = clamped(nearest - taps.first, 0, taps.count - 1);
        WEFT_UNROLL(4)
        for (index i = 0; i < count; ++i, tap = tap + 1 == count ? 0 : tap + 1)
        {
            const double weight = axis.weight(x, taps.first + tap);
            places[i] = static_cast<std::int32_t>(axis.held(shift + taps.first + smaller(tap, taps.count - 1)));
            weights[i] = static_cast<Real>(weight);
            total += weight;
        }
        if (axis.sums_to_one()) continue;
        const double share = total == 0 ? 0 : 1 / detail::fenced_register(total);
        for (index i = 0; i < count; ++i) weights[i] *= static_cast<Real>(share);
    }
}

/// Makes an axis's tables at `memory`, and moves that on.
template <class Real>
tap_table tabulate_taps(byte*& memory, const job_axis& axis) noexcept
{
    const detail::resize_axis& geometry = axis.taps;
    const index taps = tap_table::entries_for(axis);
    auto* const places = carve<std::int32_t>(memory, taps * axis.outputs);
    if (!geometry.has_weights())
    {
        for (index i = 0; i < axis.outputs; ++i)
        {
            const interval window = geometry.window(i);
            places[2 * i] = static_cast<std::int32_t>(window.first);
            places[2 * i + 1] = static_cast<std::int32_t>(window.count);
        }
        return {taps, 0, places, nullptr};
    }
    auto* const weights = carve<Real>(memory, taps * axis.outputs);
    const auto weigh = taps == 2 ? weigh_taps<2, Real> : taps == 4 ? weigh_taps<4, Real> : weigh_taps<0, Real>;
    weigh(places, weights, axis);
    return {taps, width_of<Real>, places, reinterpret_cast<byte*>(weights)};
}

/// Rewrites weights from floats to fixed point. The largest may saturate if it is never read.
template <class Real = float>
void to_fixed_point(const tap_table& table, index outputs) noexcept
{
    // A table's room is whole cache lines, and so whole vectors.
    using words = batch<xsimd::as_integer_t<Real>>;
    byte* const end = table.weights + outputs * table.taps * width_of<Real>;
    std::memset(end, 0, static_cast<std::size_t>((table.weights - end) & (vector_bytes - 1)));
    for (byte* at = table.weights; at < end; at += vector_bytes)
    {
        const words whole = xsimd::nearbyint_as_int(load<batch<Real>>(at) * Real{1 << 15});
        const words low = xsimd::clip(whole, words(-INT16_MAX), words(INT16_MAX)) & words(UINT16_MAX);
        store_at(at, low | (low << 16));
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
