// Reading a condition 64 entries at a time.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/index/arguments.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Entries `first` to `first + 63`, as far as they lie before `end`.
inline std::uint64_t bits_at(const condition& keep, index first, index end) noexcept
{
    if (keep.step == 1 && end - first >= 64) return nonzero_bytes(keep.origin + first);
    std::uint64_t bits = 0;
    for (index i = 0; i < smaller(end - first, 64); ++i)
        bits |= static_cast<std::uint64_t>(keep.origin[(first + i) * keep.step] != byte{}) << i;
    return bits;
}

WEFT_KERNEL index count_true(const condition& keep, index first, index end) noexcept
{
    if (keep.step == 0) return first < end && *keep.origin != byte{} ? end - first : 0;
    index kept = 0;
    for (; first < end; first += 64) kept += std::popcount(bits_at(keep, first, end));
    return kept;
}
}  // namespace weft::kernel::inline WEFT_ISA
