// Tutorial 3: before and after an object detector, in buffers that belong to somebody else.
#include <algorithm>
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
constexpr float grey = 0.45F;

/// What a camera hands over: blue, green and red bytes, in rows that start `pitch` bytes apart.
struct Frame
{
    const std::uint8_t* pixels;
    std::int64_t height, width, pitch;
};

/// Shrinks the frame by a whole factor until it fits, and centres it between grey bars.
void letterbox(const Frame& frame, float* input)
{
    // wrap describes foreign memory. The strides skip the unused bytes at the end of each row.
    const auto bgr = weft::wrap(frame.pixels, {frame.height, frame.width, 3}, {frame.pitch, 3, 1});
    const auto square = weft::wrap(input, {3, side, side});

    // Dropping pixels, swapping blue with red and moving the channels to the front only edit that description.
    const std::int64_t every = (std::max(frame.height, frame.width) + side - 1) / side;
    const auto small = weft::slice(bgr, {0, 0, 0}, bgr.extents(), {every, every, 1});
    const auto planes = weft::transpose(weft::reverse(small, {2}), {2, 0, 1});

    // The work happens here: one pass from the camera's bytes to their place in the network's input.
    const std::int64_t top = (side - planes.extents()[1]) / 2;
    const std::int64_t left = (side - planes.extents()[2]) / 2;
    weft::assign(square, grey);
    weft::assign(weft::dynamic_slice(square, {0, top, left}, planes.extents()), xt::cast<float>(planes) / 255.0F);
}

/// `output` has a column for each candidate: four box coordinates, then a score for each class.
/// Writes the candidates with a high score to `rows`, one to a row, and returns the part that it filled.
weft::view<float> keep_confident(const weft::view<const float>& output, float threshold, const weft::view<float>& rows)
{
    const auto scores = weft::slice_axis(output, 0, 4, std::nullopt);
    const xt::xarray<bool> confident = xt::amax(scores, {0}) > threshold;

    // The transpose is never carried out in full: compress reads only the candidates that it keeps.
    return weft::compress_into(rows, weft::transpose(output), confident, 0);
}

void before_the_network()
{
    const std::size_t pitch = 2048;
    std::vector<std::uint8_t> camera(360 * pitch);
    camera[100 * pitch + 200 * std::size_t{3} + 2] = 255;  // one red pixel, in row 100 and column 200

    std::vector<float> buffer(3 * side * side);
    letterbox({.pixels = camera.data(), .height = 360, .width = 640, .pitch = pitch}, buffer.data());

    // 640x360 becomes 320x180, which leaves bars of 70 rows.
    const auto input = weft::wrap(buffer.data(), {3, side, side});
    check(input(0, 69, 0) == grey && input(2, 250, 319) == grey, "grey bars lie above and below");
    check(input(0, 70 + 50, 100) == 1, "the red pixel is in the first plane, at half its coordinates");
    check(xt::sum(weft::slice_axis(input, 1, 70, 250))() == 1, "the rest of the picture is black");
}

void after_the_network()
{
    const xt::xarray<float> output{{10, 20, 30, 40, 50},             // left
                                   {11, 21, 31, 41, 51},             // top
                                   {12, 22, 32, 42, 52},             // right
                                   {13, 23, 33, 43, 53},             // bottom
                                   {0.1F, 0.9F, 0.2F, 0.0F, 0.3F},   // cat
                                   {0.2F, 0.0F, 0.4F, 0.7F, 0.1F}};  // dog

    std::vector<float> buffer(output.size());  // room for every candidate, reused from frame to frame
    const auto kept = keep_confident(output, 0.5F, weft::wrap(buffer.data(), {5, 6}));
    check(kept == xt::xarray<float>{{20, 21, 22, 23, 0.9F, 0.0F}, {40, 41, 42, 43, 0.0F, 0.7F}},
          "a cat and a dog remain");
    check(kept.origin() == buffer.data(), "they are in the caller's buffer");
}
}  // namespace

int main()
{
    before_the_network();
    after_the_network();
}
