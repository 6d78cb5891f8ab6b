// What each of the kernels' strategies is worth: a job that it takes, timed with it and as if it did not exist.
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <weft/infer/patches.hpp>
#include <weft/infer/take.hpp>
#include <weft/kernel/kernels.hpp>

#include "strategies.hpp"

namespace
{
using kernel::copy_strategy;
using kernel::pool_strategy;

void copying(const Settings& settings, const std::string& name, copy_strategy strategy, const kernel::strided& from)
{
    const Box to(shape_of(from), from.width);
    worth(settings, "copy/" + name, strategy, [&](auto steer) {
        kernel::copy_plan plan;
        const copy_strategy ran = plan.plan(to, from, nullptr, steer);
        plan.run(to.origin, from.origin);
        return ran;
    });
}

void measure_copies(const Settings& s)
{
    const Box rows({300, 300}, 1);
    const Box pixels({50000, 3}, 1);
    copying(s, "fill: a bias over 28x28 planes", copy_strategy::fill, Box({256, 784}, 4, {1, 0}));
    copying(s, "replicate: one 12-byte pixel", copy_strategy::replicate, Box({30000, 3}, 4, {0, 1}));
    copying(s, "reverse: rows of 300 bytes", copy_strategy::reverse, rows.part(1, 299, 300, -1));
    copying(s, "interleave: 7 planes of bytes", copy_strategy::interleave, Box({30000, 7}, 1, {1, 30000}));
    copying(s, "deinterleave: 7 channels of bytes", copy_strategy::deinterleave, Box({7, 30000}, 1, {1, 7}));
    copying(s, "every_second: real parts", copy_strategy::every_second, Box({30000}, 4, {2}));
    copying(s, "every_second: pairs to planes", copy_strategy::every_second, Box({2, 2000}, 4, {1, 2}));
    copying(s, "pattern: BGR to RGB", copy_strategy::pattern, pixels.part(1, 2, 3, -1));
    copying(s, "transpose: 200x300 floats", copy_strategy::transpose, Box({300, 200}, 4, {1, 300}));
    copying(s, "transpose: bytes in runs of 12", copy_strategy::transpose, Box({5, 4000, 12}, 1, {1, 5, 20000}));
    copying(s, "transpose: bytes from runs of 6", copy_strategy::transpose, Box({100, 6, 90, 2}, 1, {12, 1, 1200, 6}));
    const Box short_rows({8000, 19}, 1);
    copying(s, "row_shuffle: mirrored rows of 19 bytes", copy_strategy::row_shuffle, short_rows.part(1, 18, 19, -1));
}

void joining(const Settings& settings, const std::string& name, kernel::join_strategy strategy, const weft::dims& part,
             std::int64_t width, std::int64_t count)
{
    const std::vector<Box> parts = [&] {
        std::vector<Box> made;
        while (std::ssize(made) < count) made.emplace_back(part, width);
        return made;
    }();
    const Box to({part[0], part[1] * count}, width);
    worth(settings, "assemble/" + name, strategy, [&](auto steer) {
        return kernel::concatenate_by(
            steer, to, [&](std::size_t i) -> kernel::strided { return parts[i]; }, parts.size(), 1);
    });
}

void measure_assembly(const Settings& settings)
{
    joining(settings, "pattern: RGB and RGB", kernel::join_strategy::pattern, {30000, 3}, 1, 2);
    joining(settings, "planes: 16 planes of bytes", kernel::join_strategy::planes, {10000, 1}, 1, 16);

    const Box rows({20000, 5}, 4);
    const Box rolled({20000, 5}, 4);
    worth(settings, "assemble/shuffled_rows: rolling rows of 5", kernel::roll_strategy::shuffled_rows,
          [&](auto steer) { return kernel::roll_by(steer, rolled, rows, {0, 2}); });

    const Box x({256, 7, 7}, 4);
    const Box to({256, 9, 9}, 4);
    weft::detail::checker check{"pad"};
    const auto plan = weft::detail::padded(check, shape_of(x), {.low = {0, 1, 1}, .high = {0, 1, 1}});
    const float zero = 0;
    worth(settings, "assemble/filled_first: padding 7x7 planes", kernel::pad_strategy::filled_first,
          [&](auto steer) { return kernel::pad_by(steer, to, x, plan, weft::pad_mode::constant, &zero); });
}

void mapping(const Settings& settings, const std::string& name, kernel::map_strategy strategy,
             const kernel::strided& from)
{
    constexpr std::int64_t block = kernel::lanes_of<float>;
    const auto halve = [](const kernel::operand_rows* given, std::int64_t rows, std::int64_t length) {
        for (std::int64_t row = 0; row < rows; ++row)
        {
            const auto* const x = reinterpret_cast<const float*>(given[1].first + row * given[1].row_step);
            kernel::generate<block>(reinterpret_cast<float*>(given[0].first + row * given[0].row_step), length,
                                    [=](std::int64_t i) { return x[i] / 2; });
        }
    };
    const Box to(shape_of(from), 4);
    worth(settings, "map/" + name, strategy, [&](auto steer) {
        kernel::strided boxes[] = {to, from};
        const kernel::scratch memory(kernel::staged_pass::bytes_for(boxes, block, true));
        return kernel::map_here(boxes, {halve, block}, memory.data(), steer);
    });
}

void reading(const Settings& settings, const std::string& name, kernel::index_strategy strategy, const Box& indices)
{
    const Box x(shape_of(indices), 4);
    const Box to(shape_of(indices), 4);
    weft::detail::checker check{"take_along_axis"};
    const kernel::indexing job(weft::detail::along_axis_map(check, shape_of(x), shape_of(indices), 1, true), to, x,
                               indices, {kernel::read_indices<std::int64_t>, weft::bounds::error, true, true}, true);
    const kernel::scratch memory(kernel::indexing_pass::bytes_for(to.count()));
    worth(settings, "index/" + name, strategy,
          [&](auto steer) { return kernel::index_here(job, &kernel::gather_windows, memory.data(), steer); });
}

/// Takes three of four columns.
void listing(const Settings& settings, const std::string& name, kernel::list_strategy strategy, std::int64_t width)
{
    const Box x({20000, 4}, width);
    const Box to({20000, 3}, width);
    const std::int64_t places[] = {2, 0, 1};
    kernel::window_plan plan;
    plan.plan(x.part(1, 0, 1), to.part(1, 0, 1), width, false);
    worth(settings, "index/" + name, strategy, [&](auto steer) {
        return kernel::run_list(plan, {x.origin, to.origin, places, width, width, 3, 3}, &kernel::gather_windows, true,
                                steer);
    });
}

void measure_indexing(const Settings& settings)
{
    reading(settings, "joined_axes: along the middle of 100x128x8", kernel::index_strategy::joined_axes,
            Box({100, 128, 8}, 8));
    reading(settings, "longest_axis: by 3 of 4 columns", kernel::index_strategy::longest_axis,
            Box({20000, 3}, 8, {4, 1}));
    listing(settings, "shuffled: 3 channels of bytes", kernel::list_strategy::shuffled, 1);
    listing(settings, "repeated: 3 columns of 16 bytes", kernel::list_strategy::repeated, 16);

    constexpr std::int64_t length = 100000;
    const Box values({length}, 4);
    const Box flags({length}, 1);
    for (std::int64_t i = 0; i < length; ++i) flags.origin[i] = static_cast<std::byte>(i * i % 101 % 2);
    const kernel::condition keep{flags.origin, 1, length};
    const Box kept({kernel::count_true(keep, 0, length)}, 4);
    worth(settings, "index/packed_words: half of some floats", kernel::compress_strategy::packed_words,
          [&](auto steer) { return kernel::compress_here(kept, values, 0, keep, 0, length, steer); });
}

void pooling(const Settings& settings, const std::string& name, pool_strategy strategy, const kernel::strided& x,
             const weft::pool_options& options)
{
    weft::detail::checker check{"max_pool"};
    const weft::detail::pooling pool = weft::detail::pooled(check, shape_of(x), options);
    const weft::dims& n = pool.shape;
    const bool channels_last = x.axes[1].stride == x.width;
    const Box out(n, x.width, channels_last ? weft::dims{0, 1, n[1] * n[3], n[1]} : weft::dims{});
    const Box indices(n, 8, channels_last ? weft::dims{0, 1, n[1] * n[3], n[1]} : weft::dims{});
    const weft::dims steps = weft::detail::index_strides(shape_of(x), 0);
    worth(settings, "pool/" + name, strategy, [&](auto steer) {
        if (x.width == 1) return kernel::max_pool_by<std::uint8_t>(steer, out, x, pool.windows);
        if (strategy != pool_strategy::labelled_rows && strategy != pool_strategy::labelled_planes)
            return kernel::max_pool_by<float>(steer, out, x, pool.windows);
        return kernel::max_pool_with_indices_by<float>(steer, out, indices, x, pool.windows, steps);
    });
}

void measure_windows(const Settings& s)
{
    const auto square = [](std::int64_t side, std::int64_t stride) {
        return weft::pool_options{.kernel_shape = {side, side},
                                  .strides = {stride, stride},
                                  .pads = weft::dims::filled(4, stride < side ? side / 2 : 0)};
    };
    pooling(s, "across_planes: 3x3 on 64 channels last", pool_strategy::across_planes,
            Box({1, 64, 56, 56}, 4, {0, 1, 56 * 64, 64}), square(3, 2));
    pooling(s, "squares: 5x5 on 20x20", pool_strategy::squares, Box({1, 256, 20, 20}, 4), square(5, 1));
    pooling(s, "turned_rows: 31x31 on 360x640", pool_strategy::turned_rows, Box({1, 1, 360, 640}, 4), square(31, 1));
    pooling(s, "sliding: 4x4 with stride 4 on bytes", pool_strategy::sliding, Box({1, 8, 256, 256}, 1), square(4, 4));
    pooling(s, "sliding: 3x3 with stride 2 on 400x400", pool_strategy::sliding, Box({1, 1, 400, 400}, 4), square(3, 2));
    pooling(s, "whole_rows: all of 28x28", pool_strategy::whole_rows, Box({1, 256, 28, 28}, 4), square(28, 28));
    pooling(s, "labelled_rows: 2x2 with indices", pool_strategy::labelled_rows, Box({1, 1, 224, 224}, 4), square(2, 2));
    pooling(s, "labelled_planes: 2x2 with indices, channels last", pool_strategy::labelled_planes,
            Box({1, 64, 56, 56}, 4, {0, 1, 56 * 64, 64}), square(2, 2));

    const Box image({1, 3, 224, 224}, 4);
    weft::detail::checker check{"im2col"};
    const auto patches =
        weft::detail::patches_of(check, shape_of(image), {.block_shape = {16, 16}, .strides = {16, 16}});
    const Box columns(patches.columns, 4);
    worth(s, "patch/one_copy: 16x16 patches", kernel::unfold_strategy::one_copy,
          [&](auto steer) { return kernel::im2col_by(steer, columns, image, patches.windows); });
    worth(s, "patch/one_copy: 16x16 patches back", kernel::fold_strategy::one_copy,
          [&](auto steer) { return kernel::col2im_by<float>(steer, image, columns, patches.windows); });

    const Box planes({1, 512, 8, 8}, 4);
    const auto overlapping = weft::detail::patches_of(check, shape_of(planes),
                                                      {.block_shape = {4, 4}, .strides = {2, 2}, .pads = {1, 1, 1, 1}});
    const Box terms(overlapping.columns, 4);
    worth(s, "patch/stencils: 4x4 stride 2 into 8x8", kernel::fold_strategy::stencils,
          [&](auto steer) { return kernel::col2im_by<float>(steer, planes, terms, overlapping.windows); });
}
}  // namespace

void measure_strategies(const Settings& settings)
{
    measure_copies(settings);
    measure_assembly(settings);
    mapping(settings, "joined_rows: 3 of 4 channels", kernel::map_strategy::joined_rows, Box({30000, 3}, 4, {4, 1}));
    mapping(settings, "transposed_rows: 64 channels first", kernel::map_strategy::transposed_rows,
            Box({64, 56, 56}, 4, {1, 57 * 64, 64}));
    measure_indexing(settings);
    measure_windows(settings);
    measure_reducing_strategies(settings);
}
