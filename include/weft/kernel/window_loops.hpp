// The inner loops of gathers and scatters: windows at a list of places in the operand, moved or combined.
#pragma once

#include "weft/kernel/move.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Window `i` begins at `windows + i * step`, and in the operand at `operand + places[i] * scale`.
struct window_list
{
    byte* operand;
    byte* windows;
    const index* places;
    index scale;
    index step;
    index count;
    index known;  ///< how many places may be read, to prefetch by: `count` or more
};

/// A window is rows of contiguous bytes. The rows' step 0 is the operand's, step 1 the windows'.
struct window_rows
{
    loop<2> rows;
    index bytes;
};

using window_kernel = function_ref<void(const window_list&, const window_rows&)>;

/// Calls `visit(operand_row, window_row)` for each row of each window. The hardware cannot guess where the next
/// windows lie, so their first lines are prefetched.
template <class Visit>
[[gnu::always_inline]] inline void for_window_rows(const window_list list, const window_rows shape, const Visit& visit)
{
    constexpr index distance = 8;
    const index wanted = smaller(shape.bytes, 4 * cache_line);
    for (index i = 0; i < list.count; ++i)
    {
        byte* const place = list.operand + list.places[i] * list.scale;
        const byte* const later = list.operand + list.places[smaller(i + distance, list.known - 1)] * list.scale;
        for (index row = 0; row < shape.rows.extent; ++row)
        {
            prefetch(later + row * shape.rows.step[0], wanted);
            visit(place + row * shape.rows.step[0], list.windows + i * list.step + row * shape.rows.step[1]);
        }
    }
}

/// Calls `visit(operand_element, window_element)` for windows of one element. Plain loads, unrolled, were measured to
/// beat the vector gather instructions.
template <class Visit>
[[gnu::always_inline]] inline void for_window_elements(const window_list list, const Visit& visit)
{
#pragma GCC unroll 4
    for (index i = 0; i < list.count; ++i)
        visit(list.operand + list.places[i] * list.scale, list.windows + i * list.step);
}

template <bool Gathers, class Mover>
struct move_windows
{
    static void run(const window_list& list, const window_rows& shape) noexcept
    {
        const auto move = [bytes = shape.bytes](byte* in_operand, byte* in_window) {
            Mover::move(Gathers ? in_window : in_operand, Gathers ? in_operand : in_window, bytes);
        };
        if constexpr (Mover::is_short)
            if (shape.rows.extent == 1) return for_window_elements(list, move);
        for_window_rows(list, shape, move);
    }
};

template <class Mover>
using read_windows = move_windows<true, Mover>;

template <class Mover>
using write_windows = move_windows<false, Mover>;

inline void gather_windows(const window_list& list, const window_rows& shape) noexcept
{
    kernel_for_width<read_windows>(shape.bytes)(list, shape);
}

inline void replace_windows(const window_list& list, const window_rows& shape) noexcept
{
    kernel_for_width<write_windows>(shape.bytes)(list, shape);
}

inline void zero_windows(const window_list& list, const window_rows& shape) noexcept
{
    for (index i = 0; i < list.count; ++i)
        for (index row = 0; row < shape.rows.extent; ++row)
            std::memset(list.windows + i * list.step + row * shape.rows.step[1], 0,
                        static_cast<std::size_t>(shape.bytes));
}

/// `operand = combine(operand, window)`, once for each element and window after window.
template <class T, class Combine>
void combine_windows(const window_list& list, const window_rows& shape, Combine& combine)
{
    const auto combined = [&](const T& old, const T& update) { return static_cast<T>(combine(old, update)); };
    const index length = shape.bytes / width_of<T>;
    if (length == 1 && shape.rows.extent == 1)
        return for_window_elements(list, [&](byte* in_operand, const byte* in_window) {
            T& element = *reinterpret_cast<T*>(in_operand);
            element = combined(element, *reinterpret_cast<const T*>(in_window));
        });
    constexpr index wide = larger(lanes_of<T>, 1);
    constexpr index narrow = larger(lane_bytes / width_of<T>, 1);
    for_window_rows(list, shape, [&](byte* in_operand, const byte* in_window) {
        auto* row = reinterpret_cast<T*>(in_operand);
        const auto* updates = reinterpret_cast<const T*>(in_window);
        const auto value = [&](index i) { return combined(row[i], updates[i]); };
        index left = length;
        if constexpr (wide > narrow)
            for (; left >= wide; left -= wide, row += wide, updates += wide) generate_block<wide>(row, value);
        generate<narrow>(row, left, value);
    });
}

/// The loops over one window, shared out between a `window_kernel` and its caller.
class window_plan
{
public:
    /// `boxes` are one window of the operand and of the windows, and `step` leads to the next of those. With
    /// `ordered`, windows may overlap in part, so each is finished before the next begins.
    [[gnu::noinline]] window_plan(std::array<strided, 2> boxes, index step, bool ordered) noexcept
    {
        const std::array origins{boxes[0].origin, boxes[1].origin};
        simplify(boxes);
        shift_ = {boxes[0].origin - origins[0], boxes[1].origin - origins[1]};
        nest<2> loops = loops_of(boxes[0], boxes[1]);
        const index width = shape_.bytes = boxes[0].width;
        if (!loops.empty() && loops.back().step == std::array{width, width}) shape_.bytes *= take_inner(loops).extent;

        // An axis that is slower than the list in the windows' memory, as rows are when columns are taken, stays
        // outside.
        const bool inside =
            !loops.empty() && (ordered || step == 0 || magnitude(loops.back().step[1]) < magnitude(step));
        shape_.rows = inside ? take_inner(loops) : loop<2>{1, {}};
        outer_ = loops;
        one_by_one_ = ordered && !loops.empty();
    }

    [[gnu::noinline]] void run(window_list list, window_kernel kernel) const
    {
        const index count = list.count;
        if (one_by_one_) list.count = 1;
        const std::array origins{list.operand + shift_[0], list.windows + shift_[1]};
        for (index done = 0; done < count; done += list.count, list.places += list.count, list.known -= list.count)
            walk(outer_, {origins[0], origins[1] + done * list.step}, [&](std::array<byte*, 2> at) {
                list.operand = at[0];
                list.windows = at[1];
                kernel(list, shape_);
            });
    }

private:
    nest<2> outer_;
    window_rows shape_{};
    std::array<index, 2> shift_{};
    bool one_by_one_ = false;
};
}  // namespace weft::kernel::inline WEFT_ISA
