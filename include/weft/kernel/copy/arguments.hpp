// What the entry points of the copy engine take besides boxes.
#pragma once

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel
{
/// Offsets in bytes.
struct listed_move
{
    std::int32_t to;
    std::int32_t from;
};

using list_mover = void (*)(std::span<const listed_move> moves, byte* to, const byte* from);
}  // namespace weft::kernel
