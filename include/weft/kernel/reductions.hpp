// The ways in which a window's elements are joined. Vectors `enter` a form that `join` works on, and `leave` it again.
#pragma once

#include <limits>

#include "weft/core/half.hpp"
#include "weft/kernel/intrinsics.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// What nothing is less than.
template <class T>
inline constexpr T least = [] {
    if constexpr (std::numeric_limits<T>::has_infinity) return static_cast<T>(-std::numeric_limits<float>::infinity());
    else return std::numeric_limits<T>::lowest();
}();

template <class T>
struct as_stored
{
    using values = batch<T>;
    static values enter(const values& stored) noexcept { return stored; }
    static values leave(const values& joined) noexcept { return joined; }
};

template <class T>
struct sum : as_stored<T>
{
    static constexpr bool divides = true;
    static batch<T> identity() noexcept { return T{0}; }
    static batch<T> join(const batch<T>& next, const batch<T>& so_far) noexcept { return so_far + next; }
};

template <class T>
struct maximum : as_stored<T>
{
    static constexpr bool divides = false;
    static batch<T> identity() noexcept { return least<T>; }
    static batch<T> join(const batch<T>& next, const batch<T>& so_far) noexcept { return greatest(next, so_far); }
};

/// A 16-bit float is compared as an integer of the same rank. The negative NaNs would come first, so all are moved
/// down until those wrap round to the top, and minus infinity is the least.
template <detail::half Half>
struct maximum<Half> : maximum<std::int16_t>
{
    static values enter(const values& stored) noexcept { return mirrored(stored) - negative_nans; }
    static values leave(const values& joined) noexcept { return mirrored(joined + negative_nans); }

private:
    static constexpr std::int16_t negative_nans = (1 << (std::numeric_limits<Half>::digits - 1)) - 1;

    static values mirrored(const values& bits) noexcept { return bits ^ ((bits >> 15) & values(0x7fff)); }
};
}  // namespace weft::kernel::inline WEFT_ISA
