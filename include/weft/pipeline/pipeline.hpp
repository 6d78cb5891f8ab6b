// weft::pipeline<T>: a shape and a way to fill any box of it, and as much of an xtensor expression as arithmetic needs.
#pragma once

#include "weft/pipeline/closures.hpp"
#include "weft/pipeline/following.hpp"
#include "weft/pipeline/run.hpp"

template <class T, class Borrows>
struct xt::xcontainer_inner_types<weft::pipeline<T, Borrows>>
{
    using temporary_type = xt::xarray<T>;
};

/// A pipeline sees to overlap itself, so xtensor need not assign it through a temporary.
template <class T, class Borrows>
struct xt::overlapping_memory_checker_traits<weft::pipeline<T, Borrows>>
    : weft::detail::overlap_report<weft::pipeline<T, Borrows>>
{
};

namespace weft
{
namespace detail::inline WEFT_ISA
{
// Defined in elementwise.hpp.
template <class Out, class X>
edge computed(checker& check, const X& x);

/// The way into a pipeline, whose type is the same for every instruction set.
struct pipeline_access
{
    template <class T, class Borrows>
    static const edge& edge_in(const pipeline<T, Borrows>& p) noexcept
    {
        return *static_cast<const edge*>(p.edge_.get());
    }

    template <class Pipeline>
    static Pipeline holding(edge&& result)
    {
        auto kept = std::make_shared<const edge>(std::move(result));
        const dims& shape = kept->shape();
        return {std::move(kept), shape};
    }
};

/// `X...` are the types of the arguments that it was made of, where it is for the user.
template <class T, class... X>
pipeline_over<T, X...> pipeline_from(edge result)
{
    return pipeline_access::holding<pipeline_over<T, X...>>(std::move(result));
}

/// A tensor that its parent holds as a `Held`. A container that is held by value is copied, since the parent will not
/// last.
template <class Held, class X>
edge edge_of_held(checker& check, const X& x);

/// Any tensor as an input of a stage. A named container is followed, and a temporary is kept.
template <class X>
edge edge_of(checker& check, X&& x)
{
    using plain = std::remove_cvref_t<X>;
    static_assert(std::is_trivially_copyable_v<element_of<X>>, "weft: elements must be trivially copyable");
    if constexpr (is_pipeline<plain>) return pipeline_access::edge_in(x);
    else if constexpr (function_node<X> && node<plain, 1>::leaves > 0) return detail::computed<element_of<X>>(check, x);
    else if constexpr (broadcast_node<X>)
    {
        edge narrow = detail::edge_of_held<typename held_by<plain>::type>(check, x.expression());
        widen(narrow, detail::shape_of(check, x));
        return narrow;
    }
    else if constexpr (strided_in_memory<X>) return detail::edge_in_memory(check, std::forward<X>(x));
    else if constexpr (weft_view<X>)
        return leaf_edge("tensor", x.origin(), width_of<element_of<X>>, x.extents(), x.strides(), x.owner());
    else
    {
        const auto values = detail::view_of(x, check.op());
        note_read(values.origin());  // a plan has a better message for it
        auto* const made =
            new leaf_stage("tensor", values.extents(), width_of<element_of<X>>, values.origin(), values.owner());
        made->is_snapshot = !is_constant<plain>;
        return leaf_edge(made, values.strides());
    }
}

template <class Held, class X>
edge edge_of_held(checker& check, const X& x)
{
    if constexpr (!strided_in_memory<X> || std::is_reference_v<Held>) return detail::edge_of(check, x);
    else
    {
        X copy = x;
        note_copy(detail::origin_of(x), detail::origin_of(copy));
        return detail::edge_of(check, std::move(copy));
    }
}

/// The same, with its elements converted to `T`.
template <class T, class X>
edge edge_as(checker& check, X&& x)
{
    if constexpr (std::same_as<T, element_of<X>>) return detail::edge_of(check, std::forward<X>(x));
    else if constexpr (function_node<X> && piped<X>) return detail::computed<T>(check, x);
    else return detail::computed<T>(check, pipeline_from<element_of<X>>(detail::edge_of(check, std::forward<X>(x))));
}

template <piped X>
pipeline_over<element_of<X>, X> pipeline_of(checker& check, const X& x)
{
    if constexpr (is_pipeline<X>) return x;
    else return pipeline_from<element_of<X>, X>(detail::edge_of(check, x));
}
}  // namespace detail::inline WEFT_ISA

/// The result of a chain of operations, not yet computed. It never changes, and is cheap to copy.
///
///     weft::pipeline<float> centred(weft::pipeline<float> x) { return x - weft::mean(x, -1, weft::keep_dims); }
///
/// `Borrows` is not for programs to give. It marks the result of a call that has borrowed a named container without
/// being told to. Such a pipeline does not convert to `pipeline<T>`, and so is not returned or stored by accident.
template <class T, class Borrows>
class pipeline : public xt::xexpression<pipeline<T, Borrows>>
{
    static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                  "weft: a pipeline's elements must be trivially copyable, and not const");

public:
    using value_type = T;
    using reference = T;
    using const_reference = T;
    using pointer = const T*;
    using const_pointer = const T*;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using shape_type = xt::svector<std::size_t, 4>;
    using inner_shape_type = shape_type;
    using expression_tag = xt::xtensor_expression_tag;
    using bool_load_type = xt::bool_load_type<T>;

