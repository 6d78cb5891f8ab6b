// Drivers for concatenate, stack, tile, repeat, roll, pad, depth_to_space and space_to_depth.
#include <algorithm>
#include <vector>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
struct joined_parts
{
    void add(const placed& piece)
    {
        parts.push_back(piece);
        shapes.push_back(piece.shape);
    }

    std::vector<tensor> read() const
    {
        std::vector<tensor> values;
        values.reserve(parts.size());
        for (const placed& piece : parts) values.push_back(piece.read());
        return values;
    }

    template <class T>
    std::vector<weft::view<const T>> views() const
    {
        std::vector<weft::view<const T>> all;
        all.reserve(parts.size());
        for (const placed& piece : parts) all.push_back(readable<T>(piece));
        return all;
    }

    std::vector<placed> parts;
    std::vector<dims> shapes;
};

i64 part_count(trial& t) { return t.one_in(5) ? t.between(5, 17) : t.between(1, 4); }

template <bool Spreading>
void drive_blocks(trial& t)
{
    const element& type = moved_types::pick(t);
    const i64 side = t.between(1, 4);
    dims shape = t.shape(4, type, side * side);
    shape[Spreading ? 1 : 2] *= side;
    shape[Spreading ? 1 : 3] *= side;
    const placed x = t.input("x", type, t.spoiled_shape(shape));
    const i64 b = t.argument("blocksize", side);
    const weft::depth_mode mode = t.option("mode", {weft::depth_mode::dcr, weft::depth_mode::crd});
    const expectation expected = t.expect(
        [&] {
            return Spreading ? reference::depth_to_space(x.read(), b, mode)
                             : reference::space_to_depth(x.read(), b, mode);
        },
        Spreading ? weft::infer::depth_to_space(x.shape, b, mode) : weft::infer::space_to_depth(x.shape, b, mode));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type,
            [&] {
                return copy_of(Spreading ? weft::depth_to_space(readable<T>(x), b, mode)
                                         : weft::space_to_depth(readable<T>(x), b, mode));
            },
            [&](const placed& out) {
                if (Spreading) weft::depth_to_space_into(writable<T>(out), readable<T>(x), b, mode);
                else weft::space_to_depth_into(writable<T>(out), readable<T>(x), b, mode);
            });
    });
}
}  // namespace

void concatenate(trial& t)
{
    const element& type = moved_types::pick(t);
    const i64 count = part_count(t);
    dims shape = t.shape(t.rank(1, 4), type, count);
    const std::size_t a = t.below(shape.size());
    const i64 longest = shape[a];
    const bool equal = t.one_in(2);
    joined_parts inputs;
    for (i64 i = 0; i < count; ++i)
    {
        inputs.add(t.input("part", type, i < 3 ? t.spoiled_shape(shape) : shape));
        if (!equal) shape[a] = t.between(0, longest + 1);
    }
    const i64 axis = t.argument("axis", t.spelled(a, shape.size()));
    const expectation expected = t.expect([&] { return reference::concatenate(inputs.read(), axis); },
                                          weft::infer::concatenate(inputs.shapes, axis));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto parts = inputs.views<T>();
        t.check(
            expected, type, [&] { return copy_of(weft::concatenate(parts, axis)); },
            [&](const placed& out) { weft::concatenate_into(writable<T>(out), parts, axis); });
    });
}

void stack(trial& t)
{
    const element& type = moved_types::pick(t);
    const i64 count = part_count(t);
    const dims shape = t.shape(t.rank(0, 3), type, count);
    joined_parts inputs;
    for (i64 i = 0; i < count; ++i) inputs.add(t.input("part", type, i < 3 ? t.spoiled_shape(shape) : shape));
    const i64 axis = t.argument("axis", t.spelled(t.below(shape.size() + 1), shape.size() + 1));
    const expectation expected =
        t.expect([&] { return reference::stack(inputs.read(), axis); }, weft::infer::stack(inputs.shapes, axis));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto parts = inputs.views<T>();
        t.check(
            expected, type, [&] { return copy_of(weft::stack(parts, axis)); },
            [&](const placed& out) { weft::stack_into(writable<T>(out), parts, axis); });
    });
}

void tile(trial& t)
{
    const element& type = moved_types::pick(t);
    dims reps = t.list(t.below(5), 1, 2);
    if (!reps.empty()) reps[t.below(reps.size())] = t.between(t.is_large() ? 1 : 0, 17);
    const placed x =
        t.input("x", type, t.shape(t.rank(0, 4), type, std::max<i64>(static_cast<i64>(count_of(reps)), 1)));
    reps = t.argument("reps", reps);
    const expectation expected =
        t.expect([&] { return reference::tile(x.read(), reps); }, weft::infer::tile(x.shape, reps));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::tile(readable<T>(x), reps)); },
            [&](const placed& out) { weft::tile_into(writable<T>(out), readable<T>(x), reps); });
    });
}

