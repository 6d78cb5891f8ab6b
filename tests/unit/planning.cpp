// Shape rules at compile time, and planning pools without data.
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("planning");

namespace
{
/// A camera frame's way through a small network.
constexpr dims network_shape(const dims& frame)
{
    namespace infer = weft::infer;
    const dims planes = *infer::expand_dims(*infer::transpose(*infer::reverse(frame, {-1}), {2, 0, 1}), {0});
    const dims padded =
        *infer::pad(planes, {.low = {0, 0, 1, 1}, .high = {0, 0, 1, 1}, .mode = weft::pad_mode::reflect});
    const dims pooled = *infer::max_pool(padded, {.kernel_shape = {3, 3}, .strides = {2, 2}});
    const dims columns =
        *infer::im2col(*infer::concatenate({pooled, pooled}, 1), {.block_shape = {4, 4}, .strides = {4, 4}});
    const dims tokens = *infer::swapaxes(*infer::squeeze(columns, {0}), 0, 1);
    return *infer::reshape(*infer::take(tokens, {2, 5}, 0), {-1, 6, 16});
}

static_assert(network_shape({48, 64, 3}) == dims{10, 6, 16});

static_assert(*weft::infer::slice_axis(*weft::infer::slice({9, 9}, {1, 2}, {8, 9}, {3, 1}), 1, std::nullopt, 2, -2)
              == dims{3, 2});
static_assert(*weft::infer::sliding_windows(*weft::infer::broadcast({1, 7}, {2, 7}), {1}, {3}, {2}) == dims{2, 3, 3});
static_assert(*weft::infer::roll(*weft::infer::repeat(*weft::infer::tile({2}, {3, 2}), 2, 0), {1}, {0}) == dims{6, 4});
static_assert(*weft::infer::gather(
                  {5, 4}, {7, 1},
                  {.offset_dims = {1}, .collapsed_slice_dims = {0}, .start_index_map = {0}, .slice_sizes = {1, 3}})
              == dims{7, 3});
static_assert(*weft::infer::scatter_nd({5, 4}, {7, 1}, *weft::infer::gather_nd({5, 4}, {7, 1})) == dims{5, 4});
static_assert(*weft::infer::col2im({1, 8, 4}, {3, 3}, {.block_shape = {2, 2}}) == dims{1, 2, 3, 3});
static_assert(*weft::infer::max_unpool({1, 1, 4}, {1, 1, 4}, {.kernel_shape = {2}, .strides = {2}}) == dims{1, 1, 8});
static_assert(weft::infer::split({6, 2}, {1, 5}, 0)->back() == dims{5, 2});
static_assert(weft::infer::pool_cost({1, 2, 5}, {.kernel_shape = {3}})->cycles(5) == 3);
static_assert(weft::infer::pool_partition({1, 1, 9}, {.kernel_shape = {2}}, 4)->size() == 4);
static_assert(weft::infer::transpose({2, 2}, {1, 1}).error().kind() == weft::error_kind::invalid_argument);
static_assert(!weft::infer::stack({{2, 3}, {3, 2}}, 0));

/// Each tile as "input offset, input shape -> output offset, output shape".
std::string tiles_text(const dims& input, const weft::pool_options& options, i64 parts)
{
    std::string text;
    for (const weft::pool_tile& tile : *weft::infer::pool_partition(input, options, parts))
        text += to_string(tile.input_offset) + to_string(tile.input_shape) + " -> " + to_string(tile.output_offset)
                + to_string(tile.output_shape) + '\n';
    return text;
}

std::string ratio_text(const dims& shape, weft::direction way, double ratio)
{
    const weft::pool_options options = *weft::infer::pool_for_ratio(shape, way, ratio);
    return "kernel " + to_string(options.kernel_shape) + " pads " + to_string(options.pads);
}

void check_planning(driver run)
{
    CHECK(run_trials(run, {.bytes = 4096}, 600).matched > 300);
    CHECK(run_trials(run, {.bytes = 1024, .hostile = true}, 600, 10000).refused > 10);
}
}  // namespace

TEST_CASE("pool_cost equals a count over the windows") { check_planning(drive::pool_cost); }
TEST_CASE("pool_input_shape round-trips, or refuses when no input would") { check_planning(drive::pool_input_shape); }
TEST_CASE("pooling each tile alone and stitching gives the whole pool") { check_planning(drive::pool_partition); }

TEST_CASE("padding costs no compares")
{
    const weft::pool_work work = *weft::infer::pool_cost({1, 1, 2, 3}, {.kernel_shape = {3, 3}, .pads = {1, 1, 1, 1}});
    CHECK(work.compares == 22);
    CHECK(work.elements_read == 28);
    CHECK(work.elements_written == 6);
    CHECK(work.cycles(0.25) == 88);
    CHECK(work.cycles(8) == 3);
}

