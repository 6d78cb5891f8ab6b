// The vector loops that find where each maximum is. Taps are visited in row-major order, so that ties go to the first.
#pragma once

#include "weft/infer/window.hpp"
#include "weft/kernel/box/loops.hpp"
#include "weft/kernel/simd/prefetch.hpp"
#include "weft/kernel/simd/shuffle.hpp"

namespace weft::kernel::inline WEFT_ISA
{
/// A tap: its byte offset in the padded tile, and its index less that of the window's first tap.
struct indexed_tap
{
    index offset;
    index label;
};

/// Output rows are `bytes` long, a whole number of vectors. Their labels lie `labels` bytes after their values.
struct argmax_rows
{
    loop<2> rows;
    index bytes;
    index labels;
    std::span<const indexed_tap> taps;
    const void* lowest;  ///< what the padding holds
    bool every_second;
};

struct argmax_axis
{
    detail::window_axis windows{1, 1, 1, 1, 0, 0, 1};
    index step[3]{};  ///< in the values, the indices and the input
    index index_step = 0;
};

/// Pixels of at least a vector of contiguous planes.
struct argmax_pixels
{
    static constexpr std::size_t axes = 3;

    argmax_axis along[axes];
    index planes;
    const index* plane_terms;  ///< what each plane adds to an index
    const void* lowest;
};

template <class T>
struct argmax_loops
{
    using values = batch<T>;
    using label = std::make_signed_t<unsigned_of<width_of<T>>>;

    /// A window in which nothing beats the padding gets label -1.
    template <index Stride>
    static void slide(const argmax_rows& given, byte* to, const byte* from) noexcept
    {
        const argmax_rows pass = given;
        const values lowest(load<T>(pass.lowest));
        for (index row = 0; row < pass.rows.extent; ++row)
            for (index at = 0; at < pass.bytes; at += vector_bytes)
            {
                const byte* const source = from + row * pass.rows.step[1] + Stride * at;
                values best = lowest;
                values where = labels_of(-1);
                for (const indexed_tap& tap : pass.taps)
                {
                    auto value = load<values>(source + tap.offset);
                    if constexpr (Stride == 2)
                        value = unzip<width_of<T>, 0>(value, load<values>(source + tap.offset + vector_bytes));
                    keep_best(best, where, value, labels_of(tap.label));
                }
                store_at(to + row * pass.rows.step[0] + at, best);
                store_at(to + row * pass.rows.step[0] + at + pass.labels, where);
            }
    }

    static void run(const argmax_rows& pass, byte* to, const byte* from) noexcept
    {
        (pass.every_second ? slide<2> : slide<1>)(pass, to, from);
    }

    /// `starts` has the index of each window's first tap, and `firsts` that of its first element, or a negative number.
    static void resolve(index* indices, const byte* labels, const index* starts, const index* firsts, index base,
                        index count) noexcept
    {
        const auto* const found = reinterpret_cast<const label*>(labels);
        generate<lanes_of<label>>(indices, count, [=](index i) {
            const index hit = base + starts[i] + found[i];
            const index first = firsts[i];
            return found[i] >= 0 ? hit : first >= 0 ? base + first : -1;
        });
    }

    WEFT_FLATTEN static void across(const argmax_pixels& given, byte* best, byte* found, const byte* from,
                                    index base) noexcept
    {
        const argmax_pixels pass = given;
        pixel outer{{best, found, const_cast<byte*>(from)}, base, {}};
        for (index i = 0; i < pass.along[0].windows.outputs; ++i)
            for (index j = 0; j < pass.along[1].windows.outputs; ++j)
            {
                const pixel row = outer.moved(pass, 0, i).moved(pass, 1, j);
                for (index k = 0; k < pass.along[2].windows.outputs; ++k)
                {
                    const pixel one = row.moved(pass, 2, k);
                    index plane = 0;
                    if (one.taps[0] * one.taps[1] * one.taps[2] == 0) plane = leave_empty(pass, one);
                    for (; plane + 4 * lanes <= pass.planes; plane += 4 * lanes) search<4>(pass, one, plane);
                    if (plane + 2 * lanes <= pass.planes) search<2>(pass, one, std::exchange(plane, plane + 2 * lanes));
                    for (; plane < pass.planes; plane += lanes)
                        search<1>(pass, one, smaller(plane, pass.planes - lanes));
                }
            }
    }

private:
    static constexpr index lanes = lanes_of<T>;

    static values labels_of(index number) noexcept
    {
        return xsimd::bitwise_cast<T>(batch<label>(static_cast<label>(number)));
    }

    WEFT_INLINE static void keep_best(values& best, values& where, const values& value, const values& labels) noexcept
    {
        auto stays = value <= best;
        if constexpr (std::is_floating_point_v<T>) stays = stays | xsimd::isnan(best);
        best = xsimd::select(stays, best, value);
        where = xsimd::select(stays, where, labels);
    }

    /// Where an output goes, and the part of its window that is not padding.
    struct pixel
    {
        byte* places[3];
        index first_index;
        index taps[argmax_pixels::axes];

        pixel moved(const argmax_pixels& pass, std::size_t axis, index output) const noexcept
        {
            const auto& [windows, step, index_step] = pass.along[axis];
            const auto [tap, count] = windows.taps_of(output);
            const index first = count > 0 ? windows.position(output, tap) : 0;
            pixel next{{places[0] + output * step[0], places[1] + output * step[1], places[2] + first * step[2]},
                       first_index + first * index_step,
                       {taps[0], taps[1], taps[2]}};
            next.taps[axis] = count;
            return next;
        }
    };

    static index leave_empty(const argmax_pixels& pass, const pixel& one) noexcept
    {
        for (index plane = 0; plane < pass.planes; ++plane)
        {
            store_at(one.places[0] + plane * width_of<T>, load<T>(pass.lowest));
            store_at(one.places[1] + plane * width_of<index>, index{-1});
        }
        return pass.planes;
    }

    template <std::size_t Count>
    static void search(const argmax_pixels& pass, const pixel& one, index plane) noexcept
    {
        const byte* const first = one.places[2] + plane * width_of<T>;
        values best[Count];
        values where[Count];
        unrolled<Count>([&](std::size_t v) {
            best[v] = load<values>(first + v * vector_bytes);
            where[v] = labels_of(0);
        });
        const auto tap = [&](std::size_t axis, index i, const indexed_tap& before) {
            const index place = i * pass.along[axis].windows.dilation;
            return indexed_tap{before.offset + place * pass.along[axis].step[2],
                               before.label + place * pass.along[axis].index_step};
        };
        index skipped = 1;
        for (index i = 0; i < one.taps[0]; ++i)
            for (index j = 0; j < one.taps[1]; ++j)
                for (index k = std::exchange(skipped, 0); k < one.taps[2]; ++k)
                {
                    const auto [offset, number] = tap(2, k, tap(1, j, tap(0, i, {})));
                    if constexpr (Count == 4) prefetch(first, offset + 4 * vector_bytes, 4 * vector_bytes);
                    unrolled<Count>([&, labels = labels_of(number)](std::size_t v) {
                        keep_best(best[v], where[v], load<values>(first + offset + v * vector_bytes), labels);
                    });
                }
        unrolled<Count>([&](std::size_t v) {
            const index at = plane + static_cast<index>(v) * lanes;
            label found[values::size];
            store_at(found, where[v]);
            store_at(one.places[0] + at * width_of<T>, best[v]);
            generate_block<lanes>(reinterpret_cast<index*>(one.places[1]) + at,
                                  [&](index i) { return one.first_index + pass.plane_terms[at + i] + found[i]; });
        });
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
