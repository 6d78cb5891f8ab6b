// Rules for depth_to_space and space_to_depth, between [N, C * b * b, H, W] and [N, C, H * b, W * b].
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The number of elements in a block.
constexpr index block_area(checker& check, const dims& x, index blocksize, depth_mode mode)
{
    if (x.size() != 4) return check.fail(rank_mismatch, "shape {} is not [N, C, H, W]", {x});
    if (blocksize < 1) return check.fail(invalid_argument, "blocksize is {}, but must be at least 1", {blocksize});
    if (mode > depth_mode::crd) return check.fail(invalid_argument, "{} is not a depth_mode", {static_cast<int>(mode)});
    const checked area = checked(blocksize) * blocksize;
    if (area.overflowed) return check.fail(too_large, "the square of blocksize {} overflows", {blocksize});
    return area.value;
}

constexpr dims widened(checker& check, const dims& x, index blocksize, depth_mode mode)
{
    const index area = block_area(check, x, blocksize, mode);
    if (check.failed()) return {};
    if (x[1] % area != 0)
        return check.fail(shape_mismatch, "the channels of shape {} are no multiple of {}, the square of blocksize {}",
                          {x, area, blocksize});
    const checked height = checked(x[2]) * blocksize;
    const checked width = checked(x[3]) * blocksize;
    if (height.overflowed || width.overflowed)
        return check.fail(too_large, "shape {} with blocksize {} overflows", {x, blocksize});
    return check.valid({x[0], x[1] / area, height.value, width.value});
}

constexpr dims deepened(checker& check, const dims& x, index blocksize, depth_mode mode)
{
    const index area = block_area(check, x, blocksize, mode);
    if (check.failed()) return {};
    if (x[2] % blocksize != 0 || x[3] % blocksize != 0)
        return check.fail(shape_mismatch, "the height and width of shape {} must be multiples of blocksize {}",
                          {x, blocksize});
    const checked channels = checked(x[1]) * area;
    if (channels.overflowed) return check.fail(too_large, "shape {} with blocksize {} overflows", {x, blocksize});
    return check.valid({x[0], channels.value, x[2] / blocksize, x[3] / blocksize});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> depth_to_space(const dims& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::inferred("depth_to_space", {&x},
                            [&](detail::checker& check) { return widened(check, x, blocksize, mode); });
}

constexpr result<dims> space_to_depth(const dims& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::inferred("space_to_depth", {&x},
                            [&](detail::checker& check) { return deepened(check, x, blocksize, mode); });
}
}  // namespace weft::infer::inline WEFT_ISA
