// Drivers for pools and patches.
#include <complex>

#include "support/arguments.hpp"
#include "support/drivers.hpp"
#include "support/reference.hpp"
#include "support/typed.hpp"

namespace support::drive
{
namespace
{
content contents_to_compare(trial& t)
{
    return t.option("content", {content::whole, content::bits, content::extremes, content::lowest});
}

/// The input of a pool and its options.
struct pool_call
{
    pool_call(trial& t, const element& type, content kind)
        : image(random_image(t, type)), options(random_pool(t, image)),
          x(t.input("x", type, t.spoiled_shape(image), kind))
    {
    }

    dims image;
    weft::pool_options options;
    placed x;
};
}  // namespace

void max_pool(trial& t)
{
    using pooled_types = types<float, std::uint8_t, std::int8_t, std::int16_t, weft::float16, weft::bfloat16,
                               std::uint32_t, i64, double>;
    const element& type = pooled_types::pick(t);
    const pool_call pool(t, type, contents_to_compare(t));
    const expectation expected = t.expect([&] { return reference::max_pool(pool.x.read(), pool.options).first; },
                                          weft::infer::max_pool(pool.x.shape, pool.options), match::values);
    pooled_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::max_pool(readable<T>(pool.x), pool.options)); },
            [&](const placed& out) { weft::max_pool_into(writable<T>(out), readable<T>(pool.x), pool.options); });
    });
}

void min_pool(trial& t)
{
    using pooled_types = types<float, std::uint8_t, std::int8_t, weft::float16, double>;
    const element& type = pooled_types::pick(t);
    const pool_call pool(t, type, contents_to_compare(t));
    const expectation expected = t.expect([&] { return reference::min_pool(pool.x.read(), pool.options); },
                                          weft::infer::min_pool(pool.x.shape, pool.options), match::values);
    pooled_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::min_pool(readable<T>(pool.x), pool.options)); },
            [&](const placed& out) { weft::min_pool_into(writable<T>(out), readable<T>(pool.x), pool.options); });
    });
}

void max_pool_with_indices(trial& t)
{
    using pooled_types = types<float, std::uint8_t, weft::float16, i64, double>;
    const element& type = pooled_types::pick(t);
    const pool_call pool(t, type, contents_to_compare(t));

    // A check follows one result, so the other goes to a spare tensor. Indices have more ways to be wrong.
    const bool of_values = t.option("values", {false, false, true});
    const auto expected_result = [&] {
        const auto [values, indices] = reference::max_pool(pool.x.read(), pool.options);
        return of_values ? values : indices;
    };
    const expectation expected =
        t.expect(expected_result, weft::infer::max_pool_with_indices(pool.x.shape, pool.options), match::values);
    const dims shape = expected.want ? expected.want->shape : dims{2};
    const placed spare(of_values ? element_of<i64> : type, shape, writable_strides(t, shape), fence::none);
    pooled_types::visit(type, [&]<class T>(std::type_identity<T>) {
        const auto returning = [&] {
            const auto [values, indices] = weft::max_pool_with_indices(readable<T>(pool.x), pool.options);
            return of_values ? copy_of(values) : copy_of(indices);
        };
        t.check(expected, of_values ? type : element_of<i64>, returning, [&](const placed& out) {
            weft::max_pool_with_indices_into(writable<T>(of_values ? out : spare),
                                             writable<i64>(of_values ? spare : out), readable<T>(pool.x), pool.options);
        });
    });
}

void average_pool(trial& t)
{
    using averaged_types = types<float, weft::float16, double>;
    const element& type = averaged_types::pick(t);
    const pool_call pool(t, type, t.option("content", {content::whole, content::fractions, content::unbounded}));
    const expectation expected = t.expect([&] { return reference::average_pool(pool.x.read(), pool.options); },
                                          weft::infer::average_pool(pool.x.shape, pool.options), match::rounding);
    averaged_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::average_pool(readable<T>(pool.x), pool.options)); },
            [&](const placed& out) { weft::average_pool_into(writable<T>(out), readable<T>(pool.x), pool.options); });
    });
}

