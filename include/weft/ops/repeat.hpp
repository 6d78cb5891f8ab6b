// Tensors made of copies of another: whole, or element by element.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/assemble.hpp"
#include "weft/kernel/assemble.hpp"
#include "weft/kernel/index.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_tile(destination out, argument x, const dims& reps)
{
    checker check{"tile"};
    input source(check, x);
    const strided target = out(check, tiled(check, source.shape(), reps));
    if (target.count() == 0) return;
    strided box = source.apart_from(target);
    while (box.rank() < target.rank()) box.axes.insert(0, {1, 0});
    kernel::replicate(target, box, false);
}

WEFT_NOINLINE inline void run_repeat(destination out, argument x, const dims& counts, index axis)
{
    checker check{"repeat"};
    input source(check, x);
    const joint whole = repeated(check, source.shape(), counts, axis);
    write_apart(out(check, whole.shape), {&source}, [&](const strided& to) {
        if (counts.size() == 1) kernel::replicate(to, source.box(), true);
        else kernel::repeat_each(to, source.box(), whole.axis, {counts.data(), counts.size()});
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `x`, `reps[axis]` times along each axis. The shorter of its shape and `reps` gets leading ones.
///
///     weft::tile(xt::xarray<int>{1, 2}, {2})   // {1, 2, 1, 2}
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> tile(const X& x, const dims& reps)
{
    return detail::returned<detail::element_of<X>>(detail::run_tile, x, reps);
}

template <tensor Out, tensor X>
void tile_into(Out&& out, const X& x, const dims& reps)
{
    detail::require_same_elements<Out, X>();
    detail::run_tile(detail::into<Out>(out), x, reps);
}

/// Slice `i` along `axis`, `counts[i]` times in a row.
///
///     weft::repeat(xt::xarray<int>{1, 2}, {3, 1}, 0)   // {1, 1, 1, 2}
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> repeat(const X& x, const dims& counts, detail::integer axis)
{
    return detail::returned<detail::element_of<X>>(detail::run_repeat, x, counts, axis);
}

template <tensor Out, tensor X>
void repeat_into(Out&& out, const X& x, const dims& counts, detail::integer axis)
{
    detail::require_same_elements<Out, X>();
    detail::run_repeat(detail::into<Out>(out), x, counts, axis);
}

/// Every slice along `axis`, `count` times in a row.
template <tensor X, std::integral Count>
[[nodiscard]] xt::xarray<detail::element_of<X>> repeat(const X& x, Count count, detail::integer axis)
{
    return detail::returned<detail::element_of<X>>(detail::run_repeat, x, dims{count}, axis);
}

template <tensor Out, tensor X, std::integral Count>
void repeat_into(Out&& out, const X& x, Count count, detail::integer axis)
{
    detail::require_same_elements<Out, X>();
    detail::run_repeat(detail::into<Out>(out), x, dims{count}, axis);
}
}  // namespace weft::inline WEFT_ISA
