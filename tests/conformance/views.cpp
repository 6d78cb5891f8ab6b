// The lazy operations. Their returning form is weft::eval, and their writing form is weft::assign.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t, weft::dims;

template <class X>
X apply(const std::string& op, attributes& given, const X& x)
{
    const auto list = [&](const char* key) { return given.get<dims>(key); };
    const auto number = [&](const char* key) { return given.get<int64_t>(key); };

    if (op == "broadcast") return weft::broadcast(x, list("shape"));
    if (op == "broadcast_along_axis") return weft::broadcast_along_axis(x, number("axis"), number("extent"));
    if (op == "broadcast_in_dim") return weft::broadcast_in_dim(x, list("shape"), list("dims"));
    if (op == "expand_dims") return weft::expand_dims(x, list("axes"));
    if (op == "flip") return given.has("axes") ? weft::flip(x, list("axes")) : weft::flip(x);
    if (op == "moveaxis") return weft::moveaxis(x, number("source"), number("destination"));
    if (op == "permute_dims") return weft::permute_dims(x, list("perm"));
    if (op == "reshape")
        return weft::reshape(x, list("shape"), given.find<weft::order>("order").value_or(weft::order::row_major));
    if (op == "reverse") return weft::reverse(x, list("axes"));
    if (op == "select") return weft::select(x, number("axis"), number("index"));
    if (op == "slice")
        return weft::slice(x, list("starts"), list("limits"), given.has("strides") ? list("strides") : dims{});
    if (op == "slice_axis")
        return weft::slice_axis(x, number("axis"), given.find<int64_t>("start"), given.find<int64_t>("stop"),
                                given.find<int64_t>("step").value_or(1));
    if (op == "sliding_windows")
        return weft::sliding_windows(x, list("axes"), list("sizes"), given.has("steps") ? list("steps") : dims{});
    if (op == "squeeze") return given.has("axes") ? weft::squeeze(x, list("axes")) : weft::squeeze(x);
    if (op == "swapaxes") return weft::swapaxes(x, number("axis0"), number("axis1"));
    if (op == "transpose") return given.has("perm") ? weft::transpose(x, list("perm")) : weft::transpose(x);
    throw failure("unknown operation " + op);
}

template <class T>
void deliver(call& run, const weft::view<const T>& result)
{
    if (run.returning()) keep(run, weft::eval(result));
    else weft::assign(destination_like(run, result), result);
}

template <class T>
void deliver(call& run, const weft::pipeline<T>& result)
{
    keep(run, result);
}

/// Calls `f` with the first input, as a view or as a pipeline.
void with_operand(call& run, const auto& f)
{
    with_view(run.input(0), [&](const auto& x) { run.how == way::eager ? f(x) : f(weft::lazy(x)); });
}

void single(call& run)
{
    with_operand(run, [&](const auto& x) { deliver(run, conformance::apply(run.op(), run.attrs(), x)); });
}

void chain(call& run)
{
    auto steps = run.attrs().steps();
    with_operand(run, [&](auto result) {
        for (auto& [op, given] : steps)
        {
            result = conformance::apply(op, given, result);
            given.require_all_used();
        }
        deliver(run, result);
    });
}

void dynamic_slice(call& run)
{
    const auto sizes = run.attrs().get<dims>("sizes");
    with_any_indices(run.input(1), [&](const any_indices& starts) {
        const bool are_piped = run.how != way::eager && run.input(1).type() == weft::dtype::int32;
        with_operand(run, [&](const auto& x) {
            if (are_piped) deliver(run, weft::dynamic_slice(x, piped_indices(run.input(1)), sizes));
            else deliver(run, weft::dynamic_slice(x, starts, sizes));
        });
    });
}

void split(call& run)
{
    const auto sizes = run.attrs().get<dims>("sizes");
    const auto axis = run.attrs().get<int64_t>("axis");
    with_operand(run, [&](const auto& x) {
        for (const auto& part : weft::split(x, sizes, axis)) deliver(run, part);
    });
}

void unstack(call& run)
{
    const auto axis = run.attrs().get<int64_t>("axis");
    with_operand(run, [&](const auto& x) {
        for (const auto& part : weft::unstack(x, axis)) deliver(run, part);
    });
}
}  // namespace

void add_views(operations& table)
{
    for (const char* op :
         {"broadcast", "broadcast_along_axis", "broadcast_in_dim", "expand_dims", "flip", "moveaxis", "permute_dims",
          "reshape", "reverse", "select", "slice", "slice_axis", "sliding_windows", "squeeze", "swapaxes", "transpose"})
        table[op] = single;
    table.insert({{"chain", chain}, {"dynamic_slice", dynamic_slice}, {"split", split}, {"unstack", unstack}});
}
}  // namespace conformance
