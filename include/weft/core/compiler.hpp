// What weft says to the compiler beyond standard C++. With WEFT_PORTABLE it says none of it, and that is the default
// for a compiler that lacks g++'s extensions. builtins.hpp has the functions, and isa.hpp the instruction sets.
#pragma once

#include <type_traits>

#if !defined(WEFT_PORTABLE) && !defined(__GNUC__)
#define WEFT_PORTABLE
#endif

#define WEFT_QUOTE_TOKEN(token) #token
#define WEFT_QUOTE(macro) WEFT_QUOTE_TOKEN(macro)

#if defined(WEFT_PORTABLE)
#define WEFT_INLINE
#define WEFT_INLINE_LAMBDA
#define WEFT_NOINLINE
#define WEFT_FLATTEN
#define WEFT_COLD
#define WEFT_PURE
#define WEFT_NO_UNIQUE_ADDRESS
#define WEFT_SYMBOL_TAG(name)
#define WEFT_PRAGMA(text)
#define WEFT_SHORT_LOOP(counter)
#define WEFT_KEEP_BRANCH()
#else
#define WEFT_INLINE [[gnu::always_inline]]
#define WEFT_INLINE_LAMBDA __attribute__((always_inline))
#define WEFT_NOINLINE [[gnu::noinline]]
#define WEFT_FLATTEN [[gnu::flatten]]
#define WEFT_COLD [[gnu::cold]]
#define WEFT_PURE [[gnu::pure]]
#define WEFT_NO_UNIQUE_ADDRESS [[no_unique_address]]  // standard, but unknown in Microsoft's mode
#define WEFT_SYMBOL_TAG(name) [[gnu::abi_tag(WEFT_QUOTE(name))]]
#define WEFT_PRAGMA(text) _Pragma(#text)

/// In a loop over a few entries, keeps compilers from turning it into a call of memcpy or memset, or into vector code.
/// Those take longer to start than the loop does to finish.
#define WEFT_SHORT_LOOP(counter)                                                                                       \
    if (!std::is_constant_evaluated()) asm("" : "+r"(counter))

/// Keeps the branch around it from becoming a conditional move.
#define WEFT_KEEP_BRANCH() asm volatile("")

/// Compiles a function, and all that it calls, for more instructions than the rest of the file.
#define WEFT_TARGET(features) [[gnu::target(features), gnu::flatten]]
#endif

#if defined(__clang__)
#define WEFT_CLANG
#endif

// clang warns, in the user's own function, of any loop that it was asked to unroll and did not. So it is not asked in
// builds that put checks or size before speed. They get a pragma that changes nothing, since with none the loops
// would seem misleadingly indented.
#if defined(WEFT_CLANG)
#if defined(__OPTIMIZE_SIZE__) || defined(__NO_INLINE__) || __has_feature(address_sanitizer)                           \
    || __has_feature(hwaddress_sanitizer) || __has_feature(memory_sanitizer) || __has_feature(thread_sanitizer)        \
    || __has_feature(undefined_behavior_sanitizer) || __has_feature(coverage_sanitizer)                                \
    || __has_feature(dataflow_sanitizer)
#define WEFT_UNROLL(times) WEFT_PRAGMA(clang loop distribute(disable))
#endif
#endif
#if !defined(WEFT_UNROLL)
#define WEFT_UNROLL(times) WEFT_PRAGMA(GCC unroll times)
#endif

// Whether -ffast-math, or a part of it, lets the compiler depart from IEEE arithmetic. clang has no macro for most of
// the parts, so with clang the steps that must stay as written are always fenced.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)                            \
    || defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#define WEFT_LOOSE_ARITHMETIC
#endif
#if (defined(WEFT_LOOSE_ARITHMETIC) || defined(WEFT_CLANG)) && !defined(WEFT_PORTABLE)                                 \
    && (defined(__x86_64__) || defined(__aarch64__))
#define WEFT_FENCES
#endif

// What only g++ needs: to be told that the turns of a loop are independent, and to leave out its false warnings.
#if defined(WEFT_CLANG)
#define WEFT_GCC_PRAGMA(text)
#else
#define WEFT_GCC_PRAGMA(text) WEFT_PRAGMA(GCC text)
#endif
#define WEFT_INDEPENDENT_TURNS WEFT_GCC_PRAGMA(ivdep)
#define WEFT_IGNORE_FALSE(warning) WEFT_GCC_PRAGMA(diagnostic push) WEFT_GCC_PRAGMA(diagnostic ignored warning)
#define WEFT_IGNORE_UNINITIALIZED                                                                                      \
    WEFT_IGNORE_FALSE("-Wuninitialized")                                                                               \
    WEFT_GCC_PRAGMA(diagnostic ignored "-Wmaybe-uninitialized")
#define WEFT_STOP_IGNORING WEFT_GCC_PRAGMA(diagnostic pop)

/// Marks what the compiled library shares with the files that link to it, such as a thread's executor. The library
/// hides all its other symbols, and leaves it to those files whether these are seen outside their module.
#if defined(WEFT_INSIDE_LIBRARY) && !defined(WEFT_PORTABLE) && !defined(_WIN32)
#define WEFT_SHARED [[gnu::visibility("default")]]
#else
#define WEFT_SHARED
#endif

/// Marks a parameter, or `this`, that the result borrows from, so that clang warns when the result outlives a temporary
/// argument. A parameter that takes ownership of temporaries must not have it: the warning would be false.
#if __has_cpp_attribute(clang::lifetimebound) && !defined(WEFT_PORTABLE)
#define WEFT_CHECKS_LIFETIMES
#define WEFT_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define WEFT_LIFETIMEBOUND
#endif
