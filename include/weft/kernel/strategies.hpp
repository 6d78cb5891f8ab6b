// Every way in which a family of kernels can do a job. Each family has sixteen numbers, and its first strategy can do
// any job. docs/architecture.md says what the others must earn, and benchmarks/strategies.py reads this list.
#pragma once

#include <cstdint>

namespace weft::kernel
{
using strategy_number = std::uint16_t;

// NOLINTBEGIN(performance-enum-size): the families share one range of numbers

enum class copy_strategy : strategy_number
{
    elements = 0x00,
    fill,
    reverse,
    interleave,
    deinterleave,
    every_second,
    pattern,
    transpose,
    row_shuffle,
    replicate
};

enum class join_strategy : strategy_number
{
    boxes = 0x10,
    pattern
};

enum class roll_strategy : strategy_number
{
    boxes = 0x20,
    shuffled_rows
};

enum class pad_strategy : strategy_number
{
    borders = 0x30,
    filled_first
};

enum class map_strategy : strategy_number
{
    rows = 0x40,
    joined_rows,
    transposed_rows,
    one_tile
};

/// The axes of the positions along which indices are read.
enum class index_strategy : strategy_number
{
    last_axis = 0x50,
    joined_axes
};

enum class list_strategy : strategy_number
{
    row_by_row = 0x60,
    repeated,  ///< as a longer list, with the places of several rows
    shuffled   ///< a gather of narrow elements, as the copy engine rearranges rows
};

enum class compress_strategy : strategy_number
{
    slices = 0x70,
    packed_words
};

enum class unfold_strategy : strategy_number
{
    tap_by_tap = 0x80,
    one_copy
};

enum class fold_strategy : strategy_number
{
    summed_tiles = 0x90,
    stencils,
    one_copy
};

enum class rank_strategy : strategy_number
{
    filtered_along = 0xa0,
    inserted_across
};

enum class sort_strategy : strategy_number
{
    line_by_line = 0xf0,
    line_per_lane
};

enum class cumsum_strategy : strategy_number
{
    along_lines = 0xb0,
    across_lines
};

enum class reduce_strategy : strategy_number
{
    staged_along = 0xc0,
    staged_across,
    along_rows,
    short_rows,
    across_rows,
    folded_rows
};

enum class statistic_strategy : strategy_number
{
    along_lines = 0x100,
    across_lines
};

enum class pool_strategy : strategy_number
{
    window_by_window = 0xd0,  ///< no tiles and no vectors, for windows of any size
    across_planes,            ///< vectors run across the planes, where every stride and border costs the same
    squares,                  ///< a square window on the last two axes stays in registers
    sliding,                  ///< a short window slides along each row in registers
    whole_rows,               ///< one window covers each row
    turned_rows,              ///< any other window, once the rows have been turned into columns
    padded_rows,              ///< the same over padded copies of the rows, however few
    labelled_rows,            ///< for maxima with their indices
    labelled_planes,          ///< the same with vectors across the planes
    one_sweep                 ///< a small job, in place and without tiles
};

enum class resize_strategy : strategy_number
{
    element_by_element = 0xe0,  ///< no tiles and no vectors, for windows of any size
    tabled_windows,             ///< for integers whose windows are too large for tiles, with the same rounding as those
    tiles,                      ///< an axis at a time, over a few rows
    fixed_point_tiles,          ///< the same for bytes, in 16-bit lanes instead of floats
    shuffled_tiles,             ///< either of those, with rows filtered where they lie instead of being turned
    bilinear_rows,              ///< two shrinking axes in one pass, by the same shuffles
    picked_rows,                ///< for `nearest`: pixels move one by one, and a repeated row is copied
    shuffled_rows               ///< the same, with as many pixels in each move as a vector holds
};

enum class sample_strategy : strategy_number
{
    across_outputs = 0x110,
    across_channels,
    byte_pairs  ///< bilinear, in fixed point
};

// NOLINTEND(performance-enum-size)
}  // namespace weft::kernel
