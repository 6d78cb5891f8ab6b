// The strategies of the families that only move data: copy/, assemble/, index/ and patch/.
#include <algorithm>

#include <weft/infer/patches.hpp>
#include <weft/infer/take.hpp>
#include <weft/kernel/assemble.hpp>
#include <weft/kernel/index.hpp>
#include <weft/kernel/patch.hpp>

#include "strategies/forcing.hpp"

namespace support
{
namespace
{
const element& any_width(trial& t)
{
    return *t.among({&element_of<std::uint8_t>, &element_of<std::uint16_t>, &element_of<float>, &element_of<double>,
                     &element_of<rgb>});
}

bool try_copy(trial& t, kernel::copy_strategy strategy)
{
    const element& type = any_width(t);
    dims shape = t.one_in(2) ? dims{t.between(1, 200), t.between(2, 16)} : t.shape(t.rank(1, 6), type);
    if (t.one_in(4)) std::ranges::reverse(shape);
    if (count_of(shape) == 0) return false;
    const placed x = lone_input(t, type, shape);
    const placed out = lone_output(t, type, shape);
    const bool ran = forced(strategy, [&] { kernel::copy(box_of(out), box_of(x)); });
    t.check_equal(out.read(), x.read());
    return ran;
}

bool try_concatenate(trial& t, kernel::join_strategy strategy)
{
    const element& type = any_width(t);
    const i64 rows = t.between(1, 100);
    std::vector<placed> parts;
    std::vector<tensor> values;
    for (i64 count = t.between(2, 4); count > 0; --count)
        values.push_back(parts.emplace_back(lone_input(t, type, {rows, t.among({1, 1, 2, 3})})).read());
    const tensor want = reference::concatenate(values, 1);
    const placed out = lone_output(t, type, want.shape);
    const bool ran = forced(strategy, [&] {
        kernel::concatenate(box_of(out), [&](std::size_t i) { return box_of(parts[i]); }, parts.size(), 1);
    });
    t.check_equal(out.read(), want);
    return ran;
}

bool try_roll(trial& t, kernel::roll_strategy strategy)
{
    const element& type = any_width(t);
    const dims shape{t.between(1, 100), t.between(1, 4), t.between(1, 12)};
    const dims offsets{0, t.between(0, shape[1] - 1), t.between(0, shape[2] - 1)};
    const placed x = lone_input(t, type, shape);
    const placed out = lone_output(t, type, shape);
    const bool ran = forced(strategy, [&] { kernel::roll(box_of(out), box_of(x), offsets); });
    t.check_equal(out.read(), reference::roll(x.read(), offsets, {0, 1, 2}));
    return ran;
}

bool try_pad(trial& t, kernel::pad_strategy strategy)
{
    const element& type = any_width(t);
    const dims shape = t.shape(t.between(1, 3) > 1 ? 2 : 3, type, 4);
    if (count_of(shape) == 0) return false;
    const weft::pad_options options{.low = t.list(shape.size(), 0, 3), .high = t.list(shape.size(), 0, 3)};
    const placed x = lone_input(t, type, shape);
    const tensor value = random_tensor(t, type, {}, content::bits);
    const tensor want = reference::pad(x.read(), options, value);
    const placed out = lone_output(t, type, want.shape);
    weft::detail::checker check{"pad"};
    const bool ran = forced(strategy, [&] {
        kernel::pad(box_of(out), box_of(x), weft::detail::padded(check, shape, options), options.mode, value.at(0));
    });
    t.check_equal(out.read(), want);
    return ran;
}

bool try_gather(trial& t, kernel::index_strategy strategy)
{
    const element& type = any_width(t);
    const lookup shapes = random_along_axis(t, type, true);
    if (count_of(shapes.operand) == 0 || count_of(shapes.windows) == 0) return false;
    const placed x = lone_input(t, type, shapes.operand);
    const placed indices = t.indices(element_of<i64>, shapes.indices, {x.shape[shapes.axis]}, 0, true);
    const tensor want = reference::take_along_axis(x.read(), indices.read(), to_i64(shapes.axis), weft::bounds::drop);
    const placed out = lone_output(t, type, want.shape);
    weft::detail::checker check{"take_along_axis"};
    const auto map = weft::detail::along_axis_map(check, x.shape, indices.shape, to_i64(shapes.axis), true);
    const bool ran = forced(strategy, [&] {
        kernel::gather(box_of(out), box_of(x), box_of(indices), map,
                       {kernel::read_indices<i64>, weft::bounds::drop, true, false});
    });
    t.check_equal(out.read(), want);
    return ran;
}

bool try_list(trial& t, kernel::list_strategy strategy)
{
    const element& type = any_width(t);
    const placed x = lone_input(t, type, {t.between(1, 2), t.between(1, 150), t.between(1, 40)});
    const placed indices = t.indices(element_of<i64>, {t.between(1, 40)}, {x.shape[2]}, 0, false, false);
    const tensor want = reference::take(x.read(), indices.read(), 2, weft::bounds::error);
    const placed out = lone_output(t, type, want.shape);
    weft::detail::checker check{"take"};
    const auto map = weft::detail::take_map(check, x.shape, indices.shape, 2);
    const bool ran = forced(strategy, [&] {
        kernel::gather(box_of(out), box_of(x), box_of(indices), map,
                       {kernel::read_indices<i64>, weft::bounds::error, true, false});
    });
    t.check_equal(out.read(), want);
    return ran;
}

bool try_compress(trial& t, kernel::compress_strategy strategy)
{
    const element& type = any_width(t);
    const i64 length = t.between(1, 500);
    const placed x = lone_input(t, type, {length});
    const placed keep = lone_input(t, element_of<bool>, {length}, content::flags);
    const tensor want = reference::compress(x.read(), keep.read(), 0);
    if (want.count() == 0) return false;
    const placed out = lone_output(t, type, want.shape);
    const bool ran =
        forced(strategy, [&] { kernel::compress(box_of(out), box_of(x), 0, {keep.origin, keep.strides[0], length}); });
    t.check_equal(out.read(), want);
    return ran;
}

bool try_im2col(trial& t, kernel::unfold_strategy strategy)
{
    const element& type = any_width(t);
    const dims image = random_image(t, type, 4);
    const weft::patch_options options = random_patches(t, image, 30);
    const weft::result<dims> shape = weft::infer::im2col(image, options);
    if (!shape || count_of(*shape) == 0 || count_of(*shape) > 100000 || count_of(image) == 0) return false;
    const placed x = lone_input(t, type, image);
    const placed out = lone_output(t, type, *shape);
    weft::detail::checker check{"im2col"};
    const bool ran = forced(strategy, [&] {
        kernel::im2col(box_of(out), box_of(x), weft::detail::patches_of(check, image, options).windows);
    });
    t.check_equal(out.read(), reference::im2col(x.read(), options));
    return ran;
}

bool try_col2im(trial& t, kernel::fold_strategy strategy)
{
    const bool is_float = t.among({true, false});
    const element& type = is_float ? element_of<float> : element_of<std::uint8_t>;
    const dims image = random_image(t, type, 4);
    const weft::patch_options options = random_patches(t, image, 30);
    const weft::result<dims> shape = weft::infer::im2col(image, options);
    if (!shape || count_of(*shape) == 0 || count_of(*shape) > 100000 || count_of(image) == 0) return false;
    const placed columns = lone_input(t, type, *shape, is_float ? content::whole : content::bits);
    const placed out = lone_output(t, type, image);
    weft::detail::checker check{"col2im"};
    kernel::col2im_entry::signature* fold = kernel::col2im<std::uint8_t>;
    if (is_float) fold = kernel::col2im<float>;
    const bool ran = forced(
        strategy, [&] { fold(box_of(out), box_of(columns), weft::detail::patches_of(check, image, options).windows); });
    t.check_equal(out.read(), reference::col2im(columns.read(), part(image, 2, image.size()), options), match::values);
    return ran;
}
}  // namespace

TEST_CASE("every way to copy keeps every bit")
{
    using enum kernel::copy_strategy;
    force_each({elements, fill, reverse, interleave, deinterleave, every_second, replicate}, try_copy);
    force_each({pattern}, try_copy, 100, 200000);  // without byte shuffles, it takes about one input in 700
    force_each({transpose}, try_copy, 1000);
    if (has_byte_shuffle()) force_each({row_shuffle}, try_copy, 300);
}

TEST_CASE("narrow elements are transposed in runs of every length up to a lane")
{
    seeded_choices source(1);
    tally outcome;
    trial t(source, {}, outcome);
    for (const element* type : {&element_of<std::uint8_t>, &element_of<std::uint16_t>, &element_of<float>})
        for (i64 rows = 2; rows <= 17; ++rows)
            for (i64 columns = 2; columns <= 17; ++columns)
            {
                // The gaps keep each run from going on along the other axes.
                const dims shape{3, rows, columns};
                const fence edge = t.among({fence::after, fence::before});
                const placed x(*type, shape, {columns * (rows + 1), 1, rows + 1}, edge);
                const placed out(*type, shape, {rows * (columns + 1), columns + 1, 1}, edge);
                x.write(random_tensor(t, *type, shape, content::bits));
                REQUIRE(forced(kernel::copy_strategy::transpose, [&] { kernel::copy(box_of(out), box_of(x)); }));
                CHECK_NOTHROW(t.check_equal(out.read(), x.read()));
            }
}

TEST_CASE("rows a page apart are transposed, in the target, the source or both")
{
    seeded_choices source(1);
    tally outcome;
    trial t(source, {}, outcome);
    for (const element* type : {&element_of<std::uint8_t>, &element_of<std::uint16_t>, &element_of<float>})
        for (const dims& shape : {dims{16, 64}, dims{27, 201}, dims{150, 67}})
            for (const auto& [to_step, from_step] : {std::pair<i64, i64>{4096, 151}, {203, 4096}, {4096, 4096}})
            {
                const placed x(*type, shape, {1, from_step}, fence::after);
                const placed out(*type, shape, {to_step, 1}, fence::after);
                x.write(random_tensor(t, *type, shape, content::bits));
                kernel::copy(box_of(out), box_of(x));
                CHECK_NOTHROW(t.check_equal(out.read(), x.read()));
            }
}

TEST_CASE("every way to concatenate matches the definition")
{
    using enum kernel::join_strategy;
    force_each({boxes}, try_concatenate);
    if (has_byte_shuffle()) force_each({pattern}, try_concatenate);
}

TEST_CASE("every way to roll matches the definition")
{
    force_each({kernel::roll_strategy::boxes}, try_roll);
    if (has_byte_shuffle()) force_each({kernel::roll_strategy::shuffled_rows}, try_roll);
}

TEST_CASE("every way to pad matches the definition")
{
    force_each({kernel::pad_strategy::borders, kernel::pad_strategy::filled_first}, try_pad);
}

TEST_CASE("every order of reading indices gathers the same")
{
    using enum kernel::index_strategy;
    force_each({last_axis, joined_axes}, try_gather);
}

TEST_CASE("every way to use one list on many rows takes the same")
{
    force_each({kernel::list_strategy::row_by_row, kernel::list_strategy::repeated}, try_list);
    if (has_byte_shuffle()) force_each({kernel::list_strategy::shuffled}, try_list, 300);
}

TEST_CASE("every way to compress matches the definition")
{
    force_each({kernel::compress_strategy::slices}, try_compress);
    if (has_byte_shuffle()) force_each({kernel::compress_strategy::packed_words}, try_compress);
}

TEST_CASE("every way to unfold patches matches the definition")
{
    force_each({kernel::unfold_strategy::tap_by_tap, kernel::unfold_strategy::one_copy}, try_im2col, 300);
}

TEST_CASE("every way to fold patches back matches the definition")
{
    force_each({kernel::fold_strategy::summed_tiles, kernel::fold_strategy::one_copy}, try_col2im);
    if (has_masks()) force_each({kernel::fold_strategy::stencils}, try_col2im, 1000);
}
}  // namespace support
