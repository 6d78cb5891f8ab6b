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
#include <version>

#include "weft/ops/borrowing.hpp"

namespace weft
{
namespace detail
{
/// An mdspan whose elements lie in ordinary memory, a fixed stride apart on each axis.
template <class M>
concept plain_mdspan = M::is_always_strided() && std::same_as<typename M::data_handle_type, typename M::element_type*>
                       && std::same_as<typename M::reference, typename M::element_type&>;

/// The standard wants each stride to be at least the next smaller one times its extent, and libc++ can check that. The
/// reference implementation does not care, so where there is no std::mdspan it is enough that no two elements meet.
#if defined(__cpp_lib_mdspan)
inline constexpr bool needs_whole_steps = true;
#else
inline constexpr bool needs_whole_steps = false;
#endif

/// Whether the elements of `x` go when it does.
template <class X>
bool alone_owns_elements(const X& x)
{
    if constexpr (weft_view<X>) return x.owner().use_count() == 1;
    else if constexpr (!std::is_copy_constructible_v<X>) return true;
    else  // one of xtensor's views or adaptors: if it holds its container by value, a copy has other elements
    {
        const X copy = x;  // NOLINT(performance-unnecessary-copy-initialization)
        return detail::origin_of(copy) != detail::origin_of(x);
    }
}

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

/// Whether `strides` reach the same elements as those of `x`.
template <class T>
bool strides_agree(const view<T>& x, const dims& strides)
{
    for (std::size_t axis = 0; axis < strides.size(); ++axis)
        if (x.size() != 0 && x.extents()[axis] > 1 && x.strides()[axis] != strides[axis]) return false;
    return true;
}

/// The strides of `x` as layout_stride needs them: positive, each axis stepping over all of the finer ones.
///
/// A stride on an axis of extent 1, or in an empty tensor, is never used. Where `x` is dense it is the one that
/// layout_right or layout_left has, so that the result converts on to that layout; otherwise it is 1.
template <class T>
dims nested_strides(const view<T>& x)
{
    dims shape = x.extents();
    for (index& extent : shape) extent = larger(extent, 1);
    if (dims right = row_major_strides(shape); detail::strides_agree(x, right)) return right;
    if (dims left = backwards(row_major_strides(backwards(shape))); detail::strides_agree(x, left)) return left;

    dims strides = x.strides();
    dims axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        if (shape[axis] > 1) axes.push_back(integer(axis));
        else strides[axis] = 1;
    }
    std::sort(axes.begin(), axes.end(), [&](index a, index b) { return strides[at(a)] < strides[at(b)]; });

    index span = 1;
    wide_index whole_step = 1;
    for (const index axis : axes)
    {
        const index stride = strides[at(axis)];
        if (stride < span)
            refuse(error_kind::invalid_argument, "to_mdspan",
                   "shape {} has strides {}, but mdspan needs each to be positive and to step over the finer axes",
                   {shape, x.strides()});
        if (needs_whole_steps && stride < whole_step)
            refuse(error_kind::invalid_argument, "to_mdspan",
                   "shape {} has strides {}, but std::mdspan needs each to be at least the next smaller one times its "
                   "extent",
                   {shape, x.strides()});
        span += (shape[at(axis)] - 1) * stride;
        whole_step = wide_index{stride} * shape[at(axis)];
    }
    return strides;
}

template <class Index, std::size_t Rank, class T>
std::array<Index, Rank> strides_for_mdspan(const view<T>& x)
{
    const dims strides = detail::nested_strides(x);
    std::array<Index, Rank> narrow{};
    index span = 1;
    for (std::size_t axis = 0; axis < strides.size(); ++axis)
    {
        span += larger(x.extents()[axis] - 1, 0) * strides[axis];
        narrow[axis] = static_cast<Index>(strides[axis]);
    }
    if (!std::in_range<Index>(span))
        refuse(error_kind::too_large, "to_mdspan", "a span of {} elements does not fit the index type", {span});
    return narrow;
}
}  // namespace detail

/// A view that borrows `span`'s elements.
template <class Mdspan>
[[nodiscard]] auto from_mdspan(const Mdspan& span)
{
    static_assert(detail::plain_mdspan<Mdspan>, "weft: the mdspan must have a strided layout and a plain accessor");
    dims shape;
    for (std::size_t axis = 0; axis != Mdspan::rank(); ++axis) shape.push_back(detail::integer(span.extent(axis)));
    return weft::wrap(span.data_handle(), shape, detail::mdspan_strides(span));
}

/// An `Mdspan` that borrows `source`'s elements, which must outlive it. A shape or strides that the type cannot hold
/// are refused; layout_stride holds the most. So is a temporary that alone owns its elements.
///
///     auto matrix = weft::to_mdspan<std::mdspan<float, std::dextents<int, 2>, std::layout_stride>>(x);
template <class Mdspan, tensor X>
[[nodiscard]] Mdspan to_mdspan(X&& source)
{
    static_assert(detail::addressable<X> && !detail::owning_container<X>,
                  "weft: an mdspan owns nothing, so it cannot be made of a temporary container or an expression");
    if constexpr (detail::addressable<X> && !std::is_lvalue_reference_v<X>)
        if (source.size() != 0 && detail::alone_owns_elements(source))
            detail::refuse(error_kind::invalid_argument, "to_mdspan",
                           "this temporary alone owns its elements, and an mdspan owns nothing; give it a name first");
    const view<typename Mdspan::element_type>& x = source;
    static_assert(detail::plain_mdspan<Mdspan>, "weft: the mdspan must have a strided layout and a plain accessor");
    using mapping = typename Mdspan::mapping_type;
    const auto extents = detail::mdspan_extents<typename Mdspan::extents_type>(x.extents());
    const auto strides = detail::strides_for_mdspan<typename Mdspan::index_type, Mdspan::rank()>(x);
    if constexpr (std::is_constructible_v<mapping, decltype(extents), decltype(strides)>)
        return Mdspan(x.origin(), mapping(extents, strides));
    else
    {
        const Mdspan span(x.origin(), mapping(extents));
        const dims needed = detail::mdspan_strides(span);
        if (!detail::strides_agree(x, needed))
            detail::refuse(error_kind::invalid_argument, "to_mdspan", "the strides are {}, but this layout has {}",
                           {x.strides(), needed});
        return span;
    }
}

template <class Mdspan, detail::owning_container X>
[[nodiscard]] Mdspan to_mdspan(X& source WEFT_LIFETIMEBOUND)
{
    return weft::to_mdspan<Mdspan, X&>(source);
}
}  // namespace weft
