// Rules for cumsum, cumprod and nonzero.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The rule of an operation that works along one axis, and keeps the shape.
constexpr result<dims> kept_shape(const char* op, const dims& x, index axis)
{
    return inferred(op, {&x}, [&](checker& check) { return check.axis(axis, x.size()), x; });
}

constexpr dims positions_shape(checker& check, const dims& x, index count)
{
    if (count < 0 || count > element_count(x))
        return check.fail(invalid_argument, "shape {} cannot have {} elements that are not zero", {x, count});
    return check.valid({x.size(), count});
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> cumsum(const dims& x, detail::integer axis, cumsum_options /*options*/ = {})
{
    return detail::kept_shape("cumsum", x, axis);
}

constexpr result<dims> cumprod(const dims& x, detail::integer axis, cumsum_options /*options*/ = {})
{
    return detail::kept_shape("cumprod", x, axis);
}

/// `count` is the number of elements that are not zero, which only the data can tell.
constexpr result<dims> nonzero(const dims& x, detail::integer count)
{
    return detail::inferred("nonzero", {&x}, [&](detail::checker& check) { return positions_shape(check, x, count); });
}
}  // namespace weft::infer::inline WEFT_ISA
