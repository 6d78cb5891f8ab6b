// Whole jobs as pipelines. Every call builds its pipeline anew.
#include "weft_side.hpp"

namespace
{
using floats = weft::pipeline<float>;

floats input(const Tensor& tensor) { return weft::lazy(wrap<const float>(tensor)); }

floats letterbox(const Tensor* t, const Ints* a)
{
    auto frame = weft::lazy(wrap<const std::uint8_t>(t[1]));
    if (a[1].size > 0)
        frame = weft::resize(frame, {.sizes = dims(a[1]), .axes = {0, 1}, .mode = weft::resize_mode::linear});
    const weft::dims bars{0, a[0][0], 0};
    return weft::pad(xt::cast<float>(weft::moveaxis(weft::flip(frame, 2), 2, 0)) * (1.0F / 255),
                     {.low = bars, .high = bars}, 0.5F);
}

floats bias_relu_pool(const Tensor* t, const Ints* a)
{
    return weft::max_pool(xt::maximum(input(t[1]) + input(t[2]), 0.0F), pool(a));
}

floats reflect_blur(const Tensor* t, const Ints* a)
{
    const weft::dims border{0, 0, 1, 1};
    return weft::average_pool(weft::pad(input(t[1]), {.low = border, .high = border, .mode = weft::pad_mode::reflect}),
                              pool(a));
}

floats edges(const Tensor* t, const Ints* a)
{
    const floats x = input(t[1]);
    return weft::lazy(weft::max_pool(x, pool(a)) + weft::max_pool(-x, pool(a)));
}

floats pool_pyramid(const Tensor* t, const Ints* a)
{
    std::vector levels{input(t[1])};
    while (levels.size() < 4) levels.push_back(weft::max_pool(levels.back(), pool(a)));
    return weft::concatenate(levels, 1);
}

floats upsample_add(const Tensor* t, const Ints* /*a*/)
{
    return weft::lazy(weft::repeat(weft::repeat(input(t[1]), 2, -1), 2, -2) + input(t[2]));
}

floats shifted_windows(const Tensor* t, const Ints* a)
{
    const std::int64_t side = a[0][0];
    const Ints n = t[1].shape;
    const floats rolled = weft::roll(input(t[1]), weft::dims::filled(2, -(side / 2)), {1, 2});
    return weft::swapaxes(weft::reshape(rolled, {n[0], n[1] / side, side, -1, side, n[3]}), 2, 3);
}

floats channel_shuffle(const Tensor* t, const Ints* /*a*/)
{
    weft::dims groups = dims(t[1].shape);
    groups.insert(groups.begin() + 1, 2);
    return weft::swapaxes(weft::reshape(weft::concatenate({input(t[1]), input(t[2])}, 1), groups), 1, 2);
}

floats rotary(const Tensor* t, const Ints* /*a*/)
{
    const floats x = input(t[1]);
    const std::int64_t width = t[1].shape[2];
    const floats low = weft::slice_axis(x, 2, 0, width / 2);
    const floats high = weft::slice_axis(x, 2, width / 2, width);
    return weft::lazy(x * input(t[2]) + weft::concatenate({-high, low}, 2) * input(t[3]));
}

floats embedding_bag(const Tensor* t, const Ints* /*a*/)
{
    return weft::sum(weft::take(input(t[1]), wrap<const std::int64_t>(t[2]), 0), {1});
}

floats softmax(const Tensor* t, const Ints* /*a*/)
{
    const floats x = input(t[1]);
    const floats weights = weft::lazy(xt::exp(x - weft::amax(x, {-1}, weft::keep_dims)));
    return weft::lazy(weights / weft::sum(weights, {-1}, weft::keep_dims));
}

floats layer_norm(const Tensor* t, const Ints* /*a*/)
{
    const floats x = input(t[1]);
    const floats deviation = weft::lazy(x - weft::mean(x, {-1}, weft::keep_dims));
    const floats variance = weft::mean(deviation * deviation, {-1}, weft::keep_dims);
    return weft::lazy(deviation * weft::lazy(1.0F / xt::sqrt(variance + 1e-5F)) * input(t[2]) + input(t[3]));
}

floats distances(const Tensor* t, const Ints* /*a*/)
{
    return weft::sum(xt::square(weft::expand_dims(input(t[1]), 1) - input(t[2])), {-1});
}

struct Chain
{
    std::string_view name;
    floats (*build)(const Tensor*, const Ints*);
};

constexpr Chain chains[] = {{"letterbox", letterbox},
                            {"bias_relu_pool", bias_relu_pool},
                            {"reflect_blur", reflect_blur},
                            {"edges", edges},
                            {"pool_pyramid", pool_pyramid},
                            {"upsample_add", upsample_add},
                            {"shifted_windows", shifted_windows},
                            {"channel_shuffle", channel_shuffle},
                            {"rotary", rotary},
                            {"embedding_bag", embedding_bag},
                            {"softmax", softmax},
                            {"layer_norm", layer_norm},
                            {"distances", distances}};
}  // namespace

bool run_chain(std::string_view op, const Tensor* t, const Ints* a)
{
    for (const Chain& chain : chains)
        if (chain.name == op) return weft::assign(wrap<float>(t[0]), chain.build(t, a)), true;
    return false;
}
