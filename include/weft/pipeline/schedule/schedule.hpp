// The scheduler. It decides which stages are stored whole and what the tiles are, and knows no operation by name.
#pragma once

#include <numeric>

#include "weft/pipeline/schedule/strips.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Use = on_demand>
class schedule
{
public:
    /// `graph` gets the stages that are stored, and their places.
    schedule(stage_graph<Use>& graph, tile_planner<Use>& planner, const place& target, const tile_limits& limits)
        : graph_(graph), planner_(planner), limits_(limits), tallies_(graph.nodes.size())
    {
        graph.place_result(target);
        store_what_must_be();
        for (std::size_t number = graph.nodes.size(); number-- > 0;)
        {
            const typename stage_graph<Use>::node& next = graph.nodes[number];
            if (next.is_in_memory && !next.what->inputs.empty()) passes.push_back(tiled(number));
            if (next.what->checks_indices) passes.push_back({.stage = number, .tile = {}, .is_check = true});
        }
        std::reverse(passes.begin(), passes.end());
        planner.horizon = 0;
        place_stored_stages();
        for (pass& current : passes)
            if (current.buffer_bytes > 0) strip_search<Use>(graph, planner, limits, blocks).refine(current);
    }

    /// Has a planner work out the steps of one tile.
    void plan(tile_planner<Use>& planner, const pass& current, index tile) const
    {
        if (current.is_check) planner.plan_check(current.stage);
        else planner.plan(current.stage, current.box(graph_.nodes[current.stage].what->shape, tile));
    }

    std::vector<pass> passes;  ///< only the last writes to the destination
    std::vector<strip_block<Use>> blocks;
    index stored_bytes = 0;

private:
    /// What the passes do of one stage.
    struct tally
    {
        double elements = 0;
        double cost = 0;       ///< with its share of its inputs'
        double elsewhere = 0;  ///< the elements that later passes compute
        bool is_needed = false;
        bool is_spared = false;  ///< a stage after it has just been stored
        bool stays = false;      ///< this pass needs it all the same
    };

    const stage& stage_at(std::size_t number) const noexcept { return *graph_.nodes[number].what; }
    index bytes_of(std::size_t number) const noexcept
    {
        return element_count(stage_at(number).shape) * stage_at(number).width;
    }

    void store_what_must_be()
    {
        for (std::size_t number = 0; number < graph_.last(); ++number)
        {
            const stage& what = stage_at(number);
            if (what.stored_because != nullptr) graph_.store(number, what.stored_because);
            if (what.checks_indices) graph_.store(graph_.inputs_of(number).back(), "its values are checked as indices");
            if (what.has_box_rule) continue;
            for (const std::size_t input : graph_.inputs_of(number))
                graph_.store(input, "its reader cannot run by tiles");
            if (!fills_destination(number)) graph_.store(number, "it cannot run by tiles");
        }
    }

    /// Whether all of a stage can be written straight to the destination.
    bool fills_destination(std::size_t number) const
    {
        const edge& result = graph_.view_of(graph_.last(), 0);
        if (graph_.inputs_of(graph_.last())[0] != number || element_count(result.shape()) == 0) return false;
        const region all(result.shape());
        const region box = reach(result.map, all);
        place target;
        return box.count() == element_count(stage_at(number).shape)
               && hand_through(target, result, box, graph_.place_of(graph_.last(), all));
    }

    /// Looks a few stages back at first, and further only if the tiles get that far. A long chain whose stages are all
    /// stored then takes time in proportion to its length.
    pass tiled(std::size_t number)
    {
        const stage& what = stage_at(number);
        pass result{.stage = number, .tile = {}};
        result.cut(what.shape, what.shape);
        const typename stage_graph<Use>::node& source = graph_.nodes[graph_.inputs_of(number)[0]];
        if (result.tiles == 0 || !what.has_box_rule || (!source.is_in_memory && !source.what->has_box_rule))
            return result;

        for (std::size_t distance = kernel::tuning::first_horizon;;)
        {
            planner_.horizon = number - (std::min)(number, distance);
            planner_.has_met_horizon = false;
            if (!find_tiles(result)) continue;
            if (!planner_.has_met_horizon) break;
            distance *= 4;
        }
        for (tally& each : tallies_before(number)) each.elsewhere += each.elements;
        return result;
    }