void repeat(trial& t)
{
    const element& type = moved_types::pick(t);
    const i64 most = t.one_in(3) ? t.between(0, 17) : t.between(2, 4);
    const placed x = t.input("x", type, t.shape(t.rank(1, 4), type, std::max<i64>(most, 1)));
    const std::size_t a = t.below(x.rank());
    const i64 axis = t.argument("axis", t.spelled(a, x.rank()));
    const bool each = t.one_in(3);
    seeded_choices bulk(t.below(256));
    const dims counts = each ? t.argument("counts", bulk.list(to_size(x.shape[a]), 0, most)) : dims{};
    const i64 count = each ? 0 : t.argument("count", most);
    const expectation expected = t.expect(
        [&] { return each ? reference::repeat(x.read(), counts, axis) : reference::repeat(x.read(), count, axis); },
        each ? weft::infer::repeat(x.shape, counts, axis) : weft::infer::repeat(x.shape, count, axis));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type,
            [&] {
                return copy_of(each ? weft::repeat(readable<T>(x), counts, axis)
                                    : weft::repeat(readable<T>(x), count, axis));
            },
            [&](const placed& out) {
                if (each) weft::repeat_into(writable<T>(out), readable<T>(x), counts, axis);
                else weft::repeat_into(writable<T>(out), readable<T>(x), count, axis);
            });
    });
}

void roll(trial& t)
{
    const element& type = moved_types::pick(t);
    const placed x = t.input("x", type, t.shape(t.rank(0, 4), type));
    const i64 rank = to_i64(x.rank());
    const dims axes = t.argument("axes", t.list(rank == 0 ? 0 : t.below(5), -rank, rank - 1));
    const i64 furthest = t.among({3, 700});
    const dims shifts = t.argument("shifts", t.list(axes.size(), -furthest, furthest));
    const expectation expected =
        t.expect([&] { return reference::roll(x.read(), shifts, axes); }, weft::infer::roll(x.shape, shifts, axes));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::roll(readable<T>(x), shifts, axes)); },
            [&](const placed& out) { weft::roll_into(writable<T>(out), readable<T>(x), shifts, axes); });
    });
}

void pad(trial& t)
{
    using enum weft::pad_mode;
    const element& type = moved_types::pick(t);
    const placed x = t.input("x", type, t.shape(t.rank(0, 4), type, 2));
    weft::pad_options options{.mode = t.option("mode", {constant, constant, edge, reflect, symmetric, wrap})};
    const bool spread = options.mode == constant && t.one_in(2);

    // Any axis may be cropped, but only a few grow, so that the result stays within a small multiple of the input.
    const dims growing = part(t.permutation(x.rank()), 0, std::min<std::size_t>(x.rank(), t.is_large() ? 1 : 3));
    for (std::size_t a = 0; a < x.rank(); ++a)
    {
        const i64 n = x.shape[a];
        const auto width = [&] {
            if (t.one_in(6)) return -t.between(0, (n + 1) / 2);
            if (!contains(growing, a) && n < 16) return i64{0};
            return t.between(0, to_i64(a) == growing[0] && !t.is_large() && t.one_in(3) ? 2 * n + 3 : 3);
        };
        options.low.push_back(width());
        options.high.push_back(width());
        if (spread) options.interior.push_back(contains(growing, a) ? t.between(0, 3) : 0);
    }
    options.low = t.argument("low", options.low);
    options.high = t.argument("high", options.high);
    options.interior = t.argument("interior", options.interior);
    const bool has_value = t.option("value", {false, true});
    const tensor value = has_value ? random_tensor(t, type, {}, content::bits) : tensor(type, {});
    const expectation expected =
        t.expect([&] { return reference::pad(x.read(), options, value); }, weft::infer::pad(x.shape, options));
    moved_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const T fill = element_functions<T>::get(value.bytes.data());
        t.check(
            expected, type,
            [&] {
                return copy_of(has_value ? weft::pad(readable<T>(x), options, fill)
                                         : weft::pad(readable<T>(x), options));
            },
            [&](const placed& out) { weft::pad_into(writable<T>(out), readable<T>(x), options, fill); });
    });
}

void depth_to_space(trial& t) { drive_blocks<true>(t); }
void space_to_depth(trial& t) { drive_blocks<false>(t); }
}  // namespace support::drive
