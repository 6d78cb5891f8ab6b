// Operations whose result is a view of the input with more axes, merged again in row-major order.
#pragma once

#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
class rearranging
{
public:
    explicit rearranging(dims result) noexcept : shape_(std::move(result)) {}

    /// Adds an axis to the view, which moves `step` elements along an `axis` of the input.
    void add_axis(index extent, std::size_t axis, index step) noexcept
    {
        if (extent > 1 && element_count(shape_) > 0) axes_.push_back({extent, axis, step});
    }

    const dims& shape() const noexcept { return shape_; }

    WEFT_NOINLINE void run(const region& /*all*/, const strided& to, const strided& from) const
    {
        strided target = to.alike(to.origin);
        strided source = from.alike(from.origin);
        const fine_axis* next = axes_.begin();
        for (const auto [extent, stride] : to.axes)
            for (index left = extent; left > 1; ++next)
            {
                target.axes.push_back({next->extent, stride * (left /= next->extent)});
                source.axes.push_back({next->extent, next->step == 0 ? 0 : next->step * from.axes[next->axis].stride});
            }
        kernel::copy(target, source);
    }

    template <class Edge>
    Edge compose(checker& check, const Edge& x) const
    {
        const auto spread = [&](const layout& given) {
            layout fine;
            for (const auto [extent, axis, step] : axes_)
                fine.add_axis(extent, step == 0 ? 0 : step * given.strides[axis]);
            return fine;
        };
        return reshaped_edge(check, viewed_by(x, spread), shape_);
    }

private:
    struct fine_axis
    {
        index extent;
        std::size_t axis;
        index step;
    };

    dims shape_;
    fixed_list<fine_axis> axes_;
};

/// `x` in a `result` each extent of which is a whole number of times its own. The copies follow each other, or with
/// `adjacent` each element is next to its own.
struct replicating : rearranging
{
    replicating(const dims& x, const dims& result, bool adjacent) : rearranging(result)
    {
        const std::size_t added = result.size() - x.size();
        for (std::size_t axis = 0; axis < result.size(); ++axis)
        {
            const index extent = axis < added ? 1 : larger(x[axis - added], 1);
            add_axis(adjacent ? 1 : result[axis] / extent, 0, 0);
            add_axis(extent, axis - added, 1);
            add_axis(adjacent ? result[axis] / extent : 1, 0, 0);
        }
    }
};
}  // namespace weft::detail::inline WEFT_ISA
