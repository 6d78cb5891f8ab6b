// Drivers for sorting, searching and the distinct elements.
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
using sorted_types = types<float, std::uint8_t, weft::float16, i64, double>;

content keys_for(trial& t)
{
    return t.option("content", {content::bits, content::whole, content::extremes, content::lowest});
}
}  // namespace

void sort(trial& t)
{
    const element& type = sorted_types::pick(t);
    const dims shape = t.shape(t.rank(1, 4), type);
    const placed x = t.input("x", type, shape, keys_for(t));
    const i64 axis = t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const weft::sorting order = t.option("order", {weft::sorting::ascending, weft::sorting::descending});
    const bool of_values = t.option("values", {false, true});
    const auto expected_result = [&] {
        const auto [values, indices] = reference::sorted(x.read(), axis, order);
        return of_values ? values : indices;
    };
    const expectation expected = t.expect(expected_result, of_values ? weft::infer::sort(x.shape, axis, order)
                                                                     : weft::infer::argsort(x.shape, axis, order));
    sorted_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto from = readable<T>(x);
        t.check(
            expected, of_values ? type : element_of<i64>,
            [&] {
                return of_values ? copy_of(weft::sort(from, axis, order)) : copy_of(weft::argsort(from, axis, order));
            },
            [&](const placed& out) {
                if (of_values) weft::sort_into(writable<T>(out), from, axis, order);
                else weft::argsort_into(writable<i64>(out), from, axis, order);
            });
    });
}

void searchsorted(trial& t)
{
    const element& type = sorted_types::pick(t);
    const content kind = keys_for(t);
    const dims shape = t.shape(t.rank(0, 3), type);
    dims tables = shape.empty() || t.one_in(2) ? t.shape(1, type) : shape;
    if (tables.size() > 1) tables.back() = t.between(0, 2 * tables.back());

    // As an operand, the table has no elements that share an address, and so stays sorted.
    const placed table = t.operand(type, tables);
    const placed values = t.input("values", type, t.spoiled_shape(shape), kind);
    table.write(reference::sorted(random_tensor(t, type, tables, kind), -1, weft::sorting::ascending).first);
    const weft::side which = t.option("side", {weft::side::left, weft::side::right});
    const expectation expected = t.expect([&] { return reference::searchsorted(table.read(), values.read(), which); },
                                          weft::infer::searchsorted(table.shape, values.shape, which));
    sorted_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, element_of<i64>,
            [&] { return copy_of(weft::searchsorted(readable<T>(table), readable<T>(values), which)); },
            [&](const placed& out) {
                weft::searchsorted_into(writable<i64>(out), readable<T>(table), readable<T>(values), which);
            });
    });
}

void unique(trial& t)
{
    const element& type = sorted_types::pick(t);
    const dims shape = t.shape(t.rank(0, 4), type);
    const placed x = t.input("x", type, shape, keys_for(t));
    const auto want = reference::unique(x.read());
    sorted_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto [values, indices, inverse, counts] = weft::unique(readable<T>(x));
        t.check_equal(copy_of(values), want[0]);
        t.check_equal(copy_of(indices), want[1]);
        t.check_equal(copy_of(inverse), want[2]);
        t.check_equal(copy_of(counts), want[3]);
    });
}
}  // namespace support::drive
