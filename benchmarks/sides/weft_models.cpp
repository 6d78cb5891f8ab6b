// Statistics, ordering and vision, through weft's public interface.
#include "weft_side.hpp"

namespace
{
struct operands
{
    const Tensor* t;

    template <class T = float>
    weft::view<T> out() const
    {
        return wrap<T>(t[0]);
    }

    template <class T = float>
    weft::view<const T> in(std::size_t i) const
    {
        return wrap<const T>(t[i]);
    }
};

using level = std::uint8_t;

bool run_statistic(std::string_view op, operands o, const Ints* a)
{
    if (op == "softmax_call") weft::softmax_into(o.out(), o.in(1), -1);
    else if (op == "log_softmax") weft::log_softmax_into(o.out(), o.in(1), -1);
    else if (op == "causal_softmax") weft::softmax_into(o.out(), weft::lazy(o.in(1)) * 0.125F + o.in(2), -1);
    else if (op == "layer_norm_call") weft::layer_norm_into(o.out(), o.in(1), o.in(2), o.in(3));
    else if (op == "instance_norm") weft::layer_norm_into(o.out(), o.in(1), o.in(2), o.in(3), {.axes = {2, 3}});
    else if (op == "rms_norm") weft::rms_norm_into(o.out(), o.in(1), o.in(2));
    else if (op == "variance") weft::variance_into(o.out(), o.in(1), dims(a[0]));
    else if (op == "swiglu") weft::assign(o.out(), weft::silu(o.in(1)) * o.in(2));
    else if (op == "dequantize")
    {
        const weft::pipeline<level> packed = o.in<level>(1);
        const auto nibbles = weft::concatenate({xt::cast<level>(packed & 15), xt::cast<level>(packed >> 4)}, 1);
        weft::assign(o.out(), (xt::cast<float>(nibbles) - 8.0F) * o.in(2));
    }
    else if (op == "sort") weft::sort_into(o.out(), o.in(1), -1);
    else if (op == "argsort") weft::argsort_into(o.out<std::int64_t>(), o.in(1), -1);
    else if (op == "searchsorted") weft::searchsorted_into(o.out<std::int64_t>(), o.in(1), o.in(2));
    else return false;
    return true;
}

template <class T>
void blur(operands o, std::int64_t radius)
{
    weft::gaussian_blur_into(o.out<T>(), o.in<T>(1), {static_cast<double>(radius) / 2, {0, 1}, radius});
}

bool run_vision(std::string_view op, operands o, const Ints* a)
{
    const auto chroma = [=](int channel) { return weft::select(o.in<level>(2), -1, channel); };
    if (op == "nv12") weft::yuv_to_rgb_into(o.out<level>(), o.in<level>(1), chroma(0), chroma(1));
    else if (op == "nv12_to_planes")
    {
        const auto shrunk = weft::resize(weft::yuv_to_rgb(weft::lazy(o.in<level>(1)), chroma(0), chroma(1)),
                                         {.sizes = dims(a[0]), .axes = {0, 1}, .mode = weft::resize_mode::linear});
        weft::assign(o.out(), weft::moveaxis(shrunk, -1, 0));
    }
    else if (op == "warp")
        weft::warp_into(o.out<level>(), o.in<level>(1), o.in<double>(2),
                        {dims(a[0]), {0, 1}, weft::resize_mode::linear, weft::pad_mode::edge});
    else if (op == "grid_sample") weft::grid_sample_into(o.out(), o.in(1), o.in(2));
    else if (op == "roi_align")
        weft::roi_align_into(o.out(), o.in(1), o.in(2), o.in<std::int64_t>(3), {dims(a[0]), 1, 2});
    else if (op == "nms") weft::nms_into(o.out<std::int64_t>(), o.in(1), o.in(2), {.iou_threshold = 0.5});
    else if (op == "gaussian_blur") (o.t[0].dtype == std::string_view("u8") ? blur<level> : blur<float>)(o, a[0][0]);
    else if (op == "sobel")
    {
        const weft::pipeline<float> x = o.in(1);
        const auto across = weft::correlate(weft::correlate(x, {1, 2, 1}, 0), {-1, 0, 1}, 1);
        const auto down = weft::correlate(weft::correlate(x, {-1, 0, 1}, 0), {1, 2, 1}, 1);
        weft::assign(o.out(), xt::sqrt(across * across + down * down));
    }
    else return false;
    return true;
}
}  // namespace

bool run_model_step(std::string_view op, const Tensor* t, const Ints* a)
{
    return run_statistic(op, {t}, a) || run_vision(op, {t}, a);
}