    /// Returns false if it has had to store a stage, and must begin again.
    bool find_tiles(pass& current)
    {
        const stage& what = stage_at(current.stage);
        region tile(what.shape);
        planner_.plan(current.stage, tile);
        for (tally& each : tallies_before(current.stage)) each.is_needed = false;
        for (const typename tile_planner<Use>::effort& each : planner_.efforts) tallies_[each.stage].is_needed = true;

        if (limits_.extent != max_size)
        {
            for (std::size_t axis = 0; axis < tile.size(); ++axis)
                if (what.can_split(axis)) tile[axis].count = smaller(tile[axis].count, limits_.extent);
            current.cut(what.shape, tile.shape());
            return true;
        }
        tile_search<Use> search(planner_, current.stage, what, limits_);
        if (store_if_scattered(current.stage)) return false;
        for (bool fits = search.shrink(tile);;)
        {
            current.cut(what.shape, tile.shape());
            const region heaviest = survey(current, current.tiles / kernel::tuning::tiles_per_sample);
            if (store_if_wasteful(current)) return false;
            if (current.buffer_bytes <= limits_.buffers) return true;
            if (!fits) return !store_oversized(current.stage, heaviest);

            // The survey has found a tile unlike those that were halved. At an edge it moves in, to have the full size.
            for (std::size_t axis = 0; axis < tile.size(); ++axis)
                tile[axis].first = smaller(heaviest[axis].first, what.shape[axis] - tile[axis].count);
            fits = search.shrink(tile) && tile.shape() != current.tile;
        }
    }

    /// Where a stencil wraps round, a tile at a corner asks for several boxes far apart, and with each further step for
    /// more. Planning those costs more than memory does, so the first stage that is asked for several is stored, if one
    /// before it is asked for still more.
    bool store_if_scattered(std::size_t last)
    {
        const stage& what = stage_at(last);
        if (planner_.buffer_bytes <= limits_.footprint) return false;
        region corner(what.shape);
        for (std::size_t axis = 0; axis < corner.size(); ++axis)
            if (what.can_split(axis)) corner[axis].count = ceil_div(corner[axis].count, 4);
        planner_.plan(last, corner);
        const typename tile_planner<Use>::effort* first = nullptr;
        for (const auto& each : planner_.efforts)
        {
            if (first != nullptr && each.boxes > first->boxes)
                return graph_.store(first->stage, "tiles would need too many separate parts of it"), true;
            if (first == nullptr && each.boxes > 2) first = &each;
        }
        return false;
    }

    /// A small sample of unlike tiles can mislead, so nothing is stored before a larger one has shown the need.
    bool store_if_wasteful(pass& current)
    {
        namespace tuning = kernel::tuning;
        for (const index samples : {tuning::rough_sample, tuning::careful_sample})
        {
            if (!is_wasteful(current.stage)) return false;
            survey(current, larger(samples, current.tiles / tuning::tiles_per_sample));
            const bool is_rough = samples == tuning::rough_sample && samples < current.tiles;
            if (store_recomputed(current.stage, is_rough ? tuning::sampling_error : 1)) return true;
        }
        return false;
    }

    std::span<tally> tallies_before(std::size_t number) noexcept
    {
        return std::span(tallies_).subspan(planner_.horizon, number - planner_.horizon);
    }

    /// Estimates the whole pass from a sample of its tiles, in which every stage that it needs turns up. Returns the
    /// tile with the most buffers.
    region survey(pass& current, index least)
    {
        std::size_t unseen = 0;
        for (tally& each : tallies_before(current.stage))
        {
            each.elements = each.cost = 0;
            unseen += each.is_needed ? 1 : 0;
        }

        // Steps of the golden ratio spread any number of samples evenly.
        auto stride = static_cast<index>(0.618 * static_cast<double>(current.tiles));
        while (std::gcd(stride, current.tiles) != 1) ++stride;
        index samples = 0;
        index heaviest = 0;
        current.cost = 0;
        current.buffer_bytes = 0;
        for (index tile = 0; samples < current.tiles && (samples <= least || unseen > 0); ++samples)
        {
            tile -= tile < current.tiles - stride ? -stride : current.tiles - stride;
            plan(planner_, current, tile);
            current.cost += planner_.estimate();
            if (planner_.buffer_bytes > current.buffer_bytes) heaviest = tile;
            current.buffer_bytes = larger(current.buffer_bytes, planner_.buffer_bytes);
            for (const typename tile_planner<Use>::effort& each : std::span(planner_.efforts).subspan(1))
            {
                tally& sum = tallies_[each.stage];
                if (sum.is_needed && sum.elements == 0) --unseen;
                sum.elements += each.elements;
                sum.cost += each.cost;
            }
        }
        const double scale = static_cast<double>(current.tiles) / static_cast<double>(samples);
        current.cost *= scale;
        for (std::size_t number = planner_.horizon; number < current.stage; ++number)
        {
            tally& sum = tallies_[number];
            if (sum.elements == 0) continue;
            sum.elements *= scale;
            sum.cost *= scale;
            for (const std::size_t input : graph_.inputs_of(number))
                if (input >= planner_.horizon)
                    sum.cost += tallies_[input].cost / static_cast<double>(graph_.nodes[input].readers);
        }
        return current.box(stage_at(current.stage).shape, heaviest);
    }

