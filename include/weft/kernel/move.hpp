// Moving a run of bytes whose length is known before the loop starts, but not at compile time.
#pragma once

#include "weft/kernel/intrinsics.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <index Bytes>
struct move_exactly
{
    static constexpr index exact_bytes = Bytes;
    static constexpr bool within_line = true;

    [[gnu::always_inline]] static void move(byte* to, const byte* from, index /*bytes*/) noexcept
    {
        using chunk [[gnu::vector_size(Bytes)]] = std::uint8_t;  // a plain memcpy would be split into 16-byte moves
        chunk value;
        std::memcpy(&value, from, Bytes);
        std::memcpy(to, &value, Bytes);
    }
};

/// From `Bytes` to twice as many, as two moves that overlap.
template <index Bytes>
struct move_both_ends
{
    static constexpr index exact_bytes = 0;
    static constexpr bool within_line = true;

    [[gnu::always_inline]] static void move(byte* to, const byte* from, index bytes) noexcept
    {
        move_exactly<Bytes>::move(to, from, Bytes);
        move_exactly<Bytes>::move(to + bytes - Bytes, from + bytes - Bytes, Bytes);
    }
};

/// At least a vector.
struct move_vectors
{
    static constexpr index exact_bytes = 0;
    static constexpr bool within_line = false;

    /// From here on, memcpy repays its call and its choice of method.
    static constexpr index long_run = 32 * vector_bytes;

    [[gnu::always_inline]] static void move(byte* to, const byte* from, index bytes) noexcept
    {
        if (bytes > long_run) return static_cast<void>(std::memcpy(to, from, static_cast<std::size_t>(bytes)));

        // The last vector overlaps the one before it: rewriting a few bytes is cheaper than a scalar tail.
        const index last = bytes - vector_bytes;
        for (index at = 0; at < last; at += vector_bytes) store_at(to + at, load<byte_batch<>>(from + at));
        store_at(to + last, load<byte_batch<>>(from + last));
    }
};

/// `Kernel<Mover>::run`, for the quickest mover of `bytes` bytes.
template <template <class> class Kernel>
auto kernel_for_width(index bytes) noexcept
{
    switch (bytes)
    {
    case 1: return Kernel<move_exactly<1>>::run;
    case 2: return Kernel<move_exactly<2>>::run;
    case 4: return Kernel<move_exactly<4>>::run;
    case 8: return Kernel<move_exactly<8>>::run;
    case 16: return Kernel<move_exactly<16>>::run;
    default: break;
    }
    if constexpr (vector_bytes > 16)
        if (bytes > 16 && bytes <= 32) return Kernel<move_both_ends<16>>::run;
    if constexpr (vector_bytes > 32)
        if (bytes > 32 && bytes < 64) return Kernel<move_both_ends<32>>::run;
    if (bytes > 16) return Kernel<move_vectors>::run;
    if (bytes > 8) return Kernel<move_both_ends<8>>::run;
    return bytes > 4 ? Kernel<move_both_ends<4>>::run : Kernel<move_both_ends<2>>::run;
}

/// The two innermost loops of a copy. Step 0 is the target's, step 1 the source's.
struct copy_loops
{
    loop<2> rows;
    loop<2> inner;
    index width;
};

using copy_kernel = void (*)(const copy_loops&, byte* to, const byte* from);

/// Any layout, one element at a time.
template <class Mover>
struct copy_elements
{
    static void run(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [rows, inner, width] = loops;

        // When rows share cache lines, a strip of each is done in turn, so that a line is used up while it is at hand.
        const bool rows_share_lines = smaller(magnitude(rows.step[0]), magnitude(rows.step[1])) < 4 * cache_line;
        const index strip = rows_share_lines && rows.extent > 1 ? 32 : inner.extent;

        // Elements of whole lines are asked for before they are stored, unless memcpy moves them.
        const bool looks_ahead = !Mover::within_line && width >= cache_line && width <= move_vectors::long_run;
        const index ahead = looks_ahead ? ceil_div(store_lead, width) * inner.step[0] : 0;
        for (index first = 0; first < inner.extent; first += strip)
        {
            const index last = smaller(first + strip, inner.extent);
            for (index row = 0; row < rows.extent; ++row)
            {
                byte* const target = to + row * rows.step[0];
                const byte* const source = from + row * rows.step[1];
                for (index i = first; i < last; ++i)
                {
                    if (looks_ahead) prefetch(target + i * inner.step[0] + ahead, width);
                    Mover::move(target + i * inner.step[0], source + i * inner.step[1], width);
                }
            }
        }
    }
};

