// Reversing contiguous rows, a whole vector at a time.
#pragma once

#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
constexpr int last_first(int i, int count) noexcept { return count - 1 - i; }

template <int Group>
constexpr int last_first_among(int i, int /*count*/) noexcept
{
    return i ^ (Group - 1);
}

template <class Word>
byte_batch<> halves_swapped(byte_batch<> value) noexcept
{
    const auto words = xsimd::bitwise_cast<Word>(value);
    return xsimd::bitwise_cast<std::uint8_t>((words << (4 * sizeof(Word))) | (words >> (4 * sizeof(Word))));
}

template <index Width>
byte_batch<> reversed_within_words(byte_batch<> value) noexcept
{
    if constexpr (byte_shuffle::moves_bytes) return shuffled<Width, last_first_among<4 / Width>>(value, value);
    else if constexpr (Width == 2) return halves_swapped<std::uint32_t>(value);
    else return halves_swapped<std::uint16_t>(halves_swapped<std::uint32_t>(value));
}

template <index Width>
void reverse_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const loop<2> rows = loops.rows;
    constexpr index length = vector_bytes / Width;
    const index last = (loops.inner.extent - length) * Width;
    const auto source_of = [&](index row) { return from + row * rows.step[1] - (length - 1) * Width; };
    const auto move = [&](index row, index at) WEFT_INLINE_LAMBDA {
        const auto loaded = load<byte_batch<>>(source_of(row) - at);
        auto value = shuffled<larger(Width, 4), last_first>(loaded, loaded);
        if constexpr (Width < 4) value = reversed_within_words<Width>(value);
        store_at(to + row * rows.step[0] + at, value);
    };

    // Setting up the loops below would cost such a row more than its two moves.
    if (last <= vector_bytes)
    {
        for (index row = 0; row < rows.extent; ++row) move(row, 0), move(row, last);
        return;
    }

    // The hardware does not foresee a walk that goes down each short row and up from one to the next.
    const bool is_zigzag = rows.extent * last > tuning::unplanned_bytes && last < tuning::load_lead;
    const index ahead = is_zigzag ? lookahead(loops)[1] : 0;
    for (index row = 0; row < rows.extent; ++row)
    {
        if (ahead != 0) prefetch(source_of(row), ahead - last, last + vector_bytes);
        index at = 0;
        for (; at + vector_bytes < last; at += 2 * vector_bytes) move(row, at), move(row, at + vector_bytes);
        if (at < last) move(row, at);
        move(row, last);
    }
}

inline bool can_reverse(const copy_job& job) noexcept
{
    return job.width_fits_a_lane() && job.target_is_contiguous() && job.inner().step[1] == -job.width()
           && job.inner().extent * job.width() >= vector_bytes;
}

template <index Least>
copy_kernel reversal_kernel(index width) noexcept
{
    return for_lane_width<Least>(width, []<index Width>() -> copy_kernel { return reverse_rows<Width>; });
}

inline void plan_reverse(copy_job& job) noexcept
{
    job.take_loops(job.kernels->reversal(job.width()), job.outer.size() - 2);
}
}  // namespace weft::kernel::inline WEFT_ISA
