// Between an image [N, C, spatial...] and its patches as columns [N, C * taps, blocks].
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/patches.hpp"
#include "weft/kernel/patch.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_im2col(destination out, argument x, const patch_options& options)
{
    checker check{"im2col"};
    input image(check, x);
    const patching patches = patches_of(check, image.shape(), options);
    write_apart(out(check, patches.columns), {&image},
                [&](const strided& to) { kernel::im2col(to, image.box(), patches.windows); });
}

template <class T>
void run_col2im(destination out, argument x, const dims& image_shape, const patch_options& options)
{
    constexpr bool sums = (real<T> && !std::same_as<T, bool>) || complex<T>;
    static_assert(sums, "weft: col2im adds its elements, so they must be numbers other than bool and long double");
    checker check{"col2im"};
    input columns(check, x);
    const patching patches = folded(check, columns.shape(), image_shape, options);
    if constexpr (sums)
        write_apart(out(check, patches.image), {&columns},
                    [&](const strided& to) { kernel::col2im<kernel::plain<T>>(to, columns.box(), patches.windows); });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Each block of `x` as a column, with zeros for padding.
///
///     weft::im2col(x, {.block_shape = {3, 3}, .pads = {1, 1, 1, 1}})
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> im2col(const X& x, const patch_options& options)
{
    return detail::returned<detail::element_of<X>>(detail::run_im2col, x, options);
}

template <tensor Out, tensor X>
void im2col_into(Out&& out, const X& x, const patch_options& options)
{
    detail::require_same_elements<Out, X>();
    detail::run_im2col(detail::into<Out>(out), x, options);
}

/// ONNX's Col2Im, the adjoint of `im2col`: adds each column to its block of an image whose spatial extents are
/// `image_shape`.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> col2im(const X& columns, const dims& image_shape,
                                                       const patch_options& options)
{
    return detail::returned<detail::element_of<X>>(detail::run_col2im<detail::element_of<X>>, columns, image_shape,
                                                   options);
}

template <tensor Out, tensor X>
void col2im_into(Out&& out, const X& columns, const dims& image_shape, const patch_options& options)
{
    detail::require_same_elements<Out, X>();
    detail::run_col2im<detail::element_of<X>>(detail::into<Out>(out), columns, image_shape, options);
}
}  // namespace weft::inline WEFT_ISA
