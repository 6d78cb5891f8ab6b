// Bilinear sampling of bytes, in 16-bit fixed point. One load of 8 bytes has a pixel of up to four channels and its
// right neighbour. An output whose taps do not lie so, as in a border, gets a patch in which they do. So all round
// alike.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/sample/strip.hpp"
#include "weft/kernel/simd/byte_shuffle.hpp"
#include "weft/kernel/simd/shuffle.hpp"
#include "weft/kernel/simd/store_lanes.hpp"
#include "weft/kernel/simd/working.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
class pair_blender
{
public:
    static index most_outputs(const sampling& /*job*/) noexcept { return tuning::sampled_strip; }
    static index bytes_for(const sampling& /*job*/, index room) noexcept
    {
        return 5 * room_for<index>(room) + room_for<patch>(room + 1);
    }

    pair_blender(const sampling& job, index room, byte* memory) noexcept
        : job_(job), tops_(carve<index>(memory, room)), bottoms_(carve<index>(memory, room)),
          fractions_(carve<index>(memory, room)), outside_(carve<index>(memory, room)),
          patches_(carve<patch>(memory, room + 1)), results_(memory)
    {
        const loop<2> channels = job.channels.empty() ? loop<2>{1, {}} : job.channels.back();
        group_ = channels.step[1] == 1 && channels.extent <= 4 ? channels.extent : 1;
        const index step = job.axes[2].inputs.stride;
        const bool has_pairs = step >= group_ && step + group_ <= pair_bytes;  // a patch must keep two pixels apart
        right_ = has_pairs ? step : pair_bytes / 2;

        // Neither load of a pair may pass the last byte of its plane.
        last_pair_ = group_ - pair_bytes - larger(job.axes[1].inputs.stride, 0);
        for (const sampled_axis& axis : job.axes)
            last_pair_ += larger((axis.inputs.extent - 1) * axis.inputs.stride, 0);
        if (!has_pairs) last_pair_ = INT64_MIN;
        std::memset(patches_[0].bytes, static_cast<T>(job.value), sizeof patches_[0].bytes);
        for (index i = 0; i < lane_bytes; ++i)
        {
            const index pair = i / pair_bytes * pair_bytes;
            const bool is_read = i % 2 == 1 && i % pair_bytes / 2 < group_;
            const auto entry = [](bool is_used, index source) {
                return static_cast<std::uint8_t>(is_used ? source : 0x80);
            };
            tables_[0][i] = entry(is_read, pair + i % pair_bytes / 2);
            tables_[1][i] = entry(is_read, pair + i % pair_bytes / 2 + right_);
            tables_[2][i] = entry(true, pair + i % 2);
            tables_[3][i] = entry(true, pair + i % 2 + 2);
            tables_[4][i] = entry(i < 2 * group_, i / group_ * pair_bytes + i % group_ * 2);
        }
    }

    void fill(byte* to, const byte* from, const sample_strip& strip, double* const* lists) noexcept
    {
        const index count = round_up(strip.count(), strip_unit);
        if (job_.border == pad_mode::edge) locate<true>(lists[1], lists[2], count);
        else locate<false>(lists[1], lists[2], count);
        for_each_plane(job_, to, from, [&](byte* target, const byte* plane, const loop<2>& channels) {
            for (index first = 0; first < channels.extent; first += group_)
            {
                aim(plane + first * channels.step[1]);
                blend(plane + first * channels.step[1], count);
                deliver_strip<1>(target + first * channels.step[0], job_, strip, {group_, channels.step[0]}, results_);
            }
        });
    }

private:
    using bytes = byte_batch<paired_arch>;
    using words = batch<std::int16_t, paired_arch>;
    static constexpr index pair_bytes = 8;
    static constexpr index in_border = INT64_MIN;

    struct patch
    {
        byte bytes[2 * pair_bytes];
        index output;
        index rows[2];  ///< the offsets of its taps
        index columns[2];
    };

