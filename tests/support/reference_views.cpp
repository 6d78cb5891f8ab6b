// The lazy operations, done eagerly.
#include <algorithm>

#include "support/reference.hpp"

namespace support::reference
{
tensor slice(const tensor& x, const dims& starts, const dims& limits, const dims& strides)
{
    const dims steps = strides.empty() ? dims::filled(x.rank(), 1) : strides;
    require(starts.size() == x.rank() && limits.size() == x.rank() && steps.size() == x.rank());
    dims shape;
    for (std::size_t a = 0; a < x.rank(); ++a)
    {
        require(0 <= starts[a] && starts[a] <= limits[a] && limits[a] <= x.shape[a] && steps[a] > 0);
        shape.push_back(extent_of((wide{limits[a]} - starts[a] + steps[a] - 1) / steps[a]));
    }
    return remap(x, shape, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a) from[a] = starts[a] + to[a] * steps[a];
    });
}

tensor slice_axis(const tensor& x, i64 axis, std::optional<i64> start, std::optional<i64> stop, i64 step)
{
    const std::size_t a = axis_of(axis, x.rank());
    require(step != 0);
    const i64 n = x.shape[a];
    const i64 lowest = step > 0 ? 0 : -1;
    const i64 highest = step > 0 ? n : n - 1;
    const auto inside = [&](i64 end) { return std::clamp(end < 0 ? end + n : end, lowest, highest); };
    const i64 first = start ? inside(*start) : (step > 0 ? lowest : highest);
    const i64 last = stop ? inside(*stop) : (step > 0 ? highest : lowest);
    const wide distance = step > 0 ? last - first : first - last;
    const wide pace = step > 0 ? wide{step} : -wide{step};
    dims shape = x.shape;
    shape[a] = distance > 0 ? extent_of((distance + pace - 1) / pace) : 0;
    return remap(x, shape, [&](const dims& to, dims& from) {
        from = to;
        from[a] = first + to[a] * step;
    });
}

tensor select(const tensor& x, i64 axis, i64 index)
{
    const std::size_t a = axis_of(axis, x.rank());
    require(index >= -x.shape[a] && index < x.shape[a]);
    const i64 place = index < 0 ? index + x.shape[a] : index;
    return reshape(slice_axis(x, axis, place, place + 1, 1), without(x.shape, {a}));
}

tensor dynamic_slice(const tensor& x, const tensor& starts, const dims& sizes)
{
    require(starts.shape == dims{x.rank()} && sizes.size() == x.rank());
    for (std::size_t a = 0; a < x.rank(); ++a) require(0 <= sizes[a] && sizes[a] <= x.shape[a]);
    dims first;
    dims limits;
    for (std::size_t a = 0; a < x.rank(); ++a)
    {
        first.push_back(std::clamp<i64>(index_at(starts, to_i64(a)), 0, x.shape[a] - sizes[a]));
        limits.push_back(first[a] + sizes[a]);
    }
    return slice(x, first, limits, {});
}

tensor reverse(const tensor& x, const dims& axes)
{
    const dims reversed = axes_of(axes, x.rank());
    return remap(x, x.shape, [&](const dims& to, dims& from) {
        from = to;
        for (const i64 a : reversed) from[to_size(a)] = x.shape[to_size(a)] - 1 - to[to_size(a)];
    });
}

tensor transpose(const tensor& x, const dims& permutation)
{
    require(permutation.size() == x.rank());
    const dims order = axes_of(permutation, x.rank());
    return remap(x, picked(x.shape, order), [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a) from[to_size(order[a])] = to[a];
    });
}

tensor swapaxes(const tensor& x, i64 a, i64 b)
{
    dims order = iota(x.rank());
    const std::size_t first = axis_of(a, x.rank());
    const std::size_t second = axis_of(b, x.rank());
    std::swap(order[first], order[second]);
    return transpose(x, order);
}

tensor moveaxis(const tensor& x, i64 source, i64 destination)
{
    const std::size_t from = axis_of(source, x.rank());
    return transpose(x, with_inserted(without(iota(x.rank()), {from}), axis_of(destination, x.rank()), to_i64(from)));
}

