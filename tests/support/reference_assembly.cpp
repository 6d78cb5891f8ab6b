// The operations that build a tensor from pieces of others.
#include <algorithm>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
/// The remainder from 0 to `period - 1`.
i64 modulo(wide value, wide period) { return static_cast<i64>((value % period + period) % period); }

/// The element that stands at `place` on an axis of `n` elements continued in both directions.
i64 continued(wide place, i64 n, weft::pad_mode mode)
{
    if (mode == weft::pad_mode::edge || n == 1) return static_cast<i64>(std::clamp<wide>(place, 0, n - 1));
    if (mode == weft::pad_mode::wrap) return modulo(place, n);
    if (mode == weft::pad_mode::symmetric) return std::min(modulo(place, wide{2} * n), modulo(-1 - place, wide{2} * n));
    return std::min(modulo(place, wide{2} * n - 2), modulo(-place, wide{2} * n - 2));
}

tensor pad_with_value(const tensor& x, const dims& low, const dims& high, const dims& interior, const tensor& value)
{
    dims shape;
    for (std::size_t a = 0; a < x.rank(); ++a)
        shape.push_back(
            extent_of(wide{low[a]} + x.shape[a] + wide{std::max<i64>(x.shape[a] - 1, 0)} * interior[a] + high[a]));
    tensor out = broadcast(value, shape);
    dims to = shape;
    for_each_index(x.shape, [&](const dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a)
        {
            const wide place = low[a] + from[a] * (wide{interior[a]} + 1);
            if (place < 0 || place >= shape[a]) return;
            to[a] = static_cast<i64>(place);
        }
        out.copy_element(out.at(to), x.at(from));
    });
    return out;
}

tensor pad_from_itself(const tensor& x, const dims& low, const dims& high, weft::pad_mode mode)
{
    dims shape;
    dims first;
    dims kept;
    for (std::size_t a = 0; a < x.rank(); ++a)
    {
        shape.push_back(extent_of(wide{low[a]} + x.shape[a] + high[a]));
        kept.push_back(extent_of(wide{x.shape[a]} + std::min<i64>(low[a], 0) + std::min<i64>(high[a], 0)));
        first.push_back(-std::min<i64>(low[a], 0));
        require(kept[a] > 0 || shape[a] == 0);
    }
    return remap(x, shape, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a)
        {
            const i64 place = to[a] - std::max<i64>(low[a], 0);
            from[a] = first[a] + (place >= 0 && place < kept[a] ? place : continued(place, kept[a], mode));
        }
    });
}
}  // namespace

tensor concatenate(const std::vector<tensor>& parts, i64 axis)
{
    require(!parts.empty());
    const std::size_t a = axis_of(axis, parts[0].rank());
    dims shape = parts[0].shape;
    shape[a] = 0;
    for (const tensor& piece : parts)
    {
        require(piece.rank() == shape.size() && without(piece.shape, {a}) == without(shape, {a}));
        shape[a] += piece.shape[a];
    }
    tensor out(*parts[0].type, shape);
    i64 start = 0;
    for (const tensor& piece : parts)
    {
        for_each_index(piece.shape, [&](const dims& from) {
            dims to = from;
            to[a] += start;
            out.copy_element(out.at(to), piece.at(from));
        });
        start += piece.shape[a];
    }
    return out;
}

tensor stack(const std::vector<tensor>& parts, i64 axis)
{
    std::vector<tensor> layers;
    for (const tensor& piece : parts)
    {
        require(piece.shape == parts[0].shape);
        layers.push_back(expand_dims(piece, {axis}));
    }
    return concatenate(layers, axis);
}

tensor tile(const tensor& x, const dims& reps)
{
    const std::size_t rank = std::max(x.rank(), reps.size());
    const tensor unit = reshape(x, joined(dims::filled(rank - x.rank(), 1), x.shape));
    dims shape = joined(dims::filled(rank - reps.size(), 1), reps);
    for (std::size_t a = 0; a < rank; ++a) shape[a] = extent_of(wide{extent_of(shape[a])} * unit.shape[a]);
    return remap(unit, shape, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < rank; ++a) from[a] = to[a] % unit.shape[a];
    });
}

