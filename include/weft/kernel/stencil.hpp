// Sums of shifted taps over many small planes, where finding the edges of short rows would cost more than the
// arithmetic.
//
// A stencil is worked out once, for a few planes: it lists the vectors of the output, and for each the lanes that every
// tap reaches. Where input and output have rows of one length, vectors run on from row to row and no lane is idle.
// It needs masked loads and stores.
#pragma once

#include "weft/kernel/intrinsics.hpp"
#include "weft/kernel/plane_tiles.hpp"

namespace weft::kernel::inline WEFT_ISA
{
class stencil
{
public:
    using kernel = void (*)(const stencil&, byte* to, const byte* from);

    /// Makes room for `taps` taps. The boxes have equal shapes and are contiguous along their last axis.
    [[gnu::noinline]] void plan(const strided& to, const strided& from, index taps)
    {
        lanes_ = to.packed(nullptr, to.width);
        for (flat_ = to.rank() - 1; flat_ > 0 && to.is_packed(flat_ - 1) && from.is_packed(flat_ - 1);) --flat_;
        const index pitch = round_up(lanes_.axes[flat_].extent * lanes_.axes[flat_].stride, vector_bytes);
        index bytes = pitch;
        for (std::size_t axis = flat_; axis-- > 0; bytes *= to.axes[axis].extent) lanes_.axes[axis].stride = bytes;

        taps_ = 0;
        entry_ = (first_tap + taps) * together;
        size_ = ceil_div(bytes, together * vector_bytes) * entry_;
        memory_ = scratch((size_ + taps) * width_of<index>);
        std::memset(memory_.data(), 0, static_cast<std::size_t>(size_) * sizeof(index));

        nest<2> runs = loops_of(to, from);
        runs.truncate(flat_);
        index vector = 0;
        walk(runs, {to.origin, from.origin}, [&](std::array<byte*, 2> at) {
            for (index done = 0; done < pitch; done += vector_bytes, ++vector)
            {
                word(vector, target) = at[0] - to.origin + done;
                word(vector, source) = at[1] - from.origin + done;
            }
        });
        mark(written, whole());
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
        table()[size_ + taps_] = offset;
        mark(first_tap + taps_++, box);
    }

    /// Sets each output to the sum of its taps, in the order in which they were added.
    template <class T>
    [[gnu::flatten]] static void sum(const stencil& self, byte* to, const byte* from) noexcept
    {
        const index* const offsets = self.table() + self.size_;
        const index taps = self.taps_;
        const index step = self.entry_;
        const batch<T> zero(T{0});
        for (const index* entry = self.table(); entry != offsets; entry += step)
        {
            const auto at = [=](index column, std::size_t i) { return (entry + column * together)[i]; };
            const byte* place[together];
            batch<T> sums[together];
            unrolled<together>([&](std::size_t i) {
                place[i] = from + at(source, i);
                sums[i] = zero;
            });
            for (index t = 0; t < taps; ++t)
                unrolled<together>(
                    [&](std::size_t i) { sums[i] += load_where(place[i] + offsets[t], at(first_tap + t, i), zero); });
            unrolled<together>([&](std::size_t i) { store_where(to + at(target, i), sums[i], at(written, i)); });
        }
    }

private:
    /// Vectors are computed this many at a time. Their entry in the table has that many words in each column.
    static constexpr index together = 4;
    static constexpr index target = 0;
    static constexpr index source = 1;
    static constexpr index written = 2;
    static constexpr index first_tap = 3;

    index* table() const noexcept { return reinterpret_cast<index*>(memory_.data()); }

    index& word(index vector, index column) const noexcept
    {
        return table()[vector / together * entry_ + column * together + vector % together];
    }

    /// Sets the bits of the bytes in `box`, whose axes before `axis` lead to byte `at`.
    [[gnu::noinline]] void mark(index column, const fixed_list<interval>& box, std::size_t axis = 0,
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

    strided lanes_;         ///< where each output lies among the bytes of the vectors
    std::size_t flat_ = 0;  ///< vectors run through the axes from this one on
    scratch memory_;        ///< the table, and then each tap's offset
    index entry_ = 0;
    index size_ = 0;
    index taps_ = 0;
};

/// The tile for stencils over `whole`, one of whose planes has `rows` rows of `row_bytes`. It has no planes if they are
/// too few or too large to repay a table.
inline tile_shape stencil_tile(const strided& whole, double rows, double row_bytes, double most_bytes) noexcept
{
    const index planes = whole.axes[1].extent;
    tile_shape tile{0, {}, rows * row_bytes};
    if (whole.axes[0].extent * planes < 6 || rows * (row_bytes + vector_bytes / 2.0) > most_bytes) return tile;
    tile.planes = clamped(static_cast<index>(4096 / tile.bytes), 1, ceil_div(planes, 16));
    while (planes % tile.planes != 0) --tile.planes;
    tile.bytes *= static_cast<double>(tile.planes);
    for (std::size_t axis = 2; axis < whole.rank(); ++axis) tile.extents.push_back(whole.axes[axis].extent);
    return tile;
}
}  // namespace weft::kernel::inline WEFT_ISA
