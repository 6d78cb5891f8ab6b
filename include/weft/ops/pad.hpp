// Adding to, cropping and spreading out the axes of a tensor.
#pragma once

#include "weft/infer/pad.hpp"
#include "weft/kernel/assemble.hpp"
#include "weft/ops/rearranging.hpp"
#include "weft/pipeline/joins.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Edge>
Edge mirrored(const Edge& x, std::size_t axis)
{
    return narrowed(x, axis, x.shape()[axis] - 1, x.shape()[axis], -1);
}

/// The `width` elements that a mode other than the constant one puts after `x`.
template <class Edge>
Edge extension(checker& check, const Edge& x, std::size_t axis, index width, pad_mode mode)
{
    const index extent = x.shape()[axis];
    const index skipped = mode == pad_mode::reflect ? 1 : 0;
    const auto inner = [&](const Edge& all) { return narrowed(all, axis, skipped, extent - skipped); };
    Edge period = mode == pad_mode::edge || extent == 1 ? narrowed(x, axis, extent - 1, 1)
                  : mode == pad_mode::wrap              ? x
                                                        : inner(mirrored(x, axis));
    if (width > period.shape()[axis] && extent > 1 && (mode == pad_mode::reflect || mode == pad_mode::symmetric))
        period = joined_edges(check, {period, inner(x)}, axis, kernel::concatenate);
    if (dims shape = period.shape(); width > shape[axis])
    {
        shape[axis] = round_up(width, shape[axis]);
        period = replicating(period.shape(), shape, false).compose(check, period);
    }
    return narrowed(period, axis, 0, width);
}

struct bordering
{
    padding whole;
    pad_mode mode;
    const void* value;

    bordering(checker& check, const dims& x, const pad_options& options, const void* element)
        : whole(padded(check, x, options)), mode(options.mode), value(element)
    {
    }

    const dims& shape() const noexcept { return whole.shape; }

    void run(const region& box, const strided& to, const strided& from) const
    {
        if (box.empty()) return kernel::pad(to, from, whole, mode, value);
        padding part;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            part.axes.push_back(padded_part(whole.axes[axis], box[axis]));
            part.axes.back().source = 0;
        }
        kernel::pad(to, from, part, mode, value);
    }

    /// Only the constant mode is a stage. The others are joins of views of the tensor itself.
    template <class Edge>
    Edge compose(checker& check, Edge x) const
    {
        if (mode == pad_mode::constant) return detail::stage_of(check, *this, x.width(), x);
        for (std::size_t axis = 0; axis < x.rank(); ++axis)
            if (const padded_axis& kept = whole.axes[axis]; kept.count < x.shape()[axis])
                x = narrowed(x, axis, kept.source, kept.count);
        for (std::size_t axis = x.rank(); axis-- > 0;)
        {
            const index before = whole.axes[axis].target;
            const index after = whole.shape[axis] - before - x.shape()[axis];
            if (before == 0 && after == 0) continue;
            const Edge start =
                detail::mirrored(detail::extension(check, detail::mirrored(x, axis), axis, before, mode), axis);
            x = joined_edges(check, {start, x, detail::extension(check, x, axis, after, mode)}, axis,
                             kernel::concatenate);
        }
        return x;
    }

    /// The value becomes a second input.
    template <class Stage>
    void configure(Stage& self)
    {
        self.inputs.push_back(constant_edge(value, self.width, shape()));
        value = static_cast<const leaf_stage&>(*self.inputs[1].from).origin(self.name);
        self.is_regular =
            std::all_of(whole.axes.begin(), whole.axes.end(), [](padded_axis axis) { return axis.step == 1; });
    }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region kept;  // of the input
        region core;  // where that lands
        bool has_gaps = false;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            const padded_axis part = padded_part(whole.axes[axis], box[axis]);
            kept.push_back({part.source, part.count});
            core.push_back({box[axis].first + part.target, part.count});
            needs.tell_apart(part.count > 0 ? part.target : box[axis].first < whole.axes[axis].target ? -1 : -2);
            has_gaps = has_gaps || part.step > 1;
        }
        if (kept.count() == 0) return needs.hand_on(1, box, to);

        // The kernel does short rows together with their borders.
        const place inside = to.part_of(box, core);
        const memory_runs runs = runs_of(inside.axes, to.width);
        if (has_gaps || (runs.bytes <= kernel::tuning::near_step && runs.count >= kernel::tuning::interleaved_rows))
        {
            needs.call(box, to);
            return needs.read(0, kept);
        }
        needs.hand_on(0, kept, inside);
        region rest = box;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            const interval middle = core[axis];
            for (const interval border : {interval{box[axis].first, middle.first - box[axis].first},
                                          interval{middle.end(), box[axis].end() - middle.end()}})
            {
                rest[axis] = border;
                if (border.count > 0) needs.hand_on(1, rest, to.part_of(box, rest));
            }
            rest[axis] = middle;
        }
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `x` with borders of `value`, or of its own elements as the mode says.
///
///     weft::pad(xt::xarray<int>{1, 2}, {.low = {1}, .interior = {1}}, 9)   // {9, 1, 9, 2}
template <tensor X, class Value = detail::element_of<X>>
[[nodiscard]] auto pad(const X& x, const pad_options& options, const Value& value = {})
{
    const auto border = detail::single_value<detail::element_of<X>>("pad", value);
    return detail::apply<detail::bordering>("pad", detail::to_result, x)(options, static_cast<const void*>(&border));
}

template <tensor Out, tensor X, class Value = detail::element_of<X>>
void pad_into(Out&& out, const X& x, const pad_options& options, const Value& value = {})
{
    const auto border = detail::single_value<detail::element_of<X>>("pad", value);
    detail::apply<detail::bordering>("pad", std::forward<Out>(out), x)(options, static_cast<const void*>(&border));
}
}  // namespace weft::inline WEFT_ISA
