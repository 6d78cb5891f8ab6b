// The stages of one run in a list, each after its inputs, with the places of those that are in memory.
#pragma once

#include <unordered_map>

#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The last stage of every run, which hands the destination to the pipeline. Axes that the pipeline has merged at its
/// end are split again, as the destination's always can be: tiles can then take all the copies of what `tile` repeats.
template <class = on_demand>
class result_stage final : public stage
{
public:
    explicit result_stage(const edge& result) : stage("result", {}, result.width(), {})
    {
        inputs.push_back(result);
        while (inputs[0].from->see_through(inputs[0]))
        {
        }
        shape = inputs[0].shape();
        is_regular = true;
    }

    /// The destination in this stage's shape.
    place split(const place& target) const noexcept
    {
        if (shape.size() == target.axes.size()) return target;
        place fine(static_cast<const location&>(target));
        std::size_t next = 0;
        for (const auto [extent, stride] : target.axes)
            for (index left = extent; left > 1 || (next < shape.size() && shape[next] == 1); ++next)
                fine.add_axis(shape[next], stride * (left /= shape[next]));
        return fine;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override { needs.hand_on(0, box, to); }
};

/// What a run does about leaves that are the inputs of a prepared plan.
struct plan_inputs
{
    const void* owner = nullptr;  ///< that of the leaves which it has slots for
    bool reads_examples = false;  ///< it reads the tensors that the plan is being prepared with
    index first_followed = 0;     ///< the slot of the first leaf that follows a container; the others' come after it
};

template <class Use = on_demand>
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
        location home;  ///< if it is in memory
        dims strides;
    };

    stage_graph(checker& check, const edge& result, plan_inputs given) : result_(result)
    {
        list_stages(given.owner == nullptr);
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

    const edge& view_of(std::size_t number, std::size_t input) const noexcept
    {
        return *views_[nodes[number].first_link + input];
    }

    /// Has a stage computed once, whole, in a pass of its own. Its offset is settled later.
    void store(std::size_t number, const char* reason)
    {
        node& kept = nodes[number];
        if (std::exchange(kept.is_in_memory, true)) return;
        kept.stored_because = reason;
        set_home(number, place({stored_slot, 0, kept.what->width}, region(kept.what->shape)));
    }

    void place_result(const place& target) { set_home(last(), result_.split(target)); }

    /// Says where all of a stage is.
    void set_home(std::size_t number, const place& whole)
    {
        nodes[number].home = whole;
        nodes[number].strides = {};
        for (const dimension axis : whole.axes) nodes[number].strides.push_back(axis.stride);
    }

    /// Where a box of a stage that is in memory lies.
    place place_of(std::size_t number, const region& box) const noexcept
    {
        place found(nodes[number].home);
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            found.offset += box[axis].first * nodes[number].strides[axis];
            found.add_axis(box[axis].count, nodes[number].strides[axis]);
        }
        return found;
    }

    /// The same for a part of a stage's input.
    place place_of(std::size_t number, std::size_t input, const region& part) const noexcept
    {
        const axis_map& view = view_of(number, input).map;
        const node& source = nodes[inputs_of(number)[input]];
        place found(source.home);
        for (std::size_t axis = 0; axis < view.starts.size(); ++axis)
            found.offset += view.starts[axis] * source.strides[axis];
        for (std::size_t axis = 0; axis < part.size(); ++axis)
        {
            const index stride = view.steps[axis] == 0 ? 0 : view.steps[axis] * source.strides[at(view.axes[axis])];
            found.offset += part[axis].first * stride;
            found.add_axis(part[axis].count, stride);
        }
        return found;
    }

    /// Calls `visit(range)` for every view of a leaf that has elements.
    void for_each_leaf_range(function_ref<void(const byte_range&)> visit) const
    {
        for (std::size_t number = 0; number < nodes.size(); ++number)
            for (std::size_t input = 0; input < inputs_of(number).size(); ++input)
            {
                const edge& view = view_of(number, input);
                if (!view.from->inputs.empty() || element_count(view.shape()) == 0) continue;
                visit(bytes_of(place_of(number, input, region(view.shape()))));
            }
    }

    std::vector<node> nodes;
    std::vector<const leaf_stage*> followed;  ///< in a plan, the leaves that follow a container

