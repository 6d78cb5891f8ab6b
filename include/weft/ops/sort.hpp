// Sorting, searching what is sorted, and the distinct elements. NaN is above every number, and -0 equals +0.
#pragma once

#include <cmath>

#include "weft/infer/sort.hpp"
#include "weft/kernel/rank.hpp"
#include "weft/ops/lines.hpp"
#include "weft/ops/reshape.hpp"

namespace weft
{
/// What `unique` returns.
template <class T>
struct distinct
{
    xt::xarray<T> values;                       ///< sorted
    detail::array_of<std::int64_t, T> indices;  ///< where each first occurs, counted in row-major order
    detail::array_of<std::int64_t, T> inverse;  ///< for each element, its place in `values`
    detail::array_of<std::int64_t, T> counts;
};
}  // namespace weft

namespace weft::detail::inline WEFT_ISA
{
template <class T>
constexpr bool require_sortable() noexcept
{
    static_assert(
        real<T>,
        "weft: sorting and searching need real elements other than long double; complex numbers have no order");
    return real<T>;
}

template <class Out>
constexpr void require_positions() noexcept
{
    static_assert(std::same_as<kernel::plain<element_of<Out>>, index>,
                  "weft: the results of argsort and searchsorted are std::int64_t");
}

template <class T>
struct ordering : on_lines
{
    using term = T;
    static constexpr bool keeps_step = true;

    bool descends;

    ordering(checker& check, const dims& x, index along, sorting order)
        : on_lines{x, sorted_axis(check, x, along, order)}, descends(order == sorting::descending)
    {
    }

    void run(const region& /*box*/, const strided& to, const kernel::source& x) const
    {
        if constexpr (require_sortable<T>()) kernel::sort<kernel::plain<T>>(to, x, axis, descends);
    }
};

template <class T>
struct ordering_places : ordering<T>
{
    using result = index;
    using ordering<T>::ordering;

    void run(const region& /*box*/, const strided& to, const kernel::source& x) const
    {
        if constexpr (require_sortable<T>()) kernel::argsort<kernel::plain<T>>(to, x, this->axis, this->descends);
    }
};

template <class T>
struct searching
{
    using result = index;

    dims table;
    dims extents;
    bool goes_right;

    searching(checker& check, const dims& sorted, const dims& values, side which)
        : table(sorted), extents(found_shape(check, sorted, values, which)), goes_right(which == side::right)
    {
    }

    const dims& shape() const noexcept { return extents; }

    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region tables(table);
        for (std::size_t axis = 0; axis + 1 < table.size(); ++axis) tables[axis] = box[axis];
        needs.call(box, to);
        needs.read(0, tables);
        needs.read(1, box);
    }

    void run(const region& /*box*/, const strided& to, const strided& sorted, const strided& values) const
    {
        if constexpr (require_sortable<T>()) kernel::searchsorted<kernel::plain<T>>(to, sorted, values, goes_right);
    }
};

/// The runs of equal elements in a stable `order` of `elements`, which is their argsort.
template <class T>
distinct<T> distinct_in(checker& check, const view<const T>& elements, const index* order, const dims& shape)
{
    const auto size = static_cast<index>(elements.size());
    const auto sorted = [&, step = elements.strides()[0]](index i) {
        return kernel::element_at(elements.origin(), order[i] * step);
    };
    const auto begins_run = [&](index i) {
        return i == 0 || !(sorted(i) == sorted(i - 1) || sorted(i - 1) != sorted(i - 1));
    };
    index runs = 0;
    for (index i = 0; i < size; ++i) runs += begins_run(i) ? 1 : 0;
    using places = decltype(distinct<T>::indices)::value_type;
    distinct<T> found{detail::allocate<T>(check, {runs}), detail::allocate<places>(check, {runs}),
                      detail::allocate<places>(check, {size}), detail::allocate<places>(check, {runs})};
    for (index i = 0, run = -1; i < size; ++i)
    {
        if (begins_run(i))
        {
            found.values.data()[++run] = sorted(i);
            found.indices.data()[run] = order[i];
            found.counts.data()[run] = 0;
        }
        ++found.counts.data()[run];
        found.inverse.data()[order[i]] = run;
    }
    if (shape.size() != 1) found.inverse = weft::eval(weft::reshape(weft::as_view(found.inverse), shape));
    return found;
}

