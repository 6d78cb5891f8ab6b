// Splitting pixels of up to a lane into planes, and merging them again.
//
// One byte shuffle sorts the pixels in a lane by channel. With the channels rounded up to a power of two, what remains
// is a square transposition, which does not depend on the elements' width.
#pragma once

#include "weft/kernel/copy/riffled_channels.hpp"
#include "weft/kernel/copy/widths.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/movers.hpp"
#include "weft/kernel/simd/store_lanes.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `Count` is the number of channels, rounded up.
template <std::size_t Count>
class channel_shuffles
{
public:
    /// The rows are the planes, and `inner` runs over at least a vector of pixels.
    static void deinterleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [planes, pixels, width] = loops;
        const index pitch = pixels.step[1];
        const index group = pitch * (unit >> std::countr_zero(static_cast<unsigned>(width)));

        // The later loads end with their last element, so that none reaches past the row.
        const index back = lane_bytes - group + pitch - planes.extent * width;
        const bytes early = table(width, pitch).sorting();
        const bytes late = early + bytes(static_cast<std::uint8_t>(back));
        const index length = pixels.extent * width;
        const index channels = pitch >> std::countr_zero(static_cast<unsigned>(width));
        for (index next = 0; next < length; next += size)
        {
            const index at = smaller(next, length - size);
            const byte* const source = from + at * channels;
            bytes v[Count];
            unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                const bool is_late = i >= Count / 2;
                const byte* const first = source + (static_cast<index>(i) * group - (is_late ? back : 0));
                v[i] = shuffle_lanes(load_lanes<paired_arch, lane_bytes>(first, lane_bytes * channels),
                                     is_late ? late : early);
            });
            transpose_units(v);
            // There is always a first plane. Saying so keeps the compiler from moving the loads behind the tests.
            unrolled<Count>([&](std::size_t i) {
                if (i == 0 || static_cast<index>(i) < planes.extent)
                    store_at(to + static_cast<index>(i) * planes.step[0] + at, v[i]);
            });
        }
    }

    /// `inner` runs over the planes, and the rows over at least a vector of pixels.
    static void interleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [pixels, planes, width] = loops;
        const index group = planes.extent * unit;
        const bytes packing = table(width, pixels.step[0]).packing();
        const index length = pixels.extent * width;
        for (index next = 0; next < length; next += size)
        {
            const index at = smaller(next, length - size);
            bytes v[Count];
            unrolled<Count>([&](std::size_t i) {
                const auto plane = static_cast<index>(i);
                v[i] = load<bytes>(from + (i <= Count / 2 ? plane : smaller(plane, planes.extent - 1)) * planes.step[1]
                                   + at);
            });
            transpose_units(v);

            // Each lane runs on into the place of the next, so they are stored in order. The row's last has no next.
            byte* target = to + at * planes.extent;
            unrolled<Count>([&](std::size_t i) { v[i] = shuffle_lanes(v[i], packing); });
            unrolled<size / lane_bytes>([&](std::size_t lane) WEFT_INLINE_LAMBDA {
                unrolled<Count>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                    const auto value = one_lane(v[i], lane);
                    if (i + 1 < Count || lane + 1 < size / lane_bytes || next + size < length - lane_bytes)
                        store_at(target, value);
                    else store_group(target, value, group);
                    target += group;
                });
            });
        }
    }

