// The one loop of the filters: a weighted sum of rows. Along a line, the rows are that line at several offsets.
#pragma once

#include "weft/kernel/simd/long_sums.hpp"
#include "weft/kernel/simd/working.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct weighing
{
    byte* to;
    const byte* const* rows;
    index offset;         ///< in each of them
    const byte* weights;  ///< of the working type; in fixed point each is there twice
    index taps;
    index length;
};

using weigh_loop = void (*)(weighing job) noexcept;

/// `Count` vectors from element `at` on, or with 0 a whole row that is shorter than one.
template <class From, class Working, class To, index Count>
WEFT_INLINE inline void weigh_vectors(const weighing& job, index at) noexcept
{
    using values = batch<Working>;
    using weight = std::conditional_t<std::is_integral_v<Working>, std::int32_t, Working>;
    constexpr index count = larger(Count, 1);
    [[maybe_unused]] byte short_row[vector_bytes] = {};
    values sums[static_cast<std::size_t>(count)];
    unrolled<count>([&](std::size_t v) { sums[v] = Working{0}; });
    add_terms<count>([&](std::size_t v) -> values& { return sums[v]; }, 0, job.taps,
                     [&](index tap) WEFT_INLINE_LAMBDA {
                         const values factor = xsimd::bitwise_cast<Working>(
                             batch<weight>(load<weight>(job.weights + tap * width_of<weight>)));
                         const byte* row = job.rows[tap] + job.offset + at * width_of<From>;
                         if constexpr (Count == 0)
                             row = static_cast<byte*>(
                                 std::memcpy(short_row, row, static_cast<std::size_t>(job.length) * sizeof(From)));
                         unrolled<count>([&](std::size_t v) WEFT_INLINE_LAMBDA {
                             const values term = read_as<From, Working>(row + v * values::size * sizeof(From));
                             if constexpr (std::is_integral_v<Working>) sums[v] += times_fraction(term, factor);
                             else sums[v] = plus_product(sums[v], term, factor);
                         });
                     });
    byte* const to = Count == 0 ? short_row : job.to + at * width_of<To>;
    unrolled<count>([&](std::size_t v) WEFT_INLINE_LAMBDA {
        write_as<To, Working>(to + v * values::size * sizeof(To), sums[v]);
    });
    if constexpr (Count == 0) std::memcpy(job.to, short_row, static_cast<std::size_t>(job.length) * sizeof(To));
}

template <class From, class Working, class To>
WEFT_FLATTEN void weigh_rows(const weighing job) noexcept
{
    constexpr index lanes = lanes_of<Working>;
    constexpr index block = tuning::filtered_vectors;
    if (job.length < lanes) return weigh_vectors<From, Working, To, 0>(job, 0);

    // Single vectors wait for each sum, so a last block that overlaps the one before it is quicker than several.
    index at = 0;
    for (; job.length >= block * lanes && at < job.length - 2 * lanes; at += block * lanes)
        weigh_vectors<From, Working, To, block>(job, smaller(at, job.length - block * lanes));
    for (; at < job.length; at += lanes) weigh_vectors<From, Working, To, 1>(job, smaller(at, job.length - lanes));
}
}  // namespace weft::kernel::inline WEFT_ISA
