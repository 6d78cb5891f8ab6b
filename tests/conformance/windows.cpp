// Pools and patches.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t, weft::dims;

void max_pool(call& run)
{
    const auto options = run.attrs().options<weft::pool_options>();
    with_view<reals>(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::max_pool(from, options); });
        else weft::max_pool_into(destination_like(run, x), x, options);
    });
}

void max_pool_with_indices(call& run)
{
    const auto options = run.attrs().options<weft::pool_options>();
    with_view<reals>(run.input(0), [&](const auto& x) {
        if (run.returning())
            keep_result(run, x, [&](const auto& from) { return weft::max_pool_with_indices(from, options); });
        else
        {
            const auto values = destination_like(run, x);
            const auto indices = view_of<int64_t>(run.destination(weft::dtype::int64));
            weft::max_pool_with_indices_into(values, indices, x, options);
        }
    });
}

void average_pool(call& run)
{
    const auto options = run.attrs().options<weft::pool_options>();
    with_view<floats>(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::average_pool(from, options); });
        else weft::average_pool_into(destination_like(run, x), x, options);
    });
}

void max_unpool(call& run)
{
    const auto shape = run.attrs().find<dims>("output_shape").value_or(dims{});
    const auto options = run.attrs().options<weft::pool_options>();
    run.assume_shape(weft::infer::max_unpool(run.input(0).shape(), run.input(1).shape(), options, shape));
    with_indices<reals>(run, run.input(1), [&](const auto& values, const auto& indices) {
        if (run.returning())
            keep_result(run, values, indices, 1,
                        [&](const auto& from, const auto& at) { return weft::max_unpool(from, at, options, shape); });
        else weft::max_unpool_into(destination_like(run, values), values, indices, options, shape);
    });
}

void im2col(call& run)
{
    const auto options = run.attrs().options<weft::patch_options>();
    with_view(run.input(0), [&](const auto& x) {
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return weft::im2col(from, options); });
        else weft::im2col_into(destination_like(run, x), x, options);
    });
}

void col2im(call& run)
{
    const auto image_shape = run.attrs().get<dims>("image_shape");
    const auto options = run.attrs().options<weft::patch_options>();
    with_view<numbers>(run.input(0), [&](const auto& columns) {
        if (run.returning())
            keep_result(run, columns, [&](const auto& from) { return weft::col2im(from, image_shape, options); });
        else weft::col2im_into(destination_like(run, columns), columns, image_shape, options);
    });
}
}  // namespace

void add_windows(operations& table)
{
    table.insert({{"max_pool", max_pool},
                  {"max_pool_with_indices", max_pool_with_indices},
                  {"average_pool", average_pool},
                  {"max_unpool", max_unpool},
                  {"im2col", im2col},
                  {"col2im", col2im}});
}
}  // namespace conformance
