// Taking every second element of a row, or parting pairs into two rows, a whole vector at a time.
#pragma once

#include "weft/kernel/copy/channels.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// In each lane, the even (0) or odd (1) elements of that lane of `a` and then of `b`.
template <index Width, int Parity>
constexpr int unzip_lanes_pick(int i, int count) noexcept
{
    constexpr int per_lane = lane_bytes / Width;
    const int doubled = i % per_lane * 2;
    return i / per_lane * per_lane + doubled % per_lane + doubled / per_lane * count + Parity;
}

/// Those of the two vectors at `from`. Where whole vectors have no quick shuffle for them, the loads put the lanes in
/// place.
template <index Width, int Parity>
WEFT_INLINE inline byte_batch<> load_every_second(const byte* from) noexcept
{
    if constexpr (vector_bytes > 2 * lane_bytes)
        return unzip<Width, Parity>(load<byte_batch<>>(from), load<byte_batch<>>(from + vector_bytes));
    else if constexpr (Width == 4)
        return xsimd::bitwise_cast<std::uint8_t>(
            every<Parity, 2>(load<batch<std::uint32_t>>(from), load<batch<std::uint32_t>>(from + vector_bytes)));
    else
        return shuffled<Width, unzip_lanes_pick<Width, Parity>>(
            load_lanes<arch, lane_bytes>(from, 2 * lane_bytes),
            load_lanes<arch, lane_bytes>(from + lane_bytes, 2 * lane_bytes));
}

/// Rows of more than a vector. With `Both`, they are the two parts of the pairs. The last element may have no partner
/// to load with it, so it is moved by itself.
template <index Width, bool Both>
void take_every_second(const copy_loops& loops, byte* to, const byte* from) noexcept
{
    const auto [rows, inner, width] = loops;
    const index whole = (inner.extent - 1) * Width;
    for (index row = 0; row < (Both ? 1 : rows.extent); ++row)
    {
        byte* const target = to + row * rows.step[0];
        const byte* const source = from + row * rows.step[1];
        for (index next = 0; next < whole; next += vector_bytes)
        {
            const index at = smaller(next, whole - vector_bytes);
            prefetch(source, 2 * at + 4 * tuning::store_lead, 2 * vector_bytes);
            const auto even = load_every_second<Width, 0>(source + 2 * at);
            if constexpr (Both) store_at(target + rows.step[0] + at, load_every_second<Width, 1>(source + 2 * at));
            store_at(target + at, even);
        }
        std::memcpy(target + whole, source + 2 * whole, Width);
        if constexpr (Both) std::memcpy(target + rows.step[0] + whole, source + 2 * whole + Width, Width);
    }
}

inline bool can_take_every_second(const copy_job& job) noexcept
{
    return (job.width() == 4 || job.width() == 8) && job.target_is_contiguous()
           && job.inner().step[1] == 2 * job.width() && job.inner().extent * job.width() > vector_bytes;
}

inline void plan_every_second(copy_job& job) noexcept
{
    const std::size_t parts = channel_loop(job);
    if (parts < job.outer.size())
        job.take_loops(job.width() == 4 ? take_every_second<4, true> : take_every_second<8, true>, parts);
    else
        job.take_loops(job.width() == 4 ? take_every_second<4, false> : take_every_second<8, false>,
                       job.outer.size() - 2);
}
}  // namespace weft::kernel::inline WEFT_ISA
