// Gives the names of api.hpp a meaning: each family's own function, or with WEFT_COMPILED the library's.
#pragma once

#include "weft/kernel/api.hpp"

#if defined(WEFT_COMPILED) && !defined(WEFT_INSIDE_LIBRARY)
#include "weft/kernel/compiled/calls.hpp"
#else
// g++ 12's own AVX-512 header passes undefined vectors on purpose, and then warns wherever they are inlined.
#if defined(WEFT_AVX512)
WEFT_IGNORE_UNINITIALIZED
#endif
#include "weft/kernel/assemble/assemble.hpp"
#include "weft/kernel/copy/listed.hpp"
#include "weft/kernel/copy/overlapping.hpp"
#include "weft/kernel/index/index.hpp"
#include "weft/kernel/map/map.hpp"
#include "weft/kernel/math/math.hpp"
#include "weft/kernel/patch/patch.hpp"
#include "weft/kernel/pool/pool.hpp"
#include "weft/kernel/rank/rank.hpp"
#include "weft/kernel/reduce/reduce.hpp"
#include "weft/kernel/resize/resize.hpp"
#include "weft/kernel/scan/cumsum.hpp"
#include "weft/kernel/scan/nonzero.hpp"
#if defined(WEFT_AVX512)
WEFT_STOP_IGNORING
#endif
#endif
