// Fills the table of entry points with this file's kernels. The library compiles it once for each instruction set.
#pragma once

#include "weft/kernel/kernels.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// The kernels that know only the width of an element.
inline void add_moving_kernels(api& table) noexcept
{
    table.vector_bytes = vector_bytes;
    table.copy = copy;
    table.zero = zero;
    table.copy_overlapping = copy_overlapping;
    table.has_collisions = has_collisions;
    table.detach = detach;
    table.mover_of = mover_of<>;
    table.map = map;
    table.concatenate = concatenate;
    table.replicate = replicate;
    table.roll = roll;
    table.pad = pad;
    table.survey = survey;
    table.gather = gather;
    table.scatter = scatter;
    table.replace_windows = replace_windows;
    table.place_on_zeros = place_on_zeros;
    table.count_true = count_true;
    table.compress = compress;
    table.compress_flat = compress_flat;
    table.repeat_each = repeat_each;
    table.im2col = im2col;
}

template <class T, reduction... Kinds>
void add_reductions(api& table) noexcept
{
    ((table.reduce[static_cast<std::size_t>(Kinds)][static_cast<std::size_t>(dtype_of<T>)] = reduce<T, Kinds>), ...);
}

template <class T>
void add_kernels_of(api& table) noexcept
{
    constexpr auto type = static_cast<std::size_t>(dtype_of<T>);
    constexpr bool is_number = !std::is_same_v<T, bool>;
    const auto add_combiner = [&]<class Combine>(Combine) {
        table.combine_builtin[combiner_slot<Combine>][type] = combine_builtin<combined_as<T, Combine>, Combine>;
    };
    add_combiner(combine::add);
    add_combiner(combine::multiply);
    add_reductions<T, reduction::sum, reduction::prod, reduction::mean>(table);
    table.cumsum[type] = cumsum<T>;
    table.nonzero[type] = nonzero<T>;
    if constexpr (is_number) table.col2im[type] = col2im<T>;
    if constexpr (is_number && std::is_arithmetic_v<T>) table.read_indices[type] = read_indices<T>;
    if constexpr (detail::floating<T>) table.average_pool[type] = average_pool<T>;
    if constexpr (std::is_floating_point_v<T>)
        [&]<std::size_t... F>(std::index_sequence<F...>) {
            ((table.apply_math[F][type] = apply_math<T, static_cast<math_function>(F)>), ...);
        }(std::make_index_sequence<math_function_count>{});
    if constexpr (detail::floating<T>) table.adaptive_average_pool[type] = adaptive_average_pool<T>;
    if constexpr (detail::interpolable<T>) table.interpolate[type] = interpolate<T>;
    if constexpr (detail::real<T>)
    {
        add_combiner(combine::min);
        add_combiner(combine::max);
        table.max_pool[type] = max_pool<T>;
        table.max_pool_with_indices[type] = max_pool_with_indices<T>;
        add_reductions<T, reduction::amax, reduction::amin, reduction::argmax, reduction::argmin>(table);
        table.top_k[type] = top_k<T>;
        table.adaptive_max_pool[type] = adaptive_max_pool<T>;
    }
}

template <class... T, class Table>
void add_kernels_for(Table& table) noexcept
{
    (add_kernels_of<T>(table), ...);
    table.resize_nearest = resize_nearest<job_for<Table>>;
}

/// The kernels for pictures, which gain from shuffles of bytes across a whole vector.
template <class... T, class Table>
void add_picture_kernels(Table& table) noexcept
{
    ((table.interpolate[static_cast<std::size_t>(dtype_of<T>)] = interpolate<T>), ...);
    table.resize_nearest = resize_nearest<job_for<Table>>;
}

/// The kernels that are compiled for each element type. This is a template so that only a file which calls it pays.
template <class Table>
void add_typed_kernels(Table& table) noexcept
{
    add_kernels_for<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                    std::uint32_t, std::uint64_t, float16, bfloat16, float, double, std::complex<float>,
                    std::complex<double>>(table);
}
}  // namespace weft::kernel::inline WEFT_ISA
