// The front of resizing and the adaptive pools: which strategy takes a job, and the kernels of each element type.
//
// What does not depend on that type takes the job's as a template argument, so that only a file which resizes pays.
#pragma once

#include "weft/kernel/box/steering.hpp"
#include "weft/kernel/resize/shuffled_rows.hpp"
#include "weft/kernel/resize/tabled_windows.hpp"
#include "weft/kernel/resize/tiles.hpp"
#include "weft/kernel/resize/weighted_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `resize_job`, under a name that keeps a call from being compiled before `T` is known.
template <class T>
using job_for = std::enable_if_t<sizeof(T) != 0, resize_job>;

/// All that depends on the element type.
struct resize_kernels
{
    element_access elements;
    tile_kernels tiles;
    tap_table (*tabulate)(byte*& memory, const job_axis& axis);
    bool rounds_to_integers = false;            ///< so that only the whole geometry may decide on the arithmetic
    const tile_kernels* fixed_point = nullptr;  ///< for bytes
};

/// A job's tables, and the tiles that it has been fitted to.
template <class Job>
struct tiled_job
{
    const Job& job;
    const resize_kernels& op;
    tile_plan<Job> plan;
    scratch memory;
    tap_table* tables = nullptr;
    const tile_kernels* loops = nullptr;  ///< those of `op` that suit the tables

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
    }
};

/// Unless the choice is `element_by_element`, the job has its tables, and has been fitted to any tiles.
template <class Job>
resize_strategy choose(tiled_job<Job>& tiled, steering<resize_strategy> steer)
{
    using enum resize_strategy;
    if (steer.picks(element_by_element, false) || !tiled.suits_tables()) return element_by_element;
    const bool wants_windows = steer.picks(tabled_windows, false);
    const bool is_fixed = (wants_windows || steer.picks(fixed_point_tiles)) && tiled.suits_fixed_point();
    tiled.tabulate(is_fixed);
    if (!wants_windows && (is_fixed || steer.picks(tiles)) && tiled.plan.fit(tiled.job, *tiled.loops))
        return is_fixed ? fixed_point_tiles : tiles;
    return tiled.op.rounds_to_integers ? tabled_windows : element_by_element;
}

template <class Job, class Shuffles>
resize_strategy choose(const picking_plan<Job>& plan, steering<resize_strategy> steer) noexcept
{
    using enum resize_strategy;
    if (!Shuffles::suits(plan.row(), plan.dense_span())) return picked_rows;
    const bool pays = plan.rows() >= tuning::shuffled_rows
                      && Shuffles::pixels_per_step(plan.row(), plan.dense_span()) >= tuning::shuffled_pixels;
    return steer.picks(shuffled_rows, pays) ? shuffled_rows : picked_rows;
}

template <class Job = resize_job, class Shuffle = byte_shuffle>
resize_strategy resize_nearest_by(steering<resize_strategy> steer, const strided& out, const strided& x,
                                  const resize_geometry& geometry)
{
    const Job job(out, x, geometry);
    const picking_plan<Job> plan(job);
    const resize_strategy chosen = choose<Job, row_shuffles<Shuffle>>(plan, steer);
    if (chosen == resize_strategy::picked_rows)
        plan.run(out.origin, x.origin, [](byte*, const byte*) { return index{0}; });
    else plan.run(out.origin, x.origin, row_shuffles<Shuffle>(plan.row(), plan.dense_span()));
    return chosen;
}

template <class Job = resize_job>
void resize_nearest(const strided& out, const strided& x, const resize_geometry& geometry)
{
    resize_nearest_by<Job>({}, out, x, geometry);
}

template <class Job = resize_job>
[[gnu::noinline]] resize_strategy resample_by(steering<resize_strategy> steer, const strided& out, const strided& x,
                                              const resize_geometry& geometry, const resize_kernels& op)
{
    const Job job(out, x, geometry);
    tiled_job<Job> tiled(job, op);
    const resize_strategy chosen = choose(tiled, steer);
    if (chosen == resize_strategy::element_by_element) resample_elements(job, op.elements, out.origin, x.origin);
    else if (chosen == resize_strategy::tabled_windows)
        resample_windows(job, tiled.plan, *tiled.loops, tiled.tables, op.elements, out.origin, x.origin);
    else resample_tiles(job, tiled.plan, *tiled.loops, tiled.tables, op.elements, out.origin, x.origin);
    return chosen;
}

/// `within` resamples the working type.
template <class T, class Working>
constexpr tile_kernels kernels_in(row_loop within, row_loop entering = nullptr, row_loop leaving = nullptr) noexcept
{
    using turns = turning<unsigned_of<width_of<Working>>, unsigned_of<width_of<Working>>>;
    if constexpr (std::is_same_v<T, Working>) return {width_of<T>, within, turns::to_columns, turns::to_rows};
    else
        return {width_of<Working>,
                within,
                turns::to_columns,
                turns::to_rows,
                turning<T, Working>::to_columns,
                turning<T, Working>::to_rows,
                convert_row<T, Working>,
                entering,
                leaving};
}

template <class T>
resize_strategy interpolate_by(steering<resize_strategy> steer, const strided& out, const strided& x,
                               const resize_geometry& geometry)
{
    using real = std::conditional_t<std::is_same_v<T, double>, double, float>;
    resize_kernels op{as_numbers<T>,
                      kernels_in<T, real>(weighted_rows<real, real, real>::run, weighted_rows<T, real, real>::run),
                      tabulate_taps<real>, std::is_integral_v<T>};
    if constexpr (sizeof(T) == 1)
    {
        using fixed = std::make_signed_t<unsigned_of<2 * sizeof(T)>>;
        static constexpr tile_kernels in_fixed_point =
            kernels_in<T, fixed>(weighted_rows<fixed, fixed, fixed>::run, weighted_rows<T, fixed, fixed>::run,
                                 weighted_rows<fixed, fixed, T>::run);
        op.fixed_point = &in_fixed_point;
    }
    return resample_by<job_for<T>>(steer, out, x, geometry, op);
}

template <class T>
void interpolate(const strided& out, const strided& x, const resize_geometry& geometry)
{
    interpolate_by<T>({}, out, x, geometry);
}

template <class T>
resize_strategy adaptive_average_pool_by(steering<resize_strategy> steer, const strided& out, const strided& x,
                                         const resize_geometry& geometry)
{
    using real = std::conditional_t<detail::half<T>, float, T>;
    return resample_by<job_for<T>>(
        steer, out, x, geometry,
        {as_numbers<T>, kernels_in<T, real>(join_rows<sum<real>>, join_rows<sum<real>, T>), tabulate_taps<real>});
}

template <class T>
void adaptive_average_pool(const strided& out, const strided& x, const resize_geometry& geometry)
{
    adaptive_average_pool_by<T>({}, out, x, geometry);
}

template <class T>
resize_strategy adaptive_max_pool_by(steering<resize_strategy> steer, const strided& out, const strided& x,
                                     const resize_geometry& geometry)
{
    using ordered = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    return resample_by<job_for<T>>(steer, out, x, geometry,
                                   {{.keep_greatest = keep_greatest_of<ordered>},
                                    kernels_in<T, T>(join_rows<maximum<ordered>>),
                                    tabulate_taps<float>});
}

template <class T>
void adaptive_max_pool(const strided& out, const strided& x, const resize_geometry& geometry)
{
    adaptive_max_pool_by<T>({}, out, x, geometry);
}
}  // namespace weft::kernel::inline WEFT_ISA
