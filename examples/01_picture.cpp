// Tutorial 1: a picture through a pipeline; then through a view, normalisation, a max pool, patches, and back again.
//
//     weft_demo [PICTURE [FOLDER]]
//
// Reads a PNG or JPEG file, or draws a test card. Most stages run in two ways; the two results are compared, the times
// printed, and the stage is written to FOLDER as a picture.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <weft/weft.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/misc/xmanipulation.hpp>

#include "support/picture.hpp"
#include "support/plain.hpp"
#include "support/race.hpp"

namespace
{
using plain::Columns;
using plain::Planes;

constexpr std::size_t side = 8;  // of a patch
constexpr std::size_t step = 4;  // between patches, so they overlap by half

// The statistics that networks trained on ImageNet expect, shaped to broadcast over rows and columns.
xt::xtensor<float, 3> mean() { return {{{123.675F}}, {{116.28F}}, {{103.53F}}}; }
xt::xtensor<float, 3> deviation() { return {{{58.395F}}, {{57.12F}}, {{57.375F}}}; }

void require(bool holds, const std::string& complaint)
{
    if (!holds) throw std::logic_error(complaint);
}

// What a detector wants: the picture scaled to fit a square, blue first, normalised, in planes, and between bars.
// Given an array, each call stores its result. Given weft::lazy of it, the same calls make one pipeline.
template <class Pixels>
void letterbox(Planes& out, const Pixels& rgb)
{
    const auto edge = static_cast<std::int64_t>(out.shape(2));
    const double zoom = static_cast<double>(edge) / static_cast<double>(std::max(rgb.shape(0), rgb.shape(1)));
    const auto scaled = [=](std::size_t n) {
        return std::max<std::int64_t>(std::llrint(zoom * static_cast<double>(n)), 1);
    };
    const std::int64_t height = scaled(rgb.shape(0));
    const std::int64_t width = scaled(rgb.shape(1));
    const std::int64_t top = (edge - height) / 2;
    const std::int64_t left = (edge - width) / 2;

    const auto small = weft::resize(rgb, {.sizes = {height, width}, .axes = {0, 1}, .mode = weft::resize_mode::linear});
    const auto bgr = weft::transpose(weft::reverse(small, {2}), {2, 0, 1});
    const auto centre = weft::flip(mean(), 0);
    const auto scale = weft::flip(weft::eval(1.0F / deviation()), 0);
    weft::pad_into(weft::select(out, 0, 0), (xt::cast<float>(bgr) - centre) * scale,
                   {.low = {0, top, left}, .high = {0, edge - height - top, edge - width - left}});
}

Planes network_input(const Picture& picture)
{
    Planes ours({1, 3, 640, 640});
    Planes theirs(ours.shape());
    race(
        "pipeline", [&] { letterbox(ours, weft::lazy(picture)); },  //
        "eager calls", [&] { letterbox(theirs, picture); });
    require(ours == theirs, "the letterboxed pictures differ");
    return ours;
}

// A view is a pointer, a shape and strides. Making one touches no pixel; assigning it moves them all in one pass.
Picture mirror(const Picture& picture)
{
    Picture ours(picture.shape());
    Picture theirs(picture.shape());
    race(
        "view", [&] { weft::assign(ours, weft::reverse(picture, {1})); },  //
        "plain xtensor", [&] { xt::noalias(theirs) = xt::flip(picture, 1); });
    require(ours == theirs, "the mirrored pictures differ");
    return ours;
}

// The picture seen from the side, as a matrix of OpenCV's would have it.
Picture in_perspective(const Picture& picture)
{
    const auto width = static_cast<double>(picture.shape(1));
    const auto height = static_cast<double>(picture.shape(0));
    const xt::xarray<double> matrix{
        {1.3, 0, width / 10}, {0.3 * height / width, 0.9, height / 20}, {0.6 / width, 0, 1}};
    return weft::warp(picture, matrix, {.sizes = {picture.shape(0), picture.shape(1)}, .axes = {0, 1}, .value = 40});
}

// Views are xtensor expressions. The transpose, the conversion and the arithmetic here make one vectorised pass.
Planes normalise(const Picture& picture)
{
    const auto centre = mean();
    const xt::xtensor<float, 3> scale = 1.0F / deviation();
    Planes ours({1, 3, picture.shape(0), picture.shape(1)});
    xt::xtensor<float, 3> theirs({3, picture.shape(0), picture.shape(1)});
    const auto planes = weft::select(ours, 0, 0);
    race(
        "normalise",
        [&] { weft::assign(planes, (xt::cast<float>(weft::transpose(picture, {2, 0, 1})) - centre) * scale); },
        "plain xtensor",
        [&] { xt::noalias(theirs) = (xt::cast<float>(xt::transpose(picture, {2, 0, 1})) - centre) * scale; });
    require(planes == theirs, "the normalised planes differ");
    return ours;
}

// The way back. A view can be the destination too: the planes are written straight into interleaved pixels.
Picture to_picture(const weft::view<const float>& planes)
{
    Picture picture({planes.shape(2), planes.shape(3), 3});
    weft::assign(weft::transpose(picture, {2, 0, 1}),
                 weft::saturate_cast<std::uint8_t>(weft::select(planes, 0, 0) * deviation() + mean()));
    return picture;
}

// Pools take [batch, channel, spatial axes...] and ONNX's attributes. Every operation either returns its result or,
// as NAME_into, writes it to memory that the caller has.
Planes pool(const Planes& planes)
{
    const weft::pool_options options{.kernel_shape = {3, 3}, .strides = {2, 2}, .pads = {1, 1, 1, 1}};
    Planes ours = weft::max_pool(planes, options);
    Planes theirs(ours.shape());
    race(
        "max pool", [&] { weft::max_pool_into(ours, planes, options); },  //
        "plain loop", [&] { plain::max_pool(theirs, planes); });
    require(ours == theirs, "the pooled planes differ");
    return ours;
}

// Repeats the last row and column until a whole number of patches fits.
Planes padded_for_patches(const Planes& planes)
{
    const auto missing = [](std::size_t n) { return std::max(side, (n + step - 1) / step * step) - n; };
    return weft::pad(planes, {.low = {0, 0, 0, 0},
                              .high = {0, 0, missing(planes.shape(2)), missing(planes.shape(3))},
                              .mode = weft::pad_mode::edge});
}

// Overlapping patches are only a view: [1, channel, patch row, patch column, side, side].
weft::view<const float> patches_of(const Planes& planes)
{
    return weft::sliding_windows(planes, {2, 3}, {side, side}, {step, step});
}

// Copied out with one patch to a column, they are what a convolution multiplies by its weights.
Columns to_columns(const Planes& planes)
{
    const auto taps = weft::transpose(patches_of(planes), {0, 1, 4, 5, 2, 3});
    Columns ours({1, 3 * side * side, taps.shape(4) * taps.shape(5)});
    Columns theirs(ours.shape());
    race(
        "patches", [&] { weft::assign(weft::reshape_view(ours, taps.extents()), taps); },  //
        "plain loop", [&] { plain::im2col(theirs, planes, side, step); });
    require(ours == theirs, "the patches differ");
    return ours;
}

// col2im adds every patch back in its place. Dividing by the number of patches over each pixel undoes the overlap.
Planes from_columns(const Columns& columns, std::size_t height, std::size_t width)
{
    const weft::patch_options options{.block_shape = {side, side}, .strides = {step, step}};
    Planes ours({1, 3, height, width});
    Planes theirs(ours.shape());
    race(
        "col2im", [&] { weft::col2im_into(ours, columns, {height, width}, options); },  //
        "plain loop", [&] { plain::col2im(theirs, columns, side, step); });
    require(ours == theirs, "the summed patches differ");

    const xt::xarray<float> one{1.0F};
    return ours / weft::col2im(weft::broadcast(one, {1, side * side, columns.shape(2)}), {height, width}, options);
}

// The three planes next to each other, in grey.
Picture side_by_side(const Planes& planes)
{
    const auto row = weft::reshape(weft::swapaxes(planes, 1, 2), {planes.shape(2), -1, 1});
    Picture picture({row.shape(0), row.shape(1), 3});
    weft::assign(picture, xt::cast<std::uint8_t>(weft::broadcast(row, picture.shape()) * 48.0F + 120.0F));
    return picture;
}

// The patches from the middle of the picture, laid side by side with a dark line between them.
xt::xarray<float> contact_sheet(weft::view<const float> patches)
{
    for (const std::int64_t axis : {2, 3})
    {
        const auto first = std::max<std::int64_t>(patches.extents()[static_cast<std::size_t>(axis)] / 2 - 32, 0);
        patches = weft::slice_axis(patches, axis, first, first + 64);
    }
    const auto framed = weft::pad(patches, {.low = {0, 0, 0, 0, 0, 0}, .high = {0, 0, 0, 0, 1, 1}}, -3.0F);
    return weft::reshape(weft::swapaxes(framed, 3, 4), {1, 3, patches.shape(2) * (side + 1), -1});
}

void run(const Picture& picture, const std::filesystem::path& folder)
{
    const std::size_t height = picture.shape(0);
    const std::size_t width = picture.shape(1);
    std::filesystem::create_directories(folder);
    std::cout << width << 'x' << height << " pixels, instruction set " << weft::instruction_set() << "\n\n";
    write_picture(folder / "0_input", picture);
    write_picture(folder / "0_letterboxed", to_picture(weft::flip(network_input(picture), 1)));
    write_picture(folder / "1_mirrored", mirror(picture));
    write_picture(folder / "1_blurred", weft::gaussian_blur(picture, {.sigma = 3, .axes = {0, 1}}));
    write_picture(folder / "1_warped", in_perspective(picture));

    const Planes planes = normalise(picture);
    write_picture(folder / "2_normalised_planes", side_by_side(planes));
    write_picture(folder / "3_pooled", to_picture(pool(planes)));

    const Planes padded = padded_for_patches(planes);
    write_picture(folder / "4_patches", to_picture(contact_sheet(patches_of(padded))));

    const Planes restored = from_columns(to_columns(padded), padded.shape(2), padded.shape(3));
    const Picture round_trip = to_picture(weft::slice(restored, {0, 0, 0, 0}, {1, 3, height, width}));
    write_picture(folder / "5_round_trip", round_trip);
    require(round_trip == picture, "the round trip changed the picture");
    std::cout << "\nThe round trip gave back every pixel. The stages are in " << absolute(folder).string() << '\n';
}
}  // namespace

int main(int argc, char** argv)
try
{
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() > 2 || (!arguments.empty() && arguments[0].starts_with('-')))
    {
        std::cout << "usage: weft_demo [PNG or JPEG file [folder for the stages]]\n";
        return arguments[0] == "--help" ? 0 : 2;
    }
    run(arguments.empty() ? test_card() : read_picture(arguments[0]), arguments.size() < 2 ? "stages" : arguments[1]);
}
catch (const std::exception& error)
{
    std::cerr << "weft_demo: " << error.what() << '\n';
    return 1;
}
