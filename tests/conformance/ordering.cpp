// Sorting and searching.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
void in_order(call& run, const auto& returning, const auto& into)
{
    const auto axis = run.attrs().get<std::int64_t>("axis");
    call_forms<ordered>(run, returning, into, axis,
                        run.attrs().find<weft::sorting>("order").value_or(weft::sorting::ascending));
}

void searchsorted(call& run)
{
    const auto which = run.attrs().find<weft::side>("side").value_or(weft::side::left);
    with_view<ordered>(run.input(0), [&](const auto& sorted) {
        const auto values = input_like(run, 1, sorted);
        if (run.returning())
            keep_result(run, sorted, [&](const auto& from) { return weft::searchsorted(from, values, which); });
        else weft::searchsorted_into(view_of<std::int64_t>(run.destination(weft::dtype::int64)), sorted, values, which);
    });
}

/// It has only the returning form.
void unique(call& run)
{
    with_view<ordered>(run.input(0), [&](const auto& x) {
        const auto found = weft::unique(x);
        keep(run, found.values);
        const std::array others{&found.indices, &found.inverse, &found.counts};
        for (std::size_t i = 0; i < others.size() && i + 1 < run.expected_count(); ++i) keep(run, *others[i]);
    });
}
}  // namespace

void add_ordering(operations& table)
{
    table["sort"] = [](call& run) { in_order(run, WEFT_FORMS(sort)); };
    table["argsort"] = [](call& run) { in_order(run, WEFT_FORMS(argsort)); };
    table["searchsorted"] = searchsorted;
    table["unique"] = unique;
}
}  // namespace conformance
