// The greatest or least few elements along an axis, in order, and where they are.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/source.hpp"
#include "weft/infer/top_k.hpp"
#include "weft/kernel/rank.hpp"

namespace weft
{
/// What `top_k` and `bottom_k` return.
template <class T>
struct ranked
{
    xt::xarray<T> values;
    detail::array_of<std::int64_t, T> indices;  ///< along the axis
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
template <class T>
void run_top_k(destination values_out, destination indices_out, source_argument<T> x, index k, index axis,
               bool greatest)
{
    static_assert(real<T>,
                  "weft: top_k and bottom_k need real elements other than long double; complex numbers have no order");
    checker check{greatest ? "top_k" : "bottom_k"};
    x.open(check, [&](const kernel::source& input) {
        const dims shape = ranked_shape(check, shape_of(input.boxes[0]), k, axis);
        check.shape(shape, width_of<index>);
        const strided values = values_out(check, shape);
        const strided indices = indices_out(check, shape);
        if (values.count() == 0) return;
        if (kernel::share_memory(values, indices))
            check.fail(invalid_argument, "the two destinations, of shape {}, overlap", {shape});
        if constexpr (real<T>)
            write_apart(values, input, [&](const strided& to_values) {
                write_apart(indices, input, [&](const strided& to_indices) {
                    kernel::top_k<kernel::plain<T>>(to_values, to_indices, input, check.axis(axis, shape.size()),
                                                    greatest);
                });
            });
    });
}

template <class T>
ranked<T> returned_top_k(source_argument<T> x, index k, index axis, bool greatest)
{
    std::optional<xt::xarray<T>> values;
    std::optional<decltype(ranked<T>::indices)> indices;
    detail::run_top_k<T>(detail::fresh(values), detail::fresh(indices), x, k, axis, greatest);
    return {std::move(*values), std::move(*indices)};
}

template <class Values, class Indices, class X>
void written_top_k(Values&& values, Indices&& indices, const X& x, index k, index axis, bool greatest)
{
    require_same_elements<Values, X>();
    static_assert(std::signed_integral<element_of<Indices>> && sizeof(element_of<Indices>) == 8,
                  "weft: the indices of top_k and bottom_k are std::int64_t");
    detail::run_top_k<element_of<X>>(detail::into<Values>(values), detail::into<Indices>(indices), x, k, axis,
                                     greatest);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The `k` greatest elements along `axis`, greatest first and equal ones by rising index. NaN is above every number.
///
///     const auto [scores, tokens] = weft::top_k(logits, 50, -1);
template <tensor X>
[[nodiscard]] ranked<detail::element_of<X>> top_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::returned_top_k<detail::element_of<X>>(x, k, axis, true);
}

template <tensor Values, tensor Indices, tensor X>
void top_k_into(Values&& values, Indices&& indices, const X& x, detail::integer k, detail::integer axis)
{
    detail::written_top_k(std::forward<Values>(values), std::forward<Indices>(indices), x, k, axis, true);
}

/// The `k` least elements along `axis`, least first and equal ones by rising index. NaN comes last.
template <tensor X>
[[nodiscard]] ranked<detail::element_of<X>> bottom_k(const X& x, detail::integer k, detail::integer axis)
{
    return detail::returned_top_k<detail::element_of<X>>(x, k, axis, false);
}

template <tensor Values, tensor Indices, tensor X>
void bottom_k_into(Values&& values, Indices&& indices, const X& x, detail::integer k, detail::integer axis)
{
    detail::written_top_k(std::forward<Values>(values), std::forward<Indices>(indices), x, k, axis, false);
}
}  // namespace weft::inline WEFT_ISA
