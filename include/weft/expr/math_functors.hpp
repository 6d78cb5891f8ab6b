// Which of xtensor's functors have a kernel.
#pragma once

#include <xtensor/core/xmath.hpp>

#include "weft/expr/half_hooks.hpp"
#include "weft/kernel/math/functions.hpp"
#include "weft/kernel/simd/clones.hpp"

namespace weft::detail::inline WEFT_ISA
{
template <class Functor>
struct math_kernel
{
};

template <class Functor>
struct math_kernel<through_float<Functor>> : math_kernel<Functor>
{
};

#define WEFT_MATH_KERNEL(functor, name)                                                                                \
    template <>                                                                                                        \
    struct math_kernel<xt::math::functor##_fun>                                                                        \
    {                                                                                                                  \
        static constexpr auto function = kernel::math_function::name;                                                  \
    };
#define WEFT_SAME_NAME(name) WEFT_MATH_KERNEL(name, name)
WEFT_SAME_NAME(sqrt)
WEFT_SAME_NAME(cbrt)
WEFT_SAME_NAME(exp)
WEFT_SAME_NAME(exp2)
WEFT_SAME_NAME(expm1)
WEFT_SAME_NAME(log)
WEFT_SAME_NAME(log2)
WEFT_SAME_NAME(log10)
WEFT_SAME_NAME(log1p)
WEFT_SAME_NAME(sin)
WEFT_SAME_NAME(cos)
WEFT_SAME_NAME(tan)
WEFT_SAME_NAME(asin)
WEFT_SAME_NAME(acos)
WEFT_SAME_NAME(atan)
WEFT_SAME_NAME(sinh)
WEFT_SAME_NAME(cosh)
WEFT_SAME_NAME(tanh)
WEFT_SAME_NAME(asinh)
WEFT_SAME_NAME(acosh)
WEFT_SAME_NAME(atanh)
WEFT_SAME_NAME(erf)
WEFT_SAME_NAME(erfc)
WEFT_SAME_NAME(lgamma)
WEFT_SAME_NAME(floor)
WEFT_SAME_NAME(ceil)
WEFT_SAME_NAME(trunc)
WEFT_SAME_NAME(round)
WEFT_SAME_NAME(pow)
WEFT_SAME_NAME(hypot)
WEFT_SAME_NAME(atan2)
WEFT_SAME_NAME(fmod)
WEFT_SAME_NAME(remainder)
WEFT_SAME_NAME(fmax)
WEFT_SAME_NAME(fmin)
WEFT_SAME_NAME(fdim)

// Where there is an instruction for these, compilers vectorise them within the expression's own loop.
#if !defined(WEFT_SSE4) && !defined(WEFT_NEON) && !defined(WEFT_CLONES)
WEFT_SAME_NAME(nearbyint)
WEFT_MATH_KERNEL(rint, nearbyint)
#endif
#undef WEFT_SAME_NAME
#undef WEFT_MATH_KERNEL
}  // namespace weft::detail::inline WEFT_ISA
