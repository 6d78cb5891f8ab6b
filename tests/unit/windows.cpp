// Pools and patches.
#include <algorithm>

#include "support/allocations.hpp"
#include "support/arguments.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("windows");

TEST_CASE("max_pool matches its definition") { check_against_reference(drive::max_pool, 5); }
TEST_CASE("max_pool_with_indices matches its definition") { check_against_reference(drive::max_pool_with_indices, 3); }
TEST_CASE("average_pool matches its definition") { check_against_reference(drive::average_pool, 2); }
TEST_CASE("max_unpool matches its definition") { check_against_reference(drive::max_unpool); }
TEST_CASE("im2col matches its definition") { check_against_reference(drive::im2col, 2); }
TEST_CASE("col2im matches its definition") { check_against_reference(drive::col2im, 3); }

TEST_CASE("col2im is the adjoint of im2col")
{
    const driver adjoint = [](trial& t) {
        const placed x = t.input("x", element_of<float>, random_image(t, element_of<float>), content::whole);
        const weft::patch_options options = random_patches(t, x.shape, 30);
        const placed y = t.input("y", element_of<float>, *weft::infer::im2col(x.shape, options), content::whole);
        const tensor unfolded = copy_of(weft::im2col(readable<float>(x), options));
        const tensor folded = copy_of(weft::col2im(readable<float>(y), part(x.shape, 2, x.rank()), options));
        t.check_equal(inner_product(unfolded, y.read()), inner_product(x.read(), folded), match::values);
    };
    CHECK(run_trials(adjoint, {}, 300).matched == 300);
}

namespace
{
/// "values at indices" for a pool of one row.
std::string maxima_of(std::initializer_list<float> row, const weft::pool_options& options)
{
    const auto x = floats({1, 1, row.size()}, row);
    const auto [values, indices] = weft::max_pool_with_indices(x, options);
    CHECK(text_of(weft::max_pool(x, options)) == text_of(values));
    return text_of(weft::reshape(values, {-1})) + " at " + text_of(weft::reshape(indices, {-1}));
}

std::string averages_of(std::initializer_list<float> row, const weft::pool_options& options)
{
    return text_of(weft::reshape(weft::average_pool(floats({1, 1, row.size()}, row), options), {-1}));
}
}  // namespace

TEST_CASE("a maximum keeps NaN, and its index is the first NaN's")
{
    CHECK(maxima_of({5, quiet_nan, 7, quiet_nan, 2, 3}, {.kernel_shape = {3}}) == "[4] nan nan nan nan at [4] 1 1 3 3");
}

TEST_CASE("ties go to the first element, even at the lowest value")
{
    CHECK(maxima_of({4, 4, -infinity, -infinity}, {.kernel_shape = {2}, .strides = {2}}) == "[2] 4 -inf at [2] 0 2");
    const auto lowest =
        weft::max_pool_with_indices(holding<std::uint8_t>({1, 1, 3}), {.kernel_shape = {2}, .pads = {1, 0}});
    CHECK(text_of(lowest.indices) == "[1, 1, 3] 0 0 1");
}

TEST_CASE("a window with no input gives the lowest value and index -1")
{
    CHECK(maxima_of({6}, {.kernel_shape = {2}, .pads = {2, 1}, .dilations = {3}}) == "[1] -inf at [1] -1");
    CHECK(maxima_of({6}, {.kernel_shape = {1}, .pads = {1, 1}}) == "[3] -inf 6 -inf at [3] -1 0 -1");
    CHECK(text_of(weft::max_pool(holding<std::int8_t>({1, 1, 1}, {-3}), {.kernel_shape = {1}, .pads = {1, 0}}))
          == "[1, 1, 2] -128 -3");
    CHECK(averages_of({6}, {.kernel_shape = {1}, .pads = {1, 1}}) == "[3] 0 6 0");
}

