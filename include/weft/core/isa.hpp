// Names the instruction set that this translation unit is compiled for.
//
// Kernels and their callers live in an inline namespace of that name. Without it, a program whose files use different
// -march flags would have the linker keep one copy of each template, and might run AVX2 code on an SSE2 path.
#pragma once

#include <string_view>

#if defined(__AVX512VBMI__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_ISA avx512vbmi
#elif defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_ISA avx512
#elif defined(__AVX512F__)
#define WEFT_ISA avx512f
#elif defined(__AVX2__)
#define WEFT_ISA avx2
#elif defined(__AVX__)
#define WEFT_ISA avx
#elif defined(__SSE4_1__)
#define WEFT_ISA sse4
#elif defined(__SSSE3__)
#define WEFT_ISA ssse3
#elif defined(__SSE2__)
#define WEFT_ISA sse2
#elif defined(__aarch64__)
#define WEFT_ISA neon
#else
#define WEFT_ISA portable
#endif

#define WEFT_QUOTE_TOKEN(token) #token
#define WEFT_QUOTE(macro) WEFT_QUOTE_TOKEN(macro)

namespace weft::inline WEFT_ISA
{
/// The instruction set that the calling file's kernels use, such as "avx2".
constexpr std::string_view instruction_set() noexcept { return WEFT_QUOTE(WEFT_ISA); }
}  // namespace weft::inline WEFT_ISA

namespace weft::detail::inline WEFT_ISA
{
/// As a default template argument, this keeps apart the members of a class that all instruction sets share.
struct this_isa;
}  // namespace weft::detail::inline WEFT_ISA
