// The window kernels that only move bytes.
#pragma once

#include "weft/kernel/copy/unplanned.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/index/visit_windows.hpp"
#include "weft/kernel/simd/movers.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <bool Gathers, class Mover>
struct move_windows
{
    static void run(const window_list& list, const window_rows& shape) noexcept
    {
        const index missing = list.is_buffer ? 0 : smaller(shape.bytes, tuning::store_lead);
        const auto move = [=, bytes = shape.bytes](byte* in_operand, byte* in_window) {
            if constexpr (Gathers && Mover::exact_bytes == 0)
                prefetch(in_window, tuning::store_lead, Mover::within_line ? 1 : missing);
            Mover::move(Gathers ? in_window : in_operand, Gathers ? in_operand : in_window, bytes);
        };
        if constexpr (!Gathers && Mover::within_line)
            if (list.period != 0 && list.period * list.period <= list.count) return write_by_columns(list, shape.bytes);
        if constexpr (Mover::exact_bytes != 0)
            if (shape.rows.extent == 1) return for_window_elements<Mover::exact_bytes>(list, move);
        if constexpr (Mover::exact_bytes == 0 && Mover::within_line)
            if (shape.rows.extent == 1 && (list.ascends || (list.span > 0 && list.span <= tuning::first_level_cache)))
                return move_near_windows(list, shape.bytes);
        for_window_rows<Mover::within_line>(list, shape, move);
    }

    /// Stores whose addresses are counted off are quicker than those whose addresses are loaded.
    static void write_by_columns(const window_list& list, index bytes) noexcept
    {
        const copy_loops column{
            {1, {}}, {list.count / list.period, {list.period_step, list.period * list.step}}, bytes};
        for (index i = 0; i < list.period; ++i)
            copy_few<Mover>::run(column, list.operand + list.places[i] * list.scale, list.windows + i * list.step);
    }

    /// Windows that need no prefetching.
    static void move_near_windows(const window_list list, index bytes) noexcept
    {
        for (index i = 0; i < list.count; ++i)
        {
            byte* const in_operand = list.operand + list.places[i] * list.scale;
            byte* const in_window = list.windows + i * list.step;
            move_inline<Mover>(Gathers ? in_window : in_operand, Gathers ? in_operand : in_window, bytes);
        }
    }
};

inline bool has_few_long_rows(const window_list& list, const window_rows& shape) noexcept
{
    return list.are_few && shape.rows.extent == 1 && shape.bytes >= vector_bytes;
}

template <class Mover>
using read_windows = move_windows<true, Mover>;

template <class Mover>
using write_windows = move_windows<false, Mover>;

inline void gather_windows(const window_list& list, const window_rows& shape) noexcept
{
    if (has_few_long_rows(list, shape)) read_windows<move_vectors>::move_near_windows(list, shape.bytes);
    else kernel_for_width<read_windows>(shape.bytes)(list, shape);
}

WEFT_KERNEL void replace_windows(const window_list& list, const window_rows& shape) noexcept
{
    if (has_few_long_rows(list, shape)) write_windows<move_vectors>::move_near_windows(list, shape.bytes);
    else kernel_for_width<write_windows>(shape.bytes)(list, shape);
}

inline void zero_windows(const window_list& list, const window_rows& shape) noexcept
{
    for (index i = 0; i < list.count; ++i)
        for (index row = 0; row < shape.rows.extent; ++row)
            std::memset(list.windows + i * list.step + row * shape.rows.step[1], 0,
                        static_cast<std::size_t>(shape.bytes));
}
}  // namespace weft::kernel::inline WEFT_ISA
