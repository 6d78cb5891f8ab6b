// Trading an image's channels for height and width, and back.
#pragma once

#include <array>

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/depth.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Cuts an axis in two, the second of extent `inner`.
inline void cut_axis(strided& box, std::size_t axis, index inner) noexcept
{
    box.axes.insert(axis + 1, box.axes[axis]);
    box.narrow(axis, 0, box.axes[axis].extent / inner, inner);
    box.narrow(axis + 1, 0, inner);
}

/// Gives both sides the axes [N, C, H, row in the block, W, column in the block], so that one copy does the rest.
inline void line_up_blocks(strided& deep, strided& wide, index blocksize, depth_mode mode) noexcept
{
    cut_axis(wide, 3, blocksize);
    cut_axis(wide, 2, blocksize);

    // The channels become [C, place in the block], and the place its row and column.
    if (mode == depth_mode::crd) cut_axis(deep, 1, blocksize * blocksize);
    else
    {
        cut_axis(deep, 1, wide.axes[1].extent);
        deep.axes.insert(1, deep.axes.take(2));
    }
    cut_axis(deep, 2, blocksize);
    deep.axes.push_back(deep.axes.take(3));
    deep.axes.insert(3, deep.axes.take(2));
}

WEFT_NOINLINE inline void run_depth_to_space(destination out, argument x, index blocksize, depth_mode mode)
{
    checker check{"depth_to_space"};
    const input source(check, x);
    strided boxes[] = {out(check, widened(check, source.shape(), blocksize, mode)), source.box()};
    if (boxes[0].count() == 0) return;
    line_up_blocks(boxes[1], boxes[0], blocksize, mode);
    assign_box(check, boxes);
}

WEFT_NOINLINE inline void run_space_to_depth(destination out, argument x, index blocksize, depth_mode mode)
{
    checker check{"space_to_depth"};
    const input source(check, x);
    strided boxes[] = {out(check, deepened(check, source.shape(), blocksize, mode)), source.box()};
    if (boxes[0].count() == 0) return;
    line_up_blocks(boxes[0], boxes[1], blocksize, mode);
    assign_box(check, boxes);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// ONNX's DepthToSpace: the channels of each pixel of `x`, [N, C * b * b, H, W], spread over a block of b by b pixels.
///
///     weft::depth_to_space(features, 2, weft::depth_mode::crd)   // [N, C, H * 2, W * 2]
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> depth_to_space(const X& x, detail::integer blocksize,
                                                               depth_mode mode = depth_mode::dcr)
{
    return detail::returned<detail::element_of<X>>(detail::run_depth_to_space, x, blocksize, mode);
}

template <tensor Out, tensor X>
void depth_to_space_into(Out&& out, const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    detail::require_same_elements<Out, X>();
    detail::run_depth_to_space(detail::into<Out>(out), x, blocksize, mode);
}

/// The inverse of `depth_to_space`. In the default mode it is ONNX's SpaceToDepth.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> space_to_depth(const X& x, detail::integer blocksize,
                                                               depth_mode mode = depth_mode::dcr)
{
    return detail::returned<detail::element_of<X>>(detail::run_space_to_depth, x, blocksize, mode);
}

template <tensor Out, tensor X>
void space_to_depth_into(Out&& out, const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    detail::require_same_elements<Out, X>();
    detail::run_space_to_depth(detail::into<Out>(out), x, blocksize, mode);
}
}  // namespace weft::inline WEFT_ISA
