// Separable filters that keep the shape.
#pragma once

#include <cmath>
#include <initializer_list>

#include "weft/infer/border.hpp"
#include "weft/infer/filter.hpp"
#include "weft/kernel/filter.hpp"
#include "weft/ops/reals.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T>
struct on_filter
{
    dims extents;
    filter_window window;

    const dims& shape() const noexcept { return extents; }

    region part_for(region box) const noexcept
    {
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            if (window.axes.has(axis))
                box[axis] = bordered_reach({box[axis].first - window.taps / 2, box[axis].count + window.taps - 1},
                                           extents[axis], window.border);
        return box;
    }

    void configure(stage& self) const
    {
        self.inner_axis = innermost_axis(self.inputs[0].map);
        self.effort += static_cast<double>(window.taps * std::popcount(window.axes.bits())) / 2;
    }

    /// `fill(taps)` writes the taps.
    void run_with(const region& box, const strided& to, const strided& from, function_ref<void(double*)> fill) const
    {
        const auto rank = static_cast<index>(extents.size());
        const kernel::scratch room(kernel::room_for<double>(window.taps)
                                   + kernel::room_for<kernel::filtered_axis>(rank));
        std::byte* memory = room.data();
        auto* const taps = kernel::carve<double>(memory, window.taps);
        auto* const axes = kernel::carve<kernel::filtered_axis>(memory, rank);
        fill(taps);
        const region part = part_for(box);
        for (std::size_t axis = 0; axis < extents.size(); ++axis)
            axes[axis] = {window.axes.has(axis) ? extents[axis] : 0, box.empty() ? 0 : box[axis].first,
                          box.empty() ? 0 : part[axis].first};
        if constexpr (require_interpolable<T>())
            kernel::filter<kernel::plain<T>>(to, from, {axes, {taps, at(window.taps)}, window.border});
    }
};

template <class T>
struct correlating : on_filter<T>
{
    kernel::real_reader read;

    correlating(checker& check, const dims& x, const dims& taps, kernel::real_reader reader, index axis,
                pad_mode border)
        : on_filter<T>{x, correlated(check, x, taps, axis, border)}, read(reader)
    {
    }

    void check(checker& check, const strided& taps) const
    {
        for (index i = 0; i < this->window.taps; ++i)
            if (double tap = 0; read(&tap, taps.origin + i * taps.axes[0].stride, {1, 0}), !is_finite(tap))
                check.fail(invalid_argument, "tap {} is {}, which is not finite", {i, tap});
    }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        needs.call(box, to);
        needs.read(0, this->part_for(box));
        needs.read(1, region(dims{this->window.taps}));
    }

    void run(const region& box, const strided& to, const strided& from, const strided& taps) const
    {
        this->run_with(box, to, from, [&](double* list) { read(list, taps.origin, taps.axes[0]); });
    }
};

template <class T>
struct blurring : on_filter<T>
{
    double sigma;

    blurring(checker& check, const dims& x, const blur_options& options)
        : on_filter<T>{x, blurred(check, x, options)}, sigma(options.sigma)
    {
    }

    region input_region(const dims& /*x*/, const region& box) const noexcept { return this->part_for(box); }

    void run(const region& box, const strided& to, const strided& from) const
    {
        this->run_with(box, to, from, [&](double* taps) {
            const index radius = this->window.taps / 2;
            double total = 0;
            for (index i = -radius; i <= radius; ++i)
            {
                const double distance = static_cast<double>(i) / (std::max)(sigma, 1e-3);
                total += taps[radius + i] = absolute(distance) < 12 ? std::exp(-distance * distance / 2) : 0;
            }
            for (index i = 0; i <= 2 * radius; ++i) taps[i] /= total;
        });
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Output `i` along `axis` is the sum of `taps[k] * x[i + k - n / 2]`, for `n` taps. Integers round and saturate.
///
///     weft::correlate(weft::correlate(x, {-1, 0, 1}, 1), {1, 2, 1}, 0)   // Sobel's
template <tensor X, tensor Taps>
[[nodiscard]] auto correlate(X&& x, Taps&& taps, detail::integer axis, pad_mode border = pad_mode::reflect)
{
    return detail::apply<detail::correlating<detail::element_of<X>>>(
        "correlate", detail::to_result, std::forward<X>(x), std::forward<Taps>(taps))(detail::reader_of<Taps>(), axis,
                                                                                      border);
}

template <tensor X>
[[nodiscard]] auto correlate(X&& x, std::initializer_list<double> taps, detail::integer axis,
                             pad_mode border = pad_mode::reflect)
{
    const auto list = weft::wrap(taps.begin(), {taps.size()});
    if constexpr (detail::piped<X>) return weft::correlate(std::forward<X>(x), weft::eval(list), axis, border);
    else return weft::correlate(x, list, axis, border);
}

template <tensor Out, tensor X, tensor Taps>
void correlate_into(Out&& out, const X& x, const Taps& taps, detail::integer axis, pad_mode border = pad_mode::reflect)
{
    detail::apply<detail::correlating<detail::element_of<X>>>("correlate", std::forward<Out>(out), x,
                                                              taps)(detail::reader_of<Taps>(), axis, border);
}

template <tensor Out, tensor X>
void correlate_into(Out&& out, const X& x, std::initializer_list<double> taps, detail::integer axis,
                    pad_mode border = pad_mode::reflect)
{
    weft::correlate_into(std::forward<Out>(out), x, weft::wrap(taps.begin(), {taps.size()}), axis, border);
}

/// A Gaussian filter along each of some axes. Integers are rounded once, after all of them.
///
///     weft::gaussian_blur(image, {.sigma = 1.5, .axes = {0, 1}})
template <tensor X>
[[nodiscard]] auto gaussian_blur(const X& x, const blur_options& options)
{
    return detail::apply<detail::blurring<detail::element_of<X>>>("gaussian_blur", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void gaussian_blur_into(Out&& out, const X& x, const blur_options& options)
{
    detail::apply<detail::blurring<detail::element_of<X>>>("gaussian_blur", std::forward<Out>(out), x)(options);
}
}  // namespace weft::inline WEFT_ISA
