// Windows of very many taps do not drift, and no window reads working memory that it has not written.
#include <algorithm>
#include <cmath>
#include <vector>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("long windows");

namespace
{
/// The greatest relative error, in units of the type's epsilon.
template <class T>
double drift_of(const xt::xarray<T>& x, T want)
{
    double most = 0;
    for (const T value : x)
        if (const auto error = static_cast<double>(std::abs(value / want - 1)); !(error <= most)) most = error;
    return most / static_cast<double>(std::numeric_limits<T>::epsilon());
}
}  // namespace

TEST_CASE_TEMPLATE("the average of a long window is as accurate as a mean", T, float, double)
{
    const auto tenth = static_cast<T>(0.1);
    const std::vector<T> tenths(1 << 21, tenth);
    const auto image = weft::wrap(tenths.data(), {1, 1, 1 << 10, 1 << 11});
    CHECK(drift_of(weft::average_pool(image, {.kernel_shape = {1 << 10, 1 << 11}}), tenth) < 16);
    CHECK(drift_of(weft::average_pool(image, {.kernel_shape = {1000, 2000}, .strides = {8, 16}}), tenth) < 16);
    for (const i64 length : {5000, 1 << 20})
    {
        const auto line = weft::wrap(tenths.data(), {1, 2, length});
        CHECK(drift_of(weft::average_pool(line, {.kernel_shape = {length - 2}}), tenth) < 16);
        CHECK(drift_of(weft::adaptive_average_pool(line, {2}), tenth) < 16);
    }
    const auto columns = weft::wrap(tenths.data(), {1, 1, 20000, 40});
    CHECK(drift_of(weft::adaptive_average_pool(columns, {4, 40}), tenth) < 16);
}

TEST_CASE("a filter of very many taps does not drift")
{
    // Rows alternate about 1000, by less than a weight could add to that.
    for (const i64 columns : {1, 8})
    {
        std::vector<float> values(static_cast<std::size_t>(60000 * columns));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = to_i64(i) / columns % 2 == 0 ? 999.875F : 1000.125F;
        const auto x = weft::wrap(std::as_const(values).data(), {60000, columns});
        const auto mode = weft::resize_mode::linear;
        const auto small = weft::resize(x, {.sizes = {15, columns}, .mode = mode, .antialias = true});
        CHECK(std::abs(small(7, 0) - 1000) < 1e-3F);
    }
}

TEST_CASE("a constant image stays constant where outputs lie exactly on inputs")
{
    const std::vector<std::uint16_t> depths(270 * 1920, 1000);
    for (const auto mode : {weft::resize_mode::linear, weft::resize_mode::cubic})
    {
        const auto small = weft::resize(weft::wrap(depths.data(), {270, 1920}), {.sizes = {90, 640}, .mode = mode});
        CHECK(std::count(small.data(), small.data() + small.size(), 1000) == 90 * 640);
    }
}

TEST_CASE("the tests' working memory starts as ones")
{
    const weft::kernel::scratch memory(100);
    CHECK(std::count(memory.data(), memory.data() + 100, std::byte{0xFF}) == 100);
}

TEST_SUITE_END();
}  // namespace support
