// The entry points of the assembly kernels.
#pragma once

#include "weft/infer/pad.hpp"
#include "weft/kernel/entry.hpp"

namespace weft::kernel
{
WEFT_ENTRY(concatenate, void(const strided& to, part_list part_at, std::size_t count, std::size_t axis))
WEFT_ENTRY(roll, void(const strided& to, const strided& from, const dims& offsets))
WEFT_ENTRY(pad,
           void(const strided& to, const strided& from, const detail::padding& plan, pad_mode mode, const void* value))
}  // namespace weft::kernel
