// Reading at indices. Each operation is a rule for one `index_map`; all run on the same core.
#pragma once

#include "weft/infer/gather.hpp"
#include "weft/infer/take.hpp"
#include "weft/ops/indices.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Works out an operation's map from the shapes of its operand and indices.
using map_rule = function_ref<index_map(checker&, const dims& x, const dims& indices)>;

struct gathering
{
    dims operand;
    dims list;  ///< the shape of the indices
    index_map map;
    index_kind kind;
    index_policy policy;
    bool allocates;  ///< an eager call makes its own result
    bool all_plain = false;
    const char* unchecked = nullptr;  ///< the operation's name, if its indices are checked as they are used

    WEFT_NOINLINE gathering(checker& check, const dims& x, const dims& indices, map_rule rule, index_kind given,
                            index_policy how, bool is_new)
        : operand(x), list(indices), map(rule(check, x, indices)), kind(given), policy(how), allocates(is_new)
    {
        check_bounds(check, policy.outside);
    }

    const dims& shape() const noexcept { return map.shape; }
    kernel::indexing_mode mode() const noexcept { return {kind.read, policy.outside, policy.wraps, all_plain}; }

    void check(checker& check, const strided& indices)
    {
        all_plain = check_indices(check, map, operand, indices, kind, policy);
    }

    /// A refusal loses nothing if the result is new. So a long list with an index for each element is read only once.
    void check_all(checker& checking, const strided& from, const strided& indices)
    {
        if (allocates && policy.outside == bounds::error && !kind.is_floating && from.count() > 0
            && indices.bytes() > kernel::tuning::first_level_cache && indices.count() == element_count(shape()))
            unchecked = checking.op();
        else check(checking, indices);
    }

    void run(const region& box, const strided& to, const strided& from, const strided& indices) const
    {
        if (unchecked != nullptr)
        {
            std::atomic<bool> strayed = false;
            kernel::gather(to, from, indices, map, {kind.read, bounds::clamp, policy.wraps, false, &strayed});
            if (checker checking{unchecked}; strayed) check_indices(checking, map, operand, indices, kind, policy);
        }
        else if (from.count() == 0) kernel::zero(to);
        else if (box.empty() || box.count() == element_count(shape())) kernel::gather(to, from, indices, map, mode());
        else kernel::gather(to, from, indices, part_of(box), mode());
    }

    /// How far a window may move depends on its length, so no box cuts that.
    void configure(stage& self) const
    {
        self.is_regular = true;
        self.inner_axis = last_long_axis(shape());
        self.first_window = operand;
        for (const index axis : map.start_axes) self.first_window[at(axis)] = map.window_extent(axis);
        const axis_set moving(map.start_axes);
        for (std::size_t axis = 0; axis < shape().size(); ++axis)
            if (const index own = map.operand_axes[axis]; own >= 0 && moving.has(at(own)))
                self.whole_axes.push_back(static_cast<index>(axis));
    }

    /// Any index may turn up in any box, so each needs all of the axes that the indices move along.
    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region part = mapped_part(operand, map.operand_axes, box);
        for (const index axis : map.start_axes) part[at(axis)] = {0, operand[at(axis)]};
        needs.call(box, to);
        needs.read(0, part, static_cast<double>(box.count()) / static_cast<double>(larger(part.count(), box.count())));
        needs.read(1, mapped_part(list, map.index_axes, box));
    }

    /// Single elements are left to `run`, which has ways to list many at once.
    bool can_bind(const region& box, index width) const
    {
        return !box.empty() && map.index_axes.back() == index_map::none
               && box.back().count * width >= kernel::lane_bytes && map.start_axes.size() == 1
               && element_count(operand) > 0 && (policy.outside == bounds::error || policy.outside == bounds::clamp);
    }

    kernel::bound_kernel bind(const region& box, const strided& to, const strided& from, const strided& indices,
                              kernel::state_memory memory) const
    {
        return kernel::bind_gather(to, from, indices, part_of(box), mode(), memory);
    }

    index_map part_of(const region& box) const
    {
        index_map part = map;
        part.shape = box.shape();
        return part;
    }
};

