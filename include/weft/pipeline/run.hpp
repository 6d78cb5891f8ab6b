// Running a pipeline: pass by pass, by strips, or else with each tile planned just before it is filled.
#pragma once

#include "weft/pipeline/schedule/bound_block.hpp"
#include "weft/pipeline/schedule/schedule.hpp"
#include "weft/pipeline/schedule/small_run.hpp"

namespace weft::detail::inline WEFT_ISA
{
inline place destination_place(const strided& target) { return {{destination_slot, 0, target.width}, target.axes}; }

/// One worker's tiles.
template <class Use = on_demand>
void run_tiles(const schedule<Use>& whole, const pass& current, tile_planner<Use>& planner, interval tiles,
               std::array<std::byte*, first_input_slot> memories)
{
    step_runner<Use> runner;
    kernel::scratch buffers;
    index room = 0;
    for (index tile = tiles.first; tile < tiles.end(); ++tile)
    {
        whole.plan(planner, current, tile);
        if (planner.buffer_bytes > room)
        {
            buffers = {};
            buffers = kernel::scratch(room = larger(planner.buffer_bytes, current.buffer_bytes));
            memories[buffer_slot] = buffers.data();
        }
        for (std::size_t i = planner.list.steps.size(); i-- > 0;)
            runner.run(planner.list, planner.list.steps[i], memories.data());
    }
}

/// The number of threads has no say in the tiles, and so none in the results. A pass of one tile leaves the threads to
/// its kernels.
template <class Use = on_demand>
WEFT_NOINLINE void run_passes(stage_graph<Use>& graph, const strided& target, const tile_limits& limits)
{
    tile_planner<Use> planner(graph);
    const schedule<Use> whole(graph, planner, destination_place(target), limits);
    const kernel::scratch stored = whole.stored_bytes > 0 ? kernel::scratch(whole.stored_bytes) : kernel::scratch();
    const std::array<std::byte*, first_input_slot> memories{nullptr, target.origin, stored.data()};
    for (const pass& current : whole.passes)
    {
        const auto bytes = static_cast<index>((std::min)(current.cost / kernel::tuning::memory_cost, 1e18));
        const index workers = workers_for(bytes, current.tiles);
        share(workers, current.tiles, [&](index /*worker*/, index first, index end) {
            if (current.blocks.count > 0)
            {
                const kernel::scratch buffers(current.buffer_bytes);
                std::byte* const all[] = {nullptr, target.origin, stored.data(), buffers.data()};
                return run_strips<Use>(current.blocks.in(whole.blocks), {first, end - first}, all);
            }
            std::optional<tile_planner<Use>> own;
            run_tiles(whole, current, workers == 1 ? planner : own.emplace(graph), {first, end - first}, memories);
        });
    }
}

/// Writes `result` to a checked `target` of its shape, as if every leaf had been read first.
template <class Use = on_demand>
void run_pipeline(checker& check, const strided& target, const edge& result, const tile_limits& limits = {},
                  plan_inputs inputs = {})
{
    stage_graph<Use> graph(check, result, inputs);
    bool overlaps = false;
    if (target.count() > 0)
    {
        const byte_range written = bytes_of(destination_place(target));
        std::byte* const memories[] = {nullptr, target.origin};
        graph.for_each_leaf_range(
            [&](const byte_range& read) { overlaps = overlaps || read.meets(written, memories); });
    }
    const auto write = [&](const strided& to) {
        if (small_run<Use>::suits(graph, limits.unscheduled)) static_cast<void>(small_run<Use>(graph, to));
        else run_passes(graph, to, limits);
    };
    if (overlaps) write_buffered(target, write, false);
    else write(target);
}
}  // namespace weft::detail::inline WEFT_ISA
