// Softmax, the norms, the variance and the activations.
#include <cmath>
#include <vector>

#include "support/allocations.hpp"
#include "support/exceptions.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("statistics");

TEST_CASE("softmax and its logarithm match the definition") { check_against_reference(drive::softmax); }
TEST_CASE("the norms match the definition") { check_against_reference(drive::norm); }
TEST_CASE("logsumexp, the variance and the deviation match the definition") { check_against_reference(drive::spread); }

TEST_CASE("softmax does not overflow, and a masked score gets exactly nothing")
{
    CHECK(text_of(weft::softmax(floats({2}, {1000, 1001}), 0)) == "[2] 0.268941 0.731059");
    CHECK(text_of(weft::softmax(floats({3}, {-infinity, -7, -infinity}), 0)) == "[3] 0 1 0");
    CHECK(text_of(weft::log_softmax(floats({3}, {-infinity, 0, -200}), 0)) == "[3] -inf 0 -200");
    CHECK(!raises_exception([] { CHECK(text_of(weft::softmax(floats({2}, {3e38F, -3e38F}), 0)) == "[2] 1 0"); }));
    CHECK(text_of(weft::softmax(floats({3, 2}, {-infinity, -infinity, infinity, 0, 0, quiet_nan}), 1))
          == "[3, 2] nan nan nan nan nan nan");
    CHECK(text_of(weft::logsumexp(floats({3, 2}, {-infinity, -infinity, infinity, 0, 1000, 1000}), 1))
          == "[3] -inf inf 1000.69");
    CHECK(text_of(weft::logsumexp(floats({0}))) == "[] -inf");
}

TEST_CASE("the variance does not cancel")
{
    for (const i64 count : {4, 400, 400000})
        for (const i64 axis : {0, 1})
        {
            const auto rows = weft::tile(floats({1, 4}, {4000, 4001, 4002, 4003}), {9, count / 4});
            const auto x = weft::eval(weft::moveaxis(rows, 1, axis));
            CHECK(weft::variance(x, axis)(8) == doctest::Approx(1.25).epsilon(1e-6));
        }
    CHECK(text_of(weft::variance(positions({3}, {1, 2, 6}), weft::correction{1})) == "[] 7");
    CHECK(text_of(weft::stddev(floats({1}), weft::correction{1})) == "[] nan");
    CHECK(text_of(weft::stddev(floats({2}, {3e38F, -3e38F}))) == "[] 3e+38");
}

TEST_CASE("a norm's squares may pass the range of the elements")
{
    using half = weft::float16;
    CHECK(text_of(weft::layer_norm(holding<half>({2}, {half(-3000), half(3000)}), 2, 1)) == "[2] -1 3");
    CHECK(text_of(weft::rms_norm(floats({2}, {-1e30F, 1e30F}), 1)) == "[2] -1 1");
}

TEST_CASE("one row needs no memory, and a large tensor none of its size")
{
    for (const dims& shape :
         {dims{17}, dims{1000}, dims{4096}, dims{long_side, long_side}, dims{long_side * long_side}})
    {
        const auto x = counting(shape);
        const auto gain = floats({shape.back()});
        const auto out = writable_with<float>(shape);
        const std::size_t most = x.size() <= 4096 ? 0 : scratch_limit;
        CHECK(bytes_allocated_by([&] { weft::softmax_into(out, x, 0); }) <= most);
        CHECK(bytes_allocated_by([&] { weft::softmax_into(out, x * 0.5F + gain, -1); }) <= most);
        CHECK(bytes_allocated_by([&] { weft::rms_norm_into(out, out, gain); }) <= most);
    }
}

TEST_CASE("the statistics name what they refuse")
{
    CHECK(WEFT_REFUSAL(weft::layer_norm(floats({2, 3}), floats({2}), 0))
          == "shape_mismatch, weft::layer_norm: gain of shape [2] does not broadcast to [2, 3]");
    CHECK(WEFT_REFUSAL(weft::rms_norm(floats({3}), 1, {.epsilon = -1}))
          == "invalid_argument, weft::rms_norm: epsilon is -1, but must be from 0 to 1e30");
    CHECK(WEFT_REFUSAL(weft::variance(floats({3}), weft::correction{-1}))
          == "invalid_argument, weft::variance: the correction is -1, but must be at least 0");
}

