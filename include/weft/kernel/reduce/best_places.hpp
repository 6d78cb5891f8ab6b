// The loops of argmax and argmin. They find the first greatest element, after flipping bits; NaN beats every number.
#pragma once

#include "weft/kernel/reduce/across_rows.hpp"
#include "weft/kernel/reduce/short_rows.hpp"

namespace weft::kernel::inline WEFT_ISA
{
template <class T>
class best_places
{
public:
    /// Only the maximum is followed through a row, a stretch at a time. The first stretch that holds it is read again.
    WEFT_FLATTEN static void along(byte* to, const reduce_block& given) noexcept
    {
        constexpr index stretch = tuning::searched_vectors * vector_bytes;
        const reduce_block block = given;
        const results found(to, block.capacity);
        const order op(block.flipped_bits);
        const index last = (block.length - 1) / vector_bytes * vector_bytes;
        const vector_part tail(last, block.length);
        for (index i = 0; i < block.rows.extent; ++i)
        {
            const byte* const row = block.from + i * block.rows.stride;
            const values ending = op.enter(tail.read(row + last, block.readable, op.leave(order::identity())));
            values best = order::identity();
            index start = 0;
            for (index at = 0; at <= last; at += stretch)
            {
                const values next =
                    join_vectors(op, at + stretch > last ? ending : best, row + at, smaller(stretch, last - at));
                if (at > 0 && xsimd::none(beats(next, best))) continue;
                best = across_lanes<order>(next);
                start = at;
            }
            while (start < last && xsimd::none(matches(op.enter(load<values>(row + start)), best)))
                start += vector_bytes;
            const values holder = start < last ? op.enter(load<values>(row + start)) : ending;
            found.places[i] = block.first_place + start / width_of<T> + std::countr_zero(matches(holder, best).mask());
            found.best[i] = kernel::load<T>(&best);
        }
    }

    /// The maxima of all the rows are found first. Matches are then gathered as the bits of a word, since a branch for
    /// each vector would be mispredicted once in every row.
    WEFT_FLATTEN static void along_short(byte* to, const reduce_block& given) noexcept
    {
        constexpr index word = 64 * width_of<T>;
        const reduce_block block = given;
        const results found(to, block.capacity);
        const order op(block.flipped_bits);
        const index last = block.length - vector_bytes;
        reduce_short_rows<order, width_of<T>>(reinterpret_cast<byte*>(found.best), block);
        for (index i = 0; i < block.rows.extent; ++i)
        {
            const byte* const row = block.from + i * block.rows.stride;
            const values best(found.best[i]);
            std::uint64_t bits = 0;
            index start = 0;
            for (index next = 0; bits == 0 && next < block.length; next += word)
            {
                start = smaller(next, last);
                for (index at = next; at < smaller(next + word, block.length); at += vector_bytes)
                {
                    const index from = smaller(at, last);
                    const std::uint64_t lanes = matches(load<values>(row + from), best).mask() & low_bits(lanes_of<T>);
                    bits |= lanes << (static_cast<std::size_t>(from - start) / sizeof(T));
                }
            }
            found.places[i] = block.first_place + start / width_of<T> + std::countr_zero(bits);
        }
        for (index i = 0; i < block.rows.extent; i += lanes_of<T>)
            store_at(found.best + i, op.enter(load<values>(found.best + i)));
    }

    /// Each column's best value has a label beside it: the number of its row, in lanes of the same type.
    WEFT_FLATTEN static void across(byte* to, const reduce_block& given) noexcept
    {
        static_assert(most_crossed_rows <= 256, "a label must fit a byte");
        const reduce_block block = given;
        const results found(to, block.capacity);
        const order op(block.flipped_bits);
        const index columns = block.length / width_of<T>;
        for (index plane = 0; plane < block.planes.extent; ++plane)
            for (index first = 0; first < block.rows.extent; first += tuning::joined_vectors)
            {
                const byte* const rows = block.from + plane * block.planes.stride + first * block.rows.stride;
                const index count = smaller(tuning::joined_vectors, block.rows.extent - first);
                const auto update = [&](index at, const auto& read) {
                    const index column = plane * columns + at / width_of<T>;
                    const auto earlier = [&](const T* row, const values& none) {
                        return first == 0 ? none : load<values>(row + column);
                    };
                    const auto take_rows = [&](auto heeds_nan) {
                        values best = earlier(found.best, order::identity());
                        values label = earlier(found.labels, T{0});
                        values number(static_cast<T>(first));
                        typename values::batch_bool_type has_nan(false);
                        for (index row = 0; row < count; ++row, number += T{1})
                        {
                            const values next = op.enter(read(rows + row * block.rows.stride + at));
                            const auto wins = heeds_nan ? beats(next, best) : next > best;
                            best = heeds_nan ? xsimd::select(wins, next, best) : (xsimd::max)(next, best);
                            label = xsimd::select(wins, number, label);
                            if constexpr (!std::is_integral_v<T>) has_nan = or_is_nan<T>(has_nan, next);
                        }
                        if constexpr (!std::is_integral_v<T>)
                            if (!heeds_nan && xsimd::any(or_is_nan<T>(has_nan, earlier(found.best, T{0}))))
                                return false;
                        store_at(found.best + column, best);
                        store_at(found.labels + column, label);
                        return true;
                    };
                    if (!take_rows(std::false_type{})) take_rows(std::true_type{});
                };
                index at = 0;
                for (; at + vector_bytes <= block.length; at += vector_bytes)
                    update(at, [](const byte* from) { return load<values>(from); });
                if (at < block.length) update(at, end_reader<values>(block, rows, (count - 1) * block.rows.stride));
            }
        generate<lanes_of<T>>(found.places, block.planes.extent * columns,
                              [&](index i) { return block.first_place + static_cast<std::int32_t>(found.labels[i]); });
    }

    static void merge(byte* to, const reduce_block& block) noexcept
    {
        const results earlier(to, block.capacity);
        const results later(to + block.rows.stride, block.capacity);
        const index count = block.length / width_of<index>;
        for (index i = 0; i < count; i += lanes_of<T>)
        {
            const index bytes = smaller(count - i, lanes_of<T>) * width_of<T>;
            const auto best = load_masked<values>(earlier.best + i, bytes);
            const auto next = load_masked<values>(later.best + i, bytes);
            const auto wins = beats(next, best);
            store_at(earlier.best + i, xsimd::select(wins, next, best));
            store_at(earlier.labels + i, xsimd::select(wins, values(T{1}), values(T{0})));
        }
        generate<lanes_of<T>>(earlier.places, count, [&](index i) {
            const index taken = static_cast<std::int32_t>(earlier.labels[i]);
            return earlier.places[i] + ((later.places[i] - earlier.places[i]) & -taken);
        });
    }

private:
    using order = flipped_maximum<T>;
    using values = batch<T>;

    /// Partial results are three arrays.
    struct results
    {
        results(byte* memory, index capacity) noexcept
            : places(reinterpret_cast<index*>(memory)), best(reinterpret_cast<T*>(places + capacity)),
              labels(best + capacity)
        {
        }

        index* places;
        T* best;
        T* labels;
    };

    static auto beats(const values& next, const values& best) noexcept
    {
        if constexpr (std::is_integral_v<T>) return next > best;
        else return ~((next <= best) | xsimd::isnan(best));
    }

    /// A row has a NaN only if that is its best.
    static auto matches(const values& next, const values& best) noexcept
    {
        if constexpr (std::is_integral_v<T>) return next == best;
        else return (next == best) | xsimd::isnan(next);
    }
};
}  // namespace weft::kernel::inline WEFT_ISA
