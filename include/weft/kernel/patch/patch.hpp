// The front of the patch kernels, between an image and its blocks as columns.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/patch/api.hpp"
#include "weft/kernel/patch/phase_stencils.hpp"
#include "weft/kernel/patch/summed_tiles.hpp"
#include "weft/kernel/patch/tap_by_tap.hpp"
#include "weft/kernel/patch/window_view.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline unfold_strategy choose(const strided& image, const window_geometry& windows) noexcept
{
    using enum unfold_strategy;
    if (!has_window_view(windows)) return tap_by_tap;
    if (!is_padded(windows)) return picks(one_copy) ? one_copy : tap_by_tap;

    // Padding whole planes is wasted on blocks that read little of them.
    const double plane = padded_plane_bytes(windows, image.width);
    auto read = static_cast<double>(image.width);
    for (const window_axis& axis : windows)
        read *= static_cast<double>(axis.kernel) * static_cast<double>(axis.outputs);
    const index buffer = image.bytes() <= tuning::unplanned_bytes ? tuning::small_job_buffer : tuning::largest_buffer;
    const bool fits = image.count() > 0 && plane <= static_cast<double>(buffer);
    return picks(one_copy, plane <= 2 * read) && fits ? one_copy : tap_by_tap;
}

WEFT_KERNEL void im2col(const strided& columns, const strided& image, const window_geometry& windows)
{
    const unfold_strategy chosen = taken(choose(image, windows));
    const patch_job job(columns, image, windows);
    if (chosen == unfold_strategy::tap_by_tap) unfold_tap_by_tap(job.parts, job.image, windows);
    else if (is_padded(windows)) unfold_padded_planes(job.parts, job.image, windows);
    else unfold_at_once(job.parts, job.image, windows);
}

/// Integers wrap, and complex numbers are pairs of reals.
template <class T>
auto summed_as() noexcept
{
    if constexpr (detail::half<T>) return float{};
    else if constexpr (detail::complex<T>) return typename T::value_type{};
    else if constexpr (std::is_integral_v<T>) return unsigned_of<width_of<T>>{};
    else return T{};
}

inline fold_strategy choose(const patch_job& job, const window_geometry& windows, bool has_stencils) noexcept
{
    using enum fold_strategy;
    if (picks(one_copy) && can_fold_at_once(windows)) return one_copy;
    const index planes = job.image.axes[0].extent * job.image.axes[1].extent;
    const bool pays = planes >= tuning::stencil_planes;
    return picks(stencils, pays) && has_stencils && stencils_fit(job.parts, windows) ? stencils : summed_tiles;
}

/// `by_stencil` is null if the element type or the instruction set has no such kernel.
WEFT_NOINLINE inline void sum_columns(const strided& image, const strided& columns, const window_geometry& windows,
                                      const summation& op, stencil_kernel by_stencil)
{
    if (columns.count() == 0) return zero(image);
    const scratch off_the_stack(room_for<patch_job>());
    byte* place = off_the_stack.data();
    auto& job = emplace<patch_job>(place, columns, image, windows);
    const fold_strategy chosen = taken(choose(job, windows, by_stencil != nullptr));
    if (chosen == fold_strategy::one_copy) fold_at_once(job.image, job.parts, windows);
    else if (chosen == fold_strategy::summed_tiles) sum_in_tiles(job.image, job.parts, windows, op);
    else if constexpr (has_masked_moves) sum_by_stencils(job.image, job.parts, windows, by_stencil);
}

template <class T>
void col2im(const strided& image, const strided& columns, const window_geometry& windows)
{
    using number = decltype(summed_as<T>());
    using working = std::conditional_t<detail::half<T>, float, T>;
    stencil_kernel by_stencil = nullptr;
    if constexpr (has_masked_moves && !detail::half<T>) by_stencil = sum_taps<number>;
    sum_columns(image, columns, windows,
                {width_of<working>, add_rows<number>, conversion<working, T>(), conversion<T, working>()}, by_stencil);
}
}  // namespace weft::kernel::inline WEFT_ISA
