// The norms and the variance. Elements are taken as differences from their line's first, so that nothing cancels, and
// are scaled down if their squares overflow. Each block gives its own mean and squares while it is in the cache.
#pragma once

#include "weft/kernel/statistics/api.hpp"
#include "weft/kernel/statistics/tile.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The numbers are a line's scale, minus its first element times that, and for `Squares` the mean of the differences.
template <class T, bool Squares>
struct differences
{
    using join = sum<T>;
    static constexpr std::size_t inputs = Squares ? 3 : 2;
    static constexpr bool stored = false;

    template <std::size_t N>
    WEFT_INLINE static vectors<T, N> of(const vectors<T, inputs>& numbers, const vectors<T, N>& x) noexcept
    {
        return side_by_side<N>([&](std::size_t i) {
            const strict_batch<T> difference = fma(x[i], numbers[0], numbers[1]);
            if constexpr (!Squares) return difference;
            else return (difference - numbers[2]) * (difference - numbers[2]);
        });
    }
};

/// The fourth number is the reciprocal of the deviation.
template <class T>
struct standardized
{
    static constexpr std::size_t inputs = 4;
    static constexpr bool has_gain = true;

    WEFT_INLINE static strict_batch<T> of(const vectors<T, 4>& numbers, const strict_batch<T>& x) noexcept
    {
        return (fma(x, numbers[0], numbers[1]) - numbers[2]) * numbers[3];
    }
};

template <class T>
class line_moments
{
public:
    T* squares;
    T* scale;
    T* shift;
    T* mean;

    /// Without `centres`, the squares are those of the elements themselves.
    WEFT_NOINLINE line_moments(const line_group& tile, bool centres) noexcept
        : squares(tile.array<T>(0)), scale(tile.array<T>(1)), shift(tile.array<T>(2)), mean(tile.array<T>(3))
    {
        generate<lanes_of<T>>(scale, tile.lines, [](index /*line*/) { return T{1}; });
        measure(tile, centres);
        index overflows = 0;
        for (index i = 0; i < tile.lines; ++i) overflows += is_finite(squares[i]) ? 0 : 1;
        if (overflows == 0) return;
        for (index i = 0; i < tile.lines; ++i)
            scale[i] = is_finite(squares[i]) ? 1 : static_cast<T>(sizeof(T) == 4 ? 0x1p-90 : 0x1p-600);
        measure(tile, centres);
    }

private:
    using values = strict_batch<T>;

    /// With room for epsilon to be added. As integers, sizes keep their order, and a NaN is the greatest.
    static bool is_finite(T sum) noexcept
    {
        using bits = unsigned_of<width_of<T>>;
        return std::bit_cast<bits>(sum) <= std::bit_cast<bits>((std::numeric_limits<T>::max)() / 2);
    }

    void measure(const line_group& tile, bool centres) const noexcept
    {
        for (index number = 0, done = 0; number < tile.blocks; ++number)
        {
            const line_block& block = tile.read(number, block_use::input);
            for (index i = 0; number == 0 && i < tile.lines; ++i)
            {
                shift[i] =
                    centres ? -load<T>(block.x.first + i * (block.across ? width_of<T> : block.x.step)) * scale[i] : 0;
                mean[i] = 0;
            }
            if (centres)
            {
                line_fold<T, differences<T, false>>::run(block, {scale, shift}, mean);
                for_each_line(
                    tile.lines, mean,
                    [count = values(static_cast<T>(block.terms()))](const values& sum) { return sum / count; }, mean);
            }

            // Memory is kept busy throughout: this loop asks for the results' lines, and the map for the next input.
            const bool is_mapped = tile.blocks == 1 && block.out.first != block.x.first && !block.across;
            line_fold<T, differences<T, true>>::run(block, {scale, shift, mean}, squares, is_mapped ? 0 : block.next_x,
                                                    is_mapped ? cache_line : 0);
            if (tile.blocks == 1) return;
            merge(tile, static_cast<double>(std::exchange(done, done + block.terms())),
                  static_cast<double>(block.terms()));
        }
        for (index i = 0; i < tile.lines; ++i)
        {
            mean[i] = static_cast<T>(tile.total(0)[i]);
            squares[i] = static_cast<T>(tile.total(1)[i]);
        }
    }

    /// Adds a block of `count` terms to those `done`, in doubles (Chan, Golub and LeVeque).
    void merge(const line_group& tile, double done, double count) const noexcept
    {
        double* const means = tile.total(0);
        double* const sums = tile.total(1);
        const double share = count / (done + count);
        if (done == 0)
            for (index i = 0; i < tile.lines; ++i) means[i] = mean[i], sums[i] = 0;
        generate<lanes_of<T>>(sums, tile.lines, [&](index i) {
            return sums[i] + (squares[i] + (mean[i] - means[i]) * (mean[i] - means[i]) * (done * share));
        });
        generate<lanes_of<T>>(means, tile.lines, [&](index i) { return means[i] + (mean[i] - means[i]) * share; });
    }
};

template <class T, statistic Kind>
void moment_statistic(const line_group& tile)
{
    using values = strict_batch<T>;
    constexpr bool reduces = Kind >= statistic::logsumexp;
    const line_moments<T> lines(tile, Kind != statistic::rms_norm);
    const values count(static_cast<T>(static_cast<double>(tile.terms) - (reduces ? tile.number : 0)));
    const values epsilon(static_cast<T>(tile.number));
    for_each_line(
        tile.lines, lines.squares,
        [&](const values& squares, const values& scale) {
            if constexpr (Kind == statistic::variance) return squares / count / scale / scale;
            else if constexpr (Kind == statistic::stddev) return strict::sqrt(squares / count) / scale;
            else return 1 / strict::sqrt(squares / count + epsilon * scale * scale);
        },
        lines.squares, lines.scale);
    if constexpr (!reduces)
        for (index number = 0; number < tile.blocks; ++number)
        {
            map_lines<T, standardized<T>>(tile.read(number, block_use::all),
                                          {lines.scale, lines.shift, lines.mean, lines.squares});
            tile.write();
        }
}
}  // namespace weft::kernel::inline WEFT_ISA
