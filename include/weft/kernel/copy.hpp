// The strided-copy engine, which every view and every assembly operation ends in. It knows sizes, not types.
#pragma once

#include "weft/kernel/interleave.hpp"
#include "weft/kernel/pattern.hpp"
#include "weft/kernel/thin_transpose.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// How to copy one box to another, worked out once and run at any number of places.
class copy_plan
{
public:
    copy_plan() noexcept {}  // `= default` would let {} zero the tables

    /// With a `filler`, the gaps between neighbouring target elements may be overwritten. It points to one element,
    /// repeated over `pattern::size` bytes.
    [[gnu::noinline]] void plan(const strided& to, const strided& from, const byte* filler = nullptr) noexcept
    {
        std::array boxes{to, from};
        simplify(boxes);
        plan_simplified(boxes[0], boxes[1], filler);
        shift_[0] += boxes[0].origin - to.origin;
        shift_[1] += boxes[1].origin - from.origin;
    }

    /// For boxes that `simplify` has been through.
    [[gnu::noinline]] void plan_simplified(const strided& to, const strided& from,
                                           const byte* filler = nullptr) noexcept
    {
        shift_ = {};
        is_scattered_ = false;
        outer_ = loops_of(to, from);
        index& width = loops_.width = to.width;
        if (!outer_.empty() && outer_.back().step == std::array{width, width}) width *= take_inner(outer_).extent;

        // Below some dozens of elements, moving them one by one is done before a better way is found.
        index count = 1;
        for (const loop<2>& level : outer_) count *= level.extent;
        if (count < 64) return plan_elements(false);
        if (!plan_fill() && !plan_fixed_shuffle() && !plan_pattern(4, filler) && !plan_transpose()
            && !plan_thin_transpose() && !plan_pattern(pattern::size, filler) && !plan_replication())
            plan_elements(true);
    }

    [[gnu::noinline]] void run(byte* to, byte* from) const noexcept
    {
        if (is_scattered_) return run_prefetching(to, from);
        walk(outer_, {to + shift_[0], from + shift_[1]}, [this](std::array<byte*, 2> at) {
            if (kernel_ != nullptr) kernel_(loops_, at[0], at[1]);
            else pattern_.run(loops_.rows, at[0], at[1]);
        });
    }

private:
    /// Each turn's few cache lines are asked for, and copied some turns later.
    void run_prefetching(byte* to, byte* from) const noexcept
    {
        constexpr std::size_t delay = 16;
        std::array<byte*, 2> waiting[delay];
        std::size_t turn = 0;
        walk(outer_, {to + shift_[0], from + shift_[1]}, [&](std::array<byte*, 2> at) {
            for (index i = 0; i < loops_.rows.extent; ++i) __builtin_prefetch(at[0] + i * loops_.rows.step[0]);
            for (index i = 0; i < loops_.inner.extent; ++i) __builtin_prefetch(at[1] + i * loops_.inner.step[1]);
            std::array<byte*, 2>& slot = waiting[turn % delay];
            if (turn++ >= delay) kernel_(loops_, slot[0], slot[1]);
            slot = at;
        });
        for (std::size_t i = 0; i < delay && i < turn; ++i) kernel_(loops_, waiting[i][0], waiting[i][1]);
    }

    bool target_is_contiguous() const noexcept { return outer_.back().step[0] == loops_.width; }
    bool width_fits_a_lane() const noexcept { return loops_.width <= 8 && (loops_.width & (loops_.width - 1)) == 0; }

    /// The loop that takes the shortest steps through the source, not counting those that stay in place.
    std::size_t closest_in_source() const noexcept
    {
        std::size_t best = outer_.size() - 1;
        for (std::size_t level = best; level-- > 0;)
        {
            const index step = magnitude(outer_[level].step[1]);
            if (step != 0 && step < magnitude(outer_[best].step[1])) best = level;
        }
        return best;
    }

