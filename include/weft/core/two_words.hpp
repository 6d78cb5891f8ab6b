// A signed integer of 128 bits in standard C++, for compilers that have none.
#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>

#include "weft/core/isa.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// It wraps on overflow, and otherwise behaves as a built-in integer.
class two_words
{
public:
    two_words() = default;

    template <std::integral I>
    constexpr two_words(I value) noexcept : low_(static_cast<word>(value))
    {
        if constexpr (std::signed_integral<I>) high_ = static_cast<word>(static_cast<std::int64_t>(value) >> 63);
        else high_ = 0;
    }

    template <std::integral I>
    constexpr explicit operator I() const noexcept
    {
        return static_cast<I>(low_);
    }

    /// Rounds once: the bits that do not fit in a word only tell whether any is set.
    constexpr explicit operator double() const noexcept
    {
        const two_words size = magnitude();
        const auto shift = static_cast<int>(std::bit_width(size.high_));
        const word kept = shift == 0 ? size.low_
                                     : (size.high_ << (64 - shift)) | (size.low_ >> (shift - 1) >> 1)
                                           | (size.low_ << (64 - shift) != 0 ? 1U : 0U);
        const double scale = shift == 0 ? 1 : 2 * static_cast<double>(word{1} << (shift - 1));
        return static_cast<double>(kept) * (is_negative() ? -scale : scale);
    }

    friend constexpr bool operator==(const two_words&, const two_words&) = default;

    friend constexpr std::strong_ordering operator<=>(two_words a, two_words b) noexcept
    {
        return a.high_ == b.high_ ? a.low_ <=> b.low_
                                  : static_cast<std::int64_t>(a.high_) <=> static_cast<std::int64_t>(b.high_);
    }

    friend constexpr two_words operator+(two_words a, two_words b) noexcept
    {
        const word low = a.low_ + b.low_;
        return {low, a.high_ + b.high_ + (low < a.low_ ? 1U : 0U)};
    }

    friend constexpr two_words operator-(two_words a) noexcept { return two_words{~a.low_, ~a.high_} + 1; }
    friend constexpr two_words operator-(two_words a, two_words b) noexcept { return a + -b; }
    friend constexpr two_words operator|(two_words a, two_words b) noexcept
    {
        return {a.low_ | b.low_, a.high_ | b.high_};
    }

    /// By 1 to 63 places.
    friend constexpr two_words operator>>(two_words a, int places) noexcept
    {
        return {(a.low_ >> places) | (a.high_ << (64 - places)),
                static_cast<word>(static_cast<std::int64_t>(a.high_) >> places)};
    }

    friend constexpr two_words operator*(two_words a, two_words b) noexcept
    {
        constexpr word half = 0xffffffff;
        const word first = (a.low_ >> 32) * (b.low_ & half) + ((a.low_ & half) * (b.low_ & half) >> 32);
        const word second = (a.low_ & half) * (b.low_ >> 32) + (first & half);
        const word carried = (a.low_ >> 32) * (b.low_ >> 32) + (first >> 32) + (second >> 32);
        return {a.low_ * b.low_, carried + a.low_ * b.high_ + a.high_ * b.low_};
    }

    friend constexpr two_words operator/(two_words a, two_words b) noexcept
    {
        const two_words size = quotient(a.magnitude(), b.magnitude());
        return a.is_negative() == b.is_negative() ? size : -size;
    }

    friend constexpr two_words operator%(two_words a, two_words b) noexcept { return a - a / b * b; }

private:
    using word = std::uint64_t;

    constexpr two_words(word low, word high) noexcept : low_(low), high_(high) {}

    constexpr bool is_negative() const noexcept { return high_ >> 63 != 0; }
    constexpr two_words magnitude() const noexcept { return is_negative() ? -*this : *this; }

    /// Long division, a bit at a time, of numbers without signs.
    static constexpr two_words quotient(two_words a, two_words b) noexcept
    {
        if ((a.high_ | b.high_) == 0) return a.low_ / b.low_;
        two_words found = 0;
        two_words rest = 0;
        for (int bit = 0; bit < 128; ++bit, a = a + a)
        {
            rest = rest + rest + (a.high_ >> 63);
            const bool fits = rest.high_ == b.high_ ? rest.low_ >= b.low_ : rest.high_ > b.high_;
            if (fits) rest = rest - b;
            found = found + found + (fits ? 1 : 0);
        }
        return found;
    }

    word low_;
    word high_;
};
}  // namespace weft::detail::inline WEFT_ISA
