// The maths functions, for the layers above: entry points, and without the compiled library their source.
#pragma once

#include "weft/kernel/math/api.hpp"

#if defined(WEFT_HEADER_ONLY)
WEFT_BEGIN_KERNELS
#include "weft/kernel/math/math.hpp"
WEFT_END_KERNELS
#endif
