// Joining tensors along an axis that they have, or along a new one.
#pragma once

#include <initializer_list>

#include "weft/core/compiler.hpp"
#include "weft/core/dtype.hpp"
#include "weft/expr/as_view.hpp"
#include "weft/infer/assemble.hpp"
#include "weft/kernel/assemble.hpp"
#include "weft/kernel/box/scratch_list.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A member of a braced list: any tensor of `T`, borrowed.
template <class T>
struct braced_part : argument
{
    using value_type = T;

    template <tensor X>
        requires(std::same_as<element_of<X>, T> && !piped<X>)
    braced_part(const X& x WEFT_LIFETIMEBOUND) noexcept : argument(x)
    {
    }
};

template <class T>
using braced_parts = std::initializer_list<braced_part<std::type_identity_t<T>>>;

template <class First, class... Others>
inline constexpr bool all_same = (std::same_as<First, Others> && ...);

/// Takes the tensors that no other kind of list does, to say why. `Out` is the destination, if there is one.
template <class... Out>
struct unfit_parts
{
    template <tensor... X>
        requires(sizeof...(X) > 0 && !(any_piped<X...> && all_same<element_of<Out>..., element_of<X>...>))
    unfit_parts(const X&... /*parts*/) noexcept
    {
        refuse_types<element_of<Out>..., element_of<X>...>();
    }

private:
    template <class First, class... Others>
    static constexpr void refuse_types() noexcept
    {
        constexpr bool agree = all_same<First, Others...>;
        static_assert(agree, "weft: these tensors must have the same element type; convert one with xt::cast");
        static_assert(!agree,
                      "weft: the parts must be a range, such as a std::vector, or a braced list of tensors of numbers");
    }
};

template <class Parts>
using part_of = decltype(*std::begin(std::declval<const Parts&>()));

template <class Parts>
using part_element = element_of<part_of<Parts>>;

template <class Parts>
concept tensor_range = std::convertible_to<part_of<Parts>, argument>;

/// The parts of a join. Only their layouts are kept, which is little even for very many.
class part_boxes
{
public:
    part_boxes(index axis, bool new_axis) noexcept : shapes_(axis, new_axis), new_axis_(new_axis) {}

    WEFT_NOINLINE void add(checker& check, const argument& part)
    {
        input read(check, part);
        shapes_.add(check, read.shape());
        stored& kept = parts_.add();
        kept.held = read.release();
        kept.addresses = kernel::addresses_of(read.box());
        kept.origin = read.box().origin;
        kept.first_axis = axes_.size();
        for (const kernel::dimension& axis : read.box().axes) axes_.add() = axis;
    }

    void keep(std::shared_ptr<const void> memory) { parts_[parts_.size() - 1].held.array = std::move(memory); }

    joint whole(checker& check) const { return shapes_.whole(check); }

    void write(const strided& target, std::size_t axis)
    {
        const kernel::address_range written = kernel::addresses_of(target);
        for (stored& part : parts_)
            if (kernel::meet(written, part.addresses)) detach(part, target);
        const auto part_at = [&](std::size_t i) {
            strided box = box_of(parts_[i], target);
            if (new_axis_) box.axes.insert(axis, {1, 0});
            return box;
        };
        kernel::concatenate(target, part_at, parts_.size(), axis);
    }

private:
    struct stored
    {
        std::byte* origin;
        std::size_t first_axis;
        kernel::address_range addresses;
        held_elements held;
    };

    strided box_of(const stored& part, const strided& target) const noexcept
    {
        strided box = target.alike(part.origin);
        for (std::size_t axis = 0; axis < target.rank() - (new_axis_ ? 1 : 0); ++axis)
            box.axes.push_back(axes_[part.first_axis + axis]);
        return box;
    }

    WEFT_NOINLINE void detach(stored& part, const strided& target)
    {
        strided box = box_of(part, target);
        part.held.memory = detached(box);
        part.origin = box.origin;
        for (std::size_t axis = 0; axis < box.rank(); ++axis) axes_[part.first_axis + axis] = box.axes[axis];
    }

    joiner shapes_;
    bool new_axis_;
    kernel::scratch_list<stored, 8> parts_;
    kernel::scratch_list<kernel::dimension, 32> axes_;
};

using part_reader = function_ref<void(checker&, part_boxes&)>;

