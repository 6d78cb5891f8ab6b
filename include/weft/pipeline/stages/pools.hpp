// The pools as stages, and im2col as a view of sliding windows.
#pragma once

#include "weft/ops/patches.hpp"
#include "weft/ops/pool.hpp"
#include "weft/ops/reduce.hpp"
#include "weft/pipeline/stages/pad.hpp"

namespace weft
{
/// What `max_pool_with_indices`, `top_k` and `bottom_k` return for a pipeline.
template <class T, class Borrows = void>
struct indexed_pipelines
{
    pipeline<T, Borrows> values;
    pipeline<std::int64_t, Borrows> indices;
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
template <class X>
using indexed_over = indexed_pipelines<element_of<X>, borrows_mark<X>>;

/// `Kernel` is called as `pool(to, from, windows, first)`, where `first(axis)` is where `from` begins in the whole
/// input. The inputs are the tensor, and what a window without elements gives.
template <class Kernel>
class pooling_stage final : public stage
{
public:
    pooling_stage(const char* op, const edge& x, const edge& if_empty, const pooling& whole, Kernel pool)
        : stage(op, whole.shape, if_empty.width(), {x, if_empty}), windows_(whole.windows), pool_(std::move(pool))
    {
        inner_axis = innermost_axis(x.map);
        for (const window_axis& axis : windows_) effort += static_cast<double>(smaller(axis.kernel, axis.extent));
    }

    void plan(const region& box, const place& to, box_needs& needs) const override
    {
        const region part = pooled_part(windows_, box);
        if (part.count() == 0) return needs.hand_on(1, box, to);
        needs.call(box, to);
        needs.read(0, part);
    }

