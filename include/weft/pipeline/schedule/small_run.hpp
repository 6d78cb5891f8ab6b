// A pipeline so small that it is over before it could be scheduled. Each stage is computed whole, in its turn.
#pragma once

#include "weft/pipeline/schedule/tile_planner.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Use = on_demand>
class small_run final : box_needs
{
public:
    /// Whether the stages read at most so many bytes together, and the result needs all of each.
    static bool suits(const stage_graph<Use>& graph, index bytes) noexcept
    {
        if (graph.nodes.size() > most_stages) return false;
        struct
        {
            index elements;
            std::uint64_t ends;  ///< two bits for each axis: whether a view reaches its first element, and its last
        } read[most_stages] = {};
        for (std::size_t number = graph.nodes.size(); number-- > 0;)
        {
            const stage& what = *graph.nodes[number].what;
            if (what.inputs.empty()) continue;
            if (number != graph.last()
                && (read[number].elements < element_count(what.shape)
                    || std::popcount(read[number].ends) != 2 * std::ssize(what.shape)))
                return false;
            for (std::size_t input = 0; input < what.inputs.size(); ++input)
            {
                const edge& view = graph.view_of(number, input);
                const index count = element_count(view.shape());
                if (count == 0) return false;
                if (view.from->inputs.empty())
                    bytes -= input == 0 && !what.first_window.empty() ? 0 : smaller(count, bytes + 1) * view.width();
                else
                {
                    const region box = reach(view.map, region(view.shape()));
                    auto& [elements, ends] = read[graph.inputs_of(number)[input]];
                    for (std::size_t axis = 0; axis < (std::min)(box.size(), std::size_t{32}); ++axis)
                        ends |= std::uint64_t{(box[axis].first == 0 ? 1U : 0U)
                                              | (box[axis].end() == view.from->shape[axis] ? 2U : 0U)}
                                << 2 * axis;
                    elements += smaller(box.count(), bytes + 1);
                    bytes -= smaller(larger(box.count(), count), bytes + 1) * view.width();
                }
                if (bytes < 0) return false;
            }
        }
        return true;
    }

    /// `target` overlaps no leaf.
    WEFT_NOINLINE small_run(stage_graph<Use>& graph, const strided& target) : graph_(graph)
    {
        graph.place_result({{absolute_slot, reinterpret_cast<index>(target.origin), target.width}, target.axes});
        const std::size_t final = place_last_stage();
        index bytes = 0;
        std::size_t most_inputs = 1;
        for (std::size_t number = 0; number <= final; ++number)
        {
            const stage& what = *graph.nodes[number].what;
            most_inputs = (std::max)(most_inputs, what.inputs.size());
            if (number == final || what.inputs.empty()) continue;
            graph.set_home(number, place({stored_slot, bytes, what.width}, region(what.shape)));
            bytes += round_up(element_count(what.shape) * what.width, kernel::cache_line);
        }
        const auto room = static_cast<index>(most_inputs) + 1;
        const kernel::scratch memory(kernel::room_for<strided>(room) + bytes);
        boxes_ = kernel::carve<strided>(stored_ = memory.data(), room);
        for (; number_ <= final; ++number_)
            if (!current().inputs.empty()) compute();
    }

private:
    static constexpr std::size_t most_stages = 64;

    const stage& current() const noexcept { return *graph_.nodes[number_].what; }

    /// Returns the number of the stage that writes to the destination.
    WEFT_NOINLINE std::size_t place_last_stage()
    {
        const edge& result = graph_.view_of(graph_.last(), 0);
        const region all(result.shape());
        place home;
        if (result.from->inputs.empty()
            || !hand_through(home, result, region(result.from->shape), graph_.place_of(graph_.last(), all)))
            return graph_.last();
        graph_.set_home(graph_.last() - 1, home);
        return graph_.last() - 1;
    }

    void compute()
    {
        if (const stage& what = current(); what.checks_indices)
        {
            read(what.inputs.size() - 1, region(what.inputs.back().shape()), 1);
            what.check(boxes_[--count_]);
        }
        const region all(current().shape);
        current().plan(all, graph_.place_of(number_, all), *this);
        finish_call();
    }

    void add(const place& box) noexcept
    {
        locate(boxes_[count_++], box, box.axes, box.slot == stored_slot ? stored_ : nullptr, any_narrow_kernels<Use>());
    }

    void finish_call()
    {
        if (count_ == 0) return;
        for (strided& box : std::span(boxes_, count_)) box.narrow_kernels = current().narrow_kernels;
        current().run(box_, {boxes_, std::exchange(count_, 0)});
    }

    void call(const region& box, const place& to) override
    {
        finish_call();
        box_ = box;
        add(to);
    }

    void read(std::size_t input, const region& part, double /*share*/) override
    {
        add(graph_.place_of(number_, input, part));
    }

    void hand_on(std::size_t input, const region& part, const place& to) override
    {
        finish_call();
        add(to);
        read(input, part, 1);
        count_ = 0;
        kernel::copy(boxes_[0], boxes_[1]);
    }

    stage_graph<Use>& graph_;
    std::size_t number_ = 0;  ///< of the stage that is being computed
    std::byte* stored_ = nullptr;
    strided* boxes_ = nullptr;  ///< of its kernel's next call
    std::size_t count_ = 0;
    region box_;
};
}  // namespace weft::detail::inline WEFT_ISA
