// The box rule of every view: each of its axes steps along one axis of its source, or along none.
#pragma once

#include "weft/infer/region.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Element `i` of the view is the source's at `starts`, moved by `i[a] * steps[a]` along `axes[a]` for each axis `a`.
struct axis_map
{
    dims shape;
    dims axes;    ///< meaningless where the step is 0
    dims steps;   ///< 0 on an axis of extent 1
    dims starts;  ///< one for each axis of the source
};

constexpr axis_map identity_map(const dims& shape)
{
    axis_map map;
    for (const index extent : map.shape = shape)
    {
        map.axes.push_back(std::ssize(map.axes));
        map.steps.push_back(extent > 1 ? 1 : 0);
        map.starts.push_back(0);
    }
    return map;
}

/// The last axis of a shape whose extent is above 1, or else -1.
constexpr index last_long_axis(const dims& shape) noexcept
{
    auto axis = std::ssize(shape) - 1;
    while (axis >= 0 && shape[at(axis)] <= 1) --axis;
    return axis;
}

/// Sets `result` to the view that a layout rule makes of another. Such rules are linear, so each axis of the source can
/// be put through on its own. `rule(line)` changes a layout, or returns false, and then so does this.
template <class Rule>
constexpr bool remap(axis_map& result, const axis_map& map, const Rule& rule)
{
    result.starts = map.starts;
    for (std::size_t along = 0; along == 0 || along < map.starts.size(); ++along)
    {
        layout line{map.shape, map.steps};
        for (std::size_t axis = 0; axis < line.rank(); ++axis)
            if (at(map.axes[axis]) != along) line.strides[axis] = 0;
        if (!rule(line)) return false;
        if (along == 0)
        {
            result.shape = line.shape;
            result.axes = result.steps = dims::filled(line.rank(), 0);
        }
        if (along < map.starts.size()) result.starts[along] += line.offset;
        for (std::size_t axis = 0; axis < line.rank(); ++axis)
        {
            if (line.strides[axis] == 0 || line.shape[axis] <= 1) continue;
            result.axes[axis] = static_cast<index>(along);
            result.steps[axis] = line.strides[axis];
        }
    }
    return true;
}

/// The least box of the source that holds a part of the view, which is not empty.
constexpr region reach(const axis_map& map, const region& part) noexcept
{
    region box;
    for (const index start : map.starts) box.push_back({start, 1});
    for (std::size_t axis = 0; axis < part.size(); ++axis)
    {
        const index step = map.steps[axis];
        if (step == 0) continue;
        interval& along = box[at(map.axes[axis])];
        along.first += (step > 0 ? part[axis].first : part[axis].end() - 1) * step;
        along.count += (part[axis].count - 1) * magnitude(step);
    }
    return box;
}

/// The axis of a view along which its elements lie closest together, if its source is row-major; or -1 if it has none.
constexpr index innermost_axis(const axis_map& map) noexcept
{
    index best = -1;
    for (std::size_t axis = 0; axis < map.shape.size(); ++axis)
    {
        if (map.steps[axis] == 0) continue;
        const bool is_closer =
            best < 0 || map.axes[axis] > map.axes[at(best)]
            || (map.axes[axis] == map.axes[at(best)] && magnitude(map.steps[axis]) <= magnitude(map.steps[at(best)]));
        if (is_closer) best = static_cast<index>(axis);
    }
    return best;
}

/// The box rule for axes of these `extents` that are merged into one, which no map can do. Of the elements `wanted` on
/// the merged axis, it gives the longest first run that is a box of those axes.
constexpr region first_box_of(interval wanted, const dims& extents)
{
    region box(extents);
    index unit = element_count(extents);
    for (std::size_t axis = 0; axis < extents.size(); ++axis)
    {
        unit /= extents[axis];
        const index first = wanted.first / unit % extents[axis];
        const bool is_whole_units = wanted.first % unit == 0 && wanted.count >= unit;
        box[axis] = {first, is_whole_units ? smaller(wanted.count / unit, extents[axis] - first) : 1};
        if (is_whole_units) break;
    }
    return box;
}
}  // namespace weft::detail::inline WEFT_ISA
