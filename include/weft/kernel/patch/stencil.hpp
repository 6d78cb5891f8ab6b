// Sums of shifted taps over many small planes, where finding the edges of short rows would cost more than the
// arithmetic.
//
// A stencil is worked out once, for a few planes: it lists the vectors of the output, and for each the lanes that every
// tap reaches. Where input and output have rows of one length, vectors run on from row to row and no lane is idle.
// It needs masked loads and stores.
#pragma once

#include "weft/kernel/box/spatial_tiles.hpp"
#include "weft/kernel/simd/partial.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct stencil
{
    /// Vectors are computed this many at a time. Their entry in the table has that many words in each column.
    static constexpr index together = 4;
    static constexpr index target = 0;
    static constexpr index source = 1;
    static constexpr index written = 2;
    static constexpr index first_tap = 3;

    scratch memory;  ///< the table, and then each tap's offset
    index entry_words = 0;
    index table_words = 0;
    index taps = 0;

    index* table() const noexcept { return reinterpret_cast<index*>(memory.data()); }
};

using stencil_kernel = void (*)(const stencil&, byte* to, const byte* from);

/// Sets each output to the sum of its taps, in the order in which they were added.
template <class T>
WEFT_FLATTEN void sum_taps(const stencil& plan, byte* to, const byte* from) noexcept
{
    constexpr index together = stencil::together;
    const index* const offsets = plan.table() + plan.table_words;
    const index taps = plan.taps;
    const index step = plan.entry_words;
    const batch<T> zero(T{0});
    for (const index* entry = plan.table(); entry != offsets; entry += step)
    {
        const auto at = [=](index column, std::size_t i) { return (entry + column * together)[i]; };
        const byte* place[together];
        batch<T> sums[together];
        unrolled<together>([&](std::size_t i) {
            place[i] = displaced(from, at(stencil::source, i));
            sums[i] = zero;
        });
        for (index t = 0; t < taps; ++t)
            unrolled<together>([&](std::size_t i) {
                sums[i] += load_where<batch<T>>(displaced(place[i], offsets[t]), at(stencil::first_tap + t, i));
            });
        unrolled<together>(
            [&](std::size_t i) { store_where(to + at(stencil::target, i), sums[i], at(stencil::written, i)); });
    }
}

class stencil_writer
{
public:
    /// Makes room for `taps` taps. The boxes have equal shapes and are contiguous along their last axis.
    WEFT_NOINLINE stencil_writer(stencil& made, const strided& to, const strided& from, index taps)
        : made_(made), lanes_(to.packed(nullptr, to.width)), flat_(to.rank() - 1)
    {
        while (flat_ > 0 && to.is_packed(flat_ - 1) && from.is_packed(flat_ - 1)) --flat_;
        const index pitch = round_up(lanes_.axes[flat_].extent * lanes_.axes[flat_].stride, vector_bytes);
        index bytes = pitch;
        for (std::size_t axis = flat_; axis-- > 0; bytes *= to.axes[axis].extent) lanes_.axes[axis].stride = bytes;

        made.entry_words = (stencil::first_tap + taps) * stencil::together;
        made.table_words = ceil_div(bytes, stencil::together * vector_bytes) * made.entry_words;
        made.memory = scratch((made.table_words + taps) * width_of<index>);
        std::memset(made.memory.data(), 0, static_cast<std::size_t>(made.table_words) * sizeof(index));

        extent_list run;
        for (std::size_t axis = 0; axis < flat_; ++axis) run.push_back(0);
        index vector = 0;
        do
            for (index done = 0; done < pitch; done += vector_bytes, ++vector)
            {
                word(vector, stencil::target) = offset_of(run, to) + done;
                word(vector, stencil::source) = offset_of(run, from) + done;
            }
        while (advance(run, to));
        mark(stencil::written, whole());
    }

    /// All of the output, for `add_tap` to be given a part of.
    fixed_list<interval> whole() const noexcept
    {
        fixed_list<interval> box;
        for (const dimension& axis : lanes_.axes) box.push_back({0, axis.extent});
        return box;
    }

    /// The outputs in `box` take in the element `offset` bytes from their own in the source.
    void add_tap(index offset, const fixed_list<interval>& box) noexcept
    {
        made_.table()[made_.table_words + made_.taps] = offset;
        mark(stencil::first_tap + made_.taps++, box);
    }

private:
    static index offset_of(const extent_list& position, const strided& box) noexcept
    {
        index offset = 0;
        for (std::size_t axis = 0; axis < position.size(); ++axis) offset += position[axis] * box.axes[axis].stride;
        return offset;
    }

    index& word(index vector, index column) const noexcept
    {
        constexpr index together = stencil::together;
        return made_.table()[vector / together * made_.entry_words + column * together + vector % together];
    }

    /// Sets the bits of the bytes in `box`, whose axes before `axis` lead to byte `at`.
    WEFT_NOINLINE void mark(index column, const fixed_list<interval>& box, std::size_t axis = 0,
                            index at = 0) const noexcept
    {
        const index stride = lanes_.axes[axis].stride;
        bool is_one_run = axis >= flat_;
        for (std::size_t i = axis + 1; i < box.size(); ++i) is_one_run &= box[i].count == lanes_.axes[i].extent;
        if (!is_one_run)
        {
            for (index i = box[axis].first; i < box[axis].end(); ++i) mark(column, box, axis + 1, at + i * stride);
            return;
        }
        const index end = at + box[axis].end() * stride;
        for (index first = at + box[axis].first * stride; first < end; first = (first | (vector_bytes - 1)) + 1)
            word(first / vector_bytes, column) |= static_cast<index>(low_bits(end - first) << first % vector_bytes);
    }

    stencil& made_;
    strided lanes_;     ///< where each output lies among the bytes of the vectors
    std::size_t flat_;  ///< vectors run through the axes from this one on
};
}  // namespace weft::kernel::inline WEFT_ISA
