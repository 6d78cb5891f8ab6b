// Reading and writing a window whose start is data.
#pragma once

#include "weft/infer/slice.hpp"
#include "weft/ops/borrowing.hpp"
#include "weft/ops/update.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline dims read_starts(checker& check, const index_argument& given, std::size_t rank)
{
    const input list(check, given);
    holds_starts(check, list.shape(), rank);
    index buffer[max_rank];
    const index* const values =
        given.kind.read(buffer, list.box().origin, list.box().axes[0].stride, static_cast<index>(rank));
    dims starts(values, values + rank);
    for (const index start : starts)
        if (given.kind.is_floating && start == kernel::not_a_number) refuse_nan(check);
    return starts;
}

/// Starts that are a tensor are read when the pipeline runs. A box needs all that any start could bring into it.
template <class = on_demand>
class sliding_stage final : public stage
{
public:
    sliding_stage(const edge& x, const edge& starts, index_kind kind, const dims& sizes, bounds outside)
        : stage("dynamic_slice", sizes, x.width(), {x, starts}), kind_(kind), outside_(outside)
    {
        checks_indices = true;
        first_window = sizes;
    }

    void check(const strided& starts) const override { static_cast<void>(window(starts)); }

    bool settle(edge& view) const override
    {
        const std::optional<strided> starts = elements_now(inputs[1], name);
        if (!starts) return false;
        const dims corner = window(*starts).starts;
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

private:
    placed_window window(const strided& starts) const
    {
        checker running{name};
        return window_at(running, inputs[0].shape(), read_starts(running, {starts, kind_}, shape.size()), shape,
                         outside_);
    }

    index_kind kind_;
    bounds outside_;
};

struct replacing_window
{
    static constexpr const char* name = "dynamic_update_slice";
    bounds outside;

    void check_shapes(checker& check, const dims& x, const dims& starts, const dims& update) const
    {
        static_cast<void>(infer::dynamic_update_slice(x, update, starts).value());
        check_bounds(check, outside);
    }

    WEFT_NOINLINE void update(operand x, const index_argument& given, argument values, bool /*is_dry*/) const
    {
        checker check{name};
        const dims shape = x.shape(check);
        const input update(check, values);
        const placed_window window =
            window_at(check, shape, read_starts(check, given, shape.size()), update.shape(), outside);
        strided boxes[] = {x.box(check, shape), update.box()};
        if (element_count(window.sizes) == 0) return;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
        {
            boxes[0].narrow(axis, window.starts[axis], window.sizes[axis]);
            boxes[1].narrow(axis, window.skipped[axis], window.sizes[axis]);
        }
        assign_box(check, boxes);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The window of `sizes` at `starts`, a 1-D tensor or a list with one entry per axis. By default each start
/// is clamped so that the window fits. A view has no zeros to give, so `outside` is `clamp` or `error`.
template <tensor X, class Starts = detail::listed_indices>
[[nodiscard]] auto dynamic_slice(X&& x, Starts&& starts, const dims& sizes, bounds outside = bounds::clamp)
{
    if constexpr (tensor<Starts> && detail::any_piped<X, Starts>)
    {
        detail::checker check{"dynamic_slice"};
        const detail::index_kind kind = detail::kind_of(starts);
        const detail::edge source = detail::edge_of(check, std::forward<X>(x));
        const detail::edge list = detail::edge_of(check, std::forward<Starts>(starts));
        const dims zeros = dims::filled(source.rank(), 0);
        holds_starts(check, list.shape(), source.rank());
        sliced_window(check, {source.shape(), zeros}, zeros, sizes, outside);
        return detail::pipeline_from<detail::element_of<X>, X, Starts>(
            added(check, new detail::sliding_stage<>(source, list, kind, sizes, outside)));
    }
    else
    {
        const auto rule = [&](detail::checker& check, const detail::layout& source) {
            return sliced_window(check, source, detail::read_starts(check, starts, source.rank()), sizes, outside);
        };
        auto window = detail::lazy_view("dynamic_slice", std::forward<X>(x), rule);
        if constexpr (tensor<Starts>) detail::note_result("dynamic_slice", window.origin(), 0);
        return window;
    }
}

/// `x` with the window at `starts` replaced by `update`.
template <tensor X, tensor Update, class Starts = detail::listed_indices>
[[nodiscard]] auto dynamic_update_slice(X&& x, Update&& update, Starts&& starts, bounds outside = bounds::error)
{
    return detail::updated(detail::replacing_window{outside}, std::forward<X>(x), std::forward<Starts>(starts),
                           std::forward<Update>(update));
}

/// The same in place, at a cost in proportion to `update`.
///
///     weft::dynamic_update_slice_inplace(cache, keys, {0, position, 0});
template <tensor X, tensor Update, class Starts = detail::listed_indices>
void dynamic_update_slice_inplace(X&& x, const Update& update, const Starts& starts, bounds outside = bounds::error)
{
    detail::update_in_place(detail::replacing_window{outside}, std::forward<X>(x), starts, update);
}

#if defined(WEFT_CHECKS_LIFETIMES)
template <detail::owning_container X, class Starts = detail::listed_indices>
    requires(!detail::piped<Starts>)
[[nodiscard]] auto dynamic_slice(X& x WEFT_LIFETIMEBOUND, Starts&& starts, const dims& sizes,
                                 bounds outside = bounds::clamp)
{
    return weft::dynamic_slice<X&>(x, std::forward<Starts>(starts), sizes, outside);
}
#endif
}  // namespace weft::inline WEFT_ISA
