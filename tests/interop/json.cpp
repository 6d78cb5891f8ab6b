#include <cstdint>
#include <limits>
#include <string>

#include <doctest/doctest.h>
#include <weft/interop/json.hpp>

namespace
{
using nlohmann::json;

template <class T>
T parse(const char* text)
{
    return json::parse(text).get<T>();
}

/// Checks that `value` is written as `text`, and that `text` is read as `value`.
template <class T>
void check_spelling(const T& value, const char* text)
{
    CAPTURE(std::string(text));
    CHECK(json(value).dump() == json::parse(text).dump());
    CHECK(parse<T>(text) == value);
}

/// The message with which reading `value` as a `T` is refused.
template <class T>
std::string refusal_of(const json& value)
{
    try
    {
        static_cast<void>(value.get<T>());
    }
    catch (const weft::error& refused)
    {
        CHECK(refused.kind() == weft::error_kind::invalid_argument);
        return refused.what();
    }
    return "accepted";
}

std::string pool_refusal(const char* text) { return refusal_of<weft::pool_options>(json::parse(text)); }
}  // namespace

TEST_CASE("real numbers are read from any number, and from nothing else")
{
    CHECK(parse<weft::resize_options>(R"({"scales": [2, 0.5]})") == weft::resize_options{.scales = {2, 0.5}});
    CHECK(refusal_of<weft::resize_options>(json::parse(R"({"scales": [1, true]})"))
          == "weft::resize_options: scales[1] must be a number, not true");
    CHECK(refusal_of<weft::resize_options>(json::parse(R"({"roi": 1})"))
          == "weft::resize_options: roi must be a list of numbers, not 1");
}

TEST_CASE("every field of every options struct is read and written under its own name")
{
    check_spelling(weft::pool_options{{3, 2}, {2, 1}, {0, 1, 2, 3}, {4, 5}, weft::auto_pad::same_lower, true, 1, true},
                   R"({"kernel_shape": [3, 2], "strides": [2, 1], "pads": [0, 1, 2, 3], "dilations": [4, 5],
                       "auto_pad": "SAME_LOWER", "ceil_mode": 1, "storage_order": 1, "count_include_pad": 1})");
    check_spelling(weft::norm_options{{1, 2}, 0.5}, R"({"axes": [1, 2], "epsilon": 0.5})");
    check_spelling(weft::yuv_options{weft::yuv_matrix::bt709, weft::yuv_range::full},
                   R"({"matrix": "bt709", "range": "full"})");
    check_spelling(
        weft::warp_options{{2, 3}, {0, 1}, weft::resize_mode::cubic, weft::pad_mode::edge, 1.5, true},
        R"({"sizes": [2, 3], "axes": [0, 1], "mode": "cubic", "border": "edge", "value": 1.5, "inverse": 1})");
    check_spelling(weft::sample_options{weft::resize_mode::nearest, weft::padding_mode::border, true},
                   R"({"mode": "nearest", "padding_mode": "border", "align_corners": 1})");
    check_spelling(weft::roi_options{{7, 7}, 0.25, 2, false},
                   R"({"sizes": [7, 7], "spatial_scale": 0.25, "sampling_ratio": 2, "aligned": 0})");
    check_spelling(weft::nms_options{0.5, 0.25, 9, true},
                   R"({"iou_threshold": 0.5, "score_threshold": 0.25, "max_count": 9, "centered": 1})");
    check_spelling(weft::blur_options{1.5, {0}, 0, weft::pad_mode::wrap},
                   R"({"sigma": 1.5, "axes": [0], "radius": 0, "border": "wrap"})");
    check_spelling(weft::cumsum_options{true, true}, R"({"exclusive": 1, "reverse": 1})");
    check_spelling(weft::resize_options{{4},
                                        {0.5},
                                        {-1},
                                        weft::resize_mode::cubic,
                                        true,
                                        weft::coordinate_transformation_mode::align_corners,
                                        -0.5,
                                        true,
                                        2.5,
                                        weft::keep_aspect_ratio_policy::not_smaller,
                                        weft::nearest_mode::ceil,
                                        {0.25, 1}},
                   R"({"sizes": [4], "scales": [0.5], "axes": [-1], "mode": "cubic", "antialias": 1,
                       "coordinate_transformation_mode": "align_corners", "cubic_coeff_a": -0.5, "exclude_outside": 1,
                       "extrapolation_value": 2.5, "keep_aspect_ratio_policy": "not_smaller", "nearest_mode": "ceil",
                       "roi": [0.25, 1.0]})");
    check_spelling(weft::patch_options{{1}, {2}, {3, 4}, {5}},
                   R"({"block_shape": [1], "strides": [2], "pads": [3, 4], "dilations": [5]})");
    check_spelling(weft::pad_options{{-1}, {2}, {3}, weft::pad_mode::wrap},
                   R"({"low": [-1], "high": [2], "interior": [3], "mode": "wrap"})");
    check_spelling(weft::gather_dims{{1}, {2}, {3}, 0, {5}, {6}, {7}},
                   R"({"offset_dims": [1], "collapsed_slice_dims": [2], "start_index_map": [3], "index_vector_dim": 0,
                       "slice_sizes": [5], "operand_batching_dims": [6], "start_indices_batching_dims": [7]})");
    check_spelling(weft::scatter_dims{{1}, {2}, {3}, 4, {5}, {6}},
                   R"({"update_window_dims": [1], "inserted_window_dims": [2], "scatter_dims_to_operand_dims": [3],
                       "index_vector_dim": 4, "input_batching_dims": [5], "scatter_indices_batching_dims": [6]})");
}

