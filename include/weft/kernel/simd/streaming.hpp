// Stores that go round the caches. They save reading each line of a target that is too large to stay there.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Copies the whole cache lines of the target in that way, and its ends as usual.
inline void stream_bytes(byte* to, const byte* from, index bytes) noexcept
{
    index at = 0;
#if defined(WEFT_SSE2)
    at = smaller(static_cast<index>((0 - reinterpret_cast<std::uintptr_t>(to)) % cache_line), bytes);
    if (at > 0) std::memcpy(to, from, static_cast<std::size_t>(at));
    for (; at + cache_line <= bytes; at += cache_line)
        unrolled<cache_line / lane_bytes>([&](std::size_t i) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + at) + i,
                             load<byte_batch<lane_arch>>(from + at + i * lane_bytes));
        });
#endif
    if (at < bytes) std::memcpy(to + at, from + at, static_cast<std::size_t>(bytes - at));
}

/// Must follow them, before another thread may read the target.
inline void finish_streaming() noexcept
{
#if defined(WEFT_SSE2)
    _mm_sfence();
#endif
}
}  // namespace weft::kernel::inline WEFT_ISA
