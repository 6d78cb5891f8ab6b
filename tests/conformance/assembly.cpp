// The operations that build a tensor from boxes of others.
#include <vector>

#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t, weft::dims;

/// As views, or as pipelines.
template <class X>
std::vector<X> all_inputs(call& run, const X& /*first*/)
{
    std::vector<X> parts;
    parts.reserve(run.input_count());
    for (std::size_t i = 0; i < run.input_count(); ++i)
        parts.emplace_back(view_of<const typename X::value_type>(run.input(i)));
    return parts;
}

void concatenate(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning())
            keep_result(run, x, [&](const auto& first) { return weft::concatenate(all_inputs(run, first), axis); });
        else weft::concatenate_into(destination_like(run, x), all_inputs(run, x), axis);
    });
}

void stack(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning())
            keep_result(run, x, [&](const auto& first) { return weft::stack(all_inputs(run, first), axis); });
        else weft::stack_into(destination_like(run, x), all_inputs(run, x), axis);
    });
}

void tile(call& run)
{
    const auto reps = run.attrs().get<dims>("reps");
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::tile(from, reps); });
        else weft::tile_into(destination_like(run, x), x, reps);
    });
}

void repeat_by(call& run, const auto& counts)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::repeat(from, counts, axis); });
        else weft::repeat_into(destination_like(run, x), x, counts, axis);
    });
}

void repeat(call& run)
{
    if (run.attrs().has("counts")) repeat_by(run, run.attrs().get<dims>("counts"));
    else repeat_by(run, run.attrs().get<int64_t>("count"));
}

void roll(call& run)
{
    const auto shifts = run.attrs().get<dims>("shifts");
    const auto axes = run.attrs().get<dims>("axes");
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::roll(from, shifts, axes); });
        else weft::roll_into(destination_like(run, x), x, shifts, axes);
    });
}

void pad(call& run)
{
    const auto options = run.attrs().options<weft::pad_options>();
    with_view(run.input(0), [&](const auto& x) {
        const auto value = *input_like(run, 1, x).origin();
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::pad(from, options, value); });
        else weft::pad_into(destination_like(run, x), x, options, value);
    });
}
}  // namespace

void add_assembly(operations& table)
{
    table.insert({{"concatenate", concatenate},
                  {"stack", stack},
                  {"tile", tile},
                  {"repeat", repeat},
                  {"roll", roll},
                  {"pad", pad}});
}
}  // namespace conformance
