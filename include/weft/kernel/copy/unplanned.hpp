// Copies so small that they are over before a plan could be made. The axes are taken as they come.
#pragma once

#include "weft/kernel/copy/fill.hpp"
#include "weft/kernel/copy/reverse.hpp"
#include "weft/kernel/copy/transposed_blocks.hpp"
#include "weft/kernel/simd/movers.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class Mover>
struct copy_few
{
    static void run(const copy_loops& loops, byte* to, const byte* from) noexcept
    {
        // The longer loop over single elements goes inside.
        const bool swaps = Mover::exact_bytes != 0 && loops.inner.extent < loops.rows.extent;
        const auto [rows, row_steps] = swaps ? loops.inner : loops.rows;
        const auto [count, steps] = swaps ? loops.rows : loops.inner;
        const index width = loops.width;
        for (index row = rows; row > 0; --row)
        {
            byte* target = std::exchange(to, displaced(to, row_steps[0]));
            const byte* source = std::exchange(from, displaced(from, row_steps[1]));
            const auto move_next = [&, to_step = steps[0], from_step = steps[1]](std::size_t = 0) {
                move_inline<Mover>(std::exchange(target, displaced(target, to_step)),
                                   std::exchange(source, displaced(source, from_step)), width);
            };
            index left = count;
            if constexpr (Mover::exact_bytes != 0)
                for (; left >= 4; left -= 4) unrolled<4>(move_next);
            for (; left > 0; --left) move_next();
        }
    }
};

/// A kernel that needs no tables and writes whole vectors, if one takes these loops as they are.
template <index Least>
WEFT_INLINE inline copy_kernel vector_kernel(const copy_loops& loops) noexcept
{
    const auto& [rows, inner, width] = loops;
    const index row_bytes = inner.extent * width;
    if (!fits_a_lane(width) || inner.step[0] != width || row_bytes < lane_bytes) return nullptr;
    if (inner.step[1] == 0) return fill_kernel<Least>(width);
    if (inner.step[1] == -width && row_bytes >= vector_bytes) return reversal_kernel<Least>(width);
    if (rows.step[1] != width || rows.extent * width < lane_bytes) return nullptr;
    return row_bytes >= vector_bytes ? transposer_for<Least, arch>(width) : transposer_for<Least, lane_arch>(width);
}

/// The kernel for a copy of so many `bytes` in all, or null if that would take too many separate moves.
template <index Least>
copy_kernel unplanned_kernel(const copy_loops& loops, index bytes) noexcept
{
    if (const copy_kernel kernel = vector_kernel<Least>(loops)) return kernel;
    return bytes > tuning::unplanned_moves * loops.width ? nullptr : kernel_for_width<copy_few, Least>(loops.width);
}

/// Takes the innermost loop from the first `rank` axes: as many of them as both boxes step through as one.
WEFT_INLINE inline loop<2> next_loop(const strided& to, const strided& from, std::size_t& rank) noexcept
{
    index turns = 1;
    index to_step = 0;
    index from_step = 0;
    for (; rank > 0; --rank)
    {
        const index extent = to.axes[rank - 1].extent;
        if (extent == 1) continue;
        if (turns == 1)
        {
            to_step = to.axes[rank - 1].stride;
            from_step = from.axes[rank - 1].stride;
        }
        else if (to.axes[rank - 1].stride != to_step * turns || from.axes[rank - 1].stride != from_step * turns) break;
        turns *= extent;
    }
    return {turns, {to_step, from_step}};
}

/// Runs `kernel` for each element of the first `rank` axes.
WEFT_NOINLINE inline void copy_outer_loops(copy_kernel kernel, const copy_loops& loops, const strided& to,
                                           const strided& from, std::size_t rank) noexcept
{
    nest<2> outer;
    for (std::size_t axis = 0; axis < rank; ++axis)
        add_inner(outer, {to.axes[axis].extent, {to.axes[axis].stride, from.axes[axis].stride}});
    walk(outer, {to.origin, from.origin}, [&](std::array<byte*, 2> at) { kernel(loops, at[0], at[1]); });
}

/// Does the copy if it is small or empty, and returns whether it was.
WEFT_NOINLINE inline bool copy_if_small(const strided& to, const strided& from) noexcept
{
    const index bytes = to.bytes();
    if (bytes == 0 || bytes > tuning::unplanned_bytes || is_forcing()) return bytes == 0;
    std::size_t rank = to.rank();
    index width = to.width;
    loop<2> inner = next_loop(to, from, rank);
    if (inner.step[0] == width && inner.step[1] == width)
    {
        width *= inner.extent;
        inner = next_loop(to, from, rank);
    }
    const copy_loops loops{next_loop(to, from, rank), inner, width};
    const width_kernels* const kernels = kernels_for(to, from);
    const copy_kernel kernel = kernels != nullptr ? kernels->unplanned(loops, bytes) : nullptr;
    if (kernel == nullptr) return false;

    if (rank == 0) kernel(loops, to.origin, from.origin);
    else copy_outer_loops(kernel, loops, to, from, rank);
    return true;
}
}  // namespace weft::kernel::inline WEFT_ISA