    /// An empty pipeline, of shape [0].
    WEFT_PER_ISA pipeline() : pipeline(view<const T>()) {}

    /// As `weft::lazy`.
    template <tensor X, class Isa = detail::this_isa>
        requires(std::same_as<detail::element_of<X>, T> && !std::same_as<std::remove_cvref_t<X>, pipeline>
                 && (detail::may_escape<X> || !std::is_void_v<Borrows>))
    pipeline(X&& x) : pipeline(made_of(std::forward<X>(x)))
    {
    }

    /// This would outlive a container that it borrows, such as `mean` in `x - mean`. Compilers quote the line, so the
    /// advice stays on it.
    template <tensor X>
        requires(std::same_as<detail::element_of<X>, T> && !detail::may_escape<X> && std::is_void_v<Borrows>)
    pipeline(X&&) = delete;  // for a named `mean`, write weft::lazy(mean), weft::eval(mean) or std::move(mean)

    template <detail::piped X>
        requires(std::same_as<T, float> && std::same_as<detail::element_of<X>, double>
                 && detail::scalar_makes<X, double>)
    pipeline(const X& /*widened*/)
    {
        static_assert(sizeof(X) == 0,
                      "weft: a scalar such as 0.5 has made this expression's elements double; write 0.5F, "
                      "or put the expression in xt::cast<float>");
    }

    // With no move of its own, a pipeline is never left without a stage.
    WEFT_PER_ISA WEFT_FLATTEN pipeline(const pipeline&) = default;
    WEFT_PER_ISA WEFT_FLATTEN pipeline& operator=(const pipeline&) & = default;
    WEFT_PER_ISA ~pipeline() = default;

    const dims& extents() const noexcept WEFT_LIFETIMEBOUND { return *extents_; }
    const shape_type& shape() const noexcept WEFT_LIFETIMEBOUND { return shape_; }
    size_type dimension() const noexcept { return shape_.size(); }
    WEFT_PER_ISA size_type size() const noexcept { return static_cast<size_type>(detail::element_count(extents())); }

    /// A negative axis counts from the end.
    WEFT_PER_ISA size_type shape(detail::integer axis) const
    {
        return shape_[detail::checker{"shape"}.axis(axis, dimension())];
    }

    // The rest is what xtensor asks of an expression. It is told that the elements cannot be reached in order, so that
    // every assignment comes to weft.

    using stepper = detail::view_stepper<const T, view<const T>>;
    using const_stepper = stepper;
    using linear_iterator = const T*;
    using const_linear_iterator = const T*;
    using strides_type = xt::get_strides_t<shape_type>;
    using inner_strides_type = strides_type;
    using backstrides_type = strides_type;
    using inner_backstrides_type = strides_type;
    using temporary_type = xt::xarray<T>;

    static constexpr xt::layout_type static_layout = xt::layout_type::dynamic;
    static constexpr bool contiguous_layout = false;

    xt::layout_type layout() const noexcept { return static_layout; }
    bool is_contiguous() const noexcept { return false; }
    bool has_linear_assign(const auto& /*strides*/) const noexcept { return false; }
    bool broadcast_shape(auto& wider, bool /*reuse_cache*/ = false) const { return xt::broadcast_shape(shape_, wider); }

    template <class Target, class Isa = detail::this_isa>
    void assign_to(xt::xexpression<Target>& target) const
    {
        detail::assign_to_container(target.derived_cast(), *this);
    }

