// Softmax, the norms and the variance. An element-wise expression is read a tile at a time, and never stored.
#pragma once

#include "weft/infer/statistics.hpp"
#include "weft/kernel/statistics.hpp"
#include "weft/ops/lines.hpp"
#include "weft/ops/reduced.hpp"

namespace weft::detail::inline WEFT_ISA
{
using kernel::statistic;

/// What all these share. `T` is the type of the terms and the results.
template <class T, statistic Kind>
struct on_statistic
{
    static_assert(floating<T>,
                  "weft: softmax, logsumexp and the norms need real floating-point elements other than long double, "
                  "and the variance real numbers; convert them with xt::cast");
    using term = T;

    reducing how;
    double number = 0;

    const dims& shape() const noexcept { return how.shape; }

    index terms_in(const dims& x) const noexcept
    {
        index terms = 1;
        for (std::size_t axis = 0; axis < x.size(); ++axis) terms *= how.axes.has(axis) ? x[axis] : 1;
        return terms;
    }

    /// An input that is broadcast is matched from its last axis.
    region input_region(const dims& x, const region& box) const
    {
        if constexpr (reduces) return reduced_part(x, how, box);
        region part(x);
        for (std::size_t axis = 0; axis < x.size(); ++axis)
            if (x[axis] != 1) part[axis] = box[axis + box.size() - x.size()];
        return part;
    }

    void configure(stage& self) const
    {
        const dims& x = self.inputs[0].shape();
        self.has_box_rule = fits_a_tile(self, terms_in(x));
        self.is_regular = self.has_box_rule && has_values(x);
        self.prefetches_like = 1;
        self.effort = 1 + kernel::tuning::math_effort;
        for (std::size_t axis = 0; axis < x.size() && !reduces; ++axis)
            if (how.axes.has(axis)) self.whole_axes.push_back(static_cast<index>(axis));
    }

    /// `Factors` are the gain and the bias, if there are any.
    template <class... Factors>
    void run(const region& /*box*/, const strided& to, const kernel::source& x, const Factors&... factors) const
    {
        if constexpr (reduces)
            if (!has_values(shape_of(x.boxes[0])))
            {
                const T value =
                    Kind == statistic::logsumexp ? of_nothing<reduction::amax, T>() : of_nothing<reduction::mean, T>();
                return kernel::copy(to, to.filled_with(&value));
            }
        with_arguments(
            to, x.boxes[0],
            [&](const strided& out, const kernel::statistic_arguments& given) {
                // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
                if constexpr (floating<T>) kernel::line_statistic<T, Kind>(out, x, given);
            },
            factors...);
    }

protected:
    static constexpr bool reduces = Kind >= statistic::logsumexp;

    template <class... Factors>
    kernel::bound_kernel bound(const strided& to, const strided& x, kernel::state_memory memory,
                               const Factors&... factors) const
    {
        kernel::bound_kernel found;
        with_arguments(
            to, x,
            [&](const strided& out, const kernel::statistic_arguments& given) {
                // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
                if constexpr (floating<T>) found = kernel::bind_line_statistic<T, Kind>(out, x, given, memory);
            },
            factors...);
        return found;
    }

private:
    bool has_values(const dims& x) const noexcept { return !reduces || static_cast<double>(terms_in(x)) > number; }

    template <class Call, std::same_as<strided>... Factors>
    void with_arguments(const strided& to, const strided& x, const Call& call, Factors... factors) const
    {
        [[maybe_unused]] const auto widen = [&](strided& factor) {
            while (factor.rank() < x.rank()) factor.axes.insert(0, {1, 0});
            for (std::size_t axis = 0; axis < x.rank(); ++axis) factor.axes[axis].extent = x.axes[axis].extent;
        };
        (widen(factors), ...);
        if constexpr (reduces) call(with_reduced_axes(to, how, x.rank()), {how.axes.bits(), number});
        else call(to, {how.axes.bits(), number, &factors...});
    }
};

template <class T, statistic Kind>
struct exponentiating : on_statistic<T, Kind>
{
    static constexpr bool keeps_step = true;

    exponentiating(checker& check, const dims& x, index axis) : on_statistic<T, Kind>{{x, {}}}
    {
        this->how.axes.add(check.axis(axis, x.size()));
    }

