// The front of the copy engine, which every view and every assembly operation ends in. It knows sizes, not types.
#pragma once

#include "weft/kernel/box/share.hpp"
#include "weft/kernel/box/steering.hpp"
#include "weft/kernel/copy/channels.hpp"
#include "weft/kernel/copy/every_second.hpp"
#include "weft/kernel/copy/fill.hpp"
#include "weft/kernel/copy/pattern.hpp"
#include "weft/kernel/copy/replicate.hpp"
#include "weft/kernel/copy/reverse.hpp"
#include "weft/kernel/copy/thin_transpose.hpp"
#include "weft/kernel/copy/unplanned.hpp"

namespace weft::kernel::inline WEFT_ISA
{
enum class copy_strategy : std::uint8_t
{
    elements,
    fill,
    reverse,
    interleave,
    deinterleave,
    every_second,
    pattern,
    transpose,
    thin_transpose,
    replicate
};

/// If the choice is a pattern, its `tables` have been made. `filler` is as for `copy_plan`.
inline copy_strategy choose(const copy_job& job, pattern& tables, const byte* filler,
                            steering<copy_strategy> steer) noexcept
{
    using strategy = copy_strategy;
    if (job.outer.empty()) return strategy::elements;
    const bool is_large = job.count() >= tuning::few_elements;
    const auto picks = [=](strategy next, bool pays = true) { return steer.picks(next, is_large && pays); };
    if (picks(strategy::fill) && can_fill(job)) return strategy::fill;
    if (picks(strategy::every_second) && can_take_every_second(job)) return strategy::every_second;

    // Fixed shuffles beat a pattern's tables, unless those span a whole vector, or make three channels or one plane.
    if constexpr (!byte_shuffle::is_masked)
    {
        constexpr bool has_tables = byte_shuffle::moves_bytes;
        const bool is_triple = job.inner().extent == 3 && (job.width() < 4 || job.inner().step[1] == 0);
        if (picks(strategy::reverse, !has_tables || vector_bytes > lane_bytes) && can_reverse(job))
            return strategy::reverse;
        if (picks(strategy::interleave, !has_tables || !is_triple) && can_interleave(job)) return strategy::interleave;
        if (picks(strategy::deinterleave, !has_tables || channel_loop(job) < job.outer.size()) && can_deinterleave(job))
            return strategy::deinterleave;
    }
    if (picks(strategy::pattern) && fit_pattern(tables, job, tuning::quick_pattern_loads, filler))
        return strategy::pattern;
    if (picks(strategy::transpose) && can_transpose(job)) return strategy::transpose;
    const bool fills_lane = job.inner().extent * job.width() >= tuning::thin_pixel || !byte_shuffle::moves_bytes;
    if (picks(strategy::thin_transpose, fills_lane) && can_transpose_thinly(job)) return strategy::thin_transpose;
    if (picks(strategy::pattern) && fit_pattern(tables, job, pattern::size, filler)) return strategy::pattern;
    if (picks(strategy::replicate, job.width() < cache_line && job.repeating_row() >= tuning::replicated_row)
        && can_replicate(job))
        return strategy::replicate;
    return strategy::elements;
}

/// How to copy one layout to another, worked out once and run at any number of places.
class copy_plan
{
public:
    copy_plan() noexcept {}  // `= default` would let {} zero the tables

    /// With a `filler`, the gaps between neighbouring target elements may be overwritten. It points to one element,
    /// repeated over `pattern::size` bytes.
    [[gnu::noinline]] copy_strategy plan(const strided& to, const strided& from, const byte* filler = nullptr,
                                         steering<copy_strategy> steer = {}) noexcept
    {
        const std::array<index, 2> moved = describe(to, from);
        const copy_strategy chosen = choose(job_, tables_, filler, steer);
        switch (chosen)
        {
        case copy_strategy::elements: plan_elements(job_); break;
        case copy_strategy::fill: plan_fill(job_); break;
        case copy_strategy::reverse: plan_reverse(job_); break;
        case copy_strategy::interleave: plan_interleave(job_); break;
        case copy_strategy::deinterleave: plan_deinterleave(job_); break;
        case copy_strategy::every_second: plan_every_second(job_); break;
        case copy_strategy::pattern: plan_pattern(job_); break;
        case copy_strategy::transpose: plan_transpose(job_); break;
        case copy_strategy::thin_transpose: plan_thin_transpose(job_); break;
        case copy_strategy::replicate: plan_replicate(job_); break;
        }
        job_.shift[0] += moved[0];
        job_.shift[1] += moved[1];
        return chosen;
    }

    [[gnu::noinline]] void run(byte* to, byte* from) const noexcept
    {
        const std::array origins{to + job_.shift[0], from + job_.shift[1]};
        if (job_.is_scattered) return run_prefetching(origins);
        walk(job_.outer, origins, [this](std::array<byte*, 2> at) {
            if (job_.kernel != nullptr) job_.kernel(job_.taken, at[0], at[1]);
            else tables_.run(job_.taken.rows, at[0], at[1]);
        });
    }

private:
    /// Returns how far simplifying the boxes has moved their origins.
    [[gnu::noinline]] std::array<index, 2> describe(const strided& to, const strided& from) noexcept
    {
        strided boxes[] = {to, from};
        simplify(boxes);
        job_.describe(boxes[0], boxes[1]);
        return {boxes[0].origin - to.origin, boxes[1].origin - from.origin};
    }

    /// Each turn's few cache lines are asked for, and copied some turns later.
    void run_prefetching(std::array<byte*, 2> origins) const noexcept
    {
        constexpr index delay = tuning::scattered_delay;
        const copy_loops& loops = job_.taken;
        std::array<byte*, 2> waiting[delay];
        index turn = 0;
        walk(job_.outer, origins, [&](std::array<byte*, 2> at) {
            prefetch_rows(at[0], loops.rows.extent, loops.rows.step[0], 1);
            prefetch_rows(at[1], loops.inner.extent, loops.inner.step[1], 1);
            std::array<byte*, 2>& slot = waiting[turn % delay];
            if (turn++ >= delay) job_.kernel(loops, slot[0], slot[1]);
            slot = at;
        });
        for (index i = 0; i < delay && i < turn; ++i) job_.kernel(loops, waiting[i][0], waiting[i][1]);
    }

    copy_job job_;  ///< its kernel is null when the tables do the work
    pattern tables_;
};

[[gnu::noinline]] inline void copy_planned(const strided& to, const strided& from, const byte* filler) noexcept
{
    copy_plan plan;
    plan.plan(to, from, filler);
    plan.run(to.origin, from.origin);
}

/// Copies `from` to `to` on this thread. They have equal shapes and share no element.
inline void copy_here(const strided& to, const strided& from, const byte* filler = nullptr) noexcept
{
    if (!copy_if_small(to, from)) copy_planned(to, from, filler);
}

[[gnu::noinline]] inline void copy_shared(const strided& to, const strided& from)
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

/// The same on the lent threads, if it is large.
[[gnu::noinline]] inline void copy(const strided& to, const strided& from)
{
    if (copy_if_small(to, from)) return;
    if (detail::workers_for(to.bytes(), to.count()) > 1) copy_shared(to, from);
    else copy_planned(to, from, nullptr);
}

[[gnu::noinline]] inline void zero(const strided& to)
{
    static constexpr byte nothing{};
    strided bytes = to;
    bytes.axes.push_back({std::exchange(bytes.width, 1), 1});
    copy(bytes, bytes.filled_with(&nothing));
}
}  // namespace weft::kernel::inline WEFT_ISA
