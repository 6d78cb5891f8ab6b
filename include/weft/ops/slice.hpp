// Views of part of a tensor.
#pragma once

#include <optional>
#include <vector>

#include "weft/expr/as_view.hpp"
#include "weft/infer/slice.hpp"

namespace weft::inline WEFT_ISA
{
/// The box from `starts` to before `limits`, taking every `strides[axis]`th element. It must lie inside `x`.
///
///     weft::slice(image, {0, 0}, {4, 6}, {1, 2})   // shape [4, 3]
template <tensor X>
auto slice(X&& x, const dims& starts, const dims& limits, const dims& strides = {})
{
    return detail::rearranged("slice", std::forward<X>(x), detail::sliced, starts, limits, strides);
}

/// Python's `start:stop:step` on one axis: negative ends count from the back, and ends outside are clamped.
///
///     weft::slice_axis(x, 1, 1, std::nullopt)   // x[:, 1:]
template <tensor X>
auto slice_axis(X&& x, detail::integer axis, std::optional<detail::integer> start, std::optional<detail::integer> stop,
                detail::integer step = 1)
{
    return detail::rearranged("slice_axis", std::forward<X>(x), detail::sliced_axis, axis, start, stop, step);
}

/// The slice at `index` along `axis`, without that axis.
template <tensor X>
auto select(X&& x, detail::integer axis, detail::integer index)
{
    return detail::rearranged("select", std::forward<X>(x), detail::selected, axis, index);
}

/// Consecutive pieces along `axis`, whose extents `sizes` add up to that of `x`.
template <tensor X>
auto split(X&& x, const dims& sizes, detail::integer axis)
{
    detail::checker check{"split"};
    const auto whole = weft::as_view(std::forward<X>(x));
    const std::size_t cut = split_axis(check, whole.extents(), sizes, axis);
    std::vector<std::remove_const_t<decltype(whole)>> pieces;
    pieces.reserve(sizes.size());
    detail::index first = 0;
    for (const detail::index size : sizes)
    {
        pieces.push_back(weft::slice_axis(whole, cut, first, first + size));
        first += size;
    }
    return pieces;
}

/// Every slice along `axis`, each without that axis.
template <tensor X>
auto unstack(X&& x, detail::integer axis)
{
    detail::checker check{"unstack"};
    const auto whole = weft::as_view(std::forward<X>(x));
    const std::size_t count = whole.shape(unstack_axis(check, whole.extents(), axis));
    std::vector<std::remove_const_t<decltype(whole)>> slices;
    slices.reserve(count);
    while (slices.size() < count) slices.push_back(weft::select(whole, axis, slices.size()));
    return slices;
}

/// Every window of `sizes` along `axes`, `steps` apart, read-only. The axes within a window come last.
///
///     weft::sliding_windows(image, {0, 1}, {8, 8}, {4, 4})   // [rows, columns, 8, 8]
template <tensor X>
auto sliding_windows(X&& x, const dims& axes, const dims& sizes, const dims& steps = {})
{
    return detail::multiplied("sliding_windows", std::forward<X>(x), detail::windowed, axes, sizes, steps);
}
}  // namespace weft::inline WEFT_ISA
