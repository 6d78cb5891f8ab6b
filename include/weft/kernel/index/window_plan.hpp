// The loops over one window, shared out between a `window_kernel` and its caller.
#pragma once

#include "weft/kernel/index/arguments.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct window_plan
{
    nest<2> outer;
    window_rows shape{};
    std::array<index, 2> shift{};
    bool one_by_one = false;

    /// The boxes are one window of the operand and of the windows, and `step` leads to the next of those. With
    /// `ordered`, windows may overlap in part, so each is finished before the next begins.
    WEFT_NOINLINE void plan(const strided& operand, const strided& window, index step, bool ordered) noexcept
    {
        strided boxes[] = {operand, window};
        simplify(boxes);
        shift = {boxes[0].origin - operand.origin, boxes[1].origin - window.origin};
        nest<2>& loops = outer = loops_of(boxes[0], boxes[1]);
        const index width = shape.bytes = boxes[0].width;
        if (!loops.empty() && loops.back().step == std::array{width, width}) shape.bytes *= take_inner(loops).extent;

        // An axis that is slower than the list in the windows' memory, as rows are when columns are taken, stays
        // outside.
        const bool inside =
            !loops.empty() && (ordered || step == 0 || magnitude(loops.back().step[1]) < magnitude(step));
        shape.rows = inside ? take_inner(loops) : loop<2>{1, {}};
        one_by_one = ordered && !loops.empty();
    }

    /// Where the loops begin, in the operand and in the windows.
    std::array<byte*, 2> origins(const window_list& list) const noexcept
    {
        return {list.operand + shift[0], list.windows + shift[1]};
    }

    WEFT_NOINLINE void run(window_list list, window_kernel kernel) const
    {
        const index count = list.count;
        if (one_by_one) list.count = 1;
        if (!outer.empty()) list.next = outer.back().step[0];
        const std::array first = origins(list);
        for (index done = 0; done < count; done += list.count, list.places += list.count, list.known -= list.count)
            walk(outer, {first[0], first[1] + done * list.step}, [&](std::array<byte*, 2> at) {
                list.operand = at[0];
                list.windows = at[1];
                kernel(list, shape);
            });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
