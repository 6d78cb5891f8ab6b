// Copying rows between their padding, so that any window can slide along them as a few short ones.
#pragma once

#include "weft/kernel/pool/halo.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Rows of padded input, and where each tap of the first window is in them. Vector kernels read taps that move on by
/// one element from window to window, or by two. For a longer stride the rows are first split into its phases.
class padded_rows
{
public:
    /// An upper bound on the elements in a row.
    static double row_elements(const window_axis& axis, index outputs, index width) noexcept
    {
        const index lanes = vector_bytes / width;
        return covered(axis, outputs) + static_cast<double>(outputs > 1 && axis.stride > 2 ? axis.stride : lanes);
    }

    /// `shape` has the extents of the padded box, but for the last. Rows go to `memory`, and their phases to `spare`.
    WEFT_NOINLINE void plan(strided shape, const window_axis& axis, index width, byte* memory, byte* spare,
                            const void* padding) noexcept
    {
        axis_ = axis;
        if (axis.outputs == 1) axis_.stride = 1;
        const index stride = axis_.stride;
        const index length = (axis.outputs - 1) * stride + axis.span();
        shape.axes.back().extent = round_up(length, stride > 2 ? stride : vector_bytes / width);

        // The first real element of each row is aligned, since that is where whole vectors are stored.
        padded_ = shape.packed(memory + (-axis.before * width & (vector_bytes - 1)), width);
        source_ = padded_.filled_with(padding);
        copy_.plan(padded_, source_);  // `copy_here` would put a second plan on a stack that is deep here
        copy_.run(padded_.origin, source_.origin);
        source_ = padded_;
        if (stride <= 2) return;

        strided phases = padded_;
        phases.axes.back() = {smaller(stride, axis.span()), width};
        phases.axes.push_back({shape.axes.back().extent / stride, stride * width});
        source_ = phases.packed(spare, width);
        copy_.plan(source_, phases);
        source_.axes.truncate(shape.rank());
    }

    /// Where the elements go, with the padding on the last axis left out.
    strided elements() const noexcept { return padded_.part(padded_.rank() - 1, axis_.before, axis_.extent); }

    /// Makes the rows ready to be read, once the elements are there.
    void prepare() const noexcept
    {
        if (axis_.stride > 2) copy_.run(source_.origin, padded_.origin);
    }

    const strided& source() const noexcept { return source_; }
    bool reads_every_second() const noexcept { return axis_.stride == 2; }

    index tap_offset(index tap) const noexcept
    {
        const index place = tap * axis_.dilation;
        if (axis_.stride <= 2) return place * source_.width;
        return place % axis_.stride * source_.axes.back().stride + place / axis_.stride * source_.width;
    }

private:
    window_axis axis_;
    strided padded_;
    strided source_;
    copy_plan copy_;  ///< fills in the padding once, and then splits rows into phases
};
}  // namespace weft::kernel::inline WEFT_ISA
