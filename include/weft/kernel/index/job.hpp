// A gather or scatter as three boxes of one shape, and the loops over its index positions.
#pragma once

#include "weft/infer/checker.hpp"
#include "weft/infer/index_map.hpp"
#include "weft/kernel/index/window_plan.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// An operand axis that one entry of the index vectors moves the window along.
struct start_axis
{
    index extent;
    index stride;
    index limit;        ///< the last start at which the window fits
    index window_axis;  ///< the windows' axis that runs along it, or none
    index divisor;      ///< if not 0, the start is a digit of a flat index: `index / divisor % extent`
};

struct indexing : indexing_mode
{
    /// All three have the windows' shape.
    enum : std::uint8_t
    {
        windows,
        operand,
        indices
    };
    strided boxes[3];
    bool gathers;
    detail::axis_set positions;  ///< the axes along which the indices change
    detail::axis_set moving;     ///< the window's axes that a start moves along
    fixed_list<start_axis> starts;
    index entry_step = 0;   ///< between the entries of an index vector
    index first_owned = 0;  ///< of the first start axis, a worker writes only this part
    index last_owned = detail::max_size;

    WEFT_NOINLINE indexing(const detail::index_map& map, const strided& window_box, const strided& operand_box,
                           const strided& index_box, const indexing_mode& mode, bool reads) noexcept
        : indexing_mode(mode),
          boxes{window_box, operand_box.alike(operand_box.origin), index_box.alike(index_box.origin)}, gathers(reads)
    {
        const auto stride_of = [](const strided& box, index axis) {
            return axis < 0 ? 0 : box.axes[detail::at(axis)].stride;
        };
        entry_step = stride_of(index_box, map.vector_axis);
        for (const index axis : map.start_axes)
        {
            const auto [extent, stride] = operand_box.axes[detail::at(axis)];
            starts.push_back({extent, stride, extent - map.window_extent(axis), detail::index_map::none, 0});
        }
        for (std::size_t axis = 0; axis < map.shape.size(); ++axis)
        {
            const index extent = map.shape[axis];
            boxes[operand].axes.push_back({extent, stride_of(operand_box, map.operand_axes[axis])});
            boxes[indices].axes.push_back({extent, stride_of(index_box, map.index_axes[axis])});
            if (map.index_axes[axis] != detail::index_map::none) positions.add(axis);
            for (std::size_t k = 0; k < starts.size(); ++k)
            {
                if (map.start_axes[k] != map.operand_axes[axis] || extent == 1) continue;
                starts[k].window_axis = static_cast<index>(axis);
                moving.add(axis);
            }
        }
    }

    /// The first window, in the windows or in the operand.
    WEFT_NOINLINE strided one_window(std::size_t which) const noexcept
    {
        strided box = boxes[which];
        for (std::size_t axis = 0; axis < box.rank(); ++axis)
            if (positions.has(axis)) box.axes[axis].extent = 1;
        return box;
    }

    /// Whether windows at different starts can share elements.
    bool windows_can_overlap() const noexcept
    {
        for (const start_axis& start : starts)
            if (start.window_axis != detail::index_map::none) return true;
        return false;
    }
};

/// The loops of a job. Indices are read along the `line`.
struct index_plan
{
    nest<3> lines;
    loop<3> line;
    nest<3> joined;  ///< short loops inside the line's own. Its operand step is then for all of them together.
    index period;    ///< their turns
    window_plan window;

    /// Leaves all the loops over the positions in `lines`.
    WEFT_NOINLINE void describe(const indexing& job) noexcept
    {
        strided places[] = {job.boxes[0], job.boxes[1], job.boxes[2]};
        for (std::size_t axis = 0; axis < places[0].rank(); ++axis)
            for (strided& box : places)
                if (!job.positions.has(axis)) box.axes[axis].extent = 1;
        fuse_axes(places);
        lines = loops_of(places);
        joined.truncate(0);
        period = 1;
    }

    /// Whether the last two loops could be one, but for the operand's steps.
    bool can_join() const noexcept
    {
        if (lines.size() < 2 || lines.back().extent > tuning::joined_indices / 2) return false;
        const auto& [extent, step] = lines.back();
        const std::array<index, 3>& next = lines[lines.size() - 2].step;
        return next[indexing::windows] == extent * step[indexing::windows]
               && next[indexing::indices] == extent * step[indexing::indices];
    }

    void join() noexcept
    {
        const loop<3> inner = take_inner(lines);
        joined.push_back({inner.extent / period, inner.step});
        period = inner.extent;
        lines.back().extent *= period;
        for (const std::size_t box : {indexing::windows, indexing::indices}) lines.back().step[box] = inner.step[box];
    }

    WEFT_NOINLINE void take_line(const indexing& job) noexcept
    {
        line = take_inner(lines);
        window.plan(job.one_window(indexing::operand), job.one_window(indexing::windows), line.step[indexing::windows],
                    !job.gathers && job.windows_can_overlap());
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
