// Fixed shuffles for a compiler that cannot find their instructions by itself. A few common ones are recognised, and
// the rest are made from tables.
#pragma once

#include <array>

#include "weft/kernel/simd/byte_shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Byte `i` of the result is byte `Source(i)` of `a` followed by `b`.
template <auto Source, class Bytes>
class shuffle_twin
{
public:
    static Bytes of(const Bytes& a, const Bytes& b) noexcept
    {
        if constexpr (constexpr int width = zipped_width(); width != 0) return zipped<width>(a, b);
#if defined(WEFT_AVX512)
        else if constexpr (size == 64 && moves_whole(4)) return _mm512_permutex2var_epi32(a, words<4, 0>(), b);
        else if constexpr (size == 64 && moves_whole(2)) return _mm512_permutex2var_epi16(a, words<2, 0>(), b);
        else if constexpr (size == 64) return from_pairs<0>(a, b) | from_pairs<1>(a, b);
#endif
#if defined(WEFT_AVX2)
        else if constexpr (size == 32 && moves_whole(4) && crosses_lanes())
        {
            constexpr int from_b = bits_from_b();
            return _mm256_blend_epi32(_mm256_permutevar8x32_epi32(a, words<4, 0>()),
                                      _mm256_permutevar8x32_epi32(b, words<4, 0>()), from_b);
        }
        else if constexpr (size == 32 && crosses_lanes())
            return part<0, 0>(a) | part<1, 0>(b) | part<0, 1>(_mm256_permute2x128_si256(a, a, 1))
                   | part<1, 1>(_mm256_permute2x128_si256(b, b, 1));
#endif
        else if constexpr (byte_shuffle::moves_bytes) return part<0, 0>(a) | part<1, 0>(b);
#if defined(WEFT_SSE2)
        else if constexpr (moves_whole(4))
            return _mm_castps_si128(_mm_shuffle_ps(word_pair<0>(a, b), word_pair<8>(a, b), 0x88));
        else if constexpr (unzips(1)) return _mm_packus_epi16(halves<std::uint16_t>(a), halves<std::uint16_t>(b));
        else if constexpr (unzips(2)) return _mm_packs_epi32(halves<std::int32_t>(a), halves<std::int32_t>(b));
#endif
        else
        {
            std::uint8_t both[2 * sizeof(Bytes)];
            store_at(both, a);
            store_at(both + size, b);
            std::uint8_t picked[sizeof(Bytes)];
            for (int i = 0; i < size; ++i) picked[i] = both[Source(i)];
            return load<Bytes>(picked);
        }
    }

private:
    static constexpr int size = sizeof(Bytes);
    static constexpr int lane = lane_bytes;

    template <class Expected>
    static constexpr bool is(const Expected& expected) noexcept
    {
        for (int i = 0; i < size; ++i)
            if (Source(i) != expected(i)) return false;
        return true;
    }

    static constexpr bool moves_whole(int width) noexcept
    {
        return is([=](int i) { return Source(i / width * width) / width * width + i % width; });
    }

    static constexpr bool crosses_lanes() noexcept
    {
        return !is([](int i) { return Source(i) / size * size + i / lane * lane + Source(i) % lane; });
    }

    static constexpr bool unzips(int width) noexcept
    {
        return is([=](int i) { return Source(0) + i / width * 2 * width + i % width; }) && Source(0) % width == 0
               && Source(0) <= width;
    }

    /// The width of the elements, if it alternates those of the low or the high halves of each lane; or else 0.
    static constexpr int zipped_width() noexcept
    {
        for (int width = 1; width < lane && (Source(0) == 0 || Source(0) == lane / 2); width *= 2)
            if (is([=](int i) {
                    return Source(0) + i / lane * lane + i % lane / (2 * width) * width + i % width
                           + i / width % 2 * size;
                }))
                return width;
        return 0;
    }