TEST_CASE("ceil_mode drops a window that would start in the end padding")
{
    CHECK(maxima_of({1, 2, 3}, {.kernel_shape = {2}, .strides = {2}, .ceil_mode = true}) == "[2] 2 3 at [2] 1 2");
    CHECK(maxima_of({1, 2, 3}, {.kernel_shape = {2}, .strides = {2}, .pads = {1, 1}, .ceil_mode = true})
          == "[2] 1 3 at [2] 0 2");
}

TEST_CASE("auto_pad ignores ceil_mode, counts dilation and never pads by less than nothing")
{
    using enum weft::auto_pad;
    CHECK(maxima_of({1, 2, 3, 4, 5}, {.kernel_shape = {2}, .strides = {2}, .auto_pad = valid, .ceil_mode = true})
          == "[2] 2 4 at [2] 1 3");
    CHECK(maxima_of({1, 2, 3, 4}, {.kernel_shape = {2}, .dilations = {3}, .auto_pad = same_upper})
          == "[4] 3 4 2 3 at [4] 2 3 1 2");
    CHECK(maxima_of({1, 2, 3, 4}, {.kernel_shape = {2}, .dilations = {3}, .auto_pad = same_lower})
          == "[4] 2 3 4 2 at [4] 1 2 3 1");
    CHECK(maxima_of({1, 2, 3, 4, 5, 6}, {.kernel_shape = {1}, .strides = {3}, .auto_pad = same_lower})
          == "[2] 1 4 at [2] 0 3");
}

TEST_CASE("indices count the logical tensor, with its spatial part in either order")
{
    const auto channels_last = weft::moveaxis(floats({1, 2, 3, 2}, {0, 0, 9, 0, 0, 0, 0, 9}), -1, 1);
    CHECK(text_of(weft::max_pool_with_indices(channels_last, {.kernel_shape = {2, 3}}).indices) == "[1, 2, 1, 1] 1 9");
    CHECK(text_of(weft::max_pool_with_indices(channels_last, {.kernel_shape = {2, 3}, .storage_order = 1}).indices)
          == "[1, 2, 1, 1] 2 7");
}

TEST_CASE("a batch or a channel axis may be empty")
{
    CHECK(text_of(weft::max_pool(floats({0, 3, 5}), {.kernel_shape = {2}})) == "[0, 3, 4]");
    CHECK(text_of(weft::average_pool(floats({3, 0, 5}), {.kernel_shape = {2}})) == "[3, 0, 4]");
}

TEST_CASE("count_include_pad counts padding but not the overhang of ceil_mode")
{
    weft::pool_options options{.kernel_shape = {3}, .strides = {2}, .pads = {1, 1}, .ceil_mode = true};
    CHECK(averages_of({3, 6, 9, 12}, options) == "[3] 4.5 9 12");
    options.count_include_pad = true;
    CHECK(averages_of({3, 6, 9, 12}, options) == "[3] 3 9 6");
}

TEST_CASE("max_unpool reads indices against its output shape and skips -1")
{
    const weft::pool_options halves{.kernel_shape = {2, 2}, .strides = {2, 2}};
    const auto values = floats({1, 1, 1, 2}, {7, 8});
    CHECK(text_of(weft::max_unpool(values, positions({1, 1, 1, 2}, {5, -1}), halves))
          == "[1, 1, 2, 4] 0 0 0 0 0 7 0 0");
    CHECK(text_of(weft::max_unpool(values, positions({1, 1, 1, 2}, {5, 3}), halves, {1, 1, 2, 5}))
          == "[1, 1, 2, 5] 0 0 0 8 0 7 0 0 0 0");
}