void max_unpool(trial& t)
{
    using unpooled_types = types<float, std::uint8_t, rgb, rgb16, rgb32>;
    const element& type = unpooled_types::pick(t);
    const dims image = random_image(t, type);
    const weft::pool_options options = random_pool(t, image);
    const weft::result<dims> pooled = weft::infer::max_pool(image, options);
    const bool small = pooled && is_countable(*pooled) && count_of(*pooled) <= 8 * count_of(image) + 100;
    const placed values = t.input("values", type, small ? *pooled : image);
    const dims output_shape = t.argument("output_shape", t.one_in(6) ? dims{} : image);
    const weft::result<dims> rule = weft::infer::max_unpool(values.shape, values.shape, options, output_shape);
    const i64 places = rule ? static_cast<i64>(std::min<wide>(count_of(*rule), most_elements)) : 1;
    const placed indices = t.indices(element_of<i64>, t.spoiled_shape(values.shape), {places}, 0, t.one_in(8), false);
    if (count_of(indices.shape) > 0 && t.one_in(3)) element_of<i64>.store(indices.origin, -1);
    const expectation expected =
        t.expect([&] { return reference::max_unpool(values.read(), indices.read(), options, output_shape); },
                 weft::infer::max_unpool(values.shape, indices.shape, options, output_shape));
    unpooled_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type,
            [&] {
                return copy_of(weft::max_unpool(readable<T>(values), readable<i64>(indices), options, output_shape));
            },
            [&](const placed& out) {
                weft::max_unpool_into(writable<T>(out), readable<T>(values), readable<i64>(indices), options,
                                      output_shape);
            });
    });
}

void im2col(trial& t)
{
    using patched_types = types<float, std::uint8_t, weft::float16, double, rgb, rgb16, rgb32>;
    const element& type = patched_types::pick(t);
    const dims image = random_image(t, type, 4);
    const weft::patch_options options = random_patches(t, image, t.is_large() ? 9 : 30);
    const placed x = t.input("x", type, t.spoiled_shape(image));
    const expectation expected =
        t.expect([&] { return reference::im2col(x.read(), options); }, weft::infer::im2col(x.shape, options));
    patched_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::im2col(readable<T>(x), options)); },
            [&](const placed& out) { weft::im2col_into(writable<T>(out), readable<T>(x), options); });
    });
}

void col2im(trial& t)
{
    using summed_types = types<float, std::uint8_t, weft::float16, i64, double, std::complex<double>>;
    const element& type = summed_types::pick(t);
    const dims image = random_image(t, type, 4);
    const weft::patch_options options = random_patches(t, image, t.is_large() ? 9 : 30);
    const weft::result<dims> unfolded = weft::infer::im2col(image, options);
    const dims shape =
        unfolded && is_countable(*unfolded) && count_of(*unfolded) <= most_elements / 4 ? *unfolded : dims{1, 4, 4};
    const bool exact = t.option("exact", {true, true, false});
    const content kind = exact ? content::whole : content::fractions;
    const placed columns = t.input("columns", type, t.spoiled_shape(shape), type.is_integer ? content::bits : kind);
    const dims image_shape = t.argument("image_shape", part(image, 2, image.size()));
    const expectation expected =
        t.expect([&] { return reference::col2im(columns.read(), image_shape, options); },
                 weft::infer::col2im(columns.shape, image_shape, options), exact ? match::values : match::rounding);
    summed_types::visit(type, [&]<class T>(std::type_identity<T>) {
        t.check(
            expected, type, [&] { return copy_of(weft::col2im(readable<T>(columns), image_shape, options)); },
            [&](const placed& out) {
                weft::col2im_into(writable<T>(out), readable<T>(columns), image_shape, options);
            });
    });
}
}  // namespace support::drive
