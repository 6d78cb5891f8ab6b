// Every operation by its definition, one element at a time. Wrong arguments throw `support::refused`.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <weft/core/vision_options.hpp>

#include "support/tensor.hpp"

namespace support::reference
{
// reference_views.cpp
tensor slice(const tensor& x, const dims& starts, const dims& limits, const dims& strides);
tensor slice_axis(const tensor& x, i64 axis, std::optional<i64> start, std::optional<i64> stop, i64 step);
tensor select(const tensor& x, i64 axis, i64 index);
tensor dynamic_slice(const tensor& x, const tensor& starts, const dims& sizes);
tensor reverse(const tensor& x, const dims& axes);
tensor transpose(const tensor& x, const dims& permutation);
tensor swapaxes(const tensor& x, i64 a, i64 b);
tensor moveaxis(const tensor& x, i64 source, i64 destination);
tensor reshape(const tensor& x, const dims& shape, weft::order order = weft::order::row_major);
tensor squeeze(const tensor& x, const dims& axes);
tensor expand_dims(const tensor& x, const dims& axes);
tensor broadcast(const tensor& x, const dims& shape);

/// `broadcast` for the source of a write, whose extra leading axes of extent 1 are dropped first.
tensor written_to(tensor x, const dims& shape);
tensor broadcast_in_dim(const tensor& x, const dims& shape, const dims& axes);
tensor broadcast_along_axis(const tensor& x, i64 axis, i64 extent);
std::vector<tensor> split(const tensor& x, const dims& sizes, i64 axis);
std::vector<tensor> unstack(const tensor& x, i64 axis);
tensor sliding_windows(const tensor& x, const dims& axes, const dims& sizes, const dims& steps);

// reference_assembly.cpp
tensor concatenate(const std::vector<tensor>& parts, i64 axis);
tensor stack(const std::vector<tensor>& parts, i64 axis);
tensor tile(const tensor& x, const dims& reps);
tensor repeat(const tensor& x, i64 count, i64 axis);
tensor repeat(const tensor& x, const dims& counts, i64 axis);
tensor roll(const tensor& x, const dims& shifts, const dims& axes);
tensor depth_to_space(const tensor& x, i64 b, weft::depth_mode mode);
tensor space_to_depth(const tensor& x, i64 b, weft::depth_mode mode);
tensor pad(const tensor& x, const weft::pad_options& options, const tensor& value);

// reference_indexing.cpp
/// The true value of an index of any type.
i64 index_at(const tensor& indices, i64 offset);
tensor gather(const tensor& x, const tensor& indices, const weft::gather_dims& numbers);
tensor take(const tensor& x, const tensor& indices, i64 axis, weft::bounds bounds);
tensor take_along_axis(const tensor& x, const tensor& indices, i64 axis, weft::bounds bounds);
tensor gather_nd(const tensor& x, const tensor& indices, i64 batch_dims, weft::bounds bounds);
tensor compress(const tensor& x, const tensor& condition, std::optional<i64> axis);
tensor scatter(tensor x, const tensor& indices, const tensor& updates, const weft::scatter_dims& numbers, combiner how,
               weft::bounds bounds);
tensor put(tensor x, const tensor& indices, const tensor& updates, i64 axis, combiner how, weft::bounds bounds);
tensor put_along_axis(tensor x, const tensor& indices, const tensor& updates, i64 axis, combiner how,
                      weft::bounds bounds);
tensor scatter_nd(tensor x, const tensor& indices, const tensor& updates, combiner how, weft::bounds bounds);
tensor dynamic_update_slice(tensor x, const tensor& update, const tensor& starts);

// reference_windows.cpp
dims pool_shape(const dims& input, const weft::pool_options& options);
dims pool_input_shape(const dims& output, const weft::pool_options& options);

/// How many input elements each window holds, as int64.
tensor window_sizes(const dims& input, const weft::pool_options& options);

/// The values and their indices.
std::pair<tensor, tensor> max_pool(const tensor& x, const weft::pool_options& options);
tensor min_pool(const tensor& x, const weft::pool_options& options);
tensor average_pool(const tensor& x, const weft::pool_options& options);
tensor max_unpool(const tensor& values, const tensor& indices, const weft::pool_options& options,
                  const dims& output_shape);
tensor im2col(const tensor& x, const weft::patch_options& options);
tensor col2im(const tensor& columns, const dims& image_shape, const weft::patch_options& options);

// reference_reductions.cpp
enum class totalling : std::uint8_t
{
    sum,
    prod,
    mean
};

/// The result has elements of `type`.
tensor total(const tensor& x, const dims& axes, bool keeps_dims, totalling how, const element& type);
tensor extremum(const tensor& x, const dims& axes, bool keeps_dims, bool greatest);
tensor truth(const tensor& x, const dims& axes, bool keeps_dims, bool of_all);
tensor best_place(const tensor& x, i64 axis, weft::ties tie, bool greatest);

// reference_scans.cpp
/// The values and their indices. Without `greatest` this is bottom_k.
std::pair<tensor, tensor> top_k(const tensor& x, i64 k, i64 axis, bool greatest);
tensor running(const tensor& x, i64 axis, weft::cumsum_options options, totalling how = totalling::sum);
tensor nonzero(const tensor& x);
std::pair<tensor, tensor> sorted(const tensor& x, i64 axis, weft::sorting order);
tensor searchsorted(const tensor& table, const tensor& values, weft::side which);

/// The values, indices, inverse and counts.
std::array<tensor, 4> unique(const tensor& x);

// reference_statistics.cpp
tensor softmax(const tensor& x, i64 axis, bool as_logarithm);
tensor logsumexp(const tensor& x, const dims& axes, bool keeps_dims);
tensor spread(const tensor& x, const dims& axes, bool keeps_dims, double correction, bool as_root);

/// Without a bias this is rms_norm.
tensor norm(const tensor& x, const tensor& gain, const std::optional<tensor>& bias, const weft::norm_options& options);

// reference_resizing.cpp
tensor resize(const tensor& x, const weft::resize_options& options);
tensor adaptive_average_pool(const tensor& x, const dims& sizes);
tensor adaptive_max_pool(const tensor& x, const dims& sizes);
tensor correlate(const tensor& x, const std::vector<double>& taps, const dims& axes, weft::pad_mode border);

/// Integers round and saturate.
tensor stored_as(const element& type, const tensor& x);

// reference_vision.cpp
/// The element that a place stands for, or -1 in a constant border.
i64 bordered(i64 place, i64 extent, weft::pad_mode border);
std::vector<double> reals_of(const tensor& x);
tensor gaussian_blur(const tensor& x, const weft::blur_options& options);
tensor yuv_to_rgb(const tensor& y, const tensor& u, const tensor& v, weft::yuv_options options);
tensor warp(const tensor& x, const tensor& matrices, const weft::warp_options& options);
tensor grid_sample(const tensor& x, const tensor& grid, weft::sample_options options);
tensor roi_align(const tensor& x, const tensor& boxes, const tensor& images, const weft::roi_options& options);
tensor nms(const tensor& boxes, const tensor& scores, const tensor& classes, const weft::nms_options& options);
}  // namespace support::reference
