// Measures how much stack a call takes, by painting the stack first.
#pragma once

#include <cstddef>
#include <cstdint>

namespace support
{
/// Sanitizers and unoptimised builds have far larger frames, and the former forbid reading a dead one. With
/// WEFT_PORTABLE the compiler may merge frames.
#if defined(__has_feature)
#define WEFT_HAS_FEATURE(name) __has_feature(name)
#else
#define WEFT_HAS_FEATURE(name) 0
#endif
#if defined(__OPTIMIZE__) && !defined(WEFT_PORTABLE) && !defined(__SANITIZE_ADDRESS__)                                 \
    && !WEFT_HAS_FEATURE(address_sanitizer) && !WEFT_HAS_FEATURE(thread_sanitizer)
inline constexpr bool can_measure_stack = true;
#else
inline constexpr bool can_measure_stack = false;
#endif

inline constexpr std::size_t painted_words = std::size_t{1} << 15;
inline constexpr std::uint64_t paint = 0x5ca1ab1e0ddba115;

/// Paints the stack below the caller's frame, and gives the lowest address.
[[gnu::noinline]] inline void paint_stack(std::uintptr_t& lowest)
{
    volatile std::uint64_t words[painted_words];
    for (volatile std::uint64_t& word : words) word = paint;
    lowest = reinterpret_cast<std::uintptr_t>(words);
}

template <class Call>
[[gnu::noinline]] void call_in_own_frame(const Call& call)
{
    call();
}

template <class Call>
std::size_t stack_used_by(const Call& call)
{
    std::uintptr_t lowest = 0;
    paint_stack(lowest);
    call_in_own_frame(call);
    std::size_t untouched = 0;
    while (reinterpret_cast<const volatile std::uint64_t*>(lowest)[untouched] == paint) ++untouched;
    return (painted_words - untouched) * sizeof paint;
}
}  // namespace support
