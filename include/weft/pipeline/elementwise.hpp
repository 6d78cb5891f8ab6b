// A tree of xtensor's element-wise functions as one stage.
#pragma once

#include "weft/pipeline/views.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// All that does not depend on the tree.
template <class = on_demand>
class mapping_stage : public stage
{
public:
    /// The operands have one shape.
    mapping_stage(index element_width, std::vector<edge> operands)
        : stage("element-wise", operands[0].shape(), element_width, {})
    {
        inputs = std::move(operands);
        is_regular = true;
        prefetches_like = 0;
    }

    void run(const region& /*box*/, std::span<strided> boxes) const final
    {
        kernel::simplify(boxes);
        kernel::map(boxes, *function());
    }

    bool can_bind(const region& /*box*/) const final { return true; }

    kernel::bound_kernel bind(const region& /*box*/, std::span<strided> boxes, kernel::state_memory memory) const final
    {
        return kernel::bind_map(boxes, *function(), memory);
    }

    /// The user's functions might divide by the zeros.
    void dry_run(const region& /*box*/, std::span<strided> boxes) const final
    {
        kernel::simplify(boxes);
        kernel::map(boxes, {[](const kernel::operand_rows*, index, index) {}, function()->block});
    }

protected:
    /// A copy of a functor that lasts as long as the stage.
    template <class F>
    const F* kept(const F& functor)
    {
        if constexpr (std::is_empty_v<F> && std::is_default_constructible_v<F>)
        {
            static const F stateless{};
            return &stateless;
        }
        else return static_cast<const F*>(functors_.emplace_back(std::make_shared<const F>(functor)).get());
    }

    /// This one only refers to a named function.
    template <class F>
        requires std::is_object_v<F>
    const xt::detail::lambda_adapt<F&>* kept(const xt::detail::lambda_adapt<F&>& functor)
    {
        using adapter = xt::detail::lambda_adapt<F&>;
        const auto copy = std::make_shared<const adapter>(*kept(functor.m_lambda));
        return static_cast<const adapter*>(functors_.emplace_back(copy).get());
    }

private:
    std::vector<std::shared_ptr<const void>> functors_;
};

template <class Out, class Tree>
class tree_stage : public mapping_stage<>
{
public:
    tree_stage(const Tree& tree, std::vector<edge> operands)
        : mapping_stage<>(width_of<Out>, std::move(operands)), rows_{tree}, function_(rows_.function())
    {
        rows_.root.move_functors([this](const auto& functor) { return this->kept(functor); });
        effort = 1 + kernel::tuning::math_effort * Tree::stages;
    }

    const kernel::row_function* function() const noexcept final { return &function_; }

protected:
    tree_rows<Out, Tree> rows_;

private:
    kernel::row_function function_;
};

/// Lists the leaves of a tree in the order of their numbers. `Held` is how its parent holds `x`.
template <class Held, class X>
void list_operands(checker& check, std::vector<edge>& operands, const X& x)
{
    if constexpr (function_node<X>)
        [&]<class... Arguments>(const std::tuple<Arguments...>& arguments) {
            std::apply([&](const auto&... each) { (detail::list_operands<Arguments>(check, operands, each), ...); },
                       arguments);
        }(x.arguments());
    else if constexpr (!scalar<X>) operands.push_back(detail::edge_of_held<Held>(check, x));
}

/// Broadcasts the operands together, and returns their shape. Where that merges an operand's axes, all are then given
/// those axes, so that the kernel can read it in place.
template <class = on_demand>
WEFT_NOINLINE dims line_up(checker& check, std::vector<edge>& operands)
{
    dims shape;
    for (const edge& operand : operands) broadcast_together(check, shape, operand.shape());
    check.shape(shape);
    for (edge& operand : operands) widen(operand, shape);
    for (edge& operand : operands)
        while (operand.from->see_through(operand))
            for (edge& other : operands) regroup_in_place(other, operand.shape());
    return shape;
}

/// `Stage` is made from the tree and its operands.
template <class Stage, class X>
edge computed_by(checker& check, const X& x)
{
    std::vector<edge> operands;
    operands.reserve(node<X, 1>::leaves);
    detail::list_operands<const X&>(check, operands, x);
    const dims shape = line_up(check, operands);
    checker merging{"reshape"};
    edge result = added(check, new Stage(node<X, 1>(x), std::move(operands)));
    if (result.shape() != shape) result = reshaped_edge(merging, result, shape);
    return result;
}

template <class Out, class X>
edge computed(checker& check, const X& x)
{
    return detail::computed_by<tree_stage<Out, node<X, 1>>>(check, x);
}
}  // namespace weft::detail::inline WEFT_ISA
