// Reversing contiguous rows, a whole vector at a time.
#pragma once

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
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
    const auto [rows, inner, width] = loops;
    constexpr index length = vector_bytes / Width;
    for (index row = 0; row < rows.extent; ++row)
        for (index next = 0; next < inner.extent; next += length)
        {
            const index i = smaller(next, inner.extent - length);
            const auto source = load<byte_batch<>>(from + row * rows.step[1] - (i + length - 1) * Width);
            auto value = shuffled<larger(Width, 4), last_first>(source, source);
            if constexpr (Width < 4) value = reversed_within_words<Width>(value);
            store_at(to + row * rows.step[0] + i * Width, value);
        }
}

inline bool can_reverse(const copy_job& job) noexcept
{
    return job.width_fits_a_lane() && job.target_is_contiguous() && job.inner().step[1] == -job.width()
           && job.inner().extent * job.width() >= vector_bytes;
}

inline copy_kernel reversal_kernel(index width) noexcept
{
    return width == 1 ? reverse_rows<1> : width == 2 ? reverse_rows<2> : width == 4 ? reverse_rows<4> : reverse_rows<8>;
}

inline void plan_reverse(copy_job& job) noexcept { job.take_loops(reversal_kernel(job.width()), job.outer.size() - 2); }
}  // namespace weft::kernel::inline WEFT_ISA
