// One row of YUV to three planes, in 16-bit fixed point. The even and the odd pixels each have a vector, and so line up
// with chroma that is subsampled.
#pragma once

#include "weft/kernel/colour/api.hpp"
#include "weft/kernel/simd/fixed_point.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Bytes `step` apart.
struct sample_run
{
    const byte* first;
    index step;
    index count;
};

/// The even pixels of each plane, and the odd ones.
struct yuv_runs
{
    std::array<sample_run, 2> y;
    std::array<sample_run, 2> u;
    std::array<sample_run, 2> v;
};

template <class Word = std::int16_t>
class yuv_converter
{
public:
    explicit yuv_converter(yuv_options options) noexcept
    {
        constexpr double shares[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};  // of red and blue in luma
        const auto [red, blue] = shares[static_cast<std::size_t>(options.matrix)];
        const bool is_full = options.range == yuv_range::full;
        const auto chroma = [=](double factor) {
            return static_cast<Word>(static_cast<int>(factor * (is_full ? 1 : 255.0 / 224) * 8192 + 1) / 2);
        };
        black_ = is_full ? 0 : 16;
        luma_ = is_full ? 8192 : 9539;  // 255 / 219
        red_of_v_ = chroma(2 * (1 - red));
        blue_of_u_ = chroma(2 * (1 - blue));
        green_of_u_ = chroma(2 * (1 - blue) * blue / (1 - red - blue));
        green_of_v_ = chroma(2 * (1 - red) * red / (1 - red - blue));
    }

    /// Writes whole vectors, to planes that lie `pitch` apart.
    void convert(byte* to, index pitch, const yuv_runs& from) const noexcept
    {
        const index pairs = from.y[1].count;
        const index step = from.u[0].step;
        const bool is_plain = from.y[0].step == 2 && step == from.v[0].step && from.u[0].first == from.u[1].first
                              && from.v[0].first == from.v[1].first;
        if (!is_plain || pairs <= lanes || (step != 1 && step != 2))
            return convert<0>(to, pitch, from, 0, from.y[0].count);
        if (step == 1) convert<1>(to, pitch, from, 0, pairs);
        else convert<2>(to, pitch, from, 0, pairs);
        if (from.y[0].count > pairs) convert<0>(to, pitch, from, pairs, pairs + 1);
    }

private:
    using words = batch<Word>;
    static constexpr index lanes = lanes_of<Word>;
    static constexpr int bits = 5;  ///< after the point

    template <index Step>
    WEFT_INLINE static words samples(const sample_run& run, index at) noexcept
    {
        if constexpr (Step == 0) return any_samples(run, at);
        else if constexpr (Step == 1) return load_widened<std::uint8_t, words>(run.first + at);
        else if constexpr (Step == 2) return load<words>(run.first + 2 * at) & words(255);
        else
            return unzip<2, 0>(load<words>(run.first + 4 * at), load<words>(run.first + 4 * at + vector_bytes))
                   & words(255);
    }

    WEFT_INLINE static words any_samples(const sample_run& run, index at) noexcept
    {
        if (at + lanes < run.count && run.step == 2) return samples<2>(run, at);
        if (at + lanes < run.count && run.step == 4) return samples<4>(run, at);
        if (at + lanes <= run.count && run.step == 1) return samples<1>(run, at);
        Word some[words::size] = {};
        for (index i = 0; i < smaller(lanes, run.count - at); ++i)
            some[i] = load<std::uint8_t>(run.first + (at + i) * run.step);
        return load<words>(some);
    }

    /// `Step` is that of chroma which the two pixels share, with luma that has no gaps; or 0 for any layout.
    template <index Step>
    WEFT_NOINLINE void convert(byte* to, index pitch, const yuv_runs from, index first, index end) const noexcept
    {
        const yuv_converter factors = *this;
        const auto make = [&](index at, bool is_last) WEFT_INLINE_LAMBDA {
            const auto high_bytes = [](const byte* place) WEFT_INLINE_LAMBDA {
                return xsimd::bitwise_cast<Word>(load<batch<std::uint16_t>>(place) >> 8);
            };
            const auto chroma = [&](const sample_run& run) WEFT_INLINE_LAMBDA {
                if (Step == 2 && is_last)
                    return (high_bytes(run.first + 2 * at - 1) << 8) ^ words(INT16_MIN);  // which ends with the row
                return ((Step == 2 ? load<words>(run.first + 2 * at) : samples<Step>(run, at)) << 8) ^ words(INT16_MIN);
            };
            words colours[2][3];
            unrolled<2>([&](std::size_t odd) WEFT_INLINE_LAMBDA {
                const words y = Step == 0  ? samples<0>(from.y[odd], at)
                                : odd == 0 ? samples<2>(from.y[0], at)
                                           : high_bytes(from.y[0].first + 2 * at);
                const words u = chroma(from.u[Step == 0 ? odd : 0]);
                const words v = chroma(from.v[Step == 0 ? odd : 0]);
                const words grey = times_fraction((xsimd::max)(y - factors.black_, words(0)) << 7, words(factors.luma_))
                                   + words(1 << (bits - 1));
                colours[odd][0] = grey + times_fraction(v, words(factors.red_of_v_));
                colours[odd][1] =
                    grey
                    - (times_fraction(u, words(factors.green_of_u_)) + times_fraction(v, words(factors.green_of_v_)));
                colours[odd][2] = grey + times_fraction(u, words(factors.blue_of_u_));
            });
            unrolled<3>([&](std::size_t plane) WEFT_INLINE_LAMBDA {
                store_at(to + static_cast<index>(plane) * pitch + 2 * at,
                         zipped_bytes(colours[0][plane] >> bits, colours[1][plane] >> bits));
            });
        };
        for (; first < end - (Step == 0 ? 0 : lanes); first += lanes) make(first, false);
        if constexpr (Step != 0) make(end - lanes, true);
    }

    Word black_;
    Word luma_;
    Word red_of_v_;
    Word green_of_u_;
    Word green_of_v_;
    Word blue_of_u_;
};
}  // namespace weft::kernel::inline WEFT_ISA
