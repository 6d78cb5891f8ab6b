// The rule for pad: which elements survive the cropping, and where they land.
#pragma once

#include "weft/core/fixed_list.hpp"
#include "weft/core/options.hpp"
#include "weft/infer/checker.hpp"
#include "weft/infer/window.hpp"

namespace weft::detail
{
/// Elements `source` to `source + count - 1` land `step` apart from `target` on. The rest of the axis is padding.
struct padded_axis
{
    index source;
    index count;
    index target;
    index step;
};

struct padding
{
    dims shape;
    fixed_list<padded_axis> axes;
};
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
/// The elements of an axis that land inside a result of `extent`, when element `i` lands on `low + i * step`.
constexpr padded_axis surviving(index count, wide_index low, wide_index step, wide_index extent)
{
    const wide_index first = low < 0 ? (step - 1 - low) / step : 0;
    const wide_index reach = extent > low ? (extent - low + step - 1) / step : 0;
    const wide_index kept = (reach < count ? reach : count) - first;
    if (kept <= 0) return {0, 0, 0, 1};
    return {static_cast<index>(first), static_cast<index>(kept), static_cast<index>(low + first * step),
            kept > 1 ? static_cast<index>(step) : 1};
}

/// The box rule: the same for only the results `wanted`, which are then counted from their first.
constexpr padded_axis padded_part(const padded_axis& whole, interval wanted)
{
    padded_axis part = surviving(whole.count, whole.target - wanted.first, whole.step, wanted.count);
    part.source += whole.source;
    return part;
}

constexpr padding padded(checker& check, const dims& x, const pad_options& options)
{
    const defaulted_list low = check.or_default("low", options.low, x.size(), 0, INT64_MIN);
    const defaulted_list high = check.or_default("high", options.high, x.size(), 0, INT64_MIN);
    const defaulted_list interior = check.or_default("interior", options.interior, x.size(), 0, 0);
    if (options.mode > pad_mode::wrap)
        check.fail(invalid_argument, "{} is not a pad_mode", {static_cast<int>(options.mode)});
    const bool constant = options.mode == pad_mode::constant;
    padding plan;
    for (std::size_t axis = 0; axis < x.size() && !check.failed(); ++axis)
    {
        const index count = x[axis];
        const wide_index extent = wide_index{larger(count - 1, 0)} * interior[axis] + count + low[axis] + high[axis];
        if (!constant && interior[axis] != 0)
            check.fail(invalid_argument, "interior {} needs the constant mode", {interior.all()});
        else if (extent < 0)
            check.fail(invalid_argument, "low {} and high {} crop more than axis {} of shape {} has",
                       {low.all(), high.all(), axis, x});
        else if (extent > max_size)
            check.fail(too_large, "low {}, high {} and interior {} make axis {} of shape {} overflow",
                       {low.all(), high.all(), interior.all(), axis, x});
        if (check.failed()) break;
        plan.shape.push_back(static_cast<index>(extent));
        plan.axes.push_back(low[axis] >= 0 && high[axis] >= 0 && interior[axis] == 0 && count > 0
                                ? padded_axis{0, count, low[axis], 1}
                                : surviving(count, low[axis], wide_index{interior[axis]} + 1, extent));
        if (!constant && plan.axes.back().count == 0 && (low[axis] > 0 || high[axis] > 0))
            check.fail(invalid_argument, "low {} and high {} leave axis {} of shape {} no element to pad with",
                       {low.all(), high.all(), axis, x});
    }
    check.shape(plan.shape);
    return plan;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> pad(const dims& x, const pad_options& options)
{
    return detail::inferred("pad", {&x}, [&](detail::checker& check) { return padded(check, x, options).shape; });
}
}  // namespace weft::infer::inline WEFT_ISA
