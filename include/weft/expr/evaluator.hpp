// Turning a tree of xt::xfunction nodes into one row function for kernel/elementwise.hpp.
#pragma once

#include <tuple>

#include "weft/expr/operand.hpp"
#include "weft/kernel/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// A node of the tree, with its leaves numbered from `First`. `node(rows, i)` is its value at element `i`, given a
/// pointer to each leaf's row. This general case is a leaf.
template <class X, std::size_t First>
struct node
{
    using value_type = element_of<X>;
    static constexpr std::size_t leaves = 1;
    static constexpr index leaf_bytes = width_of<value_type>;
    static constexpr index narrowest = leaf_bytes;

    explicit node(const X& /*x*/) noexcept {}

    static void read_leaves(checker& check, const X& x, std::optional<input>* inputs)
    {
        inputs[First].emplace(check, x);
    }

    [[gnu::always_inline]] value_type operator()(std::byte* const* rows, index i) const noexcept
    {
        return reinterpret_cast<const value_type*>(rows[First])[i];
    }
};

/// A scalar is kept by value: it is read before anything is written, and stays in a register.
template <scalar X, std::size_t First>
struct node<X, First>
{
    static constexpr std::size_t leaves = 0;
    static constexpr index leaf_bytes = 0;
    static constexpr index narrowest = kernel::vector_bytes;

    element_of<X> value;

    explicit node(const X& x) : value(x()) {}

    static void read_leaves(checker& /*check*/, const X& /*x*/, std::optional<input>* /*inputs*/) noexcept {}

    [[gnu::always_inline]] const element_of<X>& operator()(std::byte* const* /*rows*/, index /*i*/) const noexcept
    {
        return value;
    }
};

/// A function's arguments, each numbered after the leaves of those before it.
template <std::size_t First, class... Arguments>
struct argument_list
{
    static constexpr std::size_t leaves = 0;
    static constexpr index leaf_bytes = 0;
    static constexpr index narrowest = kernel::vector_bytes;

    static void read_leaves(checker& /*check*/, std::optional<input>* /*inputs*/) noexcept {}

    template <class F, class... Values>
    [[gnu::always_inline]] auto apply(const F& f, std::byte* const* /*rows*/, index /*i*/,
                                      const Values&... values) const
    {
        return f(values...);
    }
};

template <std::size_t First, class Head, class... Tail>
struct argument_list<First, Head, Tail...>
{
    using head_node = node<Head, First>;
    using tail_list = argument_list<First + head_node::leaves, Tail...>;
    static constexpr std::size_t leaves = head_node::leaves + tail_list::leaves;
    static constexpr index leaf_bytes = head_node::leaf_bytes + tail_list::leaf_bytes;
    static constexpr index narrowest = smaller(head_node::narrowest, tail_list::narrowest);

    head_node head;
    tail_list tail;

    explicit argument_list(const Head& first, const Tail&... others) : head(first), tail{others...} {}

    static void read_leaves(checker& check, std::optional<input>* inputs, const Head& first, const Tail&... others)
    {
        head_node::read_leaves(check, first, inputs);
        tail_list::read_leaves(check, inputs, others...);
    }

    template <class F, class... Values>
    [[gnu::always_inline]] auto apply(const F& f, std::byte* const* rows, index i, const Values&... values) const
    {
        return tail.apply(f, rows, i, values..., head(rows, i));
    }
};

template <class F, class... Arguments, std::size_t First>
struct node<xt::xfunction<F, Arguments...>, First> : argument_list<First, std::remove_cvref_t<Arguments>...>
{
    using function = xt::xfunction<F, Arguments...>;
    using arguments = argument_list<First, std::remove_cvref_t<Arguments>...>;

    const std::remove_reference_t<F>& functor;

    explicit node(const function& x) : arguments(std::make_from_tuple<arguments>(x.arguments())), functor(x.functor())
    {
    }

    static void read_leaves(checker& check, const function& x, std::optional<input>* inputs)
    {
        std::apply([&](const auto&... each) { arguments::read_leaves(check, inputs, each...); }, x.arguments());
    }

    [[gnu::always_inline]] auto operator()(std::byte* const* rows, index i) const
    {
        return arguments::apply(functor, rows, i);
    }
};

/// Computes rows of `Out` from a tree, in blocks of a fixed length that compilers turn into whole vectors.
template <class Out, class Tree>
struct row_evaluator
{
    static constexpr std::size_t operands = Tree::leaves + 1;
    static constexpr index block = larger(kernel::vector_bytes / smaller(Tree::narrowest, width_of<Out>), 1);

    Tree tree;

    [[gnu::flatten]] void operator()(const kernel::operand_rows* given, index rows, index length) const
    {
        const Tree local = tree;
        std::byte* start[operands];
        std::byte* at[operands];
        index step[operands];
        bool in_place = false;

        const auto each = [](const auto& f) { kernel::unrolled<index{operands}>(f); };
        const auto value = [&](index i) { return static_cast<Out>(local(at, i)); };
        each([&](std::size_t k) {
            start[k] = given[k].first;
            step[k] = given[k].step;
            in_place = in_place || (k > 0 && start[k] == start[0]);
        });
        const bool ragged = length > block && length % block != 0;
        for (index row = 0; row < rows; ++row)
        {
            // The last block overlaps the one before it. If the target is also a leaf, it is held back until the end.
            auto* const out = reinterpret_cast<Out*>(start[0]);
            alignas(Out) std::byte last[static_cast<std::size_t>(block) * sizeof(Out)];
            if (ragged)
            {
                each([&](std::size_t k) { at[k] = start[k] + (length - block) * step[k]; });
                kernel::generate_block<block>(reinterpret_cast<Out*>(in_place ? last : at[0]), value);
            }
            each([&](std::size_t k) { at[k] = std::exchange(start[k], start[k] + given[k].row_step); });
            if (length < block)
                for (index i = 0; i < length; ++i) out[i] = value(i);
            for (index done = 0; done + block <= length; done += block)
            {
                if constexpr (constexpr index bytes = block * width_of<Out>; bytes >= kernel::cache_line)
                    kernel::prefetch(reinterpret_cast<std::byte*>(out + done) + kernel::store_lead, bytes);
                kernel::generate_block<block>(out + done, value);
                each([&](std::size_t k) { at[k] += block * step[k]; });
            }
            if (ragged && in_place) std::memcpy(static_cast<void*>(out + length - block), last, sizeof last);
        }
    }
};

/// Sets a non-empty `target` of `Out` to `x`, which broadcasts to it.
template <class Out, class X>
void evaluate(checker& check, const strided& target, const X& x)
{
    using tree = node<X, 1>;
    using evaluator = row_evaluator<Out, tree>;
    std::optional<input> inputs[evaluator::operands];
    tree::read_leaves(check, x, inputs);
    std::array<strided, evaluator::operands> boxes;
    boxes[0] = target;
    const dims shape = shape_of(target);
    for (std::size_t k = 1; k < boxes.size(); ++k) broadcast_box(boxes[k] = inputs[k]->box(), shape);
    kernel::simplify(boxes);
    check_distinct(check, boxes[0]);
    const evaluator rows{tree(x)};
    kernel::compute_elementwise<evaluator::block*(tree::leaf_bytes + width_of<Out>)>(boxes, {rows, evaluator::block});
}
}  // namespace weft::detail::inline WEFT_ISA
