// Rules for softmax, the norms and the variance.
#pragma once

#include "weft/infer/reduce.hpp"
#include "weft/infer/scan.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// What may follow the axes of `variance` and `stddev`: `keep_dims`, a `correction`, or both.
struct spread_options
{
    reduced_axes form = drop_dims;
    correction less{};

    constexpr explicit spread_options(reduced_axes given = drop_dims, correction taken = {}) : form(given), less(taken)
    {
    }
    constexpr explicit spread_options(correction taken) : less(taken) {}
};

constexpr reducing spread_over(checker& check, const dims& x, const axes_or_all& axes, spread_options options)
{
    if (!(options.less.value >= 0))
        return check.fail(invalid_argument, "the correction is {}, but must be at least 0", {options.less.value});
    return reduced(check, x, axes, options.form);
}

/// Returns the axes.
constexpr axis_set normalized(checker& check, const dims& x, const dims& gain, const dims& bias,
                              const norm_options& options)
{
    const axis_set axes(check.axes("axes", options.axes.empty() ? dims{-1} : options.axes, x.size()));
    if (!(options.epsilon >= 0 && options.epsilon <= 1e30))
        check.fail(invalid_argument, "epsilon is {}, but must be from 0 to 1e30", {options.epsilon});
    if (!check.failed() && check.broadcasts("gain", gain, x)) check.broadcasts("bias", bias, x);
    return axes;
}

constexpr result<dims> spread_shape(const char* op, const dims& x, const axes_or_all& axes, spread_options options)
{
    return inferred(op, {&x}, [&](checker& check) { return dims(spread_over(check, x, axes, options).shape); });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> softmax(const dims& x, detail::integer axis) { return detail::kept_shape("softmax", x, axis); }
constexpr result<dims> log_softmax(const dims& x, detail::integer axis)
{
    return detail::kept_shape("log_softmax", x, axis);
}

constexpr result<dims> logsumexp(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                                 reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("logsumexp", x, axes, form);
}

constexpr result<dims> variance(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                                auto... form_and_correction)
{
    return detail::spread_shape("variance", x, axes, detail::spread_options(form_and_correction...));
}

constexpr result<dims> variance(const dims& x, std::same_as<correction> auto less)
{
    return infer::variance(x, detail::drop_dims, less);
}

constexpr result<dims> stddev(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                              auto... form_and_correction)
{
    return detail::spread_shape("stddev", x, axes, detail::spread_options(form_and_correction...));
}

constexpr result<dims> stddev(const dims& x, std::same_as<correction> auto less)
{
    return infer::stddev(x, detail::drop_dims, less);
}

/// A scalar's shape is empty.
constexpr result<dims> layer_norm(const dims& x, const dims& gain, const dims& bias, const norm_options& options = {})
{
    return detail::inferred("layer_norm", {&x, &gain, &bias},
                            [&](detail::checker& check) { return normalized(check, x, gain, bias, options), x; });
}

constexpr result<dims> rms_norm(const dims& x, const dims& gain, const norm_options& options = {})
{
    return detail::inferred("rms_norm", {&x, &gain},
                            [&](detail::checker& check) { return normalized(check, x, gain, {}, options), x; });
}
}  // namespace weft::infer::inline WEFT_ISA