/// A single number is rounded to the table's type. If that moves it up, an equal element is greater than the number
/// itself, and if down, less.
template <class T, class Values>
side side_for([[maybe_unused]] const Values& values, side which) noexcept
{
    if constexpr (!tensor<Values> && !std::integral<T> && std::is_convertible_v<Values, long double>)
    {
        const auto given = static_cast<long double>(values);
        const auto rounded = static_cast<long double>(static_cast<T>(values));
        if (std::islessgreater(rounded, given)) return rounded > given ? side::left : side::right;
    }
    return which;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// `x` in order along `axis`. Equal elements keep their order, also when descending.
///
///     weft::sort(logits, -1, weft::sorting::descending)
template <tensor X>
[[nodiscard]] auto sort(const X& x, detail::integer axis, sorting order = sorting::ascending)
{
    return detail::apply<detail::ordering<detail::element_of<X>>>("sort", detail::to_result, x)(axis, order);
}

template <tensor Out, tensor X>
void sort_into(Out&& out, const X& x, detail::integer axis, sorting order = sorting::ascending)
{
    detail::apply<detail::ordering<detail::element_of<X>>>("sort", std::forward<Out>(out), x)(axis, order);
}

/// The positions along `axis` of the elements that `sort` gives.
template <tensor X>
[[nodiscard]] auto argsort(const X& x, detail::integer axis, sorting order = sorting::ascending)
{
    return detail::apply<detail::ordering_places<detail::element_of<X>>>("argsort", detail::to_result, x)(axis, order);
}

template <tensor Out, tensor X>
void argsort_into(Out&& out, const X& x, detail::integer axis, sorting order = sorting::ascending)
{
    detail::require_positions<Out>();
    detail::apply<detail::ordering_places<detail::element_of<X>>>("argsort", std::forward<Out>(out), x)(axis, order);
}

/// For each of `values`, which may be a single number, where it would go in the ascending last axis of `sorted`. That
/// is 1-D, or its leading axes match those of `values`.
///
///     weft::searchsorted(weft::cumsum(probabilities, 0), uniform, weft::side::right)
template <tensor X, class Values>
[[nodiscard]] auto searchsorted(X&& sorted, Values&& values, side which = side::left)
{
    const side exact = detail::side_for<detail::element_of<X>>(values, which);
    return detail::apply<detail::searching<detail::element_of<X>>>(
        "searchsorted", detail::to_result, std::forward<X>(sorted),
        detail::tensor_like<X>("searchsorted", std::forward<Values>(values)))(exact);
}

template <tensor Out, tensor X, class Values>
void searchsorted_into(Out&& out, const X& sorted, const Values& values, side which = side::left)
{
    detail::require_positions<Out>();
    const side exact = detail::side_for<detail::element_of<X>>(values, which);
    detail::apply<detail::searching<detail::element_of<X>>>("searchsorted", std::forward<Out>(out), sorted,
                                                            detail::tensor_like<X>("searchsorted", values))(exact);
}

/// The distinct elements of `x`, which is read flat, with one NaN at most. It computes a pipeline at once.
template <tensor X>
[[nodiscard]] distinct<detail::element_of<X>> unique(const X& x)
{
    using T = detail::element_of<X>;
    detail::checker check{"unique"};
    const view<const T> all = detail::view_of(x, check.op());
    const view<const T> flat = weft::reshape(all, {all.size()});
    const auto order =
        detail::apply<detail::ordering_places<T>>(check.op(), detail::to_result, flat)(0, sorting::ascending);
    return detail::distinct_in<T>(check, flat, order.data(), all.extents());
}
}  // namespace weft::inline WEFT_ISA
