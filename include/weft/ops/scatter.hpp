// Writing at indices. Each operation is a rule for one `index_map`; all run on the same core.
//
// Updates apply in row-major order of the index positions. The plain forms return an updated copy of `x`.
#pragma once

#include "weft/core/combine.hpp"
#include "weft/expr/as_view.hpp"
#include "weft/infer/gather.hpp"
#include "weft/infer/take.hpp"
#include "weft/kernel/index/combine_windows.hpp"
#include "weft/ops/index_argument.hpp"
#include "weft/ops/update.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class X, class Combine>
auto kernel_for(Combine& combine) noexcept
{
    using T = element_of<X>;
    static_assert(std::is_invocable_v<Combine&, const T&, const T&>,
                  "weft: combine must be callable as T(T, T), as weft::combine::add is");
    return [&](const kernel::window_list& list, const kernel::window_rows& shape) {
        if constexpr (std::same_as<Combine, replacer>) kernel::replace_windows(list, shape);
        else if constexpr (is_own_combiner<Combine>
                           && (real<T> || (complex<T> && kernel::combination_of<Combine> < kernel::combination::least)))
            kernel::combine_builtin<kernel::plain<T>, kernel::combination_of<Combine>>(list, shape);
        else
            kernel::run_at_full_width([&](auto bytes) WEFT_INLINE_LAMBDA {
                kernel::combine_windows<T, bytes()>(list, shape, combine);
            });
    };
}

/// Works out an operation's map from the shapes of its tensors.
using scatter_rule = function_ref<index_map(checker&, const dims& x, const dims& indices, const dims& updates)>;

WEFT_NOINLINE inline void scatter_by(checker check, scatter_rule rule, operand x, const index_argument& given,
                                     argument values, kernel::window_kernel combine, index_policy policy)
{
    const dims shape = x.shape(check);
    input indices(check, given);
    input updates(check, values);
    const dims of_updates = updates.shape();
    const index_map map = rule(check, shape, indices.shape(), of_updates);
    check.fills("updates", of_updates, map.shape);
    check.shape(map.shape, updates.box().width);
    const bool all_plain = check_indices(check, map, shape, indices.box(), given, policy);
    const strided target = x.box(check, shape);
    if (element_count(map.shape) == 0) return;
    const auto update = [&](const strided& to) {
        strided windows = updates.box();
        broadcast_box(windows, map.shape);
        kernel::scatter(to, windows, indices.box(), map, {given.read, policy.outside, policy.wraps, all_plain},
                        combine);
    };
    write_apart(target, {&updates, &indices}, update, true);
}

inline void run_scatter(operand x, const index_argument& indices, argument updates, const scatter_dims& numbers,
                        kernel::window_kernel combine, bounds outside)
{
    const auto rule = [&](checker& check, const dims& shape, const dims& of_indices, const dims& of_updates) {
        return scatter_map(check, shape, of_indices, of_updates, numbers);
    };
    scatter_by(checker{"scatter"}, rule, x, indices, updates, combine,
               {outside, false,
                "; pass weft::bounds::drop to skip such a window as XLA does, or weft::bounds::trim to "
                "skip only its outside part as StableHLO does"});
}

inline void run_put(operand x, const index_argument& indices, argument updates, index axis,
                    kernel::window_kernel combine, bounds outside)
{
    const auto rule = [=](checker& check, const dims& shape, const dims& of_indices, const dims& /*of_updates*/) {
        return take_map(check, shape, of_indices, axis);
    };
    scatter_by(checker{"put"}, rule, x, indices, updates, combine, {outside, true});
}

inline void run_put_along_axis(operand x, const index_argument& indices, argument updates, index axis,
                               kernel::window_kernel combine, bounds outside)
{
    const auto rule = [=](checker& check, const dims& shape, const dims& of_indices, const dims& /*of_updates*/) {
        return along_axis_map(check, shape, of_indices, axis, false);
    };
    scatter_by(checker{"put_along_axis"}, rule, x, indices, updates, combine, {outside, true});
}

