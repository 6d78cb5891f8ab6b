// The front of the indexing kernels: every gather and scatter, and the selection of slices by a condition.
#pragma once

#include "weft/infer/layout.hpp"
#include "weft/kernel/box/share.hpp"
#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/index/api.hpp"
#include "weft/kernel/index/ascending_slices.hpp"
#include "weft/kernel/index/bound_gather.hpp"
#include "weft/kernel/index/few_windows.hpp"
#include "weft/kernel/index/packed_words.hpp"
#include "weft/kernel/index/places.hpp"
#include "weft/kernel/index/survey.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline index_strategy choose(const indexing& job, const index_plan& plan) noexcept
{
    using enum index_strategy;
    if (plan.lines.empty()) return last_axis;
    const auto& [extent, step] = plan.lines.back();
    const bool has_offsets = job.starts.size() != 1 || step[indexing::operand] != 0;
    return picks(joined_axes, has_offsets || extent < tuning::long_index_line) && plan.can_join() ? joined_axes
                                                                                                  : last_axis;
}

/// One worker's pass. `memory` has room for its plan, and what `indexing_pass` asks for.
WEFT_NOINLINE inline void index_here(const indexing& job, window_kernel kernel, byte* memory)
{
    index_plan& plan = *carve<index_plan>(memory, 1);
    plan.describe(job);
    const index_strategy chosen = taken(choose(job, plan));
    while (chosen == index_strategy::joined_axes && plan.can_join()) plan.join();
    plan.take_line(job);
    indexing_pass(job, plan, kernel, memory).run();
}

/// The windows' axis along which workers can share the job, or their rank if there is none. A scatter keeps its order
/// of updates by giving each element of the operand to one worker.
inline std::size_t shareable_axis(const indexing& job, index workers) noexcept
{
    const strided& windows = job.boxes[indexing::windows];
    if (job.gathers) return axis_to_share(windows, workers);
    for (std::size_t axis = 0; axis < windows.rank(); ++axis)
    {
        const auto [extent, stride] = job.boxes[indexing::operand].axes[axis];
        if (!job.moving.has(axis) && extent / workers * magnitude(stride) >= tuning::private_run) return axis;
    }
    return windows.rank();
}

/// Runs `kernel` on every window, after `begin`, which may write. Neither the windows nor the operand is empty.
WEFT_NOINLINE inline void run_indexing(const indexing& job, window_kernel kernel, function_ref<void()> begin)
{
    const strided& windows = job.boxes[indexing::windows];
    index window_bytes = windows.width;
    for (std::size_t i = 0; i < windows.rank(); ++i) window_bytes *= job.positions.has(i) ? 1 : windows.axes[i].extent;
    index workers = detail::workers_for(windows.bytes(), windows.count());
    const std::size_t axis = workers > 1 ? shareable_axis(job, workers) : 0;

    // Failing an axis, each worker reads all the indices and takes its own part of the operand. That is also better
    // than halving each row, whose middle and ends would be in lines that two workers write.
    const bool can_own = !job.gathers && !job.starts.empty() && job.starts[0].window_axis == detail::index_map::none
                         && window_bytes >= tuning::owned_window;
    const bool by_owner = axis == windows.rank()
                          || (can_own && workers > 1 && job.starts[0].extent >= workers
                              && magnitude(job.boxes[indexing::operand].axes[axis].stride) == windows.width);
    if (by_owner && !can_own) workers = 1;
    const index extent = workers == 1 ? 1 : by_owner ? job.starts[0].extent : windows.axes[axis].extent;
    workers = smaller(workers, extent);

    const index worker_bytes = room_for<index_plan>() + indexing_pass::bytes_for(windows.bytes() / window_bytes)
                               + (workers > 1 ? room_for<indexing>() : 0);
    const scratch memory(workers * worker_bytes);
    begin();
    if (workers == 1) return index_here(job, kernel, memory.data());
    detail::share(workers, extent, [&](index worker, index first, index last) {
        byte* own = memory.data() + worker * worker_bytes;
        auto& part = emplace<indexing>(own, job);
        if (by_owner)
        {
            part.first_owned = first;
            part.last_owned = last - 1;
        }
        else
            for (strided& box : part.boxes) box.narrow(axis, first, last - first);
        index_here(part, kernel, own);
    });
}

/// The job is kept off the stack, of which a pipeline and the operation have already taken much.
WEFT_NOINLINE inline void index_planned(const detail::index_map& map, const strided& windows, const strided& operand,
                                        const strided& indices, const indexing_mode& mode, bool gathers,
                                        window_kernel kernel)
{
    const scratch memory(room_for<indexing>());
    byte* place = memory.data();
    run_indexing(emplace<indexing>(place, map, windows, operand, indices, mode, gathers), kernel, [] {});
}

