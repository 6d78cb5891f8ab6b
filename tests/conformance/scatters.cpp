// The operations that update a tensor by index.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t;

/// Calls `f(x, indices, updates, combine)` for the combiner of that name.
void with_updates(call& run, const std::string& combine, const auto& f)
{
    with_indices(run, run.input(1), [&]<class T>(const weft::view<const T>& x, const auto& indices) {
        const auto updates = input_like(run, 2, x);
        if (combine == "replace") return f(x, indices, updates, weft::combine::replace);
        if (combine == "add") return f(x, indices, updates, weft::combine::add);
        if (combine == "multiply") return f(x, indices, updates, weft::combine::multiply);
        if constexpr (ordered(weft::dtype_of<T>))
        {
            if (combine == "min") return f(x, indices, updates, weft::combine::min);
            if (combine == "max") return f(x, indices, updates, weft::combine::max);
        }
        throw failure("no combiner " + combine + " for " + std::string(weft::to_string(weft::dtype_of<T>)));
    });
}

std::string combiner_of(call& run) { return run.attrs().get<std::string>("combine"); }

weft::bounds bounds_of(call& run, weft::bounds usual)
{
    return run.attrs().find<weft::bounds>("bounds").value_or(usual);
}

void scatter(call& run)
{
    const auto name = combiner_of(run);
    const auto bounds = bounds_of(run, weft::bounds::drop);
    const auto axes = run.attrs().options<weft::scatter_dims>();
    with_updates(run, name, [&](const auto& x, const auto& indices, const auto& updates, auto combine) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::scatter(from, at, updates, axes, combine, bounds);
            });
        else weft::scatter_inplace(operand_like(run, x), indices, updates, axes, combine, bounds);
    });
}

void put(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    const auto bounds = bounds_of(run, weft::bounds::error);
    with_updates(run, combiner_of(run), [&](const auto& x, const auto& indices, const auto& updates, auto combine) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::put(from, at, updates, axis, combine, bounds);
            });
        else weft::put_inplace(operand_like(run, x), indices, updates, axis, combine, bounds);
    });
}

void put_along_axis(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    const auto bounds = bounds_of(run, weft::bounds::error);
    with_updates(run, combiner_of(run), [&](const auto& x, const auto& indices, const auto& updates, auto combine) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::put_along_axis(from, at, updates, axis, combine, bounds);
            });
        else weft::put_along_axis_inplace(operand_like(run, x), indices, updates, axis, combine, bounds);
    });
}

void scatter_nd(call& run)
{
    const auto bounds = bounds_of(run, weft::bounds::error);
    with_updates(run, combiner_of(run), [&](const auto& x, const auto& indices, const auto& updates, auto combine) {
        if (run.returning())
            keep_result(run, x, indices, 1, [&](const auto& from, const auto& at) {
                return weft::scatter_nd(from, at, updates, combine, bounds);
            });
        else weft::scatter_nd_inplace(operand_like(run, x), indices, updates, combine, bounds);
    });
}

void dynamic_update_slice(call& run)
{
    with_indices(run, run.input(2), [&](const auto& x, const auto& starts) {
        const auto update = input_like(run, 1, x);
        if (run.returning())
            keep_result(run, x, starts, 2, [&](const auto& from, const auto& at) {
                return weft::dynamic_update_slice(from, update, at, weft::bounds::clamp);
            });
        else weft::dynamic_update_slice_inplace(operand_like(run, x), update, starts, weft::bounds::clamp);
    });
}
}  // namespace

void add_scatters(operations& table)
{
    table.insert({{"scatter", scatter},
                  {"put", put},
                  {"put_along_axis", put_along_axis},
                  {"scatter_nd", scatter_nd},
                  {"dynamic_update_slice", dynamic_update_slice}});
}
}  // namespace conformance
