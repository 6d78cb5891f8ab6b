// Putting pooled maxima back where they came from.
#pragma once

#include "weft/expr/as_view.hpp"
#include "weft/infer/pool.hpp"
#include "weft/ops/index_argument.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Whether a coordinate is one of the taps of a window.
constexpr bool is_tap(const window_axis& axis, index window, index coordinate) noexcept
{
    const index offset = coordinate - axis.start(window);
    return offset >= 0 && offset < axis.span() && (axis.dilation == 1 || offset % axis.dilation == 0);
}

/// Refuses an index that its own window does not hold, in a pool of `shape`. No pool of that shape gives one.
WEFT_NOINLINE inline void check_windows(checker& check, const strided& indices, kernel::index_reader read,
                                        const dims& shape, const pool_options& options)
{
    const window_geometry windows = pooled(check, shape, options).windows;
    const dims steps = index_strides(shape, options.storage_order);
    const std::size_t last = shape.size() - 1;
    dims at_window = dims::filled(shape.size(), 0);
    const auto is_inside = [&](index found) {
        const index plane = at_window[0] * steps[0] + at_window[1] * steps[1];
        if (found < plane || found >= plane + steps[1]) return false;
        index rest = found - plane;
        for (std::size_t i = 2; i <= last; ++i)
        {
            const std::size_t axis = options.storage_order == 1 ? last + 2 - i : i;
            const index coordinate = i == last ? rest : rest / steps[axis];
            if (!is_tap(windows[axis - 2], at_window[axis], coordinate)) return false;
            rest -= coordinate * steps[axis];
        }
        return true;
    };

    index buffer[64];
    for (index done = 0, total = indices.count(); done < total;)
    {
        const std::byte* first = indices.origin;
        for (std::size_t axis = 0; axis <= last; ++axis) first += at_window[axis] * indices.axes[axis].stride;
        const index count = smaller(std::ssize(buffer), indices.axes[last].extent - at_window[last]);
        for (const index found : std::span(read(buffer, first, indices.axes[last].stride, count), at(count)))
        {
            if (found != -1 && !is_inside(found))
                check.fail(index_out_of_range,
                           "index {} at {} is outside its own window in an output of the default shape {}; pass the "
                           "shape of the pool's input as output_shape",
                           {found, at_window, shape});
            ++at_window[last];
        }
        done += count;
        for (std::size_t axis = last; axis > 0 && at_window[axis] == indices.axes[axis].extent; ++at_window[--axis])
            at_window[axis] = 0;
    }
}

WEFT_NOINLINE inline void run_max_unpool(destination out, argument given_values, const index_argument& given,
                                         const pool_options& options, const dims& output_shape)
{
    checker check{"max_unpool"};
    input values(check, given_values);
    input indices(check, given);
    const dims shape = unpooled(check, values.shape(), indices.shape(), options, output_shape);
    const index last = element_count(shape) - 1;
    const kernel::index_survey found = kernel::survey(indices.box(), given.read, -1, last, last);
    if (given.is_floating && found.offender == kernel::not_a_number) refuse_nan(check);
    if (output_shape.empty()) check_windows(check, indices.box(), given.read, shape, options);
    if (found.has_offender)
        check.fail(index_out_of_range, "index {} is outside an output of shape {}", {found.offender, shape});
    strided target = out(check, shape);
    if (options.storage_order == 1) std::reverse(target.axes.begin() + 2, target.axes.end());
    write_apart(target, {&values, &indices}, [&](const strided& to) {
        kernel::place_on_zeros(to, values.box(), indices.box(), {given.read, bounds::drop, false, found.all_plain});
    });
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Zeros of `output_shape`, by default `infer::pool_input_shape`, with each of `values` at its index. Index -1 is
/// skipped. Without `output_shape`, each other index must lie in its own window.
template <tensor X>
[[nodiscard]] xt::xarray<detail::element_of<X>> max_unpool(const X& values, detail::index_argument indices,
                                                           const pool_options& options, const dims& output_shape = {})
{
    return detail::returned<detail::element_of<X>>(detail::run_max_unpool, values, indices, options, output_shape);
}

template <tensor Out, tensor X>
void max_unpool_into(Out&& out, const X& values, detail::index_argument indices, const pool_options& options,
                     const dims& output_shape = {})
{
    detail::require_same_elements<Out, X>();
    detail::run_max_unpool(detail::into<Out>(out), values, indices, options, output_shape);
}
}  // namespace weft::inline WEFT_ISA
