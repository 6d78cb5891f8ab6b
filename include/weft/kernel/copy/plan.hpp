// The copy engine as the other families use it, on their own thread. They see none of its strategies.
#pragma once

#include "weft/kernel/copy/api.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The length of a `filler`, which is one element repeated. With one, a copy may overwrite the gaps between
/// neighbouring target elements with it.
inline constexpr index filler_bytes = cache_line;

/// How to copy one layout to another, worked out once and run at any number of places.
class copy_plan
{
public:
    copy_plan() noexcept {}  // `= default` would let {} zero the tables

    void plan(const strided& to, const strided& from, const byte* filler = nullptr) noexcept;
    void run(byte* to, byte* from) const noexcept;

private:
    alignas(index) byte state_[vector_bytes < cache_line ? 4224 : 5760];  ///< a `planned_copy`
};

/// Copies `from` to `to` on this thread. They have equal shapes and share no element.
void copy_here(const strided& to, const strided& from, const byte* filler = nullptr) noexcept;
}  // namespace weft::kernel::inline WEFT_ISA
