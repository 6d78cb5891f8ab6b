// Converting narrow elements to the 32-bit ones in which they are summed. x86 does each in one instruction, which
// compilers do not find from the portable loop.
#pragma once

#include "weft/core/half.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
#if defined(__AVX2__) && defined(__F16C__)
template <class To, class From>
void widen_elements(byte* to, const byte* from, index count) noexcept
{
    using lane = byte_batch<lane_arch>;
    constexpr index step = 8;
    index done = 0;
#pragma GCC unroll 4
    for (; done + step <= count; done += step)
    {
        const byte* const source = from + done * width_of<From>;
        const __m128i narrow = sizeof(From) == 1 ? _mm_cvtsi64_si128(load<long long>(source)) : load<lane>(source).data;
        __m256i wide;
        if constexpr (std::is_same_v<From, std::uint8_t>) wide = _mm256_cvtepu8_epi32(narrow);
        else if constexpr (std::is_same_v<From, std::int8_t>) wide = _mm256_cvtepi8_epi32(narrow);
        else if constexpr (std::is_same_v<From, std::uint16_t>) wide = _mm256_cvtepu16_epi32(narrow);
        else if constexpr (std::is_same_v<From, std::int16_t>) wide = _mm256_cvtepi16_epi32(narrow);
        else if constexpr (std::is_same_v<From, bool>)
            wide = _mm256_cvtepu8_epi32(_mm_min_epu8(narrow, _mm_set1_epi8(1)));
        else if constexpr (std::is_same_v<From, bfloat16>) wide = _mm256_slli_epi32(_mm256_cvtepu16_epi32(narrow), 16);
        else wide = _mm256_castps_si256(_mm256_cvtph_ps(narrow));
        store_at(to + done * width_of<To>, byte_batch<xsimd::avx2>(wide));
    }
    for (; done < count; ++done)
        store_at(to + done * width_of<To>, static_cast<To>(load<From>(from + done * width_of<From>)));
}
#else
template <class To, class From>
inline constexpr converter widen_elements = convert<To, From>;
#endif

/// As `conversion`, but an integer of the right width is left as it is.
template <class To, class From>
constexpr converter widening() noexcept
{
    if constexpr (std::is_integral_v<To> && sizeof(From) == sizeof(To) && !std::is_same_v<From, bool>) return nullptr;
    else if constexpr (sizeof(To) == 4 && sizeof(From) < 4) return widen_elements<To, From>;
    else return conversion<To, From>();
}
}  // namespace weft::kernel::inline WEFT_ISA
