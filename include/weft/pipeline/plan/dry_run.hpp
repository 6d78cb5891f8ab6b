// Learning how much scratch some steps take, so that a plan can own it.
#pragma once

#include <cstdlib>

#include "weft/pipeline/schedule/bound_block.hpp"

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
        if (memory_ == nullptr) check.fail(too_large, "there is no room for a dry run of the job on {} bytes", {bytes});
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

/// Narrows the gaps in a place that spans more than can be allocated at no cost, as a part of a mapped file may.
/// Kernels see no difference: axes keep their order, whether they continue each other, and their offsets within a page.
template <class = on_demand>
void close_gaps(place& operand) noexcept
{
    if (const byte_range range = bytes_of(operand); range.end - range.first <= 8 * kernel::tuning::last_level_cache)
        return;
    fixed_list<dimension*> rising;
    for (dimension& axis : operand.axes)
    {
        std::size_t before = 0;
        while (before < rising.size() && magnitude(rising[before]->stride) < magnitude(axis.stride)) ++before;
        if (axis.extent > 1) rising.insert(before, &axis);
    }
    const index unit = kernel::tuning::page * operand.width;
    index span = operand.width;
    std::array<index, 2> continued{};  // the stride that would continue the last axis, before and after
    for (dimension* const axis : rising)
    {
        const index given = magnitude(axis->stride);
        const index closer =
            given == continued[0] ? continued[1] : smaller(given, round_up(span, unit) + unit + given % unit);
        axis->stride = axis->stride < 0 ? -closer : closer;
        continued = {given * axis->extent, closer * axis->extent};
        span += (axis->extent - 1) * closer;
    }
}

/// Runs each step on zeros, since the user's tensors may hold nothing yet.
template <class Use = on_demand>
index scratch_wanted(checker& check, const step_list<Use>& list, std::span<const strip_block<Use>> blocks)
{
    const scoped_value alone(current_executor, {});
    const kernel::lent_memory none(nullptr, 0);
    for (const strip_block<Use>& block : blocks) static_cast<void>(bound_block<Use>(block));
    zeroed_stand_in target;
    zeroed_stand_in source;
    std::vector<strided> boxes;
    for (const step& next : list.steps)
    {
        if (next.does == step::kind::check) continue;
        const std::span operands = next.operands.in(list.operands);
        boxes.resize(operands.size());
        const auto place_of = [&](std::size_t i) {
            place operand = list.restored(operands[i]);
            if (i == 1 && next.owner != nullptr)
                for (std::size_t axis = 0; axis < next.owner->first_window.size(); ++axis)
                    operand.axes[axis].extent = smaller(operand.axes[axis].extent, next.owner->first_window[axis]);
            close_gaps<Use>(operand);
            return operand;
        };
        for (std::size_t i = 0; i < boxes.size(); ++i) (i == 0 ? target : source).make_room_for(check, place_of(i));
        for (std::size_t i = 0; i < boxes.size(); ++i)
            (i == 0 ? target : source).stand_for(boxes[i], place_of(i), next.narrow_kernels<Use>());
        if (next.does == step::kind::copy) kernel::copy(boxes[0], boxes[1]);
        else next.owner->dry_run(list.restored(next.box), boxes);
    }
    return none.wanted();
}
}  // namespace weft::detail::inline WEFT_ISA
