// ONNX's pools, over [N, C, spatial...] with any strides.
#pragma once

#include "weft/infer/pool.hpp"
#include "weft/kernel/pool.hpp"
#include "weft/ops/element_types.hpp"
#include "weft/ops/with_indices.hpp"

namespace weft
{
/// What `max_pool_with_indices` returns.
template <class T>
struct maxima
{
    xt::xarray<T> values;
    detail::array_of<std::int64_t, T> indices;  ///< -1 for a window without elements
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
struct on_windows
{
    pooling pool;

    on_windows(checker& check, const dims& x, const pool_options& options) : pool(pooled(check, x, options)) {}

    const dims& shape() const noexcept { return pool.shape; }

    /// Boxes at an edge differ from the others in their padding.
    void plan(const region& box, const place& to, box_needs& needs) const
    {
        needs.call(box, to);
        needs.read(0, pooled_part(pool.windows, box));
        for (const window_axis& axis : windows_of(box)) needs.tell_apart(axis.before), needs.tell_apart(axis.after);
    }

    bool can_bind(const region& box, index /*width*/) const { return pooled_part(pool.windows, box).count() > 0; }

    void configure(stage& self) const
    {
        self.is_regular = self.may_decline = true;
        self.prefetches_like = 1;
        self.inner_axis = innermost_axis(self.inputs[0].map);
        for (const window_axis& axis : pool.windows)
            self.effort += static_cast<double>(smaller(axis.kernel, axis.extent));
    }

    window_geometry windows_of(const region& box) const noexcept
    {
        window_geometry part = pool.windows;
        for (std::size_t axis = 2; axis < box.size(); ++axis) part[axis - 2] = part[axis - 2].part(box[axis]);
        return part;
    }
};

template <class T, kernel::extreme Which>
struct extreme_pooling : on_windows
{
    using on_windows::on_windows;

    void run(const region& box, const strided& to, const strided& from) const
    {
        // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
        if constexpr (require_order<T>()) kernel::extreme_pool<kernel::plain<T>, Which>(to, from, windows_of(box));
    }

    kernel::bound_kernel bind(const region& box, const strided& to, const strided& from,
                              kernel::state_memory memory) const
    {
        if constexpr (real<T>)
            // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
            return kernel::bind_extreme_pool<kernel::plain<T>, Which>(to, from, windows_of(box), memory);
        else return {};
    }
};

template <class T>
struct average_pooling : on_windows
{
    bool counts_padding;

    average_pooling(checker& check, const dims& x, const pool_options& options)
        : on_windows(check, x, options), counts_padding(options.count_include_pad)
    {
    }

    void run(const region& box, const strided& to, const strided& from) const
    {
        if constexpr (require_fractions<T>()) kernel::average_pool<T>(to, from, windows_of(box), counts_padding);
    }

    kernel::bound_kernel bind(const region& box, const strided& to, const strided& from,
                              kernel::state_memory memory) const
    {
        if constexpr (floating<T>)
            return kernel::bind_average_pool<T>(to, from, windows_of(box), counts_padding, memory);
        else return {};
    }
};

template <class T>
struct locating_maxima : on_windows
{
    dims steps;  ///< of an index, along each axis

    locating_maxima(checker& check, const dims& x, const pool_options& options)
        : on_windows(check, x, options), steps(index_strides(x, options.storage_order))
    {
    }

    void run(const region& box, const strided& values, const strided& indices, const strided& from) const
    {
        if (box.empty()) find(values, indices, from, pool.windows, steps);
        else run_tile(box, values, indices, from);
    }

private:
    static void find(const strided& values, const strided& indices, const strided& from, const window_geometry& windows,
                     const dims& own)
    {
        if constexpr (require_order<T>())
            kernel::max_pool_with_indices<kernel::plain<T>>(values, indices, from, windows, own);
    }

    /// The kernel counts from the corner of its box, as if the planes of that followed each other. So each entry of a
    /// tile's batch has a number added to every index but -1. An eager call is spared this function's stack.
    WEFT_NOINLINE void run_tile(const region& box, const strided& values, const strided& indices,
                                const strided& from) const
    {
        const kernel::scratch memory(indices.bytes());
        const strided packed = indices.packed(memory.data(), indices.width);
        dims own = steps;
        own[0] = box[1].count * steps[1];
        find(values, packed, from, windows_of(box), own);
        index corner = 0;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            corner += (axis < 2 ? box[axis] : pool.windows[axis - 2].reach(box[axis])).first * steps[axis];
        const index count = indices.count() / box[0].count;
        auto* entry = reinterpret_cast<index*>(memory.data());
        for (index i = 0; i < box[0].count; ++i, entry += count, corner += steps[0] - own[0])
            kernel::generate<kernel::lanes_of<index>>(entry, count,
                                                      [=](index j) { return entry[j] + (~(entry[j] >> 63) & corner); });
        kernel::copy(indices, packed);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The greatest element of each window. NaN propagates.
///
///     weft::max_pool(x, {.kernel_shape = {3, 3}, .strides = {2, 2}, .pads = {1, 1, 1, 1}})
template <tensor X>
[[nodiscard]] auto max_pool(const X& x, const pool_options& options)
{
    return detail::apply<detail::extreme_pooling<detail::element_of<X>, kernel::extreme::greatest>>(
        "max_pool", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void max_pool_into(Out&& out, const X& x, const pool_options& options)
{
    detail::apply<detail::extreme_pooling<detail::element_of<X>, kernel::extreme::greatest>>(
        "max_pool", std::forward<Out>(out), x)(options);
}

/// The least element of each window, which is an erosion. NaN propagates.
template <tensor X>
[[nodiscard]] auto min_pool(const X& x, const pool_options& options)
{
    return detail::apply<detail::extreme_pooling<detail::element_of<X>, kernel::extreme::least>>(
        "min_pool", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void min_pool_into(Out&& out, const X& x, const pool_options& options)
{
    detail::apply<detail::extreme_pooling<detail::element_of<X>, kernel::extreme::least>>(
        "min_pool", std::forward<Out>(out), x)(options);
}

/// The mean of each window. 16-bit floats are summed in float and rounded once.
template <tensor X>
[[nodiscard]] auto average_pool(const X& x, const pool_options& options)
{
    return detail::apply<detail::average_pooling<detail::element_of<X>>>("average_pool", detail::to_result, x)(options);
}

template <tensor Out, tensor X>
void average_pool_into(Out&& out, const X& x, const pool_options& options)
{
    detail::apply<detail::average_pooling<detail::element_of<X>>>("average_pool", std::forward<Out>(out), x)(options);
}

/// The greatest element of each window, and its offset in `x` counted in row-major order. Ties go to the first.
template <tensor X>
[[nodiscard]] auto max_pool_with_indices(const X& x, const pool_options& options)
{
    using T = detail::element_of<X>;
    return detail::apply_with_indices<detail::locating_maxima<T>, maxima<T>>("max_pool_with_indices", x, options);
}

template <tensor Values, tensor Indices, tensor X>
void max_pool_with_indices_into(Values&& values, Indices&& indices, const X& x, const pool_options& options)
{
    detail::write_with_indices<detail::locating_maxima<detail::element_of<X>>>(
        "max_pool_with_indices", std::forward<Values>(values), std::forward<Indices>(indices), x, options);
}
}  // namespace weft::inline WEFT_ISA
