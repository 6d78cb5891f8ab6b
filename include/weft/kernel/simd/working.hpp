// Reading and writing elements as the type in which they are filtered: a float, a double, or for bytes 16-bit fixed
// point.
#pragma once

#include <limits>

#include "weft/kernel/simd/fixed_point.hpp"
#include "weft/kernel/simd/widening.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
using working_real = std::conditional_t<std::is_same_v<T, double>, double, float>;

/// In fixed point a byte has this many bits after the point, which leaves room for a sign and for overshoot.
inline constexpr int fraction_bits = 6;

/// A vector of `Working` values that are stored as `T`.
template <class T, class Working>
WEFT_INLINE inline batch<Working> read_as(const byte* from) noexcept
{
    using values = batch<Working>;
    if constexpr (std::is_same_v<T, Working>) return load<values>(from);
    else if constexpr (std::is_integral_v<Working>) return load_widened<T, values>(from) << fraction_bits;
    else return load_as<Working, T>(from);
}

template <class T, class Working>
WEFT_INLINE inline void write_as(byte* to, const batch<Working>& value) noexcept
{
    using values = batch<Working>;
    if constexpr (std::is_same_v<T, Working>) store_at(to, value);
    else if constexpr (std::is_integral_v<Working>)
        store_narrowed<T>(to, times_fraction(value, values(1 << (15 - fraction_bits))));
    else if constexpr (std::is_integral_v<T>)
    {
        const values low(std::numeric_limits<T>::lowest());
        const values high((std::numeric_limits<T>::max)());
        store_as<T>(to, xsimd::nearbyint_as_int((xsimd::min)(xsimd::select(value > low, value, low), high)));
    }
    else store_as<T>(to, value);
}

/// A batch whose lane `i` is `value(i)`.
template <class Batch, class Value>
WEFT_INLINE inline Batch from_lanes(const Value& value) noexcept
{
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_INLINE_LAMBDA {
        return Batch(static_cast<Batch::value_type>(value(index{I}))...);
    }(std::make_index_sequence<Batch::size>{});
}

/// A vector of `Real`, from elements at `place(0)`, `place(1)` and so on.
template <class T, class Real, class Place>
WEFT_INLINE inline batch<Real> gather_as(const Place& place) noexcept
{
    const auto element = [&](index i) WEFT_INLINE_LAMBDA { return load<T>(place(i)); };
    if constexpr (std::is_integral_v<T>) return xsimd::batch_cast<Real>(from_lanes<batch<std::int32_t>>(element));
    else return from_lanes<batch<Real>>(element);
}
}  // namespace weft::kernel::inline WEFT_ISA
