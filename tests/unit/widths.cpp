// Header-only, narrow elements bring their own copy kernels. A call that lost them would be right, but slow.

#include <cstdint>
#include <vector>

#include <doctest/doctest.h>
#include <weft/kernel/steering.hpp>
#include <weft/weft.hpp>

namespace
{
template <class Call>
bool transposes_by_tiles(const Call& call)
{
    weft::kernel::steering steer;
    weft::kernel::current_steering = &steer;
    static_cast<void>(call());
    weft::kernel::current_steering = nullptr;
    return steer.taken[static_cast<std::uint8_t>(weft::kernel::copy_strategy::transpose)];
}
}  // namespace

TEST_CASE_TEMPLATE("narrow elements reach the vector copies", T, std::uint8_t, std::int16_t)
{
    const xt::xarray<T> x = xt::ones<T>({1, 1, 200, 200});
    const auto turned = weft::swapaxes(x, 2, 3);
    CHECK(transposes_by_tiles([&] { return weft::eval(turned); }));
    CHECK(transposes_by_tiles([&] { return weft::eval(xt::cast<float>(turned) + 1.0F); }));
    CHECK(transposes_by_tiles([&] { return weft::concatenate(std::vector{turned, turned}, 0); }));
    CHECK(transposes_by_tiles([&] { return weft::pad(turned, {.low = {0, 0, 1, 1}, .high = {0, 0, 1, 1}}); }));
    CHECK(transposes_by_tiles([&] { return weft::roll(turned, 7, 2); }));
    CHECK(transposes_by_tiles([&] { return weft::eval(weft::swapaxes(weft::lazy(x), 2, 3)); }));

    // im2col lists the pixels row by row, whatever xtensor's default layout is.
    const xt::xarray<T, xt::layout_type::column_major> by_columns = x;
    CHECK(transposes_by_tiles([&] { return weft::im2col(by_columns, {.block_shape = {1, 1}}); }));
}
