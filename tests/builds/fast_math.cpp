// Built with -ffast-math or some of its parts, finite results are still right. They are judged by the C library, called
// through pointers that the compiler cannot see into, and compared as integers.
#include <cstdio>

#include <weft/core/half.hpp>

#include "support/math_sweeps.hpp"

namespace
{
using support::bits_type;
using weft::kernel::math_function;

int failures = 0;

/// Under -ffast-math the processor takes subnormal numbers for 0, and the compiler assumes that all are finite.
template <class T>
bool is_normal_or_zero(T value)
{
    using limits = std::numeric_limits<T>;
    const volatile bits_type<T> twice = std::bit_cast<bits_type<T>>(value) << 1;
    const bits_type<T> size = twice >> 1;
    return size == 0
           || (size >= std::bit_cast<bits_type<T>>(limits::min())
               && size <= std::bit_cast<bits_type<T>>(limits::max()));
}

/// A number's place among all of its type. Both zeros have the same.
template <class T>
std::uint64_t place_of(T value)
{
    const auto bits = std::bit_cast<bits_type<T>>(value);
    const std::uint64_t size = static_cast<bits_type<T>>(bits << 1) >> 1;
    return (std::uint64_t{1} << 63) + (size == bits ? size : 0 - size);
}

/// Any bits at all, moderate numbers, and quarters.
template <class T>
std::vector<T> arguments(std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::vector<T> values;
    while (values.size() < 60001)
    {
        const std::uint64_t noise = random();
        const auto whole = static_cast<T>(static_cast<std::int64_t>(random()));
        const T choices[] = {std::bit_cast<T>(static_cast<bits_type<T>>(random())),
                             std::ldexp(whole, static_cast<int>(noise % 13) - 65),
                             std::ldexp(whole, static_cast<int>(noise % 97) - 100),
                             static_cast<T>(static_cast<int>(noise % 801) - 400) / 4};
        if (const T value = choices[noise >> 62]; is_normal_or_zero(value)) values.push_back(value);
    }
    return values;
}

template <math_function F, class T, class... Second>
void check(const char* name, T (*library)(T, Second...))
{
    using enum math_function;
    const std::uint64_t allowed = F == sqrt || (F >= floor && F <= nearbyint) || F >= fmod ? 0 : 4;
    static const std::vector<T> x = arguments<T>(1);
    static const std::vector<T> y = arguments<T>(2);
    std::vector<T> got(x.size());
    support::run_math<F>(got.data(), x.data(), y.data(), x.size());

    std::fenv_t flushing;
    std::fegetenv(&flushing);
    std::fesetenv(FE_DFL_ENV);
    T (*const volatile reference)(T, Second...) = library;
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        const T want = reference(x[i], static_cast<Second>(y[i])...);
        if (!is_normal_or_zero(want) || place_of(got[i]) - place_of(want) + allowed <= 2 * allowed) continue;
        std::printf("%s of %a and %a, in %zu bytes, is %a and not %a\n", name, double{x[i]}, double{y[i]}, sizeof(T),
                    double{got[i]}, double{want});
        ++failures;
        break;
    }
    std::fesetenv(&flushing);
}

/// Each 16-bit float comes back from a float, and doubles just beside a tie go to their own side of it.
template <class Half>
void check_conversions()
{
    using limits = std::numeric_limits<Half>;
    const unsigned first = std::is_same_v<Half, weft::float16> ? 0 : limits::min().bits();
    int wrong = 0;
    for (unsigned bits = first; bits < limits::max().bits(); ++bits)
    {
        const volatile float low = Half::from_bits(static_cast<std::uint16_t>(bits));
        const volatile float high = Half::from_bits(static_cast<std::uint16_t>(bits + 1));
        const volatile double sum = double{low} + double{high};
        const auto tie = std::bit_cast<std::uint64_t>(sum / 2);
        const auto narrowed = [](std::uint64_t pattern) { return Half(std::bit_cast<double>(pattern)).bits(); };
        wrong += Half(float{low}).bits() != bits || narrowed(tie - 1) != bits || narrowed(tie + 1) != bits + 1
                 || narrowed(tie) != bits + bits % 2;
    }
    if (wrong != 0) std::printf("%d conversions of 16-bit floats are wrong\n", wrong);
    failures += wrong;
}
}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CHECK_FUNCTION(name)                                                                                           \
    check<math_function::name, float>(#name, ::name##f);                                                               \
    check<math_function::name>(#name, static_cast<doubles_of<math_function::name>*>(::name))
// NOLINTEND(bugprone-macro-parentheses)

template <math_function F>
using doubles_of = std::conditional_t<(F < math_function::pow), double(double), double(double, double)>;

int main()
{
    CHECK_FUNCTION(sqrt);
    CHECK_FUNCTION(cbrt);
    CHECK_FUNCTION(exp);
    CHECK_FUNCTION(exp2);
    CHECK_FUNCTION(expm1);
    CHECK_FUNCTION(log);
    CHECK_FUNCTION(log2);
    CHECK_FUNCTION(log10);
    CHECK_FUNCTION(log1p);
    CHECK_FUNCTION(sin);
    CHECK_FUNCTION(cos);
    CHECK_FUNCTION(tan);
    CHECK_FUNCTION(asin);
    CHECK_FUNCTION(acos);
    CHECK_FUNCTION(atan);
    CHECK_FUNCTION(sinh);
    CHECK_FUNCTION(cosh);
    CHECK_FUNCTION(tanh);
    CHECK_FUNCTION(asinh);
    CHECK_FUNCTION(acosh);
    CHECK_FUNCTION(atanh);
    CHECK_FUNCTION(erf);
    CHECK_FUNCTION(erfc);
    CHECK_FUNCTION(lgamma);
    CHECK_FUNCTION(floor);
    CHECK_FUNCTION(ceil);
    CHECK_FUNCTION(trunc);
    CHECK_FUNCTION(round);
    CHECK_FUNCTION(nearbyint);
    CHECK_FUNCTION(pow);
    CHECK_FUNCTION(hypot);
    CHECK_FUNCTION(atan2);
    CHECK_FUNCTION(fmod);
    CHECK_FUNCTION(remainder);
    CHECK_FUNCTION(fmax);
    CHECK_FUNCTION(fmin);
    CHECK_FUNCTION(fdim);
    static_assert(weft::kernel::math_function_count == 37, "check the new function too");

    check_conversions<weft::float16>();
    check_conversions<weft::bfloat16>();

    const std::string inexact = support::inexact_results<float>() + support::inexact_results<double>();
    std::printf("%d failures. %s\n", failures, inexact.c_str());
    return failures == 0 && inexact.empty() ? 0 : 1;
}
