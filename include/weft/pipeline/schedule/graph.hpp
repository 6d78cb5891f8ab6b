// The stages of one run in a list, each after its inputs, with the places of those that are in memory.
#pragma once

#include <unordered_map>

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The last stage of every run, which hands the destination to the pipeline.
class result_stage final : public stage
{
public:
    explicit result_stage(const edge& result) : stage("result", result.shape(), result.width(), {result}) {}

    void plan(const region& box, const place& to, box_needs& needs) const override { needs.hand_on(0, box, to); }
};

/// The bytes from `first` to before `end` of a slot's memory.
struct byte_range
{
    index slot;
    index first;
    index end;

    bool meets(const byte_range& other, std::byte* const* memories) const noexcept
    {
        const auto address = [=](const byte_range& range, index offset) {
            return reinterpret_cast<std::uintptr_t>(kernel::displaced(memories[range.slot], offset));
        };
        return address(*this, first) < address(other, other.end) && address(other, other.first) < address(*this, end);
    }
};

/// From the lowest byte of a place that is not empty to its highest.
inline byte_range bytes_of(const place& box) noexcept
{
    byte_range range{box.slot, box.offset, box.offset + box.width};
    for (std::size_t axis = 0; axis < box.rank(); ++axis)
        (box.strides[axis] < 0 ? range.first : range.end) += (box.shape[axis] - 1) * box.strides[axis];
    return range;
}

/// What a run does about leaves that are the inputs of a prepared plan.
struct plan_inputs
{
    const void* owner = nullptr;  ///< that of the leaves which it has slots for
    bool reads_examples = false;  ///< it reads the tensors that the plan is being prepared with
};

class stage_graph
{
public:
    struct node
    {
        const stage* what;
        std::size_t first_link;
        index readers = 0;
        bool is_in_memory = false;  ///< a leaf, the result, or stored whole
        const char* stored_because = nullptr;
        place home;  ///< if it is in memory
    };

    stage_graph(checker& check, const edge& result, plan_inputs given) : result_(result)
    {
        list_stages();
        for (node& each : nodes)
            if (each.what->inputs.empty()) place_leaf(check, each, given);
        nodes.back().is_in_memory = true;
    }

    std::size_t last() const noexcept { return nodes.size() - 1; }

    /// The numbers of a stage's inputs.
    std::span<const std::size_t> inputs_of(std::size_t number) const noexcept
    {
        return std::span(links_).subspan(nodes[number].first_link, nodes[number].what->inputs.size());
    }

    /// Has a stage computed once, whole, in a pass of its own. Its offset is settled later.
    void store(std::size_t number, const char* reason)
    {
        node& kept = nodes[number];
        if (std::exchange(kept.is_in_memory, true)) return;
        kept.stored_because = reason;
        kept.home = packed_place(stored_slot, kept.what->width, kept.what->shape);
    }

    /// Lays out a part of an input that is in memory.
    void place_input(place& seen, std::size_t number, std::size_t input, const region& part) const
    {
        const axis_map& map = nodes[number].what->inputs[input].map;
        const place& home = nodes[inputs_of(number)[input]].home;
        lay_out(seen, map, part, home.strides, dims::filled(map.starts.size(), 0));
        seen.offset += home.offset;
        seen.slot = home.slot;
        seen.width = home.width;
    }

    /// Calls `visit(range)` for every view of a leaf that has elements.
    void for_each_leaf_range(function_ref<void(const byte_range&)> visit) const
    {
        place seen;
        for (std::size_t number = 0; number < nodes.size(); ++number)
            for (std::size_t input = 0; input < inputs_of(number).size(); ++input)
            {
                const edge& view = nodes[number].what->inputs[input];
                if (!view.from->inputs.empty() || element_count(view.shape()) == 0) continue;
                place_input(seen, number, input, all_of(view.shape()));
                visit(bytes_of(seen));
            }
    }

    std::vector<node> nodes;

private:
    /// Depth first, which keeps few results waiting at a time.
    void list_stages()
    {
        std::unordered_map<const stage*, std::size_t> numbers;
        std::vector<std::pair<const stage*, std::size_t>> path{{&result_, 0}};
        nodes.reserve(2 * result_.inputs[0].from->depth + 2);
        while (!path.empty())
        {
            const stage* const next = path.back().first;
            if (const std::size_t input = path.back().second++; input < next->inputs.size())
            {
                if (!numbers.contains(next->inputs[input].from.get()))
                    path.emplace_back(next->inputs[input].from.get(), 0);
                continue;
            }
            numbers[next] = nodes.size();
            nodes.push_back({next, links_.size(), 0, false, nullptr, {}});
            for (const edge& input : next->inputs) ++nodes[links_.emplace_back(numbers[input.from.get()])].readers;
            path.pop_back();
        }
    }

    static void place_leaf(checker& check, node& found, plan_inputs given)
    {
        const auto& leaf = static_cast<const leaf_stage&>(*found.what);
        found.is_in_memory = true;
        found.home = {{{1}, {leaf.width}, reinterpret_cast<index>(leaf.origin)}, absolute_slot, leaf.width};
        if (leaf.slot == absolute_slot || (given.reads_examples && *static_cast<const bool*>(leaf.owner.get()))) return;
        if (leaf.owner.get() != given.owner)
            check.fail(invalid_argument,
                       "this pipeline reads an input of a prepared job, so only that plan can run it");
        found.home.offset = 0;
        found.home.slot = leaf.slot;
    }

    result_stage result_;
    std::vector<std::size_t> links_;
};
}  // namespace weft::detail::inline WEFT_ISA
