// Rules for warp, grid_sample, roi_align and nms.
#pragma once

#include "weft/core/vision_options.hpp"
#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The most samples that `roi_align` can be told to take along a side of a bin.
inline constexpr index most_roi_samples = 1 << 16;

constexpr bool samples_by(checker& check, resize_mode mode)
{
    if (mode > resize_mode::cubic) check.fail(invalid_argument, "the mode must be nearest, linear or cubic");
    return !check.failed();
}

/// The `shape` of a result, if `x` has elements for it on its sampled `axes`.
constexpr dims sampled_shape(checker& check, const dims& x, const dims& axes, const dims& shape)
{
    if (!check.shape(shape)) return {};
    for (const index axis : axes)
        if (x[at(axis)] == 0 && element_count(shape) > 0)
            return check.fail(invalid_argument, "axis {} of shape {} is empty, and cannot be sampled", {axis, x});
    return shape;
}

constexpr dims warped(checker& check, const dims& x, const dims& matrices, const warp_options& options)
{
    const std::size_t rank = matrices.size();
    if (rank < 2 || rank > 3 || matrices[rank - 1] != 3 || matrices[rank - 2] < 2 || matrices[rank - 2] > 3)
        return check.fail(rank < 2 || rank > 3 ? rank_mismatch : shape_mismatch,
                          "the matrices have shape {}, but need [2, 3], [3, 3], [K, 2, 3] or [K, 3, 3]", {matrices});
    const dims axes = check.axes("axes", options.axes, x.size());
    if (!check.length("axes", options.axes, 2) || !check.length("sizes", options.sizes, 2)
        || !check.at_least("sizes", options.sizes, 0) || !samples_by(check, options.mode)
        || !check.known("pad_mode", options.border, pad_mode::wrap))
        return {};
    dims shape = x;
    for (std::size_t i = 0; i < 2; ++i) shape[at(axes[i])] = options.sizes[i];
    if (rank == 3) shape.insert(shape.begin(), matrices[0]);
    return sampled_shape(check, x, axes, shape);
}

constexpr dims sampled_at_grid(checker& check, const dims& x, const dims& grid, sample_options options)
{
    if (x.size() < 4 || x.size() > 5 || grid.size() != x.size())
        return check.fail(rank_mismatch, "x has shape {} and the grid {}, but both need 4 axes or both 5", {x, grid});
    if (grid[0] != x[0] || at(grid.back()) != x.size() - 2)
        return check.fail(shape_mismatch,
                          "the grid has shape {}, but for x of shape {} it must begin with {} and end with {}",
                          {grid, x, x[0], x.size() - 2});
    if (!samples_by(check, options.mode)
        || !check.known("padding_mode", options.padding_mode, padding_mode::reflection))
        return {};
    dims shape = x;
    for (std::size_t axis = 2; axis < x.size(); ++axis) shape[axis] = grid[axis - 1];
    return sampled_shape(check, x, {2, 3, x.size() - 1}, shape);
}

constexpr bool holds_boxes(checker& check, const dims& boxes)
{
    if (boxes.size() != 2 || boxes[1] != 4)
        check.fail(boxes.size() != 2 ? rank_mismatch : shape_mismatch, "boxes has shape {}, but needs [K, 4]", {boxes});
    return !check.failed();
}

constexpr dims aligned_shape(checker& check, const dims& x, const dims& boxes, const dims& images,
                             const roi_options& options)
{
    if (x.size() != 4) return check.fail(rank_mismatch, "x has shape {}, but needs [N, C, H, W]", {x});
    if (!holds_boxes(check, boxes) || !check.same_shape("batch_indices", images, {boxes[0]})
        || !check.length("sizes", options.sizes, 2) || !check.at_least("sizes", options.sizes, 0))
        return {};
    if (!(options.spatial_scale > 0 && options.spatial_scale <= 1e30))
        return check.fail(invalid_argument, "spatial_scale is {}, but must be above 0 and at most 1e30",
                          {options.spatial_scale});
    if (options.sampling_ratio < 0 || options.sampling_ratio > most_roi_samples)
        return check.fail(options.sampling_ratio < 0 ? invalid_argument : too_large,
                          "sampling_ratio is {}, but must be from 0 to {}", {options.sampling_ratio, most_roi_samples});
    return sampled_shape(check, x, {2, 3}, {boxes[0], x[1], options.sizes[0], options.sizes[1]});
}

/// The longest result. Without classes, their shape is that of the scores.
constexpr dims suppressed_shape(checker& check, const dims& boxes, const dims& scores, const dims& classes,
                                const nms_options& options)
{
    if (!holds_boxes(check, boxes) || !check.same_shape("scores", scores, {boxes[0]})
        || !check.same_shape("classes", classes, scores))
        return {};
    if (!(options.iou_threshold >= 0 && options.iou_threshold <= 1))
        return check.fail(invalid_argument, "iou_threshold is {}, but must be given, from 0 to 1",
                          {options.iou_threshold});
    if (options.score_threshold != options.score_threshold)
        return check.fail(invalid_argument, "score_threshold is NaN");
    if (options.max_count < 0)
        return check.fail(invalid_argument, "max_count is {}, but must be at least 0", {options.max_count});
    return {smaller(boxes[0], options.max_count)};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> warp(const dims& x, const dims& matrices, const warp_options& options)
{
    return detail::inferred("warp", {&x, &matrices},
                            [&](detail::checker& check) { return warped(check, x, matrices, options); });
}

constexpr result<dims> grid_sample(const dims& x, const dims& grid, sample_options options = {})
{
    return detail::inferred("grid_sample", {&x, &grid},
                            [&](detail::checker& check) { return sampled_at_grid(check, x, grid, options); });
}

constexpr result<dims> roi_align(const dims& x, const dims& boxes, const dims& batch_indices,
                                 const roi_options& options)
{
    return detail::inferred("roi_align", {&x, &boxes, &batch_indices}, [&](detail::checker& check) {
        return aligned_shape(check, x, boxes, batch_indices, options);
    });
}

/// The shape if no box is dropped, which is room enough for `nms_into`.
constexpr result<dims> nms(const dims& boxes, const dims& scores, const dims& classes, const nms_options& options)
{
    return detail::inferred("nms", {&boxes, &scores, &classes}, [&](detail::checker& check) {
        return suppressed_shape(check, boxes, scores, classes, options);
    });
}

constexpr result<dims> nms(const dims& boxes, const dims& scores, const nms_options& options)
{
    return infer::nms(boxes, scores, scores, options);
}
}  // namespace weft::infer::inline WEFT_ISA
