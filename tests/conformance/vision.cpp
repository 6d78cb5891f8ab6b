// The operations on images and boxes.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
constexpr bool steering_types(weft::dtype type) { return type == weft::dtype::float32 || type == weft::dtype::float64; }
constexpr bool pixel_types(weft::dtype type)
{
    return steering_types(type) || type == weft::dtype::float16 || type == weft::dtype::uint8;
}
constexpr bool feature_types(weft::dtype type) { return pixel_types(type) && floats(type); }

/// For a call whose second input is matrices, a grid, boxes or taps.
template <auto Accepted = pixel_types>
void steered(call& run, const auto& returning, const auto& into, const auto&... arguments)
{
    with_view<steering_types>(
        run.input(1), [&](const auto& numbers) { call_forms<Accepted>(run, returning, into, numbers, arguments...); });
}

void yuv_to_rgb(call& run)
{
    const auto plane = [&](std::size_t i) { return view_of<const std::uint8_t>(run.input(i)); };
    const auto options = run.attrs().options<weft::yuv_options>();
    if (run.returning())
        keep_result(run, plane(0), [&](const auto& y) { return weft::yuv_to_rgb(y, plane(1), plane(2), options); });
    else weft::yuv_to_rgb_into(destination_like(run, plane(0)), plane(0), plane(1), plane(2), options);
}

/// In a pipeline its input is computed, so that each tile gets only the part that it maps to.
void warp(call& run)
{
    const auto returning = []<class X>(const X& x, const auto&... others) {
        if constexpr (weft::detail::piped<X>)
            return weft::warp(weft::lazy(xt::cast<typename X::value_type>(+x)), others...);
        else return weft::warp(x, others...);
    };
    steered(
        run, returning, [](const auto&... given) { weft::warp_into(given...); },
        run.attrs().options<weft::warp_options>());
}

void correlate(call& run)
{
    const auto axis = run.attrs().get<std::int64_t>("axis");
    steered(run, WEFT_FORMS(correlate), axis,
            run.attrs().find<weft::pad_mode>("border").value_or(weft::pad_mode::reflect));
}

void roi_align(call& run)
{
    steered<feature_types>(run, WEFT_FORMS(roi_align), view_of<const std::int64_t>(run.input(2)),
                           run.attrs().options<weft::roi_options>());
}

void nms(call& run)
{
    const auto options = run.attrs().options<weft::nms_options>();
    with_view<steering_types>(run.input(0), [&](const auto& boxes) {
        const auto suppress = [&](const auto&... classes) {
            if (run.returning()) keep(run, weft::nms(boxes, input_like(run, 1, boxes), classes..., options));
            else
                weft::nms_into(view_of<std::int64_t>(run.destination(weft::dtype::int64)), boxes,
                               input_like(run, 1, boxes), classes..., options);
        };
        if (run.input_count() == 2) suppress();
        else suppress(view_of<const std::int64_t>(run.input(2)));
    });
}
}  // namespace

void add_vision(operations& table)
{
    table.insert(
        {{"yuv_to_rgb", yuv_to_rgb}, {"warp", warp}, {"correlate", correlate}, {"roi_align", roi_align}, {"nms", nms}});
    table["grid_sample"] = [](call& run) {
        steered(run, WEFT_FORMS(grid_sample), run.attrs().options<weft::sample_options>());
    };
    table["gaussian_blur"] = [](call& run) {
        call_forms<pixel_types>(run, WEFT_FORMS(gaussian_blur), run.attrs().options<weft::blur_options>());
    };
    table["min_pool"] = [](call& run) {
        call_forms<reals>(run, WEFT_FORMS(min_pool), run.attrs().options<weft::pool_options>());
    };
}
}  // namespace conformance
