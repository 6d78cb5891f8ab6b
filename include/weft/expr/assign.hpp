// weft::assign and weft::eval, and the same for xtensor's own assignments when a weft view is among the leaves.
#pragma once

#include "weft/expr/evaluator.hpp"

namespace weft
{
namespace detail::inline WEFT_ISA
{
/// Copies `boxes[1]` to `boxes[0]`, which it must broadcast to.
WEFT_NOINLINE inline void assign_box(checker& check, strided (&boxes)[2])
{
    auto& [target, source] = boxes;
    bool same_shape = source.rank() == target.rank();
    for (std::size_t axis = 0; same_shape && axis < target.rank(); ++axis)
        same_shape = source.axes[axis].extent == target.axes[axis].extent;
    if (!same_shape)
    {
        check.fills("the source", shape_of(source), shape_of(target));
        broadcast_box(source, shape_of(target));
    }
    check_destination(check, target);
    if (!kernel::may_overlap(target, source)) return kernel::copy(target, source);
    kernel::copy_overlapping(std::span<strided, 2>(&target, 2));
}

/// An integer type must hold the value exactly.
template <class T, class Value>
T single_value([[maybe_unused]] const char* op, const Value& value)
{
    constexpr bool converts = requires { static_cast<T>(value); };
    static_assert(converts, "weft: this must be a tensor, or a single value that converts to the element type; for a "
                            "std::vector v, pass weft::wrap(v.data(), {v.size()})");
    if constexpr (std::integral<T> && !std::same_as<T, Value> && std::is_convertible_v<Value, double>)
        if (!detail::can_hold<T>(value))
            refuse(invalid_argument, op, "the elements are of type {}, which cannot hold the value {}",
                   {to_string(dtype_of<T>), +value});
    if constexpr (converts) return static_cast<T>(value);
    else return {};
}

// Defined in pipeline/views.hpp.
template <class T, class Source>
void assign_piped(checker& check, const strided& target, const Source& source);

template <class Target, class Source>
void assign_addressable(Target& target, const Source& source)
{
    using T = element_of<Target>;
    checker check{"assign"};
    strided boxes[2];
    check.rank(target.dimension());
    detail::describe_in(boxes[0], target);
    if constexpr (!tensor<Source>)
    {
        const T value = detail::single_value<T>(check.op(), source);
        boxes[1] = strided(&value, width_of<T>);
        assign_box(check, boxes);
    }
    else if constexpr (scalar<Source>) detail::assign_addressable(target, source());  // as from xt::noalias
    else if constexpr (!requires(const element_of<Source>& element) { static_cast<T>(element); })
        static_assert(!tensor<Source>, "weft: the source's elements do not convert to the destination's type");
    else if constexpr (piped<Source>) detail::assign_piped<T>(check, boxes[0], source);
    else if constexpr (function_node<Source> || !std::same_as<T, element_of<Source>>)
    {
        if (!detail::plainly_fills(source, boxes[0]))
            check.fills("the source", detail::shape_of(check, source), shape_of(boxes[0]));
        if (boxes[0].count() > 0) detail::evaluate<T>(check, boxes[0], source);
    }
    else if constexpr (addressable<Source>)
    {
        check.rank(source.dimension());
        detail::describe_in(boxes[1], source);
        assign_box(check, boxes);
    }
    else
    {
        const input values(check, source);
        boxes[1] = values.box();
        assign_box(check, boxes);
    }
}

template <class T, class X>
xt::xarray<T> evaluated(const X& x)
{
    checker check{"eval"};
    xt::xarray<T> values = detail::allocate<T>(check, detail::shape_of(check, x));
    detail::assign_in_shape(values, x);
    return values;
}

/// Writes `source` to a target that keeps its shape.
template <class Target, class Source>
void assign_in_shape(Target& target, const Source& source)
{
    if constexpr (addressable<Target>)
    {
        require_writable<Target&>();
        if constexpr (!std::is_const_v<typename viewed<Target&>::type>) detail::assign_addressable(target, source);
    }
    else if constexpr (!xt::is_assignable<Target>::value) require_writable<Target&>();
    else if constexpr (!tensor<Source>)
        detail::assign_in_shape(
            target, xt::xscalar<element_of<Target>>(detail::single_value<element_of<Target>>("assign", source)));
    else  // only xtensor can reach the elements, as in an index view
    {
        checker check{"assign"};
        auto values = detail::evaluated<element_of<Target>>(source);
        check.fills("the source", detail::list_of(values.shape()), detail::list_of(target.shape()));
        if (const auto& shape = values.shape(); shape.size() > target.dimension())
            values.reshape(typename decltype(values)::shape_type(shape.end() - target.dimension(), shape.end()));
        if (target.size() > 0) detail::assign_by_steps(target, values);
    }
}

/// An uninitialised container of the type and layout of `model`.
template <class Container>
Container container_like(checker& check, const Container& model, const dims& shape)
{
    using T = element_of<Container>;
    if constexpr (std::same_as<Container, xt::xarray<T>>) return detail::allocate<T>(check, shape);
    else
    {
        if constexpr (xt::detail::is_array<typename Container::shape_type>::value)
            if (shape.size() != model.dimension())
                check.fail(rank_mismatch, "the destination's rank is fixed at {}, but the source has shape {}",
                           {model.dimension(), shape});
        check.shape(shape, width_of<T>);
        Container made;
        auto extents = xtl::make_sequence<typename Container::shape_type>(shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis) extents[axis] = at(shape[axis]);
        if constexpr (Container::static_layout == xt::layout_type::dynamic)
            made.resize(extents,
                        model.layout() == xt::layout_type::column_major ? model.layout() : xt::layout_type::row_major);
        else made.resize(extents, true);
        if constexpr (addressable<Container>) kernel::expect_to_fill(made.data(), element_count(shape) * width_of<T>);
        return made;
    }
}

/// `container = source`. A container that owns its elements takes the source's shape; any other must have it already.
template <class Target, class Source>
void assign_to_container(Target& target, const Source& source)
{
    checker check{"assign"};
    const auto& shape = detail::shape_of(check, source);
    const dims present = detail::list_of(target.shape());
    const auto note = [&] {
        if constexpr (addressable<Target>)
            note_result(check.op(), detail::origin_of(target),
                        static_cast<index>(target.size()) * width_of<element_of<Target>>);
    };
    if constexpr (resizable<Target>)
        if (shape != present || target.size() != at(element_count(shape)))
        {
            // The source may be a view of the target, whose old elements must outlive the assignment.
            Target resized = detail::container_like(check, target, shape);
            detail::assign_in_shape(resized, source);
            std::destroy_at(&target);  // xtensor's move assignment can allocate, and then terminates if that fails
            ::new (static_cast<void*>(&target)) Target(detail::moved_from(resized));
            return note();
        }
    check.same_shape("the destination", present, shape);
    detail::assign_in_shape(target, source);
    note();
}
}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA
{
/// Writes `source`, an expression or a single value, to `destination` in one pass. The source broadcasts to the
/// destination's shape and converts to its element type. If they overlap, the result is as if it had been read first.
///
///     weft::assign(out, xt::cast<float>(weft::transpose(image, {2, 0, 1})) * scale);
template <tensor Destination, class Source>
void assign(Destination&& destination, const Source& source)
{
    detail::require_lasting<Destination>("assign", destination);
    detail::assign_in_shape(destination, source);
}

/// The values of `x`, in a new array.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> eval(const X& x)
{
    return detail::evaluated<detail::element_of<X>>(x);
}
}  // namespace WEFT_ISA
}  // namespace weft
