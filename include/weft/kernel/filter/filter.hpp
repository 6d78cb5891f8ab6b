// The front of the separable filters. It puts the axes in an order that gives long rows, copies a tensor that does not
// lie so, and makes a pass for each filtered axis but the last two, which share one.
#pragma once

#include <algorithm>
#include <cmath>

#include "weft/kernel/copy/api.hpp"
#include "weft/kernel/filter/sweep.hpp"

namespace weft::kernel::inline WEFT_ISA
{
struct filter_kernels
{
    index width;             ///< of the working type
    weigh_loop loops[2][2];  ///< by whether they read the working type, and whether they write it
};

/// As a template, it is compiled only by a file that filters.
template <class Void>
class filter_job
{
public:
    /// With `keeps_order`, the axes are filtered in the tensor's order, so that no layout changes a rounding.
    filter_job(const strided& out, const strided& x, const filtering& how, bool keeps_order)
        : out_(out), x_(x), list_(room_for<filter_axis>(static_cast<index>(x.rank())))
    {
        byte* memory = list_.data();
        auto* const first = carve<filter_axis>(memory, static_cast<index>(x.rank()));
        std::size_t count = 0;
        for (std::size_t i = 0; i < x.rank(); ++i)
        {
            const filter_axis next{how.axes[i],       i, x.axes[i].extent, out.axes[i].extent, x.axes[i].stride,
                                   out.axes[i].stride};
            if (next.outputs == 1 && !next.is_filtered()) continue;
            std::size_t place = count++;
            for (; place > 0 && distance(first[place - 1]) < distance(next); --place) first[place] = first[place - 1];
            first[place] = next;
        }
        axes_ = {first, count};
        find_row(keeps_order);
        const auto longest = std::max_element(axes_.begin(), axes_.end(),
                                              [](const auto& a, const auto& b) { return a.outputs < b.outputs; });
        if (const index length = axes_[row_].outputs * pixel_;
            length >= tuning::short_filtered_row || longest->outputs <= length)
            return;
        std::rotate(longest, longest + 1, axes_.end());
        find_row(keeps_order);
    }

    void run(const filter_kernels& op, const filter_taps& taps)
    {
        const index width = x_.width;
        const bool copies_out = !has_rows(&filter_axis::to_stride, &filter_axis::outputs);
        scratch input;
        const byte* from = x_.origin;
        if (!has_rows(&filter_axis::from_stride, &filter_axis::inputs))
        {
            input = scratch(pack(&filter_axis::from_stride, &filter_axis::inputs, width));
            copy(box_of(x_, from = input.data(), &filter_axis::from_stride), x_);
        }

        // The last filtered axis outside the rows goes next to them.
        bool is_working = false;
        for (std::size_t axis = next_filtered(0); axis < row_; axis = next_filtered(axis + 1))
        {
            if (next_filtered(axis + 1) == row_) break;
            input = filter_alone(axis, from, is_working, op, taps);
            from = input.data();
            is_working = true;
        }
        scratch output;
        if (copies_out) output = scratch(pack(&filter_axis::to_stride, &filter_axis::outputs, width));
        else
            for (filter_axis& axis : axes_) axis.to_stride = out_.axes[axis.number].stride;
        const bool has_second = axes_[row_].is_filtered();
        sweep(axes_, next_filtered(0),
              {{},
               {},
               {},
               0,
               taps,
               is_working ? op.width : width,
               op.width,
               width,
               op.loops[is_working][has_second],
               op.loops[1][0]})
            .run(copies_out ? output.data() : out_.origin, from);
        if (copies_out) copy(out_, box_of(out_, output.data(), &filter_axis::to_stride));
    }

private:
    using field = index filter_axis::*;

    static index distance(const filter_axis& axis) noexcept
    {
        return axis.from_stride != 0 ? magnitude(axis.from_stride)
               : axis.to_stride != 0 ? magnitude(axis.to_stride)
                                     : detail::max_size;
    }

    /// A row is the axes from `row_` on. Only that one may be filtered, and then its pixels are small.
    void find_row(bool keeps_order) noexcept
    {
        for (std::size_t i = 0; keeps_order && i < axes_.size(); ++i)
            for (std::size_t j = i + 1; axes_[i].is_filtered() && j < axes_.size(); ++j)
                if (axes_[j].is_filtered() && axes_[j].number < axes_[i].number) std::swap(axes_[i], axes_[j]);
        pixel_ = 1;
        for (row_ = axes_.size() - 1; row_ > 0 && !axes_[row_].is_filtered(); pixel_ *= axes_[row_--].outputs)
            if (axes_[row_].outputs * pixel_ > (axes_[row_ - 1].is_filtered() ? 1 : 4) * tuning::filtered_pixel) break;
    }

    /// The first filtered axis from this one on, or else the row's.
    std::size_t next_filtered(std::size_t axis) const noexcept
    {
        while (axis < row_ && !axes_[axis].is_filtered()) ++axis;
        return axis;
    }

