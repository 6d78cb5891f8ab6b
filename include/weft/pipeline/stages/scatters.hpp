// The operations that write at indices or sum patches. None has a box rule.
#pragma once

#include "weft/ops/dynamic_slice.hpp"
#include "weft/ops/patches.hpp"
#include "weft/ops/scatter.hpp"
#include "weft/ops/unpool.hpp"
#include "weft/pipeline/stages/indices.hpp"
#include "weft/pipeline/stages/whole.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A copy of `x` that `update(operand, indices, updates, is_rehearsal)` changes. `rule(x, indices, updates)` checks
/// their shapes.
template <class X, class Indices, class Updates, class Rule, class Update>
auto piped_update(const char* op, X&& given, Indices&& indices, Updates&& updates, bounds outside, Rule rule,
                  Update update)
{
    checker check{op};
    const edge x = detail::edge_of(check, std::forward<X>(given));
    const piped_indices where = detail::indices_of(check, std::forward<Indices>(indices));
    edge values;
    if constexpr (tensor<Updates>)
    {
        require_same_elements<X, Updates>();
        values = detail::edge_of(check, std::forward<Updates>(updates));
    }
    else values = constant_edge(detail::updates_for<X>(op, updates)());
    const dims shape = rule(x.shape(), where.list.shape(), values.shape()).value();
    check_bounds(check, outside);

    const auto call = [update, kind = where.kind](destination out, std::span<strided> inputs,
                                                  bool is_rehearsal) mutable {
        const auto extents = [&](checker&) { return shape_of(inputs[0]); };
        const auto copy = [&](checker& running, const dims& found) {
            strided target = out(running, found);
            kernel::copy(target, inputs[0]);
            return target;
        };
        update(operand{extents, copy}, kind.at(inputs[1]), argument(inputs[2]), is_rehearsal);
    };
    return detail::piped_whole<element_of<X>, X, Indices, Updates>(check, shape, {x, where.list, values}, call);
}

/// A rehearsal combines nothing, since the user's function might divide by the zeros.
template <class X, class Combine>
auto piped_kernel_for(Combine& combine, bool is_rehearsal) noexcept
{
    return [is_rehearsal, combining = detail::kernel_for<X>(combine)](const kernel::window_list& list,
                                                                      const kernel::window_rows& shape) {
        if (!is_rehearsal) combining(list, shape);
    };
}

template <class Combine>
concept not_bounds = !std::same_as<Combine, bounds>;
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
// What may come between the updates and `combine`, as a parameter and as an argument.
#define WEFT_PARAMETER_NUMBERS const scatter_dims &numbers,
#define WEFT_PASSED_NUMBERS , numbers
#define WEFT_PARAMETER_AXIS detail::integer axis,
#define WEFT_PASSED_AXIS , axis
#define WEFT_PARAMETER_NOTHING
#define WEFT_PASSED_NOTHING

/// Defines an operation's forms with and without `combine`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists
#define WEFT_PIPED_SCATTER(name, extra)                                                                                \
    template <tensor X, class Indices = detail::listed_indices, class Updates, detail::not_bounds Combine>             \
        requires detail::any_piped<X, Indices, Updates>                                                                \
    [[nodiscard]] auto name(X&& x, Indices&& indices, Updates&& updates, WEFT_PARAMETER_##extra Combine combine,       \
                            bounds outside = bounds::error)                                                            \
    {                                                                                                                  \
        return detail::piped_update(                                                                                   \
            #name, std::forward<X>(x), std::forward<Indices>(indices), std::forward<Updates>(updates), outside,        \
            [&](const dims& a, const dims& b, const dims& c) { return infer::name(a, b, c WEFT_PASSED_##extra); },     \
            [=](detail::operand to, const detail::index_argument& where, detail::argument values,                      \
                bool is_rehearsal) mutable {                                                                           \
                detail::run_##name(to, where, values WEFT_PASSED_##extra,                                              \
                                   detail::piped_kernel_for<X>(combine, is_rehearsal), outside);                       \
            });                                                                                                        \
    }                                                                                                                  \
    template <tensor X, class Indices = detail::listed_indices, class Updates>                                         \
        requires detail::any_piped<X, Indices, Updates>                                                                \
    [[nodiscard]] auto name(X&& x, Indices&& indices, Updates&& updates,                                               \
                            WEFT_PARAMETER_##extra bounds outside = bounds::error)                                     \
    {                                                                                                                  \
        return weft::name(std::forward<X>(x), std::forward<Indices>(indices),                                          \
                          std::forward<Updates>(updates) WEFT_PASSED_##extra, combine::replace, outside);              \
    }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_PIPED_SCATTER(scatter, NUMBERS)
WEFT_PIPED_SCATTER(put, AXIS)
WEFT_PIPED_SCATTER(put_along_axis, AXIS)
WEFT_PIPED_SCATTER(scatter_nd, NOTHING)
#undef WEFT_PIPED_SCATTER

template <tensor X, tensor Update, class Starts = detail::listed_indices>
    requires detail::any_piped<X, Update, Starts>
[[nodiscard]] auto dynamic_update_slice(X&& x, Update&& update, Starts&& starts, bounds outside = bounds::error)
{
    return detail::piped_update(
        "dynamic_update_slice", std::forward<X>(x), std::forward<Starts>(starts), std::forward<Update>(update), outside,
        [](const dims& shape, const dims& of_starts, const dims& window) {
            return infer::dynamic_update_slice(shape, window, of_starts);
        },
        [=](detail::operand to, const detail::index_argument& where, detail::argument values, bool /*is_rehearsal*/) {
            detail::run_dynamic_update_slice(to, values, where, outside);
        });
}

template <tensor X, class Indices = detail::listed_indices>
    requires detail::any_piped<X, Indices>
[[nodiscard]] auto max_unpool(X&& values, Indices&& indices, const pool_options& options, const dims& output_shape = {})
{
    detail::checker check{"max_unpool"};
    const detail::edge x = detail::edge_of(check, std::forward<X>(values));
    const detail::piped_indices where = detail::indices_of(check, std::forward<Indices>(indices));
    const dims shape = unpooled(check, x.shape(), where.list.shape(), options, output_shape);
    const auto call = [=, kind = where.kind](detail::destination out, std::span<kernel::strided> inputs,
                                             bool is_rehearsal) {
        detail::run_max_unpool(out, detail::argument(inputs[0]), kind.at(inputs[1]), options,
                               is_rehearsal ? shape : output_shape);
    };
    return detail::piped_whole<detail::element_of<X>, X, Indices>(check, shape, {x, where.list}, call);
}

template <detail::piped X>
[[nodiscard]] auto col2im(const X& columns, const dims& image_shape, const patch_options& options)
{
    detail::checker check{"col2im"};
    const detail::edge x = detail::edge_of(check, columns);
    const auto call = [=](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_col2im<detail::element_of<X>>(out, detail::argument(inputs[0]), image_shape, options);
    };
    return detail::piped_whole<detail::element_of<X>, X>(check, folded(check, x.shape(), image_shape, options).image,
                                                         {x}, call);
}
}  // namespace weft::inline WEFT_ISA
