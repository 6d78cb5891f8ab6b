// Between an image [N, C, spatial...] and its patches as columns [N, C * taps, blocks].
#pragma once

#include "weft/infer/patches.hpp"
#include "weft/kernel/patch.hpp"
#include "weft/ops/pad.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct unfolding
{
    patching patches;

    unfolding(checker& check, const dims& x, const patch_options& options) : patches(patches_of(check, x, options)) {}

    const dims& shape() const noexcept { return patches.columns; }
    void run(const region& /*all*/, const strided& to, const strided& from) const
    {
        kernel::im2col(to, from, patches.windows);
    }

    /// It is a view of the padded image's windows, which a reader need not store.
    template <class Edge>
    Edge compose(checker& check, const Edge& x) const
    {
        pad_options borders{{0, 0}, {0, 0}};
        rearranging columns(shape());
        for (std::size_t axis = 0; axis < 2; ++axis) columns.add_axis(x.shape()[axis], axis, 1);
        for (const window_axis& axis : patches.windows)
        {
            columns.add_axis(axis.kernel, borders.low.size(), axis.dilation);
            borders.low.push_back(axis.before);
            borders.high.push_back(axis.after);
        }
        for (std::size_t i = 0; i < patches.windows.size(); ++i)
            columns.add_axis(patches.windows[i].outputs, i + 2, patches.windows[i].stride);
        const std::string zero(at(x.width()), '\0');
        const bordering image(check, x.shape(), borders, zero.data());
        return columns.compose(check, image.shape() == x.shape() ? x : image.compose(check, x));
    }
};

template <class T>
struct folding
{
    static constexpr bool sums = (real<T> && !std::same_as<T, bool>) || complex<T>;
    static_assert(sums, "weft: col2im adds its elements, so they must be numbers other than bool and long double");

    patching patches;

    folding(checker& check, const dims& x, const dims& image_shape, const patch_options& options)
        : patches(folded(check, x, image_shape, options))
    {
    }

    const dims& shape() const noexcept { return patches.image; }
    void configure(stage& self) const { self.inner_axis = last_long_axis(shape()); }

    void run(const region& /*all*/, const strided& to, const strided& from) const
    {
        if constexpr (sums) kernel::col2im<kernel::plain<T>>(to, from, patches.windows);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Each block of `x` as a column, with zeros for padding.
///
///     weft::im2col(x, {.block_shape = {3, 3}, .pads = {1, 1, 1, 1}})
template <tensor X>
[[nodiscard]] auto im2col(const X& x, const patch_options& options)
{
    return detail::apply<detail::unfolding>("im2col", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void im2col_into(Out&& out, const X& x, const patch_options& options)
{
    detail::apply<detail::unfolding>("im2col", std::forward<Out>(out), x)(options);
}

/// ONNX's Col2Im, the adjoint of `im2col`: adds each column to its block of an image whose spatial extents are
/// `image_shape`.
template <tensor X>
[[nodiscard]] auto col2im(const X& columns, const dims& image_shape, const patch_options& options)
{
    return detail::apply<detail::folding<detail::element_of<X>>>("col2im", detail::to_result, columns)(image_shape,
                                                                                                       options);
}

template <tensor Out, tensor X>
void col2im_into(Out&& out, const X& columns, const dims& image_shape, const patch_options& options)
{
    detail::apply<detail::folding<detail::element_of<X>>>("col2im", std::forward<Out>(out), columns)(image_shape,
                                                                                                     options);
}
}  // namespace weft::inline WEFT_ISA
