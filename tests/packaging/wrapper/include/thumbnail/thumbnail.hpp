#pragma once

#include <weft/weft.hpp>

namespace thumbnail
{
/// The brightest pixel of each 2-by-2 block of a grey picture.
inline xt::xarray<float> halve(const weft::view<const float>& picture)
{
    const auto pooled = weft::max_pool(weft::expand_dims(picture, {0, 1}), {.kernel_shape = {2, 2}, .strides = {2, 2}});
    return weft::squeeze(pooled, {0, 1});
}
}  // namespace thumbnail
