// From xtensor expressions to the boxes that kernels take.
#pragma once

#include <bit>
#include <memory>

#include "weft/expr/view.hpp"
#include "weft/infer/broadcast.hpp"
#include "weft/kernel/copy.hpp"

namespace weft::detail::inline WEFT_ISA
{
using kernel::strided;

/// One of xtensor's shapes or lists of strides. Some of their types convert to anything, so this names the way.
template <class List>
WEFT_NOINLINE dims list_of(const List& list)
{
    return dims(list.begin(), list.end());
}

/// The shape of any expression. For a tree of functions it is worked out here, so that a mismatch is a weft::error.
template <class X>
decltype(auto) shape_of(checker& check, const X& x)
{
    if constexpr (scalar<X>) return dims{};
    else if constexpr (weft_view<X> || is_pipeline<X>) return x.extents();
    else if constexpr (function_node<X>)
    {
        dims shape;
        std::apply([&](const auto&... each) { (broadcast_together(check, shape, detail::shape_of(check, each)), ...); },
                   x.arguments());
        check.shape(shape);
        return shape;
    }
    else
    {
        dims shape = detail::list_of(x.shape());
        check.shape(shape);
        return shape;
    }
}

WEFT_NOINLINE inline dims shape_of(const strided& box)
{
    dims shape = dims::filled(box.rank(), 0);
    index* next = shape.data();
    for (const kernel::dimension& axis : box.axes) *next++ = axis.extent;
    return shape;
}

inline bool has_shape(const strided& box, const dims& shape) noexcept
{
    if (box.rank() != shape.size()) return false;
    for (std::size_t axis = 0; axis < box.rank(); ++axis)
        if (box.axes[axis].extent != shape[axis]) return false;
    return true;
}

WEFT_NOINLINE inline void describe_view(strided& box, const void* origin, index width, const layout& place) noexcept
{
    note_read(origin);
    box.origin = static_cast<std::byte*>(const_cast<void*>(origin));
    box.width = width;
    const std::size_t rank = place.rank();
    const index* const extents = place.shape.data();
    const index* const strides = place.strides.data();
    box.axes.truncate(rank);
    for (std::size_t axis = 0; axis < rank; ++axis) box.axes[axis] = {extents[axis], strides[axis] * width};
}

template <weft_view X>
void describe_in(strided& box, const X& x) noexcept
{
    describe_view(box, x.origin(), width_of<element_of<X>>, view_access::layout_of(x));
    box.narrow_kernels = kernel::narrow_kernels_for<element_of<X>>();
}

/// Describes an addressable tensor of rank 64 or less.
template <strided_in_memory X>
WEFT_NOINLINE void describe_in(strided& box, const X& x)
{
    box.origin = reinterpret_cast<std::byte*>(const_cast<element_of<X>*>(detail::origin_of(x)));
    box.width = width_of<element_of<X>>;
    box.narrow_kernels = kernel::narrow_kernels_for<element_of<X>>();
    note_read(box.origin);
    const auto& shape = x.shape();
    const auto& strides = x.strides();
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        const auto extent = static_cast<index>(shape[axis]);
        box.axes.push_back({extent, extent > 1 ? static_cast<index>(strides[axis]) * box.width : 0});
    }

    // An empty container has no memory, so no part of it may move off its null origin.
    if (box.count() == 0)
        for (kernel::dimension& axis : box.axes) axis.stride = 0;
}

/// An element whose bytes are all 0.
template <class T>
T all_zero() noexcept
{
    return std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
}

/// The shape of a tensor in memory, with no copy. A view's own `shape()` allocates above four axes.
template <addressable X>
decltype(auto) extents_of(const X& x) noexcept
{
    if constexpr (weft_view<X>) return x.extents();
    else return x.shape();
}

/// Whether `extents` broadcast to a box without adding to its rank.
template <class Extents>
bool broadcasts_to(const Extents& extents, const strided& box) noexcept
{
    std::size_t axis = box.rank() - extents.size();
    if (extents.size() > box.rank()) return false;
    for (const auto extent : extents)
        if (static_cast<index>(extent) != box.axes[axis++].extent && extent != 1) return false;
    return true;
}

/// Whether every operand of an expression is in memory and does so, which spares working out its shape.
template <class X>
bool plainly_fills(const X& x, const strided& box) noexcept
{
    if constexpr (scalar<X>) return true;
    else if constexpr (addressable<X>) return detail::broadcasts_to(detail::extents_of(x), box);
    else if constexpr (function_node<X>)
        return std::apply([&](const auto&... each) { return (detail::plainly_fills(each, box) && ...); },
                          x.arguments());
    else return false;
}

/// An uninitialised array.
template <class T>
WEFT_NOINLINE WEFT_FLATTEN xt::xarray<T> allocate(checker& check, const dims& shape)
{
    check.shape(shape, width_of<T>);
    xt::xarray<T> fresh(typename xt::xarray<T>::shape_type(shape.begin(), shape.end()));
    kernel::expect_to_fill(fresh.data(), element_count(shape) * width_of<T>);
    note_allocation(fresh.data(), element_count(shape) * width_of<T>);
    return fresh;
}

/// Moves an array. That takes xtensor many instructions, which are kept to this one place.
template <class Array>
WEFT_NOINLINE Array moved_from(Array& array)
{
    return std::move(array);
}

