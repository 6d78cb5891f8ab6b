// The front of the maths kernels. There is one strategy: a vector at a time, and then the standard library for any
// lane whose argument the vector form leaves out.
#pragma once

#include "weft/kernel/math/activations.hpp"
#include "weft/kernel/math/standard.hpp"
#include "weft/kernel/math/vector_forms.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Computes the lanes that are not marked in `right` again.
template <math_function F, class Result, class T>
WEFT_NOINLINE strict_batch<T> with_scalar_fallback(strict_batch<T> values, const T* x, const T* y,
                                                   std::uint64_t right) noexcept
{
    T lanes[strict_batch<T>::size];
    store_at(lanes, values);
    for (std::size_t i = 0; i < strict_batch<T>::size; ++i)
        if (((right >> i) & 1U) == 0) lanes[i] = standard<F>(static_cast<Result>(x[i]), static_cast<Result>(y[i]));
    return load<strict_batch<T>>(lanes);
}

/// `count` is a whole number of vectors.
template <math_function F, class Result, class T>
WEFT_NOINLINE WEFT_FLATTEN void apply_to_vectors(T* out, const T* x, const T* y, index count, index lead) noexcept
{
    index i = 0;
    if constexpr (F == math_function::exp || (F == math_function::tanh && sizeof(T) == 4))
        for (constexpr std::size_t group = tuning::math_vectors; i + index{group} * lanes_of<T> <= count;
             i += index{group} * lanes_of<T>)
        {
            prefetch(out + i, lead, index{group} * vector_bytes);
            const auto given = side_by_side<group>(
                [&](std::size_t k) { return load<strict_batch<T>>(x + i + k * strict_batch<T>::size); });
            const auto values = F == math_function::exp ? any_exp<T, group>(given) : any_tanh<T, group>(given);
            unrolled<group>([&](std::size_t k) { store_at(out + i + k * strict_batch<T>::size, values[k]); });
        }
    for (; i < count; i += lanes_of<T>)
    {
        prefetch_line(out + i, lead);
        auto first = load<strict_batch<T>>(x + i);
        auto second = load<strict_batch<T>>(y + i);
        const auto inside = in_domain<F, Result>(first, second);
        if (!inside.is_full) [[unlikely]]
        {
            // Given a constant, clang would compute with the lanes as they were, and choose afterwards.
            const volatile T hidden = stand_in(F);
            const strict_batch<T> harmless(+hidden);
            first = xsimd::select(inside.lanes, first, harmless);
            second = xsimd::select(inside.lanes, second, harmless);
        }
        auto [values, accurate] = vector_form<F, Result>(first, second);
        if (!inside.is_full || !accurate.is_full) [[unlikely]]
            values = with_scalar_fallback<F, Result>(values, x + i, y + i, (inside.lanes & accurate.lanes).mask());
        store_at(out + i, values);
    }
}

/// Sends `count` elements through buffers of `Working`, in whole vectors.
template <math_function F, class Working, class T>
WEFT_NOINLINE void apply_through_buffers(T* out, const T* x, const T* y, index count) noexcept
{
    constexpr index room = 8 * lanes_of<Working>;
    Working first[room];
    Working second[room];
    for (index done = 0; done < count; done += room)
    {
        const index length = smaller(count - done, room);
        const index padded = round_up(length, lanes_of<Working>);
        convert<Working, T>(reinterpret_cast<byte*>(first), reinterpret_cast<const byte*>(x + done), length);
        convert<Working, T>(reinterpret_cast<byte*>(second), reinterpret_cast<const byte*>(y + done), length);
        for (index i = length; i < padded; ++i)
        {
            first[i] = first[0];
            second[i] = second[0];
        }
        apply_to_vectors<F, T>(first, first, second, padded, 0);
        convert<T, Working>(reinterpret_cast<byte*>(out + done), reinterpret_cast<const byte*>(first), length);
    }
}

template <class T, math_function F>
WEFT_NOINLINE void apply_math(byte* to, const byte* first, const byte* second, index count, index lead) noexcept
{
    auto* const out = reinterpret_cast<T*>(to);
    const auto* const x = reinterpret_cast<const T*>(first);
    const auto* const y = reinterpret_cast<const T*>(second);
    if constexpr (!has_vector_form(F, width_of<T>))
        for (index i = 0; i < count; ++i) out[i] = standard<F>(x[i], y[i]);
    else if constexpr (sizeof(T) == 4 && needs_double(F)) apply_through_buffers<F, double>(out, x, y, count);
    else if (count < lanes_of<T>)
    {
        T lanes[2][lanes_of<T>];
        generate_block<lanes_of<T>>(lanes[0], [=](index i) { return x[i < count ? i : 0]; });
        generate_block<lanes_of<T>>(lanes[1], [=](index i) { return y[i < count ? i : 0]; });
        apply_to_vectors<F, T>(lanes[0], lanes[0], lanes[1], lanes_of<T>, 0);
        for (index i = 0; i < count; ++i)
        {
            WEFT_SHORT_LOOP(i);
            out[i] = lanes[0][i];
        }
    }
    else
    {
        // The last vector overlaps the one before it. It comes first, since `to` may be an argument.
        const index whole = count - count % lanes_of<T>;
        const index last = count - lanes_of<T>;
        T held[lanes_of<T>];
        if (whole < count) apply_to_vectors<F, T>(held, x + last, y + last, lanes_of<T>, 0);
        apply_to_vectors<F, T>(out, x, y, whole, lead != 0 ? lead : tuning::store_lead);
        if (whole < count) std::memcpy(out + last, held, sizeof held);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
