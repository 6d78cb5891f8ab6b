// Maths functions in fused expressions, which run on vector kernels.
#include <cmath>

#include <xtensor/core/xmath.hpp>

#include "support/arguments.hpp"
#include "support/math_sweeps.hpp"
#include "support/stack.hpp"
#include "unit/checks.hpp"

namespace support
{
TEST_SUITE_BEGIN("maths");

TEST_CASE("every function is within 4 units in the last place, and the exact ones are exact")
{
    using enum weft::kernel::math_function;
    for_each_math_function([]<weft::kernel::math_function F>(const char* name) {
#if defined(__MINGW32__)  // whose own library is too far off to be the reference: it rounds 0.49999997 to 1
        if (F == sqrt || F == sin || F == cos || F == acosh || F == erfc || F == round || F == pow || F == fdim) return;
#endif
        const double allowed = F == sqrt || (F >= floor && F <= nearbyint) || F >= fmod ? 0 : 4;
        for (const worst_case worst : {worst_error<float, F>(100003), worst_error<double, F>(100003)})
        {
            INFO(std::string(name) << " of " << worst.x << " and " << worst.y);
            CHECK(worst.units <= allowed);
        }
    });
}

TEST_CASE_TEMPLATE("powers, roots and logarithms are exact where the type can hold them", T, float, double)
{
#if !defined(__MINGW32__)
    CHECK(inexact_results<T>() == "");
#endif
    const auto powers = xt::pow(holding<int>({5}, {3, 27, -9, 2, 10}), holding<T>({5}, {1, 2, 3, 11, 2}));
    CHECK(text_of(weft::eval(xt::cast<int>(powers))) == "[5] 3 729 -729 2048 100");
}

#if !defined(__MINGW32__)  // whose own library raises them
TEST_CASE("finite arguments with finite results raise no serious exception")
{
    for_each_math_function([]<weft::kernel::math_function F>(const char* name) {
        INFO(std::string(name));
        CHECK((spurious_exceptions<float, F>() | spurious_exceptions<double, F>()) == 0);
    });
}
#endif

TEST_CASE_TEMPLATE("conversions between finite numbers and 16-bit floats raise no serious exception", Half,
                   weft::float16, weft::bfloat16)
{
    std::vector<double> given = finite_values<double>();
    std::erase_if(given, [](double value) { return std::abs(value) > std::numeric_limits<Half>::max(); });
    const auto doubles = writable_with<double>({std::ssize(given)});
    const auto singles = writable_with<float>(doubles.extents());
    const auto halves = writable_with<Half>(doubles.extents());
    for (std::size_t i = 0; i < given.size(); ++i) doubles(i) = given[i];
    CHECK(exceptions_of([&] {
              weft::assign(halves, doubles);
              weft::assign(singles, halves);
              weft::assign(halves, singles);
          })
          == 0);
}

namespace
{
/// The greatest relative difference between `formula` fused, and computed by xtensor for each element.
template <class T, class Formula>
double fused_against_plain(const placed& a, const placed& b, const placed& out, const Formula& formula)
{
    const xt::xarray<float> first = readable<float>(a);
    const xt::xarray<float> second = readable<float>(b);
    const auto plain = formula(first, second);
    const auto result = writable<T>(out);
    weft::assign(result, formula(readable<float>(a), readable<float>(b)));
    double worst = 0;
    for_each_index(out.shape, [&](const dims& at) {
        const auto want = static_cast<double>(plain.element(at.begin(), at.end()));
        const double off =
            std::abs(static_cast<double>(result.element(at.begin(), at.end())) - want) / (1 + std::abs(want));
        if (!(off <= worst) && !std::isnan(worst)) worst = off;
    });
    return worst;
}
}  // namespace

TEST_CASE("functions nest, broadcast and mix with arithmetic in any layout")
{
    const driver formulas = [](trial& t) {
        const element& type = element_of<float>;
        const dims shape = t.shape(t.rank(0, 3), type);
        const placed a = t.input("a", type, shape, content::fractions);
        const placed b = t.input("b", type, narrowed(t, shape), content::fractions);
        const auto check = [&]<class T>(T /*type*/, const auto& formula) {
            const placed out = t.destination(element_of<T>, shape);
            t.check_that(fused_against_plain<T>(a, b, out, formula) < 1e-5, "the fused values are off");
        };
        switch (t.option("formula", {0, 1, 2, 3}))
        {
        case 0: return check(0.0F, [](const auto& x, const auto& y) { return xt::hypot(x, y); });
        case 1: return check(0.0F, [](const auto& x, const auto& y) { return y / (1.0F + xt::exp(-x)); });
        case 2:
            return check(0.0F,
                         [](const auto& x, const auto& y) { return xt::sqrt(xt::exp(xt::tanh(x)) + xt::cos(y) * x); });
        default:
            return check(0.0, [](const auto& x, const auto& y) { return xt::pow(x + 1.0F, 3) - xt::floor(y * 8.0F); });
        }
    };
    run_trials(formulas, {.bytes = 16384}, 400);
}

TEST_CASE_TEMPLATE("the channels of one image may be operands together, in any order and more than once", T, float,
                   double)
{
    for (const i64 channels : {2, 3, 5})
        for (const i64 length : {7, 67, 3001})
        {
            const auto image = writable_with<T>({2, length + 1, channels});
            weft::assign(image, counting(image.extents()));
            const auto pixels = weft::slice_axis(image, 1, 0, length);
            const auto [first, second, last] =
                std::array{weft::select(pixels, 2, 0), weft::select(pixels, 2, 1), weft::select(pixels, 2, -1)};
            const auto out = writable_with<T>({2, length});
            weft::assign(out, xt::sqrt(xt::square(first - second)) + T{2} * last + second - first);
            for (i64 row = 0; row < 2; ++row)
                for (i64 i = 0; i < length; ++i) REQUIRE(out(row, i) == 2 + 2 * last(row, i));
        }
}

TEST_CASE("a function may write over its own argument")
{
    const auto x = writable_counting({1000});
    weft::assign(x, x * x);
    weft::assign(x, xt::sqrt(x));
    CHECK((x == counting({1000})));
}

TEST_CASE("16-bit floats go through float, and integers through double")
{
    CHECK(text_of(weft::eval(xt::sqrt(holding<weft::float16>({2}, {4, 2.25F})))) == "[2] 2 1.5");
    CHECK(text_of(weft::eval(xt::exp2(holding<int>({2}, {-1, 3})))) == "[2] 0.5 8");
}

namespace
{
/// `formula` of 16-bit floats is `formula` of the same numbers as floats, with a weft view and without.
template <class Half, class Formula>
void check_as_floats(const Formula& formula)
{
    const xt::xarray<float> singles{-0.375F, 0.0F, 0.75F, 3.0F, 300.0F};
    const xt::xarray<Half> halves = singles;
    const auto want = formula(singles);
    const auto plain = formula(halves);
    const xt::xarray<double> fused = formula(weft::as_view(halves));
    for (std::size_t i = 0; i < singles.size(); ++i)
    {
        CHECK(static_cast<double>(plain(i)) == static_cast<double>(want(i)));
        CHECK(fused(i) == doctest::Approx(static_cast<double>(want(i))));
    }
}
}  // namespace

TEST_CASE("xtensor's element-wise functions take 16-bit floats, alone and with other numbers")
{
    check_as_floats<weft::bfloat16>([](const auto& x) { return xt::sign(x) + xt::deg2rad(x) + xt::rad2deg(x); });
    check_as_floats<weft::float16>([](const auto& x) { return xt::pow<5>(x); });
    check_as_floats<weft::float16>([](const auto& x) {
        return xt::pow(x, 2) + xt::hypot(x, 2.0) + xt::atan2(1, x) + xt::fmod(x, 2) + xt::remainder(x, 7.0)
               + xt::fmax(x, 0) + xt::fmin(1.0, x) + xt::fdim(x, 1) + xt::fma(x, 2, 1.0);
    });
    check_as_floats<weft::bfloat16>([](const auto& x) {
        return xt::where(x, x, 9) + xt::maximum(x, weft::float16(1)) + xt::minimum(x, true) + xt::clip(x, 0, 2.5);
    });
    const auto x = holding<weft::float16>({2}, {-3, 2});
    CHECK(text_of(weft::eval(xt::pow(weft::lazy(x), 2) * xt::sign(weft::lazy(x)))) == "[2] -9 4");
}

TEST_CASE("an expression may have more functions than have buffers")
{
    const auto x = counting({300});
    const auto one = xt::sqrt(x * x);
    const auto five = one + one + one + one + one;
    const auto twenty = five + five + five + five;
    const auto out = writable_with<float>({300});
    const auto call = [&] { weft::assign(out, twenty); };
    if (can_measure_stack) CHECK(stack_used_by(call) <= 32 << 10);
    else call();
    CHECK((out(0) == 20 && out(299) == 6000));
}

TEST_SUITE_END();
}  // namespace support
