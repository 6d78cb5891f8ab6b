// What xtensor's element-wise functions need in order to take the 16-bit floats.
#pragma once

#include <xtensor/core/xmath.hpp>

#include "weft/core/half.hpp"
#include "weft/core/isa.hpp"

namespace weft::detail
{
/// `Functor`, with its 16-bit arguments converted to float.
template <class Functor>
struct through_float
{
    Functor functor;

    through_float() = default;
    explicit through_float(Functor given) : functor(std::move(given)) {}

    template <class... Values>
    WEFT_INLINE constexpr auto operator()(const Values&... values) const
    {
        return functor(static_cast<std::conditional_t<half<Values>, float, Values>>(values)...);
    }
};

/// xt::where, for a condition that is a number.
struct where_not_zero
{
    template <class Condition, class First, class Second>
    WEFT_INLINE constexpr auto operator()(const Condition& condition, const First& first, const Second& second) const
    {
        return xtl::select(static_cast<bool>(condition), first, second);
    }
};

template <class... Operands>
concept has_half_operand = (half<xt::xvalue_type_t<std::decay_t<Operands>>> || ...);

/// `?:` cannot decide between a 16-bit float and another number, since each converts to the other.
template <class... Operands>
concept mixes_half =
    has_half_operand<Operands...> && !half<std::common_type_t<xt::xvalue_type_t<std::decay_t<Operands>>...>>;
}  // namespace weft::detail

// These functors take only built-in types, or have overloads that are ambiguous for a 16-bit float and another number.
#define WEFT_THROUGH_FLOAT(name, condition)                                                                            \
    template <class... Operands>                                                                                       \
        requires weft::detail::condition<Operands...>                                                                  \
    struct xt::detail::xfunction_type<xt::math::name, Operands...>                                                     \
        : xfunction_type<weft::detail::through_float<xt::math::name>, Operands...>                                     \
    {                                                                                                                  \
    };
WEFT_THROUGH_FLOAT(sign_fun, has_half_operand)
WEFT_THROUGH_FLOAT(deg2rad, has_half_operand)
WEFT_THROUGH_FLOAT(rad2deg, has_half_operand)
WEFT_THROUGH_FLOAT(pow_fun, has_half_operand)
WEFT_THROUGH_FLOAT(hypot_fun, has_half_operand)
WEFT_THROUGH_FLOAT(atan2_fun, has_half_operand)
WEFT_THROUGH_FLOAT(fmod_fun, has_half_operand)
WEFT_THROUGH_FLOAT(remainder_fun, has_half_operand)
WEFT_THROUGH_FLOAT(fmax_fun, has_half_operand)
WEFT_THROUGH_FLOAT(fmin_fun, has_half_operand)
WEFT_THROUGH_FLOAT(fdim_fun, has_half_operand)
WEFT_THROUGH_FLOAT(fma_fun, has_half_operand)
WEFT_THROUGH_FLOAT(minimum<void>, mixes_half)
WEFT_THROUGH_FLOAT(maximum<void>, mixes_half)
WEFT_THROUGH_FLOAT(clamp_fun, mixes_half)
#undef WEFT_THROUGH_FLOAT

/// `xt::pow<N>` would round its partial products to 16 bits.
template <std::size_t N, class Operand>
    requires weft::detail::has_half_operand<Operand>
struct xt::detail::xfunction_type<xt::detail::lambda_adapt<xt::detail::pow_impl<N>>, Operand>
    : xfunction_type<weft::detail::through_float<lambda_adapt<pow_impl<N>>>, Operand>
{
};

template <class Condition, class... Choices>
    requires weft::detail::has_half_operand<Condition, Choices...>
             && std::is_convertible_v<xt::xvalue_type_t<std::decay_t<Condition>>, float>
struct xt::detail::xfunction_type<xt::detail::conditional_ternary, Condition, Choices...>
    : xfunction_type<
          std::conditional_t<weft::detail::mixes_half<Choices...>,
                             weft::detail::through_float<weft::detail::where_not_zero>, weft::detail::where_not_zero>,
          Condition, Choices...>
{
};

/// For xt::isnan, xt::isinf, xt::isfinite, and what is built on them.
template <weft::detail::half Half>
struct xtl::is_arithmetic<Half> : std::true_type
{
};

// Those functors choose with xtl::select, which takes only built-in types. xt::amax<float> and its kin give it a 16-bit
// float and their own type.
template <class First, class Second>
    requires weft::detail::half<First> || weft::detail::half<Second>
struct xtl::all_scalar<bool, First, Second> : std::true_type
{
};
#define WEFT_SELECT(First, Second)                                                                                     \
    template <>                                                                                                        \
    inline std::common_type_t<First, Second> xtl::select(const bool& cond, const First& v1, const Second& v2) noexcept \
    {                                                                                                                  \
        using common = std::common_type_t<First, Second>;                                                              \
        return cond ? static_cast<common>(v1) : static_cast<common>(v2);                                               \
    }
#define WEFT_SELECT_WITH(Number)                                                                                       \
    WEFT_SELECT(weft::float16, Number)                                                                                 \
    WEFT_SELECT(Number, weft::float16)                                                                                 \
    WEFT_SELECT(weft::bfloat16, Number)                                                                                \
    WEFT_SELECT(Number, weft::bfloat16)
WEFT_SELECT_WITH(float)
WEFT_SELECT_WITH(double)
#undef WEFT_SELECT_WITH
#undef WEFT_SELECT
