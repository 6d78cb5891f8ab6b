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

/// The bytes of a vector from `begin` to before `end`, of which there is at least one.
class vector_part
{
public:
    vector_part(index begin, index end) noexcept
        : bits_((~std::uint64_t{0} << begin) & (~std::uint64_t{0} >> (64 - end)))
    {
    }

    /// Loads these bytes. The others may be loaded too, if they are `readable`.
    template <class Batch>
    [[gnu::always_inline]] Batch read(const byte* from, address_range /*readable*/) const noexcept
    {
        return std::bit_cast<typename Batch::register_type>(_mm512_maskz_loadu_epi8(bits_, from));
    }

    /// These bytes of `inside`, and the others of `outside`.
    template <class Batch>
    [[gnu::always_inline]] Batch keep(const Batch& inside, const Batch& outside) const noexcept
    {
        return std::bit_cast<typename Batch::register_type>(
            _mm512_mask_mov_epi8(std::bit_cast<__m512i>(outside.data), bits_, std::bit_cast<__m512i>(inside.data)));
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
    vector_part(index begin, index end) noexcept : begin_(begin), end_(end) {}

    template <class Batch>
    [[gnu::always_inline]] Batch read(const byte* from, address_range readable) const noexcept
    {
        const auto address = reinterpret_cast<std::uintptr_t>(from);
        if (address >= readable.first && address + sizeof(Batch) <= readable.end) return load<Batch>(from);
        byte whole[sizeof(Batch)] = {};
        move_few(whole + begin_, from + begin_, end_ - begin_);
        return load<Batch>(whole);
    }

    template <class Batch>
    [[gnu::always_inline]] Batch keep(const Batch& inside, const Batch& outside) const noexcept
    {
        static constexpr std::int64_t ramp[] = {0, 0, 0, 0, -1, -1, -1, -1};
        const auto from_on = [](index at) { return load<Batch>(reinterpret_cast<const byte*>(ramp + 4) - at); };
        const Batch wanted = from_on(begin_) ^ from_on(end_);
        return outside ^ ((inside ^ outside) & wanted);
    }

private:
    index begin_;
    index end_;
};
#endif

/// A batch whose 16-byte lanes come from places `step` bytes apart.
template <class Arch>
[[gnu::always_inline]] inline byte_batch<Arch> load_lanes(const byte* from, [[maybe_unused]] index step) noexcept
{
    [[maybe_unused]] const auto lane = [=](index i) { return load<byte_batch<lane_arch>>(from + i * step).data; };
#if defined(WEFT_AVX512)
    if constexpr (sizeof(byte_batch<Arch>) == 64)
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

template <index Width, int Half>
constexpr int zip_pick(int i, int count) noexcept
{
    constexpr int per_lane = lane_bytes / Width;
    return i / per_lane * per_lane + Half * per_lane / 2 + i % per_lane / 2 + i % 2 * count;
}

template <int Parity>
constexpr int unzip_pick(int i, int /*count*/) noexcept
{
    return 2 * i + Parity;
}

/// Within each 16-byte lane, alternates the elements of the low (0) or high (1) halves of `a` and `b`.
template <index Width, int Half, class Batch>
[[gnu::always_inline]] inline Batch zip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, zip_pick<Width, Half>>(a, b);
}

/// The even (0) or odd (1) elements of `a` and then of `b`.
template <index Width, int Parity, class Batch>
[[gnu::always_inline]] inline Batch unzip(const Batch& a, const Batch& b) noexcept
{
    return shuffled<Width, unzip_pick<Parity>>(a, b);
}

/// The greater of each pair, or a NaN if either is one.
template <class T>
[[gnu::always_inline]] inline batch<T> greatest(const batch<T>& a, const batch<T>& b) noexcept
{
    if constexpr (std::is_integral_v<T>) return xsimd::max(a, b);
    // x86 gives the second operand when either is NaN, so only the first needs a test.
#if defined(WEFT_AVX512)
    else if constexpr (sizeof(T) == 4) return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b);
    else return _mm512_mask_max_pd(a, _mm512_cmp_pd_mask(a, a, _CMP_ORD_Q), a, b);
#elif defined(__AVX2__)
    else if constexpr (sizeof(T) == 4) return xsimd::select(xsimd::isnan(a), a, batch<T>(_mm256_max_ps(a, b)));
    else return xsimd::select(xsimd::isnan(a), a, batch<T>(_mm256_max_pd(a, b)));
#elif defined(__SSE2__)
    else if constexpr (sizeof(T) == 4) return _mm_or_ps(_mm_max_ps(a, b), _mm_and_ps(_mm_cmpunord_ps(a, a), a));
    else return _mm_or_pd(_mm_max_pd(a, b), _mm_and_pd(_mm_cmpunord_pd(a, a), a));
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
