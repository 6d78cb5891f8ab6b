// Views that reorder axes or reverse them.
#pragma once

#include "weft/infer/permute.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft::inline WEFT_ISA
{
/// `x` backwards along each of `axes`.
///
///     weft::reverse(bgr, -1)   // RGB
template <tensor X>
[[nodiscard]] auto reverse(X&& x, const detail::one_or_more& axes)
{
    return detail::lazy_view("reverse", std::forward<X>(x), detail::reversed, axes.list);
}

/// NumPy's name for `reverse`.
template <tensor X>
[[nodiscard]] auto flip(X&& x, const detail::one_or_more& axes)
{
    return detail::lazy_view("flip", std::forward<X>(x), detail::reversed, axes.list);
}

/// `x` backwards along every axis.
template <tensor X>
[[nodiscard]] auto flip(X&& x)
{
    return detail::lazy_view("flip", std::forward<X>(x), detail::flipped);
}

/// Axis `i` of the result is axis `permutation[i]` of `x`.
///
///     weft::transpose(image, {2, 0, 1})   // channels first
template <tensor X>
[[nodiscard]] auto transpose(X&& x, const dims& permutation)
{
    return detail::lazy_view("transpose", std::forward<X>(x), detail::permuted, permutation);
}

/// `x` with its axes in reverse order.
template <tensor X>
[[nodiscard]] auto transpose(X&& x)
{
    return detail::lazy_view("transpose", std::forward<X>(x), detail::transposed);
}

/// The array API's name for `transpose`.
template <tensor X>
[[nodiscard]] auto permute_dims(X&& x, const dims& permutation)
{
    return detail::lazy_view("permute_dims", std::forward<X>(x), detail::permuted, permutation);
}

/// `x` with two axes exchanged.
template <tensor X>
[[nodiscard]] auto swapaxes(X&& x, detail::integer a, detail::integer b)
{
    return detail::lazy_view("swapaxes", std::forward<X>(x), detail::swapped, a, b);
}

/// `x` with each axis `source[i]` moved to `destination[i]`, and the others in their order.
template <tensor X>
[[nodiscard]] auto moveaxis(X&& x, const dims& source, const dims& destination)
{
    return detail::lazy_view("moveaxis", std::forward<X>(x), detail::moved, source, destination);
}

template <tensor X, std::integral From, std::integral To>
[[nodiscard]] auto moveaxis(X&& x, From source, To destination)
{
    return weft::moveaxis(std::forward<X>(x), dims{source}, dims{destination});
}

WEFT_BORROWING_TWIN(reverse, (const detail::one_or_more& axes), (axes))
WEFT_BORROWING_TWIN(flip, (const detail::one_or_more& axes), (axes))
WEFT_BORROWING_TWIN(flip, (), ())
WEFT_BORROWING_TWIN(transpose, (const dims& permutation), (permutation))
WEFT_BORROWING_TWIN(transpose, (), ())
WEFT_BORROWING_TWIN(permute_dims, (const dims& permutation), (permutation))
WEFT_BORROWING_TWIN(swapaxes, (detail::integer a, detail::integer b), (a, b))
WEFT_BORROWING_TWIN(moveaxis, (const dims& source, const dims& destination), (source, destination))
WEFT_BORROWING_TWIN(moveaxis, (std::integral auto source, std::integral auto destination), (source, destination))
}  // namespace weft::inline WEFT_ISA
