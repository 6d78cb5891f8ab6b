// Edges joined along an axis.
#pragma once

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `kernel::concatenate`, or null where the parts are never narrow.
using interleaver = void (*)(const strided& to, kernel::part_list part_at, std::size_t count, std::size_t axis);

template <class = on_demand>
class joining_stage final : public stage
{
public:
    /// No part is empty.
    joining_stage(const char* op, std::vector<edge> parts, std::size_t axis, interleaver interleave)
        : stage(op, parts[0].shape(), parts[0].width(), {}), axis_(axis), starts_{0}, interleave_(interleave)
    {
        inputs = std::move(parts);
        for (const edge& part : inputs) starts_.push_back(starts_.back() + part.shape()[axis]);
        shape[axis] = starts_.back();
        is_regular = true;
    }

    /// Each input writes its own part of the box, unless those are so narrow that the kernel must interleave them.
    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        namespace tuning = kernel::tuning;
        const interval wanted = box[axis_];
        const interval parts = pieces_holding(wanted, starts_);
        const bool interleaves =
            interleave_ != nullptr && parts.count > 1 && parts.count <= tuning::interleaved_parts
            && box.count() / wanted.count >= tuning::interleaved_rows
            && magnitude(to.axes[axis_].stride) * (wanted.count / parts.count) < tuning::least_handed_run;
        if (interleaves) needs.call(box, to);
        region part = box;
        for (std::size_t i = at(parts.first); i < at(parts.end()); ++i)
        {
            part[axis_] = common_part(wanted, {starts_[i], starts_[i + 1] - starts_[i]});
            const place target = to.part_of(box, part);
            part[axis_].first -= starts_[i];
            if (interleaves) needs.read(i, part);
            else needs.hand_on(i, part, target);
        }
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        interleave_(boxes[0], [=](std::size_t i) { return boxes[i + 1]; }, boxes.size() - 1, axis_);
    }

private:
    std::size_t axis_;
    dims starts_;  ///< of each part along the axis, and the end
    interleaver interleave_;
};

/// Parts whose shapes are known to agree.
template <class = on_demand>
edge joined_edges(checker& check, std::vector<edge> parts, std::size_t axis, interleaver interleave)
{
    const auto is_empty = [=](const edge& part) { return part.shape()[axis] == 0; };
    if (std::all_of(parts.begin(), parts.end(), is_empty)) return parts[0];
    std::erase_if(parts, is_empty);
    return parts.size() == 1 ? parts[0]
                             : added(check, new joining_stage<>(check.op(), std::move(parts), axis, interleave));
}
}  // namespace weft::detail::inline WEFT_ISA
