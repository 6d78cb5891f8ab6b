// The front of the maths kernels. There is one strategy: a vector at a time, and then the standard library for any
// lane whose argument the vector form leaves out.
#pragma once

#include "weft/kernel/math/standard.hpp"
#include "weft/kernel/math/vector_forms.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Computes the lanes that are not marked in `right` again.
template <math_function F, class Result, class T>
WEFT_NOINLINE batch<T> mended(batch<T> values, batch<T> x, batch<T> y, std::uint64_t right) noexcept
{
    T lanes[3][batch<T>::size];
    store_at(lanes[0], values);
    store_at(lanes[1], x);
    store_at(lanes[2], y);
    for (std::size_t i = 0; i < batch<T>::size; ++i)
        if (((right >> i) & 1U) == 0)
            lanes[0][i] = standard<F>(static_cast<Result>(lanes[1][i]), static_cast<Result>(lanes[2][i]));
    return load<batch<T>>(lanes[0]);
}

/// `count` is a whole number of vectors.
template <math_function F, class Result, class T>
WEFT_NOINLINE WEFT_FLATTEN void apply_to_vectors(T* out, const T* x, const T* y, index count) noexcept
{
    index i = 0;
    if constexpr (F == math_function::exp || (F == math_function::tanh && sizeof(T) == 4))
        for (constexpr std::size_t group = tuning::math_vectors; i + index{group} * lanes_of<T> <= count;
             i += index{group} * lanes_of<T>)
        {
            const auto given =
                side_by_side<group>([&](std::size_t k) { return load<batch<T>>(x + i + k * batch<T>::size); });
            const auto values = F == math_function::exp ? any_exp<T, group>(given) : any_tanh<T, group>(given);
            unrolled<group>([&](std::size_t k) { store_at(out + i + k * batch<T>::size, values[k]); });
        }
    for (; i < count; i += lanes_of<T>)
    {
        prefetch_line(out + i, tuning::store_lead);
        const auto first = load<batch<T>>(x + i);
        const auto second = load<batch<T>>(y + i);
        auto [values, is_right] = vector_form<F, Result>(first, second);
        if (!xsimd::all(is_right)) [[unlikely]]
            values = mended<F, Result>(values, first, second, is_right.mask());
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
        apply_to_vectors<F, T>(first, first, second, padded);
        convert<T, Working>(reinterpret_cast<byte*>(out + done), reinterpret_cast<const byte*>(first), length);
    }
}

template <class T, math_function F>
WEFT_NOINLINE void apply_math(byte* to, const byte* first, const byte* second, index count) noexcept
{
    auto* const out = reinterpret_cast<T*>(to);
    const auto* const x = reinterpret_cast<const T*>(first);
    const auto* const y = reinterpret_cast<const T*>(second);
    if constexpr (!has_vector_form(F, width_of<T>))
        for (index i = 0; i < count; ++i) out[i] = standard<F>(x[i], y[i]);
    else if constexpr (sizeof(T) == 4 && needs_double(F)) apply_through_buffers<F, double>(out, x, y, count);
    else
    {
        const index whole = count - count % lanes_of<T>;
        apply_to_vectors<F, T>(out, x, y, whole);
        if (whole < count) apply_through_buffers<F, T>(out + whole, x + whole, y + whole, count - whole);
    }
}
}  // namespace weft::kernel::inline WEFT_ISA
