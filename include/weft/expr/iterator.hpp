// The iterator of a weft::view. xtensor's own keeps an index for every axis, and is ten times slower than a pointer.
#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include <xtensor/core/xlayout.hpp>

#include "weft/infer/layout.hpp"

namespace weft::detail
{
/// The axis that a traversal changes most often, next most often, and so on.
constexpr std::size_t nth_fastest(const layout& elements, xt::layout_type order, std::size_t n) noexcept
{
    return order == xt::layout_type::row_major ? elements.rank() - 1 - n : n;
}

/// The offset of the element that a traversal reaches after `position` others.
WEFT_NOINLINE WEFT_PURE inline index offset_at(const layout& elements, xt::layout_type order, index position) noexcept
{
    index offset = 0;
    for (std::size_t n = 0; n < elements.rank() && position > 0; ++n)
    {
        const std::size_t axis = nth_fastest(elements, order, n);
        if (elements.shape[axis] <= 1) continue;
        offset += position % elements.shape[axis] * elements.strides[axis];
        position /= elements.shape[axis];
    }
    return offset;
}

/// The pattern of a traversal. A row is a run of evenly spaced elements, however many axes it spans, and a plane is a
/// run of evenly spaced rows. So a dense view is a single row.
struct row_pattern
{
    index step = 0;  // to the next element of a row
    index jump = 0;  // from one step past a row to the start of the next
    index row_size = 1;
    index plane_size = 1;
    bool is_one_row = false;
};

WEFT_NOINLINE WEFT_PURE inline row_pattern pattern_of(const layout& elements, xt::layout_type order) noexcept
{
    std::size_t n = 0;
    const auto next_run = [&] {
        index count = 1;
        index spacing = 0;
        for (; n < elements.rank(); ++n)
        {
            const std::size_t axis = nth_fastest(elements, order, n);
            if (elements.shape[axis] <= 1) continue;
            if (count == 1) spacing = elements.strides[axis];
            else if (elements.strides[axis] != count * spacing) break;
            count *= elements.shape[axis];
        }
        return std::pair{count, spacing};
    };
    const auto [row_size, step] = next_run();
    const auto [rows, pitch] = next_run();
    return {step, pitch - row_size * step, row_size, row_size * rows, rows == 1};
}

/// Whether the compiler, at -O3, gives a test for a single row its own copy of the loop, and vectorises that. g++
/// leaves the test in the loop.
#if defined(WEFT_CLANG)
inline constexpr bool splits_loops = true;
#else
inline constexpr bool splits_loops = false;
#endif

/// Assigning one keeps the branch around it a branch. Compilers would turn std::max_element's into a conditional move
/// of the offset, and then every step would wait for a load that depends on the step before: eight times slower.
struct branch_keeper
{
    branch_keeper() = default;
    branch_keeper(const branch_keeper&) = default;

    branch_keeper& operator=(const branch_keeper& /*other*/) noexcept
    {
        WEFT_KEEP_BRANCH();
        return *this;
    }
};

/// Within a row it moves as a pointer does. It never gives its own address away, so a loop keeps it in registers.
template <class T, xt::layout_type Order>
class view_iterator
{
    static_assert(Order == xt::layout_type::row_major || Order == xt::layout_type::column_major,
                  "weft: a traversal is row-major or column-major");

public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using reference = T&;
    using pointer = T*;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;

    view_iterator() = default;

    /// At the first element.
    WEFT_INLINE view_iterator(T* origin, const layout& elements) noexcept : origin_(origin), elements_(&elements)
    {
        find_pattern();
        row_end_ = pattern_.row_size;
        plane_end_ = pattern_.plane_size;
    }

    /// Past the last of `size` elements. A loop may ask for this at every step, so the pattern waits for a move back.
    view_iterator(T* origin, const layout& elements, index size) noexcept
        : origin_(origin), elements_(&elements), position_(size), row_end_(size + 1), plane_end_(size + 1)
    {
    }

