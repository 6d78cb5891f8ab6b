// Reductions over some axes or all of them. An element-wise expression is reduced a tile at a time, and never stored.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/source.hpp"
#include "weft/infer/reduce.hpp"
#include "weft/kernel/reduce.hpp"

namespace weft::detail::inline WEFT_ISA
{
using kernel::reduction;

/// NumPy's type for the result of a reduction of `T`.
template <reduction Kind, class T>
using natural_result = std::conditional_t<Kind == reduction::mean && std::integral<T>, double, sum_type<T>>;

template <reduction Kind, class Given, class X>
using total_type = std::conditional_t<std::is_void_v<Given>, natural_result<Kind, element_of<X>>, Given>;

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

/// Calls `run(box)` with the destination in the input's rank, unless there is nothing to read.
WEFT_NOINLINE inline void write_reduced(const strided& target, const kernel::source& x, const reducing& plan,
                                        const void* if_empty, function_ref<void(const strided&)> run)
{
    if (x.boxes[0].count() == 0) return kernel::copy(target, target.filled_with(if_empty));
    write_apart(target, x, [&](strided to) {
        for (std::size_t axis = 0; axis < x.boxes[0].rank(); ++axis)
            if (plan.axes.has(axis) && !plan.keeps_dims) to.axes.insert(axis, {1, 0});
        run(to);
    });
}

/// Reduces elements of type `T` to results of type `Result`.
template <reduction Kind, class Result, class T>
void run_reduction(destination out, const char* op, source_argument<T> x, const axes_or_all& axes, reduced_axes form)
{
    checker check{op};
    x.open(check, [&](const kernel::source& input) {
        const reducing plan = reduced(check, shape_of(input.boxes[0]), axes, form);
        const Result if_empty = of_nothing<Kind, Result>();
        write_reduced(out(check, plan.shape), input, plan, &if_empty,
                      // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
                      [&](const strided& to) { kernel::reduce<kernel::plain<T>, Kind>(to, input, ties::first); });
    });
}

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

/// Elements are converted to `Result` before they are added up, unless that would make no difference.
template <reduction Kind, class Result, class T>
using total_term =
    std::conditional_t<std::same_as<Result, natural_result<Kind, T>> || (std::integral<T> && std::integral<Result>), T,
                       Result>;

/// `sum`, `prod` and `mean`.
template <reduction Kind, class Result, class X>
void run_total(destination out, const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    if constexpr (require_total<Kind, Result, element_of<X>>())
        detail::run_reduction<Kind, Result, total_term<Kind, Result, element_of<X>>>(out, op, x, axes, form);
}

/// The result's type is the destination's. Only a type that is spelt out may cut fractions off.
template <class Given, class Out, class X>
constexpr void require_total_in() noexcept
{
    using result = element_of<Out>;
    static_assert(std::is_void_v<Given> || std::same_as<Given, result>,
                  "weft: the destination's elements must have the type that is asked for");
    static_assert(!std::is_void_v<Given> || !std::integral<result> || !floating<element_of<X>>,
                  "weft: this would truncate each element to an integer; if that is meant, convert with xt::cast");
}

template <reduction Kind, class Given, class Out, class X>
void run_total_into(Out&& out, const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    require_total_in<Given, Out, X>();
    detail::run_total<Kind, element_of<Out>>(detail::into<Out>(out), op, x, axes, form);
}

template <class T>
constexpr bool require_comparable() noexcept
{
    static_assert(real<T>, "weft: amax, amin, argmax and argmin need real elements other than long double; "
                           "complex numbers have no order");
    return real<T>;
}

template <reduction Kind, class X>
void run_extreme(destination out, const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    if constexpr (require_comparable<element_of<X>>())
        detail::run_reduction<Kind, element_of<X>, element_of<X>>(out, op, x, axes, form);
}

/// `any` and `all`, which are the greatest and the least truth value.
template <reduction Kind, class X>
void run_truth(destination out, const char* op, const X& x, const axes_or_all& axes, reduced_axes form)
{
    using T = element_of<X>;
    static_assert(real<T> || complex<T>, "weft: any and all need bool, or numbers other than long double");
    if constexpr (real<T>) detail::run_reduction<Kind, bool, bool>(out, op, x, axes, form);
    else if constexpr (complex<T>) detail::run_reduction<Kind, bool, bool>(out, op, xt::not_equal(x, T{}), axes, form);
}

template <reduction Kind, class T>
void run_search(destination out, source_argument<T> x, index axis, ties tie)
{
    checker check{Kind == reduction::argmax ? "argmax" : "argmin"};
    if constexpr (require_comparable<T>())
        x.open(check, [&](const kernel::source& input) {
            const reducing plan = searched(check, shape_of(input.boxes[0]), axis, tie);
            write_reduced(out(check, plan.shape), input, plan, nullptr,
                          // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
                          [&](const strided& to) { kernel::reduce<kernel::plain<T>, Kind>(to, input, tie); });
        });
}

template <class Out>
constexpr void require_truth_values() noexcept
{
    static_assert(std::same_as<element_of<Out>, bool>, "weft: the results of any and all are bool");
}

template <class Out>
constexpr void require_places() noexcept
{
    static_assert(std::signed_integral<element_of<Out>> && sizeof(element_of<Out>) == 8,
                  "weft: the results of argmax and argmin are std::int64_t");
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
    using total = detail::total_type<kernel::reduction::sum, T, X>;
    return detail::returned<total>(detail::run_total<kernel::reduction::sum, total, X>, "sum", x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void sum_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::run_total_into<kernel::reduction::sum, T>(std::forward<Out>(out), "sum", x, axes, form);
}

/// The product, with the same types as `sum`.
template <class T = void, tensor X>
[[nodiscard]] auto prod(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    using total = detail::total_type<kernel::reduction::prod, T, X>;
    return detail::returned<total>(detail::run_total<kernel::reduction::prod, total, X>, "prod", x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void prod_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::run_total_into<kernel::reduction::prod, T>(std::forward<Out>(out), "prod", x, axes, form);
}

/// The sum divided by the number of its terms. For integers and `bool` it is a `double`.
template <class T = void, tensor X>
[[nodiscard]] auto mean(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                        reduced_axes form = detail::drop_dims)
{
    using total = detail::total_type<kernel::reduction::mean, T, X>;
    return detail::returned<total>(detail::run_total<kernel::reduction::mean, total, X>, "mean", x, axes, form);
}

template <class T = void, tensor Out, tensor X>
void mean_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::run_total_into<kernel::reduction::mean, T>(std::forward<Out>(out), "mean", x, axes, form);
}

/// The greatest element. NaN propagates.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> amax(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                                                     reduced_axes form = detail::drop_dims)
{
    return detail::returned<detail::element_of<X>>(detail::run_extreme<kernel::reduction::amax, X>, "amax", x, axes,
                                                   form);
}

template <tensor Out, tensor X>
void amax_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::require_same_elements<Out, X>();
    detail::run_extreme<kernel::reduction::amax>(detail::into<Out>(out), "amax", x, axes, form);
}

/// The least element. NaN propagates.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> amin(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                                                     reduced_axes form = detail::drop_dims)
{
    return detail::returned<detail::element_of<X>>(detail::run_extreme<kernel::reduction::amin, X>, "amin", x, axes,
                                                   form);
}

template <tensor Out, tensor X>
void amin_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
               reduced_axes form = detail::drop_dims)
{
    detail::require_same_elements<Out, X>();
    detail::run_extreme<kernel::reduction::amin>(detail::into<Out>(out), "amin", x, axes, form);
}

