// The entry points of ranking, sorting and searching.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// k is the targets' extent along `axis`. Without `greatest` this is bottom_k.
WEFT_TYPED_ENTRY(top_k, detail::real<T>,
                 void(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest))

/// `out` may be one of the source's boxes.
WEFT_TYPED_ENTRY(sort, detail::real<T>, void(const strided& out, const source& x, std::size_t axis, bool descends))
WEFT_TYPED_ENTRY(argsort, detail::real<T>, void(const strided& out, const source& x, std::size_t axis, bool descends))

/// The table has one axis, or all but the last of the values'. It may be empty.
WEFT_TYPED_ENTRY(searchsorted, detail::real<T>,
                 void(const strided& out, const strided& table, const strided& values, bool goes_right))
}  // namespace weft::kernel
