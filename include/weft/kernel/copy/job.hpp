// The loops of a copy, as its strategies see them and divide them up.
#pragma once

#include "weft/kernel/box/loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct width_kernels;

/// The two innermost loops of a copy. Step 0 is the target's, step 1 the source's.
struct copy_loops
{
    loop<2> rows;
    loop<2> inner;
    index width;
};

using copy_kernel = void (*)(const copy_loops&, byte* to, const byte* from);

/// How far ahead to ask for lines in each box: within an element, some elements on, or some rows on if those are short.
inline std::array<index, 2> lookahead(const copy_loops& loops) noexcept
{
    if (loops.width > tuning::store_lead) return {tuning::store_lead, tuning::store_lead};
    const index row_bytes = loops.inner.extent * loops.width;
    const bool by_rows = row_bytes < tuning::load_lead && loops.rows.extent > 1;
    const index turns = ceil_div(tuning::store_lead, by_rows ? row_bytes : loops.width);
    const std::array<index, 2>& step = by_rows ? loops.rows.step : loops.inner.step;
    return {turns * step[0], turns * step[1]};
}

constexpr bool fits_a_lane(index width) noexcept { return width <= 8 && (width & (width - 1)) == 0; }

/// A copy between simplified boxes. A strategy moves two of the `outer` loops to `taken`, for its kernel to run.
struct copy_job
{
    nest<2> outer;
    copy_loops taken;
    std::array<index, 2> shift;  ///< from the boxes' origins to where the loops start
    copy_kernel kernel;
    const width_kernels* kernels;

    /// A run that is contiguous on both sides counts as one wide element.
    void describe(const strided& to, const strided& from) noexcept
    {
        shift = {};
        kernel = nullptr;
        outer.truncate(0);
        for (std::size_t axis = 0; axis < to.rank(); ++axis)
            outer.push_back({to.axes[axis].extent, {to.axes[axis].stride, from.axes[axis].stride}});
        taken.width = to.width;
        if (!outer.empty() && inner().step[0] == to.width && inner().step[1] == to.width)
            taken.width *= take_inner(outer).extent;
    }

    index width() const noexcept { return taken.width; }
    const loop<2>& inner() const noexcept { return outer.back(); }

    index count() const noexcept
    {
        index elements = 1;
        for (const loop<2>& level : outer) elements *= level.extent;
        return elements;
    }

    bool target_is_contiguous() const noexcept { return inner().step[0] == width(); }
    bool width_fits_a_lane() const noexcept { return fits_a_lane(width()); }

    /// The length of the inner loop in bytes, if it fills a contiguous row with one element, or else 0.
    index repeating_row() const noexcept
    {
        return target_is_contiguous() && inner().step[1] == 0 ? inner().extent * width() : 0;
    }

    /// The loop that takes the shortest steps through the source, not counting those that stay in place.
    std::size_t closest_in_source() const noexcept
    {
        std::size_t best = outer.size() - 1;
        for (std::size_t level = best; level-- > 0;)
        {
            const index step = magnitude(outer[level].step[1]);
            if (step != 0 && step < magnitude(outer[best].step[1])) best = level;
        }
        return best;
    }

    /// Gives the kernel the innermost loop and, for its rows, the one that reuses the source's cache lines if any does.
    WEFT_NOINLINE void take_loops() noexcept
    {
        const std::size_t closest = closest_in_source();
        const bool reuses = closest + 1 < outer.size() && magnitude(outer[closest].step[1]) < tuning::near_step;
        taken.inner = take_inner(outer);
        taken.rows = reuses ? outer.take(closest) : take_inner(outer);
    }

    /// Gives `chosen` the innermost loop and, for its rows, the one at `level` if there is one.
    void take_loops(copy_kernel chosen, std::size_t level) noexcept
    {
        kernel = chosen;
        taken.inner = take_inner(outer);
        taken.rows = level < outer.size() ? outer.take(level) : loop<2>{1, {}};
    }

    /// Runs one of the `outer` loops from its other end.
    void turn_round(loop<2>& level) noexcept
    {
        for (std::size_t box = 0; box < 2; ++box)
        {
            shift[box] += (level.extent - 1) * level.step[box];
            level.step[box] = -level.step[box];
        }
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