TEST_CASE("the cost of a vast pool is exact and takes no visit to its windows")
{
    constexpr i64 n = 500'000'000;
    const weft::pool_work work = *weft::infer::pool_cost({1, 1, n, n}, {.kernel_shape = {3, 3}, .pads = {1, 1, 1, 1}});
    CHECK(work.compares == (3 * n - 2) * (3 * n - 2) - n * n);
    CHECK(work.cycles(2) == work.compares / 2);
    CHECK(weft::infer::pool_cost({1, 1, huge}, {.kernel_shape = {huge / 2}, .strides = {huge / 4}})->compares
          == 3 * (huge / 2 - 1));
}

TEST_CASE("pool shapes follow dilation, ceil_mode and auto_pad")
{
    const weft::pool_options dilated{
        .kernel_shape = {3}, .strides = {2}, .pads = {1, 1}, .dilations = {2}, .ceil_mode = true};
    CHECK(*weft::infer::max_pool({1, 1, 9}, dilated) == dims{1, 1, 4});
    CHECK(*weft::infer::max_pool({1, 1, 10}, dilated) == dims{1, 1, 5});
    CHECK(*weft::infer::average_pool(
              {2, 1, 7, 8}, {.kernel_shape = {3, 3}, .strides = {2, 2}, .auto_pad = weft::auto_pad::same_upper})
          == dims{2, 1, 4, 4});
}

TEST_CASE("pool_input_shape ends on the last window where it can")
{
    CHECK(*weft::infer::pool_input_shape({3, 4, 2, 5, 1}, {.kernel_shape = {3, 2, 6}, .strides = {2, 3, 2}})
          == dims{3, 4, 5, 14, 6});
    CHECK(*weft::infer::pool_input_shape({1, 1, 5},
                                         {.kernel_shape = {4}, .strides = {3}, .auto_pad = weft::auto_pad::same_lower})
          == dims{1, 1, 13});
    // An input of 2 would put the third window in the end padding, where ceil_mode drops it.
    CHECK(*weft::infer::pool_input_shape({1, 1, 3}, {.kernel_shape = {1}, .pads = {0, 1}, .ceil_mode = true})
          == dims{1, 1, 3});
}

TEST_CASE("pool_for_ratio shrinks with a kernel and grows with padding")
{
    using enum weft::direction;
    CHECK(ratio_text({1, 1, 12, 7}, forward, 0.25) == "kernel [10, 6] pads [0, 0, 0, 0]");
    CHECK(ratio_text({1, 1, 6, 2}, forward, 1.5) == "kernel [1, 1] pads [1, 0, 2, 1]");
    CHECK(ratio_text({1, 1, 6}, backward, 0.5) == "kernel [1] pads [1, 2]");
    CHECK(ratio_text({1, 1, 6}, backward, 2) == "kernel [7] pads [0, 0]");
    CHECK(ratio_text({1, 1, 6}, forward, 0.001) == "kernel [6] pads [0, 0]");
}

TEST_CASE("pool_partition cuts leading axes first, into near-equal ranges with halos")
{
    CHECK(tiles_text({3, 1, 6}, {.kernel_shape = {2}, .strides = {2}}, 2)
          == "[0, 0, 0][2, 1, 6] -> [0, 0, 0][2, 1, 3]\n"
             "[2, 0, 0][1, 1, 6] -> [2, 0, 0][1, 1, 3]\n");
    CHECK(tiles_text({1, 1, 11}, {.kernel_shape = {3}, .pads = {1, 1}}, 3)
          == "[0, 0, 0][1, 1, 5] -> [0, 0, 0][1, 1, 4]\n"
             "[0, 0, 3][1, 1, 6] -> [0, 0, 4][1, 1, 4]\n"
             "[0, 0, 7][1, 1, 4] -> [0, 0, 8][1, 1, 3]\n");
    CHECK(weft::infer::pool_partition({2, 2, 9}, {.kernel_shape = {2}}, 5)->size() == 8);
    CHECK(weft::infer::pool_partition({1, 1, 3}, {.kernel_shape = {2}}, huge)->size() == 2);
}

TEST_CASE("pool_partition makes no tile that has no input")
{
    CHECK(tiles_text({1, 1, 2}, {.kernel_shape = {1}, .pads = {4, 0}}, 2)
          == "[0, 0, 0][1, 1, 2] -> [0, 0, 0][1, 1, 6]\n");
}

TEST_CASE("a decimal rate gives the cycles that its digits mean")
{
    for (i64 tenths = 1; tenths < 40; ++tenths)
        for (i64 compares = 0; compares < 200; ++compares)
            REQUIRE(weft::pool_work{compares, 0, 0}.cycles(static_cast<double>(tenths) / 10)
                    == (10 * compares + tenths - 1) / tenths);
    CHECK(weft::pool_work{(i64{1} << 60) + 1, 0, 0}.cycles(2) == (i64{1} << 59) + 1);
}

TEST_CASE("the rule of a join takes a braced list of xtensor's shapes")
{
    const auto x = counting({2, 3});
    CHECK(*weft::infer::concatenate({x.shape(), x.extents(), {1, 3}}, 0) == dims{5, 3});
}

TEST_SUITE_END();
}  // namespace support
