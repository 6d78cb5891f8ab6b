// concatenate and stack as a stage, and roll, which is a join of two views.
#pragma once

#include "weft/ops/concatenate.hpp"
#include "weft/ops/roll.hpp"
#include "weft/pipeline/stages/elementwise.hpp"
#include "weft/pipeline/stages/unread.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class = on_demand>
class joining_stage final : public stage
{
public:
    /// No part is empty.
    joining_stage(const char* op, std::vector<edge> parts, std::size_t axis)
        : stage(op, parts[0].shape(), parts[0].width(), {}), axis_(axis), starts_{0}
    {
        inputs = std::move(parts);
        for (const edge& part : inputs) starts_.push_back(starts_.back() + part.shape()[axis]);
        shape[axis] = starts_.back();
        is_regular = true;
    }

    /// Each input writes its own part of the box, unless those are so narrow that the kernel must interleave them.
    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        namespace tuning = kernel::tuning;
        const interval wanted = box[axis_];
        const interval parts = pieces_holding(wanted, starts_);
        const bool interleaves =
            parts.count > 1 && parts.count <= tuning::interleaved_parts
            && box.count() / wanted.count >= tuning::interleaved_rows
            && magnitude(to.axes[axis_].stride) * (wanted.count / parts.count) < tuning::least_handed_run;
        if (interleaves) needs.call(box, to);
        region part = box;
        for (std::size_t i = at(parts.first); i < at(parts.end()); ++i)
        {
            part[axis_] = common_part(wanted, {starts_[i], starts_[i + 1] - starts_[i]});
            const place target = to.part_of(box, part);
            part[axis_].first -= starts_[i];
            if (interleaves) needs.read(i, part);
            else needs.hand_on(i, part, target);
        }
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        kernel::concatenate(boxes[0], [=](std::size_t i) { return boxes[i + 1]; }, boxes.size() - 1, axis_);
    }

private:
    std::size_t axis_;
    dims starts_;  ///< of each part along the axis, and the end
};

/// Parts whose shapes are known to agree.
template <class = on_demand>
edge joined_edges(checker& check, std::vector<edge> parts, std::size_t axis)
{
    const auto is_empty = [=](const edge& part) { return part.shape()[axis] == 0; };
    if (std::all_of(parts.begin(), parts.end(), is_empty)) return parts[0];
    std::erase_if(parts, is_empty);
    return parts.size() == 1 ? parts[0] : added(check, new joining_stage<>(check.op(), std::move(parts), axis));
}

template <class = on_demand>
WEFT_NOINLINE edge checked_join(checker& check, std::vector<edge> parts, index axis, bool new_axis)
{
    std::vector<dims> shapes;
    shapes.reserve(parts.size());
    for (const edge& part : parts) shapes.push_back(part.shape());
    const joint whole = joined(check, shapes, axis, new_axis);
    for (edge& part : parts)
        if (new_axis) part = viewed_by(part, [&](const layout& flat) { return expanded(check, flat, {whole.axis}); });
    std::vector<edge> unread;
    for (const edge& part : parts)
        if (part.shape()[whole.axis] == 0) unread.push_back(part);
    return with_checks_of(check, std::move(unread), joined_edges(check, std::move(parts), whole.axis));
}

template <class T, class Parts>
pipeline<T> piped_join(const char* op, const Parts& parts, index axis, bool new_axis)
{
    checker check{op};
    std::vector<edge> edges;
    if constexpr (requires { parts.edges; }) edges = parts.edges;
    else
        for (const auto& part : parts) edges.push_back(detail::edge_of(check, part));
    return pipeline_from<T>(checked_join(check, std::move(edges), axis, new_axis));
}

/// As the `Borrows` of the list below, takes any list.
struct either;

/// A braced list of tensors of `T`, with a pipeline among them. `Borrows` is that of the joined pipeline.
template <class T, class Borrows>
struct piped_parts
{
    std::vector<edge> edges;

