// The vector loops of max and average pooling. Each reduces the taps of one axis.
#pragma once

#include <limits>

#include "weft/infer/window.hpp"
#include "weft/kernel/intrinsics.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// What nothing is less than.
template <class T>
constexpr T least() noexcept
{
    if constexpr (std::numeric_limits<T>::has_infinity) return -std::numeric_limits<float>::infinity();
    else return std::numeric_limits<T>::lowest();
}

template <class T>
struct maximum
{
    using value_type = T;
    static constexpr T identity = least<T>();
    [[gnu::always_inline]] static batch<T> join(const batch<T>& a, const batch<T>& b) noexcept
    {
        return greatest(a, b);
    }
};

template <class T>
struct sum
{
    using value_type = T;
    static constexpr T identity = 0;
    [[gnu::always_inline]] static batch<T> join(const batch<T>& a, const batch<T>& b) noexcept { return a + b; }
};

/// An axis with contiguous runs inside it: each output run is the element-wise reduction of some input runs.
struct across_runs
{
    loop<2> outer;
    index outputs;
    index output_step;
    const detail::interval* taps;  ///< for each output, the byte offset of its first run, and how many it has
    index tap_step;
    index bytes;  ///< in a run
};

/// The contiguous axis itself, in rows that `sliding_rows` has padded and that may be read past their end.
struct along_rows
{
    loop<2> rows;
    index bytes;  ///< in an output row
    const index* offsets;
    index taps;
    bool every_second;
};

/// Stores `value_at(offset)` over `bytes` bytes. The last vector overlaps the one before it.
template <class Value>
[[gnu::always_inline]] inline void store_row(byte* to, index bytes, const Value& value_at) noexcept
{
    const index last = bytes - vector_bytes;
    for (index at = 0; at < last; at += vector_bytes) store_at(to + at, value_at(at));
    store_at(to + last, value_at(last));
}

template <class Op>
struct reduce_loops
{
    using values = batch<typename Op::value_type>;

    static void across(const across_runs& given, byte* to, const byte* from) noexcept
    {
        const across_runs pass = given;
        const index step = pass.tap_step;
        for (index outer = 0; outer < pass.outer.extent; ++outer)
            for (index output = 0; output < pass.outputs; ++output)
            {
                byte* const target = to + outer * pass.outer.step[0] + output * pass.output_step;
                const byte* const source = from + outer * pass.outer.step[1] + pass.taps[output].first;
                const index count = pass.taps[output].count;
                const auto tap = [=](index t, index at) { return load<values>(source + t * step + at); };
                if (pass.bytes < vector_bytes || count == 0) short_run(target, source, count, step, pass.bytes);
                else if (count == 2)
                    store_row(target, pass.bytes, [&](index at) { return Op::join(tap(0, at), tap(1, at)); });
                else if (count == 3)
                    store_row(target, pass.bytes,
                              [&](index at) { return Op::join(Op::join(tap(0, at), tap(1, at)), tap(2, at)); });
                else in_pairs(target, pass.bytes, count, tap);
            }
    }

    static void along(const along_rows& pass, byte* to, const byte* from) noexcept
    {
        if (pass.every_second)
            (pass.taps == 2 ? slide<2, 2> : pass.taps == 3 ? slide<2, 3> : slide<2, 0>)(pass, to, from);
        else (pass.taps == 3 ? slide<1, 3> : slide<1, 0>)(pass, to, from);
    }

private:
    [[gnu::noinline]] static void short_run(byte* to, const byte* from, index taps, index step, index bytes) noexcept
    {
        for (index at = 0; at < bytes; at += vector_bytes)
        {
            const index length = smaller(bytes - at, vector_bytes);
            values value(Op::identity);
            for (index t = 0; t < taps; ++t) value = Op::join(value, load_first<values>(from + t * step + at, length));
            store_first(to + at, value, length);
        }
    }

    /// Reduces `tap(t, offset)` over the taps for two vectors at a time, which hides the latency of each join.
    template <class Tap>
    [[gnu::always_inline]] static std::array<values, 2> two_vectors(index taps, const Tap& tap, index first,
                                                                    index second) noexcept
    {
        values a = tap(0, first);
        values b = tap(0, second);
        for (index t = 1; t < taps; ++t)
        {
            a = Op::join(a, tap(t, first));
            b = Op::join(b, tap(t, second));
        }
        return {a, b};
    }

    template <class Tap>
    [[gnu::always_inline]] static void in_pairs(byte* to, index bytes, index taps, const Tap& tap) noexcept
    {
        const index last = bytes - vector_bytes;
        for (index next = 0; next < bytes; next += 2 * vector_bytes)
        {
            const index first = smaller(next, last);
            const index second = smaller(next + vector_bytes, last);
            const auto [a, b] = two_vectors(taps, tap, first, second);
            store_at(to + first, a);
            store_at(to + second, b);
        }
    }

    /// `Taps` is their number, or 0 for any. With a stride of 2, every window is reduced and the even ones are kept:
    /// one shuffle for each vector, not one for each tap.
    template <index Stride, index Taps>
    static void slide(const along_rows& given, byte* to, const byte* from) noexcept
    {
        const along_rows pass = given;
        const index dilation = pass.taps > 1 ? pass.offsets[1] : 0;
        const index third = pass.taps > 2 ? pass.offsets[2] : 0;
        for (index row = 0; row < pass.rows.extent; ++row)
        {
            byte* const target = to + row * pass.rows.step[0];
            const byte* const source = from + row * pass.rows.step[1];
            const auto tap = [&](index t, index at) { return load<values>(source + pass.offsets[t] + at); };
            const auto fixed = [&](index at) __attribute__((always_inline)) {
                const values two = Op::join(load<values>(source + at), load<values>(source + dilation + at));
                return Taps == 2 ? two : Op::join(two, load<values>(source + third + at));
            };
            const auto value_at = [&](index at) __attribute__((always_inline)) {
                constexpr index width = width_of<typename Op::value_type>;
                if constexpr (Taps != 0 && Stride == 1) return fixed(at);
                else if constexpr (Taps != 0) return unzip<width, 0>(fixed(2 * at), fixed(2 * at + vector_bytes));
                else
                {
                    const auto [a, b] = two_vectors(pass.taps, tap, Stride * at, Stride * at + vector_bytes);
                    return Stride == 1 ? a : unzip<width, 0>(a, b);
                }
            };
            if (pass.bytes < vector_bytes) store_first(target, value_at(0), pass.bytes);
            else if constexpr (Taps == 0 && Stride == 1) in_pairs(target, pass.bytes, pass.taps, tap);
            else store_row(target, pass.bytes, value_at);
        }
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
