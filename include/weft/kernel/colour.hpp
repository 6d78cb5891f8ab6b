// Converting colours, for the layers above: entry points, and without the compiled library their source.
#pragma once

#include "weft/kernel/colour/api.hpp"
#include "weft/kernel/copy.hpp"

#if defined(WEFT_HEADER_ONLY)
WEFT_BEGIN_KERNELS
#include "weft/kernel/colour/colour.hpp"
WEFT_END_KERNELS
#endif
