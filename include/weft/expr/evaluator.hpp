// Turning a tree of xt::xfunction nodes into one row function for kernel::map.
#pragma once

#include <tuple>

#include "weft/expr/operand.hpp"
#include "weft/kernel/simd/clones.hpp"
#include "weft/kernel/simd/prefetch.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An operand of the expression, and what holds its elements if they had to be evaluated.
struct leaf
{
    argument tensor;
    std::shared_ptr<const void> evaluated;
};

/// A node of the tree, with its leaves numbered from `First`. `node(rows, i)` is its value at element `i`, given a
/// pointer to each leaf's row. This general case is a leaf.
template <class X, std::size_t First>
struct node
{
    using value_type = element_of<X>;
    static constexpr std::size_t leaves = 1;
    static constexpr bool in_memory = addressable<X>;
    static constexpr index narrowest = width_of<value_type>;

    explicit node(const X& /*x*/) noexcept {}

    static void list_leaves(const X& x, leaf* found) noexcept { found[First - 1].tensor = x; }

    [[gnu::always_inline]] value_type operator()(std::byte* const* rows, index i) const noexcept
    {
        return kernel::element_at(reinterpret_cast<const value_type*>(rows[First]), i);
    }
};

/// A scalar is kept by value: it is read before anything is written, and stays in a register.
template <scalar X, std::size_t First>
struct node<X, First>
{
    static constexpr std::size_t leaves = 0;
    static constexpr bool in_memory = true;
    static constexpr index narrowest = max_size;

    element_of<X> value;

    explicit node(const X& x) : value(kernel::element_at(std::addressof(x()), 0)) {}

    static void list_leaves(const X& /*x*/, leaf* /*found*/) noexcept {}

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
    static constexpr bool in_memory = true;
    static constexpr index narrowest = max_size;

    static void list_leaves(leaf* /*found*/) noexcept {}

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
    static constexpr bool in_memory = head_node::in_memory && tail_list::in_memory;
    static constexpr index narrowest = smaller(head_node::narrowest, tail_list::narrowest);

    head_node head;
    tail_list tail;

    explicit argument_list(const Head& first, const Tail&... others) : head(first), tail{others...} {}

