// Rules for sorting and searching.
#pragma once

#include <algorithm>

#include "weft/core/options.hpp"
#include "weft/infer/checker.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Returns the axis.
constexpr std::size_t sorted_axis(checker& check, const dims& x, index axis, sorting order)
{
    check.known("sorting", order, sorting::descending);
    return check.axis(axis, x.size());
}

constexpr dims found_shape(checker& check, const dims& sorted, const dims& values, side which)
{
    if (!check.known("side", which, side::right)) return {};
    if (sorted.empty()) return check.fail(rank_mismatch, "the sorted tensor has shape [], and so no axis to search");
    if (sorted.size() > 1
        && (values.size() != sorted.size() || !std::equal(sorted.begin(), sorted.end() - 1, values.begin())))
        return check.fail(values.size() != sorted.size() ? rank_mismatch : shape_mismatch,
                          "the sorted tensor has shape {} and the values {}; only the last axis may differ",
                          {sorted, values});
    return values;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> sort(const dims& x, detail::integer axis, sorting order = sorting::ascending)
{
    return detail::inferred("sort", {&x},
                            [&](detail::checker& check) { return sorted_axis(check, x, axis, order), x; });
}

constexpr result<dims> argsort(const dims& x, detail::integer axis, sorting order = sorting::ascending)
{
    return detail::inferred("argsort", {&x},
                            [&](detail::checker& check) { return sorted_axis(check, x, axis, order), x; });
}

constexpr result<dims> searchsorted(const dims& sorted, const dims& values, side which = side::left)
{
    return detail::inferred("searchsorted", {&sorted, &values},
                            [&](detail::checker& check) { return found_shape(check, sorted, values, which); });
}
}  // namespace weft::infer::inline WEFT_ISA
