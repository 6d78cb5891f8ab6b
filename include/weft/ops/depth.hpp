// Trading an image's channels for height and width, and back.
#pragma once

#include "weft/infer/depth.hpp"
#include "weft/ops/rearranging.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The result has the axes [N, C, H, row in the block, W, column in the block].
struct widening : rearranging
{
    widening(checker& check, const dims& x, index side, depth_mode mode) : rearranging(widened(check, x, side, mode))
    {
        const index column = mode == depth_mode::dcr ? shape()[1] : 1;
        add_axis(x[0], 0, 1);
        add_axis(shape()[1], 1, mode == depth_mode::dcr ? 1 : side * side);
        add_axis(x[2], 2, 1);
        add_axis(side, 1, side * column);
        add_axis(x[3], 3, 1);
        add_axis(side, 1, column);
    }
};

/// The place in the block comes before the channel, or after it.
struct deepening : rearranging
{
    deepening(checker& check, const dims& x, index side, depth_mode mode) : rearranging(deepened(check, x, side, mode))
    {
        add_axis(x[0], 0, 1);
        add_axis(mode == depth_mode::crd ? x[1] : 1, 1, 1);
        add_axis(side, 2, 1);
        add_axis(side, 3, 1);
        add_axis(mode == depth_mode::dcr ? x[1] : 1, 1, 1);
        add_axis(shape()[2], 2, side);
        add_axis(shape()[3], 3, side);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// ONNX's DepthToSpace: the channels of each pixel of `x`, [N, C * b * b, H, W], spread over a block of b by b pixels.
///
///     weft::depth_to_space(features, 2, weft::depth_mode::crd)   // [N, C, H * 2, W * 2]
template <tensor X>
[[nodiscard]] auto depth_to_space(const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::apply<detail::widening>("depth_to_space", detail::to_result, x)(blocksize, mode);
}

template <tensor Out, tensor X>
void depth_to_space_into(Out&& out, const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    detail::apply<detail::widening>("depth_to_space", std::forward<Out>(out), x)(blocksize, mode);
}

/// The inverse of `depth_to_space`. In the default mode it is ONNX's SpaceToDepth.
template <tensor X>
[[nodiscard]] auto space_to_depth(const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::apply<detail::deepening>("space_to_depth", detail::to_result, x)(blocksize, mode);
}

template <tensor Out, tensor X>
void space_to_depth_into(Out&& out, const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    detail::apply<detail::deepening>("space_to_depth", std::forward<Out>(out), x)(blocksize, mode);
}
}  // namespace weft::inline WEFT_ISA
