// What each strategy of reduce/, rank/, scan/ and resize/ is worth.
#include <random>

#include <weft/infer/resize.hpp>
#include <weft/kernel/kernels.hpp>

#include "strategies.hpp"

namespace
{
using kernel::reduce_strategy;
using kernel::resize_strategy;

/// Random floats, as a reduction's input.
struct Input
{
    Box box;
    kernel::strided read = box;

    explicit Input(const weft::dims& shape, const weft::dims& strides = {}) : box(shape, 4, strides)
    {
        std::minstd_rand random;
        for (std::int64_t i = 0; i < box.count(); ++i)
            kernel::store_at(box.origin + 4 * i, static_cast<float>(random()));
    }

    kernel::source source() { return {{&read, 1}, nullptr, 4}; }
};

void summing(const Settings& settings, const std::string& name, reduce_strategy strategy, Input x, std::size_t axis)
{
    weft::dims shape = shape_of(x.box);
    shape[axis] = 1;
    const Box out(shape, 4);
    worth(settings, "reduce/" + name, strategy, [&](auto steer) {
        return kernel::reduce_by<float, kernel::reduction::sum>(steer, out, x.source(), weft::ties::first);
    });
}

void measure_lines(const Settings& settings)
{
    Input x({8192, 16});
    const Box values({8192, 2}, 4);
    const Box indices({8192, 2}, 8);
    worth(settings, "rank/inserted_across: 2 of 16", kernel::rank_strategy::inserted_across,
          [&](auto steer) { return kernel::top_k_by<float>(steer, values, indices, x.source(), 1, true); });

    Input table({300, 400});
    const Box sums({300, 400}, 4);
    worth(settings, "scan/across_lines: down columns", kernel::cumsum_strategy::across_lines,
          [&](auto steer) { return kernel::cumsum_by<float>(steer, sums, table.source(), 0, {}); });
}

/// `shape` is [N, H, W, C].
template <class T>
void resizing(const Settings& settings, const std::string& name, resize_strategy strategy, const weft::dims& shape,
              weft::resize_options options)
{
    options.axes = {1, 2};
    weft::detail::checker check{"resize"};
    weft::detail::resize_geometry geometry;
    const Box x(shape, sizeof(T));
    const Box out(resized(check, geometry, shape, options), sizeof(T));
    const auto run =
        options.mode == weft::resize_mode::nearest ? kernel::resize_nearest_by<> : kernel::interpolate_by<T>;
    worth(settings, "resize/" + name, strategy, [&](auto steer) { return run(steer, out, x, geometry); });
}

void measure_resizing(const Settings& s)
{
    using enum resize_strategy;
    using std::uint8_t;
    constexpr auto linear = weft::resize_mode::linear;
    resizing<float>(s, "tiles: 64 channels last", tiles, {1, 14, 14, 64}, {.sizes = {28, 28}, .mode = linear});
    resizing<uint8_t>(s, "fixed_point_tiles: antialiased RGB", fixed_point_tiles, {1, 768, 1024, 3},
                      {.sizes = {224, 224}, .mode = linear, .antialias = true});
    resizing<uint8_t>(s, "shuffled_tiles: enlarging RGB", shuffled_tiles, {1, 480, 640, 3},
                      {.sizes = {810, 1080}, .mode = linear});
    resizing<uint8_t>(s, "bilinear_rows: 1080p RGBA to 224", bilinear_rows, {1, 1080, 1920, 4},
                      {.sizes = {224, 224}, .mode = linear});
    resizing<uint8_t>(s, "shuffled_rows: RGB three times", shuffled_rows, {1, 240, 320, 3}, {.sizes = {720, 960}});

    const Box x({4, 512, 14, 14}, 4);
    weft::detail::checker check{"adaptive_average_pool"};
    weft::detail::resize_geometry geometry;
    const Box out(adapted(check, geometry, shape_of(x), {1, 1}, kernel::resize_filter::mean), 4);
    worth(s, "resize/whole_axes: 14x14 to 1", whole_axes,
          [&](auto steer) { return kernel::adaptive_average_pool_by<float>(steer, out, x, geometry); });
}
}  // namespace

void measure_reducing_strategies(const Settings& s)
{
    using enum reduce_strategy;
    summing(s, "along_rows: every second row of 1000", along_rows, Input({100, 1000}, {2000, 1}), 1);
    summing(s, "short_rows: rows of 49", short_rows, Input({4000, 49}), 1);
    summing(s, "across_rows: columns of 3000", across_rows, Input({60, 3000}), 0);
    summing(s, "folded_rows: clouds of 400 points", folded_rows, Input({150, 400, 3}), 1);
    summing(s, "staged_along: real parts of rows", staged_along, Input({100, 1000}, {2000, 2}), 1);
    summing(s, "staged_across: rows of 3", staged_across, Input({60000, 3}), 1);
    measure_lines(s);
    measure_resizing(s);
}