    bool has_rows(field stride, field extent) const noexcept
    {
        index step = x_.width;
        for (std::size_t axis = axes_.size(); axis-- > row_; step *= axes_[axis].*extent)
            if (axes_[axis].*extent > 1 && axes_[axis].*stride != step) return false;
        return true;
    }

    /// Sets strides without gaps, and returns the size.
    index pack(field stride, field extent, index bytes) noexcept
    {
        for (std::size_t axis = axes_.size(); axis-- > 0; bytes *= axes_[axis].*extent) axes_[axis].*stride = bytes;
        return bytes;
    }

    strided box_of(const strided& like, const byte* origin, field stride) const noexcept
    {
        strided box = like.filled_with(origin);
        for (const filter_axis& axis : axes_)
            box.axes[axis.number].stride = box.axes[axis.number].extent > 1 ? axis.*stride : 0;
        return box;
    }

    /// Completes `pass`, and rearranges `axes` for it. `down` is the row's own number if no axis outside it is
    /// filtered.
    filter_sweep sweep(std::span<filter_axis> axes, std::size_t down, filter_sweep pass) const noexcept
    {
        if (down < row_) std::rotate(axes.data() + down, axes.data() + down + 1, axes.data() + row_);
        pass.outer = axes.first(row_ > 0 ? row_ - 1 : 0);
        pass.down = row_ > 0 ? axes[row_ - 1] : filter_axis{{}, 0, 1, 1, 0, 0};
        pass.along = axes[row_];
        pass.pixel = pass.along.is_filtered() ? pixel_ : 1;
        pass.along.outputs *= pixel_ / pass.pixel;
        return pass;
    }

    /// Returns the results in the working type, and makes them the input.
    scratch filter_alone(std::size_t down, const byte* from, bool is_working, const filter_kernels& op,
                         const filter_taps& taps)
    {
        axes_[down].inputs = axes_[down].outputs;
        scratch results(pack(&filter_axis::to_stride, &filter_axis::inputs, op.width));
        const scratch list(room_for<filter_axis>(std::ssize(axes_)));
        byte* memory = list.data();
        const std::span own(carve<filter_axis>(memory, std::ssize(axes_)), axes_.size());
        for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        {
            own[axis] = axes_[axis];
            own[axis].outputs = own[axis].inputs;
            (axis == down ? axes_ : own)[axis].window = {};
            axes_[axis].from_stride = axes_[axis].to_stride;
        }
        sweep(own, down,
              {{},
               {},
               {},
               0,
               taps,
               is_working ? op.width : x_.width,
               op.width,
               op.width,
               op.loops[is_working][1],
               nullptr})
            .run(results.data(), from);
        return results;
    }

    const strided& out_;
    const strided& x_;
    scratch list_;
    std::span<filter_axis> axes_;
    std::size_t row_ = 0;
    index pixel_ = 1;  ///< the elements after that axis
};

/// Whether no sum leaves 16 bits, and all the taps together are off by less than half a unit.
inline bool suits_fixed_point(const filtering& how, std::size_t rank) noexcept
{
    double sum = 0;
    for (const double tap : how.taps) sum += detail::absolute(tap) <= 1 ? detail::absolute(tap) : 2;
    double gain = 1;
    double taps = 0;
    for (const filtered_axis& axis : std::span(how.axes, rank))
        if (axis.extent != 0 && gain < 2) gain *= sum, taps += static_cast<double>(how.taps.size());
    return gain < 1.95 && taps * (gain > 1 ? gain : 1) < 40;
}

template <class T, class Working>
void filter_in(const strided& out, const strided& x, const filtering& how)
{
    using weight = std::conditional_t<std::is_integral_v<Working>, std::uint32_t, Working>;
    const index count = std::ssize(how.taps);
    const scratch weights((count + 1) * width_of<weight>);
    for (index i = 0; i <= count; ++i)
    {
        const double tap = i < count ? how.taps[static_cast<std::size_t>(i)] : 1;
        byte* const place = weights.data() + i * width_of<weight>;
        if constexpr (!std::is_integral_v<Working>) store_at(place, static_cast<weight>(tap));
        else
            store_at(place,
                     static_cast<std::uint16_t>(clamped(std::llrint(tap * 32768), -INT16_MAX, INT16_MAX)) * 0x10001U);
    }
    constexpr filter_kernels op{width_of<Working>,
                                {{weigh_rows<T, Working, T>, weigh_rows<T, Working, Working>},
                                 {weigh_rows<Working, Working, T>, weigh_rows<Working, Working, Working>}}};
    filter_job<std::enable_if_t<sizeof(T) != 0>>(out, x, how, std::is_integral_v<T>)
        .run(op, {weights.data(), width_of<weight>, count, how.border});
}

template <class T>
void filter(const strided& out, const strided& x, const filtering& how)
{
    if constexpr (sizeof(T) == 1)
        if (suits_fixed_point(how, x.rank())) return filter_in<T, std::int16_t>(out, x, how);
    filter_in<T, working_real<T>>(out, x, how);
}
}  // namespace weft::kernel::inline WEFT_ISA
