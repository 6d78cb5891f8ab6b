// dims, error, result, dtype and the 16-bit floats.
#include <array>
#include <bit>
#include <cmath>
#include <sstream>
#include <vector>

#include "support/allocations.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("core");

TEST_CASE("dims is made from mixed braces, iterators and ranges")
{
    const std::size_t rows = 3;
    const std::vector<unsigned> listed{4, 5, 6};
    CHECK(to_string(dims{rows, -1, std::uint8_t{200}}) == "[3, -1, 200]");
    CHECK(to_string(dims(listed.begin() + 1, listed.end())) == "[5, 6]");
    CHECK(to_string(dims(listed)) == "[4, 5, 6]");
    CHECK(to_string(dims(std::array<short, 2>{-7, 8})) == "[-7, 8]");
    CHECK(to_string(dims::filled(3, 9)) == "[9, 9, 9]");
    CHECK(to_string(dims{}) == "[]");
    CHECK(dims{1, 2} != dims{1, 2, 0});
    CHECK(dims{1, 2} != dims{1, 3});
}

TEST_CASE("an unsigned entry past int64 does not turn negative") { CHECK(dims{UINT64_MAX}.front() == INT64_MAX); }

TEST_CASE("dims needs no heap up to eight entries")
{
    dims list;
    CHECK(bytes_allocated_by([&] { list = dims::filled(8, 1); }) == 0);
    CHECK(bytes_allocated_by([&] { list.push_back(2); }) > 0);
    CHECK(to_string(list) == "[1, 1, 1, 1, 1, 1, 1, 1, 2]");
}

TEST_CASE("copies of dims are independent, on the heap and off it")
{
    for (const std::size_t size : {1U, 8U, 9U, 70U})
    {
        dims first = iota(size);
        dims second = first;
        second.back() = -1;
        CHECK(first == iota(size));
        first = second;
        const dims third = std::move(second);
        second = {5};
        CHECK(third == first);
        CHECK(third.size() == size);
        CHECK(third.back() == -1);
        CHECK(second == dims{5});
    }
}

TEST_CASE("dims inserts and erases as a vector does, on the heap and off it")
{
    for (const std::size_t size : {0U, 3U, 8U, 20U})
        for (i64 place = 0; place <= static_cast<i64>(size); ++place)
        {
            dims list = iota(size);
            std::vector<i64> expected(list.begin(), list.end());
            CHECK(*list.insert(list.begin() + place, -1) == *expected.insert(expected.begin() + place, -1));
            list.insert(list.begin() + place, {7, 8});
            expected.insert(expected.begin() + place, {7, 8});
            list.insert(list.end(), 2, 9);
            expected.insert(expected.end(), 2, 9);
            CHECK(list == dims(expected));

            CHECK(*list.erase(list.begin() + place) == 8);
            const auto after = list.erase(list.end() - 2, list.end());
            CHECK(after == list.end());
            list.erase(list.begin() + place, list.begin() + place + 2);
            CHECK(list == iota(size));
        }
}

TEST_CASE("dims can insert its own entries")
{
    dims list{1, 2, 3, 4, 5};
    list.insert(list.begin() + 1, list);
    list.insert(list.begin(), list.end() - 2, list.end());
    CHECK(list == dims{4, 5, 1, 1, 2, 3, 4, 5, 2, 3, 4, 5});
}

TEST_CASE("dims prints as in error messages")
{
    std::ostringstream text;
    text << dims{2, -1} << dims{};
    CHECK(text.str() == "[2, -1][]");
}

static_assert([] {
    dims list{1, 2};
    list.insert(list.end(), 3U);
    list.erase(list.begin());
    return list == dims{2, 3};
}());
static_assert(dims::filled(20, 7).back() == 7 && dims{1, 2U, 3L} == dims{1, 2, 3});

