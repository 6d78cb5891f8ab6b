// Conversions to integer types, which C++ leaves undefined for a floating-point number outside their range.
#pragma once

#include <bit>
#include <limits>

#include "weft/core/builtins.hpp"
#include "weft/core/half.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The first number past the greatest `T`. It is a power of two, and so is exact in any floating-point type.
template <std::integral T, std::floating_point Real>
inline constexpr Real past_greatest = 2 * static_cast<Real>(std::uint64_t{1} << (std::numeric_limits<T>::digits - 1));

/// Whether the integer type `T` has this very value.
template <std::integral T, class Number>
bool can_hold(Number value) noexcept
{
    using limits = std::numeric_limits<T>;
    if constexpr (std::is_enum_v<Number>) return can_hold<T>(static_cast<std::underlying_type_t<Number>>(value));
    else if constexpr (std::integral<Number>)
        return wide_index{value} >= (limits::min)() && wide_index{value} <= (limits::max)();
    else
    {
        using real = std::conditional_t<std::floating_point<Number>, Number, double>;
        const auto given = static_cast<real>(value);
        return given >= static_cast<real>((limits::min)())
               && given < past_greatest<T, real> && static_cast<real>(static_cast<T>(given)) == given;
    }
}

/// `value` if the condition holds, and otherwise 0. It has no branch, so that loops which use it are vectorised.
template <class T>
WEFT_INLINE inline T zero_unless(bool condition, T value) noexcept
{
    if constexpr (sizeof(T) != 4 && sizeof(T) != 8) return condition ? value : T{};
    else
    {
        using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
        return std::bit_cast<T>(std::bit_cast<bits>(value) & (bits{0} - static_cast<bits>(condition)));
    }
}

/// `static_cast`, except that a floating-point number outside an integer type's range saturates, and NaN gives 0.
template <class To, class From>
WEFT_INLINE inline To converted(const From& value)
{
    using limits = std::numeric_limits<std::conditional_t<std::integral<To>, To, int>>;
    constexpr bool to_integer = std::integral<To> && !std::same_as<To, bool>;
    if constexpr (to_integer && half<From>) return converted<To>(static_cast<float>(value));
    else if constexpr (to_integer && std::floating_point<From> && sizeof(To) < sizeof(int) && sizeof(From) <= 8)
    {
        // Magnitudes are ordered as their bits are. Clamping those has no branch, where comparing floats may.
        using bits = std::conditional_t<sizeof(From) == 4, std::int32_t, std::int64_t>;
        constexpr bits no_sign = (std::numeric_limits<bits>::max)();
        constexpr bits infinity = no_sign ^ ((bits{1} << (std::numeric_limits<From>::digits - 1)) - 1);
        constexpr int greatest = +(limits::max)();
        constexpr auto limit = std::bit_cast<bits>(static_cast<From>(greatest + (limits::is_signed ? 1 : 0)));
        const auto given = std::bit_cast<bits>(value);
        const bits size = limits::is_signed ? given & no_sign : given;
        const bool counts = static_cast<std::make_unsigned_t<bits>>(size) <= infinity;  // neither NaN nor negative
        const bits clamped = zero_unless(counts, size < limit ? size : limit);
        if constexpr (!limits::is_signed) return static_cast<To>(static_cast<int>(std::bit_cast<From>(clamped)));
        else
        {
            const auto whole = static_cast<int>(std::bit_cast<From>(clamped | (given & ~no_sign)));
            return static_cast<To>(whole < greatest ? whole : greatest);
        }
    }
    else if constexpr (to_integer && std::floating_point<From>)
    {
        constexpr auto least = static_cast<From>((limits::min)());
        const bool is_above = value >= past_greatest<To, From>;
        return static_cast<To>(zero_unless(value > least, zero_unless(!is_above, value)))
               | zero_unless(is_above, (limits::max)()) | zero_unless(value <= least, (limits::min)());
    }
    else return static_cast<To>(value);
}
}  // namespace weft::detail::inline WEFT_ISA
