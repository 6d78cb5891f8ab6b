// Rotating a tensor along some of its axes.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/assemble.hpp"
#include "weft/kernel/assemble.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_roll(destination out, argument x, const dims& shifts, const dims& axes)
{
    checker check{"roll"};
    input source(check, x);
    const dims shape = source.shape();
    const dims offsets = roll_offsets(check, shape, shifts, axes);
    const strided target = out(check, shape);
    if (target.count() > 0) kernel::roll(target, source.apart_from(target), offsets);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Rotates `x` by `shifts[i]` places along `axes[i]`; what leaves one end enters the other.
///
///     weft::roll(xt::xarray<int>{1, 2, 3}, 1, 0)   // {3, 1, 2}
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> roll(const X& x, const detail::one_or_more& shifts,
                                                     const detail::one_or_more& axes)
{
    return detail::returned<detail::element_of<X>>(detail::run_roll, x, shifts.list, axes.list);
}

template <tensor Out, tensor X>
void roll_into(Out&& out, const X& x, const detail::one_or_more& shifts, const detail::one_or_more& axes)
{
    detail::require_same_elements<Out, X>();
    detail::run_roll(detail::into<Out>(out), x, shifts.list, axes.list);
}
}  // namespace weft::inline WEFT_ISA
