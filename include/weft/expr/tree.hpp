// A tree of xt::xfunction nodes in the form that the row loops compute.
#pragma once

#include <tuple>

#include "weft/expr/math_functors.hpp"
#include "weft/expr/operand.hpp"
#include "weft/expr/row_loops.hpp"
#include "weft/kernel/math.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An operand of the expression, and what holds its elements if they had to be evaluated.
struct leaf
{
    argument tensor;
    held_elements evaluated;
};

/// What a node with no arguments has.
struct childless
{
    static constexpr std::size_t leaves = 0;
    static constexpr std::size_t stages = 0;  ///< maths functions, which kernels compute into buffers
    static constexpr index stage_bytes = 0;   ///< in one element of all those buffers
    static constexpr index narrowest = max_size;

    /// Computes the stages for a strip.
    static void prepare(auto& /*strip*/) noexcept {}

    /// Points each function at `keep(functor)`, for a tree that outlives its expression.
    static void move_functors(const auto& /*keep*/) noexcept {}
};

/// A node of the tree, with its leaves numbered from `First` and its stages from `Stage`. `node(rows, i)` is its value
/// at element `i`, given a pointer to each operand's row. This general case is a leaf.
template <class X, std::size_t First, std::size_t Stage = 0>
struct node : childless
{
    using value_type = element_of<X>;
    static constexpr std::size_t leaves = 1;
    static constexpr index narrowest = width_of<value_type>;
    static constexpr auto place = static_cast<std::ptrdiff_t>(First);

    explicit node(const X& /*x*/) noexcept {}

    static void list_leaves(const X& x, leaf* found) noexcept { found[First - 1].tensor = x; }

    WEFT_INLINE value_type operator()(std::byte* const* rows, index i) const noexcept
    {
        return kernel::element_at(reinterpret_cast<const value_type*>(rows[place]), i);
    }
};

/// A scalar is kept by value: it is read before anything is written, and stays in a register.
template <scalar X, std::size_t First, std::size_t Stage>
struct node<X, First, Stage> : childless
{
    element_of<X> value;

    explicit node(const X& x) : value(kernel::element_at(std::addressof(x()), 0)) {}

    static void list_leaves(const X& /*x*/, leaf* /*found*/) noexcept {}

    WEFT_INLINE const element_of<X>& operator()(std::byte* const* /*rows*/, index /*i*/) const noexcept
    {
        return value;
    }
};

/// A function's arguments, each numbered after the leaves and stages of those before it.
template <std::size_t First, std::size_t Stage, class... Arguments>
struct argument_list : childless
{
    static void list_leaves(leaf* /*found*/) noexcept {}

    template <class F, class... Values>
    WEFT_INLINE auto apply(const F& f, std::byte* const* /*rows*/, index /*i*/, const Values&... values) const
    {
        return f(values...);
    }
};

template <std::size_t First, std::size_t Stage, class Head, class... Tail>
struct argument_list<First, Stage, Head, Tail...>
{
    using head_node = node<Head, First, Stage>;
    using tail_list = argument_list<First + head_node::leaves, Stage + head_node::stages, Tail...>;
    static constexpr std::size_t leaves = head_node::leaves + tail_list::leaves;
    static constexpr std::size_t stages = head_node::stages + tail_list::stages;
    static constexpr index stage_bytes = head_node::stage_bytes + tail_list::stage_bytes;
    static constexpr index narrowest = smaller(head_node::narrowest, tail_list::narrowest);

    head_node head;
    tail_list tail;

    explicit argument_list(const Head& first, const Tail&... others) : head(first), tail(others...) {}

    static void list_leaves(leaf* found, const Head& first, const Tail&... others)
    {
        head_node::list_leaves(first, found);
        tail_list::list_leaves(found, others...);
    }

    WEFT_INLINE void prepare(auto& strip) const
    {
        head.prepare(strip);
        tail.prepare(strip);
    }

    void move_functors(const auto& keep)
    {
        head.move_functors(keep);
        tail.move_functors(keep);
    }

    template <class F, class... Values>
    WEFT_INLINE auto apply(const F& f, std::byte* const* rows, index i, const Values&... values) const
    {
        return tail.apply(f, rows, i, values..., head(rows, i));
    }
};

/// A function that is called for each element.
template <std::size_t First, std::size_t Stage, class F, class... Arguments>
struct call_node : argument_list<First, Stage, std::remove_cvref_t<Arguments>...>
{
    using function = xt::xfunction<F, Arguments...>;
    using arguments = argument_list<First, Stage, std::remove_cvref_t<Arguments>...>;

    const std::remove_reference_t<F>* functor;

    explicit call_node(const function& x) : call_node(x, std::index_sequence_for<Arguments...>{}) {}

