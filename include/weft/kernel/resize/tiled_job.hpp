// A job on its way to a strategy: its tables, and the tiles or steps that it has been fitted to.
#pragma once

#include "weft/kernel/resize/tile_plan.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type.
struct resize_kernels
{
    element_access elements;
    tile_kernels tiles;
    tap_table (*tabulate)(byte*& memory, const job_axis& axis);
    bool rounds_to_integers = false;            ///< so that only the whole geometry may decide on the arithmetic
    const tile_kernels* fixed_point = nullptr;  ///< for bytes
};

template <class Job>
struct tiled_job
{
    const Job& job;
    const resize_kernels& op;
    tile_plan<Job> plan;
    scratch memory;
    tap_table* tables = nullptr;
    const tile_kernels* loops = nullptr;  ///< those of `op` that suit the tables
    tap_steps steps;
    scratch step_memory;

    tiled_job(const Job& whole, const resize_kernels& kernels) noexcept : job(whole), op(kernels) {}

    /// Whether the tables' entries are wide enough, and windows short enough for a running sum.
    bool suits_tables() const noexcept
    {
        for (std::size_t axis = 0; axis < job.rank; ++axis)
        {
            const job_axis& along = job.axes[axis];
            if (along.is_resized
                && (larger(along.taps.scaling().extent, along.taps.scaling().outputs) > INT32_MAX
                    || along.taps.most_taps() > tuning::most_resampled_taps))
                return false;
        }
        return true;
    }

    /// A range may double within 16 bits, and a little more in the last pass, where no differences are taken of it.
    /// Each tap is then off by less than 1/64 of a unit, and all by less than 1.
    bool suits_fixed_point() const noexcept
    {
        double gain = 1;
        double taps = 0;
        for (std::size_t axis = 0; axis < job.rank; ++axis)
        {
            if (!job.axes[axis].is_resized) continue;
            gain *= job.axes[axis].taps.gain();
            taps += static_cast<double>(job.axes[axis].taps.most_taps());
        }
        return op.fixed_point != nullptr && gain < 2 && gain * taps < (1 << fraction_bits);
    }

    void tabulate(bool in_fixed_point)
    {
        index bytes = room_for<tap_table>(static_cast<index>(job.rank));
        for (std::size_t axis = 0; axis < job.rank; ++axis)
        {
            if (!job.axes[axis].is_resized) continue;
            const index entries = tap_table::entries_for(job.axes[axis]) * job.axes[axis].outputs;
            const index weight_width = job.axes[axis].taps.has_weights() ? op.tiles.width : 0;
            bytes += room_for<std::int32_t>(entries) + room_for<byte>(entries * weight_width);
        }
        memory = scratch(bytes);
        byte* place = memory.data();
        tables = carve<tap_table>(place, static_cast<index>(job.rank));
        for (std::size_t axis = 0; axis < job.rank; ++axis)
        {
            if (!job.axes[axis].is_resized) continue;
            tables[axis] = op.tabulate(place, job.axes[axis]);
            if (in_fixed_point) to_fixed_point(tables[axis], job.axes[axis].outputs);
        }
        loops = in_fixed_point ? op.fixed_point : &op.tiles;
        plan.order_passes(job, op.rounds_to_integers);
        plan.find_rows(job, *loops);
    }

    /// Each of these fits the job to its strategy, if that can do it and is picked.
    bool takes_bilinear()
    {
        const index extent = job.axes[plan.row_axis].extent;
        if (loops->bilinear == nullptr || plan.passes != 2 || plan.order[1] != plan.row_axis || !plan.reads_in_place
            || !plan.writes_in_place || extent * plan.pixel * job.width < tap_steps::size
            || job.axes[plan.order[0]].enlarges() || tables[plan.order[0]].taps != 2 || tables[plan.row_axis].taps != 2
            || !plan_steps(resize_strategy::bilinear_rows, job.width))
            return false;
        tabulate_steps({0, extent});
        return true;
    }

    bool takes_shuffles()
    {
        const job_axis& row = job.axes[plan.row_axis];
        if (loops->shuffled == nullptr || !row.is_resized || !plan_steps(resize_strategy::shuffled_tiles, loops->width)
            || !plan.fit(job, *loops, true))
            return false;
        tabulate_steps(plan.widened(row.reach({0, row.outputs}), {0, row.extent}));
        return true;
    }

private:
    /// For rows of `width`-byte elements.
    bool plan_steps(resize_strategy strategy, index width) noexcept
    {
        const job_axis& row = job.axes[plan.row_axis];
        steps = {tables[plan.row_axis].taps, row.outputs, plan.pixel * loops->width, plan.pixel * width};
        if (steps.pixel_bytes > tap_steps::size) return false;
        const index gaps = tap_steps::size / steps.stored_bytes - 1;
        steps.pixels = tap_steps::size / steps.pixel_bytes;
        if (row.taps.spacing() > 1)
            steps.pixels = smaller(steps.pixels, 1 + detail::floor_of(static_cast<double>(gaps) / row.taps.spacing()));
        const auto is_picked = [&] {
            return steps.room() <= tuning::largest_tap_steps && picks(strategy, shuffles_pay());
        };
        if (!is_picked()) return false;
        steps.fit(tables[plan.row_axis]);
        return is_picked();
    }

    void tabulate_steps(interval inputs)
    {
        step_memory = scratch(steps.room());
        steps.tabulate(step_memory.data(), tables[plan.row_axis], inputs);
    }

    /// Compares the vectors that each way would handle, spare lanes and tables included.
    bool shuffles_pay() const noexcept
    {
        index rows = 1;
        for (std::size_t axis = 0; axis < plan.row_axis; ++axis)
            rows *= smaller(job.axes[axis].extent, job.axes[axis].outputs);
        const index read = job.axes[plan.row_axis].extent * steps.pixel_bytes;
        const index written = steps.outputs * steps.pixel_bytes;
        const index turned = (read + written) / tuning::turned_per_shuffle + steps.taps * written / vector_bytes;
        const index converted =
            loops->to_working != nullptr && plan.order[0] == plan.row_axis ? read / vector_bytes : 0;
        const detail::wide_index shuffled = steps.count() * steps.taps + converted;
        return shuffled * round_up(rows, tuning::shuffled_band) + tuning::tap_step_cost * steps.outputs * steps.taps
               < detail::wide_index{turned} * round_up(rows, plan.lanes);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