    /// Gives the kernel the innermost loop and, for its rows, the one that reuses the source's cache lines if any does.
    void take_loops() noexcept
    {
        const std::size_t closest = closest_in_source();
        const bool reuses = closest + 1 < outer_.size() && magnitude(outer_[closest].step[1]) < 4 * cache_line;
        loops_.inner = take_inner(outer_);
        loops_.rows = reuses ? outer_.take(closest) : take_inner(outer_);
        if (!reuses || loops_.rows.extent * magnitude(loops_.rows.step[1]) >= 4 * cache_line) return;
        alternate_loops();
        is_scattered_ = kernel_ != nullptr && outer_.size() > 1 && loops_.inner.extent <= 16
                        && magnitude(loops_.inner.step[1]) >= 4 * cache_line;
    }

    /// When every axis is short, the loops that continue the source's runs take turns with those that continue the
    /// target's, so that a few levels together cover whole pages of both.
    void alternate_loops() noexcept
    {
        nest<2> inner_first;
        while (!outer_.empty())
            inner_first.push_back(inner_first.size() % 2 == 0 ? outer_.take(closest_in_source()) : take_inner(outer_));
        while (!inner_first.empty()) outer_.push_back(take_inner(inner_first));
    }

    void plan_elements(bool is_large) noexcept
    {
        kernel_ = kernel_for_width<copy_elements>(loops_.width);
        if (!is_large)
        {
            loops_.inner = take_inner(outer_);
            loops_.rows = take_inner(outer_);
            return;
        }
        take_loops();
        if (loops_.inner.extent < 4 && loops_.rows.extent > 8 && loops_.width < cache_line)
            std::swap(loops_.inner, loops_.rows);
    }

    bool plan_repeats(copy_kernel kernel, index least_bytes) noexcept
    {
        const loop<2>& inner = outer_.back();
        if (!target_is_contiguous() || inner.step[1] != 0 || inner.extent * loops_.width < least_bytes) return false;
        kernel_ = kernel;
        take_loops();
        return true;
    }

    bool plan_fill() noexcept
    {
        if (width_fits_a_lane()) return plan_repeats(fill_rows, pattern::size);
        if constexpr (byte_shuffle::is_masked)
            return loops_.width < vector_bytes && plan_repeats(cycle_rows, 2 * vector_bytes);
        else return false;
    }

    bool plan_replication() noexcept { return loops_.width < cache_line && plan_repeats(replicate_rows, 1024); }

    bool plan_transpose() noexcept
    {
        const index width = loops_.width;
        const loop<2> rows = outer_[closest_in_source()];
        if (!width_fits_a_lane() || !target_is_contiguous() || closest_in_source() + 1 == outer_.size()
            || magnitude(rows.step[1]) != width || smaller(rows.extent, outer_.back().extent) * width < lane_bytes)
            return false;
        kernel_ = transpose_tiles;
        take_loops();
        if (rows.step[1] < 0)
        {
            shift_ = {(rows.extent - 1) * rows.step[0], (rows.extent - 1) * rows.step[1]};
            loops_.rows.step = {-rows.step[0], width};
        }
        return true;
    }

    bool plan_thin_transpose() noexcept
    {
        const index width = loops_.width;
        const std::size_t closest = closest_in_source();
        const loop<2> rows = outer_[closest];
        const loop<2> inner = outer_.back();
        if (width > 2 || closest + 1 == outer_.size() || !target_is_contiguous() || rows.step[1] != width
            || smaller(rows.extent, inner.extent) < 5
            || larger(rows.extent, inner.extent) < thin_transpose::least_pixels)
            return false;
        if (inner.extent < rows.extent && rows.step[0] == inner.extent * width) kernel_ = thin_transpose::interleave;
        else if (inner.step[1] >= rows.extent * width && inner.step[1] <= lane_bytes)
            kernel_ = thin_transpose::deinterleave;
        else return false;
        loops_.inner = take_inner(outer_);
        loops_.rows = outer_.take(closest);
        return true;
    }

    bool plan_fixed_shuffle() noexcept
    {
        if constexpr (byte_shuffle::is_masked) return false;
        else
        {
            if (!width_fits_a_lane() || !target_is_contiguous()) return false;
            kernel_ = loops_.width == 1   ? fixed_shuffle_for<1>(outer_, loops_)
                      : loops_.width == 2 ? fixed_shuffle_for<2>(outer_, loops_)
                      : loops_.width == 4 ? fixed_shuffle_for<4>(outer_, loops_)
                                          : fixed_shuffle_for<8>(outer_, loops_);
            return kernel_ != nullptr;
        }
    }

