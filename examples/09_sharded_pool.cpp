// Tutorial 9: pooling a tensor that is too large for one machine.
//
//     mpirun -n 3 weft_09_sharded_pool
//
// Each MPI rank holds a band of rows. Windows straddle the bands' borders, so a rank needs a few of its neighbours'
// rows too: its halo. pool_partition says which, and how to pool them so that the pieces fit together exactly.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <mpi.h>
#include <weft/weft.hpp>

#include "support/check.hpp"

namespace
{
// Small enough here that one rank can check the answer.
constexpr std::int64_t height = 1001;
constexpr std::int64_t width = 300;

struct Rows
{
    std::int64_t first, end;
};

/// Stands in for reading part of a huge file.
xt::xarray<float> load(Rows rows)
{
    auto band = xt::xarray<float>::from_shape({1, 1, static_cast<std::size_t>(rows.end - rows.first), width});
    std::ranges::generate(band.storage(),
                          [i = rows.first * width]() mutable { return static_cast<float>(++i * 7919 % 1009); });
    return band;
}

/// Where each rank's part lies in a buffer, as MPI's collective calls want to be told.
struct Parts
{
    std::vector<int> counts, offsets;

    void add(std::int64_t count, std::int64_t offset)
    {
        counts.push_back(static_cast<int>(count));
        offsets.push_back(static_cast<int>(offset));
    }

    /// Adds those rows of `buffer` that are also in `other`.
    void add_overlap(Rows buffer, Rows other)
    {
        const auto first = std::clamp(other.first, buffer.first, buffer.end);
        const auto end = std::clamp(other.end, first, buffer.end);
        add((end - first) * width, (first - buffer.first) * width);
    }
};

/// Every rank sends what it holds to those that need it, and returns the box that its own tile reads.
xt::xarray<float> load_and_exchange(const std::vector<weft::pool_tile>& tiles, std::size_t me)
{
    const auto held = [ranks = std::ssize(tiles)](std::size_t rank) {
        const auto r = static_cast<std::int64_t>(rank);
        return Rows{height * r / ranks, height * (r + 1) / ranks};
    };
    const auto needed = [&](std::size_t rank) {
        return Rows{tiles[rank].input_offset[2], tiles[rank].input_offset[2] + tiles[rank].input_shape[2]};
    };

    Parts sent;
    Parts received;
    for (std::size_t rank = 0; rank < tiles.size(); ++rank)
    {
        sent.add_overlap(held(me), needed(rank));
        received.add_overlap(needed(me), held(rank));
    }
    const xt::xarray<float> band = load(held(me));
    auto rows = xt::xarray<float>::from_shape({1, 1, static_cast<std::size_t>(tiles[me].input_shape[2]), width});
    MPI_Alltoallv(band.data(), sent.counts.data(), sent.offsets.data(), MPI_FLOAT, rows.data(), received.counts.data(),
                  received.offsets.data(), MPI_FLOAT, MPI_COMM_WORLD);
    return weft::dynamic_slice(rows, {0, 0, 0, tiles[me].input_offset[3]}, tiles[me].input_shape);
}

/// Joins the ranks' tiles on rank 0.
template <class T>
xt::xarray<T> collect(const xt::xarray<T>& mine, MPI_Datatype type, const std::vector<weft::pool_tile>& tiles)
{
    const std::int64_t rows = tiles.back().output_offset[2] + tiles.back().output_shape[2];
    const std::int64_t columns = tiles.back().output_shape[3];
    Parts parts;
    for (const auto& tile : tiles) parts.add(tile.output_shape[2] * columns, tile.output_offset[2] * columns);
    auto whole = xt::xarray<T>::from_shape({1, 1, static_cast<std::size_t>(rows), static_cast<std::size_t>(columns)});
    MPI_Gatherv(mine.data(), static_cast<int>(mine.size()), type, whole.data(), parts.counts.data(),
                parts.offsets.data(), type, 0, MPI_COMM_WORLD);
    return whole;
}
}  // namespace

int main(int argc, char** argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const auto me = static_cast<std::size_t>(rank);

    // The plan needs only shapes, so every rank works it out for itself. With one batch entry and one channel, the
    // first axis that can be split is the rows.
    const weft::pool_options options{
        .kernel_shape = {5, 5}, .strides = {2, 2}, .pads = {2, 2, 2, 2}, .dilations = {2, 1}, .ceil_mode = true};
    const auto tiles = weft::infer::pool_partition({1, 1, height, width}, options, ranks).value();

    // A tile has its own options, with padding only where it meets the edge of the whole tensor. Its indices count
    // within its box, and whole_index translates them.
    auto [values, indices] = weft::max_pool_with_indices(load_and_exchange(tiles, me), tiles[me].options);
    for (std::int64_t& index : indices.storage()) index = tiles[me].whole_index(index);

    const auto all_values = collect(values, MPI_FLOAT, tiles);
    const auto all_indices = collect(indices, MPI_INT64_T, tiles);
    MPI_Finalize();

    if (rank == 0)
    {
        const auto alone = weft::max_pool_with_indices(load({0, height}), options);
        check(all_values == alone.values, "the ranks' values equal a single process's");
        check(all_indices == alone.indices, "and so do their indices");
    }
}
