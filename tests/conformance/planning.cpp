#include "conformance/planning.hpp"

#include <cstdint>

#include <weft/infer/pool_cost.hpp>
#include <weft/infer/pool_partition.hpp>
#include <weft/interop/json.hpp>

namespace conformance
{
namespace
{
using nlohmann::json, weft::dims;

json pool_plan(attributes& given)
{
    const auto shape = given.get<dims>("input_shape");
    const auto rate = given.find<double>("compares_per_cycle").value_or(1);
    const auto options = given.options<weft::pool_options>();
    const dims output_shape = weft::infer::max_pool(shape, options).value();
    const weft::pool_work work = weft::infer::pool_cost(shape, options).value();
    return {{"output_shape", output_shape},
            {"compares", work.compares},
            {"elements_read", work.elements_read},
            {"elements_written", work.elements_written},
            {"cycles", work.cycles(rate)}};
}

json pool_input_shape(attributes& given)
{
    const auto shape = given.get<dims>("output_shape");
    return {{"input_shape", weft::infer::pool_input_shape(shape, given.options<weft::pool_options>()).value()}};
}

json pool_partition(attributes& given)
{
    const auto shape = given.get<dims>("input_shape");
    const auto parts = given.get<std::int64_t>("parts");
    json tiles = json::array();
    for (const auto& tile : weft::infer::pool_partition(shape, given.options<weft::pool_options>(), parts).value())
        tiles.push_back({{"input_offset", tile.input_offset},
                         {"input_shape", tile.input_shape},
                         {"output_offset", tile.output_offset},
                         {"output_shape", tile.output_shape}});
    return {{"tiles", tiles}};
}

json pool_for_ratio(attributes& given)
{
    const weft::pool_options options =
        weft::infer::pool_for_ratio(given.get<dims>("shape"), given.get<weft::direction>("direction"),
                                    given.get<double>("ratio"))
            .value();
    const dims pads = options.pads.empty() ? dims::filled(2 * options.kernel_shape.size(), 0) : options.pads;
    return {{"kernel_shape", options.kernel_shape}, {"pads", pads}};
}
}  // namespace

planners all_planners()
{
    return {{"pool_plan", pool_plan},
            {"pool_input_shape", pool_input_shape},
            {"pool_partition", pool_partition},
            {"pool_for_ratio", pool_for_ratio}};
}
}  // namespace conformance
