// The inner loops of gathers and scatters: windows at a list of places in the operand, moved or combined.
#pragma once

#include "weft/core/combine.hpp"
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
    index known;     ///< how many places may be read, to prefetch by: `count` or more
    index span = 0;  ///< places lie in this many bytes from `operand` on, or 0 if that is not known
    index next = 0;  ///< how far `operand` moves for the next list
};

/// A window is rows of contiguous bytes. The rows' step 0 is the operand's, step 1 the windows'.
struct window_rows
{
    loop<2> rows;
    index bytes;
};

using window_kernel = function_ref<void(const window_list&, const window_rows&)>;

/// Calls `visit(operand_row, window_row)` for each row of each window. The hardware cannot guess where the next
/// windows lie, so they are prefetched. `Short` rows are no longer than a cache line.
template <bool Short, class Visit>
[[gnu::always_inline]] inline void for_window_rows(const window_list list, const window_rows shape, const Visit& visit)
{
    const index wanted = smaller(shape.bytes, 16 * cache_line);
    const index distance = clamped(48 / (shape.rows.extent * ceil_div(wanted, cache_line)), 2, 32);
    const auto visit_row = [&](byte* place, const byte* later, byte* window, bool ends) __attribute__((always_inline)) {
        if constexpr (Short) __builtin_prefetch(later);
        else prefetch(later, wanted);
        if (!Short || ends) __builtin_prefetch(later + wanted - 1);
        visit(place, window);
    };
    const auto place = [&](index i) { return list.operand + list.places[i] * list.scale; };
    const auto later = [&](index i) { return place(smaller(i + distance, list.known - 1)); };
    byte* window = list.windows;
    if (shape.rows.extent == 1)
        for (index i = 0; i < list.count; ++i, window += list.step) visit_row(place(i), later(i), window, true);
    else
        for (index i = 0; i < list.count; ++i, window += list.step)
        {
            byte* first = place(i);
            const index gap = later(i) - first;
            for (index row = 0; row < shape.rows.extent; ++row, first += shape.rows.step[0])
                visit_row(first, first + gap, window + row * shape.rows.step[1], false);
        }
}

/// Calls `visit(operand_element, window_element)` for windows of one element of `Width` bytes. Where both lie side by
/// side, addresses take no arithmetic, and the operand of the next list is prefetched.
template <index Width, class Visit>
[[gnu::always_inline]] inline void for_window_elements(const window_list list, const Visit& visit)
{
    constexpr index together = 8;
    index i = 0;
    if (list.scale == Width && list.step == Width && list.count >= together)
    {
        const byte* later = list.operand + list.next;
        const index advance = list.next != 0 ? smaller(list.span / (list.count / together), cache_line) : 0;

        for (; i + together <= list.count; i += together, later += advance)
        {
            __builtin_prefetch(later);
            __builtin_prefetch(list.places + i + 256);
            index places[together];
            unrolled<together>([&](std::size_t k) { places[k] = (list.places + i)[k]; });
            unrolled<together>([&](std::size_t k) __attribute__((always_inline)) {
                visit(list.operand + places[k] * Width, list.windows + (i + static_cast<index>(k)) * Width);
            });
        }
    }
#pragma GCC unroll 2
    for (; i < list.count; ++i) visit(list.operand + list.places[i] * list.scale, list.windows + i * list.step);
}

template <bool Gathers, class Mover>
struct move_windows
{
    static void run(const window_list& list, const window_rows& shape) noexcept
    {
        const auto move = [bytes = shape.bytes](byte* in_operand, byte* in_window) {
            if constexpr (Gathers && Mover::exact_bytes == 0)
                prefetch(in_window + store_lead, Mover::within_line ? 1 : smaller(bytes, store_lead));
            Mover::move(Gathers ? in_window : in_operand, Gathers ? in_operand : in_window, bytes);
        };
        if constexpr (Mover::exact_bytes != 0)
            if (shape.rows.extent == 1) return for_window_elements<Mover::exact_bytes>(list, move);
        for_window_rows<Mover::within_line>(list, shape, move);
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

/// Combines windows of one row, if that is from `Bytes` to a cache line long, as two blocks that overlap. Both are
/// computed before either is stored, so an element that they share is updated once, though `combine` sees it twice.
template <class T, index Bytes, class Combine>
bool combine_both_ends(const window_list& list, index bytes, Combine combine) noexcept
{
    constexpr index block = Bytes / width_of<T>;
    if constexpr (Bytes < smaller(vector_bytes, cache_line / 2))
        if (bytes > 2 * Bytes) return combine_both_ends<T, 2 * Bytes>(list, bytes, combine);
    if (bytes < Bytes || bytes > 2 * Bytes || bytes == vector_bytes) return false;
    if constexpr (block > 1)
        for_window_rows<true>(list, {{1, {}}, bytes},
                              [=, last = bytes / width_of<T> - block](byte* in_operand, const byte* in_window)
                                  __attribute__((always_inline)) {
                                      auto* const row = reinterpret_cast<T*>(in_operand);
                                      const auto* const updates = reinterpret_cast<const T*>(in_window);
                                      T head[static_cast<std::size_t>(block)];
                                      generate_block<block>(head, [&](index i) { return combine(row[i], updates[i]); });
                                      generate_block<block>(row + last, [&](index i) {
                                          return combine(row[last + i], updates[last + i]);
                                      });
                                      std::memcpy(static_cast<void*>(row), head, sizeof head);
                                  });
    return block > 1;
}

/// `operand = combine(operand, window)`, once for each element and window after window.
template <class T, class Combine>
void combine_windows(const window_list& list, const window_rows& shape, Combine& combine)
{
    const auto combined = [&](const T& old, const T& update) { return static_cast<T>(combine(old, update)); };
    const index length = shape.bytes / width_of<T>;
    if (length == 1 && shape.rows.extent == 1)
        return for_window_elements<width_of<T>>(list, [&](byte* in_operand, const byte* in_window) {
            T& element = *reinterpret_cast<T*>(in_operand);
            element = combined(element, *reinterpret_cast<const T*>(in_window));
        });
    constexpr index wide = larger(lanes_of<T>, 1);
    constexpr index narrow = larger(lane_bytes / width_of<T>, 1);
    if constexpr (detail::is_own_combiner<Combine>)
        if (shape.rows.extent == 1 && combine_both_ends<T, 8>(list, shape.bytes, combine)) return;
    for_window_rows<false>(list, shape, [&](byte* in_operand, const byte* in_window) __attribute__((always_inline)) {
        auto* row = reinterpret_cast<T*>(in_operand);
        const auto* updates = reinterpret_cast<const T*>(in_window);
        const auto value = [&](index i) { return combined(row[i], updates[i]); };
        index left = length;
        if constexpr (wide > narrow)
            for (; left >= wide; left -= wide, row += wide, updates += wide) generate_block<wide>(row, value);
        for (; left >= narrow; left -= narrow, row += narrow, updates += narrow) generate_block<narrow>(row, value);
        if constexpr (narrow <= 4)
            unrolled<narrow - 1>([&](std::size_t i) {
                if (static_cast<index>(i) < left) row[i] = value(static_cast<index>(i));
            });
        else
            for (index i = 0; i < left; ++i) row[i] = value(i);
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
        if (!outer_.empty()) list.next = outer_.back().step[0];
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
