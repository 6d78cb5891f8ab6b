// Finite inputs with finite results raise no floating-point exception, in any lane.
#include <vector>

#include "support/exceptions.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("exceptions");

TEST_CASE("random calls on finite numbers raise no exception")
{
    for (const driver run : {drive::max_pool,
                             drive::max_pool_with_indices,
                             drive::average_pool,
                             drive::col2im,
                             drive::sum,
                             drive::prod,
                             drive::mean,
                             drive::sum_of_products,
                             drive::amax_and_amin,
                             drive::argmax_and_argmin,
                             drive::top_k,
                             drive::cumsum,
                             drive::resize_interpolating,
                             drive::adaptive_average_pool,
                             drive::adaptive_max_pool,
                             drive::scatter,
                             drive::put,
                             drive::softmax,
                             drive::norm,
                             drive::spread,
                             drive::sort,
                             drive::searchsorted,
                             drive::cumprod,
                             drive::min_pool,
                             drive::correlate,
                             drive::gaussian_blur,
                             drive::warp,
                             drive::grid_sample,
                             drive::roi_align})
    {
        CHECK(run_trials(run, {.bytes = 1024, .finite = true}, 300).matched > 150);
        CHECK(run_trials(run, {.bytes = 32768, .finite = true}, 40, 10000).matched > 20);
    }
}

TEST_CASE("the greatest finite numbers raise no exception where nothing has to add them")
{
    for (const float value : {std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()})
    {
        const std::vector<float> values(40 * 300, value);
        const auto x = weft::wrap(values.data(), {40, 300});
        for (const i64 axis : {0, 1})
        {
            CHECK(!raises_exception([&] { CHECK(weft::amax(x, axis)(0) == value); }));
            CHECK(!raises_exception([&] { CHECK(weft::argmin(x, axis)(0) == 0); }));
        }
        for (const auto mode : {weft::resize_mode::linear, weft::resize_mode::cubic})
            for (const i64 side : {7, 33, 500})
                CHECK(!raises_exception(
                    [&] { CHECK(weft::resize(x, {.sizes = {side, side}, .mode = mode})(5, 5) == value); }));
    }
}

TEST_CASE("what lies between the rows of a view raises no exception")
{
    std::vector<float> values(41 * 64, std::numeric_limits<float>::signaling_NaN());
    for (std::size_t i = 0; i < values.size(); ++i)
        if (i % 64 < 21) values[i] = 1;
    const auto x = weft::wrap(std::as_const(values).data(), {41, 21}, {64, 1});
    for (const i64 axis : {0, 1})
    {
        CHECK(!raises_exception([&] { CHECK(weft::mean(x, axis)(20) == 1); }));
        CHECK(!raises_exception([&] { CHECK(weft::amax(x, axis)(20) == 1); }));
        CHECK(!raises_exception([&] { CHECK(weft::argmax(x, axis)(20) == 0); }));
    }
}

TEST_SUITE_END();
}  // namespace support
