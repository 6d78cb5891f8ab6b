// The few vector operations that xsimd lacks, or spends several instructions on. Each has a portable twin.
#pragma once

#include "weft/kernel/simd.hpp"

// g++ 12's own AVX-512 header passes undefined vectors on purpose, and then warns of them.
#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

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
[[gnu::always_inline]] inline Batch load_first(const void* from, index bytes) noexcept
{
    return std::bit_cast<typename Batch::register_type>(_mm512_maskz_loadu_epi8(low_bits(bytes), from));
}

template <class Batch>
[[gnu::always_inline]] inline void store_first(void* to, const Batch& value, index bytes) noexcept
{
    _mm512_mask_storeu_epi8(to, low_bits(bytes), std::bit_cast<__m512i>(value.data));
}

/// The bytes whose bit is set in `wanted`, and the others of `rest`. Their memory is not touched.
template <class Batch>
[[gnu::always_inline]] inline Batch load_where(const byte* from, index wanted, const Batch& rest) noexcept
{
    return std::bit_cast<typename Batch::register_type>(
        _mm512_mask_loadu_epi8(std::bit_cast<__m512i>(rest.data), static_cast<std::uint64_t>(wanted), from));
}

template <class Batch>
[[gnu::always_inline]] inline void store_where(byte* to, const Batch& value, index wanted) noexcept
{
    _mm512_mask_storeu_epi8(to, static_cast<std::uint64_t>(wanted), std::bit_cast<__m512i>(value.data));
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
    [[gnu::always_inline]] Batch read(const byte* from, address_range /*readable*/, const Batch& rest) const noexcept
    {
        return load_where(from, static_cast<index>(bits_), rest);
    }

private:
    std::uint64_t bits_;
};
#else
inline constexpr bool has_masked_moves = false;

/// Moves fewer than 32 bytes.
inline void move_few(byte* to, const byte* from, index bytes) noexcept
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
    [[gnu::always_inline]] Batch read(const byte* from, address_range readable, const Batch& rest) const noexcept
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
    [[gnu::always_inline]] static Batch from_on(index at) noexcept
    {
        static constexpr std::int64_t ramp[] = {0, 0, 0, 0, -1, -1, -1, -1};
        return load<Batch>(reinterpret_cast<const byte*>(ramp + 4) - at);
    }

    [[gnu::noinline, gnu::cold]] static byte_batch<> piece(const byte* from, index begin, index end) noexcept
    {
        byte whole[vector_bytes] = {};
        move_few(whole + begin, from + begin, end - begin);
        return load<byte_batch<>>(whole);
    }

    index begin_;
    index end_;
};
#endif

/// A batch whose lanes of `Lane` bytes come from places `step` bytes apart.
template <class Arch, index Lane>
[[gnu::always_inline]] inline byte_batch<Arch> load_lanes(const byte* from, [[maybe_unused]] index step) noexcept
{
    [[maybe_unused]] const auto lane = [=](index i) { return load<byte_batch<lane_arch>>(from + i * step).data; };
#if defined(WEFT_AVX512)
    if constexpr (Lane == 32)
    {
        const auto half = [=](index i) { return load<byte_batch<xsimd::avx2>>(from + i * step).data; };
        return _mm512_inserti64x4(_mm512_castsi256_si512(half(0)), half(1), 1);
    }
    else if constexpr (sizeof(byte_batch<Arch>) == 64)
    {
        const __m512i low = _mm512_mask_broadcast_i32x4(_mm512_maskz_broadcast_i32x4(0x000f, lane(0)), 0x00f0, lane(1));
        return _mm512_mask_broadcast_i32x4(_mm512_mask_broadcast_i32x4(low, 0x0f00, lane(2)), 0xf000, lane(3));
    }
    else
#elif defined(__AVX2__)
    if constexpr (sizeof(byte_batch<Arch>) == 32) return _mm256_set_m128i(lane(1), lane(0));
    else
#endif
        return load<byte_batch<Arch>>(from);
}

/// Element `i` of the result is element `Pick(i, count)` of `a` followed by `b`, each taken as `count` elements of
/// `Width` bytes. The compiler finds the best instructions on any target, where xsimd::shuffle often goes lane by lane.
template <index Width, auto Pick, class Batch>
[[gnu::always_inline]] inline Batch shuffled(const Batch& a, const Batch& b) noexcept
{
    using elements [[gnu::vector_size(sizeof(Batch))]] = unsigned_of<Width>;
    constexpr int count = sizeof(Batch) / Width;
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        return Batch(std::bit_cast<typename Batch::register_type>(__builtin_shufflevector(
            std::bit_cast<elements>(a.data), std::bit_cast<elements>(b.data), Pick(I, count)...)));
    }(std::make_integer_sequence<int, count>{});
}

template <index Width, int Half, index Lane>
constexpr int zip_pick(int i, int count) noexcept
{
    constexpr int per_lane = Lane / Width;
    return i / per_lane * per_lane + Half * per_lane / 2 + i % per_lane / 2 + i % 2 * count;
}

