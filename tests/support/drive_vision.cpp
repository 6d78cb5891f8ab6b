// Drivers for the operations on images and boxes. Places are short binary fractions, so that rounding decides no tie.
#include <algorithm>
#include <cmath>
#include <functional>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
using pixel_types = types<float, std::uint8_t, std::int8_t, std::uint16_t, weft::float16, double>;

placed pixels(trial& t, const element& type, const dims& shape, bool may_be_unbounded)
{
    const content kind = t.option(
        "content", {content::whole, content::fractions, may_be_unbounded ? content::unbounded : content::whole});
    return t.input("x", type, shape, type.is_integer ? content::bits : kind);
}

weft::pad_mode any_border(trial& t)
{
    using enum weft::pad_mode;
    return t.option("border", {constant, edge, reflect, symmetric, wrap});
}

weft::resize_mode any_sampling(trial& t)
{
    using enum weft::resize_mode;
    return t.option("mode", {linear, nearest, linear, cubic});
}

/// Numbers of their own, whose element `i` is `value(source, i)`.
template <class T>
placed numbers(trial& t, const dims& shape, const std::function<double(choices&, i64)>& value)
{
    tensor made(element_of<T>, shape);
    seeded_choices bulk(t.below(1U << 16));
    choices& source = made.count() <= 32 ? static_cast<choices&>(t) : bulk;
    std::string listed = "numbers" + to_string(shape);
    for (i64 i = 0; i < made.count(); ++i)
    {
        made.type->store(made.at(i), value(source, i));
        if (i < 32) listed += ' ' + std::to_string(made.type->load(made.at(i)).real());
    }
    t.note(listed);
    placed own(*made.type, shape, writable_strides(t, shape), t.among({fence::none, fence::after, fence::before}));
    own.write(made);
    return own;
}

double eighths(choices& source, i64 low, i64 high)
{
    return static_cast<double>(source.between(8 * low, 8 * high)) / 8;
}

/// What a model that has gone wrong might give.
double wild(choices& source)
{
    return source.among({1e30, -1e30, 0x1p31, -0x1p63, HUGE_VAL, -HUGE_VAL, -std::nan("")});
}

/// `returning` and `into` get a view of `x`.
void check_pixels(trial& t, const expectation& expected, const placed& x, const auto& returning, const auto& into)
{
    pixel_types::visit(*x.type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, *x.type, [&] { return copy_of(returning(readable<T>(x))); },
            [&](const placed& out) { into(writable<T>(out), readable<T>(x)); });
    });
}
}  // namespace

void correlate(trial& t)
{
    const element& type = pixel_types::pick(t);
    const placed x = pixels(t, type, t.shape(t.rank(1, 4), type), true);
    const i64 axis = t.argument("axis", t.spelled(t.below(x.rank()), x.rank()));
    const weft::pad_mode border = any_border(t);
    const double unit = t.among({1.0, 0.125});
    const placed taps = numbers<float>(t, t.spoiled_shape({t.between(1, t.one_in(8) ? 40 : 5)}),
                                       [=](choices& source, i64) { return eighths(source, -1, 2) * unit; });
    const auto want = [&] {
        require(taps.rank() == 1 && taps.shape[0] > 0);
        return reference::correlate(x.read(), reference::reals_of(taps.read()), {axis}, border);
    };
    check_pixels(
        t, t.expect(want, weft::infer::correlate(x.shape, taps.shape, axis, border), match::resampling), x,
        [&](const auto& from) { return weft::correlate(from, readable<float>(taps), axis, border); },
        [&](const auto& out, const auto& from) {
            weft::correlate_into(out, from, readable<float>(taps), axis, border);
        });
}

void gaussian_blur(trial& t)
{
    const element& type = pixel_types::pick(t);
    const placed x = pixels(t, type, t.shape(t.rank(1, 4), type), false);
    const dims axes = part(t.permutation(x.rank()), 0, 1 + t.below(std::min<std::size_t>(x.rank(), 3)));
    weft::blur_options options{
        t.among({0.5, 1.0, 2.25}), t.argument("axes", t.spelled(axes, x.rank())), {}, any_border(t)};
    if (!t.one_in(3)) options.radius = t.argument("radius", t.between(0, 3));
    t.note("sigma " + std::to_string(options.sigma));
    check_pixels(
        t,
        t.expect([&] { return reference::gaussian_blur(x.read(), options); },
                 weft::infer::gaussian_blur(x.shape, options), match::resampling),
        x, [&](const auto& from) { return weft::gaussian_blur(from, options); },
        [&](const auto& out, const auto& from) { weft::gaussian_blur_into(out, from, options); });
}