tensor repeat(const tensor& x, i64 count, i64 axis)
{
    require(count >= 0);
    return repeat(x, dims::filled(to_size(x.shape[axis_of(axis, x.rank())]), count), axis);
}

tensor repeat(const tensor& x, const dims& counts, i64 axis)
{
    const std::size_t a = axis_of(axis, x.rank());
    if (counts.size() == 1 && x.shape[a] != 1) return repeat(x, counts[0], axis);
    require(to_i64(counts.size()) == x.shape[a]);
    dims ends;
    for (const i64 count : counts) ends.push_back(extent_of(wide{ends.empty() ? 0 : ends.back()} + extent_of(count)));
    dims shape = x.shape;
    shape[a] = ends.empty() ? 0 : ends.back();
    return remap(x, shape, [&](const dims& to, dims& from) {
        from = to;
        from[a] = std::upper_bound(ends.begin(), ends.end(), to[a]) - ends.begin();
    });
}

tensor roll(const tensor& x, const dims& shifts, const dims& axes)
{
    require(shifts.size() == axes.size() || shifts.size() == 1);
    dims total = dims::filled(x.rank(), 0);
    for (std::size_t i = 0; i < axes.size(); ++i)
    {
        const std::size_t a = axis_of(axes[i], x.rank());
        if (x.shape[a] > 0) total[a] = modulo(wide{total[a]} + shifts[i % shifts.size()], x.shape[a]);
    }
    return remap(x, x.shape, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < x.rank(); ++a) from[a] = (to[a] - total[a] + x.shape[a]) % x.shape[a];
    });
}

tensor pad(const tensor& x, const weft::pad_options& options, const tensor& value)
{
    const auto per_axis = [&](const dims& widths) {
        require(widths.empty() || widths.size() == x.rank());
        return widths.empty() ? dims::filled(x.rank(), 0) : widths;
    };
    const bool constant = options.mode == weft::pad_mode::constant;
    const dims interior = per_axis(options.interior);
    for (const i64 gap : interior) require(constant ? gap >= 0 : gap == 0);
    if (constant) return pad_with_value(x, per_axis(options.low), per_axis(options.high), interior, value);
    return pad_from_itself(x, per_axis(options.low), per_axis(options.high), options.mode);
}

/// ONNX defines both operations as a reshape, a transpose and a reshape.
tensor depth_to_space(const tensor& x, i64 b, weft::depth_mode mode)
{
    require(x.rank() == 4 && b >= 1);
    const i64 area = extent_of(wide{b} * b);
    require(x.shape[1] % area == 0);
    const i64 n = x.shape[0], c = x.shape[1] / area, h = x.shape[2], w = x.shape[3];
    const dims shape{n, c, extent_of(wide{h} * b), extent_of(wide{w} * b)};
    if (x.count() == 0) return {*x.type, shape};
    const tensor blocks = mode == weft::depth_mode::dcr ? transpose(reshape(x, {n, b, b, c, h, w}), {0, 3, 4, 1, 5, 2})
                                                        : transpose(reshape(x, {n, c, b, b, h, w}), {0, 1, 4, 2, 5, 3});
    return reshape(blocks, shape);
}

tensor space_to_depth(const tensor& x, i64 b, weft::depth_mode mode)
{
    require(x.rank() == 4 && b >= 1 && x.shape[2] % b == 0 && x.shape[3] % b == 0);
    const i64 n = x.shape[0], c = x.shape[1], h = x.shape[2] / b, w = x.shape[3] / b;
    const dims shape{n, extent_of(wide{c} * extent_of(wide{b} * b)), h, w};
    if (x.count() == 0) return {*x.type, shape};
    const dims order = mode == weft::depth_mode::dcr ? dims{0, 3, 5, 1, 2, 4} : dims{0, 1, 3, 5, 2, 4};
    return reshape(transpose(reshape(x, {n, c, h, b, w, b}), order), shape);
}
}  // namespace support::reference
