// Rules for correlate and gaussian_blur.
#pragma once

#include "weft/core/vision_options.hpp"
#include "weft/infer/checker.hpp"

namespace weft
{
/// The most taps that `correlate` and `gaussian_blur` take along an axis.
inline constexpr std::int64_t max_filter_taps = 1 << 20;
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
struct filter_window
{
    axis_set axes;
    index taps = 0;
    pad_mode border{};
};

constexpr filter_window correlated(checker& check, const dims& x, const dims& taps, index axis, pad_mode border)
{
    if (taps.size() != 1 || taps[0] == 0)
        return check.fail(taps.size() != 1 ? rank_mismatch : invalid_argument,
                          "taps has shape {}, but needs one axis that is not empty", {taps});
    if (taps[0] > max_filter_taps)
        return check.fail(too_large, "{} taps are more than the limit of {}", {taps[0], max_filter_taps});
    check.known("pad_mode", border, pad_mode::wrap);
    return {axis_set({check.axis(axis, x.size())}), taps[0], border};
}

constexpr filter_window blurred(checker& check, const dims& x, const blur_options& options)
{
    if (!is_finite(options.sigma) || options.sigma <= 0)
        return check.fail(invalid_argument, "sigma is {}, but must be positive and finite", {options.sigma});
    if (options.axes.empty())
        return check.fail(invalid_argument, "axes must be given, such as the rows and the columns");
    const index radius =
        options.radius.value_or(options.sigma < 1e15 ? static_cast<index>(8 * options.sigma + 1) / 2 : max_size);
    if (radius < 0) return check.fail(invalid_argument, "the radius is {}, but must be at least 0", {radius});
    if (radius >= max_filter_taps / 2)
        return check.fail(too_large, "a radius of {} needs more taps than the limit of {}", {radius, max_filter_taps});
    check.known("pad_mode", options.border, pad_mode::wrap);
    return {axis_set(check.axes("axes", options.axes, x.size())), 2 * radius + 1, options.border};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> correlate(const dims& x, const dims& taps, detail::integer axis,
                                 pad_mode border = pad_mode::reflect)
{
    return detail::inferred("correlate", {&x, &taps},
                            [&](detail::checker& check) { return correlated(check, x, taps, axis, border), x; });
}

constexpr result<dims> gaussian_blur(const dims& x, const blur_options& options)
{
    return detail::inferred("gaussian_blur", {&x},
                            [&](detail::checker& check) { return blurred(check, x, options), x; });
}
}  // namespace weft::infer::inline WEFT_ISA