tensor reshape(const tensor& x, const dims& shape, weft::order order)
{
    dims known = shape;
    if (auto* const unknown = std::find(known.begin(), known.end(), -1); unknown != known.end())
    {
        *unknown = 1;
        require(count_of(known) > 0);
        *unknown = static_cast<i64>(x.count() / count_of(known));
    }
    require(count_of(known) == x.count());
    tensor out(*x.type, known);
    if (order == weft::order::row_major)
    {
        out.bytes = x.bytes;
        return out;
    }
    // Column-major order is the row-major order of the full transpose.
    const auto turned = [](const tensor& t) {
        dims backwards = iota(t.rank());
        std::reverse(backwards.begin(), backwards.end());
        return transpose(t, backwards);
    };
    std::reverse(known.begin(), known.end());
    return turned(reshape(turned(x), known));
}

tensor squeeze(const tensor& x, const dims& axes)
{
    const dims dropped = axes_of(axes, x.rank());
    for (const i64 extent : picked(x.shape, dropped)) require(extent == 1);
    return reshape(x, without(x.shape, dropped));
}

tensor expand_dims(const tensor& x, const dims& axes)
{
    const std::size_t rank = x.rank() + axes.size();
    const dims added = axes_of(axes, rank);
    dims shape;
    for (std::size_t a = 0, old = 0; a < rank; ++a) shape.push_back(contains(added, a) ? 1 : x.shape[old++]);
    return reshape(x, shape);
}

tensor broadcast(const tensor& x, const dims& shape)
{
    require(shape.size() >= x.rank());
    return broadcast_in_dim(x, shape, part(iota(shape.size()), shape.size() - x.rank(), shape.size()));
}

tensor written_to(tensor x, const dims& shape)
{
    while (x.rank() > shape.size() && x.shape[0] == 1) x.shape = part(x.shape, 1, x.rank());
    return broadcast(x, shape);
}

tensor broadcast_in_dim(const tensor& x, const dims& shape, const dims& axes)
{
    require(axes.size() == x.rank());
    const dims places = axes_of(axes, shape.size());
    for (std::size_t a = 0; a < x.rank(); ++a) require(x.shape[a] == 1 || x.shape[a] == shape[to_size(places[a])]);
    return remap(x, shape, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a) from[a] = x.shape[a] == 1 ? 0 : to[to_size(places[a])];
    });
}

tensor broadcast_along_axis(const tensor& x, i64 axis, i64 extent)
{
    return broadcast(expand_dims(x, {axis}), with_inserted(x.shape, axis_of(axis, x.rank() + 1), extent));
}

std::vector<tensor> split(const tensor& x, const dims& sizes, i64 axis)
{
    const i64 extent = x.shape[axis_of(axis, x.rank())];
    std::vector<tensor> parts;
    i64 start = 0;
    for (const i64 size : sizes)
    {
        require(size >= 0 && size <= extent - start);
        parts.push_back(slice_axis(x, axis, start, start + size, 1));
        start += size;
    }
    require(start == extent);
    return parts;
}

std::vector<tensor> unstack(const tensor& x, i64 axis)
{
    std::vector<tensor> parts;
    for (i64 i = 0; i < x.shape[axis_of(axis, x.rank())]; ++i) parts.push_back(select(x, axis, i));
    return parts;
}

tensor sliding_windows(const tensor& x, const dims& axes, const dims& sizes, const dims& steps)
{
    const dims sliding = axes_of(axes, x.rank());
    const dims paces = steps.empty() ? dims::filled(axes.size(), 1) : steps;
    require(sizes.size() == axes.size() && paces.size() == axes.size());
    dims shape = x.shape;
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        i64& extent = shape[to_size(sliding[i])];
        require(sizes[i] >= 0 && sizes[i] <= extent && paces[i] > 0);
        extent = extent_of(wide{extent - sizes[i]} / paces[i] + 1);
    }
    return remap(x, joined(shape, sizes), [&](const dims& to, dims& from) {
        std::copy_n(to.begin(), x.rank(), from.begin());
        for (std::size_t i = 0; i < axes.size(); ++i)
            from[to_size(sliding[i])] = to[to_size(sliding[i])] * paces[i] + to[x.rank() + i];
    });
}
}  // namespace support::reference
