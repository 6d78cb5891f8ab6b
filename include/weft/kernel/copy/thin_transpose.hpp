// Interleaving planes into pixels of many channels that still fall short of a lane, as five 16-bit ones do.
//
// Each pixel is transposed as a whole lane, which runs on into the next pixels. The planes pass through a buffer that
// has rows for the surplus, and the last pixels, with nothing after them to run into, are moved singly.
#pragma once

#include "weft/kernel/copy/transpose.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `inner` runs over the planes, and the rows over pixels without gaps.
inline void transpose_thinly(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    constexpr index row_bytes = tuning::near_step;
    const auto [pixels, planes, width] = loops;
    const index whole = pixels.extent - ceil_div(lane_bytes, pixels.step[0]);
    const index length = smaller(row_bytes / width, whole);
    alignas(cache_line) byte buffer[lane_bytes * row_bytes];
    for (index next = 0; next < whole; next += length)
    {
        // Lanes are stored in order, so each pixel overwrites the surplus of those before it.
        const index i = smaller(next, whole - length);
        copy_elements<move_vectors>::run({{1, {}}, {planes.extent, {row_bytes, planes.step[1]}}, length * width},
                                         buffer, from + i * width);
        transposer_for<lane_arch>(width)({{length, pixels.step}, {lane_bytes / width, {width, row_bytes}}, width},
                                         to + i * pixels.step[0], buffer);
    }
    element_kernel(width)({{pixels.extent - whole, pixels.step}, planes, width}, to + whole * pixels.step[0],
                          from + whole * pixels.step[1]);
}

inline bool can_transpose_thinly(const copy_job& job) noexcept
{
    const loop<2>& pixels = job.outer[job.closest_in_source()];
    const index pixel_bytes = job.inner().extent * job.width();
    return job.width() <= 2 && job.target_is_contiguous() && pixel_bytes <= lane_bytes && pixels.step[0] == pixel_bytes
           && pixels.step[1] == job.width() && pixels.extent >= 2 * vector_bytes;
}

inline void plan_thin_transpose(copy_job& job) noexcept { job.take_loops(transpose_thinly, job.closest_in_source()); }
}  // namespace weft::kernel::inline WEFT_ISA
