// Rows that repeat one element of any width many times. What has been written is copied again, doubling.
#pragma once

#include <cstring>

#include "weft/kernel/copy/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline void replicate_rows(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index bytes = inner.extent * width;
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const target = to + row * rows.step[0];
        std::memcpy(target, from + row * rows.step[1], static_cast<std::size_t>(width));
        for (index done = width, piece = width; done < bytes; done += piece)
        {
            if (done <= tuning::resident_strip)
                piece = done;  // no further, so that the source stays in the first-level cache
            piece = smaller(piece, bytes - done);
            std::memcpy(target + done, target, static_cast<std::size_t>(piece));
        }
    }
}

inline bool can_replicate(const copy_job& job) noexcept { return job.repeating_row() > 0; }

inline void plan_replicate(copy_job& job) noexcept
{
    job.kernel = replicate_rows;
    job.take_loops();
}
}  // namespace weft::kernel::inline WEFT_ISA
