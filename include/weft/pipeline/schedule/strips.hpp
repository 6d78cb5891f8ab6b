// Strips: tiles so small that a whole chain stays in the first-level cache. Planning one would take longer than filling
// it, so a pass is cut into blocks of strips that have the same steps at evenly spaced places.
#pragma once

#include <bit>

#include "weft/pipeline/schedule/bound_block.hpp"
#include "weft/pipeline/schedule/tiling.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Use = on_demand>
class strip_search
{
public:
    strip_search(const stage_graph<Use>& graph, tile_planner<Use>& planner, const tile_limits& limits,
                 std::vector<strip_block<Use>>& blocks) noexcept
        : graph_(graph), planner_(planner), limits_(limits), blocks_(blocks), first_block_(blocks.size())
    {
    }

    /// Has a pass run by strips, if all its kernels can be bound, and that adds little work.
    WEFT_NOINLINE void refine(pass& current)
    {
        number_ = current.stage;
        budget_ = current.cost * limits_.strip_growth / kernel::tuning::planning_shares;
        if (budget_ < kernel::tuning::least_plans * kernel::tuning::planning_cost) return;
        region strip(shape());
        plan(strip);
        const double least = planner_.bound_cost();
        if (!planner_.can_bind || !shrink(strip, least / static_cast<double>(strip.count()))) return;

        strip_ = strip.shape();
        for (std::size_t axis = 0; axis < strip.size(); ++axis)
            strip[axis] = {0, ceil_div(shape()[axis], strip_[axis])};
        if (!cover(strip) || cost_ > least * (1 + limits_.strip_growth)) return blocks_.resize(first_block_);
        current.cut(shape(), strip_);
        current.buffer_bytes = buffer_bytes_;
        current.blocks = {first_block_, blocks_.size() - first_block_};
    }

private:
    const dims& shape() const noexcept { return graph_.nodes[number_].what->shape; }

    void plan(const region& box)
    {
        planner_.plan(number_, box);
        budget_ -= kernel::tuning::planning_cost * static_cast<double>(planner_.list.steps.size());
    }

    /// All the memory that the planned steps touch. It is too much if they cannot be bound.
    double footprint() const noexcept
    {
        const step_list<Use>& list = planner_.list;
        if (!planner_.can_bind || list.operands.size() > kernel::tuning::most_strip_operands) return 1e30;
        auto bytes = static_cast<double>(planner_.buffer_bytes);
        for (std::size_t i = 0; i < list.operands.size(); ++i)
            if (const memory_runs runs = list.runs_of(list.operands[i]); list.is_first_outside(i))
                bytes += planner_.shares[i] * static_cast<double>(runs.count) * static_cast<double>(runs.bytes);
        return bytes;
    }

    /// Cuts the axes of the planned `strip` in the order of the target's memory, and skips those where that would add
    /// much to the cost of an element. Returns whether it is then small enough.
    bool shrink(region& strip, double least)
    {
        const dims& strides = graph_.nodes[number_].strides;
        const stage& what = *graph_.nodes[number_].what;
        const auto wanted = static_cast<double>(limits_.strip);
        double now = footprint();
        for (axis_set tried; now > wanted && now < 1e30;)
        {
            std::size_t axis = strip.size();
            for (std::size_t next = 0; next < strip.size(); ++next)
                if (!tried.has(next) && strip[next].count > 1 && what.can_split(next)
                    && (axis == strip.size() || magnitude(strides[next]) > magnitude(strides[axis])))
                    axis = next;
            if (axis == strip.size()) break;
            tried.add(axis);
            const index whole = strip[axis].count;
            for (const double room : {wanted, kernel::tuning::strip_leeway * wanted})
            {
                const auto most = static_cast<index>((std::min)(room / now, 1.0) * static_cast<double>(whole));
                strip[axis].count = even_extent(whole, most);
                if (strip[axis].count == whole) break;
                plan(strip);
                const double cost = planner_.bound_cost() / static_cast<double>(strip.count());
                if (const double left = footprint(); left < now && cost <= least * (1 + limits_.strip_growth))
                {
                    now = left;
                    break;
                }
                strip[axis].count = whole;
            }
            if (strip[axis].count > 1 && strip[axis].count < whole && now <= kernel::tuning::strip_leeway * wanted)
                break;
        }
        return now <= kernel::tuning::strip_leeway * wanted;
    }

    /// About `most`: whole vectors of any type if it is long, or else a divisor if one is near, which leaves no edge.
    static index even_extent(index whole, index most) noexcept
    {
        if (most >= whole) return whole;
        if (most >= 2 * kernel::cache_line) return most - most % kernel::cache_line;
        for (index extent = most; 3 * extent > 2 * most; --extent)
            if (whole % extent == 0) return extent;
        return larger(most, 1);
    }

    /// Plans the strip of a grid that is last along the axes in `ends`, and first along the others.
    void plan_corner(const region& grid, std::uint64_t ends)
    {
        region box;
        for (std::size_t axis = 0; axis < grid.size(); ++axis)
        {
            const index first = (((ends >> axis) & 1U) != 0 ? grid[axis].end() - 1 : grid[axis].first) * strip_[axis];
            box.push_back({first, smaller(strip_[axis], shape()[axis] - first)});
        }
        plan(box);
    }

