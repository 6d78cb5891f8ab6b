// Learning how much scratch some steps take, so that a plan can own it.
#pragma once

#include <cstdlib>

#include "weft/pipeline/schedule/steps.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Room for any of some places. The system provides its pages as they are touched, so a large table costs nothing.
class zeroed_stand_in
{
public:
    zeroed_stand_in() = default;
    zeroed_stand_in(const zeroed_stand_in&) = delete;
    zeroed_stand_in& operator=(const zeroed_stand_in&) = delete;
    ~zeroed_stand_in() { std::free(memory_); }

    void make_room_for(checker& check, const place& operand)
    {
        const byte_range range = bytes_of(operand);
        const index bytes = larger(range.end - range.first, 0) + kernel::cache_line;
        if (bytes <= size_) return;
        std::free(std::exchange(memory_, std::calloc(at(size_ = bytes), 1)));
        if (memory_ == nullptr) check.fail(too_large, "there is no room to rehearse the job on {} bytes", {bytes});
    }

    void stand_for(strided& box, const place& operand, const void* narrow_kernels) const noexcept
    {
        const index start = round_up(reinterpret_cast<index>(memory_), kernel::cache_line);
        locate(box, operand, operand.axes, kernel::displaced<std::byte>(nullptr, start - bytes_of(operand).first),
               narrow_kernels);
    }

private:
    void* memory_ = nullptr;
    index size_ = 0;
};

/// Runs each step on zeros, since the user's tensors may hold nothing yet.
template <class Use = on_demand>
index scratch_wanted(checker& check, const step_list<Use>& list)
{
    const loan_scope alone{loan{}};
    const kernel::lent_memory none(nullptr, 0);
    zeroed_stand_in target;
    zeroed_stand_in source;
    std::vector<strided> boxes;
    for (const step& next : list.steps)
    {
        if (next.does == step::kind::check) continue;
        const std::span operands = next.operands.in(list.operands);
        boxes.resize(operands.size());
        for (std::size_t i = 0; i < boxes.size(); ++i)
            (i == 0 ? target : source).make_room_for(check, list.restored(operands[i]));
        for (std::size_t i = 0; i < boxes.size(); ++i)
            (i == 0 ? target : source).stand_for(boxes[i], list.restored(operands[i]), next.narrow_kernels<Use>());
        if (next.does == step::kind::copy) kernel::copy(boxes[0], boxes[1]);
        else next.owner->rehearse(list.restored(next.box), boxes);
    }
    return none.wanted();
}
}  // namespace weft::detail::inline WEFT_ISA
