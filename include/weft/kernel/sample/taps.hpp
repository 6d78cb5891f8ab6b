// From a strip's places to the taps of each output: where they lie, and what they weigh. All channels share them.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/sample/strip.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// Each list has `room` entries for each tap. A tap in a constant border weighs nothing, and lies somewhere inside.
template <class Real>
class tap_lists
{
public:
    static index per_axis(resize_mode mode) noexcept { return index{1} << static_cast<int>(mode); }
    static index per_output(const sampling& job) noexcept
    {
        return index{1} << (static_cast<std::size_t>(job.mode) * (3 - job.first_axis));
    }

    static index bytes_for(const sampling& job, index outputs) noexcept
    {
        return (per_output(job) + per_axis(job.mode) + 1) * 2 * room_for<double>(outputs);
    }

    tap_lists(const sampling& job, index outputs, byte*& memory) noexcept
        : room(outputs), taps(per_output(job)), offsets(carve<index>(memory, taps * room)),
          weights(carve<Real>(memory, taps * room)), rest(carve<Real>(memory, room)), job_(job),
          own_offsets_(carve<index>(memory, per_axis(job.mode) * room)),
          own_weights_(carve<double>(memory, per_axis(job.mode) * room)), shares_(carve<double>(memory, room))
    {
    }

    /// Returns a bit for each `strip_unit` of outputs whose taps are all the four pixels round them.
    WEFT_NOINLINE std::uint64_t fill(double* const* lists, index count) const noexcept
    {
        static_assert(tuning::sampled_strip <= 64 * strip_unit);
        const std::uint64_t inner =
            job_.mode == resize_mode::linear && job_.first_axis == 1 ? fill_inner(lists[1], lists[2], count) : 0;
        for (index first = 0, end = 0; first < count; first = end + strip_unit)
        {
            for (end = first; end < count && ((inner >> (end / strip_unit)) & 1U) == 0;) end += strip_unit;
            if (end == first) continue;
            tap_lists part = *this;
            part.offsets += first, part.weights += first, part.rest += first;
            double* const own[] = {lists[0] + first, lists[1] + first, lists[2] + first};
            part.fill_any(own, end - first);
        }
        return inner;
    }

    index room;
    index taps;
    index* offsets;
    Real* weights;
    Real* rest;  ///< what a constant border adds to each output

private:
    /// What `fill_any` gives for bilinear taps that meet no border, and where those are.
    std::uint64_t fill_inner(const double* ys, const double* xs, index count) const noexcept
    {
        const tap_lists own = *this;
        const sampled_axis axes[] = {job_.axes[1], job_.axes[2]};
        const auto real = [](index value) { return places(static_cast<double>(value)); };
        std::uint64_t inner = 0;
        for (index first = 0; first < count; first += strip_unit)
        {
            double fractions[2][strip_unit];
            strict_mask<double> is_inner(true);
            unrolled<strip_unit / lanes_of<double>>([&](std::size_t half) WEFT_INLINE_LAMBDA {
                const index i = static_cast<index>(half) * lanes_of<double>;
                places offset(0);
                unrolled<2>([&](std::size_t axis) WEFT_INLINE_LAMBDA {
                    const auto place = load<places>((axis == 0 ? ys : xs) + first + i);
                    const places whole = rounded<math_function::floor>(place);
                    const places cell = whole - real(axes[axis].first);
                    is_inner = is_inner & (cell >= 0) & (cell < real(axes[axis].inputs.extent - 1));
                    offset = fma(cell, real(axes[axis].inputs.stride), offset);
                    store_at(fractions[axis] + i, place - whole);
                });
                unrolled<4>([&](std::size_t tap) WEFT_INLINE_LAMBDA {
                    const index further =
                        (tap >= 2 ? axes[0].inputs.stride : 0) + (tap % 2 == 1 ? axes[1].inputs.stride : 0);
                    store_at(own.offsets + static_cast<index>(tap) * own.room + first + i,
                             as_integers(offset) + further);
                });
            });
            inner |= std::uint64_t{xsimd::all(is_inner) ? 1U : 0U} << (first / strip_unit);
            Real sides[2][2][strip_unit];
            unrolled<2>([&](std::size_t axis) WEFT_INLINE_LAMBDA {
                generate_block<strip_unit>(sides[axis][0],
                                           [&](index i) { return static_cast<Real>(1 - fractions[axis][i]); });
                generate_block<strip_unit>(sides[axis][1],
                                           [&](index i) { return static_cast<Real>(fractions[axis][i]); });
            });
            unrolled<4>([&](std::size_t tap) WEFT_INLINE_LAMBDA {
                generate_block<strip_unit>(own.weights + static_cast<index>(tap) * own.room + first,
                                           [&](index i) { return sides[0][tap / 2][i] * sides[1][tap % 2][i]; });
            });
            generate_block<strip_unit>(own.rest + first, [](index /*i*/) { return -Real{0}; });
        }
        return inner;
    }

