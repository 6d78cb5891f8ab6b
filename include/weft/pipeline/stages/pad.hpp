// pad: a stage for the constant mode, and for the others a join of views of the tensor itself.
#pragma once

#include "weft/ops/pad.hpp"
#include "weft/pipeline/stages/joins.hpp"
#include "weft/pipeline/stages/repeats.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Its inputs are the tensor and the value, broadcast to its shape.
template <class = on_demand>
class padding_stage final : public stage
{
public:
    padding_stage(const char* op, const edge& x, const edge& value, padding whole)
        : stage(op, whole.shape, x.width(), {x, value}), whole_(std::move(whole))
    {
        is_regular =
            std::all_of(whole_.axes.begin(), whole_.axes.end(), [](const padded_axis& axis) { return axis.step == 1; });
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region kept;  // of the input
        region core;  // where that lands
        bool has_gaps = false;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            const padded_axis part = padded_part(whole_.axes[axis], box[axis]);
            kept.push_back({part.source, part.count});
            core.push_back({box[axis].first + part.target, part.count});
            needs.tell_apart(part.count > 0 ? part.target : box[axis].first < whole_.axes[axis].target ? -1 : -2);
            has_gaps = has_gaps || part.step > 1;
        }
        if (kept.count() == 0) return needs.hand_on(1, box, to);

        // The kernel does short rows together with their borders.
        const place inside = to.part_of(box, core);
        const memory_runs runs = runs_of(inside.axes, width);
        if (has_gaps || (runs.bytes <= kernel::tuning::near_step && runs.count >= kernel::tuning::interleaved_rows))
        {
            needs.call(box, to);
            needs.read(0, kept);
            return needs.read(1, box);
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

    void run(const region& box, std::span<strided> boxes) const override
    {
        padding part;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            part.axes.push_back(padded_part(whole_.axes[axis], box[axis]));
            part.axes.back().source = 0;
        }
        kernel::pad(boxes[0], boxes[1], part, pad_mode::constant, boxes[2].origin);
    }

private:
    padding whole_;
};

template <class = on_demand>
edge mirrored(const edge& x, std::size_t axis)
{
    return narrowed(x, axis, x.shape()[axis] - 1, x.shape()[axis], -1);
}

/// The `width` elements that a mode other than the constant one puts after `x`.
template <class = on_demand>
edge extension(checker& check, const edge& x, std::size_t axis, index width, pad_mode mode)
{
    const index extent = x.shape()[axis];
    const index skipped = mode == pad_mode::reflect ? 1 : 0;
    const auto inner = [&](const edge& all) { return narrowed(all, axis, skipped, extent - skipped); };
    edge period = mode == pad_mode::edge || extent == 1 ? narrowed(x, axis, extent - 1, 1)
                  : mode == pad_mode::wrap              ? x
                                                        : inner(mirrored(x, axis));
    if (width > period.shape()[axis] && extent > 1 && (mode == pad_mode::reflect || mode == pad_mode::symmetric))
        period = joined_edges(check, {period, inner(x)}, axis);
    if (dims shape = period.shape(); width > shape[axis])
    {
        shape[axis] = round_up(width, shape[axis]);
        period = replicated(check, period, shape, false);
    }
    return narrowed(period, axis, 0, width);
}

/// `value` is a single element.
template <class = on_demand>
WEFT_NOINLINE edge padded_edge(checker& check, edge x, const pad_options& options, const edge& value)
{
    const padding whole = padded(check, x.shape(), options);
    if (element_count(whole.shape) == 0) return empty_edge(check, x, whole.shape, x.width());
    if (options.mode == pad_mode::constant)
        return added(check, new padding_stage<>(check.op(), x, widened_to(check, value, whole.shape), whole));
    check.shape(whole.shape, x.width());
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
        if (const padded_axis& kept = whole.axes[axis]; kept.count < x.shape()[axis])
            x = narrowed(x, axis, kept.source, kept.count);
    for (std::size_t axis = x.rank(); axis-- > 0;)
    {
        const index before = whole.axes[axis].target;
        const index after = whole.shape[axis] - before - x.shape()[axis];
        if (before == 0 && after == 0) continue;
        const edge start = mirrored(extension(check, mirrored(x, axis), axis, before, options.mode), axis);
        x = joined_edges(check, {start, x, extension(check, x, axis, after, options.mode)}, axis);
    }
    return x;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X, class Value = detail::element_of<X>>
[[nodiscard]] auto pad(const X& x, const pad_options& options, const Value& value = {})
{
    using T = detail::element_of<X>;
    return detail::staged<T>("pad", x, detail::padded_edge<>, options,
                             detail::constant_edge(detail::single_value<T>("pad", value)));
}

template <tensor Out, detail::piped X, class Value = detail::element_of<X>>
void pad_into(Out&& out, const X& x, const pad_options& options, const Value& value = {})
{
    detail::write_pipeline<Out>("pad", out, weft::pad(x, options, value));
}
}  // namespace weft::inline WEFT_ISA
