// resize and the adaptive pools as a stage.
#pragma once

#include "weft/ops/adaptive_pool.hpp"
#include "weft/pipeline/stages/pad.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class = on_demand>
class resampling_stage final : public stage
{
public:
    resampling_stage(const char* op, const edge& x, const dims& outputs, const resize_geometry& whole, resampler how)
        : stage(op, outputs, x.width(), {x}), whole_(whole), how_(how)
    {
        inner_axis = innermost_axis(x.map);
        effort = kernel::tuning::resampling_effort;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part;
        double taps = 0;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            axis_scaling scaling = whole_.axes[axis];
            if (const resize_axis along(whole_.method, scaling); !along.is_unchanged())
                taps += static_cast<double>(box[axis].count)
                        * static_cast<double>(along.has_weights() ? along.most_taps() : 1);
            part.push_back(narrow_to(whole_.method, scaling, box[axis]));
        }
        needs.call(box, to);
        needs.read(0, part);
        needs.work_in(taps * static_cast<double>(4 + larger(width, 4)));  // a place and a weight
    }

    void run(const region& box, std::span<strided> boxes) const override
    {
        resize_geometry part = whole_;
        for (std::size_t axis = 0; axis < box.size(); ++axis) narrow_to(part.method, part.axes[axis], box[axis]);
        resample(how_, boxes[0], boxes[1], part);
    }

private:
    resize_geometry whole_;
    resampler how_;
};

/// The outputs that lie outside the input are a padding of the others with `outside`.
template <class = on_demand>
WEFT_NOINLINE edge resampled_edge(checker& check, const edge& x, const dims& shape, resize_geometry& geometry,
                                  resampler how, const edge& outside)
{
    if (element_count(shape) == 0) return empty_edge(check, x, shape, x.width());
    check.shape(shape, x.width());
    dims inner;
    pad_options borders;
    for (axis_scaling& axis : geometry.axes)
    {
        const interval inside = resize_axis(geometry.method, axis).inside();
        axis.skipped = inside.first;
        inner.push_back(inside.count);
        borders.low.push_back(inside.first);
        borders.high.push_back(axis.outputs - inside.end());
    }
    const edge core = added(check, new resampling_stage<>(check.op(), x, inner, geometry, how));
    return inner == shape ? core : padded_edge(check, core, borders, outside);
}

template <class T>
edge resized_edge(checker& check, const edge& x, const resize_options& options)
{
    resize_geometry geometry;
    const dims shape = resized(check, geometry, x.shape(), options);
    const resampler how = resampler_for<T>(check, options);
    return resampled_edge(check, x, shape, geometry, how, constant_edge(outside_value<T>(check, options)));
}

template <class = on_demand>
edge adapted_edge(checker& check, const edge& x, const dims& sizes, resize_filter filter, resampler how)
{
    resize_geometry geometry;
    const dims shape = adapted(check, geometry, x.shape(), sizes, filter);
    return resampled_edge(check, x, shape, geometry, how, {});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X>
[[nodiscard]] auto resize(const X& x, const resize_options& options)
{
    using T = detail::element_of<X>;
    return detail::staged<T>("resize", x, detail::resized_edge<T>, options);
}

template <detail::piped X>
[[nodiscard]] auto adaptive_average_pool(const X& x, const dims& sizes)
{
    using T = detail::element_of<X>;
    detail::resampler pool = nullptr;
    if constexpr (detail::require_fractions<T>()) pool = detail::pool_adaptively<T, kernel::reduction::mean>;
    return detail::staged<T>("adaptive_average_pool", x, detail::adapted_edge<>, sizes, detail::resize_filter::mean,
                             pool);
}

template <detail::piped X>
[[nodiscard]] auto adaptive_max_pool(const X& x, const dims& sizes)
{
    using T = detail::element_of<X>;
    detail::resampler pool = nullptr;
    if constexpr (detail::require_order<T>()) pool = detail::pool_adaptively<kernel::plain<T>, kernel::reduction::amax>;
    return detail::staged<T>("adaptive_max_pool", x, detail::adapted_edge<>, sizes, detail::resize_filter::maximum,
                             pool);
}

WEFT_PIPED_INTO(resize, (const resize_options& options), (options))
WEFT_PIPED_INTO(adaptive_average_pool, (const dims& sizes), (sizes))
WEFT_PIPED_INTO(adaptive_max_pool, (const dims& sizes), (sizes))
}  // namespace weft::inline WEFT_ISA
