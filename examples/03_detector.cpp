// Tutorial 3: from a camera frame to an object detector's best boxes, in buffers that belong to somebody else.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>

#include "support/check.hpp"

namespace
{
constexpr std::int64_t side = 320;  // the network takes [3, side, side] floats from 0 to 1, red first
constexpr float grey = 114.0F / 255.0F;

/// What a camera hands over: blue, green and red bytes, in rows that start `pitch` bytes apart.
struct Frame
{
    const std::uint8_t* pixels;
    std::int64_t height, width, pitch;
};

/// Where the frame lies in the network's input.
struct Placement
{
    float left, top, x_scale, y_scale;
};

/// Scales the frame until it fits, and centres it between grey bars.
Placement letterbox(const Frame& frame, float* input)
{
    // wrap describes foreign memory. The strides skip the unused bytes at the end of each row.
    const auto bgr = weft::wrap(frame.pixels, {frame.height, frame.width, 3}, {frame.pitch, 3, 1});
    const auto square = weft::wrap(input, {3, side, side});

    // A detector should see what it was trained on. The usual training code rounds each extent, with halves going to
    // even, and gives cv2.resize that size. keep_aspect_ratio_policy::not_larger would sample other places.
    const double zoom = static_cast<double>(side) / static_cast<double>(std::max(frame.height, frame.width));
    const auto scaled = [zoom](std::int64_t extent) {
        return std::max<std::int64_t>(std::llrint(static_cast<double>(extent) * zoom), 1);
    };
    const std::int64_t height = scaled(frame.height);
    const std::int64_t width = scaled(frame.width);

    // Bytes are resized as bytes, with their channels still interleaved.
    const auto small = weft::resize(bgr, {.sizes = {height, width}, .axes = {0, 1}, .mode = weft::resize_mode::linear});

    // Swapping blue with red and moving the channels to the front only edit a description. One pass then converts the
    // bytes, and puts them in their place.
    const auto planes = weft::transpose(weft::reverse(small, {2}), {2, 0, 1});
    const std::int64_t top = (side - height) / 2;
    const std::int64_t left = (side - width) / 2;
    weft::assign(square, grey);
    weft::assign(weft::dynamic_slice(square, {0, top, left}, planes.extents()), xt::cast<float>(planes) / 255.0F);
    return {static_cast<float>(left), static_cast<float>(top),
            static_cast<float>(width) / static_cast<float>(frame.width),
            static_cast<float>(height) / static_cast<float>(frame.height)};
}

/// One row or element for each, the best first.
struct Detections
{
    xt::xarray<float> boxes;  // left, top, right and bottom, in the frame's pixels
    xt::xarray<float> scores;
    xt::xarray<std::int64_t> classes;
};

/// `output` has a column for each candidate: a box in the network's input, then a logit for each class.
Detections best_boxes(const weft::view<const float>& output, Placement at, std::int64_t most, float threshold)
{
    const auto corners = weft::slice_axis(output, 0, 0, 4);
    const auto logits = weft::slice_axis(output, 0, 4, std::nullopt);

    // The sigmoid is computed a tile at a time as top_k reads it, and never stored.
    const auto [scores, candidates] = weft::top_k(1.0F / (1.0F + xt::exp(-weft::amax(logits, 0))), most, 0);
    const xt::xarray<bool> confident = scores > threshold;
    const auto kept = weft::compress(candidates, confident, 0);

    // The transpose is never carried out in full: take reads only the candidates that are left.
    auto boxes = weft::take(weft::transpose(corners), kept, 0);
    const xt::xarray<float> corner{at.left, at.top, at.left, at.top};
    const xt::xarray<float> scale{at.x_scale, at.y_scale, at.x_scale, at.y_scale};
    weft::assign(boxes, (boxes - corner) / scale);
    return {boxes, weft::compress(scores, confident, 0), weft::argmax(weft::take(logits, kept, 1), 0)};
}
}  // namespace

int main()
{
    // A black frame, with a red square of 40 pixels whose corner is in row 100 and column 200.
    constexpr std::int64_t pitch = 2048;
    std::vector<std::uint8_t> camera(360 * pitch);
    const auto pixels = weft::wrap(camera.data(), {360, 640, 3}, {pitch, 3, 1});
    weft::assign(weft::slice(pixels, {100, 200, 2}, {140, 240, 3}), 255);

    std::vector<float> buffer(3 * side * side);
    const Placement at =
        letterbox({.pixels = camera.data(), .height = 360, .width = 640, .pitch = pitch}, buffer.data());

    // 640x360 becomes 320x180, which leaves bars of 70 rows.
    const auto input = weft::wrap(buffer.data(), {3, side, side});
    check(input(0, 69, 0) == grey && input(2, 250, 319) == grey, "grey bars lie above and below");
    const auto bright = weft::nonzero(input > 0.5F);
    check(weft::amin(bright, 1) == xt::xarray<int>{0, 120, 100}
              && weft::amax(bright, 1) == xt::xarray<int>{0, 139, 119},
          "the square is in the red plane, at half its size");

    // A network would run here. This is what one might answer.
    const xt::xarray<float> output{{10, 20, 30, 100, 50},       // left
                                   {80, 90, 100, 120, 110},     // top
                                   {40, 60, 70, 120, 90},       // right
                                   {99, 130, 150, 140, 200},    // bottom
                                   {-3, 1, -1, -2, -4},         // cat
                                   {-2, -5, -0.5F, 3, -1.5F}};  // dog

    const Detections found = best_boxes(output, at, 3, 0.5F);
    check(found.classes == xt::xarray<int>{1, 0}, "of the best three, a dog and a cat are confident");
    check(xt::allclose(found.scores, xt::xarray<float>{0.952574F, 0.731059F}), "their scores are probabilities");
    check(found.boxes == xt::xarray<float>{{200, 100, 240, 140}, {40, 40, 120, 120}}, "the dog is the red square");

    // 1000x427 does not scale evenly: 136.64 rows round to 137. Of a white row 425, cv2.resize puts 240 in the last.
    constexpr std::int64_t wide_pitch = 3000;
    std::vector<std::uint8_t> wide(427 * wide_pitch);
    weft::assign(weft::select(weft::wrap(wide.data(), {427, wide_pitch}), 0, 425), 255);
    letterbox({.pixels = wide.data(), .height = 427, .width = 1000, .pitch = wide_pitch}, buffer.data());
    check(std::abs(std::lround(input(0, 227, 0) * 255.0F) - 240) <= 1 && input(0, 228, 0) == grey,
          "a frame that does not scale evenly is sampled where OpenCV samples it");
}
