// Indices as an input of a stage.
#pragma once

#include "weft/ops/index_argument.hpp"
#include "weft/pipeline/stages/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How to read a stage's indices.
struct index_kind
{
    kernel::index_reader read;
    bool is_floating;

    index_argument at(const strided& box) const noexcept { return {box, read, is_floating}; }
};

struct piped_indices
{
    edge list;
    index_kind kind;
};

/// What a braced list of indices is taken as.
using listed_indices = std::initializer_list<integer>;

/// A tensor, a range, a braced list or a bare integer. A named range is followed, and a span is read at each run.
template <class Indices>
piped_indices indices_of(checker& check, Indices&& given)
{
    using plain = std::remove_cvref_t<Indices>;
    constexpr bool lasts = std::is_lvalue_reference_v<Indices> || only_points<plain>;
    if constexpr (tensor<Indices>)
    {
        const index_argument typed(given);
        return {detail::edge_of(check, std::forward<Indices>(given)), {typed.read, typed.is_floating}};
    }
    else if constexpr (std::integral<plain>) return {constant_edge(given), {index_or_indices(given).read, false}};
    else if constexpr (lasts && !is_braced_list<plain>)
        return {detail::edge_into(check, given, std::data(given), detail::plain_layout(check, given), nullptr),
                {index_argument(given).read, false}};
    else
    {
        const auto kept = std::make_shared<const std::conditional_t<sizeof(plain) != 0, dims, plain>>(given);
        return detail::indices_of(check, weft::wrap(kept->data(), {kept->size()}, {1}, kept));
    }
}
}  // namespace weft::detail::inline WEFT_ISA
