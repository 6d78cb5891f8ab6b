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
    else
    {
        // Compilers may convert before they test the range, and so raise an exception. The bits are clamped instead.
        using bits = std::make_signed_t<unsigned_of<width_of<I>>>;
        constexpr auto limit = std::bit_cast<bits>(static_cast<I>(0x1p63));
        constexpr bits no_sign = (std::numeric_limits<bits>::max)();
        constexpr bits infinity = no_sign ^ ((bits{1} << (std::numeric_limits<I>::digits - 1)) - 1);
        const bits size = std::bit_cast<bits>(given) & no_sign;
        const index whole = static_cast<index>(std::bit_cast<I>(size < limit ? size : limit - 1))
                            | detail::zero_unless<index>(size >= limit, INT64_MAX);
        return size > infinity ? not_a_number : std::bit_cast<bits>(given) < 0 ? -whole : whole;
    }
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
