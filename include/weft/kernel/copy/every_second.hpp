// Taking every second element of a row, a whole vector at a time.
#pragma once

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// In each lane, the even elements of that lane of `a` and then of `b`. The loads put the lanes in their places.
template <index Width>
constexpr int even_within_lanes(int i, int count) noexcept
{
    constexpr int per_lane = lane_bytes / Width;
    const int doubled = i % per_lane * 2;
    return i / per_lane * per_lane + doubled % per_lane + doubled / per_lane * count;
}

/// Rows of more than a vector. The last element has no partner to load with it, so it is moved by itself.
template <index Width>
void take_every_second(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index whole = (inner.extent - 1) * Width;
    for (index row = 0; row < rows.extent; ++row)
    {
        byte* const target = to + row * rows.step[0];
        const byte* const source = from + row * rows.step[1];
        for (index next = 0; next < whole; next += vector_bytes)
        {
            const index at = smaller(next, whole - vector_bytes);
            const auto lanes = [&](index first) {
                return load_lanes<arch, lane_bytes>(source + 2 * at + first, 2 * lane_bytes);
            };
            prefetch(source, 2 * at + 4 * tuning::store_lead, 2 * vector_bytes);
            if constexpr (vector_bytes > 2 * lane_bytes)  // AVX-512 picks from two whole vectors in one instruction
                store_at(target + at, unzip<Width, 0>(load<byte_batch<>>(source + 2 * at),
                                                      load<byte_batch<>>(source + 2 * at + vector_bytes)));
            else store_at(target + at, shuffled<Width, even_within_lanes<Width>>(lanes(0), lanes(lane_bytes)));
        }
        std::memcpy(target + whole, source + 2 * whole, Width);
    }
}

inline bool can_take_every_second(const copy_job& job) noexcept
{
    return (job.width() == 4 || job.width() == 8) && job.target_is_contiguous()
           && job.inner().step[1] == 2 * job.width() && job.inner().extent * job.width() > vector_bytes;
}

inline void plan_every_second(copy_job& job) noexcept
{
    job.take_loops(job.width() == 4 ? take_every_second<4> : take_every_second<8>, job.outer.size() - 2);
}
}  // namespace weft::kernel::inline WEFT_ISA
