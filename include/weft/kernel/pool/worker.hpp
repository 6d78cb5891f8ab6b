// Running the tiles of a pool: once and perhaps on several threads, or bound, and again and again.
#pragma once

#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/pool/tile_passes.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// For a job that has been fitted to a strategy. It plans a tile only if that is unlike the last.
class pool_worker
{
public:
    static index bytes_for(const pool_job& job) noexcept
    {
        return tile_passes::buffers * buffer_pitch(job.shape.bytes) + job.table_bytes();
    }

    pool_worker(const pool_job& job, byte* x, byte* memory) noexcept
        : job_(job), out_(job.out), x_(job.x.placed_at(x)), readable_(readable_around(x_)), passes_(job, memory)
    {
    }

    WEFT_NOINLINE void run(tile_cursor& tiles, byte* out, byte* x, index lead) noexcept
    {
        const auto moved =
            reinterpret_cast<std::uintptr_t>(x) - reinterpret_cast<std::uintptr_t>(std::exchange(x_.origin, x));
        if (readable_.end != 0) readable_ = {readable_.first + moved, readable_.end + moved};
        out_.origin = out;
        while (tiles.next())
        {
            const plane_tile& tile = tiles.tile();
            const bool differs = part_.move_to(tile, job_.windows, job_.reads_whole_rows(tile.box.back().count));
            if (part_.reads_nothing)
            {
                fill_tile(tile, out_, job_.op.empty);
                continue;
            }
            if (differs) passes_.plan(tile.of(out_), part_.input.of(x_), part_.windows);
            passes_.run(tile.origin_in(out_), part_.input.origin_in(x_), readable_, lead);
        }
    }

private:
    const pool_job& job_;
    strided out_;
    strided x_;
    address_range readable_;
    tile_geometry part_;
    tile_passes passes_;
};

WEFT_NOINLINE inline void pool_in_tiles(const pool_job& job, byte* out, byte* x)
{
    const auto work = [&](tile_cursor& tiles, byte* memory) {
        emplace<pool_worker>(memory, job, x, memory + room_for<pool_worker>()).run(tiles, out, x, 0);
    };
    share_tiles(job.out, job.shape, larger(job.x.bytes(), job.out.bytes()),
                room_for<pool_worker>() + pool_worker::bytes_for(job), work);
}

class bound_pool
{
public:
    bound_pool(const pool_job& job, byte* x, state_memory memory)
        : job_(job), tiles_(tile_count(job.out, job.shape)), worker_(job_, x, memory(pool_worker::bytes_for(job)))
    {
    }

    void run(const bound_call& call) noexcept
    {
        tile_cursor tiles(job_.out, job_.shape, 0, tiles_);
        const auto lead = reinterpret_cast<index>(call.ahead) - reinterpret_cast<index>(call.origins[1]);
        worker_.run(tiles, call.origins[0], call.origins[1], call.ahead == nullptr ? 0 : lead);
    }

private:
    const pool_job& job_;
    index tiles_;
    pool_worker worker_;
};
}  // namespace weft::kernel::inline WEFT_ISA
