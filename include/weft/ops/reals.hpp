// The element types of the operations on images, and of the numbers that steer them.
#pragma once

#include "weft/infer/resize_axis.hpp"
#include "weft/kernel/box/reals.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T>
constexpr bool require_interpolable() noexcept
{
    static_assert(interpolable<T>, "weft: warping, sampling and filtering need real floats other than long double, or "
                                   "8- or 16-bit integers; convert the elements with xt::cast");
    return interpolable<T>;
}

template <class Numbers>
constexpr kernel::real_reader reader_of() noexcept
{
    static_assert(real<element_of<Numbers>>,
                  "weft: matrices, grids, boxes, scores and taps must be real numbers other than long double");
    if constexpr (real<element_of<Numbers>>) return kernel::read_reals<element_of<Numbers>>;
    else return nullptr;
}

/// Box `number` of a tensor of shape [K, 4]. One that is not finite is refused.
inline std::array<double, 4> finite_box(checker& check, const strided& boxes, kernel::real_reader read, index number)
{
    std::array<double, 4> box{};
    read(box.data(), boxes.origin + number * boxes.axes[0].stride, boxes.axes[1]);
    for (const double value : box)
        if (!is_finite(value)) check.fail(invalid_argument, "box {} holds {}, which is not finite", {number, value});
    return box;
}
}  // namespace weft::detail::inline WEFT_ISA
