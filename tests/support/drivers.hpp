// A driver makes one random call of an operation and checks it. The seeded tests and the fuzzer share them.
#pragma once

#include <array>

#include <weft/core/options.hpp>

#include "support/trial.hpp"

namespace support::drive
{
// drive_views.cpp
void copy(trial& t);
void view_chain(trial& t);
void split_and_unstack(trial& t);

// drive_expressions.cpp
void expression(trial& t);
void conversion(trial& t);
void overlapping_assignment(trial& t);

// drive_assembly.cpp
void concatenate(trial& t);
void stack(trial& t);
void tile(trial& t);
void repeat(trial& t);
void roll(trial& t);
void pad(trial& t);
void depth_to_space(trial& t);
void space_to_depth(trial& t);

// drive_gathers.cpp
void gather(trial& t);
void take(trial& t);
void take_along_axis(trial& t);
void gather_nd(trial& t);
void compress(trial& t);

// drive_scatters.cpp
void scatter(trial& t);
void put(trial& t);
void put_along_axis(trial& t);
void scatter_nd(trial& t);
void dynamic_update_slice(trial& t);

// drive_windows.cpp
void max_pool(trial& t);
void min_pool(trial& t);
void max_pool_with_indices(trial& t);
void average_pool(trial& t);
void max_unpool(trial& t);
void im2col(trial& t);
void col2im(trial& t);

// drive_reductions.cpp
void sum(trial& t);
void prod(trial& t);
void mean(trial& t);
void sum_of_products(trial& t);
void amax_and_amin(trial& t);
void any_and_all(trial& t);
void argmax_and_argmin(trial& t);

// drive_scans.cpp
void top_k(trial& t);
void cumsum(trial& t);
void cumprod(trial& t);
void nonzero(trial& t);

// drive_statistics.cpp
void softmax(trial& t);
void norm(trial& t);
void spread(trial& t);

// drive_ordering.cpp
void sort(trial& t);
void searchsorted(trial& t);
void unique(trial& t);

// drive_vision.cpp
void correlate(trial& t);
void gaussian_blur(trial& t);
void yuv_to_rgb(trial& t);
void warp(trial& t);
void grid_sample(trial& t);
void roi_align(trial& t);
void nms(trial& t);

// drive_resizing.cpp
void resize_nearest(trial& t);
void resize_interpolating(trial& t);
void adaptive_average_pool(trial& t);
void adaptive_max_pool(trial& t);

// drive_pipelines.cpp
void pipeline_chain(trial& t);
void prepared_chain(trial& t);

// drive_planning.cpp
void pool_cost(trial& t);
void pool_input_shape(trial& t);
void pool_partition(trial& t);

struct named
{
    const char* name;
    driver run;
};

/// The drivers whose calls write to a destination.
inline constexpr auto writing = std::to_array<named>({
    {"copy", copy},
    {"view_chain", view_chain},
    {"expression", expression},
    {"conversion", conversion},
    {"overlapping_assignment", overlapping_assignment},
    {"concatenate", concatenate},
    {"stack", stack},
    {"tile", tile},
    {"repeat", repeat},
    {"roll", roll},
    {"pad", pad},
    {"depth_to_space", depth_to_space},
    {"space_to_depth", space_to_depth},
    {"gather", gather},
    {"take", take},
    {"take_along_axis", take_along_axis},
    {"gather_nd", gather_nd},
    {"compress", compress},
    {"scatter", scatter},
    {"put", put},
    {"put_along_axis", put_along_axis},
    {"scatter_nd", scatter_nd},
    {"dynamic_update_slice", dynamic_update_slice},
    {"max_pool", max_pool},
    {"max_pool_with_indices", max_pool_with_indices},
    {"average_pool", average_pool},
    {"max_unpool", max_unpool},
    {"im2col", im2col},
    {"col2im", col2im},
    {"sum", sum},
    {"prod", prod},
    {"mean", mean},
    {"sum_of_products", sum_of_products},
    {"amax_and_amin", amax_and_amin},
    {"any_and_all", any_and_all},
    {"argmax_and_argmin", argmax_and_argmin},
    {"top_k", top_k},
    {"cumsum", cumsum},
    {"cumprod", cumprod},
    {"nonzero", nonzero},
    {"softmax", softmax},
    {"norm", norm},
    {"spread", spread},
    {"sort", sort},
    {"searchsorted", searchsorted},
    {"min_pool", min_pool},
    {"correlate", correlate},
    {"gaussian_blur", gaussian_blur},
    {"yuv_to_rgb", yuv_to_rgb},
    {"warp", warp},
    {"grid_sample", grid_sample},
    {"roi_align", roi_align},
    {"resize_nearest", resize_nearest},
    {"resize_interpolating", resize_interpolating},
    {"adaptive_average_pool", adaptive_average_pool},
    {"adaptive_max_pool", adaptive_max_pool},
});
}  // namespace support::drive
