// What a pipeline is made of: stages that can each fill any box of themselves, and the views through which they are
// read.
#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "weft/expr/operand.hpp"
#include "weft/kernel/map/row_function.hpp"
#include "weft/pipeline/place.hpp"

namespace weft
{
/// The most stages that may lie on one path through a pipeline.
inline constexpr std::size_t max_pipeline_depth = 10'000;
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
/// Much of this folder is a template with this one argument, only so that a file without pipelines need not compile it.
/// Passing it on, as `Use`, spares that file the members' types too.
struct on_demand;

class stage;

/// A run does not know its elements' types, so it brings the copy engine's kernels for all.
template <class Use>
constexpr const void* any_narrow_kernels() noexcept
{
    return kernel::narrow_kernels_for<std::enable_if_t<!std::is_void_v<Use>, std::byte>>();
}

/// A view of a stage. View operations only change the map, so they cost nothing when the pipeline runs.
struct edge
{
    std::shared_ptr<const stage> from;
    axis_map map;

    const dims& shape() const noexcept { return map.shape; }
    std::size_t rank() const noexcept { return map.shape.size(); }
    index width() const noexcept;
};

/// What a stage may ask for, while it says how to fill a box. Parts are boxes of its inputs.
class box_needs
{
public:
    /// Has an input write a part of itself straight to a place.
    virtual void hand_on(std::size_t input, const region& part, const place& to) = 0;

    /// Has the stage's `run` called for `box`, with `to` and then the boxes that the following calls add.
    virtual void call(const region& box, const place& to) = 0;

    /// The kernel will look at only this `share` of the part.
    virtual void read(std::size_t input, const region& part, double share = 1) = 0;

    /// The kernel will take about so much working memory, which smaller tiles would lessen.
    virtual void work_in(double /*bytes*/) {}

    /// Boxes are filled alike only if they give the same numbers here. See `stage::is_regular`.
    virtual void tell_apart(index /*number*/) {}

protected:
    box_needs() = default;
    box_needs(const box_needs&) = default;
    box_needs& operator=(const box_needs&) = default;
    ~box_needs() = default;
};

/// One operation, with its arguments checked. It never changes, so pipelines and threads share it freely.
class stage
{
public:
    stage(const char* op, dims extents, index element_width, std::vector<edge> operands)
        : name(op), shape(std::move(extents)), width(element_width), inputs(std::move(operands))
    {
    }

    stage(const stage&) = delete;
    stage& operator=(const stage&) = delete;
    virtual ~stage() = default;

    /// Says how to fill `box`, which is not empty, at `to`. By default the kernel reads the same box of every input.
    virtual void plan(const region& box, const place& to, box_needs& needs) const
    {
        needs.call(box, to);
        for (std::size_t input = 0; input < inputs.size(); ++input) needs.read(input, box);
    }

    /// Runs the kernel on the boxes that `plan` asked for. The first is the target.
    virtual void run(const region& /*box*/, std::span<strided> /*boxes*/) const {}

    /// Whether `bind` serves a box of this shape, wherever it lies.
    virtual bool can_bind(const region& /*box*/) const { return false; }

    /// What `run` does, for boxes of these layouts at any origins.
    virtual kernel::bound_kernel bind(const region& /*box*/, std::span<strided> /*boxes*/,
                                      kernel::state_memory /*memory*/) const
    {
        return {};
    }

    /// `run` on inputs of zeros, only to learn how much scratch it takes. It must not depend on values.
    virtual void dry_run(const region& box, std::span<strided> boxes) const { run(box, boxes); }

    /// Refuses bad values in the whole of its last input, before anything is written. See `checks_indices`.
    virtual void check(const strided& /*indices*/) const {}

    /// If this stage only regroups its input's axes, turns a `view` of it into one of that input, with the same
    /// elements in more axes. Returns whether it has.
    virtual bool see_through(edge& /*view*/) const { return false; }

    /// If this stage is simpler once some values are known, and those are in memory now, makes a `view` of it one of
    /// what it becomes. Returns whether it has. Plans cannot ask, since the values may change.
    virtual bool settle(edge& /*view*/) const { return false; }

    /// What an element-wise stage computes, or null.
    virtual const kernel::row_function* function() const noexcept { return nullptr; }

    /// The same, if it can also add up whole rows without storing their terms.
    virtual const kernel::row_function* row_totals() const noexcept { return nullptr; }

    const char* name;
    dims shape;
    index width;
    std::vector<edge> inputs;  ///< only a `leaf_stage` has none
    std::size_t depth = 0;
    const void* narrow_kernels = nullptr;  ///< for the boxes that it is given
    bool can_refuse = false;               ///< it or a stage before it may check values when the pipeline runs

    /// If two boxes ask for parts of the same inputs and shapes, those between them ask for the parts between.
    bool is_regular = false;

    dims whole_axes;             ///< it is only ever asked for all of these
    dims first_window;           ///< if set, the most of its first input that it reads when the indices are 0
    index inner_axis = -1;       ///< if set, its kernel is slow unless the target is contiguous along that
    index prefetches_like = -1;  ///< if set, its bound kernel can prefetch as much as this operand has; 0 is the target
    double effort = 1;           ///< its work for each byte of result, where a copy's is 1
    bool may_decline = false;    ///< `bind` may, for the layouts of its boxes
    bool checks_indices = false;           ///< its last input is stored whole, and given to `check`
    bool has_box_rule = true;              ///< if not, it is only ever asked for all of itself
    const char* stored_because = nullptr;  ///< set if it must be stored whole

    bool can_split(std::size_t axis) const noexcept
    {
        for (const index whole : whole_axes)
            if (at(whole) == axis) return false;
        return true;
    }

