// Resizing and the adaptive pools.
#include "support/allocations.hpp"
#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("resizing");

TEST_CASE("nearest resizing matches its definition") { check_against_reference(drive::resize_nearest, 3); }
TEST_CASE("linear and cubic resizing match their definition")
{
    check_against_reference(drive::resize_interpolating, 5);
}
TEST_CASE("adaptive_average_pool matches its definition") { check_against_reference(drive::adaptive_average_pool, 2); }
TEST_CASE("adaptive_max_pool matches its definition") { check_against_reference(drive::adaptive_max_pool, 2); }

namespace
{
using coordinates = weft::coordinate_transformation_mode;
using weft::resize_mode;

std::string resized_row(std::initializer_list<float> row, const weft::resize_options& options)
{
    return text_of(weft::resize(floats({row.size()}, row), options));
}

weft::resize_options linear_to(i64 size, coordinates mode = coordinates::half_pixel)
{
    return {.sizes = {size}, .mode = resize_mode::linear, .coordinate_transformation_mode = mode};
}

weft::resize_options cropped_to(i64 size, double start, double end, double outside)
{
    weft::resize_options options = linear_to(size, coordinates::tf_crop_and_resize);
    options.roi = {start, end};
    options.extrapolation_value = outside;
    return options;
}
}  // namespace

static_assert(*weft::infer::resize({5, 8, 3}, {.scales = {0.5, 2}, .axes = {0, -2}}) == dims{2, 16, 3});
static_assert(*weft::infer::resize({720, 1280},
                                   {.sizes = {640, 640},
                                    .keep_aspect_ratio_policy = weft::keep_aspect_ratio_policy::not_larger})
              == dims{360, 640});
static_assert(*weft::infer::adaptive_max_pool({2, 3, 5}, {7}) == dims{2, 3, 7});
static_assert(!weft::infer::adaptive_average_pool({2, 3, 0}, {7}));

TEST_CASE("a lone output lies where its coordinate mode says")
{
    CHECK(resized_row({2, 4, 12}, linear_to(1)) == "[1] 4");
    CHECK(resized_row({2, 4, 12}, linear_to(1, coordinates::align_corners)) == "[1] 2");
    CHECK(resized_row({2, 4, 12}, linear_to(1, coordinates::pytorch_half_pixel)) == "[1] 2");
    CHECK(resized_row({2, 4, 12}, cropped_to(1, 0.5, 1, 0)) == "[1] 8");
}

TEST_CASE("adaptive windows overlap where the extents do not divide")
{
    const auto x = floats({1, 1, 5}, {1, 2, 4, 8, 16});
    CHECK(text_of(weft::adaptive_average_pool(x, {3})) == "[1, 1, 3] 1.5 4.66667 12");
    CHECK(text_of(weft::adaptive_max_pool(x, {3})) == "[1, 1, 3] 2 8 16");
    CHECK(text_of(weft::adaptive_max_pool(x, {7})) == "[1, 1, 7] 1 2 4 4 8 16 16");
}

TEST_CASE("a long mean does not stall")
{
    const auto ones = weft::broadcast(floats({1}, {1}), {1, 1, (1 << 24) + 4096});
    CHECK(text_of(weft::adaptive_average_pool(ones, {1})) == "[1, 1, 1] 1");
}

TEST_CASE("no rounding error picks a nearest input's neighbour")
{
    for (i64 n = 1; n <= 50; ++n)
        for (i64 m = 1; m <= 50; ++m)
        {
            const auto y = weft::resize(counting({n}), {.sizes = {m},
                                                        .coordinate_transformation_mode = coordinates::asymmetric,
                                                        .nearest_mode = weft::nearest_mode::floor});
            for (i64 i = 0; i < m; ++i) REQUIRE(static_cast<i64>(y(i)) == i * n / m + 1);
        }
}

TEST_CASE("a region of interest may be reversed, and may reach outside")
{
    CHECK(resized_row({2, 4, 12}, cropped_to(5, 1, 0, 0)) == "[5] 12 8 4 3 2");
    CHECK(resized_row({2, 4, 12}, cropped_to(5, -0.5, 1.5, 7)) == "[5] 7 2 4 12 7");
    CHECK(resized_row({2, 4, 12}, cropped_to(2, 2, 3, 7)) == "[2] 7 7");
    CHECK(resized_row({2, 4, 12}, cropped_to(3, -1e308, 1e308, 7)).starts_with("[3] 7 "));
    for (int start = 1; start < 100; ++start)
        CHECK(weft::resize(counting({8}), cropped_to(12, start / 100.0, 1, -1))(11) == 8);
}

TEST_CASE("infinities and NaNs reach only the outputs that give them weight")
{
    CHECK(resized_row({1, -infinity, 3}, linear_to(5, coordinates::align_corners)) == "[5] 1 -inf -inf -inf 3");
    CHECK(resized_row({1, quiet_nan, 3}, linear_to(5, coordinates::align_corners)) == "[5] 1 nan nan nan 3");
    CHECK(resized_row({-3e38F, 3e38F}, linear_to(3, coordinates::align_corners)) == "[3] -3e+38 0 3e+38");
}

