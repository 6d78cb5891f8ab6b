// Converting between narrow elements and the 32-bit ones in which they are computed. x86 does each in an instruction or
// two, which compilers do not find from the portable loop.
#pragma once

#include "weft/core/half.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
#if defined(WEFT_AVX2_F16C)
/// A vector of 32-bit lanes: floats from 16-bit floats, and otherwise integers.
template <class From>
WEFT_INLINE inline auto load_32_bits(const byte* from) noexcept
{
    using integers = batch<std::int32_t>;
    constexpr bool is_signed = std::is_signed_v<From>;
#if defined(WEFT_AVX512)
    const auto narrow = load<byte_batch<std::conditional_t<sizeof(From) == 1, lane_arch, xsimd::avx2>>>(from).data;
    if constexpr (std::is_same_v<From, float16>) return batch<float>(_mm512_cvtph_ps(narrow));
    else if constexpr (sizeof(From) == 1)
        return integers(is_signed ? _mm512_cvtepi8_epi32(narrow) : _mm512_cvtepu8_epi32(narrow));
    else return integers(is_signed ? _mm512_cvtepi16_epi32(narrow) : _mm512_cvtepu16_epi32(narrow));
#else
    const __m128i narrow =
        sizeof(From) == 1 ? _mm_cvtsi64_si128(load<long long>(from)) : load<byte_batch<lane_arch>>(from).data;
    if constexpr (std::is_same_v<From, float16>) return batch<float>(_mm256_cvtph_ps(narrow));
    else if constexpr (sizeof(From) == 1)
        return integers(is_signed ? _mm256_cvtepi8_epi32(narrow) : _mm256_cvtepu8_epi32(narrow));
    else return integers(is_signed ? _mm256_cvtepi16_epi32(narrow) : _mm256_cvtepu16_epi32(narrow));
#endif
}

/// A vector of `To`, which is `float` or `std::int32_t`, from as many elements of 8 or 16 bits.
template <class To, class From>
WEFT_INLINE inline batch<To> load_as(const byte* from) noexcept
{
    const auto lanes = load_32_bits<From>(from);
    if constexpr (std::is_same_v<From, bfloat16>) return xsimd::bitwise_cast<To>(lanes << 16);
    else if constexpr (std::is_same_v<From, bool>) return (xsimd::min)(lanes, batch<To>(1));
    else return xsimd::batch_cast<To>(lanes);
}
#else
template <class To, class From>
WEFT_INLINE inline batch<To> load_as(const byte* from) noexcept
{
    To lanes[batch<To>::size];
    generate_block<lanes_of<To>>(
        lanes, [=](index i) { return static_cast<To>(element_at(reinterpret_cast<const From*>(from), i)); });
    return load<batch<To>>(lanes);
}
#endif

/// The other way. Integers are within the range of `To`.
template <class To, class From>
WEFT_INLINE inline void store_as(byte* to, const batch<From>& value) noexcept
{
#if defined(WEFT_AVX512)
    if constexpr (sizeof(To) == 1) store_at(to, byte_batch<lane_arch>(_mm512_cvtepi32_epi8(value)));
    else if constexpr (std::is_integral_v<To>) store_at(to, byte_batch<xsimd::avx2>(_mm512_cvtepi32_epi16(value)));
    else if constexpr (std::is_same_v<To, float16>)
        store_at(to, byte_batch<xsimd::avx2>(_mm512_maskz_cvtps_ph(0xffff, value, _MM_FROUND_TO_NEAREST_INT)));
    else
#elif defined(WEFT_AVX2_F16C)
    if constexpr (std::is_integral_v<To>)
    {
        const __m128i low = _mm256_castsi256_si128(value);
        const __m128i high = _mm256_extracti128_si256(value, 1);
        const __m128i words = std::is_signed_v<To> ? _mm_packs_epi32(low, high) : _mm_packus_epi32(low, high);
        if constexpr (sizeof(To) == 2) store_at(to, byte_batch<lane_arch>(words));
        else
            store_at(to, _mm_cvtsi128_si64(std::is_signed_v<To> ? _mm_packs_epi16(words, words)
                                                                : _mm_packus_epi16(words, words)));
    }
    else if constexpr (std::is_same_v<To, float16>)
        store_at(to, byte_batch<lane_arch>(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT)));
    else
#endif
    {
        From lanes[batch<From>::size];
        store_at(lanes, value);
        generate_block<lanes_of<From>>(reinterpret_cast<To*>(to), [&](index i) { return static_cast<To>(lanes[i]); });
    }
}

template <class To, class From>
void widen_elements(byte* to, const byte* from, index count) noexcept
{
    index done = 0;
#if defined(WEFT_AVX2_F16C)
    WEFT_UNROLL(4)
    for (; done + lanes_of<To> <= count; done += lanes_of<To>)
        store_at(to + done * width_of<To>, load_as<To, From>(from + done * width_of<From>));
#endif
    convert<To, From>(to + done * width_of<To>, from + done * width_of<From>, count - done);
}

/// As `conversion`, but an integer of the right width is left as it is.
template <class To, class From>
constexpr converter widening() noexcept
{
    if constexpr (std::is_integral_v<To> && sizeof(From) == sizeof(To) && !std::is_same_v<From, bool>) return nullptr;
    else if constexpr (sizeof(To) == 4 && sizeof(From) < 4) return widen_elements<To, From>;
    else return conversion<To, From>();
}
}  // namespace weft::kernel::inline WEFT_ISA
