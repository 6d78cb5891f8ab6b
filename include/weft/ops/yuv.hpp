// From a camera's or a decoder's planes to RGB.
#pragma once

#include "weft/infer/yuv.hpp"
#include "weft/kernel/colour.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct converting_yuv
{
    dims extents;
    yuv_options options;
    int shifts[2];

    converting_yuv(checker& check, const dims& y, const dims& u, const dims& v, yuv_options given)
        : extents(rgb_shape(check, y, u, v, given)), options(given), shifts{u[0] == y[0] ? 0 : 1, u[1] == y[1] ? 0 : 1}
    {
    }

    const dims& shape() const noexcept { return extents; }

    static void configure(stage& self)
    {
        self.whole_axes = {2};
        self.effort = 2;
    }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region part = box;
        part.truncate(2);
        needs.call(box, to);
        needs.read(0, part);
        for (std::size_t axis = 0; axis < 2; ++axis)
            part[axis] = hull({box[axis].first >> shifts[axis], 1}, {(box[axis].end() - 1) >> shifts[axis], 1});
        needs.read(1, part);
        needs.read(2, part);
    }

    template <class Void = void>
    void run(const region& box, const strided& to, const strided& y, const strided& u, const strided& v) const
    {
        const auto along = [&](std::size_t axis) {
            return kernel::subsampling{shifts[axis], box.empty() ? 0 : box[axis].first & shifts[axis]};
        };
        kernel::yuv_to_rgb<Void>(to, {y, u, v, along(0), along(1)}, options);
    }
};

template <class... Planes>
constexpr void require_bytes() noexcept
{
    static_assert((std::same_as<element_of<Planes>, std::uint8_t> && ...),
                  "weft: the planes of yuv_to_rgb must hold std::uint8_t");
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Bytes of shape [H, W, 3], from planes with any strides. Each extent of `u` and `v` is that of `y`, or half of it
/// rounded up.
///
///     weft::yuv_to_rgb(y, weft::select(uv, 2, 0), weft::select(uv, 2, 1))   // NV12
template <tensor Y, tensor U, tensor V>
[[nodiscard]] auto yuv_to_rgb(Y&& y, U&& u, V&& v, yuv_options options = {})
{
    detail::require_bytes<Y, U, V>();
    return detail::apply<detail::converting_yuv>("yuv_to_rgb", detail::to_result, std::forward<Y>(y),
                                                 std::forward<U>(u), std::forward<V>(v))(options);
}

template <tensor Out, tensor Y, tensor U, tensor V>
void yuv_to_rgb_into(Out&& out, const Y& y, const U& u, const V& v, yuv_options options = {})
{
    detail::require_bytes<Y, U, V>();
    detail::apply<detail::converting_yuv>("yuv_to_rgb", std::forward<Out>(out), y, u, v)(options);
}
}  // namespace weft::inline WEFT_ISA
