// The work in a pool, in closed form, and pools made to order for synthetic workloads.
#pragma once

#include <limits>

#include "weft/infer/pool.hpp"

namespace weft
{
/// What a pool costs when each window is visited on its own. Padding is free.
struct pool_work
{
    std::int64_t compares = 0;          ///< for each window that reads any element, its elements less one
    std::int64_t elements_read = 0;     ///< summed over the windows, so an element counts once for each that reads it
    std::int64_t elements_written = 0;  ///< one for each window

    /// `compares / compares_per_cycle`, rounded up. Refuses a rate that is not positive.
    constexpr std::int64_t cycles(double compares_per_cycle) const
    {
        if (!(compares_per_cycle > 0))
            detail::refuse(error_kind::invalid_argument, "pool_cost", "compares_per_cycle is {}, but must be positive",
                           {compares_per_cycle});

        const auto overflow = [this] {
            detail::refuse(error_kind::too_large, "pool_cost", "the cycles for {} compares overflow", {compares});
        };
        if (compares <= 0 || compares_per_cycle > (std::numeric_limits<double>::max)()) return 0;
        if (compares_per_cycle >= 0x1p63) return 1;
        if (static_cast<double>(compares) * 0x1p-64 > compares_per_cycle) overflow();

        // Both are doubled until the rate is whole, so that integers can divide them.
        detail::wide_index scaled = compares;
        double rate = compares_per_cycle;
        for (; static_cast<double>(static_cast<std::int64_t>(rate)) != rate; rate *= 2) scaled = scaled + scaled;
        const auto divisor = static_cast<std::int64_t>(rate);

        // A rate such as 0.7 is stored a little off, which must not cost a cycle. A whole rate is exact.
        const detail::wide_index slack = scaled == compares ? 0 : scaled >> 52;
        const detail::wide_index whole = scaled / divisor + (scaled % divisor > slack ? 1 : 0);
        if (whole > detail::max_size) overflow();
        return static_cast<std::int64_t>(whole);
    }

    friend constexpr bool operator==(const pool_work&, const pool_work&) = default;
};

namespace detail::inline WEFT_ISA
{
/// The sum of `(base + i * slope) / divisor`, rounded down, over `i` below `count`. It counts the lattice points under
/// a line, and swaps the two axes at each step as Euclid's algorithm does.
constexpr wide_index floor_sum(wide_index count, wide_index divisor, wide_index slope, wide_index base)
{
    if (count == 0) return 0;
    const wide_index whole = count * (count - 1) / 2 * (slope / divisor) + count * (base / divisor);
    const wide_index top = slope % divisor * count + base % divisor;
    return whole + floor_sum(top / divisor, slope % divisor, divisor, top % divisor);
}

/// How many pairs of a window and a tap fall on one of the first `limit` places of the padded axis.
constexpr wide_index taps_below(const window_axis& axis, index limit)
{
    const index taps = clamped(ceil_div(limit, axis.dilation), 0, axis.kernel);
    if (taps == 0) return 0;
    const index in_every_window = clamped(ceil_div(limit - (axis.outputs - 1) * axis.stride, axis.dilation), 0, taps);
    const index others = taps - in_every_window;
    return wide_index{in_every_window} * axis.outputs + others
           + floor_sum(others, axis.stride, axis.dilation, limit - 1 - (taps - 1) * axis.dilation);
}

constexpr pool_work work_of(checker& check, const dims& x, const pool_options& options)
{
    const pooling pool = pooled(check, x, options);
    if (check.failed() || x[0] * x[1] == 0) return {};
    checked reads = x[0] * x[1];
    index busy_windows = reads.value;
    for (const window_axis& axis : pool.windows)
    {
        const wide_index taps = taps_below(axis, axis.before + axis.extent) - taps_below(axis, axis.before);
        if (taps == 0) return {0, 0, element_count(pool.shape)};
        reads = reads * checked(static_cast<index>(taps), taps > max_size);

        // Taps further apart than the extent hit it once at most; closer ones cannot straddle it.
        const index first = clamped(ceil_div(axis.before - axis.span() + 1, axis.stride), 0, axis.outputs);
        const index end = smaller(ceil_div(axis.before + axis.extent, axis.stride), axis.outputs);
        busy_windows *= axis.dilation > axis.extent ? static_cast<index>(taps) : end - first;
    }
    if (reads.overflowed)
        return check.fail(too_large, "the cost of kernel_shape {} on shape {} overflows", {options.kernel_shape, x});
    return {reads.value - busy_windows, reads.value, element_count(pool.shape)};
}

constexpr pool_options options_for_ratio(checker& check, const dims& shape, direction way, double ratio)
{
    const std::size_t rank = shape.size() < 2 ? 0 : shape.size() - 2;
    pool_options options{.kernel_shape = dims::filled(rank, 1), .pads = dims::filled(2 * rank, 0)};
    pool_windows(check, shape, options);
    if (!(ratio > 0)) check.fail(invalid_argument, "the ratio is {}, but must be positive", {ratio});
    if (way > direction::backward) check.fail(invalid_argument, "{} is not a direction", {static_cast<int>(way)});
    for (std::size_t i = 0; i < rank && !check.failed(); ++i)
    {
        const double scaled = static_cast<double>(shape[i + 2]) * ratio;
        if (scaled >= 0x1p63)
            return check.fail(too_large, "axis {} of shape {} times the ratio overflows", {i + 2, shape});
        const auto whole = static_cast<index>(scaled);
        const index other = larger(scaled - static_cast<double>(whole) < 0.5 ? whole : whole + 1, 1);
        const index growth = way == direction::forward ? other - shape[i + 2] : shape[i + 2] - other;
        options.kernel_shape[i] = 1 + larger(-growth, 0);
        options.pads[i] = larger(growth, 0) / 2;
        options.pads[rank + i] = larger(growth, 0) - options.pads[i];
    }
    return options;
}
}  // namespace detail::inline WEFT_ISA

namespace infer::inline WEFT_ISA
{
/// The work in pooling a tensor of shape `x`. It takes as long for a huge shape as for a small one.
constexpr result<pool_work> pool_cost(const dims& x, const pool_options& options)
{
    return detail::inferred<pool_work>("pool_cost", {&x},
                                       [&](detail::checker& check) { return work_of(check, x, options); });
}

/// Stride-1 options that take each spatial extent `n` of `shape` to `max(round(n * ratio), 1)`.
constexpr result<pool_options> pool_for_ratio(const dims& shape, direction way, double ratio)
{
    return detail::inferred<pool_options>("pool_for_ratio", {&shape}, [&](detail::checker& check) {
        return options_for_ratio(check, shape, way, ratio);
    });
}
}  // namespace infer::inline WEFT_ISA
}  // namespace weft