    static void list_leaves(leaf* found, const Head& first, const Tail&... others)
    {
        head_node::list_leaves(first, found);
        tail_list::list_leaves(found, others...);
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

    static void list_leaves(const function& x, leaf* found)
    {
        std::apply([&](const auto&... each) { arguments::list_leaves(found, each...); }, x.arguments());
    }

    [[gnu::always_inline]] auto operator()(std::byte* const* rows, index i) const
    {
        return arguments::apply(functor, rows, i);
    }
};

/// How many elements a block has, so that the narrowest operand fills a vector of `bytes`.
template <class Out, class Tree>
constexpr index block_for(index bytes) noexcept
{
    return larger(bytes / smaller(Tree::narrowest, width_of<Out>), 1);
}

/// Computes rows of `Out` from a tree, in blocks of a fixed length that compilers turn into whole vectors.
template <class Out, index Block, class Tree>
[[gnu::always_inline]] inline void compute_rows(const Tree tree, const kernel::operand_rows* given, index rows,
                                                index length)
{
    constexpr std::size_t operands = Tree::leaves + 1;
    std::byte* start[operands];
    std::byte* at[operands];
    index step[operands];
    bool in_place = false;

    const auto each = [](const auto& f) { kernel::unrolled<index{operands}>(f); };
    const auto value = [&](index i) { return static_cast<Out>(tree(at, i)); };
    each([&](std::size_t k) {
        start[k] = given[k].first;
        step[k] = given[k].step;
        in_place = in_place || (k > 0 && start[k] == start[0]);
    });
    const bool ragged = length > Block && length % Block != 0;
    for (index row = 0; row < rows; ++row)
    {
        // The last block overlaps the one before it. If the target is also a leaf, it is held back until the end.
        auto* const out = reinterpret_cast<Out*>(start[0]);
        alignas(Out) std::byte last[static_cast<std::size_t>(Block) * sizeof(Out)];
        if (ragged)
        {
            each([&](std::size_t k) { at[k] = start[k] + (length - Block) * step[k]; });
            kernel::generate_block<Block>(reinterpret_cast<Out*>(in_place ? last : at[0]), value);
        }
        each([&](std::size_t k) { at[k] = std::exchange(start[k], kernel::displaced(start[k], given[k].row_step)); });
        if (length < Block)
            for (index i = 0; i < length; ++i) out[i] = value(i);
        for (index done = 0; done + Block <= length; done += Block)
        {
            if constexpr (constexpr index bytes = Block * width_of<Out>; bytes >= kernel::cache_line)
                kernel::prefetch(out + done, kernel::tuning::store_lead, bytes);
            kernel::generate_block<Block>(out + done, value);
            each([&](std::size_t k) { at[k] += Block * step[k]; });
        }
        if (ragged && in_place) std::memcpy(static_cast<void*>(out + length - Block), last, sizeof last);
    }
}

/// An element-wise expression with its type hidden.
struct row_program
{
    std::span<leaf> leaves;
    kernel::row_function function;
    std::byte* local;  ///< room on the stack for a box for each leaf and one more, or null
};

/// Calls `use(program)` with what computes `x` as elements of `Out`.
template <class Out, class X, class Use>
void with_program(const X& x, const Use& use)
{
    using tree = node<X, 1>;
    leaf leaves[tree::leaves + 1];
    tree::list_leaves(x, leaves);
    const auto compute = [root = tree(x)](const kernel::operand_rows* given, index rows, index length) {
        kernel::run_at_full_width([&](auto bytes) __attribute__((always_inline)) {
            detail::compute_rows<Out, block_for<Out, tree>(bytes())>(root, given, rows, length);
        });
    };

    // A leaf that must be evaluated comes back here, so only a tree without one keeps its boxes on the stack.
    constexpr index operands = tree::leaves + 1;
    constexpr bool is_local = tree::in_memory && operands <= kernel::tuning::local_operands;
    alignas(strided) std::byte local[is_local ? at(kernel::room_for<strided>(operands)) : 1];
    use(row_program{
        {leaves, tree::leaves}, {compute, block_for<Out, tree>(kernel::full_width())}, is_local ? local : nullptr});
}

/// A box for a program's target, and then its leaves, broadcast to a shape.
class program_boxes
{
public:
    [[gnu::noinline]] program_boxes(checker& check, const row_program& program, const dims& shape)
    {
        const auto count = static_cast<index>(program.leaves.size()) + 1;
        if (program.local == nullptr) spare_ = kernel::scratch(kernel::room_for<strided>(count));
        std::byte* memory = program.local != nullptr ? program.local : spare_.data();
        boxes_ = {kernel::carve<strided>(memory, count), at(count)};
        for (std::size_t i = 0; i < program.leaves.size(); ++i)
        {
            const input read(check, program.leaves[i].tensor);
            program.leaves[i].evaluated = read.evaluated();
            broadcast_box(boxes_[i + 1] = read.box(), shape);
        }
    }

    std::span<strided> all() const noexcept { return boxes_; }

private:
    kernel::scratch spare_;
    std::span<strided> boxes_;
};

[[gnu::noinline]] inline void run_program(checker& check, const strided& target, const row_program& program)
{
    const program_boxes boxes(check, program, shape_of(target));
    boxes.all()[0] = target;
    kernel::simplify(boxes.all());
    check_distinct(check, boxes.all()[0]);
    kernel::map(boxes.all(), program.function);
}

/// Sets a non-empty `target` of `Out` to `x`, which broadcasts to it.
template <class Out, class X>
void evaluate(checker& check, const strided& target, const X& x)
{
    detail::with_program<Out>(x, [&](const row_program& program) { run_program(check, target, program); });
}
}  // namespace weft::detail::inline WEFT_ISA
