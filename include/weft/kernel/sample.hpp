// Sampling at computed places, for the layers above: entry points, and without the compiled library their source.
#pragma once

#include "weft/kernel/copy.hpp"
#include "weft/kernel/sample/api.hpp"

#if defined(WEFT_HEADER_ONLY)
WEFT_BEGIN_KERNELS
#include "weft/kernel/sample/sample.hpp"
WEFT_END_KERNELS
#endif