TEST_CASE("an index outside the output, and destinations that overlap, are refused")
{
    CHECK(
        WEFT_REFUSAL(weft::max_unpool(counting({1, 1, 1}), positions({1, 1, 1}, {3}), {.kernel_shape = {3}}, {1, 1, 3}))
        == "index_out_of_range, weft::max_unpool: index 3 is outside an output of shape [1, 1, 3]");
    const auto both = writable_with<i64>({1, 1, 2});
    CHECK(WEFT_REFUSAL(weft::max_pool_with_indices_into(both, both, positions({1, 1, 3}), {.kernel_shape = {2}}))
          == "invalid_argument, weft::max_pool_with_indices: the two destinations, of shape [1, 1, 2], overlap");
}

TEST_CASE("col2im sums where blocks overlap and drops what falls on padding")
{
    CHECK(text_of(weft::col2im(counting({1, 4, 2}), {2, 3}, {.block_shape = {2, 2}})) == "[1, 1, 2, 3] 1 5 4 5 13 8");
    CHECK(text_of(weft::col2im(counting({1, 2, 3}), {4}, {.block_shape = {2}, .strides = {2}, .pads = {1, 1}}))
          == "[1, 1, 4] 4 2 5 3");
    CHECK(text_of(weft::col2im(counting({1, 2, 2}), {1, 2, 3}, {.block_shape = {1, 2, 1}, .strides = {1, 1, 2}}))
          == "[1, 1, 1, 2, 3] 1 0 2 3 0 4");
}

TEST_CASE("when no block fits there are no columns, and their image is zero")
{
    CHECK(text_of(weft::im2col(counting({1, 1, 2, 2}), {.block_shape = {3, 1}})) == "[1, 3, 0]");
    CHECK(text_of(weft::col2im(floats({1, 3, 0}), {2, 2}, {.block_shape = {3, 1}})) == "[1, 1, 2, 2] 0 0 0 0");
}

TEST_CASE("16-bit floats are summed in float and rounded once")
{
    using weft::bfloat16;
    using weft::float16;
    // Each 1 alone is too small to change the large term, at whichever end the sum starts.
    const weft::patch_options all_on_one{.block_shape = {3}, .pads = {2, 2}};
    CHECK(text_of(weft::col2im(holding<float16>({1, 3, 3}, {0, 0, 1, 0, 2048, 0, 1, 0, 0}), {1}, all_on_one))
          == "[1, 1, 1] 2050");
    CHECK(text_of(weft::col2im(holding<bfloat16>({1, 3, 3}, {0, 0, 1, 0, 256, 0, 1, 0, 0}), {1}, all_on_one))
          == "[1, 1, 1] 258");
    CHECK(text_of(weft::average_pool(holding<float16>({1, 1, 4}, {1, 2048, 1, 0}), {.kernel_shape = {4}}))
          == "[1, 1, 1] 512.5");
    CHECK(text_of(weft::average_pool(holding<float16>({1, 1, 2}, {60000, 60000}), {.kernel_shape = {2}}))
          == "[1, 1, 1] 60000");
}

TEST_CASE("kernels, pads, strides and dilations of 2^40 around a tiny result cost nothing")
{
    const weft::pool_options long_kernel{.kernel_shape = {huge}, .pads = {huge - 2, 0}};
    CHECK(maxima_of({1, 5, 9}, long_kernel) == "[2] 5 9 at [2] 1 2");
    CHECK(averages_of({1, 5, 9}, long_kernel) == "[2] 3 5");
    CHECK(maxima_of({1, 5, 9}, {.kernel_shape = {huge}, .auto_pad = weft::auto_pad::same_upper})
          == "[3] 9 9 9 at [3] 2 2 2");
    CHECK(maxima_of({1, 5, 9}, {.kernel_shape = {2}, .pads = {0, huge}, .dilations = {huge}})
          == "[3] 1 5 9 at [3] 0 1 2");
    CHECK(maxima_of({1, 5, 9}, {.kernel_shape = {2}, .strides = {huge}, .pads = {huge, huge}})
          == "[3] -inf 5 -inf at [3] -1 1 -1");
    CHECK(text_of(weft::max_pool(
              counting({1, 1, 2, 2}),
              {.kernel_shape = {huge, huge}, .strides = {huge, huge}, .pads = {0, 0, huge - 2, huge - 2}}))
          == "[1, 1, 1, 1] 4");
    CHECK(text_of(weft::max_pool(floats({0, 1, 1}), {.kernel_shape = {1}, .pads = {huge - 1, 0}}))
          == "[0, 1, 1099511627776]");

    const weft::patch_options far_apart{.block_shape = {2}, .pads = {huge, 0}, .dilations = {huge}};
    CHECK(text_of(weft::im2col(counting({1, 1, 2}), far_apart)) == "[1, 2, 2] 0 0 1 2");
    CHECK(text_of(weft::col2im(counting({1, 2, 2}), {2}, far_apart)) == "[1, 1, 2] 3 4");
    CHECK(text_of(weft::im2col(counting({1, 1, 2}), {.block_shape = {huge}})) == "[1, 1099511627776, 0]");
    CHECK(text_of(weft::col2im(floats({1, huge, 0}), {2}, {.block_shape = {huge}})) == "[1, 1, 2] 0 0");
}

