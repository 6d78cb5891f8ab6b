// Drivers for resizing and the adaptive pools.
#include <algorithm>

#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
/// A new extent. `room` is how many times the tensor may still grow.
i64 resized_extent(trial& t, i64 extent, i64& room)
{
    if (extent == 0 || t.one_in(100)) return 0;
    const i64 most = extent * std::min<i64>(room, extent < 8 ? 12 : 3);
    const i64 wanted = t.among<i64>({t.between(1, extent), t.between(extent, most), t.between(extent / 2, most),
                                     2 * extent, extent / 2, t.between(1, 3), extent});
    const i64 chosen = std::clamp<i64>(wanted, 1, most);
    room = std::max<i64>(room * extent / std::max(chosen, extent), 1);
    return chosen;
}

i64 room_to_grow(const trial& t) { return t.is_large() ? 3 : 24; }

std::string spelling_of(const std::vector<double>& list)
{
    std::string text;
    for (const double value : list) text += ' ' + std::to_string(value);
    return text;
}

weft::resize_options random_resize(trial& t, const dims& shape, weft::resize_mode mode)
{
    using enum weft::coordinate_transformation_mode;
    using enum weft::keep_aspect_ratio_policy;
    using enum weft::nearest_mode;
    weft::resize_options options{.mode = t.option("mode", {mode})};
    dims axes = t.some_axes(shape.size());
    options.axes = t.argument("axes", t.spelled(axes, shape.size()));
    if (axes.empty()) axes = iota(shape.size());

    const bool by_scales = t.one_in(4);
    i64 room = room_to_grow(t);
    dims sizes;
    for (const i64 extent : picked(shape, axes)) sizes.push_back(resized_extent(t, extent, room));
    for (std::size_t i = 0; by_scales && i < axes.size(); ++i)
    {
        const i64 sixty_fourths = 64 * sizes[i] / std::max<i64>(shape[to_size(axes[i])], 1) + 1;
        options.scales.push_back(static_cast<double>(sixty_fourths) / 64);
    }
    options.sizes = t.argument("sizes", by_scales ? dims{} : sizes);
    options.keep_aspect_ratio_policy =
        t.option("policy", {stretch, stretch, stretch, not_larger,
                            axes.size() <= 2 && count_of(shape) < 200 ? not_smaller : stretch});

    options.antialias = t.option("antialias", {false, false, mode != weft::resize_mode::nearest});
    options.coordinate_transformation_mode =
        t.option("coordinates",
                 {half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize});
    if (mode == weft::resize_mode::area && !t.one_in(8)) options.coordinate_transformation_mode = half_pixel;
    options.nearest_mode = t.option("rounding", {round_prefer_floor, round_prefer_ceil, floor, ceil});

    // Past the last input, the few cubic taps that are left can cancel, and then no result is near any other.
    const bool may_cancel =
        (mode == weft::resize_mode::cubic || mode == weft::resize_mode::lanczos)
        && (options.coordinate_transformation_mode == asymmetric || options.keep_aspect_ratio_policy != stretch);
    options.exclude_outside = t.option("exclude_outside", {false, !may_cancel});
    options.cubic_coeff_a = t.option("cubic_coeff_a in quarters", {-3, -2, -4}) / 4.0;
    while (options.coordinate_transformation_mode == tf_crop_and_resize && options.roi.size() < 2 * axes.size())
        options.roi.push_back(
            static_cast<double>(t.among<i64>({options.roi.size() < axes.size() ? 0 : 8, t.between(-2, 10)})) / 8);
    t.note("scales" + spelling_of(options.scales) + ", roi" + spelling_of(options.roi));
    return options;
}

template <class Types>
void check_resize(trial& t, const placed& x, const weft::resize_options& options, match how)
{
    const expectation expected =
        t.expect([&] { return reference::resize(x.read(), options); }, weft::infer::resize(x.shape, options), how);
    Types::visit(*x.type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, *x.type, [&] { return copy_of(weft::resize(readable<T>(x), options)); },
            [&](const placed& out) { weft::resize_into(writable<T>(out), readable<T>(x), options); });
    });
}

