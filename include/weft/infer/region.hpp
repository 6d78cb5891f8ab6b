// Boxes of a tensor's elements. A box rule says which boxes of an operation's inputs a box of its result needs.
#pragma once

#include <algorithm>

#include "weft/infer/layout.hpp"
#include "weft/infer/window.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `shape` elements from `first` on.
struct region
{
    dims first;
    dims shape;

    friend constexpr bool operator==(const region&, const region&) = default;

    constexpr std::size_t rank() const noexcept { return shape.size(); }
    constexpr index count() const noexcept { return element_count(shape); }
    constexpr interval along(std::size_t axis) const noexcept { return {first[axis], shape[axis]}; }

    constexpr void set(std::size_t axis, interval range) noexcept
    {
        first[axis] = range.first;
        shape[axis] = range.count;
    }

    constexpr void add_axis(interval range)
    {
        first.push_back(range.first);
        shape.push_back(range.count);
    }
};

constexpr region all_of(const dims& shape) { return {dims::filled(shape.size(), 0), shape}; }

/// The least interval that holds both.
constexpr interval hull(interval a, interval b) noexcept
{
    const index first = smaller(a.first, b.first);
    return {first, larger(a.end(), b.end()) - first};
}

constexpr interval common_part(interval a, interval b) noexcept
{
    const index first = larger(a.first, b.first);
    return {first, larger(smaller(a.end(), b.end()) - first, 0)};
}

/// Which of some pieces that follow each other hold the elements `wanted`. `starts` has where each begins, and the end.
constexpr interval pieces_holding(interval wanted, const dims& starts) noexcept
{
    const auto piece_at = [&](index place) {
        return std::upper_bound(starts.begin(), starts.end(), place) - starts.begin() - 1;
    };
    const index first = piece_at(wanted.first);
    return {first, piece_at(wanted.end() - 1) + 1 - first};
}

/// The box rule where axis `i` of the result runs along `axes[i]` of an input, if that is not negative. All of the
/// input's other axes are needed.
constexpr region mapped_part(const dims& input, const dims& axes, const region& box)
{
    region part = all_of(input);
    for (std::size_t axis = 0; axis < box.rank(); ++axis)
        if (axes[axis] >= 0) part.set(at(axes[axis]), box.along(axis));
    return part;
}
}  // namespace weft::detail::inline WEFT_ISA
