// Turning indices into places in the operand, a chunk at a time, and handing those to a window kernel.
#pragma once

#include "weft/kernel/index/job.hpp"
#include "weft/kernel/index/lists.hpp"
#include "weft/kernel/index/move_windows.hpp"
#include "weft/kernel/index/survey.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One worker's pass over the index positions.
class indexing_pass
{
public:
    /// The working memory for a job with this many positions.
    static index bytes_for(index positions) noexcept
    {
        const index chunk = smaller(positions, tuning::index_chunk);
        return 3 * room_for<index>(chunk) + room_for<bool>(chunk);
    }

    indexing_pass(const indexing& job, const index_plan& plan, window_kernel kernel, byte* memory) noexcept
        : job_(job), plan_(plan), kernel_(kernel),
          is_direct_(job.starts.size() == 1 && plan.joined.empty() && plan.line.step[indexing::operand] == 0),
          chunk_(smaller(plan.line.extent,
                         is_direct_ ? tuning::index_chunk : tuning::joined_indices / plan.period * plan.period)),
          values_(carve<index>(memory, chunk_)), offsets_(carve<index>(memory, chunk_)),
          bases_(carve<index>(memory, chunk_)), marked_(carve<bool>(memory, chunk_))
    {
        if (!is_direct_) tabulate_bases();
    }

    WEFT_NOINLINE void run()
    {
        walk(plan_.lines, {job_.boxes[0].origin, job_.boxes[1].origin, job_.boxes[2].origin},
             [&](std::array<byte*, 3> at) {
                 for (index next = 0; next < plan_.line.extent; next += chunk_)
                     run_chunk(moved(at, next), smaller(chunk_, plan_.line.extent - next));
             });
    }

private:
    /// `steps` is whole periods.
    std::array<byte*, 3> moved(std::array<byte*, 3> at, index steps) const noexcept
    {
        for (std::size_t i = 0; i < at.size(); ++i)
            at[i] += (i == indexing::operand && plan_.period > 1 ? steps / plan_.period : steps) * plan_.line.step[i];
        return at;
    }

    /// Where each window of a chunk would lie if its index were 0. Whole elements are the unit where that is possible.
    void tabulate_bases() noexcept
    {
        nest<3> loops = plan_.joined;
        loops.push_back({chunk_ / plan_.period, plan_.line.step});
        unit_ = job_.boxes[indexing::operand].width;
        for (const loop<3>& level : loops) unit_ = level.step[indexing::operand] % unit_ == 0 ? unit_ : 1;
        for (const start_axis& start : job_.starts) unit_ = start.stride % unit_ == 0 ? unit_ : 1;
        bases_[0] = 0;
        index known = 1;
        for (const loop<3>& level : loops)
            known = repeat_offsets(bases_, known, level.extent, level.step[indexing::operand] / unit_);
    }

    /// `offsets_[i] = before[i] + starts[i] * step`, for starts from 0 to `limit`.
    void add_starts(const index* before, const index* starts, index step, index limit, index count) noexcept
    {
        // A product that fits in the low halves needs no 64-bit multiplication, which few processors have for vectors.
        index i = 0;
        if (step >= 0 && step <= INT32_MAX && limit * step <= INT32_MAX)
        {
            const batch<std::uint32_t> factor(static_cast<std::uint32_t>(step));
            for (index* const offsets = offsets_; i + lanes_of<index> <= count; i += lanes_of<index>)
                store_at(offsets + i,
                         load<batch<index>>(before + i)
                             + xsimd::bitwise_cast<index>(load<batch<std::uint32_t>>(starts + i) * factor));
        }
        for (; i < count; ++i) offsets_[i] = before[i] + starts[i] * step;
    }

    /// The starts along one axis, each moved inside. Those whose window must not be treated so are marked.
    const index* settled_starts(std::size_t k, const byte* first, index count) noexcept
    {
        const start_axis start = job_.starts[k];
        const index* values = job_.read(values_, first + static_cast<index>(k) * job_.entry_step,
                                        plan_.line.step[indexing::indices], count);
        if (start.divisor != 0)
        {
            for (index i = 0; i < count; ++i)
                values_[i] = values[i] < 0 ? -1 : values[i] / start.divisor % start.extent;
            values = values_;
        }
        if (!job_.all_plain && !all_inside(values, count, 0, start.limit))
        {
            const index wrap = job_.wraps ? start.extent : 0;
            const auto wrapped = [=](index i) { return values[i] + (values[i] < 0 ? wrap : 0); };
            if (job_.outside == bounds::drop || job_.outside == bounds::trim)
                mark(count, [=](index i) {
                    return static_cast<std::uint64_t>(wrapped(i)) > static_cast<std::uint64_t>(start.limit);
                });
            if (job_.strayed != nullptr && !all_inside(values, count, -wrap, start.limit)) *job_.strayed = true;
            generate<lanes_of<index>>(values_, count, [=](index i) { return clamped(wrapped(i), 0, start.limit); });
            values = values_;
        }
        if (k == 0 && (job_.first_owned > 0 || job_.last_owned < start.limit))
            mark(count, [=, this](index i) { return !owns(values[i]); });
        return values;
    }

