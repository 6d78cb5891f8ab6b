// Guards releases 0.1.0 and 0.2.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// options_v1.json and options_v1_part2.json are format version 1 of the JSON options, as 0.1.0 wrote them from
// the values below. The files are never edited.

#include <weft/interop/json.hpp>

#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include <doctest/doctest.h>

namespace
{
/// Calls `visit(key, values)` for each list in options_v1.json.
void each_list(auto visit)
{
    using std::vector;
    using weft::auto_pad, weft::bounds, weft::dims, weft::direction, weft::dtype, weft::order, weft::pad_mode;
    using weft::gather_dims, weft::pad_options, weft::patch_options, weft::pool_options, weft::scatter_dims;
    visit("dims", vector<dims>{{}, {2, -1, 0}, {INT64_MIN, INT64_MAX}});
    visit("order", vector{order::row_major, order::column_major});
    visit("bounds", vector{bounds::error, bounds::clamp, bounds::drop, bounds::trim});
    visit("direction", vector{direction::forward, direction::backward});
    visit("pad_mode",
          vector{pad_mode::constant, pad_mode::edge, pad_mode::reflect, pad_mode::symmetric, pad_mode::wrap});
    visit("auto_pad", vector{auto_pad::not_set, auto_pad::same_upper, auto_pad::same_lower, auto_pad::valid});
    visit("dtype", vector{dtype::boolean, dtype::int8, dtype::int16, dtype::int32, dtype::int64, dtype::uint8,
                          dtype::uint16, dtype::uint32, dtype::uint64, dtype::float16, dtype::bfloat16, dtype::float32,
                          dtype::float64, dtype::complex64, dtype::complex128});
    visit("pad_options",
          vector<pad_options>{{}, {.low = {1, -2}, .high = {3, 4}, .interior = {5, 6}, .mode = pad_mode::reflect}});
    visit("pool_options", vector<pool_options>{{},
                                               {.kernel_shape = {3, 2},
                                                .strides = {4, 5},
                                                .pads = {1, 0, 2, 6},
                                                .dilations = {7, 8},
                                                .auto_pad = auto_pad::same_lower,
                                                .ceil_mode = true,
                                                .storage_order = 1,
                                                .count_include_pad = true}});
    visit("patch_options",
          vector<patch_options>{{}, {.block_shape = {2}, .strides = {3}, .pads = {4, 5}, .dilations = {6}}});
    visit("gather_dims", vector<gather_dims>{{},
                                             {.offset_dims = {1},
                                              .collapsed_slice_dims = {2},
                                              .start_index_map = {3},
                                              .index_vector_dim = 4,
                                              .slice_sizes = {5},
                                              .operand_batching_dims = {6},
                                              .start_indices_batching_dims = {7}}});
    visit("scatter_dims", vector<scatter_dims>{{},
                                               {.update_window_dims = {1},
                                                .inserted_window_dims = {2},
                                                .scatter_dims_to_operand_dims = {3},
                                                .index_vector_dim = 4,
                                                .input_batching_dims = {5},
                                                .scatter_indices_batching_dims = {6}}});
}

/// The same for options_v1_part2.json.
void each_list_of_part2(auto visit)
{
    using std::vector;
    using weft::cumsum_options, weft::depth_mode, weft::nearest_mode, weft::reduced_axes, weft::resize_mode;
    using weft::resize_options, weft::ties;
    using coordinates = weft::coordinate_transformation_mode;
    using policy = weft::keep_aspect_ratio_policy;
    visit("depth_mode", vector{depth_mode::dcr, depth_mode::crd});
    visit("reduced_axes", vector{reduced_axes::drop, reduced_axes::keep});
    visit("ties", vector{ties::first, ties::last});
    visit("resize_mode", vector{resize_mode::nearest, resize_mode::linear, resize_mode::cubic});
    visit("coordinate_transformation_mode",
          vector{coordinates::half_pixel, coordinates::half_pixel_symmetric, coordinates::pytorch_half_pixel,
                 coordinates::align_corners, coordinates::asymmetric, coordinates::tf_crop_and_resize});
    visit("nearest_mode", vector{nearest_mode::round_prefer_floor, nearest_mode::round_prefer_ceil, nearest_mode::floor,
                                 nearest_mode::ceil});
    visit("keep_aspect_ratio_policy", vector{policy::stretch, policy::not_larger, policy::not_smaller});

    // The two flags of a struct are set apart, so that their keys cannot be exchanged.
    visit("cumsum_options", vector<cumsum_options>{{}, {.exclusive = true}, {.reverse = true}});
    visit("resize_options", vector<resize_options>{{},
                                                   {.sizes = {3, 4},
                                                    .axes = {-1, 2},
                                                    .mode = resize_mode::cubic,
                                                    .antialias = true,
                                                    .cubic_coeff_a = -0.5,
                                                    .keep_aspect_ratio_policy = policy::not_smaller},
                                                   {.scales = {0.7, 2},
                                                    .coordinate_transformation_mode = coordinates::tf_crop_and_resize,
                                                    .exclude_outside = true,
                                                    .extrapolation_value = 114,
                                                    .nearest_mode = nearest_mode::ceil,
                                                    .roi = {0.1, -0.25, 1, 1.5}}});
}

/// The same for options_v1_part3.json, which release 0.2.0 wrote.
void each_list_of_part3(auto visit)
{
    using std::vector;
    using weft::blur_options, weft::nms_options, weft::norm_options, weft::roi_options, weft::sample_options;
    using weft::pad_mode, weft::padding_mode, weft::resize_mode, weft::yuv_matrix, weft::yuv_range;
    using weft::warp_options, weft::yuv_options;
    visit("resize_mode", vector{resize_mode::area, resize_mode::lanczos});
    visit("sorting", vector{weft::sorting::ascending, weft::sorting::descending});
    visit("side", vector{weft::side::left, weft::side::right});
    visit("yuv_matrix", vector{yuv_matrix::bt601, yuv_matrix::bt709, yuv_matrix::bt2020});
    visit("yuv_range", vector{yuv_range::limited, yuv_range::full});
    visit("padding_mode", vector{padding_mode::zeros, padding_mode::border, padding_mode::reflection});

    // The first of each has the defaults, which are not written.
    visit("norm_options", vector<norm_options>{{{-1}, 1e-5}, {{1, 2}, 0.5}});
    visit("yuv_options",
          vector<yuv_options>{{yuv_matrix::bt601, yuv_range::limited}, {yuv_matrix::bt709, yuv_range::full}});
    visit("warp_options", vector<warp_options>{{{}, {-2, -1}, resize_mode::linear, pad_mode::constant, 0, false},
                                               {{2, 3}, {0, 1}, resize_mode::cubic, pad_mode::edge, 1.5, true}});
    visit("sample_options", vector<sample_options>{{resize_mode::linear, padding_mode::zeros, false},
                                                   {resize_mode::nearest, padding_mode::border, true}});
    visit("roi_options", vector<roi_options>{{{}, 1, 0, true}, {{7, 5}, 0.25, 2, false}});
    visit("nms_options",
          vector<nms_options>{{-1, -std::numeric_limits<double>::infinity(), INT64_MAX, false}, {0.5, 0.25, 9, true}});
    visit("blur_options", vector<blur_options>{{0, {}, {}, pad_mode::reflect}, {1.5, {0}, 3, pad_mode::wrap}});
}

/// A visitor that holds each list against the file at `path`, both ways.
auto compared_with(const char* path)
{
    const auto file = nlohmann::json::parse(std::ifstream(path));
    REQUIRE(file.at("format_version").get<int>() == 1);
    return [file]<class T>(const std::string& key, const std::vector<T>& expected) {
        CAPTURE(key);
        CHECK((file.at(key).get<std::vector<T>>() == expected));
        CHECK(nlohmann::json(expected).dump() == file.at(key).dump());
    };
}

/// Whether `options` is what an empty object means, in JSON and in C++.
template <class Options>
bool is_default(const Options& options)
{
    return nlohmann::json::object().get<Options>() == options && nlohmann::json(options).dump() == "{}"
           && Options{} == options;
}
}  // namespace