    /// A group is as many inner loops as fit in one vector of the target; the next loop runs over the groups.
    [[gnu::noinline]] bool plan_pattern(index most_loads, const byte* filler) noexcept
    {
        std::size_t level = outer_.size() - 1;
        while (level > 0 && outer_[level - 1].step[0] <= pattern::size) --level;
        const index pitch = outer_[level].step[0];
        if (pitch > pattern::size || outer_[level].extent * pitch < lane_bytes) return false;

        pattern::piece_list pieces{{0, loops_.width, 0, outer_[level].step[1]}};
        for (std::size_t inside = outer_.size(); --inside > level;)
        {
            const auto [extent, step] = outer_[inside];
            const std::size_t so_far = pieces.size();
            if ((extent - 1) * step[0] + pieces.back().place + loops_.width > pitch) return false;
            for (index i = 1; i < extent; ++i)
                for (std::size_t k = 0; k < so_far; ++k)
                    pieces.push_back(
                        {pieces[k].place + i * step[0], loops_.width, pieces[k].offset + i * step[1], pieces[k].step});
        }

        // A load must do the work of two single moves to be worth its shuffle.
        const index elements = static_cast<index>(pieces.size()) * smaller(pattern::size / pitch, outer_[level].extent);
        const index loads = smaller(most_loads, byte_shuffle::moves_bytes ? (elements + 2) / 2 : elements / 3);
        if (elements < 2 || !pattern_.plan(pieces, pitch, outer_[level].extent, loads, filler)) return false;
        kernel_ = nullptr;
        outer_.truncate(level + 1);
        take_loops();
        return true;
    }

    nest<2> outer_;
    copy_loops loops_;
    std::array<index, 2> shift_;  ///< from the boxes' origins to where the loops start
    copy_kernel kernel_;          ///< null when `pattern_` does the work
    bool is_scattered_;           ///< the kernel does a few short runs, in an order that hardware cannot foresee
    pattern pattern_;
};

/// Copies `from` to `to` on this thread. They have equal shapes and share no element.
[[gnu::noinline]] inline void copy_here(const strided& to, const strided& from, const byte* filler = nullptr) noexcept
{
    if (to.count() == 0) return;
    copy_plan plan;
    plan.plan(to, from, filler);
    plan.run(to.origin, from.origin);
}

/// Copies `boxes[1]` to `boxes[0]`, on the lent threads if it is large. Both have been through `simplify`.
[[gnu::noinline]] inline void copy_simplified(std::array<strided, 2>& boxes)
{
    // A tiny matrix is copied before a plan for it could be made.
    if (const auto& [to, from] = boxes; to.rank() == 2 && to.count() <= 32)
    {
        const copy_loops loops{{to.axes[0].extent, {to.axes[0].stride, from.axes[0].stride}},
                               {to.axes[1].extent, {to.axes[1].stride, from.axes[1].stride}},
                               to.width};
        return kernel_for_width<copy_elements>(to.width)(loops, to.origin, from.origin);
    }
    share_boxes(boxes, [](const std::array<strided, 2>& parts) {
        copy_plan plan;
        plan.plan_simplified(parts[0], parts[1]);
        plan.run(parts[0].origin, parts[1].origin);
    });
}

/// Copies `from` to `to`, on the lent threads if it is large. They have equal shapes and share no element.
[[gnu::noinline]] inline void copy(const strided& to, const strided& from)
{
    if (to.count() == 0) return;
    std::array boxes{to, from};
    simplify(boxes);
    copy_simplified(boxes);
}

/// Sets every byte of the elements to 0.
[[gnu::noinline]] inline void zero(strided box)
{
    static constexpr byte nothing{};
    box.axes.push_back({std::exchange(box.width, 1), 1});
    copy(box, box.filled_with(&nothing));
}
}  // namespace weft::kernel::inline WEFT_ISA
