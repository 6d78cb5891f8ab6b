#include "support/arguments.hpp"

#include <algorithm>

namespace support
{
namespace
{
dims ascending(dims axes)
{
    std::sort(axes.begin(), axes.end());
    return axes;
}

i64 size_of_shape(const dims& shape) { return std::max<i64>(static_cast<i64>(count_of(shape)), 1); }

/// Index positions for windows of `window` elements each.
dims random_positions(trial& t, const element& type, i64 window) { return t.shape(t.rank(0, 2), type, window); }

/// A kernel, strides, pads and dilations that mostly fit the image, with at most `most_taps` taps.
weft::patch_options random_windows(trial& t, const dims& image, i64 most_taps)
{
    const std::size_t rank = image.size() - 2;
    weft::patch_options windows;
    dims ends;
    const bool usual = t.one_in(3);  // the windows that networks use have kernels of their own
    const bool uniform = usual || t.one_in(2);
    const bool padded = t.one_in(2);
    const bool dilated = !usual && t.one_in(4);
    const bool global = t.one_in(12);
    i64 kernel = 1;
    i64 stride = 1;
    for (std::size_t a = 0; a < rank; ++a)
    {
        const i64 extent = std::max<i64>(image[a + 2], 1);
        if (a == 0 && usual)
        {
            kernel = t.among({2, 3, 3, 3, 5, 7, 13});
            stride = kernel == 2 || (kernel == 3 && t.one_in(2)) ? 2 : 1;
        }
        else if (a == 0 || !uniform)
        {
            kernel = t.one_in(5) ? t.between(4, 40) : t.among({2, 3, 1, 3, 5});
            stride = t.one_in(6) ? kernel : t.among({1, 2, 1, 2, 3, 4, 5});
        }
        const i64 dilation = dilated && !global ? t.between(1, 4) : 1;
        const auto pad = [&] {
            return padded && !global ? t.among<i64>({kernel / 2, 0, 1, kernel / 2, usual ? kernel / 2 : kernel + 1})
                                     : 0;
        };
        windows.pads.push_back(std::min(pad(), extent + 1));
        ends.push_back(std::min(pad(), extent + 1));
        const i64 fitting = (extent + windows.pads[a] + ends[a] - 1) / dilation + (t.one_in(40) ? 2 : 1);
        windows.block_shape.push_back(global ? extent : std::min({kernel, fitting, most_taps}));
        windows.strides.push_back(stride);
        windows.dilations.push_back(dilation);
        most_taps = std::max<i64>(most_taps * std::min(stride, windows.block_shape[a]) / windows.block_shape[a], 1);
    }
    windows.pads = padded && rank <= 4 ? joined(windows.pads, ends) : dims{};
    if (!dilated) windows.dilations = {};
    if (windows.strides == dims::filled(rank, 1) && t.one_in(2)) windows.strides = {};
    return windows;
}
}  // namespace

indexing random_indexing(trial& t, const element& type)
{
    indexing made{.operand = t.shape(t.rank(0, 4), type), .indices = {}, .windows = {}, .numbers = {}, .starts = {}};
    weft::gather_dims& numbers = made.numbers;
    const std::size_t rank = made.operand.size();
    dims window;
    for (std::size_t a = 0; a < rank; ++a)
    {
        const i64 extent = made.operand[a];
        const std::size_t role = extent == 0 ? 0 : t.below(6);
        if (role == 5) numbers.operand_batching_dims.push_back(to_i64(a));
        else if (role >= 3) numbers.collapsed_slice_dims.push_back(to_i64(a));
        else window.push_back(role == 2 ? t.between(t.one_in(10) ? 0 : 1, extent) : extent);
        numbers.slice_sizes.push_back(role >= 3 ? 1 : window.back());
    }
    for (const i64 a : t.permutation(rank))
    {
        const i64 starts = made.operand[to_size(a)] - numbers.slice_sizes[to_size(a)] + 1;
        if (contains(numbers.operand_batching_dims, to_size(a)) || t.one_in(4) != (starts == 1)) continue;
        numbers.start_index_map.push_back(a);
        made.starts.push_back(starts);
    }

    // The batching axes go among the other positions, and then the axis of the index vectors goes among them all.
    const dims batches = picked(made.operand, numbers.operand_batching_dims);
    const dims unordered = joined(batches, random_positions(t, type, size_of_shape(batches) * size_of_shape(window)));
    const dims order = t.permutation(unordered.size());
    const dims positions = picked(unordered, order);
    made.vector_axis = t.one_in(3) ? t.below(positions.size() + 1) : positions.size();
    const bool implied = made.starts.size() == 1 && made.vector_axis == positions.size() && t.one_in(2);
    made.indices = implied ? positions : with_inserted(positions, made.vector_axis, to_i64(made.starts.size()));
    numbers.index_vector_dim = implied ? to_i64(made.vector_axis) : t.spelled(made.vector_axis, made.indices.size());
    for (std::size_t i = 0; i < batches.size(); ++i)
    {
        const i64 place = std::find(order.begin(), order.end(), to_i64(i)) - order.begin();
        numbers.start_indices_batching_dims.push_back(place + (place >= to_i64(made.vector_axis) ? 1 : 0));
    }

    const std::size_t total = positions.size() + window.size();
    numbers.offset_dims = ascending(part(t.one_in(2) ? t.permutation(total) : iota(total), positions.size(), total));
    for (std::size_t a = 0, w = 0; a < total; ++a)
        made.windows.push_back(contains(numbers.offset_dims, a) ? window[w++] : positions[a - w]);

    numbers.offset_dims = t.argument("window axes", t.spelled(numbers.offset_dims, total));
    numbers.collapsed_slice_dims = t.argument("collapsed axes", t.spelled(numbers.collapsed_slice_dims, rank));
    numbers.start_index_map = t.argument("start axes", t.spelled(numbers.start_index_map, rank));
    numbers.index_vector_dim = t.argument("index_vector_dim", numbers.index_vector_dim);
    numbers.slice_sizes = t.argument("slice_sizes", numbers.slice_sizes);
    numbers.operand_batching_dims = t.argument("operand batching axes", numbers.operand_batching_dims);
    numbers.start_indices_batching_dims = t.argument("index batching axes", numbers.start_indices_batching_dims);
    return made;
}

weft::scatter_dims mirrored(const weft::gather_dims& numbers)
{
    return {numbers.offset_dims,      numbers.collapsed_slice_dims,  numbers.start_index_map,
            numbers.index_vector_dim, numbers.operand_batching_dims, numbers.start_indices_batching_dims};
}

lookup random_take(trial& t, const element& type)
{
    const dims operand = t.shape(t.rank(1, 4), type);
    const std::size_t axis = t.below(operand.size());
    const dims indices = random_positions(t, type, size_of_shape(without(operand, {axis})));
    return {operand, indices, joined(joined(part(operand, 0, axis), indices), part(operand, axis + 1, operand.size())),
            axis};
}

lookup random_along_axis(trial& t, const element& type, bool reading)
{
    const dims whole = t.shape(t.rank(1, 4), type);
    lookup made{whole, whole, whole, t.below(whole.size())};
    for (std::size_t a = 0; a < whole.size(); ++a)
    {
        if (a == made.axis) made.indices[a] = t.one_in(2) ? whole[a] : t.between(0, whole[a] + 2);
        else if (t.one_in(6)) made.indices[a] = 1;
        else if (t.one_in(6)) made.indices[a] = t.between(0, whole[a]);
        else if (reading && t.one_in(6)) made.operand[a] = 1;
        made.windows[a] = a != made.axis && made.indices[a] == 1 ? made.operand[a] : made.indices[a];
    }
    return made;
}

lookup random_nd(trial& t, const element& type, bool batched)
{
    const dims operand = t.shape(t.rank(1, 4), type);
    const std::size_t batch = batched && t.one_in(2) ? t.below(operand.size()) : 0;
    const std::size_t depth = 1 + t.below(operand.size() - batch);
    const dims window = part(operand, batch + depth, operand.size());
    const dims batches = part(operand, 0, batch);
    const dims positions = joined(batches, random_positions(t, type, size_of_shape(batches) * size_of_shape(window)));
    return {operand, joined(positions, {depth}), joined(positions, window), batch};
}

weft::bounds random_bounds(trial& t)
{
    using enum weft::bounds;
    return t.option("bounds", {error, clamp, drop, trim});
}

bool should_stray(trial& t, weft::bounds bounds) { return t.one_in(bounds == weft::bounds::error ? 6 : 2); }

dims narrowed(choices& source, const dims& shape)
{
    if (!source.one_in(3)) return shape;
    dims smaller = part(shape, source.one_in(2) ? source.below(shape.size() + 1) : 0, shape.size());
    for (i64& extent : smaller)
        if (source.one_in(2)) extent = 1;
    return smaller;
}

dims random_image(trial& t, const element& type, i64 growth)
{
    const auto spatial = t.among<std::size_t>({2, 1, 2, 3, 2, 4});
    // Few planes leave room for long rows; many planes are what channels-last and small-plane kernels want.
    const i64 planes = t.among<i64>({1, 2, 0, 0, 0, 6, 34});
    dims image = planes > 0 ? joined({1, planes}, t.shape(spatial, type, std::max<i64>(planes, 2) * growth))
                            : t.shape(spatial + 2, type, growth);
    for (std::size_t a = 2; a < image.size(); ++a)
        if (image[a] == 0 && !t.one_in(4)) image[a] = 1;
    return image;
}

weft::pool_options random_pool(trial& t, const dims& image)
{
    using enum weft::auto_pad;
    weft::patch_options windows = random_windows(t, image, t.is_large() ? 30 : 200);
    weft::pool_options options;
    options.auto_pad = t.option("auto_pad", {not_set, not_set, not_set, not_set, same_upper, same_lower, valid});
    if (options.auto_pad == valid)
        for (std::size_t a = 0; a < windows.block_shape.size(); ++a)
            windows.block_shape[a] = std::clamp<i64>(image[a + 2], 1, windows.block_shape[a]);
    options.kernel_shape = t.argument("kernel_shape", windows.block_shape);
    options.strides = t.argument("strides", windows.strides);
    options.pads = t.argument("pads", options.auto_pad == not_set ? windows.pads : dims{});
    options.dilations = t.argument("dilations", windows.dilations);
    options.ceil_mode = t.option("ceil_mode", {false, false, true});
    options.storage_order = t.argument("storage_order", t.among({0, 0, 1}));
    options.count_include_pad = t.option("count_include_pad", {false, true});
    return options;
}

weft::patch_options random_patches(trial& t, const dims& image, i64 most_taps)
{
    const weft::patch_options windows = random_windows(t, image, most_taps);
    return {t.argument("block_shape", windows.block_shape), t.argument("strides", windows.strides),
            t.argument("pads", windows.pads), t.argument("dilations", windows.dilations)};
}
}  // namespace support
