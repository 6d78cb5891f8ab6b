// Reading at indices. Each operation is a rule for one `index_map`; all run on the same core.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/infer/gather.hpp"
#include "weft/infer/take.hpp"
#include "weft/ops/index_argument.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Works out an operation's map from the shapes of its operand and indices.
using map_rule = function_ref<index_map(checker&, const dims& x, const dims& indices)>;

WEFT_NOINLINE inline void gather_by(checker check, map_rule rule, destination out, argument x,
                                    const index_argument& given, index_policy policy)
{
    input source(check, x);
    input indices(check, given);
    const dims shape = source.shape();
    const index_map map = rule(check, shape, indices.shape());
    check.shape(map.shape, source.box().width);
    const bool all_plain = check_indices(check, map, shape, indices.box(), given, policy);
    write_apart(out(check, map.shape), {&source, &indices}, [&](const strided& to) {
        if (source.box().count() == 0) return kernel::zero(to);
        kernel::gather(to, source.box(), indices.box(), map, {given.read, policy.outside, policy.wraps, all_plain});
    });
}

inline void run_gather(destination out, argument x, const index_argument& indices, const gather_dims& numbers)
{
    const auto rule = [&](checker& check, const dims& shape, const dims& of_indices) {
        return gather_map(check, shape, of_indices, numbers);
    };
    gather_by(checker{"gather"}, rule, out, x, indices, {bounds::clamp, false});
}

inline void run_take(destination out, argument x, const index_argument& indices, index axis, bounds outside)
{
    const auto rule = [=](checker& check, const dims& shape, const dims& of_indices) {
        return take_map(check, shape, of_indices, axis);
    };
    gather_by(checker{"take"}, rule, out, x, indices, {outside, true});
}

inline void run_take_along_axis(destination out, argument x, const index_argument& indices, index axis, bounds outside)
{
    const auto rule = [=](checker& check, const dims& shape, const dims& of_indices) {
        return along_axis_map(check, shape, of_indices, axis, true);
    };
    gather_by(checker{"take_along_axis"}, rule, out, x, indices, {outside, true});
}

inline void run_gather_nd(destination out, argument x, const index_argument& indices, index batch_dims, bounds outside)
{
    const auto rule = [=](checker& check, const dims& shape, const dims& of_indices) {
        return nd_map(check, shape, of_indices, batch_dims);
    };
    gather_by(checker{"gather_nd"}, rule, out, x, indices, {outside, true});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// StableHLO's gather: a window of `x` at each index vector, moved inside if it is not.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> gather(const X& x, detail::index_argument indices,
                                                       const gather_dims& numbers)
{
    return detail::returned<detail::element_of<X>>(detail::run_gather, x, indices, numbers);
}

template <tensor Out, tensor X>
void gather_into(Out&& out, const X& x, detail::index_argument indices, const gather_dims& numbers)
{
    detail::require_same_elements<Out, X>();
    detail::run_gather(detail::into<Out>(out), x, indices, numbers);
}

/// The slices at `indices` along `axis`, which the axes of `indices` replace. A bare integer has none.
///
///     weft::take(embeddings, tokens, 0)
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> take(const X& x, detail::index_or_indices indices, detail::integer axis,
                                                     bounds outside = bounds::error)
{
    return detail::returned<detail::element_of<X>>(detail::run_take, x, indices, axis, outside);
}

template <tensor Out, tensor X>
void take_into(Out&& out, const X& x, detail::index_or_indices indices, detail::integer axis,
               bounds outside = bounds::error)
{
    detail::require_same_elements<Out, X>();
    detail::run_take(detail::into<Out>(out), x, indices, axis, outside);
}

/// For each element of `indices`, the element of `x` at the same position but for `axis`, where it is at that index.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> take_along_axis(const X& x, detail::index_argument indices,
                                                                detail::integer axis, bounds outside = bounds::error)
{
    return detail::returned<detail::element_of<X>>(detail::run_take_along_axis, x, indices, axis, outside);
}

template <tensor Out, tensor X>
void take_along_axis_into(Out&& out, const X& x, detail::index_argument indices, detail::integer axis,
                          bounds outside = bounds::error)
{
    detail::require_same_elements<Out, X>();
    detail::run_take_along_axis(detail::into<Out>(out), x, indices, axis, outside);
}

/// ONNX's GatherND: the last axis of `indices` holds positions on the axes of `x` that follow its first `batch_dims`.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>>
gather_nd(const X& x, detail::index_argument indices, detail::integer batch_dims = 0, bounds outside = bounds::error)
{
    return detail::returned<detail::element_of<X>>(detail::run_gather_nd, x, indices, batch_dims, outside);
}

template <tensor Out, tensor X>
void gather_nd_into(Out&& out, const X& x, detail::index_argument indices, detail::integer batch_dims = 0,
                    bounds outside = bounds::error)
{
    detail::require_same_elements<Out, X>();
    detail::run_gather_nd(detail::into<Out>(out), x, indices, batch_dims, outside);
}
}  // namespace weft::inline WEFT_ISA
