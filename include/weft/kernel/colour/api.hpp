// The entry point of yuv_to_rgb.
#pragma once

#include "weft/core/vision_options.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
/// Along an axis, luma `i` goes with chroma `(i + phase) >> shift`.
struct subsampling
{
    int shift;
    index phase;
};

struct yuv_planes
{
    const strided& y;
    const strided& u;
    const strided& v;
    subsampling rows;
    subsampling columns;
};

WEFT_TYPED_ENTRY(yuv_to_rgb, std::is_void_v<T>, void(const strided& out, const yuv_planes& planes, yuv_options options))
}  // namespace weft::kernel
