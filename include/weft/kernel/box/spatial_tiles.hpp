// Cutting a [N, C, spatial...] tensor into tiles whose working set stays in the cache, and sharing them among threads.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel::inline WEFT_ISA
{
using detail::interval;
using detail::window_axis;
using detail::window_geometry;

using extent_list = fixed_list<index>;

/// Joins N and C into the second axis of every box, if all of them step through the two as one.
inline void join_planes(std::span<strided> boxes) noexcept
{
    for (const strided& box : boxes)
        if (box.axes[1].extent != 1
            && box.axes[0].stride != detail::wide_index{box.axes[1].stride} * box.axes[1].extent)
            return;
    for (strided& box : boxes)
    {
        box.axes[1] = {box.axes[0].extent * box.axes[1].extent, box.axes[box.axes[1].extent == 1 ? 0 : 1].stride};
        box.axes[0] = {1, 0};
    }
}

/// A box of some planes of one batch entry.
struct plane_tile
{
    index entry;
    interval planes;
    fixed_list<interval> box;

    /// This tile of `whole`, as [planes, spatial...].
    WEFT_NOINLINE strided of(const strided& whole) const noexcept
    {
        strided part = whole;
        part.origin += entry * part.axes.take(0).stride;
        part.narrow(0, planes.first, planes.count);
        for (std::size_t i = 0; i < box.size(); ++i) part.narrow(i + 1, box[i].first, box[i].count);
        return part;
    }

    byte* origin_in(const strided& whole) const noexcept
    {
        byte* place = whole.origin + entry * whole.axes[0].stride + planes.first * whole.axes[1].stride;
        for (std::size_t i = 0; i < box.size(); ++i) place += box[i].first * whole.axes[i + 2].stride;
        return place;
    }
};

struct tile_shape
{
    index planes;
    extent_list extents;
    double bytes;  ///< of its largest buffer; a double, since a shape that will not do may overflow

    /// For a job that reads or writes at most `job_bytes`. A small one's buffers must leave it no need to allocate.
    bool fits(index job_bytes = detail::max_size) const noexcept
    {
        const bool is_small = job_bytes <= tuning::unplanned_bytes;
        return bytes <= static_cast<double>(is_small ? tuning::small_job_buffer : tuning::largest_buffer);
    }
};

/// The largest tile of `whole`, with at least `planes` planes, whose buffers take about `target` bytes.
/// `plane_bytes(extents)` is what one plane takes, and `slack(axis, extent)` how little it costs to halve that axis.
WEFT_NOINLINE inline tile_shape fit_tile(const strided& whole, index planes, double target,
                                         function_ref<double(const extent_list&)> plane_bytes,
                                         function_ref<double(std::size_t, index)> slack)
{
    tile_shape tile{planes, {}, 0};
    for (std::size_t axis = 2; axis < whole.rank(); ++axis) tile.extents.push_back(whole.axes[axis].extent);
    for (;;)
    {
        tile.bytes = static_cast<double>(planes) * plane_bytes(tile.extents);
        if (tile.bytes <= target) break;
        std::size_t best = 0;
        const auto ease = [&](std::size_t axis) {
            return tile.extents[axis] > 1 ? slack(axis, tile.extents[axis]) : 0;
        };
        for (std::size_t axis = 1; axis < tile.extents.size(); ++axis)
            if (ease(axis) > ease(best)) best = axis;
        if (ease(best) == 0 || (ease(best) < tuning::least_halo_ratio && tile.fits())) return tile;
        tile.extents[best] = ceil_div(tile.extents[best], 2);
    }
    const index times = clamped(static_cast<index>(target / tile.bytes), 1,
                                smaller(ceil_div(whole.axes[1].extent, planes), tuning::most_tile_planes));
    tile.planes *= times;
    tile.bytes *= static_cast<double>(times);
    return tile;
}

/// Sets each element of a packed box to `term(axis, i)` of all its axes, joined by `join`.
template <class T, class Term, class Join>
void tabulate(const strided& box, T unit, const Term& term, const Join& join) noexcept
{
    auto* const table = reinterpret_cast<T*>(box.origin);
    table[0] = unit;
    index known = 1;
    for (std::size_t axis = box.rank(); axis-- > 0; known *= box.axes[axis].extent)
        for (index i = box.axes[axis].extent; i-- > 0;)
            generate<lanes_of<T>>(table + i * known, known,
                                  [&, value = term(axis, i)](index j) { return join(table[j], value); });
}

/// The distance between buffers of `bytes` bytes. It leaves room to read two vectors past the end, and keeps loads
/// from one buffer from looking like stores to another a page away.
inline index buffer_pitch(double bytes) noexcept
{
    return round_up(static_cast<index>(bytes), tuning::page) + 13 * cache_line;
}

/// The tiles of one worker. Those that differ only in their planes follow each other, so that one plan serves them.
class tile_cursor
{
public:
    tile_cursor(const strided& whole, const tile_shape& shape, index first, index last) noexcept
        : whole_(whole), shape_(shape), next_(first), last_(last)
    {
    }

    const plane_tile& tile() const noexcept { return tile_; }

    /// Moves to the next tile, if there is one.
    WEFT_NOINLINE bool next() noexcept
    {
        if (next_ == last_) return false;
        index rest = next_++;
        const auto range = [&](std::size_t axis, index size) {
            const index extent = whole_.axes[axis].extent;
            if (size >= extent) return interval{0, extent};
            const index count = ceil_div(extent, size);
            const index first = rest % count * size;
            rest /= count;
            return interval{first, smaller(size, extent - first)};
        };
        tile_.entry = range(0, 1).first;
        tile_.planes = range(1, shape_.planes);
        tile_.box.truncate(0);
        for (std::size_t i = 0; i < shape_.extents.size(); ++i) tile_.box.push_back(range(i + 2, shape_.extents[i]));
        return true;
    }

private:
    const strided& whole_;
    const tile_shape& shape_;
    index next_;
    index last_;
    plane_tile tile_;
};

inline index tile_count(const strided& whole, const tile_shape& shape) noexcept
{
    index tiles = whole.axes[0].extent * ceil_div(whole.axes[1].extent, shape.planes);
    for (std::size_t i = 0; i < shape.extents.size(); ++i)
        tiles *= ceil_div(whole.axes[i + 2].extent, shape.extents[i]);
    return tiles;
}

/// Calls `work(tiles, memory)` for each worker, with `memory_bytes` of its own. Tiles do not depend on the number of
/// workers, so neither do results. `cost` is the job's size in bytes.
WEFT_NOINLINE inline void share_tiles(const strided& whole, const tile_shape& shape, index cost, index memory_bytes,
                                      function_ref<void(tile_cursor&, byte*)> work)
{
    const index tiles = tile_count(whole, shape);
    const index workers = detail::workers_for(cost, tiles);
    const index pitch = round_up(memory_bytes, cache_line);
    const scratch memory(workers * pitch);
    const auto each = [&](index worker, index first, index last) {
        tile_cursor cursor(whole, shape, first, last);
        work(cursor, memory.data() + worker * pitch);
    };
    detail::share(workers, tiles, each);
}
}  // namespace weft::kernel::inline WEFT_ISA