    /// Whether recomputing a stage costs more than storing it would, even if the survey counted `error` times too much.
    bool repays_storing(std::size_t number, double error) const noexcept
    {
        const tally& sum = tallies_[number];
        const double again =
            (sum.elements + sum.elsewhere) / error - static_cast<double>(element_count(stage_at(number).shape));
        return sum.elements > 0 && again * sum.cost / sum.elements > storing_cost(bytes_of(number));
    }

    bool is_wasteful(std::size_t last) const noexcept
    {
        for (std::size_t number = planner_.horizon; number < last; ++number)
            if (repays_storing(number, 1)) return true;
        return false;
    }

    /// Stores those of such stages that are nearest to the pass's last, and returns whether there were any. A stage
    /// before one may then be computed in both passes. Judging that now, and not in the other, keeps the passes of a
    /// long chain from each looking back over all of it.
    bool store_recomputed(std::size_t last, double error)
    {
        for (tally& each : tallies_before(last)) each.is_spared = each.stays = false;
        for (const std::size_t input : graph_.inputs_of(last)) tallies_[input].stays = true;
        bool has_stored = false;
        for (std::size_t number = last; number-- > planner_.horizon;)
        {
            tally& sum = tallies_[number];
            const auto count = static_cast<double>(element_count(stage_at(number).shape));
            if (sum.is_spared ? sum.stays && sum.elements >= count
                                    && count * sum.cost > sum.elements * storing_cost(bytes_of(number))
                              : repays_storing(number, error))
            {
                graph_.store(number, "tiles would recompute too much of it");
                has_stored = sum.is_spared = true;
                sum.stays = false;
            }
            for (const std::size_t input : graph_.inputs_of(number))
            {
                tallies_[input].is_spared |= sum.is_spared;
                tallies_[input].stays |= sum.stays && sum.elements > 0;
            }
        }
        return has_stored;
    }

    static double storing_cost(index bytes) noexcept
    {
        namespace tuning = kernel::tuning;
        const double each = bytes <= tuning::pipeline_buffers   ? tuning::cached_store_cost
                            : bytes <= tuning::last_level_cache ? 2 * tuning::cached_store_cost
                                                                : tuning::fresh_store_cost;
        return tuning::pass_cost + each * static_cast<double>(bytes);
    }

    /// For a tile that no halving brings within the limit. The stage with the largest buffer is stored, or else a far
    /// smaller one after it, in whose own pass the tiles are free to be smaller. Returns false if there is none.
    bool store_oversized(std::size_t last, const region& tile)
    {
        planner_.plan(last, tile);
        const auto& efforts = planner_.efforts;
        const auto largest = std::max_element(efforts.begin(), efforts.end(), [](const auto& a, const auto& b) {
            return a.largest_buffer < b.largest_buffer;
        });
        if (largest->largest_buffer == 0) return false;

        std::size_t chosen = largest->stage;
        index least = bytes_of(chosen) / 4;
        std::vector<char> follows(last - largest->stage, 0);
        follows[0] = 1;
        for (auto next = largest - 1; next != efforts.begin(); --next)
        {
            char& reads_it = follows[next->stage - largest->stage];
            for (const std::size_t input : graph_.inputs_of(next->stage))
                if (input >= largest->stage && follows[input - largest->stage] != 0) reads_it = 1;
            if (reads_it != 0 && bytes_of(next->stage) < least) least = bytes_of(chosen = next->stage);
        }
        graph_.store(chosen,
                     chosen == largest->stage ? "a tile needs too much of it" : "a tile of it needs too much input");
        return true;
    }

    /// A stored stage lives from its own pass to the last that reads it.
    void place_stored_stages()
    {
        if (passes.size() == 1) return;
        buffer_packing<Use> memory;
        std::vector<std::size_t> last_pass(graph_.nodes.size(), 0);
        for (std::size_t number = graph_.nodes.size(); number-- > 0;)
        {
            const typename stage_graph<Use>::node& next = graph_.nodes[number];
            const std::size_t reading = next.is_in_memory ? number : last_pass[number];
            for (const std::size_t input : graph_.inputs_of(number))
                last_pass[input] = (std::max)(last_pass[input], reading);
            if (next.stored_because == nullptr) continue;
            const std::size_t buffer = memory.add(bytes_of(number));
            memory.use(buffer, number);
            memory.use(buffer, last_pass[number]);
        }
        stored_bytes = memory.pack();
        std::size_t buffer = 0;
        for (std::size_t number = graph_.nodes.size(); number-- > 0;)
            if (graph_.nodes[number].stored_because != nullptr)
                graph_.nodes[number].home.offset = memory.offset(buffer++);
    }

    stage_graph<Use>& graph_;
    tile_planner<Use>& planner_;
    tile_limits limits_;
    std::vector<tally> tallies_;
};
}  // namespace weft::detail::inline WEFT_ISA
