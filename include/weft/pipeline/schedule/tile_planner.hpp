// Working out the steps that fill one box of a stage. It touches no element, so it also serves to try tiles out.
//
// The stages are visited from the last to the first. By the time that one is reached, all its readers have asked for
// their boxes of it, and those that overlap are computed once.
#pragma once

#include "weft/pipeline/schedule/graph.hpp"
#include "weft/pipeline/schedule/packing.hpp"
#include "weft/pipeline/schedule/steps.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Sets `target` as `write_through` does. Returns false also if the stage would fill a buffer much more quickly.
inline bool hand_through(place& target, const edge& view, const region& box, const place& to) noexcept
{
    if (!write_through(target, view.map, box, to)) return false;
    if (const index axis = view.from->inner_axis; axis >= 0)
        if (const auto [extent, stride] = target.axes[at(axis)]; extent > 1 && stride != target.width) return false;
    const memory_runs runs = runs_of(target.axes, target.width);
    return runs.count == 1 || runs.bytes >= kernel::tuning::least_handed_run;
}

template <class Use = on_demand>
class tile_planner final : box_needs
{
public:
    /// What one stage does for the tile.
    struct effort
    {
        std::size_t stage;
        std::size_t first_step;
        double elements;
        index largest_buffer;
        double cost;  ///< in bytes moved within the cache
        std::size_t boxes = 1;
    };

    explicit tile_planner(const stage_graph<Use>& graph) : graph_(graph), last_request_(graph.nodes.size(), none)
    {
        const std::size_t usual = 2 * graph.nodes.size();
        list.steps.reserve(usual);
        list.operands.reserve(2 * usual);
        list.intervals.reserve(8 * usual);
        list.dimensions.reserve(8 * usual);
    }

    /// Plans a box of a stage that is in memory.
    void plan(std::size_t number, const region& box)
    {
        begin(number);
        graph_.nodes[number].what->plan(box, graph_.place_of(number, box), *this);
        while (unserved_ > 0)
            if (last_request_[--number] != none) serve(number);
        place_buffers();
    }

    /// Plans the check of a stage's indices.
    void plan_check(std::size_t number)
    {
        const stage& what = *graph_.nodes[number].what;
        begin(number);
        list.add_step(step::kind::check, &what, {});
        read(what.inputs.size() - 1, region(what.inputs.back().shape()), 1);
    }

    /// Fills in the costs of the `efforts`, and returns their sum.
    double estimate() noexcept
    {
        double total = 0;
        std::size_t end = list.steps.size();
        for (std::size_t i = efforts.size(); i-- > 0; end = efforts[i].first_step)
        {
            for (std::size_t next = efforts[i].first_step; next < end; ++next)
                efforts[i].cost += cost_of(list.steps[next]);
            total += efforts[i].cost;
        }
        return total;
    }

    /// The same for steps that are bound and stay in the cache, where only the elements and runs of each count.
    double bound_cost() const noexcept
    {
        namespace tuning = kernel::tuning;
        double total = 0;
        for (const step& next : list.steps) total += tuning::bound_call_cost + list.effort_of(next, shares);
        for (std::size_t i = 0; i < shares.size(); ++i)
            if (list.operands[i].slot != buffer_slot)
                total += shares[i] * tuning::strip_run_cost * static_cast<double>(list.runs_of(list.operands[i]).count);
        return total;
    }

    std::vector<double> shares;   ///< of each operand, that its kernel looks at
    step_list<Use> list;          ///< the last step to run comes first
    std::vector<effort> efforts;  ///< in the same order
    index buffer_bytes = 0;
    index working_bytes = 0;  ///< the most that one kernel has said it takes
    bool can_bind = true;     ///< every stage is regular, and every step can be bound

    /// Stages before this one are taken to cost nothing, which makes the steps unfit to run.
    std::size_t horizon = 0;
    bool has_met_horizon = false;

private:
    using kept_place = typename step_list<Use>::kept_place;
    static constexpr std::size_t none = SIZE_MAX;

    /// A reader's need for a box of a stage: to read it through a `view`, or to have it written to a `target`.
    struct request
    {
        list_range box;
        index elements;
        std::size_t earlier;  ///< the request before this for the same stage
        const axis_map* view;
        std::size_t operand;  ///< that reads it
        kept_place target;
        std::size_t job;
    };

    /// A box that is computed, for one or more requests.
    struct job
    {
        list_range box;
        index elements;
        std::size_t requests;
        std::size_t direct;  ///< a request whose target may be just this box, or none
        kept_place to;
    };

