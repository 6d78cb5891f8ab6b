// ONNX's Resize, on any axes of any layout.
#pragma once

#include "weft/ops/pad.hpp"
#include "weft/ops/resampling.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// What the outputs that lie outside the input are.
template <class T>
T outside_value([[maybe_unused]] checker& check, const resize_options& options)
{
    if (options.coordinate_transformation_mode != coordinate_transformation_mode::tf_crop_and_resize)
        return all_zero<T>();
    if constexpr (real<T>) return detail::single_value<T>(check.op(), options.extrapolation_value);
    else if constexpr (complex<T>) return T(static_cast<T::value_type>(options.extrapolation_value));
    else
    {
        if (options.extrapolation_value != 0)
            check.fail(invalid_argument, "extrapolation_value must be 0 for elements that are not numbers");
        return all_zero<T>();
    }
}

/// The outputs that lie inside the input are resampled, and the others are a border round them.
template <class T>
struct resizing
{
    resampling inside;
    dims extents;
    T outside;

    resizing(checker& check, const dims& x, const resize_options& options)
        : extents(resized(check, inside.geometry, x, options)), outside(outside_value<T>(check, options))
    {
        if (options.mode == resize_mode::nearest) inside.resample = kernel::resize_nearest<>;
        else if constexpr (interpolable<T>) inside.resample = kernel::interpolate<kernel::plain<T>>;
        else check.fail(invalid_argument, "every mode but nearest needs real floats, or 8- or 16-bit integers");
        inside.extents = extents;
        for (std::size_t axis = 0; axis < x.size() && element_count(extents) > 0; ++axis)
        {
            const interval kept = resize_axis(inside.geometry.method, inside.geometry.axes[axis]).inside();
            inside.geometry.axes[axis].skipped = kept.first;
            inside.extents[axis] = kept.count;
        }
    }

    const dims& shape() const noexcept { return extents; }
    interval kept(std::size_t axis) const noexcept
    {
        return {inside.geometry.axes[axis].skipped, inside.extents[axis]};
    }

    /// The kernel comes first, because it alone can run out of memory.
    void run(const region& all, strided to, const strided& from) const
    {
        strided inner = to;
        for (std::size_t axis = 0; axis < to.rank(); ++axis) inner.narrow(axis, kept(axis).first, kept(axis).count);
        if (inner.count() > 0) inside.run(all, inner, from);
        for (std::size_t axis = 0; axis < to.rank() && to.count() > inner.count(); ++axis)
        {
            const interval middle = kept(axis);
            for (const interval border : {interval{0, middle.first}, {middle.end(), extents[axis] - middle.end()}})
            {
                const strided strip = to.part(axis, border.first, border.count);
                kernel::copy(strip, strip.filled_with(&outside));
            }
            to.narrow(axis, middle.first, middle.count);
        }
    }

    template <class Edge>
    Edge compose(checker& check, const Edge& x) const
    {
        Edge core = detail::stage_of(check, inside, width_of<T>, x);
        if (inside.extents == extents) return core;
        pad_options borders;
        for (std::size_t axis = 0; axis < extents.size(); ++axis)
        {
            borders.low.push_back(kept(axis).first);
            borders.high.push_back(extents[axis] - kept(axis).end());
        }
        return bordering(check, inside.extents, borders, &outside).compose(check, core);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Resamples `x` to other extents. `nearest` takes any element type; the other modes take real floats, and 8- and
/// 16-bit integers.
///
///     weft::resize(frame, {.sizes = {384, 640}, .axes = {0, 1}, .mode = weft::resize_mode::linear})
template <tensor X>
[[nodiscard]] auto resize(const X& x, const resize_options& options)
{
    return detail::apply<detail::resizing<detail::element_of<X>>>("resize", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void resize_into(Out&& out, const X& x, const resize_options& options)
{
    detail::apply<detail::resizing<detail::element_of<X>>>("resize", std::forward<Out>(out), x)(options);
}
}  // namespace weft::inline WEFT_ISA
