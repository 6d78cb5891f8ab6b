// Reversal and 2- to 4-channel interleaves from fixed shuffles. SSE2 has no shuffle by table, and where that moves only
// 16 bytes these take fewer steps.
#pragma once

#include "weft/kernel/transpose.hpp"

namespace weft::kernel::inline WEFT_ISA
{
constexpr int last_first(int i, int count) noexcept { return count - 1 - i; }

template <int Group>
constexpr int last_first_among(int i, int /*count*/) noexcept
{
    return i ^ (Group - 1);
}

template <index Width>
struct fixed_shuffles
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

    /// Rows of at least one vector.
    static void reverse(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        const auto [rows, inner, width] = loops;
        constexpr index length = vector_bytes / Width;
        for (index row = 0; row < rows.extent; ++row)
            for (index next = 0; next < inner.extent; next += length)
            {
                const index i = smaller(next, inner.extent - length);
                const auto source = load<byte_batch<>>(from + row * rows.step[1] - (i + length - 1) * Width);
                auto value = shuffled<larger(Width, 4), last_first>(source, source);
                if constexpr (Width < 4) value = reversed_within_words(value);
                store_at(to + row * rows.step[0] + i * Width, value);
            }
    }

private:
    static byte_batch<> reversed_within_words(byte_batch<> value) noexcept
    {
        if constexpr (byte_shuffle::moves_bytes) return shuffled<Width, last_first_among<4 / Width>>(value, value);
        else if constexpr (Width == 2) return halves_swapped<std::uint32_t>(value);
        else return halves_swapped<std::uint16_t>(halves_swapped<std::uint32_t>(value));
    }

    template <class Word>
    static byte_batch<> halves_swapped(byte_batch<> value) noexcept
    {
        const auto words = xsimd::bitwise_cast<Word>(value);
        return xsimd::bitwise_cast<std::uint8_t>((words << (4 * sizeof(Word))) | (words >> (4 * sizeof(Word))));
    }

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

/// The kernel for a target that is contiguous along the last of `loops`, or null. The loops that the kernel does not
/// run are left in `loops`.
template <index Width>
copy_kernel fixed_shuffle_for(nest<2>& loops, copy_loops& chosen) noexcept
{
    using shuffles = fixed_shuffles<Width>;
    const loop<2> inner = loops.back();
    const loop<2> rows = loops.size() > 1 ? loops[loops.size() - 2] : loop<2>{1, {}};
    const auto choose = [&](copy_kernel kernel, std::size_t row_level) {
        chosen.inner = take_inner(loops);
        chosen.rows = row_level < loops.size() ? loops.take(row_level) : loop<2>{1, {}};
        return kernel;
    };
    if constexpr (!byte_shuffle::moves_bytes || vector_bytes > lane_bytes)
        if (inner.step[1] == -Width && inner.extent * Width >= vector_bytes)
            return choose(shuffles::reverse, loops.size() - 2);
    if constexpr (Width < 8)
    {
        const bool table_is_quicker =
            byte_shuffle::moves_bytes && inner.extent == 3 && (Width < 4 || inner.step[1] == 0);
        if (inner.extent <= 4 && !table_is_quicker && rows.extent >= shuffles::pixels
            && rows.step == std::array{inner.extent * Width, Width})
            return choose(inner.extent == 2   ? shuffles::template interleave<2>
                          : inner.extent == 3 ? shuffles::template interleave<3>
                                              : shuffles::template interleave<4>,
                          loops.size() - 2);
        const index channels = inner.step[1] % Width == 0 ? inner.step[1] / Width : 0;
        if (channels < 2 || channels > 4 || inner.extent <= shuffles::pixels) return nullptr;
        std::size_t planes = 0;
        while (planes < loops.size() && (loops[planes].step[1] != Width || loops[planes].extent > channels)) ++planes;
        if (byte_shuffle::moves_bytes && planes == loops.size())
            return nullptr;  // a table makes one plane alone sooner
        return choose(channels == 2   ? shuffles::template deinterleave<2>
                      : channels == 3 ? shuffles::template deinterleave<3>
                                      : shuffles::template deinterleave<4>,
                      planes);
    }
    return nullptr;
}
}  // namespace weft::kernel::inline WEFT_ISA
