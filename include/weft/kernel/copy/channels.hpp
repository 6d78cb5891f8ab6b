// Interleaving and deinterleaving pixels of two to four channels, by fixed shuffles.
#pragma once

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <index Width>
struct channel_shuffles
{
    using bytes = byte_batch<lane_arch>;
    static constexpr index lanes = lane_bytes / Width;

    /// A step takes two batches of each channel. With `n` pixels in them, `log2(n)` riffles multiply each element's
    /// place by `n`, which takes `pixel * channels + channel` to `channel * n + pixel`.
    static constexpr index pixels = 2 * lanes;
    static constexpr index riffles = std::countr_zero(static_cast<unsigned>(pixels));

    /// The rows are up to `Channels` planes, and `inner` runs over more than one step of pixels.
    template <std::size_t Channels>
    static void deinterleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [planes, inner, width] = loops;
        const index whole = inner.extent - 1;  // the last pixel may lack the channels that are not copied
        for (index next = 0; next < whole; next += pixels)
        {
            const index pixel = smaller(next, whole - pixels);
            bytes v[2 * Channels];
            unrolled<2 * Channels>(
                [&](std::size_t i) { v[i] = load<bytes>(from + pixel * inner.step[1] + i * lane_bytes); });
            unrolled<riffles>([&](std::size_t) __attribute__((always_inline)) { riffle<Width>(v); });
            unrolled<2 * Channels>([&](std::size_t i) {
                const auto plane = static_cast<index>(i / 2);
                if (plane < planes.extent)
                    store_at(to + plane * planes.step[0] + pixel * Width + i % 2 * lane_bytes, v[i]);
            });
        }
        for (index plane = 0; plane < planes.extent; ++plane)
            std::memcpy(to + plane * planes.step[0] + whole * Width, from + whole * inner.step[1] + plane * Width,
                        Width);
    }

    /// `inner` runs over the channels, and the rows over at least one step of pixels.
    template <std::size_t Channels>
    static void interleave(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [row, channels, width] = loops;
        for (index next = 0; next < row.extent; next += pixels)
        {
            const index pixel = smaller(next, row.extent - pixels);
            bytes v[2 * Channels];
            unrolled<2 * Channels>([&](std::size_t i) {
                v[i] = load<bytes>(from + static_cast<index>(i / 2) * channels.step[1] + pixel * Width
                                   + i % 2 * lane_bytes);
            });
            if constexpr (Channels == 3)
                unrolled<riffles>([&](std::size_t) __attribute__((always_inline)) { unriffle(v); });
            else unrolled<Channels / 2>([&](std::size_t) __attribute__((always_inline)) { riffle<Width>(v); });
            unrolled<2 * Channels>([&](std::size_t i) { store_at(to + pixel * row.step[0] + i * lane_bytes, v[i]); });
        }
    }

    static copy_kernel interleaver(index channels) noexcept
    {
        return channels == 2 ? interleave<2> : channels == 3 ? interleave<3> : interleave<4>;
    }

    static copy_kernel deinterleaver(index channels) noexcept
    {
        return channels == 2 ? deinterleave<2> : channels == 3 ? deinterleave<3> : deinterleave<4>;
    }

private:
    template <std::size_t Count>
    [[gnu::always_inline]] static void unriffle(bytes (&v)[Count]) noexcept
    {
        bytes parted[Count];
        unrolled<Count / 2>([&](std::size_t i) __attribute__((always_inline)) {
            parted[i] = unzip<Width, 0>(v[2 * i], v[2 * i + 1]);
            parted[i + Count / 2] = unzip<Width, 1>(v[2 * i], v[2 * i + 1]);
        });
        unrolled<Count>([&](std::size_t i) { v[i] = parted[i]; });
    }
};

/// How many pixels a step takes, or 0 if these shuffles do not take the job's elements.
inline index shuffled_pixels(const copy_job& job) noexcept
{
    return job.width_fits_a_lane() && job.width() < 8 && job.target_is_contiguous() ? 2 * lane_bytes / job.width() : 0;
}

inline bool can_interleave(const copy_job& job) noexcept
{
    if (shuffled_pixels(job) == 0 || job.outer.size() < 2 || job.inner().extent > 4) return false;
    const loop<2>& pixels = job.outer[job.outer.size() - 2];
    return pixels.extent >= shuffled_pixels(job) && pixels.step[0] == job.inner().extent * job.width()
           && pixels.step[1] == job.width();
}

inline void plan_interleave(copy_job& job) noexcept
{
    const auto kernel_for = job.width() == 1   ? channel_shuffles<1>::interleaver
                            : job.width() == 2 ? channel_shuffles<2>::interleaver
                                               : channel_shuffles<4>::interleaver;
    job.take_loops(kernel_for(job.inner().extent), job.outer.size() - 2);
}

inline bool can_deinterleave(const copy_job& job) noexcept
{
    const index pixel = job.inner().step[1];
    return shuffled_pixels(job) > 0 && job.inner().extent > shuffled_pixels(job)
           && (pixel == 2 * job.width() || pixel == 3 * job.width() || pixel == 4 * job.width());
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
    const auto kernel_for = job.width() == 1   ? channel_shuffles<1>::deinterleaver
                            : job.width() == 2 ? channel_shuffles<2>::deinterleaver
                                               : channel_shuffles<4>::deinterleaver;
    job.take_loops(kernel_for(job.inner().step[1] / job.width()), channel_loop(job));
}
}  // namespace weft::kernel::inline WEFT_ISA
