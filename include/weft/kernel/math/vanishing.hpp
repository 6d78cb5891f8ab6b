// The exponential as softmax and the activations need it: of a number that is not positive, and exactly 0 where it
// would be subnormal, which some processors are slow at.
#pragma once

#include "weft/kernel/math/exponential.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// For floats it is a power of two, within 2e-7. Unless it `IsExact`, that grows to 1e-6 for the smallest results,
/// which is less than the rounding of their arguments causes. A NaN may be lost.
template <bool IsExact, class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> vanishing_exp(const vectors<T, N>& x) noexcept
{
    using values = strict_batch<T>;
    const auto each = [](const auto& f) WEFT_INLINE_LAMBDA { return side_by_side<N>(f); };
    const values least(sizeof(T) == 4 ? -88 : -709);  // where the power of 2 has no bits
    if constexpr (!has_strict_batches) return each([&](std::size_t i) { return xsimd::exp(x[i]); });
    else if constexpr (sizeof(T) != 4 || !has_fma)
        return plain_exp<T, N>(each([&](std::size_t i) { return (xsimd::max)(x[i], least); }));
    else
    {
        static constexpr T terms[] = {0.00132647272F, 0.00967151281F, 0.0555073374F,
                                      0.240222421F,   0.693146978F,   1};  // a minimax fit
        const auto bits = [](const values& v) WEFT_INLINE_LAMBDA { return xsimd::bitwise_cast<std::uint32_t>(v); };
        const values log2_e(0x1.715476p0F);
        const values shifter((3 << 22) + 127);  // it leaves the whole part, and the exponent's bias, in the low bits
        const auto held =
            each([&](std::size_t i) { return xsimd::bitwise_cast<T>((xsimd::min)(bits(x[i]), bits(least))); });
        const auto shifted = each([&](std::size_t i) { return fma(held[i], log2_e, shifter); });
        auto rest = each([&](std::size_t i) { return fma(held[i], log2_e, shifter - shifted[i]); });
        if constexpr (IsExact)
            rest = each([&](std::size_t i) { return fma(held[i], values(0x1.4ae0cp-26F), rest[i]); });
        auto sum = each([&](std::size_t /*i*/) { return values(terms[0]); });
        unrolled<5>([&](std::size_t term) WEFT_INLINE_LAMBDA {
            sum = each([&](std::size_t i) { return fma(sum[i], rest[i], values(terms[term + 1])); });
        });
        return each([&](std::size_t i) { return sum[i] * xsimd::bitwise_cast<T>(bits(shifted[i]) << 23); });
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
