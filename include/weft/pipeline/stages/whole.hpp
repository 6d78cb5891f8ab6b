// A stage for any operation that has no box rule: it makes the eager call on its whole inputs.
#pragma once

#include "weft/pipeline/stages/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `Call` is called as `call(destination, inputs)`. One that takes a third argument is told whether this is a
/// rehearsal.
///
/// The call has checks to make even if its result is empty. The stage is then one element, which nothing reads.
template <class Call>
class whole_stage final : public stage
{
public:
    whole_stage(const char* op, const dims& extents, index element_width, std::vector<edge> operands, Call call)
        : stage(op, element_count(extents) > 0 ? extents : dims{}, element_width, std::move(operands)),
          result_(extents), call_(std::move(call))
    {
        has_box_rule = false;
        inner_axis = innermost_axis(identity_map(shape));
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        needs.call(box, to);
        for (std::size_t input = 0; input < inputs.size(); ++input) needs.read(input, region(inputs[input].shape()));
    }

    /// Only a shape that depends on values can differ from the stage's.
    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        const auto target = [&](checker& running, const dims& found) {
            if (found != result_)
                running.fail(shape_mismatch, "the result now has shape {}, but had {} when the pipeline was built",
                             {found, result_});
            return element_count(found) > 0 ? boxes[0] : empty_at(boxes[0], found);
        };
        call(target, boxes.subspan(1), false);
    }

    void rehearse(const region& /*box*/, std::span<strided> boxes) const override
    {
        const auto target = [&](checker& /*running*/, const dims& found) {
            return element_count(found) > 0 ? boxes[0] : empty_at(boxes[0], found);
        };
        call(target, boxes.subspan(1), true);
    }

private:
    static strided empty_at(const strided& box, const dims& extents) noexcept
    {
        strided empty(box.origin, box.width);
        for (const index extent : extents) empty.axes.push_back({extent, 0});
        return empty;
    }

    void call(destination out, std::span<strided> operands, bool is_rehearsal) const
    {
        if constexpr (requires { call_(out, operands, is_rehearsal); }) call_(out, operands, is_rehearsal);
        else call_(out, operands);
    }

    dims result_;        ///< its shape
    mutable Call call_;  ///< it may hold a user's function whose call operator is not const
};

/// `X...` are as for `pipeline_from`.
template <class T, class... X, class Call>
pipeline_over<T, X...> piped_whole(checker& check, const dims& shape, std::vector<edge> inputs, Call call)
{
    check.shape(shape, width_of<T>);
    const edge made =
        added(check, new whole_stage<Call>(check.op(), shape, width_of<T>, std::move(inputs), std::move(call)));
    return pipeline_from<T, X...>(widened_to(check, made, shape));
}
}  // namespace weft::detail::inline WEFT_ISA
