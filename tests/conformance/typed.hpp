// From a call's run-time element types to the views that weft takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>

#include <weft/weft.hpp>

#include "conformance/call.hpp"
#include "conformance/failure.hpp"

namespace conformance
{
// The sets of element types that operations accept.
constexpr bool any_type(weft::dtype) { return true; }
constexpr bool numbers(weft::dtype type) { return type != weft::dtype::boolean; }
constexpr bool ordered(weft::dtype type) { return type < weft::dtype::complex64; }
constexpr bool reals(weft::dtype type) { return numbers(type) && ordered(type); }
constexpr bool floats(weft::dtype type) { return reals(type) && type >= weft::dtype::float16; }
constexpr bool index_types(weft::dtype type)
{
    return reals(type) && type != weft::dtype::float16 && type != weft::dtype::bfloat16;
}

[[noreturn]] inline void unsupported(weft::dtype type)
{
    throw failure("the element type " + std::string(weft::to_string(type)) + " is not supported here");
}

template <class T>
weft::view<T> view_of(placement& placed)
{
    if (placed.type() != weft::dtype_of<T>) unsupported(placed.type());
    return weft::wrap(static_cast<T*>(placed.origin()), placed.shape(), placed.strides());
}

/// Calls `f` with a read-only view of `placed`, and instantiates it only for the types that are `Accepted`.
template <auto Accepted = any_type>
void with_view(placement& placed, const auto& f)
{
    weft::dispatch(placed.type(), [&]<class T>(std::type_identity<T>) {
        if constexpr (Accepted(weft::dtype_of<T>)) f(view_of<const T>(placed));
        else unsupported(placed.type());
    });
}

/// weft's operations take indices of every type as this one parameter type. Converting to it before the data's type is
/// chosen saves compiling each call once for every pair of the two.
using any_indices = weft::detail::index_argument;

inline void with_any_indices(placement& indices, const std::function<void(const any_indices&)>& f)
{
    with_view<index_types>(indices, f);
}

inline weft::pipeline<std::int64_t> piped_indices(placement& indices)
{
    if (indices.type() == weft::dtype::int64) return view_of<const std::int64_t>(indices);
    return xt::cast<std::int64_t>(weft::lazy(view_of<const std::int32_t>(indices)));
}

/// Calls `f` with a view of the first input, and its indices.
template <auto Accepted = any_type>
void with_indices(call& run, placement& indices, const auto& f)
{
    with_any_indices(indices, [&](const any_indices& given) {
        with_view<Accepted>(run.input(0), [&](const auto& x) { f(x, given); });
    });
}

/// Input `i`, which has the element type of `x`.
template <class T>
weft::view<const T> input_like(call& run, std::size_t i, const weft::view<const T>& /*x*/)
{
    return view_of<const T>(run.input(i));
}

template <class T>
weft::view<T> destination_like(call& run, const weft::view<const T>& /*x*/)
{
    return view_of<T>(run.destination(weft::dtype_of<T>));
}

template <class T>
weft::view<T> operand_like(call& run, const weft::view<const T>& /*x*/)
{
    return view_of<T>(run.operand());
}

template <class T>
void keep(call& run, const xt::xarray<T>& result)
{
    run.keep(weft::dtype_of<T>, result.shape(), result.data());
}

template <class T>
[[gnu::noinline]] void keep(call& run, const weft::pipeline<T>& result)
{
    auto out = xt::xarray<T>::from_shape(result.shape());
    weft::detail::checker check{"assign"};
    if (run.how == way::plan) weft::prepare([&] { return result; }, out)(out);
    else if (run.how == way::pipeline) out = result;
    else
        run_pipeline(check, weft::detail::output(check, out), weft::detail::pipeline_access::edge_in(result),
                     {.extent = result.size() > 256 ? 7 : 2, .unscheduled = 0});
    keep(run, out);
}

/// Keeps the values and the indices of an operation that gives both.
template <class Pair>
    requires requires { &Pair::values; }
void keep(call& run, const Pair& results)
{
    keep(run, results.values);
    keep(run, results.indices);
}

/// Keeps `returning(x)`, where `x` is made a pipeline if the run is of one.
void keep_result(call& run, const auto& x, const auto& returning)
{
    if (run.how == way::eager) keep(run, returning(x));
    else keep(run, returning(weft::lazy(x)));
}

/// The same for `returning(x, indices)`, whose indices are input `i`. To save compiling, a pipeline takes only those of
/// 32 and 64 bits, as the latter.
void keep_result(call& run, const auto& x, const any_indices& indices, std::size_t i, const auto& returning)
{
    const weft::dtype type = run.input(i).type();
    if (run.how == way::eager || (type != weft::dtype::int64 && type != weft::dtype::int32))
        keep(run, returning(x, indices));
    else keep(run, returning(weft::lazy(x), piped_indices(run.input(i))));
}

/// `returning` and `into` pass their arguments on to the two forms of an operation.
template <auto Accepted>
void call_forms(call& run, const auto& returning, const auto& into, const auto&... arguments)
{
    with_view<Accepted>(run.input(0), [&](const auto& x) {
        using result = decltype(returning(x, arguments...))::value_type;
        if (run.returning()) keep_result(run, x, [&](const auto& from) { return returning(from, arguments...); });
        else into(view_of<result>(run.destination(weft::dtype_of<result>)), x, arguments...);
    });
}

/// Choosing among the spellings here saves compiling each call for all of them.
inline std::pair<weft::detail::axes_or_all, weft::reduced_axes> axes_and_form(call& run)
{
    const auto form = run.attrs().find<bool>("keep_dims").value_or(false) ? weft::keep_dims : weft::reduced_axes::drop;
    const auto axes = run.attrs().find<weft::dims>("axes");
    return {axes ? weft::detail::axes_or_all(*axes) : weft::detail::axes_or_all(form), form};
}
}  // namespace conformance

#define WEFT_FORMS(name)                                                                                               \
    [](const auto&... given) { return weft::name(given...); }, [](const auto&... given) { weft::name##_into(given...); }
