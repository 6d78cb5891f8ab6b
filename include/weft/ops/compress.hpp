// Keeping the slices, or the elements, for which a condition holds.
#pragma once

#include <optional>

#include "weft/infer/take.hpp"
#include "weft/kernel/index.hpp"
#include "weft/ops/counting.hpp"
#include "weft/ops/slice.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Condition>
argument as_condition(const Condition& condition) noexcept
{
    static_assert(std::same_as<element_of<Condition>, bool>,
                  "weft: the condition must be a tensor of bool; compare it with something first");
    return condition;
}

/// Without an axis, `x` is read as one row.
WEFT_NOINLINE inline void run_compress(destination out, argument x, argument condition, std::optional<integer> axis)
{
    checker check{"compress"};
    input source(check, x);
    input entries(check, condition);
    dims shape = axis ? source.shape() : dims{source.box().count()};
    const selection chosen = selection_of(check, shape, entries.shape(), axis.value_or(0));
    const auto bits_of = [&](const strided& box) {
        return kernel::condition{box.origin, box.axes[0].stride, chosen.length};
    };
    shape[chosen.axis] = kernel::count_true(bits_of(entries.box()), 0, chosen.length);
    write_apart(out(check, shape), {&source, &entries}, [&](const strided& to) {
        if (axis) kernel::compress(to, source.box(), chosen.axis, bits_of(entries.box()));
        else kernel::compress_flat(to, source.box(), bits_of(entries.box()));
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The slices along `axis` whose entry in the 1-D `condition` is true. A short condition drops the rest. In a pipeline
/// the condition is counted at this call, and a run that finds another number is refused.
///
///     weft::compress(detections, scores > 0.5F, 0)
template <tensor X, tensor Condition>
[[nodiscard]] auto compress(X&& x, Condition&& condition, std::optional<detail::integer> axis = {})
{
    if constexpr (!detail::any_piped<X, Condition>)
        return detail::returned<detail::element_of<X>>(detail::run_compress, x, detail::as_condition(condition), axis);
    else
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
        const auto call = [=](detail::destination out, std::span<kernel::strided> inputs, bool /*is_dry*/) {
            detail::run_compress(out, detail::argument(inputs[0]), detail::argument(inputs[1]), axis);
        };
        return detail::pipeline_from<detail::element_of<X>, X, Condition>(
            detail::whole_edge(check, shape, source.width(), {source, flags}, call));
    }
}

/// `out` may be longer than the result along its axis. Returns the part that was filled.
template <tensor Out, tensor X, tensor Condition>
auto compress_into(Out&& out, const X& x, const Condition& condition, std::optional<detail::integer> axis = {})
{
    detail::require_same_elements<Out, X>();
    detail::require_writable<Out>();
    auto filled = weft::as_view(std::forward<Out>(out));
    const auto front = [&](detail::checker& check, const dims& shape) {
        const std::size_t along = check.axis(axis.value_or(0), shape.size());
        dims wanted = shape;
        if (filled.dimension() == shape.size()) wanted[along] = detail::larger(shape[along], filled.extents()[along]);
        detail::into<decltype((filled))>(filled)(check, wanted);
        filled = weft::slice_axis(filled, along, 0, shape[along]);
        return detail::output(check, filled);
    };
    detail::run_compress(front, x, detail::as_condition(condition), axis);
    return filled;
}
}  // namespace weft::inline WEFT_ISA
