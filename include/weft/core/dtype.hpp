// The one step from a run-time tag to an element type, and back.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "weft/core/dtype_tags.hpp"
#include "weft/core/error.hpp"
#include "weft/core/half.hpp"

namespace weft
{
/// Calls `f(std::type_identity<T>{})` for the element type `T` that `type` stands for, and returns its result.
///
///     weft::dispatch(tag, [&]<class T>(std::type_identity<T>) { run(weft::wrap(static_cast<T*>(data), shape)); });
template <class F>
constexpr decltype(auto) dispatch(dtype type, F&& f)
{
    switch (type)
    {
    case dtype::boolean: return f(std::type_identity<bool>{});
    case dtype::int8: return f(std::type_identity<std::int8_t>{});
    case dtype::int16: return f(std::type_identity<std::int16_t>{});
    case dtype::int32: return f(std::type_identity<std::int32_t>{});
    case dtype::int64: return f(std::type_identity<std::int64_t>{});
    case dtype::uint8: return f(std::type_identity<std::uint8_t>{});
    case dtype::uint16: return f(std::type_identity<std::uint16_t>{});
    case dtype::uint32: return f(std::type_identity<std::uint32_t>{});
    case dtype::uint64: return f(std::type_identity<std::uint64_t>{});
    case dtype::float16: return f(std::type_identity<float16>{});
    case dtype::bfloat16: return f(std::type_identity<bfloat16>{});
    case dtype::float32: return f(std::type_identity<float>{});
    case dtype::float64: return f(std::type_identity<double>{});
    case dtype::complex64: return f(std::type_identity<std::complex<float>>{});
    case dtype::complex128: return f(std::type_identity<std::complex<double>>{});
    }
    detail::refuse(error_kind::invalid_argument, "dispatch", "{} is not a dtype", {static_cast<int>(type)});
}

namespace detail
{
template <class T>
concept complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept floating = std::same_as<T, float> || std::same_as<T, double> || half<T>;

template <class T>
concept real = std::integral<T> || floating<T>;

template <class T>
constexpr dtype tag_of() noexcept
{
    static_assert(real<T> || complex<T>, "weft: this type has no dtype");
    if constexpr (std::same_as<T, bool>) return dtype::boolean;
    else if constexpr (std::integral<T>)
    {
        const auto narrowest = static_cast<int>(std::is_signed_v<T> ? dtype::int8 : dtype::uint8);
        return static_cast<dtype>(narrowest + std::countr_zero(sizeof(T)));
    }
    else if constexpr (half<T>) return std::same_as<T, float16> ? dtype::float16 : dtype::bfloat16;
    else if constexpr (floating<T>) return std::same_as<T, float> ? dtype::float32 : dtype::float64;
    else return std::same_as<T, std::complex<float>> ? dtype::complex64 : dtype::complex128;
}
}  // namespace detail

template <class T>
inline constexpr dtype dtype_of = detail::tag_of<std::remove_cv_t<T>>();

/// The bytes in one element.
constexpr std::size_t size_of(dtype type)
{
    return dispatch(type, []<class T>(std::type_identity<T>) { return sizeof(T); });
}

constexpr std::string_view to_string(dtype type) noexcept
{
    constexpr std::string_view names[] = {"bool",     "int8",    "int16",   "int32",     "int64",
                                          "uint8",    "uint16",  "uint32",  "uint64",    "float16",
                                          "bfloat16", "float32", "float64", "complex64", "complex128"};
    return type <= dtype::complex128 ? names[static_cast<std::size_t>(type)] : "unknown";
}
}  // namespace weft
