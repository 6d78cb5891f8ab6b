// From a real number to the nearest element.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "weft/core/isa.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Integers round to nearest and saturate, and take NaN as 0.
template <class T>
T saturated(double value) noexcept
{
    using limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, bool>) return value != 0;
    else if constexpr (std::is_integral_v<T>)
    {
        const double whole = std::nearbyint(value);
        if (whole >= static_cast<double>((limits::max)())) return (limits::max)();
        if (whole <= static_cast<double>(limits::lowest())) return limits::lowest();
        return whole != whole ? T{0} : static_cast<T>(whole);
    }
    else return static_cast<T>(value);
}
}  // namespace weft::kernel::inline WEFT_ISA
