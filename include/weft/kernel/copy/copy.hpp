// The front of the copy engine, which every view and every assembly operation ends in. It knows sizes, not types.
#pragma once

#include "weft/kernel/box/share.hpp"
#include "weft/kernel/copy/channels.hpp"
#include "weft/kernel/copy/elements.hpp"
#include "weft/kernel/copy/every_second.hpp"
#include "weft/kernel/copy/fill.hpp"
#include "weft/kernel/copy/pattern.hpp"
#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/copy/replicate.hpp"
#include "weft/kernel/copy/reverse.hpp"
#include "weft/kernel/copy/row_shuffle.hpp"
#include "weft/kernel/copy/transpose.hpp"
#include "weft/kernel/copy/unplanned.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// For the widths that are multiples of `Least`, which is 1 or 4.
template <index Least>
inline constexpr width_kernels kernels_from{element_kernel<Least>,  unplanned_kernel<Least>, fill_kernel<Least>,
                                            reversal_kernel<Least>, channel_kernel<Least>,   tile_mover_for<Least>};

WEFT_KERNEL const width_kernels* kernels_for([[maybe_unused]] const strided& to,
                                             [[maybe_unused]] const strided& from) noexcept
{
#if defined(WEFT_HEADER_ONLY)
    if (to.width % 4 == 0) return &kernels_from<4>;
    return static_cast<const width_kernels*>(to.narrow_kernels != nullptr ? to.narrow_kernels : from.narrow_kernels);
#else
    return &kernels_from<1>;
#endif
}

/// What the strategies that need tables have made. Only the chosen one's are alive.
union copy_tables {
    copy_tables() noexcept {}

    pattern groups;
    row_shuffle rows;
    transposed_tiles tiles;
};

/// Makes the `tables` of its choice.
inline copy_strategy choose(const copy_job& job, copy_tables& tables, const byte* filler) noexcept
{
    using strategy = copy_strategy;
    if (job.outer.empty() || job.kernels == nullptr) return strategy::elements;
    const bool is_large = job.count() >= tuning::few_elements;
    const auto picks = [=](strategy next, bool pays = true) { return kernel::picks(next, is_large && pays); };
    const auto picks_pattern = [&](index loads, index least_row) {
        return picks(strategy::pattern) && fit_pattern(*::new (&tables.groups) pattern, job, loads, least_row, filler);
    };
    if (picks(strategy::fill) && can_fill(job)) return strategy::fill;
    if (picks(strategy::every_second) && can_take_every_second(job)) return strategy::every_second;
    constexpr bool has_tables = byte_shuffle::moves_bytes;
    if (picks(strategy::reverse, !has_tables || vector_bytes > lane_bytes) && can_reverse(job))
        return strategy::reverse;

    tile_runs tile;
    const bool has_tile = picks(strategy::transpose) && tile.fit(job);
    const index block_run = has_tile ? tile.block_run() : 0;
    const auto take_tiles = [&] {
        ::new (&tables.tiles) transposed_tiles(tile);
        return strategy::transpose;
    };

    // A pattern that spans a whole vector, with few loads, beats the other shuffles.
    if constexpr (byte_shuffle::is_masked)
        if (picks_pattern(block_run > 0 ? tuning::transposing_pattern_loads : tuning::quick_pattern_loads, lane_bytes))
            return strategy::pattern;
    if (picks(strategy::interleave) && can_interleave(job)) return strategy::interleave;
    if (picks(strategy::deinterleave, !has_tables || channel_loop(job) < job.outer.size()) && can_deinterleave(job))
        return strategy::deinterleave;

    // The more of a vector their blocks use, the sooner tiles come: before the shuffles, among them, or after.
    if (block_run >= lane_bytes) return take_tiles();
    if (picks_pattern(tuning::quick_pattern_loads, tuning::long_pattern_row)) return strategy::pattern;
    if (picks(strategy::row_shuffle)
        && fit_row_shuffle(*::new (&tables.rows) row_shuffle, job, forces(strategy::row_shuffle)))
        return strategy::row_shuffle;
    if (block_run >= tuning::short_block_run) return take_tiles();
    const bool takes_short_rows = byte_shuffle::is_masked || forces(strategy::pattern);
    if (picks_pattern(pattern::size, takes_short_rows ? lane_bytes : tuning::least_pattern_row))
        return strategy::pattern;
    if (has_tile) return take_tiles();
    if (picks(strategy::replicate, job.width() < cache_line && job.repeating_row() >= tuning::replicated_row)
        && can_replicate(job))
        return strategy::replicate;
    return strategy::elements;
}

