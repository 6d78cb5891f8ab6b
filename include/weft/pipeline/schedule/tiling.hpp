// Choosing the tiles of a pass, by halving a box until it fits the cache, each time along the axis where that costs
// least.
#pragma once

#include "weft/pipeline/schedule/tile_planner.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A stage that is filled tile by tile, or the check of its indices.
struct pass
{
    std::size_t stage = 0;
    dims tile;
    index tiles = 1;
    index buffer_bytes = 0;  ///< the most that the tiles which were tried need
    double cost = 0;
    bool is_check = false;
    list_range blocks{};  ///< of the schedule, if it runs by strips. The tiles are then those.

    void cut(const dims& shape, const dims& extents)
    {
        tile = extents;
        tiles = 1;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) tiles *= ceil_div(shape[axis], larger(tile[axis], 1));
    }

    /// Tiles are numbered in row-major order.
    region box(const dims& shape, index number) const
    {
        region part(tile);
        for (std::size_t axis = shape.size(); axis-- > 0;)
        {
            const index count = ceil_div(shape[axis], tile[axis]);
            const index first = number % count * tile[axis];
            part[axis] = {first, smaller(tile[axis], shape[axis] - first)};
            number /= count;
        }
        return part;
    }
};

/// Tests lower these, so that small tensors have seams.
struct tile_limits
{
    index footprint = kernel::tuning::pipeline_tile;  ///< a tile's buffers and its part of the target, if that is cheap
    index buffers = kernel::tuning::pipeline_buffers;  ///< its buffers, whatever that costs
    index strip = kernel::tuning::pipeline_strip;
    double strip_growth = kernel::tuning::strip_growth;
    index extent = max_size;  ///< along any axis
    index unscheduled = kernel::tuning::small_pipeline;
};

template <class Use = on_demand>
class tile_search
{
public:
    tile_search(tile_planner<Use>& planner, std::size_t number, const stage& what, const tile_limits& limits)
        : planner_(planner), number_(number), what_(what), limits_(limits)
    {
    }

    /// Shrinks `tile`, which stands for all of the pass's. Returns whether its buffers are then within the limit.
    bool shrink(region& tile)
    {
        trial now = try_out(tile);
        dims prices = dims::filled(tile.size(), 0);
        for (int tries = kernel::tuning::fruitless_halvings;
             now.footprint > limits_.footprint || now.buffers > limits_.buffers;)
        {
            halving best = cheapest_halving(tile, now, prices);
            const bool must = now.buffers > limits_.buffers;
            if (best.price == no_price)
            {
                // A tile that is read with its mirror image, say, needs less only at the second halving.
                std::size_t longest = tile.size();
                for (std::size_t axis = 0; axis < tile.size(); ++axis)
                    if (what_.can_split(axis) && tile[axis].count > (longest < tile.size() ? tile[longest].count : 1))
                        longest = axis;
                if (!must || longest == tile.size() || tries-- == 0) break;
                best = halve(tile, longest, now);
            }
            else if (!must && best.growth > kernel::tuning::tolerated_growth) break;
            tile[best.axis] = best.range;
            now = best.heavier;
        }
        return now.buffers <= limits_.buffers;
    }

private:
    static constexpr index no_price = max_size;

    struct trial
    {
        double cost = 0;
        index buffers = 0;
        index footprint = 0;
    };

    struct halving
    {
        index price =
            no_price;  ///< the growth of the cost for each share of the footprint that is saved, in thousandths
        double growth = 0;
        std::size_t axis = 0;
        interval range{};
        trial heavier;
    };

    trial try_out(const region& box)
    {
        planner_.plan(number_, box);

        // The target's share of the cache matters only as far as it can push buffers out.
        const index most =
            planner_.buffer_bytes > limits_.buffers ? buffer_packing<Use>::most_bytes : 2 * planner_.buffer_bytes;
        const index own = smaller(box.count() * what_.width, most);
        return {planner_.estimate(), planner_.buffer_bytes, planner_.buffer_bytes + planner_.working_bytes + own};
    }

    /// Halving an axis gets no cheaper as a tile shrinks, so its last price says whether to try it again.
    halving cheapest_halving(const region& tile, const trial& now, dims& prices)
    {
        halving best;
        for (axis_set tried; best.price == no_price || best.growth > kernel::tuning::negligible_growth;)
        {
            std::size_t next = tile.size();
            for (std::size_t axis = 0; axis < tile.size(); ++axis)
                if (!tried.has(axis) && tile[axis].count > 1 && what_.can_split(axis)
                    && prices[axis] < (next < tile.size() ? prices[next] : best.price))
                    next = axis;
            if (next == tile.size()) break;
            tried.add(next);
            const halving candidate = halve(tile, next, now);
            if (candidate.price != no_price) prices[next] = candidate.price;
            if (candidate.price < best.price) best = candidate;
        }
        return best;
    }

    /// Both halves are tried, so their costs are exact even where a tile is made of unlike parts.
    halving halve(region tile, std::size_t axis, const trial& now)
    {
        const auto [first, extent] = tile[axis];
        const bool is_long_row = axis + 1 == tile.size() && extent >= 4 * kernel::cache_line;
        const index half = round_up(ceil_div(extent, 2), is_long_row ? kernel::cache_line : 1);
        tile[axis] = {first, half};
        const trial front = try_out(tile);
        tile[axis] = {first + half, extent - half};
        const trial back = try_out(tile);

        const bool keeps_back = back.footprint > front.footprint;
        halving result{no_price,
                       (front.cost + back.cost) / now.cost - 1,
                       axis,
                       {keeps_back ? first + extent - half : first, half},
                       keeps_back ? back : front};
        const double saved = 1 - static_cast<double>(result.heavier.footprint) / static_cast<double>(now.footprint);
        if (saved >= kernel::tuning::least_tile_saving)
            result.price = static_cast<index>((std::min)(1000 * result.growth / saved, 1e15));
        return result;
    }

    tile_planner<Use>& planner_;
    std::size_t number_;
    const stage& what_;
    const tile_limits& limits_;
};
}  // namespace weft::detail::inline WEFT_ISA