    template <class Mutable>
        requires std::same_as<T, const Mutable> && (!std::is_const_v<Mutable>)
    view_iterator(const view_iterator<Mutable, Order>& other) noexcept
        : origin_(other.origin_), elements_(other.elements_), pattern_(other.pattern_), position_(other.position_),
          offset_(other.offset_), row_end_(other.row_end_), plane_end_(other.plane_end_)
    {
    }

    T& operator*() const noexcept { return origin_[offset_]; }
    T* operator->() const noexcept { return origin_ + offset_; }
    T& operator[](difference_type count) const noexcept { return *(*this + count); }

    WEFT_INLINE view_iterator& operator++() noexcept
    {
        offset_ += pattern_.step;
        ++position_;
        if ((splits_loops && pattern_.is_one_row) || position_ != row_end_) [[likely]]
            return *this;
        if (position_ == plane_end_) return seek();
        offset_ += pattern_.jump;
        row_end_ += pattern_.row_size;
        return *this;
    }

    WEFT_INLINE view_iterator& operator--() noexcept
    {
        offset_ -= pattern_.step;
        if (--position_ >= row_begin()) [[likely]]
            return *this;
        if (position_ < plane_end_ - pattern_.plane_size) return find_pattern().seek();
        offset_ -= pattern_.jump;
        row_end_ -= pattern_.row_size;
        return *this;
    }

    WEFT_INLINE view_iterator& operator+=(difference_type count) noexcept
    {
        position_ += count;
        if (position_ < row_begin() || position_ >= row_end_) return find_pattern().seek();
        offset_ += count * pattern_.step;
        return *this;
    }

    view_iterator& operator-=(difference_type count) noexcept { return *this += -count; }

    view_iterator operator++(int) noexcept
    {
        const view_iterator before = *this;
        ++*this;
        return before;
    }

    view_iterator operator--(int) noexcept
    {
        const view_iterator before = *this;
        --*this;
        return before;
    }

    friend view_iterator operator+(view_iterator it, difference_type count) noexcept { return it += count; }
    friend view_iterator operator+(difference_type count, view_iterator it) noexcept { return it += count; }
    friend view_iterator operator-(view_iterator it, difference_type count) noexcept { return it -= count; }

    friend difference_type operator-(const view_iterator& a, const view_iterator& b) noexcept
    {
        return a.position_ - b.position_;
    }

    friend bool operator==(const view_iterator& a, const view_iterator& b) noexcept
    {
        return a.position_ == b.position_;
    }

    friend std::strong_ordering operator<=>(const view_iterator& a, const view_iterator& b) noexcept
    {
        return a.position_ <=> b.position_;
    }

private:
    friend class view_iterator<const T, Order>;

    index row_begin() const noexcept { return row_end_ - pattern_.row_size; }

    WEFT_INLINE view_iterator& find_pattern() noexcept
    {
        // Field by field, or else the call would write straight into the iterator, which gives its address away.
        const auto [step, jump, row_size, plane_size, is_one_row] = pattern_of(*elements_, Order);
        pattern_ = {step, jump, row_size, plane_size, is_one_row};
        return *this;
    }

    /// xtensor's views step outside the elements, and back, without reading there.
    WEFT_INLINE view_iterator& seek() noexcept
    {
        offset_ = pattern_.is_one_row ? position_ * pattern_.step : offset_at(*elements_, Order, position_);
        row_end_ = position_ < 0 ? 0 : (position_ / pattern_.row_size + 1) * pattern_.row_size;
        plane_end_ = position_ < 0 ? 0 : (position_ / pattern_.plane_size + 1) * pattern_.plane_size;
        return *this;
    }

    T* origin_ = nullptr;
    const layout* elements_ = nullptr;
    row_pattern pattern_;
    index position_ = 0;
    index offset_ = 0;
    index row_end_ = 0;  // a position, as is the next
    index plane_end_ = 0;
    WEFT_NO_UNIQUE_ADDRESS branch_keeper keeper_;
};
}  // namespace weft::detail
