// What stands in for a wider integer or a wider floating-point type, on compilers that have none.
#include <cmath>
#include <vector>

#include <weft/core/two_words.hpp>

#include "unit/checks.hpp"

namespace support
{
namespace
{
using weft::detail::two_words;

two_words twin_of(wide value)
{
    const two_words word = two_words{i64{1} << 32} * (i64{1} << 32);
    return word * static_cast<i64>(value >> 64) + static_cast<std::uint64_t>(value);
}

std::vector<wide> awkward_numbers()
{
    std::vector<wide> numbers;
    for (const int bit : {0, 1, 31, 32, 52, 53, 62, 63, 64, 65, 96, 117, 125})
        for (const wide near_power : {-1, 0, 1, 1025})
            for (const wide sign : {1, -1}) numbers.push_back(sign * ((wide{1} << bit) + near_power));
    numbers.push_back((wide{0x123456789abcdef} << 60) + 0xfedcba987654321);
    numbers.push_back((wide{1} << 100) + (wide{1} << 47) + 1);  // just past a tie between doubles
    return numbers;
}
}  // namespace

TEST_SUITE_BEGIN("portable");

TEST_CASE("two words compute as the compiler's 128-bit integer does")
{
    for (const wide a : awkward_numbers())
    {
        const two_words x = twin_of(a);
        REQUIRE(static_cast<i64>(x) == static_cast<i64>(a));
        REQUIRE(static_cast<double>(x) == static_cast<double>(a));
        REQUIRE((x >> 52 == twin_of(a >> 52)));
        for (const wide b : awkward_numbers())
        {
            const two_words y = twin_of(b);
            REQUIRE(((x < y) == (a < b) && (x == y) == (a == b)));
            REQUIRE((x + y == twin_of(a + b) && x - y == twin_of(a - b) && (x | y) == twin_of(a | b)));
            if (b != 0) REQUIRE((x / y == twin_of(a / b) && x % y == twin_of(a % b)));
            if (std::abs(static_cast<double>(a) * static_cast<double>(b)) < 0x1.8p126)
                REQUIRE((x * y == twin_of(a * b)));
        }
    }
}

TEST_CASE("64-bit integers narrow to bfloat16 in one rounding, on either side of a tie")
{
    for (const int bit : {53, 54, 60, 62})
        for (const i64 sign : {1, -1})
        {
            const i64 low = i64{1} << bit;
            const i64 tie = low + (low >> 8);
            CHECK(static_cast<float>(weft::bfloat16(sign * tie)) == static_cast<float>(sign * low));
            CHECK(static_cast<float>(weft::bfloat16(sign * (tie - 1))) == static_cast<float>(sign * low));
            CHECK(static_cast<float>(weft::bfloat16(sign * (tie + 1)))
                  == static_cast<float>(sign * (low + (low >> 7))));
        }
    CHECK(static_cast<float>(weft::bfloat16(UINT64_MAX)) == 0x1p64F);
    CHECK(static_cast<float>(weft::bfloat16(INT64_MIN)) == -0x1p63F);
}

TEST_CASE("an update is held to the exact range of a 64-bit type")
{
    using weft::detail::can_hold;
    CHECK((can_hold<i64>(std::uint64_t{INT64_MAX}) && !can_hold<i64>(std::uint64_t{INT64_MAX} + 1)));
    CHECK((can_hold<i64>(-0x1p63) && can_hold<i64>(0x1p63 - 1024) && !can_hold<i64>(0x1p63)));
    CHECK((can_hold<std::uint64_t>(0x1p63F) && !can_hold<std::uint64_t>(0x1p64) && !can_hold<std::uint64_t>(-1)));
    CHECK((can_hold<bool>(1.0) && !can_hold<bool>(2) && !can_hold<int>(0.5) && !can_hold<int>(quiet_nan)));
}

TEST_CASE("cycles are exact past the digits of a double")
{
    CHECK(weft::pool_work{INT64_MAX, 0, 0}.cycles(1) == INT64_MAX);
    CHECK(weft::pool_work{(i64{1} << 60) + 1, 0, 0}.cycles(0.25) == (i64{1} << 62) + 4);
    CHECK(weft::pool_work{5, 0, 0}.cycles(1e300) == 1);
    CHECK(WEFT_REFUSAL(weft::pool_work{i64{1} << 62, 0, 0}.cycles(0.5)).starts_with("too_large"));
    CHECK(WEFT_REFUSAL(weft::pool_work{1, 0, 0}.cycles(1e-300)).starts_with("too_large"));
}

TEST_SUITE_END();
}  // namespace support
