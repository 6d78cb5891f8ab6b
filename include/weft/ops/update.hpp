// Operations that update a tensor at indices: in place, in a copy, or as a stage. A description has a `name`,
// `check_shapes(check, x, indices, updates)` and `update(operand, indices, updates, is_dry_run)`.
#pragma once

#include "weft/ops/indices.hpp"
#include "weft/pipeline/whole.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An operand's shape, for the checks, and then the box to write to.
struct operand
{
    function_ref<dims(checker&)> shape;
    destination box;
};

/// An operand that was passed as an `X&&`.
template <class X>
struct in_place
{
    X& x;

    explicit in_place(X& given WEFT_LIFETIMEBOUND) noexcept : x(given) {}

    dims operator()(checker& check) const { return detail::shape_of(check, x); }
    strided operator()(checker& check, const dims& /*shape*/) const
    {
        detail::require_lasting<X>(check.op(), x);
        return detail::output(check, x);
    }

    operator operand() const noexcept { return {*this, *this}; }
};

/// Calls `operation(operand)` on a copy of `x`, made after the checks. A temporary array is its own copy.
template <class X>
xt::xarray<element_of<X>> updated_copy(X&& x, function_ref<void(operand)> operation)
{
    const auto shape = [&](checker& check) { return dims(detail::shape_of(check, x)); };
    if constexpr (std::same_as<X, xt::xarray<element_of<X>>>)
    {
        const auto itself = [&](checker& check, const dims& /*extents*/) {
            strided box = detail::output(check, x);
            note_result(check.op(), box.origin, box.bytes());
            return box;
        };
        operation({shape, itself});
        return std::forward<X>(x);
    }
    else
    {
        std::optional<xt::xarray<element_of<X>>> slot;
        const auto copy = [&](checker& check, const dims& extents) {
            strided box = detail::fresh(slot)(check, extents);
            detail::assign_in_shape(*slot, x);
            note_result(check.op(), box.origin, box.bytes());  // the assignment has counted as a read
            return box;
        };
        operation({shape, copy});
        return detail::moved_from(*slot);
    }
}

template <class Op, class X, class Indices, class Updates>
void update_in_place(Op op, X&& x, const Indices& indices, const Updates& updates)
{
    op.update(in_place<X>(x), indices, detail::tensor_like<X>(op.name, updates), false);
}

/// An updated copy of `x`, or a pipeline if an argument is one.
template <class Op, class X, class Indices, class Updates>
auto updated(Op op, X&& x, Indices&& indices, Updates&& updates)
{
    if constexpr (!any_piped<X, Indices, Updates>)
        return detail::updated_copy(std::forward<X>(x), [&](operand to) {
            op.update(to, indices, detail::tensor_like<X>(op.name, updates), false);
        });
    else
    {
        checker check{op.name};
        const index_kind kind = detail::kind_of(indices);
        std::vector<edge> inputs{detail::edge_of(check, std::forward<X>(x)),
                                 detail::input_edge(check, std::forward<Indices>(indices))};
        inputs.push_back(detail::input_edge(check, detail::tensor_like<X>(op.name, std::forward<Updates>(updates))));
        const dims shape = inputs[0].shape();
        op.check_shapes(check, shape, inputs[1].shape(), inputs[2].shape());

        const auto call = [op, kind](destination out, std::span<strided> boxes, bool is_dry) mutable {
            const auto extents = [&](checker& /*running*/) { return shape_of(boxes[0]); };
            const auto copy = [&](checker& running, const dims& found) {
                strided target = out(running, found);
                kernel::copy(target, boxes[0]);
                return target;
            };
            op.update({extents, copy}, {boxes[1], kind}, argument(boxes[2]), is_dry);
        };
        return pipeline_from<element_of<X>, X, Indices, Updates>(
            detail::whole_edge(check, shape, width_of<element_of<X>>, std::move(inputs), call));
    }
}
}  // namespace weft::detail::inline WEFT_ISA
