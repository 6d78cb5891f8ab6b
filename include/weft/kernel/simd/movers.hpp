// Moving a run of bytes whose length is known before the loop starts, but not at compile time.
#pragma once

#include "weft/kernel/simd/batch.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <index Bytes>
struct move_exactly
{
    static constexpr index exact_bytes = Bytes;
    static constexpr bool within_line = true;

    WEFT_INLINE static void move(byte* to, const byte* from, index /*bytes*/) noexcept
    {
        // A plain memcpy of two lanes would be split.
        if constexpr (Bytes == 2 * lane_bytes && vector_bytes > lane_bytes)
            store_at(to, load<byte_batch<paired_arch>>(from));
        else std::memcpy(to, from, Bytes);
    }
};

/// From `Bytes` to twice as many, as two moves that overlap.
template <index Bytes>
struct move_both_ends
{
    static constexpr index exact_bytes = 0;
    static constexpr bool within_line = true;

    WEFT_INLINE static void move(byte* to, const byte* from, index bytes) noexcept
    {
        move_exactly<Bytes>::move(to, from, Bytes);
        move_exactly<Bytes>::move(to + bytes - Bytes, from + bytes - Bytes, Bytes);
    }
};

/// Any number, by a call.
struct move_any
{
    static constexpr index exact_bytes = 0;
    static constexpr bool within_line = true;

    static void move(byte* to, const byte* from, index bytes) noexcept
    {
        std::memcpy(to, from, static_cast<std::size_t>(bytes));
    }
};

/// At least a vector.
struct move_vectors
{
    static constexpr index exact_bytes = 0;
    static constexpr bool within_line = false;

    static constexpr index long_run = tuning::memcpy_vectors * vector_bytes;

    WEFT_INLINE static void move(byte* to, const byte* from, index bytes) noexcept
    {
        if (bytes > long_run) std::memcpy(to, from, static_cast<std::size_t>(bytes));
        else move_without_call(to, from, bytes);
    }

    WEFT_INLINE static void move_without_call(byte* to, const byte* from, index bytes) noexcept
    {
        // The last vector overlaps the one before it: rewriting a few bytes is cheaper than a scalar tail.
        const index last = bytes - vector_bytes;
        for (index at = 0; at < last; at += vector_bytes) store_at(to + at, load<byte_batch<>>(from + at));
        store_at(to + last, load<byte_batch<>>(from + last));
    }
};

/// At least a cache line. It asks for the lines that lie `ahead` in the target and the source.
struct move_lines
{
    /// With narrow vectors, memcpy has wider ones.
    static constexpr index long_run = vector_bytes > lane_bytes ? tuning::memcpy_run : move_vectors::long_run;

    index bytes;
    std::array<index, 2> ahead;

    WEFT_INLINE void operator()(byte* to, const byte* from) const noexcept
    {
        const auto move_line = [&](index at) {
            prefetch_line(to + at, ahead[0]);
            prefetch_line(from + at, ahead[1]);
            unrolled<cache_line / vector_bytes>([=](std::size_t i) {
                store_at(to + at + i * vector_bytes, load<byte_batch<>>(from + at + i * vector_bytes));
            });
        };
        index at = 0;
        if (bytes >= tuning::aligned_run)
        {
            store_at(to, load<byte_batch<>>(from));
            at = static_cast<index>((0 - reinterpret_cast<std::uintptr_t>(to)) % vector_bytes);
        }
        for (; at < bytes - cache_line; at += cache_line) move_line(at);
        move_line(bytes - cache_line);
    }
};

/// For small jobs, whose loops are quicker if they have no call to save registers for.
template <class Mover>
WEFT_INLINE inline void move_inline(byte* to, const byte* from, index bytes) noexcept
{
    if constexpr (Mover::within_line) Mover::move(to, from, bytes);
    else Mover::move_without_call(to, from, bytes);
}

/// `Kernel<Mover>::run`, for the quickest mover of `bytes` bytes, which is a multiple of `Least`: 1 or 4.
template <template <class> class Kernel, index Least = 1>
auto kernel_for_width(index bytes) noexcept
{
    if (bytes == 4) return Kernel<move_exactly<4>>::run;
    if (bytes == 8) return Kernel<move_exactly<8>>::run;
    if (bytes == 16) return Kernel<move_exactly<16>>::run;
    if constexpr (Least < 4)
    {
        if (bytes <= 2) return bytes == 1 ? Kernel<move_exactly<1>>::run : Kernel<move_exactly<2>>::run;
        if (bytes < 8) return bytes == 3 ? Kernel<move_both_ends<2>>::run : Kernel<move_both_ends<4>>::run;
    }
    if (bytes < 16) return Kernel<move_both_ends<8>>::run;
    if constexpr (vector_bytes > 16)
        if (bytes < 64) return bytes <= 32 ? Kernel<move_both_ends<16>>::run : Kernel<move_both_ends<32>>::run;
    return Kernel<move_vectors>::run;
}
}  // namespace weft::kernel::inline WEFT_ISA
