// ONNX's Resize, on any axes of any layout.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/resize.hpp"
#include "weft/kernel/resize.hpp"

namespace weft::detail::inline WEFT_ISA
{
using resampler = void (*)(const strided& out, const strided& x, const resize_geometry& geometry);

/// Runs a kernel, unless there is nothing to do but copy. After `narrow_to`, `to` and `from` are only the boxes that it
/// was given and returned. Their values are the whole call's, except that sums of floats may round differently.
inline void resample(resampler run, const strided& to, const strided& from, const resize_geometry& geometry)
{
    for (const axis_scaling& axis : geometry.axes)
        if (!resize_axis(geometry.method, axis).is_unchanged()) return run(to, from, geometry);
    kernel::copy(to, from);
}

/// The same for the outputs that lie inside the input, with `*outside` around them.
WEFT_NOINLINE inline void resample_region(resampler run, strided to, const strided& from, resize_geometry& geometry,
                                          const void* outside)
{
    strided inner = to;
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        const interval inside = resize_axis(geometry.method, geometry.axes[axis]).inside();
        geometry.axes[axis].skipped = inside.first;
        inner.narrow(axis, inside.first, inside.count);
    }

    // The kernel comes first, because it alone can run out of memory.
    if (inner.count() == 0) return kernel::copy(to, to.filled_with(outside));
    resample(run, inner, from, geometry);
    for (std::size_t axis = 0; axis < to.rank(); ++axis)
    {
        const interval inside{geometry.axes[axis].skipped, inner.axes[axis].extent};
        for (const interval border : {interval{0, inside.first}, {inside.end(), to.axes[axis].extent - inside.end()}})
        {
            const strided strip = to.part(axis, border.first, border.count);
            kernel::copy(strip, strip.filled_with(outside));
        }
        to.narrow(axis, inside.first, inside.count);
    }
}

template <class T>
resampler resampler_for(checker& check, const resize_options& options)
{
    if (options.mode == resize_mode::nearest) return kernel::resize_nearest<>;
    if constexpr (interpolable<T>) return kernel::interpolate<kernel::plain<T>>;
    else return check.fail(invalid_argument, "the linear and cubic modes need real floats, or 8- or 16-bit integers");
}

inline bool crops(const resize_options& options) noexcept
{
    return options.coordinate_transformation_mode == coordinate_transformation_mode::tf_crop_and_resize;
}

/// What the outputs that lie outside the input are.
template <class T>
T outside_value([[maybe_unused]] checker& check, const resize_options& options)
{
    if constexpr (real<T>)
        return crops(options) ? detail::single_value<T>(check.op(), options.extrapolation_value) : T{};
    else if constexpr (complex<T>) return T(static_cast<T::value_type>(options.extrapolation_value));
    else
    {
        if (crops(options) && options.extrapolation_value != 0)
            check.fail(invalid_argument, "extrapolation_value must be 0 for elements that are not numbers");
        return all_zero<T>();
    }
}

template <class T>
void run_resize(destination out, argument x, const resize_options& options)
{
    checker check{"resize"};
    input source(check, x);
    resize_geometry geometry;
    const dims shape = resized(check, geometry, source.shape(), options);
    const resampler run = resampler_for<T>(check, options);
    const T outside = outside_value<T>(check, options);
    write_apart(out(check, shape), {&source}, [&](const strided& to) {
        if (crops(options)) resample_region(run, to, source.box(), geometry, &outside);
        else resample(run, to, source.box(), geometry);
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Resamples `x` to other extents. `nearest` takes any element type; `linear` and `cubic` take real floats, and 8- and
/// 16-bit integers.
///
///     weft::resize(frame, {.sizes = {384, 640}, .axes = {0, 1}, .mode = weft::resize_mode::linear})
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> resize(const X& x, const resize_options& options)
{
    return detail::returned<detail::element_of<X>>(detail::run_resize<detail::element_of<X>>, x, options);
}

template <tensor Out, tensor X>
void resize_into(Out&& out, const X& x, const resize_options& options)
{
    detail::require_same_elements<Out, X>();
    detail::run_resize<detail::element_of<X>>(detail::into<Out>(out), x, options);
}
}  // namespace weft::inline WEFT_ISA
