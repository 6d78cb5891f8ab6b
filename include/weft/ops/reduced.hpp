// What all operations that reduce axes share.
#pragma once

#include "weft/infer/reduce.hpp"
#include "weft/kernel/reduce/api.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
using kernel::reduction;

/// What a reduction gives over no elements.
template <reduction Kind, class T>
T of_nothing() noexcept
{
    using limits = std::numeric_limits<std::conditional_t<std::integral<T>, T, float>>;
    if constexpr (Kind == reduction::mean && complex<T>) return {limits::quiet_NaN(), limits::quiet_NaN()};
    else if constexpr (Kind == reduction::mean) return static_cast<T>(limits::quiet_NaN());
    else if constexpr (Kind == reduction::sum || Kind == reduction::prod) return T(Kind == reduction::sum ? 0 : 1);
    else if constexpr (std::integral<T>) return Kind == reduction::amax ? limits::lowest() : (limits::max)();
    else return static_cast<T>(float_of(Kind == reduction::amax ? 0xff800000U : 0x7f800000U));  // the infinities
}

/// A destination in the `rank` of the input.
WEFT_NOINLINE inline strided with_reduced_axes(strided to, const reducing& how, std::size_t rank) noexcept
{
    for (std::size_t axis = 0; axis < rank; ++axis)
        if (how.axes.has(axis) && !how.keeps_dims) to.axes.insert(axis, {1, 0});
    return to;
}
}  // namespace weft::detail::inline WEFT_ISA
