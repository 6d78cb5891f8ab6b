// Views of pipelines. All but one are only a change of an edge's map; a reshape that merges axes may need a stage.
#pragma once

#include "weft/infer/permute.hpp"
#include "weft/infer/reshape.hpp"
#include "weft/pipeline/pipeline.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Gives `x` another shape, if a map can express that.
template <class = on_demand>
WEFT_NOINLINE bool regroup_in_place(edge& x, const dims& shape)
{
    if (x.shape() == shape) return true;
    axis_map map;
    const auto rule = [&](layout& line) {
        const std::optional<dims> strides = regrouped_strides(line, shape, order::row_major);
        if (strides) line = {shape, *strides};
        return strides.has_value();
    };
    if (!remap(map, x.map, rule)) return false;
    x.map = std::move(map);
    return true;
}

/// Several axes of its input as one. A box of it is a few boxes of the input, which fill it where it is.
template <class = on_demand>
class merging_stage final : public stage
{
public:
    merging_stage(const char* op, const edge& x, const dims& merged, std::size_t axis, std::size_t count)
        : stage(op, merged, x.width(), {x}), axis_(axis),
          extents_(x.shape().begin() + axis, x.shape().begin() + axis + count)
    {
        is_regular = true;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        for (interval left = box[axis_]; left.count > 0;)
        {
            const region group = first_box_of(left, extents_);
            region part;
            place target({to.slot, to.offset + (left.first - box[axis_].first) * to.axes[axis_].stride, width});
            const auto add = [&](interval range, index unit, index stride) {
                part.push_back(range);
                target.add_axis(range.count, range.count > 1 ? unit * stride : 0);
            };
            for (std::size_t axis = 0; axis < box.size(); ++axis)
            {
                if (axis != axis_) add(box[axis], 1, to.axes[axis].stride);
                else
                    for (std::size_t i = 0; i < group.size(); ++i)
                        add(group[i], element_count(extents_, i + 1), to.axes[axis].stride);
            }
            needs.hand_on(0, part, target);
            left = {left.first + group.count(), left.count - group.count()};
        }
    }

    /// It can if one axis of the view is all of the merged one.
    bool see_through(edge& view) const override
    {
        const axis_map& outer = view.map;
        const auto is_merged = [&](std::size_t axis) {
            return outer.steps[axis] != 0 && at(outer.axes[axis]) == axis_;
        };
        std::size_t whole = 0;
        while (whole < view.rank() && !(is_merged(whole) && outer.shape[whole] == shape[axis_])) ++whole;
        if (whole == view.rank() || element_count(outer.shape) == 0 || view.rank() + extents_.size() > max_rank)
            return false;
        axis_map split{{}, {}, {}, outer.starts};
        const index direction = outer.steps[whole];
        split.starts.insert(split.starts.begin() + axis_, extents_.size() - 1, 0);
        for (std::size_t i = 0; i < extents_.size(); ++i) split.starts[axis_ + i] = direction > 0 ? 0 : extents_[i] - 1;
        const auto add = [&](index extent, std::size_t along, index step) {
            split.shape.push_back(extent);
            split.axes.push_back(static_cast<index>(along));
            split.steps.push_back(step);
        };
        for (std::size_t axis = 0; axis < view.rank(); ++axis)
        {
            const std::size_t own = at(outer.axes[axis]);
            if (axis != whole) add(outer.shape[axis], own < axis_ ? own : own + extents_.size() - 1, outer.steps[axis]);
            else
                for (std::size_t i = 0; i < extents_.size(); ++i) add(extents_[i], axis_ + i, direction);
        }
        view = composed(split, inputs[0]);
        return true;
    }

private:
    std::size_t axis_;
    dims extents_;
};

/// `x` in row-major order in a checked `shape` of as many elements. Each group of axes that the shape cuts elsewhere
/// than `x` does is merged, and then split anew.
template <class = on_demand>
WEFT_NOINLINE edge reshaped_edge(checker& check, edge x, const dims& shape)
{
    do
        if (regroup_in_place(x, shape)) return x;
    while (x.from->see_through(x));
    index inner = 1;   // the elements in the axes of `x` from `axis` on
    index wanted = 1;  // and in those of `shape` from `next` on
    for (std::size_t axis = x.rank(), end = axis, next = shape.size(); axis-- > 0;)
    {
        inner *= x.shape()[axis];
        while (wanted < inner) wanted *= shape[--next];
        if (wanted != inner) continue;
        dims merged = x.shape();
        merged[axis] = inner / element_count(x.shape(), end);
        merged.erase(merged.begin() + axis + 1, merged.begin() + end);
        if (!regroup_in_place(x, merged))
            x = added(check, new merging_stage<>(check.op(), x, merged, axis, end - axis));
        end = axis;
    }
    regroup_in_place(x, shape);
    return x;
}

template <class T, class Borrows>
pipeline<T, Borrows> regrouped(checker& check, const pipeline<T, Borrows>& source, const dims& shape, order reading)
{
    check.shape(shape, width_of<T>);
    const edge& x = pipeline_access::edge_in(source);
    if (reading == order::row_major) return pipeline_from<T, decltype(source)>(reshaped_edge(check, x, shape));
    const auto backwards_of = [&](const edge& y) {
        return viewed_by(y, [&](const layout& all) { return transposed(check, all); });
    };
    return pipeline_from<T, decltype(source)>(backwards_of(reshaped_edge(check, backwards_of(x), backwards(shape))));
}

template <class X, class Rule, class... Arguments>
pipeline_over<element_of<X>, X> piped_view(const char* op, const X& x, Rule rule, const Arguments&... arguments)
{
    checker check{op};
    edge result =
        viewed_by(detail::edge_of(check, x), [&](const layout& line) { return rule(check, line, arguments...); });
    check.shape(result.shape(), result.width());
    return pipeline_from<element_of<X>, X>(std::move(result));
}

/// `source` as `assign` writes it to a tensor of `shape`.
template <class = on_demand>
edge filling(checker& check, edge source, const dims& shape)
{
    check.fills("the source", source.shape(), shape);
    if (source.rank() > shape.size())
        source = reshaped_edge(check, source, dims(source.shape().end() - shape.size(), source.shape().end()));
    widen(source, shape);
    return source;
}

template <class T, class Source>
void assign_piped(checker& check, const strided& target, const Source& source)
{
    const edge result = filling(check, detail::edge_as<T>(check, source), shape_of(target));
    check_destination(check, target);
    run_pipeline(check, target, result);
}
}  // namespace weft::detail::inline WEFT_ISA
