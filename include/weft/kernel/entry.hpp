// How a family's api.hpp declares its entry points, which the layers above call as `kernel::NAME`.
//
// Entry points take boxes and plain data, and trust them: no target is empty or overlaps a source, unless a comment
// says so. Their parameters' types are outside the WEFT_ISA namespace. The family's front defines each, as a function
// of the same name. For the compiled library, cmake/compiled.cmake finds the declarations by their macros' names.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/kernel/simd/blocks.hpp"

// WEFT_KERNEL begins the definition of a function, other than a template, that other families or layers call. The
// compiled library has one copy of it for each instruction set.
#if defined(WEFT_INSIDE_LIBRARY)
#define WEFT_KERNEL
#include "weft/kernel/compiled/defining.hpp"
#elif defined(WEFT_COMPILED)
#include "weft/kernel/compiled/calling.hpp"
#else
#define WEFT_HEADER_ONLY
#define WEFT_KERNEL inline
#define WEFT_DECLARE_ENTRY(name) name##_entry::signature name;
#define WEFT_DECLARE_TYPED_ENTRY(name)                                                                                 \
    template <class T = void>                                                                                          \
    name##_entry::signature name;
#define WEFT_DECLARE_VARIED_ENTRY(name)                                                                                \
    template <class T, name##_entry::variant Variant>                                                                  \
    name##_entry::signature name;
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

/// A function with this signature.
#define WEFT_ENTRY(name, ...)                                                                                          \
    struct name##_entry                                                                                                \
    {                                                                                                                  \
        using signature = __VA_ARGS__;                                                                                 \
    };                                                                                                                 \
    inline namespace WEFT_ISA                                                                                          \
    {                                                                                                                  \
    WEFT_DECLARE_ENTRY(name)                                                                                           \
    }

/// `name<T>`, for each element type `T` that meets a condition. One that takes only `void` is called as `name<>`: as a
/// template, it is compiled only by a file that calls it.
#define WEFT_TYPED_ENTRY(name, condition, ...)                                                                         \
    struct name##_entry                                                                                                \
    {                                                                                                                  \
        using signature = __VA_ARGS__;                                                                                 \
        template <class T>                                                                                             \
        static constexpr bool takes = condition;                                                                       \
    };                                                                                                                 \
    inline namespace WEFT_ISA                                                                                          \
    {                                                                                                                  \
    WEFT_DECLARE_TYPED_ENTRY(name)                                                                                     \
    }

/// `name<T, Variant>`, for the values of an enumeration up to its `last`, where the two meet a condition.
#define WEFT_VARIED_ENTRY(name, last, condition, ...)                                                                  \
    struct name##_entry                                                                                                \
    {                                                                                                                  \
        using signature = __VA_ARGS__;                                                                                 \
        using variant = decltype(last);                                                                                \
        static constexpr std::size_t variants = static_cast<std::size_t>(last) + 1;                                    \
        template <class T, variant Variant>                                                                            \
        static constexpr bool takes = condition;                                                                       \
    };                                                                                                                 \
    inline namespace WEFT_ISA                                                                                          \
    {                                                                                                                  \
    WEFT_DECLARE_VARIED_ENTRY(name)                                                                                    \
    }

// NOLINTEND(bugprone-macro-parentheses)

// These go round the kernels' source. g++ 12's own AVX-512 header passes undefined vectors on purpose, and then warns
// wherever they are inlined.
#if defined(WEFT_AVX512)
#define WEFT_BEGIN_KERNELS WEFT_IGNORE_UNINITIALIZED
#define WEFT_END_KERNELS WEFT_STOP_IGNORING
#else
#define WEFT_BEGIN_KERNELS
#define WEFT_END_KERNELS
#endif

namespace weft::kernel
{
/// Any element type that has a `dtype`.
template <class T>
concept numeric = detail::real<T> || detail::complex<T>;

inline namespace WEFT_ISA
{
/// The element type whose kernels serve `T`. It is the same for `long` and `long long`, or `char` and one of its twins.
template <class T>
using plain = std::conditional_t<
    !std::is_integral_v<T> || std::is_same_v<T, bool>, T,
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_of<width_of<T>>>, unsigned_of<width_of<T>>>>;
}  // namespace WEFT_ISA
}  // namespace weft::kernel
