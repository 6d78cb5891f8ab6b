// Running sums along an axis.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/expr/source.hpp"
#include "weft/infer/reduce.hpp"
#include "weft/infer/scan.hpp"
#include "weft/kernel/scan.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Whether `target` overlaps the input only element for element.
inline bool overlaps_only_in_step(const strided& target, const kernel::source& input) noexcept
{
    for (const strided& box : input.boxes)
        if (kernel::may_overlap(target, box) && kernel::order_between(target, box) != kernel::safe_order::any)
            return false;
    return true;
}

template <class T>
void run_cumsum(destination out, source_argument<T> x, index given_axis, cumsum_options options)
{
    static_assert(real<T> || complex<T>, "weft: cumsum needs bool, or numbers other than long double");
    checker check{"cumsum"};
    x.open(check, [&](const kernel::source& input) {
        const std::size_t axis = check.axis(given_axis, input.boxes[0].rank());
        const strided target = out(check, shape_of(input.boxes[0]));
        if (target.count() == 0) return;
        if constexpr (real<T> || complex<T>)
        {
            const auto write = [&](const strided& to) { kernel::cumsum<kernel::plain<T>>(to, input, axis, options); };
            if (overlaps_only_in_step(target, input)) write(target);
            else write_buffered(target, write, false);
        }
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The sum of each element and those before it along `axis`. Integers are summed in 64 bits, and 16-bit floats in
/// float.
///
///     weft::cumsum(xt::xarray<int>{1, 2, 3}, 0, {.exclusive = true})   // {0, 1, 3}
template <tensor X>
[[nodiscard]] xt::xarray<detail::sum_type<detail::element_of<X>>> cumsum(const X& x, detail::integer axis,
                                                                         cumsum_options options = {})
{
    using element = detail::element_of<X>;
    return detail::returned<detail::sum_type<element>>(detail::run_cumsum<element>, x, axis, options);
}

template <tensor Out, tensor X>
void cumsum_into(Out&& out, const X& x, detail::integer axis, cumsum_options options = {})
{
    using element = detail::element_of<X>;
    static_assert(std::same_as<kernel::plain<detail::element_of<Out>>, detail::sum_type<element>>,
                  "weft: cumsum gives std::int64_t for bool and signed integers, std::uint64_t for unsigned ones, and "
                  "otherwise the input's element type");
    detail::run_cumsum<element>(detail::into<Out>(out), x, axis, options);
}
}  // namespace weft::inline WEFT_ISA
