// Shuffles by a table made at run time, which xsimd spends several instructions on.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// In each lane, the bytes that `table` names, and 0 where it holds 0x80. Without `byte_shuffle::moves_bytes`, a table
/// can only keep a byte in its place.
template <class Bytes>
WEFT_INLINE inline Bytes shuffle_lanes(const Bytes& source, const Bytes& table) noexcept
{
#if defined(WEFT_AVX2)
    if constexpr (sizeof(Bytes) == lane_bytes) return _mm_shuffle_epi8(source, table);
    else return _mm256_shuffle_epi8(source, table);
#elif defined(WEFT_SSSE3)
    return _mm_shuffle_epi8(source, table);
#elif defined(WEFT_NEON)
    return vqtbl1q_u8(source, table);
#else
    return xsimd::select(table == Bytes(0x80), Bytes(0), source);
#endif
}

/// `merge` replaces the bytes of `so_far` that `places` marks by the bytes
/// of `source` that `table` names. In a table, the unmarked places hold 0x80.
#if defined(WEFT_VBMI)
struct byte_shuffle
{
    using bytes = byte_batch<>;
    static constexpr bool is_masked = true;
    static constexpr bool moves_bytes = true;

    static bytes read(const byte* from, std::uint64_t wanted) noexcept { return _mm512_maskz_loadu_epi8(wanted, from); }
    static bytes read_half(const byte* from, std::uint64_t wanted) noexcept
    {
        return _mm512_castsi256_si512(_mm256_maskz_loadu_epi8(static_cast<std::uint32_t>(wanted), from));
    }
    static void write(byte* to, bytes value, std::uint64_t wanted) noexcept
    {
        _mm512_mask_storeu_epi8(to, wanted, value);
    }

    static bytes merge(bytes so_far, bytes source, bytes table, std::uint64_t places) noexcept
    {
        return _mm512_mask_permutexvar_epi8(so_far, places, table, source);
    }
};
#else
struct byte_shuffle
{
    using bytes = byte_batch<lane_arch>;
    static constexpr bool is_masked = false;
#if defined(WEFT_SSSE3) || defined(WEFT_NEON)
    static constexpr bool moves_bytes = true;
#else
    static constexpr bool moves_bytes = false;
#endif

    static bytes read(const byte* from, std::uint64_t /*wanted*/) noexcept { return load<bytes>(from); }
    static bytes read_half(const byte* from, std::uint64_t wanted) noexcept { return read(from, wanted); }
    static void write(byte* to, bytes value, std::uint64_t /*wanted*/) noexcept { store_at(to, value); }

    /// The marked bytes of `so_far` are 0.
    static bytes merge(bytes so_far, bytes source, bytes table, std::uint64_t /*places*/) noexcept
    {
        return so_far | shuffle_lanes(source, table);
    }
};
#endif
}  // namespace weft::kernel::inline WEFT_ISA
