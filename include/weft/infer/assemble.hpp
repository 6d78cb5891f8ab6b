// Rules for the operations that build a tensor from whole pieces: concatenate, stack, tile, repeat and roll.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "weft/infer/broadcast.hpp"
#include "weft/infer/lists.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Where concatenated or stacked parts go.
struct joint
{
    dims shape;
    std::size_t axis = 0;
};

/// Takes the valid shapes of the parts one by one. With `new_axis` they are stacked along it; without, they are
/// concatenated.
class joiner
{
public:
    constexpr joiner(index given_axis, bool new_axis) noexcept : given_axis_(given_axis), new_axis_(new_axis) {}

    constexpr void add(checker& check, const dims& part)
    {
        const std::size_t i = count_++;
        if (i == 0) axis_ = check.axis(given_axis_, (first_ = part).size() + (new_axis_ ? 1 : 0));
        if (check.failed()) return;
        bool agrees = part.size() == first_.size();
        for (std::size_t axis = 0; i > 0 && agrees && axis < part.size(); ++axis)
            agrees = part[axis] == first_[axis] || (axis == axis_ && !new_axis_);
        if (agrees) total_ = total_ + (new_axis_ ? 1 : part[axis_]);
        else if (part.size() != first_.size())
            check.fail(rank_mismatch, "input {} has shape {}, but input 0 has {}; ranks must agree", {i, part, first_});
        else if (new_axis_) check.fail(shape_mismatch, "input {} has shape {}, but input 0 has {}", {i, part, first_});
        else
            check.fail(shape_mismatch, "input {} has shape {}, but input 0 has {}; only axis {} may differ",
                       {i, part, first_, axis_});
    }

    constexpr joint whole(checker& check) const
    {
        if (count_ == 0) check.fail(invalid_argument, "there are no inputs");
        if (total_.overflowed)
            check.fail(too_large, "the extents of axis {} add up to more than {}", {axis_, max_size});
        joint all{first_, axis_};
        if (check.failed()) return all;
        if (new_axis_)
        {
            all.shape.push_back(0);
            for (std::size_t axis = axis_; axis < first_.size(); ++axis) all.shape[axis + 1] = first_[axis];
        }
        all.shape[axis_] = total_.value;
        check.shape(all.shape);
        return all;
    }

private:
    index given_axis_;
    bool new_axis_;
    dims first_;
    std::size_t axis_ = 0;
    std::size_t count_ = 0;
    checked total_;
};

constexpr joint joined(checker& check, std::span<const dims> parts, index given_axis, bool new_axis)
{
    joiner shapes(given_axis, new_axis);
    for (const dims& part : parts)
        if (check.shape(part)) shapes.add(check, part);
    return shapes.whole(check);
}

constexpr dims with_leading_ones(const dims& list, std::size_t rank)
{
    dims longer = dims::filled(rank > list.size() ? rank - list.size() : 0, 1);
    for (const index entry : list) longer.push_back(entry);
    return longer;
}

constexpr dims tiled(checker& check, const dims& x, const dims& given_reps)
{
    if (!check.at_least("reps", given_reps, 0)) return {};
    const dims reps = with_leading_ones(given_reps, x.size());
    dims shape = with_leading_ones(x, reps.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        const checked extent = checked(shape[axis]) * reps[axis];
        if (extent.overflowed) return check.fail(too_large, "shape {} times reps {} overflows", {x, given_reps});
        shape[axis] = extent.value;
    }
    return check.valid(shape);
}

/// `counts` has one entry for all elements of the axis, or one for each.
constexpr joint repeated(checker& check, const dims& x, const dims& counts, index given_axis)
{
    const std::size_t axis = check.axis(given_axis, x.size());
    if (check.failed()) return {};
    if (counts.size() != 1 && counts.size() != at(x[axis]))
        return check.fail(shape_mismatch, "there are {} counts for axis {} of shape {}", {counts.size(), axis, x});
    checked total;
    for (const index count : counts)
    {
        if (count < 0) return check.fail(invalid_argument, "count {} is negative", {count});
        total = total + count;
    }
    if (counts.size() == 1) total = total * x[axis];
    if (total.overflowed) return check.fail(too_large, "repeating axis {} of shape {} overflows", {axis, x});
    dims shape = x;
    shape[axis] = total.value;
    return {check.valid(shape), axis};
}

/// How far each axis turns, from 0 to below its extent. One shift serves all the axes.
constexpr dims roll_offsets(checker& check, const dims& x, const dims& shifts, const dims& axes)
{
    dims offsets = dims::filled(x.size(), 0);
    if (shifts.size() != 1 && !check.length("shifts", shifts, axes.size())) return offsets;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        const std::size_t axis = check.axis(axes[i], x.size());
        if (check.failed()) break;
        if (x[axis] == 0) continue;
        const index given = shifts[shifts.size() == 1 ? 0 : i];
        const index shift = given >= 0 && given < x[axis] ? given : floor_mod(given, x[axis]);
        offsets[axis] += offsets[axis] < x[axis] - shift ? shift : shift - x[axis];
    }
    return offsets;
}

constexpr result<dims> inferred_joint(const char* op, std::span<const dims> parts, index axis, bool new_axis)
{
    return inferred(op, {}, [&](checker& check) { return joined(check, parts, axis, new_axis).shape; });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> concatenate(std::span<const dims> parts, detail::integer axis)
{
    return detail::inferred_joint("concatenate", parts, axis, false);
}

template <class Shapes = std::vector<dims>>
constexpr result<dims> concatenate(std::initializer_list<detail::listed_shape> parts, detail::integer axis)
{
    return detail::inferred_joint("concatenate", detail::shapes_in<Shapes>(parts), axis, false);
}

constexpr result<dims> stack(std::span<const dims> parts, detail::integer axis)
{
    return detail::inferred_joint("stack", parts, axis, true);
}

template <class Shapes = std::vector<dims>>
constexpr result<dims> stack(std::initializer_list<detail::listed_shape> parts, detail::integer axis)
{
    return detail::inferred_joint("stack", detail::shapes_in<Shapes>(parts), axis, true);
}

constexpr result<dims> tile(const dims& x, const dims& reps)
{
    return detail::inferred("tile", {&x}, [&](detail::checker& check) { return tiled(check, x, reps); });
}

constexpr result<dims> repeat(const dims& x, const dims& counts, detail::integer axis)
{
    return detail::inferred("repeat", {&x},
                            [&](detail::checker& check) { return repeated(check, x, counts, axis).shape; });
}

template <std::integral Count>
constexpr result<dims> repeat(const dims& x, Count count, detail::integer axis)
{
    return infer::repeat(x, dims{count}, axis);
}

constexpr result<dims> roll(const dims& x, const detail::one_or_more& shifts, const detail::one_or_more& axes)
{
    const auto rule = [&](detail::checker& check) {
        roll_offsets(check, x, shifts.list, axes.list);
        return x;
    };
    return detail::inferred("roll", {&x}, rule);
}
}  // namespace weft::infer::inline WEFT_ISA
