// A resize or an adaptive pool as its strategies see it: the axes in the order of memory, and as few as can be.
#pragma once

#include <optional>

#include "weft/infer/resize_axis.hpp"
#include "weft/kernel/box/scratch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
using detail::interval;
using detail::resize_filter;
using detail::resize_geometry;

struct job_axis
{
    detail::resize_axis taps;
    bool is_resized;
    std::uint8_t number;  ///< in the tensor
    index extent;         ///< of the box, like `outputs`
    index outputs;
    index from_stride;
    index to_stride;

    bool enlarges() const noexcept { return is_resized && taps.enlarges(); }
    interval reach(interval wanted) const noexcept { return is_resized ? taps.reach(wanted) : wanted; }
};

/// At least one axis is resized. The outermost comes first.
class resize_job
{
public:
    /// `nearest` follows the order of `out`, and the others that of `x`.
    WEFT_NOINLINE resize_job(const strided& out, const strided& x, const resize_geometry& geometry)
        : width(x.width), narrow_kernels(x.narrow_kernels), filter(geometry.method.filter),
          memory_(room_for<job_axis>(static_cast<index>(x.rank())))
    {
        const auto step = [&](std::size_t axis) {
            const bool follows_out = filter == resize_filter::nearest || x.axes[axis].stride == 0;
            const index stride = (follows_out && out.axes[axis].extent > 1 ? out : x).axes[axis].stride;
            return stride == 0 || (filter == resize_filter::nearest && out.axes[axis].extent == 1) ? detail::max_size
                                                                                                   : magnitude(stride);
        };
        std::uint8_t order[max_rank];
        for (std::size_t axis = 0; axis < x.rank(); ++axis)
        {
            std::size_t place = axis;
            for (; place > 0 && step(order[place - 1]) < step(axis); --place) order[place] = order[place - 1];
            order[place] = static_cast<std::uint8_t>(axis);
        }
        byte* place = memory_.data();
        axes = carve<job_axis>(place, static_cast<index>(x.rank()));
        for (std::size_t i = 0; i < x.rank(); ++i)
        {
            const detail::resize_axis taps(geometry.method, geometry.axes[order[i]]);
            const dimension from = x.axes[order[i]];
            const dimension to = out.axes[order[i]];
            append({taps, !taps.is_unchanged(), order[i], from.extent, to.extent, from.stride, to.stride});
        }
    }

    /// One half of a job: the axes that it enlarges, or the others. Between them lie packed values of `between` bytes.
    WEFT_NOINLINE resize_job(const resize_job& whole, bool enlarging, index between)
        : width(whole.width), narrow_kernels(whole.narrow_kernels), filter(whole.filter), rank(whole.rank),
          memory_(room_for<job_axis>(static_cast<index>(rank)))
    {
        byte* place = memory_.data();
        axes = carve<job_axis>(place, static_cast<index>(rank));
        for (std::size_t axis = rank; axis-- > 0;)
        {
            job_axis& own = axes[axis] = whole.axes[axis];
            const index extent = own.enlarges() ? own.extent : own.outputs;
            own.is_resized = own.is_resized && own.enlarges() == enlarging;
            (enlarging ? own.extent : own.outputs) = extent;
            (enlarging ? own.from_stride : own.to_stride) = std::exchange(between, between * extent);
        }
    }

    /// How many axes are enlarged, or how many are resized otherwise.
    std::size_t passes(bool enlarging) const noexcept
    {
        std::size_t count = 0;
        for (std::size_t axis = 0; axis < rank; ++axis)
            if (axes[axis].is_resized && axes[axis].enlarges() == enlarging) ++count;
        return count;
    }

    index outputs(std::size_t first = 0) const noexcept
    {
        index count = 1;
        for (std::size_t axis = first; axis < rank; ++axis) count *= axes[axis].outputs;
        return count;
    }

    index inputs() const noexcept
    {
        index count = 1;
        for (std::size_t axis = 0; axis < rank; ++axis) count *= axes[axis].extent;
        return count;
    }

    /// How many workers should share `items` that make up the job.
    index workers_for(index items) const noexcept
    {
        return detail::workers_for(larger(filter == resize_filter::nearest ? 0 : inputs(), outputs()) * width, items);
    }

    index width;
    const void* narrow_kernels;
    resize_filter filter;
    job_axis* axes = nullptr;
    std::size_t rank = 0;

private:
    void append(const job_axis& next) noexcept
    {
        if (!next.is_resized && next.extent == 1) return;
        job_axis* const last = rank == 0 ? nullptr : &axes[rank - 1];
        if (last != nullptr && !last->is_resized && !next.is_resized
            && last->from_stride == detail::wide_index{next.from_stride} * next.extent
            && last->to_stride == detail::wide_index{next.to_stride} * next.extent)
            *last = {{},
                     false,
                     next.number,
                     last->extent * next.extent,
                     last->extent * next.extent,
                     next.from_stride,
                     next.to_stride};
        else axes[rank++] = next;
    }

    scratch memory_;
};

/// Calls `run(half, enlarging, to, from)` for a job that goes an output at a time. If it both shrinks and enlarges,
/// that is twice: otherwise each enlarged output would go through the same long windows again. `enlarging` is empty for
/// a whole job.
template <class Job>
void in_halves(const Job& job, index between, byte* out, const byte* x,
               std::type_identity_t<function_ref<void(const Job&, std::optional<bool>, byte*, const byte*)>> run)
{
    if (job.passes(false) == 0 || job.passes(true) == 0) return run(job, {}, out, x);
    const Job first(job, false, between);
    const Job second(job, true, between);
    const scratch values(first.outputs() * between);
    run(first, false, values.data(), x);
    run(second, true, out, values.data());
}
}  // namespace weft::kernel::inline WEFT_ISA
