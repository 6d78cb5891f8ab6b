// The calls of kernels that fill a tile, as plain data, and how to run them.
#pragma once

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Some entries of a list.
struct list_range
{
    std::size_t first = 0;
    std::size_t count = 0;

    bool operator==(const list_range&) const = default;

    template <class List>
    auto in(List& list) const noexcept
    {
        return std::span(list.data() + first, count);
    }
};

struct step
{
    enum class kind : std::uint8_t
    {
        copy,   ///< of the second operand to the first
        call,   ///< of the owner's `run`
        check,  ///< by the owner, of the only operand
    };

    kind does;
    const stage* owner;
    list_range box;  ///< of the owner, for a call
    list_range operands;

    /// Those of the instruction set that the step's code is for.
    template <class Use>
    const void* narrow_kernels() const noexcept
    {
        return does == kind::copy ? any_narrow_kernels<Use>() : owner->narrow_kernels;
    }
};

/// Steps, with their boxes and places in no more memory than their ranks need.
template <class = on_demand>
struct step_list
{
    struct kept_place : location
    {
        list_range axes;
    };

    std::vector<step> steps;
    std::vector<kept_place> operands;
    std::vector<interval> intervals;
    std::vector<dimension> dimensions;

    void clear() noexcept
    {
        steps.clear();
        operands.clear();
        intervals.clear();
        dimensions.clear();
    }

    list_range keep(const region& box)
    {
        for (const interval axis : box) intervals.push_back(axis);
        return {intervals.size() - box.size(), box.size()};
    }

    kept_place keep(const place& box)
    {
        for (const dimension axis : box.axes) dimensions.push_back(axis);
        return {box, {dimensions.size() - box.axes.size(), box.axes.size()}};
    }

    region restored(list_range box) const noexcept { return region(box.in(intervals)); }
    place restored(const kept_place& box) const noexcept { return {box, box.axes.in(dimensions)}; }

    memory_runs runs_of(const kept_place& box) const noexcept
    {
        return detail::runs_of(box.axes.in(dimensions), box.width, kernel::tuning::near_step);
    }

    /// What a step's loops cost. `shares` says how much of each operand they look at.
    double effort_of(const step& next, std::span<const double> shares) const noexcept
    {
        double most = 0;
        for (std::size_t i = next.operands.first; i < next.operands.first + next.operands.count; ++i)
        {
            double bytes = shares[i] * static_cast<double>(operands[i].width);
            for (const dimension axis : operands[i].axes.in(dimensions)) bytes *= static_cast<double>(axis.extent);
            most = (std::max)(most, bytes);
        }
        return most * (next.owner != nullptr ? 1 + next.owner->effort : 2);
    }

    /// Whether an operand lies outside the buffers, and is not the same memory as one before it.
    bool is_first_outside(std::size_t number) const noexcept
    {
        const kept_place& box = operands[number];
        for (const kept_place& earlier : std::span(operands).first(number))
            if (earlier.slot == box.slot && earlier.offset == box.offset) return false;
        return box.slot != buffer_slot;
    }

    void add_step(step::kind does, const stage* owner, list_range box)
    {
        steps.push_back({does, owner, box, {operands.size(), 0}});
    }

    void add_operand(const kept_place& box)
    {
        ++steps.back().operands.count;
        operands.push_back(box);
    }
};

/// Runs steps. It allocates only for one with more operands than any before.
template <class Use = on_demand>
class step_runner
{
public:
    void make_room(std::size_t operands)
    {
        if (boxes_.size() < operands) boxes_.resize(operands);
    }

    WEFT_NOINLINE void run(const step_list<Use>& list, const step& next, std::byte* const* memories)
    {
        make_room(next.operands.count);
        const std::span boxes(boxes_.data(), next.operands.count);
        strided* box = boxes.data();
        for (const typename step_list<Use>::kept_place& operand : next.operands.in(list.operands))
            locate(*box++, operand, operand.axes.in(list.dimensions), memories[operand.slot],
                   next.narrow_kernels<Use>());
        if (next.does == step::kind::copy) kernel::copy(boxes[0], boxes[1]);
        else if (next.does == step::kind::call) next.owner->run(list.restored(next.box), boxes);
        else next.owner->check(boxes[0]);
    }

private:
    std::vector<strided> boxes_;
};
}  // namespace weft::detail::inline WEFT_ISA
