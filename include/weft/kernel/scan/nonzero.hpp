// The front of nonzero. It reads its source twice, as tiles of flags: once to count, and once to list the positions.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/map/line_port.hpp"
#include "weft/kernel/scan/api.hpp"
#include "weft/kernel/scan/positions.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The tiles of a source in row-major order, numbered so that workers can share even a single line.
struct flag_tiles
{
    line_boxes boxes;
    line_tiling tiling;
    line_port::format flags;

    flag_tiles(const source& x, converter mark) : boxes(x), tiling(tiling_of(boxes)), flags{1, mark} {}

    index in_line() const noexcept { return ceil_div(boxes.extent(), tiling.length); }
    index count() const noexcept { return tiling.bundles(boxes) * in_line(); }

    /// Calls `visit(flags, length, start)` for a range of tiles. `start` elements come before the tile.
    template <class Visit>
    void for_each(index first, index last, byte* memory, const Visit& visit) const
    {
        line_port input(boxes.input(), tiling, flags, memory);
        for (index number = first; number < last; ++number)
        {
            const line_bundle bundle = tiling.bundle(boxes, number / in_line());
            const index at = number % in_line() * tiling.length;
            const index length = smaller(tiling.length, boxes.extent() - at);
            const index line = (bundle.outer * boxes.groups() + bundle.first_group) * boxes.lines() + bundle.first_line;
            visit(input.read(bundle, at, length).first, bundle.count() * length, line * boxes.extent() + at);
        }
    }

private:
    static line_tiling tiling_of(const line_boxes& boxes) noexcept
    {
        const index elements = smaller(tuning::flag_tile, tuning::flagged_bytes / boxes.input().width);
        line_tiling tiling(boxes, false, elements, elements / boxes.extent());
        tiling.packed = true;
        return tiling;
    }
};

template <class Offset>
WEFT_NOINLINE void find_flags(const source& x, converter mark, position_receiver receive)
{
    using positions = flag_positions<Offset>;
    const flag_tiles tiles(x, mark);
    const index workers = tiles.boxes.workers(tiles.count());
    const index list_bytes = room_for<Offset>(tiles.tiling.count() * tiles.tiling.length + positions::slack);
    const index bytes = list_bytes + line_port::bytes_for(x, tiles.tiling, tiles.flags);
    const scratch memory(room_for<index>(workers + 1) + workers * bytes);
    byte* shares = memory.data();
    auto* const columns = carve<index>(shares, workers + 1);  // where each worker's positions begin

    detail::share(workers, tiles.count(), [&](index worker, index first, index last) {
        index found = 0;
        tiles.for_each(first, last, shares + worker * bytes,
                       [&](const byte* flags, index length, index) { found += positions::count(flags, length); });
        columns[worker + 1] = found;
    });
    columns[0] = 0;
    for (index worker = 0; worker < workers; ++worker) columns[worker + 1] += columns[worker];

    receive(columns[workers], [&](const strided& out) {
        detail::share(workers, tiles.count(), [&](index worker, index first, index last) {
            byte* const own = shares + worker * bytes;
            auto* const offsets = reinterpret_cast<Offset*>(own);
            index column = columns[worker];
            tiles.for_each(first, last, own + list_bytes, [&](const byte* flags, index length, index start) {
                // A user's function need not give the same values twice.
                const index found = smaller(positions::list(offsets, flags, length), columns[worker + 1] - column);
                positions::write(out, std::exchange(column, column + found), x.boxes[0], start, offsets, found);
            });
        });
    });
}

/// Sets a byte for each element that has a bit outside the signs of its floating-point parts.
template <class Word, Word Significant, int Words>
void mark_nonzero(byte* to, const byte* from, index count) noexcept
{
    generate<vector_bytes>(reinterpret_cast<std::uint8_t*>(to), count, [=](index i) {
        const byte* const element = from + i * Words * width_of<Word>;
        const auto bits = load<Word>(element) | load<Word>(element + (Words - 1) * width_of<Word>);
        return static_cast<std::uint8_t>((bits & Significant) != 0);
    });
}

template <class T>
void nonzero(const source& x, position_receiver receive)
{
    constexpr int words = detail::complex<T> ? 2 : 1;
    using word = unsigned_of<width_of<T> / words>;
    constexpr word significant = (std::numeric_limits<word>::max)() >> (std::is_integral_v<T> ? 0 : 1);
    if constexpr (sizeof(T) == 1) find_flags<std::uint16_t>(x, nullptr, receive);
    else find_flags<std::uint16_t>(x, mark_nonzero<word, significant, words>, receive);
}
}  // namespace weft::kernel::inline WEFT_ISA
