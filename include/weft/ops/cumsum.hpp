// Running sums and products along an axis.
#pragma once

#include "weft/infer/reduce.hpp"
#include "weft/infer/scan.hpp"
#include "weft/kernel/scan.hpp"
#include "weft/ops/lines.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T, bool Multiplies>
struct scanning : on_lines
{
    static_assert(real<T> || complex<T>, "weft: cumsum and cumprod need bool, or numbers other than long double");
    using term = T;
    using result = sum_type<T>;
    static constexpr bool keeps_step = true;

    cumsum_options options;

    scanning(checker& check, const dims& x, index along, cumsum_options given)
        : on_lines{x, check.axis(along, x.size())}, options(given)
    {
    }

    void run(const region& /*box*/, const strided& to, const kernel::source& x) const
    {
        if constexpr (Multiplies && kernel::numeric<T>) kernel::cumprod<kernel::plain<T>>(to, x, axis, options);
        else if constexpr (kernel::numeric<T>) kernel::cumsum<kernel::plain<T>>(to, x, axis, options);
    }
};

template <bool Multiplies, class Out, class X>
auto scan(const char* name, Out&& out, const X& x, index axis, cumsum_options options)
{
    if constexpr (tensor<Out>)
        static_assert(
            std::same_as<kernel::plain<element_of<Out>>, sum_type<element_of<X>>>,
            "weft: cumsum gives std::int64_t for bool and signed integers, std::uint64_t for unsigned ones, and "
            "otherwise the input's element type; and so does cumprod");
    return detail::apply<scanning<element_of<X>, Multiplies>>(name, std::forward<Out>(out), x)(axis, options);
}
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
    return detail::scan<false>("cumsum", detail::to_result, x, axis, options);
}

template <tensor Out, tensor X>
void cumsum_into(Out&& out, const X& x, detail::integer axis, cumsum_options options = {})
{
    detail::scan<false>("cumsum", std::forward<Out>(out), x, axis, options);
}

/// The product of each element and those before it, with the types and options of `cumsum`.
template <tensor X>
[[nodiscard]] auto cumprod(const X& x, detail::integer axis, cumsum_options options = {})
{
    return detail::scan<true>("cumprod", detail::to_result, x, axis, options);
}

template <tensor Out, tensor X>
void cumprod_into(Out&& out, const X& x, detail::integer axis, cumsum_options options = {})
{
    detail::scan<true>("cumprod", std::forward<Out>(out), x, axis, options);
}
}  // namespace weft::inline WEFT_ISA
