// Copying a tile whose rows and columns are lists of offsets, so that each may run through any number of axes.
#pragma once

#include "weft/kernel/copy/transposed_blocks.hpp"
#include "weft/kernel/simd/movers.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct tile_offset
{
    std::int32_t to;
    std::int32_t from;
};

using tile_side = std::span<const tile_offset>;

/// Moves the element at each sum of a row's and a column's offsets.
using tile_kernel = void (*)(tile_side rows, tile_side columns, index width, byte* to, const byte* from);

/// Offsets are read this many at a time, since on some processors a load waits for the addresses of all earlier stores.
inline constexpr index listed_together = 4;

template <class Mover>
struct move_tile_elements
{
    static void run(tile_side rows, tile_side columns, index width, byte* to, const byte* from) noexcept
    {
        for (const tile_offset row : rows)
            for (const tile_offset* next = columns.data(); next != columns.data() + columns.size();
                 next += listed_together)
            {
                index places[listed_together][2];
                unrolled<listed_together>(
                    [&](std::size_t i) { places[i][0] = next[i].to, places[i][1] = next[i].from; });
                unrolled<listed_together>([&](std::size_t i) {
                    move_inline<Mover>(to + row.to + places[i][0], from + row.from + places[i][1], width);
                });
            }
    }
};

/// The lists hold whole blocks, within which columns are adjacent in the target, and rows in the source.
template <class Block>
void move_tile_blocks(tile_side rows, tile_side columns, index /*width*/, byte* to, const byte* from) noexcept
{
    const tile_offset* const last_row = rows.data() + rows.size();
    const tile_offset* const last_column = columns.data() + columns.size();
    for (const tile_offset* row = rows.data(); row != last_row; row += Block::side)
    {
        index targets[static_cast<std::size_t>(Block::side)];  // a copy, which the stores cannot be taken to change
        unrolled<Block::side>([&](std::size_t i) { targets[i] = row[i].to; });
        const byte* const source = from + row->from;
        for (const tile_offset* column = columns.data(); column != last_column; column += Block::length)
            Block::move([&, place = to + column->to](index i) { return place + targets[i]; },
                        [=](index i) { return source + column[i].from; });
    }
}

/// A kernel, and how many rows and columns it takes at a time.
struct tile_mover
{
    tile_kernel kernel;
    index rows = 1;
    index columns = 1;
};

template <class Block>
inline constexpr tile_mover mover_of_blocks{move_tile_blocks<Block>, Block::side, Block::length};

/// The largest block that fits. The tile must have a `block_run`, so that the least block does.
template <index Width>
tile_mover block_mover(index rows, index columns) noexcept
{
    if constexpr (Width <= 4)
    {
        if (rows < 4) return mover_of_blocks<short_block<Width, 2, 4>>;
        if (columns < 4) return mover_of_blocks<short_block<Width, 4, 2>>;
    }
    const index run = smaller(rows, columns);
    if constexpr (Width <= 2)
        if (run < 8) return mover_of_blocks<short_block<Width, 4, 4>>;
    if constexpr (Width == 1)
        if (run < 16) return mover_of_blocks<short_block<Width, 8, 8>>;
    if constexpr (vector_bytes == 64 && Width >= 4)  // where loads are scarcer than shuffles
        if (columns * Width >= 64 && rows * Width >= 32) return mover_of_blocks<transposed_block<Width, arch, 32>>;
    if (columns * Width >= width_of<byte_batch<paired_arch>>)
        return mover_of_blocks<transposed_block<Width, paired_arch>>;
    return mover_of_blocks<transposed_block<Width, lane_arch>>;
}

template <index Least>
tile_mover tile_mover_for(index width, index rows, index columns, bool has_blocks) noexcept
{
    if (!has_blocks) return {kernel_for_width<move_tile_elements, Least>(width), 1, listed_together};
    return for_lane_width<Least>(width, [=]<index Width>() { return block_mover<Width>(rows, columns); });
}
}  // namespace weft::kernel::inline WEFT_ISA