void yuv_to_rgb(trial& t)
{
    using level = std::uint8_t;
    const placed y = t.input("y", element_of<level>, t.shape(2, element_of<level>, 3));
    dims chroma = y.shape;
    for (i64& extent : chroma) extent = t.one_in(4) ? extent : (extent + 1) / 2;
    const i64 step = t.among<i64>({0, 1, 2, 4});  // as in a frame from a camera
    const auto plane = [&](const char* name) {
        if (step == 0) return t.input(name, element_of<level>, t.spoiled_shape(chroma));
        placed made(element_of<level>, chroma, {chroma[1] * step, step}, t.among({fence::after, fence::before}));
        made.write(random_tensor(t, element_of<level>, chroma, content::bits));
        return made;
    };
    const placed u = plane("u");
    const placed v = plane("v");
    const weft::yuv_options options{
        t.option("matrix", {weft::yuv_matrix::bt601, weft::yuv_matrix::bt709, weft::yuv_matrix::bt2020}),
        t.option("range", {weft::yuv_range::limited, weft::yuv_range::full})};
    t.check(
        t.expect([&] { return reference::yuv_to_rgb(y.read(), u.read(), v.read(), options); },
                 weft::infer::yuv_to_rgb(y.shape, u.shape, v.shape, options), match::resampling),
        element_of<level>,
        [&] { return copy_of(weft::yuv_to_rgb(readable<level>(y), readable<level>(u), readable<level>(v), options)); },
        [&](const placed& out) {
            weft::yuv_to_rgb_into(writable<level>(out), readable<level>(y), readable<level>(u), readable<level>(v),
                                  options);
        });
}

void warp(trial& t)
{
    const element& type = pixel_types::pick(t);
    dims shape = t.shape(t.rank(2, 4), type, t.is_large() ? 8 : 1);
    const bool is_interleaved = shape.size() == 2 && t.one_in(2);
    const dims axes = part(t.permutation(shape.size()), 0, 2);
    if (is_interleaved) shape.push_back(t.between(2, 5));
    dims sizes = picked(shape, axes);
    for (i64& size : sizes) size = t.between(size / 2, size + 2);
    const weft::warp_options options{t.argument("sizes", sizes),
                                     t.argument("axes", t.spelled(axes, shape.size())),
                                     any_sampling(t),
                                     any_border(t),
                                     t.among({0.0, 7.0}),
                                     t.option("inverse", {true, false})};
    const bool is_projective = options.inverse && options.mode != weft::resize_mode::nearest && t.one_in(3);
    const placed x = pixels(t, type, shape, !is_projective);

    // One that must be inverted is triangular, with powers of two on its diagonal.
    const i64 wanted = is_projective || t.one_in(3) ? 3 : 2;
    const dims list = t.spoiled_shape(t.one_in(2) ? dims{wanted, 3} : dims{t.between(1, 2), wanted, 3});
    const i64 rows = list.size() >= 2 && list[list.size() - 2] == 3 ? 3 : 2;
    const bool is_wild = options.inverse && options.border <= weft::pad_mode::edge && !t.wants_finite() && t.one_in(8);
    const placed matrices = numbers<double>(t, list, [&](choices& source, i64 i) {
        const i64 entry = i % (3 * rows);
        if (entry >= 6) return entry == 8 ? 1 : is_projective ? eighths(source, 0, 1) / 16 : 0;
        if (entry % 3 == 2) return is_wild && source.one_in(2) ? wild(source) : eighths(source, -3, 9);
        if (entry % 4 == 0) return source.among({1.0, 0.5, 2.0, -1.0, 1.0, source.one_in(8) ? 0 : 1.0});
        return entry == 1 || options.inverse ? eighths(source, -1, 1) : 0;
    });
    const auto from_matrices = readable<double>(matrices);
    check_pixels(
        t,
        t.expect([&] { return reference::warp(x.read(), matrices.read(), options); },
                 weft::infer::warp(x.shape, matrices.shape, options), match::resampling),
        x, [&](const auto& from) { return weft::warp(from, from_matrices, options); },
        [&](const auto& out, const auto& from) { weft::warp_into(out, from, from_matrices, options); });
}

