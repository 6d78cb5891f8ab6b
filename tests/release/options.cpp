// Guards release 0.1.0. Never edit this file: if it fails, the change that made it fail breaks existing programs.
//
// options_v1.json is format version 1 of the JSON options, as that release wrote them from the values below.

#include <weft/interop/json.hpp>

#include <fstream>
#include <vector>

#include <doctest/doctest.h>

namespace
{
/// Calls `visit(key, values)` for each list in the file.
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
}  // namespace

TEST_CASE("0.1.0: JSON options are read and written as they were")
{
    const auto file = nlohmann::json::parse(std::ifstream(WEFT_OPTIONS_V1));
    REQUIRE(file.at("format_version").get<int>() == 1);
    each_list([&]<class T>(const std::string& key, const std::vector<T>& expected) {
        CAPTURE(key);
        CHECK((file.at(key).get<std::vector<T>>() == expected));
        CHECK(nlohmann::json(expected).dump() == file.at(key).dump());
    });
}
