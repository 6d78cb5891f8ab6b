// The kernels of each reduction and element type. Types share loops wherever a conversion or flipped bits allow.
#pragma once

#include "weft/core/dtype.hpp"
#include "weft/core/options.hpp"
#include "weft/kernel/reduce/api.hpp"
#include "weft/kernel/reduce/best_places.hpp"
#include "weft/kernel/reduce/short_rows.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/widening.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The lanes that hold a `T` in a sum. Integers wrap, so their sign does not matter.
template <class T>
struct lane_of
{
    using type = std::conditional_t<std::is_integral_v<T>, unsigned_of<width_of<T>>, T>;
};

template <class T>
struct lane_of<std::complex<T>>
{
    using type = T;
};

template <class T>
using sum_of = reduced_sum<typename lane_of<T>::type>;

/// From totals to results of `width` bytes. Integers keep their low bits.
template <class T, class Total>
constexpr converter narrowing(index width) noexcept
{
    if constexpr (detail::half<T>) return convert<T, Total>;
    else if constexpr (!std::is_integral_v<Total>) return nullptr;
    else if (width == 1) return convert<std::uint8_t, Total>;
    else if (width == 2) return convert<std::uint16_t, Total>;
    else return width == 4 ? convert<std::uint32_t, Total> : nullptr;
}

template <class T>
void divide_totals(byte* to, const byte* totals, index bytes, index terms) noexcept
{
    const auto write = [=](const auto& mean_of) {
        index at = 0;
        for (; at + vector_bytes <= bytes; at += vector_bytes)
        {
            prefetch_line(to, at + tuning::store_lead);
            store_at(to + at, mean_of(load<batch<T>>(totals + at)));
        }
        if (at < bytes) store_first(to + at, mean_of(load_masked<batch<T>>(totals + at, bytes - at)), bytes - at);
    };

    // Only a power of two has an exact reciprocal. With any other, the mean of 49 ones might not be 1.
    const auto divisor = static_cast<T>(terms);
    if ((terms & (terms - 1)) == 0) write([scale = 1 / divisor](const batch<T>& total) { return total * scale; });
    else write([=](const batch<T>& total) { return quotient(total, batch<T>(divisor)); });
}

/// `Integers` is the type in which integers are totalled.
template <class T, class Integers>
using total_of = std::conditional_t<std::is_integral_v<T>, Integers, std::conditional_t<detail::half<T>, float, T>>;

/// A leaf of narrow integers is staged, and so has too few terms to overflow 32 bits.
template <class T, class Total>
constexpr reduce_kernels sum_kernels(index result_width) noexcept
{
    using working = std::conditional_t<std::is_integral_v<T> && sizeof(T) <= 2, std::int32_t, Total>;
    static_assert(tuning::staged_leaf / width_of<std::int32_t> <= INT32_MAX / UINT16_MAX);
    return {.width = width_of<working>,
            .total_width = width_of<Total>,
            .enter = widening<working, T>(),
            .along = reduce_along<sum_of<working>, width_of<working>>,
            .along_short = reduce_short_rows<sum_of<working>, width_of<working>>,
            .across = reduce_across<sum_of<working>>,
            .promote = conversion<Total, working>(),
            .merge = reduce_across<sum_of<Total>>,
            .leave = narrowing<T, Total>(result_width)};
}

template <class Op, index Width>
constexpr reduce_kernels kernels_joining_by() noexcept
{
    return {.width = Width,
            .total_width = Width,
            .along = reduce_along<Op, Width>,
            .along_short = reduce_short_rows<Op, Width>,
            .across = reduce_across<Op>,
            .merge = reduce_across<Op>};
}

template <class T>
constexpr reduce_kernels product_kernels(index result_width) noexcept
{
    using total = total_of<T, std::int64_t>;
    using op = reduced_product<std::conditional_t<std::is_integral_v<T>, std::uint64_t, total>>;
    reduce_kernels kernels = kernels_joining_by<op, width_of<total>>();
    kernels.enter = widening<total, T>();
    kernels.leave = narrowing<T, total>(result_width);
    return kernels;
}

/// The type whose maximum serves `T`: for each width of integer, the one for which every processor has an instruction.
template <class T>
using ordered_as =
    std::conditional_t<!std::is_integral_v<T>, T,
                       std::conditional_t<sizeof(T) == 1, std::uint8_t, std::make_signed_t<unsigned_of<width_of<T>>>>>;

/// The bits to invert so that the greatest `ordered_as<T>` is the greatest `T`, or the least.
template <class T>
constexpr std::uint64_t flipped_bits_for(bool greatest) noexcept
{
    constexpr std::uint64_t signs = UINT64_MAX / low_bits(8 * width_of<T>) << (8 * sizeof(T) - 1);
    if constexpr (!std::is_integral_v<T>) return greatest ? 0 : signs;
    else return (std::is_signed_v<T> == std::is_signed_v<ordered_as<T>> ? 0 : signs) ^ (greatest ? 0 : UINT64_MAX);
}

template <bool Value>
bool are_all(const byte* flags, index count) noexcept
{
    index same = 0;
    while (same < count && (flags[same] != byte{}) == Value) ++same;
    return same == count;
}

template <class T, bool Greatest>
constexpr reduce_kernels extreme_kernels() noexcept
{
    reduce_kernels kernels = kernels_joining_by<flipped_maximum<ordered_as<T>>, width_of<T>>();
    kernels.flipped_bits = flipped_bits_for<T>(Greatest);
    if constexpr (std::is_same_v<T, bool>)
    {
        kernels.are_settled = are_all<Greatest>;
        kernels.leave = convert<std::uint8_t, bool>;
    }
    return kernels;
}

template <class Place>
void count_from_end(byte* to, const byte* totals, index bytes, index terms) noexcept
{
    const auto* const places = reinterpret_cast<const Place*>(totals);
    generate<lanes_of<Place>>(reinterpret_cast<Place*>(to), bytes / width_of<Place>,
                              [=](index i) { return terms - 1 - places[i]; });
}

/// The last best element is the first from the other end.
template <class T, bool Greatest>
constexpr reduce_kernels place_kernels(ties tie) noexcept
{
    using compared = std::conditional_t<detail::half<T>, float, T>;
    using loops = best_places<ordered_as<compared>>;
    return {.width = width_of<compared>,
            .total_width = width_of<index>,
            .enter = widening<ordered_as<compared>, T>(),
            .along = loops::along,
            .along_short = loops::along_short,
            .across = loops::across,
            .merge = loops::merge,
            .adjust = tie == ties::last ? count_from_end<index> : nullptr,
            .flipped_bits = flipped_bits_for<compared>(Greatest),
            .locates = true,
            .starts_at_end = tie == ties::last};
}

template <class T, reduction Kind>
constexpr reduce_kernels reduce_kernels_for(index result_width, ties tie) noexcept
{
    if constexpr (Kind == reduction::sum) return sum_kernels<T, total_of<T, std::int64_t>>(result_width);
    else if constexpr (Kind == reduction::prod) return product_kernels<T>(result_width);
    else if constexpr (Kind == reduction::mean)
    {
        reduce_kernels kernels = sum_kernels<T, total_of<T, double>>(result_width);
        kernels.adjust = divide_totals<typename lane_of<total_of<T, double>>::type>;
        return kernels;
    }
    else if constexpr (Kind == reduction::amax || Kind == reduction::amin)
        return extreme_kernels<T, Kind == reduction::amax>();
    else return place_kernels < T, Kind == reduction::argmax > (tie);
}
}  // namespace weft::kernel::inline WEFT_ISA