TEST_CASE("a result holds a value or a refusal that raises as an error")
{
    const weft::result<dims> good = weft::infer::transpose({2, 3});
    CHECK(good.has_value());
    CHECK(*good == dims{3, 2});
    CHECK(good->size() == 2);

    weft::result<dims> bad = good;
    bad = weft::infer::reverse({2, 3}, {2});
    const weft::result<dims> copy = bad;
    CHECK_FALSE(copy);
    CHECK(copy.error().kind() == weft::error_kind::axis_out_of_range);
    CHECK(copy.error().op() == "reverse");
    CHECK(copy.error().message() == "weft::reverse: axis 2 in axes [2] is out of range for rank 2");
    CHECK(verdict_of(copy) == "axis_out_of_range, " + copy.error().message());
    CHECK(WEFT_REFUSAL(*std::move(bad)) == verdict_of(copy));
}

TEST_CASE("a refusal made at compile time can be read at run time")
{
    static constexpr weft::result<dims> refused_early = weft::infer::reverse({2, 3}, {2});
    CHECK(refused_early.error().message() == "weft::reverse: axis {} in {} {} is out of range for rank {}");
}

TEST_CASE("setting an error handler returns the one before")
{
    const weft::error_handler silent = [](const weft::error&) {};
    const weft::error_handler standard = weft::set_error_handler(silent);
    CHECK((weft::set_error_handler(nullptr) == silent));
    CHECK((weft::set_error_handler(nullptr) == standard));
}

TEST_CASE("dispatch turns each tag into its type")
{
    std::string listed;
    for (int code = 0; code <= static_cast<int>(weft::dtype::complex128); ++code)
    {
        const auto tag = static_cast<weft::dtype>(code);
        CHECK(weft::dispatch(tag, []<class T>(std::type_identity<T>) { return weft::dtype_of<const T>; }) == tag);
        listed += std::string(to_string(tag)) + ':' + std::to_string(weft::size_of(tag)) + ' ';
    }
    CHECK(listed
          == "bool:1 int8:1 int16:2 int32:4 int64:8 uint8:1 uint16:2 uint32:4 uint64:8 "
             "float16:2 bfloat16:2 float32:4 float64:8 complex64:8 complex128:16 ");
    const auto stray = std::bit_cast<weft::dtype>(std::uint8_t{99});
    CHECK(to_string(stray) == "unknown");
    CHECK(WEFT_REFUSAL(weft::size_of(stray)) == "invalid_argument, weft::dispatch: 99 is not a dtype");
}

static_assert(weft::dtype_of<long long> == weft::dtype::int64 && weft::dtype_of<unsigned short> == weft::dtype::uint16);

namespace
{
/// A 16-bit floating-point format by its definition.
struct half_format
{
    unsigned fraction_bits;
    int bias;

    unsigned infinite() const { return 0x7fffU >> fraction_bits << fraction_bits; }

    /// The value of a positive pattern. Infinity's is the power of two that would come next.
    double value(unsigned bits) const
    {
        const unsigned one = 1U << fraction_bits;
        const int exponent = static_cast<int>(bits / one);
        return std::ldexp(bits % one + (exponent == 0 ? 0 : one),
                          std::max(exponent, 1) - bias - static_cast<int>(fraction_bits));
    }
};

template <class Half>
constexpr half_format format_of = std::is_same_v<Half, weft::float16> ? half_format{10, 15} : half_format{7, 127};
}  // namespace

TEST_CASE_TEMPLATE("every 16-bit float widens exactly and narrows back", Half, weft::float16, weft::bfloat16)
{
    constexpr half_format format = format_of<Half>;
    int wrong = 0;
    for (unsigned bits = 0; bits <= 0xffffU; ++bits)
    {
        const unsigned size = bits & 0x7fffU;
        const float widened = Half::from_bits(static_cast<std::uint16_t>(bits));
        const double want = size == format.infinite() ? HUGE_VAL : format.value(size);
        const bool right = size > format.infinite()
                               ? std::isnan(widened) && std::isnan(static_cast<float>(Half(widened)))
                               : std::abs(widened) == want && Half(widened).bits() == bits;
        if (!right || std::signbit(widened) != (bits != size)) ++wrong;
    }
    CHECK(wrong == 0);
}

