// Running sums along an axis.
#pragma once

#include "weft/infer/reduce.hpp"
#include "weft/infer/scan.hpp"
#include "weft/kernel/scan.hpp"
#include "weft/ops/lines.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T>
struct running_sum : on_lines
{
    static_assert(real<T> || complex<T>, "weft: cumsum needs bool, or numbers other than long double");
    using term = T;
    using result = sum_type<T>;
    static constexpr bool keeps_step = true;

    cumsum_options options;

    running_sum(checker& check, const dims& x, index along, cumsum_options given)
        : on_lines{x, check.axis(along, x.size())}, options(given)
    {
    }

    void run(const region& /*box*/, const strided& to, const kernel::source& x) const
    {
        if constexpr (real<T> || complex<T>) kernel::cumsum<kernel::plain<T>>(to, x, axis, options);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The sum of each element and those before it along `axis`. Integers are summed in 64 bits, and 16-bit floats in
/// float.
///
///     weft::cumsum(xt::xarray<int>{1, 2, 3}, 0, {.exclusive = true})   // {0, 1, 3}
template <tensor X>
[[nodiscard]] auto cumsum(const X& x, detail::integer axis, cumsum_options options = {})
{
    return detail::apply<detail::running_sum<detail::element_of<X>>>("cumsum", detail::to_result, x)(axis, options);
}

template <tensor Out, tensor X>
void cumsum_into(Out&& out, const X& x, detail::integer axis, cumsum_options options = {})
{
    static_assert(std::same_as<kernel::plain<detail::element_of<Out>>, detail::sum_type<detail::element_of<X>>>,
                  "weft: cumsum gives std::int64_t for bool and signed integers, std::uint64_t for unsigned ones, and "
                  "otherwise the input's element type");
    detail::apply<detail::running_sum<detail::element_of<X>>>("cumsum", std::forward<Out>(out), x)(axis, options);
}
}  // namespace weft::inline WEFT_ISA
