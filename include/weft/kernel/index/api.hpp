// The entry points of the indexing kernels.
#pragma once

#include <tuple>

#include "weft/core/combine.hpp"
#include "weft/infer/index_map.hpp"
#include "weft/kernel/box/bound.hpp"
#include "weft/kernel/entry.hpp"
#include "weft/kernel/index/arguments.hpp"

namespace weft::kernel
{
/// weft's own combiners, other than `replace`.
enum class combination : std::uint8_t
{
    add,
    multiply,
    least,
    greatest
};

template <combination Which>
using combiner_of =
    std::tuple_element_t<static_cast<std::size_t>(Which),
                         std::tuple<detail::adder, detail::multiplier, detail::chooser<false>, detail::chooser<true>>>;

template <class Combine>
inline constexpr combination combination_of = std::is_same_v<Combine, detail::adder>            ? combination::add
                                              : std::is_same_v<Combine, detail::multiplier>     ? combination::multiply
                                              : std::is_same_v<Combine, detail::chooser<false>> ? combination::least
                                                                                                : combination::greatest;

WEFT_TYPED_ENTRY(read_indices, (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>),
                 const index*(index* buffer, const byte* first, index step, index count) noexcept)

/// Looks through `indices`, which may be empty, for a value outside `low` to `high`.
WEFT_ENTRY(survey, index_survey(const strided& indices, index_reader read, index low, index high, index plain_limit))

/// Neither the operand nor the windows are empty, and the indices have been checked.
WEFT_ENTRY(gather, void(const strided& to, const strided& from, const strided& indices, const detail::index_map& map,
                        const indexing_mode& mode))
WEFT_ENTRY(scatter, void(const strided& to, const strided& updates, const strided& indices,
                         const detail::index_map& map, const indexing_mode& mode, window_kernel combine))

/// A gather whose indices each give one start, which is clamped if it is outside.
WEFT_ENTRY(bind_gather, bound_kernel(const strided& to, const strided& from, const strided& indices,
                                     const detail::index_map& map, const indexing_mode& mode, state_memory memory))

/// What `scatter` can be given to combine with.
WEFT_ENTRY(replace_windows, void(const window_list& list, const window_rows& shape) noexcept)
WEFT_VARIED_ENTRY(combine_builtin, combination::greatest,
                  detail::real<T> || (detail::complex<T> && Variant < combination::least),
                  void(const window_list& list, const window_rows& shape))

/// Zeroes `to`, and puts each value at its index, an offset into `to` in row-major order.
WEFT_ENTRY(place_on_zeros,
           void(const strided& to, const strided& values, const strided& indices, const indexing_mode& mode))

/// How many entries from `first` to before `end` are true.
WEFT_ENTRY(count_true, index(const condition& keep, index first, index end) noexcept)

/// `to` has one slice along `axis` for each true entry. The flat form reads `from` in row-major order.
WEFT_ENTRY(compress, void(const strided& to, const strided& from, std::size_t axis, const condition& keep))
WEFT_ENTRY(compress_flat, void(const strided& to, const strided& from, const condition& keep))

/// Slice `i` of `from`, `counts[i]` times.
WEFT_ENTRY(repeat_each, void(const strided& to, const strided& from, std::size_t axis, std::span<const index> counts))
}  // namespace weft::kernel
