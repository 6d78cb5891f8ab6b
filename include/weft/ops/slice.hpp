// Views of part of a tensor.
#pragma once

#include <optional>
#include <vector>

#include "weft/infer/slice.hpp"
#include "weft/ops/borrowing.hpp"

namespace weft::detail
{
/// What `split` and `unstack` return. A piece of a temporary list is a temporary too, so that `=` writes through it, as
/// through any temporary view. A plain vector's element would be rebound, and the write lost.
template <class Piece>
class pieces : public std::vector<Piece>
{
    using list = std::vector<Piece>;

public:
    using list::list;
    using list::operator=;

    Piece& operator[](std::size_t i) & { return list::operator[](i); }
    const Piece& operator[](std::size_t i) const& { return list::operator[](i); }
    Piece operator[](std::size_t i) && { return list::operator[](i); }

    Piece& at(std::size_t i) & { return list::at(i); }
    const Piece& at(std::size_t i) const& { return list::at(i); }
    Piece at(std::size_t i) && { return list::at(i); }

    Piece& front() & { return list::front(); }
    const Piece& front() const& { return list::front(); }
    Piece front() && { return list::front(); }

    Piece& back() & { return list::back(); }
    const Piece& back() const& { return list::back(); }
    Piece back() && { return list::back(); }
};
}  // namespace weft::detail

namespace weft::inline WEFT_ISA
{
/// The box from `starts` to before `limits`, taking every `strides[axis]`th element. It must lie inside `x`.
///
///     weft::slice(image, {0, 0}, {4, 6}, {1, 2})   // shape [4, 3]
template <tensor X>
[[nodiscard]] auto slice(X&& x, const dims& starts, const dims& limits, const dims& strides = {})
{
    return detail::lazy_view("slice", std::forward<X>(x), detail::sliced, starts, limits, strides);
}

/// Python's `start:stop:step` on one axis: negative ends count from the back, and ends outside are clamped.
///
///     weft::slice_axis(x, 1, 1, std::nullopt)   // x[:, 1:]
template <tensor X>
[[nodiscard]] auto slice_axis(X&& x, detail::integer axis, std::optional<detail::integer> start,
                              std::optional<detail::integer> stop, detail::integer step = 1)
{
    return detail::lazy_view("slice_axis", std::forward<X>(x), detail::sliced_axis, axis, start, stop, step);
}

/// The same on each of `axes`. An empty list of ends leaves them all open.
///
///     weft::slice_axes(x, {0, 2}, {1, std::nullopt}, {-1, std::nullopt}, {1, -1})   // x[1:-1, :, ::-1]
template <tensor X>
[[nodiscard]] auto slice_axes(X&& x, const dims& axes, const detail::slice_ends& starts,
                              const detail::slice_ends& stops, const dims& steps = {})
{
    return detail::lazy_view("slice_axes", std::forward<X>(x), detail::sliced_axes, axes, starts, stops, steps);
}

/// The slice at `index` along `axis`, without that axis.
template <tensor X>
[[nodiscard]] auto select(X&& x, detail::integer axis, detail::integer index)
{
    return detail::lazy_view("select", std::forward<X>(x), detail::selected, axis, index);
}

/// Consecutive pieces along `axis`. `parts` lists their extents, which add up to that of `x`, or is their number.
///
///     weft::split(projected, 3, -1)   // queries, keys and values
template <tensor X>
[[nodiscard]] auto split(X&& x, const detail::one_or_more& parts, detail::integer axis)
{
    detail::checker check{"split"};
    const auto whole = detail::lazy_operand(check, std::forward<X>(x));
    const detail::partition cut = split_sizes(check, whole.extents(), parts, axis);
    detail::pieces<std::remove_const_t<decltype(whole)>> pieces;
    pieces.reserve(cut.sizes.size());
    detail::index first = 0;
    for (const detail::index size : cut.sizes)
    {
        pieces.push_back(weft::slice_axis(whole, cut.axis, first, first + size));
        first += size;
    }
    return pieces;
}

/// Every slice along `axis`, each without that axis.
template <tensor X>
[[nodiscard]] auto unstack(X&& x, detail::integer axis)
{
    detail::checker check{"unstack"};
    const auto whole = detail::lazy_operand(check, std::forward<X>(x));
    const std::size_t count = whole.shape(unstack_axis(check, whole.extents(), axis));
    detail::pieces<std::remove_const_t<decltype(whole)>> slices;
    slices.reserve(count);
    while (slices.size() < count) slices.push_back(weft::select(whole, axis, slices.size()));
    return slices;
}

/// Every window of `sizes` along `axes`, `steps` apart, read-only. The axes within a window come last.
///
///     weft::sliding_windows(image, {0, 1}, {8, 8}, {4, 4})   // [rows, columns, 8, 8]
template <tensor X>
[[nodiscard]] auto sliding_windows(X&& x, const dims& axes, const dims& sizes, const dims& steps = {})
{
    return detail::lazy_multiple("sliding_windows", std::forward<X>(x), detail::windowed, axes, sizes, steps);
}

WEFT_BORROWING_TWIN(slice, (const dims& starts, const dims& limits, const dims& strides = {}),
                    (starts, limits, strides))
WEFT_BORROWING_TWIN(slice_axis,
                    (detail::integer axis, std::optional<detail::integer> start, std::optional<detail::integer> stop,
                     detail::integer step = 1),
                    (axis, start, stop, step))
WEFT_BORROWING_TWIN(slice_axes,
                    (const dims& axes, const detail::slice_ends& starts, const detail::slice_ends& stops,
                     const dims& steps = {}),
                    (axes, starts, stops, steps))
WEFT_BORROWING_TWIN(select, (detail::integer axis, detail::integer index), (axis, index))
WEFT_BORROWING_TWIN(split, (const detail::one_or_more& parts, detail::integer axis), (parts, axis))
WEFT_BORROWING_TWIN(unstack, (detail::integer axis), (axis))
WEFT_BORROWING_TWIN(sliding_windows, (const dims& axes, const dims& sizes, const dims& steps = {}),
                    (axes, sizes, steps))
}  // namespace weft::inline WEFT_ISA
