// Shuffles that are fixed at compile time.
#pragma once

#include "weft/kernel/simd/batch.hpp"

#if defined(WEFT_PORTABLE)
#include "weft/kernel/simd/shuffle_twin.hpp"
#endif

namespace weft::kernel::inline WEFT_ISA
{
/// A batch whose lanes of `Lane` bytes come from the addresses `place(0)`, `place(1)` and so on.
template <class Arch, index Lane, class Place>
WEFT_INLINE inline byte_batch<Arch> gather_lanes(const Place& place) noexcept
{
    [[maybe_unused]] const auto lane = [&](index i) { return load<byte_batch<lane_arch>>(place(i)).data; };
#if defined(WEFT_AVX512)
    if constexpr (Lane == 32)
    {
        const auto half = [&](index i) { return load<byte_batch<xsimd::avx2>>(place(i)).data; };
        return _mm512_inserti64x4(_mm512_castsi256_si512(half(0)), half(1), 1);
    }
    else if constexpr (sizeof(byte_batch<Arch>) == 64)
    {
        const __m512i low = _mm512_mask_broadcast_i32x4(_mm512_maskz_broadcast_i32x4(0x000f, lane(0)), 0x00f0, lane(1));
        return _mm512_mask_broadcast_i32x4(_mm512_mask_broadcast_i32x4(low, 0x0f00, lane(2)), 0xf000, lane(3));
    }
#endif
#if defined(WEFT_AVX2)
    if constexpr (sizeof(byte_batch<Arch>) == 32) return _mm256_set_m128i(lane(1), lane(0));
#endif
    if constexpr (sizeof(byte_batch<Arch>) == Lane) return load<byte_batch<Arch>>(place(0));
}

/// The same from places `step` bytes apart.
template <class Arch, index Lane>
WEFT_INLINE inline byte_batch<Arch> load_lanes(const byte* from, index step) noexcept
{
    return gather_lanes<Arch, Lane>([=](index i) { return from + i * step; });
}

template <index Width, auto Pick, int Count>
constexpr int picked_byte(int i) noexcept
{
    constexpr int width = Width;
    return Pick(i / width, Count) * width + i % width;
}

/// Element `i` of the result is element `Pick(i, count)` of `a` followed by `b`, each taken as `count` elements of
/// `Width` bytes. The compiler finds the best instructions on any target, where xsimd::shuffle often goes lane by lane.
template <index Width, auto Pick, class Batch>
WEFT_INLINE inline Batch shuffled(const Batch& a, const Batch& b) noexcept
{
    constexpr int count = sizeof(Batch) / Width;
#if defined(WEFT_PORTABLE)
    return xsimd::bitwise_cast<typename Batch::value_type>(
        shuffle_twin<picked_byte<Width, Pick, count>, byte_batch<typename Batch::arch_type>>::of(
            xsimd::bitwise_cast<std::uint8_t>(a), xsimd::bitwise_cast<std::uint8_t>(b)));
#else
    return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_INLINE_LAMBDA {
        return Batch(detail::shuffled_register<unsigned_of<Width>, Pick(I, count)...>(a.data, b.data));
    }(std::make_integer_sequence<int, count>{});
#endif
}

template <index Width, int Half, index Lane>
constexpr int zip_pick(int i, int count) noexcept
{
    constexpr int per_lane = Lane / Width;
    return i / per_lane * per_lane + Half * per_lane / 2 + i % per_lane / 2 + i % 2 * count;
}

template <int Parity>
constexpr int unzip_pick(int i, int /*count*/) noexcept
{
    return 2 * i + Parity;
}

/// Within each lane of `Lane` bytes, alternates the elements of the low (0) or high (1) halves of `a` and `b`.
template <index Width, int Half, index Lane, class Batch>
WEFT_INLINE inline Batch zip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, zip_pick<Width, Half, Lane>>(a, b);
}

/// The even (0) or odd (1) elements of `a` and then of `b`.
template <index Width, int Parity, class Batch>
WEFT_INLINE inline Batch unzip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, unzip_pick<Parity>>(a, b);
}

template <index First, index Step>
constexpr int stepping_pick(int i, int count) noexcept
{
    return static_cast<int>(First + i * Step) % (2 * count);
}

/// Elements `First`, `First + Step` and so on, of `a` followed by `b`.
template <index First, index Step, class T>
WEFT_INLINE inline batch<T> every(const batch<T>& a, const batch<T>& b) noexcept
{
#if defined(WEFT_SSE2) && !defined(WEFT_SSSE3)  // where g++ would move narrow elements one by one
    if constexpr (constexpr std::size_t bytes = First * width_of<T>; Step == 1 && width_of<T> < 4)
        return xsimd::slide_right<bytes>(a) | xsimd::slide_left<lane_bytes - bytes>(b);
    else
#elif defined(WEFT_AVX2)                                                                                               \
    && !defined(WEFT_AVX512)  // where it would permute each operand across its lanes, at twice the cost
    if constexpr (Step == 2 && First < 2 && width_of<T> == 4)
    {
        const __m256 in_lanes =
            _mm256_shuffle_ps(xsimd::bitwise_cast<float>(a), xsimd::bitwise_cast<float>(b), First == 0 ? 0x88 : 0xdd);
        return xsimd::bitwise_cast<T>(batch<double>(_mm256_permute4x64_pd(_mm256_castps_pd(in_lanes), 0xd8)));
    }
    else
#endif
        return shuffled<width_of<T>, stepping_pick<First, Step>>(a, b);
}

/// One perfect shuffle of the batches, taken as one list: the element at `i` goes to `2 * i` modulo the length less
/// one.
template <index Width, index Lane = lane_bytes, class Batch, std::size_t Count>
WEFT_INLINE inline void riffle(Batch (&v)[Count]) noexcept
{
    Batch mixed[Count];
    unrolled<Count / 2>([&](std::size_t i) WEFT_INLINE_LAMBDA {
        mixed[2 * i] = zip<Width, 0, Lane>(v[i], v[i + Count / 2]);
        mixed[2 * i + 1] = zip<Width, 1, Lane>(v[i], v[i + Count / 2]);
    });
    unrolled<Count>([&](std::size_t i) { v[i] = mixed[i]; });
}
}  // namespace weft::kernel::inline WEFT_ISA
