// What weft accepts as a tensor, and which tensors it can address in place.
#pragma once

#include <concepts>
#include <type_traits>

#include <xtensor/containers/xarray.hpp>
#include <xtensor/generators/xbuilder.hpp>

namespace weft
{
template <class T>
class view;

template <class T, class Borrows = void>
class pipeline;

/// Any xtensor expression, such as a container, an adaptor or a view. Compilers quote the line, so the advice is on it.
template <class X>
concept tensor =
    xt::is_xexpression<std::remove_cvref_t<X>>::value;  // for a std::vector v, pass weft::wrap(v.data(), {v.size()})

namespace detail
{
template <class X>
using element_of = std::remove_cv_t<typename std::remove_cvref_t<X>::value_type>;

/// `xt::xarray<T>`, under a name that keeps it from being compiled before `Later` is known.
template <class T, class Later>
using array_of = xt::xarray<std::enable_if_t<!std::is_void_v<Later>, T>>;

template <class X>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<view<T>> = true;

template <class X>
inline constexpr bool is_pipeline = false;
template <class T, class Borrows>
inline constexpr bool is_pipeline<pipeline<T, Borrows>> = true;

template <class X>
inline constexpr bool is_function = false;
template <class F, class... Arguments>
inline constexpr bool is_function<xt::xfunction<F, Arguments...>> = true;

template <class X>
inline constexpr bool is_broadcast = false;
template <class Inner, class Shape>
inline constexpr bool is_broadcast<xt::xbroadcast<Inner, Shape>> = true;

template <class X>
concept weft_view = is_view<std::remove_cvref_t<X>>;

template <class X>
concept function_node = is_function<std::remove_cvref_t<X>>;

template <class X>
concept broadcast_node = is_broadcast<std::remove_cvref_t<X>>;

/// A plain value, or xtensor's wrapper for one.
template <class X>
concept scalar = !tensor<X> || xt::is_xscalar<std::remove_cvref_t<X>>::value;

template <class S, xt::layout_type L, class C, class Tag>
void takes_resizable(xt::xarray_container<S, L, C, Tag>&);
template <class S, std::size_t N, xt::layout_type L, class Tag>
void takes_resizable(xt::xtensor_container<S, N, L, Tag>&);
template <class T, class S, xt::layout_type L, bool Shared, class Tag>
void takes_fixed(const xt::xfixed_container<T, S, L, Shared, Tag>&);

/// A container that owns its elements and can take any extents.
template <class X>
concept resizable = requires(X& x) { detail::takes_resizable(x); };

/// An `X&&` that names a container which owns its elements, so that a view of it must not outlive it. An adaptor or
/// another view may be outlived, and a temporary is kept.
template <class X>
concept named_container =
    std::is_lvalue_reference_v<X> && (resizable<std::remove_cvref_t<X>> || requires(X x) { detail::takes_fixed(x); });

/// An `X&&` that is such a container, but a temporary.
template <class X>
concept owning_container = !std::is_reference_v<X> && named_container<X&>;

/// An xtensor container, adaptor or view whose elements are at `data() + data_offset()` plus their strides.
/// Functor views such as xt::real have those members too, but they point to another element type; and the storage of
/// an xt::flatten may be a pair of iterators.
template <class X>
concept strided_in_memory = !scalar<X> && requires(std::remove_cvref_t<X>& x) {
    requires std::same_as<std::remove_cvref_t<decltype(*x.data())>, element_of<X>>;
    requires std::is_pointer_v<decltype(x.data())>;
    requires std::is_pointer_v<decltype(x.storage().data())>;
    requires std::is_lvalue_reference_v<typename std::remove_cvref_t<X>::const_reference>;
    x.data_offset();
    x.strides();
} && !requires(std::remove_cvref_t<X>& x) { typename std::remove_cvref_t<X>::functor_type; };

template <class X>
concept addressable = weft_view<X> || strided_in_memory<X>;

/// The expression that an xtensor view or broadcast is of.
template <class X>
using inner_of = std::remove_cvref_t<decltype(std::declval<const std::remove_cvref_t<X>&>().expression())>;

template <class X>
inline constexpr bool has_pipeline_leaf = is_pipeline<X>;
template <class F, class... Arguments>
inline constexpr bool has_pipeline_leaf<xt::xfunction<F, Arguments...>> =
    (has_pipeline_leaf<std::remove_cvref_t<Arguments>> || ...);
template <class Inner, class Shape>
inline constexpr bool has_pipeline_leaf<xt::xbroadcast<Inner, Shape>> = has_pipeline_leaf<std::remove_cvref_t<Inner>>;

/// A pipeline, or a tree of element-wise functions and broadcasts with one among its leaves.
template <class X>
concept piped = tensor<X> && has_pipeline_leaf<std::remove_cvref_t<X>>;

/// An operation returns a pipeline if any of its tensors is one.
template <class... X>
concept any_piped = (piped<X> || ...);

/// Whether an expression has the element type `T` only on account of a scalar in it, as `floats * 0.5` has `double`.
template <class X, class T>
inline constexpr bool scalar_makes = xt::is_xscalar<X>::value && std::same_as<element_of<X>, T>;
template <class F, class... Arguments, class T>
inline constexpr bool scalar_makes<xt::xfunction<F, Arguments...>, T> =
    (scalar_makes<std::remove_cvref_t<Arguments>, T> || ...)
    && ((scalar_makes<std::remove_cvref_t<Arguments>, T> || !std::same_as<element_of<Arguments>, T>) && ...);

/// One of weft's own element-wise functions.
template <class F>
concept own_functor = requires { typename F::evaluated_by_weft; };

/// Whether a weft view or a pipeline is among the leaves of a tree of element-wise functions, or one of those is
/// weft's.
template <class X>
inline constexpr bool has_view_leaf = is_view<X> || has_pipeline_leaf<X>;
template <class F, class... Arguments>
inline constexpr bool has_view_leaf<xt::xfunction<F, Arguments...>> =
    own_functor<F> || (has_view_leaf<std::remove_cvref_t<Arguments>> || ...);

/// Whether a weft view is among a type's template arguments, at any depth. A generator, such as xt::concatenate or
/// xt::triu, shows its operands in no other way.
template <class X>
inline constexpr bool names_view = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool names_view<Template<Arguments...>> =
    is_view<Template<Arguments...>> || (names_view<std::remove_cvref_t<Arguments>> || ...);
template <template <template <class...> class, class...> class Template, template <class...> class F,
          class... Arguments>
inline constexpr bool names_view<Template<F, Arguments...>> = (names_view<std::remove_cvref_t<Arguments>> || ...);
template <class Inner, class Shape, xt::layout_type Layout, class Storage>
inline constexpr bool names_view<xt::xstrided_view<Inner, Shape, Layout, Storage>> =
    names_view<std::remove_cvref_t<Inner>>;

/// Whether a weft view is anywhere beneath an expression.
template <class X>
constexpr bool contains_view() noexcept
{
    if constexpr (function_node<X>)
        return []<class F, class... Arguments>(const xt::xfunction<F, Arguments...>*) {
            return own_functor<F> || (contains_view<std::remove_cvref_t<Arguments>>() || ...);
        }(static_cast<const X*>(nullptr));
    else if constexpr (!scalar<X> && requires { typename inner_of<X>; }) return contains_view<inner_of<X>>();
    else return is_pipeline<X> || names_view<X>;
}

/// An xtensor view, broadcast or generator of something that has a weft view beneath it.
template <class X>
concept wraps_view = !is_view<X> && !is_pipeline<X> && !is_function<X> && contains_view<X>();

/// Whether an expression has the same values whenever it is computed, as `xt::zeros` and `xt::linspace` have.
template <class X>
inline constexpr bool is_constant = xt::is_xscalar<X>::value;
template <class F, class... Arguments>
inline constexpr bool is_constant<xt::xfunction<F, Arguments...>> =
    (is_constant<std::remove_cvref_t<Arguments>> && ...);
template <class Inner, class Shape>
inline constexpr bool is_constant<xt::xbroadcast<Inner, Shape>> = is_constant<std::remove_cvref_t<Inner>>;
template <class Inner, class... Slices>
inline constexpr bool is_constant<xt::xview<Inner, Slices...>> = is_constant<std::remove_cvref_t<Inner>>;
template <class Inner, class Shape, xt::layout_type Layout, class Storage>
inline constexpr bool is_constant<xt::xstrided_view<Inner, Shape, Layout, Storage>> =
    is_constant<std::remove_cvref_t<Inner>>;
template <class... Types, class R, class S>
inline constexpr bool is_constant<xt::xgenerator<xt::detail::arange_generator<Types...>, R, S>> = true;
template <class T, class R, class S>
inline constexpr bool is_constant<xt::xgenerator<xt::detail::fn_impl<xt::detail::eye_fn<T>>, R, S>> = true;

/// An expression whose assignment weft takes over from xtensor.
template <class X>
concept routed = has_view_leaf<X> && std::is_trivially_copyable_v<typename X::value_type>;
}  // namespace detail
}  // namespace weft
