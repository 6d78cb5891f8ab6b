// What the scans' entry points take besides boxes.
#pragma once

#include "weft/core/options.hpp"
#include "weft/kernel/box/strided.hpp"

namespace weft::kernel
{
/// Is told how many elements are not zero. It may then call `write`, once, with an int64 box of shape [rank, count].
using position_receiver = function_ref<void(index count, function_ref<void(const strided&)> write)>;
}  // namespace weft::kernel
