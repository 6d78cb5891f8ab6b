// Views that regroup the same elements into other axes.
#pragma once

#include "weft/infer/reshape.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft::detail::inline WEFT_ISA
{
// Defined in pipeline/stages/views.hpp.
template <class T>
pipeline<T> regrouped(checker& check, const pipeline<T>& source, const dims& shape, order reading);

/// `source` in another shape of as many elements: in place if strides can express that, or else as a copy.
template <class T>
view<T> regrouped(checker& check, const view<T>& source, const dims& shape, order reading)
{
    check.shape(shape, width_of<T>);
    if (regrouped_strides(detail::layout_of(check, source), shape, reading))
        return detail::rearranged(check.op(), source, reshaped, shape, reading);

    // An array of one axis is laid out alike whatever xtensor's default layout is.
    const auto line = detail::view_of(detail::allocate<std::remove_const_t<T>>(check, {element_count(shape)}));
    auto copy = detail::rearranged(check.op(), line, reshaped, source.extents(), reading);
    detail::assign_in_shape(copy, source);
    return detail::rearranged(check.op(), line, reshaped, shape, reading);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// As `reshape`, but refuses to copy, so that writing to the result always reaches `x`.
template <tensor X>
[[nodiscard]] auto reshape_view(X&& x, const dims& shape, order reading = order::row_major)
{
    return detail::lazy_view("reshape_view", std::forward<X>(x), detail::reshaped, shape, reading);
}

/// The elements of `x` in another shape, which may have one -1. Where no strides can express that, the result is a
/// view of a copy that it owns.
template <tensor X>
[[nodiscard]] auto reshape(X&& x, const dims& shape, order reading = order::row_major)
{
    detail::checker check{"reshape"};
    const auto source = detail::lazy_operand(check, std::forward<X>(x));
    return detail::regrouped(check, source, resolved_shape(check, source.extents(), shape), reading);
}

/// A `reshape` to one axis or, given an `axis`, to ONNX's matrix, whose rows take the axes before that one.
///
///     weft::flatten(features, 1)   // [N, C * H * W]
template <tensor X, std::integral... Axis>
    requires(sizeof...(Axis) <= 1)  // as a pack, it yields to xt::flatten in a call that finds both
[[nodiscard]] auto flatten(X&& x, Axis... axis)
{
    detail::checker check{"flatten"};
    const auto source = detail::lazy_operand(check, std::forward<X>(x));
    const dims shape = flattened(check, source.extents(), detail::integer(axis)...);
    return detail::regrouped(check, source, shape, order::row_major);
}

/// `x` without `axes`, which must have extent 1.
template <tensor X>
[[nodiscard]] auto squeeze(X&& x, const detail::one_or_more& axes)
{
    return detail::lazy_view("squeeze", std::forward<X>(x), detail::squeezed, axes.list);
}

/// `x` without any axis of extent 1.
template <tensor X>
[[nodiscard]] auto squeeze(X&& x)
{
    return detail::lazy_view("squeeze", std::forward<X>(x), detail::squeezed_fully);
}

/// `x` with new axes of extent 1, at these positions of the result.
template <tensor X>
[[nodiscard]] auto expand_dims(X&& x, const detail::one_or_more& axes)
{
    return detail::lazy_view("expand_dims", std::forward<X>(x), detail::expanded, axes.list);
}

WEFT_BORROWING_TWIN(reshape_view, (const dims& shape, order reading = order::row_major), (shape, reading))
WEFT_BORROWING_TWIN(reshape, (const dims& shape, order reading = order::row_major), (shape, reading))
WEFT_BORROWING_TWIN(flatten, (std::integral auto... axis), (axis...))
WEFT_BORROWING_TWIN(squeeze, (const detail::one_or_more& axes), (axes))
WEFT_BORROWING_TWIN(squeeze, (), ())
WEFT_BORROWING_TWIN(expand_dims, (const detail::one_or_more& axes), (axes))
}  // namespace weft::inline WEFT_ISA
