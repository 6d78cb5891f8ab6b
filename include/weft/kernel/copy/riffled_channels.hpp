// Splitting and merging pixels of two to four channels where there is no byte shuffle, as with SSE2.
#pragma once

#include "weft/kernel/copy/widths.hpp"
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

    static copy_kernel kernel_for(bool merges, index channels) noexcept
    {
        if (merges) return channels == 2 ? interleave<2> : channels == 3 ? interleave<3> : interleave<4>;
        return channels == 2 ? deinterleave<2> : channels == 3 ? deinterleave<3> : deinterleave<4>;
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

/// For elements of up to 4 bytes.
template <index Least>
copy_kernel riffling_kernel(bool merges, index width, index channels) noexcept
{
    return for_lane_width<Least>(
        width, [=]<index Width>() { return channel_riffles<smaller(Width, 4)>::kernel_for(merges, channels); });
}
}  // namespace weft::kernel::inline WEFT_ISA
