// How a statistic is cut up: its kept axes into groups of lines, and the lines into blocks.
#pragma once

#include "weft/kernel/box/axis_pieces.hpp"
#include "weft/kernel/statistics/api.hpp"
#include "weft/kernel/statistics/tile.hpp"
#include "weft/kernel/steering.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// All that depends on the element type and the statistic.
struct statistic_kernels
{
    line_algorithm algorithm;
    bool reduces;
    index width;  ///< of the working type
    converter widen = nullptr;
    converter narrow = nullptr;
};

/// The boxes have one shape. Their kept axes come first, at least one, and then at least one along which lines run.
class statistic_job
{
public:
    enum box : std::uint8_t
    {
        out,
        gain,
        bias,
        marker,  ///< it has a stride of 0 along the lines, which keeps the two kinds of axis from being fused
        x        ///< the first of the source's
    };

    static index bytes_for(const source& given) noexcept { return room_for<strided>(std::ssize(given.boxes) + x); }

    WEFT_NOINLINE statistic_job(const strided& result, const source& given, const statistic_arguments& arguments,
                                const statistic_kernels& kernels, byte* memory) noexcept
        : op(kernels), number(arguments.number), input(given),
          boxes(carve<strided>(memory, std::ssize(given.boxes) + x), given.boxes.size() + x)
    {
        static constexpr double zero = 0;
        for (std::size_t i = 0; i < given.boxes.size(); ++i) boxes[x + i] = given.boxes[i];
        input.boxes = boxes.subspan(x);
        boxes[out] = result;
        boxes[marker] = boxes[x].filled_with(&zero);
        boxes[marker].width = result.width;
        boxes[gain] = arguments.gain != nullptr ? *arguments.gain : boxes[marker];
        boxes[bias] = arguments.bias != nullptr ? *arguments.bias : boxes[marker];
        for (std::size_t axis = 0; axis < result.rank(); ++axis)
        {
            const bool is_kept = ((arguments.axes >> axis) & 1U) == 0;
            boxes[marker].axes[axis].stride = is_kept ? 1 : 0;
            if (op.reduces && !is_kept) boxes[out].axes[axis] = {boxes[x].axes[axis].extent, 0};
        }
        arrange_axes();
        choose();
    }

    std::size_t rank() const noexcept { return boxes[x].rank(); }

    statistic_kernels op;
    double number;
    source input;
    std::span<strided> boxes;
    std::size_t kept_axes = 0;
    index terms = 1;
    bool across = false;
    axis_pieces groups;
    axis_pieces blocks;

private:
    bool is_kept(std::size_t axis) const noexcept { return boxes[marker].axes[axis].stride != 0; }

    /// How far a step along an axis moves through the input. One that does not move counts as the longest.
    std::uint64_t distance(std::size_t axis) const noexcept
    {
        std::uint64_t total = 0;
        for (const strided& each : input.boxes) total += static_cast<std::uint64_t>(magnitude(each.axes[axis].stride));
        return total == 0 ? UINT64_MAX : total;
    }

    void arrange_axes() noexcept
    {
        const auto belongs_before = [this](std::size_t axis, std::size_t other) {
            return is_kept(axis) != is_kept(other) ? is_kept(axis) : distance(axis) > distance(other);
        };
        for (std::size_t axis = 0; axis < rank(); ++axis)
            for (std::size_t at = axis; at > 0 && belongs_before(at, at - 1); --at)
                for (strided& each : boxes) std::swap(each.axes[at - 1], each.axes[at]);
        index lines = 1;
        for (std::size_t axis = rank(); axis-- > 0;)
            if (is_kept(axis))
                boxes[marker].axes[axis].stride = std::exchange(lines, lines * boxes[x].axes[axis].extent);
        terms = boxes[x].count() / lines;
        fuse_axes(boxes);
        while (kept_axes < rank() && is_kept(kept_axes)) ++kept_axes;
        for (strided& each : boxes)
        {
            if (terms == 1) each.axes.push_back({1, 0});
            if (lines == 1) each.axes.insert(0, {1, 0});
        }
        kept_axes += lines == 1 ? 1 : 0;
    }

    /// Vectors run the way that the memory does, unless they would then be mostly empty.
    void choose() noexcept
    {
        const strided& lead = boxes[x];
        const index lanes = vector_bytes / op.width;
        const bool lies_across = distance(kept_axes - 1) < distance(rank() - 1);
        const bool pays = lead.count() / terms >= lanes && (lies_across || terms < tuning::short_statistic * lanes);
        across = taken(picks(statistic_strategy::across_lines, pays) ? statistic_strategy::across_lines
                                                                     : statistic_strategy::along_lines)
                 == statistic_strategy::across_lines;

        // A piece of one axis can be read in place, so several make one only if that axis is short.
        const auto pieces = [&](std::size_t first, std::size_t end, index most) {
            const bool is_long = lead.axes[end - 1].extent >= smaller(most, tuning::least_statistic_run);
            return axis_pieces(lead, first, end, larger(most, 1), is_long ? 1 : max_rank);
        };
        if (across)
        {
            groups = pieces(0, kept_axes, tuning::statistic_columns / op.width);
            blocks = pieces(kept_axes, rank(), tuning::statistic_rows);
        }
        else
        {
            blocks = pieces(kept_axes, rank(), tuning::statistic_row / op.width);
            groups = pieces(0, kept_axes,
                            smaller(tuning::resident_strip / op.width / terms, tuning::statistic_columns / op.width));
        }
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