    /// Makes the list in place. If one with a complex<float> were returned by value, g++ would print a note on the ABI.
    template <std::size_t... I>
    call_node(const function& x, std::index_sequence<I...> /*places*/)
        : arguments(std::get<I>(x.arguments())...), functor(std::addressof(x.functor()))
    {
    }

    void move_functors(const auto& keep)
    {
        arguments::move_functors(keep);
        functor = keep(*functor);
    }

    static void list_leaves(const function& x, leaf* found)
    {
        std::apply([&](const auto&... each) { arguments::list_leaves(found, each...); }, x.arguments());
    }

    WEFT_INLINE auto operator()(std::byte* const* rows, index i) const
    {
        using result = element_of<function>;
        if constexpr (std::same_as<F, typename xt::detail::cast<result>::functor>)
            return detail::converted<result>(this->head(rows, i));
        else return arguments::apply(*functor, rows, i);
    }
};

/// A maths function of floats or doubles. A kernel computes it for a whole strip, and the nodes above read that as a
/// leaf.
template <std::size_t First, std::size_t Stage, class F, class... Arguments>
struct stage_node : call_node<First, Stage + 1, F, Arguments...>
{
    using call = call_node<First, Stage + 1, F, Arguments...>;
    using value_type = element_of<typename call::function>;
    static constexpr std::size_t stages = call::stages + 1;
    static constexpr index stage_bytes = call::stage_bytes + index{sizeof...(Arguments)} * width_of<value_type>;
    static constexpr index narrowest = smaller(call::narrowest, width_of<value_type>);
    static constexpr auto place = -1 - static_cast<std::ptrdiff_t>(Stage);

    using call::call;

    WEFT_INLINE void prepare(auto& strip) const
    {
        std::byte* const buffer = strip.template new_buffer<value_type>();
        apply_kernel(strip, buffer, buffer, 0);
        strip[place] = strip.template rows_in<value_type>(buffer);
    }

    /// At the root, the kernel writes straight to the target.
    template <std::same_as<value_type> Out>
    WEFT_INLINE void finish(auto& strip, const kernel::operand_rows& target) const
    {
        apply_kernel(strip, strip.template new_buffer<value_type>(), target.first, target.lead);
    }

    WEFT_INLINE value_type operator()(std::byte* const* rows, index i) const noexcept
    {
        return reinterpret_cast<const value_type*>(rows[place])[i];
    }

private:
    WEFT_INLINE void apply_kernel(auto& strip, std::byte* buffer, std::byte* to, index lead) const
    {
        call::prepare(strip);
        const std::byte* const first = row_of(strip, this->head, buffer);
        const std::byte* second = first;
        if constexpr (sizeof...(Arguments) == 2)
            second = row_of(strip, this->tail.head, strip.template new_buffer<value_type>());
        constexpr auto which = math_kernel<F>::function;
        if constexpr (std::same_as<decltype(which), const kernel::activation>)
            kernel::apply_activation<value_type, which>(to, first, second, strip.rows * strip.length, lead);
        else kernel::apply_math<value_type, which>(to, first, second, strip.rows * strip.length, lead);
    }

    /// An argument's values: where they already are, or else in `buffer`.
    template <class Node>
    WEFT_INLINE static const std::byte* row_of(auto& strip, const Node& argument, std::byte* buffer)
    {
        if constexpr (requires { requires std::same_as<typename Node::value_type, value_type>; })
            if (const kernel::operand_rows& own = strip[Node::place];
                own.step != 0 && (strip.rows == 1 || own.row_step == strip.length * own.step))
                return own.first;
        strip.template compute<value_type>(strip.template rows_in<value_type>(buffer), argument);
        return buffer;
    }
};

/// Past so many stages, their buffers would take too much of the stack.
template <std::size_t Stage, class F, class... Arguments>
concept has_math_kernel = requires { math_kernel<F>::function; } && Stage < kernel::tuning::math_stages
                          && (real<element_of<Arguments>> && ...)
                          && (std::same_as<element_of<xt::xfunction<F, Arguments...>>, float>
                              || std::same_as<element_of<xt::xfunction<F, Arguments...>>, double>);

template <class F, class... Arguments, std::size_t First, std::size_t Stage>
struct node<xt::xfunction<F, Arguments...>, First, Stage> : call_node<First, Stage, F, Arguments...>
{
    using call_node<First, Stage, F, Arguments...>::call_node;
};

template <class F, class... Arguments, std::size_t First, std::size_t Stage>
    requires has_math_kernel<Stage, F, Arguments...>
struct node<xt::xfunction<F, Arguments...>, First, Stage> : stage_node<First, Stage, F, Arguments...>
{
    using stage_node<First, Stage, F, Arguments...>::stage_node;
};
}  // namespace weft::detail::inline WEFT_ISA
