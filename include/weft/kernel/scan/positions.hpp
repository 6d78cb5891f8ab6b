// From a tile of flags to the coordinates of those that are set, with no branch on a flag and no division by an extent.
#pragma once

#include "weft/kernel/simd/partial.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `Offset` holds a place in a tile.
template <class Offset>
class flag_positions
{
public:
    /// A list of offsets needs this much room past its end.
    static constexpr index slack = lane_bytes / width_of<Offset>;

    static index count(const byte* flags, index length) noexcept
    {
        index found = 0;
        const index whole = length - length % 64;
        for (index at = 0; at < whole; at += 64)
        {
            prefetch_line(flags, at + tuning::load_lead);
            found += std::popcount(nonzero_bytes(flags + at));
        }
        return found + std::popcount(last_bits(flags + whole, length - whole));
    }

    /// Lists the places of the flags that are not 0, and returns how many there are.
    static index list(Offset* offsets, const byte* flags, index length) noexcept
    {
        using eight = batch<Offset, lane_arch>;
        static constexpr byte_table table;
        Offset* next = offsets;
        for (index at = 0; at < length; at += 64)
        {
            const std::uint64_t bits =
                length - at >= 64 ? nonzero_bytes(flags + at) : last_bits(flags + at, length - at);
            if (bits == 0) continue;
            eight base(static_cast<Offset>(at));
            unrolled<8>([&](std::size_t i) WEFT_INLINE_LAMBDA {
                const std::uint64_t some = (bits >> (8 * i)) & 0xffU;
                store_at(next, base + load<eight>(table.places[some]));
                next += table.counts[some];
                base += eight(8);
            });
        }
        return next - offsets;
    }

    /// Fills `count` columns of `out` from `column` on, for a tile that is `start` elements into `shape`.
    static void write(const strided& out, index column, const strided& shape, index start, const Offset* offsets,
                      index count) noexcept
    {
        alignas(cache_line) std::int32_t rests[2][tuning::position_chunk];
        alignas(cache_line) index staged[tuning::position_chunk];
        const index step = out.axes[1].stride;
        for (index done = 0; done < count; done += tuning::position_chunk)
        {
            const index some = smaller(count - done, tuning::position_chunk);
            generate<block>(rests[shape.rank() % 2], some, [=](index i) { return std::int32_t{offsets[done + i]}; });
            index outer = start;
            for (std::size_t axis = shape.rank(); axis-- > 0; outer /= shape.axes[axis].extent)
            {
                byte* const row = out.origin + static_cast<index>(axis) * out.axes[0].stride + (column + done) * step;
                index* const to = step == width_of<index> ? reinterpret_cast<index*>(row) : staged;
                const std::int32_t* const rest = rests[(axis + 1) % 2];
                prefetch(to, tuning::position_chunk * width_of<index>, some * width_of<index>);
                if (axis == 0) generate<block>(to, some, [=](index i) { return outer + rest[i]; });
                else split(to, rests[axis % 2], rest, some, outer % shape.axes[axis].extent, shape.axes[axis].extent);
                if (to == staged)
                    for (index i = 0; i < some; ++i) store_at(row + i * step, staged[i]);
            }
        }
    }

private:
    static constexpr index block = vector_bytes / width_of<Offset>;
    static_assert(slack == 8 && tuning::flag_tile <= 1 << 16);

    /// Which bits each byte has.
    struct byte_table
    {
        Offset places[256][8] = {};
        std::uint8_t counts[256] = {};

        constexpr byte_table() noexcept
        {
            for (unsigned bits = 0; bits < 256; ++bits)
                for (Offset bit = 0; bit < 8; ++bit)
                    if (((bits >> bit) & 1U) != 0) places[bits][counts[bits]++] = bit;
        }
    };

    static std::uint64_t last_bits(const byte* flags, index length) noexcept
    {
        if (length == 0) return 0;
        byte padded[64] = {};
        std::memcpy(padded, flags, static_cast<std::size_t>(length));
        return nonzero_bytes(padded);
    }

    // Divides `base + steps[i]` by `extent`. An axis longer than a tile wraps at most once, so only its end matters,
    // and the numbers stay small enough for a float's product to be exact.
    static void split(index* remainders, std::int32_t* quotients, const std::int32_t* steps, index count, index base,
                      index extent) noexcept
    {
        const auto end = static_cast<std::int32_t>(smaller(extent, tuning::flag_tile));
        const index skipped = extent - end;
        const float lead = static_cast<float>(larger(base - skipped, 0)) + 0.5F;
        const float inverse = 1.0F / static_cast<float>(end);
        generate<block>(quotients, count, [=](index i) {
            return static_cast<std::int32_t>((static_cast<float>(steps[i]) + lead) * inverse);
        });
        generate<block>(remainders, count, [=](index i) {
            return base + (steps[i] - quotients[i] * end) - (index{-quotients[i]} & skipped);
        });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
