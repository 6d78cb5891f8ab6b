// Tensors of more than 2^32 elements, where an offset held in 32 bits would wrap.
#include <algorithm>
#include <cstdint>

#include <doctest/doctest.h>

#include <weft/weft.hpp>

namespace
{
using byte = std::uint8_t;
using i64 = std::int64_t;

constexpr i64 rows = 65'600;
constexpr i64 columns = 65'538;
constexpr i64 count = rows * columns;
static_assert(count > i64{1} << 32);

/// The element at a row-major offset. Offsets that are 2^32 apart give different values.
constexpr byte value_at(i64 offset)
{
    return static_cast<byte>(offset + (offset >> 8) * 3 + (offset >> 16) * 5 + (offset >> 32) * 101);
}

const xt::xarray<byte>& matrix()
{
    static const xt::xarray<byte> filled = [] {
        auto x = xt::xarray<byte>::from_shape({rows, columns});
        byte* const data = x.data();
        for (i64 i = 0; i < count; ++i) data[i] = value_at(i);
        return x;
    }();
    return filled;
}

/// How many elements of a row-major result differ from `want(row, column)`.
template <class T, class Want>
i64 mismatches(const xt::xarray<T>& got, i64 height, i64 width, const Want& want)
{
    REQUIRE(static_cast<i64>(got.size()) == height * width);
    const T* const data = got.data();
    i64 wrong = 0;
    for (i64 i = 0; i < height; ++i)
        for (i64 j = 0; j < width; ++j) wrong += data[i * width + j] == want(i, j) ? 0 : 1;
    return wrong;
}
}  // namespace

TEST_CASE("a transpose reaches every element")
{
    CHECK(mismatches(weft::eval(weft::transpose(matrix())), columns, rows,
                     [](i64 i, i64 j) { return value_at(j * columns + i); })
          == 0);
}

TEST_CASE("gathers read from and write to offsets past 2^32")
{
    const weft::dims far{count - 1, i64{1} << 32, 5, (i64{1} << 31) + 1};
    const auto picked = weft::take(weft::reshape_view(matrix(), {-1}), far, 0);
    CHECK(mismatches(picked, 1, 4, [&](i64, i64 j) { return value_at(far[static_cast<std::size_t>(j)]); }) == 0);

    weft::dims backwards;
    for (i64 i = rows; i-- > 0;) backwards.push_back(i);
    const weft::gather_dims whole_rows{.offset_dims = {1},
                                       .collapsed_slice_dims = {0},
                                       .start_index_map = {0},
                                       .index_vector_dim = 1,
                                       .slice_sizes = {1, columns}};
    CHECK(mismatches(weft::gather(matrix(), backwards, whole_rows), rows, columns,
                     [](i64 i, i64 j) { return value_at((rows - 1 - i) * columns + j); })
          == 0);
}

TEST_CASE("compress keeps more than 2^32 elements")
{
    // The condition is all true, and takes no memory.
    const bool yes = true;
    const auto kept = weft::compress(matrix(), weft::wrap(&yes, {count - 3}, {0}));
    CHECK(mismatches(kept, 1, count - 3, [](i64, i64 j) { return value_at(j); }) == 0);
}

TEST_CASE("a pool reaches every element, and its indices pass 2^32")
{
    const auto image = weft::expand_dims(matrix(), {0, 1});
    const auto maximum = [](i64 i, i64 j) {
        const i64 corner = 2 * (i * columns + j);
        return std::max(
            {value_at(corner), value_at(corner + 1), value_at(corner + columns), value_at(corner + columns + 1)});
    };
    CHECK(mismatches(weft::max_pool(image, {.kernel_shape = {2, 2}, .strides = {2, 2}}), rows / 2, columns / 2, maximum)
          == 0);

    const auto [values, indices] =
        weft::max_pool_with_indices(image, {.kernel_shape = {1, 2}, .strides = {rows - 1, 2}});
    const auto winner = [](i64 i, i64 j) {
        const i64 first = i * (rows - 1) * columns + 2 * j;
        return value_at(first + 1) > value_at(first) ? first + 1 : first;
    };
    CHECK(mismatches(indices, 2, columns / 2, winner) == 0);
    CHECK(mismatches(values, 2, columns / 2, [&](i64 i, i64 j) { return value_at(winner(i, j)); }) == 0);
}
