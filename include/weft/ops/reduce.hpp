// Reductions over some axes or all of them. An element-wise expression is reduced a tile at a time, and never stored.
#pragma once

#include "weft/ops/reducer.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// NumPy's type for the result of a reduction of `T`.
template <reduction Kind, class T>
using natural_result = std::conditional_t<Kind == reduction::mean && std::integral<T>, double, sum_type<T>>;

template <reduction Kind, class Result, class T>
constexpr bool require_total() noexcept
{
    constexpr bool are_numbers = real<T> || complex<T>;
    constexpr bool suits = floating<Result> || complex<Result>
                           || (std::integral<Result> && !std::same_as<Result, bool> && Kind != reduction::mean);
    constexpr bool keeps_parts = complex<Result> || !complex<T>;
    static_assert(are_numbers, "weft: sum, prod and mean need bool, or numbers other than long double");
    static_assert(suits || !are_numbers || Kind == reduction::mean,
                  "weft: the result of sum or prod must be a number other than long double; for bool, use any or all");
    static_assert(suits || !are_numbers || Kind != reduction::mean,
                  "weft: the result of mean must have a floating-point or complex type other than long double");
    static_assert(keeps_parts, "weft: a reduction of complex numbers must have a complex result");
    return are_numbers && suits && keeps_parts;
}

/// `sum`, `prod` and `mean`. The result's type is the destination's, but only one that is `Given` may cut fractions
/// off.
template <reduction Kind, class Given, class Out, class X>
auto total(const char* name, Out&& out, const X& x, const axes_or_all& axes, reduced_axes form)
{
    using T = element_of<X>;
    using asked = std::conditional_t<std::is_void_v<Given>, natural_result<Kind, T>, Given>;
    using result = element_of<std::conditional_t<tensor<Out>, Out, std::initializer_list<asked>>>;
    static_assert(std::is_void_v<Given> || std::same_as<Given, result>,
                  "weft: the destination's elements must have the type that is asked for");
    static_assert(!std::is_void_v<Given> || !std::integral<result> || !floating<T>,
                  "weft: this would truncate each element to an integer; if that is meant, convert with xt::cast");

    // Elements are converted to the result's type before they are added up, unless that would make no difference.
    using term =
        std::conditional_t<std::same_as<result, natural_result<Kind, T>> || (std::integral<T> && std::integral<result>),
                           T, result>;
    if constexpr (require_total<Kind, result, T>())
        return detail::apply<reducer<Kind, result, term>>(name, std::forward<Out>(out), x)(axes, form);
    else return array_of<int, X>();
}

/// `amax` and `amin`, and their places.
template <reduction Kind, class Out, class X, class... Arguments>
auto extreme(const char* name, Out&& out, const X& x, const Arguments&... arguments)
{
    using T = element_of<X>;
    using result = std::conditional_t<(Kind >= reduction::argmax), index, T>;
    static_assert(real<T>, "weft: amax, amin, argmax and argmin need real elements other than long double; "
                           "complex numbers have no order");
    if constexpr (tensor<Out> && Kind < reduction::argmax) require_same_elements<Out, X>();
    else if constexpr (tensor<Out>)
        static_assert(std::same_as<kernel::plain<element_of<Out>>, index>,
                      "weft: the results of argmax and argmin are std::int64_t");
    if constexpr (real<T>)
        return detail::apply<reducer<Kind, result, T>>(name, std::forward<Out>(out), x)(arguments...);
    else return array_of<int, X>();
}

