// The entry points of ranking, sorting and searching.
#pragma once

#include "weft/kernel/entry.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel
{
/// k is the targets' extent along `axis`. Without `greatest` this is bottom_k.
WEFT_TYPED_ENTRY(top_k, detail::real<T>,
                 void(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest))

/// `out` may be one of the source's boxes.
WEFT_TYPED_ENTRY(sort, detail::real<T>, void(const strided& out, const source& x, std::size_t axis, bool descends))
WEFT_TYPED_ENTRY(argsort, detail::real<T>, void(const strided& out, const source& x, std::size_t axis, bool descends))

/// The table has one axis, or all but the last of the values'. It may be empty.
WEFT_TYPED_ENTRY(searchsorted, detail::real<T>,
                 void(const strided& out, const strided& table, const strided& values, bool goes_right))

struct ranked_box
{
    std::array<double, 4> corners;  ///< the lesser and then the greater, whose products are finite
    index label;
};

/// Goes through the boxes in their `order`, and moves to its front the numbers of those that overlap no kept box of
/// their label by more than `threshold`. Returns how many that is, which is at `most` so many.
WEFT_TYPED_ENTRY(suppress, std::is_void_v<T>,
                 index(index* order, index count, function_ref<ranked_box(index number)> box_of, double threshold,
                       index most))
}  // namespace weft::kernel
