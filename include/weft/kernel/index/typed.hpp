// The indexing kernels of each element type: reading indices by their true value, and weft's own combiners.
#pragma once

#include "weft/core/convert.hpp"
#include "weft/kernel/index/api.hpp"
#include "weft/kernel/index/combine_windows.hpp"
#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class I>
index true_value(I given) noexcept
{
    if constexpr (std::is_integral_v<I>) return detail::integer(given);
    else return given != given ? not_a_number : larger(detail::converted<index>(given), -INT64_MAX);
}

template <class I>
const index* read_indices(index* buffer, const byte* first, index step, index count) noexcept
{
    const auto* const packed = reinterpret_cast<const I*>(first);
    if (step != width_of<I>)
        for (index i = 0; i < count; ++i) buffer[i] = true_value(load<I>(first + i * step));
    else if constexpr (std::is_same_v<I, index>) return packed;
    else generate<lanes_of<I>>(buffer, count, [=](index i) { return true_value(packed[i]); });
    return buffer;
}

template <class T, combination Which>
void combine_builtin(const window_list& list, const window_rows& shape)
{
    // Integers wrap, so their sums and products do not depend on their sign.
    constexpr bool wraps = std::is_integral_v<T> && std::is_signed_v<T> && Which < combination::least;
    combiner_of<Which> combine;
    combine_windows<std::conditional_t<wraps, unsigned_of<width_of<T>>, T>, vector_bytes>(list, shape, combine);
}
}  // namespace weft::kernel::inline WEFT_ISA
