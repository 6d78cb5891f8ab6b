// The vector types that kernels are written against, and loops over them.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include <xsimd/xsimd.hpp>

#include "weft/kernel/strided.hpp"

#if defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define WEFT_AVX512
#endif

namespace weft::kernel::inline WEFT_ISA
{
// `arch` is the widest set that has every integer size; `lane_arch` is the 16-byte one beside it.
#if defined(__SSE4_1__)
using lane_arch = xsimd::sse4_1;
#elif defined(__SSSE3__)
using lane_arch = xsimd::ssse3;
#elif defined(__SSE2__)
using lane_arch = xsimd::sse2;
#elif defined(__aarch64__)
using lane_arch = xsimd::neon64;
#else
using lane_arch = xsimd::default_arch;
#endif

#if defined(WEFT_AVX512)
using arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using arch = xsimd::avx2;
#else
using arch = lane_arch;
#endif

template <class T, class Arch = arch>
using batch = xsimd::batch<T, Arch>;

template <class Arch = arch>
using byte_batch = batch<std::uint8_t, Arch>;

inline constexpr index lane_bytes = 16;
inline constexpr index vector_bytes = width_of<byte_batch<>>;

template <class T>
inline constexpr index lanes_of = vector_bytes / width_of<T>;

template <index Width>
using unsigned_of = std::conditional_t<
    Width == 1, std::uint8_t,
    std::conditional_t<Width == 2, std::uint16_t, std::conditional_t<Width == 4, std::uint32_t, std::uint64_t>>>;

/// A batch or a number, from any address.
template <class Value>
[[gnu::always_inline]] inline Value load(const void* from) noexcept
{
    if constexpr (xsimd::is_batch<Value>::value)
        return Value::load_unaligned(static_cast<const Value::value_type*>(from));
    else
    {
        Value value;
        std::memcpy(static_cast<void*>(&value), from, sizeof value);
        return value;
    }
}

template <class Value>
[[gnu::always_inline]] inline void store_at(void* to, const Value& value) noexcept
{
    if constexpr (xsimd::is_batch<Value>::value) value.store_unaligned(static_cast<Value::value_type*>(to));
    else std::memcpy(to, &value, sizeof value);
}

/// Calls `f(0)` to `f(Count - 1)` with no loop left, so that arrays of batches stay in registers at -O2 as well.
template <index Count, class F>
[[gnu::always_inline]] inline void unrolled(const F& f)
{
#pragma GCC unroll 16
    for (std::size_t i = 0; i < static_cast<std::size_t>(Count); ++i) f(i);
}

/// `out[i] = value(i)` for `i` below `Block`, in the form that each compiler vectorises from -O2 on.
/// `value(i)` may read `out[i]`, but no other element of `out`.
template <index Block, class T, class F>
[[gnu::always_inline]] inline void generate_block(T* out, const F& value)
{
#if defined(__clang__)
    alignas(T) byte values[static_cast<std::size_t>(Block) * sizeof(T)];
    for (index i = 0; i < Block; ++i) reinterpret_cast<T*>(values)[i] = value(i);
    std::memcpy(static_cast<void*>(out), values, sizeof values);
#else
#pragma GCC ivdep
#pragma GCC unroll 1
    for (index i = 0; i < Block; ++i) out[i] = value(i);
#endif
}

/// The same for any `count`.
template <index Block, class T, class F>
[[gnu::always_inline]] inline void generate(T* out, index count, const F& value)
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
    generate<vector_bytes / smaller(width_of<To>, width_of<From>)>(reinterpret_cast<To*>(to), count,
                                                                   [=](index i) { return static_cast<To>(source[i]); });
}

/// How far ahead of a run of stores its lines are asked for. Some processors wait for the lines that stores miss one at
/// a time, but fetch many at once on request.
inline constexpr index store_lead = 1024;

/// Asks for the cache lines of `bytes` bytes, ahead of their use.
[[gnu::always_inline]] inline void prefetch(const byte* first, index bytes) noexcept
{
    for (index at = 0; at < bytes; at += cache_line) __builtin_prefetch(first + at);
}

[[gnu::always_inline]] inline void prefetch_rows(const byte* first, index rows, index step, index bytes) noexcept
{
    for (index row = 0; row < rows; ++row) prefetch(first + row * step, bytes);
}
}  // namespace weft::kernel::inline WEFT_ISA
