// Separable resampling: a tile of a few rows goes through one pass for each resized axis, between two buffers.
#pragma once

#include "weft/kernel/copy/plan.hpp"
#include "weft/kernel/resize/element_by_element.hpp"
#include "weft/kernel/resize/tap_tables.hpp"
#include "weft/kernel/resize/tile_plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// What one thread needs to compute tiles.
template <class Job>
class tile_worker
{
public:
    static index room(const tile_plan<Job>& plan) noexcept
    {
        return room_for<tile_worker>() + round_up(buffer_bytes(plan), cache_line);
    }

    tile_worker(const Job& job, const tile_plan<Job>& plan, const tile_kernels& op, const tap_table* tables,
                const tap_steps& steps, byte* buffers) noexcept
        : job_(job), plan_(plan), op_(op), tables_(tables), steps_(steps), stages_{buffers, buffers + plan.stage_bytes},
          turned_(buffers + 2 * plan.stage_bytes)
    {
        // A short row is turned back with the columns after it.
        if (!plan.writes_in_place)
            std::memset(turned_ + plan.turned_bytes, 0, static_cast<std::size_t>(plan.strip_bytes));
    }

    /// The outputs of the last tile.
    const interval* box() const noexcept { return outputs_; }

    /// Returns false if some of the tile's outputs may not be finite, and so may be wrong.
    bool compute(index number, byte* out, const byte* x) noexcept
    {
        locate(number, out, x);
        if (!plan_.reads_in_place)
        {
            lay_out(job_.width, false);
            copy_here(to_, from_);
            from_ = to_;
        }
        if (plan_.converts_first(op_)) convert_rows(op_.to_working, op_.width, false);
        bool is_finite = true;
        for (std::size_t pass = 0; pass < plan_.passes; ++pass)
        {
            const std::size_t axis = plan_.order[pass];
            const bool is_last = pass + 1 == plan_.passes && !plan_.converts_last(op_);
            const bool enters = pass == 0 && op_.to_elements != nullptr;
            const bool leaves = is_last && op_.to_elements != nullptr;
            from_.axes[axis].extent = outputs_[axis].count;
            lay_out(is_last ? job_.width : op_.width, is_last);
            if (axis == plan_.row_axis)
                is_finite &= along_rows(enters ? op_.elements_to_columns : op_.to_columns,
                                        leaves ? op_.columns_to_elements : op_.to_rows);
            else is_finite &= across_rows(axis, enters ? op_.entering : leaves ? op_.leaving : op_.within);
            from_ = to_;
        }
        if (plan_.converts_last(op_)) convert_rows(op_.to_elements, job_.width, true);
        if (!plan_.writes_in_place) copy_here(target_, from_);
        return is_finite;
    }

private:
    static index buffer_bytes(const tile_plan<Job>& plan) noexcept
    {
        return 2 * plan.stage_bytes + plan.turned_bytes + plan.strip_bytes;
    }

    void locate(index number, byte* out, const byte* x) noexcept
    {
        from_ = strided(x, job_.width);
        from_.narrow_kernels = job_.narrow_kernels;
        target_ = from_.alike(out);
        from_.axes.truncate(job_.rank);
        target_.axes.truncate(job_.rank);
        for (std::size_t axis = job_.rank; axis-- > 0;)
        {
            const job_axis& along = job_.axes[axis];
            const index tiles = plan_.tiles_along(job_, axis);
            outputs_[axis] = plan_.outputs_of(job_, axis, number % tiles);
            number /= tiles;
            inputs_[axis] = along.reach(outputs_[axis]);
            if (axis == plan_.row_axis) inputs_[axis] = plan_.widened(inputs_[axis], {0, along.extent});
            from_.origin += inputs_[axis].first * along.from_stride;
            from_.axes[axis] = {inputs_[axis].count, along.from_stride};
            target_.origin += outputs_[axis].first * along.to_stride;
            target_.axes[axis] = {outputs_[axis].count, along.to_stride};
        }
    }

    /// Makes `to_` the next stage, with the extents of `from_`.
    void lay_out(index width, bool is_last) noexcept
    {
        to_ = target_;
        if (is_last && plan_.writes_in_place) return;
        to_.origin = from_.origin == stages_[0] ? stages_[1] : stages_[0];
        to_.width = width;
        index step = 1;
        for (std::size_t axis = job_.rank; axis-- > 0;)
        {
            to_.axes[axis] = {from_.axes[axis].extent, step * width};
            step *= from_.axes[axis].extent;
            if (axis == plan_.row_axis) step = plan_.pitch(step);
        }

        // Lanes past the end of a short row are computed too, and stale bytes there could pass for NaNs.
        if (to_.axes[plan_.row_axis].extent * plan_.pixel < plan_.lanes)
            std::memset(to_.origin, 0, static_cast<std::size_t>(step * width));
    }

