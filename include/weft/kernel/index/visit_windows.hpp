// The inner loops of gathers and scatters: visiting windows at a list of places, and prefetching the later ones.
#pragma once

#include "weft/kernel/index/arguments.hpp"
#include "weft/kernel/simd/blocks.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Calls `visit(operand_row, window_row)` for each row of each window. The hardware cannot guess where the next
/// windows lie, so they are prefetched. `Short` rows are no longer than a cache line.
template <bool Short, class Visit>
WEFT_INLINE inline void for_window_rows(const window_list list, const window_rows shape, const Visit& visit)
{
    const index wanted = list.are_few ? 0 : smaller(shape.bytes, tuning::prefetched_window);
    const index distance = list.are_few
                               ? 0
                               : clamped(tuning::lines_in_flight / (shape.rows.extent * ceil_div(wanted, cache_line)),
                                         2, tuning::most_windows_ahead);
    const auto visit_row = [&](byte* place, const byte* later, byte* window, bool ends) WEFT_INLINE_LAMBDA {
        if constexpr (Short) prefetch_line(later);
        else prefetch(later, 0, wanted);
        if (!Short || ends) prefetch_line(later, wanted - 1);
        visit(place, window);
    };
    const auto place = [&](index i) { return list.operand + list.places[i] * list.scale; };
    const auto later = [&](index i) { return place(smaller(i + distance, list.known - 1)); };
    byte* window = list.windows;
    if (shape.rows.extent == 1)
        for (index i = 0; i < list.count; ++i, window = displaced(window, list.step))
        {
            if (!Short && list.numbers != nullptr)
            {
                window = list.windows + list.numbers[i] * list.step;
                prefetch(list.windows, list.numbers[smaller(i + distance, list.count - 1)] * list.step, wanted);
            }
            visit_row(place(i), later(i), window, true);
        }
    else
        for (index i = 0; i < list.count; ++i, window = displaced(window, list.step))
        {
            byte* first = place(i);
            const index gap = later(i) - first;
            for (index row = 0; row < shape.rows.extent; ++row, first = displaced(first, shape.rows.step[0]))
                visit_row(first, displaced(first, gap), window + row * shape.rows.step[1], false);
        }
}

/// Calls `visit(operand_element, window_element)` for windows of one element of `Width` bytes. Where both lie side by
/// side, addresses take no arithmetic, and the operand of the next list is prefetched.
template <index Width, class Visit>
WEFT_INLINE inline void for_window_elements(const window_list list, const Visit& visit)
{
    constexpr index together = 8;
    index i = 0;
    if (list.scale == Width && list.step == Width && list.count >= together)
    {
        const byte* later = displaced(list.operand, list.next);
        const index advance = list.next != 0 ? smaller(list.span / (list.count / together), cache_line) : 0;
        const void* const upcoming = list.upcoming != nullptr
                                         ? list.upcoming
                                         : displaced(reinterpret_cast<const byte*>(list.places), tuning::load_lead);
        for (; i + together <= list.count; i += together, later = displaced(later, advance))
        {
            prefetch_line(later);
            prefetch_line(upcoming, i * width_of<index>);
            index places[together];
            unrolled<together>([&](std::size_t k) { places[k] = (list.places + i)[k]; });
            unrolled<together>([&](std::size_t k) WEFT_INLINE_LAMBDA {
                visit(list.operand + places[k] * Width, list.windows + (i + static_cast<index>(k)) * Width);
            });
        }
    }
    WEFT_UNROLL(2)
    for (; i < list.count; ++i) visit(list.operand + list.places[i] * list.scale, list.windows + i * list.step);
}
}  // namespace weft::kernel::inline WEFT_ISA
