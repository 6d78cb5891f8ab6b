// How a job is cut into tiles, and in what order a tile's axes are resampled.
#pragma once

#include "weft/kernel/resize/bilinear_rows.hpp"
#include "weft/kernel/resize/turning.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that tiles know of an element type. They work in a type that may be another.
struct tile_kernels
{
    index width;  ///< of the working type
    row_loop within;
    turn_loop to_columns;
    turn_loop to_rows;

    // Null where the working type is the element type.
    turn_loop elements_to_columns = nullptr;
    turn_loop columns_to_elements = nullptr;
    converter to_working = nullptr;
    converter to_elements = nullptr;
    row_loop entering = nullptr;  ///< reads elements
    row_loop leaving = nullptr;   ///< writes elements; may be null in any case

    band_loop shuffled = nullptr;      ///< for filters with weights
    bilinear_loop bilinear = nullptr;  ///< for those of floats, doubles and bytes
};

/// A tile is a box of the output. It goes from its box of the input through one stage for each resized axis. The axes
/// from `row_axis` on make up a row, which has no gaps. If `row_axis` itself is resized, its taps are shuffled, or else
/// rows are turned for it.
template <class Job>
struct tile_plan
{
    index lanes = 0;
    std::size_t row_axis = 0;
    index pixel = 1;  ///< the elements after `row_axis`
    bool turns = false;
    bool shuffles = false;
    bool reads_in_place = false;   ///< or else through a copy that has whole rows
    bool writes_in_place = false;  ///< likewise
    std::size_t passes = 0;
    std::uint8_t order[max_rank];
    index tile[max_rank];
    index strip = 0;         ///< outputs along the row that are turned at a time
    index stage_bytes = 0;   ///< of each of two buffers
    index turned_bytes = 0;  ///< of a strip's inputs
    index strip_bytes = 0;   ///< of its outputs

    /// Shrinking first and enlarging last keeps the stages small. Among themselves, passes follow the order of memory,
    /// which keeps the turned stage smallest, or `by_number` that of the tensor, so that no layout changes a rounding.
    void order_passes(const Job& job, bool by_number) noexcept
    {
        const auto turn = [&](std::size_t axis) {
            const std::size_t depth = by_number ? job.axes[axis].number : axis;
            return job.axes[axis].enlarges() ? 2 * max_rank - depth : depth;
        };
        for (std::size_t axis = 0; axis < job.rank; ++axis)
        {
            if (!job.axes[axis].is_resized) continue;
            std::size_t place = passes++;
            for (; place > 0 && turn(order[place - 1]) > turn(axis); --place) order[place] = order[place - 1];
            order[place] = static_cast<std::uint8_t>(axis);
        }
    }

    /// Settles what a row is. `fit` then cuts the tiles.
    void find_rows(const Job& job, const tile_kernels& op) noexcept
    {
        lanes = vector_bytes / op.width;
        row_axis = job.rank - 1;
        while (!job.axes[row_axis].is_resized && job.outputs(row_axis) < lanes) --row_axis;
        pixel = job.outputs(row_axis + 1);
        reads_in_place = job.axes[row_axis].extent * pixel >= lanes;
        writes_in_place = job.axes[row_axis].outputs * pixel >= lanes;
        for (std::size_t axis = row_axis; axis < job.rank; ++axis)
        {
            const job_axis& along = job.axes[axis];
            const index step = job.outputs(axis + 1) * job.width;
            reads_in_place = reads_in_place && (along.from_stride == step || along.extent == 1);
            writes_in_place = writes_in_place && (along.to_stride == step || along.outputs == 1);
        }
    }

    /// Returns false if even the smallest tile takes too much memory, or if shuffled rows would have to be cut.
    bool fit(const Job& job, const tile_kernels& op, bool with_shuffles) noexcept
    {
        shuffles = with_shuffles;
        turns = job.axes[row_axis].is_resized && !shuffles;
        turned_bytes = strip_bytes = 0;

        // A small job's buffers must leave it no need to allocate, however much its short rows are padded.
        const bool is_small = larger(job.inputs(), job.outputs()) * job.width <= tuning::unplanned_bytes;
        const auto most = static_cast<double>(is_small ? tuning::small_job_buffer : tuning::largest_resampled_stage);
        const double aim = is_small ? most : tuning::resampled_stage;
        for (std::size_t axis = 0; axis < job.rank; ++axis) tile[axis] = job.axes[axis].outputs;
        for (std::size_t axis = 0; axis <= row_axis; ++axis) cut(job, op, axis, efficient_extent(job, axis), aim);
        for (std::size_t axis = 0; axis <= row_axis && largest_stage(job, op, 0) > most; ++axis)
            cut(job, op, axis, axis == row_axis ? least_row() : 1, aim);
        const double largest = largest_stage(job, op, 0);
        if (largest > most || (shuffles && tiles_along(job, row_axis) > 1)) return false;
        stage_bytes = round_up(static_cast<index>(largest), cache_line);
        return !turns || fit_strip(job);
    }

    /// Whether the first pass cannot read elements, so that one more has to convert them.
    bool converts_first(const tile_kernels& op) const noexcept
    {
        return op.to_working != nullptr && shuffles && order[0] == row_axis;
    }

    /// The same for the last pass, and writing.
    bool converts_last(const tile_kernels& op) const noexcept
    {
        return op.to_elements != nullptr
               && (order[passes - 1] == row_axis ? shuffles : op.leaving == nullptr || passes == 1);
    }

    /// How many rows are resampled along their length together.
    index band() const noexcept { return turns ? lanes : shuffles ? tuning::shuffled_band : 1; }

