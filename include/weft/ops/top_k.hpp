// The greatest or least few elements along an axis, in order, and where they are.
#pragma once

#include "weft/infer/top_k.hpp"
#include "weft/kernel/rank.hpp"
#include "weft/ops/lines.hpp"
#include "weft/ops/with_indices.hpp"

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
struct ranking : on_lines
{
    static_assert(real<T>,
                  "weft: top_k and bottom_k need real elements other than long double; complex numbers have no order");
    using term = T;

    bool greatest;

    ranking(checker& check, const dims& x, index k, index along, bool is_top)
        : on_lines{ranked_shape(check, x, k, along), check.axis(along, x.size())}, greatest(is_top)
    {
    }

    void run(const region& /*box*/, const strided& values, const strided& indices, const kernel::source& x) const
    {
        if constexpr (real<T>) kernel::top_k<kernel::plain<T>>(values, indices, x, axis, greatest);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The `k` greatest elements along `axis`, greatest first and equal ones by rising index. NaN is above every number.
///
///     const auto [scores, tokens] = weft::top_k(logits, 50, -1);
template <tensor X>
[[nodiscard]] auto top_k(const X& x, detail::integer k, detail::integer axis)
{
    using T = detail::element_of<X>;
    return detail::apply_with_indices<detail::ranking<T>, ranked<T>>("top_k", x, k, axis, true);
}

template <tensor Values, tensor Indices, tensor X>
void top_k_into(Values&& values, Indices&& indices, const X& x, detail::integer k, detail::integer axis)
{
    detail::write_with_indices<detail::ranking<detail::element_of<X>>>(
        "top_k", std::forward<Values>(values), std::forward<Indices>(indices), x, k, axis, true);
}

/// The `k` least elements along `axis`, least first and equal ones by rising index. NaN comes last.
template <tensor X>
[[nodiscard]] auto bottom_k(const X& x, detail::integer k, detail::integer axis)
{
    using T = detail::element_of<X>;
    return detail::apply_with_indices<detail::ranking<T>, ranked<T>>("bottom_k", x, k, axis, false);
}

template <tensor Values, tensor Indices, tensor X>
void bottom_k_into(Values&& values, Indices&& indices, const X& x, detail::integer k, detail::integer axis)
{
    detail::write_with_indices<detail::ranking<detail::element_of<X>>>(
        "bottom_k", std::forward<Values>(values), std::forward<Indices>(indices), x, k, axis, false);
}
}  // namespace weft::inline WEFT_ISA
