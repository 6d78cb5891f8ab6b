// Rules for resize and the adaptive pools: their arguments become a geometry for each axis.
#pragma once

#include "weft/infer/pool.hpp"
#include "weft/infer/resize_axis.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr axis_scaling whole_axis(index extent, index outputs, index p, index q, double scale) noexcept
{
    return {extent, outputs, p, q, scale, 0, 1, 0, {0, extent}};
}

/// An axis of `extent` inputs at a scale of `p / q`, with the nearest whole number of outputs. `q` is 0 only with it.
constexpr axis_scaling scaled_by_ratio(checker& check, index extent, index p, index q)
{
    if (extent == 0) return whole_axis(0, 0, 1, 1, 1);
    const wide_index outputs = q == extent ? p : (wide_index{extent} * p + q / 2) / q;
    if (outputs > max_size) return check.fail(too_large, "extent {} times {} / {} overflows", {extent, p, q});
    return whole_axis(extent, static_cast<index>(outputs), p, q, static_cast<double>(p) / static_cast<double>(q));
}

constexpr bool scale_to_sizes(checker& check, resize_geometry& geometry, const dims& axes, const dims& sizes,
                              keep_aspect_ratio_policy policy)
{
    if (!check.length("sizes", sizes, axes.size()) || !check.at_least("sizes", sizes, 0)) return false;
    const bool stretches = policy == keep_aspect_ratio_policy::stretch;
    index p = 0;
    index q = 0;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        const index extent = geometry.axes[at(axes[i])].extent;
        if (extent == 0 && sizes[i] > 0 && stretches)
            return check.fail(invalid_argument, "axis {} is empty, and cannot become {} long", {axes[i], sizes[i]});
        const bool is_less = wide_index{sizes[i]} * q < wide_index{p} * extent;
        if (extent == 0 || (q != 0 && is_less != (policy == keep_aspect_ratio_policy::not_larger))) continue;
        p = sizes[i];
        q = extent;
    }
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        axis_scaling& axis = geometry.axes[at(axes[i])];
        axis = scaled_by_ratio(check, axis.extent, stretches ? sizes[i] : p, stretches ? axis.extent : q);
    }
    return !check.failed();
}

constexpr bool scale_by_factors(checker& check, resize_geometry& geometry, const dims& axes,
                                const std::vector<double>& scales)
{
    if (scales.size() != axes.size())
        return check.fail(rank_mismatch, "scales has {} entries, but needs {}", {scales.size(), axes.size()});
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        if (!is_finite(scales[i]) || scales[i] <= 0)
            return check.fail(invalid_argument, "scale {} is not positive and finite", {scales[i]});
        axis_scaling& axis = geometry.axes[at(axes[i])];
        if (scales[i] == 1 || axis.extent == 0) continue;
        const double length = scales[i] < 0x1p63 ? static_cast<double>(axis.extent) * scales[i] : scales[i];
        if (length >= 0x1p63) return check.fail(too_large, "extent {} times {} overflows", {axis.extent, scales[i]});
        axis = whole_axis(axis.extent, static_cast<index>(length), 0, 0, scales[i]);

        // A scale with as few digits as a float is a ratio to a power of two, and gets exact coordinates too.
        const double whole = scales[i] < 0x1p20 ? scales[i] * 0x1p40 : 0.5;
        if (whole != static_cast<double>(floor_of(whole))) continue;
        const int common = std::countr_zero(static_cast<std::uint64_t>(whole) | (std::uint64_t{1} << 40));
        axis.numerator = floor_of(whole) >> common;
        axis.denominator = index{1} << (40 - common);
    }
    return true;
}

constexpr bool crop_to(checker& check, resize_geometry& geometry, const dims& axes, const std::vector<double>& roi)
{
    if (roi.size() != 2 * axes.size())
        return check.fail(rank_mismatch, "roi has {} entries, but tf_crop_and_resize needs {}",
                          {roi.size(), 2 * axes.size()});
    for (std::size_t i = 0; i < roi.size(); ++i)
    {
        if (!is_finite(roi[i])) return check.fail(invalid_argument, "roi holds {}, which is not finite", {roi[i]});
        axis_scaling& axis = geometry.axes[at(axes[i % axes.size()])];
        (i < axes.size() ? axis.start : axis.end) = roi[i];
    }
    return true;
}

