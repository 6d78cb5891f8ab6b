// The operations that read by index.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t;

weft::bounds bounds_of(call& run) { return run.attrs().find<weft::bounds>("bounds").value_or(weft::bounds::error); }

void gather(call& run)
{
    const auto axes = run.attrs().options<weft::gather_dims>();
    run.assume_shape(weft::infer::gather(run.input(0).shape(), run.input(1).shape(), axes));
    with_indices(run, run.input(1), [&](const auto& x, const auto& indices) {
        if (run.returning())
            keep_result(run, x, indices, 1,
                        [&](const auto& from, const auto& at) { return weft::gather(from, at, axes); });
        else weft::gather_into(destination_like(run, x), x, indices, axes);
    });
}

void take(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    const auto bounds = bounds_of(run);
    run.assume_shape(weft::infer::take(run.input(0).shape(), run.input(1).shape(), axis));
    with_indices(run, run.input(1), [&](const auto& x, const auto& indices) {
        if (run.returning())
            keep_result(run, x, indices, 1,
                        [&](const auto& from, const auto& at) { return weft::take(from, at, axis, bounds); });
        else weft::take_into(destination_like(run, x), x, indices, axis, bounds);
    });
}

void take_along_axis(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    const auto bounds = bounds_of(run);
    run.assume_shape(weft::infer::take_along_axis(run.input(0).shape(), run.input(1).shape(), axis));
    with_indices(run, run.input(1), [&](const auto& x, const auto& indices) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::take_along_axis(from, at, axis, bounds);
            });
        else weft::take_along_axis_into(destination_like(run, x), x, indices, axis, bounds);
    });
}

void gather_nd(call& run)
{
    const auto batch_dims = run.attrs().find<int64_t>("batch_dims").value_or(0);
    const auto bounds = bounds_of(run);
    run.assume_shape(weft::infer::gather_nd(run.input(0).shape(), run.input(1).shape(), batch_dims));
    with_indices(run, run.input(1), [&](const auto& x, const auto& indices) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::gather_nd(from, at, batch_dims, bounds);
            });
        else weft::gather_nd_into(destination_like(run, x), x, indices, batch_dims, bounds);
    });
}

void compress_along(call& run, auto... axis)
{
    const auto condition = view_of<const bool>(run.input(1));
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning())
            return keep_result(run, x, [&](const auto& from) { return weft::compress(from, condition, axis...); });
        const auto out = destination_like(run, x);
        const auto filled = weft::compress_into(out, x, condition, axis...);
        if (filled.extents() != out.extents())
            throw failure("filled " + weft::to_string(filled.extents()) + ", want " + weft::to_string(out.extents()));
    });
}

void compress(call& run)
{
    if (run.attrs().has("axis")) compress_along(run, run.attrs().get<int64_t>("axis"));
    else compress_along(run);
}
}  // namespace

void add_gathers(operations& table)
{
    table.insert({{"gather", gather},
                  {"take", take},
                  {"take_along_axis", take_along_axis},
                  {"gather_nd", gather_nd},
                  {"compress", compress}});
}
}  // namespace conformance
