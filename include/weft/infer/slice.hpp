// Rules for the views that keep part of a tensor.
#pragma once

#include <optional>
#include <vector>

#include "weft/core/options.hpp"
#include "weft/infer/layout.hpp"
#include "weft/infer/lists.hpp"

namespace weft::detail::inline WEFT_ISA
{
constexpr layout sliced(checker& check, const layout& x, const dims& starts, const dims& limits, const dims& strides)
{
    if (!check.length("starts", starts, x.rank()) || !check.length("limits", limits, x.rank())) return {};
    const defaulted_list steps = check.or_default("strides", strides, x.rank(), 1, 1);
    layout part = x;
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
    {
        if (starts[axis] < 0 || starts[axis] > limits[axis] || limits[axis] > x.shape[axis])
            return check.fail(index_out_of_range,
                              "starts {} and limits {} break 0 <= start <= limit <= extent on axis {} of shape {}",
                              {starts, limits, axis, x.shape});
        part.narrow(axis, starts[axis], ceil_div(limits[axis] - starts[axis], steps[axis]), steps[axis]);
    }
    return part;
}

constexpr layout sliced_axis(checker& check, const layout& x, index given_axis, std::optional<integer> start,
                             std::optional<integer> stop, index step)
{
    const std::size_t axis = check.axis(given_axis, x.rank());
    if (step == 0) check.fail(invalid_argument, "step is 0");
    layout part = x;
    if (check.failed()) return part;

    // Going backwards, both ends range from the last element to one place before the first.
    const index extent = x.shape[axis];
    const index low = step > 0 ? 0 : -1;
    const index high = extent + low;
    const auto place = [&](index end) { return clamped(end < 0 ? end + extent : end, low, high); };
    const index first = start ? place(*start) : step > 0 ? low : high;
    const index last = stop ? place(*stop) : step > 0 ? high : low;
    const index distance = larger(step > 0 ? last - first : first - last, 0);
    part.narrow(axis, first, step == 1 ? distance : ceil_div(distance, magnitude(larger(step, -max_size))), step);
    return part;
}

constexpr layout sliced_axes(checker& check, const layout& x, const dims& given_axes, const slice_ends& starts,
                             const slice_ends& stops, const dims& given_steps)
{
    const dims axes = check.axes("axes", given_axes, x.rank());
    const defaulted_list steps = check.or_default("steps", given_steps, axes.size(), 1, INT64_MIN);
    if (!starts.values().empty()) check.length("starts", starts.values(), axes.size());
    if (!stops.values().empty()) check.length("stops", stops.values(), axes.size());
    layout part = x;
    for (std::size_t i = 0; i < axes.size() && !check.failed(); ++i)
        part = sliced_axis(check, part, axes[i], starts[i], stops[i], steps[i]);
    return part;
}

constexpr layout without_axis(const layout& x, std::size_t axis)
{
    layout rest{.offset = x.offset};
    for (std::size_t kept = 0; kept < x.rank(); ++kept)
        if (kept != axis) rest.add_axis_of(x, kept);
    return rest;
}

constexpr layout selected(checker& check, const layout& x, index given_axis, index position)
{
    const std::size_t axis = check.axis(given_axis, x.rank());
    if (check.failed()) return {};
    const index extent = x.shape[axis];
    if (position < -extent || position >= extent)
        return check.fail(index_out_of_range, "index {} is outside axis {} of shape {}", {position, axis, x.shape});
    layout rest = without_axis(x, axis);
    rest.offset += (position < 0 ? position + extent : position) * x.strides[axis];
    return rest;
}

/// Whether a tensor of this shape holds one start per axis.
constexpr bool holds_starts(checker& check, const dims& shape, std::size_t rank)
{
    if (shape != dims{rank})
        check.fail(rank_mismatch, "starts has shape {}, but needs [{}]: one entry per axis", {shape, rank});
    return !check.failed();
}

/// The part of a window that is used: `sizes` elements from `starts` in the operand, and from `skipped` in the window.
struct placed_window
{
    dims starts;
    dims sizes;
    dims skipped;
};

/// Where the window of `sizes` at `starts` lands, when `outside` says what becomes of one that is not wholly inside.
constexpr placed_window window_at(checker& check, const dims& x, const dims& starts, const dims& sizes, bounds outside)
{
    if (!check_bounds(check, outside) || !check.length("window", sizes, x.size())
        || !check.at_least("window", sizes, 0))
        return {};
    for (std::size_t axis = 0; axis < x.size(); ++axis)
        if (sizes[axis] > x[axis]) return check.fail(shape_mismatch, "window {} does not fit in shape {}", {sizes, x});

    placed_window window{starts, sizes, dims::filled(x.size(), 0)};
    for (std::size_t axis = 0; axis < x.size(); ++axis)
    {
        const index start = starts[axis];
        const index last = x[axis] - sizes[axis];
        window.starts[axis] = clamped(start, 0, outside == bounds::trim ? x[axis] : last);
        if (outside == bounds::clamp || (start >= 0 && start <= last)) continue;
        if (outside == bounds::error)
            return check.fail(index_out_of_range,
                              "start {} is outside 0 to {}, where a window of {} fits axis {} of shape {}; pass "
                              "weft::bounds::clamp to move it inside, as StableHLO does",
                              {start, last, sizes[axis], axis, x});
        window.skipped[axis] = -clamped(start, -sizes[axis], 0);
        const index inside = smaller(sizes[axis] - window.skipped[axis], x[axis] - window.starts[axis]);
        window.sizes[axis] = outside == bounds::trim ? inside : 0;
    }
    return window;
}

constexpr layout sliced_window(checker& check, const layout& x, const dims& starts, const dims& sizes, bounds outside)
{
    if (outside == bounds::drop || outside == bounds::trim)
        return check.fail(invalid_argument,
                          "a view cannot show zeros outside its tensor, so bounds must be error or clamp");
    const placed_window window = window_at(check, x.shape, starts, sizes, outside);
    layout part = x;
    for (std::size_t axis = 0; axis < window.starts.size(); ++axis) part.narrow(axis, window.starts[axis], sizes[axis]);
    return part;
}

constexpr result<dims> inferred_window(const char* op, const dims& x, const dims& starts, const dims& sizes)
{
    const auto rule = [&](checker& check, const layout& source) {
        holds_starts(check, starts, x.size());
        return sliced_window(check, source, dims::filled(x.size(), 0), sizes, bounds::clamp);
    };
    return inferred_view(op, x, rule);
}

/// Each piece costs memory even when it has no elements, so their number has a limit of its own.
inline constexpr index max_pieces = index{1} << 24;

/// The axis that a split cuts, and the extent of each piece.
struct partition
{
    std::size_t axis = 0;
    dims sizes;
};

/// As in ONNX, the pieces are as long as the first must be, for as long as the extent lasts.
constexpr dims equal_sizes(checker& check, index extent, index count)
{
    if (count < 1) return check.fail(invalid_argument, "the number of parts is {}, but must be at least 1", {count});
    if (count > max_pieces) return check.fail(too_large, "{} parts are above the limit of {}", {count, max_pieces});
    const index longest = ceil_div(extent, count);
    dims sizes;
    for (index left = extent; sizes.size() < at(count); left -= sizes.back()) sizes.push_back(smaller(longest, left));
    return sizes;
}

/// `parts` is their number, or their sizes, which must cut the axis exactly.
constexpr partition split_sizes(checker& check, const dims& x, const one_or_more& parts, index given_axis)
{
    const std::size_t axis = check.axis(given_axis, x.size());
    if (check.failed()) return {};
    if (parts.is_bare) return {axis, equal_sizes(check, x[axis], parts.list[0])};
    const dims& sizes = parts.list;
    if (!check.at_least("sizes", sizes, 0)) return {};
    checked total;
    for (const index size : sizes) total = total + size;
    if (total.overflowed || total.value != x[axis])
        return check.fail(shape_mismatch, "sizes {} do not add up to the extent of axis {} of shape {}",
                          {sizes, axis, x});
    return {axis, sizes};
}

constexpr std::size_t unstack_axis(checker& check, const dims& x, index given_axis)
{
    const std::size_t axis = check.axis(given_axis, x.size());
    if (!check.failed() && x[axis] > max_pieces)
        check.fail(too_large, "axis {} of shape {} would give more than {} views", {axis, x, max_pieces});
    return axis;
}

constexpr layout windowed(checker& check, const layout& x, const dims& given_axes, const dims& sizes,
                          const dims& given_steps)
{
    const dims axes = check.axes("axes", given_axes, x.rank());
    const defaulted_list steps = check.or_default("steps", given_steps, axes.size(), 1, 1);
    if (!check.length("sizes", sizes, axes.size()) || !check.at_least("sizes", sizes, 0)) return {};
    layout windows = x;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        const std::size_t axis = at(axes[i]);
        if (sizes[i] > x.shape[axis])
            return check.fail(shape_mismatch, "a window of {} does not fit axis {} of shape {}",
                              {sizes[i], axis, x.shape});
        const checked count = checked((x.shape[axis] - sizes[i]) / steps[i]) + 1;
        if (count.overflowed) return check.fail(too_large, "axis {} of shape {} has too many windows", {axis, x.shape});
        if (sizes[i] == 0) windows.strides[axis] = 0;
        windows.narrow(axis, 0, count.value, steps[i]);
        windows.add_axis(sizes[i], x.strides[axis]);
    }
    return windows;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> slice(const dims& x, const dims& starts, const dims& limits, const dims& strides = {})
{
    return detail::inferred_view("slice", x, detail::sliced, starts, limits, strides);
}

constexpr result<dims> slice_axis(const dims& x, detail::integer axis, std::optional<detail::integer> start,
                                  std::optional<detail::integer> stop, detail::integer step = 1)
{
    return detail::inferred_view("slice_axis", x, detail::sliced_axis, axis, start, stop, step);
}

constexpr result<dims> slice_axes(const dims& x, const dims& axes, const detail::slice_ends& starts,
                                  const detail::slice_ends& stops, const dims& steps = {})
{
    return detail::inferred_view("slice_axes", x, detail::sliced_axes, axes, starts, stops, steps);
}

constexpr result<dims> select(const dims& x, detail::integer axis, detail::integer index)
{
    return detail::inferred_view("select", x, detail::selected, axis, index);
}

/// `starts` is the shape of the tensor of starts.
constexpr result<dims> dynamic_slice(const dims& x, const dims& starts, const dims& sizes)
{
    return detail::inferred_window("dynamic_slice", x, starts, sizes);
}

constexpr result<dims> dynamic_update_slice(const dims& x, const dims& update, const dims& starts)
{
    result<dims> window = detail::inferred_window("dynamic_update_slice", x, starts, update);
    if (!window) return window;
    return x;
}

template <class Shapes = std::vector<dims>>
constexpr result<Shapes> split(const dims& x, const detail::one_or_more& parts, detail::integer axis)
{
    const auto rule = [&](detail::checker& check) {
        const detail::partition cut = split_sizes(check, x, parts, axis);
        Shapes shapes(cut.sizes.size(), x);
        for (std::size_t i = 0; i < shapes.size(); ++i) shapes[i][cut.axis] = cut.sizes[i];
        return shapes;
    };
    return detail::inferred<Shapes>("split", {&x}, rule);
}

template <class Shapes = std::vector<dims>>
constexpr result<Shapes> unstack(const dims& x, detail::integer axis)
{
    const auto rule = [&](detail::checker& check) {
        const std::size_t cut = unstack_axis(check, x, axis);
        if (check.failed()) return Shapes{};
        return Shapes(detail::at(x[cut]), detail::without_axis({x, x}, cut).shape);
    };
    return detail::inferred<Shapes>("unstack", {&x}, rule);
}

constexpr result<dims> sliding_windows(const dims& x, const dims& axes, const dims& sizes, const dims& steps = {})
{
    return detail::inferred_view("sliding_windows", x, detail::windowed, axes, sizes, steps);
}
}  // namespace weft::infer::inline WEFT_ISA
