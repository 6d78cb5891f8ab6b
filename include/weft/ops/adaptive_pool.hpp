// PyTorch's adaptive pools, over [N, C, spatial...] with any strides.
#pragma once

#include "weft/kernel/reduce.hpp"
#include "weft/ops/element_types.hpp"
#include "weft/ops/resampling.hpp"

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

template <class T, resize_filter Filter>
struct adapting : resampling
{
    adapting(checker& check, const dims& x, const dims& sizes)
    {
        extents = adapted(check, geometry, x, sizes, Filter);
        if constexpr (Filter == resize_filter::mean)
        {
            if constexpr (require_fractions<T>()) resample = pool_adaptively<T, kernel::reduction::mean>;
        }
        else if constexpr (require_order<T>()) resample = pool_adaptively<kernel::plain<T>, kernel::reduction::amax>;
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The means of windows that take the spatial extents to `sizes`. Output `i` of `m` covers the inputs from
/// `floor(i * n / m)` up to `ceil((i + 1) * n / m)`.
///
///     weft::adaptive_average_pool(features, {6, 6})
template <tensor X>
[[nodiscard]] auto adaptive_average_pool(const X& x, const dims& sizes)
{
    return detail::apply<detail::adapting<detail::element_of<X>, detail::resize_filter::mean>>(
        "adaptive_average_pool", detail::to_result, x)(sizes);
}

template <tensor Out, tensor X>
void adaptive_average_pool_into(Out&& out, const X& x, const dims& sizes)
{
    detail::apply<detail::adapting<detail::element_of<X>, detail::resize_filter::mean>>(
        "adaptive_average_pool", std::forward<Out>(out), x)(sizes);
}

/// The greatest elements of the same windows. NaN propagates.
template <tensor X>
[[nodiscard]] auto adaptive_max_pool(const X& x, const dims& sizes)
{
    return detail::apply<detail::adapting<detail::element_of<X>, detail::resize_filter::maximum>>(
        "adaptive_max_pool", detail::to_result, x)(sizes);
}

template <tensor Out, tensor X>
void adaptive_max_pool_into(Out&& out, const X& x, const dims& sizes)
{
    detail::apply<detail::adapting<detail::element_of<X>, detail::resize_filter::maximum>>(
        "adaptive_max_pool", std::forward<Out>(out), x)(sizes);
}
}  // namespace weft::inline WEFT_ISA
