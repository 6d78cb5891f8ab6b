// The entry points as a file with WEFT_COMPILED sees them. Each converts to, and so is called as, the function in the
// table that the library has chosen.
#pragma once

#include "weft/kernel/api.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// `Subscripts` lead from the member to the function, where it has one for each element type.
template <auto Member, std::size_t... Subscripts>
struct entry
{
    template <class Table, class... Rest>
    static auto found_in(const Table& table, Rest... rest) noexcept
    {
        if constexpr (sizeof...(Rest) == 0) return table;
        else return [&](std::size_t first, auto... others) { return found_in(table[first], others...); }(rest...);
    }

    using pointer = std::remove_all_extents_t<std::remove_reference_t<decltype(std::declval<api&>().*Member)>>;

    operator pointer() const { return found_in(chosen_kernels().*Member, Subscripts...); }
};

template <auto Member, class T, std::size_t... Before>
using typed_entry = entry<Member, Before..., static_cast<std::size_t>(dtype_of<T>)>;

inline constexpr entry<&api::copy> copy;
inline constexpr entry<&api::zero> zero;
inline constexpr entry<&api::copy_overlapping> copy_overlapping;
inline constexpr entry<&api::has_collisions> has_collisions;
inline constexpr entry<&api::detach> detach;
inline constexpr entry<&api::map> map;
inline constexpr entry<&api::concatenate> concatenate;
inline constexpr entry<&api::replicate> replicate;
inline constexpr entry<&api::roll> roll;
inline constexpr entry<&api::pad> pad;
inline constexpr entry<&api::survey> survey;
inline constexpr entry<&api::gather> gather;
inline constexpr entry<&api::scatter> scatter;
inline constexpr entry<&api::replace_windows> replace_windows;
inline constexpr entry<&api::place_on_zeros> place_on_zeros;
inline constexpr entry<&api::count_true> count_true;
inline constexpr entry<&api::compress> compress;
inline constexpr entry<&api::compress_flat> compress_flat;
inline constexpr entry<&api::repeat_each> repeat_each;
inline constexpr entry<&api::im2col> im2col;

template <class T>
inline constexpr typed_entry<&api::read_indices, T> read_indices;
template <class T>
inline constexpr typed_entry<&api::max_pool, T> max_pool;
template <class T>
inline constexpr typed_entry<&api::average_pool, T> average_pool;
template <class T>
inline constexpr typed_entry<&api::max_pool_with_indices, T> max_pool_with_indices;
template <class T>
inline constexpr typed_entry<&api::col2im, T> col2im;
template <class T, math_function F>
// NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
inline constexpr typed_entry<&api::apply_math, T, static_cast<std::size_t>(F)> apply_math;
template <class T>
inline constexpr typed_entry<&api::top_k, T> top_k;
template <class T>
inline constexpr typed_entry<&api::cumsum, T> cumsum;
template <class T>
inline constexpr typed_entry<&api::nonzero, T> nonzero;
template <index = 1>
inline constexpr entry<&api::mover_of> mover_of;
template <class = void>
inline constexpr entry<&api::resize_nearest> resize_nearest;
template <class T>
inline constexpr typed_entry<&api::interpolate, T> interpolate;
template <class T>
inline constexpr typed_entry<&api::adaptive_average_pool, T> adaptive_average_pool;
template <class T>
inline constexpr typed_entry<&api::adaptive_max_pool, T> adaptive_max_pool;
template <class T, class Combine>
inline constexpr typed_entry<&api::combine_builtin, T, combiner_slot<Combine>> combine_builtin;
template <class T, reduction Kind>
// NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast
inline constexpr typed_entry<&api::reduce, T, static_cast<std::size_t>(Kind)> reduce;
}  // namespace weft::kernel::inline WEFT_ISA
