// Turning a tree of xt::xfunction nodes into one row function for kernel::map.
#pragma once

#include "weft/expr/destination.hpp"
#include "weft/expr/tree.hpp"
#include "weft/kernel/map.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How many elements a block has, so that the narrowest operand fills a vector of `bytes`.
template <class Out, class Tree>
constexpr index block_for(index bytes) noexcept
{
    return larger(bytes / smaller(Tree::narrowest, width_of<Out>), 1);
}

/// Computes rows of `Out` from a tree. One with maths functions goes a strip at a time: first their stages, in buffers
/// that stay in the cache, and then the rest, which reads those as leaves.
template <class Out, index Block, class Tree>
WEFT_INLINE inline void compute_tree(const Tree& tree, const kernel::operand_rows* given, index rows, index length)
{
    using loops = row_loops<Block, Tree::stages, Tree::leaves>;
    if constexpr (Tree::stages == 0) loops::template compute<Out>(tree, given, rows, length);
    else
    {
        constexpr index most = smaller(kernel::tuning::math_strip, kernel::tuning::math_buffers / Tree::stage_bytes);
        constexpr index strip = larger(most / Block, 1) * Block;
        alignas(kernel::cache_line) std::byte buffers[at(strip * Tree::stage_bytes)];
        const index stacked = given[0].row_step == length * width_of<Out> ? larger(strip / length, 1) : 1;
        for (index row = 0; row < rows; row += stacked)
            for (index done = 0; done < length; done += strip)
            {
                typename loops::strip part{
                    {}, smaller(stacked, rows - row), smaller(strip, length - done), strip, buffers};
                kernel::unrolled<Tree::leaves + 1>([&](std::size_t k) {
                    kernel::operand_rows& operand = part.operands[Tree::stages + k] = given[k];
                    operand.first += row * operand.row_step + done * operand.step;
                });
                const kernel::operand_rows target = part.operands[Tree::stages];
                if constexpr (requires { tree.template finish<Out>(part, target); })
                    tree.template finish<Out>(part, target);
                else
                {
                    tree.prepare(part);
                    part.template compute<Out>(target, tree);
                }
            }
    }
}

/// A tree as a kernel calls it.
template <class Out, class Tree>
struct tree_rows
{
    Tree root;

    void operator()(const kernel::operand_rows* given, index rows, index length) const
    {
        kernel::run_at_full_width([&](auto bytes) WEFT_INLINE_LAMBDA {
            detail::compute_tree<Out, block_for<Out, Tree>(bytes())>(root, given, rows, length);
        });
    }

    kernel::row_function function() const { return {*this, block_for<Out, Tree>(kernel::full_width())}; }
};

/// An element-wise expression with its type hidden.
struct row_program
{
    std::span<leaf> leaves;
    kernel::row_function function;
};

/// Calls `use(program)` with what computes `x` as elements of `Out`.
template <class Out, class X, class Use>
void with_program(const X& x, const Use& use)
{
    using tree = node<X, 1>;
    leaf leaves[tree::leaves + 1];
    tree::list_leaves(x, leaves);
    const tree_rows<Out, tree> rows{tree(x)};
    use(row_program{{leaves, tree::leaves}, rows.function()});
}

/// A box for a program's target, and then its leaves, broadcast to a shape.
class program_boxes
{
public:
    WEFT_NOINLINE program_boxes(checker& check, const row_program& program, const dims& shape)
    {
        const auto count = static_cast<index>(program.leaves.size()) + 1;
        memory_ = kernel::scratch(kernel::room_for<strided>(count));
        std::byte* memory = memory_.data();
        boxes_ = {kernel::carve<strided>(memory, count), at(count)};
        for (std::size_t i = 0; i < program.leaves.size(); ++i)
        {
            input read(check, program.leaves[i].tensor);
            program.leaves[i].evaluated = read.release();
            broadcast_box(boxes_[i + 1] = read.box(), shape);
        }
    }

    std::span<strided> all() const noexcept { return boxes_; }

private:
    kernel::scratch memory_;
    std::span<strided> boxes_;
};

WEFT_NOINLINE inline void run_program(checker& check, const strided& target, const row_program& program)
{
    const program_boxes boxes(check, program, shape_of(target));
    boxes.all()[0] = target;
    kernel::simplify(boxes.all());
    check_destination(check, boxes.all()[0]);
    kernel::map(boxes.all(), program.function);
}

/// Sets a non-empty `target` of `Out` to `x`, which broadcasts to it.
template <class Out, class X>
void evaluate(checker& check, const strided& target, const X& x)
{
    detail::with_program<Out>(x, [&](const row_program& program) { run_program(check, target, program); });
}
}  // namespace weft::detail::inline WEFT_ISA
