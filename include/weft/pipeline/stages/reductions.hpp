// The reductions as a stage. One whose terms are too many for a tile is done in two: first by blocks, and then of
// those.
#pragma once

#include "weft/infer/slice.hpp"
#include "weft/ops/reduce.hpp"
#include "weft/pipeline/stages/joins.hpp"
#include "weft/pipeline/stages/whole.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A kernel, and the width of its results.
struct reducer
{
    void (*run)(const strided& out, const kernel::source& x, ties tie);
    kernel::bind_reduce_entry::signature* bind;  ///< or null
    index width;
    ties tie = ties::first;
};

template <reduction Kind, class Result, class T>
reducer reducer_of(ties tie = ties::first)
{
    // NOLINTNEXTLINE(google-readability-casting): there is no cast; it takes the template argument for one
    reducer how{kernel::reduce<kernel::plain<T>, Kind>, nullptr, width_of<Result>, tie};
    // NOLINTNEXTLINE(google-readability-casting): likewise
    if constexpr (Kind != reduction::prod || std::integral<T>) how.bind = kernel::bind_reduce<kernel::plain<T>, Kind>;
    return how;
}

/// It keeps the reduced axes, with an extent of 1.
template <class = on_demand>
class reducing_stage final : public stage
{
public:
    reducing_stage(const char* op, const edge& x, axis_set axes, const reducer& how)
        : stage(op, x.shape(), how.width, {x}), axes_(axes), how_(how)
    {
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            if (axes.has(axis)) shape[axis] = 1;
        is_regular = true;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        needs.call(box, to);
        needs.read(0, reduced_part(inputs[0].shape(), axes_, box));
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        how_.run(boxes[0], {boxes.subspan(1), nullptr, boxes[1].width}, how_.tie);
    }

    bool can_bind(const region& /*box*/) const override { return how_.bind != nullptr; }

    kernel::bound_kernel bind(const region& /*box*/, std::span<const strided> boxes,
                              kernel::state_memory memory) const override
    {
        return how_.bind(boxes[0], boxes[1], how_.tie, memory);
    }

private:
    axis_set axes_;
    reducer how_;
};

template <class = on_demand>
edge reduced_edge(checker& check, const edge& x, axis_set axes, const reducer& how,
                  const char* stored_because = nullptr)
{
    stage* const made = new reducing_stage<>(check.op(), x, axes, how);
    made->stored_because = stored_because;
    return added(check, made);
}

/// Runs of `size` elements along `axis`, each with all of the reduced axes after it.
struct reduced_blocks
{
    std::size_t axis = 0;
    index size = 0;  ///< 0 if the reduction is better done at once
};

/// A tile must hold every term of a few neighbouring results. Tensors in memory need no tiles.
template <class = on_demand>
reduced_blocks blocks_for(const edge& x, axis_set axes)
{
    namespace tuning = kernel::tuning;
    index terms = 1;
    index row = x.width();  // the bytes of the kept axes that lie inside a reduced one
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
    {
        if (axes.has(axis)) terms *= x.shape()[axis];
        else if (terms > 1) row *= x.shape()[axis];
    }
    const bool fits = terms <= tuning::pipeline_buffers / 2 / smaller(row, tuning::near_step);
    if (fits || x.from->inputs.empty() || x.rank() == max_rank) return {};

    // Blocks grow until their results are few enough to store.
    const index most = larger(tuning::pipeline_tile / 2 / x.width(), 1);
    index size =
        clamped(element_count(x.shape()) / most, tuning::pipeline_tile / 2 / smaller(row, tuning::run_cost), most);
    for (std::size_t axis = x.rank(); axis-- > 0;)
    {
        if (!axes.has(axis)) continue;
        if (x.shape()[axis] > size) return {axis, size};
        size /= x.shape()[axis];
    }
    return {};
}

