// Drivers for the evaluator: arithmetic on views in any layouts, which may share memory with the destination.
#include <algorithm>
#include <utility>

#include <xtensor/core/xmath.hpp>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/view_chain.hpp"

namespace support::drive
{
namespace
{
/// `f` of each pair of elements, broadcast to `shape`.
tensor mapped(const element& type, const dims& shape, const tensor& a, const tensor& b, double (*f)(double, double))
{
    const tensor left = reference::broadcast(a, shape);
    const tensor right = reference::broadcast(b, shape);
    tensor out(type, shape);
    for (i64 i = 0; i < out.count(); ++i)
        type.store(out.at(i), f(a.type->load(left.at(i)).real(), b.type->load(right.at(i)).real()));
    return out;
}

expectation computed(const element& type, const dims& shape, const tensor& a, const tensor& b,
                     double (*f)(double, double))
{
    return {.want = mapped(type, shape, a, b, f), .how = match::values};
}

/// The box of `sizes` at a random place in `x`.
placed random_box(trial& t, const char* name, const placed& x, const dims& sizes)
{
    placed box = x;
    box.shape = sizes;
    dims starts;
    for (std::size_t a = 0; a < x.rank(); ++a)
    {
        starts.push_back(t.between(0, x.shape[a] - sizes[a]));
        if (count_of(sizes) > 0) box.origin += starts[a] * x.strides[a] * to_i64(x.type->width);
    }
    t.note(std::string(name) + ' ' + to_string(sizes) + " at " + to_string(starts));
    return box;
}
}  // namespace

void expression(trial& t)
{
    const element& type = element_of<float>;
    const placed x = t.input("x", type, t.shape(t.rank(0, 4), type), content::whole);
    const placed y = t.input("y", type, narrowed(t, x.shape), content::whole);
    const bool chaining = !t.is_large() && t.one_in(2);
    const chained first = random_chain(t, x, chaining ? t.between(1, 3) : 0);
    const dims& shape = first.values.shape;
    const bool fits = weft::infer::broadcast(y.shape, shape).has_value();
    const weft::view<const float>& a = first.view;
    const weft::view<const float> b = fits ? readable<float>(y) : weft::flip(a);
    const tensor second = elements_of(b).read();
    const placed out = t.destination(type, shape);

    switch (t.option("formula", {0, 1, 2, 3}))
    {
    case 0:
        return t.check_write(computed(type, shape, first.values, second, [](double p, double q) { return p + q; }), out,
                             [&] { weft::assign(writable<float>(out), a + b); });
    case 1:
        return t.check_write(
            computed(type, shape, first.values, second, [](double p, double q) { return p < q ? -p : q * 2; }), out,
            [&] { writable<float>(out) = xt::where(a < b, -a, b * 2.0F); });
    case 2:
        return t.check_result(
            computed(type, shape, first.values, second, [](double p, double q) { return std::abs(p - q) * p; }),
            [&] { return copy_of<float>(xt::abs(b - a) * a); });
    default:
        out.write(random_tensor(t, type, shape, content::whole));
        return t.check_write(
            computed(type, shape, out.read(), elements_of(b).read(), [](double p, double q) { return p + q; }), out,
            [&] { writable<float>(out) += b; });
    }
}

void conversion(trial& t)
{
    using std::uint8_t;
    const dims shape = t.shape(t.rank(0, 4), element_of<float>);
    const int formula = t.option("formula", {0, 1, 2, 3});
    const std::array sources{&element_of<uint8_t>, &element_of<float>, &element_of<weft::float16>,
                             &element_of<weft::bfloat16>};
    const std::array targets{&element_of<float>, &element_of<uint8_t>, &element_of<weft::float16>, &element_of<double>};
    const element& type = *targets.at(to_size(formula));
    const placed x = t.input("x", *sources.at(to_size(formula)), shape,
                             formula == 0 || formula == 3 ? content::bits : content::whole);
    const placed y = t.input("y", element_of<float>, narrowed(t, shape), content::whole);
    const placed out = t.destination(type, shape);
    const auto check = [&](double (*f)(double, double), callback<void()> call) {
        t.check_write(computed(type, shape, x.read(), y.read(), f), out, call);
    };

    if (formula == 0)
        check([](double p, double q) { return (p - q) * 0.5; },
              [&] {
                  weft::assign(writable<float>(out),
                               (xt::cast<float>(readable<uint8_t>(x)) - readable<float>(y)) * 0.5F);
              });
    else if (formula == 1)
        check([](double p, double q) { return std::clamp(p * q * 8, 0.0, 255.0); },
              [&] {
                  weft::assign(
                      writable<uint8_t>(out),
                      xt::cast<uint8_t>(xt::clip(readable<float>(x) * readable<float>(y) * 8.0F, 0.0F, 255.0F)));
              });
    else if (formula == 2)  // in 16 bits the first sum would lose most of x
        check([](double p, double q) { return p + q; },
              [&] {
                  weft::assign(writable<weft::float16>(out),
                               readable<weft::float16>(x) + 8192.0F + readable<float>(y) - 8192.0F);
              });
    else
        check([](double p, double) { return p; },
              [&] { weft::assign(writable<double>(out), readable<weft::bfloat16>(x)); });
}

void overlapping_assignment(trial& t)
{
    const element& type = element_of<float>;
    dims shape = t.shape(t.rank(1, 3), type);
    if (shape.size() == 2 && t.one_in(3)) shape[0] = shape[1] = static_cast<i64>(std::sqrt(shape[0] * shape[1]));
    const placed x = t.operand(type, shape, content::whole);
    dims sizes;
    for (const i64 extent : shape)
        sizes.push_back(std::max<i64>(extent - t.among<i64>({0, 1, 2, extent / 2}), std::min<i64>(extent, 1)));
    const placed target = random_box(t, "target", x, sizes);
    const placed other = random_box(t, "other", x, sizes);
    weft::view<const float> source = readable<float>(random_box(t, "source", x, sizes));
    if (t.one_in(4)) source = weft::reverse(source, t.some_axes(x.rank()));
    if (const auto turned = weft::transpose(source); turned.extents() == sizes && t.one_in(2)) source = turned;
    t.note("source strides " + to_string(source.strides()));
    const tensor values = elements_of(source).read();
    const auto sum = [](double p, double q) { return p + q; };

    switch (t.option("form", {0, 1, 2}))
    {
    case 0: return t.check_write({.want = values}, target, [&] { weft::assign(writable<float>(target), source); });
    case 1:
        return t.check_write(computed(type, sizes, target.read(), values, sum), target,
                             [&] { writable<float>(target) += source; });
    default:
        const weft::view<const float> addend = readable<float>(other);
        return t.check_write(computed(type, sizes, values, other.read(), sum), target,
                             [&] { weft::assign(writable<float>(target), std::as_const(source) + addend); });
    }
}
}  // namespace support::drive
