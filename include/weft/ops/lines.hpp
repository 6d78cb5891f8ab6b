// What the descriptions of operations on whole lines along one axis share.
#pragma once

#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
struct on_lines
{
    dims extents;  ///< of the result
    std::size_t axis;

    const dims& shape() const noexcept { return extents; }

    region input_region(const dims& x, region box) const noexcept
    {
        box[axis].count = x[axis];
        return box;
    }

    /// Lines that are too long for a tile are stored.
    void configure(stage& self) const
    {
        const edge& x = self.inputs[0];
        self.whole_axes = {axis};
        self.inner_axis = last_long_axis(extents);
        self.has_box_rule = x.shape()[axis] <= kernel::tuning::pipeline_buffers / 4 / larger(x.width(), self.width);
    }
};
}  // namespace weft::detail::inline WEFT_ISA
