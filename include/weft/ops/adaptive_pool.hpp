// PyTorch's adaptive pools, over [N, C, spatial...] with any strides.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/kernel/reduce.hpp"
#include "weft/ops/element_types.hpp"
#include "weft/ops/resize.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A pool that leaves each axis as it is, or with one output, is a reduction.
template <class T, kernel::reduction Kind>
void pool_adaptively(const strided& out, const strided& x, const resize_geometry& geometry)
{
    for (const axis_scaling& axis : geometry.axes)
    {
        if (axis.outputs == 1 || axis.outputs == axis.extent) continue;
        if constexpr (Kind == kernel::reduction::mean) return kernel::adaptive_average_pool<T>(out, x, geometry);
        else return kernel::adaptive_max_pool<T>(out, x, geometry);
    }
    strided terms = x;
    // NOLINTNEXTLINE(google-readability-casting): there is no cast; it takes the template argument for one
    kernel::reduce<T, Kind>(out, {{&terms, 1}, nullptr, x.width}, ties::first);
}

inline void run_adaptive_pool(const char* op, resize_filter filter, resampler run, destination out, argument x,
                              const dims& sizes)
{
    checker check{op};
    input source(check, x);
    resize_geometry geometry;
    const dims shape = adapted(check, geometry, source.shape(), sizes, filter);
    write_apart(out(check, shape), {&source}, [&](const strided& to) { resample(run, to, source.box(), geometry); });
}

template <class T>
void run_adaptive_average_pool(destination out, argument x, const dims& sizes)
{
    if constexpr (require_fractions<T>())
        run_adaptive_pool("adaptive_average_pool", resize_filter::mean, pool_adaptively<T, kernel::reduction::mean>,
                          out, x, sizes);
}

template <class T>
void run_adaptive_max_pool(destination out, argument x, const dims& sizes)
{
    if constexpr (require_order<T>())
        run_adaptive_pool("adaptive_max_pool", resize_filter::maximum,
                          pool_adaptively<kernel::plain<T>, kernel::reduction::amax>, out, x, sizes);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The means of windows that take the spatial extents to `sizes`. Output `i` of `m` covers the inputs from
/// `floor(i * n / m)` up to `ceil((i + 1) * n / m)`.
///
///     weft::adaptive_average_pool(features, {6, 6})
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> adaptive_average_pool(const X& x, const dims& sizes)
{
    return detail::returned<detail::element_of<X>>(detail::run_adaptive_average_pool<detail::element_of<X>>, x, sizes);
}

template <tensor Out, tensor X>
void adaptive_average_pool_into(Out&& out, const X& x, const dims& sizes)
{
    detail::require_same_elements<Out, X>();
    detail::run_adaptive_average_pool<detail::element_of<X>>(detail::into<Out>(out), x, sizes);
}

/// The greatest elements of the same windows. NaN propagates.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> adaptive_max_pool(const X& x, const dims& sizes)
{
    return detail::returned<detail::element_of<X>>(detail::run_adaptive_max_pool<detail::element_of<X>>, x, sizes);
}

template <tensor Out, tensor X>
void adaptive_max_pool_into(Out&& out, const X& x, const dims& sizes)
{
    detail::require_same_elements<Out, X>();
    detail::run_adaptive_max_pool<detail::element_of<X>>(detail::into<Out>(out), x, sizes);
}
}  // namespace weft::inline WEFT_ISA
