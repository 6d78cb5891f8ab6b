// What the descriptions of operations on whole lines share.
#pragma once

#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Lines of so many elements that are too long for a tile are stored.
inline bool fits_a_tile(const stage& self, index length) noexcept
{
    return length <= kernel::tuning::pipeline_buffers / 4 / larger(self.inputs[0].width(), self.width);
}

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

    void configure(stage& self) const
    {
        self.whole_axes = {axis};
        self.inner_axis = last_long_axis(extents);
        self.has_box_rule = fits_a_tile(self, self.inputs[0].shape()[axis]);
    }
};
}  // namespace weft::detail::inline WEFT_ISA
