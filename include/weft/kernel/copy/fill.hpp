// Rows that repeat one element narrower than a vector, stored from a register.
#pragma once

#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// For rows that take so many `Stores` of a lane. The last overlaps the one before it.
template <class Word, std::size_t Stores>
WEFT_INLINE inline void fill_short_rows(loop<2> rows, index bytes, byte* to, const byte* from) noexcept
{
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const target = to + row * rows.step[0];
        const batch<Word, lane_arch> value(load<Word>(from + row * rows.step[1]));
        for (std::size_t i = 0; i + 1 < Stores; ++i) store_at(target + i * lane_bytes, value);
        store_at(target + bytes - lane_bytes, value);
    }
}

/// Each row is one `Word`, repeated over at least a lane.
template <class Word>
void fill_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const loop<2> rows = loops.rows;
    const index bytes = loops.inner.extent * width_of<Word>;
    if (bytes == lane_bytes) return fill_short_rows<Word, 1>(rows, bytes, to, from);
    if (bytes <= 2 * lane_bytes) return fill_short_rows<Word, 2>(rows, bytes, to, from);
    if (bytes <= 3 * lane_bytes) return fill_short_rows<Word, 3>(rows, bytes, to, from);
    if (bytes < 4 * lane_bytes) return fill_short_rows<Word, 4>(rows, bytes, to, from);
    const index last = bytes - vector_bytes;
    for (index row = 0; row < rows.extent; ++row)
    {
        const batch<Word> value(load<Word>(from + row * rows.step[1]));
        byte* const target = to + row * rows.step[0];
        const auto misalignment = static_cast<index>(reinterpret_cast<std::uintptr_t>(target) % vector_bytes);
        store_at(target, value);
        WEFT_UNROLL(2)
        for (index at = vector_bytes - (misalignment & -width_of<Word>); at < last; at += vector_bytes)
            store_at(target + at, value);
        store_at(target + last, value);
    }
}

/// For elements of 1, 2, 4 or 8 bytes.
template <index Least>
copy_kernel fill_kernel(index width) noexcept
{
    return for_lane_width<Least>(width, []<index Width>() -> copy_kernel { return fill_rows<unsigned_of<Width>>; });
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

inline bool can_fill(const copy_job& job) noexcept
{
    if (job.width_fits_a_lane()) return job.repeating_row() >= width_of<byte_shuffle::bytes>;
    return byte_shuffle::is_masked && job.width() < vector_bytes && job.repeating_row() >= 2 * vector_bytes;
}

inline void plan_fill(copy_job& job) noexcept
{
    job.kernel = byte_shuffle::is_masked && !job.width_fits_a_lane() ? cycle_rows : job.kernels->fill(job.width());
    job.take_loops();
}
}  // namespace weft::kernel::inline WEFT_ISA
