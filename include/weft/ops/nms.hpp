// Non-maximum suppression.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "weft/infer/sample.hpp"
#include "weft/kernel/rank.hpp"
#include "weft/ops/indices.hpp"
#include "weft/ops/reals.hpp"
#include "weft/ops/slice.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// `Score` holds every score exactly. `classes` may be null.
template <class Score>
WEFT_NOINLINE void run_nms(destination out, argument given_boxes, kernel::real_reader read_box, argument given_scores,
                           kernel::real_reader read_score, const index_argument* classes, const nms_options& options)
{
    checker check{"nms"};
    const input boxes(check, given_boxes);
    const input scores(check, given_scores);
    const input labels(check, classes != nullptr ? static_cast<const argument&>(*classes) : argument(scores.box()));
    suppressed_shape(check, boxes.shape(), scores.shape(), labels.shape(), options);
    const index all = scores.box().count();
    check.shape({all, 8}, width_of<index>);
    const kernel::scratch room(3 * kernel::room_for<index>(all) + kernel::room_for<Score>(all));
    std::byte* memory = room.data();
    auto* const values = kernel::carve<double>(memory, all);
    auto* const numbers = kernel::carve<index>(memory, all);
    auto* const order = kernel::carve<index>(memory, all);
    auto* const keys = kernel::carve<Score>(memory, all);

    const auto label_of = [&](index number) {
        index label = 0;
        if (classes == nullptr) return label;
        label = *classes->kind.read(&label, labels.box().origin + number * labels.box().axes[0].stride, 0, 1);
        if (classes->kind.is_floating && label == kernel::not_a_number)
            check.fail(invalid_argument, "class {} is NaN", {number});
        return label;
    };
    read_score(values, scores.box().origin, scores.box().axes[0]);

    // In the scores' precision, so that a threshold of 0.3 drops a score of 0.3F.
    const double given = options.score_threshold;
    const double threshold = absolute(given) <= (std::numeric_limits<Score>::max)() ? static_cast<Score>(given) : given;
    index count = 0;
    for (index number = 0; number < all; ++number)
    {
        finite_box(check, boxes.box(), read_box, number);
        keys[count] = static_cast<Score>(values[number]);
        numbers[count] = number;
        count += std::isgreater(values[number], threshold) ? 1 : 0;
    }
    const auto list = [&]<class T>(T* first) {
        strided box(first, width_of<T>);
        box.axes.push_back({count, count > 1 ? box.width : 0});
        return box;
    };
    if (strided terms = list(keys); count > 0)
        kernel::argsort<Score>(list(order), {{&terms, 1}, nullptr, terms.width}, 0, true);
    for (index i = 0; i < count; ++i) order[i] = numbers[order[i]];

    const auto box_of = [&](index number) {
        std::array<double, 4> box = finite_box(check, boxes.box(), read_box, number);
        for (std::size_t axis = 0; axis < 2; ++axis)
        {
            const double a = std::clamp(box[axis], -1e150, 1e150);
            const double b = std::clamp(box[axis + 2], -1e150, 1e150);
            box[axis] = options.centered ? a - absolute(b) / 2 : (std::min)(a, b);
            box[axis + 2] = options.centered ? a + absolute(b) / 2 : (std::max)(a, b);
        }
        return kernel::ranked_box{box, label_of(number)};
    };
    count = kernel::suppress<std::enable_if_t<sizeof(Score) != 0>>(order, count, box_of, options.iou_threshold,
                                                                   options.max_count);
    kernel::copy(out(check, {count}), list(order));
}

template <class Boxes, class Scores>
void suppress_into(destination out, const Boxes& boxes, const Scores& scores, const index_argument* classes,
                   const nms_options& options)
{
    using score =
        std::conditional_t<std::same_as<element_of<Scores>, float> || sizeof(element_of<Scores>) <= 2, float, double>;
    run_nms<score>(out, boxes, reader_of<Boxes>(), scores, reader_of<Scores>(), classes, options);
}

template <class Out, class Boxes, class Scores>
auto suppress_to_front(Out&& out, const Boxes& boxes, const Scores& scores, const index_argument* classes,
                       const nms_options& options)
{
    static_assert(std::same_as<kernel::plain<element_of<Out>>, index>, "weft: the results of nms are std::int64_t");
    require_writable<Out>();
    auto filled = weft::as_view(std::forward<Out>(out));
    const auto front = [&](checker& check, const dims& shape) {
        detail::into<decltype((filled))>(filled)(
            check, {filled.dimension() == 1 ? larger(shape[0], filled.extents()[0]) : shape[0]});
        filled = weft::slice_axis(filled, 0, 0, shape[0]);
        return detail::output(check, filled);
    };
    detail::suppress_into(front, boxes, scores, classes, options);
    return filled;
}
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// The numbers of the boxes, of shape [K, 4], that no better box overlaps by more than a threshold, best first. It
/// computes a pipeline at once.
///
///     weft::take(boxes, weft::nms(boxes, scores, {.iou_threshold = 0.5, .score_threshold = 0.25}), 0)
template <tensor Boxes, tensor Scores>
[[nodiscard]] auto nms(const Boxes& boxes, const Scores& scores, const nms_options& options)
{
    return detail::returned<std::int64_t>(detail::suppress_into<Boxes, Scores>, boxes, scores, nullptr, options);
}

/// The same among the boxes of each class.
template <tensor Boxes, tensor Scores, class Classes = detail::listed_indices>
[[nodiscard]] auto nms(const Boxes& boxes, const Scores& scores, const Classes& classes, const nms_options& options)
{
    const detail::index_argument labels(classes);
    return detail::returned<std::int64_t>(detail::suppress_into<Boxes, Scores>, boxes, scores, &labels, options);
}

/// `out` may be longer than the result. Returns the part that was filled.
template <tensor Out, tensor Boxes, tensor Scores>
auto nms_into(Out&& out, const Boxes& boxes, const Scores& scores, const nms_options& options)
{
    return detail::suppress_to_front(std::forward<Out>(out), boxes, scores, nullptr, options);
}

template <tensor Out, tensor Boxes, tensor Scores, class Classes = detail::listed_indices>
auto nms_into(Out&& out, const Boxes& boxes, const Scores& scores, const Classes& classes, const nms_options& options)
{
    const detail::index_argument labels(classes);
    return detail::suppress_to_front(std::forward<Out>(out), boxes, scores, &labels, options);
}
}  // namespace weft::inline WEFT_ISA