/// One result for each block, along the blocks' axis.
template <class = on_demand>
WEFT_NOINLINE edge block_results(checker& check, const edge& x, axis_set axes, reduced_blocks blocks,
                                 const reducer& how)
{
    const std::size_t axis = blocks.axis;
    const index count = x.shape()[axis] / blocks.size;
    axis_set inner;
    axis_set shifted;  // the same, once the axis has been split in two
    for (std::size_t next = axis; next < x.rank(); ++next)
        if (axes.has(next)) inner.add(next), shifted.add(next + 1);
    const auto split = [&](layout all) {
        all.shape.insert(all.shape.begin() + axis + 1, blocks.size);
        all.strides.insert(all.strides.begin() + axis + 1, all.strides[axis]);
        all.narrow(axis, 0, count, blocks.size);
        return all;
    };
    const char* const reason = "it holds the partial results of a long reduction";
    edge full = viewed_by(reduced_edge(check, viewed_by(x, split), shifted, how, reason),
                          [&](const layout& all) { return without_axis(all, axis + 1); });
    const index rest = x.shape()[axis] - count * blocks.size;
    if (rest == 0) return full;
    return joined_edges(
        check, {full, reduced_edge(check, narrowed(x, axis, count * blocks.size, rest), inner, how, reason)}, axis);
}

/// `x` has elements of type `T`, and at least one.
template <reduction Kind, class Result, class T>
edge reduced_in_blocks(checker& check, const edge& x, axis_set axes)
{
    // A floating-point product may have to be taken again from first to last, which needs all of its terms.
    constexpr bool is_ordered = Kind == reduction::prod && !std::integral<Result>;
    const reduced_blocks blocks = is_ordered ? reduced_blocks{} : blocks_for(x, axes);
    if (blocks.size == 0) return reduced_edge(check, x, axes, reducer_of<Kind, Result, T>());

    // Partial results keep the precision in which the kernel would have held them.
    constexpr bool totals = Kind == reduction::sum || Kind == reduction::mean;
    constexpr reduction partly = Kind == reduction::mean ? reduction::sum : Kind;
    using partial = std::conditional_t<totals && half<Result>, float, Result>;
    using term = std::conditional_t<std::integral<partial>, T, partial>;
    const edge terms = detail::edge_as<term>(check, pipeline_from<T>(x));
    const edge parts = block_results(check, terms, axes, blocks, reducer_of<partly, partial, term>());
    const auto total = pipeline_from<partial>(reduced_edge(check, parts, axes, reducer_of<partly, partial, partial>()));
    if constexpr (Kind == reduction::mean)
    {
        const index count = element_count(x.shape()) / element_count(total.extents());
        return detail::edge_as<Result>(check, total / static_cast<decltype(std::abs(partial{}))>(count));
    }
    else return detail::edge_as<Result>(check, total);
}

template <reduction Kind, class Result, class T, class X>
pipeline_over<Result, X> piped_reduction(const char* op, const X& given, const axes_or_all& axes, reduced_axes form)
{
    checker check{op};
    const edge x = detail::edge_as<T>(check, given);
    const reducing plan = reduced(check, x.shape(), axes, form);
    check.shape(plan.shape, width_of<Result>);
    if (element_count(x.shape()) == 0)
        return pipeline_from<Result, X>(
            with_checks_of(check, {x}, constant_edge(of_nothing<Kind, Result>(), plan.shape)));
    return pipeline_from<Result, X>(
        reshaped_edge(check, reduced_in_blocks<Kind, Result, T>(check, x, plan.axes), plan.shape));
}

template <reduction Kind, class Result, class X>
pipeline_over<Result, X> piped_total(const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    if constexpr (!require_total<Kind, Result, element_of<X>>()) return {};
    else return detail::piped_reduction<Kind, Result, total_term<Kind, Result, element_of<X>>>(op, x, axes, form);
}

template <reduction Kind, class X>
pipeline_over<element_of<X>, X> piped_extreme(const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    if constexpr (!require_comparable<element_of<X>>()) return {};
    else return detail::piped_reduction<Kind, element_of<X>, element_of<X>>(op, x, axes, form);
}

template <reduction Kind, class X>
auto piped_truth(const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    if constexpr (!complex<element_of<X>>) return detail::piped_reduction<Kind, bool, bool>(op, x, axes, form);
    else return detail::piped_reduction<Kind, bool, bool>(op, xt::not_equal(x, element_of<X>{}), axes, form);
}

