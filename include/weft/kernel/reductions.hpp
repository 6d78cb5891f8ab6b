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

/// The maximum of floats with `Digits` significant bits, compared as integers of the same rank. A negative one is
/// subtracted from infinity, which makes minus infinity the least integer and wraps the negative NaNs round to the top.
template <class Integer, int Digits>
struct ranked_maximum : maximum<Integer>
{
    using values = batch<Integer>;
    static values enter(const values& bits) noexcept { return xsimd::select(bits < values(0), infinity - bits, bits); }
    static values leave(const values& joined) noexcept { return enter(joined); }

private:
    static constexpr Integer infinity = (std::numeric_limits<Integer>::max)() - ((1 << (Digits - 1)) - 1);
};

template <detail::half Half>
struct maximum<Half> : ranked_maximum<std::int16_t, std::numeric_limits<Half>::digits>
{
};

/// The same reduction for kernels that join many times for each load. Integers need no test for NaN, but SSE2 has no
/// maximum for them.
template <class Op>
using for_many_joins = std::conditional_t<std::is_same_v<Op, maximum<float>> && (vector_bytes > lane_bytes),
                                          ranked_maximum<std::int32_t, std::numeric_limits<float>::digits>, Op>;
}  // namespace weft::kernel::inline WEFT_ISA