inline void run_scatter_nd(operand x, const index_argument& indices, argument updates, kernel::window_kernel combine,
                           bounds outside)
{
    const auto rule = [](checker& check, const dims& shape, const dims& of_indices, const dims& of_updates) {
        index_map map = nd_map(check, shape, of_indices, 0);
        check.same_shape("updates", of_updates, map.shape);
        return map;
    };
    scatter_by(checker{"scatter_nd"}, rule, x, indices, updates, combine, {outside, true});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// StableHLO's scatter: combines each window of `updates` into `x` at its index vector. Negative indices do not wrap.
template <tensor X, class Updates, class Combine>
[[nodiscard]] xt::xarray<detail::element_of<X>> scatter(X&& x, detail::index_argument indices, const Updates& updates,
                                                        const scatter_dims& numbers, Combine combine,
                                                        bounds outside = bounds::error)
{
    return detail::updated_copy(std::forward<X>(x), detail::run_scatter, indices,
                                detail::updates_for<X>("scatter", updates), numbers, detail::kernel_for<X>(combine),
                                outside);
}

template <tensor X, class Updates, class Combine>
void scatter_inplace(X&& x, detail::index_argument indices, const Updates& updates, const scatter_dims& numbers,
                     Combine combine, bounds outside = bounds::error)
{
    detail::run_scatter(detail::in_place<X>(x), indices, detail::updates_for<X>("scatter", updates), numbers,
                        detail::kernel_for<X>(combine), outside);
}

/// The inverse of `take`. `updates` broadcasts to the shape that `take` would give.
///
///     weft::put_inplace(totals, receivers, messages, 0, weft::combine::add);
template <tensor X, class Updates, class Combine>
[[nodiscard]] xt::xarray<detail::element_of<X>> put(X&& x, detail::index_or_indices indices, const Updates& updates,
                                                    detail::integer axis, Combine combine,
                                                    bounds outside = bounds::error)
{
    return detail::updated_copy(std::forward<X>(x), detail::run_put, indices, detail::updates_for<X>("put", updates),
                                axis, detail::kernel_for<X>(combine), outside);
}

template <tensor X, class Updates, class Combine>
void put_inplace(X&& x, detail::index_or_indices indices, const Updates& updates, detail::integer axis, Combine combine,
                 bounds outside = bounds::error)
{
    detail::run_put(detail::in_place<X>(x), indices, detail::updates_for<X>("put", updates), axis,
                    detail::kernel_for<X>(combine), outside);
}

/// The inverse of `take_along_axis`. `updates` broadcasts to the shape that it would give.
template <tensor X, class Updates, class Combine>
[[nodiscard]] xt::xarray<detail::element_of<X>> put_along_axis(X&& x, detail::index_argument indices,
                                                               const Updates& updates, detail::integer axis,
                                                               Combine combine, bounds outside = bounds::error)
{
    return detail::updated_copy(std::forward<X>(x), detail::run_put_along_axis, indices,
                                detail::updates_for<X>("put_along_axis", updates), axis, detail::kernel_for<X>(combine),
                                outside);
}

template <tensor X, class Updates, class Combine>
void put_along_axis_inplace(X&& x, detail::index_argument indices, const Updates& updates, detail::integer axis,
                            Combine combine, bounds outside = bounds::error)
{
    detail::run_put_along_axis(detail::in_place<X>(x), indices, detail::updates_for<X>("put_along_axis", updates), axis,
                               detail::kernel_for<X>(combine), outside);
}

/// ONNX's ScatterND, the inverse of `gather_nd`.
template <tensor X, class Updates, class Combine>
[[nodiscard]] xt::xarray<detail::element_of<X>> scatter_nd(X&& x, detail::index_argument indices,
                                                           const Updates& updates, Combine combine,
                                                           bounds outside = bounds::error)
{
    return detail::updated_copy(std::forward<X>(x), detail::run_scatter_nd, indices,
                                detail::updates_for<X>("scatter_nd", updates), detail::kernel_for<X>(combine), outside);
}

template <tensor X, class Updates, class Combine>
void scatter_nd_inplace(X&& x, detail::index_argument indices, const Updates& updates, Combine combine,
                        bounds outside = bounds::error)
{
    detail::run_scatter_nd(detail::in_place<X>(x), indices, detail::updates_for<X>("scatter_nd", updates),
                           detail::kernel_for<X>(combine), outside);
}

// Without `combine`, an update replaces the element.

template <tensor X, class Updates>
[[nodiscard]] xt::xarray<detail::element_of<X>> scatter(X&& x, detail::index_argument indices, const Updates& updates,
                                                        const scatter_dims& numbers, bounds outside = bounds::error)
{
    return weft::scatter(std::forward<X>(x), indices, updates, numbers, combine::replace, outside);
}

template <tensor X, class Updates>
void scatter_inplace(X&& x, detail::index_argument indices, const Updates& updates, const scatter_dims& numbers,
                     bounds outside = bounds::error)
{
    weft::scatter_inplace(std::forward<X>(x), indices, updates, numbers, combine::replace, outside);
}

template <tensor X, class Updates>
[[nodiscard]] xt::xarray<detail::element_of<X>> put(X&& x, detail::index_or_indices indices, const Updates& updates,
                                                    detail::integer axis, bounds outside = bounds::error)
{
    return weft::put(std::forward<X>(x), indices, updates, axis, combine::replace, outside);
}

template <tensor X, class Updates>
void put_inplace(X&& x, detail::index_or_indices indices, const Updates& updates, detail::integer axis,
                 bounds outside = bounds::error)
{
    weft::put_inplace(std::forward<X>(x), indices, updates, axis, combine::replace, outside);
}

template <tensor X, class Updates>
[[nodiscard]] xt::xarray<detail::element_of<X>> put_along_axis(X&& x, detail::index_argument indices,
                                                               const Updates& updates, detail::integer axis,
                                                               bounds outside = bounds::error)
{
    return weft::put_along_axis(std::forward<X>(x), indices, updates, axis, combine::replace, outside);
}

template <tensor X, class Updates>
void put_along_axis_inplace(X&& x, detail::index_argument indices, const Updates& updates, detail::integer axis,
                            bounds outside = bounds::error)
{
    weft::put_along_axis_inplace(std::forward<X>(x), indices, updates, axis, combine::replace, outside);
}

template <tensor X, class Updates>
[[nodiscard]] xt::xarray<detail::element_of<X>> scatter_nd(X&& x, detail::index_argument indices,
                                                           const Updates& updates, bounds outside = bounds::error)
{
    return weft::scatter_nd(std::forward<X>(x), indices, updates, combine::replace, outside);
}

template <tensor X, class Updates>
void scatter_nd_inplace(X&& x, detail::index_argument indices, const Updates& updates, bounds outside = bounds::error)
{
    weft::scatter_nd_inplace(std::forward<X>(x), indices, updates, combine::replace, outside);
}
}  // namespace weft::inline WEFT_ISA
