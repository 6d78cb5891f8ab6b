// Attributes that only some compilers know.
#pragma once

/// Marks a parameter, or `this`, that the result borrows from, so that clang warns when the result outlives a temporary
/// argument. A parameter that takes ownership of temporaries must not have it: the warning would be false.
#if __has_cpp_attribute(clang::lifetimebound)
#define WEFT_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define WEFT_LIFETIMEBOUND
#endif
