// Adding to, cropping and spreading out the axes of a tensor.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/pad.hpp"
#include "weft/kernel/assemble.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_pad(destination out, argument x, const pad_options& options, const void* value)
{
    checker check{"pad"};
    input source(check, x);
    const padding plan = padded(check, source.shape(), options);
    write_apart(out(check, plan.shape), {&source},
                [&](const strided& to) { kernel::pad(to, source.box(), plan, options.mode, value); });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `x` with borders of `value`, or of its own elements as the mode says.
///
///     weft::pad(xt::xarray<int>{1, 2}, {.low = {1}, .interior = {1}}, 9)   // {9, 1, 9, 2}
template <tensor X, class Value = detail::element_of<X>>
[[nodiscard]] xt::xarray<detail::element_of<X>> pad(const X& x, const pad_options& options, const Value& value = {})
{
    const auto border = detail::single_value<detail::element_of<X>>("pad", value);
    return detail::returned<detail::element_of<X>>(detail::run_pad, x, options, &border);
}

template <tensor Out, tensor X, class Value = detail::element_of<X>>
void pad_into(Out&& out, const X& x, const pad_options& options, const Value& value = {})
{
    detail::require_same_elements<Out, X>();
    const auto border = detail::single_value<detail::element_of<X>>("pad", value);
    detail::run_pad(detail::into<Out>(out), x, options, &border);
}
}  // namespace weft::inline WEFT_ISA
