// Every step of every tile of a pipeline, worked out once. It holds no address but those of the tensors that the job
// itself named, and running it allocates nothing.
#pragma once

#include "weft/pipeline/plan/moves.hpp"
#include "weft/pipeline/plan/rehearsal.hpp"
#include "weft/pipeline/schedule/schedule.hpp"

namespace weft::detail::inline WEFT_ISA
{
class program
{
public:
    program() = default;

    program(checker& check, const edge& result, const place& to, const void* owner, const tile_limits& limits)
    {
        stage_graph graph(check, result, {.owner = owner});
        tile_planner planner(graph);
        const schedule whole(graph, planner, to, limits);
        graph.for_each_leaf_range([&](const byte_range& range) { add_range(range); });
        staging_ = stored_bytes = whole.stored_bytes;
        for (const pass& current : whole.passes)
            for (index tile = 0; tile < current.tiles; ++tile)
            {
                whole.plan(planner, current, tile);
                buffer_bytes = larger(buffer_bytes, planner.buffer_bytes);
                for (std::size_t i = planner.steps.size(); i-- > 0;)
                {
                    const step& next = planner.steps[i];
                    const auto operands = std::span(planner.operands).subspan(next.first_operand, next.operands);
                    if (current.tiles > 1 || !add_tabled(next, operands)) add_step(next, operands);
                }
            }
        scratch_bytes = scratch_wanted(check, steps_, operands_);
    }

    /// `runner` has room for `most_operands`, and `scratch` has `scratch_bytes`.
    void run(std::byte* const* memories, step_runner& runner, std::byte* scratch) const
    {
        for (const instruction& next : instructions_)
        {
            if (next.move != nullptr) next.move(next.moves, memories[next.to], memories[next.from]);
            else if (next.function != nullptr) run_row(*next.function, steps_[next.number], memories);
            else run_step(steps_[next.number], memories, runner, scratch);
        }
    }

    std::vector<byte_range> reads;  ///< of the leaves
    index stored_bytes = 0;
    index buffer_bytes = 0;
    index scratch_bytes = 0;
    std::size_t most_operands = 0;

private:
    /// A table of moves between two slots, an element-wise step as one row, or any other step.
    struct instruction
    {
        mover move = nullptr;
        index to = 0;
        index from = 0;
        std::vector<fixed_move> moves;
        const kernel::row_function* function = nullptr;
        std::size_t number = 0;  ///< of the step
    };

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

    void add_step(step next, std::span<const place> operands)
    {
        next.first_operand = operands_.size();
        for (const place& operand : operands) operands_.push_back(operand);
        most_operands = std::max(most_operands, operands.size());
        instructions_.emplace_back().number = steps_.size();
        steps_.push_back(std::move(next));
        first_open_ = instructions_.size();
    }

    /// Moves from tensors that nothing writes may run in any order, so they join the tables just before them.
    void add_moves(const std::vector<fixed_move>& moves, index to, index from)
    {
        const bool is_free = from == absolute_slot || from >= first_input_slot;
        if (!is_free) first_open_ = instructions_.size();
        for (const fixed_move& next : moves)
        {
            const mover move = mover_for(next.bytes);
            const auto suits = [&](const instruction& open) {
                return open.move == move && open.to == to && open.from == from;
            };
            std::size_t table = first_open_;
            while (table < instructions_.size() && !suits(instructions_[table])) ++table;
            if (table == instructions_.size()) instructions_.push_back({move, to, from, {}});
            instructions_[table].moves.push_back(next);
        }
        if (!is_free) first_open_ = instructions_.size();
    }

    /// A tiny copy becomes a table. So do the operands of a tiny element-wise step that are not one row already.
    bool add_tabled(const step& next, std::span<const place> operands)
    {
        std::vector<fixed_move> moves[kernel::tuning::tabled_operands];
        if (next.does == step::kind::copy)
        {
            if (!tabulate(moves[0], operands[0], operands[1])) return false;
            add_moves(moves[0], operands[0].slot, operands[1].slot);
            return true;
        }
        const kernel::row_function* const function = next.owner->function();
        if (function == nullptr || operands.size() > std::size(moves)
            || next.box.count() > kernel::tuning::tabled_elements)
            return false;
        std::vector<place> rows;
        index end = staging_;
        for (std::size_t i = 0; i < operands.size(); ++i)
        {
            place& row = rows.emplace_back(packed_place(stored_slot, operands[i].width, operands[i].shape));
            row.offset = end;
            if (row.strides == operands[i].strides) row = operands[i];
            else if (!(i == 0 ? tabulate(moves[i], operands[i], row) : tabulate(moves[i], row, operands[i])))
                return false;
            else end += round_up(element_count(row.shape) * row.width, kernel::cache_line);
        }
        stored_bytes = larger(stored_bytes, end);
        for (std::size_t i = 1; i < operands.size(); ++i) add_moves(moves[i], stored_slot, operands[i].slot);
        add_step(next, rows);
        instructions_.back().function = function;
        add_moves(moves[0], operands[0].slot, stored_slot);
        return true;
    }

    void run_row(const kernel::row_function& function, const step& next, std::byte* const* memories) const
    {
        kernel::operand_rows rows[kernel::tuning::tabled_operands];
        const place* const operands = &operands_[next.first_operand];
        for (std::size_t i = 0; i < next.operands; ++i)
            rows[i] = {kernel::displaced(memories[operands[i].slot], operands[i].offset), 0, operands[i].width};
        function.run(rows, 1, next.box.count());
    }

    /// A run keeps to its own thread and its own memory.
    [[gnu::noinline]] void run_step(const step& next, std::byte* const* memories, step_runner& runner,
                                    std::byte* scratch) const
    {
        const loan_scope alone{loan{}};
        const kernel::lent_memory own(scratch, scratch_bytes);
        runner.run(next, operands_.data(), memories);
    }

    std::vector<instruction> instructions_;
    std::vector<step> steps_;
    std::vector<place> operands_;
    std::size_t first_open_ = 0;  ///< the first table that later moves may join
    index staging_ = 0;           ///< where in the stored memory the rows of tiny element-wise steps are
};
}  // namespace weft::detail::inline WEFT_ISA