/// The place of the best element, from the number of the best block and the best place within each.
template <class Place>
edge best_place(checker& check, const edge& best, const edge& places, reduced_blocks blocks)
{
    const auto pick = [blocks](destination out, std::span<strided> inputs) {
        checker running{"argmax"};
        const strided boxes[] = {out(running, shape_of(inputs[0])), inputs[0], inputs[1].part(blocks.axis, 0, 1)};
        kernel::walk(kernel::loops_of(boxes), {boxes[0].origin, boxes[1].origin, boxes[2].origin},
                     [&](std::array<std::byte*, 3> found) {
                         const Place block = *reinterpret_cast<const Place*>(found[1]);
                         const Place within =
                             *reinterpret_cast<const Place*>(found[2] + block * inputs[1].axes[blocks.axis].stride);
                         *reinterpret_cast<Place*>(found[0]) = block * blocks.size + within;
                     });
    };
    return added(check, new whole_stage(check.op(), best.shape(), width_of<Place>, {best, places}, pick));
}

template <reduction Kind, class T>
edge searched_edge(checker& check, const edge& x, index axis, ties tie)
{
    const reducing plan = searched(check, x.shape(), axis, tie);
    if constexpr (require_comparable<T>())
        if (element_count(plan.shape) > 0)
        {
            const reducer search = reducer_of<Kind, index, T>(tie);
            const reduced_blocks blocks = blocks_for(x, plan.axes);
            if (blocks.size == 0) return reshaped_edge(check, reduced_edge(check, x, plan.axes, search), plan.shape);
            constexpr reduction extreme = Kind == reduction::argmax ? reduction::amax : reduction::amin;
            const edge values = block_results(check, x, plan.axes, blocks, reducer_of<extreme, T, T>());
            const edge places = block_results(check, x, plan.axes, blocks, search);
            return reshaped_edge(
                check, best_place<index>(check, reduced_edge(check, values, plan.axes, search), places, blocks),
                plan.shape);
        }
    return empty_edge(check, x, plan.shape, width_of<index>);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define WEFT_OVER_AXES const detail::axes_or_all &axes = detail::drop_dims, reduced_axes form = detail::drop_dims
#define WEFT_PIPED_TOTAL(name)                                                                                         \
    template <class T = void, detail::piped X>                                                                         \
    [[nodiscard]] auto name(const X& x, WEFT_OVER_AXES)                                                                \
    {                                                                                                                  \
        using total = detail::total_type<kernel::reduction::name, T, X>;                                               \
        return detail::piped_total<kernel::reduction::name, total>(#name, x, axes, form);                              \
    }                                                                                                                  \
    template <class T = void, tensor Out, detail::piped X>                                                             \
    void name##_into(Out&& out, const X& x, WEFT_OVER_AXES)                                                            \
    {                                                                                                                  \
        detail::require_total_in<T, Out, X>();                                                                         \
        detail::write_pipeline<Out>(#name, out, weft::name<detail::element_of<Out>>(x, axes, form));                   \
    }
#define WEFT_PIPED_REDUCTION(name, build, kind)                                                                        \
    template <detail::piped X>                                                                                         \
    [[nodiscard]] auto name(const X& x, WEFT_OVER_AXES)                                                                \
    {                                                                                                                  \
        return detail::build<kernel::reduction::kind>(#name, x, axes, form);                                           \
    }                                                                                                                  \
    WEFT_PIPED_INTO(name, (WEFT_OVER_AXES), (axes, form))
#define WEFT_PIPED_SEARCH(name)                                                                                        \
    template <detail::piped X>                                                                                         \
    [[nodiscard]] auto name(const X& x, detail::integer axis, ties tie = ties::first)                                  \
    {                                                                                                                  \
        return detail::staged<std::int64_t>(                                                                           \
            #name, x, detail::searched_edge<kernel::reduction::name, detail::element_of<X>>, axis, tie);               \
    }                                                                                                                  \
    WEFT_PIPED_INTO(name, (detail::integer axis, ties tie = ties::first), (axis, tie))
// NOLINTEND(bugprone-macro-parentheses)
WEFT_PIPED_TOTAL(sum)
WEFT_PIPED_TOTAL(prod)
WEFT_PIPED_TOTAL(mean)
WEFT_PIPED_REDUCTION(amax, piped_extreme, amax)
WEFT_PIPED_REDUCTION(amin, piped_extreme, amin)
WEFT_PIPED_REDUCTION(any, piped_truth, amax)
WEFT_PIPED_REDUCTION(all, piped_truth, amin)
WEFT_PIPED_SEARCH(argmax)
WEFT_PIPED_SEARCH(argmin)
#undef WEFT_PIPED_SEARCH
#undef WEFT_PIPED_REDUCTION
#undef WEFT_PIPED_TOTAL
#undef WEFT_OVER_AXES
}  // namespace weft::inline WEFT_ISA
