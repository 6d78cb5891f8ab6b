// Ranking by keys: signed integers that are greater for a better element, and equal for elements that tie.
//
// The strategies see int32, int64, float or double. Narrower elements are widened on their way in, with every bit kept.
#pragma once

#include <limits>

#include "weft/core/half.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Value>
using rank_key = std::make_signed_t<unsigned_of<width_of<Value>>>;

/// -1 in the lanes that are true, and 0 in the others.
template <class Key>
WEFT_INLINE inline batch<Key> minus_ones(const xsimd::batch_bool<Key, arch>& flags) noexcept
{
    if constexpr (sizeof flags == sizeof(batch<Key>))  // where xsimd would blend what already is the answer
        return std::bit_cast<typename batch<Key>::register_type>(flags.data);
    else return xsimd::select(flags, batch<Key>(-1), batch<Key>(0));
}

/// Swaps the lanes that are true. Without mask registers, four logical operations are quicker than two blends.
template <class Key>
WEFT_INLINE inline void swap_where(const xsimd::batch_bool<Key, arch>& flags, batch<Key>& a, batch<Key>& b) noexcept
{
    if constexpr (sizeof flags == sizeof a)
    {
        const batch<Key> change = (a ^ b) & minus_ones(flags);
        a ^= change;
        b ^= change;
    }
    else
    {
        const batch<Key> old = a;
        a = xsimd::select(flags, b, a);
        b = xsimd::select(flags, old, b);
    }
}

template <class Value>
class rank_order
{
public:
    using key = rank_key<Value>;
    using keys = batch<key>;
    static constexpr key worst = (std::numeric_limits<key>::min)();
    static constexpr key best = (std::numeric_limits<key>::max)();

    rank_order(bool greatest, bool is_unsigned) noexcept : flip_((greatest ? 0 : -1) ^ (is_unsigned ? worst : 0)) {}

    /// The keys of the elements with these bits. Both zeros have one key, and so have all NaNs.
    WEFT_INLINE keys keys_of(const keys& bits) const noexcept
    {
        if constexpr (std::is_integral_v<Value>) return bits ^ keys(flip_);
        else
        {
            const keys size = bits & keys(best);
            const keys is_nan = minus_ones(size > keys(infinity()));
            const keys sign = minus_ones(bits < keys(0));
            return ((((size ^ sign) - sign) | is_nan) ^ (is_nan & keys(worst))) ^ keys(flip_);
        }
    }

    /// The bits of the elements with these keys, except in the `shared_lanes`.
    keys elements_of(const keys& ranks) const noexcept
    {
        const keys number = ranks ^ keys(flip_);
        if constexpr (std::is_integral_v<Value>) return number;
        else return xsimd::select(number < keys(0), keys(worst) - number, number);
    }

    /// A bit for each key that elements with different bits have: that of the zeros, or that of NaN.
    std::uint64_t shared_lanes(const keys& ranks) const noexcept
    {
        if constexpr (std::is_integral_v<Value>) return 0;
        else return ((ranks == keys(flip_)) | (ranks == keys(flip_ ^ best))).mask();
    }

    /// Quicker than a key, but with NaN unordered: numbers that are greater for a better element.
    WEFT_INLINE batch<Value> scores_of(const keys& bits) const noexcept
    {
        return xsimd::bitwise_cast<Value>(bits ^ keys(score_flip()));
    }

    WEFT_INLINE keys bits_of(const batch<Value>& scores) const noexcept
    {
        return xsimd::bitwise_cast<key>(scores) ^ keys(score_flip());
    }

    /// An element whose score is less than this has a key less than `bar`.
    Value score_at(key bar) const noexcept
    {
        if constexpr (std::is_integral_v<Value>) return bar;
        else
        {
            const auto number = static_cast<key>(clamped(smaller(bar, infinity()) - flip_, -infinity(), infinity()));
            return std::bit_cast<Value>(number < 0 ? -number | worst : number);
        }
    }

    static constexpr key infinity() noexcept
    {
        return ~worst - ((key{1} << (std::numeric_limits<Value>::digits - 1)) - 1);
    }

private:
    key score_flip() const noexcept { return std::is_integral_v<Value> ? flip_ : flip_ & worst; }

    key flip_;
};

/// Turns 16-bit floats into floats of the same order, though not the same value, which have the bits in their lower
/// half if they are NaN and in their upper half if not.
template <detail::half Half>
void widen_for_rank(byte* to, const byte* from, index count) noexcept
{
    const auto* const halves = reinterpret_cast<const Half*>(from);
    generate<vector_bytes / 2>(reinterpret_cast<std::uint32_t*>(to), count, [=](index i) {
        const std::uint32_t bits = halves[i].bits();
        constexpr std::int32_t infinity = std::numeric_limits<Half>::infinity().bits();
        return detail::choose(static_cast<std::int32_t>(bits & 0x7fffU) > infinity, bits | 0x7fc00000U, bits << 16);
    });
}

template <detail::half Half>
void narrow_from_rank(byte* to, const byte* from, index count) noexcept
{
    const auto* const floats = reinterpret_cast<const std::uint32_t*>(from);
    generate<vector_bytes / 2>(reinterpret_cast<Half*>(to), count, [=](index i) {
        return Half::from_bits(
            static_cast<std::uint16_t>(detail::choose((floats[i] & 0xffffU) != 0, floats[i], floats[i] >> 16)));
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
