// top_k, bottom_k, cumsum, cumprod and nonzero.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t;

void top_or_bottom_k(call& run)
{
    const auto k = run.attrs().get<int64_t>("k");
    const auto axis = run.attrs().get<int64_t>("axis");
    const bool greatest = run.op() == "top_k";
    with_view<ordered>(run.input(0), [&](const auto& x) {
        if (run.returning())
            return keep_result(run, x, [&](const auto& from) {
                return greatest ? weft::top_k(from, k, axis) : weft::bottom_k(from, k, axis);
            });
        const auto values = destination_like(run, x);
        const auto indices = view_of<int64_t>(run.destination(weft::dtype::int64));
        if (greatest) weft::top_k_into(values, indices, x, k, axis);
        else weft::bottom_k_into(values, indices, x, k, axis);
    });
}

void running(call& run, const auto& returning, const auto& into)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    call_forms<any_type>(run, returning, into, axis, run.attrs().options<weft::cumsum_options>());
}

void nonzero(call& run)
{
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::nonzero(from); });
        else weft::nonzero_into(view_of<int64_t>(run.destination(weft::dtype::int64)), x);
    });
}
}  // namespace

void add_scans(operations& table)
{
    table.insert({{"top_k", top_or_bottom_k}, {"bottom_k", top_or_bottom_k}, {"nonzero", nonzero}});
    table["cumsum"] = [](call& run) { running(run, WEFT_FORMS(cumsum)); };
    table["cumprod"] = [](call& run) { running(run, WEFT_FORMS(cumprod)); };
}
}  // namespace conformance
