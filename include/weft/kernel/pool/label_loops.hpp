// The vector loops that find where each maximum is. Taps are visited in row-major order, so that ties go to the first.
#pragma once

#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A tap: its byte offset in the padded tile, and its index less that of the window's first tap.
struct indexed_tap
{
    index offset;
    index label;
};

/// Output rows are `bytes` long, a whole number of vectors. Their labels lie `labels` bytes after their values.
struct argmax_rows
{
    loop<2> rows;
    index bytes;
    index labels;
    std::span<const indexed_tap> taps;
    const void* lowest;  ///< what the padding holds
    bool every_second;
};

template <class T>
struct argmax_loops
{
    using values = batch<T>;
    using label = std::make_signed_t<unsigned_of<width_of<T>>>;

    /// A window in which nothing beats the padding gets label -1.
    template <index Stride>
    static void slide(const argmax_rows& given, byte* to, const byte* from) noexcept
    {
        const argmax_rows pass = given;
        const values lowest(load<T>(pass.lowest));
        for (index row = 0; row < pass.rows.extent; ++row)
            for (index at = 0; at < pass.bytes; at += vector_bytes)
            {
                const byte* const source = from + row * pass.rows.step[1] + Stride * at;
                values best = lowest;
                values where = xsimd::bitwise_cast<T>(batch<label>(-1));
                for (const indexed_tap& tap : pass.taps)
                {
                    auto value = load<values>(source + tap.offset);
                    if constexpr (Stride == 2)
                        value = unzip<width_of<T>, 0>(value, load<values>(source + tap.offset + vector_bytes));
                    auto stays = value <= best;
                    if constexpr (std::is_floating_point_v<T>) stays = stays | xsimd::isnan(best);
                    best = xsimd::select(stays, best, value);
                    where = xsimd::select(stays, where,
                                          xsimd::bitwise_cast<T>(batch<label>(static_cast<label>(tap.label))));
                }
                store_at(to + row * pass.rows.step[0] + at, best);
                store_at(to + row * pass.rows.step[0] + at + pass.labels, where);
            }
    }

    static void run(const argmax_rows& pass, byte* to, const byte* from) noexcept
    {
        (pass.every_second ? slide<2> : slide<1>)(pass, to, from);
    }

    /// `starts` has the index of each window's first tap, and `firsts` that of its first element, or a negative number.
    static void resolve(index* indices, const byte* labels, const index* starts, const index* firsts, index base,
                        index count) noexcept
    {
        const auto* const found = reinterpret_cast<const label*>(labels);
        generate<lanes_of<label>>(indices, count, [=](index i) {
            const index hit = base + starts[i] + found[i];
            const index first = firsts[i];
            return found[i] >= 0 ? hit : first >= 0 ? base + first : -1;
        });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
