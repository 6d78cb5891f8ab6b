// Where results go: the checks on a caller's tensor, fresh arrays, and writing apart from the inputs.
#pragma once

#include <optional>

#include "weft/expr/operand.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Calls `write(buffer)`, and copies that to `target`. With `updates`, the buffer starts as a copy of the target.
WEFT_NOINLINE inline void write_buffered(const strided& target, function_ref<void(const strided&)> write, bool updates)
{
    const kernel::scratch memory(target.bytes());
    const strided buffer = target.packed(memory.data(), target.width);
    if (updates) kernel::copy(buffer, target);
    write(buffer);
    kernel::copy(target, buffer);
}

/// Calls `write(box)` for a `target` that is not empty, as if the `inputs` had been read first. Where they overlap it,
/// the smaller side goes through a buffer.
WEFT_NOINLINE inline void write_apart(const strided& target, std::initializer_list<input*> inputs,
                                      function_ref<void(const strided&)> write, bool updates = false)
{
    const kernel::address_range written = kernel::addresses_of(target);
    if (written.end == 0) return;
    index shared = 0;
    for (const input* source : inputs)
    {
        if (!kernel::meet(written, kernel::addresses_of(source->box()))) continue;
        const index bytes = kernel::distinct_bytes(source->box());
        if (bytes > target.bytes() - shared) return write_buffered(target, write, updates);
        shared += bytes;
    }
    if (shared > 0)
        for (input* source : inputs) source->apart_from(target);
    write(target);
}

/// Compiles only for a tensor whose elements can be written in place.
template <class Out>
constexpr void require_writable() noexcept
{
    static_assert(addressable<Out>, "weft: a destination must be a container, an adaptor or a strided view");
    static_assert(
        !std::is_const_v<typename viewed<Out>::type> || !addressable<Out>,
        "weft: the destination is read-only: it is const, a broadcast, sliding windows, or a view that may be "
        "a copy; in place of reshape and flatten, write through weft::reshape_view");
}

template <class First, class... Others>
constexpr void require_same_elements() noexcept
{
    static_assert((std::same_as<element_of<First>, element_of<Others>> && ...),
                  "weft: these tensors must have the same element type; convert one with xt::cast");
}

WEFT_NOINLINE inline void check_tangled(checker& check, const strided& box)
{
    if (kernel::has_collisions(box))
        check.fail(invalid_argument, "the destination overlaps itself: some of its {} elements share an address",
                   {box.count()});
}

/// Refuses a destination two of whose elements share an address.
inline void check_destination(checker& check, const strided& box)
{
    if (kernel::tangled_axes(box) != 0 && box.count() > 0) check_tangled(check, box);
}

/// Refuses a destination that overlaps itself or has another shape.
WEFT_NOINLINE inline void check_destination(checker& check, const strided& box, const dims& shape)
{
    check_destination(check, box);
    if (!has_shape(box, shape)) check.same_shape("the destination", shape_of(box), shape);
}

/// A tensor as an operation writes it, with the `shape` that it must have, if any.
template <class Out, class... Shape>
strided output(checker& check, Out& out, const Shape&... shape)
{
    require_writable<Out&>();
    strided box;
    if constexpr (addressable<Out>)
    {
        check.rank(out.dimension());
        detail::describe_in(box, out);
        check_destination(check, box, shape...);
    }
    return box;
}

/// Where an operation's result goes, once its shape is known. With this, one function serves `NAME` and `NAME_into`.
using destination = function_ref<strided(checker&, const dims& shape)>;

/// The destination that an `_into` call was given as an `Out&&`.
template <class Out>
auto into(std::remove_reference_t<Out>& out)
{
    return [&out](checker& check, const dims& shape) {
        detail::require_lasting<Out>(check.op(), out);
        return detail::output(check, out, shape);
    };
}

template <class T>
WEFT_NOINLINE strided allocate_in(std::optional<xt::xarray<T>>& slot, checker& check, const dims& shape)
{
    // Through a conversion, the array is made in place and not moved there.
    struct maker
    {
        checker& check;
        const dims& shape;
        operator xt::xarray<T>() const { return detail::allocate<T>(check, shape); }
    };
    strided box;
    detail::describe_in(box, slot.emplace(maker{check, shape}));
    note_result(check.op(), box.origin, box.bytes());
    return box;
}

/// A destination that is allocated on demand, in `slot`.
template <class T>
auto fresh(std::optional<xt::xarray<T>>& slot)
{
    return [&slot](checker& check, const dims& shape) { return detail::allocate_in(slot, check, shape); };
}

/// Calls `operation(destination, arguments...)` with a fresh array, and returns that.
template <class T, class Operation, class... Arguments>
xt::xarray<T> returned(Operation operation, Arguments&&... arguments)
{
    std::optional<xt::xarray<T>> slot;
    operation(detail::fresh(slot), std::forward<Arguments>(arguments)...);
    return detail::moved_from(*slot);
}
}  // namespace weft::detail::inline WEFT_ISA
