// Binary searches, without a branch. Several go through their steps together, so that their loads overlap.
#pragma once

#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/box/share.hpp"
#include "weft/kernel/copy/api.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The steps of `row` are the results', the values' and the tables'.
template <class T, bool GoesRight, index Count>
WEFT_INLINE inline void search_together(const std::array<byte*, 3>& first, const loop<3>& row, index done,
                                        dimension table) noexcept
{
    using number = std::conditional_t<detail::half<T>, float, T>;
    const auto number_at = [](const byte* place) { return static_cast<number>(load<T>(place)); };
    const auto place = [&](std::size_t box, std::size_t i) {
        return first[box] + (done + static_cast<index>(i)) * row.step[box];
    };
    number values[static_cast<std::size_t>(Count)];
    const byte* lows[static_cast<std::size_t>(Count)];
    unrolled<Count>([&](std::size_t i) { values[i] = number_at(place(1, i)), lows[i] = place(2, i); });
    const auto pass_over = [&](index probed, index passed) WEFT_INLINE_LAMBDA {
        unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            const number entry = number_at(lows[i] + probed);
            lows[i] =
                displaced(lows[i], passed & -static_cast<index>(GoesRight ? entry <= values[i] : entry < values[i]));
        });
    };
    for (index left = table.extent; left > 1; left -= left / 2)
        pass_over((left / 2 - 1) * table.stride, left / 2 * table.stride);
    pass_over(0, table.stride);
    unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
        const index distance = reinterpret_cast<index>(lows[i]) - reinterpret_cast<index>(place(2, i));
        store_at(place(0, i), table.stride == width_of<T> ? distance / width_of<T> : distance / table.stride);
    });
}

/// NaN is above every number, but compares false with all.
template <class T>
WEFT_NOINLINE index place_of_nan(const byte* first, dimension table, bool goes_right) noexcept
{
    index low = goes_right ? table.extent : 0;
    for (index high = table.extent; low < high;)
    {
        const index middle = low + (high - low) / 2;
        if (const auto entry = load<T>(first + middle * table.stride); entry == entry) low = middle + 1;
        else high = middle;
    }
    return low;
}

template <class T, bool GoesRight>
void search_row(const std::array<byte*, 3>& first, const loop<3>& row, dimension table) noexcept
{
    index done = 0;
    for (; done + tuning::searches_abreast <= row.extent; done += tuning::searches_abreast)
        search_together<T, GoesRight, tuning::searches_abreast>(first, row, done, table);
    for (; done < row.extent; ++done) search_together<T, GoesRight, 1>(first, row, done, table);
    if constexpr (!std::is_integral_v<T>)
        for (index i = 0; i < row.extent; ++i)
            if (const auto value = load<T>(first[1] + i * row.step[1]); value != value)
                store_at(first[0] + i * row.step[0], place_of_nan<T>(first[2] + i * row.step[2], table, GoesRight));
}

using row_search = void (*)(const std::array<byte*, 3>& first, const loop<3>& row, dimension table) noexcept;

WEFT_NOINLINE inline void search_tables(const strided& out, const strided& table, const strided& values,
                                        row_search search)
{
    const dimension along = table.axes.back();
    if (along.extent == 0) return zero(out);
    strided boxes[] = {out, values, values.filled_with(table.origin)};
    for (std::size_t axis = 0; axis + 1 < table.rank(); ++axis) boxes[2].axes[axis] = table.axes[axis];
    simplify(boxes);
    const box_shares shares(boxes[0], out.bytes());
    shares.run([&](index worker) {
        strided parts[] = {boxes[0], boxes[1], boxes[2]};
        for (strided& part : parts) shares.narrow(part, worker);
        nest<3> loops = loops_of(parts);
        const loop<3> row = take_inner(loops);
        walk(loops, {parts[0].origin, parts[1].origin, parts[2].origin}, [&](const std::array<byte*, 3>& first) {
            // A table that repeats one element is searched as that one.
            search(first, row, along.stride != 0 ? along : dimension{1, table.width});
            for (index i = 0; along.stride == 0 && i < row.extent; ++i)
                store_at(first[0] + i * row.step[0], load<index>(first[0] + i * row.step[0]) * along.extent);
        });
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
