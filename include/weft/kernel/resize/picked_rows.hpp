// Nearest-neighbour resizing, a row at a time. It knows sizes, not types, and takes any layout.
#pragma once

#include <cstring>

#include "weft/kernel/resize/job.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A row of the output is `pixels` runs of bytes, `to_step` apart. Each comes from its own offset in a row of the
/// input.
struct picked_row
{
    index pixel_bytes;
    index pixels;
    index to_step;
    const index* offsets;

    bool is_packed() const noexcept { return to_step == pixel_bytes; }
};

/// Moves the pixels from `first` on. `Bytes` is 0 for any size.
template <index Bytes>
void pick_pixels(picked_row row, byte* to, const byte* from, index first) noexcept
{
    WEFT_UNROLL(4)
    for (index i = first; i < row.pixels; ++i)
        std::memcpy(to + i * row.to_step, from + row.offsets[i],
                    static_cast<std::size_t>(Bytes == 0 ? row.pixel_bytes : Bytes));
}

/// The offsets along every resized axis, and the split of the axes into rows, pixels and the rest.
template <class Job>
class picking_plan
{
public:
    explicit picking_plan(const Job& job) : job_(job), outer_(job.rank), row_{job.width, 1, job.width, nullptr}
    {
        const job_axis& last = job.axes[job.rank - 1];
        if (!last.is_resized && last.from_stride == job.width && last.to_stride == job.width)
            row_.pixel_bytes *= job.axes[--outer_].extent;
        const std::size_t row_end = outer_;
        row_.to_step = job.axes[outer_ - 1].to_stride;
        do row_.pixels *= job.axes[--outer_].outputs;
        while (outer_ > 0 && row_.pixels < tuning::short_picked_row
               && job.axes[outer_ - 1].to_stride == detail::wide_index{row_.to_step} * row_.pixels);

        // An output has memory, so no sum of its extents comes near overflow.
        index entries = row_.pixels;
        for (std::size_t axis = 0; axis < outer_; ++axis)
            entries += job.axes[axis].is_resized ? job.axes[axis].outputs : 0;
        memory_ = scratch(room_for<index>(entries));
        byte* place = memory_.data();
        auto* offsets = carve<index>(place, entries);
        tabulate_row(offsets, row_end);
        offsets += row_.pixels;
        for (std::size_t axis = 0; axis < outer_; ++axis)
        {
            tables_[axis] = job.axes[axis].is_resized ? offsets : nullptr;
            for (index i = 0; job.axes[axis].is_resized && i < job.axes[axis].outputs; ++i)
                *offsets++ = offset(axis, i);
        }
    }

    const picked_row& row() const noexcept { return row_; }
    index rows() const noexcept { return job_.outputs() * job_.width / (row_.pixels * row_.pixel_bytes); }

    /// The offsets that an input row spans, or none if there are gaps among them.
    interval dense_span() const noexcept
    {
        interval span{0, job_.width};
        index bytes = job_.width;
        for (std::size_t axis = outer_; axis < job_.rank; ++axis)
        {
            const index length = (job_.axes[axis].extent - 1) * job_.axes[axis].from_stride;
            span = {span.first + smaller(length, 0), span.count + magnitude(length)};
            bytes *= job_.axes[axis].extent;
        }
        return span.count == bytes ? span : interval{0, 0};
    }

    /// `begin_row(to, from)` may move the first pixels of a row in its own way, and returns their number.
    void run(byte* out, const byte* x, function_ref<index(byte*, const byte*)> begin_row) const
    {
        const auto move = mover();
        const auto row_bytes = static_cast<std::size_t>(row_.pixels * row_.pixel_bytes);
        detail::share(job_.workers_for(rows()), rows(), [&](index /*worker*/, index first, index last) {
            index position[max_rank];
            index rest = first;
            for (std::size_t axis = outer_; axis-- > 0; rest /= job_.axes[axis].outputs)
                position[axis] = rest % job_.axes[axis].outputs;
            const byte* last_from = nullptr;
            const byte* last_to = nullptr;
            for (; first < last; ++first)
            {
                byte* to = out;
                const byte* from = x;
                for (std::size_t axis = 0; axis < outer_; ++axis)
                {
                    const index i = position[axis];
                    to += i * job_.axes[axis].to_stride;
                    from += tables_[axis] != nullptr ? tables_[axis][i] : i * job_.axes[axis].from_stride;
                }
                if (from == last_from && row_.is_packed()) std::memcpy(to, last_to, row_bytes);
                else if (const index done = begin_row(to, from); done < row_.pixels) move(row_, to, from, done);
                last_from = from;
                last_to = to;
                for (std::size_t axis = outer_; axis-- > 0 && ++position[axis] == job_.axes[axis].outputs;)
                    position[axis] = 0;
            }
        });
    }

private:
    index offset(std::size_t axis, index output) const noexcept
    {
        const job_axis& along = job_.axes[axis];
        return (along.is_resized ? along.taps.nearest(output) : output) * along.from_stride;
    }

    void tabulate_row(index* offsets, std::size_t row_end) noexcept
    {
        row_.offsets = offsets;
        offsets[0] = 0;
        index known = 1;
        for (std::size_t axis = row_end; axis-- > outer_; known *= job_.axes[axis].outputs)
            for (index i = job_.axes[axis].outputs; i-- > 0;)
            {
                const index step = offset(axis, i);
                for (index inner = 0; inner < known; ++inner) offsets[i * known + inner] = offsets[inner] + step;
            }
    }

    auto mover() const noexcept
    {
        switch (row_.pixel_bytes)
        {
        case 1: return pick_pixels<1>;
        case 2: return pick_pixels<2>;
        case 3: return pick_pixels<3>;
        case 4: return pick_pixels<4>;
        case 6: return pick_pixels<6>;
        case 8: return pick_pixels<8>;
        case 12: return pick_pixels<12>;
        case 16: return pick_pixels<16>;
        default: return pick_pixels<0>;
        }
    }

    const Job& job_;
    std::size_t outer_;  ///< the number of axes before the row
    picked_row row_;
    const index* tables_[max_rank];
    scratch memory_;
};
}  // namespace weft::kernel::inline WEFT_ISA