    /// Assignments compile a call of this that they never make.
    WEFT_PER_ISA const T* linear_cbegin() const
    {
        detail::refuse(error_kind::invalid_argument, "lazy",
                       "a pipeline has no elements until it runs; use weft::eval");
    }
    WEFT_PER_ISA const T* linear_begin() const { return linear_cbegin(); }

    /// Enough for xtensor's loops to reach the message below. Its `++` gives its base, so a pipeline is no C++20 range.
    struct iterator : view<const T>::const_iterator
    {
        iterator(const view<const T>::const_iterator& /*base*/ = {}) noexcept {}
        T operator*() const noexcept { return no_elements<T>(); }  // a reference would tell xtensor that it has memory
    };
    using const_iterator = iterator;

#define WEFT_NO_ITERATOR(name)                                                                                         \
    template <xt::layout_type Order = XTENSOR_DEFAULT_TRAVERSAL>                                                       \
    iterator name(const auto&... /*shape*/) const                                                                      \
    {                                                                                                                  \
        return no_elements<iterator>();                                                                                \
    }
    WEFT_NO_ITERATOR(begin)
    WEFT_NO_ITERATOR(end)
    WEFT_NO_ITERATOR(cbegin)
    WEFT_NO_ITERATOR(cend)
    WEFT_NO_ITERATOR(rbegin)
    WEFT_NO_ITERATOR(rend)
    WEFT_NO_ITERATOR(crbegin)
    WEFT_NO_ITERATOR(crend)
#undef WEFT_NO_ITERATOR

    const strides_type& strides(auto... /*none*/) const { return *no_elements<const strides_type*>(); }
    const strides_type& backstrides(auto... none) const { return strides(none...); }
    size_type data_offset(auto... /*none*/) const { return no_elements<size_type>(); }
    T operator()(auto... /*indices*/) const { return no_elements<T>(); }
    T operator[](const auto& /*index*/) const { return no_elements<T>(); }
    T at(auto... /*indices*/) const { return no_elements<T>(); }
    T element(auto /*first*/, auto /*last*/) const { return no_elements<T>(); }
    stepper stepper_begin(const auto& /*wider*/) const { return no_elements<stepper>(); }
    stepper stepper_end(const auto& wider, xt::layout_type /*order*/) const { return stepper_begin(wider); }

private:
    friend struct detail::pipeline_access;
    template <class, class>
    friend class pipeline;

    WEFT_PER_ISA WEFT_FLATTEN pipeline(std::shared_ptr<const void> result, const dims& extents)
        : edge_(std::move(result)), extents_(&extents), shape_(extents.size())
    {
        for (size_type axis = 0; axis < extents.size(); ++axis) shape_[axis] = detail::at(extents[axis]);
    }

    template <class X, class Isa = detail::this_isa>
    static pipeline made_of(X&& x)
    {
        detail::checker check{"lazy"};
        return detail::pipeline_access::holding<pipeline>(detail::edge_of(check, std::forward<X>(x)));
    }

    /// One function for all that ask, so that the message comes once.
    template <class Element = T>
    static void refuse_elements()
    {
        static_assert(sizeof(Element) == 0,
                      "weft: a pipeline has no elements until it runs; pass weft::eval of it, or call "
                      "weft's own function, such as weft::sum or weft::transpose");
    }

    template <class Result>
    static Result no_elements()
    {
        refuse_elements();
        return {};
    }

    std::shared_ptr<const void> edge_;
    const dims* extents_;  ///< in the edge
    shape_type shape_;
};

inline namespace WEFT_ISA
{
/// Any tensor or expression as a pipeline. Operations on that return pipelines too, and the whole chain runs in one
/// pass over memory when it is assigned. A named container must outlive it, and may be assigned to or swapped.
///
///     weft::assign(out, weft::max_pool(weft::maximum(weft::lazy(x) + bias, 0.0F), {.kernel_shape = {2, 2}}));
template <tensor X>
[[nodiscard]] std::conditional_t<detail::may_escape<X>, pipeline<detail::element_of<X>>,
                                 detail::pipeline_over<detail::element_of<X>, X>>
lazy(X&& x)
{
    return std::forward<X>(x);
}

template <tensor X>
    requires detail::named_container<X>
[[nodiscard]] pipeline<detail::element_of<X>> lazy(X&& x WEFT_LIFETIMEBOUND)
{
    return x;
}
}  // namespace WEFT_ISA
}  // namespace weft
