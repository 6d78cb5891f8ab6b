// Keeps apart the code that files with different -march flags make of weft.
//
// The linker keeps one copy of each inline function, and might run an AVX2 file's copy on an SSE2 path. So weft's
// functions live in an inline namespace named after the instruction set, WEFT_ISA. Types that such files hand to each
// other keep one name, and their member functions are marked WEFT_PER_ISA instead.
#pragma once

#include <string_view>

#include "weft/core/compiler.hpp"

// What this file may use. Microsoft's compiler names only the widest set, and takes FMA and F16C to come with AVX2.
#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define WEFT_X86
#define WEFT_SSE2
#endif
#if defined(__SSSE3__) || defined(__AVX__)
#define WEFT_SSSE3
#endif
#if defined(__SSE4_1__) || defined(__AVX__)
#define WEFT_SSE4
#endif
#if defined(__AVX2__)
#define WEFT_AVX2
#endif
#if defined(__AVX2__) && (defined(__FMA__) || (defined(_MSC_VER) && !defined(WEFT_CLANG)))
#define WEFT_AVX2_FMA
#endif
#if defined(__AVX2__) && (defined(__F16C__) || (defined(_MSC_VER) && !defined(WEFT_CLANG)))
#define WEFT_AVX2_F16C
#endif
#if defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_AVX512
#endif
#if defined(WEFT_AVX512) && defined(__AVX512VBMI__)
#define WEFT_VBMI
#endif
#if defined(__aarch64__) || defined(_M_ARM64)
#define WEFT_NEON
#elif defined(_M_ARM64EC)
#error "weft: xsimd has no vectors for ARM64EC; build for ARM64 or x64"
#endif
#if defined(_M_ARM64) && !defined(WEFT_CLANG)
#define WEFT_MICROSOFT_NEON
#endif

#if defined(WEFT_VBMI)
#define WEFT_FILE_ISA avx512vbmi
#elif defined(WEFT_AVX512)
#define WEFT_FILE_ISA avx512
#elif defined(__AVX512F__)
#define WEFT_FILE_ISA avx512f
#elif defined(WEFT_AVX2)
#define WEFT_FILE_ISA avx2
#elif defined(__AVX__)
#define WEFT_FILE_ISA avx
#elif defined(WEFT_SSE4)
#define WEFT_FILE_ISA sse4
#elif defined(WEFT_SSSE3)
#define WEFT_FILE_ISA ssse3
#elif defined(WEFT_SSE2)
#define WEFT_FILE_ISA sse2
#elif defined(WEFT_NEON)
#define WEFT_FILE_ISA neon
#else
#define WEFT_FILE_ISA portable
#endif

#define WEFT_JOIN_TOKENS(first, second) first##second
#define WEFT_JOIN(first, second) WEFT_JOIN_TOKENS(first, second)

#if defined(WEFT_PORTABLE)
#define WEFT_DIALECT_ISA WEFT_JOIN(plain_, WEFT_FILE_ISA)
#else
#define WEFT_DIALECT_ISA WEFT_FILE_ISA
#endif

// A file built with -ffast-math must not lend its handling of NaN to the others.
#if defined(WEFT_LOOSE_ARITHMETIC)
#define WEFT_OWN_ISA WEFT_JOIN(WEFT_DIALECT_ISA, _loose)
#else
#define WEFT_OWN_ISA WEFT_DIALECT_ISA
#endif

// The compiled library, the files that link to it and header-only files all have different code under one name.
#if defined(WEFT_INSIDE_LIBRARY)
#define WEFT_ISA WEFT_JOIN(library_, WEFT_OWN_ISA)
#elif defined(WEFT_COMPILED)
#define WEFT_ISA WEFT_JOIN(linked_, WEFT_OWN_ISA)
#else
#define WEFT_ISA WEFT_OWN_ISA
#endif

#define WEFT_PER_ISA WEFT_SYMBOL_TAG(WEFT_ISA)

// Without that mark, a library could not keep several sets apart, and so has only the one that it was built for.
#if defined(WEFT_X86) && !defined(WEFT_PORTABLE)
#define WEFT_CHOOSES_ISA
#endif

namespace weft::kernel
{
/// Defined in the compiled library.
std::string_view chosen_instruction_set();
}  // namespace weft::kernel

namespace weft::inline WEFT_ISA
{
/// The instruction set that the calling file's kernels use, such as "avx2".
#if defined(WEFT_COMPILED)
inline std::string_view instruction_set() { return kernel::chosen_instruction_set(); }
#else
constexpr std::string_view instruction_set() noexcept { return WEFT_QUOTE(WEFT_FILE_ISA); }
#endif
}  // namespace weft::inline WEFT_ISA

namespace weft::detail::inline WEFT_ISA
{
/// As a default template argument, this keeps apart the members of a class that all instruction sets share.
struct this_isa;
}  // namespace weft::detail::inline WEFT_ISA