    bool owns(index start) const noexcept { return start >= job_.first_owned && start <= job_.last_owned; }

    template <class Test>
    void mark(index count, const Test& test) noexcept
    {
        if (!std::exchange(any_marked_, true)) std::memset(marked_, 0, static_cast<std::size_t>(count));
        for (index i = 0; i < count; ++i) marked_[i] |= test(i);
    }

    void run_chunk(std::array<byte*, 3> at, index count)
    {
        any_marked_ = false;
        window_list list{at[indexing::operand],
                         at[indexing::windows],
                         offsets_,
                         unit_,
                         plan_.line.step[indexing::windows],
                         count,
                         count};
        if (is_direct_)
        {
            list.places = settled_starts(0, at[indexing::indices], count);
            list.scale = job_.starts[0].stride;
            list.span = job_.starts[0].extent * list.scale;
            list.next = plan_.lines.empty() ? 0 : plan_.lines.back().step[indexing::operand];
        }
        else
        {
            list.places = bases_;
            for (std::size_t k = 0; k < job_.starts.size(); ++k)
                add_starts(std::exchange(list.places, offsets_), settled_starts(k, at[indexing::indices], count),
                           job_.starts[k].stride / unit_, job_.starts[k].limit, count);
            list.upcoming = displaced(at[indexing::indices], count * plan_.line.step[indexing::indices]);
        }
        if (!any_marked_) return static_cast<void>(run_list(plan_.window, list, kernel_, job_.gathers));
        const bool trims = job_.outside == bounds::trim && job_.windows_can_overlap();
        if (const window_rows& shape = plan_.window.shape;
            !job_.gathers && !trims && !plan_.window.one_by_one && shape.rows.extent == 1
            && shape.bytes > larger(cache_line, job_.boxes[indexing::operand].width))
            return run_unmarked(list);

        // Prefetching another worker's windows would take their lines from its cache.
        const bool is_shared = job_.first_owned > 0 || job_.last_owned < job_.starts[0].limit;
        for (index first = 0, last = 0; first < count; first = last)
        {
            while (last < count && marked_[last] == marked_[first]) ++last;
            const window_list run{
                list.operand, list.windows + first * list.step,  list.places + first, list.scale, list.step,
                last - first, (is_shared ? last : count) - first};
            if (!marked_[first]) plan_.window.run(run, kernel_);
            else if (job_.gathers) plan_.window.run(run, &zero_windows);
            else if (trims)
                for (index i = first; i < last; ++i)
                    run_trimmed({at[0] + i * list.step, at[1] + (is_direct_ ? 0 : bases_[i] * unit_),
                                 at[2] + i * plan_.line.step[indexing::indices]});
        }
    }

    /// Lists the windows that are to be written, so that neither a branch nor a prefetch is spent on the others.
    void run_unmarked(window_list list)
    {
        index* const places = offsets_;
        index* const numbers = is_direct_ ? bases_ : values_;
        const bool* const marked = marked_;
        index kept = 0;
        for (index i = 0; i < list.count; kept += marked[i++] ? 0 : 1)
        {
            places[kept] = list.places[i];
            numbers[kept] = i;
        }
        list.places = places;
        list.numbers = numbers;
        list.known = list.count = kept;
        plan_.window.run(list, kernel_);
    }

    /// The part of one window that is inside the operand.
    WEFT_NOINLINE void run_trimmed(std::array<byte*, 3> at)
    {
        strided part[] = {job_.one_window(indexing::operand), job_.one_window(indexing::windows)};
        index place = 0;
        for (std::size_t k = 0; k < job_.starts.size(); ++k)
        {
            const start_axis& axis = job_.starts[k];
            const index size = axis.extent - axis.limit;
            index start = 0;
            start = *job_.read(&start, at[indexing::indices] + static_cast<index>(k) * job_.entry_step, 0, 1);
            if (start <= -size || start >= axis.extent || (k == 0 && !owns(larger(start, 0)))) return;
            place += larger(start, 0) * axis.stride;
            if (axis.window_axis == detail::index_map::none) continue;
            const std::size_t along = detail::at(axis.window_axis);
            const index skipped = larger(-start, 0);
            at[indexing::windows] += skipped * part[1].axes[along].stride;
            for (strided& box : part) box.axes[along].extent = smaller(size, axis.extent - start) - skipped;
        }
        window_plan inside;
        inside.plan(part[0], part[1], 0, true);
        inside.run({at[indexing::operand], at[indexing::windows], &place, 1, 0, 1, 1}, kernel_);
    }

    const indexing& job_;
    const index_plan& plan_;
    window_kernel kernel_;
    bool is_direct_;  ///< the indices themselves serve as places
    index chunk_;
    index unit_ = 1;  ///< of the bases and the offsets, in bytes
    index* values_;
    index* offsets_;
    index* bases_;
    bool* marked_;
    bool any_marked_ = false;
};
}  // namespace weft::kernel::inline WEFT_ISA
