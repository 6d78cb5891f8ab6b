// Resampling by the definition, one output at a time. It needs no tables, whatever the size of a window, and it is
// exact about infinities and NaNs.
#pragma once

#include "weft/kernel/resize/job.hpp"
#include "weft/kernel/resize/saturated.hpp"
#include "weft/kernel/simd/joins.hpp"
#include "weft/kernel/simd/long_sums.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that this strategy knows of an element type.
struct element_access
{
    double (*read)(const byte* from) = nullptr;
    void (*write)(byte* to, double value) = nullptr;

    // For maxima, since a double does not hold every integer.
    void (*keep_greatest)(byte* so_far, const byte* from, dimension line) = nullptr;
};

template <class T>
inline constexpr element_access as_numbers{[](const byte* from) { return static_cast<double>(load<T>(from)); },
                                           [](byte* to, double value) { store_at(to, saturated<T>(value)); }};

template <class T>
void keep_greatest_of(byte* so_far, const byte* from, dimension line) noexcept
{
    T best = load<T>(so_far);
    for (index i = 0; i < line.extent; ++i)
        if (const T next = load<T>(from + i * line.stride); next > best || next != next) best = next;
    store_at(so_far, best);
}

template <class Job>
class element_walker
{
public:
    element_walker(const Job& job, const element_access& access, byte* out, const byte* x) noexcept
        : job_(job), access_(access), out_(out), x_(x)
    {
    }

    /// Computes the outputs from `first` to before `last`, in row-major order.
    void compute(index first, index last) noexcept
    {
        for (; first < last; ++first)
        {
            byte* to = out_;
            index rest = first;
            for (std::size_t axis = job_.rank; axis-- > 0; rest /= job_.axes[axis].outputs)
            {
                position_[axis] = rest % job_.axes[axis].outputs;
                to += position_[axis] * job_.axes[axis].to_stride;
            }
            compute_at(to);
        }
    }

    /// Computes again those outputs of a box that are not finite.
    void repair(const interval* box) noexcept { repair(box, 0, out_); }

private:
    void repair(const interval* box, std::size_t axis, byte* to) noexcept
    {
        for (index i = box[axis].first; i < box[axis].end(); ++i)
        {
            position_[axis] = i;
            byte* const place = to + i * job_.axes[axis].to_stride;
            if (axis + 1 < job_.rank) repair(box, axis + 1, place);
            else if (!(detail::absolute(access_.read(place)) <= (std::numeric_limits<double>::max)()))
                compute_at(place);
        }
    }

    void compute_at(byte* to) const noexcept
    {
        if (job_.filter != resize_filter::maximum) return access_.write(to, blended(0, x_));
        const byte* corner = x_;
        for (std::size_t axis = 0; axis < job_.rank; ++axis) corner += window(axis).first * job_.axes[axis].from_stride;
        std::memcpy(to, corner, static_cast<std::size_t>(job_.width));
        keep_greatest(to, 0, corner);
    }

    interval window(std::size_t axis) const noexcept { return job_.axes[axis].reach({position_[axis], 1}); }

    void keep_greatest(byte* so_far, std::size_t axis, const byte* corner) const noexcept
    {
        const dimension line{window(axis).count, job_.axes[axis].from_stride};
        if (axis + 1 == job_.rank) return access_.keep_greatest(so_far, corner, line);
        for (index i = 0; i < line.extent; ++i) keep_greatest(so_far, axis + 1, corner + i * line.stride);
    }

    /// The value that the axes from `axis` on give. A tap of weight 0 is not read.
    double blended(std::size_t axis, const byte* from) const noexcept
    {
        for (; axis < job_.rank && !job_.axes[axis].is_resized; ++axis)
            from += position_[axis] * job_.axes[axis].from_stride;
        if (axis == job_.rank) return access_.read(from);

        const detail::resize_axis& geometry = job_.axes[axis].taps;
        const bool has_weights = geometry.has_weights();
        const double x = geometry.position(position_[axis]);
        const interval taps = has_weights ? geometry.taps_around(x) : geometry.window(position_[axis]);
        const auto weight = [&](index tap) { return has_weights ? geometry.weight(x, tap) : 1; };
        const auto value = [&](index tap) {
            return blended(axis + 1, from + (has_weights ? geometry.held(tap) : tap) * job_.axes[axis].from_stride);
        };
        long_sum<double> weights;
        for (index tap = taps.first; tap < taps.end(); ++tap) weights.add(weight(tap));
        const double total = weights.value();
        if (total == 0) return value(detail::floor_of(x));

        long_sum<double> sum;
        double last = 0;
        index changes = 0;
        for (index tap = taps.first; tap < taps.end(); ++tap)
        {
            if (weight(tap) == 0) continue;
            const double next = value(tap);
            if (changes == 0 || next != last) ++changes;
            sum.add(weight(tap) / total * next);
            last = next;
        }
        return changes == 1 ? last : sum.value();
    }

    const Job& job_;
    const element_access& access_;
    byte* out_;
    const byte* x_;
    index position_[max_rank];
};

template <class Job>
void resample_elements(const Job& job, const element_access& access, byte* out, const byte* x)
{
    const bool is_maximum = job.filter == resize_filter::maximum;
    const auto run = [&](const Job& half, std::optional<bool> enlarging, byte* to, const byte* from) {
        element_access own = access;
        if (enlarging == true) own.read = as_numbers<double>.read;
        if (enlarging == false) own.write = as_numbers<double>.write;
        detail::share(half.workers_for(half.outputs()), half.outputs(), [&](index /*worker*/, index first, index last) {
            element_walker(half, own, to, from).compute(first, last);
        });
    };
    in_halves(job, is_maximum ? job.width : width_of<double>, out, x, run);
}
}  // namespace weft::kernel::inline WEFT_ISA
