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
/// Whether a stage can write to a place as quickly as to a buffer.
inline bool is_good_target(const stage& writer, const place& to) noexcept
{
    const memory_runs runs = runs_of(to, 0);
    if (runs.count > 1 && runs.bytes < kernel::tuning::least_handed_run) return false;
    return writer.inner_axis < 0 || to.shape[at(writer.inner_axis)] == 1 || to.strides[at(writer.inner_axis)] == to.width;
}

/// The place in which a stage can write `box`, the reach of a part of a view of it, so that the part comes to lie at `to`.
inline std::optional<place> handed_place(const edge& view, const region& box, const place& to)
{
    std::optional<layout> inner = written_through(view.map, box, to);
    if (!inner) return {};
    place target{std::move(*inner), to.slot, to.width};
    if (!is_good_target(*view.from, target)) return {};
    return target;
}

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
    };

    explicit tile_planner(const stage_graph& graph) : graph_(graph), last_request_(graph.nodes.size(), none) {}

    /// Plans a box of a stage that is in memory, unless that is the one that it has planned last.
    void plan(std::size_t number, const region& box)
    {
        if (!efforts.empty() && efforts[0].stage == number && box == planned_) return;
        const stage_graph::node& last = graph_.nodes[number];
        begin(number);
        last.what->plan(box, last.home.part_of(all_of(last.what->shape), box), *this);
        efforts.back().elements = static_cast<double>(box.count());
        while (unserved_ > 0)
            if (last_request_[--number] != none) serve(number);
        place_buffers();
        planned_ = box;
    }

    /// Must be called when a stage has been stored or placed, or the horizon has moved.
    void forget() noexcept { efforts.clear(); }

    /// Plans the check of a stage's indices.
    void plan_check(std::size_t number)
    {
        const stage& what = *graph_.nodes[number].what;
        begin(number);
        steps.push_back({step::kind::check, &what, {}, 0, 0});
        read(what.inputs.size() - 1, all_of(what.inputs.back().shape()), 1);
        forget();
    }

    /// Fills in the costs of the `efforts`, and returns their sum.
    double estimate() noexcept
    {
        double total = 0;
        std::size_t end = steps.size();
        for (std::size_t i = efforts.size(); i-- > 0; end = efforts[i].first_step)
        {
            efforts[i].cost = 0;
            for (std::size_t next = efforts[i].first_step; next < end; ++next) efforts[i].cost += cost_of(steps[next]);
            total += efforts[i].cost;
        }
        return total;
    }

    std::vector<step> steps;  ///< the last to run comes first
    std::vector<place> operands;
    std::vector<effort> efforts;  ///< in the same order
    index buffer_bytes = 0;

    /// Stages before this one are taken to cost nothing, which makes the steps unfit to run.
    std::size_t horizon = 0;
    bool has_met_horizon = false;

