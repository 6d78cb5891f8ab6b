// Rules for im2col and col2im, between an image [N, C, spatial...] and its columns [N, C * taps, blocks].
#pragma once

#include "weft/infer/pool.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct patching
{
    dims image;
    dims columns;
    window_geometry windows;
};

constexpr patching patches_of(checker& check, const dims& image, const patch_options& options)
{
    if (!has_spatial_axes(check, image, "block_shape", options.block_shape)) return {};
    patching patches{
        image,
        {},
        windows_from(check, "block_shape", options.block_shape, options.strides, options.pads, options.dilations)};
    checked taps = 1;
    checked blocks = 1;
    for (std::size_t i = 0; i < patches.windows.size(); ++i)
    {
        if (!lay_over(check, patches.windows[i], image[i + 2], false)) return {};
        taps = taps * patches.windows[i].kernel;
        blocks = blocks * patches.windows[i].outputs;
    }
    if ((taps * image[1]).overflowed || blocks.overflowed)
        return check.fail(too_large, "the columns of shape {} with block_shape {} overflow",
                          {image, options.block_shape});
    patches.columns = check.valid({image[0], image[1] * taps.value, blocks.value});
    return patches;
}

constexpr patching folded(checker& check, const dims& columns, const dims& image_shape, const patch_options& options)
{
    if (columns.size() != 3)
        return check.fail(rank_mismatch, "columns have shape {}, not [N, C * taps, blocks]", {columns});
    if (image_shape.empty() || image_shape.size() != options.block_shape.size())
        return check.fail(rank_mismatch,
                          "image_shape {} and block_shape {} must each list the spatial axes, without N and C",
                          {image_shape, options.block_shape});
    dims image{columns[0], 1};
    for (const index extent : image_shape) image.push_back(extent);
    if (!check.at_least("image_shape", image_shape, 0)) return {};
    patching patches = patches_of(check, image, options);
    if (check.failed()) return {};
    const index taps = patches.columns[1];
    if (columns[1] % taps != 0)
        return check.fail(shape_mismatch,
                          "columns have shape {}, but {} is no multiple of the {} taps of block_shape {}",
                          {columns, columns[1], taps, options.block_shape});
    if (columns[2] != patches.columns[2])
        return check.fail(shape_mismatch, "columns have shape {}, but image_shape {} has {} blocks",
                          {columns, image_shape, patches.columns[2]});
    patches.image[1] = columns[1] / taps;
    patches.columns = columns;
    check.shape(patches.image);
    return patches;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> im2col(const dims& x, const patch_options& options)
{
    return detail::inferred("im2col", {&x},
                            [&](detail::checker& check) { return patches_of(check, x, options).columns; });
}

constexpr result<dims> col2im(const dims& columns, const dims& image_shape, const patch_options& options)
{
    return detail::inferred("col2im", {&columns},
                            [&](detail::checker& check) { return folded(check, columns, image_shape, options).image; });
}
}  // namespace weft::infer::inline WEFT_ISA
