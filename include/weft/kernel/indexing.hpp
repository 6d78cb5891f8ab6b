// The core of every gather and scatter: it turns indices into places, a chunk at a time, and hands them to a kernel.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/index_map.hpp"
#include "weft/infer/layout.hpp"
#include "weft/kernel/copy.hpp"
#include "weft/kernel/indices.hpp"
#include "weft/kernel/window_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// An operand axis that one entry of the index vectors moves the window along.
struct start_axis
{
    index extent;
    index stride;
    index limit;        ///< the last start at which the window fits
    index window_axis;  ///< the windows' axis that runs along it, or none
    index divisor;      ///< if not 0, the start is a digit of a flat index: `index / divisor % extent`
};

struct indexing_mode
{
    index_reader read;
    bounds outside;
    bool wraps;      ///< a negative index counts from the end
    bool all_plain;  ///< every index is known to be inside
    bool gathers;
};

struct indexing : indexing_mode
{
    /// All three have the windows' shape.
    enum : std::uint8_t
    {
        windows,
        operand,
        indices
    };
    std::array<strided, 3> boxes;
    detail::axis_set positions;  ///< the axes along which the indices change
    detail::axis_set moving;     ///< the window's axes that a start moves along
    fixed_list<start_axis> starts;
    index entry_step = 0;   ///< between the entries of an index vector
    index first_owned = 0;  ///< of the first start axis, a worker writes only this part
    index last_owned = detail::max_size;

    [[gnu::noinline]] indexing(const detail::index_map& map, const strided& window_box, const strided& operand_box,
                               const strided& index_box, const indexing_mode& mode) noexcept
        : indexing_mode(mode),
          boxes{window_box, {operand_box.origin, operand_box.width}, {index_box.origin, index_box.width}}
    {
        const auto stride_of = [](const strided& box, index axis) {
            return axis < 0 ? 0 : box.axes[detail::at(axis)].stride;
        };
        entry_step = stride_of(index_box, map.vector_axis);
        for (const index axis : map.start_axes)
        {
            const auto [extent, stride] = operand_box.axes[detail::at(axis)];
            starts.push_back({extent, stride, extent - map.window_extent(axis), detail::index_map::none, 0});
        }
        for (std::size_t axis = 0; axis < map.shape.size(); ++axis)
        {
            const index extent = map.shape[axis];
            boxes[operand].axes.push_back({extent, stride_of(operand_box, map.operand_axes[axis])});
            boxes[indices].axes.push_back({extent, stride_of(index_box, map.index_axes[axis])});
            if (map.index_axes[axis] != detail::index_map::none) positions.add(axis);
            for (std::size_t k = 0; k < starts.size(); ++k)
            {
                if (map.start_axes[k] != map.operand_axes[axis] || extent == 1) continue;
                starts[k].window_axis = static_cast<index>(axis);
                moving.add(axis);
            }
        }
    }

    /// Whether windows at different starts can share elements.
    bool windows_can_overlap() const noexcept
    {
        for (const start_axis& start : starts)
            if (start.window_axis != detail::index_map::none) return true;
        return false;
    }
};

/// One worker's pass over the index positions.
class indexing_pass
{
public:
    indexing_pass(const indexing& job, window_kernel kernel) noexcept
        : job_(job), kernel_(kernel), window_{job.boxes[indexing::operand], job.boxes[indexing::windows]}
    {
    }

    [[gnu::noinline]] void run()
    {
        std::array<strided, 3> places = job_.boxes;
        for (std::size_t axis = 0; axis < places[0].rank(); ++axis)
        {
            const std::span<strided> others = job_.positions.has(axis) ? std::span<strided>(window_) : places;
            for (strided& box : others) box.axes[axis].extent = 1;
        }
        fuse_axes(places);
        nest<3> loops = loops_of(places);

        // A short last axis would make for tiny chunks. A longer one can take its place where the order of the
        // positions does not matter: in a gather, and along a batching axis.
        std::size_t along = loops.size() - 1;
        const bool is_short = !loops.empty() && loops.back().extent < 16;
        for (std::size_t level = 0; is_short && level < loops.size(); ++level)
            if ((job_.gathers || loops[level].step[indexing::operand] != 0)
                && loops[level].extent > loops[along].extent)
                along = level;
        const bool reordered = along + 1 != loops.size();
        line_ = loops.empty() ? loop<3>{1, {}} : loops.take(along);

        const window_plan plan(window_, line_.step[indexing::windows], !job_.gathers && job_.windows_can_overlap());
        next_operand_ = loops.empty() ? 0 : loops.back().step[indexing::operand];

        const index strip = reordered ? index_chunk / 8 : line_.extent;
        for (index first = 0; first < line_.extent; first += strip)
            walk(loops, {places[0].origin, places[1].origin, places[2].origin}, [&](std::array<byte*, 3> at) {
                const index last = smaller(first + strip, line_.extent);
                for (index next = first; next < last; next += index_chunk)
                    run_chunk(plan, moved(at, next), smaller(index_chunk, last - next));
            });
    }

private:
    std::array<byte*, 3> moved(std::array<byte*, 3> at, index steps) const noexcept
    {
        for (std::size_t i = 0; i < at.size(); ++i) at[i] += steps * line_.step[i];
        return at;
    }

