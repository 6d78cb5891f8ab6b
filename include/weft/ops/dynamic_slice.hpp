// Reading and writing a window whose start is data.
#pragma once

#include "weft/infer/slice.hpp"
#include "weft/ops/borrowing.hpp"
#include "weft/ops/index_argument.hpp"
#include "weft/ops/update.hpp"

namespace weft::detail::inline WEFT_ISA
{
WEFT_NOINLINE inline dims read_starts(checker& check, const index_argument& given, std::size_t rank)
{
    const input list(check, given);
    holds_starts(check, list.shape(), rank);
    index buffer[max_rank];
    const index* const values =
        given.read(buffer, list.box().origin, list.box().axes[0].stride, static_cast<index>(rank));
    dims starts(values, values + rank);
    for (const index start : starts)
        if (given.is_floating && start == kernel::not_a_number) refuse_nan(check);
    return starts;
}

WEFT_NOINLINE inline void run_dynamic_update_slice(operand x, argument values, const index_argument& given,
                                                   bounds outside)
{
    checker check{"dynamic_update_slice"};
    const dims shape = x.shape(check);
    const input update(check, values);
    const placed_window window =
        window_at(check, shape, read_starts(check, given, shape.size()), update.shape(), outside);
    strided boxes[] = {x.box(check, shape), update.box()};
    if (element_count(window.sizes) == 0) return;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
    {
        boxes[0].narrow(axis, window.starts[axis], window.sizes[axis]);
        boxes[1].narrow(axis, window.skipped[axis], window.sizes[axis]);
    }
    assign_box(check, boxes);
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The window of `sizes` at `starts`, a 1-D tensor or a list with one entry per axis. By default each start
/// is clamped so that the window fits. A view has no zeros to give, so `outside` is `clamp` or `error`.
template <tensor X>
[[nodiscard]] auto dynamic_slice(X&& x, detail::index_argument starts, const dims& sizes,
                                 bounds outside = bounds::clamp)
{
    const auto rule = [&](detail::checker& check, const detail::layout& source) {
        return sliced_window(check, source, detail::read_starts(check, starts, source.rank()), sizes, outside);
    };
    auto window = detail::lazy_view("dynamic_slice", std::forward<X>(x), rule);
    if constexpr (!detail::piped<X>)
        if (starts.is_tensor) detail::note_result("dynamic_slice", window.origin(), 0);
    return window;
}

/// `x` with the window at `starts` replaced by `update`.
template <tensor X, tensor Update>
[[nodiscard]] xt::xarray<detail::element_of<X>>
dynamic_update_slice(X&& x, const Update& update, detail::index_argument starts, bounds outside = bounds::error)
{
    return detail::updated_copy(std::forward<X>(x), detail::run_dynamic_update_slice,
                                detail::updates_for<X>("dynamic_update_slice", update), starts, outside);
}

/// The same in place, at a cost in proportion to `update`.
///
///     weft::dynamic_update_slice_inplace(cache, keys, {0, position, 0});
template <tensor X, tensor Update>
void dynamic_update_slice_inplace(X&& x, const Update& update, detail::index_argument starts,
                                  bounds outside = bounds::error)
{
    detail::run_dynamic_update_slice(detail::in_place<X>(x), detail::updates_for<X>("dynamic_update_slice", update),
                                     starts, outside);
}

WEFT_BORROWING_TWIN(dynamic_slice, (detail::index_argument starts, const dims& sizes, bounds outside = bounds::clamp),
                    (starts, sizes, outside))
}  // namespace weft::inline WEFT_ISA