/// The map is `rule(check, shape of x, shape of indices, arguments...)`.
template <class Out, class X, class Indices, class Rule, class... Arguments>
auto gather_by(const char* name, Out&& out, X&& x, Indices&& indices, index_policy policy, Rule rule,
               const Arguments&... arguments)
{
    const auto mapped = [&](checker& check, const dims& shape, const dims& list) {
        return rule(check, shape, list, arguments...);
    };
    const index_kind kind = detail::kind_of(indices);
    return detail::apply<gathering>(name, std::forward<Out>(out), std::forward<X>(x),
                                    std::forward<Indices>(indices))(map_rule(mapped), kind, policy, !tensor<Out>);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// StableHLO's gather: a window of `x` at each index vector, moved inside if it is not.
template <tensor X, class Indices = detail::listed_indices>
[[nodiscard]] auto gather(X&& x, Indices&& indices, const gather_dims& numbers)
{
    return detail::gather_by("gather", detail::to_result, std::forward<X>(x), std::forward<Indices>(indices),
                             {bounds::clamp, false}, detail::gather_map, numbers);
}

template <tensor Out, tensor X, class Indices = detail::listed_indices>
void gather_into(Out&& out, const X& x, const Indices& indices, const gather_dims& numbers)
{
    detail::gather_by("gather", std::forward<Out>(out), x, indices, {bounds::clamp, false}, detail::gather_map,
                      numbers);
}

/// The slices at `indices` along `axis`, which the axes of `indices` replace. A bare integer has none.
///
///     weft::take(embeddings, tokens, 0)
template <tensor X, detail::not_bare Indices = detail::listed_indices>
[[nodiscard]] auto take(X&& x, Indices&& indices, detail::integer axis, bounds outside = bounds::error)
{
    return detail::gather_by("take", detail::to_result, std::forward<X>(x), std::forward<Indices>(indices),
                             {outside, true}, detail::take_map, axis);
}

template <tensor X>
[[nodiscard]] auto take(X&& x, std::integral auto index, detail::integer axis, bounds outside = bounds::error)
{
    return weft::take(std::forward<X>(x), xt::xscalar<decltype(index)>(index), axis, outside);
}

template <tensor Out, tensor X, detail::not_bare Indices = detail::listed_indices>
void take_into(Out&& out, const X& x, const Indices& indices, detail::integer axis, bounds outside = bounds::error)
{
    detail::gather_by("take", std::forward<Out>(out), x, indices, {outside, true}, detail::take_map, axis);
}

template <tensor Out, tensor X>
void take_into(Out&& out, const X& x, std::integral auto index, detail::integer axis, bounds outside = bounds::error)
{
    weft::take_into(std::forward<Out>(out), x, xt::xscalar<decltype(index)>(index), axis, outside);
}

/// For each element of `indices`, the element of `x` at the same position but for `axis`, where it is at that index.
template <tensor X, class Indices = detail::listed_indices>
[[nodiscard]] auto take_along_axis(X&& x, Indices&& indices, detail::integer axis, bounds outside = bounds::error)
{
    return detail::gather_by("take_along_axis", detail::to_result, std::forward<X>(x), std::forward<Indices>(indices),
                             {outside, true}, detail::along_axis_map, axis, true);
}

template <tensor Out, tensor X, class Indices = detail::listed_indices>
void take_along_axis_into(Out&& out, const X& x, const Indices& indices, detail::integer axis,
                          bounds outside = bounds::error)
{
    detail::gather_by("take_along_axis", std::forward<Out>(out), x, indices, {outside, true}, detail::along_axis_map,
                      axis, true);
}

/// ONNX's GatherND: the last axis of `indices` holds positions on the axes of `x` that follow its first `batch_dims`.
template <tensor X, class Indices = detail::listed_indices>
[[nodiscard]] auto gather_nd(X&& x, Indices&& indices, detail::integer batch_dims = 0, bounds outside = bounds::error)
{
    return detail::gather_by("gather_nd", detail::to_result, std::forward<X>(x), std::forward<Indices>(indices),
                             {outside, true}, detail::nd_map, batch_dims);
}

template <tensor Out, tensor X, class Indices = detail::listed_indices>
void gather_nd_into(Out&& out, const X& x, const Indices& indices, detail::integer batch_dims = 0,
                    bounds outside = bounds::error)
{
    detail::gather_by("gather_nd", std::forward<Out>(out), x, indices, {outside, true}, detail::nd_map, batch_dims);
}
}  // namespace weft::inline WEFT_ISA
