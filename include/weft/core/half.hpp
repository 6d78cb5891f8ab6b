// The 16-bit floating-point types. They store; arithmetic on them happens in float.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "weft/core/dtype_tags.hpp"  // first, or g++ would take two of the tags to shadow these types

namespace weft
{
namespace detail
{
// The conversions choose with masks instead of branches, so that compilers vectorise every loop that uses them.
constexpr std::uint32_t choose(bool condition, std::uint32_t yes, std::uint32_t no) noexcept
{
    const std::uint32_t mask = 0U - static_cast<std::uint32_t>(condition);
    return (yes & mask) | (no & ~mask);
}

constexpr std::uint32_t bits_of(float value) noexcept { return std::bit_cast<std::uint32_t>(value); }
constexpr float float_of(std::uint32_t bits) noexcept { return std::bit_cast<float>(bits); }

/// Drops the low `Count` bits, rounding to nearest and ties to even.
template <unsigned Count>
constexpr std::uint32_t round_off(std::uint32_t bits) noexcept
{
    return (bits + ((1U << (Count - 1)) - 1) + ((bits >> Count) & 1U)) >> Count;
}

/// IEEE 754 binary16: 5 exponent bits and 10 fraction bits.
struct binary16
{
    static constexpr int fraction_bits = 10;
    static constexpr std::uint16_t infinity = 0x7c00;
    static constexpr std::uint32_t rebias = (127U - 15U) << 23;

    // Floats from 0.5 to 1 are 2^-24 apart, as binary16's subnormals are: adding 0.5 converts between the two.
    static constexpr float widen(std::uint32_t bits) noexcept
    {
        const std::uint32_t size = bits & 0x7fffU;
        const std::uint32_t normal = (size << 13) + choose(size >= infinity, 2 * rebias, rebias);
        const std::uint32_t subnormal = bits_of(float_of(bits_of(0.5F) | size) - 0.5F);
        return float_of(((bits & 0x8000U) << 16) | choose(size < 0x400U, subnormal, normal));
    }

    static constexpr std::uint32_t narrow(float value) noexcept
    {
        const std::uint32_t size = bits_of(value) & 0x7fffffffU;
        const bool tiny = size < bits_of(0x1p-14F);
        const std::uint32_t subnormal = bits_of(float_of(choose(tiny, size, 0)) + 0.5F) - bits_of(0.5F);
        const std::uint32_t finite = choose(tiny, subnormal, round_off<13>(size - rebias));
        const std::uint32_t special = choose(size > 0x7f800000U, 0x7e00U | ((size >> 13) & 0x3ffU), infinity);
        return ((bits_of(value) >> 16) & 0x8000U) | choose(size < bits_of(65536.0F), finite, special);
    }
};

/// The upper half of a float: 8 exponent bits and 7 fraction bits.
struct brain16
{
    static constexpr int fraction_bits = 7;
    static constexpr std::uint16_t infinity = 0x7f80;

    static constexpr float widen(std::uint32_t bits) noexcept { return float_of(bits << 16); }

    static constexpr std::uint32_t narrow(float value) noexcept
    {
        const std::uint32_t bits = bits_of(value);
        return choose((bits & 0x7fffffffU) > 0x7f800000U, (bits >> 16) | 0x40U, round_off<16>(bits));
    }
};

/// `value` as a float whose last kept bit is set if anything was lost. Rounding that to 16 bits is the same as rounding
/// `value` itself, whereas rounding to nearest twice can land on the wrong side of a tie.
template <class Number>
constexpr float round_to_odd(Number value) noexcept
{
    if constexpr (std::numeric_limits<Number>::digits <= std::numeric_limits<float>::digits)
        return static_cast<float>(value);
    else if constexpr (std::is_integral_v<Number> && std::numeric_limits<Number>::digits > 53)
    {
        // A double holds all but the last 11 bits of a large one, and those only tell whether any is set.
        constexpr Number last_bits = 0x7ff;
        const auto rough = static_cast<double>(value);
        const bool is_large = rough >= 0x1p53 || rough <= -0x1p53;
        const Number kept = is_large && (value & last_bits) != 0 ? (value & ~last_bits) | (last_bits + 1) : value;
        return round_to_odd(static_cast<double>(kept));
    }
    else if constexpr (std::numeric_limits<Number>::digits <= 53)
    {
        // This works on the bits, since -ffast-math may take a double to be unchanged by a trip through float. It keeps
        // 13: two more than float16 has, and few enough for a float to hold wherever bfloat16 is not 0.
        constexpr std::uint64_t dropped = (std::uint64_t{1} << 40) - 1;
        const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
        return static_cast<float>(std::bit_cast<double>((bits | ((bits & dropped) + dropped)) & ~dropped));
    }
    else
    {
        const auto nearest = static_cast<float>(value);
        const bool above = static_cast<Number>(nearest) > value;
        const bool below = static_cast<Number>(nearest) < value;
        const bool overshot = value > 0 ? above : below;
        return float_of((bits_of(nearest) - (overshot ? 1U : 0U)) | (above || below ? 1U : 0U));
    }
}

/// A 16-bit float. It converts from any number, rounding to nearest and ties to even, and to `float` exactly.
template <class Format>
class basic_half
{
public:
    basic_half() = default;

