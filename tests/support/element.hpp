// An element type as a run-time value, so that references and plumbing are compiled once for all types.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>
#include <type_traits>

#include <weft/core/dtype.hpp>

namespace support
{
__extension__ using wide = __int128;
using number = std::complex<double>;

/// An element whose size no vector lane has.
template <class Channel>
struct triple
{
    Channel red, green, blue;

    friend triple operator+(triple a, triple b)
    {
        return {static_cast<Channel>(a.red + b.red), static_cast<Channel>(a.green + b.green),
                static_cast<Channel>(a.blue + b.blue)};
    }
};

using rgb = triple<std::uint8_t>;
using rgb16 = triple<std::uint16_t>;
using rgb32 = triple<std::uint32_t>;

enum class combiner : std::uint8_t
{
    replace,
    add,
    multiply,
    min,
    max,
    update_minus_old  // stands for a user's functor, and shows both the order of updates and that of the arguments
};

struct element
{
    std::string_view name;
    std::size_t width = 0;
    std::size_t alignment = 0;
    bool is_integer = false;
    bool is_signed = false;
    bool is_complex = false;
    double epsilon = 0;

    number (*load)(const std::byte*) = nullptr;
    void (*store)(std::byte*, number) = nullptr;       ///< integers wrap
    wide (*load_integer)(const std::byte*) = nullptr;  ///< exact where `load` is not
    void (*store_extreme)(std::byte*, std::size_t which) = nullptr;
    void (*combine)(combiner, std::byte* old, const std::byte* update) = nullptr;
};

/// Arguments of `element::store_extreme`. Integers have the nearest thing to each.
enum extreme : std::uint8_t
{
    least,
    greatest,
    lowest_finite,
    greatest_finite,
    negative_zero,
    smallest_positive,
    not_a_number,
    negative_not_a_number,
    extreme_count
};

template <class T>
struct element_functions
{
    static constexpr bool is_complex = std::is_same_v<T, std::complex<float>> || std::is_same_v<T, number>;
    using limits = std::numeric_limits<T>;

    static T get(const std::byte* place)
    {
        T value{};
        std::memcpy(static_cast<void*>(&value), place, sizeof(T));
        return value;
    }

    static void set(std::byte* place, T value) { std::memcpy(place, &value, sizeof(T)); }

    static number load(const std::byte* place)
    {
        if constexpr (is_complex) return number(get(place));
        else return static_cast<double>(get(place));
    }

    static void store(std::byte* place, number value)
    {
        if constexpr (is_complex) set(place, T(value));
        else if constexpr (std::is_integral_v<T>) set(place, static_cast<T>(static_cast<std::int64_t>(value.real())));
        else set(place, static_cast<T>(value.real()));
    }

    static wide load_integer(const std::byte* place) { return get(place); }

    static void store_extreme(std::byte* place, std::size_t which)
    {
        const std::array<T, extreme_count> values{limits::has_infinity ? static_cast<T>(-limits::infinity())
                                                                       : limits::lowest(),
                                                  limits::has_infinity ? limits::infinity() : limits::max(),
                                                  limits::lowest(),
                                                  limits::max(),
                                                  static_cast<T>(-0.0),
                                                  limits::has_infinity ? limits::denorm_min() : T{1},
                                                  limits::quiet_NaN(),
                                                  static_cast<T>(-limits::quiet_NaN())};
        set(place, values.at(which));
    }

    static T arithmetic(combiner how, T old, T update)
    {
        const auto apply = [how](auto a, auto b) {
            if (how == combiner::add) return static_cast<T>(a + b);
            return how == combiner::multiply ? static_cast<T>(a * b) : static_cast<T>(b - a);
        };
        if constexpr (std::is_integral_v<T>)
            return apply(static_cast<std::uint64_t>(wide{old}), static_cast<std::uint64_t>(wide{update}));
        else return apply(old, update);
    }

    static void combine(combiner how, std::byte* place, const std::byte* update)
    {
        if (how != combiner::min && how != combiner::max) set(place, arithmetic(how, get(place), get(update)));
        else if constexpr (!is_complex)
        {
            const bool better = how == combiner::min ? get(update) < get(place) : get(place) < get(update);
            if (better || std::isnan(load(update).real())) set(place, get(update));
        }
    }

    static constexpr element describe()
    {
        element type{.name = "rgb", .width = sizeof(T), .alignment = alignof(T)};
        if constexpr (requires { &T::red; })
            type.combine = [](combiner, std::byte* old, const std::byte* update) { set(old, get(old) + get(update)); };
        else
        {
            type.name = weft::to_string(weft::dtype_of<T>);
            type.is_integer = std::is_integral_v<T>;
            type.is_signed = !std::is_unsigned_v<T>;
            type.is_complex = is_complex;
            type.load = load;
            type.store = store;
            type.combine = combine;
            if constexpr (std::is_integral_v<T>) type.load_integer = load_integer;
            if constexpr (is_complex) type.epsilon = std::numeric_limits<typename T::value_type>::epsilon();
            else
            {
                type.epsilon = static_cast<double>(limits::epsilon());
                type.store_extreme = store_extreme;
            }
        }
        return type;
    }
};

template <class T>
inline constexpr element element_of = element_functions<T>::describe();
}  // namespace support
