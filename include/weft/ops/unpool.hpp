// Putting pooled maxima back where they came from.
#pragma once

#include "weft/infer/pool.hpp"
#include "weft/ops/indices.hpp"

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

struct unpooling
{
    dims extents;
    const pool_options* options;
    std::shared_ptr<const void> kept;  ///< in a stage, the options
    bool has_default_shape;
    index_kind kind;
    bool all_plain = false;

    unpooling(checker& check, const dims& values, const dims& indices, const pool_options& given,
              const dims& output_shape, index_kind how)
        : extents(unpooled(check, values, indices, given, output_shape)), options(&given),
          has_default_shape(output_shape.empty()), kind(how)
    {
    }

    const dims& shape() const noexcept { return extents; }

    template <class Stage, class Options = pool_options>
    void configure(Stage& self)
    {
        self.inner_axis = last_long_axis(extents);
        kept = std::make_shared<const Options>(*options);
        options = static_cast<const Options*>(kept.get());
    }

    void check(checker& check, const strided& indices)
    {
        const index last = element_count(extents) - 1;
        const kernel::index_survey found = kernel::survey(indices, kind.read, -1, last, last);
        if (kind.is_floating && found.offender == kernel::not_a_number) refuse_nan(check);
        if (has_default_shape) check_windows(check, indices, kind.read, extents, *options);
        if (found.has_offender)
            check.fail(index_out_of_range, "index {} is outside an output of shape {}", {found.offender, extents});
        all_plain = found.all_plain;
    }

    void run(const region& /*all*/, strided to, const strided& values, const strided& indices) const
    {
        if (options->storage_order == 1) std::reverse(to.axes.begin() + 2, to.axes.end());
        kernel::place_on_zeros(to, values, indices, {kind.read, bounds::drop, false, all_plain});
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// Zeros of `output_shape`, by default `infer::pool_input_shape`, with each of `values` at its index. Index -1 is
/// skipped. Without `output_shape`, each other index must lie in its own window.
template <tensor X, class Indices = detail::listed_indices>
[[nodiscard]] auto max_unpool(X&& values, Indices&& indices, const pool_options& options, const dims& output_shape = {})
{
    const detail::index_kind kind = detail::kind_of(indices);
    return detail::apply<detail::unpooling>("max_unpool", detail::to_result, std::forward<X>(values),
                                            std::forward<Indices>(indices))(options, output_shape, kind);
}

template <tensor Out, tensor X, class Indices = detail::listed_indices>
void max_unpool_into(Out&& out, const X& values, const Indices& indices, const pool_options& options,
                     const dims& output_shape = {})
{
    detail::apply<detail::unpooling>("max_unpool", std::forward<Out>(out), values, indices)(options, output_shape,
                                                                                            detail::kind_of(indices));
}
}  // namespace weft::inline WEFT_ISA
