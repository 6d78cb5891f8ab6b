// Drivers for the operations that write by index.
#include <complex>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
template <class T>
struct subtract_old
{
    T operator()(T old, T update) const
    {
        return element_functions<T>::arithmetic(combiner::update_minus_old, old, update);
    }
};

/// One instantiation of a scatter.
template <class T, combiner How, class I = i64>
struct updating
{
    using value = T;
    using index = I;
    static constexpr combiner how = How;

    static auto functor()
    {
        if constexpr (How == combiner::replace) return weft::combine::replace;
        else if constexpr (How == combiner::add) return weft::combine::add;
        else if constexpr (How == combiner::multiply) return weft::combine::multiply;
        else if constexpr (How == combiner::min) return weft::combine::min;
        else if constexpr (How == combiner::max) return weft::combine::max;
        else return subtract_old<T>{};
    }
};

struct update_kind
{
    const element* value;
    const element* index;
    combiner how;

    content contents() const
    {
        if (how == combiner::replace || value->is_integer || value->load == nullptr) return content::bits;
        if (how == combiner::multiply && value->is_complex) return content::units;
        return how == combiner::min || how == combiner::max ? content::extremes : content::fractions;
    }

    match likeness() const { return how == combiner::replace || value->load == nullptr ? match::bits : match::values; }
};

template <class... Kinds>
struct one_of : update_kind
{
    explicit one_of(trial& t)
    {
        const std::initializer_list<update_kind> kinds{
            {&element_of<typename Kinds::value>, &element_of<typename Kinds::index>, Kinds::how}...};
        static_cast<update_kind&>(*this) = t.among(kinds);
        for (const update_kind& kind : kinds)
            if (kind.value->width == t.wanted_width() && (value->width != t.wanted_width() || t.one_in(2)))
                static_cast<update_kind&>(*this) = kind;
        t.note("combiner " + std::to_string(static_cast<int>(how)));
    }

    template <class F>
    void visit(const F& f) const
    {
        ((value == &element_of<typename Kinds::value> && index == &element_of<typename Kinds::index>
                  && how == Kinds::how
              ? f(std::type_identity<typename Kinds::value>{}, std::type_identity<typename Kinds::index>{},
                  Kinds::functor())
              : void()),
         ...);
    }
};

template <class... Kinds>
using common_kinds_and = one_of<updating<float, combiner::replace>, updating<float, combiner::add>,
                                updating<float, combiner::update_minus_old>, updating<rgb, combiner::add>,
                                updating<rgb16, combiner::add>, updating<rgb32, combiner::add>, Kinds...>;

// All scatters share one core, so each pair of an element type and a combiner needs only one operation to reach it.
using put_kinds =
    common_kinds_and<updating<std::uint8_t, combiner::replace>, updating<weft::float16, combiner::replace>,
                     updating<double, combiner::replace>, updating<std::complex<double>, combiner::replace>,
                     updating<std::uint8_t, combiner::add>, updating<weft::float16, combiner::add>,
                     updating<double, combiner::add>, updating<std::uint16_t, combiner::multiply>,
                     updating<float, combiner::max>, updating<float, combiner::min>, updating<i64, combiner::min>,
                     updating<float, combiner::add, std::int32_t>>;
using scatter_kinds =
    common_kinds_and<updating<rgb, combiner::replace>, updating<rgb16, combiner::replace>,
                     updating<rgb32, combiner::replace>, updating<std::int32_t, combiner::add>,
                     updating<std::complex<double>, combiner::add>, updating<std::complex<double>, combiner::multiply>,
                     updating<float, combiner::multiply>, updating<weft::bfloat16, combiner::max>,
                     updating<std::int8_t, combiner::max>, updating<float, combiner::add, std::uint64_t>,
                     updating<float, combiner::add, double>>;
}  // namespace

void scatter(trial& t)
{
    const scatter_kinds kind(t);
    const indexing shapes = random_indexing(t, *kind.value);
    const weft::scatter_dims numbers = mirrored(shapes.numbers);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.operand(*kind.value, t.spoiled_shape(shapes.operand), kind.contents());
    const placed indices = t.indices(*kind.index, t.spoiled_shape(shapes.indices), shapes.starts, shapes.vector_axis,
                                     should_stray(t, bounds), false);
    const placed updates = t.input("updates", *kind.value, t.spoiled_shape(shapes.windows), kind.contents());
    const expectation expected = t.expect(
        [&] { return reference::scatter(x.read(), indices.read(), updates.read(), numbers, kind.how, bounds); },
        weft::infer::scatter(x.shape, indices.shape, updates.shape, numbers), kind.likeness());
    kind.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>, auto how) {
        t.check_update(
            expected, x,
            [&] {
                return copy_of(
                    weft::scatter(readable<T>(x), readable<I>(indices), readable<T>(updates), numbers, how, bounds));
            },
            [&] {
                weft::scatter_inplace(writable<T>(x), readable<I>(indices), readable<T>(updates), numbers, how, bounds);
            });
    });
}

