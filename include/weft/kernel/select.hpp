// Taking slices along one axis in ascending order: those that a condition keeps, or each a given number of times.
#pragma once

#include "weft/kernel/indices.hpp"
#include "weft/kernel/window_loops.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A 1-D tensor of bool, read 64 entries at a time.
struct condition_bits
{
    const byte* origin;
    index step;
    index length;

    /// Entries `first` to `first + 63`, as far as they lie before `end`.
    std::uint64_t at(index first, index end) const noexcept
    {
        if (step == 1 && end - first >= 64) return nonzero_bytes(origin + first);
        std::uint64_t bits = 0;
        for (index i = 0; i < smaller(end - first, 64); ++i)
            bits |= static_cast<std::uint64_t>(origin[(first + i) * step] != byte{}) << i;
        return bits;
    }

    index count(index first, index end) const noexcept
    {
        if (step == 0) return first < end && *origin != byte{} ? end - first : 0;
        index kept = 0;
        for (; first < end; first += 64) kept += std::popcount(at(first, end));
        return kept;
    }
};

/// Gathers slices of `from` along `axis` into the next places of `to`, a chunk at a time.
class slice_collector
{
public:
    slice_collector(const strided& to, const strided& from, std::size_t axis) noexcept
        : plan_({from.part(axis, 0, 1), to.part(axis, 0, 1)}, to.axes[axis].stride, false),
          list_{from.origin, to.origin, places_, from.axes[axis].stride, to.axes[axis].stride, 0, 0}
    {
    }

    void add(index slice, index times)
    {
        for (; times > 0; --times)
        {
            if (list_.count == index_chunk) finish();
            places_[list_.count++] = slice;
        }
    }

    /// Adds slice `first + i` for each bit `i` that is set.
    void add_marked(index first, std::uint64_t bits)
    {
        if (list_.count + 64 > index_chunk) finish();
        index* next = places_ + list_.count;
        list_.count += std::popcount(bits);
        for (; bits != 0; bits &= bits - 1) *next++ = first + std::countr_zero(bits);
    }

    void finish()
    {
        if (list_.count == 0) return;
        window_list chunk = list_;
        chunk.known = chunk.count;
        chunk.windows += done_ * chunk.step;
        plan_.run(chunk, &gather_windows);
        done_ += std::exchange(list_.count, 0);
    }

private:
    window_plan plan_;
    index places_[index_chunk];
    window_list list_;
    index done_ = 0;
};

/// For each set of the `Width`-byte words in a lane, the byte shuffle that moves them to its front.
template <std::size_t Width>
inline constexpr auto packing_tables = [] {
    std::array<std::array<std::uint8_t, lane_bytes>, std::size_t{1} << (lane_bytes / Width)> tables{};
    for (std::size_t kept = 0; kept < tables.size(); ++kept)
        for (std::size_t from = 0, to = 0; from < lane_bytes; ++from)
            if (((kept >> (from / Width)) & 1U) != 0) tables[kept][to++] = static_cast<std::uint8_t>(from);
    return tables;
}();

/// The words whose bit is set in `kept`, moved to the front. AVX-512 has an instruction for it; others take a table.
template <class Word>
[[gnu::always_inline]] inline auto kept_words(const byte* from, std::uint64_t kept) noexcept
{
    if constexpr (has_masked_moves)
        return xsimd::compress(load<batch<Word>>(from), xsimd::batch_bool<Word, arch>::from_mask(kept));
    else
    {
        using bytes = byte_shuffle::bytes;
        return byte_shuffle::merge(bytes(0), load<bytes>(from), load<bytes>(packing_tables<sizeof(Word)>[kept].data()),
                                   0);
    }
}

/// Packs the kept elements of contiguous memory, while `to` has room for whole vectors. Advances `first`, and returns
/// how many it kept.
template <class Word>
index pack_vectors(byte* to, index room, const byte* from, const condition_bits& keep, index& first, index end) noexcept
{
    constexpr index lanes = (has_masked_moves ? vector_bytes : lane_bytes) / width_of<Word>;
    index kept = 0;
    for (; first + 64 <= end && kept + 64 <= room; first += 64)
    {
        std::uint64_t bits = keep.at(first, end);
        const byte* const source = from + first * width_of<Word>;
#pragma GCC unroll 4
        for (index i = 0; i < 64; i += lanes, bits >>= lanes)
        {
            const std::uint64_t part = bits & low_bits(lanes);
            store_at(to + kept * width_of<Word>, kept_words<Word>(source + i * width_of<Word>, part));
            kept += std::popcount(part);
        }
    }
    return kept;
}

/// Copies the slices from `first` to before `end` that `keep` marks. `to` has exactly that many.
inline void compress_range(strided to, const strided& from, std::size_t axis, const condition_bits& keep, index first,
                           index end)
{
    const index room = to.axes[axis].extent;
    if (room == 0) return;
    if constexpr (byte_shuffle::moves_bytes)
    {
        const index slice = to.bytes() / room;
        if ((slice == 4 || slice == 8) && to.is_packed() && from.is_packed() && to.axes[axis].stride == slice)
        {
            const index kept =
                (slice == 4 ? pack_vectors<std::uint32_t> : pack_vectors<std::uint64_t>)(to.origin, room, from.origin,
                                                                                         keep, first, end);
            to.narrow(axis, kept, room - kept);
        }
    }
    slice_collector slices(to, from, axis);
    for (; first < end; first += 64) slices.add_marked(first, keep.at(first, end));
    slices.finish();
}

/// `to` is not empty, and has one slice along `axis` for each entry that `keep` marks.
inline void compress(const strided& to, const strided& from, std::size_t axis, const condition_bits& keep)
{
    const auto each = [&](index /*worker*/, index first, index end) {
        const index before = keep.count(0, first);
        const index kept = end == keep.length ? to.axes[axis].extent - before : keep.count(first, end);
        compress_range(to.part(axis, before, kept), from, axis, keep, first, end);
    };
    detail::share(detail::workers_for(to.bytes(), keep.length), keep.length, each);
}

/// The same for `from` read in row-major order, and a 1-D `to`.
inline void compress_flat(const strided& to, strided from, const condition_bits& keep)
{
    fuse_axes({&from, 1});
    strided line{from.origin, from.width};
    line.axes.push_back(from.rank() > 0 ? from.axes.take(from.rank() - 1) : dimension{1, 0});
    if (from.rank() == 0) return compress(to, line, 0, keep);

    fixed_list<index> row;
    while (row.size() < from.rank()) row.push_back(0);
    index done = 0;
    for (index first = 0; first < keep.length; first += line.axes[0].extent, advance(row, from))
    {
        const condition_bits part{keep.origin + first * keep.step, keep.step,
                                  smaller(line.axes[0].extent, keep.length - first)};
        const index kept = part.count(0, part.length);
        line.origin = from.origin;
        for (std::size_t axis = 0; axis < from.rank(); ++axis) line.origin += row[axis] * from.axes[axis].stride;
        compress_range(to.part(0, done, kept), line, 0, part, 0, part.length);
        done += kept;
    }
}

/// Slice `i` of `from`, `counts[i]` times. `to` is not empty.
inline void repeat_each(const strided& to, const strided& from, std::size_t axis, const dims& counts)
{
    slice_collector slices(to, from, axis);
    for (std::size_t i = 0; i < counts.size(); ++i) slices.add(static_cast<index>(i), counts[i]);
    slices.finish();
}
}  // namespace weft::kernel::inline WEFT_ISA
