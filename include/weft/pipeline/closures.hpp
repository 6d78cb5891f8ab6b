// An expression with a pipeline in it holds by value whatever the pipeline would keep, so that a function can return
// one that names its own parameters and locals.
#pragma once

#include "weft/expr/borrows.hpp"
#include "weft/expr/tree.hpp"

namespace weft::detail
{
/// xt::make_lambda_xfunction only refers to a named function.
template <class F>
struct functor_in_pipeline : std::type_identity<F>
{
};

template <class F>
    requires std::is_object_v<F>
struct functor_in_pipeline<xt::detail::lambda_adapt<F&>>
{
    struct type : xt::detail::lambda_adapt<std::remove_const_t<F>>
    {
        type(const xt::detail::lambda_adapt<F&>& named) : type::lambda_adapt(std::remove_const_t<F>(named.m_lambda)) {}
    };
};

/// How it holds an operand that is passed, or held by an inner expression, as an `X`.
template <class X, class Plain = std::decay_t<X>>
struct closure_in_pipeline
    : std::conditional<std::is_lvalue_reference_v<X>
                           && (piped<X> || (!borrows_silently<X>() && std::is_copy_constructible_v<Plain>)),
                       Plain, xt::const_xclosure_t<X>>
{
};

template <class X, scalar Plain>
struct closure_in_pipeline<X, Plain> : std::type_identity<xt::xscalar<Plain>>
{
};

template <class X, class Held>
struct closure_in_pipeline<X, xt::xscalar<Held>> : std::type_identity<xt::xscalar<std::decay_t<Held>>>
{
};

/// An inner expression, with copies of the views and scalars that it named.
template <class Function>
struct copied_function : Function
{
    template <class F, class... Arguments>
    copied_function(const xt::xfunction<F, Arguments...>& original)
        : copied_function(original, std::index_sequence_for<Arguments...>{})
    {
    }

    template <class Original, std::size_t... I>
    copied_function(const Original& original, std::index_sequence<I...> /*places*/)
        : Function(original.functor(), std::get<I>(original.arguments())...)
    {
    }
};

template <class Function>
inline constexpr bool is_function<copied_function<Function>> = true;

template <class X, class F, class... Arguments>
struct closure_in_pipeline<X, xt::xfunction<F, Arguments...>>
{
    using given = xt::xfunction<F, Arguments...>;
    using copy = xt::xfunction<typename functor_in_pipeline<F>::type, typename closure_in_pipeline<Arguments>::type...>;
    using type = std::conditional_t<piped<given> || std::same_as<copy, given>, given, copied_function<copy>>;
};

inline namespace WEFT_ISA
{
template <class Function, std::size_t First, std::size_t Stage>
struct node<copied_function<Function>, First, Stage> : node<Function, First, Stage>
{
    using node<Function, First, Stage>::node;
};
}  // namespace WEFT_ISA
}  // namespace weft::detail

template <class F, class... X>
    requires(weft::detail::piped<X> || ...)
struct xt::detail::xfunction_type<F, X...>
{
    using expression_tag = xtensor_expression_tag;
    using functor_type = weft::detail::functor_in_pipeline<F>::type;
    using type = xfunction<functor_type, typename weft::detail::closure_in_pipeline<X>::type...>;
};

/// For xt::vectorize.
template <weft::detail::piped X>
struct xt::xclosure<X&, void>
{
    using type = std::remove_const_t<X>;
};

/// For xt::broadcast.
template <weft::detail::piped X>
struct xt::const_xclosure<X&, void>
{
    using type = std::remove_const_t<X>;
};
