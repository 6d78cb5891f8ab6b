// From floating-point numbers and single values to integer elements.
#include <cfenv>
#include <cmath>
#include <vector>

#include <xtensor/core/xnoalias.hpp>
#include <xtensor/views/xindex_view.hpp>

#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("conversions");

namespace
{
template <class To, class From>
void check_saturation()
{
    using limits = std::numeric_limits<To>;
    std::vector<From> given{From(0), From(0.9F), From(-0.9F), From(254.9F), From(-3), From(300)};
    for (int power = 6; power <= 66; ++power)
        for (const double factor : {1.0, -1.0, 1 - 0x1p-24, 0x1p-24 - 1, 1 - 0x1p-53, -1 - 0x1p-23})
            given.push_back(static_cast<From>(std::ldexp(factor, power)));
    for (const float special : {quiet_nan, infinity, -infinity}) given.insert(given.begin(), From(special));

    std::vector<To> expected;
    for (const From value : given)
    {
        const auto exact = static_cast<long double>(value);
        expected.push_back(std::isnan(exact)                                  ? To{0}
                           : exact >= static_cast<long double>(limits::max()) ? limits::max()
                           : exact <= static_cast<long double>(limits::min()) ? limits::min()
                                                                              : static_cast<To>(exact));
    }
    std::vector<To> found(given.size());
    weft::assign(weft::wrap(found.data(), {found.size()}), weft::wrap(given.data(), {given.size()}));
    CHECK(found == expected);
}
}  // namespace

TEST_CASE("floating-point tensors convert to integers toward zero, saturate, and take NaN as 0")
{
    check_saturation<std::uint8_t, float>();
    check_saturation<std::int16_t, float>();
    check_saturation<std::int32_t, float>();
    check_saturation<std::uint64_t, float>();
    check_saturation<std::int8_t, double>();
    check_saturation<std::uint32_t, double>();
    check_saturation<std::int64_t, double>();
    check_saturation<std::uint16_t, weft::float16>();
}

TEST_CASE("every route from floats to integers saturates, and raises no exception")
{
    using bytes = xt::xarray<std::uint8_t>;
    const auto x = floats({3}, {-3e10F, 254.9F, 3e10F});
    const bytes expected{0, 254, 255};
    std::feclearexcept(FE_ALL_EXCEPT);
    CHECK(bytes(x) == expected);
    CHECK(bytes(weft::lazy(x)) == expected);
    CHECK(weft::eval(xt::cast<std::uint8_t>(x)) == expected);
    CHECK(weft::sum<std::uint8_t>(weft::expand_dims(x, 0), 0) == expected);

    bytes y{0, 100, 200};
    weft::as_view(y) *= 2.549F;
    CHECK(y == expected);
    y.fill(9);
    weft::assign(xt::index_view(y, std::vector<std::size_t>{0, 1, 2}), x);
    CHECK(y == expected);
    CHECK(std::fetestexcept(FE_INVALID | FE_OVERFLOW) == 0);
}

TEST_CASE("a single value that an integer type cannot hold is refused, and nothing is written")
{
    xt::xarray<std::uint8_t> x{1, 2};
    CHECK(WEFT_REFUSAL(weft::pad(x, {.low = {1}}, 0.5F))
          == "invalid_argument, weft::pad: the elements are of type uint8, which cannot hold the value 0.5");
    const weft::resize_options crop{.sizes = {2},
                                    .coordinate_transformation_mode =
                                        weft::coordinate_transformation_mode::tf_crop_and_resize,
                                    .extrapolation_value = 0.447,
                                    .roi = {0, 2}};
    for (const std::string& refusal :
         {WEFT_REFUSAL(weft::pad_into(x, x, {}, 256)), WEFT_REFUSAL(weft::pad(weft::lazy(x), {}, -1)),
          WEFT_REFUSAL(weft::pad_into(x, weft::lazy(x), {}, quiet_nan)), WEFT_REFUSAL(weft::assign(x, 300)),
          WEFT_REFUSAL(weft::flip(x) = 0.5), WEFT_REFUSAL(xt::noalias(weft::flip(x)) = 300),
          WEFT_REFUSAL(weft::flip(x).fill(-1)),
          WEFT_REFUSAL(weft::assign(xt::index_view(x, std::vector<std::size_t>{0}), 0.5)),
          WEFT_REFUSAL(weft::resize_into(x, x, crop))})
        CHECK(refusal.find("which cannot hold the value") != std::string::npos);
    CHECK(x == xt::xarray<std::uint8_t>{1, 2});
    CHECK(weft::pad(x, {.low = {1}}, 255.0) == xt::xarray<std::uint8_t>{255, 1, 2});
}

TEST_SUITE_END();
}  // namespace support
