// What can be viewed and as which element type, and the refusals of a view.
#pragma once

#include <memory>

#include "weft/expr/concepts.hpp"
#include "weft/expr/job_watch.hpp"
#include "weft/infer/layout.hpp"

namespace weft::detail
{
template <class X>
constexpr auto origin_of(X& x) noexcept
{
    if constexpr (weft_view<X>) return x.origin();
    else return x.data() + x.data_offset();
}

struct view_access
{
    template <class T>
    static const layout& layout_of(const view<T>& x) noexcept
    {
        return x.layout_;
    }
};

/// The element type of the view that `X&&` gives. It is const unless a write through it reaches the tensor, which rules
/// out the copy of an expression that is not in memory.
template <class X>
struct viewed
{
    using type = const element_of<X>;
};

template <addressable X>
struct viewed<X>
{
    using type = std::remove_pointer_t<decltype(detail::origin_of(std::declval<X&>()))>;
};

WEFT_PER_ISA [[noreturn]] WEFT_COLD WEFT_NOINLINE inline void refuse_axis(index axis, std::size_t rank)
{
    refuse(axis_out_of_range, "shape", "there is no axis {} in a tensor of rank {}", {axis, rank});
}

/// What `owner()` points to when the elements can be reached through weft's views alone: they are a copy, or a
/// temporary container's.
inline constexpr char private_elements = 0;

/// Refuses to write through a temporary view whose elements die with it.
WEFT_PER_ISA inline void refuse_lost_write(const char* op, const std::shared_ptr<const void>& owner)
{
    if (owner.get() == &private_elements && owner.use_count() == 1)
        refuse(error_kind::invalid_argument, op,
               "nothing could read this write: the destination is a temporary view that alone owns its elements");
}

/// The same for any destination that was passed as an `Out&&`, and for a write that a plan would not repeat.
template <class Out>
WEFT_PER_ISA void require_lasting(const char* op, [[maybe_unused]] const std::remove_reference_t<Out>& out)
{
    static_assert(!owning_container<Out>,
                  "weft: nothing could read this write, since the destination is a temporary container; name it first");
    refuse_write_in_job(op);
    if constexpr (weft_view<Out> && !std::is_lvalue_reference_v<Out>)
        if (out.size() > 0) refuse_lost_write(op, out.owner());
}

/// Whether a `view<T>` can be made of an `X&&`. A mutable one needs memory to write to, not an evaluated copy.
template <class X, class T>
concept viewable_as = tensor<X> && std::same_as<element_of<X>, std::remove_const_t<T>>
                      && (std::is_const_v<T> || (addressable<X> && !std::is_const_v<typename viewed<X>::type>));
}  // namespace weft::detail