    const stage& current() const noexcept { return *graph_.nodes[efforts.back().stage].what; }

    void begin(std::size_t number)
    {
        list.clear();
        shares.clear();
        requests_.clear();
        buffers_.clear();
        efforts.clear();
        efforts.push_back({number, 0, 0, 0, 0});
        buffer_bytes = working_bytes = 0;
        can_bind = current().is_regular;
    }

    void add_operand(const kept_place& box, double share = 1)
    {
        list.add_operand(box);
        shares.push_back(share);
    }

    void add_request(std::size_t number, const region& box, const axis_map* view, const kept_place& target)
    {
        has_met_horizon = has_met_horizon || number < horizon;
        if (number < horizon) return;
        if (last_request_[number] == none) ++unserved_;
        const std::size_t earlier = std::exchange(last_request_[number], requests_.size());
        requests_.push_back({list.keep(box), box.count(), earlier, view, list.operands.size() - 1, target, 0});
    }

    void call(const region& box, const place& to) override
    {
        list.add_step(step::kind::call, &current(), list.keep(box));
        add_operand(list.keep(to));
        can_bind = can_bind && current().can_bind(box);
    }

    void work_in(double bytes) override
    {
        working_bytes = larger(working_bytes, static_cast<index>((std::min)(bytes, 1e18)));
    }

    // Tiles are compared by their lists, in which a count must be the same, and a first element may move.
    void tell_apart(index number) override { list.intervals.push_back({0, number}); }

    void note_part(std::size_t input, const region& part)
    {
        tell_apart(static_cast<index>(input));
        list.keep(part);
    }

    void read(std::size_t input, const region& part, double share) override
    {
        const edge& view = graph_.view_of(efforts.back().stage, input);
        const std::size_t number = graph_.inputs_of(efforts.back().stage)[input];
        const bool is_empty = part.count() == 0;
        note_part(input, part);
        if (graph_.nodes[number].is_in_memory && !is_empty)
            return add_operand(list.keep(graph_.place_of(efforts.back().stage, input, part)), share);
        place unknown({absolute_slot, 0, view.width()});
        for (const interval axis : part) unknown.add_axis(axis.count, 0);
        add_operand(list.keep(unknown), share);
        if (!is_empty) add_request(number, reach(view.map, part), &view.map, {});
    }

    void hand_on(std::size_t input, const region& part, const place& to) override
    {
        if (part.count() == 0) return;
        note_part(input, part);
        if (const std::size_t number = graph_.inputs_of(efforts.back().stage)[input];
            !graph_.nodes[number].is_in_memory)
        {
            const edge& view = graph_.view_of(efforts.back().stage, input);
            const region box = reach(view.map, part);
            if (place target; hand_through(target, view, box, to))
                return add_request(number, box, nullptr, list.keep(target));
        }
        list.add_step(step::kind::copy, nullptr, {});
        add_operand(list.keep(to));
        read(input, part, 1);
    }

    /// Plans all that has been asked of a stage.
    void serve(std::size_t number)
    {
        efforts.push_back({number, list.steps.size(), 0, 0, 0});
        --unserved_;
        can_bind = can_bind && current().is_regular;
        asked_.clear();
        for (std::size_t i = std::exchange(last_request_[number], none); i != none; i = requests_[i].earlier)
            asked_.push_back(i);
        std::sort(asked_.begin(), asked_.end(), [this](std::size_t a, std::size_t b) {
            return requests_[a].elements != requests_[b].elements ? requests_[a].elements > requests_[b].elements
                                                                  : a < b;
        });
        jobs_.clear();
        for (const std::size_t i : asked_) join(i);
        efforts.back().boxes = jobs_.size();
        for (job& each : jobs_) choose_place(each);
        for (const std::size_t i : asked_) answer(i);
        for (const job& each : jobs_) current().plan(list.restored(each.box), list.restored(each.to), *this);
    }

