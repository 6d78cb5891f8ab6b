// Indices as operations take them, and the checks that come before any is used.
#pragma once

#include <initializer_list>

#include "weft/infer/index_map.hpp"
#include "weft/kernel/index.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How to read indices.
struct index_kind
{
    kernel::index_reader read;
    bool is_floating;
};

/// What a braced list of indices is taken as.
using listed_indices = std::initializer_list<integer>;

/// A bare integer has overloads that take it by value, as a bit-field or a constant without a definition needs.
template <class Indices>
concept not_bare = !std::integral<std::remove_cvref_t<Indices>>;

struct index_argument;

/// Indices are integers of any type, floats or doubles: a tensor, a contiguous range, a braced list or a bare integer.
template <class Indices>
index_kind kind_of(const Indices& indices) noexcept
{
    if constexpr (std::same_as<Indices, index_argument>) return indices.kind;
    else if constexpr (std::same_as<Indices, listed_indices>) return kind_of(index{});
    else if constexpr (tensor<Indices>) return kind_of(element_of<Indices>{});
    else if constexpr (integer_range<Indices>) return kind_of(std::remove_cvref_t<decltype(*std::data(indices))>{});
    else
    {
        constexpr bool allowed =
            (std::integral<Indices> && !std::same_as<Indices, bool>) || std::same_as<Indices, float>
            || std::same_as<Indices, double>;
        static_assert(allowed, "weft: indices must be integers, float or double");
        if constexpr (allowed) return {kernel::read_indices<kernel::plain<Indices>>, !std::integral<Indices>};
        else return {};
    }
}

/// Any indices, borrowed, with their type hidden.
struct index_argument : argument
{
    template <class Indices>
    index_argument(const Indices& indices WEFT_LIFETIMEBOUND) : argument(indices), kind(detail::kind_of(indices))
    {
    }

    index_argument(const strided& box, index_kind given) noexcept : argument(box), kind(given) {}

    index_kind kind;
};

[[noreturn]] inline void refuse_nan(const checker& check) { refuse(invalid_argument, check.op(), "an index is NaN"); }

WEFT_COLD inline void refuse_index(checker& check, index given, const dims& x, index axis, index low, index last,
                                   const char* advice)
{
    const index extent = x[at(axis)];
    const char* const beyond =
        given == INT64_MAX || given == -INT64_MAX ? " or beyond" : "";  // where reading it saturated
    if (extent == 0)
        check.fail(index_out_of_range, "index {}{} is outside the empty axis {} of shape {}{}",
                   {given, beyond, axis, x, advice});
    if (last != extent - 1)
        check.fail(index_out_of_range,
                   "index {}{} is outside {} to {}, where a window of {} fits axis {} of shape {}{}",
                   {given, beyond, low, last, extent - last, axis, x, advice});
    check.fail(index_out_of_range, "index {}{} is outside {} to {}, the range for axis {} of shape {}{}",
               {given, beyond, low, last, axis, x, advice});
}

/// What to do about indices outside the operand.
struct index_policy
{
    bounds outside;
    bool wraps;               ///< a negative index counts from the end
    const char* advice = "";  ///< ends the refusal of one
};

/// Refuses any index that the policy does not allow, and returns whether all can be used as they are.
WEFT_NOINLINE inline bool check_indices(checker& check, const index_map& map, const dims& x, const strided& indices,
                                        index_kind kind, index_policy policy)
{
    check_bounds(check, policy.outside);
    const bool strict = policy.outside == bounds::error;
    if (element_count(x) == 0 && element_count(map.shape) > 0 && (strict || policy.outside == bounds::clamp))
        check.fail(index_out_of_range, "no index is inside an operand of shape {}{}", {x, policy.advice});
    if (!strict && !kind.is_floating) return false;

    bool all_plain = true;
    for (std::size_t k = 0; k < map.start_axes.size(); ++k)
    {
        const index extent = x[at(map.start_axes[k])];
        const index last = extent - map.window_extent(map.start_axes[k]);
        const index low = !strict ? -INT64_MAX : policy.wraps ? -extent : 0;
        const auto survey = [&](const strided& entries) {
            return kernel::survey(entries, kind.read, low, strict ? last : INT64_MAX, last);
        };
        const kernel::index_survey found = map.vector_axis == index_map::none
                                               ? survey(indices)
                                               : survey(indices.part(at(map.vector_axis), static_cast<index>(k), 1));
        if (kind.is_floating && found.offender == kernel::not_a_number) refuse_nan(check);
        if (found.has_offender) refuse_index(check, found.offender, x, map.start_axes[k], low, last, policy.advice);
        all_plain = all_plain && found.all_plain;
    }
    return all_plain;
}
}  // namespace weft::detail::inline WEFT_ISA
