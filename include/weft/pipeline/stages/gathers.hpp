// Reading at indices, which are themselves read when the pipeline runs.
#pragma once

#include "weft/ops/dynamic_slice.hpp"
#include "weft/ops/gather.hpp"
#include "weft/pipeline/stages/indices.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Any index may turn up in any box, so each needs all of the axes that the indices move along.
template <class = on_demand>
class gathering_stage final : public stage
{
public:
    gathering_stage(const char* op, const edge& x, const piped_indices& indices, index_map whole, index_policy policy)
        : stage(op, whole.shape, x.width(), {x, indices.list}), whole_(std::move(whole)), kind_(indices.kind),
          policy_(policy)
    {
        checks_indices = is_regular = true;
        inner_axis = innermost_axis(identity_map(shape));

        // How far a window may move depends on its length.
        const axis_set moving(whole_.start_axes);
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            if (const index own = whole_.operand_axes[axis]; own >= 0 && moving.has(at(own)))
                whole_axes.push_back(static_cast<index>(axis));
    }

    void check(const strided& indices) const override
    {
        checker running{name};
        check_indices(running, whole_, inputs[0].shape(), indices, kind_.at(indices), policy_);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part = mapped_part(inputs[0].shape(), whole_.operand_axes, box);
        for (const index axis : whole_.start_axes) part[at(axis)] = {0, inputs[0].shape()[at(axis)]};
        needs.call(box, to);
        needs.read(0, part, static_cast<double>(box.count()) / static_cast<double>(larger(part.count(), box.count())));
        needs.read(1, mapped_part(inputs[1].shape(), whole_.index_axes, box));
    }

    void run(const region& box, std::span<strided> boxes) const override
    {
        if (boxes[1].count() == 0) return kernel::zero(boxes[0]);
        if (box.count() == element_count(shape)) return kernel::gather(boxes[0], boxes[1], boxes[2], whole_, mode());
        kernel::gather(boxes[0], boxes[1], boxes[2], part_of(box), mode());
    }

    /// Single elements are left to `run`, which has ways to list many at once.
    bool can_bind(const region& box) const override
    {
        return !box.empty() && whole_.index_axes.back() == index_map::none
               && box.back().count * width >= kernel::lane_bytes && whole_.start_axes.size() == 1
               && element_count(inputs[0].shape()) > 0
               && (policy_.outside == bounds::error || policy_.outside == bounds::clamp);
    }

    kernel::bound_kernel bind(const region& box, std::span<const strided> boxes,
                              kernel::state_memory memory) const override
    {
        return kernel::bind_gather(boxes[0], boxes[1], boxes[2], part_of(box), mode(), memory);
    }

    void keep_first_window(const region& /*box*/, place& operand) const override
    {
        for (const index axis : whole_.start_axes)
            operand.axes[at(axis)].extent = smaller(operand.axes[at(axis)].extent, whole_.window_extent(axis));
    }

private:
    kernel::indexing_mode mode() const noexcept { return {kind_.read, policy_.outside, policy_.wraps, false}; }

    index_map part_of(const region& box) const
    {
        index_map part = whole_;
        part.shape = box.shape();
        return part;
    }

    index_map whole_;
    index_kind kind_;
    index_policy policy_;
};

/// A box needs all that any start could bring into it.
template <class = on_demand>
class sliding_stage final : public stage
{
public:
    sliding_stage(const edge& x, const piped_indices& starts, const dims& sizes, bounds outside)
        : stage("dynamic_slice", sizes, x.width(), {x, starts.list}), kind_(starts.kind), outside_(outside)
    {
        checks_indices = true;
    }

    void check(const strided& starts) const override { static_cast<void>(window(starts)); }

    bool settle(edge& view) const override
    {
        const edge& list = inputs[1];
        if (!list.from->inputs.empty()) return false;
        const auto& leaf = static_cast<const leaf_stage&>(*list.from);
        if (leaf.slot != absolute_slot) return false;
        strided starts(
            kernel::displaced(static_cast<const std::byte*>(leaf.origin(name)), list.map.starts[0] * leaf.width),
            leaf.width);
        starts.axes.push_back({list.shape()[0], list.map.steps[0] * leaf.width});
        const dims corner = window(starts).starts;
        for (std::size_t axis = 0; axis < corner.size(); ++axis) view.map.starts[axis] += corner[axis];
        view = composed(view.map, inputs[0]);
        return true;
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part = box;
        for (std::size_t axis = 0; axis < box.size(); ++axis) part[axis].count += inputs[0].shape()[axis] - shape[axis];
        needs.call(box, to);
        needs.read(0, part, static_cast<double>(box.count()) / static_cast<double>(part.count()));
        needs.read(1, region(inputs[1].shape()));
    }

