// The entry points of the assembly kernels.
#pragma once

#include "weft/infer/pad.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
WEFT_ENTRY(concatenate, void(const strided& to, part_list part_at, std::size_t count, std::size_t axis))

/// Each axis of `to` is a whole number of times as long as that of `from`. The copies follow each other, or with
/// `adjacent` each element is next to its own.
WEFT_ENTRY(replicate, void(const strided& to, const strided& from, bool adjacent))

WEFT_ENTRY(roll, void(const strided& to, const strided& from, const dims& offsets))
WEFT_ENTRY(pad,
           void(const strided& to, const strided& from, const detail::padding& plan, pad_mode mode, const void* value))
}  // namespace weft::kernel
