// Transposing a small block in registers.
#pragma once

#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/blocks.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A block writes one batch to each of `side` target rows, from `length` source rows. The loads already put each lane
/// in its place, so only the cheap shuffles within lanes remain.
template <index Width, class Arch, index Lane = lane_bytes>
struct transposed_block
{
    static constexpr index side = Lane / Width;
    static constexpr index length = width_of<byte_batch<Arch>> / Width;

    /// `target(i)` and `source(i)` give the rows' addresses.
    template <class Target, class Source>
    WEFT_INLINE static void move(const Target& target, const Source& source) noexcept
    {
        byte_batch<Arch> v[static_cast<std::size_t>(side)];
        unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            v[i] = gather_lanes<Arch, Lane>([&](index lane) { return source(static_cast<index>(i) + lane * side); });
        });
        unrolled<std::countr_zero(static_cast<unsigned>(side))>(
            [&](std::size_t) WEFT_INLINE_LAMBDA { riffle<Width, Lane>(v); });
        unrolled<side>([&](std::size_t i) { store_at(target(static_cast<index>(i)), v[i]); });
    }

    /// A small matrix of at least one block each way. The last blocks overlap their neighbours.
    static void run(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const index rows = loops.rows.extent;
        const index count = loops.inner.extent;
        const index to_step = loops.rows.step[0];
        const index from_step = loops.inner.step[1];
        for (index next_row = 0; next_row < rows; next_row += side)
            for (index next = 0; next < count; next += length)
            {
                const index row = smaller(next_row, rows - side);
                const index i = smaller(next, count - length);
                byte* const target = to + row * to_step + i * Width;
                const byte* const source = from + i * from_step + row * Width;
                move([=](index k) { return target + k * to_step; }, [=](index k) { return source + k * from_step; });
            }
    }
};

/// The same for runs that do not fill a lane. The riffles leave the block packed at the start of the batches, and the
/// compiler drops those that only make the rest.
template <index Width, index Side, index Length>
struct short_block
{
    static constexpr index side = Side;
    static constexpr index length = Length;

    template <class Target, class Source>
    WEFT_INLINE static void move(const Target& target, const Source& source) noexcept
    {
        bytes v[static_cast<std::size_t>(length)];
        unrolled<length>([&](std::size_t i) WEFT_INLINE_LAMBDA { v[i] = read(source(static_cast<index>(i))); });
        unrolled<std::countr_zero(static_cast<unsigned>(length))>(
            [&](std::size_t) WEFT_INLINE_LAMBDA { riffle<Width>(v); });
        unrolled<side>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            constexpr std::size_t per_batch = lane_bytes / (length * Width);
            if constexpr (per_batch == 1) store_at(target(static_cast<index>(i)), v[i]);
            else
            {
                using words = std::array<unsigned_of<length * Width>, per_batch>;
                store_at(target(static_cast<index>(i)), std::bit_cast<words>(v[i / per_batch].data)[i % per_batch]);
            }
        });
    }

private:
    using bytes = byte_batch<lane_arch>;

    WEFT_INLINE static bytes read(const byte* from) noexcept
    {
        if constexpr (side * Width == lane_bytes) return load<bytes>(from);
        else
        {
            using word = unsigned_of<side * Width>;
            return xsimd::bitwise_cast<std::uint8_t>(batch<word, lane_arch>(load<word>(from)));
        }
    }
};

template <index Least, class Arch>
copy_kernel transposer_for(index width) noexcept
{
    return for_lane_width<Least>(width,
                                 []<index Width>() -> copy_kernel { return transposed_block<Width, Arch>::run; });
}
}  // namespace weft::kernel::inline WEFT_ISA
