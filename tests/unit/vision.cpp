// The operations on images and boxes.
#include <atomic>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("vision");

TEST_CASE("correlate matches the definition") { check_against_reference(drive::correlate); }
TEST_CASE("gaussian_blur matches the definition") { check_against_reference(drive::gaussian_blur); }
TEST_CASE("yuv_to_rgb matches the definition") { check_against_reference(drive::yuv_to_rgb); }
TEST_CASE("warp matches the definition") { check_against_reference(drive::warp, 2); }
TEST_CASE("grid_sample matches the definition") { check_against_reference(drive::grid_sample); }
TEST_CASE("roi_align matches the definition") { check_against_reference(drive::roi_align); }
TEST_CASE("min_pool matches the definition") { check_against_reference(drive::min_pool); }

TEST_CASE("nms matches the definition")
{
    CHECK(run_trials(drive::nms, {.bytes = 4096, .fenced = true}, 500).matched > 400);
    CHECK(run_trials(drive::nms, {.bytes = 1024, .hostile = true}, 300).refused > 10);
}

TEST_CASE("nms needs memory in proportion to the boxes, and stops at max_count")
{
    // No two overlap, so going on would take ten billion comparisons.
    const auto corners = weft::broadcast(counting({100000, 1}), {100000, 2});
    const auto boxes = weft::concatenate({corners, corners + 0.5F}, 1);
    const auto scores = counting({100000});
    const auto room = writable_with<i64>({4});
    CHECK(bytes_allocated_by([&] {
              CHECK(text_of(weft::nms_into(room, boxes, scores, {.iou_threshold = 0.5, .max_count = 2}))
                    == "[2] 99999 99998");
          })
          < std::size_t{100} * 100000);
    CHECK(WEFT_REFUSAL(weft::nms_into(room, boxes, scores, {.iou_threshold = 0.5, .max_count = 5}))
          == "shape_mismatch, weft::nms: the destination has shape [4], but needs [5]");
}

TEST_CASE("a warp in a pipeline computes only the pixels that it maps to")
{
    std::atomic<std::size_t> computed = 0;
    const auto count = [&](const weft::view<float>& out, const weft::view<const float>& in) {
        computed += out.size();
        weft::assign(out, in);
    };
    const auto frame = counting({2000, 2000});
    xt::xarray<double> matrices = xt::zeros<double>({16, 2, 3});
    for (std::size_t k = 0; k < 16; ++k)
    {
        matrices(k, 0, 0) = matrices(k, 1, 1) = 1;
        matrices(k, 0, 2) = -110.0 * static_cast<double>(k);
        matrices(k, 1, 2) = -110.0 * static_cast<double>(k * 7 % 16);
    }
    const auto crops = weft::warp(weft::map_tiles<float>(count, {}, weft::lazy(frame)), matrices, {.sizes = {60, 60}});
    for (const double further : {0.0, 100.5})  // the matrices are read at each run
    {
        matrices(3, 0, 2) -= further;
        computed = 0;
        CHECK(weft::eval(crops) == weft::warp(frame, matrices, {.sizes = {60, 60}}));
        CHECK(computed < 2 * crops.size());
    }
}

TEST_CASE("a plan reads its matrices, taps and boxes at each run")
{
    const auto x = counting({1, 1, 1, 4});
    const auto out = writable_with<float>({1, 1, 1, 2});
    const auto shift = writable_with<float>({2, 3}, {1, 0, 0, 0, 1, 0});
    const auto shifted = weft::prepare(
        [](auto image, auto m) { return weft::warp(weft::correlate(image, {2}, 3), m, {.sizes = {1, 2}}); }, out, x,
        shift);
    shift(0, 2) = -1.5F;
    shifted(out, x, shift);
    CHECK(text_of(out) == "[1, 1, 1, 2] 5 7");
    shift(1, 1) = 0;
    CHECK(WEFT_REFUSAL(shifted(out, x, shift))
          == "invalid_argument, weft::warp: matrix 0 is singular, and cannot be inverted");

    const auto box = writable_with<float>({1, 4}, {0, 0, 4, 1});
    const auto aligned = weft::prepare(
        [](auto image, auto boxes) { return weft::roi_align(image, boxes, {0}, {.sizes = {1, 2}}); }, out, x, box);
    aligned(out, x, box);
    CHECK(text_of(out) == "[1, 1, 1, 2] 1.5 3.5");
    box(0, 2) = infinity;
    CHECK(WEFT_REFUSAL(aligned(out, x, box))
          == "invalid_argument, weft::roi_align: box 0 holds inf, which is not finite");
    CHECK(text_of(out) == "[1, 1, 1, 2] 1.5 3.5");
}

