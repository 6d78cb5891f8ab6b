// Reductions.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
/// `returning` and `into` pass their arguments on to the two forms of an operation.
template <auto Accepted>
void reduce_with(call& run, const auto& returning, const auto& into, const auto&... arguments)
{
    with_view<Accepted>(run.input(0), [&](const auto& x) {
        using result = decltype(returning(x, arguments...))::value_type;
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return returning(from, arguments...); });
        else into(view_of<result>(run.destination(weft::dtype_of<result>)), x, arguments...);
    });
}

template <auto Accepted = any_type>
void over_axes(call& run, const auto& returning, const auto& into)
{
    // Choosing among the spellings here saves compiling each call for all of them.
    using axes_or_all = weft::detail::axes_or_all;
    const auto form = run.attrs().find<bool>("keep_dims").value_or(false) ? weft::keep_dims : weft::reduced_axes::drop;
    const auto axes = run.attrs().find<weft::dims>("axes");
    reduce_with<Accepted>(run, returning, into, axes ? axes_or_all(*axes) : axes_or_all(form), form);
}

void along_axis(call& run, const auto& returning, const auto& into)
{
    const auto axis = run.attrs().get<std::int64_t>("axis");
    reduce_with<ordered>(run, returning, into, axis, run.attrs().find<weft::ties>("ties").value_or(weft::ties::first));
}

constexpr bool truth_values(weft::dtype type) { return type == weft::dtype::boolean || type == weft::dtype::float32; }
}  // namespace

#define WEFT_FORMS(name)                                                                                               \
    [](const auto&... given) { return weft::name(given...); }, [](const auto&... given) { weft::name##_into(given...); }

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

#undef WEFT_FORMS
}  // namespace conformance