    /// Finds each output's first tap and its two fractions, and lists those that need a patch.
    template <bool Clamps>
    WEFT_NOINLINE void locate(const double* ys, const double* xs, index count) noexcept
    {
        struct range
        {
            places first, last_cell, stride, end;

            explicit range(const sampled_axis& axis) noexcept
                : first(static_cast<double>(axis.first)),
                  last_cell(static_cast<double>(axis.first + axis.inputs.extent - 2)),
                  stride(static_cast<double>(axis.inputs.stride)), end(static_cast<double>(axis.extent - 1))
            {
            }
        };
        const range axes[] = {range(job_.axes[1]), range(job_.axes[2])};
        const places last_pair(static_cast<double>(last_pair_));
        const strict_batch<std::int64_t> row_step(job_.axes[1].inputs.stride);
        index* const tops = tops_;
        index* const bottoms = bottoms_;
        index* const fractions = fractions_;
        patched_ = outsiders_ = 0;
        for (index i = 0; i < count; i += lanes_of<double>)
        {
            places cells[2];
            strict_batch<std::int64_t> parts[2];
            unrolled<2>([&](std::size_t axis) WEFT_INLINE_LAMBDA {
                auto place = load<places>((axis == 0 ? ys : xs) + i);
                if constexpr (Clamps) place = (xsimd::min)((xsimd::max)(place, places(0)), axes[axis].end);
                cells[axis] = rounded<math_function::floor>(place);
                if constexpr (Clamps) cells[axis] = (xsimd::min)(cells[axis], axes[axis].end - 1);
                parts[axis] =
                    xsimd::bitwise_cast<std::int64_t>(fma(place - cells[axis], places(32767), places(0x1.8p52)));
            });
            const places offset =
                fma(cells[0] - axes[0].first, axes[0].stride, (cells[1] - axes[1].first) * axes[1].stride);
            store_at(tops + i, as_integers(offset));
            store_at(bottoms + i, as_integers(offset) + row_step);
            store_at(fractions + i, (parts[0] << 16) | parts[1]);
            const auto is_plain = (cells[0] >= axes[0].first) & (cells[0] <= axes[0].last_cell)
                                  & (cells[1] >= axes[1].first) & (cells[1] <= axes[1].last_cell)
                                  & (offset <= last_pair);
            if (const std::uint64_t others = ~is_plain.mask() & low_bits(lanes_of<double>); others != 0)
                list_others(i, others, cells[0], cells[1]);
        }
    }

    WEFT_NOINLINE void list_others(index first, std::uint64_t lanes, places rows, places columns) noexcept
    {
        index cells[2][places::size];
        store_at(cells[0], as_integers(rows));
        store_at(cells[1], as_integers(columns));
        for (; lanes != 0; lanes &= lanes - 1)
        {
            const int lane = std::countr_zero(lanes);
            const auto misses = [&](std::size_t axis) {
                return cells[axis][lane] < -1 || cells[axis][lane] >= job_.axes[axis + 1].extent;
            };
            if (job_.border == pad_mode::constant && (misses(0) || misses(1)))
            {
                outside_[outsiders_++] = first + lane;
                continue;
            }
            const auto offset = [&](std::size_t axis, index further) {
                const sampled_axis& along = job_.axes[axis + 1];
                const index tap = detail::folded(cells[axis][lane] + further, along.extent, job_.border);
                return tap < 0 ? in_border
                               : clamped(tap - along.first, 0, along.inputs.extent - 1) * along.inputs.stride;
            };
            patches_[++patched_] = {{}, first + lane, {offset(0, 0), offset(0, 1)}, {offset(1, 0), offset(1, 1)}};
        }
    }

