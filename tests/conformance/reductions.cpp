// Reductions.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
template <auto Accepted = any_type>
void over_axes(call& run, const auto& returning, const auto& into)
{
    const auto [axes, form] = axes_and_form(run);
    call_forms<Accepted>(run, returning, into, axes, form);
}

void along_axis(call& run, const auto& returning, const auto& into)
{
    const auto axis = run.attrs().get<std::int64_t>("axis");
    call_forms<ordered>(run, returning, into, axis, run.attrs().find<weft::ties>("ties").value_or(weft::ties::first));
}

constexpr bool truth_values(weft::dtype type) { return type == weft::dtype::boolean || type == weft::dtype::float32; }
}  // namespace

void add_reductions(operations& table)
{
    table["sum"] = [](call& run) { over_axes(run, WEFT_FORMS(sum)); };
    table["prod"] = [](call& run) { over_axes(run, WEFT_FORMS(prod)); };
    table["mean"] = [](call& run) { over_axes(run, WEFT_FORMS(mean)); };
    table["amax"] = [](call& run) { over_axes<ordered>(run, WEFT_FORMS(amax)); };
    table["amin"] = [](call& run) { over_axes<ordered>(run, WEFT_FORMS(amin)); };
    table["any"] = [](call& run) { over_axes<truth_values>(run, WEFT_FORMS(any)); };
    table["all"] = [](call& run) { over_axes<truth_values>(run, WEFT_FORMS(all)); };
    table["argmax"] = [](call& run) { along_axis(run, WEFT_FORMS(argmax)); };
    table["argmin"] = [](call& run) { along_axis(run, WEFT_FORMS(argmin)); };
}
}  // namespace conformance
