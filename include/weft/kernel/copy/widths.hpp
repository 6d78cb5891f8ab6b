// The copy engine's kernels for each width of element.
//
// Runs that are contiguous on both sides count as wide elements, so a type reaches every multiple of its own width.
// Most kernels are for widths that are no multiple of 4, which floats never reach. Header-only, those are therefore
// compiled only by a file that has such a type, and its boxes bring them along as `narrow_kernels`.
#pragma once

#include "weft/kernel/copy/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct tile_mover;

struct width_kernels
{
    copy_kernel (*elements)(index width) noexcept;
    copy_kernel (*unplanned)(const copy_loops& loops, index bytes) noexcept;
    copy_kernel (*fill)(index width) noexcept;
    copy_kernel (*reversal)(index width) noexcept;
    copy_kernel (*channels)(bool merges, index width, index channels) noexcept;
    tile_mover (*tiles)(index width, index rows, index columns, bool has_blocks) noexcept;
};

/// Those for a copy between two boxes, or null if their elements are narrow and neither has brought any.
const width_kernels* kernels_for(const strided& to, const strided& from) noexcept;

/// `kernel_of<Width>()` for a `width` of 1, 2, 4 or 8 that is at least `Least`.
template <index Least, class KernelOf>
auto for_lane_width(index width, const KernelOf& kernel_of) noexcept
{
    if constexpr (Least < 8)
        if (width > Least) return for_lane_width<2 * Least>(width, kernel_of);
    return kernel_of.template operator()<Least>();
}
}  // namespace weft::kernel::inline WEFT_ISA
