// torchvision's roi_align.
#pragma once

#include "weft/infer/sample.hpp"
#include "weft/kernel/sample.hpp"
#include "weft/ops/indices.hpp"
#include "weft/ops/reals.hpp"

namespace weft::detail::inline WEFT_ISA
{
/// Boxes as they are. A stage has only its last input checked, so in a pipeline they pass through this one.
struct checking_boxes
{
    dims extents;
    kernel::real_reader read;

    const dims& shape() const noexcept { return extents; }

    void check(checker& check, const strided& boxes) const
    {
        for (index number = 0; number < extents[0]; ++number) finite_box(check, boxes, read, number);
    }

    static void plan(const region& box, const place& to, box_needs& needs) { needs.hand_on(0, box, to); }
    static void run(const region& /*box*/, const strided& to, const strided& from) { kernel::copy(to, from); }
};

template <class T>
struct aligning
{
    static_assert(
        floating<T>,
        "weft: roi_align needs real floating-point elements other than long double; convert them with xt::cast");

    dims input;
    dims extents;
    roi_options options;
    kernel::real_reader read;
    index_kind kind;

    aligning(checker& check, const dims& x, const dims& boxes, const dims& images, kernel::real_reader reader,
             index_kind indices, const roi_options& given)
        : input(x), extents(aligned_shape(check, x, boxes, images, given)), options(given), read(reader), kind(indices)
    {
    }

    const dims& shape() const noexcept { return extents; }

    void check(checker& check, const strided& images) const
    {
        if (input[0] == 0 && extents[0] > 0)
            check.fail(index_out_of_range, "no batch index is inside shape {}", {input});
        const kernel::index_survey found = kernel::survey(images, kind.read, 0, input[0] - 1, 0);
        if (kind.is_floating && found.offender == kernel::not_a_number) refuse_nan(check);
        if (found.has_offender) refuse_index(check, found.offender, input, 0, 0, input[0] - 1, "");
    }

    void check_all(checker& running, const strided& /*x*/, const strided& boxes, const strided& images) const
    {
        checking_boxes{shape_of(boxes), read}.check(running, boxes);
        check(running, images);
    }

    template <class Edge>
    Edge compose(checker& check, const Edge& x, const Edge& boxes, const Edge& images) const
    {
        return detail::stage_of(check, *this, width_of<T>, x,
                                detail::stage_of(check, checking_boxes{boxes.shape(), read}, boxes.width(), boxes),
                                images);
    }

    static void configure(stage& self)
    {
        self.whole_axes = {2, 3};
        self.effort = kernel::tuning::resampling_effort;
    }

    /// A box may lie anywhere in any image.
    void plan(const region& box, const place& to, box_needs& needs) const
    {
        region planes(input);
        region boxes(dims{1, 4});
        planes[1] = box[1];
        boxes[0] = box[0];
        needs.call(box, to);
        needs.read(
            0, planes,
            (std::min)(4 * static_cast<double>(box.count()) / static_cast<double>(larger(planes.count(), 1)), 1.0));
        needs.read(1, boxes);
        boxes.truncate(1);
        needs.read(2, boxes);
    }

    void run(const region& /*box*/, const strided& to, const strided& from, const strided& boxes,
             const strided& images) const
    {
        if (from.count() == 0) return;  // only in a plan's dry run
        const auto box_at = [&](index number) {
            kernel::image_box found{};
            found.image = *kind.read(&found.image, images.origin + number * images.axes[0].stride, 0, 1);
            read(found.corners.data(), boxes.origin + number * boxes.axes[0].stride, boxes.axes[1]);
            return found;
        };
        if constexpr (floating<T>) kernel::roi_align<T>(to, from, box_at, options);
    }
};
}  // namespace weft::detail::inline WEFT_ISA

namespace weft::inline WEFT_ISA
{
/// For each box `(x1, y1, x2, y2)` of an image of `x`, which is [N, C, H, W], the means of bilinear samples in a grid
/// of bins. The result is [K, C, rows, columns].
///
///     weft::roi_align(features, boxes, images, {.sizes = {7, 7}, .spatial_scale = 1.0 / 16})
template <tensor X, tensor Boxes, class Indices = detail::listed_indices>
[[nodiscard]] auto roi_align(X&& x, Boxes&& boxes, Indices&& batch_indices, const roi_options& options)
{
    const detail::index_kind kind = detail::kind_of(batch_indices);
    return detail::apply<detail::aligning<detail::element_of<X>>>(
        "roi_align", detail::to_result, std::forward<X>(x), std::forward<Boxes>(boxes),
        std::forward<Indices>(batch_indices))(detail::reader_of<Boxes>(), kind, options);
}

template <tensor Out, tensor X, tensor Boxes, class Indices = detail::listed_indices>
void roi_align_into(Out&& out, const X& x, const Boxes& boxes, const Indices& batch_indices, const roi_options& options)
{
    detail::apply<detail::aligning<detail::element_of<X>>>("roi_align", std::forward<Out>(out), x, boxes,
                                                           batch_indices)(detail::reader_of<Boxes>(),
                                                                          detail::kind_of(batch_indices), options);
}
}  // namespace weft::inline WEFT_ISA
