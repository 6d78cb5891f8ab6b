// Cube roots and hypotenuses that are exact for whole numbers, since a result just below one is truncated to the next.
#pragma once

#include "weft/kernel/math/rounding.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
WEFT_INLINE inline strict_batch<T> cube_root(const strict_batch<T>& x) noexcept
{
    // An exact root has at most a third of the bits.
    const strict_batch<T> root = xsimd::cbrt(x);
    const strict_batch<T> brief = shortened<(std::numeric_limits<T>::digits + 2) / 3>(root);
    return xsimd::select(brief * brief * brief == x, brief, root);
}

/// `squares` is `x * x + y * y`, rounded.
template <class T>
WEFT_INLINE inline strict_batch<T> hypotenuse(const strict_batch<T>& x, const strict_batch<T>& y,
                                              const strict_batch<T>& squares) noexcept
{
    const strict_batch<T> root = strict::sqrt(squares);
    const auto is_large = squares >= 2 / std::numeric_limits<T>::epsilon();
    if (xsimd::none(is_large)) return root;

    // The squares of large whole numbers were rounded. One of Newton's steps, from squares in two parts, undoes that.
    const auto square_of = [](const strict_batch<T>& side) {
        const strict_batch<T> upper = shortened<std::numeric_limits<T>::digits / 2 - 1>(side);
        return std::pair{upper * upper, (side - upper) * (side + upper)};
    };
    const auto [a_high, a_low] = square_of((xsimd::max)(xsimd::abs(x), xsimd::abs(y)));
    const auto [b_high, b_low] = square_of((xsimd::min)(xsimd::abs(x), xsimd::abs(y)));
    const auto [c_high, c_low] = square_of(root);
    const strict_batch<T> excess = ((a_high - c_high) + b_high) + ((a_low - c_low) + b_low);
    return xsimd::select(is_large, root + excess / (xsimd::max)(root + root, strict_batch<T>(1)), root);
}
}  // namespace weft::kernel::inline WEFT_ISA
