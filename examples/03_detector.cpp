// Tutorial 3: from a camera's frame to a detector's input, and from its answer to aligned crops for a second model.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>

#include "support/check.hpp"

namespace
{
using Floats = xt::xarray<float>;

constexpr std::int64_t side = 320;      // the detector takes [3, side, side] floats from 0 to 1, red first
constexpr std::int64_t crop_side = 32;  // and the second model [count, 3, crop_side, crop_side], from -1 to 1
constexpr float grey = 114.0F / 255.0F;

/// What a camera hands over: NV12, whose rows start `pitch` bytes apart. After the luma come rows of u and v in turn.
struct Frame
{
    const std::uint8_t* bytes;
    std::int64_t height, width, pitch;

    /// A pipeline, so no pixel is converted until something reads it.
    weft::pipeline<std::uint8_t> rgb() const
    {
        // wrap describes foreign memory. The strides skip the unused bytes at the end of each row.
        const auto y = weft::wrap(bytes, {height, width}, {pitch, 1});
        const auto uv = weft::wrap(bytes + height * pitch, {(height + 1) / 2, (width + 1) / 2, 2}, {pitch, 2, 1});
        return weft::yuv_to_rgb(weft::lazy(y), weft::select(uv, 2, 0), weft::select(uv, 2, 1));
    }
};

/// Where the frame lies in the detector's input.
struct Placement
{
    Floats corner;  // left and top
    Floats scale;
};

/// Scales the frame until it fits, and centres it between grey bars, in one pass.
Placement letterbox(const Frame& frame, const weft::view<float>& input)
{
    // A detector should see what it was trained on. The usual training code rounds each extent, with halves going to
    // even, and gives cv2.resize that size. keep_aspect_ratio_policy::not_larger would sample other places.
    const double zoom = static_cast<double>(side) / static_cast<double>(std::max(frame.height, frame.width));
    const auto scaled = [zoom](std::int64_t extent) {
        return std::max<std::int64_t>(std::llrint(static_cast<double>(extent) * zoom), 1);
    };
    const std::int64_t height = scaled(frame.height);
    const std::int64_t width = scaled(frame.width);
    const std::int64_t top = (side - height) / 2;
    const std::int64_t left = (side - width) / 2;

    const auto shrunk =
        weft::resize(frame.rgb(), {.sizes = {height, width}, .axes = {0, 1}, .mode = weft::resize_mode::linear});
    weft::pad_into(input, xt::cast<float>(weft::transpose(shrunk, {2, 0, 1})) / 255.0F,
                   {.low = {0, top, left}, .high = {0, side - height - top, side - width - left}}, grey);

    const auto pair = [](std::int64_t x, std::int64_t y) {
        return Floats{static_cast<float>(x), static_cast<float>(y)};
    };
    return {pair(left, top), pair(width, height) / pair(frame.width, frame.height)};
}

/// One row or element for each, the best first. Points are `(x, y)`, in the frame's pixels.
struct Detections
{
    Floats centres;
    Floats sizes;
    Floats angles;
    Floats scores;
    xt::xarray<std::int64_t> classes;
};

/// `output` has a column for each candidate: a centre and a size in the detector's input, an angle, and a logit for
/// each class.
Detections decode(const weft::view<const float>& output, const Placement& at)
{
    const auto boxes = weft::transpose(weft::slice_axis(output, 0, 0, 4));
    const auto logits = weft::slice_axis(output, 0, 5, std::nullopt);
    const Floats scores = weft::sigmoid(weft::amax(logits, 0));
    const auto classes = weft::argmax(logits, 0);
    const auto kept = weft::nms(boxes, scores, classes,
                                {.iou_threshold = 0.5, .score_threshold = 0.25, .max_count = 100, .centered = true});

    // The transpose is never carried out in full: take reads only the candidates that are left.
    const auto halves = weft::split(weft::take(boxes, kept, 0), 2, 1);
    return {(halves[0] - at.corner) / at.scale, halves[1] / at.scale, weft::take(weft::select(output, 0, 4), kept, 0),
            weft::take(scores, kept, 0), weft::take(classes, kept, 0)};
}

/// Each object upright, and filling its crop. Only the pixels under the crops are converted to RGB.
Floats aligned_crops(const Frame& frame, const Detections& found)
{
    // These matrices go from a crop to the frame. To warp, whole numbers are the centres of pixels.
    const Floats step = weft::amax(found.sizes, 1) / static_cast<float>(crop_side);
    const Floats c = step * xt::cos(found.angles);
    const Floats s = step * xt::sin(found.angles);
    constexpr float middle = (crop_side - 1) / 2.0F;
    const Floats x = weft::select(found.centres, 1, 0) - 0.5F - (c - s) * middle;
    const Floats y = weft::select(found.centres, 1, 1) - 0.5F - (s + c) * middle;
    const auto matrices = weft::reshape(weft::stack({c, -s, x, s, c, y}, 1), {found.angles.size(), 2, 3});

    const auto crops =
        weft::warp(frame.rgb(), matrices, {.sizes = {crop_side, crop_side}, .axes = {0, 1}, .inverse = true});
    return xt::cast<float>(weft::transpose(crops, {0, 3, 1, 2})) / 127.5F - 1.0F;
}
}  // namespace

