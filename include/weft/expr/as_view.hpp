// Making views: of foreign memory, of xtensor's expressions, and of other views by a layout rule.
#pragma once

#include "weft/core/compiler.hpp"
#include "weft/expr/assign.hpp"

namespace weft
{
namespace detail::inline WEFT_ISA
{
template <class X>
decltype(auto) layout_of(checker& check, const X& x)
{
    if constexpr (weft_view<X>) return view_access::layout_of(x);
    else
    {
        check.rank(x.dimension());
        return layout{detail::list_of(x.shape()), detail::list_of(x.strides())};
    }
}

/// A dense view that owns the values of `x`. An evaluated array would not be dense if xtensor's default layout is
/// column-major.
template <class X>
view<element_of<X>> dense_copy([[maybe_unused]] const char* op, const X& x)
{
    using T = element_of<X>;
    checker check{"eval"};
    const dims shape = detail::shape_of(check, x);
    check.shape(shape, width_of<T>);
    const auto kept = std::make_shared<xt::xarray<T>>(detail::allocate<T>(check, {element_count(shape)}));
    view<T> values(kept->data(), layout{shape, row_major_strides(shape)}, {kept, &private_elements});
    detail::assign_in_shape(values, x);
    if constexpr (!is_constant<X>) note_result(op, kept->data(), element_count(shape) * width_of<T>);
    return values;
}

template <class X>
auto view_of(X&& x, const char* op)
{
    using plain = std::remove_cvref_t<X>;
    using result = view<typename viewed<X>::type>;
    checker check{op};
    if constexpr (weft_view<X>) return result(std::forward<X>(x));
    else if constexpr (addressable<X> && std::is_lvalue_reference_v<X>)
        return result(detail::origin_of(x), detail::layout_of(check, x), nullptr);
    else if constexpr (addressable<X>)
    {
        // A temporary may own its elements, even if it is an xtensor view.
        const std::shared_ptr<std::remove_reference_t<X>> kept = std::make_shared<plain>(std::forward<X>(x));
        const void* const mark = named_container<plain&> ? static_cast<const void*>(&private_elements) : kept.get();
        return result(detail::origin_of(*kept), detail::layout_of(check, *kept), {kept, mark});
    }
    else if constexpr (broadcast_node<X>)
    {
        const auto values = detail::dense_copy(op, x.expression());
        const layout wide = broadcast_to(check, detail::layout_of(check, values), detail::list_of(x.shape()));
        check.shape(wide.shape, width_of<element_of<X>>);
        return result(values.origin(), wide, values.owner());
    }
    else return result(detail::dense_copy(op, x));
}

/// The view of `x` that `rule(check, layout, arguments...)` lays out.
template <class X, class Rule, class... Arguments>
view<typename viewed<X>::type> rearranged(const char* op, X&& x, Rule rule, const Arguments&... arguments)
{
    if constexpr (weft_view<X> || (addressable<X> && std::is_lvalue_reference_v<X>))
    {
        checker check{op};
        const auto lay_out = [&] { return rule(check, detail::layout_of(check, x), arguments...); };
        if constexpr (weft_view<X>) return {x.origin(), lay_out, x.owner()};
        else return {detail::origin_of(x), lay_out};
    }
    else return detail::rearranged(op, detail::view_of(std::forward<X>(x), op), rule, arguments...);
}

/// The same for a rule that shows elements more than once: the view is read-only, and may be too large.
template <class X, class Rule, class... Arguments>
view<const element_of<X>> multiplied(const char* op, X&& x, Rule rule, const Arguments&... arguments)
{
    const auto bounded = [&](checker& check, const layout& source) {
        layout wide = rule(check, source, arguments...);
        check.shape(wide.shape, width_of<element_of<X>>);
        return wide;
    };
    return detail::rearranged(op, std::forward<X>(x), bounded);
}

template <class T>
view<T> view_at(checker check, T* origin, const dims& shape, const dims& strides, std::shared_ptr<const void> owner)
{
    layout place = wrapped(check, shape, strides, width_of<T>);
    if (origin == nullptr && element_count(shape) > 0)
        check.fail(invalid_argument, "the pointer is null, but shape {} has elements", {shape});
    return {origin, std::move(place), std::move(owner)};
}
}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA
{
/// A view of any tensor: in place if it has strides, or else of its values, evaluated once. The view keeps a temporary
/// alive; a named container must outlive it.
template <tensor X>
[[nodiscard]] auto as_view(X&& x)
{
    return detail::view_of(std::forward<X>(x));
}

template <tensor X>
    requires detail::named_container<X>
[[nodiscard]] auto as_view(X&& x WEFT_LIFETIMEBOUND)
{
    return detail::view_of(x);
}

/// A view of memory that weft does not own, with `strides` in elements.
///
///     auto frame = weft::wrap(pixels, {height, width, 3}, {pitch, 3, 1});
template <class T>
    requires(!std::is_void_v<T>)
[[nodiscard]] view<T> wrap(T* origin WEFT_LIFETIMEBOUND, const dims& shape, const dims& strides)
{
    return detail::view_at(detail::checker{"wrap"}, origin, shape, strides, nullptr);
}

/// The same, but the view and those made from it keep `owner` alive.
template <class T>
    requires(!std::is_void_v<T>)
[[nodiscard]] view<T> wrap(T* origin, const dims& shape, const dims& strides, std::shared_ptr<const void> owner)
{
    return detail::view_at(detail::checker{"wrap"}, origin, shape, strides, std::move(owner));
}

/// A view of row-major memory without gaps.
template <class T>
    requires(!std::is_void_v<T>)
[[nodiscard]] view<T> wrap(T* origin WEFT_LIFETIMEBOUND, const dims& shape)
{
    detail::checker{"wrap"}.shape(shape);
    return weft::wrap(origin, shape, detail::row_major_strides(shape));
}

template <class T>
    requires std::is_void_v<T>
auto wrap(T* /*origin*/, const dims& /*shape*/, const dims& /*strides*/ = {},
          const std::shared_ptr<const void>& /*owner*/ = nullptr)
{
    static_assert(!std::is_void_v<T>,
                  "weft: wrap needs the element type, which a void* does not give; cast the pointer");
    return view<std::conditional_t<std::is_void_v<T>, std::byte, T>>();  // so that the caller's next lines add no
                                                                         // errors
}
}  // namespace WEFT_ISA
}  // namespace weft
