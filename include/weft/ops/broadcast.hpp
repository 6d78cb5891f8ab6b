// Read-only views that show each element many times.
#pragma once

#include "weft/infer/broadcast.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft::inline WEFT_ISA
{
/// `x` widened to `shape` by NumPy's rule: axes are matched from the last, and an extent of 1 stretches.
template <tensor X>
[[nodiscard]] auto broadcast(X&& x, const dims& shape)
{
    return detail::lazy_multiple("broadcast", std::forward<X>(x), detail::broadcast_to, shape);
}

/// `x` widened to `shape`, with its axis `i` as axis `axes[i]`.
///
///     weft::broadcast_in_dim(bias, {n, c, h, w}, {1})
template <tensor X>
[[nodiscard]] auto broadcast_in_dim(X&& x, const dims& shape, const dims& axes)
{
    return detail::lazy_multiple("broadcast_in_dim", std::forward<X>(x), detail::broadcast_onto, shape, axes);
}

/// `x`, `extent` times along a new axis.
template <tensor X>
[[nodiscard]] auto broadcast_along_axis(X&& x, detail::integer axis, detail::integer extent)
{
    return detail::lazy_multiple("broadcast_along_axis", std::forward<X>(x), detail::broadcast_along, axis, extent);
}

WEFT_BORROWING_TWIN(broadcast, (const dims& shape), (shape))
WEFT_BORROWING_TWIN(broadcast_in_dim, (const dims& shape, const dims& axes), (shape, axes))
WEFT_BORROWING_TWIN(broadcast_along_axis, (detail::integer axis, detail::integer extent), (axis, extent))
}  // namespace weft::inline WEFT_ISA