    WEFT_NOINLINE void fill_any(double* const* lists, index count) const noexcept
    {
        const index each = per_axis(job_.mode);
        generate<strip_unit>(shares_, count, [](index /*i*/) { return 1.0; });
        for (index known = 1, axis = static_cast<index>(job_.first_axis); axis < 3; ++axis, known *= each)
        {
            (this
                 ->*(each == 1   ? &tap_lists::along<1>
                     : each == 2 ? &tap_lists::along<2>
                                 : &tap_lists::along<4>))(job_.axes[axis], lists[axis], count);
            for (index tap = known * each; tap-- > 0;)  // backwards, so that none is overwritten before its last use
            {
                const index* const offset = own_offsets_ + tap % each * room;
                const double* const weight = own_weights_ + tap % each * room;
                const index* const offset_so_far = offsets + tap / each * room;
                const Real* const weight_so_far = weights + tap / each * room;
                if (axis == static_cast<index>(job_.first_axis))
                {
                    generate<strip_unit>(offsets + tap * room, count, [=](index i) { return offset[i]; });
                    generate<strip_unit>(weights + tap * room, count,
                                         [=](index i) { return static_cast<Real>(weight[i]); });
                    continue;
                }
                generate<strip_unit>(offsets + tap * room, count,
                                     [=](index i) { return offset_so_far[i] + offset[i]; });
                generate<strip_unit>(weights + tap * room, count,
                                     [=](index i) { return weight_so_far[i] * static_cast<Real>(weight[i]); });
            }
        }
        for (index i = 0; i < count; i += lanes_of<double>)
        {
            const places outside = 1 - load<places>(shares_ + i);
            store_at(shares_ + i, xsimd::select(outside == 0, places(-0.0), places(job_.value))
                                      * xsimd::select(outside == 0, places(1), outside));
        }
        generate<strip_unit>(rest, count, [shares = shares_](index i) { return static_cast<Real>(shares[i]); });
    }

    /// As `detail::folded`, for the borders that repeat.
    WEFT_NOINLINE static places repeated(places tap, double extent, pad_mode border) noexcept
    {
        const double repeats = border == pad_mode::symmetric ? 1 : 0;
        const places period(border == pad_mode::wrap || extent == 1 ? extent : 2 * (extent - 1 + repeats));
        tap -= period * rounded<math_function::floor>(tap / period);
        return xsimd::select(tap < extent, tap, period - repeats - tap);
    }

    template <std::size_t Taps>
    WEFT_INLINE static std::array<places, Taps> weights_at([[maybe_unused]] const places& fraction) noexcept
    {
        if constexpr (Taps == 1) return {places(1)};
        else if constexpr (Taps == 2) return {1 - fraction, fraction};
        else
        {
            const auto inner = [](const places& d) WEFT_INLINE_LAMBDA { return (1 - d) * (1 + d - 1.25 * d * d); };
            const auto outer = [](const places& d) WEFT_INLINE_LAMBDA { return -0.75 * d * (1 - d) * (1 - d); };
            return {outer(fraction), inner(fraction), inner(1 - fraction), outer(1 - fraction)};
        }
    }

    template <std::size_t Taps>
    void along(const sampled_axis axis, const double* list, index count) const noexcept
    {
        const tap_lists own = *this;
        const pad_mode border = job_.border;
        const auto extent = static_cast<double>(axis.extent);
        const places first(static_cast<double>(axis.first));
        const places last(static_cast<double>(axis.first + axis.inputs.extent - 1));
        const places stride(static_cast<double>(axis.inputs.stride));
        for (index i = 0; i < count; i += lanes_of<double>)
        {
            const auto place = load<places>(list + i);
            const places cell = rounded < Taps == 1 ? math_function::nearbyint : math_function::floor > (place);
            const places lowest = cell - (Taps == 4 ? 1 : 0);
            const auto weight = weights_at<Taps>(place - cell);
            const auto keep = [&](std::size_t tap, const places& at,
                                  const places& factor) WEFT_INLINE_LAMBDA {
                store_at(own.own_offsets_ + static_cast<index>(tap) * own.room + i, as_integers((at - first) * stride));
                store_at(own.own_weights_ + static_cast<index>(tap) * own.room + i, factor);
            };
            if (xsimd::all((lowest >= first) & (lowest + double{Taps - 1} <= last)))
            {
                unrolled<Taps>([&](std::size_t tap) WEFT_INLINE_LAMBDA {
                    keep(tap, lowest + static_cast<double>(tap), weight[tap]);
                });
                continue;
            }
            places inside(0);
            strict_mask<double> is_whole(true);
            for (std::size_t tap = 0; tap < Taps; ++tap)
            {
                places at = lowest + static_cast<double>(tap);
                places factor = weight[tap];
                if (border > pad_mode::edge) at = repeated(at, extent, border);
                if (border == pad_mode::constant) factor = xsimd::select((at >= 0) & (at < extent), factor, places(0));
                inside += factor;
                is_whole = is_whole & (factor == weight[tap]);
                keep(tap, (xsimd::min)((xsimd::max)(at, first), last), factor);
            }
            store_at(own.shares_ + i, load<places>(own.shares_ + i) * xsimd::select(is_whole, places(1), inside));
        }
    }

    const sampling& job_;

    // Of one axis.
    index* own_offsets_;
    double* own_weights_;
    double* shares_;  ///< of each output's weight, that lies inside
};
}  // namespace weft::kernel::inline WEFT_ISA
