// The ways in which a scatter can combine an element with its update. Any other `T(T, T)` callable will do as well.
#pragma once

#include <type_traits>

#include "weft/core/dtype.hpp"

namespace weft
{
namespace detail
{
/// Integers are computed as unsigned, where overflow wraps.
template <class T>
constexpr auto wrapping(T value) noexcept
{
    if constexpr (std::is_integral_v<T>) return static_cast<std::make_unsigned_t<decltype(value + 0U)>>(value);
    else return value;
}

struct replacer
{
    template <class T>
    constexpr T operator()(T /*old*/, T update) const noexcept
    {
        return update;
    }
};

struct adder
{
    template <class T>
    constexpr T operator()(T old, T update) const noexcept
    {
        return static_cast<T>(wrapping(old) + wrapping(update));
    }
};

struct multiplier
{
    template <class T>
    constexpr T operator()(T old, T update) const noexcept
    {
        if constexpr (std::is_same_v<T, bool>) return old && update;
        else return static_cast<T>(wrapping(old) * wrapping(update));
    }
};

template <bool Greater>
struct chooser
{
    template <class T>
    constexpr T operator()(T old, T update) const noexcept
    {
        static_assert(!complex<T>,
                      "weft: complex numbers have no order, so combine::min and combine::max cannot take them");
        if constexpr (complex<T>) return old;
        else
        {
            const T better = (Greater ? update > old : update < old) ? update : old;
            return update != update ? update : better;  // only NaN differs from itself
        }
    }
};

/// These have no side effects, so a kernel may call them more than once for an update.
template <class F>
inline constexpr bool is_own_combiner = std::is_same_v<F, adder> || std::is_same_v<F, multiplier>
                                        || std::is_same_v<F, chooser<false>> || std::is_same_v<F, chooser<true>>;
}  // namespace detail

namespace combine
{
inline constexpr detail::replacer replace{};     ///< the last update wins
inline constexpr detail::adder add{};            ///< integers wrap
inline constexpr detail::multiplier multiply{};  ///< integers wrap
inline constexpr detail::chooser<false> min{};   ///< NaN propagates
inline constexpr detail::chooser<true> max{};    ///< NaN propagates
}  // namespace combine
}  // namespace weft
