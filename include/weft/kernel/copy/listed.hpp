// A tiny copy as a list of offsets, which takes less time than finding its loops would. Prepared plans make these.
#pragma once

#include "weft/kernel/copy/arguments.hpp"
#include "weft/kernel/simd/movers.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <index Bytes>
void move_listed(std::span<const listed_move> moves, byte* to, const byte* from) noexcept
{
    constexpr index piece = smaller(Bytes, vector_bytes);
    WEFT_UNROLL(4)
    for (const listed_move next : moves)
        unrolled<Bytes / piece>([&](std::size_t i) {
            const index done = static_cast<index>(i) * piece;
            move_exactly<piece>::move(to + next.to + done, displaced(from, next.from + done), piece);
        });
}

/// A template, so that only a file which prepares a plan compiles the loops.
template <index One = 1>
list_mover mover_of(index bytes) noexcept
{
    if constexpr (One < cache_line)
        if (bytes > One) return mover_of<2 * One>(bytes);
    return move_listed<One>;
}
}  // namespace weft::kernel::inline WEFT_ISA