private:
    static constexpr std::size_t none = SIZE_MAX;

    /// A reader's need for a box of a stage: either to read it as an operand, or to have it written to a target.
    struct request
    {
        region box;
        std::size_t earlier;  ///< the request before this for the same stage
        std::size_t operand;  ///< or none
        const axis_map* view;
        region part;  ///< of that view
        place target;
        std::size_t job;
    };

    /// A box that is computed, for one or more requests.
    struct job
    {
        region box;
        index elements;
        std::size_t requests;
        std::size_t direct;  ///< a request whose target may be just this box, or none
        place to;
    };

    void begin(std::size_t number)
    {
        steps.clear();
        operands.clear();
        shares_.clear();
        requests_.clear();
        buffers_.clear();
        efforts.assign(1, {current_ = number, 0, 0, 0, 0});
        buffer_bytes = 0;
    }

    void add_step(step::kind does, const region& box, const place& to)
    {
        steps.push_back({does, graph_.nodes[current_].what, box, operands.size(), 0});
        add_operand(1) = to;
    }

    place& add_operand(double share)
    {
        ++steps.back().operands;
        shares_.push_back(share);
        return operands.emplace_back();
    }

    /// Returns null if the stage is beyond the horizon.
    request* add_request(std::size_t number, region box)
    {
        if (number < horizon) return has_met_horizon = true, nullptr;
        if (last_request_[number] == none) ++unserved_;
        const std::size_t earlier = std::exchange(last_request_[number], requests_.size());
        requests_.push_back({std::move(box), earlier, none, nullptr, {}, {}, 0});
        return &requests_.back();
    }

    void call(const region& box, const place& to) override { add_step(step::kind::call, box, to); }

    void read(std::size_t input, const region& part, double share) override
    {
        const edge& view = graph_.nodes[current_].what->inputs[input];
        const std::size_t number = graph_.inputs_of(current_)[input];
        place& operand = add_operand(share);
        if (part.count() == 0) operand = {{part.shape, dims::filled(part.rank(), 0)}, absolute_slot, view.width()};
        else if (graph_.nodes[number].is_in_memory) graph_.place_input(operand, current_, input, part);
        else if (request* const wanted = add_request(number, reach(view.map, part)))
        {
            wanted->operand = operands.size() - 1;
            wanted->view = &view.map;
            wanted->part = part;
        }
    }

    void hand_on(std::size_t input, const region& part, const place& to) override
    {
        if (part.count() == 0) return;
        const std::size_t number = graph_.inputs_of(current_)[input];
        if (!graph_.nodes[number].is_in_memory)
        {
            const edge& view = graph_.nodes[current_].what->inputs[input];
            region box = reach(view.map, part);
            if (std::optional<place> target = handed_place(view, box, to))
            {
                if (request* const wanted = add_request(number, std::move(box))) wanted->target = std::move(*target);
                return;
            }
        }
        add_step(step::kind::copy, {}, to);
        read(input, part, 1);
    }

    /// Plans all that has been asked of a stage.
    void serve(std::size_t number)
    {
        efforts.push_back({current_ = number, steps.size(), 0, 0, 0});
        --unserved_;
        asked_.clear();
        for (std::size_t i = std::exchange(last_request_[number], none); i != none; i = requests_[i].earlier)
            asked_.emplace_back(requests_[i].box.count(), i);
        std::sort(asked_.rbegin(), asked_.rend());
        jobs_.clear();
        for (const auto& [elements, i] : asked_) join(i, elements);
        for (job& each : jobs_) choose_place(each);
        for (const auto& [elements, i] : asked_) answer(i);
        for (const job& each : jobs_) graph_.nodes[number].what->plan(each.box, each.to, *this);
    }

    /// Adds a request to the job that grows least by it, if that is less than a job of its own would compute.
    void join(std::size_t number, index elements)
    {
        request& wanted = requests_[number];
        index least = jobs_.size() < kernel::tuning::most_boxes_of_a_stage ? elements : max_size;
        wanted.job = jobs_.size();
        for (std::size_t i = 0; i < jobs_.size(); ++i)
        {
            index joined = 1;
            for (std::size_t axis = 0; axis < wanted.box.rank(); ++axis)
                joined *= hull(jobs_[i].box.along(axis), wanted.box.along(axis)).count;
            if (joined - jobs_[i].elements >= least) continue;
            least = joined - jobs_[i].elements;
            wanted.job = i;
        }
        if (wanted.job == jobs_.size()) jobs_.push_back({wanted.box, elements, 0, none, {}});
        job& chosen = jobs_[wanted.job];
        for (std::size_t axis = 0; axis < wanted.box.rank(); ++axis)
            chosen.box.set(axis, hull(chosen.box.along(axis), wanted.box.along(axis)));
        chosen.elements = chosen.box.count();
        ++chosen.requests;
        if (chosen.direct == none && wanted.operand == none) chosen.direct = number;
    }

    /// Others read a job from its target only if that has no gaps, where other tiles may be written meanwhile.
    void choose_place(job& planned)
    {
        const index width = graph_.nodes[current_].what->width;
        efforts.back().elements += static_cast<double>(planned.elements);
        if (planned.direct != none)
        {
            planned.to = requests_[planned.direct].target;
            if (planned.to.shape == planned.box.shape && (planned.requests == 1 || runs_of(planned.to, 0).count == 1))
                return;
        }
        planned.direct = none;
        planned.to =
            packed_place(-1 - static_cast<index>(buffers_.add(planned.elements * width)), width, planned.box.shape);
        efforts.back().largest_buffer = larger(efforts.back().largest_buffer, planned.elements * width);
    }

    void answer(std::size_t number)
    {
        const request& wanted = requests_[number];
        const job& source = jobs_[wanted.job];
        if (wanted.operand != none)
        {
            place& operand = operands[wanted.operand];
            lay_out(operand, *wanted.view, wanted.part, source.to.strides, source.box.first);
            operand.offset += source.to.offset;
            operand.slot = source.to.slot;
            operand.width = source.to.width;
        }
        else if (number != source.direct)
        {
            add_step(step::kind::copy, {}, wanted.target);
            add_operand(1) = source.to.part_of(source.box, wanted.box);
        }
    }

    /// Until now, buffer `n` has had the slot `-1 - n`.
    void place_buffers()
    {
        for (std::size_t time = 0; time < steps.size(); ++time)
            for (const place& operand : std::span(operands).subspan(steps[time].first_operand, steps[time].operands))
                if (operand.slot < 0) buffers_.use(at(-1 - operand.slot), time);
        buffer_bytes = buffers_.pack();
        for (place& operand : operands)
            if (operand.slot < 0) operand.offset += buffers_.offset(at(-1 - std::exchange(operand.slot, buffer_slot)));
    }

    double cost_of(const step& planned) const noexcept
    {
        namespace tuning = kernel::tuning;
        const place& to = operands[planned.first_operand];
        const double work = planned.does == step::kind::copy ? 1 : planned.owner->effort;
        double cost = tuning::call_cost + work * static_cast<double>(element_count(to.shape) * to.width);
        for (std::size_t i = planned.first_operand; i < planned.first_operand + planned.operands; ++i)
        {
            const memory_runs runs = runs_of(operands[i], tuning::near_step);
            const bool is_cached = operands[i].slot == buffer_slot;
            const index extra = is_cached ? 0 : smaller(runs.bytes, tuning::run_cost / 4) * 4;
            cost += shares_[i] * runs.count * static_cast<double>(runs.bytes + tuning::cache_line + extra)
                    * (is_cached ? 0.5 : tuning::memory_cost);
        }
        return cost;
    }

    const stage_graph& graph_;
    region planned_;
    std::size_t current_ = 0;
    std::vector<double> shares_;  ///< of each operand
    std::vector<request> requests_;
    std::vector<std::size_t> last_request_;             ///< of each stage
    std::size_t unserved_ = 0;                          ///< stages that have one
    std::vector<std::pair<index, std::size_t>> asked_;  ///< the current stage's requests, the largest first
    std::vector<job> jobs_;
    buffer_packing buffers_;
};
}  // namespace weft::detail::inline WEFT_ISA
