// Long running sums do not drift, and long products do not overflow or underflow unless they do from first to last.
#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("long lines");

TEST_CASE_TEMPLATE("a long running sum does not drift", T, float, double, std::complex<float>)
{
    using real = decltype(std::abs(T{}));
    const auto tenth = static_cast<real>(0.1);
    const std::vector<T> tenths(1 << 19, T(tenth));
    for (const i64 columns : {1, 3, 13, 40})
        for (const bool flag : {false, true})
        {
            const i64 rows = to_i64(tenths.size()) / columns;
            const auto x = weft::wrap(tenths.data(), {rows, columns});
            const auto sums = weft::cumsum(x, 0, {.exclusive = flag, .reverse = flag});
            const real want = tenth * static_cast<real>(flag ? rows - 1 : rows);
            for (const i64 column : {i64{0}, columns - 1})
                CHECK(std::abs(sums(flag ? 0 : rows - 1, column) / want - real{1})
                      < 8 * std::numeric_limits<real>::epsilon());
        }
}

TEST_CASE("a running sum never falls where it is carried, and an infinity stays one")
{
    seeded_choices source(3);
    std::vector<float> values(60000);
    for (float& value : values)
        value = source.one_in(2)
                    ? 0
                    : std::ldexp(static_cast<float>(source.below(1000)), -static_cast<int>(source.below(30)));
    values[50000] = infinity;
    for (const i64 columns : {1, 2, 20})
        for (const bool exclusive : {false, true})
        {
            const auto x = weft::wrap(std::as_const(values).data(), {60000 / columns, columns});
            const xt::xarray<float, xt::layout_type::row_major> sums = weft::cumsum(x, 0, {.exclusive = exclusive});
            CHECK(std::equal(sums.data() + columns, sums.data() + sums.size(), sums.data(), std::greater_equal{}));
            CHECK(sums(60000 / columns - 1, 0) == infinity);
        }
}

TEST_CASE_TEMPLATE("a product that begins with 0 is 0, in any layout", T, float, double, weft::float16,
                   std::complex<float>)
{
    // In the order of memory, or of the reversed axis, the others overflow before they meet the 0.
    constexpr i64 side = 300;
    std::vector<T> values(side * side, T(60000));
    for (i64 i = 0; i < side; ++i)
        values[static_cast<std::size_t>(i)] = values[static_cast<std::size_t>(i * side)] = T(0);
    const std::vector<T> backwards(values.rbegin(), values.rend());
    for (const auto& x : {weft::wrap(std::as_const(values).data(), {side, side}),
                          weft::wrap(std::as_const(values).data(), {side, side}, {1, side}),
                          weft::wrap(&backwards.back(), {side, side}, {-side, -1})})
        for (const dims& axes : {dims{0}, dims{1}, dims{1, 0}})
        {
            const auto products = weft::prod(x, axes);
            CHECK(std::all_of(products.data(), products.data() + products.size(), [](T p) { return p == T(0); }));
        }
}

TEST_CASE("a product is taken again in row-major order, and only where it has to be")
{
    const auto x = counting({100});
    CHECK(weft::prod(x - 1.0F)() == 0);
    CHECK(weft::prod(x)() == infinity);
    CHECK(std::isnan(weft::prod(floats({3}, {0, infinity, 2}))()));
    CHECK(std::signbit(weft::prod(floats({3}, {0, -1, 2}))()));

    std::vector<float> values(2 * 4096, 1);
    for (std::size_t i = 0; i < 4096; ++i) values[i] = i % 2 == 0 ? 0x1p-100F : 0x1p100F;
    values[5000] = 3;
    CHECK(text_of(weft::prod(weft::wrap(std::as_const(values).data(), {2, 4096}), 1)) == "[2] 1 3");
    CHECK(text_of(weft::prod(weft::wrap(std::as_const(values).data(), {2048, 2}, {2, 1}))) == "[] 1");

    // Only the first lane underflows, and no other overflows.
    std::vector<float> small(64, 1);
    small[0] = small[32] = 0x1p-100F;
    small[1] = 0x1p100F;
    CHECK(weft::prod(weft::wrap(std::as_const(small).data(), {64}))() == 0x1p-100F);
}

TEST_SUITE_END();
}  // namespace support
