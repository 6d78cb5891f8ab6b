// Joining tensors along an axis that they have, or along a new one.
#pragma once

#include <initializer_list>
#include <vector>

#include "weft/core/attributes.hpp"
#include "weft/core/dtype.hpp"
#include "weft/expr/as_view.hpp"
#include "weft/infer/assemble.hpp"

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
    /// Flattened so that it emits no function of std::vector<dims>, which all instruction sets would share.
    [[gnu::noinline, gnu::flatten]] void add(checker& check, const argument& part)
    {
        input read(check, part);
        const strided& box = read.box();
        shapes_.push_back(read.shape());
        parts_.push_back({box.origin, box.width, {}, read.evaluated(), {}});
        for (const kernel::dimension& axis : box.axes) parts_.back().strides.push_back(axis.stride);
    }

    void keep(std::shared_ptr<const void> memory) { parts_.back().made = std::move(memory); }

    std::span<const dims> shapes() const noexcept { return shapes_; }

    strided operator[](std::size_t i) const noexcept
    {
        strided box{parts_[i].origin, parts_[i].width};
        for (std::size_t axis = 0; axis < shapes_[i].size(); ++axis)
            box.axes.push_back({shapes_[i][axis], parts_[i].strides[axis]});
        return box;
    }

    /// Moves to copies those parts that writing to `target` could change.
    void part_from(const strided& target)
    {
        for (std::size_t i = 0; i < parts_.size(); ++i)
        {
            strided box = (*this)[i];
            if (!kernel::may_overlap(target, box)) continue;
            parts_[i].copy = detached(box);
            parts_[i].origin = box.origin;
            for (std::size_t axis = 0; axis < box.rank(); ++axis) parts_[i].strides[axis] = box.axes[axis].stride;
        }
    }

private:
    struct stored
    {
        std::byte* origin;
        index width;
        dims strides;
        std::shared_ptr<const void> made;
        kernel::scratch copy;
    };

    std::vector<dims> shapes_;
    std::vector<stored> parts_;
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

[[gnu::noinline]] inline void run_join(checker check, destination out, part_reader read, index axis, bool new_axis)
{
    part_boxes parts;
    read(check, parts);
    const joint whole = joined(check, parts.shapes(), axis, new_axis);
    const strided target = out(check, whole.shape);
    if (target.count() == 0) return;
    parts.part_from(target);
    const auto part_at = [&](std::size_t i) {
        strided box = parts[i];
        if (new_axis) box.axes.insert(whole.axis, {1, 0});
        return box;
    };
    kernel::concatenate(target, part_at, parts.shapes().size(), whole.axis);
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