/// Widens a box to a shape that it broadcasts to, once any extra leading axes of extent 1 are dropped.
WEFT_NOINLINE inline void broadcast_box(strided& box, const dims& shape) noexcept
{
    while (box.rank() > shape.size()) box.axes.take(0);
    while (box.rank() < shape.size()) box.axes.insert(0, {1, 0});
    for (std::size_t axis = 0; axis < box.rank(); ++axis) box.axes[axis].extent = shape[axis];
}

/// Points `box` at a copy of itself, which the returned memory holds.
WEFT_NOINLINE inline kernel::scratch detached(strided& box)
{
    kernel::scratch memory(kernel::distinct_bytes(box));
    kernel::detach(box, memory.data());
    return memory;
}

/// xtensor's plainest assignment. With XTENSOR_USE_XSIMD, its others take every xt::flatten to be contiguous.
template <class Target, class Source>
void assign_by_steps(Target& target, const Source& source)
{
    xt::stepper_assigner<Target, Source, xt::default_assignable_layout(Target::static_layout)>(target, source).run();
}

// Defined in evaluator.hpp.
template <class Out, class X>
void evaluate(checker& check, const strided& target, const X& x);

/// What holds the elements of an input that had to be evaluated or copied.
struct held_elements
{
    std::shared_ptr<const void> array;
    kernel::scratch memory;
};

/// Sets `box` to row-major scratch of this shape, and returns that.
WEFT_NOINLINE inline kernel::scratch scratch_box(checker& check, strided& box, const dims& shape, index width)
{
    check.shape(shape, width);
    const index count = element_count(shape);
    kernel::scratch memory(count * width);
    describe_view(box, memory.data(), width, {shape, row_major_strides(shape)});
    for (kernel::dimension& axis : box.axes)
        if (count == 0 || axis.extent == 1) axis.stride = 0;
    return memory;
}

class input;

/// Any tensor, borrowed, with its type hidden. Operations take these so that each is compiled once for all types.
class argument
{
public:
    argument() = default;

    template <tensor X>
    argument(const X& x) noexcept : object_(std::addressof(x)), read_(read_as<X>)
    {
    }

    explicit argument(const strided& box) noexcept : object_(&box), read_(read_as<strided>) {}

    /// Indices that are no xtensor expression: a contiguous range such as `dims`, a braced list, or a bare integer.
    template <class Range>
        requires(!tensor<Range> && (integer_range<Range> || std::same_as<Range, std::initializer_list<integer>>))
    explicit argument(const Range& list) noexcept
        : object_(std::data(list)), count_(static_cast<index>(std::size(list))), width_(sizeof *std::data(list))
    {
    }

    explicit argument(const std::integral auto& one) noexcept : object_(&one), width_(sizeof one) {}

private:
    friend class input;

    template <class X, class Input = input>
    static void read_as(Input& into, checker& check, const void* object)
    {
        into.read(check, *static_cast<const X*>(object));
    }

    const void* object_ = nullptr;
    void (*read_)(input&, checker&, const void*) = nullptr;
    index count_ = -1;  ///< of a list
    index width_ = 0;
};

/// A tensor as an operation reads it: in place if it can be addressed, or else evaluated once.
class input
{
public:
    template <tensor X>
    input(checker& check, const X& x)
    {
        read(check, x);
    }

    input(checker& check, const argument& x) : box_(x.object_, x.width_)
    {
        if (x.read_ != nullptr) x.read_(*this, check, x.object_);
        else if (x.count_ >= 0) box_.axes.push_back({x.count_, x.count_ > 1 ? x.width_ : 0});
    }

    const strided& box() const noexcept { return box_; }
    dims shape() const { return shape_of(box_); }

    /// For a caller whose copy of the box outlives this.
    held_elements&& release() noexcept { return std::move(held_); }

    /// The box, moved to a copy first if writing to `target` could change it.
    WEFT_NOINLINE const strided& apart_from(const strided& target)
    {
        if (kernel::may_overlap(target, box_)) held_.memory = detached(box_);
        return box_;
    }

private:
    friend class argument;

    void read(checker& /*check*/, const strided& box) noexcept { box_ = box; }

    template <class X>
    void read(checker& check, const X& x)
    {
        static_assert(std::is_trivially_copyable_v<element_of<X>>, "weft: elements must be trivially copyable");
        if constexpr (addressable<X>)
        {
            check.rank(x.dimension());
            detail::describe_in(box_, x);
        }
        else if constexpr (broadcast_node<X>)
        {
            const dims shape = detail::shape_of(check, x);
            check.shape(shape, width_of<element_of<X>>);
            read(check, x.expression());
            broadcast_box(box_, shape);
        }
        else if constexpr (scalar<X>) box_ = strided(std::addressof(x()), width_of<element_of<X>>);
        else if constexpr (function_node<X> && !piped<X> && alignof(element_of<X>) <= kernel::cache_line)
        {
            held_.memory = scratch_box(check, box_, detail::shape_of(check, x), width_of<element_of<X>>);
            box_.narrow_kernels = kernel::narrow_kernels_for<element_of<X>>();
            if (box_.count() > 0) detail::evaluate<element_of<X>>(check, box_, x);
        }
        else
        {
            auto values = std::make_shared<xt::xarray<element_of<X>>>(
                detail::allocate<element_of<X>>(check, detail::shape_of(check, x)));
            if constexpr (function_node<X> || is_pipeline<X>) detail::assign_in_shape(*values, x);
            else if (values->size() > 0) detail::assign_by_steps(*values, x);
            detail::describe_in(box_, *values);
            held_.array = std::move(values);
        }
    }

    strided box_;
    held_elements held_;
};
}  // namespace weft::detail::inline WEFT_ISA
