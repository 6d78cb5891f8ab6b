// What the tiled pools share: a tile's own geometry, and rows laid out for a window to slide along.
#pragma once

#include "weft/kernel/copy.hpp"
#include "weft/kernel/plane_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The tiled kernels take this many spatial axes. More are rare enough to be visited window by window.
inline constexpr std::size_t max_tiled_axes = 6;

/// A tile of a pool's output as a pool of its own, cut as `infer::pool_partition` cuts it.
struct tile_geometry
{
    window_geometry windows;
    plane_tile input;
    bool reads_nothing = false;

    /// Moves on to `output`, and returns whether the plan for the last tile will not do.
    [[gnu::noinline]] bool move_to(const plane_tile& output, const window_geometry& whole) noexcept
    {
        bool differs = windows.empty() || input.planes.count != output.planes.count;
        input = output;
        windows.truncate(whole.size());
        reads_nothing = false;
        for (std::size_t i = 0; i < whole.size(); ++i)
        {
            const window_axis part = whole[i].part(output.box[i]);
            differs = differs || part != windows[i];
            windows[i] = part;
            input.box[i] = whole[i].reach(output.box[i]);
            reads_nothing = reads_nothing || part.extent == 0;
        }
        return differs;
    }
};

/// How many places, padding included, `outputs` windows cover.
inline double covered(const window_axis& axis, index outputs) noexcept
{
    return static_cast<double>(outputs - 1) * static_cast<double>(axis.stride) + static_cast<double>(axis.span());
}

/// How many times wider than its halo a tile of `outputs` is.
inline double halo_ratio(const window_axis& axis, index outputs) noexcept
{
    return static_cast<double>(outputs) * static_cast<double>(axis.stride)
           / static_cast<double>(larger(axis.span() - axis.stride, 1));
}

/// Whether padding makes up so much of a window that visiting its elements alone is quicker.
inline bool mostly_padding(const window_geometry& windows) noexcept
{
    for (const window_axis& axis : windows)
        if (axis.span() / 8 > axis.extent) return true;
    return false;
}

/// Rows of padded input, and where each tap of the first window is in them. Vector kernels read taps that move on by
/// one element from window to window, or by two. For a longer stride the rows are first split into its phases.
class sliding_rows
{
public:
    /// An upper bound on the elements in a row.
    static double row_elements(const window_axis& axis, index outputs, index width) noexcept
    {
        const index lanes = vector_bytes / width;
        return covered(axis, outputs) + static_cast<double>(outputs > 1 && axis.stride > 2 ? axis.stride : lanes);
    }

    /// `shape` has the extents of the padded box, but for the last. Rows go to `memory`, and their phases to `spare`.
    [[gnu::noinline]] void plan(strided shape, const window_axis& axis, index width, byte* memory, byte* spare,
                                const void* padding) noexcept
    {
        axis_ = axis;
        if (axis.outputs == 1) axis_.stride = 1;
        const index stride = axis_.stride;
        const index length = (axis.outputs - 1) * stride + axis.span();
        shape.axes.back().extent = round_up(length, stride > 2 ? stride : vector_bytes / width);

        // The first real element of each row is aligned, since that is where whole vectors are stored.
        padded_ = shape.packed(memory + (-axis.before * width & (vector_bytes - 1)), width);
        copy_here(padded_, padded_.filled_with(padding));
        source_ = padded_;
        if (stride <= 2) return;

        strided phases = padded_;
        phases.axes.back() = {smaller(stride, axis.span()), width};
        phases.axes.push_back({shape.axes.back().extent / stride, stride * width});
        source_ = phases.packed(spare, width);
        split_.plan(source_, phases);
        source_.axes.truncate(shape.rank());
    }

    /// Where the elements go, with the padding on the last axis left out.
    strided elements() const noexcept { return padded_.part(padded_.rank() - 1, axis_.before, axis_.extent); }

    /// Makes the rows ready to be read, once the elements are there.
    void prepare() const noexcept
    {
        if (axis_.stride > 2) split_.run(source_.origin, padded_.origin);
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
    copy_plan split_;
};

/// Sets each element of a packed box to `term(axis, i)` of all its axes, joined by `join`.
template <class T, class Term, class Join>
void tabulate(const strided& box, T unit, const Term& term, const Join& join) noexcept
{
    auto* const table = reinterpret_cast<T*>(box.origin);
    table[0] = unit;
    index known = 1;
    for (std::size_t axis = box.rank(); axis-- > 0; known *= box.axes[axis].extent)
        for (index i = box.axes[axis].extent; i-- > 0;)
            generate<lanes_of<T>>(table + i * known, known,
                                  [&, value = term(axis, i)](index j) { return join(table[j], value); });
}
}  // namespace weft::kernel::inline WEFT_ISA
