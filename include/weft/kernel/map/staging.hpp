// Bringing tiles to a row function, which only ever sees contiguous rows. An operand that has none is staged: the copy
// engine moves each tile of it through a buffer small enough to stay in the first-level cache.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/kernel/map/tiles.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class staged_pass
{
public:
    /// The working memory for `count` boxes of `elements`, of which `staged` may be, together `widths` bytes wide.
    static index bytes_for(index count, index elements, index staged, index widths, index block) noexcept
    {
        const index most = larger(tuning::first_level_cache, 2 * block * widths);
        return room_for<stage>(count) + room_for<operand_rows>(count)
               + staged * 2 * (room_for<copy_plan>() + cache_line)
               + 3 * round_up(smaller(smaller(elements, most) * widths, most), 2 * cache_line) / 2;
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

    /// Decides how each operand reaches the function in tiles of this shape.
    WEFT_NOINLINE void plan_stages(const tile_grid& grid, std::size_t first_row_axis) noexcept
    {
        const auto stack_of = [=](const strided& box) {
            return first_row_axis == 0 ? dimension{1, 0} : box.axes[first_row_axis - 1];
        };
        byte* free = free_;
        streamed_ = 0;
        for (std::size_t i = 0; i < boxes_.size(); ++i) stages_[i] = {};
        for (std::size_t i = 0; i < boxes_.size(); ++i)
        {
            if (stages_[i].follows) continue;
            strided tile = grid.first_tile(boxes_[i]);
            row_count_ = stack_of(tile).extent;
            length_ = tile.count() / row_count_;
            rows_[i] = {nullptr, stack_of(tile).stride, tile.width};
            stages_[i].offset = tile.origin - boxes_[i].origin;
            if (tile.is_packed(first_row_axis) || (i == 0 && function_.summed_row > 0)) continue;

            if (is_constant(tile, first_row_axis))
            {
                tile.axes.truncate(first_row_axis);
                tile.axes.push_back({smaller(function_.block, length_), 0});
                rows_[i].step = 0;
                if (const index bytes = function_.block * tile.width;
                    length_ >= function_.block && bytes % vector_bytes == 0 && (tile.width == 4 || tile.width == 8))
                {
                    stages_[i].scalars = {tile.width, rows_[i].row_step};
                    rows_[i].first = std::exchange(free, free + round_up(row_count_ * bytes, cache_line));
                    rows_[i].row_step = bytes;
                    continue;
                }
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
            free += channels * plane;
            if (i > 0 && channels == 1) plan_distinct_rows(stages_[i], tile, free);
            if (channels > 1 ? tile.is_packed() : stages_[i].distinct != nullptr) streamed_ = i;
            stages_[i].plan->plan(i == 0 ? tile : staged, i == 0 ? staged : tile);
        }
    }

    /// Runs the grid that the stages were last planned for, with the boxes at `origin_of(i)`. The loop asks for the
    /// memory from `ahead` on as it goes, or if that is null for what is staged next. `unchanging` is as in
    /// `bound_call`.
    WEFT_INLINE void run(const tile_grid& grid, index tiles, const auto& origin_of, const byte* ahead = nullptr,
                         std::uint64_t unchanging = 0)
    {
        for (index tile = 0; tile < tiles; ++tile)
        {
            const auto place_of = [&](std::size_t i) {
                return origin_of(i) + (tile == 0 ? stages_[i].offset : grid.offset(boxes_[i], tile));
            };
            for (std::size_t i = 0; i < boxes_.size(); ++i)
            {
                stage& way = stages_[i];
                if (way.follows) continue;
                byte* const origin = place_of(i);
                if (way.scalars.width != 0) spread(rows_[i], origin, way.scalars);
                else if (way.plan == nullptr) rows_[i].first = origin;
                else if (i > 0
                         && (std::exchange(way.held, origin) != origin
                             || (tile == 0 && (i >= 64 || ((unchanging >> i) & 1U) == 0))))
                {
                    if (way.distinct != nullptr) way.gathering->run(way.distinct, origin);
                    way.plan->run(rows_[i].first, way.distinct != nullptr ? way.distinct : origin);
                }
            }
            const byte* wanted = ahead != nullptr && tile == 0 ? ahead : rows_[0].first;
            if (ahead == nullptr && streamed_ > 0 && tile + 1 < tiles)
                wanted = origin_of(streamed_) + grid.offset(boxes_[streamed_], tile + 1);
            rows_[0].lead = reinterpret_cast<index>(wanted) - reinterpret_cast<index>(rows_[0].first);
            function_.run(rows_, row_count_, length_);
            if (stages_[0].plan != nullptr) stages_[0].plan->run(place_of(0), rows_[0].first);
        }
    }

private:
    /// An operand with one element for each row.
    struct column
    {
        index width = 0;
        index step = 0;
    };

    struct stage
    {
        index offset = 0;            ///< of the first tile
        column scalars;              ///< if its width is set, it needs no plan
        copy_plan* plan = nullptr;   ///< null if the operand is used in place
        const byte* held = nullptr;  ///< the tile now in the buffer, which a broadcast operand may use again
        copy_plan* gathering = nullptr;
        byte* distinct = nullptr;  ///< if set, the tile comes through this buffer, by that plan
        bool follows = false;      ///< it is staged along with an earlier operand
    };

    /// Rows that repeat, and must be rearranged, as in upsampling, are rearranged once and together. `tile` is then
    /// theirs.
    static void plan_distinct_rows(stage& way, strided& tile, byte*& free) noexcept
    {
        std::size_t axis = tile.rank() - 1;
        while (axis-- > 0 && (tile.axes[axis].stride != 0 || tile.axes[axis].extent == 1))
        {
        }
        if (axis >= tile.rank() || tile.is_packed(axis + 1) || is_constant(tile, axis)) return;
        const index times = std::exchange(tile.axes[axis].extent, 1);
        way.gathering = carve<copy_plan>(free, 1);
        way.distinct = std::exchange(free, free + round_up(tile.bytes(), cache_line));
        way.gathering->plan(tile.packed(way.distinct, tile.width), tile);
        tile = tile.packed(way.distinct, tile.width);
        tile.axes[axis] = {times, 0};
    }

    /// Fills a block with each row's element.
    void spread(const operand_rows blocks, const byte* from, const column scalars) const noexcept
    {
        for (index row = 0, rows = row_count_; row < rows; ++row)
        {
            const byte* const element = from + row * scalars.step;
            const batch<std::uint32_t> lanes =
                scalars.width == 4
                    ? batch<std::uint32_t>(load<std::uint32_t>(element))
                    : xsimd::bitwise_cast<std::uint32_t>(batch<std::uint64_t>(load<std::uint64_t>(element)));
            index at = 0;
            do store_at(blocks.first + row * blocks.row_step + at, lanes);
            while ((at += vector_bytes) < blocks.row_step);
        }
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
    std::size_t streamed_ = 0;  ///< a staged input whose tiles lie close together, if not 0
    index row_count_ = 1;
    index length_ = 1;
};
}  // namespace weft::kernel::inline WEFT_ISA
