// Drivers for the copy engine and the lazy operations.
#include <algorithm>
#include <vector>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/view_chain.hpp"

namespace support::drive
{
void copy(trial& t)
{
    const element& type = moved_types::pick(t);
    const dims shape = t.shape(t.rank(0, 5), type);
    const placed x = t.input("x", type, t.spoiled_shape(t.one_in(3) ? narrowed(t, shape) : shape));
    const placed out = t.destination(type, shape);
    const expectation whole{.want = x.read()};
    dims kept = x.shape;
    while (kept.size() > shape.size() && kept[0] == 1) kept = part(kept, 1, kept.size());
    const expectation spread =
        t.expect([&] { return reference::written_to(x.read(), shape); }, weft::infer::broadcast(kept, shape));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        if (t.one_in(3)) t.check_result(whole, [&] { return copy_of(weft::eval(readable<T>(x))); });
        t.check_write(spread, out, [&] { weft::assign(writable<T>(out), readable<T>(x)); });
    });
}

void view_chain(trial& t)
{
    const placed x = t.input("x", element_of<float>, t.shape(t.rank(0, 4), element_of<float>));
    const chained last = random_chain(t, x, t.between(1, t.is_large() ? 2 : 6));
    const expectation expected{.want = last.values};
    t.check_result(expected, [&] { return copy_of(xt::xarray<float>(last.view)); });
    if (!t.is_large())
    {
        const std::vector<float> walked(last.view.begin(), last.view.end());
        t.check_that(walked.size() == to_size(last.values.count())
                         && std::ranges::equal(std::as_bytes(std::span(walked)), last.values.bytes),
                     "iterating over the view gives other values");
    }
    const placed out = t.destination(element_of<float>, last.values.shape);
    t.check_write(expected, out, [&] { writable<float>(out) = last.view; });
}

void split_and_unstack(trial& t)
{
    const placed x = t.input("x", element_of<float>, t.shape(t.rank(1, 4), element_of<float>));
    const std::size_t a = t.below(x.rank());
    const i64 axis = t.argument("axis", t.spelled(a, x.rank()));
    const bool unstacking = t.option("unstack", {false, true});
    dims sizes{x.shape[a]};
    for (i64 cuts = t.between(0, 3); cuts > 0; --cuts)
    {
        const i64 cut = t.between(0, sizes.back());
        sizes.back() -= cut;
        sizes.push_back(cut);
    }
    sizes = t.argument("sizes", sizes);

    const auto rule = unstacking ? weft::infer::unstack(x.shape, axis) : weft::infer::split(x.shape, sizes, axis);
    const auto call = [&] {
        return unstacking ? weft::unstack(readable<float>(x), axis) : weft::split(readable<float>(x), sizes, axis);
    };
    std::vector<tensor> want;
    try
    {
        want = unstacking ? reference::unstack(x.read(), axis) : reference::split(x.read(), sizes, axis);
    }
    catch (const refused&)
    {
        t.check_that(!rule, "the shape rule accepts an invalid call");
        return t.check_refused(rule.error(), [&] { call(); });
    }
    const auto parts = call();
    t.check_that(rule && rule->size() == want.size() && parts.size() == want.size(), "the number of parts is wrong");
    for (std::size_t i = 0; i < want.size(); ++i)
    {
        t.check_that((*rule)[i] == want[i].shape, "the shape rule gives a part the wrong shape");
        t.check_equal(elements_of(parts[i]).read(), want[i]);
    }
}
}  // namespace support::drive
