// Pools and patches, one window at a time.
#include <algorithm>
#include <cmath>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
/// How windows move along one spatial axis.
struct sweep
{
    wide kernel, stride, dilation, before, after;
    wide input = 0;
    wide windows = 0;

    wide span() const { return dilation * (kernel - 1) + 1; }
    wide start(i64 window) const { return window * stride - before; }

    /// The input positions in a window.
    dims members(i64 window) const
    {
        dims found;
        for (wide i = std::max<wide>(start(window), 0); i < std::min(start(window) + span(), input); ++i)
            if (dilation == 1 || (i - start(window)) % dilation == 0) found.push_back(static_cast<i64>(i));
        return found;
    }

    /// How many of a window's places are input or padding, as opposed to ceil_mode's overhang.
    wide padded_size(i64 window) const { return std::min(kernel, (input + after - 1 - start(window)) / dilation + 1); }
};

std::vector<sweep> sweeps_of(const weft::patch_options& options, std::size_t rank)
{
    const auto given = [](const dims& list, std::size_t size, i64 least) {
        require(list.empty() || list.size() == size);
        for (const i64 value : list) require(value >= least);
        return list.empty() ? dims::filled(size, least) : list;
    };
    require(rank >= 1 && options.block_shape.size() == rank);
    const dims kernel = given(options.block_shape, rank, 1);
    const dims strides = given(options.strides, rank, 1);
    const dims dilations = given(options.dilations, rank, 1);
    const dims pads = given(options.pads, 2 * rank, 0);
    std::vector<sweep> sweeps;
    sweeps.reserve(rank);
    for (std::size_t a = 0; a < rank; ++a)
        sweeps.push_back({kernel[a], strides[a], dilations[a], pads[a], pads[rank + a]});
    return sweeps;
}

bool keeps_size(const weft::pool_options& options)
{
    return options.auto_pad == weft::auto_pad::same_upper || options.auto_pad == weft::auto_pad::same_lower;
}

/// The sweep over `input` elements. Its `windows` is 0 if none fits.
sweep over(sweep axis, wide input, const weft::pool_options& options)
{
    axis.input = input;
    if (keeps_size(options))
    {
        axis.windows = (input + axis.stride - 1) / axis.stride;
        const wide padding = std::max<wide>((axis.windows - 1) * axis.stride + axis.span() - input, 0);
        axis.before = options.auto_pad == weft::auto_pad::same_upper ? padding / 2 : padding - padding / 2;
        axis.after = padding - axis.before;
        return axis;
    }
    const bool round_up = options.ceil_mode && options.auto_pad == weft::auto_pad::not_set;
    const wide room = input + axis.before + axis.after - axis.span() + (round_up ? axis.stride - 1 : 0);
    axis.windows = room < 0 ? 0 : room / axis.stride + 1;
    if (round_up && (axis.windows - 1) * axis.stride >= input + axis.before) --axis.windows;
    return axis;
}

std::vector<sweep> checked_sweeps(const dims& shape, const weft::pool_options& options)
{
    require(shape.size() >= 3 && shape[0] >= 0 && shape[1] >= 0);
    for (const i64 extent : part(shape, 2, shape.size())) require(extent >= 1);
    require(options.storage_order == 0 || options.storage_order == 1);
    require(options.auto_pad == weft::auto_pad::not_set || options.pads.empty());
    return sweeps_of({options.kernel_shape, options.strides, options.pads, options.dilations}, shape.size() - 2);
}

std::vector<sweep> pool_sweeps(const dims& input, const weft::pool_options& options)
{
    std::vector<sweep> sweeps = checked_sweeps(input, options);
    for (std::size_t a = 0; a < sweeps.size(); ++a)
    {
        sweeps[a] = over(sweeps[a], input[a + 2], options);
        require(sweeps[a].windows >= 1);
    }
    return sweeps;
}

/// Calls `visit(index, offsets)` for each output index with the offsets of its window's input, in row-major order.
template <class Visit>
void for_each_window(const dims& input, const weft::pool_options& options, const Visit& visit)
{
    const std::vector<sweep> sweeps = pool_sweeps(input, options);
    std::vector<i64> offsets;
    std::vector<i64> outer;
    for_each_index(pool_shape(input, options), [&](const dims& index) {
        offsets.assign(1, index[0] * input[1] + index[1]);
        for (std::size_t a = 0; a < sweeps.size(); ++a)
        {
            const dims members = sweeps[a].members(index[a + 2]);
            outer.swap(offsets);
            offsets.clear();
            for (const i64 offset : outer)
                for (const i64 member : members) offsets.push_back(offset * input[a + 2] + member);
        }
        visit(index, offsets);
    });
}