    /// Calls `alike(entry, distance)` for every operand and interval, if the planned steps differ from `first` only in
    /// where those begin. Returns false if they do not, or as soon as a call does.
    bool compare_with(const step_list<Use>& first, function_ref<bool(std::size_t, index)> alike) const
    {
        const step_list<Use>& list = planner_.list;
        const auto same_step = [](const step& a, const step& b) {
            return a.does == b.does && a.owner == b.owner && a.box == b.box && a.operands == b.operands;
        };
        const auto same_axis = [](dimension a, dimension b) { return a.extent == b.extent && a.stride == b.stride; };
        if (!planner_.can_bind || list.intervals.size() != first.intervals.size()
            || !std::equal(list.steps.begin(), list.steps.end(), first.steps.begin(), first.steps.end(), same_step)
            || !std::equal(list.dimensions.begin(), list.dimensions.end(), first.dimensions.begin(),
                           first.dimensions.end(), same_axis))
            return false;
        std::size_t entry = 0;
        for (const auto& operand : list.operands)
        {
            const auto& known = first.operands[entry];
            if (operand.slot != known.slot || operand.axes != known.axes
                || !alike(entry++, operand.offset - known.offset))
                return false;
        }
        for (std::size_t i = 0; i < list.intervals.size(); ++i)
            if (list.intervals[i].count != first.intervals[i].count
                || !alike(entry++, list.intervals[i].first - first.intervals[i].first))
                return false;
        return true;
    }

    /// How many of a grid's first strips along an axis seem to be alike. Edges are the usual exceptions, so they are
    /// tried first. If it is all, `moves` has the distance from one to the next.
    index alike_along(region grid, std::size_t axis, const step_list<Use>& first, index* moves)
    {
        const index all = grid[axis].count;
        index good = 1;
        for (index bad = all + 1, tries = 0; bad - good > 1; ++tries)
        {
            const index count = grid[axis].count = tries < 2 ? bad - 1 : tries == 2 ? 2 : good + (bad - good) / 2;
            plan_corner(grid, std::uint64_t{1} << axis);
            const auto divides = [&](std::size_t entry, index distance) {
                moves[entry] = distance / (count - 1);
                return moves[entry] * (count - 1) == distance;
            };
            (compare_with(first, divides) ? good : bad) = count;
        }
        return good;
    }

    /// Lists the blocks of a grid of strips. Stages are regular, so one is a block if its corners agree.
    bool cover(region grid)
    {
        std::vector<region> waiting{grid};
        while (!waiting.empty())
        {
            grid = waiting.back();
            waiting.pop_back();
            plan_corner(grid, 0);
            if (budget_ < 0 || blocks_.size() - first_block_ == kernel::tuning::most_strip_blocks
                || footprint() > static_cast<double>(2 * kernel::tuning::strip_leeway * limits_.strip))
                return false;
            const double cost = planner_.bound_cost();
            const index buffers = planner_.buffer_bytes;
            strip_block<Use> block{planner_.list, planner_.shares, {}, {}};
            if (const auto [axis, count] = first_break(grid, block); count > 0)
            {
                const interval all = grid[axis];
                waiting.emplace_back(grid)[axis] = {all.first + count, all.count - count};
                waiting.emplace_back(grid)[axis] = {all.first, count};
                continue;
            }
            const auto may_decline = [](const step& next) { return next.owner != nullptr && next.owner->may_decline; };
            if (std::any_of(block.list.steps.begin(), block.list.steps.end(), may_decline)
                && !bound_block<Use>(block).can_run())
                return false;
            cost_ += cost * static_cast<double>(grid.count());
            buffer_bytes_ = larger(buffer_bytes_, buffers);
            blocks_.push_back(std::move(block));
        }
        return true;
    }

    /// An axis of the grid, and after how many strips to cut it. That is 0 if the grid is a block, which is filled in.
    std::pair<std::size_t, index> first_break(const region& grid, strip_block<Use>& block)
    {
        const std::size_t entries = block.list.operands.size() + block.list.intervals.size();
        std::vector<index> moves(grid.size() * entries, 0);
        std::uint64_t moving = 0;
        for (std::size_t axis = 0; axis < grid.size(); ++axis)
        {
            if (grid[axis].count == 1) continue;
            index* const own = moves.data() + axis * entries;
            if (const index count = alike_along(grid, axis, block.list, own); count < grid[axis].count)
                return {axis, count};
            moving |= std::uint64_t{1} << axis;
            block.counts.push_back(grid[axis].count);
            block.moves.insert(block.moves.end(), own, own + block.list.operands.size());
        }
        for (std::uint64_t ends = moving; ends != 0; ends = (ends - 1) & moving)
        {
            if (std::has_single_bit(ends)) continue;
            const auto adds_up = [&](std::size_t entry, index distance) {
                for (std::size_t axis = 0; axis < grid.size(); ++axis)
                    if (((ends >> axis) & 1U) != 0) distance -= moves[axis * entries + entry] * (grid[axis].count - 1);
                return distance == 0;
            };
            plan_corner(grid, ends);
            if (budget_ >= 0 && compare_with(block.list, adds_up)) continue;
            const std::size_t axis = at(std::countr_zero(ends));
            return {axis, grid[axis].count / 2};
        }
        return {0, 0};
    }

    const stage_graph<Use>& graph_;
    tile_planner<Use>& planner_;
    const tile_limits& limits_;
    std::vector<strip_block<Use>>& blocks_;
    std::size_t first_block_;
    std::size_t number_ = 0;  ///< of the pass's last stage
    dims strip_;
    double budget_ = 0;  ///< what further planning may cost
    double cost_ = 0;
    index buffer_bytes_ = 0;
};
}  // namespace weft::detail::inline WEFT_ISA