TEST_CASE_TEMPLATE("narrowing rounds to nearest and ties to even at every boundary", Half, weft::float16,
                   weft::bfloat16)
{
    constexpr half_format format = format_of<Half>;
    int wrong = 0;
    const auto around = [&](auto tie, unsigned below) {
        const auto before = std::nextafter(tie, decltype(tie){0});
        const auto after = std::nextafter(tie, std::numeric_limits<decltype(tie)>::infinity());
        if (Half(before).bits() != below || Half(tie).bits() != below + below % 2 || Half(after).bits() != below + 1)
            ++wrong;
        if (Half(-after).bits() != 0x8001U + below || Half(-before).bits() != 0x8000U + below) ++wrong;
    };
    for (unsigned below = 0; below < format.infinite(); ++below)
    {
        const double tie = (format.value(below) + format.value(below + 1)) / 2;
        around(static_cast<float>(tie), below);
        around(tie, below);  // going through float would round these neighbours onto the tie
    }
    CHECK(wrong == 0);
    CHECK(Half(1e300).bits() == format.infinite());
    CHECK(Half(1e-300).bits() == 0);
    CHECK(std::isnan(static_cast<float>(Half(std::bit_cast<float>(0x7f800001U)))));
}

TEST_CASE("a large integer narrows to bfloat16 in one rounding")
{
    constexpr i64 tie = (i64{1} << 60) + (i64{1} << 52);
    CHECK(static_cast<float>(weft::bfloat16(tie)) == 0x1p60F);
    CHECK(static_cast<float>(weft::bfloat16(tie + 1)) == 0x1.02p60F);
}

TEST_CASE("16-bit floats compute in float and round when stored")
{
    weft::float16 x = 2048;
    static_assert(std::is_same_v<decltype(x + x), float>);
    CHECK(x + weft::float16(1) == 2049.0F);
    CHECK(static_cast<float>(x += 1) == 2048.0F);
    CHECK(static_cast<float>(x -= 1) == 2047.0F);
    CHECK(static_cast<float>(x *= 2) == 4094.0F);
    CHECK(static_cast<float>(x /= 4) == 1023.5F);
    CHECK(static_cast<float>(weft::bfloat16(x)) == 1024.0F);
}

TEST_CASE_TEMPLATE("numeric_limits describes the 16-bit floats", Half, weft::float16, weft::bfloat16)
{
    using limits = std::numeric_limits<Half>;
    constexpr half_format format = format_of<Half>;
    CHECK(static_cast<double>(limits::max()) == format.value(format.infinite() - 1));
    CHECK(static_cast<double>(limits::lowest()) == -format.value(format.infinite() - 1));
    CHECK(static_cast<double>(limits::min()) == std::ldexp(1, 1 - format.bias));
    CHECK(static_cast<double>(limits::denorm_min()) == format.value(1));
    CHECK(static_cast<double>(limits::epsilon()) == std::ldexp(1, -static_cast<int>(format.fraction_bits)));
    CHECK(static_cast<double>(limits::infinity()) == HUGE_VAL);
    CHECK(std::isnan(static_cast<float>(limits::quiet_NaN())));
    CHECK(std::isnan(static_cast<float>(limits::signaling_NaN())));
    CHECK(limits::max_exponent == format.bias + 1);
}

TEST_CASE("only a list of integers converts to dims")
{
    static_assert(!std::is_constructible_v<dims, std::string>);
    CHECK(dims(positions({2}, {4, 5})) == dims{4, 5});
    CHECK(WEFT_REFUSAL(dims(positions({2, 2}))) == "rank_mismatch, weft::dims: a tensor of shape [2, 2] is not a list");
}

TEST_SUITE_END();
}  // namespace support
