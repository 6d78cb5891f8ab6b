// Cutting a pool into tiles that can be pooled apart, on other threads or other machines.
#pragma once

#include <vector>

#include "weft/infer/pool.hpp"

namespace weft
{
/// A box of a pool's output. Pooling the input box with `options` gives exactly that box.
struct pool_tile
{
    dims input_offset{};
    dims input_shape{};
    dims output_offset{};
    dims output_shape{};
    pool_options options{};
    dims whole_shape{};  ///< of the input that the box is cut from

    /// Turns an index from pooling this tile into the one that pooling the whole input gives. -1 stays -1.
    WEFT_PER_ISA constexpr std::int64_t whole_index(std::int64_t tile_index) const
    {
        if (tile_index == -1) return -1;
        if (tile_index < 0 || tile_index >= detail::element_count(input_shape))
            detail::refuse(error_kind::index_out_of_range, "pool_partition", "index {} is outside a tile of shape {}",
                           {tile_index, input_shape});
        const dims inner = detail::index_strides(input_shape, options.storage_order);
        const dims outer = detail::index_strides(whole_shape, options.storage_order);
        std::int64_t found = 0;
        for (std::size_t axis = 0; axis < inner.size(); ++axis)
            found += (tile_index / inner[axis] % input_shape[axis] + input_offset[axis]) * outer[axis];
        return found;
    }
};

namespace detail::inline WEFT_ISA
{
inline constexpr index max_tiles = index{1} << 20;

constexpr interval nth_range(index extent, index parts, index part) noexcept
{
    const index first = range_start(extent, parts, part);
    return {first, range_start(extent, parts, part + 1) - first};
}

/// Into how many ranges each axis of the output is cut.
constexpr dims cuts_for(const pooling& pool, index parts)
{
    dims cuts = dims::filled(pool.shape.size(), 1);
    index tiles = 1;
    for (std::size_t axis = 0; axis < cuts.size() && tiles < parts; ++axis)
    {
        const index extent = pool.shape[axis];
        const index count = clamped(extent, 1, ceil_div(parts, tiles));
        const auto starved = [&](index part) {
            return pool.windows[axis - 2].reach(nth_range(extent, count, part)).count == 0;
        };
        if (axis >= 2 && (starved(0) || starved(count - 1))) continue;
        cuts[axis] = count;
        tiles *= count;
    }
    return cuts;
}

/// Narrows spatial axis `i` of a tile to the input that its windows reach.
constexpr void narrow_tile(pool_tile& tile, std::size_t i, const window_axis& whole, interval windows)
{
    interval box = whole.reach(windows);
    window_axis part = whole.part(windows);
    if (box.count == 0)  // a pool needs an element, even if no window reads it
    {
        box = {0, whole.extent};
        part = whole;
    }
    else if (tile.options.ceil_mode && part.start(part.outputs - 1) >= part.extent)
        ++part.after;  // ceil_mode drops a last window that starts in the padding: give it a spare one to drop
    tile.input_offset[i + 2] = box.first;
    tile.input_shape[i + 2] = box.count;
    tile.options.pads[i] = part.before;
    tile.options.pads[tile.options.kernel_shape.size() + i] = part.after;
}

template <class Tiles>
constexpr Tiles tiles_of(checker& check, const dims& x, const pool_options& options, index parts)
{
    const pooling pool = pooled(check, x, options);
    if (parts < 1) check.fail(invalid_argument, "parts is {}, but must be at least 1", {parts});
    if (check.failed()) return {};
    const dims cuts = cuts_for(pool, parts);
    if (element_count(cuts) > max_tiles)
        return check.fail(too_large, "{} tiles are above the limit of {}", {element_count(cuts), max_tiles});

    pool_tile whole{x, x, x, x, options, x};
    whole.options.auto_pad = auto_pad::not_set;
    whole.options.ceil_mode = rounds_up(options);
    whole.options.pads = dims::filled(2 * pool.windows.size(), 0);
    Tiles tiles(at(element_count(cuts)), whole);
    for (std::size_t number = 0; number < tiles.size(); ++number)
    {
        pool_tile& tile = tiles[number];
        auto rest = static_cast<index>(number);
        for (std::size_t axis = x.size(); axis-- > 0; rest /= cuts[axis])
        {
            const interval range = nth_range(pool.shape[axis], cuts[axis], rest % cuts[axis]);
            tile.input_offset[axis] = tile.output_offset[axis] = range.first;
            tile.input_shape[axis] = tile.output_shape[axis] = range.count;
            if (axis >= 2) narrow_tile(tile, axis - 2, pool.windows[axis - 2], range);
        }
    }
    return tiles;
}
}  // namespace detail::inline WEFT_ISA

namespace infer::inline WEFT_ISA
{
/// At least `parts` tiles where the output allows it, in row-major order. Leading axes are cut first, as they need no
/// halo.
template <class Tiles = std::vector<pool_tile>>
constexpr result<Tiles> pool_partition(const dims& x, const pool_options& options, detail::integer parts)
{
    return detail::inferred<Tiles>("pool_partition", {&x}, [&](detail::checker& check) {
        return detail::tiles_of<Tiles>(check, x, options, parts);
    });
}
}  // namespace infer::inline WEFT_ISA
}  // namespace weft
