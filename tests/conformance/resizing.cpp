// Resizing and the adaptive pools.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
void resize(call& run)
{
    const auto options = run.attrs().options<weft::resize_options>();
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::resize(from, options); });
        else weft::resize_into(destination_like(run, x), x, options);
    });
}

void adaptive_average_pool(call& run)
{
    const auto sizes = run.attrs().get<weft::dims>("sizes");
    with_view<floats>(run.input(0), [&](const auto& x) {
        if (run.returning())
            keep_result(run, x, [&](const auto& from) { return weft::adaptive_average_pool(from, sizes); });
        else weft::adaptive_average_pool_into(destination_like(run, x), x, sizes);
    });
}

void adaptive_max_pool(call& run)
{
    const auto sizes = run.attrs().get<weft::dims>("sizes");
    with_view<reals>(run.input(0), [&](const auto& x) {
        if (run.returning())
            keep_result(run, x, [&](const auto& from) { return weft::adaptive_max_pool(from, sizes); });
        else weft::adaptive_max_pool_into(destination_like(run, x), x, sizes);
    });
}
}  // namespace

void add_resizing(operations& table)
{
    table.insert({{"resize", resize},
                  {"adaptive_average_pool", adaptive_average_pool},
                  {"adaptive_max_pool", adaptive_max_pool}});
}
}  // namespace conformance
