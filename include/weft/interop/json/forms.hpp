// How each of weft's enumerations and option structs is spelt in JSON.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include "weft/core/dims.hpp"
#include "weft/core/dtype.hpp"
#include "weft/core/vision_options.hpp"

namespace weft::detail::json
{
/// How a `T` is spelt: its `name` for messages, and an enumeration's `words` in order or a struct's `fields`.
template <class T>
struct form
{
};

template <class T>
concept described = requires { form<T>::name; };

template <>
struct form<dims>
{
    static constexpr std::string_view name = "dims";
};

template <>
struct form<auto_pad>
{
    static constexpr std::string_view name = "auto_pad";
    static constexpr std::string_view words[] = {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"};
};

template <>
struct form<pad_mode>
{
    static constexpr std::string_view name = "pad_mode";
    static constexpr std::string_view words[] = {"constant", "edge", "reflect", "symmetric", "wrap"};
};

template <>
struct form<bounds>
{
    static constexpr std::string_view name = "bounds";
    static constexpr std::string_view words[] = {"error", "clamp", "drop", "trim"};
};

template <>
struct form<order>
{
    static constexpr std::string_view name = "order";
    static constexpr std::string_view words[] = {"row_major", "column_major"};
};

template <>
struct form<direction>
{
    static constexpr std::string_view name = "direction";
    static constexpr std::string_view words[] = {"forward", "backward"};
};

template <>
struct form<depth_mode>
{
    static constexpr std::string_view name = "depth_mode";
    static constexpr std::string_view words[] = {"DCR", "CRD"};
};

template <>
struct form<reduced_axes>
{
    static constexpr std::string_view name = "reduced_axes";
    static constexpr std::string_view words[] = {"drop", "keep"};
};

template <>
struct form<ties>
{
    static constexpr std::string_view name = "ties";
    static constexpr std::string_view words[] = {"first", "last"};
};

template <>
struct form<sorting>
{
    static constexpr std::string_view name = "sorting";
    static constexpr std::string_view words[] = {"ascending", "descending"};
};

template <>
struct form<side>
{
    static constexpr std::string_view name = "side";
    static constexpr std::string_view words[] = {"left", "right"};
};

template <>
struct form<resize_mode>
{
    static constexpr std::string_view name = "resize_mode";
    static constexpr std::string_view words[] = {"nearest", "linear", "cubic", "area", "lanczos"};
};

template <>
struct form<coordinate_transformation_mode>
{
    static constexpr std::string_view name = "coordinate_transformation_mode";
    static constexpr std::string_view words[] = {"half_pixel",    "half_pixel_symmetric", "pytorch_half_pixel",
                                                 "align_corners", "asymmetric",           "tf_crop_and_resize"};
};

template <>
struct form<nearest_mode>
{
    static constexpr std::string_view name = "nearest_mode";
    static constexpr std::string_view words[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"};
};

template <>
struct form<keep_aspect_ratio_policy>
{
    static constexpr std::string_view name = "keep_aspect_ratio_policy";
    static constexpr std::string_view words[] = {"stretch", "not_larger", "not_smaller"};
};

template <>
struct form<yuv_matrix>
{
    static constexpr std::string_view name = "yuv_matrix";
    static constexpr std::string_view words[] = {"bt601", "bt709", "bt2020"};
};

template <>
struct form<yuv_range>
{
    static constexpr std::string_view name = "yuv_range";
    static constexpr std::string_view words[] = {"limited", "full"};
};

template <>
struct form<padding_mode>
{
    static constexpr std::string_view name = "padding_mode";
    static constexpr std::string_view words[] = {"zeros", "border", "reflection"};
};

template <>
struct form<dtype>
{
    static constexpr std::string_view name = "dtype";
    static constexpr auto words = [] {
        std::array<std::string_view, static_cast<std::size_t>(dtype::complex128) + 1> all;
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = to_string(static_cast<dtype>(i));
        return all;
    }();
};

/// Marks a field that may only be true, false, 0 or 1.
struct as_flag
{
};

template <>
struct form<pool_options>
{
    static constexpr std::string_view name = "pool_options";

    static void fields(auto visit)
    {
        visit("kernel_shape", &pool_options::kernel_shape);
        visit("strides", &pool_options::strides);
        visit("pads", &pool_options::pads);
        visit("dilations", &pool_options::dilations);
        visit("auto_pad", &pool_options::auto_pad);
        visit("ceil_mode", &pool_options::ceil_mode, as_flag{});
        visit("storage_order", &pool_options::storage_order, as_flag{});
        visit("count_include_pad", &pool_options::count_include_pad, as_flag{});
    }
};

template <>
struct form<patch_options>
{
    static constexpr std::string_view name = "patch_options";

    static void fields(auto visit)
    {
        visit("block_shape", &patch_options::block_shape);
        visit("strides", &patch_options::strides);
        visit("pads", &patch_options::pads);
        visit("dilations", &patch_options::dilations);
    }
};

template <>
struct form<resize_options>
{
    static constexpr std::string_view name = "resize_options";

