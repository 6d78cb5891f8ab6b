// A pipeline reduces more terms than a tile can hold in two steps: first by blocks, and then those.
#pragma once

#include "weft/infer/slice.hpp"
#include "weft/pipeline/joins.hpp"
#include "weft/pipeline/whole.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Runs of `size` elements along `axis`, each with all of the reduced axes after it.
struct reduced_blocks
{
    std::size_t axis = 0;
    index size = 0;  ///< 0 if the reduction is better done at once
};

/// A tile must hold every term of a few neighbouring results. Tensors in memory need no tiles.
template <class = on_demand>
reduced_blocks blocks_for(const edge& x, axis_set axes)
{
    namespace tuning = kernel::tuning;
    if (element_count(x.shape()) == 0) return {};
    index terms = 1;
    index row = x.width();  // the bytes of the kept axes that lie inside a reduced one
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
    {
        if (axes.has(axis)) terms *= x.shape()[axis];
        else if (terms > 1) row *= x.shape()[axis];
    }
    const bool fits = terms <= tuning::pipeline_buffers / 2 / smaller(row, tuning::near_step);
    if (fits || x.from->inputs.empty() || x.rank() == max_rank) return {};

    // Blocks grow until their results are few enough to store.
    const index most = larger(tuning::pipeline_tile / 2 / x.width(), 1);
    index size =
        clamped(element_count(x.shape()) / most, tuning::pipeline_tile / 2 / smaller(row, tuning::run_cost), most);
    for (std::size_t axis = x.rank(); axis-- > 0;)
    {
        if (!axes.has(axis)) continue;
        if (x.shape()[axis] > size) return {axis, size};
        size /= x.shape()[axis];
    }
    return {};
}

/// One result for each block, along the blocks' axis. `reduce` keeps its axes, and has its stage stored.
template <class = on_demand>
WEFT_NOINLINE edge block_results(checker& check, const edge& x, axis_set axes, reduced_blocks blocks,
                                 function_ref<edge(const edge&, axis_set)> reduce)
{
    const std::size_t axis = blocks.axis;
    const index count = x.shape()[axis] / blocks.size;
    axis_set inner;
    axis_set shifted;  // the same, once the axis has been split in two
    for (std::size_t next = axis; next < x.rank(); ++next)
        if (axes.has(next)) inner.add(next), shifted.add(next + 1);
    const auto split = [&](layout all) {
        all.shape.insert(all.shape.begin() + axis + 1, blocks.size);
        all.strides.insert(all.strides.begin() + axis + 1, all.strides[axis]);
        all.narrow(axis, 0, count, blocks.size);
        return all;
    };
    edge full =
        viewed_by(reduce(viewed_by(x, split), shifted), [&](const layout& all) { return without_axis(all, axis + 1); });
    const index rest = x.shape()[axis] - count * blocks.size;
    if (rest == 0) return full;
    return joined_edges(check, {full, reduce(narrowed(x, axis, count * blocks.size, rest), inner)}, axis, nullptr);
}

/// The place of the best element, from the number of the best block and the best place within each.
template <class Place>
edge best_place(checker& check, const edge& best, const edge& places, reduced_blocks blocks)
{
    const auto pick = [blocks](destination out, std::span<strided> inputs, bool /*is_dry*/) {
        checker running{"argmax"};
        const strided boxes[] = {out(running, shape_of(inputs[0])), inputs[0], inputs[1].part(blocks.axis, 0, 1)};
        kernel::walk(kernel::loops_of(boxes), {boxes[0].origin, boxes[1].origin, boxes[2].origin},
                     [&](std::array<std::byte*, 3> found) {
                         const Place block = *reinterpret_cast<const Place*>(found[1]);
                         const Place within =
                             *reinterpret_cast<const Place*>(found[2] + block * inputs[1].axes[blocks.axis].stride);
                         *reinterpret_cast<Place*>(found[0]) = block * blocks.size + within;
                     });
    };
    return detail::whole_edge(check, best.shape(), width_of<Place>, {best, places}, pick);
}
}  // namespace weft::detail::inline WEFT_ISA