constexpr resize_method method_of(checker& check, const resize_options& options)
{
    check.known("resize_mode", options.mode, resize_mode::lanczos);
    check.known("coordinate_transformation_mode", options.coordinate_transformation_mode,
                coordinate_transformation_mode::tf_crop_and_resize);
    check.known("keep_aspect_ratio_policy", options.keep_aspect_ratio_policy, keep_aspect_ratio_policy::not_smaller);
    check.known("nearest_mode", options.nearest_mode, nearest_mode::ceil);
    if (options.antialias && options.mode == resize_mode::nearest)
        check.fail(invalid_argument, "antialias needs a mode other than nearest");
    if (options.mode == resize_mode::area
        && options.coordinate_transformation_mode >= coordinate_transformation_mode::align_corners)
        check.fail(invalid_argument, "the area mode needs half_pixel coordinates");
    if (!is_finite(options.cubic_coeff_a))
        check.fail(invalid_argument, "cubic_coeff_a is {}, which is not finite", {options.cubic_coeff_a});
    return {static_cast<resize_filter>(options.mode),
            options.coordinate_transformation_mode,
            options.nearest_mode,
            options.antialias,
            options.exclude_outside,
            options.cubic_coeff_a};
}

constexpr dims result_shape(checker& check, const resize_geometry& geometry)
{
    dims shape;
    for (const axis_scaling& axis : geometry.axes) shape.push_back(axis.outputs);
    return check.valid(shape);
}

/// Fills in an empty `geometry`, and returns the result's shape.
constexpr dims resized(checker& check, resize_geometry& geometry, const dims& shape, const resize_options& options)
{
    geometry.method = method_of(check, options);
    dims axes = check.axes("axes", options.axes, shape.size());
    if (check.failed()) return {};
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        geometry.axes.push_back(whole_axis(shape[axis], shape[axis], 1, 1, 1));
        if (options.axes.empty()) axes.push_back(static_cast<index>(axis));
    }
    if (options.sizes.empty() == options.scales.empty() && !(axes.empty() && options.sizes.empty()))
        return check.fail(invalid_argument, "exactly one of sizes and scales must be given");
    if (options.scales.empty() ? !scale_to_sizes(check, geometry, axes, options.sizes, options.keep_aspect_ratio_policy)
                               : !scale_by_factors(check, geometry, axes, options.scales))
        return {};
    if (geometry.method.coordinates == coordinate_transformation_mode::tf_crop_and_resize
        && !crop_to(check, geometry, axes, options.roi))
        return {};
    if (options.mode == resize_mode::area)  // its outputs span the input, however their number came about
    {
        geometry.method.coordinates = coordinate_transformation_mode::half_pixel;
        for (axis_scaling& axis : geometry.axes) axis = scaled_by_ratio(check, axis.extent, axis.outputs, axis.extent);
    }
    return result_shape(check, geometry);
}

/// The same for an adaptive pool.
constexpr dims adapted(checker& check, resize_geometry& geometry, const dims& shape, const dims& sizes,
                       resize_filter filter)
{
    if (!has_spatial_axes(check, shape, "sizes", sizes) || !check.at_least("sizes", sizes, 0)) return {};
    geometry.method.filter = filter;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        if (axis >= 2 && shape[axis] == 0)
            return check.fail(invalid_argument, "shape {} has an empty spatial axis", {shape});
        geometry.axes.push_back(
            scaled_by_ratio(check, shape[axis], axis < 2 ? shape[axis] : sizes[axis - 2], shape[axis]));
    }
    return result_shape(check, geometry);
}

constexpr result<dims> inferred_adaptive_pool(const char* op, const dims& x, const dims& sizes)
{
    return inferred(op, {&x}, [&](checker& check) {
        resize_geometry geometry;
        return adapted(check, geometry, x, sizes, resize_filter::mean);
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> resize(const dims& x, const resize_options& options)
{
    return detail::inferred("resize", {&x}, [&](detail::checker& check) {
        detail::resize_geometry geometry;
        return resized(check, geometry, x, options);
    });
}

constexpr result<dims> adaptive_average_pool(const dims& x, const dims& sizes)
{
    return detail::inferred_adaptive_pool("adaptive_average_pool", x, sizes);
}

constexpr result<dims> adaptive_max_pool(const dims& x, const dims& sizes)
{
    return detail::inferred_adaptive_pool("adaptive_max_pool", x, sizes);
}
}  // namespace weft::infer::inline WEFT_ISA
