// Rotating a tensor along some of its axes.
#pragma once

#include "weft/infer/assemble.hpp"
#include "weft/kernel/assemble.hpp"
#include "weft/pipeline/joins.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct rolling
{
    dims extents;
    dims offsets;

    rolling(checker& check, const dims& x, const dims& shifts, const dims& axes)
        : extents(x), offsets(roll_offsets(check, x, shifts, axes))
    {
    }

    const dims& shape() const noexcept { return extents; }
    void run(const region& /*all*/, const strided& to, const strided& from) const { kernel::roll(to, from, offsets); }

    /// Along each axis, it is a join of two views.
    template <class Edge>
    Edge compose(checker& check, Edge x) const
    {
        for (std::size_t axis = x.rank(); axis-- > 0;)
            if (const index stays = extents[axis] - offsets[axis]; offsets[axis] > 0)
                x = joined_edges(check, {narrowed(x, axis, stays, offsets[axis]), narrowed(x, axis, 0, stays)}, axis,
                                 kernel::concatenate);
        return x;
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Rotates `x` by `shifts[i]` places along `axes[i]`; what leaves one end enters the other.
///
///     weft::roll(xt::xarray<int>{1, 2, 3}, 1, 0)   // {3, 1, 2}
template <tensor X>
[[nodiscard]] auto roll(const X& x, const detail::one_or_more& shifts, const detail::one_or_more& axes)
{
    return detail::apply<detail::rolling>("roll", detail::to_result, x)(shifts.list, axes.list);
}

template <tensor Out, tensor X>
void roll_into(Out&& out, const X& x, const detail::one_or_more& shifts, const detail::one_or_more& axes)
{
    detail::apply<detail::rolling>("roll", std::forward<Out>(out), x)(shifts.list, axes.list);
}
}  // namespace weft::inline WEFT_ISA
