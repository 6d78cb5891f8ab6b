// The geometry of resampling along one axis: which inputs each output reads, and with what weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "weft/core/dtype.hpp"
#include "weft/core/resize_options.hpp"
#include "weft/infer/window.hpp"

namespace weft::detail
{
/// The element types that can be interpolated and filtered.
template <class T>
concept interpolable = floating<T> || (std::integral<T> && sizeof(T) <= 2 && !std::same_as<T, bool>);

/// The modes of `resize`, in their order, and the two adaptive pools.
enum class resize_filter : std::uint8_t
{
    nearest,
    linear,
    cubic,
    area,
    lanczos,
    mean,
    maximum
};

/// What all the axes of a call have in common.
struct resize_method
{
    resize_filter filter = resize_filter::nearest;
    coordinate_transformation_mode coordinates = coordinate_transformation_mode::half_pixel;
    nearest_mode rounding = nearest_mode::round_prefer_floor;
    bool antialias = false;
    bool exclude_outside = false;
    double cubic_a = 0;
};

struct axis_scaling
{
    index extent;
    index outputs;
    index numerator;    ///< of the scale, where that is a ratio of integers
    index denominator;  ///< 0 where it is not
    double scale;
    double start;  ///< of the region of interest
    double end;

    // A call may compute one box of the outputs from one box of the inputs. Each is then numbered from 0.
    index skipped;    ///< the outputs before that box
    interval inputs;  ///< the box of inputs
};

struct resize_geometry
{
    resize_method method;
    fixed_list<axis_scaling> axes;  ///< one for every axis of the tensor
};
}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA
{
/// `a / b` for a positive `b`. Nearly all fit in 32 bits, where a division is several times quicker.
constexpr index wide_quotient(wide_index a, wide_index b) noexcept
{
    if (((a | b) >> 32) == 0) return static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b);
    return static_cast<index>(a / b);
}

/// Rounds down, and saturates so early that the difference of two results fits.
constexpr index floor_of(double x) noexcept
{
    constexpr double limit = 0x1p61;
    const auto whole = static_cast<index>(x < limit ? (x > -limit ? x : -limit) : limit);
    return static_cast<double>(whole) > x ? whole - 1 : whole;
}

/// Keeps a product from being fused with a sum, so that code for any instruction set finds the same inputs.
inline double unfused(double product) noexcept
{
    const volatile double stored = product;
    return stored;
}

constexpr double rounded_product(double a, double b) noexcept
{
    return std::is_constant_evaluated() ? a * b : unfused(a * b);
}

/// `sinc(d) * sinc(d / 3)`, by the sine of a triple angle.
inline double lanczos_at(double d) noexcept
{
    if (d < 0x1p-30) return 1;
    if (d >= 3 || d == 1 || d == 2) return 0;
    const double third = d * (3.141592653589793 / 3);
    const double sine = std::sin(third);
    return sine * sine * (3 - 4 * sine * sine) / (3 * third * third);
}

/// An axis with at least one input and one output. Its taps move one way only as the outputs go by.
class resize_axis
{
public:
    constexpr resize_axis() = default;

    constexpr resize_axis(const resize_method& method, const axis_scaling& scaling) noexcept
        : method_(method), axis_(scaling)
    {
        if (axis_.denominator == 0 || crops() || !lay_exactly()) lay_roughly();
        const resize_filter filter = method.filter;
        if (method.antialias && scaling.scale < 1 && filter != resize_filter::area) narrowing_ = scaling.scale;
        if (filter == resize_filter::area) support_ = (spacing() + 1) / 2;
        else support_ = (filter == resize_filter::lanczos ? 3 : filter == resize_filter::cubic ? 2 : 1) / narrowing_;
    }

    /// Whether each output is the input of the same number.
    constexpr bool is_unchanged() const noexcept
    {
        if (axis_.extent != axis_.outputs) return false;
        const bool keeps_scale = axis_.denominator == 0 ? axis_.scale == 1 : axis_.numerator == axis_.denominator;
        return axis_.extent == 1 || (keeps_scale && axis_.start == 0 && axis_.end == 1);
    }

    /// Whether outputs lie closer together than inputs.
    constexpr bool enlarges() const noexcept { return spacing() < 1 && axis_.outputs > 1; }

    constexpr const axis_scaling& scaling() const noexcept { return axis_; }

    /// The outputs that are computed. The others take the extrapolation value.
    constexpr interval inside() const noexcept
    {
        if (!crops()) return {0, axis_.outputs};

        // Positions only rise or only fall, so each edge of the input is crossed once.
        const bool falls = slope_ < 0;
        const auto crossing = [&](const auto& is_above) {
            index first = 0;
            for (index end = axis_.outputs; first < end;)
            {
                const index middle = first + (end - first) / 2;
                if (is_above(position(middle)) != falls) end = middle;
                else first = middle + 1;
            }
            return first;
        };
        const index low = crossing([](double x) { return x >= 0; });
        const index high = crossing([this](double x) { return x > static_cast<double>(axis_.extent - 1); });
        return falls ? interval{high, low - high} : interval{low, high - low};
    }

