// Rules for pools: ONNX's attributes become a window geometry, and back from an output shape to an input shape.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/region.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Whether `shape` is [N, C, spatial...], with a spatial axis for each entry of `kernel`.
constexpr bool has_spatial_axes(checker& check, const dims& shape, const char* name, const dims& kernel)
{
    if (shape.size() < 3) return check.fail(rank_mismatch, "shape {} is not [N, C, spatial...]", {shape});
    if (kernel.size() != shape.size() - 2)
        check.fail(rank_mismatch, "{} {} has {} entries, but needs {}: shape {} is taken as [N, C, spatial...]",
                   {name, kernel, kernel.size(), shape.size() - 2, shape});
    return !check.failed();
}

/// The windows that these lists describe, not yet laid over any extent.
constexpr window_geometry windows_from(checker& check, const char* name, const dims& kernel, const dims& given_strides,
                                       const dims& given_pads, const dims& given_dilations)
{
    const std::size_t rank = kernel.size();
    window_geometry windows;
    if (!check.rank(rank + 2) || !check.at_least(name, kernel, 1)) return windows;
    const defaulted_list strides = check.or_default("strides", given_strides, rank, 1, 1);
    const defaulted_list pads = check.or_default("pads", given_pads, 2 * rank, 0, 0);
    const defaulted_list dilations = check.or_default("dilations", given_dilations, rank, 1, 1);
    for (std::size_t i = 0; i < rank; ++i)
    {
        if ((checked(kernel[i] - 1) * dilations[i] + 1).overflowed
            || (checked(pads[i]) + pads[rank + i] + 1).overflowed)
        {
            check.fail(too_large, "{} {}, dilations {} and pads {} overflow",
                       {name, kernel, dilations.all(), pads.all()});
            windows.truncate(0);
            break;
        }
        windows.push_back({0, kernel[i], strides[i], dilations[i], pads[i], pads[rank + i], 0});
    }
    return windows;
}

