// Shuffles that are fixed at compile time.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A batch whose lanes of `Lane` bytes come from places `step` bytes apart.
template <class Arch, index Lane>
[[gnu::always_inline]] inline byte_batch<Arch> load_lanes(const byte* from, [[maybe_unused]] index step) noexcept
{
    [[maybe_unused]] const auto lane = [=](index i) { return load<byte_batch<lane_arch>>(from + i * step).data; };
#if defined(WEFT_AVX512)
    if constexpr (Lane == 32)
    {
        const auto half = [=](index i) { return load<byte_batch<xsimd::avx2>>(from + i * step).data; };
        return _mm512_inserti64x4(_mm512_castsi256_si512(half(0)), half(1), 1);
    }
    else if constexpr (sizeof(byte_batch<Arch>) == 64)
    {
        const __m512i low = _mm512_mask_broadcast_i32x4(_mm512_maskz_broadcast_i32x4(0x000f, lane(0)), 0x00f0, lane(1));
        return _mm512_mask_broadcast_i32x4(_mm512_mask_broadcast_i32x4(low, 0x0f00, lane(2)), 0xf000, lane(3));
    }
    else
#elif defined(__AVX2__)
    if constexpr (sizeof(byte_batch<Arch>) == 32) return _mm256_set_m128i(lane(1), lane(0));
    else
#endif
        return load<byte_batch<Arch>>(from);
}

/// Element `i` of the result is element `Pick(i, count)` of `a` followed by `b`, each taken as `count` elements of
/// `Width` bytes. The compiler finds the best instructions on any target, where xsimd::shuffle often goes lane by lane.
template <index Width, auto Pick, class Batch>
[[gnu::always_inline]] inline Batch shuffled(const Batch& a, const Batch& b) noexcept
{
    using elements [[gnu::vector_size(sizeof(Batch))]] = unsigned_of<Width>;
    constexpr int count = sizeof(Batch) / Width;
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        return Batch(std::bit_cast<typename Batch::register_type>(__builtin_shufflevector(
            std::bit_cast<elements>(a.data), std::bit_cast<elements>(b.data), Pick(I, count)...)));
    }(std::make_integer_sequence<int, count>{});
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
[[gnu::always_inline]] inline Batch zip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, zip_pick<Width, Half, Lane>>(a, b);
}

/// The even (0) or odd (1) elements of `a` and then of `b`.
template <index Width, int Parity, class Batch>
[[gnu::always_inline]] inline Batch unzip(const Batch& a, const Batch& b) noexcept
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
[[gnu::always_inline]] inline batch<T> every(const batch<T>& a, const batch<T>& b) noexcept
{
#if defined(__SSE2__) && !defined(__SSSE3__)  // where g++ would move narrow elements one by one
    if constexpr (constexpr int bytes = First * width_of<T>; Step == 1 && width_of<T> < 4)
        return _mm_or_si128(_mm_srli_si128(a, bytes), _mm_slli_si128(b, 16 - bytes));
    else
#endif
        return shuffled<width_of<T>, stepping_pick<First, Step>>(a, b);
}

/// One perfect shuffle of the batches, taken as one list: the element at `i` goes to `2 * i` modulo the length less
/// one.
template <index Width, index Lane = lane_bytes, class Batch, std::size_t Count>
[[gnu::always_inline]] inline void riffle(Batch (&v)[Count]) noexcept
{
    Batch mixed[Count];
    unrolled<Count / 2>([&](std::size_t i) __attribute__((always_inline)) {
        mixed[2 * i] = zip<Width, 0, Lane>(v[i], v[i + Count / 2]);
        mixed[2 * i + 1] = zip<Width, 1, Lane>(v[i], v[i + Count / 2]);
    });
    unrolled<Count>([&](std::size_t i) { v[i] = mixed[i]; });
}
}  // namespace weft::kernel::inline WEFT_ISA
