// Loops over a user's own functors and types, which the compiled library cannot hold. A file that links to it compiles
// them once for each of the library's instruction sets, and runs the one that the library has chosen.
#pragma once

#include "weft/kernel/compiled/library.hpp"
#include "weft/kernel/simd/blocks.hpp"

// On Windows g++ does not align its stack for wider vectors, and only an assembler's option makes them safe.
#if defined(WEFT_COMPILED) && !defined(WEFT_INSIDE_LIBRARY) && defined(WEFT_CHOOSES_ISA)                               \
    && (!defined(_WIN32) || defined(WEFT_CLANG))
#define WEFT_CLONES
#endif

namespace weft::kernel::inline WEFT_ISA
{
/// The width of the vectors that `run_at_full_width` uses.
inline index full_width()
{
#if defined(WEFT_CLONES)
    const kernel_set set = chosen_set();
    return larger(vector_bytes, set >= kernel_set::avx512 ? 64 : set == kernel_set::avx2 ? 32 : 16);
#else
    return vector_bytes;
#endif
}

// Whatever is not inlined into a clone has this file's own instruction set, so no clone's code is shared.
#if defined(WEFT_CLONES)
template <class Loops>
WEFT_TARGET("avx2,fma,f16c,bmi,bmi2")
void run_with_avx2(const Loops& loops)
{
    loops(std::integral_constant<index, 32>{});
}

template <class Loops>
WEFT_TARGET("avx512f,avx512bw,avx512vl,avx512dq,fma,f16c,bmi,bmi2")
void run_with_avx512(const Loops& loops)
{
    loops(std::integral_constant<index, 64>{});
}
#endif

template <class Loops>
WEFT_FLATTEN void run_as_compiled(const Loops& loops)
{
    loops(std::integral_constant<index, vector_bytes>{});
}

/// Calls `loops(width)`, with the bytes in a vector as a constant. `loops` must be marked always_inline.
template <class Loops>
void run_at_full_width(const Loops& loops)
{
#if defined(WEFT_CLONES)
    if constexpr (vector_bytes < 64)
        if (full_width() == 64) return run_with_avx512(loops);
    if constexpr (vector_bytes < 32)
        if (full_width() == 32) return run_with_avx2(loops);
#endif
    run_as_compiled(loops);
}
}  // namespace weft::kernel::inline WEFT_ISA