/// The steps that a pool's indices take along each axis of an input of this shape.
constexpr dims index_strides(const dims& shape, index storage_order)
{
    dims strides = shape;
    index stride = 1;
    for (std::size_t i = shape.size(); i-- > 0;)
    {
        const std::size_t axis = i >= 2 && storage_order == 1 ? shape.size() + 1 - i : i;
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return strides;
}

constexpr bool is_same_padding(auto_pad mode) noexcept
{
    return mode == auto_pad::same_upper || mode == auto_pad::same_lower;
}
constexpr bool rounds_up(const pool_options& options) noexcept
{
    return options.ceil_mode && options.auto_pad == auto_pad::not_set;
}

/// How many windows fit in `extent` and the axis's padding, whose sum must not overflow.
constexpr index window_count(const window_axis& axis, index extent, bool round_up) noexcept
{
    const index slack = extent + axis.before + axis.after - axis.span();
    if (!round_up) return larger(floor_div(slack, axis.stride) + 1, 0);
    const index last = ceil_div(slack, axis.stride);
    return last >= ceil_div(extent + axis.before, axis.stride) ? last : larger(last + 1, 0);
}

/// Lays the windows over `extent` elements.
constexpr bool lay_over(checker& check, window_axis& axis, index extent, bool round_up)
{
    if ((checked(extent) + axis.before + axis.after).overflowed)
        return check.fail(too_large, "extent {} with pads {} and {} overflows", {extent, axis.before, axis.after});
    axis.extent = extent;
    axis.outputs = window_count(axis, extent, round_up);
    return true;
}

constexpr window_geometry pool_windows(checker& check, const dims& shape, const pool_options& options)
{
    if (!has_spatial_axes(check, shape, "kernel_shape", options.kernel_shape)) return {};
    if (options.auto_pad > auto_pad::valid)
        return check.fail(invalid_argument, "{} is not an auto_pad", {static_cast<int>(options.auto_pad)});
    if (options.auto_pad != auto_pad::not_set && !options.pads.empty())
        return check.fail(invalid_argument, "pads {} cannot be given together with auto_pad", {options.pads});
    if (options.storage_order != 0 && options.storage_order != 1)
        return check.fail(invalid_argument, "storage_order is {}, but must be 0 or 1", {options.storage_order});
    for (std::size_t axis = 2; axis < shape.size(); ++axis)
        if (shape[axis] == 0)
            return check.fail(invalid_argument, "spatial axis {} of shape {} is empty", {axis, shape});
    return windows_from(check, "kernel_shape", options.kernel_shape, options.strides, options.pads, options.dilations);
}

struct pooling
{
    dims shape;  ///< of the output
    window_geometry windows;
};

constexpr pooling pooled(checker& check, const dims& x, const pool_options& options)
{
    pooling pool{x, pool_windows(check, x, options)};
    for (std::size_t i = 0; i < pool.windows.size(); ++i)
    {
        window_axis& axis = pool.windows[i];
        const index extent = x[i + 2];
        if (is_same_padding(options.auto_pad))
        {
            const index total = larger((extent - 1) / axis.stride * axis.stride - extent + axis.span(), 0);
            axis.before = options.auto_pad == auto_pad::same_upper ? total / 2 : total - total / 2;
            axis.after = total - axis.before;
        }
        if (!lay_over(check, axis, extent, rounds_up(options))) return {};
        if (axis.outputs < 1)
            return check.fail(invalid_argument,
                              "a window that spans {} does not fit axis {} of shape {} with pads {} and {}",
                              {axis.span(), i + 2, x, axis.before, axis.after});
        pool.shape[i + 2] = axis.outputs;
    }
    check.shape(pool.shape);
    return pool;
}

/// The box rule: the inputs that a box of outputs reaches.
constexpr region pooled_part(const window_geometry& windows, region box)
{
    for (std::size_t i = 0; i < windows.size(); ++i) box[i + 2] = windows[i].reach(box[i + 2]);
    return box;
}

/// The extent on which the last of `outputs` windows ends exactly, or else the smallest with that many, or else 0.
constexpr wide_index input_extent(const window_axis& axis, index outputs, const pool_options& options)
{
    const wide_index last_start = wide_index{outputs - 1} * axis.stride;
    if (is_same_padding(options.auto_pad)) return last_start + 1;
    const wide_index exact = last_start + axis.span() - axis.before - axis.after;
    index high = max_size - axis.before - axis.after;
    if (exact > high) return wide_index{max_size} + 1;
    const auto count = [&](index extent) { return window_count(axis, extent, rounds_up(options)); };
    if (const index extent = exact < 1 ? 1 : static_cast<index>(exact); count(extent) == outputs) return extent;

    index low = 1;  // the count never falls as the extent grows
    while (low < high)
    {
        const index middle = low + (high - low) / 2;
        if (count(middle) < outputs) low = middle + 1;
        else high = middle;
    }
    return count(low) == outputs ? low : 0;
}

constexpr dims pool_input(checker& check, const dims& output, const pool_options& options)
{
    const window_geometry windows = pool_windows(check, output, options);
    dims shape = output;
    for (std::size_t i = 0; i < windows.size(); ++i)
    {
        const wide_index extent = input_extent(windows[i], output[i + 2], options);
        if (extent > max_size)
            return check.fail(too_large, "the input for axis {} of output {} overflows", {i + 2, output});
        if (extent == 0)
            return check.fail(invalid_argument, "no input gives axis {} of output {} with kernel_shape {} and pads {}",
                              {i + 2, output, options.kernel_shape, options.pads});
        shape[i + 2] = static_cast<index>(extent);
    }
    if (check.shape(shape)) pooled(check, shape, options);
    return shape;
}

/// Without `output`, the result has the shape that `pool_input` gives.
constexpr dims unpooled(checker& check, const dims& values, const dims& indices, const pool_options& options,
                        const dims& output)
{
    if (!check.same_shape("indices", indices, values)) return {};
    if (output.empty()) return pool_input(check, values, options);
    pool_windows(check, values, options);
    if (!check.length("output_shape", output, values.size()) || !check.shape(output)) return {};
    if (output[0] != values[0] || output[1] != values[1])
        return check.fail(shape_mismatch, "output_shape {} and values of shape {} differ in N or C", {output, values});
    return output;
}

constexpr result<dims> inferred_pool(const char* op, const dims& x, const pool_options& options)
{
    return inferred(op, {&x}, [&](checker& check) { return pooled(check, x, options).shape; });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> max_pool(const dims& x, const pool_options& options)
{
    return detail::inferred_pool("max_pool", x, options);
}

constexpr result<dims> min_pool(const dims& x, const pool_options& options)
{
    return detail::inferred_pool("min_pool", x, options);
}

constexpr result<dims> max_pool_with_indices(const dims& x, const pool_options& options)
{
    return detail::inferred_pool("max_pool_with_indices", x, options);
}

constexpr result<dims> average_pool(const dims& x, const pool_options& options)
{
    return detail::inferred_pool("average_pool", x, options);
}

constexpr result<dims> max_unpool(const dims& values, const dims& indices, const pool_options& options,
                                  const dims& output_shape = {})
{
    return detail::inferred("max_unpool", {&values, &indices}, [&](detail::checker& check) {
        return unpooled(check, values, indices, options, output_shape);
    });
}

/// An input shape that pools to `output_shape`: the one on which the last window ends exactly, if that will do.
constexpr result<dims> pool_input_shape(const dims& output_shape, const pool_options& options)
{
    return detail::inferred("pool_input_shape", {&output_shape},
                            [&](detail::checker& check) { return pool_input(check, output_shape, options); });
}
}  // namespace weft::infer::inline WEFT_ISA
