// The attributes of ONNX's Resize, by its names and with its defaults.
#pragma once

#include <cstdint>
#include <vector>

#include "weft/core/dims.hpp"
#include "weft/core/isa.hpp"

namespace weft
{
enum class resize_mode : std::uint8_t
{
    nearest,
    linear,
    cubic,
    area,    ///< the mean of the part of the input that an output covers
    lanczos  ///< with three lobes
};

/// Where output `i` lies among `n` inputs.
enum class coordinate_transformation_mode : std::uint8_t
{
    half_pixel,            ///< (i + 0.5) / scale - 0.5
    half_pixel_symmetric,  ///< the same, moved so that the centres agree when `n * scale` is not whole
    pytorch_half_pixel,    ///< as `half_pixel`, but a lone output lies at 0
    align_corners,         ///< i * (n - 1) / (n * scale - 1)
    asymmetric,            ///< i / scale
    tf_crop_and_resize     ///< as `align_corners`, between the ends of `roi`
};

/// Which input a coordinate between two of them picks.
enum class nearest_mode : std::uint8_t
{
    round_prefer_floor,
    round_prefer_ceil,
    floor,
    ceil
};

/// How `sizes` is read.
enum class keep_aspect_ratio_policy : std::uint8_t
{
    stretch,     ///< as the result's extents
    not_larger,  ///< as a box to fit inside, with one scale for all of `axes`
    not_smaller  ///< as a box to cover, likewise
};

/// `sizes` or `scales` has one entry for each of `axes`, and `roi` has two.
struct resize_options
{
    dims sizes{};
    std::vector<double> scales{};
    dims axes{};  ///< default all
    resize_mode mode = resize_mode::nearest;
    bool antialias = false;  ///< whether the filter widens when an axis shrinks
    weft::coordinate_transformation_mode coordinate_transformation_mode =
        weft::coordinate_transformation_mode::half_pixel;
    double cubic_coeff_a = -0.75;
    bool exclude_outside = false;    ///< whether taps past an edge are dropped, instead of reading the edge
    double extrapolation_value = 0;  ///< for the outputs that `roi` puts outside the input
    weft::keep_aspect_ratio_policy keep_aspect_ratio_policy = weft::keep_aspect_ratio_policy::stretch;
    weft::nearest_mode nearest_mode = weft::nearest_mode::round_prefer_floor;
    std::vector<double> roi{};  ///< all starts, then all ends; 0 is the first element and 1 the last

    WEFT_PER_ISA friend constexpr bool operator==(const resize_options&, const resize_options&) = default;
};
}  // namespace weft
