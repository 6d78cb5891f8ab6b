// Loading and storing part of a vector: by masks where the processor has them, and otherwise through a buffer.
#pragma once

#include "weft/kernel/simd/batch.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The low `count` bits, for a count from 0 to 64.
constexpr std::uint64_t low_bits(index count) noexcept
{
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

#if defined(WEFT_AVX512)
inline constexpr bool has_masked_moves = true;

/// The first `bytes` bytes of a batch; the rest is 0, and its memory is not touched.
template <class Batch>
WEFT_INLINE inline Batch load_first(const void* from, index bytes) noexcept
{
    return std::bit_cast<typename Batch::register_type>(_mm512_maskz_loadu_epi8(low_bits(bytes), from));
}

template <class Batch>
WEFT_INLINE inline void store_first(void* to, const Batch& value, index bytes) noexcept
{
    if constexpr (sizeof(Batch) == lane_bytes)
        _mm_mask_storeu_epi8(to, static_cast<__mmask16>(low_bits(bytes)), std::bit_cast<__m128i>(value.data));
    else _mm512_mask_storeu_epi8(to, low_bits(bytes), std::bit_cast<__m512i>(value.data));
}

/// These two move byte `i` if bit `i` is set.
template <class Batch>
WEFT_INLINE inline Batch load_where(const void* from, index bits, const Batch& rest = Batch(0)) noexcept
{
    return std::bit_cast<typename Batch::register_type>(
        _mm512_mask_loadu_epi8(std::bit_cast<__m512i>(rest.data), static_cast<std::uint64_t>(bits), from));
}

template <class Batch>
WEFT_INLINE inline void store_where(void* to, const Batch& value, index bits) noexcept
{
    _mm512_mask_storeu_epi8(to, static_cast<std::uint64_t>(bits), std::bit_cast<__m512i>(value.data));
}

/// The bytes that a vector has in common with a row, which it begins `at` bytes into. There may be none.
class vector_part
{
public:
    vector_part() = default;
    vector_part(index at, index row_bytes) noexcept
        : bits_(low_bits(larger(row_bytes - at, 0)) & ~low_bits(larger(-at, 0)))
    {
    }

    /// These bytes from memory, and the others of `rest`. The memory of those may be touched if it is `readable`.
    template <class Batch>
    WEFT_INLINE Batch read(const byte* from, address_range /*readable*/, const Batch& rest) const noexcept
    {
        return load_where(from, static_cast<index>(bits_), rest);
    }

private:
    std::uint64_t bits_;
};
#else
inline constexpr bool has_masked_moves = false;

template <class Batch>
Batch load_where(const void* from, index bits) noexcept;  // never defined

// At -O3, g++ 12 reports an overflow on a path that no size takes.
WEFT_IGNORE_FALSE("-Wstringop-overflow")
/// Moves fewer than 32 bytes.
WEFT_NOINLINE inline void move_few(byte* to, const byte* from, index bytes) noexcept
{
    const auto both_ends = [&](auto size) {
        std::memcpy(to, from, size);
        std::memcpy(to + bytes - size, from + bytes - size, size);
    };
    if (bytes >= 16) both_ends(std::integral_constant<std::uint8_t, 16>{});
    else if (bytes >= 8) both_ends(std::integral_constant<std::uint8_t, 8>{});
    else if (bytes >= 4) both_ends(std::integral_constant<std::uint8_t, 4>{});
    else if (bytes >= 2) both_ends(std::integral_constant<std::uint8_t, 2>{});
    else if (bytes == 1) *to = *from;
}
WEFT_STOP_IGNORING

template <class Batch>
Batch load_first(const void* from, index bytes) noexcept
{
    byte whole[32] = {};
    move_few(whole, static_cast<const byte*>(from), bytes);
    return load<Batch>(whole);
}

template <class Batch>
void store_first(void* to, const Batch& value, index bytes) noexcept
{
    byte whole[32] = {};
    store_at(whole, value);
    move_few(static_cast<byte*>(to), whole, bytes);
}

class vector_part
{
public:
    vector_part() = default;
    vector_part(index at, index row_bytes) noexcept
        : begin_(clamped(-at, 0, vector_bytes)), end_(clamped(row_bytes - at, begin_, vector_bytes))
    {
    }

    template <class Batch>
    WEFT_INLINE Batch read(const byte* from, address_range readable, const Batch& rest) const noexcept
    {
        if (end_ - begin_ == vector_bytes) return load<Batch>(from);
        const auto address = reinterpret_cast<std::uintptr_t>(from);
        const bool is_readable = address >= readable.first && address + sizeof(Batch) <= readable.end;
        const Batch wanted = from_on<Batch>(begin_) ^ from_on<Batch>(end_);
        const auto loaded = is_readable ? load<byte_batch<>>(from) : piece(from, begin_, end_);
        return rest ^ ((xsimd::bitwise_cast<typename Batch::value_type>(loaded) ^ rest) & wanted);
    }

private:
    template <class Batch>
    WEFT_INLINE static Batch from_on(index at) noexcept
    {
        static constexpr std::int64_t ramp[] = {0, 0, 0, 0, -1, -1, -1, -1};
        return load<Batch>(reinterpret_cast<const byte*>(ramp + 4) - at);
    }

    WEFT_NOINLINE WEFT_COLD static byte_batch<> piece(const byte* from, index begin, index end) noexcept
    {
        byte whole[vector_bytes] = {};
        move_few(whole + begin, displaced(from, begin), end - begin);
        return load<byte_batch<>>(whole);
    }

    index begin_;
    index end_;
};
#endif

/// Stores as much of `value` as fits in `room` bytes.
template <class Batch>
WEFT_INLINE inline void store_within(byte* to, const Batch& value, index room) noexcept
{
    if (room >= vector_bytes) store_at(to, value);
    else store_first(to, value, room);
}

/// Bit `i` is set where byte `i` of the 64 at `from` is not 0.
inline std::uint64_t nonzero_bytes(const byte* from) noexcept
{
    std::uint64_t zeros = 0;
    unrolled<64 / vector_bytes>([&](std::size_t i) {
        const auto part = load<byte_batch<>>(from + i * vector_bytes);
        zeros |= ((part == byte_batch<>(0)).mask() & low_bits(vector_bytes)) << (i * vector_bytes);
    });
    return ~zeros;
}
}  // namespace weft::kernel::inline WEFT_ISA
