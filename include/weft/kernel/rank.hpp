// Ranking, sorting and searching, for the layers above: entry points, and without the compiled library their source.
#pragma once

#include "weft/kernel/map.hpp"
#include "weft/kernel/rank/api.hpp"

#if defined(WEFT_HEADER_ONLY)
WEFT_BEGIN_KERNELS
#include "weft/kernel/rank/rank.hpp"
WEFT_END_KERNELS
#endif
