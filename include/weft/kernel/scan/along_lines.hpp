// Running sums with vectors along a line: each vector is summed within itself, and the total so far is added.
#pragma once

#include "weft/kernel/simd/long_sums.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
constexpr int alternating_pick(int i, int count) noexcept { return i + i % 2 * count; }

/// In each run of `Run` lanes, the element that ends at lane `End`. An element is `Parts` lanes.
template <int Run, int End, int Parts>
constexpr int run_pick(int i, int /*count*/) noexcept
{
    return i / Run * Run + End - Parts + i % Parts;
}

template <int Half>
constexpr int other_half_pick(int i, int /*count*/) noexcept
{
    return i ^ Half;
}

/// A line of elements that are `Parts` numbers each: 2 for complex ones.
template <class Number, int Parts, bool Long>
class line_scan
{
public:
    /// Continues the long sum whose two parts are the elements at `recent` and `total`, and updates those. Only a
    /// `Long` one has a total. Unless it `continues` a line, both are 0. `to` may be `from`.
    static void run(byte* to, const byte* from, index length, byte* recent, byte* total, bool continues,
                    bool exclusive) noexcept
    {
        const index bytes = length * Parts * width;
        const index whole = bytes - bytes % vector_bytes;
        auto* const recents = reinterpret_cast<Number*>(recent);
        auto* const totals = reinterpret_cast<Number*>(total);
        if (whole > 0)
        {
            numbers so_far = spread(recents);
            numbers carried = Long ? spread(totals) : numbers(0);
            index at = 0;
            for (; at + together * vector_bytes <= whole; at += together * vector_bytes)
            {
                if constexpr (Long)
                    if (at % carried_bytes == 0 && (at > 0 || continues)) carry(carried, so_far);
                prefetch(to, at + tuning::store_lead, together * vector_bytes);
                prefetch(from, at + tuning::load_lead, together * vector_bytes);
                scan<together>(to + at, from + at, so_far, carried, exclusive);
            }
            for (; at < whole; at += vector_bytes) scan<1>(to + at, from + at, so_far, carried, exclusive);
            std::memcpy(recents, &so_far, Parts * sizeof(Number));
            if constexpr (Long) std::memcpy(totals, &carried, Parts * sizeof(Number));
        }
        for (index part = 0; part < Parts; ++part)
        {
            Number sum = recents[part];
            const Number carried = Long ? totals[part] : 0;
            for (index i = whole / width + part; i < length * Parts; i += Parts)
            {
                const Number before = std::exchange(sum, sum + reinterpret_cast<const Number*>(from)[i]);
                reinterpret_cast<Number*>(to)[i] = joined(carried, exclusive ? before : sum);
            }
            recents[part] = sum;
        }
    }

private:
    using numbers = batch<Number>;
    static constexpr index width = width_of<Number>;
    static constexpr int lanes = lanes_of<Number>;
    static constexpr int group = lane_bytes / width;  ///< lanes among which shuffles are quick

    /// A vector's steps wait for each other, so those of several are interleaved.
    static constexpr index together = 4;

    static constexpr index carried_bytes = tuning::uncarried_terms * vector_bytes;

    WEFT_INLINE static numbers spread(const Number* element) noexcept
    {
        if constexpr (Parts == 2) return shuffled<width, alternating_pick>(numbers(element[0]), numbers(element[1]));
        else return element[0];
    }

    template <class Value>
    WEFT_INLINE static Value joined(const Value& carried, const Value& recent) noexcept
    {
        return Long ? carried + as_computed(recent) : recent;
    }

    template <index Count>
    WEFT_INLINE static void scan(byte* to, const byte* from, numbers& so_far, const numbers& carried,
                                 bool exclusive) noexcept
    {
        numbers own[static_cast<std::size_t>(Count)];
        unrolled<Count>([&](std::size_t i) { own[i] = load<numbers>(from + i * vector_bytes); });
        sum_within<Parts>(own);
        numbers totals[static_cast<std::size_t>(Count)];
        unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            totals[i] = shuffled<width, run_pick<group, group, Parts>>(own[i], own[i]);
            sum_groups<group>(own[i], totals[i]);
        });
        unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            const numbers sums = so_far + as_computed(own[i]);
            if (exclusive) store_at(to + i * vector_bytes, joined(carried, every<lanes - Parts, 1>(so_far, sums)));
            else store_at(to + i * vector_bytes, joined(carried, sums));
            so_far = as_computed(so_far + as_computed(totals[i]));
        });
    }

    // Each step adds the last sum of a lower half to all of its upper half. Adding shifted copies takes as many steps,
    // but rounds neighbours along different paths, so that sums of positive numbers could fall.
    template <int Half, std::size_t Count>
    WEFT_INLINE static void sum_within(numbers (&own)[Count]) noexcept
    {
        if constexpr (Half < group)
        {
            unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                if constexpr (Half * width == 4)
                    own[i] += xsimd::bitwise_cast<Number>(xsimd::bitwise_cast<std::uint64_t>(own[i]) << 32);
                else own[i] += shuffled<width, run_pick<2 * Half, Half, Parts>>(own[i], own[i]) & upper_halves<Half>();
            });
            sum_within<2 * Half>(own);
        }
    }

    /// The same between groups, each of `totals` filled with its own. Moves between them are slow, and this needs
    /// fewest.
    template <int Half>
    WEFT_INLINE static void sum_groups(numbers& own, numbers& totals) noexcept
    {
        if constexpr (Half < lanes)
        {
            const numbers other = shuffled<8, other_half_pick<Half * width / 8>>(totals, totals);
            own += other & upper_halves<Half>();
            totals += other;
            sum_groups<2 * Half>(own, totals);
        }
    }

    template <int Half>
    WEFT_INLINE static numbers upper_halves() noexcept
    {
        using bits = unsigned_of<width>;
        return []<int... I>(std::integer_sequence<int, I...>) {
            return xsimd::bitwise_cast<Number>(batch<bits>((I / Half % 2 == 1 ? ~bits{0} : bits{0})...));
        }(std::make_integer_sequence<int, lanes>{});
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
