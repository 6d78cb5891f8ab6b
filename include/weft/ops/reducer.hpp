// The description of every reduction.
#pragma once

#include "weft/kernel/reduce.hpp"
#include "weft/ops/reduced.hpp"
#include "weft/ops/reduced_blocks.hpp"
#include "weft/ops/row_totals.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Reduces elements of type `T` to results of type `Result`.
template <reduction Kind, class Result, class T>
struct reducer
{
    using term = T;
    using result = Result;
    static constexpr bool adds_floats = std::floating_point<T> && (Kind == reduction::sum || Kind == reduction::mean);

    reducing how;
    ties tie = ties::first;
    const char* stored_because = nullptr;

    reducer(checker& check, const dims& x, const axes_or_all& axes, reduced_axes form)
        : how(reduced(check, x, axes, form))
    {
    }
    reducer(checker& check, const dims& x, index axis, ties given) : how(searched(check, x, axis, given)), tie(given) {}
    reducer(reducing plan, ties given, const char* reason) : how(std::move(plan)), tie(given), stored_because(reason) {}

    const dims& shape() const noexcept { return how.shape; }
    region input_region(const dims& x, const region& box) const { return reduced_part(x, how, box); }

    void run(const region& /*box*/, const strided& to, const kernel::source& x) const
    {
        const Result if_empty = of_nothing<Kind, Result>();
        if (x.boxes[0].count() == 0) return kernel::copy(to, to.filled_with(&if_empty));
        // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
        kernel::reduce<kernel::plain<T>, Kind>(with_reduced_axes(to, how, x.boxes[0].rank()), x, tie);
    }

    void configure(stage& self) const
    {
        self.is_regular = !is_ordered && element_count(self.inputs[0].shape()) > 0;
        self.stored_because = stored_because;
    }

    kernel::bound_kernel bind(const region& /*box*/, const strided& to, const strided& from,
                              kernel::state_memory memory) const
    {
        // NOLINTNEXTLINE(google-readability-casting): likewise
        return kernel::bind_reduce<kernel::plain<T>, Kind>(with_reduced_axes(to, how, from.rank()), from, tie, memory);
    }

    template <function_node X>
        requires(adds_floats && node<X, 1>::stages == 0)
    static edge edge_of_terms(checker& check, const X& x)
    {
        return detail::computed_by<terms_stage<T, node<X, 1>, Kind == reduction::mean>>(check, x);
    }

    template <class Edge>
    Edge compose(checker& check, const Edge& x) const
    {
        if constexpr (adds_floats)
            if (totalling_stage<>::takes(x) && how.axes == axis_set({x.rank() - 1}))
                return reshaped_edge(check, added(check, new totalling_stage<>(check.op(), x)), shape());
        const reduced_blocks blocks = is_ordered ? reduced_blocks{} : blocks_for(x, how.axes);
        if (blocks.size == 0) return detail::stage_of(check, *this, width_of<Result>, x);
        if constexpr (Kind >= reduction::argmax)
        {
            constexpr reduction extreme = Kind == reduction::argmax ? reduction::amax : reduction::amin;
            const Edge best = over<Kind, index, T>(check, by_blocks<extreme, T, T>(check, x, blocks), how.axes);
            return reshaped_edge(
                check, best_place<index>(check, best, by_blocks<Kind, index, T>(check, x, blocks), blocks), shape());
        }
        else
        {
            // Partial results keep the precision in which the kernel would have held them.
            constexpr reduction partly = Kind == reduction::mean ? reduction::sum : Kind;
            using partial = std::conditional_t<partly == reduction::sum && half<Result>, float, Result>;
            using read = std::conditional_t<std::integral<partial>, T, partial>;
            const Edge parts =
                by_blocks<partly, partial, read>(check, detail::edge_as<read>(check, pipeline_from<T>(x)), blocks);
            const auto total = pipeline_from<partial>(
                reshaped_edge(check, over<partly, partial, partial>(check, parts, how.axes), shape()));
            [[maybe_unused]] const index count = element_count(x.shape()) / element_count(shape());
            if constexpr (Kind != reduction::mean) return detail::edge_as<Result>(check, total);
            else return detail::edge_as<Result>(check, total / static_cast<decltype(std::abs(partial{}))>(count));
        }
    }

private:
    /// A floating-point product may have to be taken again from first to last, which needs all of its terms.
    static constexpr bool is_ordered = Kind == reduction::prod && !std::integral<Result>;

    /// One stage of another reduction, which keeps its axes.
    template <reduction Other, class To, class From>
    edge over(checker& check, const edge& x, axis_set axes, const char* reason = nullptr) const
    {
        reducing plan{x.shape(), axes, true};
        for (std::size_t axis = 0; axis < x.rank(); ++axis)
            if (axes.has(axis)) plan.shape[axis] = 1;
        return detail::stage_of(
            check, reducer<Other, To, From>(std::move(plan), Other >= reduction::argmax ? tie : ties::first, reason),
            width_of<To>, x);
    }

    template <reduction Other, class To, class From>
    edge by_blocks(checker& check, const edge& x, reduced_blocks blocks) const
    {
        return block_results(check, x, how.axes, blocks, [&](const edge& part, axis_set axes) {
            return this->template over<Other, To, From>(check, part, axes,
                                                        "it holds the partial results of a long reduction");
        });
    }
};
}  // namespace weft::detail::inline WEFT_ISA