    kernel::bound_kernel bind(const region& /*box*/, const strided& to, const strided& x,
                              kernel::state_memory memory) const
    {
        return this->bound(to, x, memory);
    }
};

template <class T, statistic Kind>
struct normalizing : on_statistic<T, Kind>
{
    static constexpr bool keeps_step = true;

    normalizing(checker& check, const dims& x, const dims& gain, const dims& bias, const norm_options& options)
        : on_statistic<T, Kind>{{x, normalized(check, x, gain, bias, options)}, options.epsilon}
    {
    }

    normalizing(checker& check, const dims& x, const dims& gain, const norm_options& options)
        : normalizing(check, x, gain, {}, options)
    {
    }

    kernel::bound_kernel bind(const region& /*box*/, const strided& to, const strided& x, const strided& gain,
                              const strided& bias, kernel::state_memory memory) const
    {
        return this->bound(to, x, memory, gain, bias);
    }

    kernel::bound_kernel bind(const region& /*box*/, const strided& to, const strided& x, const strided& gain,
                              kernel::state_memory memory) const
    {
        return this->bound(to, x, memory, gain);
    }
};

/// `logsumexp`, `variance` and `stddev`.
template <class T, statistic Kind>
struct summarizing : on_statistic<T, Kind>
{
    using result = T;

    summarizing(checker& check, const dims& x, const axes_or_all& axes, spread_options options)
        : on_statistic<T, Kind>{spread_over(check, x, axes, options), options.less.value}
    {
    }

    kernel::bound_kernel bind(const region& /*box*/, const strided& to, const strided& x,
                              kernel::state_memory memory) const
    {
        return this->bound(to, x, memory);
    }
};

template <statistic Kind, class Out, class X>
auto spread(const char* name, Out&& out, const X& x, const axes_or_all& axes, spread_options options)
{
    using T = std::conditional_t<std::integral<element_of<X>> && Kind != statistic::logsumexp, double, element_of<X>>;
    if constexpr (tensor<Out>)
        static_assert(std::same_as<element_of<Out>, T>,
                      "weft: the result has the input's element type, or for integers double");
    return detail::apply<summarizing<T, Kind>>(name, std::forward<Out>(out), x)(axes, options);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The exponentials of `x`, divided by their sum along `axis`. Large inputs do not overflow.
///
///     weft::softmax(scores * 0.125F + mask, -1)
template <tensor X>
[[nodiscard]] auto softmax(const X& x, detail::integer axis)
{
    return detail::apply<detail::exponentiating<detail::element_of<X>, kernel::statistic::softmax>>(
        "softmax", detail::to_result, x)(axis);
}

template <tensor Out, tensor X>
void softmax_into(Out&& out, const X& x, detail::integer axis)
{
    detail::apply<detail::exponentiating<detail::element_of<X>, kernel::statistic::softmax>>(
        "softmax", std::forward<Out>(out), x)(axis);
}

/// The logarithm of `softmax`, which keeps the small ones that it would round to 0.
template <tensor X>
[[nodiscard]] auto log_softmax(const X& x, detail::integer axis)
{
    return detail::apply<detail::exponentiating<detail::element_of<X>, kernel::statistic::log_softmax>>(
        "log_softmax", detail::to_result, x)(axis);
}

template <tensor Out, tensor X>
void log_softmax_into(Out&& out, const X& x, detail::integer axis)
{
    detail::apply<detail::exponentiating<detail::element_of<X>, kernel::statistic::log_softmax>>(
        "log_softmax", std::forward<Out>(out), x)(axis);
}

/// The logarithm of the sum of the exponentials over `axes`, or over all of them.
template <tensor X>
[[nodiscard]] auto logsumexp(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                             reduced_axes form = detail::drop_dims)
{
    return detail::spread<kernel::statistic::logsumexp>("logsumexp", detail::to_result, x, axes,
                                                        detail::spread_options(form));
}

template <tensor Out, tensor X>
void logsumexp_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                    reduced_axes form = detail::drop_dims)
{
    detail::spread<kernel::statistic::logsumexp>("logsumexp", std::forward<Out>(out), x, axes,
                                                 detail::spread_options(form));
}

/// The mean square of the differences from the mean, over `axes` or all of them. `keep_dims` may follow, and then a
/// `correction`. For integers it is a `double`.
///
///     weft::variance(x, {0}, weft::correction{1})
template <tensor X, class... More>
[[nodiscard]] auto variance(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                            More... form_and_correction)
{
    return detail::spread<kernel::statistic::variance>("variance", detail::to_result, x, axes,
                                                       detail::spread_options(form_and_correction...));
}

template <tensor Out, tensor X, class... More>
void variance_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                   More... form_and_correction)
{
    detail::spread<kernel::statistic::variance>("variance", std::forward<Out>(out), x, axes,
                                                detail::spread_options(form_and_correction...));
}

