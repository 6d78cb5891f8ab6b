// Joining tensors along an axis that they have, or along a new one.
#pragma once

#include "weft/ops/join_parts.hpp"
#include "weft/pipeline/joins.hpp"
#include "weft/pipeline/operation.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline void run_join(destination out, const char* name, part_reader read, index axis, bool new_axis)
{
    checker check{name};
    part_boxes parts(axis, new_axis);
    read(check, parts);
    const joint whole = parts.whole(check);
    const strided target = out(check, whole.shape);
    if (target.count() > 0) parts.write(target, whole.axis);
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
    return with_checks_of(check, std::move(unread),
                          joined_edges(check, std::move(parts), whole.axis, kernel::concatenate));
}

/// With `new_axis`, this is `stack`. A braced list with a pipeline in it has become edges.
template <class Result, class Out, class Parts>
auto join(bool new_axis, [[maybe_unused]] Out&& out, const Parts& parts, index axis)
{
    const char* const name = new_axis ? "stack" : "concatenate";
    if constexpr (is_pipeline<Result>)
    {
        checker check{name};
        std::vector<edge> edges;
        if constexpr (requires { parts.edges; }) edges = parts.edges;
        else
            for (const auto& part : parts) edges.push_back(detail::edge_of(check, part));
        edge result = checked_join(check, std::move(edges), axis, new_axis);
        if constexpr (tensor<Out>) run_pipeline(check, detail::into<Out>(out)(check, result.shape()), result);
        else return pipeline_access::holding<Result>(std::move(result));
    }
    else if constexpr (tensor<Out>) run_join(detail::into<Out>(out), name, detail::part_source(parts), axis, new_axis);
    else return detail::returned<element_of<Result>>(run_join, name, detail::part_source(parts), axis, new_axis);
}

template <class Parts>
using joined_range = std::conditional_t<piped<part_of<Parts>>, pipeline_over<part_element<Parts>, part_of<Parts>>,
                                        xt::xarray<part_element<Parts>>>;
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `parts`, one after another along `axis`. They are a range or a braced list, and may differ in extent on that axis
/// only.
///
///     weft::concatenate({a, weft::transpose(b)}, 0)
template <detail::tensor_range Parts>
[[nodiscard]] detail::joined_range<Parts> concatenate(const Parts& parts, detail::integer axis)
{
    return detail::join<detail::joined_range<Parts>>(false, detail::to_result, parts, axis);
}

/// `parts`, which have one shape, side by side along a new `axis`.
template <detail::tensor_range Parts>
[[nodiscard]] detail::joined_range<Parts> stack(const Parts& parts, detail::integer axis)
{
    return detail::join<detail::joined_range<Parts>>(true, detail::to_result, parts, axis);
}

// Nothing can be deduced from a braced list whose members differ in type, so each element type has its own overloads. A
// list that fits none comes to those with `unfit_parts`, for one error in place of a report on every overload.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define WEFT_JOIN_OF(Element, name, new_axis)                                                                          \
    template <std::same_as<Element> T = Element>                                                                       \
    [[nodiscard]] xt::xarray<T> name(detail::braced_parts<T> parts, detail::integer axis)                              \
    {                                                                                                                  \
        return detail::join<xt::xarray<T>>(new_axis, detail::to_result, parts, axis);                                  \
    }                                                                                                                  \
    WEFT_PIPED_JOIN_OF(Element, name, new_axis, void)                                                                  \
    WEFT_PIPED_JOIN_OF(Element, name, new_axis, detail::borrows_a_named_container)
#define WEFT_PIPED_JOIN_OF(Element, name, new_axis, Borrows)                                                           \
    template <std::same_as<Element> T = Element>                                                                       \
    [[nodiscard]] pipeline<T, Borrows> name(const detail::piped_parts<std::type_identity_t<T>, Borrows>& parts,        \
                                            detail::integer axis)                                                      \
    {                                                                                                                  \
        return detail::join<pipeline<T, Borrows>>(new_axis, detail::to_result, parts, axis);                           \
    }
#define WEFT_JOINS_OF(Element) WEFT_JOIN_OF(Element, concatenate, false) WEFT_JOIN_OF(Element, stack, true)
#define WEFT_OTHER_JOINS(name, new_axis)                                                                               \
    template <tensor Out, detail::tensor_range Parts>                                                                  \
    void name##_into(Out&& out, const Parts& parts, detail::integer axis)                                              \
    {                                                                                                                  \
        detail::require_same_elements<Out, detail::part_of<Parts>>();                                                  \
        detail::join<detail::joined_range<Parts>>(new_axis, std::forward<Out>(out), parts, axis);                      \
    }                                                                                                                  \
    template <tensor Out>                                                                                              \
    void name##_into(Out&& out, detail::braced_parts<detail::element_of<Out>> parts, detail::integer axis)             \
    {                                                                                                                  \
        detail::join<void>(new_axis, std::forward<Out>(out), parts, axis);                                             \
    }                                                                                                                  \
    template <tensor Out>                                                                                              \
    void name##_into(Out&& out, const detail::piped_parts<detail::element_of<Out>, detail::either>& parts,             \
                     detail::integer axis)                                                                             \
    {                                                                                                                  \
        detail::join<pipeline<detail::element_of<Out>>>(new_axis, std::forward<Out>(out), parts, axis);                \
    }                                                                                                                  \
    template <class T = double>                                                                                        \
    xt::xarray<T> name(detail::unfit_parts<> parts, detail::integer axis);                                             \
    template <tensor Out>                                                                                              \
    void name##_into(Out&& out, detail::unfit_parts<std::type_identity_t<Out>> parts, detail::integer axis);
// NOLINTEND(bugprone-macro-parentheses)
#define WEFT_FOR_EACH_NUMBER(each)                                                                                     \
    each(bool) each(char) each(signed char) each(unsigned char) each(short) each(unsigned short) each(int)             \
        each(unsigned) each(long) each(unsigned long) each(long long) each(unsigned long long) each(float16)           \
            each(bfloat16) each(float) each(double) each(std::complex<float>) each(std::complex<double>)
WEFT_FOR_EACH_NUMBER(WEFT_JOINS_OF)
WEFT_OTHER_JOINS(concatenate, false)
WEFT_OTHER_JOINS(stack, true)
#undef WEFT_FOR_EACH_NUMBER
#undef WEFT_OTHER_JOINS
#undef WEFT_JOINS_OF
#undef WEFT_PIPED_JOIN_OF
#undef WEFT_JOIN_OF
}  // namespace weft::inline WEFT_ISA
