// The front of the element-wise kernels, which run a function over operands of any layouts in one pass.
#pragma once

#include "weft/kernel/box/share.hpp"
#include "weft/kernel/copy/buffering.hpp"
#include "weft/kernel/map/api.hpp"
#include "weft/kernel/map/one_tile.hpp"
#include "weft/kernel/map/staging.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline map_strategy choose_tiles(std::span<const strided> boxes, index block) noexcept
{
    const strided& target = boxes[0];
    const index row = target.rank() == 0 ? 1 : target.axes.back().extent;
    if (picks(map_strategy::joined_rows, row < tuning::short_row_blocks * block)) return map_strategy::joined_rows;
    if (picks(map_strategy::transposed_rows) && target.rank() > 1 && transposed_axis(boxes) + 1 < target.rank())
        return map_strategy::transposed_rows;
    return map_strategy::rows;
}

inline map_strategy choose(std::span<const strided> boxes, index block) noexcept
{
    return picks(map_strategy::one_tile) && fits_one_tile(boxes) ? map_strategy::one_tile : choose_tiles(boxes, block);
}

/// Calls `visit(grid, first_row_axis)` for grids that cover the boxes.
WEFT_NOINLINE inline void for_each_map_grid(map_strategy chosen, std::span<strided> boxes, index block,
                                            function_ref<void(const tile_grid&, std::size_t)> visit)
{
    for (strided& box : boxes)
        while (box.rank() < 2) box.axes.insert(0, {1, 0});
    map_plan plan;
    if (chosen == map_strategy::joined_rows) plan_joined_rows(plan, boxes, block);
    else if (chosen == map_strategy::transposed_rows) plan_transposed_rows(plan, boxes, block);
    else plan_rows(plan, boxes, block, 1);
    for_each_grid(boxes[0], plan.grid, [&](const tile_grid& grid) { visit(grid, plan.first_row_axis); });
}

/// A pass for each grid, with buffers of its own.
class bound_map
{
public:
    bound_map(std::span<const strided> given, const row_function& function, state_memory memory)
    {
        const auto count = static_cast<index>(given.size());
        byte* own = memory(room_for<strided>(count) + room_for<index>(count));
        boxes_ = {carve<strided>(own, count), given.size()};
        shifts_ = carve<index>(own, count);
        for (std::size_t i = 0; i < given.size(); ++i) boxes_[i] = given[i];
        simplify(boxes_);
        for (std::size_t i = 0; i < given.size(); ++i) shifts_[i] = boxes_[i].origin - given[i].origin;
        const index block = larger(function.block, function.summed_row);
        for_each_map_grid(function.summed_row > 0 ? map_strategy::rows : choose_tiles(boxes_, block), boxes_, block,
                          [&](const tile_grid& grid, std::size_t first_row_axis) {
                              own = memory(room_for<part>() + staged_pass::bytes_for(boxes_, block, true));
                              parts_ = &emplace<part>(
                                  own, part{parts_, {boxes_, function, own + room_for<part>()}, grid.tiles(), grid});
                              parts_->pass.plan_stages(grid, first_row_axis);
                          });
    }

    void run(const bound_call& call)
    {
        for (part* each = parts_; each != nullptr; each = each->other)
            each->pass.run(
                each->grid, each->tiles, [&](std::size_t i) { return call.origins[i] + shifts_[i]; }, call.ahead,
                call.unchanging);
    }

private:
    struct part
    {
        part* other;
        staged_pass pass;
        index tiles;
        tile_grid grid;
    };

    std::span<strided> boxes_;
    index* shifts_;  ///< how far simplifying has moved each origin
    part* parts_ = nullptr;
};

WEFT_KERNEL bound_kernel bind_map(std::span<const strided> boxes, const row_function& function, state_memory memory)
{
    return bound<bound_map>(memory, boxes, function, memory);
}

WEFT_KERNEL index map_bytes(index count, index widths, index block) noexcept
{
    return staged_pass::bytes_for(count, detail::max_size, count, widths, block);
}

WEFT_NOINLINE WEFT_KERNEL void map_here(std::span<strided> boxes, const row_function& function, byte* memory)
{
    const map_strategy chosen = taken(choose(boxes, function.block));
    if (chosen == map_strategy::one_tile) return map_one_tile(boxes, function, memory);
    staged_pass pass(boxes, function, memory);
    for_each_map_grid(chosen, boxes, function.block, [&](const tile_grid& grid, std::size_t first_row_axis) {
        pass.plan_stages(grid, first_row_axis);
        pass.run(grid, grid.tiles(), [&](std::size_t i) { return boxes[i].origin; });
    });
}

/// For boxes that do not overlap, or only element for element. `memory` has `worker_bytes` for each of the shares.
inline void map_shares(std::span<strided> boxes, const row_function& function, const box_shares& shares, byte* memory,
                       index worker_bytes)
{
    if (shares.workers == 1) return map_here(boxes, function, memory);
    shares.run([&](index worker) {
        byte* own = memory + worker * worker_bytes;
        const std::span parts(carve<strided>(own, static_cast<index>(boxes.size())), boxes.size());
        for (std::size_t i = 0; i < boxes.size(); ++i) shares.narrow(parts[i] = boxes[i], worker);
        map_here(parts, function, own);
    });
}

WEFT_NOINLINE inline void map_in_order(std::span<strided> boxes, const row_function& function, safe_order order)
{
    const scratch detached = order == safe_order::none ? detach_if_smaller(boxes) : scratch();
    if (detached.data() != nullptr) order = order_for(boxes);

    // Blocks that must be written in order are too small to share.
    const bool is_ordered = order == safe_order::ascending || order == safe_order::descending;
    const box_shares shares(boxes[0], is_ordered ? 0 : boxes[0].bytes());
    const index worker_bytes =
        staged_pass::bytes_for(boxes, function.block, shares.workers == 1 && order == safe_order::any)
        + (shares.workers > 1 ? room_for<strided>(static_cast<index>(boxes.size())) : 0);
    const scratch memory(shares.workers * worker_bytes);
    const auto compute = [&](std::span<strided> parts) {
        map_shares(parts, function, shares, memory.data(), worker_bytes);
    };
    if (order == safe_order::any) compute(boxes);
    else write_through_buffer(boxes, order, compute);
}

WEFT_NOINLINE WEFT_KERNEL void map(std::span<strided> boxes, const row_function& function)
{
    const safe_order order = order_for(boxes);
    if (order != safe_order::any || !picks(map_strategy::one_tile) || !fits_one_tile(boxes))
        return map_in_order(boxes, function, order);
    taken(map_strategy::one_tile);
    map_one_tile(boxes, function, scratch(one_tile_bytes(boxes.size())).data());
}

}  // namespace weft::kernel::inline WEFT_ISA
