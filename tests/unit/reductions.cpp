// Sums, products, means, extremes and their places.
#include <algorithm>
#include <bit>
#include <complex>
#include <vector>

#include "support/allocations.hpp"
#include "support/reference.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("reductions");

TEST_CASE("sum matches its definition") { check_against_reference(drive::sum, 4); }
TEST_CASE("prod matches its definition") { check_against_reference(drive::prod, 2); }
TEST_CASE("mean matches its definition") { check_against_reference(drive::mean, 2); }
TEST_CASE("the sum of an expression matches its definition") { check_against_reference(drive::sum_of_products, 2); }
TEST_CASE("amax and amin match their definitions") { check_against_reference(drive::amax_and_amin, 4); }
TEST_CASE("any and all match their definitions") { check_against_reference(drive::any_and_all, 2); }
TEST_CASE("argmax and argmin match their definitions") { check_against_reference(drive::argmax_and_argmin, 5); }

TEST_CASE("axes may be a list, one integer or left out, and may be kept")
{
    const auto x = counting({2, 3});
    CHECK(text_of(weft::sum(x)) == "[] 21");
    CHECK(text_of(weft::sum(x, weft::keep_dims)) == "[1, 1] 21");
    CHECK(text_of(weft::sum(x, 0)) == "[3] 5 7 9");
    CHECK(text_of(weft::sum(x, {0})) == "[3] 5 7 9");
    CHECK(text_of(weft::sum(x, -1, weft::keep_dims)) == "[2, 1] 6 15");
    CHECK(text_of(weft::sum(x, std::vector{1, 0})) == "[] 21");
    CHECK(text_of(weft::sum(x, {})) == "[2, 3] 1 2 3 4 5 6");
    static_assert(weft::infer::mean({2, 3, 4}, {0, -1}).value() == dims{3});
    static_assert(weft::infer::all({2, 3}, weft::keep_dims).value() == dims{1, 1});
    static_assert(weft::infer::prod({2, 3}).value().empty());
    static_assert(weft::infer::argmin({2, 3}, 0).value() == dims{3});
}

TEST_CASE("results have NumPy's types, or the one that is asked for")
{
    const auto bytes = holding<std::uint8_t>({3}, {200, 100, 3});
    static_assert(std::same_as<decltype(weft::sum(bytes)), xt::xarray<std::uint64_t>>);
    static_assert(std::same_as<decltype(weft::sum(holding<bool>({1}))), xt::xarray<i64>>);
    static_assert(std::same_as<decltype(weft::mean(bytes)), xt::xarray<double>>);
    CHECK(text_of(weft::sum(bytes)) == "[] 303");
    CHECK(text_of(weft::sum<std::uint8_t>(bytes)) == "[] 47");
    CHECK(text_of(weft::sum<std::int16_t>(bytes)) == "[] 303");
    CHECK(text_of(weft::mean<float>(bytes)) == "[] 101");
    CHECK(text_of(weft::sum(positions({2}, {INT64_MAX, 1}))) == "[] -9223372036854775808");

    const auto x = floats({2}, {0x1p24F, 1});
    const auto out = writable_with<double>({});
    weft::sum_into(out, x);
    CHECK(out() == 0x1p24 + 1);
    CHECK(weft::sum<double>(x)() == 0x1p24 + 1);
}

TEST_CASE("the mean of 2^25 ones is 1, down columns and along rows")
{
    constexpr i64 count = i64{1} << 25;
    const auto pair = floats({2}, {1, 1});
    CHECK(text_of(weft::mean(weft::broadcast(pair, {count, 2}), 0)) == "[2] 1 1");

    // Windows that overlap reach the strategies that read in place, with no 256 MiB to fill.
    const std::vector<float> ones(1 << 17, 1);
    const auto columns = weft::wrap(ones.data(), {count >> 15, 1 << 15, 2}, {1 << 6, 2, 1});
    CHECK(text_of(weft::mean(columns, {0, 1})) == "[2] 1 1");
    CHECK(weft::sum(columns)() == 0x1p26F);
}

TEST_CASE("the error of a sum does not grow with its length, in any layout")
{
    const std::vector<float> tenths(1 << 21, 0.1F);
    for (const i64 columns : {1, 2, 3, 40, 256})
        for (const i64 step : {1, 2})
        {
            const i64 rows = to_i64(tenths.size()) / columns / step;
            const auto sums = weft::sum(weft::wrap(tenths.data(), {rows, columns}, {columns * step, step}), 0);
            for (const float total : sums)
                REQUIRE(std::abs(total / (double{0.1F} * static_cast<double>(rows)) - 1) < 1e-6);
        }
}

TEST_CASE("16-bit floats are summed in float")
{
    CHECK(text_of(weft::sum(weft::broadcast(holding<weft::float16>({}, {1}), {3000}))) == "[] 3000");
}