void grid_sample(trial& t)
{
    const element& type = pixel_types::pick(t);
    const placed x = pixels(t, type, t.shape(t.one_in(4) ? 5 : 4, type, t.is_large() ? 16 : 1), false);
    const weft::sample_options options{
        any_sampling(t),
        t.option("padding", {weft::padding_mode::zeros, weft::padding_mode::border, weft::padding_mode::reflection}),
        t.option("align_corners", {false, true})};
    dims shape = joined(without(x.shape, {1}), {x.rank() - 2});
    for (std::size_t axis = 1; axis + 1 < shape.size(); ++axis)
        shape[axis] = t.between(shape[axis] / 2, shape[axis] + 1);
    const bool is_wild = options.padding_mode != weft::padding_mode::reflection && !t.wants_finite() && t.one_in(3);
    const i64 reach = t.among<i64>({7, 10, 40});
    const placed grid = numbers<float>(t, t.spoiled_shape(shape), [=](choices& source, i64) {
        return is_wild && source.one_in(4) ? wild(source) : eighths(source, -reach, reach) / 8;
    });
    const auto places = readable<float>(grid);
    check_pixels(
        t,
        t.expect([&] { return reference::grid_sample(x.read(), grid.read(), options); },
                 weft::infer::grid_sample(x.shape, grid.shape, options), match::resampling),
        x, [&](const auto& from) { return weft::grid_sample(from, places, options); },
        [&](const auto& out, const auto& from) { weft::grid_sample_into(out, from, places, options); });
}

void roi_align(trial& t)
{
    using feature_types = types<float, weft::float16, double>;
    const element& type = feature_types::pick(t);
    const placed x = pixels(t, type, t.shape(4, type, t.is_large() ? 16 : 1), false);
    const i64 count = t.between(1, 3);
    const weft::roi_options options{t.argument("sizes", dims{t.among<i64>({1, 2, 4}), t.among<i64>({1, 2, 8})}),
                                    t.among({1.0, 0.5}), t.argument("sampling_ratio", t.among<i64>({0, 1, 2, 4})),
                                    t.option("aligned", {true, false})};
    const bool is_wild = options.sampling_ratio > 0 && !t.wants_finite() && t.one_in(8);
    const placed boxes = numbers<float>(t, t.spoiled_shape({count, 4}), [&](choices& source, i64 i) {
        return is_wild && source.one_in(4) ? wild(source) : eighths(source, -3, x.shape[3 - to_size(i % 2)] + 3);
    });
    const placed images = t.indices(element_of<std::int32_t>, t.spoiled_shape({count}), {x.shape[0]}, 1, false, false);
    const expectation expected =
        t.expect([&] { return reference::roi_align(x.read(), boxes.read(), images.read(), options); },
                 weft::infer::roi_align(x.shape, boxes.shape, images.shape, options), match::resampling);
    feature_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type,
            [&] {
                return copy_of(
                    weft::roi_align(readable<T>(x), readable<float>(boxes), readable<std::int32_t>(images), options));
            },
            [&](const placed& out) {
                weft::roi_align_into(writable<T>(out), readable<T>(x), readable<float>(boxes),
                                     readable<std::int32_t>(images), options);
            });
    });
}

void nms(trial& t)
{
    const i64 count = t.shape(1, element_of<double>)[0];
    const bool is_wild = !t.wants_finite() && t.one_in(8);
    const placed boxes = numbers<float>(t, t.spoiled_shape({count, 4}), [=](choices& source, i64) {
        return is_wild && source.one_in(4 * to_size(count)) ? wild(source) : eighths(source, -16, 40);
    });
    const placed scores = t.input("scores", element_of<float>, t.spoiled_shape({count}),
                                  t.among({content::fractions, content::extremes}));
    const bool has_classes = t.option("classes", {false, true});
    const placed classes = numbers<std::int8_t>(t, has_classes ? dims{count} : scores.shape, [=](choices& source, i64) {
        return has_classes ? eighths(source, -2, 1) : 0;
    });
    const weft::nms_options options{t.among({0.25, 0.5, 0.0, 1.0}), t.among({-HUGE_VAL, 0.5}),
                                    t.argument("max_count", t.among<i64>({INT64_MAX, t.between(0, 9)})),
                                    t.option("centered", {false, true})};
    const auto call = [&](const auto&... labels) {
        return copy_of(weft::nms(readable<float>(boxes), readable<float>(scores), labels..., options));
    };
    const auto either = [&] { return has_classes ? call(readable<std::int8_t>(classes)) : call(); };
    expectation expected{std::nullopt, weft::infer::nms(boxes.shape, scores.shape, classes.shape, options)};
    try
    {
        expected.want = reference::nms(boxes.read(), scores.read(), classes.read(), options);
    }
    catch (const refused& verdict)
    {
        t.check_that(verdict.by_data || !expected.rule, "the shape rule accepts an invalid call");
    }
    t.check_result(expected, either);
}
}  // namespace support::drive