template <tensor X>
[[nodiscard]] auto variance(const X& x, std::same_as<correction> auto less)
{
    return weft::variance(x, detail::drop_dims, less);
}

template <tensor Out, tensor X>
void variance_into(Out&& out, const X& x, std::same_as<correction> auto less)
{
    weft::variance_into(std::forward<Out>(out), x, detail::drop_dims, less);
}

/// The square root of `variance`.
template <tensor X, class... More>
[[nodiscard]] auto stddev(const X& x, const detail::axes_or_all& axes = detail::drop_dims, More... form_and_correction)
{
    return detail::spread<kernel::statistic::stddev>("stddev", detail::to_result, x, axes,
                                                     detail::spread_options(form_and_correction...));
}

template <tensor Out, tensor X, class... More>
void stddev_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                 More... form_and_correction)
{
    detail::spread<kernel::statistic::stddev>("stddev", std::forward<Out>(out), x, axes,
                                              detail::spread_options(form_and_correction...));
}

template <tensor X>
[[nodiscard]] auto stddev(const X& x, std::same_as<correction> auto less)
{
    return weft::stddev(x, detail::drop_dims, less);
}

template <tensor Out, tensor X>
void stddev_into(Out&& out, const X& x, std::same_as<correction> auto less)
{
    weft::stddev_into(std::forward<Out>(out), x, detail::drop_dims, less);
}

/// `(x - mean) / sqrt(variance + epsilon) * gain + bias`. The last two are single numbers, or broadcast to `x`.
///
///     weft::layer_norm(x, gain, bias, {.axes = {2, 3}})   // instance norm
template <tensor X, class Gain, class Bias>
[[nodiscard]] auto layer_norm(X&& x, Gain&& gain, Bias&& bias, const norm_options& options = {})
{
    return detail::apply<detail::normalizing<detail::element_of<X>, kernel::statistic::layer_norm>>(
        "layer_norm", detail::to_result, std::forward<X>(x),
        detail::tensor_like<X>("layer_norm", std::forward<Gain>(gain)),
        detail::tensor_like<X>("layer_norm", std::forward<Bias>(bias)))(options);
}

template <tensor Out, tensor X, class Gain, class Bias>
void layer_norm_into(Out&& out, const X& x, const Gain& gain, const Bias& bias, const norm_options& options = {})
{
    detail::apply<detail::normalizing<detail::element_of<X>, kernel::statistic::layer_norm>>(
        "layer_norm", std::forward<Out>(out), x, detail::tensor_like<X>("layer_norm", gain),
        detail::tensor_like<X>("layer_norm", bias))(options);
}

/// `x / sqrt(mean(x * x) + epsilon) * gain`.
template <tensor X, class Gain>
[[nodiscard]] auto rms_norm(X&& x, Gain&& gain, const norm_options& options = {})
{
    return detail::apply<detail::normalizing<detail::element_of<X>, kernel::statistic::rms_norm>>(
        "rms_norm", detail::to_result, std::forward<X>(x),
        detail::tensor_like<X>("rms_norm", std::forward<Gain>(gain)))(options);
}

template <tensor Out, tensor X, class Gain>
void rms_norm_into(Out&& out, const X& x, const Gain& gain, const norm_options& options = {})
{
    detail::apply<detail::normalizing<detail::element_of<X>, kernel::statistic::rms_norm>>(
        "rms_norm", std::forward<Out>(out), x, detail::tensor_like<X>("rms_norm", gain))(options);
}
}  // namespace weft::inline WEFT_ISA
