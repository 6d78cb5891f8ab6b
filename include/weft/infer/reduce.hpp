// The shapes of reductions.
#pragma once

#include "weft/core/options.hpp"
#include "weft/infer/lists.hpp"
#include "weft/infer/region.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// NumPy's type for sums and products of `T`.
template <class T>
using sum_type =
    std::conditional_t<!std::is_integral_v<T>, T,
                       std::conditional_t<std::is_signed_v<T> || std::is_same_v<T, bool>, std::int64_t, std::uint64_t>>;

/// The second argument of a reduction: some axes, or for all of them, what would have been the third.
struct axes_or_all : one_or_more
{
    using one_or_more::one_or_more;

    constexpr axes_or_all() = default;
    constexpr axes_or_all(reduced_axes given) : is_all(true), form(given) {}

    /// NumPy's `keepdims=True` would otherwise be axis 1.
    template <std::same_as<bool> Flag>
    constexpr axes_or_all(Flag /*keeps_dims*/)
    {
        static_assert(!std::same_as<Flag, bool>, "weft: a bool is not an axis; to keep the axes, pass weft::keep_dims");
    }

    bool is_all = false;
    reduced_axes form = reduced_axes::drop;
};

inline constexpr reduced_axes drop_dims = reduced_axes::drop;

struct reducing
{
    dims shape;
    axis_set axes;
    bool keeps_dims = false;
};

constexpr reducing reduced(checker& check, const dims& x, const axes_or_all& axes, reduced_axes form)
{
    if (form != drop_dims && form != keep_dims)
        return check.fail(invalid_argument, "{} is not a value of reduced_axes", {static_cast<int>(form)});
    if (axes.form != drop_dims && axes.form != keep_dims)
        return check.fail(invalid_argument, "{} is not a value of reduced_axes", {static_cast<int>(axes.form)});
    reducing plan{{}, {}, form == keep_dims || axes.form == keep_dims};
    if (axes.is_bare) plan.axes.add(check.axis(axes.list[0], x.size()));
    else plan.axes = axis_set(check.axes("axes", axes.list, x.size()));
    for (std::size_t axis = 0; axis < x.size(); ++axis)
    {
        if (axes.is_all) plan.axes.add(axis);
        if (!plan.axes.has(axis)) plan.shape.push_back(x[axis]);
        else if (plan.keeps_dims) plan.shape.push_back(1);
    }
    return plan;
}

/// The box rule.
constexpr region reduced_part(const dims& x, const reducing& how, const region& box)
{
    region part(x);
    for (std::size_t axis = 0, next = 0; axis < x.size(); ++axis)
    {
        if (!how.axes.has(axis)) part[axis] = box[next];
        if (!how.axes.has(axis) || how.keeps_dims) ++next;
    }
    return part;
}

/// For `argmax` and `argmin`.
constexpr reducing searched(checker& check, const dims& x, index axis, ties tie)
{
    if (tie != ties::first && tie != ties::last)
        return check.fail(invalid_argument, "{} is not a value of ties", {static_cast<int>(tie)});
    const std::size_t along = check.axis(axis, x.size());
    if (check.failed()) return {};
    if (x[along] == 0) return check.fail(invalid_argument, "axis {} of shape {} has no elements", {axis, x});
    return reduced(check, x, axis, drop_dims);
}

constexpr result<dims> reduced_shape(const char* op, const dims& x, const axes_or_all& axes, reduced_axes form)
{
    return inferred(op, {&x}, [&](checker& check) { return dims(reduced(check, x, axes, form).shape); });
}

constexpr result<dims> searched_shape(const char* op, const dims& x, index axis, ties tie)
{
    return inferred(op, {&x}, [&](checker& check) { return dims(searched(check, x, axis, tie).shape); });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::infer::inline WEFT_ISA
{
constexpr result<dims> sum(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                           reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("sum", x, axes, form);
}

constexpr result<dims> prod(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                            reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("prod", x, axes, form);
}

constexpr result<dims> mean(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                            reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("mean", x, axes, form);
}

constexpr result<dims> amax(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                            reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("amax", x, axes, form);
}

constexpr result<dims> amin(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                            reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("amin", x, axes, form);
}

constexpr result<dims> any(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                           reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("any", x, axes, form);
}

constexpr result<dims> all(const dims& x, const detail::axes_or_all& axes = detail::drop_dims,
                           reduced_axes form = detail::drop_dims)
{
    return detail::reduced_shape("all", x, axes, form);
}

constexpr result<dims> argmax(const dims& x, detail::integer axis, ties tie = ties::first)
{
    return detail::searched_shape("argmax", x, axis, tie);
}

constexpr result<dims> argmin(const dims& x, detail::integer axis, ties tie = ties::first)
{
    return detail::searched_shape("argmin", x, axis, tie);
}
}  // namespace weft::infer::inline WEFT_ISA