    /// Deletes a stage, and then those that it kept alive, one after the other: recursion could overflow the stack.
    static void destroy(stage* doomed) noexcept
    {
        static thread_local stage* waiting = nullptr;
        static thread_local bool is_busy = false;
        doomed->next_doomed_ = std::exchange(waiting, doomed);
        if (std::exchange(is_busy, true)) return;
        while (waiting != nullptr) delete std::exchange(waiting, waiting->next_doomed_);
        is_busy = false;
    }

private:
    stage* next_doomed_ = nullptr;
};

inline index edge::width() const noexcept { return from->width; }

/// Elements in memory. To its edges it has one axis, along which they lie in the order of their addresses, so that a
/// map's steps are the strides.
class leaf_stage : public stage
{
public:
    leaf_stage(const char* kind, const dims& extents, index element_width, const void* first,
               std::shared_ptr<const void> keeper, index memory = absolute_slot)
        : stage(kind, extents, element_width, {}), owner(std::move(keeper)), slot(memory), first_(first)
    {
    }

    /// Where the first element is now. If it `follows` a container, this may refuse in the name of `op`.
    virtual const void* origin(const char* /*op*/) const { return first_; }

    std::shared_ptr<const void> owner;  ///< for an input of a plan, a `bool`: whether it is still being prepared
    index slot;
    bool follows = false;      ///< its origin can change between runs
    bool is_snapshot = false;  ///< it holds the values that an expression had when the pipeline was built

private:
    const void* first_;
};

/// The elements of `x`, if they are in memory and no plan's input.
template <class = on_demand>
std::optional<strided> elements_now(const edge& x, const char* op)
{
    if (!x.from->inputs.empty()) return std::nullopt;
    const auto& leaf = static_cast<const leaf_stage&>(*x.from);
    if (leaf.slot != absolute_slot) return std::nullopt;
    strided box(kernel::displaced(static_cast<const std::byte*>(leaf.origin(op)), x.map.starts[0] * leaf.width),
                leaf.width);
    for (std::size_t axis = 0; axis < x.rank(); ++axis)
        box.axes.push_back({x.shape()[axis], x.map.steps[axis] * leaf.width});
    return box;
}

/// Takes over a new stage, and gives the view of all of it.
template <class Use = on_demand>
edge added(checker& check, stage* made)
{
    made->narrow_kernels = any_narrow_kernels<Use>();
    edge whole{std::shared_ptr<const stage>(made, stage::destroy), identity_map(made->shape)};
    check.shape(made->shape, made->width);
    made->can_refuse = made->checks_indices || !made->has_box_rule;
    for (const edge& input : made->inputs)
    {
        made->depth = (std::max)(made->depth, input.from->depth + 1);
        made->can_refuse = made->can_refuse || input.from->can_refuse;
    }
    if (made->depth > max_pipeline_depth)
        check.fail(too_large, "the pipeline would be more than {} stages deep; store a part of it with weft::eval",
                   {max_pipeline_depth});
    return whole;
}

/// Takes over a new leaf. `strides` are in elements.
template <class = on_demand>
edge leaf_edge(stage* made, const dims& strides)
{
    std::shared_ptr<const stage> kept(made, stage::destroy);
    return {std::move(kept), {made->shape, dims::filled(strides.size(), 0), strides, {0}}};
}

template <class = on_demand>
edge leaf_edge(const char* kind, const void* origin, index width, const dims& shape, const dims& strides,
               std::shared_ptr<const void> owner, index slot = absolute_slot)
{
    return leaf_edge(new leaf_stage(kind, shape, width, origin, std::move(owner), slot), strides);
}

/// A copy of one element, in any shape.
template <class = on_demand>
edge constant_edge(const void* value, index width, const dims& shape = {})
{
    const std::shared_ptr<std::byte[]> kept(new std::byte[at(width)]);
    std::memcpy(kept.get(), value, at(width));
    return leaf_edge("constant", kept.get(), width, shape, dims::filled(shape.size(), 0), kept);
}

/// The view that a layout rule makes of `x`.
template <class = on_demand>
WEFT_NOINLINE edge viewed_by(const edge& x, function_ref<layout(const layout&)> rule)
{
    edge view{x.from, {}};
    remap(view.map, x.map, [&](layout& line) { return line = rule(line), true; });
    return view;
}

/// The view `outer` of the view `x`.
template <class = on_demand>
edge composed(const axis_map& outer, const edge& x)
{
    return viewed_by(x, [&](const layout& inner) {
        layout both;
        for (std::size_t axis = 0; axis < inner.rank(); ++axis) both.offset += outer.starts[axis] * inner.strides[axis];
        for (std::size_t axis = 0; axis < outer.shape.size(); ++axis)
            both.add_axis(outer.shape[axis],
                          outer.steps[axis] == 0 ? 0 : outer.steps[axis] * inner.strides[at(outer.axes[axis])]);
        return both;
    });
}

/// `count` elements of an axis, `step` apart from `first` on.
template <class = on_demand>
edge narrowed(edge x, std::size_t axis, index first, index count, index step = 1)
{
    index& own = x.map.steps[axis];
    if (own != 0 && count > 0) x.map.starts[at(x.map.axes[axis])] += first * own;
    own = count > 1 ? own * step : 0;
    x.map.shape[axis] = count;
    return x;
}

/// Broadcasts `x` to a `shape` that it fits.
template <class = on_demand>
WEFT_NOINLINE void widen(edge& x, const dims& shape)
{
    if (const std::size_t added = shape.size() - x.rank(); added > 0)
        for (dims* const list : {&x.map.axes, &x.map.steps})
        {
            for (std::size_t i = 0; i < added; ++i) list->push_back(0);
            std::rotate(list->begin(), list->end() - added, list->end());
        }
    x.map.shape = shape;
}
}  // namespace weft::detail::inline WEFT_ISA
