// The front of the patch kernels, between an image and its blocks as columns.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/patch/one_copy.hpp"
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

template <class T>
void col2im(const strided& image, const strided& columns, const window_geometry& windows)
{
    using working = std::conditional_t<detail::half<T>, float, T>;
    sum_columns(
        image, columns, windows,
        {width_of<working>, add_rows<decltype(summed_as<T>())>, conversion<working, T>(), conversion<T, working>()});
}
}  // namespace weft::kernel::inline WEFT_ISA