TEST_CASE("pooling and patching into a destination allocate nothing in proportion to it")
{
    // One large plane, one long row, and many channels that lie last.
    const auto data = floats({long_side * long_side});
    const auto room = writable_with<float>({long_side * long_side});
    const auto index_room = writable_with<i64>({long_side * long_side});
    for (const dims& stored :
         {dims{1, long_side, long_side, 1}, dims{1, 1, long_side * long_side, 1}, dims{1, 256, 256, 64}})
    {
        INFO("channels-last shape " << to_string(stored));
        const auto x = weft::moveaxis(weft::reshape_view(data, stored), -1, 1);
        const auto out = weft::moveaxis(weft::reshape_view(room, stored), -1, 1);
        const auto indices = weft::moveaxis(weft::reshape_view(index_room, stored), -1, 1);
        const weft::pool_options same{.kernel_shape = {3, 3}, .pads = {1, 1, 1, 1}};
        const weft::patch_options pairs{.block_shape = {1, 2}, .strides = {1, 2}};
        const dims columns = *weft::infer::im2col(x.extents(), pairs);
        CHECK(bytes_allocated_by([&] { weft::max_pool_into(out, x, same); }) < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::max_pool_with_indices_into(out, indices, x, same); }) < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::max_unpool_into(out, x, weft::view<const i64>(indices), same); })
              < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::average_pool_into(out, x, same); }) < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::im2col_into(weft::reshape_view(room, columns), x, pairs); })
              < scratch_limit);
        CHECK(bytes_allocated_by(
                  [&] { weft::col2im_into(out, weft::reshape_view(data, columns), part(stored, 1, 3), pairs); })
              < scratch_limit);
    }
}

TEST_CASE("col2im stitches blocks that are larger than its tiles")
{
    constexpr i64 side = 200;
    const auto image = counting({1, 1, 2 * side, 2 * side});
    const weft::patch_options quarters{.block_shape = {side, side}, .strides = {side, side}};
    CHECK((weft::col2im(weft::im2col(image, quarters), {2 * side, 2 * side}, quarters) == image));
}

TEST_CASE("averages divide exactly")
{
    for (i64 count = 1; count <= 50; ++count)
    {
        const auto sevens = writable_with<float>({1, 1, count, 40});
        weft::assign(sevens, 7.0F);
        const auto all_seven = [](const xt::xarray<float>& x) { return std::ranges::count(x.storage(), 7.0F) == 40; };
        INFO(count);
        CHECK(all_seven(weft::average_pool(sevens, {.kernel_shape = {count, 1}})));
        CHECK(all_seven(weft::adaptive_average_pool(sevens, {1, 40})));
        CHECK(all_seven(weft::mean(sevens, 2)));
    }
}

TEST_SUITE_END();
}  // namespace support
