// The parameter types for lists that a caller may spell in more ways than a `dims` takes.
#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <vector>

#include "weft/core/arithmetic.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A `dims`, or a bare integer. Being a conversion, it also lets xtensor's own unqualified calls of `flip`, `split` and
/// the like stay with xtensor when their argument is a weft::view.
struct one_or_more
{
    dims list;
    bool is_bare = false;

    constexpr one_or_more(std::initializer_list<integer> values = {}) : list(values) {}

    template <std::integral I>
    constexpr one_or_more(I value) : list{value}, is_bare(true)
    {
    }

    template <std::convertible_to<dims> List>
    constexpr one_or_more(const List& values) : list(values)
    {
    }

    template <integer_iterator Iterator, class End>
    constexpr one_or_more(Iterator first, End last) : list(first, last)
    {
    }
};

/// The starts or the stops of several slices. In a braced list, `std::nullopt` leaves one open.
class slice_ends
{
public:
    constexpr slice_ends(std::initializer_list<std::optional<integer>> ends = {})
    {
        for (const std::optional<integer>& end : ends)
        {
            values_.push_back(end.value_or(0));
            is_open_.push_back(end ? 0 : 1);
        }
    }

    template <integer_range Range>
    constexpr slice_ends(const Range& ends) : values_(ends), is_open_(dims::filled(values_.size(), 0))
    {
    }

    /// With 0 for the open ones.
    constexpr const dims& values() const noexcept { return values_; }

    /// An empty list leaves every end open.
    constexpr std::optional<integer> operator[](std::size_t i) const noexcept
    {
        if (values_.empty() || is_open_[i] != 0) return std::nullopt;
        return values_[i];
    }

private:
    dims values_;
    dims is_open_;
};

/// A shape in a braced list. g++ 12 cannot destroy a list of `dims` themselves in a constant expression.
struct listed_shape
{
    std::initializer_list<integer> braced;
    const dims* named = nullptr;

    constexpr listed_shape(std::initializer_list<integer> extents = {}) : braced(extents) {}
    constexpr listed_shape(const dims& shape) : named(&shape) {}

    /// `copy` lives until the end of the caller's statement.
    template <integer_range Range>
    constexpr listed_shape(const Range& shape, dims&& copy = {}) : named(&(copy = dims(shape)))
    {
    }
};

/// This and its callers are templates so that only a file which calls them instantiates the vector.
template <class Shapes>
constexpr Shapes shapes_in(std::initializer_list<listed_shape> parts)
{
    Shapes shapes;
    shapes.reserve(parts.size());
    for (const listed_shape& part : parts)
        shapes.push_back(part.named == nullptr ? dims(part.braced) : dims(*part.named));
    return shapes;
}
}  // namespace weft::detail::inline WEFT_ISA
