// Drivers for top_k, bottom_k, cumsum, cumprod and nonzero.
#include <algorithm>
#include <complex>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
void top_k(trial& t)
{
    using ranked_types = types<float, std::uint8_t, weft::float16, i64>;
    const element& type = ranked_types::pick(t);
    const dims full = t.shape(t.rank(1, 4), type);
    const content kind = t.option("content", {content::bits, content::whole, content::extremes, content::lowest});
    const placed x = t.input("x", type, full, kind);
    const std::size_t along = t.below(x.rank());
    const i64 axis = t.argument("axis", t.spelled(along, x.rank()));
    const i64 most = std::min(full[along], t.among<i64>({4, 20, full[along]}));
    const i64 k = t.argument("k", t.between(t.one_in(20) ? 0 : std::min<i64>(most, 1), most));
    const bool greatest = t.option("greatest", {true, false});

    // A check follows one result, so the other goes to a spare tensor.
    const bool of_values = t.option("values", {false, true});
    const auto expected_result = [&] {
        const auto [values, indices] = reference::top_k(x.read(), k, axis, greatest);
        return of_values ? values : indices;
    };
    const expectation expected = t.expect(expected_result, greatest ? weft::infer::top_k(x.shape, k, axis)
                                                                    : weft::infer::bottom_k(x.shape, k, axis));
    const dims shape = expected.want ? expected.want->shape : dims{2};
    const placed spare(of_values ? element_of<i64> : type, shape, writable_strides(t, shape), fence::none);
    ranked_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto source = readable<T>(x);
        const auto returning = [&] {
            const auto [values, indices] = greatest ? weft::top_k(source, k, axis) : weft::bottom_k(source, k, axis);
            return of_values ? copy_of(values) : copy_of(indices);
        };
        t.check(expected, of_values ? type : element_of<i64>, returning, [&](const placed& out) {
            const auto values = writable<T>(of_values ? out : spare);
            const auto indices = writable<i64>(of_values ? spare : out);
            if (greatest) weft::top_k_into(values, indices, source, k, axis);
            else weft::bottom_k_into(values, indices, source, k, axis);
        });
    });
}

void cumsum(trial& t)
{
    using summed_types = types<float, std::int8_t, weft::float16, i64, std::complex<double>>;
    const element& type = summed_types::pick(t);
    const dims shape = t.shape(t.rank(1, 4), type);

    // The error of a running sum grows with its length, so only short lines are given sums that round.
    const bool rounds = !type.is_integer && *std::max_element(shape.begin(), shape.end()) <= 512 && t.one_in(3);
    const content exact = type.is_integer ? content::bits : t.option("content", {content::whole, content::unbounded});
    const placed x = t.input("x", type, shape, rounds ? content::fractions : exact);
    const i64 axis = t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const weft::cumsum_options options{t.option("exclusive", {false, true}), t.option("reverse", {false, true})};
    const expectation expected =
        t.expect([&] { return reference::running(x.read(), axis, options); },
                 weft::infer::cumsum(x.shape, axis, options), rounds ? match::rounding : match::values);
    summed_types::visit(type, [&]<class T>(std::type_identity<T>) {
        using total = std::conditional_t<std::is_integral_v<T>, i64, T>;
        t.check(
            expected, element_of<total>, [&] { return copy_of(weft::cumsum(readable<T>(x), axis, options)); },
            [&](const placed& out) { weft::cumsum_into(writable<total>(out), readable<T>(x), axis, options); });
    });
}

void cumprod(trial& t)
{
    using multiplied_types = types<float, std::int8_t, weft::float16, std::complex<double>>;
    const element& type = multiplied_types::pick(t);
    const placed x = t.input("x", type, t.shape(t.rank(1, 4), type), type.is_integer ? content::bits : content::units);
    const i64 axis = t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const weft::cumsum_options options{t.option("exclusive", {false, true}), t.option("reverse", {false, true})};
    const expectation expected =
        t.expect([&] { return reference::running(x.read(), axis, options, reference::totalling::prod); },
                 weft::infer::cumprod(x.shape, axis, options), match::values);
    multiplied_types::visit(type, [&]<class T>(std::type_identity<T>) {
        using total = std::conditional_t<std::is_integral_v<T>, i64, T>;
        t.check(
            expected, element_of<total>, [&] { return copy_of(weft::cumprod(readable<T>(x), axis, options)); },
            [&](const placed& out) { weft::cumprod_into(writable<total>(out), readable<T>(x), axis, options); });
    });
}

void nonzero(trial& t)
{
    using tested_types = types<bool, float, i64, std::complex<double>>;
    const element& type = tested_types::pick(t);
    const dims shape = t.shape(t.rank(0, 4), type, 2);
    const bool is_mask = &type == &element_of<bool> || t.one_in(2);
    tensor values = random_tensor(t, type, shape, is_mask ? content::whole : content::extremes);
    if (is_mask)
    {
        const tensor flags = random_tensor(t, element_of<bool>, shape, content::flags);
        for (i64 i = 0; i < flags.count(); ++i) type.store(values.at(i), element_of<bool>.load(flags.at(i)));
    }
    const placed x = t.input("x", values);
    const tensor want = reference::nonzero(x.read());
    const expectation expected = t.expect([&] { return tensor(want); }, weft::infer::nonzero(x.shape, want.shape[1]));
    tested_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, element_of<i64>, [&] { return copy_of(weft::nonzero(readable<T>(x))); },
            [&](const placed& out) { weft::nonzero_into(writable<i64>(out), readable<T>(x)); });
    });
}
}  // namespace support::drive
