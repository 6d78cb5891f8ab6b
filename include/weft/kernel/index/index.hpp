// The front of the indexing kernels: every gather and scatter, and the selection of slices by a condition.
#pragma once

#include "weft/infer/layout.hpp"
#include "weft/kernel/copy/copy.hpp"
#include "weft/kernel/index/ascending_slices.hpp"
#include "weft/kernel/index/combine_windows.hpp"
#include "weft/kernel/index/few_windows.hpp"
#include "weft/kernel/index/packed_words.hpp"
#include "weft/kernel/index/places.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The axis of the positions along which indices are read.
enum class index_strategy : std::uint8_t
{
    last_axis,
    longest_axis
};

inline index_strategy choose(const indexing& job, const index_plan& plan, steering<index_strategy> steer) noexcept
{
    if (plan.lines.empty()) return index_strategy::last_axis;
    const bool is_short = plan.lines.back().extent < tuning::short_index_line;
    const bool reorders =
        steer.picks(index_strategy::longest_axis, is_short) && plan.longest_loop(job) + 1 < plan.lines.size();
    return reorders ? index_strategy::longest_axis : index_strategy::last_axis;
}

/// One worker's pass. `memory` has what `indexing_pass` asks for.
[[gnu::noinline]] inline index_strategy index_here(const indexing& job, window_kernel kernel, byte* memory,
                                                   steering<index_strategy> steer)
{
    index_plan plan;
    plan.describe(job);
    const index_strategy chosen = choose(job, plan, steer);
    plan.take_line(job, chosen == index_strategy::longest_axis ? plan.longest_loop(job) : plan.lines.size() - 1);
    indexing_pass(job, plan, kernel, memory).run();
    return chosen;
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
[[gnu::noinline]] inline void run_indexing(const indexing& job, window_kernel kernel, function_ref<void()> begin)
{
    const strided& windows = job.boxes[indexing::windows];
    index window_bytes = windows.width;
    for (std::size_t i = 0; i < windows.rank(); ++i) window_bytes *= job.positions.has(i) ? 1 : windows.axes[i].extent;
    index workers = detail::workers_for(windows.bytes(), windows.count());
    const std::size_t axis = workers > 1 ? shareable_axis(job, workers) : 0;

    // Failing an axis, each worker reads all the indices and takes its own part of the operand.
    const bool by_owner = axis == windows.rank();
    if (by_owner
        && (job.starts.empty() || job.starts[0].window_axis != detail::index_map::none
            || window_bytes < tuning::owned_window))
        workers = 1;
    const index extent = workers == 1 ? 1 : by_owner ? job.starts[0].extent : windows.axes[axis].extent;
    workers = smaller(workers, extent);

    const index worker_bytes =
        indexing_pass::bytes_for(windows.bytes() / window_bytes) + (workers > 1 ? room_for<indexing>() : 0);
    const scratch memory(workers * worker_bytes);
    begin();
    if (workers == 1) return static_cast<void>(index_here(job, kernel, memory.data(), {}));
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
        index_here(part, kernel, own, {});
    });
}

template <class T, class Combine>
void combine_builtin(const window_list& list, const window_rows& shape)
{
    Combine combine;
    combine_windows<T, vector_bytes>(list, shape, combine);
}

inline void gather(const strided& to, const strided& from, const strided& indices, const detail::index_map& map,
                   const indexing_mode& mode)
{
    if (index_if_few(map, to, from, indices, mode, &gather_windows)) return;
    run_indexing(indexing(map, to, from, indices, mode, true), &gather_windows, [] {});
}

inline void scatter(const strided& to, const strided& updates, const strided& indices, const detail::index_map& map,
                    const indexing_mode& mode, window_kernel combine)
{
    if (index_if_few(map, updates, to, indices, mode, combine)) return;
    run_indexing(indexing(map, updates, to, indices, mode, false), combine, [] {});
}

inline void place_on_zeros(const strided& to, const strided& values, const strided& indices, const indexing_mode& mode)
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

enum class compress_strategy : std::uint8_t
{
    slices,
    packed_words
};

inline compress_strategy choose(const strided& to, const strided& from, std::size_t axis,
                                steering<compress_strategy> steer) noexcept
{
    const bool packs = steer.picks(compress_strategy::packed_words) && can_pack_words(to, from, axis);
    return packs ? compress_strategy::packed_words : compress_strategy::slices;
}

/// Copies the slices from `first` to before `end` that `keep` marks. `to` has exactly that many.
[[gnu::noinline]] inline compress_strategy compress_here(strided to, const strided& from, std::size_t axis,
                                                         const condition& keep, index first, index end,
                                                         steering<compress_strategy> steer = {})
{
    const index room = to.axes[axis].extent;
    if (room == 0) return compress_strategy::slices;
    const compress_strategy chosen = choose(to, from, axis, steer);
    if (chosen == compress_strategy::packed_words)
    {
        const auto pack = to.axes[axis].stride == 4 ? pack_vectors<std::uint32_t> : pack_vectors<std::uint64_t>;
        const index kept = pack(to.origin, room, from.origin, keep, first, end);
        to.narrow(axis, kept, room - kept);
    }
    slice_collector slices(to, from, axis);
    for (; first < end; first += 64) slices.add_marked(first, bits_at(keep, first, end));
    slices.finish();
    return chosen;
}

inline void compress(const strided& to, const strided& from, std::size_t axis, const condition& keep)
{
    const auto each = [&](index /*worker*/, index first, index end) {
        const index before = count_true(keep, 0, first);
        const index kept = end == keep.length ? to.axes[axis].extent - before : count_true(keep, first, end);
        compress_here(to.part(axis, before, kept), from, axis, keep, first, end);
    };
    detail::share(detail::workers_for(to.bytes(), keep.length), keep.length, each);
}

inline void compress_flat(const strided& to, const strided& source, const condition& keep)
{
    strided from = source;
    fuse_axes({&from, 1});
    strided line{from.origin, from.width};
    line.axes.push_back(from.rank() > 0 ? from.axes.take(from.rank() - 1) : dimension{1, 0});
    if (from.rank() == 0) return compress(to, line, 0, keep);

    fixed_list<index> row;
    while (row.size() < from.rank()) row.push_back(0);
    index done = 0;
    for (index first = 0; first < keep.length; first += line.axes[0].extent, advance(row, from))
    {
        const condition part{keep.origin + first * keep.step, keep.step,
                             smaller(line.axes[0].extent, keep.length - first)};
        const index kept = count_true(part, 0, part.length);
        line.origin = from.origin;
        for (std::size_t axis = 0; axis < from.rank(); ++axis) line.origin += row[axis] * from.axes[axis].stride;
        compress_here(to.part(0, done, kept), line, 0, part, 0, part.length);
        done += kept;
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
