// Boxes of a tensor's elements. A box rule says which boxes of an operation's inputs a box of its result needs.
#pragma once

#include <algorithm>
#include <span>

#include "weft/infer/layout.hpp"
#include "weft/infer/window.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An interval on each axis. Tiles make many of these, so they are lists that cost nothing for the axes that they lack.
struct region : fixed_list<interval>
{
    constexpr region() noexcept {}  // `= default` would let {} zero all the axes

    /// All of a tensor.
    constexpr explicit region(const dims& shape) noexcept
    {
        for (const index extent : shape) push_back({0, extent});
    }

    constexpr explicit region(std::span<const interval> axes) noexcept
    {
        for (const interval axis : axes) push_back(axis);
    }

    constexpr index count() const noexcept
    {
        index elements = 1;
        for (const interval axis : *this) elements *= axis.count;
        return elements;
    }

    constexpr dims shape() const
    {
        dims extents;
        for (const interval axis : *this) extents.push_back(axis.count);
        return extents;
    }
};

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
    region part(input);
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        if (axes[axis] >= 0) part[at(axes[axis])] = box[axis];
    return part;
}
}  // namespace weft::detail::inline WEFT_ISA
