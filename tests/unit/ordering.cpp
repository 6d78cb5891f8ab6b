// Sorting, searching, the distinct elements and running products.
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("ordering");

TEST_CASE("sort and argsort match the definition") { check_against_reference(drive::sort); }
TEST_CASE("searchsorted matches the definition") { check_against_reference(drive::searchsorted); }
TEST_CASE("cumprod matches the definition") { check_against_reference(drive::cumprod); }
TEST_CASE("unique matches the definition") { CHECK(run_trials(drive::unique, {.bytes = 2048}, 300).matched == 1200); }

TEST_CASE("equal elements keep their order, also when descending")
{
    const auto x = floats({6}, {1, quiet_nan, -0.0F, 1, 0, quiet_nan});
    CHECK(text_of(weft::argsort(x, 0)) == "[6] 2 4 0 3 1 5");
    CHECK(text_of(weft::argsort(x, 0, weft::sorting::descending)) == "[6] 1 5 0 3 2 4");
    CHECK(text_of(weft::sort(x, 0, weft::sorting::descending)) == "[6] nan nan 1 1 -0 0");
    CHECK(text_of(weft::argsort(floats({4}), 0, weft::sorting::descending)) == "[4] 0 1 2 3");
}

// The steps of a network and of a radix sort do not depend on the keys. A sort that some order makes quadratic would
// not finish these.
TEST_CASE_TEMPLATE("long lines that are sorted, reversed or all equal", T, float, double)
{
    for (const i64 length : {200000, 1000000})
    {
        const auto places = weft::eval(xt::arange<i64>(length));
        const auto rising = weft::eval(xt::cast<T>(weft::as_view(places)));
        const auto is_same = [](const auto& a, const auto& b) { return weft::all(xt::equal(weft::as_view(a), b))(); };
        CHECK(is_same(weft::sort(rising, 0), rising));
        CHECK(is_same(weft::sort(weft::flip(rising), 0), rising));
        CHECK(is_same(weft::argsort(rising, 0, weft::sorting::descending), weft::flip(places)));
        CHECK(is_same(weft::argsort(holding<T>({length}), 0), places));
    }
}

TEST_CASE("searchsorted takes a single number, and one table for each row")
{
    const auto table = floats({2, 3}, {1, 2, 2, 5, 6, quiet_nan});
    CHECK(text_of(weft::searchsorted(weft::select(table, 0, 0), 2)) == "[] 1");
    CHECK(text_of(weft::searchsorted(table, floats({2, 2}, {2, 0, quiet_nan, 9}), weft::side::right))
          == "[2, 2] 3 0 3 2");
    CHECK(WEFT_REFUSAL(weft::searchsorted(table, floats({3, 1})))
          == "shape_mismatch, weft::searchsorted: the sorted tensor has shape [2, 3] and the values [3, 1]; only the "
             "last axis may differ");
}

TEST_CASE("cumprod multiplies from first to last")
{
    CHECK(text_of(weft::cumprod(floats({4}, {2, 0, 3e38F, 3e38F}), 0)) == "[4] 2 0 0 0");
    CHECK(text_of(weft::cumprod(counting({4}), 0, {.exclusive = true, .reverse = true})) == "[4] 24 12 4 1");
}

TEST_CASE("searchsorted does not round a single number to the table's type")
{
    const xt::xarray<weft::bfloat16> totals{0.25, 0.5, 1};
    CHECK(weft::searchsorted(totals, 0.999F, weft::side::right)() == 2);
    CHECK(weft::searchsorted(totals, 0.5001F, weft::side::left)() == 2);
    CHECK(weft::searchsorted(totals, 0.5, weft::side::left)() == 1);
    CHECK(weft::searchsorted(totals, 0.5, weft::side::right)() == 2);
}

TEST_SUITE_END();
}  // namespace support
