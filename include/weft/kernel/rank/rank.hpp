// The front of ranking, sorting and searching.
#pragma once

#include "weft/kernel/rank/api.hpp"
#include "weft/kernel/rank/filtered_along.hpp"
#include "weft/kernel/rank/inserted_across.hpp"
#include "weft/kernel/rank/search.hpp"
#include "weft/kernel/rank/sorted_lines.hpp"
#include "weft/kernel/rank/suppression.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline rank_strategy choose(const rank_job& job) noexcept
{
    const line_boxes& boxes = job.boxes;
    if (job.k() > tuning::most_slots || boxes.extent() > INT32_MAX) return rank_strategy::filtered_along;
    const bool fills_lanes = boxes.lines_are_innermost() && boxes.lines() >= job.lanes();
    const bool is_short =
        boxes.extent() * (job.k() + tuning::transposing_steps) <= tuning::short_insertions * job.lanes()
        && boxes.lines() * boxes.groups() >= job.lanes();
    return picks(rank_strategy::inserted_across, fills_lanes || is_short) ? rank_strategy::inserted_across
                                                                          : rank_strategy::filtered_along;
}

template <class Value>
WEFT_NOINLINE void rank_lines(const rank_job& job, rank_order<Value> order)
{
    if (taken(choose(job)) == rank_strategy::inserted_across) rank_by_insertion(job, order);
    else rank_by_filtering(job, order);
}

template <class T, class Integer = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>>
using ranked_as = std::conditional_t<std::is_integral_v<T>, Integer, std::conditional_t<detail::half<T>, float, T>>;

template <class T>
rank_job rank_job_for(const source& x, std::size_t axis, const strided& target, const strided* indices = nullptr)
{
    using value = ranked_as<T>;
    if constexpr (detail::half<T>)
        return {{x, axis, target, indices}, width_of<value>, widen_for_rank<T>, narrow_from_rank<T>};
    else if constexpr (sizeof(T) == sizeof(value))
        return {{x, axis, target, indices}, width_of<value>, nullptr, nullptr};
    else
        return {
            {x, axis, target, indices}, width_of<value>, convert<value, T>, convert<unsigned_of<width_of<T>>, value>};
}

template <class T>
void top_k(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest)
{
    rank_lines(rank_job_for<T>(x, axis, values, &indices), rank_order<ranked_as<T>>(greatest, std::is_unsigned_v<T>));
}

template <class T>
void sort(const strided& out, const source& x, std::size_t axis, bool descends)
{
    sort_lines<ranked_as<T>, false>(rank_job_for<T>(x, axis, out), {!descends, std::is_unsigned_v<T>});
}

template <class T>
void argsort(const strided& out, const source& x, std::size_t axis, bool descends)
{
    sort_lines<ranked_as<T>, true>(rank_job_for<T>(x, axis, out), {!descends, std::is_unsigned_v<T>});
}

template <class T>
void searchsorted(const strided& out, const strided& table, const strided& values, bool goes_right)
{
    search_tables(out, table, values, goes_right ? search_row<T, true> : search_row<T, false>);
}
}  // namespace weft::kernel::inline WEFT_ISA
