// Indices as operations take them, and the checks that come before any is used.
#pragma once

#include <initializer_list>

#include "weft/core/compiler.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/index_map.hpp"
#include "weft/kernel/index.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Indices of any integer type, float or double: a tensor, a contiguous range such as `dims`, or a braced list.
class index_argument : public argument
{
public:
    template <tensor X>
    index_argument(const X& x WEFT_LIFETIMEBOUND)
        : argument(x), read(reader_for<element_of<X>>()), is_floating(!std::integral<element_of<X>>), is_tensor(true)
    {
    }

    template <integer_range Range>
        requires(!tensor<Range>)
    index_argument(const Range& list WEFT_LIFETIMEBOUND)
        : argument(std::data(list), std::size(list), sizeof *std::data(list)),
          read(reader_for<std::remove_cvref_t<decltype(*std::data(list))>>())
    {
    }

    index_argument(std::initializer_list<integer> list)
        : argument(list.begin(), list.size(), width_of<integer>), read(reader_for<index>())
    {
    }

    index_argument(const strided& box, kernel::index_reader reader, bool floats) noexcept
        : argument(box), read(reader), is_floating(floats)
    {
    }

    kernel::index_reader read;
    bool is_floating = false;
    bool is_tensor = false;

private:
    template <class I>
    static kernel::index_reader reader_for()
    {
        constexpr bool allowed =
            (std::integral<I> && !std::same_as<I, bool>) || std::same_as<I, float> || std::same_as<I, double>;
        static_assert(allowed, "weft: indices must be integers, float or double");
        if constexpr (allowed) return kernel::read_indices<kernel::plain<I>>;
        else return nullptr;
    }
};

/// The same, or a bare integer, which is a tensor of rank 0.
class index_or_indices : public index_argument
{
public:
    using index_argument::index_argument;

    index_or_indices(const index_argument& indices) noexcept : index_argument(indices) {}

    /// `slot` lives until the end of the caller's statement.
    template <std::integral I>
    index_or_indices(I given, xt::xscalar<I>&& slot = {}) noexcept : index_argument(slot)
    {
        slot() = given;
    }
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
                                        const index_argument& kind, index_policy policy)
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