/// Whether any element is not zero.
template <tensor X>
[[nodiscard]] detail::array_of<bool, X> any(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                                            reduced_axes form = detail::drop_dims)
{
    return detail::returned<bool>(detail::run_truth<kernel::reduction::amax, X>, "any", x, axes, form);
}

template <tensor Out, tensor X>
void any_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::require_truth_values<Out>();
    detail::run_truth<kernel::reduction::amax>(detail::into<Out>(out), "any", x, axes, form);
}

/// Whether no element is zero.
template <tensor X>
[[nodiscard]] detail::array_of<bool, X> all(const X& x, const detail::axes_or_all& axes = detail::drop_dims,
                                            reduced_axes form = detail::drop_dims)
{
    return detail::returned<bool>(detail::run_truth<kernel::reduction::amin, X>, "all", x, axes, form);
}

template <tensor Out, tensor X>
void all_into(Out&& out, const X& x, const detail::axes_or_all& axes = detail::drop_dims,
              reduced_axes form = detail::drop_dims)
{
    detail::require_truth_values<Out>();
    detail::run_truth<kernel::reduction::amin>(detail::into<Out>(out), "all", x, axes, form);
}

/// Where along `axis` the greatest element is. NaN beats every number.
///
///     weft::argmax(xt::xarray<int>{3, 8, 8, 1}, 0, weft::ties::last)   // 2
template <tensor X>
[[nodiscard]] auto argmax(const X& x, detail::integer axis, ties tie = ties::first)
{
    return detail::returned<std::int64_t>(detail::run_search<kernel::reduction::argmax, detail::element_of<X>>, x, axis,
                                          tie);
}

template <tensor Out, tensor X>
void argmax_into(Out&& out, const X& x, detail::integer axis, ties tie = ties::first)
{
    detail::require_places<Out>();
    detail::run_search<kernel::reduction::argmax, detail::element_of<X>>(detail::into<Out>(out), x, axis, tie);
}

/// Where along `axis` the least element is. NaN beats every number here too.
template <tensor X>
[[nodiscard]] auto argmin(const X& x, detail::integer axis, ties tie = ties::first)
{
    return detail::returned<std::int64_t>(detail::run_search<kernel::reduction::argmin, detail::element_of<X>>, x, axis,
                                          tie);
}

template <tensor Out, tensor X>
void argmin_into(Out&& out, const X& x, detail::integer axis, ties tie = ties::first)
{
    detail::require_places<Out>();
    detail::run_search<kernel::reduction::argmin, detail::element_of<X>>(detail::into<Out>(out), x, axis, tie);
}
}  // namespace weft::inline WEFT_ISA
