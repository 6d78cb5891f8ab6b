// Integer arithmetic on extents: rounding divisions, and sums and products that notice overflow.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "weft/core/builtins.hpp"
#include "weft/core/dims.hpp"

namespace weft
{
/// The most axes that a tensor may have.
inline constexpr std::size_t max_rank = 64;

namespace detail::inline WEFT_ISA
{
/// Extents, strides and offsets all have this type.
using index = std::int64_t;
static_assert(sizeof(std::ptrdiff_t) == sizeof(index), "weft: the target must have 64-bit pointers");

/// The most elements or bytes that a tensor may have.
inline constexpr index max_size = PTRDIFF_MAX;

template <class T>
inline constexpr index width_of = static_cast<index>(sizeof(T));

// These are not named min and max, which windows.h defines as macros.
constexpr index smaller(index a, index b) noexcept { return b < a ? b : a; }
constexpr index larger(index a, index b) noexcept { return a < b ? b : a; }
constexpr index clamped(index value, index low, index high) noexcept { return smaller(larger(value, low), high); }
constexpr index magnitude(index a) noexcept { return a < 0 ? -a : a; }

/// std::fabs is not yet constexpr.
constexpr double absolute(double a) noexcept { return a < -a ? -a : a; }

/// By its bits, about which -ffast-math assumes nothing.
constexpr bool is_finite(double a) noexcept { return ((std::bit_cast<std::uint64_t>(a) >> 52) & 0x7ffU) != 0x7ffU; }

// The divisor is positive.
constexpr index floor_div(index a, index b) noexcept { return a / b - (a % b < 0 ? 1 : 0); }
constexpr index ceil_div(index a, index b) noexcept { return a / b + (a % b > 0 ? 1 : 0); }
constexpr index floor_mod(index a, index b) noexcept { return a % b + (a % b < 0 ? b : 0); }
constexpr index round_up(index a, index b) noexcept { return ceil_div(a, b) * b; }

/// Where range `part` begins when `extent` is cut into `parts` near-equal ranges, longer ones first.
constexpr index range_start(index extent, index parts, index part) noexcept
{
    return extent / parts * part + smaller(part, extent % parts);
}

/// The product of a valid shape's extents from axis `first` on.
constexpr index element_count(const dims& shape, std::size_t first = 0) noexcept
{
    index count = 1;
    for (std::size_t axis = first; axis < shape.size(); ++axis) count *= shape[axis];
    return count;
}

/// An integer that remembers whether any step of its making overflowed.
struct checked
{
    index value = 0;
    bool overflowed = false;

    constexpr checked(index given = 0, bool lost = false) noexcept : value(given), overflowed(lost) {}

    /// True for a valid value no greater than `limit`.
    constexpr bool at_most(index limit) const noexcept { return !overflowed && value <= limit; }

    friend constexpr checked operator+(checked a, checked b) noexcept
    {
        checked sum;
        sum.overflowed = sum_overflows(a.value, b.value, sum.value) || a.overflowed || b.overflowed;
        return sum;
    }

    friend constexpr checked operator*(checked a, checked b) noexcept
    {
        checked product;
        product.overflowed = product_overflows(a.value, b.value, product.value) || a.overflowed || b.overflowed;
        return product;
    }
};
}  // namespace detail::inline WEFT_ISA
}  // namespace weft