    template <class Number>
        requires std::is_arithmetic_v<Number>
    constexpr basic_half(Number value) noexcept
        : bits_(static_cast<std::uint16_t>(Format::narrow(detail::round_to_odd(value))))
    {
    }

    template <class Other>
    constexpr explicit basic_half(basic_half<Other> value) noexcept : basic_half(static_cast<float>(value))
    {
    }

    static constexpr basic_half from_bits(std::uint16_t bits) noexcept { return std::bit_cast<basic_half>(bits); }
    constexpr std::uint16_t bits() const noexcept { return bits_; }

    constexpr operator float() const noexcept { return Format::widen(bits_); }

    constexpr basic_half& operator+=(float other) noexcept { return *this = *this + other; }
    constexpr basic_half& operator-=(float other) noexcept { return *this = *this - other; }
    constexpr basic_half& operator*=(float other) noexcept { return *this = *this * other; }
    constexpr basic_half& operator/=(float other) noexcept { return *this = *this / other; }

private:
    std::uint16_t bits_;
};
}  // namespace detail

using float16 = detail::basic_half<detail::binary16>;
using bfloat16 = detail::basic_half<detail::brain16>;

namespace detail
{
template <class T>
concept half = std::same_as<T, float16> || std::same_as<T, bfloat16>;
}
}  // namespace weft

template <class Format>
class std::numeric_limits<weft::detail::basic_half<Format>> : public std::numeric_limits<float>
{
    using half = weft::detail::basic_half<Format>;
    static constexpr int fraction = Format::fraction_bits;
    static constexpr int bias = Format::infinity >> (fraction + 1);
    static constexpr half from(int bits) noexcept { return half::from_bits(static_cast<std::uint16_t>(bits)); }

public:
    static constexpr bool is_iec559 = std::is_same_v<half, weft::float16>;
    static constexpr int digits = fraction + 1;
    static constexpr int digits10 = fraction * 301 / 1000;
    static constexpr int max_digits10 = digits * 301 / 1000 + 2;
    static constexpr int min_exponent = 2 - bias;
    static constexpr int max_exponent = bias + 1;
    static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
    static constexpr int max_exponent10 = max_exponent * 301 / 1000;

    static constexpr half(min)() noexcept { return from(1 << fraction); }
    static constexpr half(max)() noexcept { return from(Format::infinity - 1); }
    static constexpr half lowest() noexcept { return from(0x8000 | (Format::infinity - 1)); }
    static constexpr half epsilon() noexcept { return from((bias - fraction) << fraction); }
    static constexpr half round_error() noexcept { return 0.5F; }
    static constexpr half infinity() noexcept { return from(Format::infinity); }
    static constexpr half quiet_NaN() noexcept { return from(Format::infinity | (1 << (fraction - 1))); }
    static constexpr half signaling_NaN() noexcept { return from(Format::infinity | 1); }
    static constexpr half denorm_min() noexcept { return from(1); }
};

// Mixed with another number, a 16-bit float counts as a float.
template <weft::detail::half Half, class Number>
    requires std::is_arithmetic_v<Number>
struct std::common_type<Half, Number> : std::common_type<float, Number>
{
};

template <class Number, weft::detail::half Half>
    requires std::is_arithmetic_v<Number>
struct std::common_type<Number, Half> : std::common_type<Number, float>
{
};

template <weft::detail::half First, weft::detail::half Second>
    requires(!std::is_same_v<First, Second>)
struct std::common_type<First, Second> : std::type_identity<float>
{
};
