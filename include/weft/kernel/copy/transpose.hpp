// Copying between a target that is contiguous along the inner loop and a source that is contiguous along the rows.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/copy/elements.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A block writes one batch to each of `side` target rows. The loads already put each lane in its place, so
/// only the cheap shuffles within lanes remain.
template <index Width, class Arch, index Lane = lane_bytes>
struct transposer
{
    static constexpr index side = Lane / Width;
    static constexpr index length = width_of<byte_batch<Arch>> / Width;

    [[gnu::always_inline]] static void block(byte* to, index to_step, const byte* from, index from_step) noexcept
    {
        byte_batch<Arch> v[static_cast<std::size_t>(side)];
        unrolled<side>([&](std::size_t i) __attribute__((always_inline)) {
            v[i] = load_lanes<Arch, Lane>(from + static_cast<index>(i) * from_step, side * from_step);
        });
        unrolled<std::countr_zero(static_cast<unsigned>(side))>(
            [&](std::size_t) __attribute__((always_inline)) { riffle<Width, Lane>(v); });
        unrolled<side>([&](std::size_t i) { store_at(to + static_cast<index>(i) * to_step, v[i]); });
    }

    /// At least one block each way. The last blocks overlap their neighbours.
    static void run(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const index rows = loops.rows.extent;
        const index count = loops.inner.extent;
        const index to_step = loops.rows.step[0];
        const index from_step = loops.inner.step[1];
        const auto block_at = [&](index next_row, index next) __attribute__((always_inline)) {
            const index row = smaller(next_row, rows - side);
            const index i = smaller(next, count - length);
            block(to + row * to_step + i * Width, to_step, from + i * from_step + row * Width, from_step);
        };

        // Target rows may evict each other from the cache, so no line of them is left half written.
        if constexpr (length * Width < cache_line)
            for (index row = 0; row < rows; row += side)
                for (index i = 0; i < count; i += length) block_at(row, i);
        else
            for (index i = 0; i < count; i += length)
                for (index row = 0; row < rows; row += side) block_at(row, i);
    }
};

template <class Arch>
copy_kernel transposer_for(index width) noexcept
{
    return width == 1   ? transposer<1, Arch>::run
           : width == 2 ? transposer<2, Arch>::run
           : width == 4 ? transposer<4, Arch>::run
                        : transposer<8, Arch>::run;
}

/// Elements are 1, 2, 4 or 8 bytes wide, and both loops cover at least 16 bytes.
inline void transpose_tiles(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index least = inner.extent * width >= vector_bytes ? vector_bytes : lane_bytes;
    copy_kernel kernel = least == vector_bytes ? transposer_for<arch>(width) : transposer_for<lane_arch>(width);
    index least_rows = lane_bytes / width;
    if constexpr (vector_bytes == 64)  // where loads are scarcer than shuffles
        if (least == vector_bytes && width >= 4 && rows.extent * width >= 32)
        {
            kernel =
                width == 4 ? transposer<4, arch, vector_bytes / 2>::run : transposer<8, arch, vector_bytes / 2>::run;
            least_rows *= 2;
        }

    constexpr index tile_side = tuning::transpose_tile;
    const bool outgrows_caches = rows.extent * inner.extent * width > tuning::last_level_cache;

    // Source rows that conflict would evict each other between the blocks that share their lines. Such a tile is first
    // gathered into a buffer.
    const bool conflicts = inner.step[1] % tuning::conflicting_stride == 0 && inner.extent > lane_bytes / width;
    const scratch memory = conflicts ? scratch(tile_side * tile_side * larger(width, 4), std::nothrow) : scratch();
    byte* const buffer = memory.data();
    const bool buffered = buffer != nullptr;

    // Main memory is quicker in longer runs.
    const index tile_length =
        larger(4 / width, 1) * tile_side * (outgrows_caches && !buffered ? tuning::uncached_tile_factor : 1);

    // Asking for a tile's lines first is no use if it is the only tile, or if cached lines would only evict each other.
    const bool prefetches_target = (rows.extent > tile_side || inner.extent > tile_length)
                                   && (rows.step[0] % tuning::conflicting_stride != 0 || outgrows_caches);
    for (index next_row = 0; next_row < rows.extent; next_row += tile_side)
    {
        const index row = smaller(next_row, rows.extent - least_rows);
        const index height = smaller(tile_side, rows.extent - row);
        for (index next = 0; next < inner.extent; next += tile_length)
        {
            const index i = smaller(next, inner.extent - least / width);
            copy_loops tile{{height, rows.step}, {smaller(tile_length, inner.extent - i), inner.step}, width};
            const byte* source = from + i * inner.step[1] + row * width;
            byte* const target = to + row * rows.step[0] + i * width;
            if (prefetches_target) prefetch_rows(target, height, rows.step[0], tile.inner.extent * width);
            if (buffered)
            {
                const index pitch = height * width;
                if (outgrows_caches) prefetch_rows(source, tile.inner.extent, inner.step[1], pitch);
                element_kernel(pitch)({{1, {}}, {tile.inner.extent, {pitch, inner.step[1]}}, pitch}, buffer, source);
                tile.inner.step[1] = pitch;
                source = buffer;
            }
            kernel(tile, target, source);
        }
    }
}

inline bool can_transpose(const copy_job& job) noexcept
{
    const std::size_t closest = job.closest_in_source();
    const loop<2>& rows = job.outer[closest];
    return job.width_fits_a_lane() && job.target_is_contiguous() && closest + 1 < job.outer.size()
           && magnitude(rows.step[1]) == job.width()
           && smaller(rows.extent, job.inner().extent) * job.width() >= lane_bytes;
}

inline void plan_transpose(copy_job& job) noexcept
{
    job.kernel = transpose_tiles;
    job.take_loops();
    if (loop<2>& rows = job.taken.rows; rows.step[1] < 0)
    {
        job.shift = {(rows.extent - 1) * rows.step[0], (rows.extent - 1) * rows.step[1]};
        rows.step = {-rows.step[0], -rows.step[1]};
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
