// The front of top_k and bottom_k.
#pragma once

#include "weft/kernel/rank/api.hpp"
#include "weft/kernel/rank/filtered_along.hpp"
#include "weft/kernel/rank/inserted_across.hpp"
#include "weft/kernel/steering.hpp"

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

template <class T>
void top_k(const strided& values, const strided& indices, const source& x, std::size_t axis, bool greatest)
{
    using integer = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
    using value = std::conditional_t<std::is_integral_v<T>, integer, std::conditional_t<detail::half<T>, float, T>>;
    rank_job job{{x, axis, values, &indices}, width_of<value>, nullptr, nullptr};
    if constexpr (detail::half<T>)
    {
        job.widen = widen_for_rank<T>;
        job.narrow = narrow_from_rank<T>;
    }
    else if constexpr (sizeof(T) < sizeof(value))
    {
        job.widen = convert<value, T>;
        job.narrow = convert<unsigned_of<width_of<T>>, value>;
    }
    rank_lines(job, rank_order<value>(greatest, std::is_unsigned_v<T>));
}
}  // namespace weft::kernel::inline WEFT_ISA
