// Gathers and scatters. The comments C1, C2, ... are the numbers of the StableHLO specification's constraints.
#include <algorithm>
#include <cmath>

#include "support/reference.hpp"

namespace support::reference
{
namespace
{
constexpr i64 nowhere = -1;

/// Where an index of `take` and its kin points on an axis of `extent` elements.
i64 resolve(i64 index, i64 extent, weft::bounds bounds)
{
    if (index < 0) index += extent;
    if (index >= 0 && index < extent) return index;
    if (bounds == weft::bounds::error) throw refused(true);
    if (bounds != weft::bounds::clamp || extent == 0) return nowhere;
    return index < 0 ? 0 : extent - 1;
}

/// For each element of a result, the offset of the operand's element that it stands for, or `nowhere`.
struct routes
{
    dims shape;
    std::vector<i64> offsets;
};

/// Routes through `locate(to, from)`, where a coordinate of `nowhere` means no element.
template <class Locate>
routes route(const dims& operand, const dims& shape, weft::bounds bounds, const Locate& locate)
{
    routes found{tensor(element_of<bool>, shape).shape, {}};
    dims from = operand;
    for_each_index(shape, [&](const dims& to) {
        locate(to, from);
        const bool lost = std::find(from.begin(), from.end(), nowhere) != from.end();
        if (lost && bounds == weft::bounds::clamp) throw refused(true);
        found.offsets.push_back(lost ? nowhere : offset_of(from, operand));
    });
    return found;
}

/// Every index resolved, those that no element depends on included. Index `i` is for `extents[i % extents.size()]`.
std::vector<i64> resolve_all(const tensor& indices, const dims& extents, weft::bounds bounds)
{
    std::vector<i64> places(to_size(indices.count()));
    for (std::size_t i = 0; i < places.size(); ++i)
        places[i] = resolve(index_at(indices, to_i64(i)), extents[i % extents.size()], bounds);
    return places;
}

dims take_shape(const dims& operand, const dims& indices, std::size_t axis)
{
    return joined(joined(part(operand, 0, axis), indices), part(operand, axis + 1, operand.size()));
}

routes take_routes(const dims& operand, const tensor& indices, std::size_t axis, weft::bounds bounds)
{
    const std::vector<i64> places = resolve_all(indices, {operand[axis]}, bounds);
    const std::size_t after = axis + indices.rank();
    return route(operand, take_shape(operand, indices.shape, axis), bounds, [&](const dims& to, dims& from) {
        std::copy_n(to.begin(), axis, from.begin());
        from[axis] = places[to_size(offset_of(part(to, axis, after), indices.shape))];
        std::copy(to.begin() + after, to.end(), from.begin() + axis + 1);
    });
}

dims along_axis_shape(const dims& operand, const dims& indices, std::size_t axis, bool reading)
{
    require(indices.size() == operand.size());
    dims shape = indices;
    for (std::size_t a = 0; a < shape.size(); ++a)
    {
        if (a == axis) continue;
        if (indices[a] == 1) shape[a] = operand[a];
        else require(indices[a] <= operand[a] || (reading && operand[a] == 1));
    }
    return shape;
}

routes along_axis_routes(const dims& operand, const tensor& indices, const dims& shape, std::size_t axis,
                         weft::bounds bounds)
{
    const std::vector<i64> places = resolve_all(indices, {operand[axis]}, bounds);
    dims at = shape;
    return route(operand, shape, bounds, [&](const dims& to, dims& from) {
        for (std::size_t a = 0; a < shape.size(); ++a)
        {
            from[a] = operand[a] == 1 ? 0 : to[a];
            at[a] = indices.shape[a] == 1 ? 0 : to[a];
        }
        from[axis] = places[to_size(offset_of(at, indices.shape))];
    });
}

dims nd_shape(const dims& operand, const dims& indices, i64 batch_dims)
{
    require(batch_dims >= 0 && batch_dims < to_i64(indices.size()) && batch_dims <= to_i64(operand.size()));
    const std::size_t batch = to_size(batch_dims);
    require(part(operand, 0, batch) == part(indices, 0, batch));
    require(to_size(indices.back()) <= operand.size() - batch);
    return joined(part(indices, 0, indices.size() - 1), part(operand, batch + to_size(indices.back()), operand.size()));
}

routes nd_routes(const dims& operand, const tensor& indices, i64 batch_dims, weft::bounds bounds)
{
    const dims shape = nd_shape(operand, indices.shape, batch_dims);
    const std::size_t batch = to_size(batch_dims);
    const std::size_t depth = to_size(indices.shape.back());
    const dims vectors = part(indices.shape, 0, indices.rank() - 1);
    const std::vector<i64> places = resolve_all(indices, part(operand, batch, batch + depth), bounds);
    return route(operand, shape, bounds, [&](const dims& to, dims& from) {
        std::copy_n(to.begin(), batch, from.begin());
        std::copy_n(places.data() + to_size(offset_of(to, vectors)) * depth, depth, from.begin() + batch);
        std::copy(to.begin() + vectors.size(), to.end(), from.begin() + batch + depth);
    });
}

tensor read_through(const routes& map, const tensor& x)
{
    tensor out(*x.type, map.shape);
    for (std::size_t i = 0; i < map.offsets.size(); ++i)
        if (map.offsets[i] != nowhere) out.copy_element(out.at(to_i64(i)), x.at(map.offsets[i]));
    return out;
}

void update(tensor& x, i64 offset, const std::byte* value, combiner how)
{
    if (how == combiner::replace) x.copy_element(x.at(offset), value);
    else x.type->combine(how, x.at(offset), value);
}

tensor write_through(const routes& map, tensor x, const tensor& updates, combiner how)
{
    for (std::size_t i = 0; i < map.offsets.size(); ++i)
        if (map.offsets[i] != nowhere) update(x, map.offsets[i], updates.at(to_i64(i)), how);
    return x;
}

dims ascending_axes(const dims& axes, std::size_t rank)
{
    const dims counted = axes_of(axes, rank);
    require(std::is_sorted(counted.begin(), counted.end()));
    return counted;
}

/// `rank` stands for an axis of extent 1 after the last. That is also what "the last axis" means for a scalar.
std::size_t vector_axis_of(i64 given, std::size_t rank)
{
    return given == to_i64(rank) || (given == -1 && rank == 0) ? rank : axis_of(given, rank);
}

/// The dimension numbers that gather and scatter share, checked against the operand's and the indices' shapes.
struct windows
{
    windows(const dims& operand, const dims& indices, const weft::gather_dims& numbers)
        : vector_axis(vector_axis_of(numbers.index_vector_dim, indices.size())),  // C2
          positions(without(indices, {vector_axis})),
          window_axes(ascending_axes(numbers.offset_dims, positions.size() + numbers.offset_dims.size())),  // C4, C5
          collapsed(ascending_axes(numbers.collapsed_slice_dims, operand.size())),                          // C7, C8
          batching(ascending_axes(numbers.operand_batching_dims, operand.size())),                          // C10, C11
          index_batching(axes_of(numbers.start_indices_batching_dims, indices.size())),                     // C13, C14
          index_map(axes_of(numbers.start_index_map, operand.size())),                                      // C19
          kept(without(iota(operand.size()), axes_of(joined(collapsed, batching), operand.size()))),        // C6
          position_axes(without(iota(positions.size() + window_axes.size()), window_axes))
    {
        require(kept.size() == window_axes.size());                                                      // C1
        require(to_i64(index_map.size()) == (vector_axis < indices.size() ? indices[vector_axis] : 1));  // C3
        require(!contains(index_batching, vector_axis));                                                 // C15
        require(picked(operand, batching) == picked(indices, index_batching));                           // C16, C17
        axes_of(joined(index_map, batching), operand.size());                                            // C18
    }

