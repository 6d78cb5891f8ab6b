// What the descriptions of resize and the adaptive pools share.
#pragma once

#include "weft/infer/resize.hpp"
#include "weft/kernel/resize.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct resampling
{
    resize_geometry geometry;
    dims extents;
    kernel::resampling* resample = nullptr;

    const dims& shape() const noexcept { return extents; }

    static void configure(stage& self)
    {
        self.inner_axis = innermost_axis(self.inputs[0].map);
        self.effort = kernel::tuning::resampling_effort;
    }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region part;
        double taps = 0;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
        {
            axis_scaling scaling = geometry.axes[axis];
            if (const resize_axis along(geometry.method, scaling); !along.is_unchanged())
                taps += static_cast<double>(box[axis].count)
                        * static_cast<double>(along.has_weights() ? along.most_taps() : 1);
            part.push_back(narrow_to(geometry.method, scaling, box[axis]));
        }
        needs.call(box, to);
        needs.read(0, part);
        needs.work_in(taps * static_cast<double>(4 + larger(to.width, 4)));  // a place and a weight
    }

    /// A box has the whole call's values, except that sums of floats may round differently.
    void run(const region& box, const strided& to, const strided& from) const
    {
        const kernel::scratch off_the_stack(kernel::room_for<resize_geometry>());
        std::byte* memory = off_the_stack.data();
        auto& part = kernel::emplace<resize_geometry>(memory, geometry);
        for (std::size_t axis = 0; axis < box.size(); ++axis) narrow_to(part.method, part.axes[axis], box[axis]);
        for (const axis_scaling& axis : part.axes)
            if (!resize_axis(part.method, axis).is_unchanged()) return resample(to, from, part);
        kernel::copy(to, from);
    }
};
}  // namespace weft::detail::inline WEFT_ISA
