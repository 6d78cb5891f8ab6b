// Writing at indices. Each operation is a rule for one `index_map`; all run on the same core.
//
// Updates apply in row-major order of the index positions. The plain forms return an updated copy of `x`. Each call may
// end in a function that combines an element with its update, which by default replaces it, and then in a `bounds`.
#pragma once

#include "weft/core/combine.hpp"
#include "weft/infer/gather.hpp"
#include "weft/infer/take.hpp"
#include "weft/kernel/index/combine_windows.hpp"
#include "weft/ops/update.hpp"

namespace weft::detail::inline WEFT_ISA
{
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
    const bool all_plain = check_indices(check, map, shape, indices.box(), given.kind, policy);
    const strided target = x.box(check, shape);
    if (element_count(map.shape) == 0) return;
    const auto update = [&](const strided& to) {
        strided windows = updates.box();
        broadcast_box(windows, map.shape);
        kernel::scatter(to, windows, indices.box(), map, {given.kind.read, policy.outside, policy.wraps, all_plain},
                        combine);
    };
    write_apart(target, {&updates, &indices}, update, true);
}

template <class T, class Rule, class Combine>
struct scattering
{
    static_assert(std::is_invocable_v<Combine&, const T&, const T&>,
                  "weft: combine must be callable as T(T, T), as weft::combine::add is");
    static constexpr const char* name = Rule::name;

    Rule rule;
    Combine combine;
    bounds outside;

    void check_shapes(checker& check, const dims& x, const dims& indices, const dims& updates) const
    {
        check.fills("updates", updates, rule(check, x, indices, updates).shape);
        check_bounds(check, outside);
    }

    /// A dry run combines nothing, since the user's function might divide by its zeros.
    void update(operand x, const index_argument& indices, argument updates, bool is_dry)
    {
        const auto combining = [&](const kernel::window_list& list, const kernel::window_rows& shape) {
            if (is_dry) return;
            if constexpr (std::same_as<Combine, replacer>) kernel::replace_windows(list, shape);
            else if constexpr (is_own_combiner<Combine>
                               && (real<T>
                                   || (complex<T> && kernel::combination_of<Combine> < kernel::combination::least)))
                kernel::combine_builtin<kernel::plain<T>, kernel::combination_of<Combine>>(list, shape);
            else
                kernel::run_at_full_width([&](auto bytes) WEFT_INLINE_LAMBDA {
                    kernel::combine_windows<T, bytes()>(list, shape, combine);
                });
        };
        scatter_by(checker{name}, rule, x, indices, updates, combining, Rule::policy(outside));
    }
};

struct no_argument
{
};

/// The argument that follows the function, unless the bounds came in its place. The first `bounds` is `error`.
template <class Combine>
using after = std::conditional_t<std::same_as<Combine, bounds>, no_argument, bounds>;

template <class X, class Rule, class Combine>
scattering<element_of<X>, Rule, Combine> scattering_by(Rule rule, Combine& combine, bounds outside)
{
    return {std::move(rule), std::move(combine), outside};
}

template <class X, class Rule>
scattering<element_of<X>, Rule, replacer> scattering_by(Rule rule, bounds outside, no_argument /*none*/)
{
    return {std::move(rule), {}, outside};
}

struct general_rule
{
    static constexpr const char* name = "scatter";
    scatter_dims numbers;

    static index_policy policy(bounds outside) noexcept
    {
        return {outside, false,
                "; pass weft::bounds::drop to skip such a window as XLA does, or weft::bounds::trim to "
                "skip only its outside part as StableHLO does"};
    }

    index_map operator()(checker& check, const dims& x, const dims& indices, const dims& updates) const
    {
        return scatter_map(check, x, indices, updates, numbers);
    }
};

template <bool IsAlongAxis>
struct axis_rule
{
    static constexpr const char* name = IsAlongAxis ? "put_along_axis" : "put";
    index axis;

    static index_policy policy(bounds outside) noexcept { return {outside, true}; }

    index_map operator()(checker& check, const dims& x, const dims& indices, const dims& /*updates*/) const
    {
        return IsAlongAxis ? along_axis_map(check, x, indices, axis, false) : take_map(check, x, indices, axis);
    }
};

struct nd_rule
{
    static constexpr const char* name = "scatter_nd";

    static index_policy policy(bounds outside) noexcept { return {outside, true}; }