TEST_CASE("absent keys take their defaults, and defaults are not written")
{
    check_spelling(weft::pool_options{}, "{}");
    check_spelling(weft::patch_options{}, "{}");
    check_spelling(weft::cumsum_options{}, "{}");
    check_spelling(weft::pad_options{}, "{}");
    check_spelling(weft::gather_dims{}, "{}");
    check_spelling(weft::scatter_dims{}, "{}");
    check_spelling(weft::pool_options{.ceil_mode = true}, R"({"ceil_mode": 1})");
    check_spelling(weft::pool_options{.storage_order = 1}, R"({"storage_order": 1})");

    weft::pool_options reused{.kernel_shape = {2}, .ceil_mode = true};
    json::parse(R"({"strides": [3]})").get_to(reused);
    CHECK(reused == weft::pool_options{.strides = {3}});
}

TEST_CASE("flags may be booleans or 0 and 1")
{
    CHECK(parse<weft::pool_options>(R"({"ceil_mode": true, "storage_order": true, "count_include_pad": 0})")
          == weft::pool_options{.ceil_mode = true, .storage_order = 1});
    CHECK(parse<weft::pool_options>(R"({"ceil_mode": false, "storage_order": 0, "count_include_pad": 1})")
          == weft::pool_options{.count_include_pad = true});
}

TEST_CASE("enumerations are words")
{
    using weft::auto_pad, weft::bounds, weft::direction, weft::dtype, weft::order, weft::pad_mode;
    CHECK(json{auto_pad::not_set, auto_pad::same_upper, auto_pad::same_lower, auto_pad::valid}.dump()
          == R"(["NOTSET","SAME_UPPER","SAME_LOWER","VALID"])");
    CHECK(json{pad_mode::constant, pad_mode::edge, pad_mode::reflect, pad_mode::symmetric, pad_mode::wrap}.dump()
          == R"(["constant","edge","reflect","symmetric","wrap"])");
    CHECK(json{bounds::error, bounds::clamp, bounds::drop, bounds::trim}.dump()
          == R"(["error","clamp","drop","trim"])");
    check_spelling(order::row_major, R"("row_major")");
    check_spelling(order::column_major, R"("column_major")");
    check_spelling(direction::forward, R"("forward")");
    check_spelling(direction::backward, R"("backward")");
    check_spelling(weft::depth_mode::dcr, R"("DCR")");
    check_spelling(weft::depth_mode::crd, R"("CRD")");
    check_spelling(dtype::boolean, R"("bool")");
    check_spelling(dtype::complex128, R"("complex128")");
    CHECK_THROWS_WITH_AS(json(static_cast<bounds>(9)), "weft::bounds: 9 is not one of its values", weft::error);
}

TEST_CASE("words are read in any letter case")
{
    for (const char* word : {"same_upper", "SAME_UPPER", "Same_Upper"})
        CHECK(json(word).get<weft::auto_pad>() == weft::auto_pad::same_upper);
    for (const char* word : {"NOTSET", "notset", "NotSet"})
        CHECK(json(word).get<weft::auto_pad>() == weft::auto_pad::not_set);
    CHECK(parse<weft::pad_options>(R"({"mode": "REFLECT"})").mode == weft::pad_mode::reflect);
    CHECK(json("BFloat16").get<weft::dtype>() == weft::dtype::bfloat16);
}

