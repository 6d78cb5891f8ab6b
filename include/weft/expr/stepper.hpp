// The cursor through which xtensor's iterators, reducers and views walk a weft::view.
#pragma once

#include <cstddef>
#include <iterator>

#include "weft/core/arithmetic.hpp"
#include "weft/expr/concepts.hpp"

namespace weft::detail
{
/// It keeps an offset, not a pointer, because xtensor steps past both ends, and with negative strides that would leave
/// the allocation.
template <class T, class View>
class view_stepper
{
public:
    using value_type = std::remove_const_t<T>;
    using reference = T&;
    using pointer = T*;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using shape_type = xt::svector<std::size_t, 4>;

    // For xt::repeat.
    using storage_type = View;
    using subiterator_type = T*;
    using subiterator_traits = std::iterator_traits<T*>;

    view_stepper() = default;

    /// Walks `source` broadcast to `rank` axes.
    view_stepper(const View& source, size_type rank) noexcept : view_(&source), added_(rank - source.dimension()) {}

    reference operator*() const noexcept { return view_->origin()[offset_]; }

    void step(size_type axis, size_type count = 1) noexcept { offset_ += static_cast<index>(count) * stride(axis); }
    void step_back(size_type axis, size_type count = 1) noexcept
    {
        offset_ -= static_cast<index>(count) * stride(axis);
    }
    void reset(size_type axis) noexcept { offset_ -= length(axis); }
    void reset_back(size_type axis) noexcept { offset_ += length(axis); }
    void to_begin() noexcept { offset_ = 0; }

    /// One step past the last element, along the fastest axis of the traversal.
    void to_end(xt::layout_type traversal) noexcept
    {
        const size_type rank = added_ + view_->dimension();
        offset_ = rank == 0 ? 0 : stride(traversal == xt::layout_type::row_major ? rank - 1 : 0);
        for (size_type axis = 0; axis < rank; ++axis) offset_ += length(axis);
    }

private:
    bool is_own(size_type axis) const noexcept { return axis - added_ < view_->dimension(); }
    index stride(size_type axis) const noexcept { return is_own(axis) ? view_->strides()[axis - added_] : 0; }
    index length(size_type axis) const noexcept
    {
        return is_own(axis) ? (view_->extents()[axis - added_] - 1) * stride(axis) : 0;
    }

    const View* view_ = nullptr;
    size_type added_ = 0;
    index offset_ = 0;
};
}  // namespace weft::detail