    index tiles_along(const Job& job, std::size_t axis) const noexcept
    {
        return ceil_div(job.axes[axis].outputs, tile[axis]);
    }

    /// Rows are cut evenly, so that none is left shorter than a vector.
    interval outputs_of(const Job& job, std::size_t axis, index number) const noexcept
    {
        const index outputs = job.axes[axis].outputs;
        if (axis == row_axis) return even_part({0, outputs}, tiles_along(job, axis), number);
        return {number * tile[axis], smaller(tile[axis], outputs - number * tile[axis])};
    }

    static interval even_part(interval whole, index parts, index part) noexcept
    {
        if (parts == 1) return whole;
        const index first = detail::range_start(whole.count, parts, part);
        return {whole.first + first, detail::range_start(whole.count, parts, part + 1) - first};
    }

    /// Some inputs along the row, widened to a vector as far as `limits` allow.
    interval widened(interval inputs, interval limits) const noexcept
    {
        if (inputs.count * pixel >= lanes) return inputs;
        const index count = smaller(ceil_div(lanes, pixel), limits.count);
        return {smaller(inputs.first, limits.end() - count), count};
    }

    /// The elements from one row of a stage to the next.
    index pitch(index length) const noexcept
    {
        return turns || shuffles ? (length + lanes - 1) & -lanes : larger(length, lanes);
    }

private:
    index least_row() const noexcept { return 2 * ceil_div(lanes, pixel); }

    /// The most inputs that so many neighbouring outputs reach.
    index inputs_for(const Job& job, std::size_t axis, index outputs) const noexcept
    {
        const job_axis& along = job.axes[axis];
        if (!along.is_resized) return outputs;
        const double span = outputs == 1 ? 0 : along.taps.spacing() * static_cast<double>(outputs - 1);
        const index reach = detail::floor_of(span + 0x1p-10) + 1 + along.taps.most_taps();
        return smaller(axis == row_axis ? larger(reach, ceil_div(lanes, pixel)) : reach, along.extent);
    }

    /// In bytes. A stage that is the input or the output itself counts `in_place` times its size.
    double largest_stage(const Job& job, const tile_kernels& op, double in_place) const noexcept
    {
        const bool has_last = !writes_in_place || converts_last(op);
        index extents[max_rank];
        for (std::size_t axis = 0; axis <= row_axis; ++axis) extents[axis] = inputs_for(job, axis, tile[axis]);
        double largest = 0;
        for (std::size_t done = 0; done <= passes; ++done)
        {
            if (done > 0) extents[order[done - 1]] = tile[order[done - 1]];
            double bytes = static_cast<double>(pitch(extents[row_axis] * pixel)) * static_cast<double>(op.width);
            for (std::size_t axis = 0; axis < row_axis; ++axis) bytes *= static_cast<double>(extents[axis]);
            if ((done == 0 && reads_in_place && !converts_first(op)) || (done == passes && !has_last))
                bytes *= in_place;
            largest = bytes > largest ? bytes : largest;
        }
        return largest;
    }

    /// How many rows are resampled along their length, from the axes that begin at `first`.
    index banded_rows(const Job& job, std::size_t first) const noexcept
    {
        index rows = 1;
        for (std::size_t axis = first; axis < row_axis; ++axis)
            rows =
                smaller(rows * (job.axes[axis].enlarges() ? inputs_for(job, axis, tile[axis]) : tile[axis]), INT32_MAX);
        return rows;
    }

    /// Lowers a tile's extent to the greatest for which `holds()`, or to `least`.
    void lower(std::size_t axis, index least, function_ref<bool()> holds) noexcept
    {
        if (tile[axis] <= least || holds()) return;
        for (index too_many = tile[axis]; too_many - least > 1;)
        {
            tile[axis] = least + (too_many - least) / 2;
            (holds() ? least : too_many) = tile[axis];
        }
        tile[axis] = least;
    }

    /// Below this extent a tile leaves lanes idle, or is mostly halo.
    index efficient_extent(const Job& job, std::size_t axis) const noexcept
    {
        if (axis == row_axis) return least_row();
        const job_axis& along = job.axes[axis];
        const index rows = ceil_div(band(), banded_rows(job, axis + 1));
        if (!along.enlarges()) return rows;
        const index taps = along.taps.most_taps();
        const index inputs = round_up(tuning::least_halo_ratio * taps, rows);
        return along.taps.spacing() == 0
                   ? along.outputs
                   : detail::floor_of((static_cast<double>(inputs - taps) - 0.01) / along.taps.spacing()) + 1;
    }

    void cut(const Job& job, const tile_kernels& op, std::size_t axis, index least, double aim) noexcept
    {
        lower(axis, least, [&] { return largest_stage(job, op, tuning::streamed_stage_weight) <= aim; });
        if (band() == 1 || axis == row_axis || tile[axis] == job.axes[axis].outputs) return;
        const index whole_bands = banded_rows(job, axis) / band() * band();
        lower(axis, least, [&] { return banded_rows(job, axis) <= whole_bands; });
    }

    bool fit_strip(const Job& job) noexcept
    {
        const double spacing = job.axes[row_axis].taps.spacing();
        const double columns = static_cast<double>(pixel) * (spacing > 1 ? spacing : 1);
        strip = smaller(larger(detail::floor_of(tuning::turned_strip / (vector_bytes * columns)), least_row()),
                        tile[row_axis]);
        const index inputs = larger(inputs_for(job, row_axis, strip) * pixel, lanes);
        turned_bytes = inputs * vector_bytes;
        strip_bytes = larger(strip * pixel, lanes) * vector_bytes;
        return turned_bytes <= tuning::largest_resampled_stage;
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
