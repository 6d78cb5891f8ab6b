// Running a block of strips. Its kernels are bound once, and run with moved pointers. While they compute, they ask for
// the next strip's memory.
#pragma once

#include "weft/pipeline/schedule/steps.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Use = on_demand>
struct strip_block
{
    step_list<Use> list;         ///< of its first strip
    std::vector<double> shares;  ///< of each operand, that its kernel looks at
    dims counts;                 ///< of strips, along each axis that has several
    std::vector<index> moves;    ///< for each of those axes, how far each operand lies from that of the strip before

    std::span<const index> moves_along(std::size_t axis) const noexcept
    {
        return std::span(moves).subspan(axis * list.operands.size(), list.operands.size());
    }
};

/// Any number of blocks of scratch, each of which begins with the handle of the one before it.
template <class = on_demand>
class scratch_chain
{
public:
    scratch_chain() = default;
    scratch_chain(const scratch_chain&) = delete;
    scratch_chain& operator=(const scratch_chain&) = delete;

    ~scratch_chain()
    {
        while (last_.data() != nullptr)
            last_ = std::move(*std::launder(reinterpret_cast<kernel::scratch*>(last_.data())));
    }

    std::byte* take(index bytes)
    {
        kernel::scratch block(kernel::cache_line + bytes);
        ::new (static_cast<void*>(block.data())) kernel::scratch(std::move(last_));
        last_ = std::move(block);
        return last_.data() + kernel::cache_line;
    }

    template <class T>
    std::span<T> list_of(std::size_t count)
    {
        std::byte* memory = take(kernel::room_for<T>(static_cast<index>(count)));
        return {kernel::carve<T>(memory, static_cast<index>(count)), count};
    }

private:
    kernel::scratch last_;
};

/// It touches no element until it runs, and takes all its memory as scratch.
template <class Use = on_demand>
class bound_block
{
public:
    WEFT_NOINLINE explicit bound_block(const strip_block<Use>& block)
        : block_(block), list_(block.list), steps_(memory_.template list_of<bound_step>(list_.steps.size())),
          origins_(memory_.template list_of<std::byte*>(2 * list_.operands.size()))
    {
        std::size_t most = 0;
        for (const step& next : list_.steps) most = (std::max)(most, next.operands.count);
        const std::span<strided> boxes = memory_.template list_of<strided>(most);
        for (std::size_t i = 0; i < steps_.size(); ++i)
        {
            const step& next = list_.steps[steps_.size() - 1 - i];
            steps_[i] = {bind(next, boxes.first(next.operands.count)), next.operands.first};
            for (std::size_t k = 1; k < (std::min)(next.operands.count, std::size_t{64}); ++k)
                if (const index slot = list_.operands[next.operands.first + k].slot;
                    slot != buffer_slot && slot != destination_slot && slot != stored_slot)
                    steps_[i].unchanging |= std::uint64_t{1} << k;
        }
        if (!block.counts.empty()) share_streams();
    }

    /// Whether no kernel has declined.
    bool can_run() const noexcept
    {
        return std::all_of(steps_.begin(), steps_.end(),
                           [](const bound_step& each) { return each.kernel.loop != nullptr; });
    }

    /// The strips are numbered in row-major order.
    WEFT_NOINLINE void run(std::byte* const* memories, interval strips)
    {
        const std::size_t count = list_.operands.size();
        std::byte** now = origins_.data();
        std::byte** next = now + count;
        for (std::size_t i = 0; i < count; ++i) now[i] = list_.operands[i].in(memories);
        index position[max_rank];
        index rest = strips.first;
        for (std::size_t axis = block_.counts.size(); axis-- > 0; rest /= block_.counts[axis])
            move(now, now, axis, position[axis] = rest % block_.counts[axis]);

        for (index left = strips.count; left > 0; --left, std::swap(now, next))
        {
            if (left == 1) next = now;
            else advance(next, now, position);
            for (const bound_step& each : steps_)
            {
                const std::byte* const ahead =
                    each.stream == none ? nullptr : kernel::displaced(next[each.stream], each.offset);
                each.kernel.loop(each.kernel.state,
                                 {now + each.first_operand, next + each.first_operand, ahead, each.unchanging});
            }
        }
    }

private:
    using kept_place = typename step_list<Use>::kept_place;

    static constexpr std::size_t none = SIZE_MAX;

