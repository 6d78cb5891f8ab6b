// Softmax, its logarithm and logsumexp: the greatest element, and then the exponentials of the differences from it.
#pragma once

#include "weft/kernel/statistics/api.hpp"
#include "weft/kernel/statistics/tile.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
struct elements_themselves
{
    using join = maximum<T>;
    static constexpr std::size_t inputs = 0;
    static constexpr bool stored = false;

    template <std::size_t N>
    WEFT_INLINE static vectors<T, N> of(const vectors<T, 0>& /*numbers*/, const vectors<T, N>& x) noexcept
    {
        return x;
    }
};

/// The numbers are the line's greatest element, and a floor that keeps a difference from it finite.
template <class T, bool Stored>
struct shifted_exponentials
{
    using join = sum<T>;
    static constexpr std::size_t inputs = 2;
    static constexpr bool stored = Stored;

    template <std::size_t N>
    WEFT_INLINE static vectors<T, N> of(const vectors<T, 2>& numbers, const vectors<T, N>& x) noexcept
    {
        return vanishing_exp<false, T, N>(
            side_by_side<N>([&](std::size_t i) { return (xsimd::max)(x[i], numbers[1]) - numbers[0]; }));
    }
};

template <class T>
struct times_number
{
    static constexpr std::size_t inputs = 1;
    static constexpr bool has_gain = false;

    WEFT_INLINE static strict_batch<T> of(const vectors<T, 1>& numbers, const strict_batch<T>& x) noexcept
    {
        return x * numbers[0];
    }
};

template <class T>
struct less_both
{
    static constexpr std::size_t inputs = 2;
    static constexpr bool has_gain = false;

    WEFT_INLINE static strict_batch<T> of(const vectors<T, 2>& numbers, const strict_batch<T>& x) noexcept
    {
        return (x - numbers[0]) - numbers[1];
    }
};

template <class T>
void find_greatest(const line_group& tile, T* best, T* spare) noexcept
{
    using values = strict_batch<T>;
    for (index number = 0; number < tile.blocks; ++number)
    {
        const line_block& block = tile.read(number, block_use::input);
        line_fold<T, elements_themselves<T>>::run(block, {}, number == 0 ? best : spare,
                                                  tile.blocks > 1 ? block.next_x : 0);
        if (number > 0)
            for_each_line(
                tile.lines, best,
                [](const values& a, const values& b) { return values(greatest<T>(a.data, b.data).data); }, best, spare);
    }
}

/// Blocks are added up in doubles, so that long lines do not drift.
template <class T, bool Stored>
void add_exponentials(const line_group& tile, const line_numbers<T, 2>& shift, T* sums) noexcept
{
    double* const totals = tile.total(0);
    for (index number = 0; number < tile.blocks; ++number)
    {
        const line_block& block = tile.read(number, block_use::input);
        line_fold<T, shifted_exponentials<T, Stored>>::run(block, shift, sums, block.next_x, block.next_out);
        if (tile.blocks == 1) return;
        for (index i = 0; i < tile.lines; ++i) totals[i] = (number == 0 ? 0 : totals[i]) + sums[i];
    }
    for (index i = 0; i < tile.lines; ++i) sums[i] = static_cast<T>(totals[i]);
}

/// A line whose greatest element is not finite has NaN results, as `best - best` is.
template <class T, statistic Kind>
void exponential_statistic(const line_group& tile)
{
    using values = strict_batch<T>;
    T* const sums = tile.array<T>(0);
    T* const best = tile.array<T>(1);
    T* const floor = tile.array<T>(2);
    find_greatest(tile, best, sums);
    for_each_line(
        tile.lines, floor,
        [](const values& m) {
            return xsimd::select(m > static_cast<T>(sizeof(T) == 4 ? 1e30 : 1e290), values(0),
                                 xsimd::constants::minusinfinity<values>());
        },
        best);
    if (Kind == statistic::softmax && tile.keeps_output)
        add_exponentials<T, Kind == statistic::softmax>(tile, {best, floor}, sums);
    else add_exponentials<T, false>(tile, {best, floor}, sums);

    for_each_line(
        tile.lines, sums,
        [](const values& sum, const values& m) {
            if constexpr (Kind == statistic::softmax) return 1 / sum + (m - m);
            else if constexpr (Kind == statistic::log_softmax) return xsimd::log(sum) + (m - m);
            else return xsimd::select(xsimd::abs(m) <= (std::numeric_limits<T>::max)(), xsimd::log(sum) + m, m);
        },
        sums, best);
    for (index number = 0; Kind != statistic::logsumexp && number < tile.blocks; ++number)
    {
        if constexpr (Kind == statistic::log_softmax)
            map_lines<T, less_both<T>>(tile.read(number, block_use::input), {best, sums});
        else if constexpr (Kind == statistic::softmax)
        {
            line_block block = tile.read(number, tile.keeps_output ? block_use::output : block_use::input);
            if (!tile.keeps_output)
                line_fold<T, shifted_exponentials<T, true>>::run(block, {best, floor}, tile.array<T>(3));
            block.x = block.out;
            block.next_x = tile.blocks > 1 ? block.next_out : 0;
            map_lines<T, times_number<T>>(block, {sums});
        }
        tile.write();
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
