// The front of the patch kernels, between an image and its blocks as columns.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/patch/one_copy.hpp"
#include "weft/kernel/patch/phase_stencils.hpp"
#include "weft/kernel/patch/summed_tiles.hpp"
#include "weft/kernel/patch/tap_by_tap.hpp"

namespace weft::kernel::inline WEFT_ISA
{
enum class unfold_strategy : std::uint8_t
{
    tap_by_tap,
    one_copy
};

inline unfold_strategy choose(const window_geometry& windows, steering<unfold_strategy> steer) noexcept
{
    // Where blocks lie side by side, a tap reads one element of each cache line, and one copy is a transpose.
    const window_axis& last = windows.back();
    const bool pays = last.dilation == 1 && last.stride >= last.kernel;
    return steer.picks(unfold_strategy::one_copy, pays) && can_unfold_at_once(windows) ? unfold_strategy::one_copy
                                                                                       : unfold_strategy::tap_by_tap;
}

inline unfold_strategy im2col_by(steering<unfold_strategy> steer, const strided& columns, const strided& image,
                                 const window_geometry& windows)
{
    const tap_columns parts(columns, image.axes[1].extent, windows);
    const unfold_strategy chosen = choose(windows, steer);
    if (chosen == unfold_strategy::one_copy) unfold_at_once(parts, image, windows);
    else unfold_tap_by_tap(parts, image, windows);
    return chosen;
}

inline void im2col(const strided& columns, const strided& image, const window_geometry& windows)
{
    im2col_by({}, columns, image, windows);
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

enum class fold_strategy : std::uint8_t
{
    summed_tiles,
    stencils
};

inline fold_strategy choose(const strided& image, const tap_columns& columns, const window_geometry& windows,
                            steering<fold_strategy> steer) noexcept
{
    const bool pays = image.axes[0].extent * image.axes[1].extent >= tuning::stencil_planes;
    return steer.picks(fold_strategy::stencils, pays) && stencils_fit(columns, windows) ? fold_strategy::stencils
                                                                                        : fold_strategy::summed_tiles;
}

/// `by_stencil` is null if the element type or the instruction set has no such kernel.
[[gnu::noinline]] inline fold_strategy sum_columns(steering<fold_strategy> steer, const strided& image,
                                                   const strided& columns, const window_geometry& windows,
                                                   const summation& op, stencil_kernel by_stencil)
{
    if (columns.count() == 0) return zero(image), fold_strategy::summed_tiles;
    const scratch off_the_stack(room_for<tap_columns>() + room_for<strided>(2));
    byte* place = off_the_stack.data();
    auto& parts = emplace<tap_columns>(place, columns, image.axes[1].extent, windows);
    const std::span<strided, 2> boxes(carve<strided>(place, 2), 2);
    boxes[0] = image;
    boxes[1] = parts.first;
    join_planes(boxes);
    parts.first = boxes[1];
    if constexpr (has_masked_moves)
        if (by_stencil != nullptr && choose(boxes[0], parts, windows, steer) == fold_strategy::stencils)
            return sum_by_stencils(boxes[0], parts, windows, by_stencil), fold_strategy::stencils;
    sum_in_tiles(boxes[0], parts, windows, op);
    return fold_strategy::summed_tiles;
}

template <class T>
fold_strategy col2im_by(steering<fold_strategy> steer, const strided& image, const strided& columns,
                        const window_geometry& windows)
{
    using number = decltype(summed_as<T>());
    using working = std::conditional_t<detail::half<T>, float, T>;
    stencil_kernel by_stencil = nullptr;
    if constexpr (has_masked_moves && !detail::half<T>) by_stencil = sum_taps<number>;
    return sum_columns(steer, image, columns, windows,
                       {width_of<working>, add_rows<number>, conversion<working, T>(), conversion<T, working>()},
                       by_stencil);
}

template <class T>
void col2im(const strided& image, const strided& columns, const window_geometry& windows)
{
    col2im_by<T>({}, image, columns, windows);
}
}  // namespace weft::kernel::inline WEFT_ISA