    void run(const region& box, std::span<strided> boxes) const override
    {
        window_geometry part;
        for (std::size_t i = 0; i < windows_.size(); ++i) part.push_back(windows_[i].part(box[i + 2]));
        pool_(boxes[0], boxes[1], part,
              [&](std::size_t axis) { return axis < 2 ? box[axis].first : windows_[axis - 2].reach(box[axis]).first; });
    }

private:
    window_geometry windows_;
    Kernel pool_;
};

template <class Result, class Kernel>
pipeline<Result> piped_pool(checker& check, const edge& x, const pool_options& options, Result if_empty, Kernel pool)
{
    const pooling whole = pooled(check, x.shape(), options);
    const edge value = constant_edge(if_empty, whole.shape);
    return pipeline_from<Result>(added(check, new pooling_stage<Kernel>(check.op(), x, value, whole, std::move(pool))));
}

template <class T>
pipeline<T> piped_max_pool(checker& check, const edge& x, const pool_options& options)
{
    const auto pool = [](const strided& to, const strided& from, const window_geometry& windows,
                         const auto& /*first*/) { kernel::max_pool<kernel::plain<T>>(to, from, windows); };
    if constexpr (require_order<T>())
        return detail::piped_pool(check, x, options, of_nothing<reduction::amax, T>(), pool);
    else return {};
}

/// The kernel counts from the corner of its box, as if the planes of that followed each other. So each entry of the
/// batch has a number added to every index but -1.
template <class T>
pipeline<std::conditional_t<real<T>, index, T>> piped_pool_indices(checker& check, const edge& x,
                                                                   const pool_options& options)
{
    const auto pool = [steps = index_strides(x.shape(), options.storage_order)](
                          const strided& to, const strided& from, const window_geometry& windows, const auto& first) {
        const kernel::scratch memory(kernel::room_for<index>(to.count()) + to.count() * width_of<T>);
        std::byte* values = memory.data();
        auto* const indices = kernel::carve<index>(values, to.count());
        dims own = steps;
        own[0] = from.axes[1].extent * steps[1];
        kernel::max_pool_with_indices<kernel::plain<T>>(to.packed(values, width_of<T>), to.packed(indices, to.width),
                                                        from, windows, own);
        index corner = 0;
        for (std::size_t axis = 0; axis < steps.size(); ++axis) corner += first(axis) * steps[axis];
        const index count = to.count() / to.axes[0].extent;
        for (index* entry = indices; entry != indices + to.count(); entry += count, corner += steps[0] - own[0])
            kernel::generate<kernel::lanes_of<index>>(entry, count,
                                                      [=](index i) { return entry[i] + (~(entry[i] >> 63) & corner); });
        kernel::copy(to, to.packed(indices, to.width));
    };
    return detail::piped_pool(check, x, options, index{-1}, pool);
}

template <class = on_demand>
WEFT_NOINLINE edge unfolded_edge(checker& check, edge x, const patch_options& options, const edge& zero)
{
    const patching patches = patches_of(check, x.shape(), options);
    if (element_count(patches.columns) == 0) return empty_edge(check, x, patches.columns, x.width());
    check.shape(patches.columns, x.width());
    pad_options borders{{0, 0}, {0, 0}};
    for (const window_axis& axis : patches.windows)
    {
        borders.low.push_back(axis.before);
        borders.high.push_back(axis.after);
    }
    if (borders.low != dims::filled(x.rank(), 0) || borders.high != borders.low)
        x = padded_edge(check, x, borders, zero);

    // [N, C, taps..., blocks...], without the axes of extent 1.
    const auto windows = [&](const layout& image) {
        layout all;
        const auto add = [&](index extent, std::size_t axis, index step) {
            if (extent > 1) all.add_axis(extent, step * image.strides[axis]);
        };
        for (std::size_t axis = 0; axis < 2; ++axis) add(image.shape[axis], axis, 1);
        for (std::size_t i = 0; i < patches.windows.size(); ++i)
            add(patches.windows[i].kernel, i + 2, patches.windows[i].dilation);
        for (std::size_t i = 0; i < patches.windows.size(); ++i)
            add(patches.windows[i].outputs, i + 2, patches.windows[i].stride);
        return all;
    };
    return reshaped_edge(check, viewed_by(x, windows), patches.columns);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
template <detail::piped X>
[[nodiscard]] detail::pipeline_over<detail::element_of<X>, X> max_pool(const X& x, const pool_options& options)
{
    detail::checker check{"max_pool"};
    return detail::piped_max_pool<detail::element_of<X>>(check, detail::edge_of(check, x), options);
}

template <detail::piped X>
[[nodiscard]] detail::indexed_over<X> max_pool_with_indices(const X& x, const pool_options& options)
{
    using T = detail::element_of<X>;
    detail::checker check{"max_pool_with_indices"};
    const detail::edge source = detail::edge_of(check, x);
    if constexpr (!detail::require_order<T>()) return {};
    else
        return {detail::piped_max_pool<T>(check, source, options),
                detail::piped_pool_indices<T>(check, source, options)};
}

template <detail::piped X>
[[nodiscard]] detail::pipeline_over<detail::element_of<X>, X> average_pool(const X& x, const pool_options& options)
{
    using T = detail::element_of<X>;
    const auto pool = [counts_padding =
                           options.count_include_pad](const kernel::strided& to, const kernel::strided& from,
                                                      const kernel::window_geometry& windows, const auto& /*first*/) {
        if constexpr (detail::require_fractions<T>()) kernel::average_pool<T>(to, from, windows, counts_padding);
    };
    detail::checker check{"average_pool"};
    return detail::piped_pool(check, detail::edge_of(check, x), options, T{}, pool);
}

template <detail::piped X>
[[nodiscard]] auto im2col(const X& x, const patch_options& options)
{
    using T = detail::element_of<X>;
    return detail::staged<T>("im2col", x, detail::unfolded_edge<>, options,
                             detail::constant_edge(detail::all_zero<T>()));
}

WEFT_PIPED_INTO(max_pool, (const pool_options& options), (options))
WEFT_PIPED_INTO(average_pool, (const pool_options& options), (options))
WEFT_PIPED_INTO(im2col, (const patch_options& options), (options))
}  // namespace weft::inline WEFT_ISA
