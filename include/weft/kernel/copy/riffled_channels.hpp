// Splitting and merging pixels of two to four channels where there is no byte shuffle, as with SSE2.
#pragma once

#include "weft/kernel/copy/job.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <index Width>
struct channel_riffles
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
            unrolled<riffles>([&](std::size_t) WEFT_INLINE_LAMBDA { riffle<Width>(v); });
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
                unrolled<riffles>([&](std::size_t) WEFT_INLINE_LAMBDA { unriffle(v); });
            else unrolled<Channels / 2>([&](std::size_t) WEFT_INLINE_LAMBDA { riffle<Width>(v); });
            unrolled<2 * Channels>([&](std::size_t i) { store_at(to + pixel * row.step[0] + i * lane_bytes, v[i]); });
        }
    }

    template <bool Merges>
    static copy_kernel kernel_for(index channels) noexcept
    {
        if constexpr (Merges) return channels == 2 ? interleave<2> : channels == 3 ? interleave<3> : interleave<4>;
        else return channels == 2 ? deinterleave<2> : channels == 3 ? deinterleave<3> : deinterleave<4>;
    }

private:
    template <std::size_t Count>
    WEFT_INLINE static void unriffle(bytes (&v)[Count]) noexcept
    {
        bytes parted[Count];
        unrolled<Count / 2>([&](std::size_t i) WEFT_INLINE_LAMBDA {
            parted[i] = unzip<Width, 0>(v[2 * i], v[2 * i + 1]);
            parted[i + Count / 2] = unzip<Width, 1>(v[2 * i], v[2 * i + 1]);
        });
        unrolled<Count>([&](std::size_t i) { v[i] = parted[i]; });
    }
};

template <bool Merges>
copy_kernel riffling_kernel(index width, index channels) noexcept
{
    return width == 1   ? channel_riffles<1>::kernel_for<Merges>(channels)
           : width == 2 ? channel_riffles<2>::kernel_for<Merges>(channels)
                        : channel_riffles<4>::kernel_for<Merges>(channels);
}
}  // namespace weft::kernel::inline WEFT_ISA
