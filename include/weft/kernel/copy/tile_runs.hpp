// The shape of a tile that holds a run of memory of both the target and the source. Each run goes on through as many
// axes as it takes to be long enough, so short axes cost no more than long ones.
#pragma once

#include <numeric>

#include "weft/kernel/copy/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct tile_runs
{
    /// The most elements in a run.
    static constexpr index capacity = 128;

    /// No element lies further from the tile's first, in either box.
    static constexpr index most_reach = INT32_MAX / 2;

    /// So many turns of one of the job's loops are in the tile, to lengthen the run of the target (0) or the source
    /// (1).
    struct part
    {
        std::size_t level;
        std::size_t box;
        index turns;
    };

    index width;
    dimension runs[2];
    fixed_list<part, 16> parts;  ///< each at least doubles a run

    /// Returns false if the job is no transposition of elements narrower than a cache line.
    WEFT_NOINLINE bool fit(const copy_job& job) noexcept
    {
        if (job.closest_in_source() + 1 == job.outer.size() || job.width() >= cache_line) return false;
        width = job.width();
        const bool is_cached = job.count() * width <= tuning::last_level_cache;
        const index goal =
            smaller((is_cached ? 1 : 2) * tuning::transposed_run / width, capacity / (fits_a_lane(width) ? 1 : 4));
        parts.truncate(0);
        runs[0] = runs[1] = {1, 0};

        // An axis that would continue both runs goes to the shorter.
        for (bool grows[] = {true, true}; grows[0] || grows[1];)
        {
            const std::size_t box = grows[0] && (!grows[1] || runs[0].extent <= runs[1].extent) ? 0 : 1;
            grows[box] = grow(job, box, goal);
        }
        index reach = 0;
        for (const part& taken : parts)
            for (const index step : job.outer[taken.level].step)
                reach += smaller(magnitude(step), most_reach) * (taken.turns - 1);
        return reach < most_reach;
    }

    index bytes(std::size_t box) const noexcept { return runs[box].extent * width; }
    bool is_contiguous(std::size_t box) const noexcept { return runs[box].stride == width; }

    /// The bytes in its shorter run if vectors can move it, and otherwise 0. The least block is two elements by four,
    /// or by two where those fill a lane.
    index block_run() const noexcept
    {
        if (!fits_a_lane(width) || !is_contiguous(0) || !is_contiguous(1)) return 0;
        const index shorter = smaller(bytes(0), bytes(1));
        return shorter >= 2 * width && larger(bytes(0), bytes(1)) >= smaller(4 * width, lane_bytes) ? shorter : 0;
    }

    /// How many turns of a loop are in the tile.
    index turns_of(std::size_t level) const noexcept
    {
        for (const part& taken : parts)
            if (taken.level == level) return taken.turns;
        return 1;
    }

private:
    /// The loop that begins or continues a box's run, or the number of loops if none is free to.
    std::size_t continuing_loop(const copy_job& job, std::size_t box) const noexcept
    {
        const auto [extent, stride] = runs[box];
        if (extent == 1) return box == 0 ? job.outer.size() - 1 : job.closest_in_source();
        for (std::size_t level = 0; level < job.outer.size(); ++level)
            if (magnitude(job.outer[level].step[box]) == extent * stride && turns_of(level) == 1) return level;
        return job.outer.size();
    }

    /// Lengthens a box's run towards `goal` elements, by the loop that continues it. Returns whether it can go on.
    bool grow(const copy_job& job, std::size_t box, index goal) noexcept
    {
        dimension& run = runs[box];
        const std::size_t level = continuing_loop(job, box);
        if (level == job.outer.size()) return false;
        if (run.extent == 1) run.stride = magnitude(job.outer[level].step[box]);

        // Tiles are whole vectors long where that is possible, and about equal, so that the last overlaps little.
        const index extent = job.outer[level].extent;
        const index room = capacity / run.extent;
        const index wanted = smaller(ceil_div(goal, run.extent), room);
        const index lanes = fits_a_lane(width) ? (box == 0 ? 2 : 1) * lane_bytes / width : 1;
        const index unit = lanes / std::gcd(lanes, run.extent);
        index turns = ceil_div(extent, ceil_div(extent, wanted));
        if (unit <= room) turns = smaller(round_up(turns, unit), room / unit * unit);
        if (extent <= larger(turns, smaller(2 * wanted - 1, room))) turns = extent;
        if (turns < 2) return false;
        parts.push_back({level, box, turns});
        run.extent *= turns;
        return turns == extent && run.extent < goal;
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
