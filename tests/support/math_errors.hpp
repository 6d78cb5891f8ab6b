// How far a maths kernel strays from the standard library, over the whole range of its arguments.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <weft/kernel/math.hpp>
#include <weft/kernel/math/standard.hpp>

namespace support
{
/// Calls `visit.operator()<F>(name)` for every function.
template <class Visit>
void for_each_math_function(const Visit& visit)
{
    static constexpr const char* names[] = {
        "sqrt",  "cbrt",  "exp",  "exp2",      "expm1", "log",  "log2",  "log10", "log1p",     "sin",
        "cos",   "tan",   "asin", "acos",      "atan",  "sinh", "cosh",  "tanh",  "asinh",     "acosh",
        "atanh", "erf",   "erfc", "lgamma",    "floor", "ceil", "trunc", "round", "nearbyint", "pow",
        "hypot", "atan2", "fmod", "remainder", "fmax",  "fmin", "fdim"};
    static_assert(std::size(names) == weft::kernel::math_function_count);
    [&]<std::size_t... F>(std::index_sequence<F...>) {
        (visit.template operator()<static_cast<weft::kernel::math_function>(F)>(names[F]), ...);
    }(std::make_index_sequence<std::size(names)>{});
}

/// In units in the last place. A wrong NaN, infinity or sign is infinitely far off.
template <class T>
double error_of(T got, T want)
{
    constexpr double wrong = std::numeric_limits<T>::infinity();
    if (std::isnan(got) || std::isnan(want)) return std::isnan(got) && std::isnan(want) ? 0 : wrong;
    if (std::signbit(got) != std::signbit(want) || std::isinf(got) != std::isinf(want)) return wrong;
    using bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    return std::abs(static_cast<double>(std::bit_cast<bits>(got) - std::bit_cast<bits>(want)));
}

struct worst_case
{
    double units = 0;
    double x = 0;
    double y = 0;
};

template <class T>
std::vector<T> special_values()
{
    using limits = std::numeric_limits<T>;
    std::vector<T> values;
    for (const T size :
         {T{0}, limits::denorm_min(), limits::min(), T{0.5}, std::nextafter(T{0.5}, T{0}), T{1}, T{1.5}, T{2}, T{2.5},
          T{3}, 1 / limits::epsilon() + 1, limits::max(), limits::infinity(), limits::quiet_NaN()})
        values.insert(values.end(), {size, -size});
    return values;
}

/// Tries every pair of special values, and then one argument for every `step`-th float. Doubles take turns to be that
/// float with random bits after it, any bits at all, a moderate number, and one next to a multiple of pi / 2.
template <class T, weft::kernel::math_function F>
worst_case worst_error(std::uint64_t step)
{
    // Between +0 and -0, the standard leaves these two the choice.
    constexpr bool zeros_tie = F == weft::kernel::math_function::fmax || F == weft::kernel::math_function::fmin;
    worst_case worst;
    std::vector<T> x;
    std::vector<T> y;
    const auto check = [&] {
        std::vector<T> got(x.size());
        // NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
        weft::kernel::apply_math<T, F>(reinterpret_cast<std::byte*>(got.data()),
                                       reinterpret_cast<const std::byte*>(x.data()),
                                       reinterpret_cast<const std::byte*>(y.data()), std::ssize(x), 0);
        for (std::size_t i = 0; i < x.size(); ++i)
        {
            const T want = weft::kernel::standard<F>(x[i], y[i]);
            const double units = zeros_tie && got[i] == want ? 0 : error_of(got[i], want);
            if (units > worst.units) worst = {units, x[i], y[i]};
        }
        x.clear();
        y.clear();
    };
    for (const T first : special_values<T>())
        for (const T second : special_values<T>())
        {
            x.push_back(first);
            y.push_back(second);
        }

    std::mt19937_64 random;
    for (std::uint64_t bits = 0, turn = 0; bits >> 32 == 0; bits += step, ++turn)
    {
        const std::uint64_t noise = random();
        const double fraction = static_cast<double>(static_cast<std::int64_t>(noise)) * 0x1p-63;
        const auto rough = static_cast<T>(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        if constexpr (sizeof(T) == 4) x.push_back(rough);
        else if (turn % 4 == 0) x.push_back(rough * (1 + fraction * 0x1p-24));
        else if (turn % 4 == 1) x.push_back(std::bit_cast<double>(noise));
        else if (turn % 4 == 2) x.push_back(std::ldexp(fraction, static_cast<int>(noise % 11)));
        else
            x.push_back(static_cast<double>(noise % 2048) * 0x1.921fb54442d18p0
                        + std::ldexp(fraction, -static_cast<int>(noise % 61)));
        if (std::isnan(x.back())) x.back() = std::numeric_limits<T>::quiet_NaN();
        const auto other = static_cast<T>(std::ldexp(fraction, static_cast<int>(noise % 13) - 3));
        y.push_back(turn % 3 == 0 ? other : turn % 3 == 1 ? std::trunc(other) : other * x.back());
        if (x.size() >= 1001) check();
    }
    check();
    return worst;
}
}  // namespace support