/// Each row is one element of 1, 2, 4 or 8 bytes, repeated over at least a lane.
inline void fill_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index bytes = inner.extent * width;
    const auto repeated = [size = width](const byte* source) {
        return size == 4   ? load<std::uint32_t>(source) * std::uint64_t{0x0000000100000001}
               : size == 1 ? load<std::uint8_t>(source) * std::uint64_t{0x0101010101010101}
               : size == 2 ? load<std::uint16_t>(source) * std::uint64_t{0x0001000100010001}
                           : load<std::uint64_t>(source);
    };
    if (bytes < 4 * lane_bytes)
    {
        for (index row = 0; row < rows.extent; ++row)
        {
            byte* const target = to + row * rows.step[0];
            const batch<std::uint64_t, lane_arch> value(repeated(from + row * rows.step[1]));
            store_at(target, value);
            if (bytes > 2 * lane_bytes) store_at(target + lane_bytes, value);
            if (bytes > 3 * lane_bytes) store_at(target + 2 * lane_bytes, value);
            store_at(target + bytes - lane_bytes, value);
        }
        return;
    }
    const index last = bytes - vector_bytes;
    for (index row = 0; row < rows.extent; ++row)
    {
        const batch<std::uint64_t> value(repeated(from + row * rows.step[1]));
        byte* const target = to + row * rows.step[0];
        const auto misalignment = static_cast<index>(reinterpret_cast<std::uintptr_t>(target) % vector_bytes);
        store_at(target, value);
#pragma GCC unroll 2
        for (index at = vector_bytes - (misalignment & -width); at < last; at += vector_bytes)
            store_at(target + at, value);
        store_at(target + last, value);
    }
}

/// Each row is one element narrower than a vector, repeated over at least a vector. It needs a masked byte shuffle.
inline void cycle_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    using bytes = byte_shuffle::bytes;
    constexpr index size = width_of<bytes>;
    const loop<2> rows = loops.rows;
    const index width = loops.width;

    // A table gives each byte's place in the element. It is built in registers, by subtracting in place of `% width`:
    // a difference that wraps round is larger than what it was taken from.
    const auto reduced = [](bytes places, index amount) {
        return (xsimd::min)(places, places - bytes(static_cast<std::uint8_t>(amount)));
    };
    std::uint8_t ramp[size];
    for (index i = 0; i < size; ++i) ramp[i] = static_cast<std::uint8_t>(i);
    auto first_table = load<bytes>(ramp);
    const int doublings = 7 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(width)));
    for (int shift = doublings; shift >= 0; --shift) first_table = reduced(first_table, width << shift);

    const index last = loops.inner.extent * width - size;
    const bytes turn(static_cast<std::uint8_t>(size % width));
    const bytes last_table = reduced(first_table + bytes(static_cast<std::uint8_t>(last % width)), width);
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const target = to + row * rows.step[0];
        const bytes element = byte_shuffle::read(from + row * rows.step[1], low_bits(width));
        const auto spread = [&](bytes table) { return byte_shuffle::merge(bytes(0), element, table, low_bits(size)); };
        bytes table = first_table;
        for (index at = 0; at < last; at += size, table = reduced(table + turn, width))
            store_at(target + at, spread(table));
        store_at(target + last, spread(last_table));
    }
}

/// Each row is one element of any width, repeated many times. What has been written is copied again, doubling.
inline void replicate_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index bytes = inner.extent * width;
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const target = to + row * rows.step[0];
        std::memcpy(target, from + row * rows.step[1], static_cast<std::size_t>(width));
        for (index done = width, piece = width; done < bytes; done += piece)
        {
            if (done <= 8192) piece = done;  // no further, so that the source stays in the first-level cache
            piece = smaller(piece, bytes - done);
            std::memcpy(target + done, target, static_cast<std::size_t>(piece));
        }
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
