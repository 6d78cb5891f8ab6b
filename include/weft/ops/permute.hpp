// Views that reorder axes or reverse them.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/infer/permute.hpp"

namespace weft::inline WEFT_ISA
{
/// `x` backwards along each of `axes`.
///
///     weft::reverse(bgr, {-1})   // RGB
template <tensor X>
auto reverse(X&& x, const dims& axes)
{
    return detail::rearranged("reverse", std::forward<X>(x), detail::reversed, axes);
}

/// NumPy's name for `reverse`.
template <tensor X>
auto flip(X&& x, const dims& axes)
{
    return detail::rearranged("flip", std::forward<X>(x), detail::reversed, axes);
}

/// `x` backwards along every axis.
template <tensor X>
auto flip(X&& x)
{
    return detail::rearranged("flip", std::forward<X>(x), detail::flipped);
}

/// Axis `i` of the result is axis `permutation[i]` of `x`.
///
///     weft::transpose(image, {2, 0, 1})   // channels first
template <tensor X>
auto transpose(X&& x, const dims& permutation)
{
    return detail::rearranged("transpose", std::forward<X>(x), detail::permuted, permutation);
}

/// `x` with its axes in reverse order.
template <tensor X>
auto transpose(X&& x)
{
    return detail::rearranged("transpose", std::forward<X>(x), detail::transposed);
}

/// The array API's name for `transpose`.
template <tensor X>
auto permute_dims(X&& x, const dims& permutation)
{
    return detail::rearranged("permute_dims", std::forward<X>(x), detail::permuted, permutation);
}

/// `x` with two axes exchanged.
template <tensor X>
auto swapaxes(X&& x, detail::integer a, detail::integer b)
{
    return detail::rearranged("swapaxes", std::forward<X>(x), detail::swapped, a, b);
}

/// `x` with each axis `source[i]` moved to `destination[i]`, and the others in their order.
template <tensor X>
auto moveaxis(X&& x, const dims& source, const dims& destination)
{
    return detail::rearranged("moveaxis", std::forward<X>(x), detail::moved, source, destination);
}

template <tensor X, std::integral From, std::integral To>
auto moveaxis(X&& x, From source, To destination)
{
    return weft::moveaxis(std::forward<X>(x), dims{source}, dims{destination});
}
}  // namespace weft::inline WEFT_ISA
