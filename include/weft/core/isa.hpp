// Keeps apart the code that files with different -march flags make of weft.
//
// The linker keeps one copy of each inline function, and might run an AVX2 file's copy on an SSE2 path. So weft's
// functions live in an inline namespace named after the instruction set, WEFT_ISA. Types that such files hand to each
// other keep one name, and their member functions are marked WEFT_PER_ISA instead.
#pragma once

#include <string_view>

#if defined(__AVX512VBMI__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_FILE_ISA avx512vbmi
#elif defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_FILE_ISA avx512
#elif defined(__AVX512F__)
#define WEFT_FILE_ISA avx512f
#elif defined(__AVX2__)
#define WEFT_FILE_ISA avx2
#elif defined(__AVX__)
#define WEFT_FILE_ISA avx
#elif defined(__SSE4_1__)
#define WEFT_FILE_ISA sse4
#elif defined(__SSSE3__)
#define WEFT_FILE_ISA ssse3
#elif defined(__SSE2__)
#define WEFT_FILE_ISA sse2
#elif defined(__aarch64__)
#define WEFT_FILE_ISA neon
#else
#define WEFT_FILE_ISA portable
#endif

#define WEFT_QUOTE_TOKEN(token) #token
#define WEFT_QUOTE(macro) WEFT_QUOTE_TOKEN(macro)
#define WEFT_JOIN_TOKENS(first, second) first##second
#define WEFT_JOIN(first, second) WEFT_JOIN_TOKENS(first, second)

// The compiled library, the files that link to it and header-only files all have different code under one name.
#if defined(WEFT_INSIDE_LIBRARY)
#define WEFT_ISA WEFT_JOIN(library_, WEFT_FILE_ISA)
#elif defined(WEFT_COMPILED)
#define WEFT_ISA WEFT_JOIN(linked_, WEFT_FILE_ISA)
#else
#define WEFT_ISA WEFT_FILE_ISA
#endif

#define WEFT_PER_ISA [[gnu::abi_tag(WEFT_QUOTE(WEFT_ISA))]]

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
