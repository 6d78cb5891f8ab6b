// The front of softmax, the norms and the variance. 16-bit floats are computed as floats.
#pragma once

#include "weft/kernel/simd/widening.hpp"
#include "weft/kernel/statistics/moments.hpp"
#include "weft/kernel/statistics/softmax.hpp"
#include "weft/kernel/statistics/worker.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Does a job that is a few contiguous rows, with nothing to plan, and returns whether it was.
WEFT_NOINLINE inline bool try_few_rows(const strided& out, const source& x, const statistic_arguments& given,
                                       const statistic_kernels& op)
{
    static constexpr double zero = 0;
    const strided& from = x.boxes[0];
    const std::size_t last = from.rank() - 1;
    if (x.function != nullptr || op.widen != nullptr || from.rank() == 0 || given.axes != std::uint64_t{1} << last
        || is_forcing())
        return false;
    line_block block;
    block.length = from.axes[last].extent;
    block.rows = from.count() / block.length;
    if (block.rows > tuning::few_statistic_rows || from.bytes() > tuning::statistic_row || !from.is_packed()
        || !out.is_packed())
        return false;
    block.x = {from.origin, block.length * op.width};
    block.out = op.reduces ? block.x : block_rows{out.origin, block.x.step};
    for (const auto& [rows, box] : {std::pair(&block.gain, given.gain), std::pair(&block.bias, given.bias)})
    {
        *rows = {from.alike(&zero).origin, 0, true};
        if (box == nullptr) continue;
        for (std::size_t axis = 0; axis < last; ++axis)
            if (box->axes[axis].stride != 0 && box->axes[axis].extent > 1) return false;
        *rows = {box->origin, 0, box->axes[last].stride == 0};
        if (!rows->is_constant && box->axes[last].stride != op.width) return false;
    }
    alignas(cache_line) byte memory[line_group::bytes_for(tuning::few_statistic_rows)];
    op.algorithm({block.rows, 1, block.length, true, given.number, memory,
                  [&](index /*number*/, block_use /*use*/) -> const line_block& { return block; }, [] {}});
    if (op.reduces) std::memcpy(out.origin, memory, static_cast<std::size_t>(out.bytes()));
    return true;
}

WEFT_NOINLINE inline void share_groups(const strided& out, const source& x, const statistic_arguments& given,
                                       const statistic_kernels& op)
{
    const scratch boxes(statistic_job::bytes_for(x));
    const statistic_job job(out, x, given, op, boxes.data());
    const index workers =
        detail::workers_for(smaller(x.boxes[0].count(), detail::max_size / op.width) * op.width, job.groups.count);
    const index bytes = statistic_worker::bytes_for(job);
    const scratch memory(workers * bytes);
    detail::share(workers, job.groups.count, [&](index worker, index first, index end) {
        statistic_worker(job, memory.data() + worker * bytes).run(first, end);
    });
}

class bound_statistic
{
public:
    bound_statistic(const strided& out, const source& x, const statistic_arguments& given, const statistic_kernels& op,
                    state_memory memory)
        : job_(out, x, given, op, memory(statistic_job::bytes_for(x))),
          worker_(job_, memory(statistic_worker::bytes_for(job_))), boxes_(given.bias != nullptr   ? 4
                                                                           : given.gain != nullptr ? 3
                                                                                                   : 2)
    {
    }

    void run(const bound_call& call)
    {
        for (std::size_t i = 0; i < boxes_; ++i) worker_.ports[i].move_to(call.origins[i]);
        worker_.run(0, job_.groups.count, call.ahead);
    }

private:
    statistic_job job_;
    statistic_worker worker_;
    std::size_t boxes_;
};

template <class T, statistic Kind, class Working = std::conditional_t<detail::half<T>, float, T>>
constexpr statistic_kernels statistic_kernels_for() noexcept
{
    statistic_kernels op{nullptr, Kind >= statistic::logsumexp, width_of<Working>, widening<Working, T>(),
                         conversion<T, Working>()};
    if constexpr (Kind <= statistic::log_softmax || Kind == statistic::logsumexp)
        op.algorithm = exponential_statistic<Working, Kind>;
    else op.algorithm = moment_statistic<Working, Kind>;
    return op;
}

template <class T, statistic Kind>
void line_statistic(const strided& out, const source& x, const statistic_arguments& given)
{
    constexpr statistic_kernels op = statistic_kernels_for<T, Kind>();
    if (!try_few_rows(out, x, given, op)) share_groups(out, x, given, op);
}

template <class T, statistic Kind>
bound_kernel bind_line_statistic(const strided& out, const strided& x, const statistic_arguments& given,
                                 state_memory memory)
{
    strided box = x;
    return bound<bound_statistic>(memory, out, source{{&box, 1}, nullptr, x.width}, given,
                                  statistic_kernels_for<T, Kind>(), memory);
}
}  // namespace weft::kernel::inline WEFT_ISA