void put(trial& t)
{
    const put_kinds kind(t);
    const lookup shapes = random_take(t, *kind.value);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.operand(*kind.value, shapes.operand, kind.contents());
    const placed indices =
        t.indices(*kind.index, shapes.indices, {x.shape[shapes.axis]}, shapes.indices.size(), should_stray(t, bounds));
    const placed updates =
        t.input("updates", *kind.value, t.spoiled_shape(narrowed(t, shapes.windows)), kind.contents());
    const i64 axis = t.argument("axis", t.spelled(shapes.axis, x.rank()));
    const expectation expected =
        t.expect([&] { return reference::put(x.read(), indices.read(), updates.read(), axis, kind.how, bounds); },
                 weft::infer::put(x.shape, indices.shape, updates.shape, axis), kind.likeness());
    kind.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>, auto how) {
        t.check_update(
            expected, x,
            [&] {
                return copy_of(
                    weft::put(readable<T>(x), readable<I>(indices), readable<T>(updates), axis, how, bounds));
            },
            [&] { weft::put_inplace(writable<T>(x), readable<I>(indices), readable<T>(updates), axis, how, bounds); });
    });
}

void put_along_axis(trial& t)
{
    const common_kinds_and<updating<std::uint8_t, combiner::replace>> kind(t);
    const lookup shapes = random_along_axis(t, *kind.value, false);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.operand(*kind.value, shapes.operand, kind.contents());
    const placed indices =
        t.indices(*kind.index, t.spoiled_shape(shapes.indices), {x.shape[shapes.axis]}, 0, should_stray(t, bounds));
    const placed updates =
        t.input("updates", *kind.value, t.spoiled_shape(narrowed(t, shapes.windows)), kind.contents());
    const i64 axis = t.argument("axis", t.spelled(shapes.axis, x.rank()));
    const expectation expected = t.expect(
        [&] { return reference::put_along_axis(x.read(), indices.read(), updates.read(), axis, kind.how, bounds); },
        weft::infer::put_along_axis(x.shape, indices.shape, updates.shape, axis), kind.likeness());
    kind.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>, auto how) {
        t.check_update(
            expected, x,
            [&] {
                return copy_of(weft::put_along_axis(readable<T>(x), readable<I>(indices), readable<T>(updates), axis,
                                                    how, bounds));
            },
            [&] {
                weft::put_along_axis_inplace(writable<T>(x), readable<I>(indices), readable<T>(updates), axis, how,
                                             bounds);
            });
    });
}

void scatter_nd(trial& t)
{
    const common_kinds_and<updating<double, combiner::add>> kind(t);
    const lookup shapes = random_nd(t, *kind.value, false);
    const weft::bounds bounds = random_bounds(t);
    const placed x = t.operand(*kind.value, shapes.operand, kind.contents());
    const dims indexed = part(x.shape, 0, to_size(shapes.indices.back()));
    const placed indices = t.indices(*kind.index, t.spoiled_shape(shapes.indices), indexed, shapes.indices.size() - 1,
                                     should_stray(t, bounds));
    const placed updates = t.input("updates", *kind.value, t.spoiled_shape(shapes.windows), kind.contents());
    const expectation expected =
        t.expect([&] { return reference::scatter_nd(x.read(), indices.read(), updates.read(), kind.how, bounds); },
                 weft::infer::scatter_nd(x.shape, indices.shape, updates.shape), kind.likeness());
    kind.visit([&]<class T, class I>(std::type_identity<T>, std::type_identity<I>, auto how) {
        t.check_update(
            expected, x,
            [&] {
                return copy_of(
                    weft::scatter_nd(readable<T>(x), readable<I>(indices), readable<T>(updates), how, bounds));
            },
            [&] { weft::scatter_nd_inplace(writable<T>(x), readable<I>(indices), readable<T>(updates), how, bounds); });
    });
}

void dynamic_update_slice(trial& t)
{
    using updated_types = types<float, std::uint8_t, rgb, rgb16, rgb32>;
    const element& type = updated_types::pick(t);
    const placed x = t.operand(type, t.shape(t.rank(0, 4), type));
    dims sizes;
    for (const i64 extent : x.shape) sizes.push_back(extent - t.between(0, t.one_in(2) ? extent / 2 : 0));
    const placed update = t.input("update", type, t.spoiled_shape(sizes));
    const placed starts = t.indices(element_of<i64>, t.spoiled_shape({x.rank()}), x.shape, 0, true);
    const expectation expected =
        t.expect([&] { return reference::dynamic_update_slice(x.read(), update.read(), starts.read()); },
                 weft::infer::dynamic_update_slice(x.shape, update.shape, starts.shape));
    updated_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check_update(
            expected, x,
            [&] {
                return copy_of(weft::dynamic_update_slice(readable<T>(x), readable<T>(update), readable<i64>(starts),
                                                          weft::bounds::clamp));
            },
            [&] {
                weft::dynamic_update_slice_inplace(writable<T>(x), readable<T>(update), readable<i64>(starts),
                                                   weft::bounds::clamp);
            });
    });
}
}  // namespace support::drive
