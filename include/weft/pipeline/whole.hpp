// A stage that makes an eager call on its whole inputs, for operations that change a tensor in place or whose shape
// depends on values.
#pragma once

#include "weft/pipeline/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `Call` is called as `call(destination, inputs, is_dry_run)`. It has checks to make even if its result is empty. The
/// stage is then one element, which nothing reads.
template <class Call>
class whole_stage final : public stage
{
public:
    whole_stage(const char* op, const dims& extents, index element_width, std::vector<edge> operands, Call call)
        : stage(op, element_count(extents) > 0 ? extents : dims{}, element_width, std::move(operands)),
          result_(extents), call_(std::move(call))
    {
        has_box_rule = false;
        inner_axis = last_long_axis(shape);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        needs.call(box, to);
        for (std::size_t input = 0; input < inputs.size(); ++input) needs.read(input, region(inputs[input].shape()));
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override { call(boxes, false); }
    void dry_run(const region& /*box*/, std::span<strided> boxes) const override { call(boxes, true); }

private:
    /// Only a shape that depends on values can differ from the stage's.
    void call(std::span<strided> boxes, bool is_dry) const
    {
        const auto target = [&](checker& running, const dims& found) {
            if (found != result_ && !is_dry)
                running.fail(shape_mismatch, "the result now has shape {}, but had {} when the pipeline was built",
                             {found, result_});
            if (element_count(found) > 0) return boxes[0];
            strided empty(boxes[0].origin, width);
            for (const index extent : found) empty.axes.push_back({extent, 0});
            return empty;
        };
        call_(target, boxes.subspan(1), is_dry);
    }

    dims result_;        ///< its shape
    mutable Call call_;  ///< it may hold a user's function whose call operator is not const
};

template <class Call>
edge whole_edge(checker& check, const dims& shape, index width, std::vector<edge> inputs, Call call)
{
    check.shape(shape, width);
    edge made = added(check, new whole_stage<Call>(check.op(), shape, width, std::move(inputs), std::move(call)));
    widen(made, shape);
    return made;
}
}  // namespace weft::detail::inline WEFT_ISA
