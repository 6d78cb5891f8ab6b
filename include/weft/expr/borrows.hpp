// Which arguments a pipeline borrows without being told to, and the type that then keeps it from outliving them.
#pragma once

#include <span>

#include "weft/core/dims.hpp"
#include "weft/expr/concepts.hpp"

namespace weft::detail
{
/// The second argument of such a pipeline's type. It is named for the compiler's messages.
struct borrows_a_named_container;

/// How an xtensor view, broadcast or adaptor holds what it is of: by reference or by value. For others it is void.
template <class X>
struct held_by
{
    using type = void;
};
template <class Held, class... Slices>
struct held_by<xt::xview<Held, Slices...>> : std::type_identity<Held>
{
};
template <class Held, class Shape, xt::layout_type Layout, class Storage>
struct held_by<xt::xstrided_view<Held, Shape, Layout, Storage>> : std::type_identity<Held>
{
};
template <class Held, class Shape>
struct held_by<xt::xbroadcast<Held, Shape>> : std::type_identity<Held>
{
};
template <class X>
    requires requires { typename X::container_closure_type; }
struct held_by<X> : std::type_identity<typename X::container_closure_type>
{
};

/// A range that only points to its elements.
template <class Range>
inline constexpr bool only_points = std::ranges::enable_borrowed_range<Range>;
template <class Pointer, class Allocator>
inline constexpr bool only_points<xt::xbuffer_adaptor<Pointer, xt::no_ownership, Allocator>> = true;

/// A pipeline copies one, named or not.
template <class Range>
inline constexpr bool is_braced_list = false;
template <class T>
inline constexpr bool is_braced_list<std::initializer_list<T>> = true;

/// The storage of `xt::flatten` or `xt::ravel` of a named container.
template <class Storage>
inline constexpr bool is_iterator_pair = false;
template <class Iterator, class ConstIterator>
inline constexpr bool is_iterator_pair<xt::xiterator_adaptor<Iterator, ConstIterator>> = true;

/// Whether a pipeline borrows a named container from an argument that is passed, or held, as an `X`.
template <class X>
constexpr bool borrows_silently() noexcept
{
    using plain = std::remove_cvref_t<X>;
    using held = held_by<plain>::type;
    if constexpr (!tensor<X>)
        return std::is_lvalue_reference_v<X> && !only_points<plain> && !is_braced_list<plain>
               && requires(plain& range) { std::data(range); };
    else if constexpr (is_pipeline<plain>) return !std::same_as<plain, pipeline<element_of<X>>>;
    else if constexpr (function_node<X>)
        return []<class F, class... Arguments>(const xt::xfunction<F, Arguments...>*) {
            return (borrows_silently<Arguments>() || ...);
        }(static_cast<const plain*>(nullptr));
    else if constexpr (broadcast_node<X>) return borrows_silently<held>();
    else if constexpr (!strided_in_memory<X>) return false;  // a weft view, or something that is evaluated at once
    else if constexpr (is_iterator_pair<typename plain::storage_type>) return true;
    else if constexpr (std::is_void_v<held>) return std::is_lvalue_reference_v<X>;
    else return borrows_silently<std::conditional_t<std::is_lvalue_reference_v<X>, held&, held>>();
}

template <class... X>
using borrows_mark = std::conditional_t<(borrows_silently<X>() || ...), borrows_a_named_container, void>;

/// What an operation on arguments of these types returns.
template <class T, class... X>
using pipeline_over = pipeline<T, borrows_mark<X...>>;

/// A tensor that may become a `pipeline<T>`, and so be returned or stored. To convert a container is to ask to borrow
/// it.
template <class X>
concept may_escape = strided_in_memory<X> || !borrows_silently<X>();
}  // namespace weft::detail