template <class Parts>
auto part_source(const Parts& parts)
{
    return [&parts](checker& check, part_boxes& boxes) {
        for (auto&& part : parts)
        {
            if constexpr (std::is_lvalue_reference_v<part_of<Parts>>) boxes.add(check, part);
            else  // the range makes its parts on the way, and each may own its elements
            {
                const auto kept = detail::view_of(std::forward<decltype(part)>(part));
                boxes.add(check, kept);
                boxes.keep(kept.owner());
            }
        }
    };
}

WEFT_NOINLINE inline void run_join(checker check, destination out, part_reader read, index axis, bool new_axis)
{
    part_boxes parts(axis, new_axis);
    read(check, parts);
    const joint whole = parts.whole(check);
    const strided target = out(check, whole.shape);
    if (target.count() > 0) parts.write(target, whole.axis);
}

inline void run_concatenate(destination out, part_reader read, index axis)
{
    run_join(checker{"concatenate"}, out, read, axis, false);
}
inline void run_stack(destination out, part_reader read, index axis)
{
    run_join(checker{"stack"}, out, read, axis, true);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `parts`, one after another along `axis`. They are a range or a braced list, and may differ in extent on that axis
/// only.
///
///     weft::concatenate({a, weft::transpose(b)}, 0)
template <detail::tensor_range Parts>
[[nodiscard]] xt::xarray<detail::part_element<Parts>> concatenate(const Parts& parts, detail::integer axis)
{
    return detail::returned<detail::part_element<Parts>>(detail::run_concatenate, detail::part_source(parts), axis);
}

template <tensor Out, detail::tensor_range Parts>
void concatenate_into(Out&& out, const Parts& parts, detail::integer axis)
{
    detail::require_same_elements<Out, detail::part_of<Parts>>();
    detail::run_concatenate(detail::into<Out>(out), detail::part_source(parts), axis);
}

template <tensor Out>
void concatenate_into(Out&& out, detail::braced_parts<detail::element_of<Out>> parts, detail::integer axis)
{
    detail::run_concatenate(detail::into<Out>(out), detail::part_source(parts), axis);
}

/// `parts`, which have one shape, side by side along a new `axis`.
template <detail::tensor_range Parts>
[[nodiscard]] xt::xarray<detail::part_element<Parts>> stack(const Parts& parts, detail::integer axis)
{
    return detail::returned<detail::part_element<Parts>>(detail::run_stack, detail::part_source(parts), axis);
}

template <tensor Out, detail::tensor_range Parts>
void stack_into(Out&& out, const Parts& parts, detail::integer axis)
{
    detail::require_same_elements<Out, detail::part_of<Parts>>();
    detail::run_stack(detail::into<Out>(out), detail::part_source(parts), axis);
}

template <tensor Out>
void stack_into(Out&& out, detail::braced_parts<detail::element_of<Out>> parts, detail::integer axis)
{
    detail::run_stack(detail::into<Out>(out), detail::part_source(parts), axis);
}

// Nothing can be deduced from a braced list whose members differ in type, so each element type has its own overloads.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type
#define WEFT_JOIN_BRACED(name, Element)                                                                                \
    template <std::same_as<Element> T = Element>                                                                       \
    [[nodiscard]] xt::xarray<T> name(detail::braced_parts<T> parts, detail::integer axis)                              \
    {                                                                                                                  \
        return weft::name<detail::braced_parts<T>>(parts, axis);                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define WEFT_FOR_EACH_NUMBER(each)                                                                                     \
    each(bool) each(char) each(signed char) each(unsigned char) each(short) each(unsigned short) each(int)             \
        each(unsigned) each(long) each(unsigned long) each(long long) each(unsigned long long) each(float16)           \
            each(bfloat16) each(float) each(double) each(std::complex<float>) each(std::complex<double>)
#define WEFT_JOINS_OF(Element) WEFT_JOIN_BRACED(concatenate, Element) WEFT_JOIN_BRACED(stack, Element)
WEFT_FOR_EACH_NUMBER(WEFT_JOINS_OF)
#undef WEFT_JOINS_OF
#undef WEFT_JOIN_BRACED

// A list that fits none of the above comes here, for one error in place of a report on every overload. These are never
// defined, as their argument does not compile.
template <class T = double>
xt::xarray<T> concatenate(detail::unfit_parts<> parts, detail::integer axis);
template <class T = double>
xt::xarray<T> stack(detail::unfit_parts<> parts, detail::integer axis);
template <tensor Out>
void concatenate_into(Out&& out, detail::unfit_parts<std::type_identity_t<Out>> parts, detail::integer axis);
template <tensor Out>
void stack_into(Out&& out, detail::unfit_parts<std::type_identity_t<Out>> parts, detail::integer axis);
}  // namespace weft::inline WEFT_ISA