    /// An index, or the shape, of the result or the updates, from its two parts.
    dims interleave(const dims& position, const dims& within) const
    {
        dims both = dims::filled(position.size() + within.size(), 0);
        for (std::size_t i = 0; i < position.size(); ++i) both[to_size(position_axes[i])] = position[i];
        for (std::size_t i = 0; i < within.size(); ++i) both[to_size(window_axes[i])] = within[i];
        return both;
    }

    /// Where the window at `position` starts in the operand, before any clamping.
    dims start(const tensor& indices, const dims& position) const
    {
        dims at = with_inserted(position, vector_axis, 0);
        dims first = dims::filled(kept.size() + collapsed.size() + batching.size(), 0);
        for (std::size_t i = 0; i < batching.size(); ++i) first[to_size(batching[i])] = at[to_size(index_batching[i])];
        for (const i64 axis : index_map)
        {
            first[to_size(axis)] = index_at(indices, offset_of(at, indices.shape));
            ++at[vector_axis];
        }
        return first;
    }

    /// The operand's index of the element `within` the window that starts at `first`.
    dims place(dims first, const dims& within) const
    {
        for (std::size_t i = 0; i < within.size(); ++i) first[to_size(kept[i])] += within[i];
        return first;
    }

    std::size_t vector_axis;
    dims positions, window_axes, collapsed, batching, index_batching, index_map, kept, position_axes;
};

bool inside(const dims& index, const dims& shape)
{
    for (std::size_t a = 0; a < shape.size(); ++a)
        if (index[a] < 0 || index[a] >= shape[a]) return false;
    return true;
}

/// Moves a scatter window as `bounds` says, and tells whether any of it is to be written.
bool admit(dims& first, const dims& sizes, const dims& operand, weft::bounds bounds)
{
    for (std::size_t a = 0; a < operand.size(); ++a)
    {
        const i64 last = operand[a] - sizes[a];
        if (first[a] >= 0 && first[a] <= last) continue;
        if (bounds == weft::bounds::drop || (bounds == weft::bounds::clamp && count_of(sizes) == 0)) return false;
        if (bounds == weft::bounds::trim) first[a] = std::clamp(first[a], -sizes[a], operand[a]);
        else if (bounds == weft::bounds::error || last < 0) throw refused(true);
        else first[a] = std::clamp<i64>(first[a], 0, last);
    }
    return true;
}
}  // namespace

i64 index_at(const tensor& indices, i64 offset)
{
    if (indices.type->is_integer)
        return static_cast<i64>(std::min<wide>(indices.type->load_integer(indices.at(offset)), INT64_MAX));
    const double value = indices.type->load(indices.at(offset)).real();
    if (std::isnan(value)) throw refused(true);
    return static_cast<i64>(std::clamp(value, -0x1p62, 0x1p62));
}

tensor gather(const tensor& x, const tensor& indices, const weft::gather_dims& numbers)
{
    const windows map(x.shape, indices.shape, numbers);
    const dims& sizes = numbers.slice_sizes;
    require(sizes.size() == x.rank());                                                             // C20
    for (std::size_t a = 0; a < x.rank(); ++a) require(0 <= sizes[a] && sizes[a] <= x.shape[a]);   // C21
    for (const i64 size : picked(sizes, joined(map.collapsed, map.batching))) require(size <= 1);  // C9, C12
    const dims window = picked(sizes, map.kept);
    tensor out(*x.type, map.interleave(map.positions, window));
    for (const i64 size : picked(sizes, map.collapsed)) require(size == 1 || out.count() == 0);
    for_each_index(map.positions, [&](const dims& position) {
        dims first = map.start(indices, position);
        for (const i64 a : map.index_map)
            first[to_size(a)] = std::clamp<i64>(first[to_size(a)], 0, x.shape[to_size(a)] - sizes[to_size(a)]);
        for_each_index(window, [&](const dims& within) {
            out.copy_element(out.at(map.interleave(position, within)), x.at(map.place(first, within)));
        });
    });
    return out;
}

tensor scatter(tensor x, const tensor& indices, const tensor& updates, const weft::scatter_dims& numbers, combiner how,
               weft::bounds bounds)
{
    const windows map(x.shape, indices.shape,
                      {.offset_dims = numbers.update_window_dims,
                       .collapsed_slice_dims = numbers.inserted_window_dims,
                       .start_index_map = numbers.scatter_dims_to_operand_dims,
                       .index_vector_dim = numbers.index_vector_dim,
                       .operand_batching_dims = numbers.input_batching_dims,
                       .start_indices_batching_dims = numbers.scatter_indices_batching_dims});
    require(updates.rank() == map.positions.size() + map.window_axes.size());
    require(picked(updates.shape, map.position_axes) == map.positions);
    const dims window = picked(updates.shape, map.window_axes);
    dims sizes = dims::filled(x.rank(), 1);
    for (std::size_t i = 0; i < window.size(); ++i)
    {
        require(window[i] <= x.shape[to_size(map.kept[i])]);
        sizes[to_size(map.kept[i])] = window[i];
    }
    for_each_index(map.positions, [&](const dims& position) {
        dims first = map.start(indices, position);
        if (!admit(first, sizes, x.shape, bounds)) return;
        for_each_index(window, [&](const dims& within) {
            const dims to = map.place(first, within);
            if (inside(to, x.shape))
                update(x, offset_of(to, x.shape), updates.at(map.interleave(position, within)), how);
        });
    });
    return x;
}

tensor take(const tensor& x, const tensor& indices, i64 axis, weft::bounds bounds)
{
    return read_through(take_routes(x.shape, indices, axis_of(axis, x.rank()), bounds), x);
}

tensor put(tensor x, const tensor& indices, const tensor& updates, i64 axis, combiner how, weft::bounds bounds)
{
    const std::size_t a = axis_of(axis, x.rank());
    const tensor spread = written_to(updates, take_shape(x.shape, indices.shape, a));
    const routes map = take_routes(x.shape, indices, a, bounds);
    return write_through(map, std::move(x), spread, how);
}

tensor take_along_axis(const tensor& x, const tensor& indices, i64 axis, weft::bounds bounds)
{
    const std::size_t a = axis_of(axis, x.rank());
    return read_through(
        along_axis_routes(x.shape, indices, along_axis_shape(x.shape, indices.shape, a, true), a, bounds), x);
}

tensor put_along_axis(tensor x, const tensor& indices, const tensor& updates, i64 axis, combiner how,
                      weft::bounds bounds)
{
    const std::size_t a = axis_of(axis, x.rank());
    const tensor spread = written_to(updates, along_axis_shape(x.shape, indices.shape, a, false));
    const routes map = along_axis_routes(x.shape, indices, spread.shape, a, bounds);
    return write_through(map, std::move(x), spread, how);
}

tensor gather_nd(const tensor& x, const tensor& indices, i64 batch_dims, weft::bounds bounds)
{
    return read_through(nd_routes(x.shape, indices, batch_dims, bounds), x);
}

tensor scatter_nd(tensor x, const tensor& indices, const tensor& updates, combiner how, weft::bounds bounds)
{
    require(updates.shape == nd_shape(x.shape, indices.shape, 0));
    const routes map = nd_routes(x.shape, indices, 0, bounds);
    return write_through(map, std::move(x), updates, how);
}

tensor compress(const tensor& x, const tensor& condition, std::optional<i64> axis)
{
    if (!axis) return compress(reshape(x, {x.count()}), condition, 0);
    const std::size_t a = axis_of(*axis, x.rank());
    require(condition.rank() == 1);
    dims kept;
    for (i64 i = 0; i < std::min(condition.count(), x.shape[a]); ++i)
        if (index_at(condition, i) != 0) kept.push_back(i);
    dims shape = x.shape;
    shape[a] = to_i64(kept.size());
    return remap(x, shape, [&](const dims& to, dims& from) {
        from = to;
        from[a] = kept[to_size(to[a])];
    });
}

tensor dynamic_update_slice(tensor x, const tensor& update, const tensor& starts)
{
    require(update.rank() == x.rank() && starts.shape == dims{x.rank()});
    const weft::scatter_dims one_window{
        .update_window_dims = iota(x.rank()), .scatter_dims_to_operand_dims = iota(x.rank()), .index_vector_dim = 0};
    return scatter(std::move(x), starts, update, one_window, combiner::replace, weft::bounds::clamp);
}
}  // namespace support::reference
