// The same lines written with weft and with plain xtensor: saturated pixels, and the cost of a call on small tensors.
#include <array>
#include <cstdint>
#include <string>

#include <weft/weft.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xmath.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>

#include "measure.hpp"
#include "random.hpp"

namespace
{
template <class Planes>
auto saturated(Planes&& planes)
{
    return xt::cast<std::uint8_t>(xt::clip(std::forward<Planes>(planes) * 255.0F, 0.0F, 255.0F));
}

void planes_to_pixels(const Settings& settings, std::size_t channels, std::size_t height, std::size_t width)
{
    const auto name = std::to_string(channels) + " planes of " + std::to_string(height) + "x" + std::to_string(width);
    if (!settings.includes(name)) return;
    const xt::xtensor<float, 3> planes = random_tensor<float>({channels, height, width}, -0.25, 1.25);
    xt::xtensor<std::uint8_t, 3> ours = xt::zeros<std::uint8_t>({height, width, channels});
    xt::xtensor<std::uint8_t, 3> theirs = ours;
    const Row row = fastest({{"weft", [&] { weft::assign(ours, saturated(weft::transpose(planes, {1, 2, 0}))); }},
                             {"xtensor", [&] { xt::noalias(theirs) = saturated(xt::transpose(planes, {1, 2, 0})); }},
                             {"memcpy", memcpy_moving(planes.size() * (sizeof(float) + 1))}},
                            settings.seconds);
    require(ours == theirs, name + ": weft and xtensor disagree");
    print(name, row);
}

/// `with_weft(out, x)` writes a 4x4 result from a square `x`, and `with_xtensor(x)` is the same as an expression.
template <class WithWeft, class WithXtensor>
void small_call(const Settings& settings, const std::string& name, int side, WithWeft with_weft,
                WithXtensor with_xtensor)
{
    if (!settings.includes(name)) return;
    const xt::xarray<float> x = random_tensor<float>({side, side});
    const xt::xtensor<float, 2> fixed_x = x;
    xt::xarray<float> ours = xt::zeros<float>({4, 4});
    xt::xarray<float> theirs = ours;
    xt::xtensor<float, 2> fixed_theirs = ours;
    const Call call = [&] { with_weft(ours, x); };
    Row row = fastest({{"weft", call},
                       {"xarray", [&] { xt::noalias(theirs) = with_xtensor(x); }},
                       {"fixed rank", [&] { xt::noalias(fixed_theirs) = with_xtensor(fixed_x); }}},
                      settings.seconds, 1000);
    require(ours == theirs && ours == fixed_theirs, name + ": weft and xtensor disagree");
    row["heap"] = static_cast<double>(peak_heap_bytes(call));
    print(name, row);
}
}  // namespace

void measure_pixels(const Settings& settings)
{
    planes_to_pixels(settings, 3, 640, 640);
    planes_to_pixels(settings, 3, 1080, 1920);
    planes_to_pixels(settings, 4, 375, 501);
}

void measure_small(const Settings& settings)
{
    small_call(
        settings, "transpose 4x4", 4, [](auto& out, const auto& x) { weft::assign(out, weft::transpose(x)); },
        [](const auto& x) { return xt::transpose(x); });
    small_call(
        settings, "4x4 plus its transpose", 4,
        [](auto& out, const auto& x) { weft::assign(out, x + weft::transpose(x)); },
        [](const auto& x) { return x + xt::transpose(x); });
    small_call(
        settings, "slice 4x4 of 8x8", 8,
        [](auto& out, const auto& x) { weft::assign(out, weft::slice(x, {2, 2}, {6, 6})); },
        [](const auto& x) { return xt::view(x, xt::range(2, 6), xt::range(2, 6)); });
    small_call(
        settings, "roll 4x4", 4, [](auto& out, const auto& x) { weft::roll_into(out, x, {1}, {1}); },
        [](const auto& x) { return xt::roll(x, 1, 1); });

    const xt::xarray<std::int64_t> rows{3, 0, 2, 2};
    small_call(
        settings, "take 4 rows of 4", 4, [&](auto& out, const auto& x) { weft::take_into(out, x, rows, 0); },
        [](const auto& x) { return xt::view(x, xt::keep(3, 0, 2, 2), xt::all()); });
    small_call(
        settings, "max pool 2x2 on 8x8", 8,
        [](auto& out, const auto& x) {
            weft::max_pool_into(weft::expand_dims(out, {0, 1}), weft::expand_dims(x, {0, 1}),
                                {.kernel_shape = {2, 2}, .strides = {2, 2}});
        },
        [](const auto& x) {
            const auto tap = [&](int i, int j) { return xt::view(x, xt::range(i, 8, 2), xt::range(j, 8, 2)); };
            return xt::maximum(xt::maximum(tap(0, 0), tap(0, 1)), xt::maximum(tap(1, 0), tap(1, 1)));
        });
}
