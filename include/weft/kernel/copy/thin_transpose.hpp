// Interleaving and deinterleaving pixels of many channels that still fall short of a lane, as five 16-bit ones do.
//
// Each pixel is transposed as a whole lane, which runs on into the next pixels. The planes pass through a buffer that
// has rows for the surplus, and the last pixels, with nothing after them to run into, are moved singly.
#pragma once

#include "weft/kernel/copy/transpose.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct thin_transpose
{
    static constexpr index least_pixels = 2 * vector_bytes;

    /// The rows are planes. `inner` runs over pixels that start less than a lane apart.
    static void deinterleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [planes, pixels, width] = loops;
        const index whole = pixels.extent - ceil_div(lane_bytes, pixels.step[1]);
        const index length = smaller(row_bytes / width, whole);
        alignas(cache_line) byte buffer[lane_bytes * row_bytes];
        for (index next = 0; next < whole; next += length)
        {
            const index i = smaller(next, whole - length);
            transposer_for<arch>(width)({{lane_bytes / width, {row_bytes, width}}, {length, pixels.step}, width},
                                        buffer, from + i * pixels.step[1]);
            copy_rows(planes.extent, {planes.step[0], row_bytes}, length * width, to + i * width, buffer);
        }
        copy_from(whole, planes, pixels, width, to, from);
    }

    /// `inner` runs over the planes, and the rows over pixels without gaps.
    static void interleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [pixels, planes, width] = loops;
        const index whole = pixels.extent - ceil_div(lane_bytes, pixels.step[0]);
        const index length = smaller(row_bytes / width, whole);
        alignas(cache_line) byte buffer[lane_bytes * row_bytes];
        for (index next = 0; next < whole; next += length)
        {
            // Lanes are stored in order, so each pixel overwrites the surplus of those before it.
            const index i = smaller(next, whole - length);
            copy_rows(planes.extent, {row_bytes, planes.step[1]}, length * width, buffer, from + i * width);
            transposer_for<lane_arch>(width)({{length, pixels.step}, {lane_bytes / width, {width, row_bytes}}, width},
                                             to + i * pixels.step[0], buffer);
        }
        copy_from(whole, planes, pixels, width, to, from);
    }

private:
    static constexpr index row_bytes = 256;

    static void copy_rows(index count, std::array<index, 2> step, index bytes, byte* to, const byte* from) noexcept
    {
        copy_elements<move_vectors>::run({{1, {}}, {count, step}, bytes}, to, from);
    }

    static void copy_from(index first, const loop<2>& planes, const loop<2>& pixels, index width, byte* to,
                          const byte* from) noexcept
    {
        element_kernel(width)({{pixels.extent - first, pixels.step}, planes, width}, to + first * pixels.step[0],
                              from + first * pixels.step[1]);
    }
};

/// Whether the source's planes become pixels, rather than its pixels planes.
inline bool makes_pixels(const copy_job& job) noexcept
{
    const loop<2>& rows = job.outer[job.closest_in_source()];
    return job.inner().extent < rows.extent && rows.step[0] == job.inner().extent * job.width();
}

inline bool can_transpose_thinly(const copy_job& job) noexcept
{
    const std::size_t closest = job.closest_in_source();
    const loop<2>& rows = job.outer[closest];
    const loop<2>& inner = job.inner();
    if (job.width() > 2 || closest + 1 == job.outer.size() || !job.target_is_contiguous() || rows.step[1] != job.width()
        || smaller(rows.extent, inner.extent) < tuning::thin_channels
        || larger(rows.extent, inner.extent) < thin_transpose::least_pixels)
        return false;
    if (makes_pixels(job)) return rows.step[0] <= lane_bytes;
    return inner.step[1] >= rows.extent * job.width() && inner.step[1] <= lane_bytes;
}

inline void plan_thin_transpose(copy_job& job) noexcept
{
    job.take_loops(makes_pixels(job) ? thin_transpose::interleave : thin_transpose::deinterleave,
                   job.closest_in_source());
}
}  // namespace weft::kernel::inline WEFT_ISA
