// The family of `begin` and `end` that xtensor expects of an expression, for a weft::view.
#pragma once

#include <iterator>

#include "weft/core/compiler.hpp"
#include "weft/expr/iterator.hpp"
#include "weft/expr/xtensor_hooks.hpp"

namespace weft::detail::bases
{
/// The order in which xtensor's arrays store their elements, unless they are told otherwise.
inline constexpr xt::layout_type array_order = XTENSOR_DEFAULT_LAYOUT == xt::layout_type::column_major
                                                   ? xt::layout_type::column_major
                                                   : xt::layout_type::row_major;

/// Puts view_iterator in place of xtensor's iterator, except in the overloads that broadcast to a shape.
template <class T>
class iterable : public xt::xiterable<view<T>>
{
    using xiterable = xt::xiterable<view<T>>;

public:
    template <xt::layout_type Order>
    using layout_iterator = view_iterator<T, Order>;
    template <xt::layout_type Order>
    using const_layout_iterator = view_iterator<const T, Order>;
    template <xt::layout_type Order>
    using reverse_layout_iterator = std::reverse_iterator<layout_iterator<Order>>;
    template <xt::layout_type Order>
    using const_reverse_layout_iterator = std::reverse_iterator<const_layout_iterator<Order>>;

    using iterator = layout_iterator<XTENSOR_DEFAULT_TRAVERSAL>;
    using const_iterator = const_layout_iterator<XTENSOR_DEFAULT_TRAVERSAL>;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;

    using linear_iterator = layout_iterator<array_order>;
    using const_linear_iterator = const_layout_iterator<array_order>;
    using reverse_linear_iterator = std::reverse_iterator<linear_iterator>;
    using const_reverse_linear_iterator = std::reverse_iterator<const_linear_iterator>;

// One end of a traversal: `name` and `cname`, and their `linear_` forms, which go in the order of an array's storage.
// A using-declaration for those with a shape would bring in the others too, which newer compilers find ambiguous.
#define WEFT_ITERATORS(name, Iterator, ...)                                                                            \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL, class Shape>                                          \
    auto name(const Shape& shape) noexcept                                                                             \
    {                                                                                                                  \
        return xiterable::template name<Order>(shape);                                                                 \
    }                                                                                                                  \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL, class Shape>                                          \
    auto name(const Shape& shape) const noexcept                                                                       \
    {                                                                                                                  \
        return xiterable::template c##name<Order>(shape);                                                              \
    }                                                                                                                  \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL, class Shape>                                          \
    auto c##name(const Shape& shape) const noexcept                                                                    \
    {                                                                                                                  \
        return xiterable::template c##name<Order>(shape);                                                              \
    }                                                                                                                  \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL>                                                       \
    Iterator<Order> name() noexcept WEFT_LIFETIMEBOUND                                                                 \
    {                                                                                                                  \
        return Iterator<Order>(__VA_ARGS__);                                                                           \
    }                                                                                                                  \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL>                                                       \
    const_##Iterator<Order> name() const noexcept WEFT_LIFETIMEBOUND                                                   \
    {                                                                                                                  \
        return const_##Iterator<Order>(__VA_ARGS__);                                                                   \
    }                                                                                                                  \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL>                                                       \
    const_##Iterator<Order> c##name() const noexcept WEFT_LIFETIMEBOUND                                                \
    {                                                                                                                  \
        return name<Order>();                                                                                          \
    }                                                                                                                  \
    Iterator<array_order> linear_##name() noexcept WEFT_LIFETIMEBOUND { return name<array_order>(); }                  \
    const_##Iterator<array_order> linear_##name() const noexcept WEFT_LIFETIMEBOUND { return name<array_order>(); }    \
    const_##Iterator<array_order> linear_c##name() const noexcept WEFT_LIFETIMEBOUND { return name<array_order>(); }
    WEFT_ITERATORS(begin, layout_iterator, self().origin_, self().layout_)
    WEFT_ITERATORS(end, layout_iterator, self().origin_, self().layout_, self().size_)
    WEFT_ITERATORS(rbegin, reverse_layout_iterator, end<Order>())
    WEFT_ITERATORS(rend, reverse_layout_iterator, begin<Order>())
#undef WEFT_ITERATORS

private:
    const view<T>& self() const noexcept { return static_cast<const view<T>&>(*this); }
};
}  // namespace weft::detail::bases
