// Turning rows into columns and back. Once each lane of a vector holds another row, resampling along the rows is the
// same loop as resampling across them, for any filter, any scale and any few channels.
#pragma once

#include "weft/kernel/resize/row_loops.hpp"
#include "weft/kernel/simd/shuffle.hpp"
#include "weft/kernel/simd/store_lanes.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Moves `length` elements, from `offset` on, between as many rows as a vector has lanes and one vector for each
/// column. `length` is at least that number of lanes too.
using turn_loop = void (*)(byte* columns, byte* const* rows, index offset, index length);

/// The rows hold `T`, and the columns `Working`.
template <class T, class Working>
struct turning
{
    static void to_columns(byte* columns, byte* const* rows, index offset, index length) noexcept
    {
        for_each_block(columns, rows, offset, length, [](byte* column, const band& from, index at) {
            bytes block[side];
            unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                block[i] = xsimd::bitwise_cast<std::uint8_t>(read_as<T, Working>(from.rows[i] + at));
            });
            transpose_lanes(block);
            unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                store_lanes(column + i * vector_bytes, lane_step, block[i]);
            });
        });
    }

    static void to_rows(byte* columns, byte* const* rows, index offset, index length) noexcept
    {
        for_each_block(columns, rows, offset, length, [](const byte* column, const band& to, index at) {
            bytes block[side];
            unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                block[i] = load_lanes<arch, lane_bytes>(column + i * vector_bytes, lane_step);
            });
            transpose_lanes(block);
            unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                write_as<T, Working>(to.rows[i] + at, xsimd::bitwise_cast<Working>(block[i]));
            });
        });
    }

private:
    static constexpr index width = width_of<Working>;
    using bytes = byte_batch<typename batch<Working>::arch_type>;
    static constexpr index lanes = vector_bytes / width;
    static constexpr std::size_t side = lane_bytes / width;  ///< of the square that 16-byte lanes transpose
    static constexpr index lane_step = side * vector_bytes;

    struct band
    {
        byte* rows[side];
    };

    template <class Move>
    WEFT_INLINE static void for_each_block(byte* columns, byte* const* rows, index offset, index length,
                                           const Move& move) noexcept
    {
        for (index lane = 0; lane < vector_bytes; lane += lane_bytes, rows += side)
        {
            band some;
            unrolled<side>([&](std::size_t i) { some.rows[i] = rows[i] + offset * width_of<T>; });
            for (index next = 0; next < length; next += lanes)
            {
                const index at = smaller(next, length - lanes);
                move(columns + at * vector_bytes + lane, some, at * width_of<T>);
            }
        }
    }

    WEFT_INLINE static void transpose_lanes(bytes (&block)[side]) noexcept
    {
        unrolled<std::countr_zero(side)>([&](std::size_t) WEFT_INLINE_LAMBDA { riffle<width>(block); });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
