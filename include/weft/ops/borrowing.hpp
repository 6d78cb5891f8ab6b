// What a view operation does about the lifetime of its operand: it borrows a named container, and takes over a
// temporary.
#pragma once

#include "weft/core/compiler.hpp"
#include "weft/expr/as_view.hpp"
#include "weft/expr/borrows.hpp"

namespace weft::detail
{
inline namespace WEFT_ISA
{
// Defined in pipeline/.
template <piped X>
pipeline_over<element_of<X>, X> pipeline_of(checker& check, const X& x);
template <class X, class Rule, class... Arguments>
pipeline_over<element_of<X>, X> piped_view(const char* op, const X& x, Rule rule, const Arguments&... arguments);

/// The operand of a view operation as a view, or as a pipeline if it has one in it.
template <class X>
auto lazy_operand(checker& check, X&& x)
{
    if constexpr (piped<X>) return detail::pipeline_of(check, x);
    else return detail::view_of(std::forward<X>(x), check.op());
}

/// A temporary view gives up its share of the elements as soon as another is made from it, not at the end of the
/// statement, so that the last view of a chain can be seen to be their only owner.
template <class X>
void let_go([[maybe_unused]] std::remove_reference_t<X>& x)
{
    if constexpr (is_view<X>)
        if (x.owner() != nullptr) x = X();
}

/// The same after `make()`. In a function of its own, g++ does not move the result.
template <class X, class Make>
auto let_go_after(std::remove_reference_t<X>& x, const Make& make)
{
    auto result = make();
    detail::let_go<X>(x);
    return result;
}

/// `rearranged`, for the operand of a public operation.
template <class X, class... Arguments>
auto lazy_view(const char* op, X&& x, const Arguments&... arguments)
{
    if constexpr (piped<X>) return detail::piped_view(op, x, arguments...);
    else return detail::let_go_after<X>(x, [&] { return detail::rearranged(op, std::forward<X>(x), arguments...); });
}

/// The same for `multiplied`.
template <class X, class... Arguments>
auto lazy_multiple(const char* op, X&& x, const Arguments&... arguments)
{
    if constexpr (piped<X>) return detail::piped_view(op, x, arguments...);
    else return detail::let_go_after<X>(x, [&] { return detail::multiplied(op, std::forward<X>(x), arguments...); });
}
}  // namespace WEFT_ISA
}  // namespace weft::detail

/// Declares the twin of a view operation for a named container, whose only purpose is to carry WEFT_LIFETIMEBOUND.
/// `parameters` and `arguments` are those after the operand, each in parentheses.
#if defined(WEFT_CHECKS_LIFETIMES)
#define WEFT_AFTER_OPERAND(...) __VA_OPT__(, ) __VA_ARGS__
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and two lists
#define WEFT_BORROWING_TWIN(name, parameters, arguments)                                                               \
    template <detail::owning_container X>                                                                              \
    [[nodiscard]] auto name(X& x WEFT_LIFETIMEBOUND WEFT_AFTER_OPERAND parameters)                                     \
    {                                                                                                                  \
        return weft::name<X&>(x WEFT_AFTER_OPERAND arguments);                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)
#else
#define WEFT_BORROWING_TWIN(name, parameters, arguments)
#endif
