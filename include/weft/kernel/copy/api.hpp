// The entry points of the copy engine.
#pragma once

#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/box/overlap.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
/// Offsets in bytes.
struct listed_move
{
    std::int32_t to;
    std::int32_t from;
};

using list_mover = void (*)(std::span<const listed_move> moves, byte* to, const byte* from);

/// Copies between boxes of equal shape, which may be empty.
WEFT_ENTRY(copy, void(const strided& to, const strided& from))
WEFT_ENTRY(bind_copy, bound_kernel(const strided& to, const strided& from, state_memory memory))

/// Sets every byte of the elements to 0.
WEFT_ENTRY(zero, void(const strided& to))

/// Copies `boxes[1]` to `boxes[0]` as if it had been read first. It may rearrange them.
WEFT_ENTRY(copy_overlapping, void(std::span<strided, 2> boxes))

/// Whether two elements of a box share an address.
WEFT_ENTRY(has_collisions, bool(const strided& box))

/// Points `source` at a copy of itself in `memory`, which has room for its distinct elements.
WEFT_ENTRY(detach, void(strided& source, byte* memory))

/// For moves of `bytes` each, which is a power of two of up to a cache line.
WEFT_TYPED_ENTRY(mover_of, std::is_void_v<T>, list_mover(index bytes))
}  // namespace weft::kernel