/// The offset of the same element with the spatial axes in column-major order.
i64 column_major(i64 offset, const dims& shape)
{
    i64 turned = 0;
    i64 plane = 1;
    for (std::size_t a = shape.size() - 1; a >= 2; --a)
    {
        turned = turned * shape[a] + offset % shape[a];
        offset /= shape[a];
        plane *= shape[a];
    }
    return offset * plane + turned;
}

bool beats(const tensor& x, i64 offset, i64 best)
{
    if (x.type->is_integer) return x.type->load_integer(x.at(offset)) > x.type->load_integer(x.at(best));
    const double value = x.type->load(x.at(offset)).real();
    const double record = x.type->load(x.at(best)).real();
    return !std::isnan(record) && (std::isnan(value) || value > record);
}

void store_index(std::byte* place, i64 value) { element_functions<i64>::set(place, value); }

/// The patches of an image of shape [N, C, spatial...].
struct patches
{
    patches(const dims& image_shape, const weft::patch_options& options)
        : image(image_shape), block(options.block_shape)
    {
        require(image.size() >= 3);
        sweeps = sweeps_of(options, image.size() - 2);
        for (std::size_t a = 0; a < sweeps.size(); ++a)
            grid.push_back(extent_of(over(sweeps[a], extent_of(image[a + 2]), {}).windows));
    }

    dims columns() const
    {
        return {image[0], extent_of(wide{image[1]} * extent_of(count_of(block))), extent_of(count_of(grid))};
    }

    /// Calls `visit(offset in the columns, offset in the image)` for each entry of the columns that is not padding.
    template <class Visit>
    void for_each(const Visit& visit) const
    {
        i64 next = 0;
        for_each_index(joined(joined(part(image, 0, 2), block), grid), [&](const dims& index) {
            const i64 entry = next++;
            i64 pixel = index[0] * image[1] + index[1];
            for (std::size_t a = 0; a < sweeps.size(); ++a)
            {
                const wide place = sweeps[a].start(index[2 + sweeps.size() + a]) + index[2 + a] * sweeps[a].dilation;
                if (place < 0 || place >= image[a + 2]) return;
                pixel = pixel * image[a + 2] + static_cast<i64>(place);
            }
            visit(entry, pixel);
        });
    }

    dims image, block, grid;
    std::vector<sweep> sweeps;
};
}  // namespace

dims pool_shape(const dims& input, const weft::pool_options& options)
{
    const std::vector<sweep> sweeps = pool_sweeps(input, options);
    dims shape = part(input, 0, 2);
    for (const sweep& axis : sweeps) shape.push_back(extent_of(axis.windows));
    return shape;
}

dims pool_input_shape(const dims& output, const weft::pool_options& options)
{
    const std::vector<sweep> sweeps = checked_sweeps(output, options);
    dims shape = part(output, 0, 2);
    for (std::size_t a = 0; a < sweeps.size(); ++a)
    {
        const sweep& axis = sweeps[a];
        const wide last_start = (output[a + 2] - 1) * axis.stride;
        wide input = keeps_size(options) ? last_start + 1
                                         : std::max<wide>(last_start + axis.span() - axis.before - axis.after, 1);
        if (over(axis, extent_of(input), options).windows != output[a + 2])
        {
            // A longer input never has fewer windows, so bisection finds the smallest that has enough.
            input = 1;
            for (wide step = wide{1} << 62; step > 0; step /= 2)
                if (over(axis, input + step - 1, options).windows < output[a + 2]) input += step;
            require(over(axis, input, options).windows == output[a + 2]);
        }
        shape.push_back(extent_of(input));
    }
    return shape;
}

tensor window_sizes(const dims& input, const weft::pool_options& options)
{
    tensor sizes(element_of<i64>, pool_shape(input, options));
    for_each_window(input, options, [&](const dims& index, const std::vector<i64>& offsets) {
        store_index(sizes.at(index), to_i64(offsets.size()));
    });
    return sizes;
}