TEST_CASE_TEMPLATE("the activations are accurate over their whole range", T, float, double)
{
    std::vector<T> values;
    for (int i = -3000; i <= 3000; ++i) values.push_back(static_cast<T>(i) / 99);
    const auto x = weft::wrap(values.data(), {values.size()});
    const auto check = [&](const xt::xarray<T>& got, double (*want)(double)) {
        double worst = 0;
        for (std::size_t i = 0; i < values.size(); ++i)
        {
            // An error in the argument of an exponential is magnified by that argument.
            const double exact = want(values[i]);
            if (const double size = std::abs(exact); size > 1e-30)
                worst = std::max(worst, std::abs(got(i) - exact) / size / (2 + std::abs(std::log(size))));
            else CHECK(std::abs(got(i)) <= 2e-30);
        }
        CHECK(worst < 4 * std::numeric_limits<T>::epsilon());
    };
    check(weft::sigmoid(x), [](double v) { return 1 / (1 + std::exp(-v)); });
    check(weft::silu(x), [](double v) { return v / (1 + std::exp(-v)); });
    check(weft::gelu(x), [](double v) { return v * std::erfc(-v * std::sqrt(0.5)) / 2; });
    check(weft::gelu_tanh(x),
          [](double v) { return v / (1 + std::exp(-1.5957691216057308 * (v + 0.044715 * v * v * v))); });
}

TEST_CASE("the activations vanish far to the left, and keep NaN")
{
    const auto x = floats({6}, {-200, -3e38F, -infinity, 3e38F, infinity, quiet_nan});
    CHECK(text_of(weft::eval(weft::sigmoid(x))) == "[6] 0 0 0 1 1 nan");
    CHECK(text_of(weft::eval(weft::silu(x))) == "[6] -0 -0 -0 3e+38 inf nan");
    CHECK(text_of(weft::eval(weft::gelu(x))) == "[6] -0 -0 -0 3e+38 inf nan");
    CHECK(text_of(weft::eval(weft::gelu_tanh(x))) == "[6] -0 -0 -0 3e+38 inf nan");
    const auto finite = floats({4}, {-200, -3e38F, 3e38F, 0});
    CHECK(!raises_exception([&] {
        CHECK(weft::eval(weft::silu(finite) * weft::sigmoid(finite) - weft::gelu(finite) + weft::gelu_tanh(finite))(0)
              == 0);
    }));
}

TEST_CASE("maximum and minimum keep NaN, and compare integers by their true values")
{
    const xt::xarray<float> x{-1, quiet_nan, 2};
    CHECK(text_of(xt::xarray<float>(weft::maximum(x, 0))) == "[3] 0 nan 2");
    CHECK(text_of(xt::xarray<float>(weft::minimum(0, x))) == "[3] -1 nan 0");
    CHECK(text_of(weft::eval(weft::maximum(weft::lazy(x), weft::flip(x)))) == "[3] 2 nan 2");
    CHECK(text_of(weft::eval(weft::maximum(holding<std::uint32_t>({2}, {0, 7}), -1))) == "[2] 0 7");
    static_assert(weft::detail::has_view_leaf<decltype(weft::silu(x) * x)>, "so weft evaluates it");
}

TEST_CASE("saturate_cast rounds halves to even and clamps")
{
    const auto x = floats({6}, {quiet_nan, 254.5F, 255.5F, 0x1p31F, -0.5F, -infinity});
    CHECK(text_of(weft::eval(weft::saturate_cast<std::uint8_t>(x))) == "[6] 0 254 255 255 0 0");
    CHECK(text_of(weft::eval(weft::saturate_cast<std::int32_t>(x))) == "[6] 0 254 256 2147483647 0 -2147483648");
    CHECK(text_of(weft::eval(weft::saturate_cast<std::int8_t>(positions({3}, {-huge, -5, huge}))))
          == "[3] -128 -5 127");
    CHECK(text_of(weft::eval(weft::saturate_cast<std::uint64_t>(holding<std::int8_t>({2}, {-5, 5})))) == "[2] 0 5");
}

TEST_CASE("maximum and minimum copy a named number")
{
    const xt::xarray<float> x{-5, 5};
    float limit = 1;
    const auto greater = weft::maximum(x, limit);
    const auto lesser = weft::minimum(limit, x);
    limit = 9;
    CHECK(weft::eval(greater + lesser * limit) == xt::xarray<float>{-44, 14});
}

TEST_CASE("a norm with an empty list of axes takes the last")
{
    const xt::xarray<float> x{{1, 3}, {-20, 20}};
    CHECK(weft::layer_norm(x, 1, 0, {.axes = {}, .epsilon = 0}) == xt::xarray<float>{{-1, 1}, {-1, 1}});
}

TEST_SUITE_END();
}  // namespace support
