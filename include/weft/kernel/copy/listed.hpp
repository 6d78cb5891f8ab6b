// A tiny copy as a list of offsets, which takes less time than finding its loops would. Prepared plans make these.
#pragma once

#include "weft/kernel/copy/api.hpp"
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

template <class Void>
list_mover mover_of(index bytes)
{
    constexpr index one = std::is_void_v<Void> ? 1 : 0;  // dependent, so that only a caller compiles the loops
    constexpr list_mover by_size[] = {move_listed<one>,     move_listed<2 * one>,  move_listed<4 * one>,
                                      move_listed<8 * one>, move_listed<16 * one>, move_listed<32 * one>,
                                      move_listed<64 * one>};
    return by_size[std::countr_zero(static_cast<unsigned>(bytes))];
}
}  // namespace weft::kernel::inline WEFT_ISA
