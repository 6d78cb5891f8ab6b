// Bringing tiles to a row function, which only ever sees contiguous rows. An operand that has none is staged: the copy
// engine moves each tile of it through a buffer small enough to stay in the first-level cache.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/kernel/map/tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class staged_pass
{
public:
    /// The working memory for `count` boxes of `elements`, of which `staged` may be, together `widths` bytes wide.
    static index bytes_for(index count, index elements, index staged, index widths, index block) noexcept
    {
        const index most = larger(tuning::first_level_cache, 2 * block * widths);
        return room_for<stage>(count) + room_for<operand_rows>(count) + staged * (room_for<copy_plan>() + cache_line)
               + round_up(smaller(smaller(elements, most) * widths, most), cache_line);
    }

    /// The same for these boxes. Unless they stay whole, it serves any part of them.
    static index bytes_for(std::span<const strided> boxes, index block, bool is_whole) noexcept
    {
        index staged = 0;
        index widths = 0;
        for (const strided& box : boxes)
        {
            if (is_whole && box.is_packed()) continue;
            ++staged;
            widths += box.width;
        }
        return bytes_for(static_cast<index>(boxes.size()), boxes[0].count(), staged, widths, block);
    }

    staged_pass(std::span<const strided> boxes, const row_function& function, byte* memory) noexcept
        : boxes_(boxes), function_(function), stages_(carve<stage>(memory, static_cast<index>(boxes.size()))),
          rows_(carve<operand_rows>(memory, static_cast<index>(boxes.size()))), free_(memory)
    {
    }

    void run(const tile_grid& grid, std::size_t first_row_axis)
    {
        const auto [row_count, length] = plan_stages(grid, first_row_axis);
        for (index tile = 0, tiles = grid.tiles(); tile < tiles; ++tile)
        {
            for (std::size_t i = 0; i < boxes_.size(); ++i)
            {
                stage& way = stages_[i];
                if (way.follows) continue;
                byte* const origin = grid.origin(boxes_[i], tile);
                if (way.plan == nullptr) rows_[i].first = origin;
                else if (i > 0 && std::exchange(way.held, origin) != origin) way.plan->run(rows_[i].first, origin);
            }
            function_.run(rows_, row_count, length);
            if (stages_[0].plan != nullptr) stages_[0].plan->run(grid.origin(boxes_[0], tile), rows_[0].first);
        }
    }

private:
    struct stage
    {
        copy_plan* plan;   ///< null if the operand is used in place
        const byte* held;  ///< the tile now in the buffer, which a broadcast operand may use again
        bool follows;      ///< it is staged along with an earlier operand
    };

    /// Decides how each operand reaches the function in tiles of this shape. Returns their rows' number and length.
    WEFT_NOINLINE std::array<index, 2> plan_stages(const tile_grid& grid, std::size_t first_row_axis) noexcept
    {
        const auto stack_of = [=](const strided& box) {
            return first_row_axis == 0 ? dimension{1, 0} : box.axes[first_row_axis - 1];
        };
        byte* free = free_;
        index row_count = 1;
        index length = 1;
        for (std::size_t i = 0; i < boxes_.size(); ++i) stages_[i] = {nullptr, nullptr, false};
        for (std::size_t i = 0; i < boxes_.size(); ++i)
        {
            if (stages_[i].follows) continue;
            strided tile = grid.first_tile(boxes_[i]);
            row_count = stack_of(tile).extent;
            length = tile.count() / row_count;
            rows_[i] = {nullptr, stack_of(tile).stride, tile.width};
            if (tile.is_packed(first_row_axis)) continue;

            if (is_constant(tile, first_row_axis))
            {
                tile.axes.truncate(first_row_axis);
                tile.axes.push_back({smaller(function_.block, length), 0});
                rows_[i].step = 0;
            }
            stages_[i].plan = carve<copy_plan>(free, 1);
            strided staged = tile.packed(free, tile.width);
            rows_[i].first = free;
            rows_[i].row_step = stack_of(staged).stride;
            const index plane = round_up(staged.bytes(), cache_line);
            const index channels = i == 0 || rows_[i].step == 0 ? 1 : lead_channels(i, plane);
            if (channels > 1)
            {
                tile.axes.push_back({channels, tile.width});
                staged.axes.push_back({channels, plane});
            }
            stages_[i].plan->plan(i == 0 ? tile : staged, i == 0 ? staged : tile);
            free += channels * plane;
        }
        return {row_count, length};
    }

    /// Later operands that are the same as `leader`, or the next channels of its pixels, share one pass over them into
    /// buffers `plane` bytes apart. Returns the number of channels.
    index lead_channels(std::size_t leader, index plane) noexcept
    {
        const strided& lead = boxes_[leader];
        const index pixel = larger(magnitude(lead.axes.back().stride) / lead.width, 1);
        index channels = 1;
        for (std::size_t i = leader + 1; i < boxes_.size(); ++i)
        {
            const strided& box = boxes_[i];
            bool is_alike = box.width == lead.width && !stages_[i].follows;
            for (std::size_t axis = 0; axis < lead.rank(); ++axis)
                is_alike = is_alike && box.axes[axis].stride == lead.axes[axis].stride;
            for (index channel = 0; is_alike && channel < smaller(channels + 1, pixel); ++channel)
            {
                if (box.origin != displaced(lead.origin, channel * lead.width)) continue;
                stages_[i].follows = true;
                rows_[i] = {rows_[leader].first + channel * plane, rows_[leader].row_step, lead.width};
                channels = larger(channels, channel + 1);
            }
        }
        return channels;
    }

    std::span<const strided> boxes_;
    const row_function& function_;
    stage* stages_;
    operand_rows* rows_;
    byte* free_;
};
}  // namespace weft::kernel::inline WEFT_ISA