    index_map operator()(checker& check, const dims& x, const dims& indices, const dims& updates) const
    {
        index_map map = nd_map(check, x, indices, 0);
        check.same_shape("updates", updates, map.shape);
        return map;
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// StableHLO's scatter: combines each window of `updates` into `x` at its index vector. Negative indices do not wrap.
template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
[[nodiscard]] auto scatter(X&& x, Indices&& indices, Updates&& updates, const scatter_dims& numbers,
                           Combine combine = {}, detail::after<Combine> outside = {})
{
    return detail::updated(detail::scattering_by<X>(detail::general_rule{numbers}, combine, outside),
                           std::forward<X>(x), std::forward<Indices>(indices), std::forward<Updates>(updates));
}

template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
void scatter_inplace(X&& x, const Indices& indices, const Updates& updates, const scatter_dims& numbers,
                     Combine combine = {}, detail::after<Combine> outside = {})
{
    detail::update_in_place(detail::scattering_by<X>(detail::general_rule{numbers}, combine, outside),
                            std::forward<X>(x), indices, updates);
}

/// The inverse of `take`. `updates` broadcasts to the shape that `take` would give.
///
///     weft::put_inplace(totals, receivers, messages, 0, weft::combine::add);
template <tensor X, detail::not_bare Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
[[nodiscard]] auto put(X&& x, Indices&& indices, Updates&& updates, detail::integer axis, Combine combine = {},
                       detail::after<Combine> outside = {})
{
    return detail::updated(detail::scattering_by<X>(detail::axis_rule<false>{axis}, combine, outside),
                           std::forward<X>(x), std::forward<Indices>(indices), std::forward<Updates>(updates));
}

template <tensor X, detail::not_bare Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
void put_inplace(X&& x, const Indices& indices, const Updates& updates, detail::integer axis, Combine combine = {},
                 detail::after<Combine> outside = {})
{
    detail::update_in_place(detail::scattering_by<X>(detail::axis_rule<false>{axis}, combine, outside),
                            std::forward<X>(x), indices, updates);
}

template <tensor X, class Updates, class Combine = detail::replacer>
[[nodiscard]] auto put(X&& x, std::integral auto index, Updates&& updates, detail::integer axis, Combine combine = {},
                       detail::after<Combine> outside = {})
{
    return weft::put(std::forward<X>(x), xt::xscalar<decltype(index)>(index), std::forward<Updates>(updates), axis,
                     std::move(combine), outside);
}

template <tensor X, class Updates, class Combine = detail::replacer>
void put_inplace(X&& x, std::integral auto index, const Updates& updates, detail::integer axis, Combine combine = {},
                 detail::after<Combine> outside = {})
{
    weft::put_inplace(std::forward<X>(x), xt::xscalar<decltype(index)>(index), updates, axis, std::move(combine),
                      outside);
}

/// The inverse of `take_along_axis`. `updates` broadcasts to the shape that it would give.
template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
[[nodiscard]] auto put_along_axis(X&& x, Indices&& indices, Updates&& updates, detail::integer axis,
                                  Combine combine = {}, detail::after<Combine> outside = {})
{
    return detail::updated(detail::scattering_by<X>(detail::axis_rule<true>{axis}, combine, outside),
                           std::forward<X>(x), std::forward<Indices>(indices), std::forward<Updates>(updates));
}

template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
void put_along_axis_inplace(X&& x, const Indices& indices, const Updates& updates, detail::integer axis,
                            Combine combine = {}, detail::after<Combine> outside = {})
{
    detail::update_in_place(detail::scattering_by<X>(detail::axis_rule<true>{axis}, combine, outside),
                            std::forward<X>(x), indices, updates);
}

/// ONNX's ScatterND, the inverse of `gather_nd`.
template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
[[nodiscard]] auto scatter_nd(X&& x, Indices&& indices, Updates&& updates, Combine combine = {},
                              detail::after<Combine> outside = {})
{
    return detail::updated(detail::scattering_by<X>(detail::nd_rule{}, combine, outside), std::forward<X>(x),
                           std::forward<Indices>(indices), std::forward<Updates>(updates));
}

template <tensor X, class Indices = detail::listed_indices, class Updates, class Combine = detail::replacer>
void scatter_nd_inplace(X&& x, const Indices& indices, const Updates& updates, Combine combine = {},
                        detail::after<Combine> outside = {})
{
    detail::update_in_place(detail::scattering_by<X>(detail::nd_rule{}, combine, outside), std::forward<X>(x), indices,
                            updates);
}
}  // namespace weft::inline WEFT_ISA
