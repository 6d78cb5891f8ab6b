// The front of resizing and the adaptive pools: which strategy takes a job, and the kernels of each element type.
//
// What does not depend on that type takes the job's as a template argument, so that only a file which resizes pays.
#pragma once

#include "weft/kernel/resize/api.hpp"
#include "weft/kernel/resize/shuffled_rows.hpp"
#include "weft/kernel/resize/tabled_windows.hpp"
#include "weft/kernel/resize/tiled_job.hpp"
#include "weft/kernel/resize/tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `resize_job`, under a name that keeps a call from being compiled before `T` is known.
template <class T>
using job_for = std::enable_if_t<sizeof(T*) != 0, resize_job>;

/// Shuffling the taps of a row pays only with AVX-512.
inline constexpr bool shuffles_taps = has_masked_moves;

/// Unless the choice is `element_by_element`, the job has its tables, and has been fitted to any tiles.
template <class Job>
resize_strategy choose(tiled_job<Job>& tiled)
{
    using enum resize_strategy;
    if (forces(element_by_element) || !tiled.suits_tables()) return element_by_element;
    const bool keeps_arithmetic = forces(tabled_windows) || forces(shuffled_tiles) || forces(bilinear_rows);
    const bool is_fixed = (picks(fixed_point_tiles) || keeps_arithmetic) && tiled.suits_fixed_point();
    tiled.tabulate(is_fixed);
    if constexpr (shuffles_taps)
    {
        if (tiled.takes_bilinear()) return bilinear_rows;
        if (tiled.takes_shuffles()) return shuffled_tiles;
    }
    if (picks(is_fixed ? fixed_point_tiles : tiles) && tiled.plan.fit(tiled.job, *tiled.loops, false))
        return is_fixed ? fixed_point_tiles : tiles;
    return tiled.op.rounds_to_integers ? tabled_windows : element_by_element;
}

template <class Job, class Shuffles>
resize_strategy choose(const picking_plan<Job>& plan) noexcept
{
    using enum resize_strategy;
    if (!Shuffles::suits(plan.row(), plan.dense_span())) return picked_rows;
    const bool pays = plan.rows() >= tuning::shuffled_rows
                      && Shuffles::pixels_per_step(plan.row(), plan.dense_span()) >= tuning::shuffled_pixels;
    return picks(shuffled_rows, pays) ? shuffled_rows : picked_rows;
}

template <class Void>
void resize_nearest(const strided& out, const strided& x, const resize_geometry& geometry)
{
    using Job = job_for<Void>;
    using Shuffle = std::enable_if_t<std::is_void_v<Void>, byte_shuffle>;
    const Job job(out, x, geometry);
    const picking_plan<Job> plan(job);
    if (taken(choose<Job, row_shuffles<Shuffle>>(plan)) == resize_strategy::picked_rows)
        plan.run(out.origin, x.origin, [](byte*, const byte*) { return index{0}; });
    else plan.run(out.origin, x.origin, row_shuffles<Shuffle>(plan.row(), plan.dense_span()));
}

template <class Job = resize_job>
WEFT_NOINLINE void resample_with(const strided& out, const strided& x, const resize_geometry& geometry,
                                 const resize_kernels& op)
{
    const Job job(out, x, geometry);
    tiled_job<Job> tiled(job, op);
    const resize_strategy chosen = taken(choose(tiled));
    if (chosen == resize_strategy::element_by_element) resample_elements(job, op.elements, out.origin, x.origin);
    else if (chosen == resize_strategy::tabled_windows)
        resample_windows(job, tiled.plan, *tiled.loops, tiled.tables, op.elements, out.origin, x.origin);
    else if (shuffles_taps && chosen == resize_strategy::bilinear_rows)
        resample_bilinear(job, tiled.plan.row_axis, tiled.plan.order[0], tiled.loops->bilinear, tiled.tables,
                          tiled.steps, op.elements, out.origin, x.origin);
    else resample_tiles(job, tiled.plan, *tiled.loops, tiled.tables, tiled.steps, op.elements, out.origin, x.origin);
}

/// `within` resamples the working type.
template <class T, class Working>
constexpr tile_kernels kernels_in(row_loop within, row_loop entering = nullptr) noexcept
{
    using turns = turning<unsigned_of<width_of<Working>>, unsigned_of<width_of<Working>>>;
    tile_kernels kernels{width_of<Working>, within, turns::to_columns, turns::to_rows};
    if constexpr (!std::is_same_v<T, Working>)
    {
        kernels.elements_to_columns = turning<T, Working>::to_columns;
        kernels.columns_to_elements = turning<T, Working>::to_rows;
        kernels.to_working = convert_row<T, Working, Working>;
        kernels.to_elements = convert_row<Working, Working, T>;
        kernels.entering = entering;
    }
    return kernels;
}

template <class T, class Working>
constexpr tile_kernels filters_in() noexcept
{
    tile_kernels kernels =
        kernels_in<T, Working>(weighted_rows<Working, Working, Working>::run, weighted_rows<T, Working, Working>::run);
    if constexpr (std::is_integral_v<Working>) kernels.leaving = weighted_rows<Working, Working, T>::run;
    if constexpr (shuffles_taps) kernels.shuffled = filter_band<Working>;
    if constexpr (shuffles_taps && (std::is_integral_v<Working> || std::is_same_v<T, Working>))
        kernels.bilinear = filter_bilinear<T, Working>;
    return kernels;
}

template <class T>
void interpolate(const strided& out, const strided& x, const resize_geometry& geometry)
{
    using real = working_real<T>;
    resize_kernels op{as_numbers<T>, filters_in<T, real>(), tabulate_taps<real>, std::is_integral_v<T>};
    if constexpr (sizeof(T) == 1)
    {
        static constexpr tile_kernels in_fixed_point = filters_in<T, std::make_signed_t<unsigned_of<2 * sizeof(T)>>>();
        op.fixed_point = &in_fixed_point;
    }
    resample_with<job_for<T>>(out, x, geometry, op);
}

template <class T>
void adaptive_average_pool(const strided& out, const strided& x, const resize_geometry& geometry)
{
    using real = std::conditional_t<detail::half<T>, float, T>;
    resample_with<job_for<T>>(
        out, x, geometry,
        {as_numbers<T>, kernels_in<T, real>(join_rows<sum<real>>, join_rows<sum<real>, T>), tabulate_taps<real>});
}

template <class T>
void adaptive_max_pool(const strided& out, const strided& x, const resize_geometry& geometry)
{
    using ordered = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    resample_with<job_for<T>>(out, x, geometry,
                              {{.keep_greatest = keep_greatest_of<ordered>},
                               kernels_in<T, T>(join_rows<maximum<ordered>>),
                               tabulate_taps<float>});
}
}  // namespace weft::kernel::inline WEFT_ISA
