// Storing each 16-byte lane of a vector on its own. Left to itself, g++ first moves it down by a slow permutation.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The lanes of a `byte_batch` go to places `step` bytes apart.
template <class Bytes>
WEFT_INLINE inline void store_lanes(byte* to, [[maybe_unused]] index step, const Bytes& value) noexcept
{
#if defined(WEFT_AVX512)
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_castsi512_si128(value));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + step), _mm512_extracti32x4_epi32(value, 1));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + 2 * step), _mm512_extracti32x4_epi32(value, 2));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + 3 * step), _mm512_extracti32x4_epi32(value, 3));
#elif defined(WEFT_AVX2)
    _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(to + step), reinterpret_cast<__m128i*>(to), value);
#else
    store_at(to, value);
#endif
}

/// One lane of a batch of `paired_arch`.
template <class Bytes>
WEFT_INLINE inline byte_batch<lane_arch> one_lane(const Bytes& value, [[maybe_unused]] std::size_t lane) noexcept
{
#if defined(WEFT_AVX2)
    return lane == 0 ? _mm256_castsi256_si128(value) : _mm256_extracti128_si256(value, 1);
#else
    return value;
#endif
}
}  // namespace weft::kernel::inline WEFT_ISA