    /// Adds a request to the job that grows least by it, if that is less than a job of its own would compute.
    void join(std::size_t number)
    {
        request& wanted = requests_[number];
        list_range needed = wanted.box;
        index elements = wanted.elements;
        if (!current().whole_axes.empty())
        {
            region lines = list.restored(needed);
            for (const index axis : current().whole_axes) lines[at(axis)] = {0, current().shape[at(axis)]};
            needed = list.keep(lines);
            elements = lines.count();
        }
        const interval* const box = list.intervals.data() + needed.first;
        index least = jobs_.size() < kernel::tuning::most_boxes_of_a_stage ? elements : max_size;
        wanted.job = jobs_.size();
        for (std::size_t i = 0; i < jobs_.size(); ++i)
        {
            index joined = 1;
            const std::span known = jobs_[i].box.in(list.intervals);
            for (std::size_t axis = 0; axis < known.size(); ++axis) joined *= hull(known[axis], box[axis]).count;
            if (joined - jobs_[i].elements >= least) continue;
            least = joined - jobs_[i].elements;
            wanted.job = i;
        }
        if (wanted.job == jobs_.size()) jobs_.push_back({needed, elements, 0, none, {}});
        else if (job& grown = jobs_[wanted.job]; least > 0)
        {
            region both = list.restored(grown.box);
            for (std::size_t axis = 0; axis < both.size(); ++axis) both[axis] = hull(both[axis], box[axis]);
            grown.box = list.keep(both);
            grown.elements += least;
        }
        job& chosen = jobs_[wanted.job];
        ++chosen.requests;
        if (chosen.direct == none && wanted.view == nullptr) chosen.direct = number;
    }

    /// Others read a job from its target only if that has no gaps, where other tiles may be written meanwhile.
    void choose_place(job& planned)
    {
        efforts.back().elements += static_cast<double>(planned.elements);
        if (planned.direct != none && requests_[planned.direct].elements == planned.elements)
        {
            planned.to = requests_[planned.direct].target;
            if (planned.requests == 1 || runs_of(planned.to.axes.in(list.dimensions), planned.to.width).count == 1)
                return;
        }
        const index bytes = planned.elements * current().width;
        planned.direct = none;
        planned.to = list.keep(
            place({-1 - static_cast<index>(buffers_.add(bytes)), 0, current().width}, list.restored(planned.box)));
        efforts.back().largest_buffer = larger(efforts.back().largest_buffer, bytes);
    }

    void answer(std::size_t number)
    {
        const request& wanted = requests_[number];
        const job& source = jobs_[wanted.job];
        if (number == source.direct) return;
        const place held = list.restored(source.to).part_of(list.restored(source.box), list.restored(wanted.box));
        if (wanted.view == nullptr)
        {
            list.add_step(step::kind::copy, nullptr, {});
            add_operand(wanted.target);
            return add_operand(list.keep(held));
        }
        kept_place& operand = list.operands[wanted.operand];
        static_cast<location&>(operand) = held;
        const std::span axes = operand.axes.in(list.dimensions);
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
        {
            const index distance = wanted.view->steps[axis];
            if (axes[axis].extent == 1 || distance == 0) continue;
            axes[axis].stride = distance * held.axes[at(wanted.view->axes[axis])].stride;
            if (distance < 0) operand.offset -= (axes[axis].extent - 1) * axes[axis].stride;
        }
    }

    /// Until now, buffer `n` has had the slot `-1 - n`.
    void place_buffers()
    {
        for (std::size_t time = 0; time < list.steps.size(); ++time)
            for (const kept_place& operand : list.steps[time].operands.in(list.operands))
                if (operand.slot < 0) buffers_.use(at(-1 - operand.slot), time);
        buffer_bytes = buffers_.pack();
        for (kept_place& operand : list.operands)
            if (operand.slot < 0) operand.offset += buffers_.offset(at(-1 - std::exchange(operand.slot, buffer_slot)));
    }

    double cost_of(const step& planned) const noexcept
    {
        namespace tuning = kernel::tuning;
        double cost = tuning::call_cost;
        for (std::size_t i = 0; i < planned.operands.count; ++i)
        {
            const kept_place& operand = list.operands[planned.operands.first + i];
            const memory_runs runs = list.runs_of(operand);
            const bool is_cached = operand.slot == buffer_slot;
            const index extra = tuning::cache_line + (is_cached ? 0 : smaller(runs.bytes, tuning::run_cost / 4) * 4);
            const double count = shares[planned.operands.first + i] * static_cast<double>(runs.count);
            cost += count * static_cast<double>(runs.bytes + extra) * (is_cached ? 0.5 : tuning::memory_cost);
            if (i == 0)
                cost +=
                    count * static_cast<double>(runs.bytes) * (planned.owner != nullptr ? planned.owner->effort : 1);
        }
        return cost;
    }

    const stage_graph<Use>& graph_;
    std::vector<request> requests_;
    std::vector<std::size_t> last_request_;  ///< of each stage
    std::size_t unserved_ = 0;               ///< stages that have one
    std::vector<std::size_t> asked_;         ///< the current stage's requests, the largest first
    std::vector<job> jobs_;
    buffer_packing<Use> buffers_;
};
}  // namespace weft::detail::inline WEFT_ISA
