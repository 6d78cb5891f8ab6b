// Random arguments that more than one driver or property test needs.
#pragma once

#include <weft/core/options.hpp>

#include "support/trial.hpp"

namespace support
{
/// The shapes and dimension numbers of a gather, or of the scatter that undoes it.
struct indexing
{
    dims operand;
    dims indices;
    dims windows;  ///< the gather's result, or the scatter's updates
    weft::gather_dims numbers;

    /// For each entry of an index vector, how many starts keep the window inside.
    dims starts;
    std::size_t vector_axis = 0;
};

indexing random_indexing(trial& t, const element& type);
weft::scatter_dims mirrored(const weft::gather_dims& numbers);

/// The shape of an operand, and of indices for `take` or `put` on `axis`.
struct lookup
{
    dims operand;
    dims indices;
    dims windows;
    std::size_t axis = 0;  ///< for the _nd forms, the number of batch axes
};

lookup random_take(trial& t, const element& type);
lookup random_along_axis(trial& t, const element& type, bool reading);
lookup random_nd(trial& t, const element& type, bool batched);

weft::bounds random_bounds(trial& t);

/// Whether some indices should point outside: often if `bounds` allows it, and seldom if not.
bool should_stray(trial& t, weft::bounds bounds);

/// A shape that broadcasts to `shape`.
dims narrowed(choices& source, const dims& shape);

/// [N, C, spatial...] with one to four spatial axes.
dims random_image(trial& t, const element& type, i64 growth = 1);

weft::pool_options random_pool(trial& t, const dims& image);

/// Blocks of at most `most_taps` elements.
weft::patch_options random_patches(trial& t, const dims& image, i64 most_taps);
}  // namespace support
