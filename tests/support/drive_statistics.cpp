// Drivers for softmax, the norms and the variance.
#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
using weighed_types = types<float, weft::float16, double>;

placed scores(trial& t, const element& type, std::size_t least_rank)
{
    const dims shape = t.shape(t.rank(least_rank, 4), type);
    const content kind = t.option("content", {content::whole, content::fractions, content::unbounded});
    return t.input("x", type, shape, type.is_integer ? content::bits : kind);
}
}  // namespace

void softmax(trial& t)
{
    const element& type = weighed_types::pick(t);
    const placed x = scores(t, type, 1);
    const i64 axis = t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const bool as_logarithm = t.option("logarithm", {false, true});
    const expectation expected = t.expect(
        [&] { return reference::softmax(x.read(), axis, as_logarithm); },
        as_logarithm ? weft::infer::log_softmax(x.shape, axis) : weft::infer::softmax(x.shape, axis), match::rounding);
    weighed_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto from = readable<T>(x);
        t.check(
            expected, type,
            [&] { return copy_of(as_logarithm ? weft::log_softmax(from, axis) : weft::softmax(from, axis)); },
            [&](const placed& out) {
                if (as_logarithm) weft::log_softmax_into(writable<T>(out), from, axis);
                else weft::softmax_into(writable<T>(out), from, axis);
            });
    });
}

void norm(trial& t)
{
    const element& type = weighed_types::pick(t);
    const placed x = scores(t, type, 0);
    const placed gain = t.input("gain", type, t.spoiled_shape(narrowed(t, x.shape)), content::fractions);
    const placed bias = t.input("bias", type, t.spoiled_shape(narrowed(t, x.shape)), content::fractions);
    const weft::norm_options options{
        t.argument("axes", t.one_in(2) ? dims{-1} : t.spelled(t.some_axes(x.rank()), x.rank())), t.among({1e-5, 0.5})};
    const bool centres = t.option("centres", {false, true});
    const expectation expected = t.expect(
        [&] {
            return reference::norm(x.read(), gain.read(), centres ? std::optional(bias.read()) : std::nullopt, options);
        },
        centres ? weft::infer::layer_norm(x.shape, gain.shape, bias.shape, options)
                : weft::infer::rms_norm(x.shape, gain.shape, options),
        match::rounding);
    weighed_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto from = readable<T>(x);
        const auto gains = readable<T>(gain);
        const auto biases = readable<T>(bias);
        t.check(
            expected, type,
            [&] {
                return copy_of(centres ? weft::layer_norm(from, gains, biases, options)
                                       : weft::rms_norm(from, gains, options));
            },
            [&](const placed& out) {
                if (centres) weft::layer_norm_into(writable<T>(out), from, gains, biases, options);
                else weft::rms_norm_into(writable<T>(out), from, gains, options);
            });
    });
}

void spread(trial& t)
{
    using spread_types = types<float, weft::float16, std::uint8_t>;
    const element& type = spread_types::pick(t);
    const placed x = scores(t, type, 0);
    const dims axes = t.argument("axes", t.spelled(t.some_axes(x.rank()), x.rank()));
    const bool keeps = t.option("keep_dims", {false, true});
    const weft::reduced_axes form = keeps ? weft::keep_dims : weft::reduced_axes::drop;
    const weft::correction less{static_cast<double>(t.argument("correction", t.between(0, 2)))};
    const bool as_root = t.option("root", {false, true});
    const bool of_exponentials = !type.is_integer && t.option("logsumexp", {false, false, true});
    const expectation expected =
        of_exponentials ? t.expect([&] { return reference::logsumexp(x.read(), axes, keeps); },
                                   weft::infer::logsumexp(x.shape, axes, form), match::rounding)
                        : t.expect([&] { return reference::spread(x.read(), axes, keeps, less.value, as_root); },
                                   as_root ? weft::infer::stddev(x.shape, axes, form, less)
                                           : weft::infer::variance(x.shape, axes, form, less),
                                   match::rounding);
    spread_types::visit(type, [&]<class T>(std::type_identity<T>) {
        using result = std::conditional_t<std::is_integral_v<T>, double, T>;
        const auto from = readable<T>(x);
        if constexpr (!std::is_integral_v<T>)
            if (of_exponentials)
                return t.check(
                    expected, type, [&] { return copy_of(weft::logsumexp(from, axes, form)); },
                    [&](const placed& out) { weft::logsumexp_into(writable<T>(out), from, axes, form); });
        t.check(
            expected, element_of<result>,
            [&] {
                return copy_of(as_root ? weft::stddev(from, axes, form, less) : weft::variance(from, axes, form, less));
            },
            [&](const placed& out) {
                if (as_root) weft::stddev_into(writable<result>(out), from, axes, form, less);
                else weft::variance_into(writable<result>(out), from, axes, form, less);
            });
    });
}
}  // namespace support::drive
