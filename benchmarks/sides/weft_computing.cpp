// Maths functions, reductions and resizing, through weft's public interface.
#include "weft_side.hpp"

bool run_computing(std::string_view op, const Tensor* t, const Ints* a)
{
    const auto out = [=] { return wrap<float>(t[0]); };
    const auto indices = [=](std::size_t i) { return wrap<std::int64_t>(t[i]); };
    const auto x = wrap<const float>(t[1]);
    if (op == "sigmoid") weft::assign(out(), 1.0F / (xt::exp(-x) + 1.0F));
    else if (op == "gelu") weft::assign(out(), x * 0.5F * (xt::tanh((x * x * x * 0.044715F + x) * 0.7978846F) + 1.0F));
    else if (op == "magnitude")
        weft::assign(out(), xt::sqrt(xt::square(weft::select(x, -1, 0)) + xt::square(weft::select(x, -1, 1))));
    else if (op == "quantize")
        weft::assign(wrap<std::uint8_t>(t[0]),
                     xt::cast<std::uint8_t>(xt::clip(xt::nearbyint(64.0F * x + 128.0F), 0.0F, 255.0F)));
    else if (op == "sum") weft::sum_into(out(), x, dims(a[0]));
    else if (op == "mean") weft::mean_into(out(), x, dims(a[0]));
    else if (op == "amax") weft::amax_into(out(), x, dims(a[0]));
    else if (op == "argmax") weft::argmax_into(indices(0), x, a[0][0]);
    else if (op == "top_k") weft::top_k_into(out(), indices(2), x, a[0][0], -1);
    else if (op == "cumsum") weft::cumsum_into(out(), x, a[0][0]);
    else if (op == "nonzero") weft::nonzero_into(indices(0), wrap<const bool>(t[1]));
    else if (op == "adaptive_average_pool") weft::adaptive_average_pool_into(out(), x, dims(a[0]));
    else if (op == "resize")
    {
        weft::resize_options options{
            .sizes = dims(a[0]), .axes = dims(a[1]), .mode = static_cast<weft::resize_mode>(a[2][0])};
        options.antialias = options.exclude_outside = a[2][1] != 0;
        if (t[0].dtype == std::string_view("f32")) weft::resize_into(out(), x, options);
        else weft::resize_into(wrap<std::uint8_t>(t[0]), wrap<const std::uint8_t>(t[1]), options);
    }
    else return false;
    return true;
}