WEFT_KERNEL void gather(const strided& to, const strided& from, const strided& indices, const detail::index_map& map,
                        const indexing_mode& mode)
{
    if (!is_forcing() && index_if_few(map, to, from, indices, mode, &gather_windows)) return;
    index_planned(map, to, from, indices, mode, true, &gather_windows);
}

WEFT_KERNEL void scatter(const strided& to, const strided& updates, const strided& indices,
                         const detail::index_map& map, const indexing_mode& mode, window_kernel combine)
{
    if (!is_forcing() && index_if_few(map, updates, to, indices, mode, combine)) return;
    index_planned(map, updates, to, indices, mode, false, combine);
}

WEFT_KERNEL void place_on_zeros(const strided& to, const strided& values, const strided& indices,
                                const indexing_mode& mode)
{
    if (values.count() == 0) return zero(to);
    strided target = to;
    fuse_axes({&target, 1});
    if (target.rank() == 0) target.axes.push_back({1, 0});
    detail::index_map map;
    for (std::size_t axis = 0; axis < values.rank(); ++axis) map.add_position_axis(values.axes[axis].extent, axis);
    map.start_axes = detail::all_axes(target.rank());
    indexing job(map, values, target, indices, mode, false);
    index divisor = 1;
    for (std::size_t axis = target.rank(); target.rank() > 1 && axis-- > 0; divisor *= target.axes[axis].extent)
        job.starts[axis].divisor = divisor;
    run_indexing(job, &replace_windows, [&] { zero(target); });
}

inline compress_strategy choose(const strided& to, const strided& from, std::size_t axis) noexcept
{
    const bool packs = picks(compress_strategy::packed_words) && can_pack_words(to, from, axis);
    return packs ? compress_strategy::packed_words : compress_strategy::slices;
}

/// Copies the slices from `first` to before `end` that `keep` marks. `to` has exactly that many.
WEFT_NOINLINE inline void compress_here(strided to, const strided& from, std::size_t axis, const condition& keep,
                                        index first, index end)
{
    const index room = to.axes[axis].extent;
    if (room == 0) return;
    if (taken(choose(to, from, axis)) == compress_strategy::packed_words)
    {
        const auto pack = to.axes[axis].stride == 4 ? pack_vectors<std::uint32_t> : pack_vectors<std::uint64_t>;
        const index kept = pack(to.origin, room, from.origin, keep, first, end);
        to.narrow(axis, kept, room - kept);
    }
    slice_collector slices(to, from, axis);
    for (; first < end; first += 64) slices.add_marked(first, bits_at(keep, first, end));
    slices.finish();
}

WEFT_KERNEL void compress(const strided& to, const strided& from, std::size_t axis, const condition& keep)
{
    const auto each = [&](index /*worker*/, index first, index end) {
        const index before = count_true(keep, 0, first);
        const index kept = end == keep.length ? to.axes[axis].extent - before : count_true(keep, first, end);
        compress_here(to.part(axis, before, kept), from, axis, keep, first, end);
    };
    detail::share(detail::workers_for(to.bytes(), keep.length), keep.length, each);
}

/// Anything but one contiguous row is first copied to one, a tile at a time.
WEFT_KERNEL void compress_flat(const strided& to, const strided& source, const condition& keep)
{
    strided from = source;
    fuse_axes({&from, 1});
    if (from.rank() == 0) from.axes.push_back({1, 0});
    if (from.rank() == 1) return compress(to, from, 0, keep);

    // A tile is some slices along one axis. The axes before it are counted off in `outer`.
    const index most = larger(tuning::flattened_tile / from.width, 1);
    std::size_t axis = from.rank() - 1;
    index slice = 1;
    for (; axis > 0 && from.axes[axis].extent <= most / slice; --axis) slice *= from.axes[axis].extent;
    const index slices = smaller(most / slice, from.axes[axis].extent);
    const scratch buffer(slices * slice * from.width);
    fixed_list<index> outer;
    while (outer.size() < axis) outer.push_back(0);
    index done = 0;
    for (index first = 0, next = 0; first < keep.length;)
    {
        strided tile = from.part(axis, next, smaller(slices, from.axes[axis].extent - next));
        for (std::size_t i = 0; i < axis; ++i) tile.narrow(i, outer[i], 1);
        const index end = smaller(first + tile.count(), keep.length);
        const condition part{keep.origin + first * keep.step, keep.step, end - first};
        if (const index kept = count_true(part, 0, part.length); kept > 0)
        {
            copy_here(tile.packed(buffer.data(), from.width), tile);
            tile.origin = buffer.data();
            tile.axes = {{part.length, from.width}};
            compress_here(to.part(0, std::exchange(done, done + kept), kept), tile, 0, part, 0, part.length);
        }
        first = end;
        next = next + slices < from.axes[axis].extent ? next + slices : 0;
        if (next == 0) advance(outer, from);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