    template <tensor... X>
        requires((piped<X> || ...) && (std::same_as<element_of<X>, T> && ...)
                 && (std::same_as<Borrows, either> || std::same_as<Borrows, borrows_mark<X...>>))
    piped_parts(X&&... parts)
    {
        checker check{"lazy"};
        edges.reserve(sizeof...(X));
        (edges.push_back(detail::edge_of(check, std::forward<X>(parts))), ...);
    }
};

template <class Parts>
concept piped_range = tensor_range<Parts> && piped<part_of<Parts>>;

template <class = on_demand>
WEFT_NOINLINE edge rolled_edge(checker& check, edge x, const dims& shifts, const dims& axes)
{
    const dims offsets = roll_offsets(check, x.shape(), shifts, axes);
    for (std::size_t axis = x.rank(); axis-- > 0;)
        if (const index stays = x.shape()[axis] - offsets[axis]; offsets[axis] > 0)
            x = joined_edges(check, {narrowed(x, axis, stays, offsets[axis]), narrowed(x, axis, 0, stays)}, axis);
    return x;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type
#define WEFT_PIPED_JOIN(name, new_axis)                                                                                \
    template <detail::piped_range Parts>                                                                               \
    [[nodiscard]] detail::pipeline_over<detail::part_element<Parts>, detail::part_of<Parts>> name(                     \
        const Parts& parts, detail::integer axis)                                                                      \
    {                                                                                                                  \
        return detail::piped_join<detail::part_element<Parts>>(#name, parts, axis, new_axis);                          \
    }                                                                                                                  \
    template <tensor Out, detail::piped_range Parts>                                                                   \
    void name##_into(Out&& out, const Parts& parts, detail::integer axis)                                              \
    {                                                                                                                  \
        detail::write_pipeline<Out>(#name, out, weft::name(parts, axis));                                              \
    }                                                                                                                  \
    template <tensor Out>                                                                                              \
    void name##_into(Out&& out, const detail::piped_parts<detail::element_of<Out>, detail::either>& parts,             \
                     detail::integer axis)                                                                             \
    {                                                                                                                  \
        detail::write_pipeline<Out>(#name, out,                                                                        \
                                    detail::piped_join<detail::element_of<Out>>(#name, parts, axis, new_axis));        \
    }
#define WEFT_PIPED_BRACED(name, new_axis, Element, Borrows)                                                            \
    template <std::same_as<Element> T = Element>                                                                       \
    [[nodiscard]] pipeline<T, Borrows> name(const detail::piped_parts<std::type_identity_t<T>, Borrows>& parts,        \
                                            detail::integer axis)                                                      \
    {                                                                                                                  \
        return detail::piped_join<T>(#name, parts, axis, new_axis);                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define WEFT_PIPED_JOINS_OF(Element)                                                                                   \
    WEFT_PIPED_BRACED(concatenate, false, Element, void)                                                               \
    WEFT_PIPED_BRACED(concatenate, false, Element, detail::borrows_a_named_container)                                  \
    WEFT_PIPED_BRACED(stack, true, Element, void)                                                                      \
    WEFT_PIPED_BRACED(stack, true, Element, detail::borrows_a_named_container)
WEFT_PIPED_JOIN(concatenate, false)
WEFT_PIPED_JOIN(stack, true)
WEFT_FOR_EACH_NUMBER(WEFT_PIPED_JOINS_OF)
#undef WEFT_PIPED_JOINS_OF
#undef WEFT_PIPED_BRACED
#undef WEFT_PIPED_JOIN

template <detail::piped X>
[[nodiscard]] auto roll(const X& x, const detail::one_or_more& shifts, const detail::one_or_more& axes)
{
    return detail::staged<detail::element_of<X>>("roll", x, detail::rolled_edge<>, shifts.list, axes.list);
}

WEFT_PIPED_INTO(roll, (const detail::one_or_more& shifts, const detail::one_or_more& axes), (shifts, axes))
}  // namespace weft::inline WEFT_ISA
