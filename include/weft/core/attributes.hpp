// Attributes that only some compilers know.
#pragma once

#include <type_traits>

/// Marks a parameter, or `this`, that the result borrows from, so that clang warns when the result outlives a temporary
/// argument. A parameter that takes ownership of temporaries must not have it: the warning would be false.
#if __has_cpp_attribute(clang::lifetimebound)
#define WEFT_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define WEFT_LIFETIMEBOUND
#endif

/// In a loop over a few entries, keeps compilers from turning it into a call of memcpy or memset, or into vector code.
/// Those take longer to start than the loop does to finish.
#define WEFT_SHORT_LOOP(counter)                                                                                       \
    if (!std::is_constant_evaluated()) asm("" : "+r"(counter))
