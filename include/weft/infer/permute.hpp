// Rules for the views that reorder axes or reverse them.
#pragma once

#include <utility>

#include "weft/infer/layout.hpp"
#include "weft/infer/lists.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr layout reversed(checker& check, const layout& x, const dims& axes)
{
    layout mirrored = x;
    for (const index axis : check.axes("axes", axes, x.rank()))
        mirrored.narrow(at(axis), x.shape[at(axis)] - 1, x.shape[at(axis)], -1);
    return mirrored;
}

constexpr layout flipped(checker& check, const layout& x) { return reversed(check, x, all_axes(x.rank())); }

constexpr layout permuted(checker& check, const layout& x, const dims& permutation)
{
    layout reordered{.offset = x.offset};
    if (check.length("permutation", permutation, x.rank()))
        for (const index axis : check.axes("permutation", permutation, x.rank())) reordered.add_axis_of(x, at(axis));
    return reordered;
}

constexpr layout transposed(checker& /*check*/, const layout& x)
{
    layout reordered{.offset = x.offset};
    for (std::size_t axis = x.rank(); axis-- > 0;) reordered.add_axis_of(x, axis);
    return reordered;
}

constexpr layout swapped(checker& check, const layout& x, index first, index second)
{
    const std::size_t a = check.axis(first, x.rank());
    const std::size_t b = check.axis(second, x.rank());
    if (check.failed()) return {};
    layout reordered = x;
    std::swap(reordered.shape[a], reordered.shape[b]);
    std::swap(reordered.strides[a], reordered.strides[b]);
    return reordered;
}

constexpr layout moved(checker& check, const layout& x, const dims& source, const dims& destination)
{
    const dims from = check.axes("source", source, x.rank());
    const dims to = check.axes("destination", destination, x.rank());
    if (!check.length("destination", destination, source.size())) return {};
    dims permutation = dims::filled(x.rank(), -1);
    for (std::size_t i = 0; i < from.size(); ++i) permutation[at(to[i])] = from[i];
    const axis_set placed(from);
    layout reordered{.offset = x.offset};
    for (std::size_t axis = 0, next = 0; axis < x.rank(); ++axis)
    {
        while (permutation[axis] < 0 && placed.has(next)) ++next;
        reordered.add_axis_of(x, permutation[axis] < 0 ? next++ : at(permutation[axis]));
    }
    return reordered;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> reverse(const dims& x, const detail::one_or_more& axes)
{
    return detail::inferred_view("reverse", x, detail::reversed, axes.list);
}

constexpr result<dims> flip(const dims& x) { return detail::inferred_view("flip", x, detail::flipped); }

constexpr result<dims> flip(const dims& x, const detail::one_or_more& axes)
{
    return detail::inferred_view("flip", x, detail::reversed, axes.list);
}

constexpr result<dims> transpose(const dims& x) { return detail::inferred_view("transpose", x, detail::transposed); }

constexpr result<dims> transpose(const dims& x, const dims& permutation)
{
    return detail::inferred_view("transpose", x, detail::permuted, permutation);
}

constexpr result<dims> permute_dims(const dims& x, const dims& permutation)
{
    return detail::inferred_view("permute_dims", x, detail::permuted, permutation);
}

constexpr result<dims> swapaxes(const dims& x, detail::integer a, detail::integer b)
{
    return detail::inferred_view("swapaxes", x, detail::swapped, a, b);
}

constexpr result<dims> moveaxis(const dims& x, const dims& source, const dims& destination)
{
    return detail::inferred_view("moveaxis", x, detail::moved, source, destination);
}

template <std::integral From, std::integral To>
constexpr result<dims> moveaxis(const dims& x, From source, To destination)
{
    return infer::moveaxis(x, dims{source}, dims{destination});
}
}  // namespace weft::infer::inline WEFT_ISA
