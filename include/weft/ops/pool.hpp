// ONNX's pools, over [N, C, spatial...] with any strides.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"
#include "weft/infer/pool.hpp"
#include "weft/kernel/pool.hpp"
#include "weft/ops/element_types.hpp"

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
template <class T>
void run_max_pool(destination out, argument x, const pool_options& options)
{
    checker check{"max_pool"};
    input source(check, x);
    const pooling pool = pooled(check, source.shape(), options);
    if constexpr (require_order<T>())
        write_apart(out(check, pool.shape), {&source},
                    [&](const strided& to) { kernel::max_pool<kernel::plain<T>>(to, source.box(), pool.windows); });
}

template <class T>
void run_max_pool_with_indices(destination values_out, destination indices_out, argument x, const pool_options& options)
{
    checker check{"max_pool_with_indices"};
    input source(check, x);
    const pooling pool = pooled(check, source.shape(), options);
    check.shape(pool.shape, width_of<index>);
    const strided values = values_out(check, pool.shape);
    const strided indices = indices_out(check, pool.shape);
    if (values.count() == 0) return;
    if (kernel::share_memory(values, indices))
        check.fail(invalid_argument, "the two destinations, of shape {}, overlap", {pool.shape});
    const dims steps = index_strides(source.shape(), options.storage_order);
    if constexpr (require_order<T>())
        write_apart(values, {&source}, [&](const strided& to_values) {
            write_apart(indices, {&source}, [&](const strided& to_indices) {
                kernel::max_pool_with_indices<kernel::plain<T>>(to_values, to_indices, source.box(), pool.windows,
                                                                steps);
            });
        });
}

template <class T>
void run_average_pool(destination out, argument x, const pool_options& options)
{
    checker check{"average_pool"};
    input source(check, x);
    const pooling pool = pooled(check, source.shape(), options);
    if constexpr (require_fractions<T>())
        write_apart(out(check, pool.shape), {&source}, [&](const strided& to) {
            kernel::average_pool<T>(to, source.box(), pool.windows, options.count_include_pad);
        });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The greatest element of each window. NaN propagates.
///
///     weft::max_pool(x, {.kernel_shape = {3, 3}, .strides = {2, 2}, .pads = {1, 1, 1, 1}})
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> max_pool(const X& x, const pool_options& options)
{
    return detail::returned<detail::element_of<X>>(detail::run_max_pool<detail::element_of<X>>, x, options);
}

template <tensor Out, tensor X>
void max_pool_into(Out&& out, const X& x, const pool_options& options)
{
    detail::require_same_elements<Out, X>();
    detail::run_max_pool<detail::element_of<X>>(detail::into<Out>(out), x, options);
}

/// The mean of each window. 16-bit floats are summed in float and rounded once.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> average_pool(const X& x, const pool_options& options)
{
    return detail::returned<detail::element_of<X>>(detail::run_average_pool<detail::element_of<X>>, x, options);
}

template <tensor Out, tensor X>
void average_pool_into(Out&& out, const X& x, const pool_options& options)
{
    detail::require_same_elements<Out, X>();
    detail::run_average_pool<detail::element_of<X>>(detail::into<Out>(out), x, options);
}

/// The greatest element of each window, and its offset in `x` counted in row-major order. Ties go to the first.
template <tensor X>
[[nodiscard]] maxima<detail::element_of<X>> max_pool_with_indices(const X& x, const pool_options& options)
{
    std::optional<xt::xarray<detail::element_of<X>>> values;
    std::optional<decltype(maxima<detail::element_of<X>>::indices)> indices;
    detail::run_max_pool_with_indices<detail::element_of<X>>(detail::fresh(values), detail::fresh(indices), x, options);
    return {std::move(*values), std::move(*indices)};
}

template <tensor Values, tensor Indices, tensor X>
void max_pool_with_indices_into(Values&& values, Indices&& indices, const X& x, const pool_options& options)
{
    detail::require_same_elements<Values, X>();
    static_assert(std::signed_integral<detail::element_of<Indices>> && sizeof(detail::element_of<Indices>) == 8,
                  "weft: a pool's indices are std::int64_t");
    detail::run_max_pool_with_indices<detail::element_of<X>>(detail::into<Values>(values),
                                                             detail::into<Indices>(indices), x, options);
}
}  // namespace weft::inline WEFT_ISA
