// Views to and from mdspan, without copies. The caller names the mdspan type, so this header includes none, and works
// with std::mdspan and with the reference implementation in any namespace.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "weft/expr/as_view.hpp"

namespace weft
{
namespace detail
{
/// An mdspan whose elements lie in ordinary memory, a fixed stride apart on each axis.
template <class M>
concept plain_mdspan = M::is_always_strided() && std::same_as<typename M::data_handle_type, typename M::element_type*>
                       && std::same_as<typename M::reference, typename M::element_type&>;

template <class X>
concept owning_container = resizable<std::remove_cvref_t<X>> || requires(X& x) {
    []<class T, class S, auto L, auto Shared, class Tag>(const xt::xfixed_container<T, S, L, Shared, Tag>&) {}(x);
};

template <class M>
dims mdspan_strides(const M& span)
{
    dims strides;
    if constexpr (M::rank() > 0)
        for (std::size_t axis = 0; axis < M::rank(); ++axis) strides.push_back(integer(span.stride(axis)));
    return strides;
}

template <class Extents>
Extents mdspan_extents(const dims& shape)
{
    if (shape.size() != Extents::rank())
        refuse(error_kind::rank_mismatch, "to_mdspan", "shape {} does not have rank {}", {shape, Extents::rank()});
    std::array<typename Extents::index_type, Extents::rank()> extents{};
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        const std::size_t fixed = Extents::static_extent(axis);
        if (fixed != std::dynamic_extent && std::cmp_not_equal(shape[axis], fixed))
            refuse(error_kind::shape_mismatch, "to_mdspan", "shape {} does not have the static extent {} on axis {}",
                   {shape, fixed, axis});
        extents[axis] = static_cast<typename Extents::index_type>(shape[axis]);
    }
    index count = 1;
    for (const index extent : shape) count *= larger(extent, 1);
    if (!std::in_range<typename Extents::index_type>(count))
        refuse(error_kind::too_large, "to_mdspan", "shape {} does not fit the index type", {shape});
    return Extents(extents);
}

/// The strides as layout_stride needs them: positive, each axis stepping over all of the finer ones. A stride that is
/// never used, on an axis of extent 1 or in an empty tensor, becomes 1.
template <class Index, std::size_t Rank>
std::array<Index, Rank> nested_strides(const dims& shape, const dims& strides, bool empty)
{
    std::array<Index, Rank> nested{};
    nested.fill(1);
    dims axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (!empty && shape[axis] > 1) axes.push_back(integer(axis));
    std::sort(axes.begin(), axes.end(), [&](index a, index b) { return strides[at(a)] < strides[at(b)]; });

    index span = 1;
    for (const index axis : axes)
    {
        if (strides[at(axis)] < span)
            refuse(error_kind::invalid_argument, "to_mdspan",
                   "shape {} has strides {}, but mdspan needs each to be positive and to step over the finer axes",
                   {shape, strides});
        span += (shape[at(axis)] - 1) * strides[at(axis)];
        nested[at(axis)] = static_cast<Index>(strides[at(axis)]);
    }
    if (!std::in_range<Index>(span))
        refuse(error_kind::too_large, "to_mdspan", "a span of {} elements does not fit the index type", {span});
    return nested;
}
}  // namespace detail

/// A view that borrows `span`'s elements.
template <class Mdspan>
auto from_mdspan(const Mdspan& span)
{
    static_assert(detail::plain_mdspan<Mdspan>, "weft: the mdspan must have a strided layout and a plain accessor");
    dims shape;
    for (std::size_t axis = 0; axis != Mdspan::rank(); ++axis) shape.push_back(detail::integer(span.extent(axis)));
    return weft::wrap(span.data_handle(), shape, detail::mdspan_strides(span));
}

/// An `Mdspan` that borrows `source`'s elements, which must outlive it. A shape or strides that the type cannot hold
/// are refused; layout_stride holds the most.
///
///     auto matrix = weft::to_mdspan<std::mdspan<float, std::dextents<int, 2>, std::layout_stride>>(x);
template <class Mdspan, tensor X>
Mdspan to_mdspan(X&& source)
{
    static_assert(detail::addressable<X> && (std::is_lvalue_reference_v<X> || !detail::owning_container<X>),
                  "weft: an mdspan owns nothing, so it cannot be made of a temporary container or a lazy expression");
    const view<typename Mdspan::element_type>& x = source;
    static_assert(detail::plain_mdspan<Mdspan>, "weft: the mdspan must have a strided layout and a plain accessor");
    using mapping = typename Mdspan::mapping_type;
    const dims& shape = x.extents();
    const auto extents = detail::mdspan_extents<typename Mdspan::extents_type>(shape);
    const auto strides =
        detail::nested_strides<typename Mdspan::index_type, Mdspan::rank()>(shape, x.strides(), x.size() == 0);
    if constexpr (std::is_constructible_v<mapping, decltype(extents), decltype(strides)>)
        return Mdspan(x.origin(), mapping(extents, strides));
    else
    {
        const Mdspan span(x.origin(), mapping(extents));
        const dims needed = detail::mdspan_strides(span);
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            if (x.size() != 0 && shape[axis] > 1 && x.strides()[axis] != needed[axis])
                detail::refuse(error_kind::invalid_argument, "to_mdspan", "the strides are {}, but this layout has {}",
                               {x.strides(), needed});
        return span;
    }
}
}  // namespace weft
