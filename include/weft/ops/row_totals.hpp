// In a pipeline, the sum or mean of each row of an expression is made by the expression's own loop, and no term is
// stored.
#pragma once

#include "weft/pipeline/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// An element-wise stage that offers its `row_totals`.
template <class T, class Tree, bool Averages>
class terms_stage final : public tree_stage<T, Tree>
{
public:
    using tree_stage<T, Tree>::tree_stage;

    const kernel::row_function* row_totals() const noexcept override { return &totals_; }

    void operator()(const kernel::operand_rows* given, index rows, index length) const
    {
        kernel::run_at_full_width([&](auto bytes) WEFT_INLINE_LAMBDA {
            row_loops<block_for<T, Tree>(bytes()), 0, Tree::leaves>::template add_up<T, Averages>(this->rows_.root,
                                                                                                  given, rows, length);
        });
    }

private:
    kernel::row_function totals_{*this, this->function()->block, this->shape.empty() ? 0 : this->shape.back()};
};

/// It takes the place of a `terms_stage` and its reduction, and keeps the last axis.
template <class = on_demand>
class totalling_stage final : public stage
{
public:
    totalling_stage(const char* op, const edge& terms)
        : stage(op, terms.shape(), terms.width(), terms.from->inputs), terms_(terms.from)
    {
        shape.back() = 1;
        is_regular = true;
        prefetches_like = 1;
    }

    /// Whether `x` is all of such a stage, whose operands lie in rows. Longer rows would let rounding errors grow.
    static bool takes(const edge& x) noexcept
    {
        const kernel::row_function* const totals = x.from->row_totals();
        const auto has_rows = [](const edge& operand) {
            return operand.map.steps.back() == 0 || at(innermost_axis(operand.map)) + 1 == operand.rank();
        };
        const std::vector<edge>& operands = x.from->inputs;
        return totals != nullptr && x.shape() == x.from->shape && totals->summed_row >= 2 * totals->block
               && totals->summed_row <= kernel::tuning::totalled_blocks * totals->block
               && operands.size() <= most_operands && std::all_of(operands.begin(), operands.end(), has_rows);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part = box;
        part.back().count = terms_->shape.back();
        needs.call(box, to);
        for (std::size_t input = 0; input < inputs.size(); ++input) needs.read(input, part);
        needs.work_in(static_cast<double>(part.count()) / 4);  // so that there are tiles for threads to share
    }

    bool can_bind(const region& /*box*/) const override { return true; }

    kernel::bound_kernel bind(const region& /*box*/, std::span<strided> boxes,
                              kernel::state_memory memory) const override
    {
        boxes[0].axes.back() = {terms_->shape.back(), 0};
        return kernel::bind_map(boxes, *terms_->row_totals(), memory);
    }

    void run(const region& box, std::span<strided> boxes) const override { bind_and_run(box, boxes, false); }
    void dry_run(const region& box, std::span<strided> boxes) const override { bind_and_run(box, boxes, true); }

private:
    static constexpr std::size_t most_operands = 16;

    void bind_and_run(const region& box, std::span<strided> boxes, bool is_dry) const
    {
        scratch_chain<> memory;
        std::byte* origins[most_operands + 1];
        for (std::size_t i = 0; i < boxes.size(); ++i) origins[i] = boxes[i].origin;
        const kernel::bound_kernel totals = bind(box, boxes, [&](index bytes) { return memory.take(bytes); });
        if (!is_dry) totals.loop(totals.state, {origins, origins, nullptr});
    }

    std::shared_ptr<const stage> terms_;
};
}  // namespace weft::detail::inline WEFT_ISA
