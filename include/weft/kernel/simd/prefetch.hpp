// Asking for cache lines ahead of their use. The addresses need not be valid.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The line that holds the byte `offset` from `base`.
WEFT_INLINE inline void prefetch_line(const void* base, index offset = 0) noexcept
{
    detail::ask_for_line(displaced(base, offset));
}

/// The lines of `bytes` bytes from there on.
WEFT_INLINE inline void prefetch(const void* base, index offset, index bytes) noexcept
{
    for (index at = 0; at < bytes; at += cache_line) prefetch_line(base, offset + at);
}

WEFT_INLINE inline void prefetch_rows(const void* first, index rows, index step, index bytes) noexcept
{
    for (index row = 0; row < rows; ++row) prefetch(first, row * step, bytes);
}
}  // namespace weft::kernel::inline WEFT_ISA
