// The sine and the cosine of floats, for processors with a fused multiply-add.
#pragma once

#include "weft/kernel/math/error_function.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Each step of taking quarter turns off the angle is rounded only once, so the rest keeps its digits up to this size.
inline constexpr double plain_angle = 0x1p20;

/// The sine of `size`, or of a quarter turn more.
template <bool IsCosine, class T>
WEFT_INLINE inline strict_batch<T> sine_of(const strict_batch<T>& size) noexcept
{
    using values = strict_batch<T>;
    constexpr double quarter_turn[] = {0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50};
    const values shifter(3 << 22);  // it leaves the number of quarter turns in the low bits
    const values shifted = fma(size, values(T{0x1.45f306p-1}), shifter);
    values rest = size;
    unrolled<3>([&](std::size_t i) WEFT_INLINE_LAMBDA {
        rest = fma(shifter - shifted, values(static_cast<T>(quarter_turn[i])), rest);
    });

    // Minimax fits, for a little more than an eighth of a turn.
    const values square = rest * rest;
    const values sine = fma(polynomial({-0.00019477255, 0.00833186993, -0.166666498}, square), rest * square, rest);
    const values cosine = polynomial({2.43896533e-05, -0.00138869208, 0.0416666372, -0.5, 1.0}, square);
    const auto quarters = xsimd::bitwise_cast<std::uint32_t>(shifted) + (IsCosine ? 1U : 0U);
    const auto is_odd = xsimd::batch_bool_cast<T>((quarters & 1U) == 1U);
    return xsimd::select(is_odd, cosine, sine) ^ xsimd::bitwise_cast<T>((quarters >> 1) << 31);
}
}  // namespace weft::kernel::inline WEFT_ISA
