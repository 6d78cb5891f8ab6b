// Putting pooled maxima back where they came from.
#pragma once

#include "weft/infer/pool.hpp"
#include "weft/ops/index_argument.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_max_unpool(destination out, argument given_values, const index_argument& given,
                                         const pool_options& options, const dims& output_shape)
{
    checker check{"max_unpool"};
    input values(check, given_values);
    input indices(check, given);
    const dims shape = unpooled(check, values.shape(), indices.shape(), options, output_shape);
    const index last = element_count(shape) - 1;
    const kernel::index_survey found = kernel::survey(indices.box(), given.read, -1, last, last);
    if (given.is_floating && found.offender == kernel::not_a_number) refuse_nan(check);
    if (found.has_offender)
        check.fail(index_out_of_range, "index {} is outside an output of shape {}", {found.offender, shape});
    strided target = out(check, shape);
    if (options.storage_order == 1) std::reverse(target.axes.begin() + 2, target.axes.end());
    write_apart(target, {&values, &indices}, [&](const strided& to) {
        kernel::place_on_zeros(to, values.box(), indices.box(), {given.read, bounds::drop, false, found.all_plain});
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Zeros of `output_shape`, by default `infer::pool_input_shape`, with each of `values` at its index. Index -1 is
/// skipped.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> max_unpool(const X& values, detail::index_argument indices,
                                                           const pool_options& options, const dims& output_shape = {})
{
    return detail::returned<detail::element_of<X>>(detail::run_max_unpool, values, indices, options, output_shape);
}

template <tensor Out, tensor X>
void max_unpool_into(Out&& out, const X& values, detail::index_argument indices, const pool_options& options,
                     const dims& output_shape = {})
{
    detail::require_same_elements<Out, X>();
    detail::run_max_unpool(detail::into<Out>(out), values, indices, options, output_shape);
}
}  // namespace weft::inline WEFT_ISA
