// The compiler's own types and functions that weft uses, each beside its twin for WEFT_PORTABLE.
#pragma once

#include <cstdint>

#include "weft/core/isa.hpp"

#if defined(WEFT_PORTABLE)
#include "weft/core/two_words.hpp"
#endif

namespace weft::detail::inline WEFT_ISA
{
/// A vector register, as a value that the compiler knows nothing about. So it cannot merge the steps before with those
/// after, or take a later one before the test that guards it. This takes no instruction.
template <class Register>
WEFT_INLINE inline Register fenced_register(Register value) noexcept
{
#if defined(WEFT_FENCES) && defined(WEFT_X86)
    asm("" : "+v"(value));
#elif defined(WEFT_FENCES)
    asm("" : "+w"(value));
#endif
    return value;
}

// Under -ffast-math, compilers for x86 replace these two instructions with estimates, even in an intrinsic.
#if defined(WEFT_FENCES) && defined(WEFT_X86)
template <class Register>
WEFT_INLINE inline Register divided_floats(Register a, Register b) noexcept
{
#if defined(__AVX__)
    asm("vdivps {%2, %1, %0|%0, %1, %2}" : "=v"(a) : "v"(a), "v"(b));
#else
    asm("divps {%1, %0|%0, %1}" : "+x"(a) : "x"(b));
#endif
    return a;
}

template <class Register>
WEFT_INLINE inline Register rooted_floats(Register x) noexcept
{
#if defined(__AVX__)
    asm("vsqrtps %0, %0" : "+v"(x));
#else
    asm("sqrtps %0, %0" : "+x"(x));
#endif
    return x;
}
#endif

// `wide_index` has room for the product of any two 64-bit integers. The two tests leave the wrapped result in `result`.
#if defined(WEFT_PORTABLE)
using wide_index = two_words;

constexpr bool sum_overflows(std::int64_t a, std::int64_t b, std::int64_t& result) noexcept
{
    result = static_cast<std::int64_t>(wide_index{a} + b);
    return ((a ^ result) & (b ^ result)) < 0;
}

constexpr bool product_overflows(std::int64_t a, std::int64_t b, std::int64_t& result) noexcept
{
    const wide_index product = wide_index{a} * b;
    result = static_cast<std::int64_t>(product);
    return product != result;
}

inline void ask_for_line(const void* /*address*/) noexcept {}

// The twin of `shuffled_register` needs vectors, and so is kernel/simd/shuffle_twin.hpp.
#else
__extension__ using wide_index = __int128;

WEFT_INLINE constexpr bool sum_overflows(std::int64_t a, std::int64_t b, std::int64_t& result) noexcept
{
    return __builtin_add_overflow(a, b, &result);
}

WEFT_INLINE constexpr bool product_overflows(std::int64_t a, std::int64_t b, std::int64_t& result) noexcept
{
    return __builtin_mul_overflow(a, b, &result);
}

WEFT_INLINE inline void ask_for_line(const void* address) noexcept { __builtin_prefetch(address); }

/// These elements of `a` followed by `b`.
template <class Element, int... Picks, class Register>
WEFT_INLINE inline Register shuffled_register(const Register& a, const Register& b) noexcept
{
    using elements [[gnu::vector_size(sizeof(Register))]] = Element;
    return __builtin_bit_cast(
        Register, __builtin_shufflevector(__builtin_bit_cast(elements, a), __builtin_bit_cast(elements, b), Picks...));
}

// Whether the processor and the operating system support all that each of the compiled library's wider sets is
// built with. Its twin is a library with one set.
#if defined(WEFT_X86) && defined(WEFT_INSIDE_LIBRARY)
inline bool supports_avx2() noexcept
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c")
           && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("lzcnt")
           && __builtin_cpu_supports("movbe") && __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("sse4.2");
}

inline bool supports_avx512() noexcept
{
    return supports_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
           && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
}

inline bool supports_vbmi() noexcept
{
    return supports_avx512() && __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512ifma");
}
#endif
#endif
}  // namespace weft::detail::inline WEFT_ISA