    void run(const region& box, std::span<strided> boxes) const override
    {
        const dims starts = window(boxes[2]).starts;
        for (std::size_t axis = 0; axis < box.size(); ++axis) boxes[1].narrow(axis, starts[axis], box[axis].count);
        kernel::copy(boxes[0], boxes[1]);
    }

    void keep_first_window(const region& box, place& operand) const override
    {
        for (std::size_t axis = 0; axis < box.size(); ++axis) operand.axes[axis].extent = box[axis].count;
    }

    void rehearse(const region& /*box*/, std::span<strided> boxes) const override { kernel::copy(boxes[0], boxes[1]); }

private:
    placed_window window(const strided& starts) const
    {
        checker running{name};
        return window_at(running, inputs[0].shape(), read_starts(running, kind_.at(starts), shape.size()), shape,
                         outside_);
    }

    index_kind kind_;
    bounds outside_;
};

/// `rule` is as for `gather_by`.
template <class X, class Indices, class Rule>
auto piped_gather(checker check, X&& given, Indices&& indices, index_policy policy, Rule rule)
{
    const edge x = detail::edge_of(check, std::forward<X>(given));
    const piped_indices where = detail::indices_of(check, std::forward<Indices>(indices));
    index_map map = rule(check, x.shape(), where.list.shape());
    check_bounds(check, policy.outside);
    return pipeline_from<element_of<X>, X, Indices>(
        added(check, new gathering_stage<>(check.op(), x, where, std::move(map), policy)));
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <tensor X, class Indices = detail::listed_indices>
    requires detail::any_piped<X, Indices>
[[nodiscard]] auto take(X&& x, Indices&& indices, detail::integer axis, bounds outside = bounds::error)
{
    const auto rule = [=](detail::checker& check, const dims& shape, const dims& of_indices) {
        return take_map(check, shape, of_indices, axis);
    };
    return detail::piped_gather(detail::checker{"take"}, std::forward<X>(x), std::forward<Indices>(indices),
                                {outside, true}, rule);
}

template <tensor Out, detail::piped X, class Indices = detail::listed_indices>
void take_into(Out&& out, const X& x, Indices&& indices, detail::integer axis, bounds outside = bounds::error)
{
    detail::write_pipeline<Out>("take", out, weft::take(x, std::forward<Indices>(indices), axis, outside));
}

/// Starts that are a tensor are read when the pipeline runs. A list of them makes a plain view.
template <tensor X, tensor Starts>
    requires detail::any_piped<X, Starts>
[[nodiscard]] auto dynamic_slice(X&& x, Starts&& starts, const dims& sizes, bounds outside = bounds::clamp)
{
    detail::checker check{"dynamic_slice"};
    const detail::edge source = detail::edge_of(check, std::forward<X>(x));
    const detail::piped_indices where = detail::indices_of(check, std::forward<Starts>(starts));
    const dims zeros = dims::filled(source.rank(), 0);
    holds_starts(check, where.list.shape(), source.rank());
    sliced_window(check, {source.shape(), zeros}, zeros, sizes, outside);
    return detail::pipeline_from<detail::element_of<X>, X, Starts>(
        added(check, new detail::sliding_stage<>(source, where, sizes, outside)));
}

template <tensor X, class Indices = detail::listed_indices>
    requires detail::any_piped<X, Indices>
[[nodiscard]] auto gather(X&& x, Indices&& indices, const gather_dims& numbers)
{
    const auto rule = [&](detail::checker& check, const dims& shape, const dims& of_indices) {
        return gather_map(check, shape, of_indices, numbers);
    };
    return detail::piped_gather(detail::checker{"gather"}, std::forward<X>(x), std::forward<Indices>(indices),
                                {bounds::clamp, false}, rule);
}

template <tensor X, class Indices = detail::listed_indices>
    requires detail::any_piped<X, Indices>
[[nodiscard]] auto take_along_axis(X&& x, Indices&& indices, detail::integer axis, bounds outside = bounds::error)
{
    const auto rule = [=](detail::checker& check, const dims& shape, const dims& of_indices) {
        return along_axis_map(check, shape, of_indices, axis, true);
    };
    return detail::piped_gather(detail::checker{"take_along_axis"}, std::forward<X>(x), std::forward<Indices>(indices),
                                {outside, true}, rule);
}

template <tensor X, class Indices = detail::listed_indices>
    requires detail::any_piped<X, Indices>
[[nodiscard]] auto gather_nd(X&& x, Indices&& indices, detail::integer batch_dims = 0, bounds outside = bounds::error)
{
    const auto rule = [=](detail::checker& check, const dims& shape, const dims& of_indices) {
        return nd_map(check, shape, of_indices, batch_dims);
    };
    return detail::piped_gather(detail::checker{"gather_nd"}, std::forward<X>(x), std::forward<Indices>(indices),
                                {outside, true}, rule);
}
}  // namespace weft::inline WEFT_ISA
