// Compressing contiguous slices of 4 or 8 bytes, a vector at a time.
#pragma once

#include "weft/kernel/index/conditions.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// For each set of the `Width`-byte words in a lane, the byte shuffle that moves them to its front.
template <std::size_t Width>
inline constexpr auto packing_tables = [] {
    std::array<std::array<std::uint8_t, lane_bytes>, std::size_t{1} << (lane_bytes / Width)> tables{};
    for (std::size_t kept = 0; kept < tables.size(); ++kept)
        for (std::size_t from = 0, to = 0; from < lane_bytes; ++from)
            if (((kept >> (from / Width)) & 1U) != 0) tables[kept][to++] = static_cast<std::uint8_t>(from);
    return tables;
}();

/// The words whose bit is set in `kept`, moved to the front. AVX-512 has an instruction for it; others take a table.
template <class Word>
WEFT_INLINE inline auto kept_words(const byte* from, std::uint64_t kept) noexcept
{
    if constexpr (has_masked_moves)
        return xsimd::compress(load<batch<Word>>(from), xsimd::batch_bool<Word, arch>::from_mask(kept));
    else
    {
        using bytes = byte_shuffle::bytes;
        return byte_shuffle::merge(bytes(0), load<bytes>(from), load<bytes>(packing_tables<sizeof(Word)>[kept].data()),
                                   0);
    }
}

/// Packs the kept elements of contiguous memory, while `to` has room for whole vectors. Advances `first`, and returns
/// how many it kept.
template <class Word>
index pack_vectors(byte* to, index room, const byte* from, const condition& keep, index& first, index end) noexcept
{
    constexpr index lanes = (has_masked_moves ? vector_bytes : lane_bytes) / width_of<Word>;
    index kept = 0;
    for (; first + 64 <= end && kept + 64 <= room; first += 64)
    {
        std::uint64_t bits = bits_at(keep, first, end);
        const byte* const source = from + first * width_of<Word>;
        WEFT_UNROLL(4)
        for (index i = 0; i < 64; i += lanes, bits >>= lanes)
        {
            const std::uint64_t part = bits & low_bits(lanes);
            store_at(to + kept * width_of<Word>, kept_words<Word>(source + i * width_of<Word>, part));
            kept += std::popcount(part);
        }
    }
    return kept;
}

/// `to` has at least one slice.
inline bool can_pack_words(const strided& to, const strided& from, std::size_t axis) noexcept
{
    const index slice = to.bytes() / to.axes[axis].extent;
    return byte_shuffle::moves_bytes && (slice == 4 || slice == 8) && to.is_packed() && from.is_packed()
           && to.axes[axis].stride == slice;
}
}  // namespace weft::kernel::inline WEFT_ISA
