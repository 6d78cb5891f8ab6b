// The lines of a tensor along one axis, for operations that treat each line apart, and the tiles that they are cut
// into.
#pragma once

#include "weft/kernel/box/scratch.hpp"
#include "weft/kernel/map/row_function.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A source and its targets, rearranged to [outer..., groups, lines, the axis]. Only the last extent may differ.
class line_boxes
{
public:
    /// The other axes follow the memory of the box that has the most of it.
    WEFT_NOINLINE line_boxes(const source& x, std::size_t axis, const strided& target, const strided* other = nullptr)
        : line_boxes(x, other == nullptr ? 1 : 2)
    {
        boxes_[x.boxes.size()] = target;
        if (other != nullptr) boxes_.back() = *other;
        for (std::size_t i = 0; i < boxes_.size(); ++i)
            if (distinct_count(boxes_[i]) > distinct_count(boxes_[lead_])) lead_ = i;
        for (std::size_t i = 0; i < boxes_.size(); ++i) along_[i] = boxes_[i].axes.take(axis);
        swap_lead();
        simplify(boxes_);
        swap_lead();
        for (std::size_t i = 0; i < boxes_.size(); ++i) boxes_[i].axes.push_back(along_[i]);
        pad_rank();
    }

    /// Lines that follow each other in row-major order.
    WEFT_NOINLINE explicit line_boxes(const source& x) : line_boxes(x, 0)
    {
        fuse_axes(boxes_);
        pad_rank();
    }

    const source& input() const noexcept { return input_; }
    const strided& target(std::size_t i = 0) const noexcept { return boxes_[input_.boxes.size() + i]; }

    index extent() const noexcept { return from_back(0).extent; }
    index lines() const noexcept { return from_back(1).extent; }
    index groups() const noexcept { return from_back(2).extent; }
    index all_lines() const noexcept { return boxes_[0].count() / extent(); }

    /// Whether neighbouring lines are closer to each other in memory than the elements of a line.
    bool lines_are_innermost() const noexcept
    {
        const strided& lead = boxes_[lead_];
        return lines() > 1 && magnitude(lead.axes[lead.rank() - 2].stride) < magnitude(lead.axes.back().stride);
    }

    /// How many workers the job repays, if it has `items` to share.
    index workers(index items) const noexcept
    {
        return detail::workers_for(smaller(boxes_[0].count(), detail::max_size / input_.width) * input_.width, items);
    }

    void reverse() noexcept
    {
        for (strided& box : boxes_) box.narrow(box.rank() - 1, box.axes.back().extent - 1, box.axes.back().extent, -1);
    }

private:
    line_boxes(const source& x, index targets)
    {
        const index count = static_cast<index>(x.boxes.size()) + targets;
        memory_ = scratch(room_for<strided>(count) + room_for<dimension>(count));
        byte* place = memory_.data();
        boxes_ = {carve<strided>(place, count), static_cast<std::size_t>(count)};
        along_ = carve<dimension>(place, count);
        for (std::size_t i = 0; i < x.boxes.size(); ++i) boxes_[i] = x.boxes[i];
        input_ = {boxes_.first(x.boxes.size()), x.function, x.width};
    }

    static index distinct_count(const strided& box) noexcept
    {
        index count = 1;
        for (const dimension& axis : box.axes) count *= axis.stride == 0 ? 1 : axis.extent;
        return count;
    }

    // std::swap would have one symbol for all instruction sets.
    void swap_lead() noexcept
    {
        const strided first = boxes_[0];
        boxes_[0] = boxes_[lead_];
        boxes_[lead_] = first;
    }

    void pad_rank() noexcept
    {
        for (strided& box : boxes_)
            while (box.rank() < 3) box.axes.insert(0, {1, 0});
    }

    const dimension& from_back(std::size_t i) const noexcept { return boxes_[0].axes[boxes_[0].rank() - 1 - i]; }

    scratch memory_;
    std::span<strided> boxes_;
    dimension* along_ = nullptr;
    source input_{};
    std::size_t lead_ = 0;
};

/// Lines that are worked on together: some of one group, or all of several.
struct line_bundle
{
    index outer;
    index first_group;
    index groups;
    index first_line;
    index lines;

    index count() const noexcept { return groups * lines; }
};

/// The size of a tile, and the order of its axes: [groups, lines, length], or [length, groups, lines] when vectors run
/// across the lines. No result may depend on the number of lines in a tile, which depends on the number of workers.
struct line_tiling
{
    bool across;
    bool packed = false;  ///< whether a tile must have no gaps at all, rather than none in its last axis
    index lines;
    index length;
    index groups = 1;

    /// Tiles of at most about `elements`. Lines are only cut at whole vectors.
    line_tiling(const line_boxes& job, bool is_across, index elements, index most_lines) noexcept
        : across(is_across), lines(clamped(most_lines, 1, job.lines())), length(elements / lines)
    {
        if (!across) length = larger(length - length % cache_line, cache_line);
        length = clamped(elements / lines >= job.extent() ? job.extent() : length, 1, job.extent());
        if (lines == job.lines() && length == job.extent())
            groups = clamped(elements / (lines * length), 1, job.groups());
        if (across && groups == 1)
        {
            const index parts = ceil_div(job.workers(job.all_lines()), job.all_lines() / job.lines());
            lines = smaller(lines, round_up(ceil_div(job.lines(), parts), tuning::shared_lines));
        }
    }

    index count() const noexcept { return groups * lines; }

    index bundles(const line_boxes& job) const noexcept
    {
        const index outer = job.all_lines() / job.lines() / job.groups();
        return outer * ceil_div(job.groups(), groups) * ceil_div(job.lines(), lines);
    }

    line_bundle bundle(const line_boxes& job, index number) const noexcept
    {
        const index in_group = ceil_div(job.lines(), lines);
        const index in_outer = ceil_div(job.groups(), groups);
        const index first_line = number % in_group * lines;
        const index first_group = number / in_group % in_outer * groups;
        return {number / in_group / in_outer, first_group, smaller(groups, job.groups() - first_group), first_line,
                smaller(lines, job.lines() - first_line)};
    }

    /// Cuts one of the job's boxes down to a tile: `taken` elements of each line in a bundle, from `first` on.
    void narrow(strided& box, const line_bundle& bundle, index first, index taken) const noexcept
    {
        const std::size_t group = box.rank() - 3;
        index outer = bundle.outer;
        for (std::size_t axis = group; axis-- > 0; outer /= box.axes[axis].extent)
            box.origin += outer % box.axes[axis].extent * box.axes[axis].stride;
        box.narrow(group, bundle.first_group, bundle.groups);
        box.narrow(group + 1, bundle.first_line, bundle.lines);
        box.narrow(group + 2, first, taken);
        const dimension kept[] = {box.axes[group], box.axes[group + 1], box.axes[group + 2]};
        box.axes.truncate(3);
        for (std::size_t i = 0; i < 3; ++i) box.axes[across ? (i + 1) % 3 : i] = kept[i];
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