    /// Makes `loops_` visit the rows of both stages, but for those along `kept`, and returns the length of a row. Rows
    /// that follow each other in both are taken as one.
    index list_rows(std::size_t kept) noexcept
    {
        std::size_t end = plan_.row_axis;
        index length = to_.axes[end].extent * plan_.pixel;
        for (; end > 0 && end - 1 != kept && kept != plan_.row_axis && length >= plan_.lanes; --end)
        {
            if (from_.axes[end - 1].stride != length * from_.width || to_.axes[end - 1].stride != length * to_.width)
                break;
            length *= to_.axes[end - 1].extent;
        }
        loops_.truncate(0);
        for (std::size_t axis = 0; axis < end; ++axis)
            if (axis != kept)
                loops_.push_back({to_.axes[axis].extent, {to_.axes[axis].stride, from_.axes[axis].stride}});
        return larger(length, plan_.lanes);
    }

    void convert_rows(converter convert, index width, bool is_last) noexcept
    {
        lay_out(width, is_last);
        const index length = list_rows(job_.rank);
        walk(loops_, {to_.origin, from_.origin}, [&](std::array<byte*, 2> at) { convert(at[0], at[1], length); });
        from_ = to_;
    }

    bool across_rows(std::size_t axis, row_loop loop) noexcept
    {
        row_pass pass{};
        pass.to_step = to_.axes[axis].stride;
        pass.from_step = from_.axes[axis].stride;
        pass.length = list_rows(axis);
        tables_[axis].aim(pass, outputs_[axis]);
        bool is_finite = true;
        walk(loops_, {to_.origin, from_.origin}, [&](std::array<byte*, 2> at) {
            pass.to = at[0];
            pass.from = displaced(at[1], -inputs_[axis].first * pass.from_step);
            is_finite = loop(pass) && is_finite;
        });
        return is_finite;
    }

    bool along_rows(turn_loop to_columns, turn_loop to_rows) noexcept
    {
        list_rows(plan_.row_axis);
        byte* to[vector_bytes];
        byte* from[vector_bytes];
        const auto resample = [&] {
            return plan_.shuffles ? op_.shuffled(steps_, to, from) : turn_band(to, from, to_columns, to_rows);
        };
        const index band = plan_.band();
        index rows = 0;
        bool is_finite = true;
        walk(loops_, {to_.origin, from_.origin}, [&](std::array<byte*, 2> at) {
            to[rows] = at[0];
            from[rows] = at[1];
            if (++rows < band) return;
            is_finite = resample() && is_finite;
            rows = 0;
        });
        if (rows == 0) return is_finite;

        // The spare places of a band repeat a row.
        for (; rows < band; ++rows)
        {
            to[rows] = to[0];
            from[rows] = from[0];
        }
        return resample() && is_finite;
    }

    /// Resamples one row for each lane, in strips whose columns stay in the first-level cache.
    WEFT_NOINLINE bool turn_band(byte* const* to, byte* const* from, turn_loop to_columns, turn_loop to_rows) noexcept
    {
        const std::size_t axis = plan_.row_axis;
        const index pixel = plan_.pixel;
        row_pass pass{};
        pass.to = turned_ + plan_.turned_bytes;
        pass.to_step = pass.from_step = pixel * vector_bytes;
        pass.length = pixel * plan_.lanes;
        const index strips = ceil_div(outputs_[axis].count, plan_.strip);
        bool is_finite = true;
        for (index strip = 0; strip < strips; ++strip)
        {
            const interval made = plan_.even_part(outputs_[axis], strips, strip);
            const interval read =
                strips == 1 ? inputs_[axis] : plan_.widened(job_.axes[axis].reach(made), inputs_[axis]);
            to_columns(turned_, from, (read.first - inputs_[axis].first) * pixel,
                       larger(read.count * pixel, plan_.lanes));
            pass.from = displaced(turned_, -read.first * pass.from_step);
            tables_[axis].aim(pass, made);
            is_finite = op_.within(pass) && is_finite;
            to_rows(pass.to, to, (made.first - outputs_[axis].first) * pixel, larger(made.count * pixel, plan_.lanes));
        }
        return is_finite;
    }

    const Job& job_;
    const tile_plan<Job>& plan_;
    const tile_kernels& op_;
    const tap_table* tables_;
    const tap_steps& steps_;
    byte* stages_[2];
    byte* turned_;
    interval outputs_[max_rank];
    interval inputs_[max_rank];
    strided target_;
    strided from_;
    strided to_;
    nest<2> loops_;
};

/// Differences turn an infinity into NaN, and spread both to taps of weight 0. `exact` then mends the outputs.
template <class Job>
void resample_tiles(const Job& job, const tile_plan<Job>& plan, const tile_kernels& op, const tap_table* tables,
                    const tap_steps& steps, const element_access& exact, byte* out, const byte* x)
{
    index tiles = 1;
    for (std::size_t axis = 0; axis < job.rank; ++axis) tiles *= plan.tiles_along(job, axis);
    const index workers = job.workers_for(tiles);
    const index room = tile_worker<Job>::room(plan);
    const scratch memory(workers * room);
    detail::share(workers, tiles, [&](index number, index first, index last) {
        byte* place = memory.data() + number * room;
        byte* const buffers = place + room_for<tile_worker<Job>>();
        auto& worker = emplace<tile_worker<Job>>(place, job, plan, op, tables, steps, buffers);
        for (; first < last; ++first)
            if (!worker.compute(first, out, x)) element_walker(job, exact, out, x).repair(worker.box());
    });
}
}  // namespace weft::kernel::inline WEFT_ISA
