// The entry points of the scans.
#pragma once

#include "weft/core/options.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// `out` may be one of the source's boxes.
WEFT_TYPED_ENTRY(cumsum, numeric<T>,
                 void(const strided& out, const source& x, std::size_t axis, cumsum_options options))
WEFT_TYPED_ENTRY(cumprod, numeric<T>,
                 void(const strided& out, const source& x, std::size_t axis, cumsum_options options))

/// Is told how many elements are not zero. It may then call `write`, once, with an int64 box of shape [rank, count].
using position_receiver = function_ref<void(index count, function_ref<void(const strided&)> write)>;

/// The source is not empty.
WEFT_TYPED_ENTRY(nonzero, numeric<T>, void(const source& x, position_receiver receive))
}  // namespace weft::kernel