/// `any` and `all`, which are the greatest and the least truth value.
template <reduction Kind, class Out, class X>
auto truth(const char* name, Out&& out, const X& x, const axes_or_all& axes, reduced_axes form)
{
    using T = element_of<X>;
    static_assert(real<T> || complex<T>, "weft: any and all need bool, or numbers other than long double");
    if constexpr (tensor<Out>)
        static_assert(std::same_as<element_of<Out>, bool>, "weft: the results of any and all are bool");
    if constexpr (complex<T>)
        return detail::truth<Kind>(name, std::forward<Out>(out), xt::not_equal(x, T{}), axes, form);
    else return detail::apply<reducer<Kind, bool, bool>>(name, std::forward<Out>(out), x)(axes, form);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The sum over `axes`, or over all of them, as accurate as pairwise summation. Integers are summed in 64 bits, and
/// wrap. With a `T`, the elements are converted to that first, as they are to the type of an `_into` form's `out`.
///
///     weft::sum(x * x, {-1}, weft::keep_dims)
///     weft::sum<double>(x)
template <class T = void, tensor X>
[[nodiscard]] auto sum(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                       reduced_axes form = detail::drop_dims)
{
    return detail::total<kernel::reduction::sum, T>("sum", detail::to_result, x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void sum_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::total<kernel::reduction::sum, T>("sum", std::forward<Out>(out), x, axes, form);
}

/// The product, with the same types as `sum`.
template <class T = void, tensor X>
[[nodiscard]] auto prod(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    return detail::total<kernel::reduction::prod, T>("prod", detail::to_result, x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void prod_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::total<kernel::reduction::prod, T>("prod", std::forward<Out>(out), x, axes, form);
}

/// The sum divided by the number of its terms. For integers and `bool` it is a `double`.
template <class T = void, tensor X>
[[nodiscard]] auto mean(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    return detail::total<kernel::reduction::mean, T>("mean", detail::to_result, x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void mean_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::total<kernel::reduction::mean, T>("mean", std::forward<Out>(out), x, axes, form);
}

/// The greatest element. NaN propagates.
template <tensor X>
[[nodiscard]] auto amax(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    return detail::extreme<kernel::reduction::amax>("amax", detail::to_result, x, axes, form);
}

template <tensor Out, tensor X>
void amax_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::extreme<kernel::reduction::amax>("amax", std::forward<Out>(out), x, axes, form);
}

/// The least element. NaN propagates.
template <tensor X>
[[nodiscard]] auto amin(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    return detail::extreme<kernel::reduction::amin>("amin", detail::to_result, x, axes, form);
}

template <tensor Out, tensor X>
void amin_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::extreme<kernel::reduction::amin>("amin", std::forward<Out>(out), x, axes, form);
}

/// Whether any element is not zero.
template <tensor X>
[[nodiscard]] auto any(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                       reduced_axes form = detail::drop_dims)
{
    return detail::truth<kernel::reduction::amax>("any", detail::to_result, x, axes, form);
}

template <tensor Out, tensor X>
void any_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::truth<kernel::reduction::amax>("any", std::forward<Out>(out), x, axes, form);
}

/// Whether no element is zero.
template <tensor X>
[[nodiscard]] auto all(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                       reduced_axes form = detail::drop_dims)
{
    return detail::truth<kernel::reduction::amin>("all", detail::to_result, x, axes, form);
}

template <tensor Out, tensor X>
void all_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::truth<kernel::reduction::amin>("all", std::forward<Out>(out), x, axes, form);
}

/// Where along `axis` the greatest element is. NaN beats every number.
///
///     weft::argmax(xt::xarray<int>{3, 8, 8, 1}, 0, weft::ties::last)   // 2
template <tensor X>
[[nodiscard]] auto argmax(const X& x, detail::integer axis, ties tie = ties::first)
{
    return detail::extreme<kernel::reduction::argmax>("argmax", detail::to_result, x, axis.value, tie);
}

template <tensor Out, tensor X>
void argmax_into(Out&& out, const X& x, detail::integer axis, ties tie = ties::first)
{
    detail::extreme<kernel::reduction::argmax>("argmax", std::forward<Out>(out), x, axis.value, tie);
}

/// Where along `axis` the least element is. NaN beats every number here too.
template <tensor X>
[[nodiscard]] auto argmin(const X& x, detail::integer axis, ties tie = ties::first)
{
    return detail::extreme<kernel::reduction::argmin>("argmin", detail::to_result, x, axis.value, tie);
}

template <tensor Out, tensor X>
void argmin_into(Out&& out, const X& x, detail::integer axis, ties tie = ties::first)
{
    detail::extreme<kernel::reduction::argmin>("argmin", std::forward<Out>(out), x, axis.value, tie);
}
}  // namespace weft::inline WEFT_ISA