    /// Where an output lies among all the inputs.
    constexpr double position(index output) const noexcept
    {
        const double x = offset_ + (slope_ * static_cast<double>(output + axis_.skipped) + start_) / divisor_;
        if (!crops()) return x;

        // Rounding must not push the last output over the end of the region, which is often the edge.
        return absolute(x - end_) < 0x1p-49 * static_cast<double>(axis_.extent) ? end_ : x;
    }

    constexpr index nearest(index output) const noexcept
    {
        using enum nearest_mode;
        const nearest_mode mode = method_.rounding;
        if (exact_.divisor != 0)
        {
            const wide_index one = 2 * exact_.divisor;
            const wide_index bias = mode == floor  ? 0
                                    : mode == ceil ? one - 1
                                                   : one / 2 - (mode == round_prefer_floor ? 1 : 0);
            const wide_index twice = 2 * (exact_.slope * (output + axis_.skipped) + exact_.start);
            return held(wide_quotient(twice + bias, one));
        }
        const double x = position(output);
        const index below = floor_of(x);
        const double rest = x - static_cast<double>(below);
        const bool goes_up =
            mode == ceil ? rest > 0 : mode != floor && (mode == round_prefer_ceil ? rest >= 0.5 : rest > 0.5);
        return held(goes_up ? below + 1 : below);
    }

    /// The taps of a filter with weights that is centred on `x`. Those past an edge read the input `held` there.
    constexpr interval taps_around(double x) const noexcept
    {
        const index first = floor_of(x - support_) + 1;
        return {first, clamped(-floor_of(-x - support_) - first, 1, most_taps())};
    }

    /// The input that a tap reads, by its number in the box.
    constexpr index held(index tap) const noexcept
    {
        return clamped(tap - axis_.inputs.first, 0, axis_.inputs.count - 1);
    }

    /// The weight of one of those taps, before all are divided by their sum.
    constexpr double weight(double x, index tap) const noexcept
    {
        if (method_.exclude_outside && (tap < 0 || tap >= axis_.extent)) return 0;
        return filter_at(absolute(static_cast<double>(tap) - x) * narrowing_);
    }

    /// The filter, at a distance `d` in its own units.
    constexpr double filter_at(double d) const noexcept
    {
        if (method_.filter == resize_filter::linear) return 1 - (d < 1 ? d : 1);
        if (method_.filter == resize_filter::area)
            return d < support_ ? (std::min)({support_ - d, 2 * support_ - 1, 1.0}) : 0;
        if (method_.filter == resize_filter::lanczos) return lanczos_at(d);
        const double a = method_.cubic_a;
        if (d < 1) return (1 - d) * (1 + d - (a + 2) * d * d);
        return d < 2 ? a * (d - 1) * (d - 2) * (d - 2) : 0;
    }

    /// Whether the weights always sum to 1 as they are.
    constexpr bool sums_to_one() const noexcept
    {
        return narrowing_ == 1 && !method_.exclude_outside && method_.filter <= resize_filter::cubic;
    }

    /// The inputs that one output reads.
    constexpr interval window(index output) const noexcept
    {
        if (method_.filter == resize_filter::nearest) return {nearest(output), 1};
        if (!has_weights())
        {
            const wide_index at = wide_index{output + axis_.skipped} * axis_.extent;
            const index first = wide_quotient(at, axis_.outputs);
            return {held(first), wide_quotient(at + axis_.extent - 1, axis_.outputs) + 1 - first};
        }
        const interval taps = taps_around(position(output));
        return {held(taps.first), held(taps.end() - 1) + 1 - held(taps.first)};
    }

    /// The inputs from the first that these outputs read to the last: their box, halo included.
    constexpr interval reach(interval outputs) const noexcept
    {
        const interval a = window(outputs.first);
        const interval b = window(outputs.end() - 1);
        const index first = smaller(a.first, b.first);
        return {first, larger(a.end(), b.end()) - first};
    }

    constexpr bool has_weights() const noexcept
    {
        return method_.filter >= resize_filter::linear && method_.filter <= resize_filter::lanczos;
    }

    /// No output has more taps than this.
    constexpr index most_taps() const noexcept
    {
        if (method_.filter == resize_filter::area && axis_.extent % axis_.outputs == 0)
            return axis_.extent / axis_.outputs;
        if (has_weights()) return -floor_of(-2 * support_);
        return method_.filter == resize_filter::nearest ? 1
                                                        : smaller(axis_.extent / axis_.outputs, axis_.extent - 2) + 2;
    }

    /// The most that the weights widen a range of values, to within 4%. It is 1000 where no bound is known: with an
    /// unusual coefficient, or if outputs that lie outside the input have lost their nearest taps.
    constexpr double gain() const noexcept
    {
        if (method_.filter != resize_filter::cubic && method_.filter != resize_filter::lanczos) return 1;
        const double last = position(axis_.outputs - 1 - axis_.skipped);
        const bool overhangs = method_.exclude_outside && !crops() && last > static_cast<double>(axis_.extent) - 0.5;
        if (method_.filter == resize_filter::lanczos) return overhangs ? 1000 : 1.6;
        return method_.cubic_a >= -1 && method_.cubic_a <= 0 && !overhangs ? 1 - method_.cubic_a / 2 : 1000;
    }