    /// The starts along one axis, each moved inside. Those whose window must not be treated so are marked.
    const index* settled_starts(std::size_t k, const byte* first, index count) noexcept
    {
        const start_axis start = job_.starts[k];
        const index* values =
            job_.read(values_, first + static_cast<index>(k) * job_.entry_step, line_.step[indexing::indices], count);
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

    void run_chunk(const window_plan& plan, std::array<byte*, 3> at, index count)
    {
        any_marked_ = false;
        window_list list{
            at[indexing::operand], at[indexing::windows], offsets_, 1, line_.step[indexing::windows], count, count};
        const index batch_step = line_.step[indexing::operand];
        if (job_.starts.size() == 1 && batch_step == 0)
        {
            list.places = settled_starts(0, at[indexing::indices], count);
            list.scale = job_.starts[0].stride;
            list.span = job_.starts[0].extent * list.scale;
            list.next = next_operand_;
        }
        else
        {
            generate<lanes_of<index>>(offsets_, count, [=](index i) { return i * batch_step; });
            for (std::size_t k = 0; k < job_.starts.size(); ++k)
                generate<lanes_of<index>>(
                    offsets_, count,
                    [this, starts = settled_starts(k, at[indexing::indices], count),
                     stride = job_.starts[k].stride](index i) { return offsets_[i] + starts[i] * stride; });
        }
        if (!any_marked_) return plan.run(list, kernel_);

        for (index first = 0, last = 0; first < count; first = last)
        {
            while (last < count && marked_[last] == marked_[first]) ++last;
            const window_list run{list.operand,        list.windows + first * list.step,
                                  list.places + first, list.scale,
                                  list.step,           last - first,
                                  count - first};
            if (!marked_[first]) plan.run(run, kernel_);
            else if (job_.gathers) plan.run(run, &zero_windows);
            else if (job_.outside == bounds::trim && job_.windows_can_overlap())
                for (index i = first; i < last; ++i) run_trimmed(moved(at, i));
        }
    }

    /// The part of one window that is inside the operand.
    [[gnu::noinline]] void run_trimmed(std::array<byte*, 3> at)
    {
        std::array<strided, 2> part = window_;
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
        window_plan(part, 0, true).run({at[indexing::operand], at[indexing::windows], &place, 1, 0, 1, 1}, kernel_);
    }

    const indexing& job_;
    window_kernel kernel_;
    std::array<strided, 2> window_;
    loop<3> line_{};
    index next_operand_ = 0;  ///< from one line to the next
    bool any_marked_ = false;
    bool marked_[index_chunk];
    index values_[index_chunk];
    index offsets_[index_chunk];
};

/// The windows' axis along which workers can share the job, or their rank if there is none. A scatter keeps its order
/// of updates by giving each element of the operand to one worker.
inline std::size_t shareable_axis(const indexing& job, index workers) noexcept
{
    const strided& windows = job.boxes[indexing::windows];
    if (job.gathers) return axis_to_share(windows, workers);
    for (std::size_t axis = 0; axis < windows.rank(); ++axis)
    {
        const auto [extent, stride] = job.boxes[indexing::operand].axes[axis];
        if (!job.moving.has(axis) && extent / workers * magnitude(stride) >= 8 * cache_line) return axis;
    }
    return windows.rank();
}

/// Runs `kernel` on every window. Neither the windows nor the operand is empty, and the indices have been checked.
[[gnu::noinline]] inline void run_indexing(const indexing& job, window_kernel kernel)
{
    const strided& windows = job.boxes[indexing::windows];
    const index workers = detail::workers_for(windows.bytes(), windows.count());
    if (workers == 1) return indexing_pass(job, kernel).run();

    const std::size_t axis = shareable_axis(job, workers);
    const bool by_owner = axis == windows.rank();
    index window_bytes = windows.width;
    for (std::size_t i = 0; i < windows.rank(); ++i) window_bytes *= job.positions.has(i) ? 1 : windows.axes[i].extent;

    // Failing that, each worker reads all the indices and takes its own part of the operand, if windows are large
    // enough to repay it.
    if (by_owner
        && (job.starts.empty() || job.starts[0].window_axis != detail::index_map::none
            || window_bytes < 16 * cache_line))
        return indexing_pass(job, kernel).run();
    const index extent = by_owner ? job.starts[0].extent : windows.axes[axis].extent;
    const auto each = [&](index /*worker*/, index first, index last) {
        indexing part = job;
        if (by_owner)
        {
            part.first_owned = first;
            part.last_owned = last - 1;
        }
        else
            for (strided& box : part.boxes) box.narrow(axis, first, last - first);
        indexing_pass(part, kernel).run();
    };
    detail::share(smaller(workers, extent), extent, each);
}

/// Zeroes a non-empty `target`, and puts each value at its index, an offset into `target` in row-major order.
inline void place_on_zeros(strided target, const strided& values, const strided& indices, const indexing_mode& mode)
{
    fuse_axes({&target, 1});
    if (target.rank() == 0) target.axes.push_back({1, 0});
    detail::index_map map;
    for (std::size_t axis = 0; axis < values.rank(); ++axis) map.add_position_axis(values.axes[axis].extent, axis);
    map.start_axes = detail::all_axes(target.rank());
    indexing job(map, values, target, indices, mode);
    index divisor = 1;
    for (std::size_t axis = target.rank(); target.rank() > 1 && axis-- > 0; divisor *= target.axes[axis].extent)
        job.starts[axis].divisor = divisor;
    zero(target);
    if (values.count() > 0) run_indexing(job, &replace_windows);
}
}  // namespace weft::kernel::inline WEFT_ISA
