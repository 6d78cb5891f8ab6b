// With half_hooks.hpp, every way in which weft changes what xtensor and xtl do. Each applies only to weft's own types.
//
// Each is a specialisation, or a function that argument-dependent lookup finds. An overload in namespace xt would be
// missed by any template that was defined before this file was included.
//
// They lean on xtensor's internals, so the tests assert that each route is taken.
#pragma once

#include <tuple>

#include "weft/core/isa.hpp"
#include "weft/expr/concepts.hpp"
#include "weft/expr/half_hooks.hpp"
#include "weft/expr/stepper.hpp"
#include "weft/infer/permute.hpp"

namespace weft::detail::inline WEFT_ISA
{
// Defined in assign.hpp.
template <class Target, class Source>
void assign_to_container(Target& target, const Source& source);
template <class Target, class Source>
void assign_in_shape(Target& target, const Source& source);
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::detail
{
/// The base of every xt::xfunction with a weft leaf. Containers look for `assign_to` before they do the work
/// themselves.
template <class Function>
struct function_base
{
    using expression_tag = xt::xtensor_expression_tag;

    template <class Target, class Self = Function, class Isa = this_isa>
        requires routed<Self>
    void assign_to(xt::xexpression<Target>& target) const
    {
        detail::assign_to_container(target.derived_cast(), static_cast<const Self&>(*this));
    }
};
}  // namespace weft::detail

template <class T>
struct xt::xcontainer_inner_types<weft::view<T>>
{
    using value_type = std::remove_const_t<T>;
    using reference = T&;
    using const_reference = const T&;
    using size_type = std::size_t;
    using temporary_type = xt::xarray<value_type>;
};

template <class T>
struct xt::xiterable_inner_types<weft::view<T>>
{
    using inner_shape_type = xt::svector<std::size_t, 4>;  // with any other capacity, xt::pad does not compile
    using stepper = weft::detail::view_stepper<T, weft::view<T>>;
    using const_stepper = weft::detail::view_stepper<const T, weft::view<T>>;
};

template <class F, class... Arguments>
    requires(weft::detail::own_functor<F> || (weft::detail::has_view_leaf<std::remove_cvref_t<Arguments>> || ...))
struct xt::extension::xfunction_base_impl<xt::xtensor_expression_tag, F, Arguments...>
{
    using type = weft::detail::function_base<xt::xfunction<F, Arguments...>>;
};

/// Where every other assignment ends, such as one to an xt::view, since a weft view offers xtensor no faster way.
template <class Target, weft::detail::routed Source, xt::layout_type Layout>
class xt::stepper_assigner<Target, Source, Layout>
{
public:
    stepper_assigner(Target& target, const Source& source) noexcept : target_(target), source_(source) {}

    template <class Isa = weft::detail::this_isa>
    void run()
    {
        weft::detail::assign_in_shape(target_, source_);
    }

private:
    Target& target_;
    const Source& source_;
};

// xtensor tests for overlap by an expression's first and last elements, which mixed-sign strides defeat. So a routed
// expression reports none, as weft sees to it, and any other with a weft view beneath it always reports one.
// Each specialisation repeats the condition of the one in xtensor that it refines.
namespace weft::detail
{
template <class Source>
struct overlap_report
{
    static bool check_overlap(const Source& /*source*/, const xt::memory_range& /*target*/) noexcept
    {
        return !routed<Source>;
    }
};
}  // namespace weft::detail

template <class E>
    requires(weft::detail::contains_view<E>())
struct xt::overlapping_memory_checker_traits<E, std::enable_if_t<xt::has_memory_address<E>::value>>
    : weft::detail::overlap_report<E>
{
};

template <class E>
    requires(weft::detail::contains_view<E>())
struct xt::overlapping_memory_checker_traits<
    E, std::enable_if_t<!xt::has_memory_address<E>::value && xt::is_specialization_of<xt::xfunction, E>::value>>
    : weft::detail::overlap_report<E>
{
};

template <class E>
    requires(weft::detail::contains_view<E>())
struct xt::overlapping_memory_checker_traits<
    E, std::enable_if_t<!xt::has_memory_address<E>::value && xt::is_crtp_base_of<xt::xview_semantic, E>::value>>
    : weft::detail::overlap_report<E>
{
};

template <xt::xbroadcast_concept E>
    requires(xt::without_memory_address_concept<E> && weft::detail::contains_view<E>())
struct xt::overlapping_memory_checker_traits<E> : weft::detail::overlap_report<E>
{
};

template <class F, class R, class S>
    requires weft::detail::names_view<F>
struct xt::overlapping_memory_checker_traits<xt::xgenerator<F, R, S>>
    : weft::detail::overlap_report<xt::xgenerator<F, R, S>>
{
};

/// An xtensor view of a weft view, as a destination, is taken to cover all memory.
template <weft::detail::wraps_view Target>
struct xt::overlapping_memory_checker<Target, std::enable_if_t<xt::has_memory_address<Target>::value>>
{
    explicit overlapping_memory_checker(const Target& /*target*/) noexcept {}