std::pair<tensor, tensor> max_pool(const tensor& x, const weft::pool_options& options)
{
    tensor values(*x.type, pool_shape(x.shape, options));
    tensor indices(element_of<i64>, values.shape);
    for_each_window(x.shape, options, [&](const dims& index, const std::vector<i64>& offsets) {
        i64 best = -1;
        for (const i64 offset : offsets)
            if (best == -1 || beats(x, offset, best)) best = offset;
        if (best == -1) x.type->store_extreme(values.at(index), least);
        else values.copy_element(values.at(index), x.at(best));
        store_index(indices.at(index), best != -1 && options.storage_order == 1 ? column_major(best, x.shape) : best);
    });
    return {values, indices};
}

tensor min_pool(const tensor& x, const weft::pool_options& options)
{
    tensor out(*x.type, pool_shape(x.shape, options));
    for_each_window(x.shape, options, [&](const dims& index, const std::vector<i64>& offsets) {
        x.type->store_extreme(out.at(index), greatest);
        for (const i64 offset : offsets) x.type->combine(combiner::min, out.at(index), x.at(offset));
    });
    return out;
}

tensor average_pool(const tensor& x, const weft::pool_options& options)
{
    const std::vector<sweep> sweeps = pool_sweeps(x.shape, options);
    tensor out(*x.type, pool_shape(x.shape, options));
    for_each_window(x.shape, options, [&](const dims& index, const std::vector<i64>& offsets) {
        if (offsets.empty()) return;
        double sum = 0;
        for (const i64 offset : offsets) sum += x.type->load(x.at(offset)).real();
        if (!options.count_include_pad) sum /= static_cast<double>(offsets.size());
        else
            for (std::size_t a = 0; a < sweeps.size(); ++a)
                sum /= static_cast<double>(sweeps[a].padded_size(index[a + 2]));
        x.type->store(out.at(index), sum);
    });
    return out;
}

tensor max_unpool(const tensor& values, const tensor& indices, const weft::pool_options& options,
                  const dims& output_shape)
{
    require(indices.shape == values.shape);
    checked_sweeps(values.shape, options);
    const dims shape = output_shape.empty() ? pool_input_shape(values.shape, options) : output_shape;
    require(shape.size() == values.rank() && part(shape, 0, 2) == part(values.shape, 0, 2));
    tensor out(*values.type, shape);
    std::vector<i64> offset_named(to_size(out.count()));
    for (i64 offset = 0; offset < out.count(); ++offset)
        offset_named[to_size(options.storage_order == 1 ? column_major(offset, shape) : offset)] = offset;
    for (i64 i = 0; i < values.count(); ++i)
    {
        const i64 index = index_at(indices, i);
        if (index < -1 || index >= out.count()) throw refused(true);
        if (index != -1) out.copy_element(out.at(offset_named[to_size(index)]), values.at(i));
    }
    if (output_shape.empty() && values.count() > 0)
        for_each_window(shape, options, [&](const dims& window, const std::vector<i64>& offsets) {
            i64 position = 0;
            for (std::size_t a = 0; a < window.size(); ++a) position = position * values.shape[a] + window[a];
            const i64 index = index_at(indices, position);
            if (index != -1 && std::ranges::count(offsets, offset_named[to_size(index)]) == 0) throw refused(true);
        });
    return out;
}

tensor im2col(const tensor& x, const weft::patch_options& options)
{
    const patches all(x.shape, options);
    tensor columns(*x.type, all.columns());
    all.for_each([&](i64 entry, i64 pixel) { columns.copy_element(columns.at(entry), x.at(pixel)); });
    return columns;
}

tensor col2im(const tensor& columns, const dims& image_shape, const weft::patch_options& options)
{
    require(columns.rank() == 3 && count_of(options.block_shape) > 0);
    const auto channels = static_cast<i64>(columns.shape[1] / count_of(options.block_shape));
    const patches all(joined({columns.shape[0], channels}, image_shape), options);
    require(columns.shape == all.columns());
    tensor image(*columns.type, all.image);
    if (image.type->is_integer)
    {
        all.for_each(
            [&](i64 entry, i64 pixel) { image.type->combine(combiner::add, image.at(pixel), columns.at(entry)); });
        return image;
    }
    std::vector<number> sums(to_size(image.count()));
    all.for_each([&](i64 entry, i64 pixel) { sums[to_size(pixel)] += columns.type->load(columns.at(entry)); });
    for (i64 pixel = 0; pixel < image.count(); ++pixel) image.type->store(image.at(pixel), sums[to_size(pixel)]);
    return image;
}
}  // namespace support::reference