template <int Parity>
constexpr int unzip_pick(int i, int /*count*/) noexcept
{
    return 2 * i + Parity;
}

/// Within each lane of `Lane` bytes, alternates the elements of the low (0) or high (1) halves of `a` and `b`.
template <index Width, int Half, index Lane, class Batch>
[[gnu::always_inline]] inline Batch zip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, zip_pick<Width, Half, Lane>>(a, b);
}

/// The even (0) or odd (1) elements of `a` and then of `b`.
template <index Width, int Parity, class Batch>
[[gnu::always_inline]] inline Batch unzip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, unzip_pick<Parity>>(a, b);
}

template <index First, index Step>
constexpr int stepping_pick(int i, int count) noexcept
{
    return static_cast<int>(First + i * Step) % (2 * count);
}

/// Elements `First`, `First + Step` and so on, of `a` followed by `b`.
template <index First, index Step, class T>
[[gnu::always_inline]] inline batch<T> every(const batch<T>& a, const batch<T>& b) noexcept
{
#if defined(__SSE2__) && !defined(__SSSE3__)  // where g++ would move narrow elements one by one
    if constexpr (constexpr int bytes = First * width_of<T>; Step == 1 && width_of<T> < 4)
        return _mm_or_si128(_mm_srli_si128(a, bytes), _mm_slli_si128(b, 16 - bytes));
    else
#endif
        return shuffled<width_of<T>, stepping_pick<First, Step>>(a, b);
}

/// The greater of each pair, or a NaN if either is one.
template <class T>
[[gnu::always_inline]] inline batch<T> greatest(const batch<T>& a, const batch<T>& b) noexcept
{
    if constexpr (std::is_integral_v<T>) return (xsimd::max)(a, b);
    // x86 gives the second operand when either is NaN, so only the first needs a test.
#if defined(WEFT_AVX512)
    else if constexpr (sizeof(T) == 4) return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b);
    else return _mm512_mask_max_pd(a, _mm512_cmp_pd_mask(a, a, _CMP_ORD_Q), a, b);
#elif defined(__AVX2__)
    else if constexpr (sizeof(T) == 4) return xsimd::select(xsimd::isnan(a), a, batch<T>(_mm256_max_ps(a, b)));
    else return xsimd::select(xsimd::isnan(a), a, batch<T>(_mm256_max_pd(a, b)));
#elif defined(__SSE2__)
    else if constexpr (sizeof(T) == 4) return _mm_or_ps(_mm_max_ps(a, b), _mm_cmpunord_ps(a, a));
    else return _mm_or_pd(_mm_max_pd(a, b), _mm_cmpunord_pd(a, a));
#else
    else return xsimd::select((a > b) | xsimd::isnan(a), a, b);
#endif
}

/// Byte shuffles by a table made at run time. `merge` replaces the bytes of `so_far` that `places` marks by the bytes
/// of `source` that `table` names. In a table, the unmarked places hold 0x80.
#if defined(WEFT_AVX512) && defined(__AVX512VBMI__)
struct byte_shuffle
{
    using bytes = byte_batch<>;
    static constexpr bool is_masked = true;
    static constexpr bool moves_bytes = true;

    static bytes read(const byte* from, std::uint64_t wanted) noexcept { return _mm512_maskz_loadu_epi8(wanted, from); }
    static bytes read_half(const byte* from, std::uint64_t wanted) noexcept
    {
        return _mm512_castsi256_si512(_mm256_maskz_loadu_epi8(static_cast<std::uint32_t>(wanted), from));
    }
    static void write(byte* to, bytes value, std::uint64_t wanted) noexcept
    {
        _mm512_mask_storeu_epi8(to, wanted, value);
    }

    static bytes merge(bytes so_far, bytes source, bytes table, std::uint64_t places) noexcept
    {
        return _mm512_mask_permutexvar_epi8(so_far, places, table, source);
    }
};
#else
struct byte_shuffle
{
    using bytes = byte_batch<lane_arch>;
    static constexpr bool is_masked = false;
#if defined(__SSSE3__) || defined(__aarch64__)
    static constexpr bool moves_bytes = true;
#else
    static constexpr bool moves_bytes = false;  // a table can only keep a byte in its place
#endif

    static bytes read(const byte* from, std::uint64_t /*wanted*/) noexcept { return load<bytes>(from); }
    static bytes read_half(const byte* from, std::uint64_t wanted) noexcept { return read(from, wanted); }
    static void write(byte* to, bytes value, std::uint64_t /*wanted*/) noexcept { store_at(to, value); }

    /// The marked bytes of `so_far` are 0.
    static bytes merge(bytes so_far, bytes source, bytes table, std::uint64_t /*places*/) noexcept
    {
#if defined(__SSSE3__)
        return so_far | bytes(_mm_shuffle_epi8(source, table));
#elif defined(__aarch64__)
        return so_far | bytes(vqtbl1q_u8(source, table));
#else
        return so_far | xsimd::select(table == bytes(0x80), bytes(0), source);
#endif
    }
};
#endif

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

#pragma GCC diagnostic pop