    static void fields(auto visit)
    {
        visit("sizes", &resize_options::sizes);
        visit("scales", &resize_options::scales);
        visit("axes", &resize_options::axes);
        visit("mode", &resize_options::mode);
        visit("antialias", &resize_options::antialias, as_flag{});
        visit("coordinate_transformation_mode", &resize_options::coordinate_transformation_mode);
        visit("cubic_coeff_a", &resize_options::cubic_coeff_a);
        visit("exclude_outside", &resize_options::exclude_outside, as_flag{});
        visit("extrapolation_value", &resize_options::extrapolation_value);
        visit("keep_aspect_ratio_policy", &resize_options::keep_aspect_ratio_policy);
        visit("nearest_mode", &resize_options::nearest_mode);
        visit("roi", &resize_options::roi);
    }
};

template <>
struct form<pad_options>
{
    static constexpr std::string_view name = "pad_options";

    static void fields(auto visit)
    {
        visit("low", &pad_options::low);
        visit("high", &pad_options::high);
        visit("interior", &pad_options::interior);
        visit("mode", &pad_options::mode);
    }
};

template <>
struct form<cumsum_options>
{
    static constexpr std::string_view name = "cumsum_options";

    static void fields(auto visit)
    {
        visit("exclusive", &cumsum_options::exclusive, as_flag{});
        visit("reverse", &cumsum_options::reverse, as_flag{});
    }
};

template <>
struct form<norm_options>
{
    static constexpr std::string_view name = "norm_options";

    static void fields(auto visit)
    {
        visit("axes", &norm_options::axes);
        visit("epsilon", &norm_options::epsilon);
    }
};

template <>
struct form<yuv_options>
{
    static constexpr std::string_view name = "yuv_options";

    static void fields(auto visit)
    {
        visit("matrix", &yuv_options::matrix);
        visit("range", &yuv_options::range);
    }
};

template <>
struct form<warp_options>
{
    static constexpr std::string_view name = "warp_options";

    static void fields(auto visit)
    {
        visit("sizes", &warp_options::sizes);
        visit("axes", &warp_options::axes);
        visit("mode", &warp_options::mode);
        visit("border", &warp_options::border);
        visit("value", &warp_options::value);
        visit("inverse", &warp_options::inverse, as_flag{});
    }
};

template <>
struct form<sample_options>
{
    static constexpr std::string_view name = "sample_options";

    static void fields(auto visit)
    {
        visit("mode", &sample_options::mode);
        visit("padding_mode", &sample_options::padding_mode);
        visit("align_corners", &sample_options::align_corners, as_flag{});
    }
};

template <>
struct form<roi_options>
{
    static constexpr std::string_view name = "roi_options";

    static void fields(auto visit)
    {
        visit("sizes", &roi_options::sizes);
        visit("spatial_scale", &roi_options::spatial_scale);
        visit("sampling_ratio", &roi_options::sampling_ratio);
        visit("aligned", &roi_options::aligned, as_flag{});
    }
};

template <>
struct form<nms_options>
{
    static constexpr std::string_view name = "nms_options";

    static void fields(auto visit)
    {
        visit("iou_threshold", &nms_options::iou_threshold);
        visit("score_threshold", &nms_options::score_threshold);
        visit("max_count", &nms_options::max_count);
        visit("centered", &nms_options::centered, as_flag{});
    }
};

template <>
struct form<blur_options>
{
    static constexpr std::string_view name = "blur_options";

    static void fields(auto visit)
    {
        visit("sigma", &blur_options::sigma);
        visit("axes", &blur_options::axes);
        visit("radius", &blur_options::radius);
        visit("border", &blur_options::border);
    }
};

template <>
struct form<gather_dims>
{
    static constexpr std::string_view name = "gather_dims";

    static void fields(auto visit)
    {
        visit("offset_dims", &gather_dims::offset_dims);
        visit("collapsed_slice_dims", &gather_dims::collapsed_slice_dims);
        visit("start_index_map", &gather_dims::start_index_map);
        visit("index_vector_dim", &gather_dims::index_vector_dim);
        visit("slice_sizes", &gather_dims::slice_sizes);
        visit("operand_batching_dims", &gather_dims::operand_batching_dims);
        visit("start_indices_batching_dims", &gather_dims::start_indices_batching_dims);
    }
};

template <>
struct form<scatter_dims>
{
    static constexpr std::string_view name = "scatter_dims";

    static void fields(auto visit)
    {
        visit("update_window_dims", &scatter_dims::update_window_dims);
        visit("inserted_window_dims", &scatter_dims::inserted_window_dims);
        visit("scatter_dims_to_operand_dims", &scatter_dims::scatter_dims_to_operand_dims);
        visit("index_vector_dim", &scatter_dims::index_vector_dim);
        visit("input_batching_dims", &scatter_dims::input_batching_dims);
        visit("scatter_indices_batching_dims", &scatter_dims::scatter_indices_batching_dims);
    }
};

template <class T>
concept enumeration = described<T> && std::is_enum_v<T>;

template <class T>
concept options = described<T> && std::is_aggregate_v<T>;
}  // namespace weft::detail::json