/// What a `copy_plan` holds.
class planned_copy
{
public:
    planned_copy(const strided& to, const strided& from, const byte* filler) noexcept
    {
        const std::array<index, 2> moved = describe(to, from);
        chosen_ = taken(choose(job_, tables_, filler));
        switch (chosen_)
        {
        case copy_strategy::elements: plan_elements(job_); break;
        case copy_strategy::fill: plan_fill(job_); break;
        case copy_strategy::reverse: plan_reverse(job_); break;
        case copy_strategy::interleave: plan_interleave(job_); break;
        case copy_strategy::deinterleave: plan_deinterleave(job_); break;
        case copy_strategy::every_second: plan_every_second(job_); break;
        case copy_strategy::pattern: plan_pattern(job_); break;
        case copy_strategy::transpose: tables_.tiles.plan(job_); break;
        case copy_strategy::row_shuffle: plan_row_shuffle(job_); break;
        case copy_strategy::replicate: plan_replicate(job_); break;
        }
        job_.shift[0] += moved[0];
        job_.shift[1] += moved[1];
    }

    void run(byte* to, byte* from) const noexcept
    {
        const std::array origins{to + job_.shift[0], from + job_.shift[1]};
        if (chosen_ == copy_strategy::transpose) return tables_.tiles.run(job_.outer, origins[0], origins[1]);
        walk(job_.outer, origins, [this](std::array<byte*, 2> at) {
            if (job_.kernel != nullptr) job_.kernel(job_.taken, at[0], at[1]);
            else if (chosen_ == copy_strategy::pattern) tables_.groups.run(job_.taken.rows, at[0], at[1]);
            else tables_.rows.run(at[0], at[1]);
        });
    }

private:
    /// Returns how far simplifying the boxes has moved their origins.
    WEFT_NOINLINE std::array<index, 2> describe(const strided& to, const strided& from) noexcept
    {
        strided boxes[] = {to, from};
        simplify(boxes);
        job_.describe(boxes[0], boxes[1]);
        job_.kernels = kernels_for(to, from);
        return {boxes[0].origin - to.origin, boxes[1].origin - from.origin};
    }

    copy_job job_;  ///< its kernel is null when the tables do the work
    copy_strategy chosen_;
    copy_tables tables_;
};

WEFT_NOINLINE WEFT_KERNEL void copy_plan::plan(const strided& to, const strided& from, const byte* filler) noexcept
{
    static_assert(sizeof(planned_copy) <= sizeof state_ && alignof(planned_copy) <= alignof(copy_plan)
                  && pattern::size <= filler_bytes);
    ::new (static_cast<void*>(state_)) planned_copy(to, from, filler);
}

WEFT_NOINLINE WEFT_KERNEL void copy_plan::run(byte* to, byte* from) const noexcept
{
    std::launder(reinterpret_cast<const planned_copy*>(state_))->run(to, from);
}

WEFT_NOINLINE inline void copy_planned(const strided& to, const strided& from, const byte* filler) noexcept
{
    copy_plan plan;
    plan.plan(to, from, filler);
    plan.run(to.origin, from.origin);
}

WEFT_KERNEL void copy_here(const strided& to, const strided& from, const byte* filler) noexcept
{
    if (!copy_if_small(to, from)) copy_planned(to, from, filler);
}

WEFT_NOINLINE inline void copy_shared(const strided& to, const strided& from)
{
    strided boxes[] = {to, from};
    simplify(boxes);
    const box_shares shares(boxes[0], to.bytes());
    shares.run([&](index worker) {
        strided parts[] = {boxes[0], boxes[1]};
        for (strided& part : parts) shares.narrow(part, worker);
        copy_planned(parts[0], parts[1], nullptr);
    });
}

WEFT_NOINLINE WEFT_KERNEL void copy(const strided& to, const strided& from)
{
    if (copy_if_small(to, from)) return;
    if (detail::workers_for(to.bytes(), to.count()) > 1) copy_shared(to, from);
    else copy_planned(to, from, nullptr);
}

struct bound_copy
{
    copy_plan plan;

    bound_copy(const strided& to, const strided& from) noexcept { plan.plan(to, from); }
    void run(const bound_call& call) const noexcept { plan.run(call.origins[0], call.origins[1]); }
};

WEFT_KERNEL bound_kernel bind_copy(const strided& to, const strided& from, state_memory memory)
{
    return bound<bound_copy>(memory, to, from);
}

WEFT_NOINLINE WEFT_KERNEL void zero(const strided& to)
{
    static constexpr std::uint32_t nothing = 0;
    strided words = to;
    words.width = to.width % 4 == 0 ? 4 : 1;
    words.axes.push_back({to.width / words.width, words.width});
    copy(words, words.filled_with(&nothing));
}
}  // namespace weft::kernel::inline WEFT_ISA
