// Guards release 0.1.0. Change this file only together with an upgrade step in CHANGELOG.md.
//
// Element-wise expressions: xtensor's maths functions of a view, and the shape that operands broadcast to.

#include <weft/weft.hpp>

#include <span>
#include <vector>

#include <xtensor/core/xmath.hpp>

#include <doctest/doctest.h>

#include "release/common.hpp"

namespace
{
/// Whether weft evaluates `f` of a view to what xtensor gives for the array. The functions are added up, as each
/// expression compiles a loop of its own.
template <class F>
bool agrees_with_xtensor(const F& f)
{
    const floats x{0.25F, 0.75F};
    const weft::view<const float> v = x;
    const floats got = weft::eval(f(v));
    return got(0) == doctest::Approx(f(x)(0)) && got(1) == doctest::Approx(f(x)(1));
}
}  // namespace

TEST_CASE("0.1.0: maths functions")
{
    CHECK(agrees_with_xtensor([](const auto& x) {
        return xt::exp(x) + xt::exp2(x) + xt::expm1(x) + xt::log(x) + xt::log2(x) + xt::log10(x) + xt::log1p(x)
               + xt::sqrt(x) + xt::cbrt(x) + xt::pow(x, x);
    }));
    CHECK(agrees_with_xtensor([](const auto& x) {
        return xt::sin(x) + xt::cos(x) + xt::tan(x) + xt::asin(x) + xt::acos(x) + xt::atan(x) + xt::atan2(x, 2.0F)
               + xt::hypot(x, x);
    }));
    CHECK(agrees_with_xtensor([](const auto& x) {
        return xt::sinh(x) + xt::cosh(x) + xt::tanh(x) + xt::asinh(x) + xt::acosh(x + 1.0F) + xt::atanh(x) + xt::erf(x)
               + xt::erfc(x) + xt::lgamma(x) + xt::tgamma(x);
    }));
    CHECK(agrees_with_xtensor([](const auto& x) {
        return xt::floor(x) + xt::ceil(x) + xt::trunc(x) + xt::round(x) + xt::nearbyint(x) + xt::fmod(x, 0.4F)
               + xt::remainder(x, 0.4F) + xt::fmax(x, 0.5F) + xt::fmin(x, 0.5F) + xt::fdim(x, 0.5F);
    }));
}

TEST_CASE("0.1.0: broadcast_shapes")
{
    static_assert(*infer::broadcast_shapes({2, 1}, {3}) == dims{2, 3});
    const std::vector<dims> shapes{{2, 1}, {3}};
    CHECK(*infer::broadcast_shapes(std::span<const dims>(shapes)) == dims{2, 3});
    CHECK(*infer::broadcast_shapes({{2, 1}, {3}, {4, 1, 1}}) == dims{4, 2, 3});
    CHECK(!infer::broadcast_shapes({{2, 1}, {3}, {4}}));
}
