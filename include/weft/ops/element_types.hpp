// The element types that the pools take.
#pragma once

#include "weft/core/dtype.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T>
constexpr bool require_order() noexcept
{
    static_assert(real<T>,
                  "weft: max pooling needs real elements other than long double; complex numbers have no order");
    return real<T>;
}

template <class T>
constexpr bool require_fractions() noexcept
{
    static_assert(floating<T>, "weft: average pooling needs real floating-point elements other than long double; "
                               "convert them with xt::cast");
    return floating<T>;
}
}  // namespace weft::detail::inline WEFT_ISA