    template <int Width>
    static Bytes zipped(const Bytes& a, const Bytes& b) noexcept
    {
        constexpr bool is_low = Source(0) == 0;
#define WEFT_UNPACK(prefix, bits) (is_low ? prefix##_unpacklo_epi##bits(a, b) : prefix##_unpackhi_epi##bits(a, b))
#define WEFT_ZIP(prefix)                                                                                               \
    (Width == 1   ? WEFT_UNPACK(prefix, 8)                                                                             \
     : Width == 2 ? WEFT_UNPACK(prefix, 16)                                                                            \
     : Width == 4 ? WEFT_UNPACK(prefix, 32)                                                                            \
                  : WEFT_UNPACK(prefix, 64))
#if defined(WEFT_AVX512)
        if constexpr (size == 64) return WEFT_ZIP(_mm512);
#endif
#if defined(WEFT_AVX2)
        if constexpr (size == 32) return WEFT_ZIP(_mm256);
#endif
#undef WEFT_ZIP
#undef WEFT_UNPACK
        if constexpr (size == lane)
        {
            const auto first = xsimd::bitwise_cast<unsigned_of<Width>>(a);
            const auto second = xsimd::bitwise_cast<unsigned_of<Width>>(b);
            return xsimd::bitwise_cast<std::uint8_t>(is_low ? xsimd::zip_lo(first, second)
                                                            : xsimd::zip_hi(first, second));
        }
    }

    template <auto Entry>
    static Bytes table() noexcept
    {
        static constexpr auto entries = [] {
            std::array<std::uint8_t, sizeof(Bytes)> made{};
            for (int i = 0; i < size; ++i) made[static_cast<std::size_t>(i)] = static_cast<std::uint8_t>(Entry(i));
            return made;
        }();
        return load<Bytes>(entries.data());
    }

    /// The number of the word that holds byte `Byte` of each word of the result.
    template <int Width, int Byte>
    static constexpr int word_entry(int i) noexcept
    {
        return i % Width == 0 ? Source(i + Byte) / Width : 0;
    }

    template <int Width, int Byte>
    static Bytes words() noexcept
    {
        return table<word_entry<Width, Byte>>();
    }

    template <int Operand, int Crosses>
    static constexpr int part_entry(int i) noexcept
    {
        return Source(i) / size == Operand && Source(i) % size / lane == (i / lane ^ Crosses) ? Source(i) % lane : 0x80;
    }

    /// The bytes that come from one operand, in their own lane or the other.
    template <int Operand, int Crosses>
    static Bytes part(const Bytes& operand) noexcept
    {
        constexpr bool is_used = !is([](int i) { return part_entry<Operand, Crosses>(i) == 0x80 ? Source(i) : -1; });
        if constexpr (is_used) return shuffle_lanes(operand, table<part_entry<Operand, Crosses>>());
        else return Bytes(0);
    }

    static constexpr int bits_from_b() noexcept
    {
        int bits = 0;
        for (int word = 0; word < size / 4; ++word) bits |= Source(4 * word) / size << word;
        return bits;
    }

#if defined(WEFT_AVX512)
    template <int Parity>
    static constexpr int pair_entry(int i) noexcept
    {
        return i % 2 == Parity ? i % lane - Parity + Source(i) % 2 : 0x80;
    }

    /// The even or the odd bytes, each from the pair that holds it.
    template <int Parity>
    static Bytes from_pairs(const Bytes& a, const Bytes& b) noexcept
    {
        return _mm512_shuffle_epi8(_mm512_permutex2var_epi16(a, words<2, Parity>(), b), table<pair_entry<Parity>>());
    }
#endif

#if defined(WEFT_SSE2)
    /// The word for byte `At` and the next, each twice.
    template <int At>
    static __m128 word_pair(const Bytes& a, const Bytes& b) noexcept
    {
        constexpr int picks = Source(At) / 4 % 4 * 0x05 + Source(At + 4) / 4 % 4 * 0x50;
        return _mm_shuffle_ps(_mm_castsi128_ps(Source(At) < size ? a : b),
                              _mm_castsi128_ps(Source(At + 4) < size ? a : b), picks);
    }

    /// The wanted half of each `Word`, as a whole one.
    template <class Word>
    static __m128i halves(const Bytes& value) noexcept
    {
        constexpr int bits = 4 * sizeof(Word);
        return (xsimd::bitwise_cast<Word>(value) << (Source(0) == 0 ? bits : 0)) >> bits;
    }
#endif
};
}  // namespace weft::kernel::inline WEFT_ISA
