// Using one list of places on every row of a window, as when columns are taken. A short list would leave each row's
// call with little to do, so it is made to cover many rows.
#pragma once

#include "weft/kernel/copy/row_shuffle.hpp"
#include "weft/kernel/index/window_plan.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Runs the list with the places of `times` rows at once, whose windows follow each other.
WEFT_NOINLINE inline void run_repeated(const window_plan& plan, window_list list, window_kernel kernel, index times)
{
    nest<2> planes = plan.outer;
    const loop<2> rows = take_inner(planes);
    const index count = list.count;
    const index bytes = plan.shape.bytes;
    const index unit = list.scale % bytes == 0 && rows.step[0] % bytes == 0 ? bytes : 1;
    index places[tuning::repeated_places];
    for (index i = 0, factor = list.scale / unit; i < count; ++i) places[i] = list.places[i] * factor;
    repeat_offsets(places, count, times, rows.step[0] / unit);
    list.places = places;
    list.scale = unit;
    list.period = count;
    list.period_step = rows.step[0];
    list.span = list.next = times * rows.step[0];
    walk(planes, plan.origins(list), [&](std::array<byte*, 2> at) {
        for (index row = 0; row < rows.extent; row += times)
        {
            list.known = list.count = smaller(times, rows.extent - row) * count;
            list.operand = at[0] + row * rows.step[0];
            list.windows = at[1] + row * rows.step[1];
            kernel(list, plan.shape);
        }
    });
}

/// Gathers by shuffles, or returns false if they cannot do it.
WEFT_NOINLINE inline bool try_shuffled(const window_plan& plan, const window_list& list) noexcept
{
    nest<2> planes = plan.outer;
    const auto [rows, step] = take_inner(planes);
    row_shuffle tables;
    if (list.step != plan.shape.bytes
        || !tables.plan([&](index i) { return list.places[i] * list.scale; }, list.count, list.step,
                        {rows, {step[1], step[0]}}))
        return false;
    walk(planes, plan.origins(list), [&](std::array<byte*, 2> at) { tables.run(at[1], at[0]); });
    return true;
}

/// With `gathers`, `kernel` only copies from the operand.
inline void run_list(const window_plan& plan, const window_list& list, window_kernel kernel, bool gathers)
{
    if (!plan.outer.empty() && !plan.one_by_one && plan.shape.rows.extent == 1)
    {
        const auto [rows, step] = plan.outer.back();
        if (gathers && picks(list_strategy::shuffled, rows >= tuning::shuffled_copy_rows) && try_shuffled(plan, list))
            return static_cast<void>(taken(list_strategy::shuffled));
        const index times = step[1] == list.count * list.step ? smaller(tuning::repeated_places / list.count, rows) : 1;
        if (times > 1 && picks(list_strategy::repeated))
            return taken(list_strategy::repeated), run_repeated(plan, list, kernel, times);
    }
    taken(list_strategy::row_by_row);
    plan.run(list, kernel);
}
}  // namespace weft::kernel::inline WEFT_ISA
