// The inner loops of the linear and cubic filters.
#pragma once

#include "weft/kernel/resize/row_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// An output is its nearest tap plus the others' weighted differences from that. So a constant stays exactly constant,
/// and no fixed-point weight has to reach 1. Every loop takes this step, so all round alike.
template <class Values>
WEFT_INLINE inline void add_weighted(Values& sum, const Values& difference, const Values& weight) noexcept
{
    if constexpr (std::is_integral_v<typename Values::value_type>) sum += times_fraction(difference, weight);
    else sum = plus_product(sum, difference, weight);
}

/// `a` if `b` is finite, and otherwise NaN. Unlike their sum, it cannot overflow.
template <class Values>
WEFT_INLINE inline Values if_finite(const Values& a, const Values& b) noexcept
{
    if constexpr (std::is_integral_v<typename Values::value_type>) return a;
    else return plus_product(a, b, Values(0));
}

/// `total` has met all the outputs through `if_finite`, so it is finite only if they are.
template <class Values>
WEFT_INLINE inline bool are_finite(const Values& total) noexcept
{
    if constexpr (std::is_integral_v<typename Values::value_type>) return true;
    else return xsimd::all(total - total == Values(0));
}

template <class From, class Working, class To>
struct weighted_rows
{
    static bool run(const row_pass& pass) noexcept
    {
        if constexpr (std::is_same_v<From, Working> && std::is_same_v<To, Working>)
        {
            // Turned pixels are so few vectors long that a loop over them would cost more than they do.
            if (pass.taps == 2 && pass.length == lanes) return with_taps<2, 1>(pass);
            if (pass.taps == 2 && pass.length == 3 * lanes) return with_taps<2, 3>(pass);
            if (pass.taps == 2 && pass.length == 4 * lanes) return with_taps<2, 4>(pass);
            if (pass.taps == 4 && pass.length == lanes) return with_taps<4, 1>(pass);
            if (pass.taps == 4 && pass.length == 3 * lanes) return with_taps<4, 3>(pass);
        }
        if constexpr (std::is_same_v<From, Working> || is_fixed)
        {
            if (pass.taps == 2) return with_taps<2>(pass);
            if (pass.taps == 4) return with_taps<4>(pass);
        }
        return with_any_taps(pass);
    }

private:
    using values = batch<Working>;
    static constexpr index lanes = lanes_of<Working>;
    static constexpr bool is_fixed = std::is_integral_v<Working>;

    // A fixed-point weight is stored twice over, since 32 bits are the fewest that a load alone can broadcast.
    using stored_weight = std::conditional_t<is_fixed, std::int32_t, Working>;

    struct tap
    {
        const byte* row;
        values weight;
    };

    /// One vector of an output.
    struct blend
    {
        values base;
        values sum;

        WEFT_INLINE void begin(const tap& nearest, index i) noexcept
        {
            sum = base = read_as<From, Working>(nearest.row + i * width_of<From>);
        }

        WEFT_INLINE void add(const tap& next, index i) noexcept
        {
            add_weighted(sum, read_as<From, Working>(next.row + i * width_of<From>) - base, next.weight);
        }
    };

    WEFT_INLINE static tap tap_of(const row_pass& pass, index number) noexcept
    {
        const auto weight = load<stored_weight>(pass.weights + number * width_of<stored_weight>);
        return {displaced(pass.from, pass.places[number] * pass.from_step),
                xsimd::bitwise_cast<Working>(batch<stored_weight>(weight))};
    }

    WEFT_INLINE static void next_output(row_pass& pass, index taps) noexcept
    {
        --pass.outputs;
        pass.to = displaced(pass.to, pass.to_step);
        pass.places += taps;
        pass.weights += taps * width_of<stored_weight>;
    }

    /// Rows are `Vectors` long, or any length if that is 0.
    template <index Taps, index Vectors = 0>
    static bool with_taps(row_pass pass) noexcept
    {
        values total(Working{0});
        for (; pass.outputs > 0; next_output(pass, Taps))
        {
            tap taps[std::size_t{Taps}];
            unrolled<Taps>([&](std::size_t t) WEFT_INLINE_LAMBDA { taps[t] = tap_of(pass, static_cast<index>(t)); });
            const auto make = [&](index i) WEFT_INLINE_LAMBDA {
                blend output;
                output.begin(taps[0], i);
                unrolled<Taps - 1>([&](std::size_t t) WEFT_INLINE_LAMBDA { output.add(taps[t + 1], i); });
                write_as<To, Working>(pass.to + i * width_of<To>, output.sum);
                return output.sum;
            };
            values some = make(0);
            if constexpr (Vectors > 1)
                unrolled<Vectors - 1>([&](std::size_t v) WEFT_INLINE_LAMBDA {
                    some = if_finite(some, make(static_cast<index>(v + 1) * lanes));
                });
            else if constexpr (Vectors == 0)
            {
                // The second vector moves back to where stores are aligned, which on some processors doubles their
                // rate.
                index i =
                    lanes - static_cast<index>(reinterpret_cast<std::uintptr_t>(pass.to) / sizeof(To) % values::size);
                for (; i < pass.length - 2 * lanes; i += 2 * lanes)
                {
                    const values first = make(i);
                    total = if_finite(total, if_finite(first, make(i + lanes)));
                }
                if (i < pass.length - lanes) some = if_finite(some, make(i));
                some = if_finite(some, make(pass.length - lanes));
            }
            total = if_finite(total, some);
        }
        return are_finite(total);
    }

    static bool with_any_taps(row_pass pass) noexcept
    {
        values total(Working{0});
        for (; pass.outputs > 0; next_output(pass, pass.taps))
        {
            const auto make = [&]<index Count>(std::integral_constant<index, Count>,
                                               index i) WEFT_INLINE_LAMBDA {
                blend outputs[std::size_t{Count}];
                const auto at = [=](std::size_t v) { return i + static_cast<index>(v) * lanes; };
                const tap nearest = tap_of(pass, 0);
                unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA { outputs[v].begin(nearest, at(v)); });
                const auto sum = [&](std::size_t v) -> values& { return outputs[v].sum; };
                add_terms<Count>(sum, 1, pass.taps, [&](index t) WEFT_INLINE_LAMBDA {
                    const tap next = tap_of(pass, t);
                    unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA { outputs[v].add(next, at(v)); });
                });
                unrolled<Count>([&](std::size_t v) WEFT_INLINE_LAMBDA {
                    write_as<To, Working>(pass.to + at(v) * width_of<To>, outputs[v].sum);
                    total = if_finite(total, outputs[v].sum);
                });
            };
            cover_in_blocks<lanes>(pass.length, make);
        }
        return are_finite(total);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
