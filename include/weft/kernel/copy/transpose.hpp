// Copies whose source and target run along different axes, tile by tile. A tile's columns follow the target's memory,
// and its rows the source's. The last tile along each axis overlaps the one before it, so that all have one shape.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/copy/listed_tiles.hpp"
#include "weft/kernel/copy/tile_runs.hpp"
#include "weft/kernel/simd/streaming.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class transposed_tiles
{
public:
    explicit transposed_tiles(const tile_runs& fitted) noexcept : tile_(fitted) {}

    /// Makes the lists, for the job that the tile was fitted to.
    WEFT_NOINLINE void plan(copy_job& job) noexcept
    {
        const index elements = tile_.runs[0].extent * tile_.runs[1].extent;
        const bool has_blocks = tile_.block_run() > 0;
        mover_ = job.kernels->tiles(tile_.width, tile_.runs[1].extent, tile_.runs[0].extent, has_blocks);

        // Single elements are quickest with a long list innermost.
        const bool joins = !has_blocks && elements <= tile_runs::capacity;
        const bool swaps = !has_blocks && !joins && tile_.runs[0].extent < tuning::short_loop;
        columns_ = rows_ = {{0, 0}};
        for (const auto [level, box, turns] : tile_.parts)
        {
            if (box == 1 && job.outer[level].step[1] < 0) job.turn_round(job.outer[level]);
            const bool is_inner = joins || box == (swaps ? 1U : 0U);
            repeat(is_inner ? columns_ : rows_, job.outer[level], turns);
        }
        pad(columns_, mover_.columns);
        pad(rows_, mover_.rows);

        const index bytes = job.count() * tile_.width;
        route_ = route::direct;
        if (joins || swaps || elements * tile_.width < tuning::least_transposed_tile) add_next_loop(job);
        else if (bytes >= tuning::streamed_target && fills_lines()) route_ = route::streamed;
        else if (tile_.bytes(0) >= cache_line
                 && crowds(tile_side(rows_).first(static_cast<std::size_t>(mover_.rows)), &tile_offset::to))
            route_ = route::scattered;
        else if (tile_.is_contiguous(1) && tile_.bytes(1) >= cache_line && crowds(columns_, &tile_offset::from))
            route_ = route::gathered;
    }

    WEFT_NOINLINE void run(const nest<2>& loops, byte* to, const byte* from) const noexcept
    {
        const buffer staged(*this);
        fixed_list<index> position;
        while (position.size() < loops.size()) position.push_back(0);
        std::array<index, 2> next{};
        for (bool goes_on = true; goes_on;)
        {
            byte* const target = to + next[0];
            const byte* const source = from + next[1];
            goes_on = move_on(position, loops, next);
            if (staged.memory == nullptr) mover_.kernel(rows_, columns_, tile_.width, target, source);
            else if (route_ == route::gathered) move_gathered(staged, target, source);
            else if (route_ == route::scattered) move_scattered(staged, target, source);
            else move_streamed(staged, target, source, from + next[1]);
        }
        if (route_ == route::streamed) finish_streaming();
    }

private:
    using offset_list = fixed_list<tile_offset, tile_runs::capacity>;

    enum class route : std::uint8_t
    {
        direct,
        gathered,   ///< the source's runs would evict each other, so they are first copied side by side
        scattered,  ///< a block's target rows would evict each other half written, so they are made side by side
        streamed    ///< the target outgrows the caches, so its runs are made in a buffer, and stored round them
    };

    /// Room for the runs of one box, and their list. Without `memory`, tiles go directly.
    struct buffer
    {
        scratch owner;
        byte* memory = nullptr;
        tile_side list;

        explicit buffer(const transposed_tiles& plan) noexcept
        {
            if (plan.route_ == route::direct) return;
            const bool gathers = plan.route_ == route::gathered;
            const tile_side given = gathers ? plan.columns_ : plan.rows_;
            const index count = std::ssize(given);
            const index pitch = round_up(plan.tile_.bytes(gathers ? 1 : 0), cache_line) | cache_line;
            owner = scratch(room_for<tile_offset>(count) + count * pitch, std::nothrow);
            if ((memory = owner.data()) == nullptr) return;
            tile_offset* next = carve<tile_offset>(memory, count);
            list = {next, given.size()};
            for (tile_offset entry : given)
            {
                (gathers ? entry.from : entry.to) = static_cast<std::int32_t>((next - list.data()) * pitch);
                *next++ = entry;
            }
        }
    };

    /// Repeats a list for so many turns of a loop.
    static void repeat(offset_list& list, const loop<2>& level, index turns) noexcept
    {
        const std::size_t known = list.size();
        list.truncate(known * static_cast<std::size_t>(turns));
        const tile_offset step{static_cast<std::int32_t>(level.step[0]), static_cast<std::int32_t>(level.step[1])};
        for (std::size_t i = known; i < list.size(); ++i)
            list[i] = {list[i - known].to + step.to, list[i - known].from + step.from};
    }

    /// Makes the last block overlap the one before it.
    static void pad(offset_list& list, index block) noexcept
    {
        const std::size_t size = list.size();
        list.truncate(static_cast<std::size_t>(round_up(static_cast<index>(size), block)));
        for (std::size_t i = 1; i <= static_cast<std::size_t>(block); ++i) list[list.size() - i] = list[size - i];
    }

    /// A small tile is repeated along the next axis of the target, to spread the cost of reaching it.
    void add_next_loop(const copy_job& job) noexcept
    {
        std::size_t level = job.outer.size();
        while (level > 0 && tile_.turns_of(level - 1) > 1) --level;
        if (level-- == 0) return;
        const auto [extent, step] = job.outer[level];
        const index room = tile_runs::capacity / static_cast<index>(rows_.size());
        if (room < 2 || larger(step[0], magnitude(step[1])) > tile_runs::most_reach / room) return;
        tile_.parts.push_back({level, 0, ceil_div(extent, ceil_div(extent, room))});
        repeat(rows_, job.outer[level], tile_.parts.back().turns);
    }

    /// Whether the target's runs are mostly whole cache lines, wherever they begin. Only such lines can be streamed.
    bool fills_lines() const noexcept { return tile_.is_contiguous(0) && tile_.bytes(0) >= tuning::transposed_run; }

    /// Whether more of a box's runs begin in one cache set than that can hold.
    static bool crowds(tile_side list, std::int32_t tile_offset::* box) noexcept
    {
        constexpr unsigned sets = tuning::page / cache_line;
        std::uint8_t lines[sets] = {};
        for (const tile_offset& entry : list)
            if (++lines[static_cast<unsigned>(entry.*box) / cache_line % sets] > tuning::cache_ways) return true;
        return false;
    }

    /// Steps to the next tile and sets its `offsets`. After the last it returns false, back at the first.
    bool move_on(fixed_list<index>& position, const nest<2>& loops, std::array<index, 2>& offsets) const noexcept
    {
        for (std::size_t level = loops.size(); level-- > 0;)
        {
            const index turns = tile_.turns_of(level);
            const index last = loops[level].extent - turns;
            const index now = position[level];
            position[level] = now == last ? 0 : smaller(now + turns, last);
            for (std::size_t box = 0; box < 2; ++box) offsets[box] += (position[level] - now) * loops[level].step[box];
            if (now != last) return true;
        }
        return false;
    }

    void move_gathered(const buffer& staged, byte* to, const byte* from) const noexcept
    {
        for (std::size_t i = 0; i < columns_.size(); ++i)
            move_vectors::move_without_call(staged.memory + staged.list[i].from, from + columns_[i].from,
                                            tile_.bytes(1));
        mover_.kernel(rows_, staged.list, tile_.width, to, staged.memory);
    }

    void move_scattered(const buffer& staged, byte* to, const byte* from) const noexcept
    {
        mover_.kernel(staged.list, columns_, tile_.width, staged.memory, from);
        for (std::size_t i = 0; i < rows_.size(); ++i)
            move_vectors::move_without_call(to + rows_[i].to, staged.memory + staged.list[i].to, tile_.bytes(0));
    }

    /// A few of the source's runs are used up at a time, while those of the `next` tile are asked for.
    void move_streamed(const buffer& staged, byte* to, const byte* from, const byte* next) const noexcept
    {
        const auto strip = static_cast<std::size_t>(larger(mover_.columns, tuning::cache_ways));
        for (tile_side left = columns_; !left.empty();)
        {
            const tile_side some = left.first(left.size() < strip ? left.size() : strip);
            if (tile_.is_contiguous(1))
                for (const tile_offset& column : some) prefetch(next, column.from, tile_.bytes(1));
            mover_.kernel(staged.list, some, tile_.width, staged.memory, from);
            left = left.subspan(some.size());
        }
        for (std::size_t i = 0; i < rows_.size(); ++i)
            stream_bytes(to + rows_[i].to, staged.memory + staged.list[i].to, tile_.bytes(0));
    }

    tile_runs tile_;
    offset_list rows_;
    offset_list columns_;
    tile_mover mover_;
    route route_;
};
}  // namespace weft::kernel::inline WEFT_ISA
