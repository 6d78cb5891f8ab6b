// Bringing tiles of lines to a kernel and back. A tile is used in place if it can be; otherwise it is computed, copied
// or converted through buffers that stay in the cache.
#pragma once

#include "weft/kernel/box/lines.hpp"
#include "weft/kernel/map/reader.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A tile in the order of its tiling. The last axis is contiguous.
struct line_tile
{
    byte* first;
    index steps[2];

    byte* row(index i, index j = 0) const noexcept { return first + i * steps[0] + j * steps[1]; }
};

/// One worker's way to one operand, which the kernel sees as elements of `width` bytes. It allocates nothing.
class line_port
{
public:
    struct format
    {
        index width;
        converter convert;  ///< in the direction of travel, or null
    };

    /// The working memory for the source, and for a target of `width`-byte elements.
    static index bytes_for(const source& x, const line_tiling& tiling, format seen) noexcept
    {
        const index reader = x.function == nullptr ? 0 : room_for<source_reader>() + source_reader::bytes_for(x);
        return bytes_for(x.width, tiling.count() * tiling.length, seen) + round_up(reader, cache_line);
    }

    static index bytes_for(index width, index elements, format seen) noexcept
    {
        return room_for<state>() + room_for<byte>(elements * width)
               + (seen.convert == nullptr ? 0 : room_for<byte>(elements * seen.width));
    }

    /// For a target. Takes its part of `memory`.
    line_port(const strided& box, const line_tiling& tiling, index elements, format seen, byte*& memory) noexcept
        : line_port(box, box.width, tiling, elements, seen, memory)
    {
    }

    /// For the source.
    line_port(const source& x, const line_tiling& tiling, format seen, byte*& memory) noexcept
        : line_port(x.boxes[0], x.width, tiling, tiling.count() * tiling.length, seen, memory)
    {
        if (x.function == nullptr) return;
        reader_ = &emplace<source_reader>(memory, x, memory + room_for<source_reader>());
        memory += round_up(source_reader::bytes_for(x), cache_line);
    }

    WEFT_NOINLINE line_tile read(const line_bundle& bundle, index first, index length)
    {
        const strided& part = find(bundle, first, length);
        if (reader_ != nullptr)
        {
            for (strided& box : reader_->begin_part()) tiling_.narrow(box, bundle, first, length);
            reader_->read(part.packed(staged_, width_));
        }
        else if (!in_place_) planned(true).run(staged_, part.origin);
        if (seen_.convert != nullptr) seen_.convert(converted_, in_place_ ? part.origin : staged_, part.count());
        return seen_tile();
    }

    /// Where to put a tile, which `finish_write` then delivers.
    WEFT_NOINLINE line_tile begin_write(const line_bundle& bundle, index first, index length) noexcept
    {
        find(bundle, first, length);
        return seen_tile();
    }

    WEFT_NOINLINE void finish_write() noexcept
    {
        const strided& part = state_.part;
        if (seen_.convert != nullptr) seen_.convert(in_place_ ? part.origin : staged_, converted_, part.count());
        if (!in_place_) planned(false).run(part.origin, staged_);
    }

private:
    struct state
    {
        strided part;
        copy_plan plan;
        index planned[3] = {};  ///< the extents that the plan is for
    };

    line_port(const strided& box, index width, const line_tiling& tiling, index elements, format seen,
              byte*& memory) noexcept
        : box_(box), tiling_(tiling), width_(width), seen_(seen), state_(*carve<state>(memory, 1)),
          staged_(std::exchange(memory, memory + room_for<byte>(elements * width))), converted_(memory)
    {
        if (seen.convert != nullptr) memory += room_for<byte>(elements * seen.width);
    }

    const strided& find(const line_bundle& bundle, index first, index length) noexcept
    {
        strided& part = state_.part = box_;
        tiling_.narrow(part, bundle, first, length);
        in_place_ = reader_ == nullptr && part.is_packed(tiling_.packed || seen_.convert != nullptr ? 0 : 2);
        return part;
    }

    const copy_plan& planned(bool reading) noexcept
    {
        const strided& part = state_.part;
        bool is_stale = false;
        for (std::size_t i = 0; i < 3; ++i)
            is_stale |= std::exchange(state_.planned[i], part.axes[i].extent) != part.axes[i].extent;
        if (is_stale)
        {
            const strided buffer = part.packed(staged_, width_);
            state_.plan.plan(reading ? buffer : part, reading ? part : buffer);
        }
        return state_.plan;
    }

    line_tile seen_tile() const noexcept
    {
        const strided& part = state_.part;
        if (in_place_ && seen_.convert == nullptr) return {part.origin, {part.axes[0].stride, part.axes[1].stride}};
        const index row = part.axes[2].extent * seen_.width;
        return {seen_.convert == nullptr ? staged_ : converted_, {part.axes[1].extent * row, row}};
    }

    const strided& box_;
    const line_tiling& tiling_;
    index width_;
    format seen_;
    state& state_;
    byte* staged_;
    byte* converted_;
    source_reader* reader_ = nullptr;
    bool in_place_ = false;
};

/// Calls `work(memory, first, last)` with a range of the bundles for each worker, and `bytes` of its own.
template <class Work>
void share_bundles(const line_boxes& job, const line_tiling& tiling, index bytes, const Work& work)
{
    const index bundles = tiling.bundles(job);
    const index workers = job.workers(bundles);
    const scratch memory(workers * bytes);
    detail::share(workers, bundles,
                  [&](index worker, index first, index last) { work(memory.data() + worker * bytes, first, last); });
}
}  // namespace weft::kernel::inline WEFT_ISA
