// The positions of the elements that are not zero.
#pragma once

#include "weft/infer/scan.hpp"
#include "weft/kernel/scan.hpp"
#include "weft/ops/counting.hpp"
#include "weft/ops/slice.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class T>
void run_nonzero(destination out, source_argument<T> x)
{
    static_assert(real<T> || complex<T>, "weft: nonzero needs bool, or numbers other than long double");
    checker check{"nonzero"};
    x.open(check, [&](const kernel::source& input) {
        const dims shape = shape_of(input.boxes[0]);
        if (element_count(shape) == 0) out(check, positions_shape(check, shape, 0));
        else if constexpr (real<T> || complex<T>)
            kernel::nonzero<kernel::plain<T>>(input, [&](index count, function_ref<void(const strided&)> write) {
                write_apart(out(check, positions_shape(check, shape, count)), input, write);
            });
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Shape [rank, count]: a column of coordinates for each element that is not zero, in row-major order. A
/// pipeline is counted at this call, and a run that finds another number is refused.
///
///     weft::nonzero(scores > 0.5F)
template <tensor X>
[[nodiscard]] auto nonzero(const X& x)
{
    using T = detail::element_of<X>;
    using position = std::conditional_t<tensor<X>, std::int64_t, X>;  // dependent, so that only a caller pays for it
    if constexpr (!detail::piped<X>) return detail::returned<position>(detail::run_nonzero<T>, x);
    else
    {
        detail::checker check{"nonzero"};
        const auto source = detail::pipeline_of(check, x);
        const dims shape =
            positions_shape(check, source.extents(), detail::count_now(check, xt::not_equal(source, T{})));
        const auto call = [](detail::destination out, std::span<kernel::strided> inputs, bool /*is_dry*/) {
            detail::run_nonzero<T>(out, detail::source_argument<T>(inputs[0]));
        };
        return detail::pipeline_from<position, X>(
            detail::whole_edge(check, shape, sizeof(position), {detail::edge_of(check, source)}, call));
    }
}

/// `out` may have more columns than the result. Returns the part that was filled.
template <tensor Out, tensor X>
auto nonzero_into(Out&& out, const X& x)
{
    static_assert(std::signed_integral<detail::element_of<Out>> && sizeof(detail::element_of<Out>) == 8,
                  "weft: the positions that nonzero gives are std::int64_t");
    detail::require_writable<Out>();
    auto filled = weft::as_view(std::forward<Out>(out));
    const auto front = [&](detail::checker& check, const dims& shape) {
        dims wanted = shape;
        if (filled.dimension() == 2) wanted[1] = detail::larger(shape[1], filled.extents()[1]);
        detail::into<decltype((filled))>(filled)(check, wanted);
        filled = weft::slice_axis(filled, 1, 0, shape[1]);
        return detail::output(check, filled);
    };
    detail::run_nonzero<detail::element_of<X>>(front, x);
    return filled;
}
}  // namespace weft::inline WEFT_ISA
