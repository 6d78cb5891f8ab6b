// Read-only views that show each element many times.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/infer/broadcast.hpp"

namespace weft::inline WEFT_ISA
{
/// `x` widened to `shape` by NumPy's rule: axes are matched from the last, and an extent of 1 stretches.
template <tensor X>
auto broadcast(X&& x, const dims& shape)
{
    return detail::multiplied("broadcast", std::forward<X>(x), detail::broadcast_to, shape);
}

/// `x` widened to `shape`, with its axis `i` as axis `axes[i]`.
///
///     weft::broadcast_in_dim(bias, {n, c, h, w}, {1})
template <tensor X>
auto broadcast_in_dim(X&& x, const dims& shape, const dims& axes)
{
    return detail::multiplied("broadcast_in_dim", std::forward<X>(x), detail::broadcast_onto, shape, axes);
}

/// `x`, `extent` times along a new axis.
template <tensor X>
auto broadcast_along_axis(X&& x, detail::integer axis, detail::integer extent)
{
    return detail::multiplied("broadcast_along_axis", std::forward<X>(x), detail::broadcast_along, axis, extent);
}
}  // namespace weft::inline WEFT_ISA
