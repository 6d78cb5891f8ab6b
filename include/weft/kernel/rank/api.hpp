// The entry point of top_k and bottom_k.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// k is the targets' extent along `axis`. Without `greatest` this is bottom_k.
WEFT_TYPED_ENTRY(top_k, detail::real<T>,
                 void(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest))
}  // namespace weft::kernel
