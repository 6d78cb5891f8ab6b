// Views that regroup the same elements into other axes.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/infer/reshape.hpp"
#include "weft/ops/permute.hpp"

namespace weft::inline WEFT_ISA
{
/// As `reshape`, but refuses to copy, so that writing to the result always reaches `x`.
template <tensor X>
auto reshape_view(X&& x, const dims& shape, order reading = order::row_major)
{
    return detail::rearranged("reshape_view", std::forward<X>(x), detail::reshaped, shape, reading);
}

/// The elements of `x` in another shape, which may have one -1. Where no strides can express that, the result is a
/// view of a copy that it owns.
template <tensor X>
auto reshape(X&& x, const dims& shape, order reading = order::row_major)
{
    detail::checker check{"reshape"};
    auto source = weft::as_view(std::forward<X>(x));
    const dims resolved = resolved_shape(check, source.extents(), shape);
    check.shape(resolved, detail::width_of<detail::element_of<X>>);
    if (!regrouped_strides(detail::layout_of(check, source), resolved, reading))
    {
        if (reading == order::row_major) source = weft::as_view(weft::eval(source));
        else source = weft::transpose(weft::eval(weft::transpose(source)));
    }
    return weft::reshape_view(source, resolved, reading);
}

/// `x` without `axes`, which must have extent 1.
template <tensor X>
auto squeeze(X&& x, const dims& axes)
{
    return detail::rearranged("squeeze", std::forward<X>(x), detail::squeezed, axes);
}

/// `x` without any axis of extent 1.
template <tensor X>
auto squeeze(X&& x)
{
    return detail::rearranged("squeeze", std::forward<X>(x), detail::squeezed_fully);
}

/// `x` with new axes of extent 1, at these positions of the result.
template <tensor X>
auto expand_dims(X&& x, const dims& axes)
{
    return detail::rearranged("expand_dims", std::forward<X>(x), detail::expanded, axes);
}
}  // namespace weft::inline WEFT_ISA
