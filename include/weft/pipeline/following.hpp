// Leaves that follow a named container: each run asks it where its elements are now.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/borrows.hpp"
#include "weft/pipeline/stage.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// The layout of a tensor in memory, with a stride of 0 on each axis where that makes no difference.
template <class X>
layout plain_layout(checker& check, const X& x)
{
    if constexpr (!tensor<X>) return {{std::size(x)}, {std::size(x) > 1 ? 1 : 0}};
    else
    {
        layout found = detail::layout_of(check, x);
        const bool is_empty = element_count(found.shape) == 0;
        for (std::size_t axis = 0; axis < found.rank(); ++axis)
            if (is_empty || found.shape[axis] == 1) found.strides[axis] = 0;
        return found;
    }
}

template <tensor X>
bool has_layout(const X& x, const layout& wanted) noexcept
{
    if (x.dimension() != wanted.rank()) return false;
    for (std::size_t axis = 0; axis < wanted.rank(); ++axis)
    {
        if (static_cast<index>(detail::extents_of(x)[axis]) != wanted.shape[axis]) return false;
        if (static_cast<index>(x.strides()[axis]) != wanted.strides[axis] && wanted.shape[axis] > 1 && x.size() > 0)
            return false;
    }
    return true;
}

/// The kind of a refusal for a layout that is not the one `wanted`.
inline error_kind mismatch_of(const layout& given, const layout& wanted) noexcept
{
    return given.rank() != wanted.rank() ? rank_mismatch
           : given.shape != wanted.shape ? shape_mismatch
                                         : invalid_argument;
}

/// A container whose elements can move to other memory.
template <class X>
concept reallocates = resizable<X> || std::same_as<X, dims> || (!tensor<X> && requires(const X& x) { x.capacity(); });

/// The container that holds the elements of an xtensor view or adaptor. Anything else is its own.
template <class X>
const auto& holder_of(const X& x) noexcept
{
    using held = held_by<X>::type;
    if constexpr (std::is_void_v<held>) return x;
    else if constexpr (tensor<held>) return detail::holder_of(x.expression());
    else return x.storage();
}

/// Some or all of the elements of a container.
template <class Container>
class following_stage final : public leaf_stage
{
public:
    following_stage(checker& check, const Container& container, const void* first, const dims& extents,
                    std::shared_ptr<const void> keeper)
        : leaf_stage("tensor", extents, sizeof *container.data(), first, std::move(keeper)), container_(&container),
          layout_(detail::plain_layout(check, container)), size_(stored_size()),
          offset_(reinterpret_cast<index>(first) - reinterpret_cast<index>(container.data()))
    {
        follows = true;
    }

    const void* origin(const char* op) const override
    {
        bool is_alike = stored_size() == size_;
        if constexpr (tensor<Container>) is_alike = is_alike && detail::has_layout(*container_, layout_);
        if (!is_alike) refuse_change(op);
        return kernel::displaced(reinterpret_cast<const std::byte*>(container_->data()), offset_);
    }

private:
    /// A container that has been moved from may keep its shape.
    std::size_t stored_size() const noexcept
    {
        if constexpr (tensor<Container>) return container_->storage().size();
        else return container_->size();
    }

    [[noreturn]] WEFT_COLD void refuse_change(const char* op) const
    {
        if (stored_size() == 0 && size_ > 0)
            refuse(shape_mismatch, op,
                   "a container of shape {} that the pipeline borrows has been emptied or moved from", {layout_.shape});
        checker check{op};
        const layout now = detail::plain_layout(check, *container_);
        refuse(mismatch_of(now, layout_), op,
               "a container that the pipeline borrows now has shape {} and strides {}, but had shape {} and strides {} "
               "when the pipeline was built",
               {now.shape, now.strides, layout_.shape, layout_.strides});
    }

    const Container* container_;
    layout layout_;
    std::size_t size_;
    index offset_;  ///< in bytes, from the container's first element
};

/// The elements that `place` lays out from `first` on, which belong to `holder`.
template <class T, class Holder>
edge edge_into([[maybe_unused]] checker& check, [[maybe_unused]] const Holder& holder, const T* first,
               const layout& place, std::shared_ptr<const void> keeper)
{
    if constexpr (!reallocates<Holder>)
        return leaf_edge("tensor", first, width_of<T>, place.shape, place.strides, std::move(keeper));
    else
        return leaf_edge(new following_stage<Holder>(check, holder, first, place.shape, std::move(keeper)),
                         place.strides);
}

/// One of xtensor's containers, adaptors or strided views. A temporary is kept, and what it borrows is followed.
template <strided_in_memory X>
edge edge_in_memory(checker& check, X&& x)
{
    if constexpr (std::is_lvalue_reference_v<X>)
        return detail::edge_into(check, detail::holder_of(x), detail::origin_of(std::as_const(x)),
                                 detail::plain_layout(check, x), nullptr);
    else
    {
        const auto kept = std::make_shared<const std::remove_cvref_t<X>>(std::forward<X>(x));
        const layout place = detail::plain_layout(check, *kept);
        if constexpr (borrows_silently<X>())
            return detail::edge_into(check, detail::holder_of(*kept), detail::origin_of(*kept), place, kept);
        else
            return leaf_edge("tensor", detail::origin_of(*kept), width_of<element_of<X>>, place.shape, place.strides,
                             kept);
    }
}
}  // namespace weft::detail::inline WEFT_ISA