private:
    using bytes = byte_batch<paired_arch>;
    static constexpr index size = width_of<bytes>;
    static constexpr index unit = lane_bytes / static_cast<index>(Count);  ///< what a lane has of one channel

    struct lane_tables
    {
        std::uint8_t sorted[lane_bytes];
        std::uint8_t packed[lane_bytes];

        bytes sorting() const noexcept
        {
            return load_lanes<paired_arch, lane_bytes>(reinterpret_cast<const byte*>(sorted), 0);
        }
        bytes packing() const noexcept
        {
            return load_lanes<paired_arch, lane_bytes>(reinterpret_cast<const byte*>(packed), 0);
        }
    };

    static const lane_tables& table(index width, index pitch) noexcept
    {
        static constexpr auto all = [] {
            std::array<std::array<lane_tables, Count / 2>, std::bit_width(static_cast<unsigned>(unit))> made{};
            for (std::size_t shift = 0; shift < made.size(); ++shift)
                for (std::size_t channels = Count / 2 + 1; channels <= Count; ++channels)
                    for (std::size_t place = 0; place < channels * unit; ++place)
                    {
                        const std::size_t element = place >> shift;
                        const std::size_t sorted =
                            element % channels * unit + (element / channels << shift) + place - (element << shift);
                        made[shift][Count - channels].sorted[sorted] = static_cast<std::uint8_t>(place);
                        made[shift][Count - channels].packed[place] = static_cast<std::uint8_t>(sorted);
                    }
            return made;
        }();
        const auto shift = static_cast<std::size_t>(std::countr_zero(static_cast<unsigned>(width)));
        return all[shift][Count - static_cast<std::size_t>(pitch >> shift)];
    }

    WEFT_INLINE static void transpose_units(bytes (&v)[Count]) noexcept
    {
        unrolled<std::countr_zero(Count)>([&](std::size_t) WEFT_INLINE_LAMBDA { riffle<unit>(v); });
    }

    /// A group is more than half a lane.
    WEFT_INLINE static void store_group(byte* to, const byte_batch<lane_arch>& value, index group) noexcept
    {
        byte lane[lane_bytes];
        store_at(lane, value);
        move_both_ends<lane_bytes / 2>::move(to, lane, group);
    }
};

/// Whether there are kernels for `pixels` of this many channels.
inline bool has_channel_kernels(index width, index channels, index pixels) noexcept
{
    if (!fits_a_lane(width) || channels < 2) return false;
    if constexpr (!byte_shuffle::moves_bytes) return width < 8 && channels <= 4 && pixels * width > 2 * lane_bytes;
    return channels <= lane_bytes / width && pixels * width >= width_of<byte_batch<paired_arch>>;
}

template <index Least>
copy_kernel channel_kernel(bool merges, index width, index channels) noexcept
{
    const auto of = [=]<class Shuffles>(Shuffles) { return merges ? Shuffles::interleave : Shuffles::deinterleave; };
    if constexpr (!byte_shuffle::moves_bytes) return riffling_kernel<Least>(merges, width, channels);
    else
    {
        if constexpr (Least < 4)
            if (channels > 4)
                return channels <= 8 ? of(channel_shuffles<8 * Least>{}) : of(channel_shuffles<16 * Least>{});
        return channels <= 2 ? of(channel_shuffles<2>{}) : of(channel_shuffles<4>{});
    }
}

inline bool can_interleave(const copy_job& job) noexcept
{
    if (job.outer.size() < 2 || !job.target_is_contiguous()) return false;
    const loop<2>& pixels = job.outer[job.outer.size() - 2];
    return pixels.step[1] == job.width() && pixels.step[0] == job.inner().extent * job.width()
           && has_channel_kernels(job.width(), job.inner().extent, pixels.extent);
}

inline void plan_interleave(copy_job& job) noexcept
{
    job.take_loops(job.kernels->channels(true, job.width(), job.inner().extent), job.outer.size() - 2);
}

inline bool can_deinterleave(const copy_job& job) noexcept
{
    const index pixel = job.inner().step[1];
    return job.target_is_contiguous() && pixel <= lane_bytes && job.width_fits_a_lane()
           && (pixel & (job.width() - 1)) == 0
           && has_channel_kernels(job.width(), pixel / job.width(), job.inner().extent);
}

/// The loop over the channels of the source's pixels, or the number of loops if only one channel is taken.
inline std::size_t channel_loop(const copy_job& job) noexcept
{
    const auto is_channels = [&](const loop<2>& level) {
        return level.step[1] == job.width() && level.extent * job.width() <= job.inner().step[1];
    };
    std::size_t level = 0;
    while (level < job.outer.size() && !is_channels(job.outer[level])) ++level;
    return level;
}

inline void plan_deinterleave(copy_job& job) noexcept
{
    job.take_loops(job.kernels->channels(false, job.width(), job.inner().step[1] / job.width()), channel_loop(job));
}
}  // namespace weft::kernel::inline WEFT_ISA
