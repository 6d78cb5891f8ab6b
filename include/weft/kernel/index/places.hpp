// Turning indices into places in the operand, a chunk at a time, and handing those to a window kernel.
#pragma once

#include "weft/kernel/index/job.hpp"
#include "weft/kernel/index/move_windows.hpp"
#include "weft/kernel/index/read_indices.hpp"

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
        return 2 * room_for<index>(chunk) + room_for<bool>(chunk);
    }

    indexing_pass(const indexing& job, const index_plan& plan, window_kernel kernel, byte* memory) noexcept
        : job_(job), plan_(plan), kernel_(kernel), chunk_(smaller(plan.line.extent, tuning::index_chunk)),
          values_(carve<index>(memory, chunk_)), offsets_(carve<index>(memory, chunk_)),
          marked_(carve<bool>(memory, chunk_))
    {
    }

    [[gnu::noinline]] void run()
    {
        for (index first = 0; first < plan_.line.extent; first += plan_.strip)
            walk(plan_.lines, {job_.boxes[0].origin, job_.boxes[1].origin, job_.boxes[2].origin},
                 [&](std::array<byte*, 3> at) {
                     const index last = smaller(first + plan_.strip, plan_.line.extent);
                     for (index next = first; next < last; next += chunk_)
                         run_chunk(moved(at, next), smaller(chunk_, last - next));
                 });
    }

private:
    std::array<byte*, 3> moved(std::array<byte*, 3> at, index steps) const noexcept
    {
        for (std::size_t i = 0; i < at.size(); ++i) at[i] += steps * plan_.line.step[i];
        return at;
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
                         1,
                         plan_.line.step[indexing::windows],
                         count,
                         count};
        const index batch_step = plan_.line.step[indexing::operand];
        if (job_.starts.size() == 1 && batch_step == 0)
        {
            list.places = settled_starts(0, at[indexing::indices], count);
            list.scale = job_.starts[0].stride;
            list.span = job_.starts[0].extent * list.scale;
            list.next = plan_.lines.empty() ? 0 : plan_.lines.back().step[indexing::operand];
        }
        else
        {
            index* const offsets = offsets_;
            generate<lanes_of<index>>(offsets, count, [=](index i) { return i * batch_step; });
            for (std::size_t k = 0; k < job_.starts.size(); ++k)
                generate<lanes_of<index>>(
                    offsets, count,
                    [offsets, starts = settled_starts(k, at[indexing::indices], count),
                     stride = job_.starts[k].stride](index i) { return offsets[i] + starts[i] * stride; });
        }
        if (!any_marked_) return plan_.window.run(list, kernel_);

        for (index first = 0, last = 0; first < count; first = last)
        {
            while (last < count && marked_[last] == marked_[first]) ++last;
            const window_list run{list.operand,        list.windows + first * list.step,
                                  list.places + first, list.scale,
                                  list.step,           last - first,
                                  count - first};
            if (!marked_[first]) plan_.window.run(run, kernel_);
            else if (job_.gathers) plan_.window.run(run, &zero_windows);
            else if (job_.outside == bounds::trim && job_.windows_can_overlap())
                for (index i = first; i < last; ++i) run_trimmed(moved(at, i));
        }
    }

    /// The part of one window that is inside the operand.
    [[gnu::noinline]] void run_trimmed(std::array<byte*, 3> at)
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
    index chunk_;
    index* values_;
    index* offsets_;
    bool* marked_;
    bool any_marked_ = false;
};
}  // namespace weft::kernel::inline WEFT_ISA
