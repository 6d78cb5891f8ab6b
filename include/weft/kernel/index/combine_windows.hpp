// The window kernel that combines each element with its update. It takes any element type and any functor.
#pragma once

#include "weft/core/combine.hpp"
#include "weft/kernel/index/visit_windows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Combines windows of one short row, if two blocks of at most `Bytes` that overlap cover it. Both are computed before
/// either is stored, so an element that they share is updated once, though `combine` sees it twice.
template <class T, index Bytes, index VectorBytes, class Combine>
bool combine_both_ends(const window_list& list, index bytes, Combine combine) noexcept
{
    constexpr index block = Bytes / width_of<T>;
    if constexpr (Bytes < smaller(VectorBytes, cache_line / 2))
        if (bytes > 2 * block * width_of<T>) return combine_both_ends<T, 2 * Bytes, VectorBytes>(list, bytes, combine);
    if (bytes < block * width_of<T> || bytes > 2 * block * width_of<T> || bytes == VectorBytes) return false;
    if constexpr (block > 1)
        for_window_rows<true>(list, {{1, {}}, bytes},
                              [=, last = bytes / width_of<T> - block](byte* in_operand, const byte* in_window)
                                  WEFT_INLINE_LAMBDA {
                                      auto* const row = reinterpret_cast<T*>(in_operand);
                                      const auto* const updates = reinterpret_cast<const T*>(in_window);
                                      T head[static_cast<std::size_t>(block)];
                                      generate_block<block>(head, [&](index i) {
                                          return combine(element_at(row, i), element_at(updates, i));
                                      });
                                      generate_block<block>(row + last, [&](index i) {
                                          return combine(element_at(row, last + i), element_at(updates, last + i));
                                      });
                                      std::memcpy(static_cast<void*>(row), head, sizeof head);
                                  });
    return block > 1;
}

/// `operand = combine(operand, window)`, once for each element and window after window.
template <class T, index VectorBytes, class Combine>
void combine_windows(const window_list& list, const window_rows& shape, Combine& combine)
{
    const auto combined = [&](const T& old, const T& update) { return static_cast<T>(combine(old, update)); };
    const index length = shape.bytes / width_of<T>;
    if (length == 1 && shape.rows.extent == 1)
        return for_window_elements<width_of<T>>(list, [&](byte* in_operand, const byte* in_window) {
            auto* const element = reinterpret_cast<T*>(in_operand);
            *element = combined(element_at(element, 0), element_at(reinterpret_cast<const T*>(in_window), 0));
        });
    constexpr index wide = larger(VectorBytes / width_of<T>, 1);
    constexpr index narrow = larger(lane_bytes / width_of<T>, 1);
    if constexpr (detail::is_own_combiner<Combine>)
        if (shape.rows.extent == 1 && combine_both_ends<T, 8, VectorBytes>(list, shape.bytes, combine)) return;
    for_window_rows<false>(list, shape, [&](byte* in_operand, const byte* in_window) WEFT_INLINE_LAMBDA {
        auto* row = reinterpret_cast<T*>(in_operand);
        const auto* updates = reinterpret_cast<const T*>(in_window);
        const auto value = [&](index i) { return combined(element_at(row, i), element_at(updates, i)); };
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
}  // namespace weft::kernel::inline WEFT_ISA
