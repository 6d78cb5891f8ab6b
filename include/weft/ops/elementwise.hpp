// weft's own element-wise functions. Each returns an xtensor expression that weft evaluates, so they fuse.
#pragma once

#include <utility>

#include "weft/expr/as_view.hpp"
#include "weft/expr/assign.hpp"

namespace weft::detail
{
/// Integers become doubles, and 16-bit floats become floats.
template <class T>
using activation_type = std::conditional_t<half<T> || std::same_as<T, float>, float, double>;

template <kernel::activation F>
struct activation_of
{
    using evaluated_by_weft = void;

    /// For one element, as xtensor asks. Whole expressions go to the kernel a strip at a time.
    template <class T, class Isa = this_isa>
    activation_type<T> operator()(const T& x) const noexcept
    {
        auto value = static_cast<activation_type<T>>(x);
        auto* const place = reinterpret_cast<std::byte*>(&value);
        kernel::apply_activation<activation_type<T>, F>(place, place, place, 1, 0);
        return value;
    }
};

template <class A, class B>
struct extreme_type
    : std::conditional<std::same_as<A, B>, A,
                       std::common_type_t<std::conditional_t<half<A>, float, A>, std::conditional_t<half<B>, float, B>>>
{
};

/// C++ would make a negative number unsigned.
template <std::integral A, std::integral B>
    requires(std::is_signed_v<A> != std::is_signed_v<B> && std::is_unsigned_v<std::common_type_t<A, B>>)
struct extreme_type<A, B> : std::conditional<sizeof(std::common_type_t<A, B>) < 8, std::int64_t, double>
{
};

template <bool Greatest>
struct extreme_of
{
    using evaluated_by_weft = void;

    template <class A, class B, class Isa = this_isa>
    WEFT_INLINE constexpr auto operator()(const A& first, const B& second) const noexcept
    {
        static_assert(real<A> && real<B>, "weft: maximum and minimum need real numbers other than long double");
        using T = extreme_type<A, B>::type;
        const auto a = static_cast<T>(first);
        const auto b = static_cast<T>(second);
        const T chosen = (Greatest ? b < a : a < b) ? a : b;  // which is `b` if either is NaN
        if constexpr (std::integral<T>) return chosen;
        else return a != a ? a : chosen;
    }
};

/// Of a whole number.
template <class T>
struct saturated_as
{
    using evaluated_by_weft = void;

    template <class From, class Isa = this_isa>
    WEFT_INLINE T operator()(const From& value) const noexcept
    {
        using limits = std::numeric_limits<T>;
        if constexpr (!std::integral<From>) return detail::converted<T>(value);
        else
        {
            // Those bounds of T that From can pass, it can also hold.
            using own = std::numeric_limits<From>;
            From kept = value;
            if constexpr (own::digits > limits::digits)
                kept = kept > static_cast<From>((limits::max)()) ? static_cast<From>((limits::max)()) : kept;
            if constexpr (own::is_signed && (!limits::is_signed || own::digits > limits::digits))
                kept = kept < static_cast<From>((limits::min)()) ? static_cast<From>((limits::min)()) : kept;
            return static_cast<T>(kept);
        }
    }
};

inline namespace WEFT_ISA
{
template <kernel::activation F>
struct math_kernel<activation_of<F>>
{
    static constexpr auto function = F;
};

template <kernel::activation F, class X>
auto activated(X&& x)
{
    static_assert(real<element_of<X>>, "weft: the activations need real numbers other than long double");
    return xt::detail::make_xfunction<activation_of<F>>(std::forward<X>(x));
}

/// A tensor as it was given, or a copy of a number, to which xtensor would keep a reference.
template <class X>
std::conditional_t<tensor<X>, X&&, std::remove_cvref_t<X>> held_operand(std::remove_reference_t<X>& x)
{
    return static_cast<X&&>(x);
}
}  // namespace WEFT_ISA
}  // namespace weft::detail

namespace weft::inline WEFT_ISA
{
/// `1 / (1 + exp(-x))`.
template <tensor X>
[[nodiscard]] auto sigmoid(X&& x)
{
    return detail::activated<kernel::activation::sigmoid>(std::forward<X>(x));
}

/// `x * sigmoid(x)`.
///
///     weft::assign(out, weft::silu(gate) * up);
template <tensor X>
[[nodiscard]] auto silu(X&& x)
{
    return detail::activated<kernel::activation::silu>(std::forward<X>(x));
}

/// `x` times the normal distribution function of `x`.
template <tensor X>
[[nodiscard]] auto gelu(X&& x)
{
    return detail::activated<kernel::activation::gelu>(std::forward<X>(x));
}

/// The approximation of `gelu` by `tanh`.
template <tensor X>
[[nodiscard]] auto gelu_tanh(X&& x)
{
    return detail::activated<kernel::activation::gelu_tanh>(std::forward<X>(x));
}

/// The greater of each pair, or NaN if either is. One may be a single number.
///
///     weft::maximum(x, 0.0F)   // ReLU
template <class A, class B, class... None>
    requires((tensor<A> || tensor<B>)
             && sizeof...(None) == 0)  // with a pack, it yields to xt::maximum in a call that finds both
[[nodiscard]] auto maximum(A&& a, B&& b, None... /*nothing*/)
{
    return xt::detail::make_xfunction<detail::extreme_of<true>>(detail::held_operand<A>(a), detail::held_operand<B>(b));
}

/// The lesser of each pair, or NaN if either is.
template <class A, class B, class... None>
    requires((tensor<A> || tensor<B>)
             && sizeof...(None) == 0)  // with a pack, it yields to xt::minimum in a call that finds both
[[nodiscard]] auto minimum(A&& a, B&& b, None... /*nothing*/)
{
    return xt::detail::make_xfunction<detail::extreme_of<false>>(detail::held_operand<A>(a),
                                                                 detail::held_operand<B>(b));
}

/// `x` rounded to whole numbers, with halves going to even, and clamped to the range of `T`. NaN gives 0.
///
///     weft::saturate_cast<std::uint8_t>(image * 255.0F)
template <class T, tensor X>
[[nodiscard]] auto saturate_cast(X&& x)
{
    static_assert(std::integral<T> && !std::same_as<T, bool> && detail::real<detail::element_of<X>>,
                  "weft: saturate_cast takes real numbers other than long double to an integer type");
    if constexpr (std::integral<detail::element_of<X>>)
        return xt::detail::make_xfunction<detail::saturated_as<T>>(std::forward<X>(x));
    else return xt::detail::make_xfunction<detail::saturated_as<T>>(xt::nearbyint(std::forward<X>(x)));
}
}  // namespace weft::inline WEFT_ISA