int main()
{
    // A black frame, with a red square of 40 pixels whose corner is in row 100 and column 200.
    constexpr std::int64_t pitch = 768;
    std::vector<std::uint8_t> camera(540 * pitch);
    const auto luma = weft::wrap(camera.data(), {360, 640}, {pitch, 1});
    const auto chroma = weft::wrap(camera.data() + 360 * pitch, {180, 320, 2}, {pitch, 2, 1});
    weft::assign(luma, 16);
    weft::assign(chroma, 128);
    weft::assign(weft::slice(luma, {100, 200}, {140, 240}), 82);
    weft::assign(weft::slice(chroma, {50, 100, 0}, {70, 120, 2}), xt::xarray<std::uint8_t>{90, 240});
    const Frame frame{.bytes = camera.data(), .height = 360, .width = 640, .pitch = pitch};

    // 640x360 becomes 320x180, which leaves bars of 70 rows.
    std::vector<float> buffer(3 * side * side);
    const auto input = weft::wrap(buffer.data(), {3, side, side});
    const Placement at = letterbox(frame, input);
    check(input(0, 69, 0) == grey && input(2, 250, 319) == grey, "grey bars lie above and below");
    const auto bright = weft::nonzero(input > 0.5F);
    check(weft::amin(bright, 1) == xt::xarray<int>{0, 120, 100}
              && weft::amax(bright, 1) == xt::xarray<int>{0, 139, 119},
          "the square is in the red plane, at half its size");

    // A network would run here. This is what one might answer.
    const Floats output{{25, 120, 111, 110, 70},   // x
                        {90, 130, 131, 130, 155},  // y
                        {30, 20, 20, 20, 40},      // width
                        {19, 20, 22, 20, 90},      // height
                        {0, 1.5707964F, 0, 0, 0},  // angle
                        {-3, 1, -1, -2, -4},       // cat
                        {-2, -5, 2, 3, -1.5F}};    // dog
    const Detections found = decode(output, at);
    check(found.classes == xt::xarray<int>{1, 0}, "a dog and a cat are confident, and the dog's second box is dropped");
    check(xt::allclose(found.scores, Floats{0.952574F, 0.731059F}), "their scores are probabilities");
    check(found.centres == Floats{{220, 120}, {240, 120}},
          "the dog is the red square, and the cat is on its right edge");

    const Floats crops = aligned_crops(frame, found);
    const auto red = weft::select(crops, 1, 0);
    check(weft::amin(weft::select(red, 0, 0))() == 1, "the dog's crop is all red");
    check(red(1, 4, 16) == -1 && red(1, 27, 16) == 1, "the cat's is turned a quarter, so the square is at its foot");

    // 1000x427 does not scale evenly: 136.64 rows round to 137. Of a white row 425, cv2.resize puts 240 in the last.
    constexpr std::int64_t wide_pitch = 1000;
    std::vector<std::uint8_t> wide(641 * wide_pitch, 128);
    weft::assign(weft::wrap(wide.data(), {427, wide_pitch}), 16);
    weft::assign(weft::wrap(wide.data() + 425 * wide_pitch, {wide_pitch}), 235);
    letterbox({.bytes = wide.data(), .height = 427, .width = 1000, .pitch = wide_pitch}, input);
    check(std::abs(std::lround(input(0, 227, 0) * 255.0F) - 240) <= 1 && input(0, 228, 0) == grey,
          "a frame that does not scale evenly is sampled where OpenCV samples it");
}