private:
    /// Depth first, which keeps few results waiting at a time.
    void list_stages(bool runs_now)
    {
        struct visit
        {
            const edge* view;    ///< by which its reader came to the stage
            std::size_t inputs;  ///< of the stage that have been listed
            std::size_t number;  ///< once it has one; until then, where its reader waits
        };
        const std::size_t usual = 2 * result_.inputs[0].from->depth + 4;
        std::vector<visit> waiting;  // the stages on the path, each followed by those of its inputs that are done
        waiting.reserve(usual);
        nodes.reserve(usual);
        links_.reserve(2 * usual);
        views_.reserve(2 * usual);
        waiting.push_back({nullptr, 0, none});
        for (std::size_t top = 0;;)
        {
            const stage* const next = top == 0 ? &result_ : waiting[top].view->from.get();
            if (const std::size_t input = waiting[top].inputs; input < next->inputs.size())
            {
                const edge* const view = runs_now ? settled(next->inputs[input]) : &next->inputs[input];
                ++waiting[top].inputs;
                const std::size_t known = number_of(view->from.get());
                waiting.push_back({view, 0, known != none ? known : top});
                if (known == none) top = waiting.size() - 1;
                continue;
            }
            nodes.push_back({next, links_.size(), 0, false, nullptr, {}, {}});
            for (const visit& input : std::span(waiting).subspan(top + 1))
            {
                views_.push_back(input.view);
                ++nodes[links_.emplace_back(input.number)].readers;
            }
            if (top == 0) return;
            waiting.resize(top + 1);
            top = std::exchange(waiting[top].number, last());
        }
    }

    /// A few stages are quicker to search than to hash.
    std::size_t number_of(const stage* wanted)
    {
        constexpr std::size_t few = 32;
        for (std::size_t number = 0; number < (std::min)(nodes.size(), few); ++number)
            if (nodes[number].what == wanted) return number;
        for (std::size_t number = few + later_.size(); number < nodes.size(); ++number)
            later_[nodes[number].what] = number;
        const auto found = later_.find(wanted);
        return found != later_.end() ? found->second : none;
    }

    const edge* settled(const edge& given)
    {
        if (!given.from->checks_indices) return &given;
        edge& view = *settled_.emplace_back(new edge(given));
        while (view.from->settle(view))
        {
        }
        return &view;
    }

    void place_leaf(checker& check, node& found, plan_inputs given)
    {
        const auto& leaf = static_cast<const leaf_stage&>(*found.what);
        const void* const origin = leaf.origin(check.op());
        found.is_in_memory = true;
        found.home = {absolute_slot, reinterpret_cast<index>(origin), leaf.width};
        found.strides = {leaf.width};
        if (given.owner == nullptr && !given.reads_examples) note_read(origin);
        if (given.owner != nullptr && leaf.is_snapshot)
            check.fail(
                invalid_argument,
                "an xtensor expression of shape {}, such as xt::random or xt::sum, is computed now, and never "
                "again; make it an input of the plan, use weft's operations on weft::lazy of its tensors, or put "
                "it in weft::eval to keep the value that it has now",
                {leaf.shape});
        if (given.owner != nullptr && leaf.follows)
        {
            found.home = {given.first_followed + std::ssize(followed), 0, leaf.width};
            followed.push_back(&leaf);
        }
        if (leaf.slot == absolute_slot || (given.reads_examples && *static_cast<const bool*>(leaf.owner.get()))) return;
        if (leaf.owner.get() != given.owner)
            check.fail(invalid_argument,
                       "this pipeline reads an input of a prepared job, so only that plan can run it");
        found.home = {leaf.slot, 0, leaf.width};
    }

    static constexpr std::size_t none = SIZE_MAX;

    result_stage<Use> result_;
    std::unordered_map<const stage*, std::size_t> later_;
    std::vector<std::size_t> links_;  ///< the numbers of each stage's inputs
    std::vector<const edge*> views_;  ///< and its views of them
    std::vector<std::unique_ptr<edge>> settled_;
};
}  // namespace weft::detail::inline WEFT_ISA
