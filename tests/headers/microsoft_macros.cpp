// The instruction sets that weft finds from the macros of Microsoft's compiler, with /arch:AVX2.
#include <string_view>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, clang-diagnostic-builtin-macro-redefined): this plays the compiler
#undef __GNUC__
#undef __clang__
#undef __x86_64__
#undef __aarch64__
#undef __SSE2__
#undef __SSSE3__
#undef __SSE4_1__
#undef __FMA__
#undef __F16C__
#undef __AVX__
#undef __AVX2__
#undef __AVX512F__
#undef __AVX512BW__
#undef _M_X64
#define _MSC_VER 1940
#define _M_X64 100
#define __AVX__ 1
#define __AVX2__ 1
// NOLINTEND(bugprone-reserved-identifier, clang-diagnostic-builtin-macro-redefined)

#include <weft/core/isa.hpp>

#if !defined(WEFT_PORTABLE) || !defined(WEFT_SSE2) || !defined(WEFT_SSSE3) || !defined(WEFT_SSE4)                      \
    || !defined(WEFT_AVX2_FMA) || !defined(WEFT_AVX2_F16C)
#error "weft would not use all that the processor has"
#endif
static_assert(weft::instruction_set() == "avx2");
