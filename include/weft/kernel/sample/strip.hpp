// A strip of outputs, and where they lie in the input. Places are doubles, so that none loses its fraction in a large
// image, and each is computed from its output's own position, so that no tile changes it.
#pragma once

#include "weft/kernel/math/rounding.hpp"
#include "weft/kernel/sample/api.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
using places = strict_batch<double>;

/// A strip's lists are computed in whole vectors, and have room for those of any type.
inline constexpr index strip_unit = lanes_of<float>;

/// Some rows of one layer. Its outputs are listed row by row.
struct sample_strip
{
    index image;
    index layer;
    detail::interval rows;
    detail::interval columns;

    index count() const noexcept { return rows.count * columns.count; }
};

/// Lists a strip's places on each axis. Returns whether they are known to be finite and at most about 2^50.
using place_source = function_ref<bool(const sample_strip& strip, double* const* lists)>;

/// Makes them so. They are compared by their bits, which -ffast-math cannot assume to be finite.
WEFT_INLINE inline places tamed(const places& place, double most = 0x1p50) noexcept
{
    using words = strict_batch<std::int64_t>;
    const words bits = xsimd::bitwise_cast<std::int64_t>(place);
    const words size = bits & words(INT64_MAX);
    const words limit(std::bit_cast<std::int64_t>(most));
    return xsimd::bitwise_cast<double>(xsimd::select(size > limit, limit | (bits ^ size), bits));
}

/// For whole numbers below 2^51. Others are rounded.
WEFT_INLINE inline strict_batch<std::int64_t> as_integers(const places& whole) noexcept
{
    const places shifter(0x1.8p52);
    return xsimd::bitwise_cast<std::int64_t>(whole + shifter) - xsimd::bitwise_cast<std::int64_t>(shifter);
}

/// The places that a matrix gives.
template <class Places = places>
bool map_places(const sample_strip& strip, double* const* lists, const detail::plane_map m,
                const sampling& job) noexcept
{
    static constexpr double ramp[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const auto left = static_cast<double>(job.axes[2].skipped + strip.columns.first);
    const auto top = static_cast<double>(job.axes[1].skipped + strip.rows.first);
    const bool is_affine = m[6] == 0 && m[7] == 0 && m[8] == 1;
    const bool divides = job.mode == resize_mode::nearest;  // a reciprocal could move a place off an exact half
    double* ys = lists[1];
    double* xs = lists[2];
    for (index row = 0; row < strip.rows.count; ++row, xs += strip.columns.count, ys += strip.columns.count)
    {
        const Places y(top + static_cast<double>(row));
        const auto start = [&](std::size_t i) { return fma(y, Places(m[i + 1]), Places(m[i + 2])); };
        const Places starts[] = {start(0), start(3), start(6)};
        Places x = load<Places>(ramp) + left;
        for (index i = 0, count = strip.columns.count; i < count; i += lanes_of<double>, x += Places(lanes_of<double>))
        {
            Places across = fma(x, Places(m[0]), starts[0]);
            Places down = fma(x, Places(m[3]), starts[1]);
            if (!is_affine)
            {
                Places depth = fma(x, Places(m[6]), starts[2]);
                depth = fenced(xsimd::select(depth == 0, Places(1e-100), depth));
                if (divides) across /= depth, down /= depth;
                else depth = 1 / depth, across *= depth, down *= depth;
            }
            store_at(xs + i, across);
            store_at(ys + i, down);
        }
    }
    double sizes = 0;
    for (const double entry : m) sizes += detail::absolute(entry);
    return is_affine && sizes < 0x1p50 / (left + top + static_cast<double>(strip.count() + strip_unit));
}

/// The places that a grid holds, from -1 to 1, with the column first.
template <class Places = places>
bool grid_places(const sample_strip& strip, double* const* lists, const strided& grid, real_reader read,
                 bool align_corners, const sampling& job) noexcept
{
    const dimension rows = grid.axes[grid.rank() - 3];
    const dimension columns = grid.axes[grid.rank() - 2];
    const byte* const corner = grid.origin + strip.image * grid.axes[0].stride + strip.layer * grid.axes[1].stride
                               + strip.rows.first * rows.stride + strip.columns.first * columns.stride;
    for (std::size_t axis = job.first_axis; axis < 3; ++axis)
    {
        double* const list = lists[axis];
        for (index row = 0; row < strip.rows.count; ++row)
            read(list + row * strip.columns.count,
                 corner + row * rows.stride + static_cast<index>(2 - axis) * grid.axes.back().stride,
                 {strip.columns.count, columns.stride});
        store_at(list + strip.count(), Places(0));
        const Places scale(static_cast<double>(job.axes[axis].extent - (align_corners ? 1 : 0)) / 2);
        const double most = 0x1p49 / static_cast<double>(job.axes[axis].extent);
        for (index i = 0, count = strip.count(); i < count; i += lanes_of<double>)
            store_at(list + i, (tamed(load<Places>(list + i), most) + 1) * scale - (align_corners ? 0 : 0.5));
    }
    return true;
}

/// Copies `pixels` of so many `channels` from a buffer, in which they follow each other `pitch` elements apart.
template <index Width>
void deliver_pixels(byte* to, dimension pixels, dimension channels, const byte* from, index pitch) noexcept
{
    if (pitch == channels.extent && pixels.stride == pitch * Width && (pitch == 1 || channels.stride == Width))
        return static_cast<void>(std::memcpy(to, from, static_cast<std::size_t>(pixels.extent * pixels.stride)));
    if (channels.stride == Width && channels.extent >= 2 * tuning::short_loop)
    {
        for (index i = 0; i < pixels.extent; ++i)
            std::memcpy(to + i * pixels.stride, from + i * pitch * Width,
                        static_cast<std::size_t>(channels.extent * Width));
        return;
    }
    loop<2> outer{channels.extent, {channels.stride, Width}};
    loop<2> inner{pixels.extent, {pixels.stride, pitch * Width}};
    if (outer.extent > inner.extent) std::swap(outer, inner);
    for (index i = 0; i < outer.extent; ++i)
    {
        WEFT_UNROLL(4)
        for (index j = 0; j < inner.extent; ++j)
            std::memcpy(to + (i * outer.step[0] + j * inner.step[0]), from + (i * outer.step[1] + j * inner.step[1]),
                        Width);
    }
}

/// The same for all the rows of a strip, whose first output is at `to`.
template <index Width>
void deliver_strip(byte* to, const sampling& job, const sample_strip& strip, dimension channels,
                   const byte* from) noexcept
{
    for (index row = 0; row < strip.rows.count; ++row, from += strip.columns.count * channels.extent * Width)
        deliver_pixels<Width>(to + row * job.axes[1].outputs.stride, {strip.columns.count, job.axes[2].outputs.stride},
                              channels, from, channels.extent);
}

/// Calls `visit(to, from, loop)` for each turn of the channels' loops but the innermost, which it is given.
template <class Visit>
void for_each_plane(const sampling& job, byte* to, const byte* from, const Visit& visit)
{
    nest<2> outer = job.channels;
    const loop<2> inner = take_inner(outer);
    walk(outer, {to, const_cast<byte*>(from)}, [&](std::array<byte*, 2> first) { visit(first[0], first[1], inner); });
}
}  // namespace weft::kernel::inline WEFT_ISA
