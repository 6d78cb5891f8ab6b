// The operations that look along a whole axis, or whose shape depends on values.
#pragma once

#include "weft/ops/compress.hpp"
#include "weft/ops/cumsum.hpp"
#include "weft/ops/nonzero.hpp"
#include "weft/ops/top_k.hpp"
#include "weft/pipeline/stages/pools.hpp"
#include "weft/pipeline/stages/reductions.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// How many of the flags are true now. This alone is computed while a pipeline is built, since a shape depends on it.
template <class Flags>
index count_now(checker& check, const Flags& flags)
{
    const auto total = piped_reduction<reduction::sum, index, bool>(check.op(), flags, drop_dims, drop_dims);
    index count = 0;
    run_pipeline(check, strided(&count, width_of<index>), pipeline_access::edge_in(total), {},
                 {.reads_examples = true});
    return count;
}

/// An operation on each line along an axis, which `call(destination, input)` makes on some whole lines.
template <class Call>
class line_stage final : public stage
{
public:
    line_stage(const char* op, const edge& x, const dims& extents, index element_width, std::size_t axis, Call call)
        : stage(op, extents, element_width, {x}), call_(std::move(call))
    {
        whole_axes = {axis};
        inner_axis = innermost_axis(identity_map(shape));
        has_box_rule = element_count(shape) == 0
                       || x.shape()[axis] <= kernel::tuning::pipeline_buffers / 4 / larger(x.width(), width);
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        region part = box;
        part[at(whole_axes[0])].count = inputs[0].shape()[at(whole_axes[0])];
        needs.call(box, to);
        needs.read(0, part);
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override { call_(boxes[0], boxes[1]); }

private:
    Call call_;
};

/// Some bytes of each element of its input. A stage with two results makes records, and is read by two of these.
template <class = on_demand>
class field_stage final : public stage
{
public:
    field_stage(const char* field, const edge& records, index offset, index element_width)
        : stage(field, records.shape(), element_width, {records}), offset_(offset)
    {
    }

    static strided field_of(strided records, index offset, index bytes) noexcept
    {
        records.origin += offset;
        records.width = bytes;
        return records;
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        kernel::copy(boxes[0], field_of(boxes[1], offset_, width));
    }

private:
    index offset_;
};

/// The destination of an eager call that a stage makes.
inline auto fixed_at(const strided& box) noexcept
{
    return [&box](checker& /*check*/, const dims& /*shape*/) { return box; };
}

/// Each record is an index and then a value.
template <class X, class T = element_of<X>>
indexed_over<X> piped_ranks(checker check, const X& given, index k, index axis, bool greatest)
{
    using field = field_stage<std::enable_if_t<sizeof(T) != 0, on_demand>>;
    constexpr index half = width_of<index>;
    const edge x = detail::edge_of(check, given);
    const dims shape = ranked_shape(check, x.shape(), k, axis);
    const auto call = [=](const strided& records, const strided& lines) {
        const strided indices = field::field_of(records, 0, half);
        const strided values = field::field_of(records, half, width_of<T>);
        detail::run_top_k<T>(fixed_at(values), fixed_at(indices), source_argument<T>(lines), k, axis, greatest);
    };
    const edge both = added(check, new line_stage(check.op(), x, shape, 2 * half, check.axis(axis, x.rank()), call));
    return {pipeline_from<T, X>(added(check, new field("values", both, half, width_of<T>))),
            pipeline_from<index, X>(added(check, new field("indices", both, 0, half)))};
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X>
[[nodiscard]] auto top_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::piped_ranks(detail::checker{"top_k"}, x, k, axis, true);
}

template <detail::piped X>
[[nodiscard]] auto bottom_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::piped_ranks(detail::checker{"bottom_k"}, x, k, axis, false);
}

template <detail::piped X>
[[nodiscard]] auto cumsum(const X& x, detail::integer axis, cumsum_options options = {})
{
    using T = detail::element_of<X>;
    detail::checker check{"cumsum"};
    const detail::edge source = detail::edge_of(check, x);
    const std::size_t along = check.axis(axis, source.rank());
    const auto call = [=](const kernel::strided& out, const kernel::strided& lines) {
        detail::run_cumsum<T>(detail::fixed_at(out), detail::source_argument<T>(lines), axis, options);
    };
    using total = detail::total_type<kernel::reduction::sum, void, X>;
    return detail::pipeline_from<total, X>(
        added(check, new detail::line_stage("cumsum", source, source.shape(), detail::width_of<total>, along, call)));
}

/// The elements are counted at this call, and a run that finds another number is refused.
template <detail::piped X>
[[nodiscard]] auto nonzero(const X& x)
{
    using T = detail::element_of<X>;
    detail::checker check{"nonzero"};
    const auto source = detail::pipeline_of(check, x);
    const dims shape = positions_shape(check, source.extents(), detail::count_now(check, xt::not_equal(source, T{})));
    const auto call = [](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_nonzero<T>(out, detail::source_argument<T>(inputs[0]));
    };
    return detail::piped_whole<std::int64_t, X>(check, shape, {detail::edge_of(check, source)}, call);
}

/// The condition is counted at this call, and a run that finds another number is refused.
template <tensor X, tensor Condition>
    requires detail::any_piped<X, Condition>
[[nodiscard]] auto compress(X&& x, Condition&& condition, std::optional<detail::integer> axis = {})
{
    static_cast<void>(detail::as_condition(condition));
    detail::checker check{"compress"};
    detail::edge source = detail::edge_of(check, std::forward<X>(x));
    const detail::edge flags = detail::edge_of(check, std::forward<Condition>(condition));

    // The flat kernel's own buffer depends on the condition, so a plan could not learn its size from zeros.
    if (!axis) source = detail::reshaped_edge(check, source, {detail::element_count(source.shape())});
    dims shape = source.shape();
    const detail::selection chosen = selection_of(check, shape, flags.shape(), axis.value_or(0));
    shape[chosen.axis] = detail::count_now(
        check, detail::pipeline_from<detail::element_of<Condition>>(narrowed(flags, 0, 0, chosen.length)));
    const auto call = [=](detail::destination out, std::span<kernel::strided> inputs) {
        detail::run_compress(out, detail::argument(inputs[0]), detail::argument(inputs[1]), axis);
    };
    return detail::piped_whole<detail::element_of<X>, X, Condition>(check, shape, {source, flags}, call);
}
}  // namespace weft::inline WEFT_ISA