    /// The distance between neighbouring outputs, in inputs.
    constexpr double spacing() const noexcept { return absolute(slope_ / divisor_); }

    /// So many outputs on, the weights are the same and the taps so many inputs further, unless an edge is near.
    struct repetition
    {
        index outputs;
        index inputs;
    };

    /// Only short ones are found, for which rounding cannot move a tap. Otherwise `outputs` is past the last.
    constexpr repetition period() const noexcept
    {
        constexpr index limit = 1 << 20;
        if (!sums_to_one() || exact_.divisor == 0 || exact_.divisor > limit || exact_.slope > limit)
            return {axis_.outputs, 0};
        const repetition whole{static_cast<index>(exact_.divisor), static_cast<index>(exact_.slope)};
        index common = whole.outputs;
        for (index rest = whole.inputs; rest != 0;) common = std::exchange(rest, common % rest);
        return {whole.outputs / common, whole.inputs / common};
    }

private:
    using mapping = coordinate_transformation_mode;

    /// Output `i` lies at `(slope * i + start) / divisor`.
    struct exact_line
    {
        wide_index slope = 0;
        wide_index start = 0;
        wide_index divisor = 0;
    };

    constexpr bool crops() const noexcept { return method_.coordinates == mapping::tf_crop_and_resize; }

    constexpr exact_line line_of_ratio() const noexcept
    {
        const wide_index p = axis_.numerator;
        const wide_index q = axis_.denominator;
        const wide_index n = axis_.extent;
        const mapping mode = method_.coordinates;
        if (p * n <= q && (mode == mapping::align_corners || mode == mapping::pytorch_half_pixel)) return {0, 0, 1};
        if (mode == mapping::asymmetric) return {q, 0, p};
        if (mode == mapping::align_corners)
            return q == n ? exact_line{n - 1, 0, p - 1} : exact_line{(n - 1) * q, 0, p * n - q};
        return {2 * q, q - p + (mode == mapping::half_pixel_symmetric ? n * p - axis_.outputs * q : 0), 2 * p};
    }

    /// Fails if 128 bits are too few, which takes extents that no memory holds.
    constexpr bool lay_exactly() noexcept
    {
        const exact_line line = line_of_ratio();
        slope_ = static_cast<double>(line.slope);
        start_ = static_cast<double>(line.start);
        divisor_ = static_cast<double>(line.divisor);
        if (slope_ * static_cast<double>(axis_.outputs) + divisor_ > 0x1p124) return false;
        exact_ = line;
        return true;
    }

    constexpr void lay_roughly() noexcept
    {
        const auto n = static_cast<double>(axis_.extent);
        const auto m = static_cast<double>(axis_.outputs);
        const double length = axis_.denominator == 0
                                  ? rounded_product(n, axis_.scale)
                                  : n * static_cast<double>(axis_.numerator) / static_cast<double>(axis_.denominator);
        const mapping mode = method_.coordinates;
        const auto lay = [this](double slope, double start, double divisor, double offset) {
            slope_ = slope;
            start_ = start;
            divisor_ = divisor;
            offset_ = offset;
        };
        if (crops() || mode == mapping::align_corners)
        {
            if (length > 1)
                lay((axis_.end - axis_.start) * (n - 1), 0, length - 1, rounded_product(axis_.start, n - 1));
            else lay(0, 0, 1, crops() ? rounded_product(axis_.start + axis_.end, (n - 1) / 2) : 0);
        }
        else if (mode == mapping::asymmetric) lay(1, 0, axis_.scale, 0);
        else if (mode == mapping::pytorch_half_pixel && length <= 1) lay(0, 0, 1, 0);
        else if (mode == mapping::half_pixel_symmetric)
            lay(1, 0.5, axis_.scale, rounded_product(n / 2, 1 - m / length) - 0.5);
        else lay(1, 0.5, axis_.scale, -0.5);
        end_ = rounded_product(axis_.end, n - 1);
    }

    resize_method method_;
    axis_scaling axis_{};
    double narrowing_ = 1;  ///< from a distance in inputs to one in the filter's own units
    double support_ = 1;    ///< the distance at which the filter ends
    exact_line exact_;      ///< its divisor is 0 if there is none

    // Output `i` lies at `offset_ + (slope_ * i + start_) / divisor_`.
    double slope_ = 0;
    double start_ = 0;
    double divisor_ = 1;
    double offset_ = 0;
    double end_ = 0;  ///< of the region of interest
};

/// The box rule. Makes `axis` that of some of its outputs alone, at least one, and returns the inputs that they reach.
/// Both are numbered within the boxes that `axis` had.
constexpr interval narrow_to(const resize_method& method, axis_scaling& axis, interval outputs) noexcept
{
    const resize_axis taps(method, axis);
    const interval inputs = taps.is_unchanged() ? outputs : taps.reach(outputs);
    axis.skipped += outputs.first;
    axis.inputs = {axis.inputs.first + inputs.first, inputs.count};
    return inputs;
}
}  // namespace weft::detail::inline WEFT_ISA