TEST_CASE("a constant image stays exactly constant")
{
    const auto check_constant = []<class T>(T value) {
        const auto x = writable_with<T>({37, 53, 3});
        weft::assign(x, value);
        for (const resize_mode mode : {resize_mode::linear, resize_mode::cubic})
            for (const dims& sizes : {dims{100, 71}, dims{11, 29}, dims{1, 2}})
                for (const bool antialias : {false, true})
                {
                    const auto y =
                        weft::resize(x, {.sizes = sizes, .axes = {0, 1}, .mode = mode, .antialias = antialias});
                    CHECK(std::count(y.data(), y.data() + y.size(), value) == to_i64(y.size()));
                }
    };
    for (const float value : {0.1F, -3.3e38F, infinity}) check_constant(value);
    check_constant(0.1);
    check_constant(std::uint8_t{255});
    check_constant(std::int8_t{-128});
    check_constant(std::uint16_t{65535});
}

TEST_CASE("integers saturate where a cubic overshoots")
{
    const auto edge = holding<std::uint8_t>({4}, {0, 0, 255, 255});
    CHECK(text_of(weft::resize(edge, {.sizes = {8}, .mode = resize_mode::cubic})) == "[8] 0 0 0 58 197 255 255 255");

    // These weights are too large for fixed point.
    const weft::resize_options ringing{.sizes = {8}, .mode = resize_mode::cubic, .cubic_coeff_a = -20};
    CHECK(difference(copy_of(weft::resize(edge, ringing)), reference::resize(elements_of(edge).read(), ringing),
                     match::resampling)
          == "");
}

TEST_CASE("resizing takes rank 0, empty tensors and inputs far larger than memory")
{
    CHECK(text_of(weft::resize(floats({}, {5}), {})) == "[] 5");
    CHECK(text_of(weft::resize(floats({0, 2}), {.sizes = {0, huge}})) == "[0, 1099511627776]");
    const auto vast = weft::broadcast(floats({2, 1}, {3, 5}), {2, i64{1} << 59});
    for (const resize_mode mode : {resize_mode::nearest, resize_mode::linear, resize_mode::cubic})
        CHECK(text_of(weft::resize(vast, {.sizes = {2, 3}, .mode = mode})) == "[2, 3] 3 3 3 5 5 5");
}

TEST_CASE("resizing says why it refuses")
{
    const auto refusal = [](const weft::resize_options& options) {
        return WEFT_REFUSAL(weft::resize(floats({2, 3}), options));
    };
    const std::string invalid = "invalid_argument, weft::resize: ";
    CHECK(refusal({}) == invalid + "exactly one of sizes and scales must be given");
    CHECK(refusal({.sizes = {1, 1}, .scales = {1, 1}}) == refusal({}));
    CHECK(refusal({.scales = {1, 0}}) == invalid + "scale 0 is not positive and finite");
    CHECK(refusal({.scales = {quiet_nan, 1}}) == invalid + "scale nan is not positive and finite");
    CHECK(refusal({.scales = {1, 1e308}}) == "too_large, weft::resize: extent 3 times 1e+308 overflows");
    CHECK(refusal({.scales = {2}}) == "rank_mismatch, weft::resize: scales has 1 entries, but needs 2");
    CHECK(refusal({.sizes = {1, 1}, .antialias = true}) == invalid + "antialias needs a mode other than nearest");
    CHECK(refusal({.sizes = {1, 1}, .mode = resize_mode{9}}) == invalid + "9 is not a resize_mode");
    CHECK(refusal({.sizes = {1, 1}, .cubic_coeff_a = infinity})
          == invalid + "cubic_coeff_a is inf, which is not finite");
    CHECK(refusal({.sizes = {1, 1}, .coordinate_transformation_mode = coordinates::tf_crop_and_resize})
          == "rank_mismatch, weft::resize: roi has 0 entries, but tf_crop_and_resize needs 4");
    CHECK(WEFT_REFUSAL(weft::resize(floats({2}), cropped_to(2, 0, infinity, 0)))
          == invalid + "roi holds inf, which is not finite");
    CHECK(WEFT_REFUSAL(weft::resize(floats({0}), {.sizes = {2}}))
          == invalid + "axis 0 is empty, and cannot become 2 long");
    CHECK(WEFT_REFUSAL(weft::resize(positions({2}), linear_to(3)))
          == invalid + "every mode but nearest needs real floats, or 8- or 16-bit integers");
}

TEST_CASE("resizing into a destination allocates nothing in proportion to it")
{
    const auto data = floats({long_side * long_side});
    const auto room = writable_with<float>({long_side * long_side});
    for (const dims& stored : {dims{1, long_side, long_side, 1}, dims{1, 1024, 1024, 4}, dims{1, 256, 256, 64}})
    {
        INFO("channels-last shape " << to_string(stored));
        const dims sizes{stored[1] * 2 / 3, stored[2] - 1};
        const auto x = weft::moveaxis(weft::reshape_view(data, stored), -1, 1);
        const auto whole = weft::moveaxis(weft::reshape_view(room, stored), -1, 1);
        const auto out = weft::slice(whole, {0, 0, 0, 0}, joined({1, stored[3]}, sizes));
        for (const resize_mode mode : {resize_mode::nearest, resize_mode::cubic})
            CHECK(bytes_allocated_by([&] { weft::resize_into(out, x, {.sizes = sizes, .axes = {2, 3}, .mode = mode}); })
                  < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::adaptive_average_pool_into(out, x, sizes); }) < scratch_limit);
    }
}

TEST_SUITE_END();
}  // namespace support
