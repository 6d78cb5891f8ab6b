// Every step of every tile of a pipeline, worked out once. It holds no address but those of the views and temporaries
// that the job itself named, and running it allocates nothing.
#pragma once

#include "weft/pipeline/plan/dry_run.hpp"
#include "weft/pipeline/plan/moves.hpp"
#include "weft/pipeline/schedule/bound_block.hpp"
#include "weft/pipeline/schedule/schedule.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Use = on_demand>
class program
{
public:
    program() = default;

    program(checker& check, const edge& result, const place& to, plan_inputs inputs, const tile_limits& limits)
    {
        stage_graph<Use> graph(check, result, inputs);
        followed = graph.followed;
        tile_planner<Use> planner(graph);
        const schedule<Use> whole(graph, planner, to, limits);
        graph.for_each_leaf_range([&](const byte_range& range) { add_range(range); });
        staging_ = stored_bytes = whole.stored_bytes;
        blocks_ = whole.blocks;
        for (const pass& current : whole.passes)
        {
            if (current.blocks.count > 0) add_strips(current);
            else add_tiles(whole, planner, current);
        }
        scratch_bytes = scratch_wanted<Use>(check, list_, blocks_);
    }

    /// `runner` has room for `most_operands`, and `scratch` has `scratch_bytes`.
    void run(std::byte* const* memories, step_runner<Use>& runner, std::byte* scratch) const
    {
        if (!calls_kernels_) return run_instructions(memories, runner);

        // A run keeps to its own thread and its own memory.
        const scoped_value alone(current_executor, {});
        const kernel::lent_memory own(scratch, scratch_bytes);
        run_instructions(memories, runner);
    }

    std::vector<byte_range> reads;            ///< of the leaves
    std::vector<const leaf_stage*> followed;  ///< their origins are the last of a run's memories
    index stored_bytes = 0;
    index buffer_bytes = 0;
    index scratch_bytes = 0;
    std::size_t most_operands = 0;

private:
    /// A table of moves between two slots, an element-wise step as one row, a pass of strips, or any other step.
    struct instruction
    {
        kernel::list_mover move = nullptr;
        location to;  ///< what the moves count from
        location from;
        std::vector<kernel::listed_move> moves;
        const kernel::row_function* function = nullptr;
        index length = 0;        ///< of its row
        std::size_t number = 0;  ///< of the step
        list_range blocks{};
    };

    void add_strips(const pass& current)
    {
        instructions_.emplace_back().blocks = current.blocks;
        first_open_ = instructions_.size();
        buffer_bytes = larger(buffer_bytes, current.buffer_bytes);
        calls_kernels_ = true;
    }

    void add_tiles(const schedule<Use>& whole, tile_planner<Use>& planner, const pass& current)
    {
        for (index tile = 0; tile < current.tiles; ++tile)
        {
            whole.plan(planner, current, tile);
            buffer_bytes = larger(buffer_bytes, planner.buffer_bytes);
            for (std::size_t i = planner.list.steps.size(); i-- > 0;)
                if (const step& next = planner.list.steps[i]; current.tiles > 1 || !add_tabled(planner.list, next))
                    add_step(planner.list, next);
        }
    }

    /// Views of a tensor that meet are checked for overlap as one.
    void add_range(const byte_range& range)
    {
        for (byte_range& known : reads)
        {
            if (known.slot != range.slot || known.first > range.end || range.first > known.end) continue;
            known = {range.slot, smaller(known.first, range.first), larger(known.end, range.end)};
            return;
        }
        reads.push_back(range);
    }

    void begin_step(const step_list<Use>& list, const step& next)
    {
        most_operands = (std::max)(most_operands, next.operands.count);
        instructions_.emplace_back().number = list_.steps.size();
        first_open_ = instructions_.size();
        list_.add_step(next.does, next.owner, list_.keep(list.restored(next.box)));
    }

    void add_step(const step_list<Use>& list, const step& next)
    {
        begin_step(list, next);
        calls_kernels_ = true;
        for (const typename step_list<Use>::kept_place& operand : next.operands.in(list.operands))
            list_.add_operand(list_.keep(list.restored(operand)));
    }

