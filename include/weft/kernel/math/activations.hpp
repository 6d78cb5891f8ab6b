// The activations. Each takes the exponential only of a number that is not positive, so nothing overflows.
#pragma once

#include "weft/kernel/math/api.hpp"
#include "weft/kernel/math/error_function.hpp"
#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Chebyshev fits, from the highest power down, of `(a + k) * exp(a^2 / 2)` times the normal distribution's tail beyond
/// `a`, in `(a - k) / (a + k)`. For floats `k` is 4 and `a` is at most 15; for doubles they are 5 and 39.
inline constexpr double float_tail_terms[] = {-0.000125558386, 0.000188996519, 0.00156688169, -0.00352097282,
                                              -0.00752540242,  0.0604061855,   -0.186523307,  0.387136683,
                                              -0.607896594,    0.755285139};
inline constexpr double double_tail_terms[] = {
    -3.81618035300424e-10,  -1.160886448380309e-09,  2.220848621773149e-09,  1.0797345335746256e-08,
    -8.555696628254633e-09, -7.014220631960926e-08,  4.0177962891473734e-08, 4.362925568222539e-07,
    -3.345738518771817e-07, -2.7707204135122383e-06, 3.97980489932909e-06,   1.6681639595174005e-05,
    -4.976245616870157e-05, -5.9375807358891235e-05, 0.0005448989927584027,  -0.0007978693892958589,
    -0.002993376761868743,  0.020795066799260343,    -0.06911863870687814,   0.16502036617040713,
    -0.31353315667128745,   0.4953056159699761,      -0.6653825028900568,    0.769193049750063};

template <activation F, class T, std::size_t N>
WEFT_INLINE inline vectors<T, N> activated(const vectors<T, N>& x) noexcept
{
    using values = strict_batch<T>;
    constexpr bool is_float = sizeof(T) == 4;

    // Beyond this size the exponential is 0.
    constexpr T limit = F == activation::gelu ? (is_float ? 15 : 39) : F == activation::gelu_tanh ? 30 : 800;
    const auto size = side_by_side<N>([&](std::size_t i) { return at_most(xsimd::abs(x[i]), limit); });
    const auto powers = vanishing_exp<true, T, N>(side_by_side<N>([&](std::size_t i) {
        if constexpr (F == activation::gelu) return size[i] * size[i] * T{-0.5};
        else if constexpr (F == activation::gelu_tanh)
            return size[i]
                   * fma(size[i] * size[i], values(static_cast<T>(-0.044715 * 1.5957691216057308)),
                         values(static_cast<T>(-1.5957691216057308)));
        else return -size[i];
    }));
    return side_by_side<N>([&](std::size_t i) {
        const auto is_negative = x[i] < 0;
        if constexpr (F == activation::gelu)
        {
            const values middle(is_float ? 4 : 5);
            const values inverse = 1 / (size[i] + middle);
            const values place = (size[i] - middle) * inverse;
            const values tail = (is_float ? polynomial(float_tail_terms, place) : polynomial(double_tail_terms, place))
                                * inverse * powers[i];
            return xsimd::select(is_negative, -size[i], x[i]) * xsimd::select(is_negative, tail, 1 - tail);
        }
        else
        {
            const values one = xsimd::select(xsimd::isnan(x[i]), x[i], values(1));
            if constexpr (F == activation::sigmoid) return xsimd::select(is_negative, powers[i], one) / (powers[i] + 1);
            else return xsimd::select(is_negative, -size[i] * powers[i], x[i]) / (powers[i] + 1);
        }
    });
}

template <class T, activation F>
WEFT_NOINLINE WEFT_FLATTEN void apply_activation(byte* to, const byte* first, const byte* /*second*/, index count,
                                                 index lead) noexcept
{
    using values = strict_batch<T>;
    constexpr std::size_t group = F == activation::gelu ? 2 : tuning::math_vectors;
    const index bytes = count * width_of<T>;
    index at = 0;
    for (; at + index{group} * vector_bytes <= bytes; at += index{group} * vector_bytes)
    {
        prefetch(to + at, lead != 0 ? lead : tuning::store_lead, index{group} * vector_bytes);
        prefetch(first + at, tuning::load_lead, index{group} * vector_bytes);
        const auto results = activated<F, T, group>(
            side_by_side<group>([&](std::size_t i) { return load<values>(first + at + i * vector_bytes); }));
        unrolled<group>([&](std::size_t i) { store_at(to + at + i * vector_bytes, results[i]); });
    }
    for (; at < bytes; at += vector_bytes)
    {
        const values given =
            bytes - at >= vector_bytes ? load<values>(first + at) : load_first<values>(first + at, bytes - at);
        store_within(to + at, activated<F, T, 1>({given})[0], bytes - at);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
