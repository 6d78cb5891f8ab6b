// Tutorial 6: two pairs of operations that undo each other. Pool and unpool; patches and overlap-add.
#include <cmath>
#include <cstdint>
#include <numbers>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/generators/xbuilder.hpp>

#include "support/check.hpp"
#include "support/numbered.hpp"

namespace
{
using Floats = xt::xarray<float>;

// An encoder pools, and remembers where each maximum was. The decoder puts values back at those places.
void pool_and_unpool()
{
    // Window operations take [batch, channel, spatial axes...].
    const Floats x{{{{1, 9, 2, 3},  //
                     {4, 5, 8, 6},
                     {7, 0, 1, 1},
                     {2, 3, 1, 1}}}};
    const weft::pool_options halve{.kernel_shape = {2, 2}, .strides = {2, 2}};

    const auto [values, indices] = weft::max_pool_with_indices(x, halve);
    check(values == Floats{{{{9, 8}, {7, 1}}}}, "each 2x2 block gives its maximum");
    check(indices == xt::xarray<std::int64_t>{{{{1, 6}, {8, 10}}}}, "indices are flat, and a tie goes to the first");

    const Floats sparse{{{{0, 9, 0, 0},  //
                          {0, 0, 8, 0},
                          {7, 0, 1, 0},
                          {0, 0, 0, 0}}}};
    check(weft::max_unpool(values, indices, halve) == sparse, "unpooling returns each maximum to its place");
    check(weft::average_pool(x, halve) == Floats{{{{4.75, 4.75}, {3, 1}}}}, "average_pool takes the same options");
}

// Any strides will do, so channels-last data needs no copy: move the axis in the description instead.
void channels_last()
{
    const Floats pixels = numbered({1, 2, 4, 3});  // batch, row, column, channel
    Floats pooled = xt::zeros<float>({1, 1, 2, 3});
    weft::max_pool_into(weft::moveaxis(pooled, -1, 1), weft::moveaxis(pixels, -1, 1),
                        {.kernel_shape = {2, 2}, .strides = {2, 2}});
    check(pooled == Floats{{{{15, 16, 17}, {21, 22, 23}}}}, "channels stay last in the input and in the result");
}

// Audio is processed in overlapping frames, each faded in and out, which are then added up again. im2col cuts the
// frames and col2im adds them. With a second spatial axis the same calls work on patches of an image.
void overlap_add()
{
    const std::int64_t length = 1024;
    const std::int64_t frame = 64;
    const Floats signal = xt::sin(numbered({1, 1, length}) * 0.05F);

    // Half a frame of padding at each end puts every sample in exactly two frames.
    const weft::patch_options framing{.block_shape = {frame}, .strides = {frame / 2}, .pads = {frame / 2, frame / 2}};
    Floats frames = weft::im2col(signal, framing);
    check(weft::dims(frames.shape()) == weft::dims{1, frame, 33}, "each frame is a column");

    // Two Hann windows, half a frame apart, add up to 1.
    frames *= xt::square(xt::sin(numbered({frame, 1}) * (std::numbers::pi_v<float> / frame)));
    check(xt::allclose(weft::col2im(frames, {length}, framing), signal, 0, 1e-5),
          "the faded frames add up to the signal");
}
}  // namespace

int main()
{
    pool_and_unpool();
    channels_last();
    overlap_add();
}
