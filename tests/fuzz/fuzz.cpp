// The libFuzzer target. An input's bytes are the choices of one trial: the operation, its shapes, strides, attributes
// and indices. References give up past a few million elements, which bounds memory well under libFuzzer's own cap.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <fuzzer/FuzzedDataProvider.h>

#include <weft/interop/json.hpp>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/stale_memory.hpp"
#include "support/typed.hpp"

namespace support
{
namespace
{
class fuzzed_choices final : public choices
{
public:
    fuzzed_choices(const std::uint8_t* data, std::size_t size) : input_(data, size) {}

    std::size_t below(std::size_t count) override { return input_.ConsumeIntegralInRange<std::size_t>(0, count - 1); }

private:
    FuzzedDataProvider input_;
};

nlohmann::json random_json(trial& t, int depth = 0)
{
    switch (t.below(depth < 2 ? 9 : 7))
    {
    case 0:
    case 1: return t.argument("number", t.between(0, 3));
    case 2: return t.one_in(2);
    case 3: return t.among({"VALID", "same_upper", "SAME_LOWER", "NOTSET", "SAME", "reflect", "wrap", "", "{}"});
    case 4: return t.among({1.0, 1.5, -1e300});
    case 5: return t.one_in(2) ? nlohmann::json() : nlohmann::json(UINT64_MAX);
    case 6: return t.argument("list", t.list(t.among<std::size_t>({2, 4, 1, 0, 70}), 1, 3));
    case 7: return nlohmann::json::array({random_json(t, depth + 1), random_json(t, depth + 1)});
    default: return nlohmann::json::object({{"strides", random_json(t, depth + 1)}});
    }
}

/// Reads options from an object with these keys. What is accepted must survive a round trip; what is not, must leave
/// the options as they were.
template <class Options>
Options read_options(trial& t, std::initializer_list<const char*> keys)
{
    nlohmann::json object = t.one_in(20) ? random_json(t) : nlohmann::json::object();
    for (std::size_t left = object.is_object() ? t.below(5) : 0; left > 0; --left)
    {
        const char* const key = t.one_in(20) ? "unknown" : t.among(keys);
        object[key] = random_json(t);
    }
    t.note(object.dump());
    Options options;
    try
    {
        object.get_to(options);
    }
    catch (const weft::error&)
    {
        t.check_that(options == Options{}, "a refused read changed its target");
    }
    t.check_that(nlohmann::json::parse(nlohmann::json(options).dump()).get<Options>() == options,
                 "a round trip changed the options");
    return options;
}

void json_options(trial& t)
{
    read_options<weft::pad_options>(t, {"low", "high", "interior", "mode"});
    read_options<weft::cumsum_options>(t, {"exclusive", "reverse"});
    read_options<weft::norm_options>(t, {"axes", "epsilon"});
    read_options<weft::yuv_options>(t, {"matrix", "range"});
    read_options<weft::warp_options>(t, {"sizes", "axes", "mode", "border", "value", "inverse"});
    read_options<weft::sample_options>(t, {"mode", "padding_mode", "align_corners"});
    read_options<weft::roi_options>(t, {"sizes", "spatial_scale", "sampling_ratio", "aligned"});
    read_options<weft::nms_options>(t, {"iou_threshold", "score_threshold", "max_count", "centered"});
    read_options<weft::blur_options>(t, {"sigma", "axes", "radius", "border"});
    read_options<weft::resize_options>(t, {"sizes", "scales", "axes", "mode", "antialias",
                                           "coordinate_transformation_mode", "cubic_coeff_a", "exclude_outside",
                                           "extrapolation_value", "keep_aspect_ratio_policy", "nearest_mode", "roi"});
    read_options<weft::patch_options>(t, {"block_shape", "strides", "pads", "dilations"});
    read_options<weft::gather_dims>(t, {"offset_dims", "collapsed_slice_dims", "start_index_map", "index_vector_dim",
                                        "slice_sizes", "operand_batching_dims", "start_indices_batching_dims"});
    read_options<weft::scatter_dims>(t, {"update_window_dims", "inserted_window_dims", "scatter_dims_to_operand_dims",
                                         "index_vector_dim", "input_batching_dims", "scatter_indices_batching_dims"});
}

void pool_from_json(trial& t)
{
    const auto options =
        read_options<weft::pool_options>(t, {"kernel_shape", "strides", "pads", "dilations", "auto_pad", "ceil_mode",
                                             "storage_order", "count_include_pad"});
    const placed x = t.input("x", element_of<float>, {1, 2, 5, 6});
    const weft::result<dims> rule = weft::infer::max_pool(x.shape, options);
    if (!rule && rule.error().kind() == weft::error_kind::too_large) return;
    const expectation expected =
        t.expect([&] { return reference::max_pool(x.read(), options).first; }, rule, match::values);
    t.check_result(expected, [&] { return copy_of(weft::max_pool(readable<float>(x), options)); });
}

constexpr auto others = std::to_array<drive::named>({{"split_and_unstack", drive::split_and_unstack},
                                                     {"unique", drive::unique},
                                                     {"nms", drive::nms},
                                                     {"pool_cost", drive::pool_cost},
                                                     {"pool_input_shape", drive::pool_input_shape},
                                                     {"pool_partition", drive::pool_partition},
                                                     {"pipeline_chain", drive::pipeline_chain},
                                                     {"prepared_chain", drive::prepared_chain},
                                                     {"json_options", json_options},
                                                     {"pool_from_json", pool_from_json}});
}  // namespace
}  // namespace support

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using support::drive::writing;
    support::fuzzed_choices source(data, size);
    const std::size_t number = source.below(writing.size() + support::others.size());
    const auto& operation = number < writing.size() ? writing.at(number) : support::others.at(number - writing.size());
    // Masked vector loads and stores escape AddressSanitizer, but not a protected page.
    const support::settings limits{
        .bytes = source.among({512, 512, 4096, 16384}), .hostile = !source.one_in(4), .fenced = source.one_in(4)};
    support::tally outcome;
    support::trial one(source, limits, outcome);
    try
    {
        operation.run(one);
    }
    catch (const support::mismatch& fault)
    {
        std::fprintf(stderr, "%s: %s\n", operation.name, fault.what());
        std::abort();
    }
    return 0;
}
