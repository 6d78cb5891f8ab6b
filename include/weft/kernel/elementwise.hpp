// Running an element-wise function over operands of any layouts, in one pass.
//
// The function only ever sees contiguous rows. An operand that has none is staged: the copy engine moves each tile of
// it through a buffer small enough to stay in the first-level cache.
#pragma once

#include "weft/kernel/overlap.hpp"
#include "weft/kernel/tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// An operand's rows in one tile.
struct operand_rows
{
    byte* first;
    index row_step;
    index step;  ///< the element's width, or 0 if a row is one block of equal elements that is read again and again
};

struct row_function
{
    /// Computes `rows` rows of `length` elements. Operand 0 is the target.
    function_ref<void(const operand_rows* operands, index rows, index length)> run;
    index block;  ///< how many elements it takes at a time
};

/// How an operand reaches the row function.
struct operand_stage
{
    copy_plan plan;
    byte* buffer;      ///< null if it is used in place
    const byte* held;  ///< the tile now in the buffer, which a broadcast operand may use again
};

class elementwise_pass
{
public:
    static constexpr index least_buffer = 32 << 10;

    /// The boxes have been through `simplify`. `buffer` has room for `least_buffer` bytes or two blocks of every
    /// operand, whichever is more, and a cache line for each.
    elementwise_pass(std::span<strided> boxes, std::span<operand_stage> stages, std::span<operand_rows> rows,
                     byte* buffer, const row_function& function) noexcept
        : boxes_(boxes), stages_(stages), rows_(rows), buffer_(buffer), function_(function)
    {
    }

    [[gnu::noinline]] void run()
    {
        for (strided& box : boxes_)
            while (box.rank() < 2) box.axes.insert(0, {1, 0});
        const strided& target = boxes_[0];
        const bool short_rows = target.axes.back().extent < 2 * function_.block;
        for_each_grid(target, short_rows ? flat_tiles() : row_tiles(),
                      [this](const tile_grid& grid) { run_grid(grid); });
    }

private:
    /// How many elements a tile may have, when the operands are staged along the last `row_axes` axes.
    index tile_elements(std::size_t row_axes) const noexcept
    {
        index buffered = 0;
        index moving = 0;
        for (const strided& box : boxes_)
        {
            if (box.is_packed(box.rank() - row_axes)) continue;
            buffered += box.width;
            if (!is_constant(box, box.rank() - row_axes)) moving += box.width;
        }
        if (buffered == 0) return detail::max_size;
        return larger(smaller(least_buffer / buffered, least_buffer / 2 / larger(moving, 1)), 2 * function_.block);
    }

    static bool is_constant(const strided& box, std::size_t first_axis) noexcept
    {
        for (std::size_t axis = first_axis; axis < box.rank(); ++axis)
            if (box.axes[axis].stride != 0) return false;
        return true;
    }

    /// Tiles one element thick, but for the last two axes or the last few.
    tile_grid thin_tiles(std::size_t thin_axes) const noexcept
    {
        tile_grid grid;
        for (std::size_t axis = 0; axis < thin_axes; ++axis) grid.cuts.push_back({axis, 0, 0, 1});
        return grid;
    }

    /// Rows too short for a vector: a tile is several axes, run as one row.
    tile_grid flat_tiles() noexcept
    {
        const strided& target = boxes_[0];
        index room = smaller(tile_elements(target.rank()), target.count());
        first_row_axis_ = target.rank() - 1;
        for (; first_row_axis_ > 0 && 2 * target.axes[first_row_axis_].extent <= room; --first_row_axis_)
            room /= target.axes[first_row_axis_].extent;
        tile_grid grid = thin_tiles(first_row_axis_);
        grid.cuts.push_back({first_row_axis_, 0, 0, whole_blocks(room)});
        return grid;
    }

