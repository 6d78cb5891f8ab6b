// The entry points of sampling at computed places.
#pragma once

#include "weft/core/vision_options.hpp"
#include "weft/infer/plane_map.hpp"
#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/box/reals.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
/// A call may compute one box of the outputs from one box of the inputs.
struct sampled_axis
{
    index extent = 1;  ///< of the whole input
    index first = 0;   ///< the inputs before that box
    dimension inputs{1, 0};
    index skipped = 0;  ///< the outputs before their box
    dimension outputs{1, 0};
};

/// Each image has its own places, which all its channels share. The steps of a loop are the result's and the input's.
struct sampling
{
    byte* out;
    const byte* x;
    loop<2> images;
    sampled_axis axes[3];    ///< layers, rows and columns
    std::size_t first_axis;  ///< 1 if there are no layers
    nest<2> channels;        ///< those of the input climb, and the innermost has the least step
    resize_mode mode;
    pad_mode border;
    double value;  ///< of a constant border
};

/// Places that are not finite are allowed, here and in a grid.
WEFT_TYPED_ENTRY(warp, detail::interpolable<T>, void(const sampling& job, const detail::plane_map* maps))
WEFT_TYPED_ENTRY(grid_sample, detail::interpolable<T>,
                 void(const sampling& job, const strided& grid, real_reader read, bool align_corners))

struct image_box
{
    index image;
    std::array<double, 4> corners;
};

/// The boxes are finite, and their images are in `x`.
WEFT_TYPED_ENTRY(roi_align, detail::floating<T>,
                 void(const strided& out, const strided& x, function_ref<image_box(index)> box,
                      const roi_options& options))
}  // namespace weft::kernel
