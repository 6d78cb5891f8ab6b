// Drivers for reductions.
#include <complex>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
using reference::totalling;

/// The arguments of a reduction over a list of axes.
struct reduce_call
{
    reduce_call(trial& t, const element& type, content kind)
        : x(t.input("x", type, t.shape(t.rank(0, 5), type), kind)),
          axes(t.argument("axes", t.spelled(t.some_axes(x.rank()), x.rank()))),
          keeps_dims(t.option("keeps_dims", {false, true})),
          form(keeps_dims ? weft::keep_dims : weft::reduced_axes::drop)
    {
    }

    placed x;
    dims axes;
    bool keeps_dims;
    weft::reduced_axes form;
};

content contents_to_rank(trial& t)
{
    return t.option("content", {content::whole, content::bits, content::extremes, content::lowest, content::fractions});
}

template <totalling How, class X>
auto total_of(const X& x, const reduce_call& call)
{
    if constexpr (How == totalling::sum) return weft::sum(x, call.axes, call.form);
    else if constexpr (How == totalling::prod) return weft::prod(x, call.axes, call.form);
    else return weft::mean(x, call.axes, call.form);
}

template <totalling How, class Types>
void check_total(trial& t, const element& type, content kind)
{
    const reduce_call call(t, type, kind);
    Types::visit(type, [&]<class T>(std::type_identity<T>) {
        using total = decltype(total_of<How>(readable<T>(call.x), call))::value_type;
        const expectation expected = t.expect(
            [&] { return reference::total(call.x.read(), call.axes, call.keeps_dims, How, element_of<total>); },
            weft::infer::sum(call.x.shape, call.axes, call.form),
            How == totalling::mean || kind == content::fractions ? match::rounding : match::values);
        t.check(
            expected, element_of<total>, [&] { return copy_of(total_of<How>(readable<T>(call.x), call)); },
            [&](const placed& place) {
                const auto out = writable<total>(place);
                const auto x = readable<T>(call.x);
                if constexpr (How == totalling::sum) weft::sum_into(out, x, call.axes, call.form);
                else if constexpr (How == totalling::prod) weft::prod_into(out, x, call.axes, call.form);
                else weft::mean_into(out, x, call.axes, call.form);
            });
    });
}

content contents_to_add(trial& t, const element& type)
{
    if (type.is_integer) return content::bits;
    return t.option("content", {content::whole, content::fractions, content::fractions, content::unbounded});
}
}  // namespace

void sum(trial& t)
{
    using summed_types = types<float, std::uint8_t, std::int16_t, weft::float16, i64, std::complex<float>>;
    const element& type = summed_types::pick(t);
    check_total<totalling::sum, summed_types>(t, type, contents_to_add(t, type));
}

void prod(trial& t)
{
    using multiplied_types = types<float, std::int8_t, std::complex<float>, std::complex<double>>;
    const element& type = multiplied_types::pick(t);
    check_total<totalling::prod, multiplied_types>(t, type,
                                                   type.is_integer && t.one_in(2) ? content::bits : content::units);
}

void mean(trial& t)
{
    using averaged_types = types<float, std::uint8_t, double>;
    const element& type = averaged_types::pick(t);
    check_total<totalling::mean, averaged_types>(t, type, contents_to_add(t, type));
}

void sum_of_products(trial& t)
{
    const reduce_call call(t, element_of<float>, content::whole);
    dims shape = call.x.shape;
    for (i64& extent : shape) extent = t.one_in(3) ? 1 : extent;
    const placed y = t.input("y", element_of<float>, shape, content::units);
    const auto definition = [&] {
        tensor products = call.x.read();
        const tensor factors = reference::broadcast(y.read(), products.shape);
        for (i64 i = 0; i < products.count(); ++i)
            products.type->combine(combiner::multiply, products.at(i), factors.at(i));
        return reference::total(products, call.axes, call.keeps_dims, totalling::sum, element_of<float>);
    };
    const auto products = readable<float>(call.x) * readable<float>(y);
    t.check(
        t.expect(definition, weft::infer::sum(call.x.shape, call.axes, call.form), match::values), element_of<float>,
        [&] { return copy_of(weft::sum(products, call.axes, call.form)); },
        [&](const placed& out) { weft::sum_into(writable<float>(out), products, call.axes, call.form); });
}

void amax_and_amin(trial& t)
{
    using ordered_types = types<float, std::int8_t, std::uint16_t, weft::float16, std::uint64_t>;
    const element& type = ordered_types::pick(t);
    const bool greatest = t.option("greatest", {true, false});
    const reduce_call call(t, type, contents_to_rank(t));
    const expectation expected =
        t.expect([&] { return reference::extremum(call.x.read(), call.axes, call.keeps_dims, greatest); },
                 weft::infer::amax(call.x.shape, call.axes, call.form), match::values);
    ordered_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto x = readable<T>(call.x);
        t.check(
            expected, type,
            [&] {
                return copy_of(greatest ? weft::amax(x, call.axes, call.form) : weft::amin(x, call.axes, call.form));
            },
            [&](const placed& out) {
                if (greatest) weft::amax_into(writable<T>(out), x, call.axes, call.form);
                else weft::amin_into(writable<T>(out), x, call.axes, call.form);
            });
    });
}

void any_and_all(trial& t)
{
    using tested_types = types<bool, float>;
    const element& type = tested_types::pick(t);
    const bool of_all = t.option("all", {false, true});
    const reduce_call call(t, type, type.is_integer ? content::flags : content::extremes);
    const expectation expected =
        t.expect([&] { return reference::truth(call.x.read(), call.axes, call.keeps_dims, of_all); },
                 weft::infer::any(call.x.shape, call.axes, call.form));
    tested_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto x = readable<T>(call.x);
        t.check(
            expected, element_of<bool>,
            [&] { return copy_of(of_all ? weft::all(x, call.axes, call.form) : weft::any(x, call.axes, call.form)); },
            [&](const placed& out) {
                if (of_all) weft::all_into(writable<bool>(out), x, call.axes, call.form);
                else weft::any_into(writable<bool>(out), x, call.axes, call.form);
            });
    });
}

void argmax_and_argmin(trial& t)
{
    using ordered_types = types<float, std::int8_t, std::uint16_t, weft::float16, i64>;
    const element& type = ordered_types::pick(t);
    const bool greatest = t.option("greatest", {true, false});
    const weft::ties tie = t.option("ties", {weft::ties::first, weft::ties::last});
    const dims shape = t.shape(t.rank(1, 4), type);
    const placed input = t.input("x", type, shape, contents_to_rank(t));
    const i64 axis = t.argument("axis", t.spelled(t.below(shape.size()), shape.size()));
    const expectation expected = t.expect([&] { return reference::best_place(input.read(), axis, tie, greatest); },
                                          weft::infer::argmax(input.shape, axis, tie));
    ordered_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto x = readable<T>(input);
        t.check(
            expected, element_of<i64>,
            [&] { return copy_of(greatest ? weft::argmax(x, axis, tie) : weft::argmin(x, axis, tie)); },
            [&](const placed& out) {
                if (greatest) weft::argmax_into(writable<i64>(out), x, axis, tie);
                else weft::argmin_into(writable<i64>(out), x, axis, tie);
            });
    });
}
}  // namespace support::drive
