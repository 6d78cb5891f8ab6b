// Picking narrow pixels several at a time: each step loads a vector of the input, shuffles its bytes and stores it.
#pragma once

#include "weft/kernel/resize/picked_rows.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A step stores a whole vector, and the next one overwrites what it did not fill. The pixels at the end of a row,
/// where there is no room for that, are left to the caller.
template <class Shuffle>
class row_shuffles
{
public:
    /// `span` is what may be read of an input row.
    static bool suits(const picked_row& row, interval span) noexcept
    {
        return Shuffle::moves_bytes && row.is_packed() && 2 * row.pixel_bytes <= size && span.count >= size
               && row.pixels * row.pixel_bytes >= size;
    }

    /// The pixels in an average step.
    static index pixels_per_step(const picked_row& row, interval span) noexcept
    {
        return smaller(size / row.pixel_bytes, 1 + (size - row.pixel_bytes) * row.pixels / span.count);
    }

    row_shuffles(const picked_row& row, interval span)
    {
        for_each_step(row, [&](interval /*pixels*/, index /*lowest*/) { ++count_; });
        memory_ = scratch(room_for<step>(count_));
        byte* place = memory_.data();
        step* next = steps_ = carve<step>(place, count_);
        for_each_step(row, [&](interval pixels, index lowest) {
            *next = {{}, smaller(lowest, span.end() - size), pixels.first * row.pixel_bytes};
            std::uint8_t* entry = next->table;
            for (index pixel = pixels.first; pixel < pixels.end(); ++pixel)
                for (index i = 0; i < row.pixel_bytes; ++i)
                    *entry++ = static_cast<std::uint8_t>(row.offsets[pixel] + i - next->from);
            pixels_ = pixels.end();
            ++next;
        });
    }

    /// Returns how many pixels it has moved.
    index operator()(byte* to, const byte* from) const noexcept
    {
        using bytes = Shuffle::bytes;
        constexpr std::uint64_t all = ~std::uint64_t{0};
        const step* const end = steps_ + count_;
        WEFT_UNROLL(2)
        for (const step* next = steps_; next != end; ++next)
            store_at(to + next->to,
                     Shuffle::merge(bytes(0), load<bytes>(from + next->from), load<bytes>(next->table), all));
        return pixels_;
    }

private:
    static constexpr index size = width_of<typename Shuffle::bytes>;

    struct step
    {
        std::uint8_t table[std::size_t{size}];
        index from;
        index to;
    };

    /// Calls `visit(pixels, their lowest offset)` for as many pixels at a time as fit in a vector on both sides.
    static void for_each_step(const picked_row& row, function_ref<void(interval, index)> visit) noexcept
    {
        const index most = size / row.pixel_bytes;
        for (index first = 0, end = 0; (row.pixels - first) * row.pixel_bytes >= size; first = end)
        {
            index low = row.offsets[first];
            index high = low;
            for (; end < first + most; ++end)
            {
                const index next = row.offsets[end];
                if (larger(high, next) + row.pixel_bytes - smaller(low, next) > size) break;
                low = smaller(low, next);
                high = larger(high, next);
            }
            visit({first, end - first}, low);
        }
    }

    scratch memory_;
    step* steps_ = nullptr;
    index count_ = 0;
    index pixels_ = 0;
};
}  // namespace weft::kernel::inline WEFT_ISA
