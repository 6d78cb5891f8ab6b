// The operand of an updating operation, which is either changed in place or copied first.
#pragma once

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
    const auto shape = [&](checker& check) { return dims(detail::shape_of(check, x)); };
    if constexpr (std::same_as<X, xt::xarray<element_of<X>>>)
    {
        const auto itself = [&](checker& check, const dims& /*extents*/) {
            strided box = detail::output(check, x);
            note_result(check.op(), box.origin, box.bytes());
            return box;
        };
        operation({shape, itself}, arguments...);
        return std::forward<X>(x);
    }
    else
    {
        std::optional<xt::xarray<element_of<X>>> slot;
        const auto copy = [&](checker& check, const dims& extents) {
            strided box = detail::fresh(slot)(check, extents);
            detail::assign_in_shape(*slot, x);
            note_result(check.op(), box.origin, box.bytes());  // the assignment has counted as a read
            return box;
        };
        operation({shape, copy}, arguments...);
        return detail::moved_from(*slot);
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
    else return xt::xscalar<T>(detail::single_value<T>(op, updates));
}
}  // namespace weft::detail::inline WEFT_ISA
