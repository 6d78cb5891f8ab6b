// Views that regroup the same elements into other axes.
#pragma once

#include "weft/infer/reshape.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft::detail::inline WEFT_ISA
{
// Defined in pipeline/views.hpp.
template <class T, class Borrows>
pipeline<T, Borrows> regrouped(checker& check, const pipeline<T, Borrows>& source, const dims& shape, order reading);

/// `source` in another shape of as many elements: in place if strides can express that, or else as a copy.
template <class T>
view<const T> regrouped(checker& check, const view<T>& source, const dims& shape, order reading)
{
    check.shape(shape, width_of<T>);
    if (regrouped_strides(detail::layout_of(check, source), shape, reading))
        return detail::rearranged(check.op(), source, reshaped, shape, reading);

    // An array of one axis is laid out alike whatever xtensor's default layout is.
    const auto line = detail::view_of(detail::allocate<std::remove_const_t<T>>(check, {element_count(shape)}));
    auto copy = detail::rearranged(check.op(), line, reshaped, source.extents(), reading);
    const bool is_live = source.owner().get() != &private_elements || note_read(source.origin());
    detail::assign_in_shape(copy, source);
    if (is_live) note_result(check.op(), line.origin(), element_count(shape) * width_of<T>);
    return detail::rearranged(check.op(), line, reshaped, shape, reading);
}

/// A tensor whose type shows it to be row-major and without gaps, so that no row-major reshape of it is a copy.
template <class X>
concept row_major_in_memory = strided_in_memory<X> && std::remove_cvref_t<X>::contiguous_layout
                              && std::remove_cvref_t<X>::static_layout == xt::layout_type::row_major;

/// `x` in row-major order, in the shape that `rule(check, extents)` gives.
template <class X, class Rule>
auto regrouped_by_rows(const char* op, X&& x, const Rule& rule)
{
    checker check{op};
    const auto source = detail::lazy_operand(check, std::forward<X>(x));
    const dims shape = rule(check, source.extents());
    if constexpr (!row_major_in_memory<X>) return detail::regrouped(check, source, shape, order::row_major);
    else
    {
        check.shape(shape, width_of<element_of<X>>);
        return detail::rearranged(op, source, reshaped, shape, order::row_major);
    }
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// As `reshape`, but refuses to copy, so that writing to the result always reaches `x`.
template <tensor X>
[[nodiscard]] auto reshape_view(X&& x, const dims& shape, order reading = order::row_major)
{
    if constexpr (detail::piped<X>)  // through which nothing can be written
    {
        detail::checker check{"reshape_view"};
        const auto source = detail::pipeline_of(check, x);
        return detail::regrouped(check, source, resolved_shape(check, source.extents(), shape), reading);
    }
    else return detail::lazy_view("reshape_view", std::forward<X>(x), detail::reshaped, shape, reading);
}

/// The elements of `x` in another shape, which may have one -1. Where no strides can express that, the result is a
/// view of a copy that it owns. So it is read-only, unless `x` is a row-major container.
template <tensor X>
[[nodiscard]] auto reshape(X&& x, const dims& shape)
{
    return detail::regrouped_by_rows("reshape", std::forward<X>(x), [&](detail::checker& check, const dims& extents) {
        return resolved_shape(check, extents, shape);
    });
}

/// The same in either order, which is always read-only.
template <tensor X>
[[nodiscard]] auto reshape(X&& x, const dims& shape, order reading)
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
    return detail::regrouped_by_rows("flatten", std::forward<X>(x), [&](detail::checker& check, const dims& extents) {
        return flattened(check, extents, detail::integer(axis)...);
    });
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
WEFT_BORROWING_TWIN(reshape, (const dims& shape), (shape))
WEFT_BORROWING_TWIN(reshape, (const dims& shape, order reading), (shape, reading))
WEFT_BORROWING_TWIN(flatten, (std::integral auto... axis), (axis...))
WEFT_BORROWING_TWIN(squeeze, (const detail::one_or_more& axes), (axes))
WEFT_BORROWING_TWIN(squeeze, (), ())
WEFT_BORROWING_TWIN(expand_dims, (const detail::one_or_more& axes), (axes))
}  // namespace weft::inline WEFT_ISA
