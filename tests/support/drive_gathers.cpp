// Drivers for the operations that read by index.
#include <algorithm>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
/// Every element size goes with int64 indices, and float elements go with the `Indices` too.
template <class... Indices>
struct gathered_types
{
    explicit gathered_types(choices& source)
        : index(source.wanted_width() == 0 && source.one_in(3) ? types<Indices...>::pick(source) : element_of<i64>),
          value(&index == &element_of<i64> ? moved_types::pick(source) : element_of<float>)
    {
    }

    template <class F>
    void visit(const F& f) const
    {
        if (&index == &element_of<i64>)
            moved_types::visit(value, [&](auto type) { f(type, std::type_identity<i64>{}); });
        else types<Indices...>::visit(index, [&](auto type) { f(std::type_identity<float>{}, type); });
    }

    const element& index;
    const element& value;
};
}  // namespace

void gather(trial& t)
{
    const gathered_types<std::int32_t, std::uint64_t, float> chosen(t);
    const indexing shapes = random_indexing(t, chosen.value);
    const weft::gather_dims& numbers = shapes.numbers;
    const placed x = t.input("x", chosen.value, t.spoiled_shape(shapes.operand));
    const placed indices =
        t.indices(chosen.index, t.spoiled_shape(shapes.indices), shapes.starts, shapes.vector_axis, t.one_in(2), false);
    const expectation expected = t.expect([&] { return reference::gather(x.read(), indices.read(), numbers); },
                                          weft::infer::gather(x.shape, indices.shape, numbers));
    chosen.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>) {
        t.check(
            expected, chosen.value,
            [&] { return copy_of(weft::gather(readable<T>(x), readable<I>(indices), numbers)); },
            [&](const placed& out) {
                weft::gather_into(writable<T>(out), readable<T>(x), readable<I>(indices), numbers);
            });
    });
}

void take(trial& t)
{
    const gathered_types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                         std::uint64_t, float, double>
        chosen(t);
    const lookup shapes = random_take(t, chosen.value);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.input("x", chosen.value, shapes.operand);
    const placed indices =
        t.indices(chosen.index, shapes.indices, {x.shape[shapes.axis]}, shapes.indices.size(), should_stray(t, bounds));
    const i64 axis = t.argument("axis", t.spelled(shapes.axis, x.rank()));
    const expectation expected = t.expect([&] { return reference::take(x.read(), indices.read(), axis, bounds); },
                                          weft::infer::take(x.shape, indices.shape, axis));
    chosen.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>) {
        t.check(
            expected, chosen.value,
            [&] { return copy_of(weft::take(readable<T>(x), readable<I>(indices), axis, bounds)); },
            [&](const placed& out) {
                weft::take_into(writable<T>(out), readable<T>(x), readable<I>(indices), axis, bounds);
            });
    });
}

void take_along_axis(trial& t)
{
    const gathered_types<std::int32_t> chosen(t);
    const lookup shapes = random_along_axis(t, chosen.value, true);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.input("x", chosen.value, shapes.operand);
    const placed indices =
        t.indices(chosen.index, t.spoiled_shape(shapes.indices), {x.shape[shapes.axis]}, 0, should_stray(t, bounds));
    const i64 axis = t.argument("axis", t.spelled(shapes.axis, x.rank()));
    const expectation expected =
        t.expect([&] { return reference::take_along_axis(x.read(), indices.read(), axis, bounds); },
                 weft::infer::take_along_axis(x.shape, indices.shape, axis));
    chosen.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>) {
        t.check(
            expected, chosen.value,
            [&] { return copy_of(weft::take_along_axis(readable<T>(x), readable<I>(indices), axis, bounds)); },
            [&](const placed& out) {
                weft::take_along_axis_into(writable<T>(out), readable<T>(x), readable<I>(indices), axis, bounds);
            });
    });
}

void gather_nd(trial& t)
{
    const gathered_types<std::int32_t> chosen(t);
    const lookup shapes = random_nd(t, chosen.value, true);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.input("x", chosen.value, shapes.operand);
    const dims indexed = part(x.shape, shapes.axis, shapes.axis + to_size(shapes.indices.back()));
    const placed indices = t.indices(chosen.index, t.spoiled_shape(shapes.indices), indexed, shapes.indices.size() - 1,
                                     should_stray(t, bounds));
    const i64 batch = t.argument("batch_dims", to_i64(shapes.axis));
    const expectation expected = t.expect([&] { return reference::gather_nd(x.read(), indices.read(), batch, bounds); },
                                          weft::infer::gather_nd(x.shape, indices.shape, batch));
    chosen.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>) {
        t.check(
            expected, chosen.value,
            [&] { return copy_of(weft::gather_nd(readable<T>(x), readable<I>(indices), batch, bounds)); },
            [&](const placed& out) {
                weft::gather_nd_into(writable<T>(out), readable<T>(x), readable<I>(indices), batch, bounds);
            });
    });
}

void compress(trial& t)
{
    const element& type = moved_types::pick(t);
    const placed x = t.input("x", type, t.shape(t.rank(0, 3), type));
    const bool flat = x.rank() == 0 || t.option("flat", {false, false, true});
    const i64 axis = flat ? 0 : t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const bool has_axis = axis >= -to_i64(x.rank()) && axis < to_i64(x.rank());
    const i64 extent = flat || !has_axis ? static_cast<i64>(count_of(x.shape)) : x.shape[axis_of(axis, x.rank())];
    const placed condition =
        t.input("condition", element_of<bool>, t.spoiled_shape({t.one_in(3) ? t.between(0, extent + 9) : extent}),
                content::flags);
    const tensor flags = condition.read();
    const i64 kept =
        std::count(flags.bytes.begin(), flags.bytes.begin() + std::min(extent, flags.count()), std::byte{1});
    const expectation expected =
        t.expect([&] { return reference::compress(x.read(), flags, flat ? std::nullopt : std::optional(axis)); },
                 flat ? weft::infer::compress(x.shape, condition.shape, kept)
                      : weft::infer::compress(x.shape, condition.shape, kept, axis));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto source = readable<T>(x);
        const auto mask = readable<bool>(condition);
        t.check(
            expected, type,
            [&] { return copy_of(flat ? weft::compress(source, mask) : weft::compress(source, mask, axis)); },
            [&](const placed& out) {
                if (flat) weft::compress_into(writable<T>(out), source, mask);
                else weft::compress_into(writable<T>(out), source, mask, axis);
            });
    });
}
}  // namespace support::drive
