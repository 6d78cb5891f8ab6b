// Adding up each output's taps. A tap that weighs nothing does not count, even if it is not finite. Both loops take the
// same steps, so no layout changes a rounding.
#pragma once

#include "weft/kernel/sample/taps.hpp"
#include "weft/kernel/simd/shuffle.hpp"
#include "weft/kernel/simd/working.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Fills the outputs of a strip, which begin at `to`, from its places. `from` is the image.
template <class T>
class tap_blender
{
public:
    using real = working_real<T>;

    static index most_outputs(const sampling& job) noexcept
    {
        return clamped(tuning::sampled_taps / tap_lists<real>::per_output(job), 2 * strip_unit, tuning::sampled_strip);
    }

    static index bytes_for(const sampling& job, index room) noexcept
    {
        return tap_lists<real>::bytes_for(job, room) + room_for<T>(room);
    }

    /// Whether vectors can run across the channels.
    static bool has_pixels(const sampling& job) noexcept
    {
        if (job.channels.empty()) return false;
        const auto [channels, steps] = job.channels.back();
        return steps[0] == width_of<T> && steps[1] == width_of<T>
               && (channels >= lanes || (std::is_same_v<T, float> && (channels == 3 || channels == 4)));
    }

    tap_blender(const sampling& job, index room, byte* memory, bool across_channels) noexcept
        : job_(job), lists_(job, room, memory), results_(memory), across_channels_(across_channels)
    {
    }

    void fill(byte* to, const byte* from, const sample_strip& strip, double* const* lists) const noexcept
    {
        const std::uint64_t inner = lists_.fill(lists, round_up(strip.count(), strip_unit));
        const std::uint64_t paired = job_.axes[2].inputs.stride == width_of<T> ? inner : 0;
        for_each_plane(job_, to, from, [&](byte* target, const byte* plane, const loop<2>& channels) {
            if constexpr (std::is_same_v<T, float>)
                if (across_channels_ && channels.extent < lanes)
                    return channels.extent == 3 ? by_pixels<3>(target, plane, strip, 3)
                                                : by_pixels<4>(target, plane, strip, 4);
            if (across_channels_) return by_pixels<0>(target, plane, strip, channels.extent);
            for (index i = 0; i < channels.extent; ++i)
            {
                by_outputs(plane + i * channels.step[1], strip.count(), paired);
                deliver_strip<width_of<T>>(target + i * channels.step[0], job_, strip, {1, 0}, results_);
            }
        });
    }

private:
    using values = batch<real>;
    static constexpr index lanes = lanes_of<real>;

    /// `paired` has a bit for each vector of outputs whose taps lie in pairs, which one load can read.
    WEFT_NOINLINE void by_outputs(const byte* plane, index count, [[maybe_unused]] std::uint64_t paired) const noexcept
    {
        const tap_lists<real> lists = lists_;
        byte* const results = results_;
        for (index first = 0; first < count; first += lanes)
        {
            auto sum = load<values>(lists.rest + first);
            const auto add = [&](index entry, const values& term) WEFT_INLINE_LAMBDA {
                const auto weight = load<values>(lists.weights + entry);
                sum = fenced(plus_product(sum, xsimd::select(weight == 0, values(-0.0F), term), weight));
            };
            index entry = first;
            if constexpr (std::is_same_v<T, float>)
                for (; ((paired >> (first / lanes)) & 1U) != 0 && entry < lists.taps * lists.room;
                     entry += 2 * lists.room)
                {
                    const auto pairs = [&](index from) WEFT_INLINE_LAMBDA {
                        return xsimd::bitwise_cast<float>(
                            from_lanes<batch<double>>([&](index i) WEFT_INLINE_LAMBDA {
                                return load<double>(plane + lists.offsets[from + i]);
                            }));
                    };
                    const values low = pairs(entry);
                    const values high = pairs(entry + lanes / 2);
                    add(entry, every<0, 2>(low, high));
                    add(entry + lists.room, every<1, 2>(low, high));
                }
            for (; entry < lists.taps * lists.room; entry += lists.room)
                add(entry, gather_as<T, real>([&](index i) WEFT_INLINE_LAMBDA {
                        return plane + lists.offsets[entry + i];
                    }));
            write_as<T, real>(results + first * width_of<T>, sum);
        }
    }

    /// `Few` is the number of channels, if they fit a lane, or else 0.
    template <index Few>
    WEFT_NOINLINE void by_pixels(byte* to, const byte* plane, const sample_strip strip, index channels) const noexcept
    {
        using some = std::conditional_t<Few == 0, values, batch<real, lane_arch>>;
        const tap_lists<real> lists = lists_;
        const index steps[] = {job_.axes[1].outputs.stride, job_.axes[2].outputs.stride};
        for (index row = 0, output = 0; row < strip.rows.count; ++row)
            for (index column = 0; column < strip.columns.count; ++column, ++output)
                for (index next = 0; next < (Few == 0 ? channels : 1); next += lanes)
                {
                    const index at = Few == 0 ? smaller(next, channels - lanes) * width_of<T> : 0;
                    some sum(lists.rest[output]);
                    for (index entry = output; entry < lists.taps * lists.room; entry += lists.room)
                    {
                        const byte* const tap = plane + lists.offsets[entry] + at;
                        const some weight(lists.weights[entry]);
                        some term;
                        if constexpr (Few == 0) term = read_as<T, real>(tap);
                        else if constexpr (Few == 4) term = load<some>(tap);
                        else
                            term = from_lanes<some>(
                                [=](index i) { return load<T>(tap + smaller(i, Few - 1) * width_of<T>); });
                        sum = fenced(plus_product(sum, xsimd::select(weight == 0, some(-0.0F), term), weight));
                    }
                    byte* const target = to + row * steps[0] + column * steps[1] + at;
                    if constexpr (Few == 0) write_as<T, real>(target, sum);
                    else std::memcpy(target, &sum, Few * sizeof(T));
                }
    }

    const sampling& job_;
    tap_lists<real> lists_;
    byte* results_;
    bool across_channels_;
};
}  // namespace weft::kernel::inline WEFT_ISA