TEST_CASE("the first best element wins, or the last, and NaN is the best")
{
    const auto tied = floats({4}, {3, 8, 8, 1});
    const auto spoilt = floats({4}, {3, quiet_nan, 9, quiet_nan});
    CHECK(weft::argmax(tied, 0)() == 1);
    CHECK(weft::argmax(tied, 0, weft::ties::last)() == 2);
    CHECK(weft::argmax(spoilt, 0)() == 1);
    CHECK(weft::argmin(spoilt, 0)() == 1);
    CHECK(weft::argmin(spoilt, 0, weft::ties::last)() == 3);
    CHECK(weft::argmax(floats({2}, {-0.0F, 0.0F}), 0)() == 0);
    CHECK(text_of(weft::amax(spoilt)) == "[] nan");
    CHECK(text_of(weft::amin(spoilt)) == "[] nan");
}

TEST_CASE("a reduction of no elements gives its identity")
{
    const auto none = floats({2, 0});
    CHECK(text_of(weft::sum(none, 1)) == "[2] 0 0");
    CHECK(text_of(weft::prod(none, 1)) == "[2] 1 1");
    CHECK(text_of(weft::mean(none, 1)) == "[2] nan nan");
    CHECK(text_of(weft::amax(none)) == "[] -inf");
    CHECK(text_of(weft::amin(holding<std::int8_t>({0}))) == "[] 127");
    CHECK(!weft::any(none)());
    CHECK(weft::all(none)());
    CHECK(text_of(weft::argmax(none, 0)) == "[0]");
}

TEST_CASE("a reduction reads any byte but 0 as true")
{
    const std::uint8_t bytes[] = {2, 1, 255, 128};
    const auto flags = weft::wrap(reinterpret_cast<const bool*>(bytes), {4});
    CHECK(weft::sum(flags)() == 4);
    CHECK(weft::argmax(flags, 0)() == 0);
    CHECK(std::bit_cast<std::uint8_t>(weft::any(flags)()) == 1);
    CHECK(weft::all(flags)());
    CHECK(weft::all(holding<std::complex<float>>({2}, {{0, 1}, {1, 0}}))());
}

TEST_CASE("a reduction names what it refuses")
{
    const auto x = floats({2, 0});
    CHECK(WEFT_REFUSAL(weft::sum(x, 2)) == "axis_out_of_range, weft::sum: axis 2 is out of range for rank 2");
    CHECK(WEFT_REFUSAL(weft::amin(x, {1, -1})) == "invalid_argument, weft::amin: axes [1, -1] names axis 1 twice");
    CHECK(WEFT_REFUSAL(weft::argmax(x, 1)) == "invalid_argument, weft::argmax: axis 1 of shape [2, 0] has no elements");
    CHECK(WEFT_REFUSAL(weft::mean_into(writable_with<float>({3}), x, 1))
          == "shape_mismatch, weft::mean: the destination has shape [3], but needs [2]");
    CHECK(verdict_of(weft::infer::argmin({2}, 0, static_cast<weft::ties>(2)))
          == "invalid_argument, weft::argmin: 2 is not a value of ties");
}

TEST_CASE("a reduction may write over its input")
{
    const auto x = writable_counting({3, 3});
    weft::sum_into(weft::select(x, 0, 2), x, 1);
    CHECK(text_of(x) == "[3, 3] 1 2 3 4 5 6 6 15 24");
}

TEST_CASE("a reduction stores neither its expression nor a copy of its input")
{
    const auto x = floats({long_side, long_side});
    const auto out = writable_with<float>({long_side});
    const auto places = writable_with<i64>({long_side});
    for (const i64 axis : {0, 1})
    {
        CHECK(bytes_allocated_by([&] { weft::sum_into(out, x * x, axis); }) < scratch_limit);
        CHECK(bytes_allocated_by([&] { weft::argmax_into(places, x * x, axis, weft::ties::last); }) < scratch_limit);
    }
}

namespace
{
/// Runs the tasks backwards on the calling thread.
struct counting_executor
{
    std::size_t concurrency() const { return workers; }

    template <class F>
    void parallel_for(std::size_t count, const F& f)
    {
        tasks = std::max(tasks, count);
        while (count > 0) f(--count);
    }

    std::size_t workers;
    std::size_t tasks = 0;
};
}  // namespace

TEST_CASE("a reduction to a few results is shared, and keeps every bit")
{
    seeded_choices source(1);
    for (const i64 columns : {1, 3, 100})
    {
        const auto x =
            view_of<float>(random_tensor(source, element_of<float>, {700001 / columns, columns}, content::fractions));
        const auto sums = weft::sum(x, 0);
        const auto places = weft::argmax(x, 0);
        for (const std::size_t workers : {2U, 3U, 7U})
        {
            counting_executor executor{workers};
            const weft::parallel_scope scope{executor};
            CHECK(copy_of(weft::sum(x, 0)).bytes == copy_of(sums).bytes);
            CHECK(executor.tasks == workers);
            CHECK(copy_of(weft::argmax(x, 0)).bytes == copy_of(places).bytes);
        }
    }
}

TEST_SUITE_END();
}  // namespace support