TEST_CASE("0.1.0: JSON options are read and written as they were")
{
    each_list(compared_with(WEFT_RELEASE_DATA "/options_v1.json"));
    each_list_of_part2(compared_with(WEFT_RELEASE_DATA "/options_v1_part2.json"));
}

TEST_CASE("0.2.0: JSON options are read and written as they were")
{
    each_list_of_part3(compared_with(WEFT_RELEASE_DATA "/options_v1_part3.json"));
}

// Defaults are not written, so changing one would change the meaning of stored files.
TEST_CASE("0.1.0: absent keys mean what they did")
{
    CHECK(is_default(weft::pad_options{.low = {}, .high = {}, .interior = {}, .mode = weft::pad_mode::constant}));
    CHECK(is_default(weft::pool_options{.kernel_shape = {},
                                        .strides = {},
                                        .pads = {},
                                        .dilations = {},
                                        .auto_pad = weft::auto_pad::not_set,
                                        .ceil_mode = false,
                                        .storage_order = 0,
                                        .count_include_pad = false}));
    CHECK(is_default(weft::patch_options{.block_shape = {}, .strides = {}, .pads = {}, .dilations = {}}));
    CHECK(is_default(weft::gather_dims{.offset_dims = {},
                                       .collapsed_slice_dims = {},
                                       .start_index_map = {},
                                       .index_vector_dim = -1,
                                       .slice_sizes = {},
                                       .operand_batching_dims = {},
                                       .start_indices_batching_dims = {}}));
    CHECK(is_default(weft::scatter_dims{.update_window_dims = {},
                                        .inserted_window_dims = {},
                                        .scatter_dims_to_operand_dims = {},
                                        .index_vector_dim = -1,
                                        .input_batching_dims = {},
                                        .scatter_indices_batching_dims = {}}));
    CHECK(is_default(weft::cumsum_options{.exclusive = false, .reverse = false}));
    CHECK(is_default(
        weft::resize_options{.sizes = {},
                             .scales = {},
                             .axes = {},
                             .mode = weft::resize_mode::nearest,
                             .antialias = false,
                             .coordinate_transformation_mode = weft::coordinate_transformation_mode::half_pixel,
                             .cubic_coeff_a = -0.75,
                             .exclude_outside = false,
                             .extrapolation_value = 0,
                             .keep_aspect_ratio_policy = weft::keep_aspect_ratio_policy::stretch,
                             .nearest_mode = weft::nearest_mode::round_prefer_floor,
                             .roi = {}}));
}

TEST_CASE("0.1.0: JSON that is read but not written")
{
    const auto read = [](const char* text) { return nlohmann::json::parse(text).get<weft::pool_options>(); };
    CHECK(read(R"({"kernel_shape": [2.0, 1e3]})").kernel_shape == weft::dims{2, 1000});
    CHECK(read(R"({"auto_pad": "Same_upper"})").auto_pad == weft::auto_pad::same_upper);
    CHECK(read(R"({"ceil_mode": true, "count_include_pad": 0.0})") == weft::pool_options{.ceil_mode = true});
    CHECK(read(R"({"ceil_mode": false, "count_include_pad": 1.0})") == weft::pool_options{.count_include_pad = true});
    CHECK(nlohmann::json::parse(R"({"scales": [2], "mode": "LINEAR"})").get<weft::resize_options>()
          == weft::resize_options{.scales = {2}, .mode = weft::resize_mode::linear});
    CHECK_THROWS_AS(read(R"({"no_such_key": 1})"), weft::error);
}