TEST_CASE("a huge box costs no more than its image")
{
    const auto boxes = floats({2, 4}, {-3e38F, -3e38F, 3e38F, 3e38F, -1e9F, 0, 1e9F, 4});
    const auto means = weft::roi_align(counting({1, 1, 4, 4}), boxes, {0, 0}, {.sizes = {1, 1}});
    CHECK(means(0, 0, 0, 0) == 0);
    CHECK(means(1, 0, 0, 0) * 2e9F == doctest::Approx(51));  // the image's four columns, and one more on each side
}

TEST_CASE("a place keeps its fraction far into an image")
{
    const auto steps = weft::tile(holding<std::uint16_t>({1, 2}, {0, 60000}), {1, 4000});
    CHECK(text_of(weft::warp(steps, holding<double>({2, 3}, {1, 0, -7000.0001, 0, 1, 0}), {.sizes = {1, 2}}))
          == "[1, 2] 6 59994");
}

TEST_CASE("a constant image of bytes stays constant")
{
    const auto white = weft::eval(weft::broadcast(holding<std::uint8_t>({}, {255}), {20, 70, 3}));
    for (const double sigma : {0.3, 0.8, 1.7, 2.4, 9.0})
        CHECK(weft::gaussian_blur(white, {.sigma = sigma, .axes = {0, 1}}) == white);
    CHECK(weft::warp(white, floats({2, 3}, {0.8F, 0.3F, 1, -0.3F, 0.8F, 2}),
                     {{20, 70}, {0, 1}, weft::resize_mode::linear, weft::pad_mode::constant, 255})
          == white);
}

TEST_CASE("pixels of bytes that overlap in memory are sampled as their copies are")
{
    const auto levels = weft::eval(xt::cast<std::uint8_t>(counting({64}) * 3.0F));
    const auto shift = floats({2, 3}, {1, 0, 1.5F, 0, 1, 0.25F});
    for (const i64 channels : {2, 3, 4})
        for (i64 step = 0; step <= channels; ++step)
            for (const weft::pad_mode border : {weft::pad_mode::constant, weft::pad_mode::wrap})
            {
                const auto image = weft::wrap(levels.data(), {3, 9, channels}, {5, step, 1});
                const weft::warp_options options{{4, 12}, {0, 1}, weft::resize_mode::linear, border};
                CHECK(weft::warp(image, shift, options) == weft::warp(xt::xarray<std::uint8_t>(image), shift, options));
            }
}

TEST_CASE("the operations on images name what they refuse")
{
    const auto x = floats({4, 4});
    const auto same = floats({2, 3}, {1, 0, 0, 0, 1, 0});
    CHECK(WEFT_REFUSAL(weft::gaussian_blur(x, {.sigma = 1}))
          == "invalid_argument, weft::gaussian_blur: axes must be given, such as the rows and the columns");
    CHECK(WEFT_REFUSAL(weft::gaussian_blur(x, {.sigma = 1e9, .axes = {0}}))
          == "too_large, weft::gaussian_blur: a radius of 4000000000 needs more taps than the limit of 1048576");
    CHECK(WEFT_REFUSAL(weft::correlate(x, {1, quiet_nan}, 0))
          == "invalid_argument, weft::correlate: tap 1 is nan, which is not finite");
    CHECK(WEFT_REFUSAL(weft::warp(x, holding<double>({2, 3}, {0.1, 0.3, 0, 0.3, 0.9, 0}), {.sizes = {1, 1}}))
          == "invalid_argument, weft::warp: matrix 0 is singular, and cannot be inverted");
    CHECK(WEFT_REFUSAL(weft::warp(holding<std::uint8_t>({2, 2}), same, {.sizes = {1, 1}, .value = -1}))
          == "invalid_argument, weft::warp: the elements are of type uint8, which cannot hold the value -1");
    CHECK(WEFT_REFUSAL(weft::nms(x, floats({4}), {}))
          == "invalid_argument, weft::nms: iou_threshold is -1, but must be given, from 0 to 1");
}

TEST_CASE("nms compares scores with the threshold in their own precision")
{
    const xt::xarray<float> boxes{{0, 0, 1, 1}, {5, 5, 6, 6}};
    const xt::xarray<float> scores{0.3F, 0.31F};
    CHECK(text_of(weft::nms(boxes, scores, {.iou_threshold = 0.5, .score_threshold = 0.3})) == "[1] 1");
}

TEST_SUITE_END();
}  // namespace support
