// Arithmetic on bytes in 16-bit lanes: a rounding multiplication, and the loads and stores that change width. xsimd has
// no such multiplication, and converts lane by lane.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
// `Words` is batch<std::int16_t>. The multiplication also takes narrower ones.

/// `a * fraction / 2^15`, rounded half up. No fraction is -2^15.
template <class Words>
WEFT_INLINE inline Words times_fraction(const Words& a, const Words& fraction) noexcept
{
#if defined(WEFT_AVX2)
    if constexpr (sizeof(Words) == lane_bytes) return _mm_mulhrs_epi16(a, fraction);
    else if constexpr (sizeof(Words) == 2 * lane_bytes) return _mm256_mulhrs_epi16(a, fraction);
#if defined(WEFT_AVX512)
    else return _mm512_mulhrs_epi16(a, fraction);
#endif
#elif defined(WEFT_SSSE3)
    return _mm_mulhrs_epi16(a, fraction);
#elif defined(WEFT_SSE2)
    const Words high = _mm_mulhi_epi16(a, fraction);
    return high + high + Words(_mm_avg_epu16(_mm_srli_epi16(a * fraction, 14), _mm_setzero_si128()));
#elif defined(WEFT_NEON)
    return vqrdmulhq_s16(a, fraction);
#else
    std::int16_t lanes[Words::size];
    for (std::size_t i = 0; i < Words::size; ++i)
        lanes[i] = static_cast<std::int16_t>((a.get(i) * fraction.get(i) + (1 << 14)) >> 15);
    return load<Words>(lanes);
#endif
}

/// The lanes of `even` and `odd` in turn, saturated to unsigned bytes.
template <class Words>
WEFT_INLINE inline Words zipped_bytes(const Words& even, const Words& odd) noexcept
{
#if defined(WEFT_AVX2) && !defined(WEFT_AVX512)
    const __m256i order =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
    return _mm256_shuffle_epi8(_mm256_packus_epi16(even, odd), order);
#else
    const auto saturated = [](const Words& value) WEFT_INLINE_LAMBDA {
        return (xsimd::min)((xsimd::max)(value, Words(0)), Words(255));
    };
    return saturated(even) | (saturated(odd) << 8);
#endif
}

/// One `Byte` for each lane.
template <class Byte, class Words>
WEFT_INLINE inline Words load_widened(const void* from) noexcept
{
    [[maybe_unused]] constexpr bool is_signed = std::is_signed_v<Byte>;
#if defined(WEFT_AVX512)
    const __m256i bytes = _mm256_loadu_si256(static_cast<const __m256i*>(from));
    return is_signed ? _mm512_cvtepi8_epi16(bytes) : _mm512_cvtepu8_epi16(bytes);
#elif defined(WEFT_AVX2)
    const __m128i bytes = _mm_loadu_si128(static_cast<const __m128i*>(from));
    return is_signed ? _mm256_cvtepi8_epi16(bytes) : _mm256_cvtepu8_epi16(bytes);
#elif defined(WEFT_SSE2)
    const __m128i bytes = _mm_cvtsi64_si128(load<std::int64_t>(from));
    return is_signed ? _mm_srai_epi16(_mm_unpacklo_epi8(bytes, bytes), 8)
                     : _mm_unpacklo_epi8(bytes, _mm_setzero_si128());
#elif defined(WEFT_NEON)
    return is_signed ? vmovl_s8(vld1_s8(static_cast<const std::int8_t*>(from)))
                     : vreinterpretq_s16_u16(vmovl_u8(vld1_u8(static_cast<const std::uint8_t*>(from))));
#else
    std::int16_t lanes[Words::size];
    for (std::size_t i = 0; i < Words::size; ++i) lanes[i] = static_cast<const Byte*>(from)[i];
    return load<Words>(lanes);
#endif
}

/// Each lane as a byte, saturated to the range of `Byte`.
template <class Byte, class Words>
WEFT_INLINE inline void store_narrowed(void* to, const Words& value) noexcept
{
    constexpr bool is_signed = std::is_signed_v<Byte>;
#if defined(WEFT_AVX512)
    _mm256_storeu_si256(static_cast<__m256i*>(to), is_signed ? _mm512_cvtsepi16_epi8(value)
                                                             : _mm512_cvtusepi16_epi8((xsimd::max)(value, Words(0))));
#elif defined(WEFT_AVX2)
    const __m128i low = _mm256_castsi256_si128(value);
    const __m128i high = _mm256_extracti128_si256(value, 1);
    _mm_storeu_si128(static_cast<__m128i*>(to), is_signed ? _mm_packs_epi16(low, high) : _mm_packus_epi16(low, high));
#elif defined(WEFT_SSE2)
    store_at(to, _mm_cvtsi128_si64(is_signed ? _mm_packs_epi16(value, value) : _mm_packus_epi16(value, value)));
#elif defined(WEFT_NEON)
    vst1_u8(static_cast<std::uint8_t*>(to), is_signed ? vreinterpret_u8_s8(vqmovn_s16(value)) : vqmovun_s16(value));
#else
    for (std::size_t i = 0; i < Words::size; ++i)
        static_cast<Byte*>(to)[i] =
            static_cast<Byte>(clamped(value.get(i), is_signed ? -128 : 0, is_signed ? 127 : 255));
#endif
}
}  // namespace weft::kernel::inline WEFT_ISA
