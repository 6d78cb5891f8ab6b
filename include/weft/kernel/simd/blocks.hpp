// Loops of a fixed length, which compilers turn into whole vectors. They need no xsimd, so they serve any element type.
#pragma once

#include <cstring>
#include <type_traits>

#include "weft/kernel/box/strided.hpp"

namespace weft::kernel::inline WEFT_ISA
{
inline constexpr index lane_bytes = 16;

/// The widest vectors that this file may use, among those that have every integer size.
#if defined(WEFT_AVX512)
inline constexpr index vector_bytes = 64;
#elif defined(WEFT_AVX2)
inline constexpr index vector_bytes = 32;
#else
inline constexpr index vector_bytes = lane_bytes;
#endif

template <class T>
inline constexpr index lanes_of = vector_bytes / width_of<T>;

template <index Width>
using unsigned_of = std::conditional_t<
    Width == 1, std::uint8_t,
    std::conditional_t<Width == 2, std::uint16_t, std::conditional_t<Width == 4, std::uint32_t, std::uint64_t>>>;

/// `elements[i]`. Other libraries' masks hold true as any byte but 0, and compilers assume a bool's byte to be 0 or 1.
template <class T>
WEFT_INLINE inline T element_at(const T* elements, index i) noexcept
{
    if constexpr (std::is_same_v<T, bool>) return reinterpret_cast<const unsigned char*>(elements)[i] != 0;
    else return elements[i];
}

/// Calls `f(0)` to `f(Count - 1)` with no loop left, so that arrays of batches stay in registers at -O2 as well.
template <index Count, class F>
WEFT_INLINE inline void unrolled(const F& f)
{
#if defined(WEFT_PORTABLE)
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        (f(I), ...);
    }(std::make_index_sequence<static_cast<std::size_t>(Count)>{});
#else
    WEFT_UNROLL(16)
    for (std::size_t i = 0; i < static_cast<std::size_t>(Count); ++i) f(i);
#endif
}

/// `out[i] = value(i)` for `i` below `Block`, in the form that each compiler vectorises from -O2 on.
/// `value(i)` may read `out[i]`, but no other element of `out`.
template <index Block, class T, class F>
WEFT_INLINE inline void generate_block(T* out, const F& value)
{
#if defined(WEFT_CLANG)
    alignas(T) byte values[static_cast<std::size_t>(Block) * sizeof(T)];
    for (index i = 0; i < Block; ++i) reinterpret_cast<T*>(values)[i] = value(i);
    std::memcpy(static_cast<void*>(out), values, sizeof values);
#else
    WEFT_INDEPENDENT_TURNS
    WEFT_UNROLL(1)
    for (index i = 0; i < Block; ++i) out[i] = value(i);
#endif
}

/// The same for any `count`.
template <index Block, class T, class F>
WEFT_INLINE inline void generate(T* out, index count, const F& value)
{
    index done = 0;
    for (; done + Block <= count; done += Block)
        generate_block<Block>(out + done, [&](index i) { return value(done + i); });
    for (; done < count; ++done) out[done] = value(done);
}

/// Converts `count` packed elements. With equal widths, `to` may be `from`.
using converter = void (*)(byte* to, const byte* from, index count);

template <class To, class From>
void convert(byte* to, const byte* from, index count) noexcept
{
    const auto* const source = reinterpret_cast<const From*>(from);
    generate<vector_bytes / smaller(width_of<To>, width_of<From>)>(
        reinterpret_cast<To*>(to), count, [=](index i) { return static_cast<To>(element_at(source, i)); });
}

/// The converter from `From` to `To`, or null if none is needed.
template <class To, class From>
constexpr converter conversion() noexcept
{
    if constexpr (std::is_same_v<To, From>) return nullptr;
    else return convert<To, From>;
}
}  // namespace weft::kernel::inline WEFT_ISA