    template <class Source>
    bool check_overlap(const Source& /*source*/) const noexcept
    {
        return !weft::detail::routed<Source>;
    }
};

// xtensor's strided functions see an expression without `data()` as a flat list, in the default order of traversal.
namespace weft::detail::bases
{
/// The offset of a weft view in that list, which is 0. xt::transpose, and so xt::swapaxes and xt::moveaxis, pass it to
/// an unqualified `strided_view`, along with strides that are not the list's. This type leads that call to ours.
struct flat_offset
{
    operator std::size_t() const noexcept { return 0; }
};

/// The transposed view, as a weft view. Its arguments are forwarding references so as to match no worse than xtensor's.
template <weft_view View, class Shape, class Strides>
auto strided_view(View&& x, Shape&& shape, Strides&& strides, flat_offset /*tag*/, xt::layout_type order)
{
    checker check{"transpose"};
    const layout source{x.extents(), x.strides()};
    const layout wanted{dims(shape.begin(), shape.end()), dims(strides.begin(), strides.end())};

    // With a permutation, the strides are the view's own. Without one they are not, but then the order is reversed.
    const bool is_reversed = order != xt::layout_type::dynamic && order != x.layout();
    if (is_reversed && wanted.shape == backwards(source.shape))
        return std::remove_cvref_t<View>(x.origin(), transposed(check, source), x.owner());

    axis_set used;
    for (std::size_t i = 0; i < wanted.rank(); ++i)
    {
        std::size_t axis = 0;
        while (
            axis < source.rank()
            && (used.has(axis) || source.shape[axis] != wanted.shape[i] || source.strides[axis] != wanted.strides[i]))
            ++axis;
        if (axis == source.rank()) check.fail(invalid_argument, "the permutation names an axis twice");
        used.add(axis);
    }
    return std::remove_cvref_t<View>(x.origin(), wanted, x.owner());
}

/// A base of every view, through which xtensor's unqualified calls find the functions of this namespace.
struct hooked
{
};

/// xt::cov(x) takes its default-made second argument for none only if that has rank 0, which an empty view has not. It
/// goes on to an unqualified `stack` of the two, and this gives it back the first.
template <class T>
xt::xarray<std::remove_const_t<T>> stack(std::tuple<const view<T>&, const view<T>&>&& both)
{
    const auto& [x, y] = both;
    if (y.origin() == nullptr && y.extents() == dims{0} && x.extents() != y.extents()) return x;
    return xt::stack(std::move(both));
}
}  // namespace weft::detail::bases

template <class Closure, xt::layout_type Order>
    requires(weft::detail::contains_view<std::remove_cvref_t<Closure>>())
struct xt::detail::flat_adaptor_getter<Closure, Order>
{
    using type = flat_expression_adaptor<std::remove_reference_t<Closure>, Order>;
    using reference = Closure&;

    template <class Other>
    using rebind_t = flat_adaptor_getter<Other, Order>;

    static type get_flat_storage(reference x) { return type(std::addressof(x)); }

    static auto get_offset(reference /*x*/) noexcept
    {
        return std::conditional_t<weft::detail::weft_view<Closure>, weft::detail::bases::flat_offset, std::size_t>{};
    }

    /// xt::squeeze asks for these in the default layout, but applies them in the default order of traversal.
    static dynamic_shape<std::ptrdiff_t> get_strides(reference x)
    {
        dynamic_shape<std::ptrdiff_t> strides(x.dimension());
        xt::compute_strides(x.shape(), XTENSOR_DEFAULT_TRAVERSAL, strides);
        return strides;
    }
};
