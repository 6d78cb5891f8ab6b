// Sums of many terms that do not drift. A sum is kept in two parts: terms are added to a small `recent` one, which is
// carried into the `total` now and then. What the total cannot hold stays behind, so the error does not grow.
#pragma once

#include <limits>

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `value`, hidden from a compiler that may reorder the arithmetic around it.
template <class Value>
WEFT_INLINE inline Value as_computed(const Value& value) noexcept
{
    using number = xsimd::scalar_type_t<Value>;
    if constexpr (!std::is_floating_point_v<number>) return value;
#if defined(WEFT_FENCES)
    else if constexpr (xsimd::is_batch<Value>::value) return detail::fenced_register(value.data);
    else return detail::fenced_register(value);
#elif defined(WEFT_LOOSE_ARITHMETIC)
    else if constexpr (xsimd::is_batch<Value>::value)
    {
        static const volatile number no_bits = 0;
        return value ^ Value(+no_bits);
    }
    else
    {
        const volatile Value stored = value;
        return stored;
    }
#else
    else return value;
#endif
}

/// Makes `total` the rounded sum of the two, and `recent` its exact error (Dekker's sum). So adding the two gives the
/// same before and after. A total that is not finite has no error.
template <class T, class Arch>
WEFT_INLINE inline void carry(batch<T, Arch>& total, batch<T, Arch>& recent) noexcept
{
    // Sizes are compared as integers, which raises no exception and needs no promise about infinities.
    using integer = xsimd::as_integer_t<T>;
    using words = batch<integer, Arch>;
    const auto bits = [](const batch<T, Arch>& x) WEFT_INLINE_LAMBDA { return xsimd::bitwise_cast<integer>(x); };
    const words size((std::numeric_limits<integer>::max)());
    const words a = bits(total);
    const words b = bits(recent);
    total = as_computed(total + recent);
    const words greater = xsimd::select((a & size) < (b & size), b, a);
    const auto is_finite = (bits(total) & size) <= words(std::bit_cast<integer>((std::numeric_limits<T>::max)()));
    const words kept = xsimd::select(is_finite, words(-1), words(0));
    const auto number = [&](const words& x) WEFT_INLINE_LAMBDA { return xsimd::bitwise_cast<T>(x & kept); };
    recent = as_computed(number(a ^ b ^ greater) - as_computed(number(bits(total)) - number(greater)));
}

template <std::floating_point T>
WEFT_INLINE inline void carry(T& total, T& recent) noexcept
{
    batch<T, lane_arch> totals(total);
    batch<T, lane_arch> recents(recent);
    carry(totals, recents);
    total = totals.get(0);
    recent = recents.get(0);
}

/// A sum of batches or numbers, for loops that are given their terms one by one.
template <class Value>
class long_sum
{
public:
    WEFT_INLINE void add(const Value& term) noexcept
    {
        recent_ += as_computed(term);
        if (++terms_ % tuning::uncarried_terms == 0) carry(total_, recent_);
    }

    WEFT_INLINE Value value() const noexcept { return total_ + recent_; }

private:
    Value total_ = Value(0);
    Value recent_ = Value(0);
    std::uint64_t terms_ = 0;
};

/// Calls `add(t)` for each `t` from `first` to before `end`, which adds a term to each of the batches `sum(0)` to
/// `sum(Count - 1)`. If they are floating-point `Sums`, those of many terms are carried.
template <index Count, bool Sums = true, class Sum, class Add>
WEFT_INLINE inline void add_terms(const Sum& sum, index first, index end, const Add& add) noexcept
{
    using values = std::remove_reference_t<decltype(sum(0))>;
    if constexpr (Sums && std::is_floating_point_v<typename values::value_type>)
        if (end > tuning::uncarried_terms) [[unlikely]]
        {
            values totals[static_cast<std::size_t>(Count)];
            unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA { totals[i] = std::exchange(sum(i), values(0)); });
            for (;;)
            {
                for (const index stop = smaller(first + tuning::uncarried_terms, end); first < stop; ++first)
                    add(first);
                if (first == end) break;
                unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA { carry(totals[i], sum(i)); });
            }
            return unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA { sum(i) += totals[i]; });
        }
    for (; first < end; ++first) add(first);
}
}  // namespace weft::kernel::inline WEFT_ISA