    /// Moves from tensors that nothing writes may run in any order, so they join the tables just before them.
    void add_moves(const std::vector<fixed_move>& moves, index to, index from)
    {
        const bool is_free = from == absolute_slot || from >= first_input_slot;
        if (!is_free) first_open_ = instructions_.size();
        for (const fixed_move& next : moves)
        {
            const auto suits = [&](const instruction& open) {
                return open.to.width == next.bytes && open.to.slot == to && open.from.slot == from
                       && larger(magnitude(next.to - open.to.offset), magnitude(next.from - open.from.offset))
                              <= INT32_MAX;
            };
            std::size_t number = first_open_;
            while (number < instructions_.size() && !suits(instructions_[number])) ++number;
            if (number == instructions_.size())
                instructions_.push_back(
                    {kernel::mover_of<>(next.bytes), {to, next.to, next.bytes}, {from, next.from, next.bytes}, {}});
            instruction& table = instructions_[number];
            table.moves.push_back({static_cast<std::int32_t>(next.to - table.to.offset),
                                   static_cast<std::int32_t>(next.from - table.from.offset)});
        }
        if (!is_free) first_open_ = instructions_.size();
    }

    /// A tiny copy becomes a table. So do the operands of a tiny element-wise step that are not one row already.
    bool add_tabled(const step_list<Use>& list, const step& next)
    {
        const std::span operands = next.operands.in(list.operands);
        std::vector<fixed_move> moves[kernel::tuning::tabled_operands];
        if (next.does == step::kind::copy)
        {
            if (!tabulate(moves[0], list.restored(operands[0]), list.restored(operands[1]))) return false;
            add_moves(moves[0], operands[0].slot, operands[1].slot);
            return true;
        }
        const kernel::row_function* const function = next.owner->function();
        const region box = list.restored(next.box);
        if (function == nullptr || operands.size() > std::size(moves) || box.count() > kernel::tuning::tabled_elements)
            return false;
        location rows[std::size(moves)];
        index end = staging_;
        for (std::size_t i = 0; i < operands.size(); ++i)
        {
            const place operand = list.restored(operands[i]);
            rows[i] = operand;
            if (operand.is_packed()) continue;
            const place row(rows[i] = {stored_slot, end, operand.width}, box);
            if (!(i == 0 ? tabulate(moves[i], operand, row) : tabulate(moves[i], row, operand))) return false;
            end += round_up(box.count() * operand.width, kernel::cache_line);
        }
        stored_bytes = larger(stored_bytes, end);
        for (std::size_t i = 1; i < operands.size(); ++i) add_moves(moves[i], stored_slot, operands[i].slot);
        begin_step(list, next);
        for (const location& row : std::span(rows, operands.size())) list_.add_operand(list_.keep(place(row, box)));
        instructions_.back().function = function;
        instructions_.back().length = box.count();
        add_moves(moves[0], operands[0].slot, stored_slot);
        return true;
    }

    void run_row(const instruction& next, std::byte* const* memories) const
    {
        kernel::operand_rows rows[kernel::tuning::tabled_operands];
        kernel::operand_rows* row = rows;
        for (const location& operand : list_.steps[next.number].operands.in(list_.operands))
            *row++ = {operand.in(memories), 0, operand.width};
        next.function->run(rows, 1, next.length);
    }

    void run_instructions(std::byte* const* memories, step_runner<Use>& runner) const
    {
        for (const instruction& next : instructions_)
        {
            if (next.move != nullptr) next.move(next.moves, next.to.in(memories), next.from.in(memories));
            else if (next.function != nullptr) run_row(next, memories);
            else if (next.blocks.count > 0) run_strips<Use>(next.blocks.in(blocks_), {0, max_size}, memories);
            else runner.run(list_, list_.steps[next.number], memories);
        }
    }

    std::vector<instruction> instructions_;
    step_list<Use> list_;
    std::vector<strip_block<Use>> blocks_;
    bool calls_kernels_ = false;
    std::size_t first_open_ = 0;  ///< the first table that later moves may join
    index staging_ = 0;           ///< where in the stored memory the rows of tiny element-wise steps are
};
}  // namespace weft::detail::inline WEFT_ISA
