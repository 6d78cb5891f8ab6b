// The operand of an updating operation, which is either changed in place or copied first.
#pragma once

#include <limits>

#include "weft/core/compiler.hpp"
#include "weft/expr/assign.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An operand's shape, for the checks, and then the box to write to.
struct operand
{
    function_ref<dims(checker&)> shape;
    destination box;
};

/// An operand that was passed as an `X&&`.
template <class X>
struct in_place
{
    X& x;

    explicit in_place(X& given WEFT_LIFETIMEBOUND) noexcept : x(given) {}

    dims operator()(checker& check) const { return detail::shape_of(check, x); }
    strided operator()(checker& check, const dims& /*shape*/) const
    {
        detail::require_lasting<X>(check.op(), x);
        return detail::output(check, x);
    }

    operator operand() const noexcept { return {*this, *this}; }
};

/// Calls `operation(operand, arguments...)` on a copy of `x`, made after the checks. A temporary array is its own copy.
template <class X, class Operation, class... Arguments>
xt::xarray<element_of<X>> updated_copy(X&& x, Operation operation, const Arguments&... arguments)
{
    if constexpr (std::same_as<X, xt::xarray<element_of<X>>>)
    {
        operation(in_place<X>(x), arguments...);
        return std::forward<X>(x);
    }
    else
    {
        std::optional<xt::xarray<element_of<X>>> slot;
        const auto shape = [&](checker& check) { return dims(detail::shape_of(check, x)); };
        const auto copy = [&](checker& check, const dims& extents) {
            strided box = detail::fresh(slot)(check, extents);
            detail::assign_in_shape(*slot, x);
            return box;
        };
        operation({shape, copy}, arguments...);
        return detail::moved_from(*slot);
    }
}

/// Whether the integer type `T` has this very value.
template <std::integral T, class Number>
bool can_hold(Number value) noexcept
{
    using limits = std::numeric_limits<T>;
    if constexpr (std::is_enum_v<Number>) return can_hold<T>(static_cast<std::underlying_type_t<Number>>(value));
    else if constexpr (std::integral<Number>)
        return wide_index{value} >= (limits::min)() && wide_index{value} <= (limits::max)();
    else
    {
        // The first number past the greatest is a power of two, and so is exact in any floating-point type.
        using real = std::conditional_t<std::floating_point<Number>, Number, double>;
        const auto given = static_cast<real>(value);
        const real past = 2 * static_cast<real>(std::uint64_t{1} << (limits::digits - 1));
        return given >= static_cast<real>((limits::min)()) && given < past
               && static_cast<real>(static_cast<T>(given)) == given;
    }
}

/// Updates for an `X`: a tensor of its element type, or a single value.
template <class X, class Updates>
decltype(auto) updates_for([[maybe_unused]] const char* op, const Updates& updates)
{
    using T = element_of<X>;
    if constexpr (tensor<Updates>)
    {
        require_same_elements<X, Updates>();
        return updates;
    }
    else
    {
        if constexpr (std::integral<T> && !std::same_as<T, Updates> && std::is_convertible_v<Updates, double>)
            if (!detail::can_hold<T>(updates))
                refuse(invalid_argument, op, "the update {} is not a value of the operand's integer type", {+updates});
        return xt::xscalar<T>(detail::single_value<T>(updates));
    }
}
}  // namespace weft::detail::inline WEFT_ISA