    /// A tile is a stack of rows. They are stacked along a transposed operand's contiguous axis, if there is one.
    tile_grid row_tiles() noexcept
    {
        const std::size_t inner = first_row_axis_ = boxes_[0].rank() - 1;
        std::size_t stack = inner;
        for (const strided& box : boxes_)
            for (std::size_t axis = 0; axis < inner && stack == inner; ++axis)
                if (magnitude(box.axes[axis].stride) == box.width && magnitude(box.axes[inner].stride) > box.width)
                    stack = axis;
        const index room = tile_elements(1);
        index length = room;
        if (stack != inner)
        {
            length = larger(room / smaller(boxes_[0].axes[stack].extent, 64), function_.block);
            for (strided& box : boxes_) box.axes.insert(inner - 1, box.axes.take(stack));
        }
        length = smaller(whole_blocks(length), boxes_[0].axes[inner].extent);
        tile_grid grid = thin_tiles(inner - 1);
        grid.cuts.push_back({inner - 1, 0, 0, room / length});
        grid.cuts.push_back({inner, 0, 0, length});
        return grid;
    }

    index whole_blocks(index elements) const noexcept
    {
        return elements < function_.block ? elements : elements - elements % function_.block;
    }

    /// Decides how each operand reaches the function in tiles of this shape, and returns the length of a row.
    index plan_stages(const tile_grid& grid) noexcept
    {
        byte* free = buffer_;
        index length = 1;
        for (std::size_t i = 0; i < boxes_.size(); ++i)
        {
            strided tile = grid.first_tile(boxes_[i]);
            const auto row_step = [&](const strided& box) {
                return first_row_axis_ == 0 ? 0 : box.axes[first_row_axis_ - 1].stride;
            };
            row_count_ = first_row_axis_ == 0 ? 1 : tile.axes[first_row_axis_ - 1].extent;
            length = tile.count() / row_count_;
            stages_[i].buffer = nullptr;
            stages_[i].held = nullptr;
            rows_[i] = {nullptr, row_step(tile), tile.width};
            if (tile.is_packed(first_row_axis_)) continue;

            if (is_constant(tile, first_row_axis_))
            {
                tile.axes.truncate(first_row_axis_);
                tile.axes.push_back({smaller(function_.block, length), 0});
                rows_[i].step = 0;
            }
            const strided staged = tile.packed(free, tile.width);
            if (i == 0) stages_[i].plan.plan(tile, staged);
            else stages_[i].plan.plan(staged, tile);
            stages_[i].buffer = rows_[i].first = free;
            rows_[i].row_step = row_step(staged);
            free += round_up(staged.bytes(), cache_line);
        }
        return length;
    }

    void run_grid(const tile_grid& grid)
    {
        const index length = plan_stages(grid);
        for (index tile = 0, tiles = grid.tiles(); tile < tiles; ++tile)
        {
            for (std::size_t i = 0; i < boxes_.size(); ++i)
            {
                operand_stage& stage = stages_[i];
                byte* const origin = grid.origin(boxes_[i], tile);
                if (stage.buffer == nullptr) rows_[i].first = origin;
                else if (i > 0 && std::exchange(stage.held, origin) != origin) stage.plan.run(stage.buffer, origin);
            }
            function_.run(rows_.data(), row_count_, length);
            if (stages_[0].buffer != nullptr) stages_[0].plan.run(grid.origin(boxes_[0], tile), stages_[0].buffer);
        }
    }

    std::span<strided> boxes_;
    std::span<operand_stage> stages_;
    std::span<operand_rows> rows_;
    byte* buffer_;
    const row_function& function_;
    std::size_t first_row_axis_ = 0;
    index row_count_ = 1;
};

/// Sets `boxes[0]` to `function` of the other boxes, as if they had been read first. All have been through `simplify`.
/// One block of every operand together takes at most `BlockBytes`.
template <index BlockBytes, std::size_t N>
void compute_elementwise(std::array<strided, N>& boxes, const row_function& function)
{
    const auto compute = [&](std::array<strided, N>& parts) {
        constexpr index room = larger(elementwise_pass::least_buffer, 2 * BlockBytes) + index{N} * cache_line;
        alignas(cache_line) byte buffer[static_cast<std::size_t>(room)];
        operand_stage stages[N];
        operand_rows rows[N];
        elementwise_pass(parts, stages, rows, buffer, function).run();
    };
    const safe_order order = order_for(boxes);
    if (order == safe_order::any) return share_boxes(boxes, compute);
    std::array<strided, N> blocks;
    write_through_buffer(boxes, blocks, order, [&] { share_boxes(blocks, compute); });
}
}  // namespace weft::kernel::inline WEFT_ISA
