// The options of the operations on images and boxes.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "weft/core/options.hpp"
#include "weft/core/resize_options.hpp"

namespace weft
{
enum class yuv_matrix : std::uint8_t
{
    bt601,
    bt709,
    bt2020
};

enum class yuv_range : std::uint8_t
{
    limited,  ///< luma runs from 16 to 235, and chroma from 16 to 240
    full
};

struct yuv_options
{
    yuv_matrix matrix = yuv_matrix::bt601;
    yuv_range range = yuv_range::limited;

    WEFT_PER_ISA friend constexpr bool operator==(const yuv_options&, const yuv_options&) = default;
};

struct warp_options
{
    dims sizes{};       ///< the result's rows and columns
    dims axes{-2, -1};  ///< of the rows, and of the columns
    resize_mode mode = resize_mode::linear;
    pad_mode border = pad_mode::constant;
    double value = 0;      ///< of a constant border
    bool inverse = false;  ///< whether the matrices go from the result to the input

    WEFT_PER_ISA friend constexpr bool operator==(const warp_options&, const warp_options&) = default;
};

/// What `grid_sample` finds outside its input.
enum class padding_mode : std::uint8_t
{
    zeros,
    border,
    reflection
};

/// The attributes of ONNX's GridSample.
struct sample_options
{
    resize_mode mode = resize_mode::linear;
    weft::padding_mode padding_mode = weft::padding_mode::zeros;
    bool align_corners = false;  ///< whether -1 and 1 are the centres of the end pixels, and not their outer edges

    WEFT_PER_ISA friend constexpr bool operator==(const sample_options&, const sample_options&) = default;
};

struct roi_options
{
    dims sizes{};                     ///< each box's rows and columns of bins
    double spatial_scale = 1;         ///< from the boxes' units to pixels
    std::int64_t sampling_ratio = 0;  ///< samples along each side of a bin; 0 takes its length, rounded up
    bool aligned = true;              ///< whether whole coordinates are the edges of pixels, and not their centres

    WEFT_PER_ISA friend constexpr bool operator==(const roi_options&, const roi_options&) = default;
};

struct nms_options
{
    double iou_threshold = -1;                                            ///< it must be given
    double score_threshold = std::bit_cast<double>(0xfff0000000000000U);  ///< minus infinity
    std::int64_t max_count = INT64_MAX;
    bool centered = false;  ///< whether a box is its centre and its size, and not two corners

    WEFT_PER_ISA friend constexpr bool operator==(const nms_options&, const nms_options&) = default;
};

struct blur_options
{
    double sigma = 0;                      ///< it must be given
    dims axes{};                           ///< and so must these
    std::optional<std::int64_t> radius{};  ///< by default `4 * sigma`, rounded
    pad_mode border = pad_mode::reflect;

    WEFT_PER_ISA friend constexpr bool operator==(const blur_options&, const blur_options&) = default;
};
}  // namespace weft
