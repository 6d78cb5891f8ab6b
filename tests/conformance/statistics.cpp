// Softmax, the norms, the variance and the element-wise functions.
#include "conformance/typed.hpp"

namespace conformance
{
namespace
{
using std::int64_t;

void along_one_axis(call& run, const auto& returning, const auto& into)
{
    call_forms<floats>(run, returning, into, run.attrs().get<int64_t>("axis"));
}

template <auto Accepted>
void spread_over_axes(call& run, const auto& returning, const auto& into, auto... more)
{
    const auto [axes, form] = axes_and_form(run);
    call_forms<Accepted>(run, returning, into, axes, form, more...);
}

weft::correction correction_of(call& run) { return {run.attrs().find<double>("correction").value_or(0)}; }

void norm(call& run)
{
    const auto options = run.attrs().options<weft::norm_options>();
    with_view<floats>(run.input(0), [&](const auto& x) {
        const auto gain = input_like(run, 1, x);
        if (run.op() == "rms_norm")
        {
            if (run.returning())
                keep_result(run, x, [&](const auto& from) { return weft::rms_norm(from, gain, options); });
            else weft::rms_norm_into(destination_like(run, x), x, gain, options);
            return;
        }
        const auto bias = input_like(run, 2, x);
        if (run.returning())
            keep_result(run, x, [&](const auto& from) { return weft::layer_norm(from, gain, bias, options); });
        else weft::layer_norm_into(destination_like(run, x), x, gain, bias, options);
    });
}

/// The returning form of an expression is weft::eval, and its writing form is weft::assign.
template <auto Accepted>
void elementwise(call& run, const auto& function)
{
    const auto returning = [&]<class X>(const X& x) {
        if constexpr (weft::detail::piped<X>) return weft::lazy(function(x));
        else return weft::eval(function(x));
    };
    call_forms<Accepted>(run, returning, [&](const auto& out, const auto& x) { weft::assign(out, function(x)); });
}

constexpr bool wide_floats(weft::dtype type) { return type == weft::dtype::float32 || type == weft::dtype::float64; }

/// Each pair of types is a loop to compile.
constexpr bool cast_sources(weft::dtype type)
{
    using enum weft::dtype;
    return wide_floats(type) || type == float16 || type == int16 || type == int32 || type == int64 || type == uint32;
}

void saturate_cast(call& run)
{
    weft::dispatch(dtype_named(run.attrs().get<std::string>("to")), [&]<class T>(std::type_identity<T>) {
        if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
            elementwise<cast_sources>(run, [](const auto& x) { return weft::saturate_cast<T>(x); });
        else unsupported(weft::dtype_of<T>);
    });
}
}  // namespace

void add_statistics(operations& table)
{
    table["softmax"] = [](call& run) { along_one_axis(run, WEFT_FORMS(softmax)); };
    table["log_softmax"] = [](call& run) { along_one_axis(run, WEFT_FORMS(log_softmax)); };
    table["logsumexp"] = [](call& run) { spread_over_axes<floats>(run, WEFT_FORMS(logsumexp)); };
    table["variance"] = [](call& run) { spread_over_axes<reals>(run, WEFT_FORMS(variance), correction_of(run)); };
    table["stddev"] = [](call& run) { spread_over_axes<reals>(run, WEFT_FORMS(stddev), correction_of(run)); };
    table["layer_norm"] = table["rms_norm"] = norm;
    table["sigmoid"] = [](call& run) { elementwise<wide_floats>(run, [](const auto& x) { return weft::sigmoid(x); }); };
    table["silu"] = [](call& run) { elementwise<wide_floats>(run, [](const auto& x) { return weft::silu(x); }); };
    table["gelu"] = [](call& run) { elementwise<wide_floats>(run, [](const auto& x) { return weft::gelu(x); }); };
    table["gelu_tanh"] = [](call& run) {
        elementwise<wide_floats>(run, [](const auto& x) { return weft::gelu_tanh(x); });
    };
    table["saturate_cast"] = saturate_cast;
}
}  // namespace conformance