    /// Fills the patches from a plane, and points their outputs at them. Patch 0 is all border.
    void aim(const byte* plane) const noexcept
    {
        const auto point = [&](index output, const patch& at) {
            tops_[output] = static_cast<index>(reinterpret_cast<std::uintptr_t>(at.bytes)
                                               - reinterpret_cast<std::uintptr_t>(plane));
            bottoms_[output] = tops_[output] + pair_bytes;
        };
        for (const index output : std::span(outside_, static_cast<std::size_t>(outsiders_))) point(output, patches_[0]);
        for (patch& each : std::span(patches_ + 1, static_cast<std::size_t>(patched_)))
        {
            for (index tap = 0; tap < 4; ++tap)
            {
                const index row = each.rows[tap / 2];
                const index column = each.columns[tap % 2];
                const byte* const from =
                    row == in_border || column == in_border ? patches_[0].bytes : plane + (row + column);
                byte* const to = each.bytes + tap / 2 * pair_bytes + tap % 2 * right_;
                unrolled<4>([&, last = group_ - 1](std::size_t i) {
                    to[smaller(static_cast<index>(i), last)] = from[smaller(static_cast<index>(i), last)];
                });
            }
            point(each.output, each);
        }
    }

    WEFT_NOINLINE void blend(const byte* plane, index count) const noexcept
    {
        using pairs = batch<std::uint64_t, paired_arch>;
        bytes tables[5];
        unrolled<5>([&](std::size_t i) {
            tables[i] = load_lanes<paired_arch, lane_bytes>(reinterpret_cast<const byte*>(tables_[i]), 0);
        });
        const index* const rows[] = {tops_, bottoms_};
        const index* const fractions = fractions_;
        const index step = 2 * group_;
        byte* to = results_;
        for (index first = 0; first < count; first += index{pairs::size})
        {
            const auto picked = [&](const bytes& from, std::size_t table) WEFT_INLINE_LAMBDA {
                return xsimd::bitwise_cast<std::int16_t>(shuffle_lanes(from, tables[table]));
            };
            const auto widened = [](const words& high) WEFT_INLINE_LAMBDA {
                using upper = std::conditional_t<std::is_signed_v<T>, std::int16_t, std::uint16_t>;
                return xsimd::bitwise_cast<std::int16_t>(xsimd::bitwise_cast<upper>(high) >> (8 - fraction_bits));
            };
            const auto both = load<bytes>(fractions + first);
            words lines[2];
            unrolled<2>([&](std::size_t row) WEFT_INLINE_LAMBDA {
                const bytes taps =
                    xsimd::bitwise_cast<std::uint8_t>(from_lanes<pairs>([&](index i) WEFT_INLINE_LAMBDA {
                        return load<std::uint64_t>(displaced(plane, rows[row][first + i]));
                    }));
                const words left = widened(picked(taps, 0));
                lines[row] = left + times_fraction(widened(picked(taps, 1)) - left, picked(both, 2));
            });
            const words sum = lines[0] + times_fraction(lines[1] - lines[0], picked(both, 3));
            const bytes packed = shuffle_lanes(
                xsimd::bitwise_cast<std::uint8_t>(times_fraction(sum, words(1 << (15 - fraction_bits)))), tables[4]);
            unrolled<sizeof packed / lane_bytes>([&](std::size_t lane) WEFT_INLINE_LAMBDA {
                store_at(std::exchange(to, to + step), one_lane(packed, lane));
            });
        }
    }

    const sampling& job_;
    index* tops_;
    index* bottoms_;
    index* fractions_;  ///< in the two low words: across, and down
    index* outside_;    ///< the outputs that are all border
    patch* patches_;
    byte* results_;
    index group_;      ///< channels that are blended together
    index right_;      ///< how far a pair's second pixel lies from its first
    index last_pair_;  ///< the greatest offset that a load may have
    index patched_ = 0;
    index outsiders_ = 0;
    std::uint8_t tables_[5][lane_bytes];  ///< for the left taps, the right ones, the two fractions and the results
};
}  // namespace weft::kernel::inline WEFT_ISA
