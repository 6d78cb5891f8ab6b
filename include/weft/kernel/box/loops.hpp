// Nests of loops that walk several boxes at once.
#pragma once

#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel
{
/// One level of a loop over `N` boxes.
template <std::size_t N>
struct loop
{
    index extent;
    std::array<index, N> step;
};

/// Outermost first.
template <std::size_t N>
using nest = fixed_list<loop<N>>;
}  // namespace weft::kernel

namespace weft::kernel::inline WEFT_ISA
{
WEFT_NOINLINE inline nest<2> loops_of(const strided& a, const strided& b) noexcept
{
    nest<2> loops;
    for (std::size_t axis = 0; axis < a.rank(); ++axis)
        loops.push_back({a.axes[axis].extent, {a.axes[axis].stride, b.axes[axis].stride}});
    return loops;
}

WEFT_NOINLINE inline nest<3> loops_of(std::span<const strided, 3> boxes) noexcept
{
    nest<3> loops;
    for (std::size_t axis = 0; axis < boxes[0].rank(); ++axis)
        loops.push_back({boxes[0].axes[axis].extent,
                         {boxes[0].axes[axis].stride, boxes[1].axes[axis].stride, boxes[2].axes[axis].stride}});
    return loops;
}

/// Adds a loop over real memory inside the others. One of a single turn is left out, and one that the last continues
/// is joined with it.
template <std::size_t N>
WEFT_INLINE inline void add_inner(nest<N>& loops, const loop<N>& next) noexcept
{
    if (next.extent == 1) return;
    bool joins = !loops.empty();
    unrolled<N>([&](std::size_t i) { joins = joins && loops.back().step[i] == next.step[i] * next.extent; });
    const index extent = joins ? loops.back().extent * next.extent : next.extent;
    if (!joins) loops.truncate(loops.size() + 1);
    loops.back().extent = extent;
    unrolled<N>([&](std::size_t i) { loops.back().step[i] = next.step[i]; });
}

/// Removes and returns the innermost loop, or returns a loop of one turn. It lasts until another is added.
template <std::size_t N>
const loop<N>& take_inner(nest<N>& loops) noexcept
{
    static constexpr loop<N> one_turn{1, {}};
    const loop<N>& inner = loops.empty() ? one_turn : loops.back();
    if (!loops.empty()) loops.truncate(loops.size() - 1);
    return inner;
}

/// Extends a list of `count` offsets to `turns` copies, each `step` further on, and returns its new length. The list
/// must have room for them.
inline index repeat_offsets(index* offsets, index count, index turns, index step) noexcept
{
    for (index i = count; i < count * turns; ++i) offsets[i] = offsets[i - count] + step;
    return count * turns;
}

/// Moves `places` to the next turn of all loops but the innermost, which have so many turns `left`. Returns false
/// after the last.
template <std::size_t N>
WEFT_NOINLINE bool step_outer_loops(const nest<N>& loops, index* left, std::array<byte*, N>& places) noexcept
{
    for (std::size_t level = loops.size() - 1; level-- > 0;)
    {
        const auto& [extent, step] = loops[level];
        const bool goes_on = --left[level] > 0;
        for (std::size_t i = 0; i < N; ++i) places[i] += (goes_on ? 1 : 1 - extent) * step[i];
        if (goes_on) return true;
        left[level] = extent;
    }
    return false;
}

/// Calls `visit(places)` for every turn of non-empty loops, in row-major order.
template <std::size_t N, class Visit>
void walk(const nest<N>& loops, std::array<byte*, N> first, const Visit& visit)
{
    fixed_list<index> left;
    for (std::size_t level = 0; level + 1 < loops.size(); ++level)
    {
        WEFT_SHORT_LOOP(level);
        left.push_back(loops[level].extent);
    }
    const loop<N> inner = loops.empty() ? loop<N>{1, {}} : loops.back();
    do
    {
        std::array<byte*, N> places = first;
        for (index turns = inner.extent;;)
        {
            visit(places);
            if (--turns == 0) break;
            for (std::size_t i = 0; i < N; ++i) places[i] += inner.step[i];
        }
    } while (!left.empty() && step_outer_loops(loops, left.begin(), first));
}

/// Moves `position` on by one in row-major order, within `box`. Returns false, back at the start, after the last.
inline bool advance(fixed_list<index>& position, const strided& box) noexcept
{
    for (std::size_t axis = position.size(); axis-- > 0; position[axis] = 0)
        if (++position[axis] < box.axes[axis].extent) return true;
    return false;
}
}  // namespace weft::kernel::inline WEFT_ISA
