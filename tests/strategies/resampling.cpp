// The strategies of resize/.
#include <weft/infer/resize.hpp>
#include <weft/kernel/resize.hpp>
#include <weft/ops/warp.hpp>

#include "strategies/forcing.hpp"

namespace support
{
namespace
{
using weft::detail::resize_filter;

template <class T>
kernel::resampling* kernel_for(resize_filter filter)
{
    if (filter == resize_filter::nearest) return kernel::resize_nearest<>;
    if (filter == resize_filter::maximum) return kernel::adaptive_max_pool<T>;
    if constexpr (std::is_floating_point_v<T>)
        if (filter == resize_filter::mean) return kernel::adaptive_average_pool<T>;
    return kernel::interpolate<T>;
}

/// An interleaved image, whose rows shrink or grow.
template <class T, resize_filter Filter>
bool try_resampling(trial& t, kernel::resize_strategy strategy)
{
    using enum resize_filter;
    const element& type = element_of<T>;
    const dims shape{2, t.among<i64>({1, 2, 3, 4, 19, 70}), t.between(2, 20), t.between(2, 90)};
    const dims sizes{t.one_in(5) ? 1 : t.between(1, 30), shape[3] + t.among<i64>({1 - shape[3], -shape[3] / 3, 1, 77})};
    const placed x(type, shape, dense_strides(shape, {0, 2, 3, 1}), fence::after);
    x.write(random_tensor(t, type, shape, type.is_integer ? content::bits : content::whole));

    weft::detail::checker check{"resize"};
    weft::detail::resize_geometry geometry;
    const tensor want = [&] {
        if constexpr (Filter == mean || Filter == maximum)
        {
            adapted(check, geometry, shape, sizes, Filter);
            return (Filter == mean ? reference::adaptive_average_pool : reference::adaptive_max_pool)(x.read(), sizes);
        }
        else
        {
            const weft::resize_options options{.sizes = sizes,
                                               .axes = {2, 3},
                                               .mode = static_cast<weft::resize_mode>(Filter),
                                               .antialias = Filter != nearest && t.one_in(3)};
            resized(check, geometry, shape, options);
            return reference::resize(x.read(), options);
        }
    }();

    const placed out(type, want.shape, dense_strides(want.shape, {0, 2, 3, 1}), fence::after);
    const bool ran = forced(strategy, [&] { kernel_for<T>(Filter)(box_of(out), box_of(x), geometry); });
    t.check_equal(out.read(), want, Filter == nearest || Filter == maximum ? match::values : match::resampling);
    return ran;
}

/// Any filter, on some of the last three axes. Every output lies inside the input.
weft::detail::resize_geometry random_geometry(trial& t, const dims& shape, bool takes_means)
{
    using mapping = weft::coordinate_transformation_mode;
    weft::detail::checker check{"resize"};
    weft::detail::resize_geometry geometry;
    weft::resize_options options{.axes = {1, 2, 3}, .mode = static_cast<weft::resize_mode>(t.below(3))};
    for (const i64 axis : options.axes)
    {
        const i64 extent = shape[static_cast<std::size_t>(axis)];
        options.sizes.push_back(t.one_in(axis == 1 ? 1 + t.below(2) : 4) ? extent : t.between(1, 2 * extent + 3));
        options.scales.push_back((static_cast<double>(options.sizes.back()) + 0.3) / static_cast<double>(extent));
    }
    if (t.one_in(4))
    {
        adapted(check, geometry, shape, {options.sizes[1], options.sizes[2]},
                takes_means && t.one_in(2) ? resize_filter::mean : resize_filter::maximum);
        return geometry;
    }
    if (t.one_in(4)) options.sizes = {};
    else options.scales = {};
    options.antialias = options.mode != weft::resize_mode::nearest && t.one_in(3);
    options.exclude_outside = t.one_in(4);
    options.cubic_coeff_a = t.among({-0.75, -0.5, -2.0});
    options.coordinate_transformation_mode =
        static_cast<mapping>(t.below(static_cast<std::size_t>(mapping::tf_crop_and_resize) + 1));
    options.roi = {0, 0.9, 0.1, 1, 0.2, 0.7};
    resized(check, geometry, shape, options);
    return geometry;
}

/// A random box of the outputs, cut in two steps, from a copy of the inputs that it reaches. Each has its own layout,
/// but that an image's boxes are interleaved.
template <class T, bool IsImage = false>
bool try_box(trial& t, kernel::resize_strategy strategy)
{
    const element& type = element_of<T>;
    const dims shape{t.between(1, 2), t.among<i64>({1, 3, 4, 35}), t.between(1, 20), t.between(1, 70)};
    auto geometry = random_geometry(t, shape, !type.is_integer);
    dims result;
    bool changes = false;
    for (const auto& axis : geometry.axes)
    {
        result.push_back(axis.outputs);
        changes = changes || !weft::detail::resize_axis(geometry.method, axis).is_unchanged();
    }
    if (!changes
        || (IsImage
            && (geometry.method.filter != resize_filter::linear || result[1] != shape[1] || result[2] >= shape[2])))
        return false;
    const auto run = kernel_for<T>(geometry.method.filter);
    const placed x = lone_input(t, type, shape, type.is_integer ? content::bits : content::whole);
    const placed whole = lone_output(t, type, result);
    run(box_of(whole), box_of(x), geometry);

    tensor inputs = x.read();
    tensor want = whole.read();
    for (int step = 0; step < 2; ++step)
    {
        const auto cut = [](const tensor& all, const std::vector<weft::detail::interval>& box) {
            dims starts;
            dims limits;
            dims steps;
            for (const auto& along : box)
            {
                starts.push_back(along.first);
                limits.push_back(along.end());
                steps.push_back(1);
            }
            return reference::slice(all, starts, limits, steps);
        };
        std::vector<weft::detail::interval> made;
        std::vector<weft::detail::interval> read;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
        {
            const i64 extent = want.shape[axis];
            const i64 count = t.one_in(2) ? extent : t.between(1, extent);
            made.push_back({t.between(0, extent - count), count});
            read.push_back(narrow_to(geometry.method, geometry.axes[axis], made.back()));
        }
        inputs = cut(inputs, read);
        want = cut(want, made);
    }
    const auto place = [&](const dims& box) {
        return IsImage ? placed(type, box, dense_strides(box, {0, 2, 3, 1}), t.among({fence::before, fence::after}))
                       : lone_output(t, type, box);
    };
    const placed from = place(inputs.shape);
    from.write(inputs);
    const placed to = place(want.shape);
    const bool ran = forced(strategy, [&] { run(box_of(to), box_of(from), geometry); });

    // Bytes round differently where a test keeps them from fixed point.
    using enum kernel::resize_strategy;
    const bool is_unfixed = sizeof(T) == 1 && weft::detail::resize_axis(geometry.method, geometry.axes[0]).has_weights()
                            && strategy != fixed_point_tiles && strategy != tabled_windows && strategy != shuffled_tiles
                            && strategy != bilinear_rows;
    t.check_equal(to.read(), want, type.is_integer && !is_unfixed ? match::values : match::resampling);
    return ran;
}

constexpr weft::detail::interval inputs_of_halved(weft::detail::interval outputs, resize_filter filter)
{
    auto axis = weft::detail::whole_axis(16, 8, 8, 16, 0.5);
    return narrow_to({.filter = filter}, axis, outputs);
}

static_assert(inputs_of_halved({2, 3}, resize_filter::cubic).first == 3);
static_assert(inputs_of_halved({2, 3}, resize_filter::cubic).end() == 11);
static_assert(inputs_of_halved({7, 1}, resize_filter::mean).first == 14);
}  // namespace

TEST_CASE("a box of a resize has the values of the whole, in any layout and by any strategy")
{
    using enum kernel::resize_strategy;
    force_each({tabled_windows, tiles, fixed_point_tiles, picked_rows}, try_box<std::uint8_t>, 150);
    force_each({tabled_windows, tiles}, try_box<std::int16_t>, 150);
    force_each({element_by_element, tiles}, try_box<float>, 60);
    force_each_on_finite({tabled_windows, tiles, fixed_point_tiles}, try_box<std::uint8_t>);
    force_each_on_finite({element_by_element, tiles}, try_box<float>);
    if (!has_masks()) return;
    force_each_on_finite({shuffled_tiles}, try_box<std::int16_t>);
    force_each_on_finite({shuffled_tiles}, try_box<float>);
    force_each_on_finite({bilinear_rows}, try_box<double, true>);
    for (const auto attempt : {try_box<std::uint8_t>, try_box<std::int16_t>, try_box<float>})
        force_each({shuffled_tiles}, attempt, 150);
    force_each({bilinear_rows}, try_box<std::int8_t, true>, 60);
    force_each({bilinear_rows}, try_box<double, true>, 60);
}

TEST_CASE("every strategy of resizing matches the definition")
{
    using enum kernel::resize_strategy;
    using enum resize_filter;
    using std::uint8_t;
    force_each({element_by_element, tiles}, try_resampling<float, cubic>, 40);
    force_each({element_by_element, tiles}, try_resampling<float, mean>, 40);
    force_each({element_by_element, tiles}, try_resampling<uint8_t, maximum>, 40);
    force_each({element_by_element, tabled_windows, tiles, fixed_point_tiles}, try_resampling<uint8_t, linear>, 40);
    force_each({fixed_point_tiles}, try_resampling<uint8_t, cubic>, 40);
    force_each({picked_rows}, try_resampling<uint8_t, nearest>, 40);
    if (!has_byte_shuffle()) return;
    force_each({shuffled_rows}, try_resampling<uint8_t, nearest>, 20);
    if (!has_masks()) return;
    force_each({shuffled_tiles, bilinear_rows}, try_resampling<uint8_t, linear>, 40);
    force_each({bilinear_rows}, try_resampling<float, linear>, 40);
    force_each({shuffled_tiles}, try_resampling<float, cubic>, 40);
}

namespace
{
/// The pixels are interleaved, as some of the strategies need.
template <class T>
bool try_warp(trial& t, kernel::sample_strategy strategy)
{
    const element& type = element_of<T>;
    const dims shape{t.between(1, 20), t.between(1, 40), t.among<i64>({1, 2, 3, 4, 5, 16, 21})};
    const placed x(type, shape, dense_strides(shape, iota(3)), t.among({fence::after, fence::before}));
    x.write(random_tensor(t, type, shape, type.is_integer ? content::bits : content::whole));
    tensor matrix(element_of<double>, {2, 3});
    for (i64 i = 0; i < 6; ++i)
        matrix.type->store(matrix.at(i), static_cast<double>(t.between(-9, 17)) / (i % 3 == 2 ? 2 : 16));
    const weft::warp_options options{t.list(2, 1, 30),
                                     {0, 1},
                                     static_cast<weft::resize_mode>(t.below(3)),
                                     static_cast<weft::pad_mode>(t.below(5)),
                                     7,
                                     true};
    const tensor want = reference::warp(x.read(), matrix, options);
    const placed out(type, want.shape, dense_strides(want.shape, iota(3)), fence::after);
    const bool ran = forced(strategy, [&] {
        weft::warp_into(weft::wrap(reinterpret_cast<T*>(out.origin), out.shape),
                        weft::wrap(reinterpret_cast<const T*>(x.origin), shape),
                        weft::wrap(reinterpret_cast<const double*>(matrix.at(0)), {2, 3}), options);
    });
    t.check_equal(out.read(), want, match::resampling);
    return ran;
}
}  // namespace

TEST_CASE("every way to sample matches the definition")
{
    using enum kernel::sample_strategy;
    force_each({across_outputs, across_channels}, try_warp<float>);
    force_each({across_outputs, across_channels}, try_warp<std::uint8_t>);
    if (!has_byte_shuffle()) return;
    force_each({byte_pairs}, try_warp<std::uint8_t>, 300);
    force_each({byte_pairs}, try_warp<std::int8_t>);
}
}  // namespace support
