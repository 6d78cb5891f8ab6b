// Sweeps of the maths kernels for exact results and for floating-point exceptions. The exact values come from integer
// arithmetic, so they hold under any flags.
#pragma once

#include <algorithm>
#include <cfenv>
#include <string>

#include "support/math_errors.hpp"

namespace support
{
template <weft::kernel::math_function F, class T>
void run_math(T* out, const T* x, const T* y, std::size_t count)
{
    // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
    weft::kernel::apply_math<T, F>(reinterpret_cast<std::byte*>(out), reinterpret_cast<const std::byte*>(x),
                                   reinterpret_cast<const std::byte*>(y), static_cast<std::ptrdiff_t>(count), 0);
}

template <class T>
using bits_type = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// Arguments whose result is known exactly.
template <class T, weft::kernel::math_function F>
struct exact_cases
{
    std::vector<T> x;
    std::vector<T> y;
    std::vector<T> want;

    void add(T result, T first, T second = 1)
    {
        want.push_back(result);
        x.push_back(first);
        y.push_back(second);
    }

    /// Describes the first wrong result, if there is one.
    std::string fault(const std::string& name) const
    {
        std::vector<T> got(x.size());
        run_math<F>(got.data(), x.data(), y.data(), x.size());
        for (std::size_t i = 0; i < x.size(); ++i)
            if (got[i] != want[i]) return name + " of " + std::to_string(x[i]) + " and " + std::to_string(y[i]) + ". ";
        return "";
    }
};

/// Empty if every power, root and logarithm of the sweep that `T` can hold is exact.
template <class T>
std::string inexact_results()
{
    using enum weft::kernel::math_function;
    using limits = std::numeric_limits<T>;
    const auto fits = [](std::uint64_t n) { return n >> std::countr_zero(n) >> limits::digits == 0; };
    const auto as = [](auto n) { return static_cast<T>(n); };
    exact_cases<T, pow> powers;
    exact_cases<T, sqrt> square_roots;
    exact_cases<T, cbrt> cube_roots;
    exact_cases<T, log10> decades;
    for (std::uint64_t base = 1; base < std::uint64_t{1} << limits::digits; base += 1 + base / 2048)
    {
        std::uint64_t power = 1;
        for (int n = 0; n < 64 && fits(power); ++n, power *= base)
        {
            powers.add(as(power), as(base), as(n));
            powers.add(n % 2 == 0 ? as(power) : -as(power), -as(base), as(n));
            powers.add(std::ldexp(as(power), -n), as(base) / 2, as(n));
            if (n > 0 && fits(base * base) && base >> 32 == 0) powers.add(as(power), as(base * base), as(n) / 2);
            if (n == 2) square_roots.add(as(base), as(power));
            if (n == 3) cube_roots.add(-as(base), -as(power));
            if (base == 10) decades.add(as(n), as(power));
            if (power > UINT64_MAX / base) break;
        }
    }

    exact_cases<T, exp2> doublings;
    exact_cases<T, log2> octaves;
    for (int n = limits::min_exponent - 1; n < limits::max_exponent; ++n)
    {
        powers.add(std::ldexp(T{1}, n), 2, as(n));
        doublings.add(std::ldexp(T{1}, n), as(n));
        octaves.add(as(n), std::ldexp(T{1}, n));
    }

    // Euclid's formula for right triangles.
    exact_cases<T, hypot> triangles;
    for (std::uint64_t m = 2; 2 * m * m >> limits::digits == 0; m += 1 + m / 64)
        for (std::uint64_t n = 1; n < m; n += 1 + n / 16)
            triangles.add(as(m * m + n * n), as(m * m - n * n), -as(2 * m * n));

    return powers.fault("pow") + square_roots.fault("sqrt") + cube_roots.fault("cbrt") + decades.fault("log10")
           + doublings.fault("exp2") + octaves.fault("log2") + triangles.fault("hypot");
}

/// Finite numbers of both signs: 0, the extremes, a few of every exponent, and many small whole numbers and fractions.
template <class T>
std::vector<T> finite_values()
{
    using limits = std::numeric_limits<T>;
    std::vector<T> values = special_values<T>();
    std::erase_if(values, [](T value) { return !std::isfinite(value); });
    for (int exponent = limits::min_exponent - limits::digits; exponent < limits::max_exponent; ++exponent)
        for (const T fraction : {T{1}, T{-1}, T{1.4375}, T{-1.875}}) values.push_back(std::ldexp(fraction, exponent));
    for (int i = -800; i <= 800; ++i) values.insert(values.end(), {static_cast<T>(i), static_cast<T>(i) / 32});
    return values;
}

inline constexpr int serious_exceptions = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

/// The serious exceptions that `call` raises. If it raises none, it runs again with traps on, where they exist.
template <class Call>
int exceptions_of(const Call& call)
{
    void (*const volatile out_of_line)(const Call&) = [](const Call& given) { given(); };
    std::feclearexcept(FE_ALL_EXCEPT);
    out_of_line(call);
    if (const int raised = std::fetestexcept(serious_exceptions)) return raised;
#if defined(__GLIBC__)
    feenableexcept(serious_exceptions);
    out_of_line(call);
    fedisableexcept(serious_exceptions);
#endif
    return 0;
}

/// The serious exceptions that finite arguments with finite results raise, in order and shuffled, in rows of any
/// length.
template <class T, weft::kernel::math_function F>
int spurious_exceptions()
{
    std::vector<std::pair<T, T>> pairs;
    const auto add = [&](T x, T y) {
        if (std::isfinite(x) && std::isfinite(y) && std::isfinite(weft::kernel::standard<F>(x, y)))
            pairs.emplace_back(x, y);
    };
    std::mt19937_64 random;
    const std::vector<T> values = finite_values<T>();
    for (const T x : values) add(x, values[random() % values.size()]);
    if (F >= weft::kernel::math_function::pow)
        for (const T special : special_values<T>())
            for (const T value : values)
            {
                add(value, special);
                add(special, value);
            }

    int raised = 0;
    for (int turn = 0; turn < 2; ++turn, std::shuffle(pairs.begin(), pairs.end(), random))
    {
        std::vector<T> x;
        std::vector<T> y;
        for (const auto& [first, second] : pairs)
        {
            x.push_back(first);
            y.push_back(second);
        }
        std::vector<T> out(x.size());
        raised |= exceptions_of([&] {
            run_math<F>(out.data(), x.data(), y.data(), x.size());
            for (std::size_t at = 0, length = 1; at + length <= x.size(); at += length, length = length % 35 + 1)
                run_math<F>(out.data(), x.data() + at, y.data() + at, length);
        });
    }
    return raised;
}
}  // namespace support