TEST_CASE("dims hold any 64-bit integers, however many")
{
    check_spelling(weft::dims{}, "[]");
    check_spelling(weft::dims{INT64_MIN, INT64_MAX}, "[-9223372036854775808, 9223372036854775807]");
    check_spelling(weft::dims{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]");
    CHECK(refusal_of<weft::dims>(json::parse("[1, 9223372036854775808]"))
          == "weft::dims: the value[1] must be a 64-bit integer, not 9223372036854775808");
}

TEST_CASE("a whole number may be written as a real one, if that is exact")
{
    CHECK(parse<weft::dims>("[2.0, -3.0, -0.0, 1e3, 9007199254740991.0]")
          == weft::dims{2, -3, 0, 1000, 9007199254740991});
    CHECK(parse<weft::pool_options>(R"({"ceil_mode": 1.0, "storage_order": 0.0})")
          == weft::pool_options{.ceil_mode = true});
    CHECK(parse<weft::gather_dims>(R"({"index_vector_dim": 2.0})").index_vector_dim == 2);
    for (const std::string number : {"2.5", "1e-9", "9007199254740993.0", "-9223372036854775809", "1e300"})
        CHECK(refusal_of<weft::pad_options>(json::parse(R"({"low": [)" + number + "]}"))
                  .starts_with("weft::pad_options: low[0] must be a 64-bit integer, not "));
    CHECK(refusal_of<weft::dims>(json::array({std::numeric_limits<double>::quiet_NaN()})) != "accepted");
}

TEST_CASE("a wrong value is refused by its key")
{
    CHECK_THROWS_WITH_AS(json(weft::pool_options{.storage_order = 2}).clear(),
                         "weft::pool_options: storage_order must be 0 or 1, not 2", weft::error);
    CHECK(pool_refusal(R"({"ceil_mode": 2})") == "weft::pool_options: ceil_mode must be true, false, 0 or 1, not 2");
    CHECK(pool_refusal(R"({"ceil_mode": 0.5})")
          == "weft::pool_options: ceil_mode must be true, false, 0 or 1, not 0.5");
    CHECK(pool_refusal(R"({"storage_order": -1})")
          == "weft::pool_options: storage_order must be true, false, 0 or 1, not -1");
    CHECK(pool_refusal(R"({"auto_pad": "SAME"})")
          == R"(weft::pool_options: auto_pad must be one of NOTSET, SAME_UPPER, SAME_LOWER, VALID, not "SAME")");
    CHECK(pool_refusal(R"({"auto_pad": 1})")
          == "weft::pool_options: auto_pad must be one of NOTSET, SAME_UPPER, SAME_LOWER, VALID, not 1");
    CHECK(pool_refusal(R"({"strides": 2})") == "weft::pool_options: strides must be a list of integers, not 2");
    CHECK(pool_refusal(R"({"strides": null})") == "weft::pool_options: strides must be a list of integers, not null");
    CHECK(pool_refusal(R"({"pads": [1, 2.5]})") == "weft::pool_options: pads[1] must be a 64-bit integer, not 2.5");
    CHECK(pool_refusal(R"({"pads": [true]})") == "weft::pool_options: pads[0] must be a 64-bit integer, not true");
    CHECK(pool_refusal("[3, 3]") == "weft::pool_options: the value must be an object, not a list");
    CHECK(refusal_of<weft::gather_dims>(json::parse(R"({"index_vector_dim": {}})"))
          == "weft::gather_dims: index_vector_dim must be a 64-bit integer, not an object");
}

TEST_CASE("an unknown key is refused with the list of known ones")
{
    CHECK(refusal_of<weft::patch_options>(json::parse(R"({"stride": [2]})"))
          == R"(weft::patch_options: unknown key "stride"; the keys are block_shape, strides, pads, dilations)");
}

TEST_CASE("values that cannot be printed are still refused with a weft::error")
{
    const std::string nested = std::string(200'000, '[') + std::string(200'000, ']');
    CHECK(refusal_of<weft::dims>(json::parse(nested))
          == "weft::dims: the value[0] must be a 64-bit integer, not a list");
    CHECK(refusal_of<weft::order>(json("\xFF"))
          == "weft::order: the value must be one of row_major, column_major, not \"\xEF\xBF\xBD\"");
}

TEST_CASE("a refusal leaves the target as it was")
{
    weft::pool_options target{.dilations = {7}};
    CHECK_THROWS_AS(json::parse(R"({"dilations": [1], "strides": "two"})").get_to(target), weft::error);
    CHECK(target == weft::pool_options{.dilations = {7}});
}

TEST_CASE("ordered_json keeps the order of the fields")
{
    const weft::pad_options options{.low = {1}, .high = {2}};
    const nlohmann::ordered_json written = options;
    CHECK(written.dump() == R"({"low":[1],"high":[2]})");
    CHECK(written.get<weft::pad_options>() == options);
}
