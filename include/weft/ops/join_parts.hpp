// The lists of tensors that concatenate and stack take, and how an eager call holds them.
#pragma once

#include <initializer_list>

#include "weft/expr/as_view.hpp"
#include "weft/infer/assemble.hpp"
#include "weft/kernel/assemble.hpp"
#include "weft/kernel/box/scratch_list.hpp"
#include "weft/pipeline/elementwise.hpp"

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

/// As the `Borrows` of the list below, takes any list.
struct either;

/// A braced list of tensors of `T`, with a pipeline among them. `Borrows` is that of the joined pipeline.
template <class T, class Borrows>
struct piped_parts
{
    std::vector<edge> edges;

    template <tensor... X>
        requires((piped<X> || ...) && (std::same_as<element_of<X>, T> && ...)
                 && (std::same_as<Borrows, either> || std::same_as<Borrows, borrows_mark<X...>>))
    piped_parts(X&&... parts)
    {
        checker check{"lazy"};
        edges.reserve(sizeof...(X));
        (edges.push_back(detail::edge_of(check, std::forward<X>(parts))), ...);
    }
};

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
}  // namespace weft::detail::inline WEFT_ISA