/// The input of an adaptive pool and its sizes.
struct adaptive_call
{
    adaptive_call(trial& t, const element& type, content kind)
        : image(t.shape(t.rank(3, 5), type)), x(t.input("x", type, t.spoiled_shape(image), kind))
    {
        i64 room = room_to_grow(t);
        for (const i64 extent : part(image, 2, image.size())) sizes.push_back(resized_extent(t, extent, room));
        sizes = t.argument("sizes", sizes);
    }

    dims image;
    placed x;
    dims sizes;
};
}  // namespace

void resize_nearest(trial& t)
{
    using picked_types = types<float, std::uint8_t, rgb>;
    const element& type = picked_types::pick(t);
    const placed x = t.input("x", type, t.shape(t.rank(0, 4), type));
    weft::resize_options options = random_resize(t, x.shape, weft::resize_mode::nearest);
    options.extrapolation_value =
        type.store == nullptr ? 0 : t.option("extrapolation_value", {0, 7, type.is_integer ? 100 : -300});
    check_resize<picked_types>(t, x, options, match::bits);
}

void resize_interpolating(trial& t)
{
    using filtered_types = types<float, std::uint8_t, std::int8_t, std::uint16_t, weft::float16, double>;
    const element& type = filtered_types::pick(t);
    const dims shape = t.shape(t.rank(0, 4), type);
    weft::resize_options options =
        random_resize(t, shape,
                      t.among({weft::resize_mode::linear, weft::resize_mode::cubic, weft::resize_mode::linear,
                               weft::resize_mode::cubic, weft::resize_mode::area, weft::resize_mode::lanczos}));
    options.extrapolation_value = t.option("extrapolation_value", {0, 7, type.is_integer ? 100 : -300});

    // Elsewhere, rounding decides whether an infinity's weight is 0.
    const bool has_exact_weights =
        options.mode == weft::resize_mode::linear && !options.antialias && options.roi.empty();
    const content kind = t.option(
        "content", {content::whole, content::fractions, has_exact_weights ? content::unbounded : content::whole});
    check_resize<filtered_types>(t, t.input("x", type, shape, type.is_integer ? content::bits : kind), options,
                                 match::resampling);
}

void adaptive_average_pool(trial& t)
{
    using averaged_types = types<float, weft::float16, double>;
    const element& type = averaged_types::pick(t);
    const adaptive_call pool(t, type, t.option("content", {content::whole, content::fractions, content::unbounded}));
    const expectation expected =
        t.expect([&] { return reference::adaptive_average_pool(pool.x.read(), pool.sizes); },
                 weft::infer::adaptive_average_pool(pool.x.shape, pool.sizes), match::rounding);
    averaged_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::adaptive_average_pool(readable<T>(pool.x), pool.sizes)); },
            [&](const placed& out) {
                weft::adaptive_average_pool_into(writable<T>(out), readable<T>(pool.x), pool.sizes);
            });
    });
}

void adaptive_max_pool(trial& t)
{
    using pooled_types = types<float, std::uint8_t, weft::float16, i64>;
    const element& type = pooled_types::pick(t);
    const adaptive_call pool(t, type,
                             t.option("content", {content::whole, content::bits, content::extremes, content::lowest}));
    const expectation expected = t.expect([&] { return reference::adaptive_max_pool(pool.x.read(), pool.sizes); },
                                          weft::infer::adaptive_max_pool(pool.x.shape, pool.sizes), match::values);
    pooled_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::adaptive_max_pool(readable<T>(pool.x), pool.sizes)); },
            [&](const placed& out) {
                weft::adaptive_max_pool_into(writable<T>(out), readable<T>(pool.x), pool.sizes);
            });
    });
}
}  // namespace support::drive
