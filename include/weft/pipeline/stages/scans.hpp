// The operations that look along a whole axis, or whose shape depends on values. None has a box rule.
#pragma once

#include "weft/ops/compress.hpp"
#include "weft/ops/cumsum.hpp"
#include "weft/ops/nonzero.hpp"
#include "weft/ops/top_k.hpp"
#include "weft/pipeline/stages/pools.hpp"
#include "weft/pipeline/stages/reductions.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How many of the flags are true now. This alone is computed while a pipeline is built, since a shape depends on it.
template <class Flags>
index count_now(checker& check, const Flags& flags)
{
    const auto total = piped_reduction<reduction::sum, index, bool>(check.op(), flags, drop_dims, drop_dims);
    index count = 0;
    run_pipeline(check, strided(&count, width_of<index>), pipeline_access::edge_in(total), {},
                 {.reads_examples = true});
    return count;
}

/// Each of the two stages ranks the input for itself, and drops the other's result.
template <class X, class T = element_of<X>>
indexed_over<X> piped_ranks(checker check, const X& given, index k, index axis, bool greatest)
{
    const edge x = detail::edge_of(check, given);
    const dims shape = ranked_shape(check, x.shape(), k, axis);
    const auto call = [=](bool keeps_values) {
        return [=](destination out, std::span<strided> inputs) {
            const index width = keeps_values ? width_of<index> : width_of<T>;
            const kernel::scratch dropped(element_count(shape) * width);
            const auto spare = [&](checker& running, const dims& found) {
                return out(running, found).packed(dropped.data(), width);
            };
            detail::run_top_k<T>(keeps_values ? out : destination(spare), keeps_values ? destination(spare) : out,
                                 source_argument<T>(inputs[0]), k, axis, greatest);
        };
    };
    return {detail::piped_whole<T, X>(check, shape, {x}, call(true)),
            detail::piped_whole<index, X>(check, shape, {x}, call(false))};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X>
[[nodiscard]] auto top_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::piped_ranks(detail::checker{"top_k"}, x, k, axis, true);
}

template <detail::piped X>
[[nodiscard]] auto bottom_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::piped_ranks(detail::checker{"bottom_k"}, x, k, axis, false);
}

template <detail::piped X>
[[nodiscard]] auto cumsum(const X& x, detail::integer axis, cumsum_options options = {})
{
    using T = detail::element_of<X>;
    detail::checker check{"cumsum"};
    const detail::edge source = detail::edge_of(check, x);
    check.axis(axis, source.rank());
    const auto call = [=](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_cumsum<T>(out, detail::source_argument<T>(inputs[0]), axis, options);
    };
    return detail::piped_whole<detail::total_type<kernel::reduction::sum, void, X>, X>(check, source.shape(), {source},
                                                                                       call);
}

/// The elements are counted at this call, and a run that finds another number is refused.
template <detail::piped X>
[[nodiscard]] auto nonzero(const X& x)
{
    using T = detail::element_of<X>;
    detail::checker check{"nonzero"};
    const auto source = detail::pipeline_of(check, x);
    const dims shape = positions_shape(check, source.extents(), detail::count_now(check, xt::not_equal(source, T{})));
    const auto call = [](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_nonzero<T>(out, detail::source_argument<T>(inputs[0]));
    };
    return detail::piped_whole<std::int64_t, X>(check, shape, {detail::edge_of(check, source)}, call);
}

/// The condition is counted at this call, and a run that finds another number is refused.
template <tensor X, tensor Condition>
    requires detail::any_piped<X, Condition>
[[nodiscard]] auto compress(X&& x, Condition&& condition, std::optional<detail::integer> axis = {})
{
    static_cast<void>(detail::as_condition(condition));
    detail::checker check{"compress"};
    detail::edge source = detail::edge_of(check, std::forward<X>(x));
    const detail::edge flags = detail::edge_of(check, std::forward<Condition>(condition));

    // The flat kernel's own buffer depends on the condition, so a plan could not learn its size from zeros.
    if (!axis) source = detail::reshaped_edge(check, source, {detail::element_count(source.shape())});
    dims shape = source.shape();
    const detail::selection chosen = selection_of(check, shape, flags.shape(), axis.value_or(0));
    shape[chosen.axis] = detail::count_now(
        check, detail::pipeline_from<detail::element_of<Condition>>(narrowed(flags, 0, 0, chosen.length)));
    const auto call = [=](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_compress(out, detail::argument(inputs[0]), detail::argument(inputs[1]), axis);
    };
    return detail::piped_whole<detail::element_of<X>, X, Condition>(check, shape, {source, flags}, call);
}
}  // namespace weft::inline WEFT_ISA
