// How a reduction is cut up. The kept axes are cut into tiles of results, and the reduced axes into leaves of a tree
// of partial results. A strategy says how to reduce one leaf of one tile.
#pragma once

#include "weft/kernel/box/axis_pieces.hpp"
#include "weft/kernel/reduce/job.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
using reduce_piece = axis_pieces::piece;

/// The thread count has no say in it, so the tree of partial results is always the same.
struct reduce_plan
{
    reduce_strategy strategy = reduce_strategy::staged_along;
    axis_pieces tiles;
    axis_pieces leaves;
    index fold = 1;  ///< how many narrow rows a loop across rows takes as one

    index leaf_elements() const noexcept { return tiles.most_elements() * leaves.most_elements(); }

    bool runs_along() const noexcept
    {
        using enum reduce_strategy;
        return strategy == along_rows || strategy == short_rows || strategy == staged_along;
    }

    bool is_staged() const noexcept
    {
        return strategy == reduce_strategy::staged_along || strategy == reduce_strategy::staged_across;
    }
};

/// The most results in a tile.
inline index most_results(const reduce_kernels& op) noexcept
{
    return tuning::reduced_strip / larger(op.width, op.total_width / 2);
}
}  // namespace weft::kernel::inline WEFT_ISA
