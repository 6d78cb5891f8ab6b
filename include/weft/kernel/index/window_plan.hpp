// The loops over one window, shared out between a `window_kernel` and its caller.
#pragma once

#include "weft/kernel/index/arguments.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class window_plan
{
public:
    /// The boxes are one window of the operand and of the windows, and `step` leads to the next of those. With
    /// `ordered`, windows may overlap in part, so each is finished before the next begins.
    [[gnu::noinline]] void plan(const strided& operand, const strided& window, index step, bool ordered) noexcept
    {
        strided boxes[] = {operand, window};
        simplify(boxes);
        shift_ = {boxes[0].origin - operand.origin, boxes[1].origin - window.origin};
        nest<2>& loops = outer_ = loops_of(boxes[0], boxes[1]);
        const index width = shape_.bytes = boxes[0].width;
        if (!loops.empty() && loops.back().step == std::array{width, width}) shape_.bytes *= take_inner(loops).extent;

        // An axis that is slower than the list in the windows' memory, as rows are when columns are taken, stays
        // outside.
        const bool inside =
            !loops.empty() && (ordered || step == 0 || magnitude(loops.back().step[1]) < magnitude(step));
        shape_.rows = inside ? take_inner(loops) : loop<2>{1, {}};
        one_by_one_ = ordered && !loops.empty();
    }

    [[gnu::noinline]] void run(window_list list, window_kernel kernel) const
    {
        const index count = list.count;
        if (one_by_one_) list.count = 1;
        if (!outer_.empty()) list.next = outer_.back().step[0];
        const std::array origins{list.operand + shift_[0], list.windows + shift_[1]};
        for (index done = 0; done < count; done += list.count, list.places += list.count, list.known -= list.count)
            walk(outer_, {origins[0], origins[1] + done * list.step}, [&](std::array<byte*, 2> at) {
                list.operand = at[0];
                list.windows = at[1];
                kernel(list, shape_);
            });
    }

private:
    nest<2> outer_;
    window_rows shape_{};
    std::array<index, 2> shift_{};
    bool one_by_one_ = false;
};
}  // namespace weft::kernel::inline WEFT_ISA
