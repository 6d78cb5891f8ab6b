// weft::map_tiles: a user's own operation. It is a stage like any other, and the eager call runs that at once.
#pragma once

#include <functional>

#include "weft/infer/tiles.hpp"
#include "weft/pipeline/elementwise.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// All that does not depend on the user's function and types.
template <class = on_demand>
class user_stage : public stage
{
public:
    user_stage(const std::string& label, tiling_rule rule, index element_width, std::vector<edge> operands)
        : stage("map_tiles", rule.shape, element_width, std::move(operands)), label_(label), rule_(std::move(rule))
    {
        if (!label_.empty()) name = label_.c_str();
        whole_axes = rule_.whole_axes;
        inner_axis = static_cast<index>(shape.size()) - 1;
        effort = kernel::tuning::resampling_effort;
    }

    /// The function's tiles count as its working memory, which keeps them in the cache, and gives threads some to
    /// share.
    void plan(const region& box, const place& to, box_needs& needs) const final
    {
        auto bytes = static_cast<double>(box.count() * width);
        needs.call(box, to);
        for (std::size_t i = 0; i < inputs.size(); ++i)
        {
            const region part = rule_.input_region(inputs[i].shape(), box);
            needs.read(i, part);
            auto own = static_cast<double>(inputs[i].width());
            for (std::size_t axis = 0; axis < part.size(); ++axis)
                if (inputs[i].map.steps[axis] != 0 || axis + 1 == part.size())
                    own *= static_cast<double>(part[axis].count);
            bytes += own;
        }
        needs.work_in(bytes);
    }

protected:
    /// Points a box at a copy whose last axis is contiguous, unless its own is. Broadcast rows are copied once.
    static kernel::scratch with_rows(strided& box)
    {
        if (box.rank() == 0 || box.count() == 0 || box.is_packed(box.rank() - 1)) return {};
        strided distinct = kernel::distinct_elements(box);
        distinct.axes.back() = box.axes.back();
        kernel::scratch memory(distinct.bytes());
        const strided copy = distinct.packed(memory.data(), box.width);
        kernel::copy(copy, distinct);
        box.origin = copy.origin;
        for (std::size_t axis = 0; axis < box.rank(); ++axis)
            box.axes[axis].stride = copy.axes[axis].extent > 1 ? copy.axes[axis].stride : 0;
        return memory;
    }

    static layout layout_in(const strided& box)
    {
        layout place;
        for (const auto [extent, stride] : box.axes) place.add_axis(extent, stride / box.width);
        return place;
    }

private:
    std::string label_;
    tiling_rule rule_;
};

template <class Fill, class Out, class... In>
class filling_stage final : public user_stage<>
{
public:
    filling_stage(Fill fill, const std::string& label, tiling_rule rule, std::vector<edge> operands)
        : user_stage<>(label, std::move(rule), width_of<Out>, std::move(operands)), fill_(std::move(fill))
    {
    }

    void run(const region& /*box*/, std::span<strided> boxes) const override
    {
        const auto staged = stage_inputs(boxes);

        // A plan could not foresee the function's scratch, and its calls are no part of a job that is being prepared.
        const scoped_value own_memory(kernel::lent_pile, nullptr);
        const scoped_value outside_any_job(current_watcher, nullptr);
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            std::invoke(fill_, tile_in<Out>(boxes[0]), tile_in<const In>(boxes[I + 1])...);
        }(std::index_sequence_for<In...>{});
    }

    void dry_run(const region& /*box*/, std::span<strided> boxes) const override { stage_inputs(boxes); }

private:
    static std::array<kernel::scratch, sizeof...(In)> stage_inputs(std::span<strided> boxes)
    {
        std::array<kernel::scratch, sizeof...(In)> memory;
        for (std::size_t i = 0; i < memory.size(); ++i) memory[i] = with_rows(boxes[i + 1]);
        return memory;
    }

    template <class T>
    static view<T> tile_in(const strided& box)
    {
        return {reinterpret_cast<T*>(box.origin), layout_in(box), nullptr};
    }

    Fill fill_;
};

/// Checks the inputs, and broadcasts them.
template <class = on_demand>
WEFT_NOINLINE tiling_rule match_tiles(checker& check, std::vector<edge>& operands, const tile_options& options)
{
    std::vector<dims> shapes;
    shapes.reserve(operands.size());
    for (const edge& operand : operands) shapes.push_back(operand.shape());
    refusal why;
    checker recording{check.op(), &why};
    tiling_rule rule = matched_tiles(recording, shapes, options);
    if (recording.failed())
        raise_error(error(why.kind(), check.op(),
                          options.name.empty() ? why.message() : why.message() + ", in " + options.name));
    for (edge& operand : operands)
    {
        const dims wide = rule.widened(operand.shape());
        check.shape(wide, operand.width());
        widen(operand, wide);
    }
    return rule;
}

template <class Out, class Fill, class... X>
edge filled_edge(checker& check, Fill&& fill, const tile_options& options, X&&... inputs)
{
    using function = std::decay_t<Fill>;
    constexpr bool is_callable = std::invocable<const function&, view<Out>, view<const element_of<X>>...>;
    static_assert(is_callable, "weft: map_tiles calls fill(weft::view<Out>, weft::view<const T>...), with a view for "
                               "each input, and perhaps from several threads, so it must not be mutable");
    std::vector<edge> operands;
    operands.reserve(sizeof...(X));
    (operands.push_back(detail::edge_of(check, std::forward<X>(inputs))), ...);
    tiling_rule rule = match_tiles(check, operands, options);
    if constexpr (is_callable)
    {
        static_assert(std::is_void_v<std::invoke_result_t<const function&, view<Out>, view<const element_of<X>>...>>,
                      "weft: the function of map_tiles writes to its first argument, and must return nothing");
        return added(check, new filling_stage<function, Out, element_of<X>...>(std::forward<Fill>(fill), options.name,
                                                                               std::move(rule), std::move(operands)));
    }
    else return {};
}

template <class Out, class Fill, class... X>
void run_map_tiles(destination out, Fill&& fill, const tile_options& options, const X&... inputs)
{
    checker check{"map_tiles"};
    const edge result = detail::filled_edge<Out>(check, std::forward<Fill>(fill), options, inputs...);
    run_pipeline(check, out(check, result.shape()), result);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// An operation of your own. `fill(out, in...)` is called on matching tiles of the result and the inputs, as views
/// whose last axis is contiguous, and must write all of `out`. It returns a pipeline if an input is one.
///
///     weft::map_tiles<float>(median_of_nine, {.window = {3, 3}}, image)
template <class Out, class Fill, tensor First, tensor... Others>
[[nodiscard]] auto map_tiles(Fill&& fill, const tile_options& options, First&& first, Others&&... others)
{
    if constexpr (detail::any_piped<First, Others...>)
    {
        detail::checker check{"map_tiles"};
        return detail::pipeline_from<Out, First, Others...>(detail::filled_edge<Out>(
            check, std::forward<Fill>(fill), options, std::forward<First>(first), std::forward<Others>(others)...));
    }
    else
        return detail::returned<Out>([&](detail::destination out) {
            detail::run_map_tiles<Out>(out, std::forward<Fill>(fill), options, first, others...);
        });
}

template <tensor Out, class Fill, tensor First, tensor... Others>
void map_tiles_into(Out&& out, Fill&& fill, const tile_options& options, const First& first, const Others&... others)
{
    detail::run_map_tiles<detail::element_of<Out>>(detail::into<Out>(out), std::forward<Fill>(fill), options, first,
                                                   others...);
}
}  // namespace weft::inline WEFT_ISA
