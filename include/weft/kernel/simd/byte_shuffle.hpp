// Shuffles by a table made at run time, which xsimd spends several instructions on.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `merge` replaces the bytes of `so_far` that `places` marks by the bytes
/// of `source` that `table` names. In a table, the unmarked places hold 0x80.
#if defined(WEFT_AVX512) && defined(__AVX512VBMI__)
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
#if defined(__SSSE3__) || defined(__aarch64__)
    static constexpr bool moves_bytes = true;
#else
    static constexpr bool moves_bytes = false;  // a table can only keep a byte in its place
#endif

    static bytes read(const byte* from, std::uint64_t /*wanted*/) noexcept { return load<bytes>(from); }
    static bytes read_half(const byte* from, std::uint64_t wanted) noexcept { return read(from, wanted); }
    static void write(byte* to, bytes value, std::uint64_t /*wanted*/) noexcept { store_at(to, value); }

    /// The marked bytes of `so_far` are 0.
    static bytes merge(bytes so_far, bytes source, bytes table, std::uint64_t /*places*/) noexcept
    {
#if defined(__SSSE3__)
        return so_far | bytes(_mm_shuffle_epi8(source, table));
#elif defined(__aarch64__)
        return so_far | bytes(vqtbl1q_u8(source, table));
#else
        return so_far | xsimd::select(table == bytes(0x80), bytes(0), source);
#endif
    }
};
#endif
}  // namespace weft::kernel::inline WEFT_ISA
