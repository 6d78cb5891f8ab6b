// Running products. `out` may be `x`.
#pragma once

#include "weft/kernel/simd/blocks.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// One row of several lines, whose `products` so far are updated if the row `counts`.
template <class Number>
void multiply_across(Number* out, const Number* x, Number* products, index lines, bool exclusive, bool counts) noexcept
{
    constexpr index block = 2 * lanes_of<Number>;
    if (!exclusive) generate<block>(products, lines, [=](index i) { return products[i] * x[i]; });
    if (!exclusive || !counts) return generate<block>(out, lines, [=](index i) { return products[i]; });
    generate<block>(out, lines, [=](index i) { return std::exchange(products[i], products[i] * x[i]); });
}

/// Part of one line, of which only the first `factors` count. Returns the new product.
template <class Number>
Number multiply_along(Number* out, const Number* x, Number product, index length, index factors,
                      bool exclusive) noexcept
{
    for (index i = 0; i < factors; ++i)
    {
        const Number before = std::exchange(product, product * x[i]);
        out[i] = exclusive ? before : product;
    }
    if (factors < length) out[factors] = product;
    return product;
}
}  // namespace weft::kernel::inline WEFT_ISA