    struct bound_step
    {
        kernel::bound_kernel kernel;
        std::size_t first_operand = 0;
        std::uint64_t unchanging = 0;
        std::size_t stream = none;  ///< the operand that it prefetches for the next strip
        index offset = 0;           ///< in that
    };

    void move(std::byte** to, std::byte* const* from, std::size_t axis, index strips) const noexcept
    {
        for (const index distance : block_.moves_along(axis)) *to++ = kernel::displaced(*from++, strips * distance);
    }

    void advance(std::byte** to, std::byte* const* from, index* position) const noexcept
    {
        std::size_t axis = block_.counts.size() - 1;
        for (; ++position[axis] == block_.counts[axis]; --axis, from = to)
            move(to, from, axis, 1 - std::exchange(position[axis], 0));
        move(to, from, axis, 1);
    }

    bool move_together(std::size_t a, std::size_t b) const noexcept
    {
        for (std::size_t axis = 0; axis < block_.counts.size(); ++axis)
            if (block_.moves_along(axis)[a] != block_.moves_along(axis)[b]) return false;
        return list_.operands[a].slot == list_.operands[b].slot;
    }

    /// Operands that do not keep their distance are bound to origins that are further apart than any memory.
    kernel::bound_kernel bind(const step& next, std::span<strided> boxes)
    {
        for (std::size_t i = 0; i < boxes.size(); ++i)
        {
            std::size_t leader = next.operands.first;
            while (!move_together(leader, next.operands.first + i)) ++leader;
            const index base = (static_cast<index>(leader + 1) << 52) - list_.operands[leader].offset;
            const kept_place& operand = list_.operands[next.operands.first + i];
            locate(boxes[i], operand, operand.axes.in(list_.dimensions), kernel::displaced<std::byte>(nullptr, base),
                   next.narrow_kernels<Use>());
        }
        const auto take = [this](index bytes) { return memory_.take(bytes); };
        if (next.does == step::kind::copy) return kernel::bind_copy(boxes[0], boxes[1], take);
        return next.owner->bind(list_.restored(next.box), boxes, take);
    }

    /// Gives each run of memory that streams past to steps that can prefetch, the inputs to those that take longest.
    void share_streams() noexcept
    {
        for (std::size_t i = list_.operands.size(); i-- > 0;)
        {
            const memory_runs runs = list_.runs_of(list_.operands[i]);
            if (block_.moves_along(block_.counts.size() - 1)[i] == 0 || block_.shares[i] < 1 || runs.count > 1
                || runs.bytes > kernel::tuning::prefetched_strip || !list_.is_first_outside(i))
                continue;
            const index lowest = bytes_of(list_.restored(list_.operands[i])).first - list_.operands[i].offset;
            for (index done = 0; done < runs.bytes;)
            {
                const std::size_t chosen = longest_free_step();
                if (chosen == none) return;
                steps_[chosen].stream = i;
                steps_[chosen].offset = lowest + done;
                const step& next = list_.steps[steps_.size() - 1 - chosen];
                done += list_.runs_of(list_.operands[next.operands.first + at(next.owner->prefetches_like)]).bytes;
            }
        }
    }

    std::size_t longest_free_step() const noexcept
    {
        std::size_t longest = none;
        double most = 0;
        for (std::size_t i = 0; i < steps_.size(); ++i)
        {
            const step& next = list_.steps[steps_.size() - 1 - i];
            if (steps_[i].stream != none || next.owner == nullptr || next.owner->prefetches_like < 0) continue;
            if (const double effort = list_.effort_of(next, block_.shares); effort > most) most = effort, longest = i;
        }
        return longest;
    }

    const strip_block<Use>& block_;
    const step_list<Use>& list_;
    scratch_chain<Use> memory_;
    std::span<bound_step> steps_;    ///< in the order in which they run
    std::span<std::byte*> origins_;  ///< of the operands of two strips
};

/// Some strips of a pass. They are numbered block by block.
template <class Use = on_demand>
void run_strips(std::span<const strip_block<Use>> blocks, interval strips, std::byte* const* memories)
{
    index first = 0;
    for (const strip_block<Use>& block : blocks)
    {
        const index count = element_count(block.counts);
        if (const interval own = common_part({strips.first - first, strips.count}, {0, count}); own.count > 0)
            bound_block<Use>(block).run(memories, own);
        first += count;
    }
}
}  // namespace weft::detail::inline WEFT_ISA
