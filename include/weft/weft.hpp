// All of weft but the optional headers in interop/.
#pragma once

// xtensor and xsimd do not compile with these macros of windows.h, so they are set aside until the end.
#if defined(min) && defined(max)
#define WEFT_HIDES_MIN_MAX
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#endif

#include "weft/core/dtype.hpp"
#include "weft/core/executor.hpp"
#include "weft/core/version.hpp"
#include "weft/infer/pool_cost.hpp"
#include "weft/infer/pool_partition.hpp"
#include "weft/ops/adaptive_pool.hpp"
#include "weft/ops/broadcast.hpp"
#include "weft/ops/compress.hpp"
#include "weft/ops/concatenate.hpp"
#include "weft/ops/cumsum.hpp"
#include "weft/ops/depth.hpp"
#include "weft/ops/dynamic_slice.hpp"
#include "weft/ops/elementwise.hpp"
#include "weft/ops/filter.hpp"
#include "weft/ops/gather.hpp"
#include "weft/ops/map_tiles.hpp"
#include "weft/ops/nms.hpp"
#include "weft/ops/nonzero.hpp"
#include "weft/ops/pad.hpp"
#include "weft/ops/patches.hpp"
#include "weft/ops/permute.hpp"
#include "weft/ops/pool.hpp"
#include "weft/ops/reduce.hpp"
#include "weft/ops/repeat.hpp"
#include "weft/ops/reshape.hpp"
#include "weft/ops/resize.hpp"
#include "weft/ops/roi_align.hpp"
#include "weft/ops/roll.hpp"
#include "weft/ops/scatter.hpp"
#include "weft/ops/slice.hpp"
#include "weft/ops/sort.hpp"
#include "weft/ops/statistics.hpp"
#include "weft/ops/top_k.hpp"
#include "weft/ops/unpool.hpp"
#include "weft/ops/warp.hpp"
#include "weft/ops/yuv.hpp"
#include "weft/pipeline/explain.hpp"
#include "weft/pipeline/plan/prepare.hpp"

#if defined(WEFT_HIDES_MIN_MAX)
#pragma pop_macro("min")
#pragma pop_macro("max")
#endif
