// One output at a time, through the tables and the inner loop of the tiles. It holds one line of a window for each
// pass, and gives the integers that tiles would, so the size of a box cannot change them.
#pragma once

#include "weft/kernel/resize/element_by_element.hpp"
#include "weft/kernel/resize/tap_tables.hpp"
#include "weft/kernel/resize/tile_plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Only the first lane of each vector counts. The others run over what follows it in the line.
template <class Job>
struct window_worker
{
    const Job& job;
    const tile_plan<Job>& plan;
    const tile_kernels& op;
    const tap_table* tables;
    const element_access& access;
    std::size_t first_pass;  ///< if it is not 0, the input is of the working type
    std::size_t end_pass;    ///< likewise for the output, if it is not the end of the plan
    index line_bytes;
    byte* lines;
    index position[max_rank];

    void compute(index number, byte* to, const byte* from) noexcept
    {
        for (std::size_t axis = job.rank; axis-- > 0; number /= job.axes[axis].outputs)
        {
            position[axis] = number % job.axes[axis].outputs;
            to += position[axis] * job.axes[axis].to_stride;
            if (!job.axes[axis].is_resized) from += position[axis] * job.axes[axis].from_stride;
        }
        byte value[vector_bytes];
        byte element[vector_bytes];
        blend(end_pass - 1, value, from);
        if (end_pass < plan.passes)
            return static_cast<void>(std::memcpy(to, value, static_cast<std::size_t>(op.width)));
        op.to_elements(element, value, vector_bytes / op.width);
        std::memcpy(to, element, static_cast<std::size_t>(job.width));
    }

private:
    /// Writes the value that the passes up to this one give.
    void blend(std::size_t pass, byte* to, const byte* from) noexcept
    {
        const std::size_t axis = plan.order[pass];
        const interval window = job.axes[axis].taps.window(position[axis]);
        byte* const line = lines + static_cast<index>(pass) * line_bytes;
        for (index i = 0; i < window.count; ++i)
        {
            const byte* const next = from + (window.first + i) * job.axes[axis].from_stride;
            byte* const place = line + i * op.width;
            if (pass > first_pass) blend(pass - 1, place, next);
            else if (pass > 0) std::memcpy(place, next, static_cast<std::size_t>(op.width));
            else if (op.width == width_of<float>) store_at(place, static_cast<float>(access.read(next)));
            else store_at(place, static_cast<std::int16_t>(access.read(next) * (1 << fraction_bits)));
        }
        row_pass one{};
        one.to = to;
        one.from = displaced(line, -window.first * op.width);
        one.from_step = op.width;
        one.length = vector_bytes / op.width;
        tables[axis].aim(one, {position[axis], 1});
        op.within(one);
    }
};

template <class Job>
void resample_windows(const Job& job, const tile_plan<Job>& plan, const tile_kernels& op, const tap_table* tables,
                      const element_access& access, byte* out, const byte* x)
{
    index most_taps = 0;
    for (std::size_t pass = 0; pass < plan.passes; ++pass) most_taps = larger(most_taps, tables[plan.order[pass]].taps);
    const index line_bytes = room_for<byte>(most_taps * op.width + vector_bytes);
    const index room = line_bytes * static_cast<index>(plan.passes);
    const index workers = job.workers_for(job.outputs());
    const scratch memory(workers * room);
    std::memset(memory.data(), 0, static_cast<std::size_t>(workers * room));
    in_halves(job, op.width, out, x, [&](const Job& half, std::optional<bool> enlarging, byte* to, const byte* from) {
        const std::size_t first_pass = enlarging == true ? job.passes(false) : 0;
        const std::size_t end_pass = enlarging == false ? job.passes(false) : plan.passes;
        detail::share(smaller(workers, half.outputs()), half.outputs(), [&](index number, index first, index last) {
            window_worker<Job> worker{
                half, plan, op, tables, access, first_pass, end_pass, line_bytes, memory.data() + number * room, {}};
            for (; first < last; ++first) worker.compute(first, to, from);
        });
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
