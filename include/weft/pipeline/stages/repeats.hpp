// tile, repeat and the trades of depth for space. Nearly all are a view with more axes, reshaped.
#pragma once

#include "weft/ops/depth.hpp"
#include "weft/ops/repeat.hpp"
#include "weft/pipeline/stages/elementwise.hpp"
#include "weft/pipeline/stages/unread.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `x` in a `shape` each extent of which is a whole number of times its own. The copies follow each other, or with
/// `adjacent` each element is next to its own.
template <class = on_demand>
WEFT_NOINLINE edge replicated(checker& check, const edge& x, const dims& shape, bool adjacent)
{
    if (element_count(shape) == 0) return empty_edge(check, x, shape, x.width());
    check.shape(shape, x.width());
    const auto with_copies = [&](const layout& given) {
        const layout once = broadcast_to(check, given, with_leading_ones(given.shape, shape.size()));
        layout many;
        const auto add = [&](index extent, index stride) {
            if (extent > 1) many.add_axis(extent, stride);
        };
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
        {
            add(adjacent ? 1 : shape[axis] / once.shape[axis], 0);
            add(once.shape[axis], once.strides[axis]);
            add(adjacent ? shape[axis] / once.shape[axis] : 1, 0);
        }
        return many;
    };
    return reshaped_edge(check, viewed_by(x, with_copies), shape);
}

template <class = on_demand>
edge tiled_edge(checker& check, const edge& x, const dims& reps)
{
    return replicated(check, x, tiled(check, x.shape(), reps), false);
}

/// `repeat` with a count for each slice.
template <class = on_demand>
class repeating_stage final : public stage
{
public:
    repeating_stage(const edge& x, const joint& whole, dims counts)
        : stage("repeat", whole.shape, x.width(), {x}), axis_(whole.axis), counts_(std::move(counts)), starts_{0}
    {
        inner_axis = innermost_axis(identity_map(shape));
        for (const index count : counts_) starts_.push_back(starts_.back() + count);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part = box;
        part[axis_] = pieces_holding(box[axis_], starts_);
        needs.call(box, to);
        needs.read(0, part);
    }

    /// The box may cut the repeats of its first and last slices short.
    void run(const region& box, std::span<strided> boxes) const override
    {
        const interval slices = pieces_holding(box[axis_], starts_);
        index done = 0;
        const auto add = [&](index first, std::span<const index> counts, index total) {
            if (total == 0) return;
            const auto count = static_cast<index>(counts.size());
            kernel::repeat_each(boxes[0].part(axis_, done, total), boxes[1].part(axis_, first, count), axis_, counts);
            done += total;
        };
        const index head = smaller(starts_[at(slices.first + 1)] - box[axis_].first, box[axis_].count);
        add(0, {&head, 1}, head);
        if (slices.count == 1) return;
        const index tail = box[axis_].end() - starts_[at(slices.end() - 1)];
        add(1, {counts_.data() + slices.first + 1, at(slices.count - 2)}, box[axis_].count - head - tail);
        add(slices.count - 1, {&tail, 1}, tail);
    }

private:
    std::size_t axis_;
    dims counts_;
    dims starts_;  ///< of each slice's repeats, and the end
};

template <class = on_demand>
edge repeated_edge(checker& check, const edge& x, const dims& counts, index axis)
{
    const joint whole = repeated(check, x.shape(), counts, axis);
    if (counts.size() == 1) return replicated(check, x, whole.shape, true);
    return added(check, new repeating_stage<>(x, whole, counts));
}

/// With `widens`, this is depth_to_space.
template <class = on_demand>
WEFT_NOINLINE edge traded_depth(checker& check, const edge& x, index side, depth_mode mode, bool widens)
{
    const dims shape = (widens ? widened : deepened)(check, x.shape(), side, mode);
    if (element_count(shape) == 0) return empty_edge(check, x, shape, x.width());
    const dims& deep = widens ? x.shape() : shape;

    // The wide side has the axes [N, C, H, row, W, column], and the deep side has them in this order.
    const dims wide{deep[0], deep[1] / side / side, deep[2], side, deep[3], side};
    const dims places = mode == depth_mode::dcr ? dims{0, 3, 5, 1, 2, 4} : dims{0, 1, 3, 5, 2, 4};
    dims split;
    for (const index axis : places) split.push_back(wide[at(axis)]);
    const auto reorder = [&](const layout& six) {
        return widens ? moved(check, six, all_axes(6), places) : permuted(check, six, places);
    };
    return reshaped_edge(check, viewed_by(reshaped_edge(check, x, widens ? split : wide), reorder), shape);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X>
[[nodiscard]] auto tile(const X& x, const dims& reps)
{
    return detail::staged<detail::element_of<X>>("tile", x, detail::tiled_edge<>, reps);
}

template <detail::piped X>
[[nodiscard]] auto repeat(const X& x, const dims& counts, detail::integer axis)
{
    return detail::staged<detail::element_of<X>>("repeat", x, detail::repeated_edge<>, counts, axis);
}

template <detail::piped X, std::integral Count>
[[nodiscard]] auto repeat(const X& x, Count count, detail::integer axis)
{
    return weft::repeat(x, dims{count}, axis);
}

template <tensor Out, detail::piped X, std::integral Count>
void repeat_into(Out&& out, const X& x, Count count, detail::integer axis)
{
    detail::write_pipeline<Out>("repeat", out, weft::repeat(x, count, axis));
}

template <detail::piped X>
[[nodiscard]] auto depth_to_space(const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::staged<detail::element_of<X>>("depth_to_space", x, detail::traded_depth<>, blocksize, mode, true);
}

template <detail::piped X>
[[nodiscard]] auto space_to_depth(const X& x, detail::integer blocksize, depth_mode mode = depth_mode::dcr)
{
    return detail::staged<detail::element_of<X>>("space_to_depth", x, detail::traded_depth<>, blocksize, mode, false);
}

WEFT_PIPED_INTO(tile, (const dims& reps), (reps))
WEFT_PIPED_INTO(repeat, (const dims& counts, detail::integer axis), (counts, axis))
WEFT_PIPED_INTO(depth_to_space, (detail::integer blocksize, depth_mode mode = depth_mode::dcr), (blocksize, mode))
WEFT_PIPED_INTO(space_to_depth, (detail::integer blocksize, depth_mode mode = depth_mode::dcr), (blocksize, mode))
}  // namespace weft::inline WEFT_ISA
